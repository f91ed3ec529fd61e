//! Nsight Compute's counters for tensor and half-precision work, and for the traffic between the levels of memory.

use std::iter::zip;

use super::machine::{Link, Machine, MemoryUnit, Work, WorkUnit};
use super::{Level, Metric, Rate, ratio};

const SECTOR_BYTES: f64 = 32.0;
const L1_LINE_BYTES: f64 = 128.0;
/// Every launch touches the host's memory a little. Below this share of L2's traffic, that is not the kernel's doing.
const STRAY_TRAFFIC: f64 = 0.005;

/// `nonzero` has the ids of the launch's metrics that are above 0, and `seconds` is how long it took while they were counted.
pub(super) fn machine(metric: Metric, nonzero: &[&str], seconds: Option<f64>) -> Machine {
    let mut work = tensor_paths(metric, nonzero);
    if work.is_empty() {
        work.extend(tensor_instructions(metric, nonzero, seconds));
    }
    work.extend(half_precision(metric));
    let memory_load =
        metric("gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed").map(|pct| pct / 100.0);
    Machine { work, caches: caches(metric), links: links(metric, seconds), memory_load, ..Machine::default() }
}

/// A counter of tensor operations, such as `op_hgmma_src_bf16_dst_fp32_sparsity_off`.
struct Path<'a>(&'a str);

impl Path<'_> {
    fn types(&self) -> impl Iterator<Item = &str> {
        self.0
            .split('_')
            .skip_while(|&word| word != "src")
            .skip(1)
            .take_while(|word| !["dst", "sparsity"].contains(word))
    }

    /// The instruction, the sparsity and the result's type. A path that leaves one out counts every kind of it.
    fn qualifiers(&self) -> [Option<&str>; 3] {
        ["op", "sparsity", "dst"].map(|key| self.0.split('_').skip_while(|&word| word != key).nth(1))
    }

    fn exactness(&self) -> impl Ord {
        (self.qualifiers().map(|it| it.is_some()), std::cmp::Reverse(self.types().count()))
    }

    /// Broad paths count the work of narrow ones again, against the doubled peak of sparse matrices.
    fn contains(&self, other: &Self) -> bool {
        other.exactness() > self.exactness()
            && other.types().any(|theirs| self.types().any(|ours| ours == theirs))
            && zip(self.qualifiers(), other.qualifiers())
                .all(|(ours, theirs)| ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs))
    }
}

fn tensor_paths(metric: Metric, nonzero: &[&str]) -> Vec<Work> {
    const PREFIX: &str = "sm__ops_path_tensor_";
    const SUFFIX: &str = ".sum.per_cycle_elapsed";
    let paths: Vec<_> =
        nonzero.iter().filter_map(|id| Some(Path(id.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?))).collect();
    let work = |path: &Path| {
        let per_second = |suffix: &str| {
            Some(
                metric(&format!("{PREFIX}{}{suffix}", path.0))?
                    * metric("sm__cycles_elapsed.avg.per_second")?,
            )
        };
        let [instruction, sparsity, _] = path.qualifiers();
        Some(Work {
            types: path.types().map(str::to_owned).collect(),
            unit: WorkUnit::Tensor {
                instruction: instruction.map(str::to_owned),
                is_sparse: sparsity == Some("on"),
            },
            rate: Rate::new(per_second(SUFFIX), per_second(".sum.peak_sustained"))?,
        })
    };
    paths.iter().filter(|path| !paths.iter().any(|other| path.contains(other))).filter_map(work).collect()
}

/// From the shapes of the instructions that ran. The pipe's load is their share of the peak.
fn tensor_instructions(metric: Metric, nonzero: &[&str], seconds: Option<f64>) -> Option<Work> {
    let of_type = |id: &&str| {
        Some((id.strip_prefix("derived.tensor_")?.strip_suffix("_operations")?.to_owned(), metric(id)?))
    };
    let (types, counts): (Vec<_>, Vec<f64>) = nonzero.iter().filter_map(of_type).unzip();
    let achieved = ratio(counts.into_iter().reduce(|sum, count| sum + count), seconds)?;
    let load = metric("sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed")? / 100.0;
    let rate = Rate::new(Some(achieved), ratio(Some(achieved), Some(load)))?;
    Some(Work { types, unit: WorkUnit::Tensor { instruction: None, is_sparse: false }, rate })
}

