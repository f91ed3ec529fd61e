//! Copies parts of one profile's host activity into another's, with whatever they point to.

use rustc_hash::FxHashMap;

use super::{Call, Gpu, Host, Id, MemoryTrack, Origin, Path, Sample, Step, Thread, Wait, Workload};

pub(crate) struct Adopter<'a> {
    from: &'a Host,
    to: &'a mut Host,
    paths: FxHashMap<Id<Path>, Id<Path>>,
    origins: FxHashMap<Id<Origin>, Id<Origin>>,
}

impl<'a> Adopter<'a> {
    pub fn new(from: &'a Host, to: &'a mut Host) -> Self {
        Self { from, to, paths: FxHashMap::default(), origins: FxHashMap::default() }
    }

    pub fn name(&mut self, id: Id<String>) -> Id<String> {
        self.to.names.intern(&self.from.names[id])
    }

    pub fn path(&mut self, id: Option<Id<Path>>) -> Option<Id<Path>> {
        let ancestry = std::iter::successors(id, |&id| self.from.paths[id].parent);
        let unknown: Vec<_> = ancestry.take_while(|id| !self.paths.contains_key(id)).collect();
        for &old in unknown.iter().rev() {
            let Path { parent, kind, name } = self.from.paths[old];
            let path = Path { parent: parent.map(|parent| self.paths[&parent]), kind, name: self.name(name) };
            self.paths.insert(old, self.to.paths.intern(&path));
        }
        id.map(|id| self.paths[&id])
    }

    pub fn origin(&mut self, id: Id<Origin>) -> Id<Origin> {
        if let Some(&known) = self.origins.get(&id) {
            return known;
        }
        let old = self.from.origins[id];
        let new = Origin {
            path: self.path(old.path),
            forward: self.path(old.forward),
            api: self.name(old.api),
            ..old
        };
        *self.origins.entry(id).or_insert(self.to.origins.intern(&new))
    }

    pub fn workload(&mut self, id: Id<Workload>) -> Id<Workload> {
        self.to.workloads.intern(&self.from.workloads[id])
    }

    /// Adds every step, call, wait and allocation after those that are there. `gpus` says where each GPU went.
    pub(super) fn everything(&mut self, gpus: &[Option<Id<Gpu>>]) {
        let (from, first_step) = (self.from, self.to.steps.len());
        let (first_thread, first_invocation) =
            (self.to.recording_of_thread.len() as Thread, self.to.invocation_count);
        self.to
            .recording_of_thread
            .extend(from.recording_of_thread.iter().map(|it| it.saturating_add(first_thread)));
        self.to.invocation_count = first_invocation.saturating_add(from.invocation_count);
        for step in &from.steps {
            let name = self.name(step.name);
            self.to.steps.push(Step { name, ..*step });
        }
        for call in &from.calls {
            let invocation = call
                .invocation
                .map(|(number, id)| (number.saturating_add(first_invocation), self.workload(id)));
            let (origin, step) =
                (self.origin(call.origin), call.step.map(|step| Id::new(first_step + step.index())));
            self.to.calls.push(Call {
                origin,
                thread: first_thread + call.thread,
                step,
                invocation,
                ..*call
            });
        }
        for wait in &from.waits {
            let (path, api) = (self.path(wait.path), self.name(wait.api));
            self.to.waits.push(Wait { thread: wait.thread.saturating_add(first_thread), path, api, ..*wait });
        }
        for sample in &from.samples {
            let path = self.path(sample.path);
            self.to.samples.push(Sample {
                thread: sample.thread.saturating_add(first_thread),
                path,
                ..*sample
            });
        }
        for track in &from.memory {
            let mut events = track.events.clone();
            events.iter_mut().for_each(|event| event.path = self.path(event.path));
            self.to.memory.push(MemoryTrack { gpu: track.gpu.and_then(|gpu| gpus[gpu.index()]), events });
        }
    }
}
