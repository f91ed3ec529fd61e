use super::{Metric, Signals, Stall};

pub(super) fn signals(metric: Metric) -> Signals {
    let share = |id: &str| Some(metric(id)? / 100.0);
    let stalled = share("XVE_STALL[%]").or_else(|| share("EuStall[%]"));
    Signals {
        compute: share("derived.compute_throughput_pct"),
        lacks_memory_peak: true,
        achieved_occupancy: share("derived.achieved_occupancy_pct"),
        stalls: stalled.map(|share| (Stall::Waiting, share.min(1.0))).into_iter().collect(),
        l2_hits: share("derived.l3_hit_pct"),
        tensor_pipe: share("XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION[%]"),
        ..Signals::default()
    }
}
