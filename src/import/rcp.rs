//! The `.occupancy` files of CodeXL and the Radeon Compute Profiler.

use std::sync::Arc;

use foldhash::HashMap;

use super::reader::{Format, Source};
use super::text::{Line, LineFormat, LineReader, Number, integer, lines_of, warn_cut_off};
use crate::Result;
use crate::device::{Architecture, Catalogue, Hardware, Vendor};
use crate::limits::{DEVICES, NAME_BYTES};
use crate::profile::{
    Execution, Gpu, Id, MetricValue, OccupancyRecord, Profile, Provenance, RegisterCount, Shape,
    SharedMemory, WarningCode,
};
use crate::text::counted;

pub(super) const FORMAT: Format =
    Format::bytes(OccupancyFile::recognises, |source| Box::new(LineReader::new(OccupancyFile::new(source))));

const RECORDED_OCCUPANCY: &str = "sm__maximum_warps_per_active_cycle_pct";
/// Old files end with the occupancy.
const FEWEST_COLUMNS: usize = 24;
const DEFAULT_SIMDS: u32 = 4;
#[rustfmt::skip]
const GENERATIONS: [(u32, &[&str]); 3] = [
    (6, &["tahiti", "pitcairn", "capeverde", "oland", "hainan"]),
    (7, &["bonaire", "hawaii", "kalindi", "mullins", "spectre", "spooky"]),
    (8, &["iceland", "tonga", "carrizo", "bristol ridge", "stoney", "fiji", "ellesmere", "baffin"]),
];

struct OccupancyFile {
    profile: Profile,
    /// Looking up a name is slow, and every row repeats its GPU.
    gpus: HashMap<(String, Option<u32>, u32, u32), Id<Gpu>>,
    /// From the header, whose separator need not be that of the rows.
    columns: Option<usize>,
    stated_separator: Option<char>,
    stated_count: Option<usize>,
    damaged_rows: u64,
    is_cut_off: bool,
}

fn with_plain_spaces(line: &str) -> String {
    line.replace('\u{a0}', " ")
}

fn is_header(line: &str) -> bool {
    let line = with_plain_spaces(line);
    line.contains("Thread ID") && line.contains("Number of VGPR used")
}

impl OccupancyFile {
    pub fn recognises(head: &[u8]) -> bool {
        lines_of(head).any(|line| is_header(&line))
    }

    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(
                Provenance::new("rcp-occupancy", "rcp", Execution::Normal),
                source.catalogue.clone(),
            ),
            gpus: HashMap::default(),
            columns: None,
            stated_separator: None,
            stated_count: None,
            damaged_rows: 0,
            is_cut_off: false,
        }
    }

    fn add(&mut self, record: OccupancyRecord) -> Result<()> {
        NAME_BYTES.check(record.kernel_name.len())?;
        let profile = &mut self.profile;
        let key = (
            record.device_name.clone(),
            record.generation,
            record.compute_units,
            record.max_waves_per_compute_unit,
        );
        let gpu = *self.gpus.entry(key).or_insert_with(|| {
            profile.add_gpu(Gpu {
                name: Some(record.device_name.clone()),
                vendor: Some(Vendor::Amd),
                architecture: architecture(&record, &profile.catalogue),
                units: Some(record.compute_units).filter(|&units| units > 0),
                ..Gpu::default()
            })
        });
        DEVICES.check(self.gpus.len())?;
        let group = Some(record.work_group_size).filter(|&size| size > 0);
        let groups = group.and_then(|size| u32::try_from(record.global_work_size.div_ceil(size.into())).ok());
        let shape = Shape {
            grid: groups.filter(|&groups| groups > 0).map(|groups| [groups, 1, 1]),
            block: group.map(|size| [size, 1, 1]),
            registers: Some(record.used_vgprs),
            scalar_registers: Some(record.used_sgprs),
            register_count: RegisterCount::UsedWithoutVcc,
            shared_memory: SharedMemory::Total(record.used_lds_bytes),
            warp_size: Some(record.wavefront_size),
            ..Shape::default()
        };
        let kernel_id = profile.kernels.intern(&record.kernel_name);
        let unfinished = profile.new_launch(kernel_id, gpu, shape);
        let launch = profile.launches.push(unfinished)?;
        if let Some(pct) = record.occupancy_pct {
            profile.metrics.set(launch, RECORDED_OCCUPANCY, &MetricValue::Number(pct));
        }
        profile.foreign.occupancy_records.push(OccupancyRecord { launch, ..record });
        Ok(())
    }
}

fn generation_of(device: &str) -> Option<u32> {
    let name = device.to_lowercase();
    let by_target = name.strip_prefix("gfx").filter(|digits| digits.len() == 3);
    let by_target = by_target.and_then(|digits| digits.chars().next()?.to_digit(10));
    by_target.or_else(|| Some(GENERATIONS.iter().find(|(_, names)| names.contains(&name.as_str()))?.0))
}

