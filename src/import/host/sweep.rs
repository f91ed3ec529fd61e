//! Walks along one thread, and knows at each moment which spans are running.
//!
//! Spans need not nest: an annotation starts inside Python's `__enter__` and outlives it. So any span may end while
//! later ones go on, and the stack is then rebuilt without it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{HostEvents, Span};
use super::labels::Role;
use crate::limits::{CALL_DEPTH, CALL_PATHS};
use crate::profile::{FrameKind, Host, Id, Path, Phase, Thread};

/// Times are rounded to microseconds in old traces, so an operator may seem to outlive its caller by this much.
const ROUNDING_NS: i64 = 2000;
/// Real traces rebuild a few frames now and then. A damaged one must not cost the square of its size.
const REBUILT_FRAMES_PER_SPAN: usize = 16;

/// A span, by its thread and its index there.
pub(super) type SpanId = (Thread, u32);

/// What the running spans add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The innermost operator, and the innermost whose arithmetic we know.
    pub operator: Option<u32>,
    pub modelled: Option<u32>,
    engine: Option<u32>,
    outermost_node: Option<u32>,
    is_in_optimizer: bool,
    has_python: bool,
    call_stack: Option<Id<Vec<u8>>>,
}

impl Context {
    /// The backward node that is being run.
    pub fn node(&self) -> Option<u32> {
        self.engine.or(self.outermost_node)
    }

    pub fn phase(&self) -> Phase {
        match self.node() {
            Some(_) => Phase::Backward,
            None if self.is_in_optimizer => Phase::Optimizer,
            None => Phase::Forward,
        }
    }
}

#[derive(Clone, Copy)]
struct Running {
    span: u32,
    end_ns: i64,
    /// The earliest end of this span and of those below it.
    earliest_end_ns: i64,
    context: Context,
    /// Worked out when it is first asked for, as most spans launch nothing.
    path: Option<Option<Id<Path>>>,
}

type StackUnderPath = (Id<Vec<u8>>, Option<Id<Path>>);

/// What the sweeps of all threads have found out besides.
#[derive(Default)]
pub(super) struct Observations {
    /// Modelled operators with another inside them, as autocast records `baddbmm` twice. They do no arithmetic.
    pub wrappers: FxHashSet<SpanId>,
    pub overlapping_operators: FxHashSet<SpanId>,
    pub spans_left_out: u64,
    paths_under_call_stacks: FxHashMap<StackUnderPath, Option<Id<Path>>>,
    name_of_label: FxHashMap<u32, Id<String>>,
}

/// The indexes of a thread's spans, by start. Of two that start together, the longer and then the earlier is outside.
pub(super) fn order_of_spans(events: &HostEvents, thread: Thread) -> Vec<u32> {
    let spans = &events.lanes[thread as usize].spans;
    let mut order: Vec<_> = (0..spans.len() as u32).collect();
    order.sort_by_key(|&index| (spans[index].start_ns, Reverse(spans[index].end_ns)));
    order
}

pub(super) struct Sweep<'a> {
    events: &'a HostEvents,
    thread: Thread,
    upcoming: &'a [u32],
    stack: Vec<Running>,
    rebuilding_budget: usize,
    observations: &'a mut Observations,
}

impl<'a> Sweep<'a> {
    pub fn new(
        events: &'a HostEvents,
        thread: Thread,
        order: &'a [u32],
        observations: &'a mut Observations,
    ) -> Self {
        let rebuilding_budget = REBUILT_FRAMES_PER_SPAN * order.len() + CALL_DEPTH.most;
        Self { events, thread, upcoming: order, stack: Vec::new(), rebuilding_budget, observations }
    }

