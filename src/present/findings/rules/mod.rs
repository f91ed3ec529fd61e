//! The list of rules. Each has a file of its own, with its test, the problem that it finds and the words for that.
//! A rule takes every input with `?`, so that it stays silent on a profile that lacks one.

mod achieved_occupancy;
mod alignment;
mod allocation;
mod bank_conflicts;
mod blocked;
mod bottleneck;
mod channels_last;
mod copies;
mod data_loader;
mod divergence;
mod elementwise_chains;
mod exposed_communication;
mod fp64;
mod idle;
mod issue_slots;
mod lagging_rank;
mod launch_gaps;
pub(super) mod low_occupancy;
mod partial_warp;
mod single_precision;
mod small_grid;
pub(super) mod spills;
mod stall;
mod synchronize;
mod tail;
mod tiny_kernels;
mod uncoalesced;
mod unfused_attention;
mod unfused_optimizer;

use super::problem::{KernelProblem, RunProblem};
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::run::steady::RunFacts;

pub(super) type KernelRule = fn(&ConfigurationFacts) -> Option<Box<dyn KernelProblem>>;
pub(super) type RunRule = fn(&RunFacts) -> Option<Box<dyn RunProblem>>;

/// Makes the public enum and the two tables from one list.
macro_rules! rules {
    (
        kernels { $($kernel:ident: $find_in_kernel:path, $kernel_doc:literal;)* }
        runs { $($run:ident: $find_in_run:path, $run_doc:literal;)* }
    ) => {
        /// The kind of a finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $kernel_doc] $kernel,)*
            $(#[doc = $run_doc] $run,)*
            /// A warning of the tool that wrote the file.
            ToolWarning,
        }

        pub(super) const OF_KERNELS: &[(Rule, KernelRule)] =
            &[$((Rule::$kernel, |facts| Some(Box::new($find_in_kernel(facts)?)))),*];
        pub(super) const OF_RUNS: &[(Rule, RunRule)] = &[$((Rule::$run, |run| Some(Box::new($find_in_run(run)?)))),*];
    };
}

rules! {
    kernels {
        Bottleneck: bottleneck::find, "Which unit bounds the kernel.";
        SmallGrid: small_grid::find, "The grid has fewer blocks than the GPU has multiprocessors.";
        Tail: tail::find, "The last wave of blocks leaves much of the GPU empty.";
        PartialWarp: partial_warp::find, "The block size is not a multiple of the warp size.";
        OccupancyCliff: low_occupancy::find_cliff, "A small cut in one resource would make room for another block.";
        LowOccupancy: low_occupancy::find, "Too few warps fit on a multiprocessor to hide latency.";
        Spills: spills::find, "Values that do not fit the registers go through memory.";
        AchievedOccupancy: achieved_occupancy::find, "Fewer warps are resident than would fit.";
        Uncoalesced: uncoalesced::find, "Neighbouring threads touch addresses that are far apart.";
        BankConflicts: bank_conflicts::find, "Threads of a warp use the same bank of shared memory.";
        Divergence: divergence::find, "Threads of a warp take different branches.";
        Fp64: fp64::find, "Double precision takes time that single precision would not.";
        IssueSlots: issue_slots::find, "The schedulers often have no warp that is ready.";
        Stall: stall::find, "Warps spend much of their time waiting for one thing.";
    }
    runs {
        TinyKernels: tiny_kernels::find, "Many kernels take no longer than launching them does.";
        LaunchGaps: launch_gaps::find, "The GPU waits briefly before many of its kernels.";
        Idle: idle::find, "The GPU has long pauses, in which the host runs other code or of which no cause is recorded.";
        Copies: copies::find, "Copies run while no kernel does.";
        ExposedCommunication: exposed_communication::find, "Collectives run with no compute beside them.";
        LaggingRank: lagging_rank::find, "The other ranks wait for one of them.";
        DataLoader: data_loader::find, "The GPU waits for the next batch.";
        Synchronize: synchronize::find, "The host waits for the GPU, which then has nothing queued.";
        Allocation: allocation::find, "The GPU waits while the host allocates or frees memory.";
        Blocked: blocked::find, "Work that the host had launched did not start.";
        ElementwiseChains: elementwise_chains::find, "One kernel could replace several elementwise kernels in a row.";
        UnfusedAttention: unfused_attention::find, "Attention stores its scores in memory.";
        UnfusedOptimizer: unfused_optimizer::find, "The optimizer passes over its tensors many times.";
        ChannelsLast: channels_last::find, "Convolutions convert their tensors between layouts.";
        SinglePrecision: single_precision::find, "Matrix work runs in FP32, and a narrower type would be much faster.";
        Alignment: alignment::find, "Matrix sizes keep the tensor cores' fast kernels from running.";
    }
}
