//! Gives launches the resources that a compiler's log has for their kernels.

use foldhash::HashSet;

use super::{Attachment, Borrowed, Configuration, Execution, Id, Profile, Shape, SharedMemory, Signature};
use crate::device::Vendor;
use crate::text::{counted, grouped};

impl Profile {
    pub(crate) fn is_compiler_log(&self) -> bool {
        self.provenance.execution == Execution::CompiledOnly
    }

    pub(super) fn borrow_from_log(&mut self, log: &Profile) -> Attachment {
        let entries = self.entries_in(log);
        let entry_of: Vec<_> =
            self.launches.configurations.iter().map(|configuration| entries[configuration.index()]).collect();
        let shape_of = |entry: usize| &log.configurations[Id::new(entry)].shape;

        let mut matched_launches = 0;
        for (launch, record) in
            entry_of.iter().enumerate().filter_map(|(launch, entry)| Some((launch, (*entry)?)))
        {
            let ours = &self.configuration_of(launch).shape;
            let (registers, shared_memory) = (ours.registers.is_none(), ours.shared_memory.total().is_none());
            let borrowed = Borrowed {
                record,
                duration_ns: None,
                counters: false,
                registers,
                shared_memory,
                is_by_name_alone: true,
            };
            self.launches.borrowed.set(launch, self.launches.borrowed.get(launch).or(Some(borrowed)));
            matched_launches += self.launches.count_of(launch);
        }
        self.revise_configurations(|launch, configuration| {
            entry_of[launch].into_iter().for_each(|entry| configuration.shape.take_compiled(shape_of(entry)))
        });

        let unused_records =
            (log.configurations.len() - entries.iter().flatten().collect::<HashSet<_>>().len()) as u64;
        let all = self.launches.count();
        let message = format!(
            "Matched {} of {} by kernel name. {} of the log matched none.",
            grouped(matched_launches),
            counted(all, "launch", "launches"),
            counted(unused_records, "kernel", "kernels"),
        );
        Attachment { matched_launches, unmatched_launches: all - matched_launches, unused_records, message }
    }

    /// For each of our configurations, the log's entry for that kernel on that architecture. Entries that disagree give none.
    fn entries_in(&self, log: &Profile) -> Vec<Option<usize>> {
        let theirs = log.signatures();
        let by_base = Signature::by_base(&theirs);
        let entry = |index: usize| &log.configurations[Id::new(index)];
        let find = |(configuration, signature): (&Configuration, Signature)| {
            let is_same_build = |&&index: &&usize| {
                let architectures = self
                    .model_of(configuration)
                    .architecture
                    .as_ref()
                    .zip(log.model_of(entry(index)).architecture.as_ref());
                // On NVIDIA, another register count means another build. The driver reports at least 16.
                let counts = configuration
                    .shape
                    .registers
                    .zip(entry(index).shape.registers)
                    .filter(|_| log.vendor() == Some(Vendor::Nvidia));
                theirs[index].fits(&signature)
                    && architectures.is_none_or(|(ours, theirs)| ours.name == theirs.name)
                    && counts.is_none_or(|(ours, theirs)| ours.max(16) == theirs.max(16))
            };
            let mut found = by_base.get(signature.base.as_str())?.iter().filter(is_same_build);
            let first = *found.next()?;
            found.all(|&other| entry(other).shape == entry(first).shape).then_some(first)
        };
        self.configurations.iter().zip(self.signatures()).map(find).collect()
    }
}

impl Shape {
    /// What was recorded stays. A compiler knows the static shared memory alone.
    fn take_compiled(&mut self, entry: &Shape) {
        if self.registers.is_none() {
            (self.registers, self.accum_registers, self.scalar_registers) =
                (entry.registers, entry.accum_registers, entry.scalar_registers);
            self.register_count = entry.register_count;
        }
        if self.shared_memory.total().is_none() {
            self.shared_memory = SharedMemory::Split {
                fixed: entry.shared_memory.parts().0,
                dynamic: self.shared_memory.parts().1,
            };
        }
        self.barriers = self.barriers.or(entry.barriers);
        self.compiled = entry.compiled;
    }
}
