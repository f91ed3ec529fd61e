use super::{Activity, Id};

/// What a saved report states, since its totals per configuration no longer show it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saved {
    /// That of the profile that it was made from.
    pub format: String,
    pub activities: Vec<Activity>,
    /// With launches and nanoseconds, costliest first.
    pub operator_totals: Vec<(Id<String>, u64, f64)>,
    pub quartiles_of_setup: Vec<Option<[f64; 3]>>,
    pub operators_of_kernel: Vec<Vec<Id<String>>>,
}
