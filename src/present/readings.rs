//! The values that sections can show for a launch: its metrics, its shape, and what we compute from that.
//!
//! Ids are those of Perfetto's compute plugin, so that a section written for it finds its data in any profile.

use crate::analysis::occupancy::{THEORETICAL_OCCUPANCY, occupancy};
use crate::analysis::{IndexedProfile, derived};
use crate::device::{Terminology, Vendor};
use crate::occupancy::Occupancy;
use crate::profile::{Configuration, MetricValue, Shape};
use crate::section::ValueOrigin::{self, Assumed, Computed, Recorded, UpperBound};
use crate::section::{Reading, Readings};
use crate::text::{bytes, grouped, listed, percent};

const DURATION: &str = "gpu__time_duration.sum";
const FRAMEWORK_ESTIMATE: &str = "framework_occupancy_estimate_pct";
const WAVES: &str = "waves_per_multiprocessor";
const CONFIGURED_POOL: &str = "shared_mem_config_size";
const SHARED_MEMORY_LIMIT: &str = "occupancy_limit_shared_mem";
const BARRIER_LIMIT: &str = "occupancy_limit_barriers";
/// What a kernel may use without opting in.
const DEFAULT_SHARED_MEMORY_BYTES: u32 = 48 << 10;
/// Tools print two decimals.
const PRINTED_PRECISION: f64 = 0.0051;

/// Nsight Compute's ids for the same figures. Its `launch__shared_mem_per_block` is not one: that has the driver's share in it.
const NSIGHT_IDS: [(&str, &str); 16] = [
    ("launch__grid_size", "grid_size"),
    ("launch__block_size", "workgroup_size"),
    ("launch__thread_count", "thread_count"),
    ("launch__sm_count", "multiprocessor_count"),
    ("launch__waves_per_multiprocessor", WAVES),
    ("launch__registers_per_thread", "registers_per_thread"),
    ("launch__shared_mem_per_block_static", "shared_mem_static"),
    ("launch__shared_mem_per_block_dynamic", "shared_mem_dynamic"),
    ("launch__shared_mem_config_size", CONFIGURED_POOL),
    ("launch__barrier_count", "barriers_per_block"),
    ("launch__func_cache_config", "func_cache_config"),
    ("launch__occupancy_limit_registers", "occupancy_limit_registers"),
    ("launch__occupancy_limit_shared_mem", SHARED_MEMORY_LIMIT),
    ("launch__occupancy_limit_warps", "occupancy_limit_warps"),
    ("launch__occupancy_limit_blocks", "occupancy_limit_blocks"),
    ("launch__occupancy_limit_barriers", BARRIER_LIMIT),
];

/// Derived figures that belong beside the theoretical occupancy.
const ACHIEVED_IDS: [(&str, &str); 2] = [
    ("derived.achieved_occupancy_pct", "sm__warps_active.avg.pct_of_peak_sustained_active"),
    ("derived.resident_waves_per_unit", "sm__warps_active.avg.per_cycle_active"),
];

/// Nsight stores a total for every metric that has many values, also where those are averages, flags or addresses.
pub(super) fn is_meaningful(id: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        "derived__avg_thread_executed", "derived__pct_occupancy_per_", "derived_tempMetric", "launch__function_pcs", "memory_type",
        "memory_access_type", "memory_access_size_type", "pmsampling:", "profiler__pmsampler_ctxsw",
    ];
    const ENDS: &[&str] = &["_nway", "_evict_type", "_mask", "_masks"];
    let is_sampled_rate = id.contains("Triage") && id.contains(".per_cycle_");
    !is_sampled_rate
        && !STARTS.iter().any(|start| id.starts_with(start))
        && !ENDS.iter().any(|end| id.ends_with(end))
}

