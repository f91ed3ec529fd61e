//! The figures that findings about a whole run go by. They leave out warm-up and all else outside the usual steps, and
//! add up over the GPUs, as kernel time does.

use super::ledger::sums;
use super::places::Place;
use crate::analysis::IndexedProfile;
use crate::analysis::timeline::lagging_gpu;
use crate::profile::{
    Activity, ChainEntry, ChainKind, CollectiveEntry, Evidence, GpuWaiting, Id, IdleEntry, Ledger, Origin,
    Stretch, Tally, WorkEntry,
};

pub(crate) struct RunFacts<'a> {
    pub profile: &'a IndexedProfile,
    pub ledger: &'a Ledger,
    pub activities: &'a [Activity],
    /// The length of the steady part. Where there is no timeline, it is the kernel time.
    pub span_ns: f64,
    /// Whether launch calls were recorded. Without them, nothing can be said of the host.
    pub has_calls: bool,
}

/// Some time, and the place in the code that has most of it.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub all: Tally,
    pub place: Place,
    pub at_place: Tally,
    pub evidence: Option<Evidence>,
    /// The part of the time that is in the gaps with which steps begin.
    pub opening_ns: f64,
}

impl Located {
    pub fn of(parts: impl Iterator<Item = (Place, Tally, Option<Evidence>)>) -> Option<Self> {
        let parts: Vec<_> = parts.collect();
        let by_place = sums(parts.iter().map(|&(place, tally, _)| (place, tally)));
        let (&place, &at_place) = by_place.iter().max_by(|a, b| a.1.ns.total_cmp(&b.1.ns))?;
        let mut all = Tally::default();
        by_place.values().for_each(|&tally| all += tally);
        let shown = parts.iter().filter(|part| part.0 == place).filter_map(|part| part.2);
        Some(Self {
            opening_ns: 0.0,
            all,
            place,
            at_place,
            evidence: shown.max_by(|a, b| a.length_ns().total_cmp(&b.length_ns())),
        })
    }
}

impl<'a> RunFacts<'a> {
    /// `None` for a profile without times.
    pub fn of(profile: &'a IndexedProfile) -> Option<Self> {
        let ledger = profile.ledger();
        let spans = [Some(ledger.steady.total_ns()), profile.groups.totals.whole.total()];
        Some(Self {
            profile,
            ledger,
            activities: profile.activities(),
            span_ns: spans.into_iter().flatten().find(|&ns| ns > 0.0)?,
            has_calls: ledger.has_calls(),
        })
    }

    /// A figure of the whole recording, and not only of its steady part.
    pub fn sum(&self, part: impl Fn(&Activity) -> f64) -> f64 {
        self.activities.iter().map(part).sum()
    }

    /// Whether so much time is worth general advice.
    pub fn is_notable(&self, ns: f64) -> bool {
        ns >= 0.05 * self.span_ns
    }

    /// Whether so much time is worth a change of one line.
    pub fn is_worth_a_line(&self, ns: f64) -> bool {
        ns >= 0.02 * self.span_ns
    }

    pub fn name(&self, id: Option<Id<String>>) -> Option<&'a str> {
        id.map(|id| self.profile.host.names[id].as_str())
    }

    pub fn place_of(&self, origin: Option<Id<Origin>>) -> Place {
        origin.map(|id| self.profile.places().of_origin(&self.profile.host.origins[id])).unwrap_or_default()
    }

    pub fn idle(&self) -> impl Iterator<Item = &'a IdleEntry> + use<'a> {
        self.ledger.idle.iter().filter(|entry| entry.stretch == Stretch::Steady)
    }

    pub fn gaps(&self, is_wanted: impl Fn(&IdleEntry) -> bool) -> Option<Located> {
        let part = |it: &IdleEntry| (self.profile.places().of_path(it.path), it.tally, Some(it.longest));
        let wanted = || self.idle().filter(|entry| is_wanted(entry));
        let opening_ns = wanted().filter(|entry| entry.opens_step).map(|entry| entry.tally.ns).sum();
        Some(Located { opening_ns, ..Located::of(wanted().map(part))? })
    }

    /// The part of `ns` that falls on one step of one GPU. The gap that begins the first step is not in the recording,
    /// so `opening_ns` of it is shared by one step fewer.
    pub fn per_step_ns(&self, ns: f64, opening_ns: f64) -> Option<f64> {
        let steps = self.profile.steps();
        let steady = steps.all.iter().filter(|step| step.is_steady).flat_map(|step| &step.entries);
        let (seen_whole, opening_ns) =
            (steady.filter(|it| it.follows_work).count().max(1), opening_ns.min(ns));
        Some((ns - opening_ns) / steps.steady_count()? as f64 + opening_ns / seen_whole as f64)
    }

    pub fn mean_step_ns(&self) -> f64 {
        let steady = || self.profile.steps().all.iter().filter(|step| step.is_steady);
        steady().map(|step| step.duration_ns()).sum::<f64>() / steady().count() as f64
    }

    pub fn work(&self) -> impl Iterator<Item = &'a WorkEntry> + use<'a> {
        self.ledger.work.iter().filter(|entry| entry.stretch == Stretch::Steady)
    }

    pub fn kernels(&self, is_wanted: impl Fn(&WorkEntry) -> bool) -> Option<Located> {
        Located::of(
            self.work().filter(|it| is_wanted(it)).map(|it| (self.place_of(it.origin), it.tally, None)),
        )
    }

    pub fn kernel_ns(&self) -> f64 {
        self.work().map(|entry| entry.tally.ns).sum()
    }

    pub fn chains(&self, kind: ChainKind) -> impl Iterator<Item = &'a ChainEntry> + use<'a> {
        self.ledger.chains.iter().filter(move |entry| entry.kind == kind)
    }

    /// Its tallies count chains, and the time that one kernel for each would save.
    pub fn spare_in_chains(&self, kind: ChainKind) -> Option<Located> {
        Located::of(self.chains(kind).map(|it| {
            let place = Place { operator: None, ..self.place_of(Some(it.origin)) };
            (place, Tally { count: it.chains, ns: it.spare_ns }, Some(it.example))
        }))
    }

    pub fn in_collectives(&self, figure: fn(&CollectiveEntry) -> f64) -> f64 {
        self.ledger.collectives.iter().filter(|entry| entry.stretch == Stretch::Steady).map(figure).sum()
    }

    /// The GPU that causes most of the waiting in matched collectives, if that waiting matters.
    pub fn straggler(&self) -> Option<&'a GpuWaiting> {
        let last = self.ledger.waiting.as_ref()?.straggler();
        last.filter(|_| self.is_worth_a_line(self.in_collectives(|it| it.exposed_waiting_ns)))
    }

    /// Where collectives could not be matched one by one, their totals have to do.
    pub fn lagging_gpu(&self) -> Option<usize> {
        match &self.ledger.waiting {
            Some(waiting) => self.straggler().and(waiting.culprit()).map(|it| it.gpu.index()),
            None => self.lagging_by_totals().map(|(activity, _)| activity.device),
        }
    }

    /// A rank whose file is cut off or damaged has least communication too.
    pub fn lagging_by_totals(&self) -> Option<(&Activity, f64)> {
        lagging_gpu(self.activities).filter(|_| !self.profile.may_lack_kernels())
    }
}
