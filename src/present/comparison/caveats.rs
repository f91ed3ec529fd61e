use std::collections::BTreeSet;

use super::SIDES;
use crate::analysis::comparison::caveats::{Caveat, caveats};
use crate::present::gpu::model_name;
use crate::present::run::missing_ranks_by_number;
use crate::profile::Profile;
use crate::text::listed;

/// Why two profiles may not be comparable, a sentence for each reason.
pub(super) fn warnings(sides: [&Profile; 2]) -> Vec<String> {
    let sentence = |caveat| match caveat {
        Caveat::OtherGpus => {
            let [base, new] =
                sides.map(|side| listed(side.gpus.iter().map(model_name).collect::<BTreeSet<_>>(), "and"));
            format!("The GPUs differ: {base} in the base, {new} in the new run.")
        }
        Caveat::OtherGpuCount => {
            let [base, new] = sides.map(|side| side.gpus.len());
            format!("The number of GPUs differs, {base} → {new}, so the times of whole runs are for one GPU.")
        }
        Caveat::OtherTools => {
            let [base, new] = sides.map(|side| &side.provenance.tool);
            format!(
                "The tools differ: {base} recorded the base and {new} the new run, and each times kernels in its own way."
            )
        }
        Caveat::MissingRanks { side, counts: (open, size) } => {
            let numbers = missing_ranks_by_number(sides[side]).map(|it| format!(" {it}")).unwrap_or_default();
            format!("{} has only {open} of its job’s {size} ranks.{numbers}", SIDES[side])
        }
        Caveat::Warning { side, warning } => format!("{}: {}", SIDES[side], warning.message),
    };
    caveats(sides).into_iter().map(sentence).collect()
}
