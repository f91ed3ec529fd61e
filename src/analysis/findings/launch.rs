//! Rules that need only a launch's sizes and the device.

use super::{Case, Draft, Estimate, Rule};
use crate::analysis::kind::Kind;
use crate::occupancy::{Axis, Cliff, CliffKind};
use crate::text::{bytes, counted, grouped, listed, share, trimmed};

const LAUNCH: &str = "warplens.LaunchStatistics";
/// Of the GPU, the least that must stand empty to be worth a word.
const EMPTY: f64 = 0.2;
/// The same for kernels whose authors weighed tile size against it.
const EMPTY_BY_DESIGN: f64 = 0.5;
/// Above this, more warps seldom hide more latency.
const ENOUGH_OCCUPANCY: f64 = 0.5;
/// The same where counters show that issue slots go unused.
const ENOUGH_WHILE_STARVED: f64 = 0.8;
/// Worth a word with no counters and no step within reach.
const VERY_LOW_OCCUPANCY: f64 = 0.25;
/// Of a resource, the most that counts as within reach.
const WITHIN_REACH: f64 = 0.125;

pub(super) fn small_grid(case: &Case) -> Option<Draft> {
    let (blocks, units) = case.blocks_and_units().filter(|_| case.runs_alone && !case.is_brief())?;
    let empty = (f64::from(units) - blocks as f64) / f64::from(units);
    let (least, next_step) = match case.kind {
        Kind::Own => {
            (EMPTY, "Split the work into more {block.plural}: smaller tiles, or a reduction in two passes.")
        }
        _ => (
            EMPTY_BY_DESIGN,
            "The library sizes the {grid} by the tensors, so give it more at once: a larger batch, or several small calls as one.",
        ),
    };
    (empty >= least).then(|| Draft {
        rule: Rule::SmallGrid,
        section: LAUNCH,
        title: "{grid} too small for the {gpu}".into(),
        evidence: format!(
            "With {} for {units} {{sm.plural}}, {} of them get no work.",
            counted(blocks, "{block}", "{block.plural}"),
            share(empty)
        ),
        next_step,
        estimate: Estimate::global(empty),
    })
}

pub(super) fn tail(case: &Case) -> Option<Draft> {
    let is_open = case.kind == Kind::Own && case.runs_alone && !case.is_brief() && !case.is_near_peak();
    let waves = case.waves().filter(|&waves| waves > 1.0 && is_open)?;
    let (blocks, units) = case.blocks_and_units()?;
    let at_once = u64::from(case.exact_occupancy()?.active_blocks) * u64::from(units);
    let empty = 1.0 - waves / waves.ceil();
    (empty >= EMPTY).then(|| Draft {
        rule: Rule::Tail,
        section: LAUNCH,
        title: "A last wave that is partly empty".into(),
        evidence: format!(
            "The {{gpu}} holds {} of its {} {{block.plural}} at once, so it takes {} waves and the last has only {}.",
            grouped(at_once),
            grouped(blocks),
            waves.ceil(),
            grouped(blocks % at_once)
        ),
        next_step: "Choose a tile size that makes the {grid} a whole number of waves, or loop over the work in one wave of {block.plural}.",
        estimate: Estimate::global(empty),
    })
}

pub(super) fn partial_warp(case: &Case) -> Option<Draft> {
    let size = case.setup.shape.block_size().filter(|_| case.kind == Kind::Own && !case.is_brief())?;
    let width = case.calculator.as_ref()?.warp_size()?;
    let warps = size.div_ceil(width);
    let unused = warps * width - size;
    (unused > 0).then(|| Draft {
        rule: Rule::PartialWarp,
        section: LAUNCH,
        title: "Partial {warp.plural}".into(),
        evidence: format!(
            "A {{block}} of {} takes {} of {width} lanes, and leaves {unused} of them unused.",
            counted(size, "{thread}", "{thread.plural}"),
            counted(warps, "{warp}", "{warp.plural}"),
        ),
        next_step: "Make the {block} size a multiple of the {warp} size.",
        estimate: Estimate::global(f64::from(unused) / f64::from(warps * width)),
    })
}