    fn span(&self, index: u32) -> &'a Span {
        &self.events.lanes[self.thread as usize].spans[index]
    }

    /// Moments must come in order.
    pub fn advance_to(&mut self, at_ns: i64) {
        while let [next, later @ ..] = self.upcoming
            && self.span(*next).start_ns <= at_ns
        {
            self.upcoming = later;
            self.end_spans(self.span(*next).start_ns);
            self.begin(*next);
        }
        self.end_spans(at_ns);
    }

    fn end_spans(&mut self, at_ns: i64) {
        while self.stack.pop_if(|top| top.end_ns <= at_ns).is_some() {}
        if self.stack.last().is_none_or(|top| top.earliest_end_ns > at_ns) {
            return;
        }
        let first_ended = self.stack.partition_point(|running| running.earliest_end_ns > at_ns);
        let survivors: Vec<_> = self.stack.drain(first_ended..).filter(|it| it.end_ns > at_ns).collect();
        match self.rebuilding_budget.checked_sub(survivors.len()) {
            Some(left) => {
                self.rebuilding_budget = left;
                survivors.into_iter().for_each(|running| self.push(running.span));
            }
            None => self.observations.spans_left_out += survivors.len() as u64,
        }
    }

    fn begin(&mut self, index: u32) {
        let (span, outer) = (self.span(index), self.context());
        let label = self.events.label_of(span);
        if let Some(wrapper) = outer.modelled.filter(|_| label.role == Role::Modelled) {
            self.observations.wrappers.insert((self.thread, wrapper));
        }
        let outlives = |caller: u32| {
            span.end_ns.min(self.span(caller).end_ns) > span.start_ns.saturating_add(ROUNDING_NS)
                && span.end_ns > self.span(caller).end_ns.saturating_add(ROUNDING_NS)
        };
        if label.frame == Some(FrameKind::Operator) && outer.operator.is_some_and(outlives) {
            self.observations.overlapping_operators.insert((self.thread, index));
        }
        if self.stack.len() < CALL_DEPTH.most {
            self.push(index);
        } else {
            self.observations.spans_left_out += 1;
        }
    }

    fn push(&mut self, index: u32) {
        let (span, mut context) = (self.span(index), self.context());
        let label = self.events.label_of(span);
        match label.role {
            Role::BackwardEngine => context.engine = Some(index),
            Role::BackwardNode => _ = context.outermost_node.get_or_insert(index),
            Role::Modelled => context.modelled = Some(index),
            Role::Optimizer => context.is_in_optimizer = true,
            _ => {}
        }
        match label.frame {
            Some(FrameKind::Function | FrameKind::Module) => context.has_python = true,
            frame => {
                let inputs = self.events.detail_of(span).inputs;
                context.call_stack =
                    inputs.and_then(|id| self.events.inputs.get(id).call_stack).or(context.call_stack);
                context.operator = (frame == Some(FrameKind::Operator)).then_some(index).or(context.operator);
            }
        }
        let earliest_end_ns =
            self.stack.last().map_or(span.end_ns, |top| top.earliest_end_ns.min(span.end_ns));
        self.stack.push(Running { span: index, end_ns: span.end_ns, earliest_end_ns, context, path: None });
    }

    pub fn context(&self) -> Context {
        self.stack.last().map(|top| top.context).unwrap_or_default()
    }

    /// The running spans with their indexes, innermost first.
    pub fn around(&self) -> impl Iterator<Item = (u32, &'a Span)> {
        self.stack.iter().rev().map(|running| (running.span, self.span(running.span)))
    }

    /// The call path at this moment.
    pub fn path(&mut self, host: &mut Host) -> Option<Id<Path>> {
        let known = self.stack.iter().rposition(|running| running.path.is_some());
        let mut path = known.and_then(|at| self.stack[at].path.flatten());
        for at in known.map_or(0, |at| at + 1)..self.stack.len() {
            let span = self.span(self.stack[at].span);
            let label = self.events.label_of(span);
            if let Some(kind) = label.frame {
                let name = *self
                    .observations
                    .name_of_label
                    .entry(span.label)
                    .or_insert_with(|| host.names.intern(&label.name));
                path = self.extended(host, Path { parent: path, kind, name });
            }
            self.stack[at].path = Some(path);
        }
        let context = self.context();
        context
            .call_stack
            .filter(|_| !context.has_python)
            .map_or(path, |stack| self.under_call_stack(host, stack, path))
    }

    /// Past the limit on paths, a new one stops at its parent.
    fn extended(&mut self, host: &mut Host, path: Path) -> Option<Id<Path>> {
        if host.paths.len() < CALL_PATHS.most {
            return Some(host.paths.intern(&path));
        }
        self.observations.spans_left_out += 1;
        host.paths.find(&path).or(path.parent)
    }

    /// Puts the Python frames that a trace of 2021 wrote as text outside the operators.
    fn under_call_stack(
        &mut self,
        host: &mut Host,
        stack: Id<Vec<u8>>,
        operators: Option<Id<Path>>,
    ) -> Option<Id<Path>> {
        if let Some(&known) = self.observations.paths_under_call_stacks.get(&(stack, operators)) {
            return known;
        }
        let text = self.events.inputs.call_stack(stack);
        let mut frames: Vec<_> = host.frames(operators).map(|frame| (frame.kind, frame.name)).collect();
        let functions = text.split(';').filter(|frame| frame.contains(".py(")).take(CALL_DEPTH.most);
        frames.extend(functions.map(|frame| (FrameKind::Function, host.names.intern(frame))));
        let path = frames
            .into_iter()
            .rev()
            .fold(None, |parent, (kind, name)| self.extended(host, Path { parent, kind, name }));
        self.observations.paths_under_call_stacks.insert((stack, operators), path);
        path
    }
}