pub(super) fn readings(
    profile: &IndexedProfile,
    configuration: &Configuration,
    launch: Option<usize>,
    terms: &Terminology,
) -> Readings {
    let mut sheet = Sheet(Readings::new());
    if let Some(launch) = launch {
        for (id, value) in profile.metrics.of(launch) {
            let origin = if id.starts_with(derived::PREFIX) { Computed } else { Recorded };
            let note = value.number().and_then(|value| derived_caveat(id, value)).map(str::to_owned);
            sheet.0.insert(
                id.to_owned(),
                Reading { is_metric: is_meaningful(id), note, ..Reading::new(value, origin) },
            );
        }
        sheet.adopt_nsight_ids();
        for (derived_id, id) in ACHIEVED_IDS {
            sheet.put(id, sheet.number(derived_id), Computed);
        }
        sheet.put(DURATION, profile.measured_ns(launch), Recorded);
    }
    sheet.put_shape(&configuration.shape);
    let occupancy = occupancy(profile, configuration);
    let units = occupancy.as_ref().and_then(|occupancy| occupancy.grid).map(|grid| grid.units);
    sheet.put("multiprocessor_count", units.or(profile.model_of(configuration).units), Recorded);
    if let Some(occupancy) = &occupancy {
        sheet.put_occupancy(occupancy);
        sheet.note_upper_bound(occupancy, terms);
        if profile.model_of(configuration).vendor == Some(Vendor::Nvidia)
            && occupancy.limits.barriers.is_some()
        {
            sheet.put("barriers_per_block", configuration.shape.barriers.is_none().then_some(1), Assumed);
        }
    }
    if let Some(estimate) = sheet.0.get_mut(FRAMEWORK_ESTIMATE) {
        estimate.note = false_zero_reason(&configuration.shape, terms);
    }
    sheet.note_rounding(&configuration.shape);
    explain_differences(profile, &mut sheet, configuration, terms);
    sheet.0
}

/// Gives the reason wherever our figure stands beside a recorded one.
fn explain_differences(
    profile: &IndexedProfile,
    sheet: &mut Sheet,
    configuration: &Configuration,
    terms: &Terminology,
) {
    let pool_bytes = sheet.number(CONFIGURED_POOL).map(Shape::pool_from_recorded);
    let mut configured = Sheet(Readings::new());
    let shape = Shape { binding_pool_bytes: pool_bytes, ..configuration.shape.clone() };
    if let Some(occupancy) =
        pool_bytes.and_then(|_| occupancy(profile, &Configuration { shape, ..configuration.clone() }))
    {
        configured.put_occupancy(&occupancy);
    }
    let has_clusters = sheet.number("launch__cluster_size").is_some_and(|size| size > 1.0);
    let block_slots = sheet.number("occupancy_limit_blocks");
    let unexplained =
        sheet.0.iter_mut().filter(|(_, reading)| reading.computed.is_some() && reading.note.is_none());
    for (id, reading) in unexplained {
        let is_recorded = |value: Option<f64>| {
            value
                .zip(reading.value.number())
                .is_some_and(|(one, other)| (one - other).abs() <= PRINTED_PRECISION)
        };
        let reason = match pool_bytes {
                Some(pool) if is_recorded(configured.number(id)) => format!(
                    "The recorded figure is for the {} of {{sharedMem}} that the driver configured for this launch. \
                     Ours is for the most that it can configure, as it does when more {{block.plural}} fit.",
                    bytes(pool)
                ),
                _ if id == BARRIER_LIMIT && is_recorded(block_slots) => {
                    "The recorded figure stops at the number of {block} slots.".into()
                }
                _ if id == BARRIER_LIMIT && configuration.shape.barriers.is_none() => {
                    "The profile does not say how many barriers the kernel uses. Ours assumes one.".into()
                }
                _ if id == SHARED_MEMORY_LIMIT && configuration.shape.likely_shared_memory() != configuration.shape.shared_memory => {
                    "Ours comes from a size of {sharedMem} that the profile rounds.".into()
                }
                None if id == SHARED_MEMORY_LIMIT => {
                    "Ours is for the most {sharedMem} that the driver can configure. The profile does not say how much it did.".into()
                }
                _ if has_clusters && id == WAVES => {
                    "Ours divides the {grid} by the {block.plural} of all clusters that fit at once.".into()
                }
                _ if has_clusters => "This launch uses clusters, which our figure for one {sm} leaves out.".into(),
                _ => "Ours follows from the recorded sizes and resources, which do not explain the difference.".into(),
            };
        reading.note = Some(terms.render(&reason));
    }
}

