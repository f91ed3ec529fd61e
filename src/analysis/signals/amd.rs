use super::{Accesses, Arithmetic, Conflicts, Level, Metric, Rate, Signals, Stall, level_at, ratio};
use crate::analysis::derived::PREFIX;

pub(super) fn signals(metric: Metric) -> Signals {
    let derived = |name: &str| metric(&format!("{PREFIX}{name}"));
    let share = |name: &str| Some(derived(&format!("{name}_pct"))? / 100.0);
    let rate = |name: &str| {
        let achieved = derived(&format!("{name}_per_second"));
        Rate::new(achieved, ratio(achieved, share(name)))
    };
    let (memory, dram, lds) = (share("memory_throughput"), share("memory_bytes"), share("lds_bytes"));
    let levels = [
        (Level::Dram, dram),
        (Level::L2, share("l2_bytes")),
        (Level::L1, share("l1_bytes")),
        (Level::Shared, lds),
    ];
    let conflicts = derived("lds_conflicts_per_access").map(|conflicts| {
        // The bytes count only useful cycles.
        let busy = lds.map(|useful| (useful * (1.0 + conflicts)).min(1.0));
        Conflicts { accesses: Accesses::All, share: conflicts / (1.0 + conflicts), unit_load: busy, busy }
    });
    let waiting = ratio(metric("SQ_WAIT_ANY"), metric("SQ_WAVE_CYCLES"));
    Signals {
        compute: share("compute_throughput"),
        memory,
        busiest_level: level_at(memory, &levels),
        dram,
        achieved_occupancy: share("achieved_occupancy"),
        stalls: waiting.map(|share| (Stall::Waiting, share.min(1.0))).into_iter().collect(),
        l2_hits: share("l2_hit"),
        conflicts: conflicts.into_iter().collect(),
        // It is derived only for targets whose waves are this wide.
        lanes: derived("active_lanes").map(|lanes| (lanes, 64.0)),
        tensor_pipe: share("mfma_utilization"),
        arithmetic: rate("valu_flops").map(|rate| (Arithmetic::Vector, rate)).into_iter().collect(),
        traffic: rate("memory_bytes"),
        instructions: metric("SQ_INSTS"),
        ..Signals::default()
    }
}
