//! Finds the operator that launched each kernel.

use std::cmp::Reverse;

use rustc_hash::FxHashMap as HashMap;

use super::merged;
use crate::Result;
use crate::import::trace_json::{Event, RawTexts, is_at, microseconds_as_ns, text, unsigned};
use crate::limits::{NAME_BYTES, OPERATORS};
use crate::profile::{Id, Interner};

const BLOCK_LENGTH: usize = 1 << 14;

/// A point in time on one CPU thread.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    /// Hashed, as old traces name threads by strings.
    thread: u32,
    pub ns: i64,
}

impl Moment {
    #[inline(always)]
    pub fn of(event: &Event) -> Self {
        let mut thread = (merged::id_scope(event) >> 32) as u32;
        for &byte in event.thread {
            thread = (thread ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
        Self { thread, ns: microseconds_as_ns(event.start).unwrap_or(0) }
    }
}

/// What a kernel's events say of where it came from.
pub(super) struct Origin {
    pub external_id: Option<u64>,
    pub called_at: Option<Moment>,
}

/// There are millions, and a `Moment` in here would cost its padding.
struct Operator {
    thread: u32,
    start_ns: i64,
    end_ns: i64,
    /// 0 for none.
    external_id: u64,
    name: Id<Vec<u8>>,
}

impl Operator {
    fn start(&self) -> Moment {
        Moment { thread: self.thread, ns: self.start_ns }
    }
}

#[derive(Default)]
pub(super) struct Operators {
    names: RawTexts,
    /// In blocks, since WebAssembly never gives back the memory that a growing list leaves behind.
    full_blocks: Vec<Vec<Operator>>,
    last_block: Vec<Operator>,
}

impl Operators {
    pub fn is_empty(&self) -> bool {
        self.last_block.is_empty()
    }

    pub fn add(&mut self, event: &Event) -> Result<()> {
        // The profiler's own step markers enclose everything, and so explain nothing.
        if is_at(event.name, 0, b"ProfilerStep#") || event.name.len() > NAME_BYTES.most {
            return Ok(());
        }
        if self.last_block.len() == BLOCK_LENGTH {
            self.full_blocks.push(std::mem::replace(&mut self.last_block, Vec::with_capacity(BLOCK_LENGTH)));
        }
        OPERATORS.check(self.full_blocks.len() * BLOCK_LENGTH + self.last_block.len() + 1)?;
        let first = event.args().number_of(b"\"External id\":");
        let anywhere =
            || Some(event.args().find(|(key, _)| matches!(*key, b"External id" | b"external id"))?.1);
        let start = Moment::of(event);
        self.last_block.push(Operator {
            thread: start.thread,
            start_ns: start.ns,
            end_ns: start.ns + microseconds_as_ns(event.duration).unwrap_or(0),
            external_id: first
                .or_else(anywhere)
                .and_then(unsigned)
                .map_or(0, |id: u64| id ^ merged::id_scope(event)),
            name: self.names.intern(event.name),
        });
        Ok(())
    }

    /// By id where the kernel has one; otherwise the innermost operator that was running around the launch call.
    pub fn resolve(mut self, origins: &[Origin], names: &mut Interner<String>) -> Vec<Option<Id<String>>> {
        self.full_blocks.push(self.last_block);
        let mut by_id: HashMap<_, _> =
            origins.iter().filter_map(|origin| Some((origin.external_id?, None))).collect();
        for block in &self.full_blocks {
            for operator in block {
                if let Some(name) = by_id.get_mut(&operator.external_id) {
                    *name = Some(operator.name);
                }
            }
        }
        let mut found: Vec<_> = origins.iter().map(|origin| by_id[&origin.external_id?]).collect();

        let unresolved = origins.iter().enumerate().filter(|&(index, _)| found[index].is_none());
        let mut calls: Vec<_> =
            unresolved.filter_map(|(index, origin)| Some((origin.called_at?, index))).collect();
        if !calls.is_empty() {
            calls.sort_unstable();
            let mut all: Vec<_> = self.full_blocks.iter().flatten().collect();
            // Of two that span the same microseconds, the inner one has the later id.
            all.sort_unstable_by_key(|operator| {
                (operator.start(), Reverse(operator.end_ns), operator.external_id)
            });
            let (mut waiting, mut running) = (all.into_iter().peekable(), Vec::new());
            for (call, index) in calls {
                running.extend(std::iter::from_fn(|| waiting.next_if(|operator| operator.start() <= call)));
                while running.pop_if(|last| last.thread != call.thread || last.end_ns <= call.ns).is_some() {}
                found[index] = running.last().map(|operator| operator.name);
            }
        }

        let mut interned = vec![None; self.names.len()];
        let mut intern = |name: Id<Vec<u8>>| {
            *interned[name.index()].get_or_insert_with(|| names.intern(text(&self.names[name]).as_ref()))
        };
        found.into_iter().map(|name| name.map(&mut intern)).collect()
    }
}
