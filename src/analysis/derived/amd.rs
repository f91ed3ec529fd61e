//! The definitions are rocprofiler-compute's, so that the figures can be compared with its own.

use super::{Sheet, ratio, share};
use crate::device::{Catalogue, Hardware};
use crate::profile::Gpu;

const LANES: f64 = 64.0;
const SIMDS: f64 = 4.0;
const KIB: f64 = 1024.0;
/// Per CU and cycle.
const VECTOR_OPERATIONS: f64 = 128.0;
const LDS_BYTES: f64 = 128.0;
const OPERATIONS_PER_MATRIX_COUNT: f64 = 512.0;
const MATRIX_TYPES: [&str; 6] = ["F16", "BF16", "F32", "F64", "I8", "F8"];

struct Target {
    name: &'static str,
    is_one_die: bool,
    l1_line_bytes: f64,
    l2_request_bytes: f64,
    /// Per channel and cycle.
    l2_peak_bytes: f64,
    /// Per CU and cycle, for each of `MATRIX_TYPES`; 0 where the target has no such counter.
    matrix_peaks: [u16; 6],
}

#[rustfmt::skip]
const TARGETS: [Target; 4] = [
    Target { name: "gfx908", is_one_die: true, l1_line_bytes: 64.0, l2_request_bytes: 64.0, l2_peak_bytes: 64.0, matrix_peaks: [0; 6] },
    Target { name: "gfx90a", is_one_die: true, l1_line_bytes: 64.0, l2_request_bytes: 128.0, l2_peak_bytes: 64.0, matrix_peaks: [1024, 1024, 256, 256, 1024, 0] },
    Target { name: "gfx942", is_one_die: false, l1_line_bytes: 128.0, l2_request_bytes: 128.0, l2_peak_bytes: 128.0, matrix_peaks: [2048, 2048, 256, 256, 4096, 4096] },
    Target { name: "gfx950", is_one_die: false, l1_line_bytes: 128.0, l2_request_bytes: 128.0, l2_peak_bytes: 128.0, matrix_peaks: [4096, 4096, 256, 128, 8192, 8192] },
];

pub(super) struct Machine {
    target: Option<&'static Target>,
    units: Option<f64>,
    dies: Option<f64>,
    hertz: Option<f64>,
    waves_per_unit: Option<f64>,
    l2_channels: Option<f64>,
    lds_banks: f64,
    memory_peak: Option<f64>,
}

impl Machine {
    pub fn of(gpu: &Gpu, catalogue: &Catalogue) -> Self {
        let (architecture, known) = (gpu.architecture.as_deref(), &gpu.specifications);
        let target = architecture.and_then(|it| TARGETS.iter().find(|target| target.name == it.name));
        // A partition has fewer units, and not the product's memory.
        let product = target.and(gpu.name.as_deref()).and_then(|name| catalogue.product(name));
        let product = product.filter(|product| Some(product.units_per_device()) == gpu.units);
        let listed_peak =
            product.and_then(|it| Some(1e9 * it.bandwidth_gb_per_second? / f64::from(it.dies.unwrap_or(1))));
        Self {
            target,
            units: gpu.units.map(f64::from),
            dies: known
                .compute_dies
                .map(f64::from)
                .or(target.filter(|target| target.is_one_die).map(|_| 1.0)),
            hertz: known
                .clock_mhz
                .map(f64::from)
                .or(product.and_then(|it| it.boost_mhz))
                .map(|mhz| mhz * 1e6),
            waves_per_unit: architecture.and_then(|it| match &it.hardware {
                Hardware::Amd(amd) if !amd.has_wgp => Some(f64::from(amd.simds * amd.max_waves_per_simd)),
                _ => None,
            }),
            l2_channels: known.l2_channels.map(f64::from),
            lds_banks: known.lds_banks.map_or(32.0, f64::from),
            memory_peak: known.memory_bytes_per_second.or(listed_peak),
        }
    }

    fn peak(&self, per_unit_and_cycle: f64) -> Option<f64> {
        Some(per_unit_and_cycle * self.hertz? * self.units?)
    }
}

