//! The list of rules. Each has a file of its own, with its test, the problem that it finds and the words for that.
//! A rule takes every input with `?`, so that it stays silent on a profile that lacks one.

mod achieved_occupancy;
mod bank_conflicts;
mod bottleneck;
mod copies;
mod divergence;
mod exposed_communication;
mod fp64;
mod idle;
mod issue_slots;
mod lagging_rank;
mod launch_gaps;
mod low_occupancy;
mod partial_warp;
mod small_grid;
mod spills;
mod stall;
mod tail;
mod tiny_kernels;
mod uncoalesced;

use super::problem::{KernelProblem, RunFacts, RunProblem};
use crate::analysis::configuration_facts::ConfigurationFacts;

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
        Idle: idle::find, "The GPU has long pauses.";
        Copies: copies::find, "Copies run while no kernel does.";
        ExposedCommunication: exposed_communication::find, "Collectives run with no compute beside them.";
        LaggingRank: lagging_rank::find, "The other ranks wait for one of them.";
    }
}
