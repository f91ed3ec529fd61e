use super::{
    Accesses, Arithmetic, Conflicts, Level, Link, Machine, MemoryUnit, Metric, Rate, Signals, Stall, Work,
    WorkUnit, level_at, ratio,
};
use crate::analysis::derived::PREFIX;

fn derived(metric: Metric, name: &str) -> Option<f64> {
    metric(&format!("{PREFIX}{name}"))
}

fn share(metric: Metric, name: &str) -> Option<f64> {
    Some(derived(metric, &format!("{name}_pct"))? / 100.0)
}

fn rate(metric: Metric, name: &str) -> Option<Rate> {
    let achieved = derived(metric, &format!("{name}_per_second"));
    Rate::new(achieved, ratio(achieved, share(metric, name)))
}

/// Its bytes count only useful cycles, and conflicts keep it busy too.
fn lds_load(metric: Metric) -> Option<f64> {
    let conflicts = derived(metric, "lds_conflicts_per_access").unwrap_or(0.0);
    Some((share(metric, "lds_bytes")? * (1.0 + conflicts)).min(1.0))
}

pub(super) fn signals(metric: Metric) -> Signals {
    let (derived, share, rate) =
        (|name| derived(metric, name), |name| share(metric, name), |name| rate(metric, name));
    let (memory, dram, lds) = (share("memory_throughput"), share("memory_bytes"), share("lds_bytes"));
    let levels = [
        (Level::Dram, dram),
        (Level::L2, share("l2_bytes")),
        (Level::L1, share("l1_bytes")),
        (Level::Shared, lds),
    ];
    let conflicts = derived("lds_conflicts_per_access").map(|conflicts| {
        let busy = lds_load(metric);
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

/// `nonzero` has the ids of the launch's metrics that are above 0.
pub(super) fn machine(metric: Metric, nonzero: &[&str], seconds: Option<f64>) -> Machine {
    let matrix = |id: &&str| {
        let of = id.strip_prefix(PREFIX)?.strip_prefix("mfma_")?.strip_suffix("_ops_per_second")?;
        let name = match of.split_at_checked(1)? {
            ("f", bits) => format!("fp{bits}"),
            ("i", bits) => format!("int{bits}"),
            _ => of.into(),
        };
        let unit = WorkUnit::Tensor { instruction: None, is_sparse: false };
        Some(Work { types: vec![name], unit, rate: rate(metric, &format!("mfma_{of}_ops"))? })
    };
    let per_second = |name: &str| derived(metric, &format!("{name}_bytes_per_second"));
    let link = |to: MemoryUnit, name: &str| {
        let ways = ["read", "write"].map(|way| Some(per_second(&format!("{name}_{way}"))? * seconds?));
        Link {
            bytes_per_second: per_second(name),
            load: share(metric, &format!("{name}_bytes")),
            hits: share(metric, &format!("{name}_hit")),
            ..Link::new(to, ways, None)
        }
    };
    let caches = [(Level::L2, "l2_bytes"), (Level::L1, "l1_bytes")].into_iter();
    Machine {
        work: nonzero.iter().filter_map(matrix).collect(),
        vector_flops_per_second: derived(metric, "valu_flops_per_second"),
        caches: caches.filter_map(|(level, name)| Some((level, rate(metric, name)?))).collect(),
        links: vec![
            link(MemoryUnit::L1, "l1"),
            Link { load: lds_load(metric), ..link(MemoryUnit::Shared, "lds") },
            link(MemoryUnit::L2, "l2"),
            link(MemoryUnit::Dram, "memory"),
        ],
        memory_load: None,
        lacks_duration: derived(metric, "l2_hit_pct").is_some()
            && seconds.is_none()
            && per_second("l2").is_none(),
    }
}
