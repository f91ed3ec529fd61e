//! The differences between two launches that could explain their times. Each pair of figures is before and after.

use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::heaviest_first;
use crate::analysis::signals::Signals;
use crate::occupancy::Limits;

/// The least change worth naming: of a share from 0 to 1, or relative to the larger of two amounts.
const NOTABLE: f64 = 0.1;
/// Two amounts of work count as different from this factor on.
const OTHER_WORK: f64 = 1.5;
/// The time follows the number of threads if it moves the same way by this factor.
const FOLLOWS: f64 = 1.2;
/// No rewriting of one calculation changes its arithmetic this much.
const SURELY_OTHER_WORK: f64 = 4.0;

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The launches do different amounts of work. Without counters, only the threads suggest it.
    OtherWork {
        flops: Option<[f64; 2]>,
        bytes: Option<[f64; 2]>,
        threads: Option<[f64; 2]>,
        is_counted: bool,
    },
    Occupancy(OccupancyChange),
    /// These changed, but their effect on occupancy cannot be worked out, as in a compiler's log.
    Resources {
        registers: Option<[u32; 2]>,
        shared_bytes: Option<[u32; 2]>,
    },
    SpilledBytes([u32; 2]),
    Share(Share, [f64; 2]),
    Instructions([f64; 2]),
    ClockHz([f64; 2]),
    /// The grid and the block of each side.
    Sizes([([u32; 3], [u32; 3]); 2]),
}

#[derive(Clone, Debug)]
pub(crate) struct OccupancyChange {
    /// The resources behind it. Each is `None` if it stayed the same or limits neither side.
    pub registers: Option<[u32; 2]>,
    pub shared_bytes: Option<[u32; 2]>,
    pub block_size: Option<[u32; 2]>,
    pub blocks: [u32; 2],
    pub warps: [u32; 2],
    pub pcts: [f64; 2],
    /// Both grids are too small to use the room.
    pub is_unused: bool,
}

/// A figure from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Share {
    PrivateTraffic,
    BankConflicts,
    Coalescing,
    Fp64Load,
    TensorLoad,
    ActiveLanes,
    L2Hits,
}

/// A cause, and how much of the time it might explain: positive if it slows the new side, negative if it speeds it.
type Weighed = Option<(Cause, f64)>;
type Pair<'a> = [&'a ConfigurationFacts<'a>; 2];

/// All that differs, each list with the weightiest first.
#[derive(Default)]
pub(super) struct Explanation {
    pub causes: Vec<Cause>,
    /// These point against the time, or could not act.
    pub other_changes: Vec<Cause>,
}

/// With a measured `direction` (positive is slower), only changes that point that way are causes.
pub(super) fn explain(pair: Pair, direction: Option<f64>) -> Explanation {
    // With other work, every other difference follows from it.
    if let Some(work) = other_work(pair) {
        return Explanation { causes: vec![work], other_changes: Vec::new() };
    }
    let candidates = [
        occupancy(pair),
        resources(pair),
        spills(pair),
        changed_share(pair, Share::BankConflicts, 1.0, Signals::conflict_share),
        changed_share(pair, Share::Coalescing, -1.0, |signals| signals.coalescing),
        precision(pair),
        changed_share(pair, Share::ActiveLanes, -0.8, |signals| {
            signals.lanes.map(|(active, width)| active / width)
        }),
        tensor(pair),
        instructions(pair),
        changed_share(pair, Share::L2Hits, -0.3, |signals| signals.l2_hits),
        clock(pair),
        sizes(pair),
    ];
    let could_act = |(cause, effect): &(Cause, f64)| match cause {
        Cause::Occupancy(change) if change.is_unused => false,
        // Other sizes could act either way.
        Cause::Sizes(_) => true,
        _ => direction.is_none_or(|direction| direction * effect > 0.0),
    };
    let ranked = heaviest_first(candidates.into_iter().flatten(), |(_, effect)| effect.abs());
    let (causes, other_changes): (Vec<_>, Vec<_>) = ranked.into_iter().partition(could_act);
    let [causes, other_changes] =
        [causes, other_changes].map(|all| all.into_iter().map(|(cause, _)| cause).collect());
    Explanation { causes, other_changes }
}

pub(crate) fn is_other_work(causes: &[Cause]) -> bool {
    matches!(causes, [Cause::OtherWork { .. }])
}

fn both<T>([base, new]: Pair, figure: impl Fn(&ConfigurationFacts) -> Option<T>) -> Option<[T; 2]> {
    Some([figure(base)?, figure(new)?])
}

fn changed(pair: Pair, figure: impl Fn(&ConfigurationFacts) -> Option<u32>) -> Option<[u32; 2]> {
    both(pair, figure).filter(|[from, to]| from != to)
}

/// From -1 to 1.
fn relative([from, to]: [f64; 2]) -> f64 {
    (to - from) / from.max(to).max(f64::MIN_POSITIVE)
}

/// `weight` is how much a rise of the share slows a kernel.
fn changed_share(pair: Pair, share: Share, weight: f64, figure: fn(&Signals) -> Option<f64>) -> Weighed {
    let [from, to] = both(pair, |facts| figure(&facts.signals))?;
    ((to - from).abs() >= NOTABLE).then_some((Cause::Share(share, [from, to]), weight * (to - from)))
}

