//! From Intel's metric groups. Reports do not name the device, so bandwidths come without a share of their peak.

use super::{Sheet, ratio, share};

pub(super) fn derive(sheet: &mut Sheet) {
    let seconds = sheet.counter("GpuTime[ns]").map(|ns| ns / 1e9);
    let any = |sheet: &Sheet, ids: &[&str]| ids.iter().find_map(|id| sheet.counter(id));
    let pipe = |number| sheet.counter(&format!("XVE_INST_EXECUTED_ALU{number}_ALL_UTILIZATION[%]"));
    let pipes: Option<Vec<_>> = (0..3).map(pipe).collect();
    sheet.put("compute_throughput_pct", pipes.and_then(|pipes| pipes.into_iter().reduce(f64::max)));
    sheet
        .put("achieved_occupancy_pct", any(sheet, &["XVE_THREADS_OCCUPANCY_ALL[%]", "EuThreadOccupancy[%]"]));
    for (name, ids) in [
        ("memory_read", ["GPU_MEMORY_BYTE_READ[bytes]", "GtiReadThroughput[bytes]"].as_slice()),
        ("memory_write", &["GPU_MEMORY_BYTE_WRITE[bytes]", "GtiWriteThroughput[bytes]"]),
        ("l3_read", &["L3_BYTE_READ[bytes]"]),
        ("l3_write", &["L3_BYTE_WRITE[bytes]"]),
        ("slm_read", &["SLM_BYTE_READ[bytes]", "SlmBytesRead[bytes]"]),
        ("slm_write", &["SLM_BYTE_WRITE[bytes]", "SlmBytesWritten[bytes]"]),
    ] {
        sheet.put(&format!("{name}_bytes_per_second"), ratio(any(sheet, ids), seconds));
    }
    sheet.put(
        "l3_hit_pct",
        share(sheet.counter("L3_HIT[events]"), sheet.sum(&["L3_HIT[events]", "L3_MISS[events]"])),
    );
}
