//! Links each kernel and copy to its launch call, and each call to the code that made it.

use rustc_hash::FxHashMap;

use super::collectives::implied_collective;
use super::events::{HostEvents, RECORDING, RawCall, Span, WorkIds};
use super::labels::Role;
use super::sweep::{Context, Observations, SpanId, Sweep, order_of_spans};
use super::workload::{NoWorkload, workload};
use super::{samples, steps};
use crate::import::times;
use crate::profile::{
    Call, Category, FrameKind, Gpu, Host, Id, MemoryEvent, MemoryTrack, Origin, Path, Phase, Profile, Thread,
    TransferKind, Wait, WaitKind, WarningCode, Workload,
};
use crate::text::counted;

/// Something whose call path is wanted.
#[derive(Clone, Copy)]
enum Point {
    Call(usize),
    Wait(usize),
    Sample(usize),
    Allocation(usize),
    /// The end of an arrow that lies inside a backward node.
    BackwardEnd(u64),
    /// The forward operator of a backward node.
    ForwardOf(SpanId),
}

/// A launch call, with what its work and the spans around it say.
struct Site {
    raw: RawCall,
    first_launch: Option<usize>,
    external_id: Option<u64>,
    path: Option<Id<Path>>,
    context: Context,
}

struct Linker<'a> {
    events: &'a HostEvents,
    profile: &'a mut Profile,
    host: Host,
    /// One for each of the host's calls.
    sites: Vec<Site>,
    orders: Vec<Vec<u32>>,
    observations: Observations,
    allocation_paths: Vec<Option<Id<Path>>>,
    arrow_of_node: FxHashMap<SpanId, u64>,
    forward_of_node: FxHashMap<SpanId, Option<Id<Path>>>,
    absurd_shapes: u64,
}

impl HostEvents {
    /// Call it once all launches and transfers are in the profile, with the ids of each.
    pub fn link(mut self, profile: &mut Profile, launches: &[WorkIds], transfers: &[WorkIds]) {
        self.sort_calls();
        let mut linker = Linker {
            host: Host { recording_of_thread: vec![RECORDING; self.lanes.len()], ..Host::default() },
            orders: (0..self.lanes.len()).map(|thread| order_of_spans(&self, thread as Thread)).collect(),
            events: &self,
            profile,
            sites: Vec::new(),
            observations: Observations::default(),
            allocation_paths: vec![None; self.memory.len()],
            arrow_of_node: FxHashMap::default(),
            forward_of_node: FxHashMap::default(),
            absurd_shapes: 0,
        };
        linker.find_calls(launches, transfers);
        linker.find_waits();
        linker.host.samples = samples::moments(linker.profile, &linker.host);
        linker.visit(linker.points());
        linker.visit(linker.forward_points());
        linker.describe_calls();
        linker.describe_launches(launches);
        steps::assign(&self, &mut linker.host);
        linker.add_memory();
        linker.warn();
        linker.profile.host = linker.host;
    }

    /// The one part of `link` that can change the times of launches, for a profile that is shown before it is linked.
    pub fn check_starts(&mut self, profile: &mut Profile, launches: &[WorkIds]) {
        self.sort_calls();
        let start_ns = |ids| Some(self.calls[self.position_of_call(ids)?].start_ns);
        times::check_against_calls(profile, launches.iter().map(start_ns));
    }

    /// They nearly always come in this order already.
    fn sort_calls(&mut self) {
        self.calls.sort_by_key(|call| call.correlation);
    }

    fn position_of_call(&self, ids: &WorkIds) -> Option<usize> {
        let after = self.calls.partition_point(|call| call.correlation <= ids.correlation);
        let same = self.calls[..after].iter().rev().take_while(|call| call.correlation == ids.correlation);
        let back = same.take(4).position(|call| self.apis[call.api.index()].may_launch)?;
        ids.correlation.map(|_| after - 1 - back)
    }
}

