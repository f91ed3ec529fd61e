//! One step of one GPU as a picture: each stream's work by category, and the gaps by cause.

use std::collections::BTreeMap;

use serde::Serialize;

use super::idle::culprit_label;
use super::names::{category_name, cause_words, code_place};
use super::steps::{SplitPart, split_parts};
use crate::analysis::IndexedProfile;
use crate::analysis::run::focus::Focus;
use crate::analysis::run::segments::{Blame, State, Work};
use crate::present::PlotAxis;
use crate::present::gpu::place;
use crate::profile::{Category, IdleCause};
use crate::text::{capitalised, counted, duration};

/// Work that is narrower than one of this many columns is drawn together with its neighbours.
const COLUMNS: f64 = 800.0;
const MOST_STREAMS: usize = 12;

/// A stretch of one GPU's time, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Strip {
    /// The GPU, as an index into the summary's `devices`.
    pub device: usize,
    /// The step and the GPU that it shows.
    pub title: String,
    /// Its left and right edge, on the clock of `launch.startNs`.
    pub range_ns: [f64; 2],
    /// The time since its left edge.
    pub axis: PlotAxis,
    /// The twelve busiest streams, and last the GPU's gaps.
    pub lanes: Vec<StripLane>,
    /// The whole range as compute, exposed communication, copies, and idle time by cause.
    pub parts: Vec<SplitPart>,
}

/// One stream, or the gaps.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StripLane {
    /// Such as `Stream 7`, or `Idle`.
    pub label: String,
    /// From left to right.
    pub blocks: Vec<StripBlock>,
}

/// A kernel, a copy or a gap, or several short ones that are then named after the longest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StripBlock {
    /// Its left and right edge, from 0 to 1.
    pub span: [f64; 2],
    /// How much of that is really filled, from 0 to 1.
    pub density: f64,
    /// Set for a kernel. A block with neither this nor a cause is a copy.
    pub category: Option<Category>,
    /// Set for a gap.
    pub cause: Option<IdleCause>,
    /// For a kernel, the index of its launch.
    pub launch: Option<usize>,
    /// What it is and how long it takes.
    pub text: String,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Work(&'a Work),
    Gap(Blame),
}

/// Shows the focus's range or step, or else the steady step, or else the whole run. `None` without a timeline.
pub(crate) fn strip(profile: &IndexedProfile, focus: &Focus) -> Option<Strip> {
    let (steps, timelines) = (profile.steps(), profile.timelines());
    let step = focus.step.map_or_else(|| steps.steady.map(|at| &steps.all[at]), |name| steps.named(name));
    let range_of_step =
        |gpu: usize| step?.entries.iter().find(|it| it.gpu.is_some_and(|id| id.index() == gpu))?.gpu_range_ns;
    let gpus =
        || (0..timelines.len()).filter(|&gpu| focus.has_gpu(gpu) && !timelines[gpu].segments.is_empty());
    let device = gpus()
        .find(|&gpu| range_of_step(gpu).is_some())
        .or(gpus().next().filter(|_| focus.step.is_none()))?;
    let timeline = &timelines[device];
    let chosen = focus.range_ns.or(range_of_step(device)).map(|range| profile.absolute_range(range));
    let range @ [from, to] = chosen.or(timeline.recorded_range_ns()).filter(|[from, to]| from < to)?;

    let mut streams = BTreeMap::<_, Vec<_>>::new();
    for work in timeline.work.iter().take_while(|work| work.start_ns < to).filter(|work| work.end_ns > from) {
        streams.entry(work.stream).or_default().push(([work.start_ns, work.end_ns], Content::Work(work)));
    }
    let mut streams: Vec<_> = streams.into_iter().collect();
    streams.sort_by_cached_key(|(_, work)| {
        work.iter().fold(0_i64, |sum, ([start, end], _)| sum.saturating_sub(end.saturating_sub(*start)))
    });
    let stream_lanes = streams.into_iter().take(MOST_STREAMS).map(|(stream, work)| StripLane {
        label: stream.map_or("Work".into(), |stream| format!("Stream {stream}")),
        blocks: blocks(profile, range, work.into_iter()),
    });
    let gaps = timeline.within(range).filter_map(|(segment, _)| match segment.state {
        State::Idle(blame) => Some(([segment.start_ns, segment.end_ns], Content::Gap(blame))),
        _ => None,
    });
    let name = step
        .filter(|_| range_of_step(device).is_some())
        .map_or("The whole run", |step| &profile.host.names[step.name]);
    let length_ns = to.saturating_sub(from) as f64;
    Some(Strip {
        device,
        title: format!(
            "{} on {}",
            if focus.range_ns.is_some() { "The chosen range" } else { name },
            place(&profile.gpus[device])
        ),
        range_ns: profile.relative_range(range),
        axis: PlotAxis::linear("Time", [0.0, length_ns], duration),
        lanes: stream_lanes
            .chain([StripLane { label: "Idle".into(), blocks: blocks(profile, range, gaps) }])
            .collect(),
        parts: split_parts(&timeline.split(range), length_ns),
    })
}

