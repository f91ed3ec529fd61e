//! One GPU's plane. Its lines hold events, whose names and whose stats' names are ids into two tables at its end.

use std::borrow::Cow;

use foldhash::HashMap;

use super::details::{self, number_after};
use crate::Result;
use crate::device::Vendor;
use crate::import::wire::{Fields, Value};
use crate::limits::{DEVICES, LAUNCHES, NAME_BYTES};
use crate::profile::{Gpu, Id, Launch, Profile, Transfer, TransferKind, WarningCode};

const PLANE_LINES: u64 = 3;
const PLANE_EVENT_NAMES: u64 = 4;
const PLANE_STAT_NAMES: u64 = 5;
const PLANE_STATS: u64 = 6;
const LINE_START_NS: u64 = 3;
const LINE_EVENTS: u64 = 4;
const EVENT_OFFSET_PS: u64 = 2;
const EVENT_DURATION_PS: u64 = 3;
const EVENT_STATS: u64 = 4;
/// The stats that all events of one name share.
const EVENT_NAME_STATS: u64 = 5;
/// A stat whose text is the name of another stat.
const STAT_REFERENCE: u64 = 7;
/// In every message that has one.
const ID: u64 = 1;
const NAME: u64 = 2;

/// The messages of a table of names, by id.
type Table<'a> = HashMap<u64, &'a [u8]>;

fn table(plane: &[u8], field: u64) -> Result<Table<'_>> {
    let entries = Fields(plane).all(field).map(|entry| (Fields(entry).integer(ID), Fields(entry).bytes(2)));
    let table: Table = entries.take(LAUNCHES.most + 1).collect();
    LAUNCHES.check(table.len()).map(|()| table)
}

/// The stats of one event or plane, by name.
struct Stats<'a>(Vec<(&'a [u8], Value<'a>)>);

impl<'a> Stats<'a> {
    /// More come from no real producer.
    const MOST: usize = 64;

    fn of(stats: impl Iterator<Item = &'a [u8]>, names: &Table<'a>) -> Self {
        let name_of = |id| Some(Fields(names.get(&id)?).bytes(NAME));
        let named = |stat| {
            let value = match Fields(stat).find(|(number, _)| *number != ID)? {
                (STAT_REFERENCE, Value::Integer(id)) => Value::Bytes(name_of(id)?),
                (_, value) => value,
            };
            Some((name_of(Fields(stat).integer(ID))?, value))
        };
        Self(stats.take(Self::MOST).filter_map(named).collect())
    }

    fn get(&self, name: &str) -> Option<Value<'a>> {
        self.0.iter().find(|(known, _)| *known == name.as_bytes()).map(|&(_, value)| value)
    }

    fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        let Value::Bytes(text @ [_, ..]) = self.get(name)? else { return None };
        (text.len() <= NAME_BYTES.most).then(|| String::from_utf8_lossy(text))
    }

    fn integer<T: TryFrom<u64>>(&self, name: &str) -> Option<T> {
        match self.get(name)? {
            Value::Integer(value) => value.try_into().ok(),
            Value::Double(value) if value >= 0.0 => (value as u64).try_into().ok(),
            _ => None,
        }
    }
}

fn picoseconds_as_ns(ps: u64) -> i64 {
    ps.cast_signed().saturating_add(500).div_euclid(1000)
}