pub(super) fn derive(sheet: &mut Sheet, machine: &Machine, seconds: Option<f64>) {
    // The counter adds up the cycles of all dies.
    let cycles = ratio(sheet.counter("GRBM_GUI_ACTIVE"), machine.dies).filter(|_| machine.target.is_some());
    occupancy(sheet, machine, cycles);
    compute(sheet, machine, cycles, seconds);
    hit_rates(sheet);
    let memory = memory(sheet, machine, seconds);
    let Some(target) = machine.target else { return };
    let scaled = |sheet: &Sheet, id, bytes: f64| Some(bytes * sheet.counter(id)?);
    let l1_bytes = scaled(sheet, "TCP_TOTAL_CACHE_ACCESSES_sum", target.l1_line_bytes);
    let l1 = sheet.put_rate("l1_bytes", l1_bytes, seconds, machine.peak(target.l1_line_bytes));
    let l2_peak = machine
        .hertz
        .zip(machine.l2_channels)
        .map(|(hertz, channels)| hertz * channels * target.l2_peak_bytes);
    let l2 =
        sheet.put_rate("l2_bytes", scaled(sheet, "TCC_REQ_sum", target.l2_request_bytes), seconds, l2_peak);
    let lds_bytes = lds_accesses(sheet).map(|accesses| 4.0 * machine.lds_banks * accesses);
    let lds = sheet.put_rate("lds_bytes", lds_bytes, seconds, machine.peak(LDS_BYTES));
    // With a level unknown, the busiest one is unknown too.
    let levels: Option<Vec<_>> = [memory, l1, l2, lds].into_iter().collect();
    sheet.put("memory_throughput_pct", levels.and_then(|levels| levels.into_iter().reduce(f64::max)));
}

fn occupancy(sheet: &mut Sheet, machine: &Machine, cycles: Option<f64>) {
    let waves = sheet.put("resident_waves", ratio(sheet.counter("SQ_LEVEL_WAVES_ACCUM"), cycles));
    let per_unit = sheet
        .put("resident_waves_per_unit", ratio(waves, machine.units).or(sheet.counter("MeanOccupancyPerCU")));
    sheet.put(
        "achieved_occupancy_pct",
        share(per_unit, machine.waves_per_unit).or(sheet.counter("OccupancyPercent")),
    );
}

fn compute(sheet: &mut Sheet, machine: &Machine, cycles: Option<f64>, seconds: Option<f64>) {
    let unit_cycles = cycles.zip(machine.units).map(|(cycles, units)| cycles * units);
    let busy = |sheet: &Sheet, ids: &[&str]| share(sheet.sum(ids), unit_cycles);
    let vector = sheet
        .put("valu_utilization_pct", busy(sheet, &["SQ_ACTIVE_INST_VALU"]).or(sheet.counter("VALUBusy")));
    sheet.put("salu_utilization_pct", busy(sheet, &["SQ_ACTIVE_INST_SCA"]).or(sheet.counter("SALUBusy")));
    let Some(target) = machine.target else { return };
    sheet.put("instructions_per_cycle", ratio(sheet.counter("SQ_INSTS"), sheet.counter("SQ_BUSY_CU_CYCLES")));
    let lanes = ratio(sheet.counter("SQ_THREAD_CYCLES_VALU"), sheet.counter("SQ_ACTIVE_INST_VALU"));
    sheet.put("active_lanes", lanes.or(sheet.counter("VALUUtilization").map(|pct| LANES * pct / 100.0)));
    if target.matrix_peaks == [0; 6] {
        return;
    }
    sheet.put("vmem_utilization_pct", busy(sheet, &["SQ_ACTIVE_INST_FLAT", "SQ_ACTIVE_INST_VMEM"]));
    let matrix =
        sheet.put("mfma_utilization_pct", busy(sheet, &["SQ_VALU_MFMA_BUSY_CYCLES"]).map(|pct| pct / SIMDS));
    sheet.put("compute_throughput_pct", vector.zip(matrix).map(|(vector, matrix)| vector.max(matrix)));

    let kinds = [("ADD", 1.0), ("MUL", 1.0), ("TRANS", 1.0), ("FMA", 2.0)];
    let all = ["F16", "F32", "F64"].into_iter().flat_map(|of| kinds.map(|kind| (of, kind)));
    let flops = all
        .map(|(of, (kind, each))| Some(LANES * each * sheet.counter(&format!("SQ_INSTS_VALU_{kind}_{of}"))?))
        .sum();
    sheet.put_rate("valu_flops", flops, seconds, machine.peak(VECTOR_OPERATIONS));
    let integer = sheet.sum(&["SQ_INSTS_VALU_INT32", "SQ_INSTS_VALU_INT64"]).map(|count| LANES * count);
    sheet.put_rate("valu_iops", integer, seconds, machine.peak(VECTOR_OPERATIONS));
    for (of, peak) in MATRIX_TYPES.into_iter().zip(target.matrix_peaks) {
        let count = sheet
            .counter(&format!("SQ_INSTS_VALU_MFMA_MOPS_{of}"))
            .map(|count| OPERATIONS_PER_MATRIX_COUNT * count);
        sheet.put_rate(&format!("mfma_{}_ops", of.to_lowercase()), count, seconds, machine.peak(peak.into()));
    }
}