pub(super) fn low_occupancy(case: &Case) -> Option<Draft> {
    let is_open = case.kind == Kind::Own && !case.is_brief() && !case.is_near_peak();
    // More room is of no use to a grid that is resident already.
    let occupancy =
        case.exact_occupancy().filter(|_| is_open && case.waves().is_none_or(|waves| waves > 1.0))?;
    let (now, headroom) = (occupancy.occupancy_pct / 100.0, case.headroom());
    let is_low = if headroom.is_some() { now < ENOUGH_WHILE_STARVED } else { now <= ENOUGH_OCCUPANCY };
    let calculator = case.calculator.as_ref().filter(|_| is_low)?;
    let gain = calculator.advice(&case.terms).cliffs.into_iter().find(|cliff| cliff.kind == CliffKind::Gain);
    let limiters = listed(occupancy.limiters.iter().map(|limiter| limiter.label(&case.terms)), "and");
    let way_out = gain
        .as_ref()
        .map(|cliff| format!("; {}, for {}", cliff.message, share(cliff.beyond.occupancy_pct / 100.0)));
    let (rule, title, reachable) = match gain.as_ref().filter(|cliff| is_within_reach(cliff)) {
        Some(cliff) => (
            Rule::OccupancyCliff,
            "An occupancy step within reach",
            1.0 - now / (cliff.beyond.occupancy_pct / 100.0),
        ),
        None => (
            Rule::LowOccupancy,
            "Low theoretical occupancy",
            (headroom.is_some() || now <= VERY_LOW_OCCUPANCY).then_some(1.0 - now)?,
        ),
    };
    Some(Draft {
        rule,
        section: "warplens.Occupancy",
        title: title.into(),
        evidence: format!(
            "Occupancy is {}, limited by {limiters}{}.",
            share(now),
            way_out.unwrap_or_default()
        ),
        next_step: match gain.map(|cliff| cliff.axis) {
            Some(Axis::SharedMemory) => "Shrink the tile in {sharedMem}, or use one pipeline stage less.",
            Some(_) => {
                "Cap the {register.plural} with launch bounds or less unrolling, and check that nothing spills."
            }
            None => "Try another {block} size; the curves show which fits best.",
        },
        estimate: Estimate::capped(reachable, headroom),
    })
}

fn is_within_reach(cliff: &Cliff) -> bool {
    let now = f64::from(cliff.beyond.value) + f64::from(cliff.distance);
    cliff.together_with.is_empty() && f64::from(cliff.distance) <= WITHIN_REACH * now
}

pub(super) fn spills(case: &Case) -> Option<Draft> {
    const NOTABLE_TRAFFIC: f64 = 0.1;
    let (shape, some) = (&case.setup.shape, |count: Option<u32>| count.filter(|&count| count > 0));
    let compiled = shape.compiled.unwrap_or_default();
    let traffic = case.signals.private_traffic.filter(|&traffic| traffic >= NOTABLE_TRAFFIC);
    let (title, evidence) = if let Some(stored) = some(compiled.spill_store_bytes) {
        (
            "{register.plural} spill to memory",
            format!("The compiler spilled {} per {{thread}}.", bytes(stored)),
        )
    } else if let Some(count) = some(compiled.spilled_vgprs) {
        (
            "{register.plural} spill to memory",
            format!("The compiler spilled {}.", counted(count, "VGPR", "VGPRs")),
        )
    } else if let Some(spilled) = some(shape.spill_bytes) {
        (
            "{register.plural} spill to memory",
            format!("The compiler spilled {} per hardware thread.", bytes(spilled)),
        )
    } else if case.kind != Kind::Own {
        return None;
    } else if let Some(traffic) = traffic {
        (
            "Spills or arrays in private memory",
            format!("Private memory makes {} of the L1 traffic.", share(traffic)),
        )
    } else {
        let scratch = some(shape.scratch_bytes)?;
        ("Spills or arrays in private memory", format!("It reserves {} of scratch memory.", bytes(scratch)))
    };
    let registers =
        shape.registers.map(|count| format!(" It has {} {{register.plural}}.", trimmed(count.into(), 0)));
    Some(Draft {
        rule: Rule::Spills,
        section: if shape.compiled.is_some() { "warplens.Compiler" } else { LAUNCH },
        title: title.into(),
        evidence: evidence + &registers.unwrap_or_default(),
        next_step: "Keep fewer values alive (a smaller tile per {thread}, less unrolling, constant array indexes), or loosen the launch bounds.",
        estimate: traffic.and_then(|traffic| Estimate::weighted(traffic, None)),
    })
}
