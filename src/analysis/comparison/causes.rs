//! The differences between two launches that could explain their times.

use crate::analysis::findings::Case;
use crate::analysis::signals::Signals;
use crate::sort::descending;
use crate::text::{bytes, grouped, listed, percent, prefixed, share, significant, sizes};

/// Of a share from 0 to 1, or relative to the larger of two amounts.
const NOTABLE: f64 = 0.1;
/// Of two amounts of work that are not the same, the least factor.
const OTHER_WORK: f64 = 1.5;
const FOLLOWS: f64 = 1.2;
/// No rewriting of one calculation changes its arithmetic this much.
const SURELY_OTHER_WORK: f64 = 4.0;

/// Its text is a template.
struct Cause {
    text: String,
    /// How much of the time it might explain: positive if it slows the new side, negative if it speeds it.
    effect: f64,
    /// It could act either way.
    is_neutral: bool,
}

type Pair<'a> = [&'a Case<'a>; 2];

pub(super) struct Explanation {
    /// The likeliest first.
    pub causes: Vec<String>,
    pub is_other_work: bool,
}

/// With a measured `direction` (positive is slower), only what points that way is given.
pub(super) fn explain(pair: Pair, direction: Option<f64>) -> Explanation {
    let work = other_work(pair);
    let candidates = [
        occupancy,
        resources,
        spills,
        conflicts,
        coalescing,
        precision,
        divergence,
        tensor,
        instructions,
        cache,
        clock,
        shape,
    ];
    let agrees =
        |cause: &Cause| cause.is_neutral || direction.is_none_or(|direction| direction * cause.effect > 0.0);
    let causes =
        descending(candidates.iter().filter_map(|find| find(pair)).filter(agrees).collect(), |cause| {
            cause.effect.abs()
        });
    let is_other_work = work.is_some();
    // With other work, the rest follows from it.
    let texts = work.into_iter().chain(causes.into_iter().filter(|_| !is_other_work).map(|cause| cause.text));
    Explanation { causes: texts.map(|text| pair[1].terms.render(&text)).collect(), is_other_work }
}

fn both<T>([base, new]: Pair, figure: impl Fn(&Case) -> Option<T>) -> Option<[T; 2]> {
    Some([figure(base)?, figure(new)?])
}

fn arrow<T: Copy>([from, to]: [T; 2], text: impl Fn(T) -> String) -> String {
    format!("{} → {}", text(from), text(to))
}

fn amount(count: f64) -> String {
    prefixed(count).trim_end().into()
}

/// From -1 to 1.
fn relative([from, to]: [f64; 2]) -> f64 {
    (to - from) / from.max(to).max(f64::MIN_POSITIVE)
}

fn cause(text: String, effect: f64) -> Option<Cause> {
    Some(Cause { text, effect, is_neutral: false })
}

/// `weight` is how much a rise of the share slows a kernel.
fn changed_share(pair: Pair, label: &str, weight: f64, figure: fn(&Signals) -> Option<f64>) -> Option<Cause> {
    let shares =
        both(pair, |case| figure(&case.signals)).filter(|[from, to]| (to - from).abs() >= NOTABLE)?;
    cause(format!("{label} {}", arrow(shares, share)), weight * (shares[1] - shares[0]))
}