fn blocks<'a>(
    profile: &IndexedProfile,
    [from, to]: [i64; 2],
    items: impl Iterator<Item = ([i64; 2], Content<'a>)>,
) -> Vec<StripBlock> {
    let length_ns = to.saturating_sub(from) as f64;
    let position = |ns: i64| ns.clamp(from, to).saturating_sub(from) as f64 / length_ns;
    let items: Vec<_> = items
        .map(|(range, content)| (range.map(position), range[1].saturating_sub(range[0]), content))
        .collect();
    let is_narrow = |[left, right]: [f64; 2]| (right - left) * COLUMNS < 1.0;
    let column = |[left, _]: [f64; 2]| (left * COLUMNS) as usize;
    let together =
        items.chunk_by(|one, next| is_narrow(one.0) && is_narrow(next.0) && column(one.0) == column(next.0));
    let block = |items: &[([f64; 2], i64, Content)]| {
        let &(_, ns, content) = items.iter().max_by_key(|item| item.1)?;
        let span = [items[0].0[0], items.iter().map(|item| item.0[1]).fold(0.0, f64::max)];
        let filled: f64 = items.iter().map(|([left, right], ..)| right - left).sum();
        let others = (items.len() > 1)
            .then(|| format!(", and {}", counted(items.len() as u64 - 1, "shorter one", "shorter ones")));
        let mut block =
            describe(profile, content, span, (filled / (span[1] - span[0]).max(f64::MIN_POSITIVE)).min(1.0));
        block.text += &format!(" · {}{}", duration(ns as f64), others.unwrap_or_default());
        Some(block)
    };
    together.filter_map(block).collect()
}

fn describe(profile: &IndexedProfile, content: Content, span: [f64; 2], density: f64) -> StripBlock {
    let copy =
        StripBlock { span, density, category: None, cause: None, launch: None, text: "Copy or fill".into() };
    match content {
        Content::Work(Work { launch: None, .. }) => copy,
        Content::Work(&Work { launch: Some(launch), .. }) => {
            let launch = launch as usize;
            let category = profile.kernels[profile.configuration_of(launch).kernel].category;
            let name = profile.short_name(profile.launches.configurations[launch].index());
            let text = format!("{}: {name}", capitalised(category_name(category)));
            StripBlock { category: Some(category), launch: Some(launch), text, ..copy }
        }
        Content::Gap(Blame { cause, path, api, .. }) => {
            let (place, label) = (profile.places().of_path(path), cause_words(cause).0);
            let culprit = culprit_label(
                place.operator.or(api).map(|id| profile.host.names[id].clone()),
                code_place(profile, place),
            );
            let text = if cause == IdleCause::Unknown { label.into() } else { format!("{label}: {culprit}") };
            StripBlock { cause: Some(cause), text, ..copy }
        }
    }
}