impl Linker<'_> {
    fn span(&self, (thread, index): SpanId) -> &Span {
        &self.events.lanes[thread as usize].spans[index]
    }

    fn find_calls(&mut self, launches: &[WorkIds], transfers: &[WorkIds]) {
        let events = self.events;
        let positions: Vec<_> =
            launches.iter().chain(transfers).map(|ids| events.position_of_call(ids)).collect();
        let mut ids: Vec<Option<Id<Call>>> = vec![None; events.calls.len()];
        positions.iter().flatten().for_each(|&at| ids[at] = Some(Id::new(0)));
        for (id, &raw) in ids.iter_mut().zip(&events.calls).filter(|(id, _)| id.is_some()) {
            *id = Some(Id::new(self.sites.len()));
            self.sites.push(Site {
                raw,
                first_launch: None,
                external_id: None,
                path: None,
                context: Context::default(),
            });
            let RawCall { thread, start_ns, end_ns, .. } = raw;
            // Its origin is known once the threads have been swept.
            self.host.calls.push(Call {
                origin: Id::new(0),
                thread,
                start_ns,
                end_ns,
                step: None,
                invocation: None,
            });
        }
        let mut calls = positions.into_iter().map(|at| at.and_then(|at| ids[at]));
        for (launch, (work, call)) in launches.iter().zip(&mut calls).enumerate() {
            self.profile.launches.calls.set(launch, call);
            if let Some(site) =
                call.map(|id| &mut self.sites[id.index()]).filter(|site| site.first_launch.is_none())
            {
                (site.first_launch, site.external_id) = (Some(launch), work.external_id);
            }
        }
        self.profile.transfers.iter_mut().zip(calls).for_each(|(transfer, call)| transfer.call = call);
        let starts: Vec<_> = (0..launches.len())
            .map(|at| Some(self.host.call(self.profile.launches.calls.get(at)?).start_ns))
            .collect();
        times::check_against_calls(self.profile, starts.into_iter());
    }

    fn find_waits(&mut self) {
        let (events, host) = (self.events, &mut self.host);
        let mut add = |kind, thread, (start_ns, end_ns), name: &str| {
            host.waits.push(Wait {
                kind,
                thread,
                start_ns,
                end_ns,
                path: None,
                api: host.names.intern(name),
            });
        };
        // A copy from pageable memory blocks, even if it was asked to be asynchronous.
        let pageable =
            self.profile.transfers.iter().filter(|transfer| transfer.kind == TransferKind::Pageable);
        let pageable = pageable.filter_map(|transfer| Some(&self.sites[transfer.call?.index()].raw));
        let by_name =
            events.calls.iter().filter_map(|call| Some((call, events.apis[call.api.index()].wait?)));
        let by_copy = pageable.filter(|call| events.apis[call.api.index()].wait.is_none());
        for (call, kind) in by_name.chain(by_copy.map(|call| (call, WaitKind::Blocking))) {
            add(kind, call.thread, (call.start_ns, call.end_ns), &events.apis[call.api.index()].name);
        }
        let spans = events
            .lanes
            .iter()
            .zip(0..)
            .flat_map(|(lane, thread)| lane.spans.iter().map(move |span| (thread, span)));
        for (thread, span) in spans.chain(events.markers.iter().map(|(_, span)| (RECORDING, span))) {
            let label = events.label_of(span);
            let kind = match label.role {
                Role::DataLoader => WaitKind::DataLoader,
                Role::Overhead => WaitKind::Overhead,
                _ => continue,
            };
            add(kind, thread, (span.start_ns, span.end_ns), &label.name);
        }
    }

    fn points(&self) -> Vec<(Thread, i64, Point)> {
        let (events, host) = (self.events, &self.host);
        let mut main_threads = FxHashMap::default();
        for (lane, thread) in events.lanes.iter().zip(0..) {
            let main = main_threads.entry(lane.process).or_insert((thread, 0));
            *main = if lane.spans.len() > main.1 { (thread, lane.spans.len()) } else { *main };
        }
        let calls =
            host.calls.iter().enumerate().map(|(at, call)| (call.thread, call.start_ns, Point::Call(at)));
        let waits =
            host.waits.iter().enumerate().map(|(at, wait)| (wait.thread, wait.start_ns, Point::Wait(at)));
        // The backward thread runs nothing until the main thread hands it work, so both are looked at.
        let samples = host.samples.iter().enumerate().flat_map(|(at, sample)| {
            let main = main_threads[&events.process_of(sample.thread)].0;
            [sample.thread, main].map(|thread| (thread, sample.at_ns, Point::Sample(at)))
        });
        let allocations = events.memory.iter().enumerate().filter(|(_, raw)| raw.event.bytes > 0);
        let allocations = allocations.map(|(at, raw)| (raw.thread, raw.event.at_ns, Point::Allocation(at)));
        let arrows = events
            .flows
            .iter()
            .filter(|end| !end.is_forward)
            .map(|end| (end.thread, end.at_ns, Point::BackwardEnd(end.id)));
        calls.chain(waits).chain(samples).chain(allocations).chain(arrows).collect()
    }

    /// A node's forward operator is at the start of its arrow. Without one, it is the latest earlier operator on another
    /// thread of the process with the node's sequence number.
    fn forward_points(&self) -> Vec<(Thread, i64, Point)> {
        let events = self.events;
        let mut nodes: Vec<_> =
            self.sites.iter().filter_map(|site| Some((site.raw.thread, site.context.node()?))).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let starts: FxHashMap<_, _> =
            events.flows.iter().filter(|end| end.is_forward).map(|end| (end.id, end)).collect();
        let by_arrow =
            |node: &SpanId| starts.get(self.arrow_of_node.get(node)?).map(|end| (end.thread, end.at_ns));
        let mut numbered = Vec::new();
        for (lane, thread) in
            events.lanes.iter().zip(0..).filter(|_| nodes.iter().any(|node| by_arrow(node).is_none()))
        {
            let details = lane.spans.iter().map(|span| (span, events.detail_of(span)));
            let forward = details.filter(|(_, detail)| !detail.is_on_behalf_of_another_thread);
            numbered.extend(forward.filter_map(|(span, detail)| {
                Some((lane.process, detail.sequence_number?, span.start_ns, thread))
            }));
        }
        numbered.sort_unstable();
        let by_number = |&node: &SpanId| {
            let (span, process) = (self.span(node), events.process_of(node.0));
            let number = events.detail_of(span).sequence_number?;
            let earlier = &numbered
                [..numbered.partition_point(|it| (it.0, it.1, it.2) < (process, number, span.start_ns))];
            let mut same = earlier.iter().rev().take(64).take_while(|it| (it.0, it.1) == (process, number));
            same.find(|it| it.3 != node.0).map(|it| (it.3, it.2))
        };
        let point = |node: &SpanId| {
            by_arrow(node)
                .or_else(|| by_number(node))
                .map(|(thread, at)| (thread, at, Point::ForwardOf(*node)))
        };
        nodes.iter().filter_map(point).collect()
    }

    fn visit(&mut self, mut points: Vec<(Thread, i64, Point)>) {
        points.sort_by_key(|&(thread, at_ns, _)| (thread, at_ns));
        let (events, host) = (self.events, &mut self.host);
        for of_thread in points.chunk_by(|one, next| one.0 == next.0) {
            let thread = of_thread[0].0;
            let mut sweep = Sweep::new(events, thread, &self.orders[thread as usize], &mut self.observations);
            for &(_, at_ns, point) in of_thread {
                sweep.advance_to(at_ns);
                match point {
                    Point::Call(at) => {
                        visit_call(&mut self.sites[at], &mut sweep, events, host, self.profile)
                    }
                    Point::Wait(at) => host.waits[at].path = sweep.path(host),
                    Point::Sample(at) if host.samples[at].thread == thread => {
                        host.samples[at].path = sweep.path(host).or(host.samples[at].path);
                    }
                    Point::Sample(at) => {
                        host.samples[at].path = host.samples[at].path.or_else(|| sweep.path(host))
                    }
                    Point::Allocation(at) => self.allocation_paths[at] = sweep.path(host),
                    Point::BackwardEnd(id) => {
                        self.arrow_of_node.extend(sweep.context().node().map(|node| ((thread, node), id)))
                    }
                    Point::ForwardOf(node) => _ = self.forward_of_node.insert(node, sweep.path(host)),
                }
            }
        }
    }

    fn describe_calls(&mut self) {
        let events = self.events;
        let (mut workloads, mut invocations) = (FxHashMap::default(), FxHashMap::default());
        for at in 0..self.sites.len() {
            let Site { raw, path, context, first_launch, .. } = self.sites[at];
            let (api, phase) = (&events.apis[raw.api.index()], context.phase());
            let node = context.node().filter(|_| phase == Phase::Backward);
            let forward = node.and_then(|node| *self.forward_of_node.get(&(raw.thread, node))?);
            let origin = Origin {
                path,
                forward,
                phase,
                api: self.host.names.intern(&api.name),
                is_graph: api.launches_graph,
            };
            self.host.calls[at].origin = self.host.origins.intern(&origin);

            let modelled =
                context.modelled.filter(|&span| !self.observations.wrappers.contains(&(raw.thread, span)));
            let streaming = context.operator.filter(|&span| Some(span) != context.modelled);
            let Some(owner) = modelled.or(streaming).filter(|_| !origin.is_graph && first_launch.is_some())
            else {
                continue;
            };
            let span = *self.span((raw.thread, owner));
            let key = (span.label, events.detail_of(&span).inputs);
            let workload = *workloads.entry(key).or_insert_with(|| self.workload_of(&span));
            let next = invocations.len() as u32;
            self.host.calls[at].invocation =
                workload.map(|id| (*invocations.entry((raw.thread, owner)).or_insert(next), id));
        }
        self.host.invocation_count = invocations.len() as u32;
    }

    fn workload_of(&mut self, span: &Span) -> Option<Id<Workload>> {
        let inputs = self.events.inputs.parse(self.events.detail_of(span).inputs?).ok_or(NoWorkload::Absurd);
        let found = inputs.and_then(|inputs| workload(&self.events.label_of(span).name, &inputs));
        self.absurd_shapes += u64::from(
            matches!(found, Err(NoWorkload::Absurd)) && self.events.label_of(span).role == Role::Modelled,
        );
        Some(self.host.workloads.intern(&found.ok()?))
    }

    /// Gives each launch its operator, and a collective what its own arguments state.
    fn describe_launches(&mut self, launches: &[WorkIds]) {
        let (events, profile) = (self.events, &mut *self.profile);
        let site_of = |launch: usize| profile.launches.calls.get(launch).map(|id| &self.sites[id.index()]);
        let by_site =
            |site: &Site| Some(events.lanes[site.raw.thread as usize].spans[site.context.operator?].label);
        // A kernel without a call can still be linked by its id.
        let unlinked =
            launches.iter().enumerate().filter(|&(launch, _)| site_of(launch).and_then(by_site).is_none());
        let mut by_id: FxHashMap<_, _> =
            unlinked.filter_map(|(_, ids)| Some((ids.external_id?, None))).collect();
        for span in events.lanes.iter().flat_map(|lane| lane.spans.iter()) {
            if events.label_of(span).frame == Some(FrameKind::Operator)
                && let Some(label) = by_id.get_mut(&events.detail_of(span).external_id)
            {
                *label = Some(span.label);
            }
        }
        let mut labels = Vec::new();
        for (launch, ids) in launches.iter().enumerate() {
            let site = site_of(launch);
            let label = site.and_then(by_site).or_else(|| by_id[&ids.external_id?]);
            labels.push(
                label.filter(|_| site.is_none_or(|site| !events.apis[site.raw.api.index()].launches_graph)),
            );
        }
        let mut names = FxHashMap::default();
        for (launch, (label, ids)) in labels.into_iter().zip(launches).enumerate() {
            let name = |label: u32| {
                *names
                    .entry(label)
                    .or_insert_with(|| profile.operators.intern(&events.labels[label as usize].name))
            };
            profile.launches.operators[launch] = label.map(name);
            if let Some(stated) = ids.collective {
                profile
                    .launches
                    .collectives
                    .set(launch, Some(self.host.collectives.intern(&events.collectives[stated])));
            }
        }
    }

    fn add_memory(&mut self) {
        let (events, launches) = (self.events, &self.profile.launches);
        let mut gpus_of_process: FxHashMap<u32, Vec<Id<Gpu>>> = FxHashMap::default();
        for (launch, call) in launches.calls.iter().filter(|_| !events.memory.is_empty()) {
            let gpus = gpus_of_process.entry(events.process_of(self.host.call(call).thread)).or_default();
            gpus.extend(Some(launches.gpus[launch]).filter(|gpu| !gpus.contains(gpu)));
        }
        let mut tracks = indexmap::IndexMap::<_, Vec<_>>::new();
        for (raw, &path) in events.memory.iter().zip(&self.allocation_paths) {
            let event = MemoryEvent { path, ..raw.event };
            tracks.entry((events.process_of(raw.thread), raw.device)).or_default().push(event);
        }
        for ((process, device), mut events) in tracks {
            events.sort_by_key(|event| event.at_ns);
            // On ROCm the allocator's number for a GPU is not that of its kernels, so one GPU is taken as it is.
            let gpu = match gpus_of_process.get(&process).map_or(&[][..], Vec::as_slice) {
                [only] => Some(*only),
                several => several.iter().copied().find(|gpu| self.profile.gpus[gpu.index()].index == device),
            };
            self.host.memory.push(MemoryTrack { gpu, events });
        }
    }

    fn warn(&mut self) {
        let warnings = &mut self.profile.warnings;
        let count = self.observations.overlapping_operators.len() as u64;
        let message = format!(
            "{} on the host without lying inside each other, so the places in the code that kernels are charged to may be wrong. \
             Kernel times are not affected.",
            counted(count, "operator overlaps with another", "operators overlap with others")
        );
        warnings.add(WarningCode::HostActivity, message, count);
        let message = "Some of the host's spans were left out, as they nest too deeply or overlap too often. Their kernels \
            are charged to the spans around them. Kernel times are not affected.";
        warnings.add(WarningCode::HostActivity, message, self.observations.spans_left_out);
        let message = format!(
            "{} shapes that cannot be true, and so no FLOP/s.",
            counted(self.absurd_shapes, "kind of operator call has", "kinds of operator call have")
        );
        warnings.add(WarningCode::HostActivity, message, self.absurd_shapes);
    }
}

fn visit_call(
    site: &mut Site,
    sweep: &mut Sweep,
    events: &HostEvents,
    host: &mut Host,
    profile: &mut Profile,
) {
    (site.path, site.context) = (sweep.path(host), sweep.context());
    let is_named = |&(_, span): &(u32, &Span)| {
        Some(events.detail_of(span).external_id) == site.external_id
            && events.label_of(span).frame == Some(FrameKind::Operator)
    };
    // Where spans start in the same microsecond, the id knows better than the times.
    if site.external_id.is_some() {
        site.context.operator =
            sweep.around().find(is_named).map(|(index, _)| index).or(site.context.operator);
    }
    let Some(launch) = site.first_launch.filter(|_| !events.apis[site.raw.api.index()].launches_graph) else {
        return;
    };
    let kernel = &profile.kernels[profile.configuration_of(launch).kernel];
    if kernel.category == Category::Communication {
        let collective = implied_collective(events, sweep.around().map(|(_, span)| span), &kernel.name);
        profile.launches.collectives.set(launch, Some(host.collectives.intern(&collective)));
    }
}
