use super::{Analysis, Groups, derived};
use crate::profile::{Attachment, Borrowed, DeviceOrigin, Profile};
use crate::text::{duration, listed};
use crate::{Error, Result};

impl Analysis {
    /// Gives launches the counters of another profile of the same program, and the resources and GPU that they lack.
    pub fn attach(&mut self, mut other: Profile) -> Result<Attachment> {
        if self.profile.saved.is_some() {
            return Err(Error::invalid("attach", "a saved report", "the profile that it was made from"));
        }
        // Its rates follow from its own durations, so they are derived before they are lent.
        if self.profile.could_share_a_gpu_with(&other)
            && let Some(model) = self.profile.gpus.first()
            && self.profile.gpus.iter().all(|gpu| gpu.architecture == model.architecture)
        {
            let unknown = other.gpus.iter_mut().filter(|gpu| gpu.architecture.is_none());
            unknown.for_each(|gpu| gpu.take_model(model, DeviceOrigin::Assumed));
        }
        derived::add_to(&mut other);
        let attachment = self.profile.borrow_from(&other)?;
        self.profile.warnings.append(other.warnings.about_damage());
        self.groups = Groups::of(&self.profile);
        self.forget();
        Ok(attachment)
    }

    pub(super) fn borrowed(&self, launch: usize) -> Option<Borrowed> {
        *self.profile.borrowed.get(launch)?
    }

    pub(super) fn borrowing_note(&self, launch: usize) -> Option<String> {
        let borrowed = self.borrowed(launch)?;
        let parts = [
            (borrowed.counters, "counters"),
            (borrowed.registers, "{register.plural}"),
            (borrowed.shared_memory, "{sharedMem}"),
        ];
        let parts: Vec<_> =
            parts.into_iter().filter_map(|(is_borrowed, part)| is_borrowed.then_some(part)).collect();
        let matched_by = if borrowed.is_by_name_alone { "name alone" } else { "name and launch shape" };
        let took =
            borrowed.duration_ns.map(|ns| format!(" It took {} there.", duration(ns))).unwrap_or_default();
        if !borrowed.counters && self.profile.setup_of(launch).shape.compiled.is_some() {
            let parts = listed(parts.into_iter().chain(["spills"]), "and");
            return Some(format!("Borrowed from a compiler’s log, matched by name: {parts}."));
        }
        (!parts.is_empty()).then(|| {
            format!(
                "Borrowed from launch #{} of another file, matched by {matched_by}: {}.{took}",
                borrowed.record,
                listed(parts, "and")
            )
        })
    }
}