/// Each instruction works on two halves.
fn half_precision(metric: Metric) -> Option<Work> {
    let count =
        |op: &str| metric(&format!("smsp__sass_thread_inst_executed_op_h{op}_pred_on.sum.per_cycle_elapsed"));
    // Recent versions record only the multiply-adds.
    let operations = 4.0 * count("fma")? + 2.0 * ["add", "mul"].into_iter().filter_map(count).sum::<f64>();
    let most = 4.0 * metric("sm__sass_thread_inst_executed_op_hfma_pred_on.sum.peak_sustained")?;
    let rate = Rate::new(
        Some(operations * metric("smsp__cycles_elapsed.avg.per_second")?),
        Some(most * metric("sm__cycles_elapsed.avg.per_second")?),
    )?;
    Some(Work { types: vec!["fp16".into()], unit: WorkUnit::Vector, rate })
}

fn caches(metric: Metric) -> Vec<(Level, Rate)> {
    let rate = |unit: &str, counter: &str, bytes: f64| {
        let achieved = bytes * metric(&format!("{unit}__{counter}.sum.per_second"))?;
        let most = bytes * metric(&format!("{unit}__{counter}.sum.peak_sustained"))?;
        Rate::new(Some(achieved), Some(most * metric(&format!("{unit}__cycles_elapsed.avg.per_second"))?))
    };
    // Without the section for this roofline, the sectors that the multiprocessors read are the same bytes.
    let sectors_read = || {
        const COUNTER: &str = "lts__t_sectors_srcunit_tex_op_read";
        let achieved = SECTOR_BYTES * metric(&format!("{COUNTER}.sum.per_second"))?;
        Rate::new(
            Some(achieved),
            ratio(Some(100.0 * achieved), metric(&format!("{COUNTER}.avg.pct_of_peak_sustained_elapsed"))),
        )
    };
    let l2 = rate("lts", "lts2xbar_cycles_active", SECTOR_BYTES).or_else(sectors_read);
    let l1 = ["lgds", "lg"]
        .iter()
        .find_map(|spaces| rate("l1tex", &format!("lsu_writeback_active_mem_{spaces}"), L1_LINE_BYTES));
    [(Level::L2, l2), (Level::L1, l1)].into_iter().filter_map(|(level, rate)| Some((level, rate?))).collect()
}