pub(super) fn read(plane: &[u8], index: u32, profile: &mut Profile) -> Result<()> {
    let (event_names, stat_names) = (table(plane, PLANE_EVENT_NAMES)?, table(plane, PLANE_STAT_NAMES)?);
    // The GPU is listed only once it proves to have kernels, which also tell its vendor.
    let (gpu, first_launch) = (Id::new(profile.gpus.len()), profile.launches.len());
    let (mut vendor, mut transfers) = (None, Vec::new());
    let mut damaged = u64::from(!Fields(plane).are_intact());
    for line in Fields(plane).all(PLANE_LINES) {
        // The other lines repeat the time of the streams, by operator or by step.
        let title = String::from_utf8_lossy(Fields(line).bytes(NAME));
        if !title.starts_with("Stream") {
            continue;
        }
        let line_start_ns = Fields(line).integer(LINE_START_NS).cast_signed();
        let stream = number_after(&title, "Stream #");
        damaged += u64::from(!Fields(line).are_intact());
        for event in Fields(line).all(LINE_EVENTS) {
            let [offset_ns, duration_ns] = [EVENT_OFFSET_PS, EVENT_DURATION_PS]
                .map(|field| picoseconds_as_ns(Fields(event).integer(field)));
            let start_ns = line_start_ns.saturating_add(offset_ns);
            let shared = event_names.get(&Fields(event).integer(ID));
            let Some(shared) = shared.filter(|_| duration_ns >= 0 && Fields(event).are_intact()) else {
                damaged += 1;
                continue;
            };
            let name = String::from_utf8_lossy(Fields(shared).bytes(NAME));
            let stats = Stats::of(
                Fields(event).all(EVENT_STATS).chain(Fields(shared).all(EVENT_NAME_STATS)),
                &stat_names,
            );
            let Some(details) = stats.text("kernel_details") else {
                let copy = stats.text("memcpy_details").or_else(|| stats.text("memset_details"));
                if copy.is_some() || name.starts_with("Memcpy") || name.starts_with("Memset") {
                    let kind = TransferKind::described_as(copy.unwrap_or_default().as_bytes());
                    transfers.push(Transfer::new(gpu, kind, start_ns, duration_ns));
                    LAUNCHES.check(profile.transfers.len() + transfers.len())?;
                }
                continue;
            };
            NAME_BYTES.check(name.len())?;
            let shape = details::shape(&details, &mut vendor);
            if name.ends_with(".kd") {
                vendor = Some(Vendor::Amd);
            }
            let tf_op = stats.text("tf_op").filter(|name| name != "XlaModule:");
            let operator = stats.text("name").or(tf_op).or_else(|| stats.text("hlo_op"));
            let kernel = profile.kernels.intern(&name);
            let launch = Launch {
                start_ns: Some(start_ns),
                duration_ns: Some(duration_ns),
                stream,
                operator: operator.map(|name| profile.operators.intern(name.as_ref())),
                correlation: stats.integer("correlation_id"),
                ..profile.new_launch(kernel, gpu, shape)
            };
            profile.launches.push(launch)?;
        }
    }
    profile.warnings.add(WarningCode::Damaged, "Skipped events or lines that could not be read.", damaged);
    if profile.launches.len() > first_launch {
        let stats = Stats::of(Fields(plane).all(PLANE_STATS), &stat_names);
        let described = describe(Gpu { index: Some(index), vendor, ..Gpu::default() }, &stats, profile);
        profile.gpus.push(described);
        profile.provenance.has_copies = true;
        profile.transfers.extend(transfers);
    }
    DEVICES.check(profile.gpus.len())
}

fn describe(mut gpu: Gpu, stats: &Stats, profile: &Profile) -> Gpu {
    match stats.text("device_vendor").map(|name| name.to_lowercase()).as_deref() {
        Some("nvidia") => gpu.vendor = Some(Vendor::Nvidia),
        Some("amd") => gpu.vendor = Some(Vendor::Amd),
        _ => {}
    }
    // On AMD these two numbers lack the last digit of the target.
    let version = stats.integer::<u32>("compute_cap_major").zip(stats.integer::<u32>("compute_cap_minor"));
    let arch = version
        .filter(|_| gpu.vendor == Some(Vendor::Nvidia))
        .map(|(major, minor)| format!("sm_{major}{minor}"));
    gpu.units = stats.integer("core_count").filter(|&count| count > 0 && arch.is_some());
    gpu.describe(
        &profile.catalogue,
        &stats.text("gpu_device_name").unwrap_or_default(),
        &arch.unwrap_or_default(),
    );
    gpu
}