fn other_work(pair: Pair) -> Option<Cause> {
    let per_launch = |rate: fn(&Signals) -> Option<f64>| {
        both(pair, |facts| {
            Some(rate(&facts.signals)? * facts.counted_ns? / 1e9).filter(|&count| count >= 1.0)
        })
    };
    let flops = per_launch(|signals| {
        let rates = signals.arithmetic.iter().map(|(_, rate)| rate.achieved);
        rates.reduce(|sum, rate| sum + rate).filter(|_| !signals.uses_tensor_units())
    });
    let traffic = per_launch(|signals| Some(signals.traffic?.achieved));
    let threads =
        both(pair, |facts| Some(facts.shape.grid_size()? as f64 * f64::from(facts.shape.block_size()?)));
    let way = |amounts: Option<[f64; 2]>, factor: f64| {
        amounts.map(|[from, to]| i32::from(to >= factor * from) - i32::from(from >= factor * to))
    };
    let [by_flops, by_traffic, by_threads] =
        [flops, traffic, threads].map(|amounts| way(amounts, OTHER_WORK));
    let [base, new] = pair.map(|facts| facts.shape);
    let is_one_build = pair[0].name == pair[1].name
        && (base.block, base.registers, base.shared_memory) == (new.block, new.registers, new.shared_memory);
    let direction = match (by_flops, by_traffic) {
        (Some(way @ (-1 | 1)), _) if by_traffic == by_flops || by_threads == by_flops => way,
        (Some(_), _) => way(flops, SURELY_OTHER_WORK)?,
        (None, Some(way)) if by_threads == by_traffic => way,
        // A loop over the grid does the same work with any number of threads, so the time has to follow them.
        (None, None)
            if is_one_build && way(both(pair, |facts| facts.statistics.mean()), FOLLOWS) == by_threads =>
        {
            by_threads?
        }
        _ => 0,
    };
    let telling = |amounts: Option<[f64; 2]>| amounts.filter(|_| way(amounts, OTHER_WORK) == Some(direction));
    (direction != 0).then(|| Cause::OtherWork {
        flops: telling(flops),
        bytes: telling(traffic),
        threads: telling(threads),
        is_counted: flops.or(traffic).is_some(),
    })
}

fn occupancy(pair: Pair) -> Weighed {
    let sides = [pair[0].exact_occupancy()?, pair[1].exact_occupancy()?];
    let limits = |limit: fn(&Limits) -> Option<u32>| {
        sides.iter().any(|it| limit(&it.limits) == Some(it.active_blocks))
    };
    let change = OccupancyChange {
        registers: changed(pair, |facts| facts.registers()).filter(|_| limits(|it| it.registers)),
        shared_bytes: changed(pair, |facts| facts.shape.shared_memory.total())
            .filter(|_| limits(|it| it.shared_memory)),
        block_size: changed(pair, |facts| facts.shape.block_size()),
        blocks: sides.map(|side| side.active_blocks),
        warps: sides.map(|side| side.active_warps),
        pcts: sides.map(|side| side.occupancy_pct),
        is_unused: pair.iter().all(|facts| facts.waves().is_some_and(|waves| waves <= 1.0)),
    };
    change.registers.or(change.shared_bytes).or(change.block_size)?;
    let effect = -relative(change.pcts) * 0.8;
    (change.pcts[0] != change.pcts[1]).then_some((Cause::Occupancy(change), effect))
}

fn resources(pair: Pair) -> Weighed {
    let registers = changed(pair, |facts| facts.registers());
    let shared_bytes = changed(pair, |facts| facts.shape.shared_memory.at_least());
    let effect = 0.3 * relative(registers.or(shared_bytes)?.map(f64::from));
    pair.iter()
        .any(|facts| facts.exact_occupancy().is_none())
        .then_some((Cause::Resources { registers, shared_bytes }, effect))
}

fn spills(pair: Pair) -> Weighed {
    match changed(pair, |facts| facts.spilled_bytes()) {
        Some(bytes) => Some((Cause::SpilledBytes(bytes), 0.7 * relative(bytes.map(f64::from)))),
        None => changed_share(pair, Share::PrivateTraffic, 1.0, |signals| signals.private_traffic),
    }
}

fn precision(pair: Pair) -> Weighed {
    // The pipe's load also follows from the time, so it is a cause only where one side hardly uses it.
    both(pair, |facts| facts.signals.fp64_pipe).filter(|loads| loads[0].min(loads[1]) < NOTABLE)?;
    changed_share(pair, Share::Fp64Load, 1.2, |signals| signals.fp64_pipe)
}

fn tensor(pair: Pair) -> Weighed {
    let loads = both(pair, |facts| facts.signals.tensor_pipe)?;
    let is_switched = pair[0].signals.uses_tensor_units() != pair[1].signals.uses_tensor_units();
    is_switched.then(|| (Cause::Share(Share::TensorLoad, loads), -relative(loads)))
}

fn instructions(pair: Pair) -> Weighed {
    let counts = both(pair, |facts| facts.signals.instructions)?;
    (relative(counts).abs() >= NOTABLE).then(|| (Cause::Instructions(counts), 0.6 * relative(counts)))
}

fn clock(pair: Pair) -> Weighed {
    const NOTABLE_FOR_A_CLOCK: f64 = 0.05;
    let rates = both(pair, |facts| facts.signals.clock_hz)?;
    (relative(rates).abs() >= NOTABLE_FOR_A_CLOCK).then(|| (Cause::ClockHz(rates), -relative(rates)))
}

fn sizes(pair: Pair) -> Weighed {
    let sizes = both(pair, |facts| facts.shape.grid.zip(facts.shape.block))?;
    (!pair[0].shape.has_sizes_of(pair[1].shape)).then_some((Cause::Sizes(sizes), NOTABLE / 2.0))
}
