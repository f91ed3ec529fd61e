//! What the details compare a row with: a pinned row, or the baseline. The traces are made up.

#[allow(dead_code)]
mod support;

use proptest::prelude::*;
use support::open_run;
use warplens::analysis::{Analysis, KernelComparison, SectionOptions, Subject, Winner};

/// A kernel's name, its blocks and its microseconds.
type Launch = (&'static str, u32, u32);

fn trace(rank: u32, launches: &[Launch]) -> (&'static str, String) {
    let event = |(at, (name, blocks, us)): (usize, &Launch)| {
        let sizes = format!(r#""grid":[{blocks},1,1],"block":[256,1,1]"#);
        format!(r#"{{"ph":"X","cat":"kernel","name":"{name}","ts":{at}000,"dur":{us},"args":{{{sizes}}}}}"#)
    };
    let events: Vec<_> = launches.iter().enumerate().map(|(at, launch)| event((at + 1, launch))).collect();
    ("trace.json", format!(r#"{{"distributedInfo":{{"rank":{rank}}},"traceEvents":[{}]}}"#, events.join(",")))
}

fn compared(profile: &Analysis, pinned: Option<Subject>, row: Subject) -> KernelComparison {
    let mut options = SectionOptions::default();
    options.pinned = pinned;
    profile.details(row, &options).unwrap().comparison.unwrap()
}

fn durations(pair: &KernelComparison) -> [Option<f64>; 2] {
    [pair.metrics[0].base, pair.metrics[0].new]
}

proptest! {
    #[test]
    fn pinning_the_other_row_only_swaps_the_result(
        launches in prop::collection::vec((prop::sample::select(vec!["gemm", "copy"]), 1..4_u32, 1..999_u32), 1..12),
        picks: [prop::sample::Index; 2],
    ) {
        let profile = open_run(&[trace(0, &launches)]);
        let kernels = profile.kernels(&Default::default());
        let configurations = kernels.iter().flat_map(|it| &it.configurations).map(|it| Subject::Configuration(it.id));
        let rows: Vec<_> = (0..kernels.len()).map(Subject::Kernel).chain(configurations).chain((0..launches.len()).map(Subject::Launch)).collect();
        let [one, other] = picks.map(|pick| *pick.get(&rows));
        let (there, back) = (compared(&profile, Some(one), other), compared(&profile, Some(other), one));
        let mirrored = back.winner.map(|winner| match winner {
            Winner::Base => Winner::New,
            Winner::New => Winner::Base,
            Winner::Tie => Winner::Tie,
        });
        prop_assert_eq!(there.winner, mirrored);
        let [base, new] = durations(&back);
        prop_assert_eq!(durations(&there), [new, base]);
    }
}

#[test]
fn a_launch_is_set_against_the_launches_of_its_own_size() {
    let profile = open_run(&[trace(0, &[("gemm", 8, 900), ("gemm", 2, 100), ("copy", 2, 200)])]);
    let pair = compared(&profile, Some(Subject::Kernel(0)), Subject::Launch(2));
    assert_eq!((durations(&pair), pair.winner), ([Some(100e3), Some(200e3)], Some(Winner::Base)));
}

#[test]
fn a_rank_is_compared_with_itself() {
    let ranks =
        |slow: &[Launch]| open_run(&[trace(0, &[("gemm", 8, 100), ("gemm", 8, 110)]), trace(1, slow)]);
    let slow = [("gemm", 8, 900), ("gemm", 8, 300)];
    let mut profile = ranks(&slow);
    profile.set_baseline(Some(ranks(&slow)));
    for launch in 0..4 {
        assert_eq!(compared(&profile, None, Subject::Launch(launch)).winner, Some(Winner::Tie));
    }
    profile.set_baseline(Some(ranks(&[("gemm", 8, 300); 3])));
    assert_eq!(durations(&compared(&profile, None, Subject::Launch(3))), [Some(300e3); 2]);
}
