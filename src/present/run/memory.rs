//! GPU memory over time, and who holds it at the peak.

use serde::Serialize;

use crate::analysis::run::ledger::Sums;
use crate::analysis::run::places::Place;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::PlotAxis;
use crate::present::gpu::place;
use crate::profile::{Id, Ledger, MemoryPeak};
use crate::text::{duration, size};

/// The memory of the GPU whose peak is highest. Only what the framework's allocator holds is seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Memory {
    /// The GPU, as an index into the summary's `devices`.
    pub device: Option<usize>,
    /// The most that tensors took at once; `null` in traces of 2021, which have only the changes.
    pub peak_allocated_bytes: Option<f64>,
    /// For those traces, the most that was added since recording began.
    pub peak_growth_bytes: Option<f64>,
    /// The most that the allocator had taken from the driver.
    pub peak_reserved_bytes: Option<f64>,
    /// When the peak was, on the clock of `launch.startNs`.
    pub peak_at_ns: f64,
    /// What is live at the peak, by the operator that allocated it. The rows add up to the peak.
    pub held_by: Vec<Holder>,
    /// The same by module.
    pub held_by_module: Vec<Holder>,
    /// The same by the user's Python function.
    pub held_by_function: Vec<Holder>,
    /// The level over time, thinned to a few hundred points that keep every peak.
    pub curve: Vec<MemoryPoint>,
    /// The ticks for `position`'s time.
    pub x_axis: PlotAxis,
    /// The ticks for `position`'s bytes.
    pub y_axis: PlotAxis,
    /// The peak in words.
    pub sentence: String,
}

/// Memory that is live at the peak.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Holder {
    /// A row for what is left over has its name in round brackets.
    pub name: String,
    /// How much it holds.
    pub bytes: f64,
}

/// The level of memory from one moment on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MemoryPoint {
    /// On the clock of `launch.startNs`.
    pub at_ns: f64,
    /// What tensors take or, in traces of 2021, its growth.
    pub allocated_bytes: f64,
    /// What the allocator has taken from the driver.
    pub reserved_bytes: Option<f64>,
    /// The time, the allocated bytes and the reserved bytes on the axes, each from 0 to 1.
    pub position: (f64, f64, Option<f64>),
}

pub(crate) fn memory(profile: &IndexedProfile, ledger: &Ledger) -> Option<Memory> {
    let peak = ledger.memory.as_ref()?;
    let (start_ns, end_ns) = (peak.curve.first()?.0, peak.curve.last()?.0);
    let least = peak.curve.iter().map(|point| point.1).fold(0.0, f64::min);
    let (length_ns, height) =
        ((end_ns - start_ns).max(1.0), (peak.reserved_bytes.unwrap_or(0.0).max(peak.bytes) - least).max(1.0));
    let up = |bytes: f64| (bytes - least) / height;
    let point = |&(at_ns, allocated_bytes, reserved_bytes): &(f64, f64, Option<f64>)| {
        let position = ((at_ns - start_ns) / length_ns, up(allocated_bytes), reserved_bytes.map(up));
        MemoryPoint { at_ns, allocated_bytes, reserved_bytes, position }
    };
    Some(Memory {
        device: peak.gpu.map(Id::index),
        peak_allocated_bytes: (!peak.is_growth).then_some(peak.bytes),
        peak_growth_bytes: peak.is_growth.then_some(peak.bytes),
        peak_reserved_bytes: peak.reserved_bytes,
        peak_at_ns: peak.at_ns,
        held_by: holders(profile, peak, |place| place.operator.or(place.annotation), "(no operator)"),
        held_by_module: holders(profile, peak, |place| place.module, "(no module)"),
        held_by_function: holders(profile, peak, |place| place.function, "(no user function)"),
        curve: peak.curve.iter().map(point).collect(),
        x_axis: PlotAxis::linear("Time since the first allocation", [0.0, length_ns], duration),
        y_axis: PlotAxis::linear(
            if peak.is_growth { "Growth" } else { "Memory" },
            [least, least + height],
            size,
        ),
        sentence: sentence(profile, peak),
    })
}

fn holders(
    profile: &IndexedProfile,
    peak: &MemoryPeak,
    key: fn(Place) -> Option<Id<String>>,
    otherwise: &str,
) -> Vec<Holder> {
    let mut by_name = Sums::<&str, f64>::default();
    for &(path, bytes) in &peak.holders {
        *by_name
            .entry(key(profile.places().of_path(path)).map_or(otherwise, |id| &profile.host.names[id]))
            .or_default() += bytes;
    }
    let earlier = peak.bytes - by_name.values().sum::<f64>();
    by_name.extend((earlier > 0.0 && !peak.is_growth).then_some(("(allocated before recording)", earlier)));
    heaviest_first(
        by_name.into_iter().map(|(name, bytes)| Holder { name: name.to_owned(), bytes }),
        |holder| holder.bytes,
    )
}

fn sentence(profile: &IndexedProfile, peak: &MemoryPeak) -> String {
    let on = peak
        .gpu
        .filter(|_| profile.gpus.len() > 1)
        .map(|gpu| format!(" on {}", place(&profile.gpus[gpu.index()])));
    let (bytes, on) = (size(peak.bytes), on.unwrap_or_default());
    if peak.is_growth {
        return format!(
            "Allocated memory grows by up to {bytes}{on}. This trace has only the changes, so the total and its holders are unknown."
        );
    }
    let reserved =
        peak.reserved_bytes.map(|bytes| format!(", and the allocator reserves up to {}", size(bytes)));
    format!("Tensors take up to {bytes}{on}{}.", reserved.unwrap_or_default())
}