/// Cycles in which the LDS did useful work.
fn lds_accesses(sheet: &Sheet) -> Option<f64> {
    Some(sheet.counter("SQ_LDS_IDX_ACTIVE")? - sheet.counter("SQ_LDS_BANK_CONFLICT")?)
}

/// These need nothing of the device.
fn hit_rates(sheet: &mut Sheet) {
    let to_l2 = sheet.sum(&[
        "TCP_TCC_READ_REQ_sum",
        "TCP_TCC_WRITE_REQ_sum",
        "TCP_TCC_ATOMIC_WITH_RET_REQ_sum",
        "TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum",
    ]);
    sheet.put(
        "l1_hit_pct",
        share(to_l2, sheet.counter("TCP_TOTAL_CACHE_ACCESSES_sum")).map(|missed| 100.0 - missed),
    );
    let l2 = [["TCC_HIT_sum", "TCC_MISS_sum"], ["GL2C_HIT_sum", "GL2C_MISS_sum"]];
    let l2 = l2.iter().find_map(|both| share(sheet.counter(both[0]), sheet.sum(both)));
    sheet.put("l2_hit_pct", l2.or(sheet.counter("L2CacheHit")));
    sheet.put("lds_conflicts_per_access", ratio(sheet.counter("SQ_LDS_BANK_CONFLICT"), lds_accesses(sheet)));
}

/// Traffic that leaves L2. Returns its share of the memory's peak.
fn memory(sheet: &mut Sheet, machine: &Machine, seconds: Option<f64>) -> Option<f64> {
    let requests = |kind: &str| {
        let block = if machine.target?.is_one_die { "EA" } else { "EA0" };
        sheet.counter(&format!("TCC_{block}_{kind}_sum"))
    };
    let read = || {
        let large = match machine.target? {
            Target { is_one_die: true, .. } => 0.0,
            // Its `TCC_BUBBLE` stays at 0, and a copy of 8 MiB would seem to read 4.
            Target { name: "gfx950", .. } => requests("RDREQ_128B")?,
            _ => sheet.counter("TCC_BUBBLE_sum")?,
        };
        let small = requests("RDREQ_32B")?;
        Some(128.0 * large + 32.0 * small + 64.0 * (requests("RDREQ")? - small - large))
    };
    let written = || Some(32.0 * (requests("WRREQ")? + requests("WRREQ_64B")?));
    let in_kib = |ids: [&str; 2]| ids.iter().find_map(|id| Some(KIB * sheet.counter(id)?));
    let (read, written) =
        (read().or(in_kib(["FETCH_SIZE", "FetchSize"])), written().or(in_kib(["WRITE_SIZE", "WriteSize"])));
    sheet.put_rate("memory_read_bytes", read, seconds, machine.memory_peak);
    sheet.put_rate("memory_write_bytes", written, seconds, machine.memory_peak);
    sheet.put_rate(
        "memory_bytes",
        read.zip(written).map(|(read, written)| read + written),
        seconds,
        machine.memory_peak,
    )
}