fn other_work(pair: Pair) -> Option<String> {
    let per_launch = |rate: fn(&Signals) -> Option<f64>| {
        both(pair, |case| Some(rate(&case.signals)? * case.counted_ns? / 1e9).filter(|&count| count >= 1.0))
    };
    let flops = per_launch(|signals| {
        let rates = signals.arithmetic.iter().map(|(_, rate)| rate.achieved);
        rates.reduce(|sum, rate| sum + rate).filter(|_| !signals.uses_tensor_units())
    });
    let traffic = per_launch(|signals| Some(signals.traffic?.achieved));
    let threads = both(pair, |case| {
        Some(case.setup.shape.grid_size()? as f64 * f64::from(case.setup.shape.block_size()?))
    });
    let way = |amounts: Option<[f64; 2]>, factor: f64| {
        amounts.map(|[from, to]| i32::from(to >= factor * from) - i32::from(from >= factor * to))
    };
    let [by_flops, by_traffic, by_threads] =
        [flops, traffic, threads].map(|amounts| way(amounts, OTHER_WORK));
    let [base, new] = pair.map(|case| &case.setup.shape);
    let is_one_build = pair[0].name == pair[1].name
        && (base.block, base.registers, base.shared_memory) == (new.block, new.registers, new.shared_memory);
    let direction = match (by_flops, by_traffic) {
        (Some(way @ (-1 | 1)), _) if by_traffic == by_flops || by_threads == by_flops => way,
        (Some(_), _) => way(flops, SURELY_OTHER_WORK)?,
        (None, Some(way)) if by_threads == by_traffic => way,
        // A loop over the grid does the same work with any number of threads, so the time has to follow them.
        (None, None)
            if is_one_build && way(both(pair, |case| case.statistics.mean()), FOLLOWS) == by_threads =>
        {
            by_threads?
        }
        _ => 0,
    };
    let parts = [
        ("floating-point operations", flops),
        ("bytes of device memory", traffic),
        ("{thread.plural}", threads),
    ];
    let parts = parts.into_iter().filter(|&(_, amounts)| way(amounts, OTHER_WORK) == Some(direction));
    let parts = parts.filter_map(|(label, amounts)| Some(format!("{label} {}", arrow(amounts?, amount))));
    let verb = if flops.or(traffic).is_some() { "differs" } else { "seems to differ" };
    (direction != 0).then(|| format!("the work {verb}: {}", listed(parts, "and")))
}

fn occupancy(pair: Pair) -> Option<Cause> {
    let [base, new] = both(pair, |case| case.exact_occupancy().cloned())?;
    let changed = |amounts: Option<[u32; 2]>| amounts.filter(|[from, to]| from != to);
    let limits = |limit: fn(&crate::occupancy::Limits) -> Option<u32>| {
        [&base, &new].iter().any(|side| limit(&side.limits) == Some(side.active_blocks))
    };
    let registers = changed(both(pair, |case| case.registers())).filter(|_| limits(|it| it.registers));
    let shared = changed(both(pair, |case| case.setup.shape.shared_memory.total()))
        .filter(|_| limits(|it| it.shared_memory));
    let reasons = [
        registers.map(|counts| format!("{{register.plural}} {}", arrow(counts, grouped))),
        shared.map(|counts| format!("{{sharedMem}} {}", arrow(counts, bytes))),
        changed(both(pair, |case| case.setup.shape.block_size()))
            .map(|counts| format!("{{block}} size {}", arrow(counts, grouped))),
    ];
    let reasons = listed(reasons.into_iter().flatten(), "and");
    let pcts = [base.occupancy_pct, new.occupancy_pct];
    if reasons.is_empty() || pcts[0] == pcts[1] {
        return None;
    }
    let is_unused = pair.iter().all(|case| case.waves().is_some_and(|waves| waves <= 1.0));
    let room = match [base.active_blocks, new.active_blocks] {
        [from, to] if from == to => {
            format!("{} {{warp.plural}}", arrow([base.active_warps, new.active_warps], grouped))
        }
        blocks => format!("{} {{block.plural}}", arrow(blocks, grouped)),
    };
    let caveat = if is_unused {
        "; so small a {grid} leaves that room empty, so look at the code behind the change"
    } else {
        ""
    };
    let text = format!("{reasons}, so {room} per {{sm}} (occupancy {}{caveat})", arrow(pcts, percent));
    cause(text, -relative(pcts) * if is_unused { 0.2 } else { 0.8 })
}