/// Why a derived share of a peak is over 100%.
fn derived_caveat(id: &str, value: f64) -> Option<&'static str> {
    let name = id.strip_prefix(derived::PREFIX)?.strip_suffix("_pct").filter(|_| value > 100.0)?;
    Some(match name {
        "l1_bytes" | "l2_bytes" | "memory_throughput" => {
            "Over 100% because it is an estimate: every cache request counts as a whole line, and counters and times \
             can come from different passes."
        }
        _ => {
            "Over 100% because it is an estimate: the peak is nominal, and counters and times can come from different passes."
        }
    })
}

/// Why the framework's estimate is 0 for a kernel that ran.
pub(super) fn false_zero_reason(shape: &Shape, terms: &Terminology) -> Option<String> {
    let is_large = shape.shared_memory.total()? > DEFAULT_SHARED_MEMORY_BYTES;
    (shape.framework_estimate_pct? == 0).then(|| {
        terms.render(if is_large {
            "A false 0: PyTorch assumes that no {block} can have more than 48 KiB of {sharedMem}, but this kernel opted in to more."
        } else {
            "PyTorch rounds what this small {grid} reaches down to 0."
        })
    })
}

struct Sheet(Readings);

impl Sheet {
    fn number(&self, id: &str) -> Option<f64> {
        self.0.get(id)?.value.number()
    }

    /// Nsight's own id stays readable for sections that name it, but is not listed a second time.
    fn adopt_nsight_ids(&mut self) {
        for (nsight_id, id) in NSIGHT_IDS {
            if let Some(reading) = self.0.get_mut(nsight_id) {
                let adopted = reading.clone();
                reading.is_metric = false;
                self.0.insert(id.to_owned(), adopted);
            }
        }
    }

    /// The recorded occupancy is exact even where the profile lacks what ours needs.
    fn note_upper_bound(&mut self, occupancy: &Occupancy, terms: &Terminology) {
        let recorded = self.0.get_mut(THEORETICAL_OCCUPANCY).filter(|reading| reading.is_metric);
        if let Some(recorded) = recorded.filter(|_| occupancy.is_upper_bound) {
            recorded.note = Some(format!(
                "Go by this recorded figure. Ours is only “at most {}”, as the profile lacks the kernel’s {}.",
                percent(occupancy.occupancy_pct),
                listed(occupancy.missing.iter().map(|input| input.label(terms)), "and")
            ));
        }
    }

    fn note_rounding(&mut self, shape: &Shape) {
        let (fixed, dynamic) = shape.likely_shared_memory().parts();
        let parts = [("shared_mem_static", fixed), ("shared_mem_dynamic", dynamic)];
        for ((id, likely), rounding) in parts.into_iter().zip(shape.shared_memory_rounding_bytes) {
            if let (Some(reading), Some(likely @ 1..), 1..) = (self.0.get_mut(id), likely, rounding) {
                let (rounding, likely) = (grouped(rounding), grouped(likely));
                reading.note = Some(format!(
                    "The profile rounds this by up to {rounding} bytes. Occupancy takes it as {likely}."
                ));
            }
        }
    }

