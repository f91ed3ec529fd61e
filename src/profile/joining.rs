//! Adds the launches of one profile to another, as when the ranks of a job are opened together.

use super::run_summary::Renumbering;
use super::{Adopter, Call, Configuration, Gpu, Id, Launch, OccupancyRecord, Profile, Transfer};
use crate::Result;

impl Profile {
    /// Adds the launches of another file, such as another rank's, after ours.
    pub(crate) fn append(&mut self, mut other: Profile) -> Result<()> {
        if let Some(mut theirs) = other.summary.take() {
            theirs.adopt(&mut Adopter::new(&other.host, &mut self.host));
            let gpus: Vec<_> = other.gpus.iter().map(|gpu| self.add_gpu(gpu.clone())).collect();
            let moved = Renumbering {
                models: gpus.iter().map(|&gpu| self.first_of_model(gpu)).collect(),
                gpus,
                kernels: other.kernels.iter().map(|kernel| self.kernels.intern(&kernel.raw_name)).collect(),
                operators: other.operators.iter().map(|name| self.operators.intern(name)).collect(),
                first_launch: self.launches.len(),
            };
            self.summary.get_or_insert_default().merge(theirs, &moved);
        }
        self.append_some(other, |_| true)
    }

    pub(crate) fn append_some(&mut self, other: Profile, is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        let operators: Vec<_> = other.operators.iter().map(|name| self.operators.intern(name)).collect();
        let (known_gpus, first_call) = (self.gpus.len(), self.host.calls.len());
        let moved_call = |id: Id<Call>| Id::new(first_call + id.index());
        let mut gpus = vec![None; other.gpus.len()];
        let mut configurations = vec![None; other.configurations.len()];
        // A configuration without launches, as in a compiler's log, is kept.
        for theirs in other.configurations.iter().filter(|_| other.launches.len() == 0) {
            let gpu = self.add_gpu(other.model_of(theirs).clone());
            self.adopt_configuration(&other, theirs, gpu);
        }
        let mut records = other.foreign.occupancy_records.iter().peekable();
        for index in (0..other.launches.len()).filter(|&index| is_wanted(index)) {
            let launch = other.launches.get(index);
            let gpu =
                *gpus[launch.gpu.index()].get_or_insert_with(|| self.add_gpu(other.gpu_of(index).clone()));
            let configuration = *configurations[launch.configuration.index()]
                .get_or_insert_with(|| self.adopt_configuration(&other, other.configuration_of(index), gpu));
            let operator = launch.operator.map(|id| operators[id.index()]);
            let added = self.launches.push(Launch { configuration, gpu, operator, ..launch })?;
            self.take_measurements(added, &other, index);
            self.inspections.take(added, &other.inspections, index);
            self.launches.calls.set(added, other.launches.calls.get(index).map(moved_call));
            let collective = other
                .launches
                .collectives
                .get(index)
                .map(|id| self.host.collectives.intern(&other.host.collectives[id]));
            self.launches.collectives.set(added, collective);
            while let Some(record) = records.next_if(|record| record.launch <= index) {
                let moved =
                    (record.launch == index).then(|| OccupancyRecord { launch: added, ..record.clone() });
                self.foreign.occupancy_records.extend(moved);
            }
        }
        let is_new = gpus.iter().any(Option::is_some);
        self.take_transfers(&other, known_gpus, |id| is_new.then(|| moved_call(id)));
        // A file that only repeats our launches would repeat our steps too.
        if is_new {
            Adopter::new(&other.host, &mut self.host).everything(&gpus);
        }
        self.provenance.world_size = self.provenance.world_size.max(other.provenance.world_size);
        self.warnings.append(other.warnings);
        Ok(())
    }

    /// Gives one of our launches all that was measured for one of the other's.
    pub(crate) fn take_measurements(&mut self, launch: usize, other: &Profile, theirs: usize) {
        other.metrics.of(theirs).for_each(|(id, value)| self.metrics.set(launch, id, &value));
        self.launches.counter_qualities.set(launch, other.launches.counter_qualities.get(theirs));
        self.launches.borrowed.set(launch, other.launches.borrowed.get(theirs));
    }

    fn adopt_configuration(
        &mut self,
        other: &Profile,
        theirs: &Configuration,
        gpu: Id<Gpu>,
    ) -> Id<Configuration> {
        let kernel = self.kernels.intern(&other.kernels[theirs.kernel].raw_name);
        let model = self.first_of_model(gpu);
        self.configurations.intern(&Configuration { kernel, model, shape: theirs.shape.clone() })
    }

    /// A GPU whose transfers we have already keeps ours, as the other file would only repeat them.
    fn take_transfers(
        &mut self,
        other: &Profile,
        known_gpus: usize,
        moved_call: impl Fn(Id<Call>) -> Option<Id<Call>>,
    ) {
        self.provenance.has_copies |= other.provenance.has_copies;
        let open_place = |gpu: &Gpu| {
            let id = Id::new(self.gpus.iter().position(|known| known == gpu)?);
            (id.index() >= known_gpus || self.transfers.iter().all(|transfer| transfer.gpu != id))
                .then_some(id)
        };
        let places: Vec<_> = other.gpus.iter().map(open_place).collect();
        let placed = |transfer: &Transfer| {
            Some(Transfer {
                gpu: places[transfer.gpu.index()]?,
                call: transfer.call.and_then(&moved_call),
                ..*transfer
            })
        };
        self.transfers.extend(other.transfers.iter().filter_map(placed));
    }
}