fn links(metric: Metric, seconds: Option<f64>) -> Vec<Link> {
    let share = |id: &str| Some(metric(id)? / 100.0);
    // Hits and requests are counted in different passes, which can give a little over 100%.
    let hits = |id: &str| Some(share(id)?.min(1.0));
    let load = |counter: &str| share(&format!("{counter}.pct_of_peak_sustained_elapsed"));
    let sectors = |counter: &str| Some(SECTOR_BYTES * metric(&format!("{counter}.sum"))?);
    let sum = |parts: &mut dyn Iterator<Item = Option<f64>>| parts.flatten().reduce(|sum, part| sum + part);
    let through_l1 =
        |kinds: &[&str]| sum(&mut kinds.iter().map(|kind| sectors(&format!("l1tex__t_sectors_pipe_{kind}"))));
    let instructions = |spaces: &[&str]| {
        [("ld", "loads"), ("st", "stores")].map(|(short, long)| {
            let recent = |space| metric(&format!("smsp__sass_inst_executed_op_{space}_{short}.sum"));
            sum(&mut spaces.iter().map(|space| {
                recent(space).or_else(|| metric(&format!("sass__inst_executed_{space}_{long}")))
            }))
        })
    };
    let l1_bytes = [
        through_l1(&[
            "lsu_mem_global_op_ld",
            "lsu_mem_local_op_ld",
            "tex_mem_texture",
            "tex_mem_surface_op_ld",
        ]),
        through_l1(&[
            "lsu_mem_global_op_st",
            "lsu_mem_local_op_st",
            "lsu_mem_global_op_atom",
            "lsu_mem_global_op_red",
            "tex_mem_surface_op_st",
        ]),
    ];
    let l2_bytes =
        ["xbar2l1tex_read", "l1tex2xbar_write"].map(|way| metric(&format!("l1tex__m_{way}_bytes.sum")));
    let dram = Link::new(
        MemoryUnit::Dram,
        ["read", "write"].map(|way| metric(&format!("dram__bytes_{way}.sum"))),
        seconds,
    );
    let all_l2_bytes: f64 = l2_bytes.iter().flatten().sum();
    let remote = |to: MemoryUnit, aperture: &str| {
        let bytes = sectors(&format!("lts__t_sectors_aperture_{aperture}_lookup_miss"))
            .or_else(|| sectors(&format!("lts__t_sectors_srcunit_tex_aperture_{aperture}_lookup_miss")));
        Link {
            bytes_per_second: ratio(bytes.filter(|&bytes| bytes > STRAY_TRAFFIC * all_l2_bytes), seconds),
            ..Link::new(to, [None; 2], None)
        }
    };
    let has_shared = ["static", "dynamic"]
        .iter()
        .any(|part| metric(&format!("launch__shared_mem_per_block_{part}")) != Some(0.0));
    vec![
        Link {
            instructions: instructions(&["global", "local"]),
            load: load("l1tex__throughput.avg").or_else(|| l1_load(metric)),
            hits: hits("l1tex__t_sector_hit_rate.pct"),
            ..Link::new(MemoryUnit::L1, l1_bytes, seconds)
        },
        Link {
            instructions: instructions(&["shared"]),
            // The counter includes a few wavefronts of other kinds.
            load: load("l1tex__data_pipe_lsu_wavefronts_mem_shared.sum")
                .map(|load| if has_shared { load } else { 0.0 }),
            ..Link::new(MemoryUnit::Shared, [None; 2], None)
        },
        Link {
            load: load("lts__throughput.avg"),
            hits: hits("lts__t_sector_hit_rate.pct"),
            ..Link::new(MemoryUnit::L2, l2_bytes, seconds)
        },
        Link {
            load: load("gpu__dram_throughput.avg").or_else(|| load("dram__throughput.avg")),
            bytes_per_second: metric("dram__bytes.sum.per_second").or(dram.bytes_per_second),
            ..dram
        },
        remote(MemoryUnit::Host, "sysmem"),
        remote(MemoryUnit::Peer, "peer"),
    ]
}

/// Nsight gives L1's load over the cycles in which it was active, and the others' over the whole launch.
fn l1_load(metric: Metric) -> Option<f64> {
    let active = ratio(metric("sm__cycles_active.avg"), metric("gpc__cycles_elapsed.max"))?.min(1.0);
    Some(active * metric("l1tex__throughput.avg.pct_of_peak_sustained_active")? / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_most_exact_path_of_each_type_counts() {
        let paths = ["src_fp16", "src_fp16_dst_fp32", "op_hgmma_src_fp16_dst_fp32_sparsity_off", "src_int8"];
        let ids = paths.map(|path| format!("sm__ops_path_tensor_{path}.sum.per_cycle_elapsed"));
        let work = tensor_paths(&|_| Some(2.0), &ids.each_ref().map(String::as_str));
        let tensor = |instruction: Option<&str>| WorkUnit::Tensor {
            instruction: instruction.map(str::to_owned),
            is_sparse: false,
        };
        let found: Vec<_> = work.into_iter().map(|work| (work.types.concat(), work.unit)).collect();
        assert_eq!(found, [("fp16".into(), tensor(Some("hgmma"))), ("int8".into(), tensor(None))]);
    }

    #[test]
    fn paths_of_different_instructions_sparsity_or_results_both_count() {
        for paths in [
            ["op_hgmma_src_fp16_sparsity_off", "op_hmma_src_fp16_dst_fp32_sparsity_off"],
            ["src_fp8_sparsity_on", "src_fp8_dst_fp32_sparsity_off"],
            ["src_fp16_bf16_tf32_dst_fp32", "src_fp16_dst_fp16"],
        ] {
            let ids = paths.map(|path| format!("sm__ops_path_tensor_{path}.sum.per_cycle_elapsed"));
            let work = tensor_paths(&|_| Some(2.0), &ids.each_ref().map(String::as_str));
            assert_eq!(work.len(), 2, "{paths:?}");
        }
    }
}