fn architecture(record: &OccupancyRecord, catalogue: &Catalogue) -> Option<Arc<Architecture>> {
    let by_generation = || match record.generation? {
        9 => catalogue.architecture("gfx900").ok(),
        generation => catalogue.architecture(&format!("gfx{generation}")).ok(),
    };
    let known = catalogue.architecture(&record.device_name).ok().or_else(by_generation)?;
    let mut architecture = Architecture::clone(known);
    let Hardware::Amd(hardware) = &mut architecture.hardware else { return None };
    // Some chips hold fewer wavefronts than their generation.
    let per_simd = record.max_waves_per_compute_unit / hardware.simds;
    if (1..hardware.max_waves_per_simd).contains(&per_simd) {
        let usual = hardware.simds * hardware.max_waves_per_simd;
        hardware.max_waves_per_simd = per_simd;
        architecture.note = Some(format!(
            "The file says that a CU of this chip holds {} wavefronts. The calculator counts the {usual} of {}, \
             so its answer for the same inputs can differ.",
            record.max_waves_per_compute_unit, architecture.name
        ));
    }
    Some(Arc::new(architecture))
}

/// Split from both ends, as a kernel's name is not quoted and may hold the separator.
fn parse(row: &str, separator: char, columns: usize) -> Option<OccupancyRecord> {
    let (thread, rest) = row.trim().trim_end_matches(separator).split_once(separator)?;
    let mut cells: Vec<_> =
        rest.rsplitn(columns - 1, separator).map(|cell| cell.trim().trim_matches('"')).collect();
    cells.push(thread.trim_matches('"'));
    cells.reverse();
    // Columns count from 1, as in the tool's manual.
    let cell = |column: usize| cells.get(column - 1).copied().filter(|_| cells.len() == columns);
    let count = |column| integer::<u32>(cell(column)?);
    let occupancy = cell(24)?.replace(',', ".");
    let occupancy = occupancy.parse().ok().or_else(|| Number::parse(&occupancy)?.certain())?;
    Some(OccupancyRecord {
        launch: 0,
        thread_id: integer(cell(1)?)?,
        kernel_name: cell(2)?.to_owned(),
        device_name: cell(3).filter(|name| name.contains(char::is_alphabetic))?.to_owned(),
        compute_units: count(4)?,
        max_waves_per_compute_unit: count(5)?,
        max_work_groups_per_compute_unit: count(6)?,
        max_vgprs: count(7)?,
        max_sgprs: count(8)?,
        max_lds_bytes: count(9)?,
        used_vgprs: count(10)?,
        used_sgprs: count(11)?,
        used_lds_bytes: count(12)?,
        wavefront_size: count(13)?,
        work_group_size: count(14)?,
        waves_per_work_group: count(15)?,
        max_work_group_size: count(16)?,
        max_waves_per_work_group: count(17)?,
        global_work_size: integer(cell(18)?)?,
        max_global_work_size: Number::parse(cell(19)?)?.certain()?,
        waves_limited_by_vgprs: count(20)?,
        waves_limited_by_sgprs: count(21)?,
        waves_limited_by_lds: count(22)?,
        waves_limited_by_work_group: count(23)?,
        occupancy_pct: Some(occupancy).filter(|pct| (0.0..=100.0).contains(pct)),
        graphics_ip_version: count(25),
        simds_per_compute_unit: count(26).filter(|&simds| simds > 0).unwrap_or(DEFAULT_SIMDS),
        generation: count(25).filter(|&version| version > 0).or_else(|| generation_of(cell(3)?)),
    })
}

impl LineFormat for OccupancyFile {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if let Some((key, value)) =
            text.trim_start_matches('"').strip_prefix('#').and_then(|rest| rest.split_once('='))
        {
            match key.trim() {
                "ListSeparator" => self.stated_separator = value.chars().next(),
                "KernelCount" => {
                    self.stated_count = integer(value.trim_end_matches([',', ';', '"', '\t', ' ']))
                }
                _ => {}
            }
        } else if is_header(text) {
            let text = with_plain_spaces(text);
            let later = ["Graphics IP", "SIMDs per CU"].iter().filter(|title| text.contains(**title));
            self.columns = Some(FEWEST_COLUMNS + later.count());
        } else if let Some(columns) = self.columns.filter(|_| text.contains(char::is_alphanumeric)) {
            let mut separators = self.stated_separator.into_iter().chain([';', '\t', ',']);
            match separators.find_map(|separator| parse(text, separator, columns)) {
                Some(record) => self.add(record)?,
                None if is_ended => self.damaged_rows += 1,
                None => self.is_cut_off = true,
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Profile> {
        let (found, profile) = (self.profile.launches.len(), &mut self.profile);
        let message = format!(
            "Skipped {} whose cells do not fit the header.",
            counted(self.damaged_rows, "row", "rows")
        );
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_rows);
        if self.is_cut_off {
            warn_cut_off(profile);
        } else if let Some(stated) =
            self.stated_count.filter(|&stated| stated > found + self.damaged_rows as usize)
        {
            let message =
                format!("The file announces {stated} launches but holds {found}, so it may be cut off.");
            profile.warnings.add(WarningCode::Truncated, message, 1);
        }
        let message = "An occupancy file has no kernel times.";
        profile.warnings.add(WarningCode::NoDuration, message, found as u64);
        profile.warnings.add(
            WarningCode::NoKernels,
            "This occupancy file lists no kernels.",
            u64::from(found == 0),
        );
        Ok(self.profile)
    }
}
