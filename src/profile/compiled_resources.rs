//! Gives launches the resources that a compiled file or a compiler's log has for their kernels.

use foldhash::HashSet;

use super::{
    Attachment, Borrowed, Configuration, Execution, Gpu, Id, Profile, Shape, SharedMemory, Signature, Target,
};
use crate::device::Vendor;
use crate::text::{counted, grouped};

impl Profile {
    pub(crate) fn is_compiled_only(&self) -> bool {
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

        // A kernel's other targets are not missed.
        let used: HashSet<_> =
            entries.iter().flatten().map(|&entry| log.configurations[Id::new(entry)].kernel).collect();
        let unused =
            log.configurations.iter().map(|entry| entry.kernel).filter(|kernel| !used.contains(kernel));
        let unused_records = unused.collect::<HashSet<_>>().len() as u64;
        let all = self.launches.count();
        let message = format!(
            "Matched {} of {} by kernel name. {} of the {} matched none.",
            grouped(matched_launches),
            counted(all, "launch", "launches"),
            counted(unused_records, "kernel", "kernels"),
            if log.configurations.iter().any(|it| it.shape.target.is_some()) { "build" } else { "log" },
        );
        Attachment { matched_launches, unmatched_launches: all - matched_launches, unused_records, message }
    }

    /// Whether any of our GPUs can run any of the build's code.
    pub(crate) fn could_have_run(&self, build: &Profile) -> bool {
        let runs = |entry: &Configuration| self.gpus.iter().any(|gpu| build.nearness(entry, gpu).is_some());
        build.configurations.iter().any(runs)
    }

    /// `None` if the GPU cannot run this entry. Of those that it can, its driver picks the nearest.
    fn nearness<'a>(&'a self, entry: &'a Configuration, gpu: &Gpu) -> Option<(bool, Option<&'a str>)> {
        let model = self.model_of(entry);
        let Some(ours) = &gpu.architecture else {
            return gpu.vendor.zip(model.vendor).is_none_or(|(a, b)| a == b).then_some((false, None));
        };
        let Some(target) = model.target() else {
            return (model.vendor == Some(ours.vendor())).then_some((false, None));
        };
        let spelling = entry.shape.target.as_ref().map_or(target, |it| &it.name);
        // PyTorch leaves out the last digit of an AMD target.
        let is_sibling = ours.vendor() == Vendor::Amd
            && target.len() == ours.name.len()
            && target.get(..target.len() - 1).is_some_and(|family| ours.name.starts_with(family))
            && model.architecture.as_ref().is_some_and(|theirs| theirs.hardware == ours.hardware);
        match Target::runs_on(spelling, ours) {
            true => Some((true, spelling.split(':').next())),
            false => is_sibling.then_some((false, None)),
        }
    }

    /// For each of our configurations, the build's entry for that kernel on that GPU. Entries that disagree give none.
    fn entries_in(&self, build: &Profile) -> Vec<Option<usize>> {
        let theirs = build.signatures();
        let by_base = Signature::by_base(&theirs);
        let entry = |index: usize| &build.configurations[Id::new(index)];
        let resources = |index: usize| Shape { target: None, ..entry(index).shape.clone() };
        let find = |(configuration, signature): (&Configuration, Signature)| {
            let nearness = |index: usize| build.nearness(entry(index), self.model_of(configuration));
            let named = by_base.get(signature.base.as_str())?.iter().copied();
            let named: Vec<_> = named.filter(|&index| theirs[index].fits(&signature)).collect();
            let nearest = named.iter().filter_map(|&index| nearness(index)).max()?;
            let is_same_build = |&index: &usize| {
                let vendor = build.model_of(entry(index)).vendor;
                nearness(index) == Some(nearest)
                    && configuration.shape.could_launch(&entry(index).shape, vendor)
            };
            let mut found = named.into_iter().filter(is_same_build);
            let first = found.next()?;
            found.all(|other| resources(other) == resources(first)).then_some(first)
        };
        self.configurations.iter().zip(self.signatures()).map(find).collect()
    }
}

impl Shape {
    /// Whether nothing that was recorded of this launch contradicts the compiled kernel.
    fn could_launch(&self, entry: &Shape, vendor: Option<Vendor>) -> bool {
        let agree = |ours: Option<u32>, theirs: Option<u32>| ours.zip(theirs).is_none_or(|(a, b)| a == b);
        // On NVIDIA, another register count means another build. The driver reports at least 16.
        let registers =
            |shape: &Shape| Some(shape.registers?.max(16)).filter(|_| vendor == Some(Vendor::Nvidia));
        // AMD's tools round it up, or leave out the dynamic part.
        let shared =
            |shape: &Shape| shape.likely_shared_memory().total().filter(|_| vendor == Some(Vendor::Nvidia));
        let bound = entry.compiled.and_then(|compiled| compiled.max_block_size);
        agree(registers(self), registers(entry))
            && agree(shared(self), shared(entry))
            && agree(self.block_size(), entry.block_size())
            && self.block_size().zip(bound).is_none_or(|(size, most)| size <= most)
    }

    /// What was recorded stays. Only Triton's cache knows the dynamic shared memory.
    fn take_compiled(&mut self, entry: &Shape) {
        if self.registers.is_none() {
            (self.registers, self.accum_registers, self.scalar_registers) =
                (entry.registers, entry.accum_registers, entry.scalar_registers);
            self.register_count = entry.register_count;
        }
        if self.shared_memory.total().is_none() {
            self.shared_memory = SharedMemory::Split {
                fixed: entry.shared_memory.parts().0,
                dynamic: self.shared_memory.parts().1.or(entry.shared_memory.parts().1),
            };
        }
        self.barriers = self.barriers.or(entry.barriers);
        self.warp_size = self.warp_size.or(entry.warp_size);
        self.cluster_size = self.cluster_size.or(entry.cluster_size);
        self.is_cu_mode = entry.is_cu_mode;
        self.compiled = entry.compiled;
    }
}
