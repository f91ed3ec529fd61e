use super::derived;
use crate::profile::{Attachment, GpuOrigin, Profile};
use crate::{Error, Result};

/// Gives launches the counters of another profile of the same program, and the resources and GPU that they lack.
pub(crate) fn attach(profile: &mut Profile, mut other: Profile) -> Result<Attachment> {
    if profile.summary.is_some() {
        return Err(Error::invalid("attach", "a saved report", "the profile that it was made from"));
    }
    // The other's rates follow from its own durations, so they are derived before they are copied.
    if profile.could_share_a_gpu_with(&other)
        && let Some(model) = profile.gpus.first()
        && profile.gpus.iter().all(|gpu| gpu.architecture == model.architecture)
    {
        let unknown = other.gpus.iter_mut().filter(|gpu| gpu.architecture.is_none());
        unknown.for_each(|gpu| gpu.take_model(model, GpuOrigin::Assumed));
    }
    derived::add_to(&mut other);
    let attachment = profile.borrow_from(&other)?;
    profile.warnings.append(other.warnings.about_damage());
    Ok(attachment)
}
