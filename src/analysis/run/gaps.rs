//! Why a GPU was idle. A gap is cut where the call that launched the next work returned: before that moment the host
//! was late, and after it the host had done its part.

use rustc_hash::FxHashMap;

use super::segments::Blame;
use crate::profile::{Call, Host, Id, IdleCause, SHORT_GAP_NS, Thread, Wait, WaitKind};

/// The host's part of a gap goes to these first, in this order.
const EXPLAINING: [(WaitKind, IdleCause); 3] = [
    (WaitKind::DataLoader, IdleCause::DataLoader),
    (WaitKind::Allocation, IdleCause::Allocation),
    (WaitKind::Overhead, IdleCause::Overhead),
];

pub(super) struct Gap {
    pub start_ns: i64,
    pub end_ns: i64,
    /// The launch call of the work that ends it, and that work's position.
    pub call: Option<Id<Call>>,
    pub next_work: u32,
}

type Emit<'a> = &'a mut dyn FnMut(i64, i64, Blame);

/// The host's waits by thread and kind, in order and without overlaps.
pub(super) struct Waits<'a> {
    host: &'a Host,
    lists: FxHashMap<(Thread, WaitKind), Vec<Wait>>,
}

impl<'a> Waits<'a> {
    pub fn of(host: &'a Host) -> Self {
        let mut lists: FxHashMap<_, Vec<Wait>> = FxHashMap::default();
        host.waits.iter().for_each(|wait| lists.entry((wait.thread, wait.kind)).or_default().push(*wait));
        for list in lists.values_mut() {
            list.sort_by_key(|wait| (wait.start_ns, std::cmp::Reverse(wait.end_ns)));
            let mut covered_until = i64::MIN;
            list.retain_mut(|wait| {
                wait.start_ns = wait.start_ns.max(covered_until);
                covered_until = covered_until.max(wait.end_ns);
                wait.start_ns < wait.end_ns
            });
        }
        Self { host, lists }
    }

    fn overlapping(&self, thread: Thread, kind: WaitKind, from: i64, to: i64) -> impl Iterator<Item = &Wait> {
        let thread =
            if kind == WaitKind::Overhead { self.host.recording_of_thread[thread as usize] } else { thread };
        let list = self.lists.get(&(thread, kind)).map_or(&[][..], Vec::as_slice);
        list[list.partition_point(|wait| wait.end_ns <= from)..]
            .iter()
            .take_while(move |wait| wait.start_ns < to)
    }

    /// Gives the pieces of a gap in order. Some may be empty.
    pub fn explain(&self, Gap { start_ns, end_ns, call, next_work }: Gap, emit: Emit) {
        if end_ns <= start_ns {
            return;
        }
        let Some(call) = call.map(|id| self.host.call(id)) else {
            return emit(
                start_ns,
                end_ns,
                Blame { cause: IdleCause::Unknown, path: None, api: None, next_work },
            );
        };
        let origin = &self.host.origins[call.origin];
        let at_call = |cause| Blame { cause, path: origin.path, api: Some(origin.api), next_work };
        let issued_ns = call.end_ns.clamp(start_ns, end_ns);
        // The cost of waiting for the GPU is not the wait itself, but filling the queue again afterwards.
        let rest = match self.overlapping(call.thread, WaitKind::Blocking, start_ns, start_ns + 1).next() {
            Some(wait) => {
                Blame { cause: IdleCause::Synchronize, path: wait.path, api: Some(wait.api), next_work }
            }
            None if issued_ns.saturating_sub(start_ns) >= SHORT_GAP_NS => at_call(IdleCause::Host),
            None => at_call(IdleCause::Launch),
        };
        self.divide(call.thread, [start_ns, issued_ns], &EXPLAINING, rest, emit);
        let is_long = end_ns.saturating_sub(issued_ns) >= SHORT_GAP_NS;
        emit(issued_ns, end_ns, at_call(if is_long { IdleCause::Blocked } else { IdleCause::Queued }));
    }

    fn divide(
        &self,
        thread: Thread,
        [mut from, to]: [i64; 2],
        kinds: &[(WaitKind, IdleCause)],
        rest: Blame,
        emit: Emit,
    ) {
        if from >= to {
            return;
        }
        let [(kind, cause), later @ ..] = kinds else {
            return if rest.cause == IdleCause::Host {
                self.by_samples(thread, [from, to], rest, emit)
            } else {
                emit(from, to, rest)
            };
        };
        for wait in self.overlapping(thread, *kind, from, to) {
            let start_ns = wait.start_ns.max(from);
            self.divide(thread, [from, start_ns], later, rest, emit);
            from = wait.end_ns.min(to);
            emit(start_ns, from, Blame { cause: *cause, path: wait.path, api: Some(wait.api), ..rest });
        }
        self.divide(thread, [from, to], later, rest, emit);
    }

    /// Each moment goes to what the thread was running at the nearest sample.
    fn by_samples(&self, thread: Thread, [mut from, to]: [i64; 2], blame: Blame, emit: Emit) {
        let position = |at_ns| {
            self.host.samples.partition_point(|sample| (sample.thread, sample.at_ns) < (thread, at_ns))
        };
        let samples = self.host.samples.get(position(from)..position(to)).unwrap_or_default();
        for (at, sample) in samples.iter().enumerate() {
            let until =
                samples.get(at + 1).map_or(to, |next| sample.at_ns.midpoint(next.at_ns)).clamp(from, to);
            emit(from, until, Blame { path: sample.path, api: None, ..blame });
            from = until;
        }
        emit(from, to, Blame { path: None, api: None, ..blame });
    }
}