    /// A recorded metric stays, with a computed figure beside it if the two differ.
    fn put(&mut self, id: &str, value: Option<impl Into<f64>>, origin: ValueOrigin) {
        let Some(value) = value.map(Into::into) else { return };
        match self.0.get_mut(id) {
            Some(recorded) => {
                let differs =
                    recorded.value.number().is_some_and(|number| (number - value).abs() > PRINTED_PRECISION);
                recorded.computed = (differs && origin == Computed).then_some(value);
            }
            None => _ = self.0.insert(id.to_owned(), Reading::new(MetricValue::Number(value), origin)),
        }
    }

    fn put_shape(&mut self, shape: &Shape) {
        let blocks = shape.grid_size().map(|blocks| blocks as f64);
        let (fixed, dynamic) = shape.shared_memory.parts();
        let compiled = shape.compiled.unwrap_or_default();
        self.put("grid_size", blocks, Recorded);
        self.put(
            "thread_count",
            blocks.zip(shape.block_size()).map(|(blocks, size)| blocks * f64::from(size)),
            Computed,
        );
        for (id, value) in [
            ("workgroup_size", shape.block_size()),
            ("registers_per_thread", shape.registers),
            ("accum_registers_per_thread", shape.accum_registers),
            ("scalar_registers_per_warp", shape.scalar_registers),
            ("scratch_bytes", shape.scratch_bytes),
            ("spill_bytes", shape.spill_bytes),
            ("shared_mem_per_block", shape.shared_memory.total()),
            ("shared_mem_static", fixed),
            ("shared_mem_dynamic", dynamic),
            ("barriers_per_block", shape.barriers),
            ("compiled_registers", shape.compiled.and(shape.registers)),
            ("compiled_stack_bytes", compiled.stack_bytes),
            ("compiled_spill_store_bytes", compiled.spill_store_bytes),
            ("compiled_spill_load_bytes", compiled.spill_load_bytes),
            ("compiled_spill_instructions", compiled.spill_instructions),
            ("compiled_max_block_size", compiled.max_block_size),
            ("compiled_cluster_size", shape.compiled.and(shape.cluster_size)),
            ("compiled_spilled_vgprs", compiled.spilled_vgprs),
            ("compiled_spilled_sgprs", compiled.spilled_sgprs),
            ("compiled_waves_per_simd", compiled.waves_per_simd),
            (FRAMEWORK_ESTIMATE, shape.framework_estimate_pct),
        ] {
            self.put(id, value, Recorded);
        }
    }

    fn put_occupancy(&mut self, occupancy: &Occupancy) {
        let origin = if occupancy.is_upper_bound { UpperBound } else { Computed };
        let (limits, compiler) = (occupancy.limits, occupancy.waves_per_simd_limits);
        self.put(THEORETICAL_OCCUPANCY, Some(occupancy.occupancy_pct), origin);
        self.put("reachable_occupancy_pct", occupancy.grid.map(|grid| grid.reachable_occupancy_pct), origin);
        // Fewer resident blocks would mean more waves, so with unknown inputs this is no upper bound.
        self.put(WAVES, occupancy.grid.filter(|_| origin == Computed).map(|grid| grid.waves), origin);
        for (id, value, origin) in [
            ("sm__maximum_warps_avg_per_active_cycle", Some(occupancy.active_warps), origin),
            ("occupancy_limit_registers", limits.registers, origin),
            (SHARED_MEMORY_LIMIT, limits.shared_memory, origin),
            ("occupancy_limit_warps", Some(limits.warps), Computed),
            ("occupancy_limit_blocks", limits.blocks, Computed),
            (BARRIER_LIMIT, limits.barriers, Computed),
            ("compiler_waves_per_simd", occupancy.waves_per_simd, origin),
            ("compiler_limit_vgpr", compiler.map(|limits| limits.vgpr), origin),
            ("compiler_limit_sgpr", compiler.and_then(|limits| limits.sgpr), origin),
            ("compiler_limit_lds", compiler.and_then(|limits| limits.lds), origin),
            ("compiler_limit_work_group_size", compiler.map(|limits| limits.work_group_size), Computed),
        ] {
            self.put(id, value, origin);
        }
    }
}