/// Where their effect on occupancy cannot be worked out, as in a compiler's log.
fn resources(pair: Pair) -> Option<Cause> {
    let changed = |label: &str, amounts: Option<[u32; 2]>| {
        let amounts = amounts.filter(|[from, to]| from != to)?;
        Some((format!("{label} {}", arrow(amounts, grouped)), relative(amounts.map(f64::from))))
    };
    let changes = [
        changed("{register.plural}", both(pair, |case| case.registers())),
        changed("bytes of {sharedMem}", both(pair, |case| case.setup.shape.shared_memory.at_least())),
    ];
    let (texts, effects): (Vec<_>, Vec<_>) = changes.into_iter().flatten().unzip();
    let is_unexplained = pair.iter().any(|case| case.exact_occupancy().is_none());
    cause(listed(texts, "and"), 0.3 * effects.first().filter(|_| is_unexplained)?)
}

fn spills(pair: Pair) -> Option<Cause> {
    let Some(amounts) = both(pair, |case| case.spilled_bytes()).filter(|[from, to]| from != to) else {
        return changed_share(pair, "spills and other private memory in the L1 traffic", 1.0, |it| {
            it.private_traffic
        });
    };
    cause(format!("bytes spilled {}", arrow(amounts, grouped)), 0.7 * relative(amounts.map(f64::from)))
}

fn conflicts(pair: Pair) -> Option<Cause> {
    changed_share(pair, "{sharedMem} cycles lost to bank conflicts", 1.0, Signals::conflict_share)
}

fn coalescing(pair: Pair) -> Option<Cause> {
    changed_share(pair, "coalescing of global access", -1.0, |signals| signals.coalescing)
}

fn precision(pair: Pair) -> Option<Cause> {
    // The pipe's load also follows from the time, so it is a cause only where one side hardly uses it.
    both(pair, |case| case.signals.fp64_pipe).filter(|loads| loads[0].min(loads[1]) < NOTABLE)?;
    changed_share(pair, "load of the double-precision (FP64) pipe", 1.2, |signals| signals.fp64_pipe)
}

fn tensor(pair: Pair) -> Option<Cause> {
    let loads = both(pair, |case| case.signals.tensor_pipe)?;
    let is_switched = pair[0].signals.uses_tensor_units() != pair[1].signals.uses_tensor_units();
    cause(format!("load of the {{tensor}} cores {}", arrow(loads, share)), -relative(loads))
        .filter(|_| is_switched)
}

fn divergence(pair: Pair) -> Option<Cause> {
    changed_share(pair, "active lanes", -0.8, |signals| signals.lanes.map(|(active, width)| active / width))
}

fn cache(pair: Pair) -> Option<Cause> {
    changed_share(pair, "L2 hit rate", -0.3, |signals| signals.l2_hits)
}

fn instructions(pair: Pair) -> Option<Cause> {
    let counts =
        both(pair, |case| case.signals.instructions).filter(|&counts| relative(counts).abs() >= NOTABLE)?;
    cause(format!("instructions {}", arrow(counts, amount)), 0.6 * relative(counts))
}

fn clock(pair: Pair) -> Option<Cause> {
    const NOTABLE_FOR_A_CLOCK: f64 = 0.05;
    let rates = both(pair, |case| case.signals.clock_hz)
        .filter(|&rates| relative(rates).abs() >= NOTABLE_FOR_A_CLOCK)?;
    cause(format!("clock {} GHz", arrow(rates, |hz| significant(hz / 1e9))), -relative(rates))
}

fn shape(pair: Pair) -> Option<Cause> {
    let [base, new] = both(pair, |case| case.setup.shape.grid.zip(case.setup.shape.block))?;
    let is_same = pair[0].setup.shape.has_sizes_of(&pair[1].setup.shape);
    let text = |(grid, block)| format!("{} {{block.plural}} of {}", sizes(grid), sizes(block));
    (!is_same).then(|| Cause { text: arrow([base, new], text), effect: NOTABLE / 2.0, is_neutral: true })
}
