use super::{Accesses, Arithmetic, Conflicts, Level, Metric, Rate, Signals, Stall, level_at, ratio};

/// Being selected, or passed over for another warp that is ready, is no stall to fix.
pub(super) const STALLS: [(&str, Stall); 14] = [
    ("long_scoreboard", Stall::GlobalMemory),
    ("short_scoreboard", Stall::SharedMemory),
    ("lg_throttle", Stall::GlobalQueue),
    ("mio_throttle", Stall::SharedQueue),
    ("tex_throttle", Stall::Texture),
    ("barrier", Stall::Barrier),
    ("membar", Stall::Fence),
    ("math_pipe_throttle", Stall::MathPipe),
    ("wait", Stall::Dependency),
    ("no_instruction", Stall::Instructions),
    ("imc_miss", Stall::Constants),
    ("branch_resolving", Stall::Branch),
    ("drain", Stall::Drain),
    ("sleeping", Stall::Sleep),
];

pub(super) fn signals(metric: Metric) -> Signals {
    let share = |id: &str| Some(metric(id)? / 100.0);
    let elapsed = |counter: &str| share(&format!("{counter}.avg.pct_of_peak_sustained_elapsed"));
    let active = |counter: &str| share(&format!("{counter}.avg.pct_of_peak_sustained_active"));
    let memory = elapsed("gpu__compute_memory_throughput");
    let (dram, l2) =
        (elapsed("gpu__dram_throughput").or_else(|| elapsed("dram__throughput")), elapsed("lts__throughput"));
    let l1 = active("l1tex__throughput");
    let warp_cycles = metric("smsp__average_warp_latency_per_inst_issued.ratio");
    let stall = |(reason, stall): (&str, Stall)| {
        let cycles = metric(&format!("smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"));
        Some((stall, ratio(cycles, warp_cycles)?.min(1.0)))
    };
    let conflicts = |(op, accesses): (&str, Accesses)| {
        let wavefronts = format!("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum");
        let conflicts = metric(&format!("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{op}.sum"));
        let busy = share(&format!("{wavefronts}.pct_of_peak_sustained_elapsed"));
        Some(Conflicts {
            accesses,
            share: ratio(conflicts, metric(&wavefronts))?.min(1.0),
            unit_load: l1,
            busy,
        })
    };
    let lanes = ["", "_pred_on"]
        .map(|kind| metric(&format!("smsp__thread_inst_executed{kind}_per_inst_executed.ratio")));
    let sectors = |space: &str| -> Option<f64> {
        ["ld", "st"]
            .iter()
            .map(|op| metric(&format!("l1tex__t_sectors_pipe_lsu_mem_{space}_op_{op}.sum")))
            .sum()
    };
    let private = sectors("local");
    let memory_peak =
        metric("dram__bytes.sum.peak_sustained").zip(metric("dram__cycles_elapsed.avg.per_second"));
    let precisions = [(Arithmetic::Fp32, 'f'), (Arithmetic::Fp64, 'd')];
    Signals {
        compute: elapsed("sm__throughput"),
        memory,
        busiest_level: level_at(
            memory,
            &[(Level::Dram, dram), (Level::L2, l2), (Level::L1, dram.and(l2).and(l1))],
        ),
        dram,
        issue: metric("smsp__issue_active.avg.per_cycle_active"),
        achieved_occupancy: active("sm__warps_active"),
        stalls: STALLS.into_iter().filter_map(stall).collect(),
        coalescing: ratio(
            metric("memory_l2_theoretical_sectors_global_ideal"),
            metric("memory_l2_theoretical_sectors_global"),
        )
        .map(|share| share.min(1.0)),
        global_share_of_l2: ratio(
            metric("memory_l2_theoretical_sectors_global"),
            metric("lts__t_sectors_srcunit_tex.sum"),
        ),
        l2_active: ratio(metric("lts__cycles_active.sum"), metric("lts__cycles_elapsed.sum")),
        l2_hits: share("lts__t_sector_hit_rate.pct"),
        conflicts: [("ld", Accesses::Loads), ("st", Accesses::Stores)]
            .into_iter()
            .filter_map(conflicts)
            .collect(),
        lanes: lanes.into_iter().flatten().reduce(f64::min).map(|lanes| (lanes, 32.0)),
        private_traffic: ratio(
            private,
            private.zip(sectors("global")).map(|(private, global)| private + global),
        ),
        fp64_pipe: active("sm__pipe_fp64_cycles_active").or_else(|| elapsed("sm__pipe_fp64_cycles_active")),
        tensor_pipe: elapsed("sm__pipe_tensor_cycles_active")
            .or_else(|| active("sm__pipe_tensor_cycles_active")),
        arithmetic: precisions
            .into_iter()
            .filter_map(|(kind, letter)| Some((kind, flops(metric, letter)?)))
            .collect(),
        traffic: Rate::new(
            metric("dram__bytes.sum.per_second"),
            memory_peak.map(|(bytes, hertz)| bytes * hertz),
        ),
        instructions: metric("smsp__inst_executed.sum"),
        clock_hz: metric("gpc__cycles_elapsed.avg.per_second"),
        ..Signals::default()
    }
}

/// `letter` starts the instructions of one precision, as in `fadd` and `dadd`.
fn flops(metric: Metric, letter: char) -> Option<Rate> {
    let per_cycle = |suffix: &str| -> Option<f64> {
        let count = |(op, operations): (&str, f64)| {
            let id = format!(
                "smsp__sass_thread_inst_executed_op_{letter}{op}{suffix}_pred_on.sum.per_cycle_elapsed"
            );
            Some(operations * metric(&id)?)
        };
        [("add", 1.0), ("mul", 1.0), ("fma", 2.0)].into_iter().map(count).sum()
    };
    // Only recent chips have packed instructions, which do two operations each.
    let operations = per_cycle("")? + 2.0 * per_cycle("2").unwrap_or(0.0);
    let most_fmas =
        metric(&format!("sm__sass_thread_inst_executed_op_{letter}fma_pred_on.sum.peak_sustained"))?;
    Rate::new(
        Some(operations * metric("smsp__cycles_elapsed.avg.per_second")?),
        Some(2.0 * most_fmas * metric("sm__cycles_elapsed.avg.per_second")?),
    )
}
