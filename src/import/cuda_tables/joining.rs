//! Makes one profile of the tables in a log. Tables of the same launches count once, and those of several runs add up.

use crate::Result;
use crate::profile::{Profile, WarningCode};

pub(super) struct Table {
    profile: Profile,
    count: u64,
    total_ns: f64,
    /// How far the total may be off.
    rounding_ns: f64,
    /// Whether another table showed the same launches.
    is_confirmed: bool,
}

impl Table {
    pub fn new(profile: Profile, rounding_ns: f64) -> Self {
        let (count, total_ns) = (profile.launches.count(), profile.launches.total_duration_ns());
        Self { profile, count, total_ns, rounding_ns, is_confirmed: false }
    }

    fn is_trace(&self) -> bool {
        self.profile.launches.aggregates.is_empty()
    }

    /// A trace says the most, and a summary by grid and block more than one by kernel.
    fn detail(&self) -> (bool, bool) {
        (self.is_trace(), self.profile.configurations.iter().any(|it| it.shape.grid.is_some()))
    }

    /// Two runs of one program have the same count too, so the totals must agree as far as they were printed.
    fn has_launches_of(&self, other: &Self) -> bool {
        self.count == other.count
            && (self.total_ns - other.total_ns).abs() <= self.rounding_ns + other.rounding_ns
    }
}

/// One table for each run.
fn runs(tables: Vec<Table>, whole: &mut Profile) -> Vec<Table> {
    let mut runs: Vec<Table> = Vec::new();
    for table in tables {
        if table.count == 0 {
            whole.warnings.append(table.profile.warnings);
        } else if let Some(same) = runs.iter_mut().find(|run| run.has_launches_of(&table)) {
            if table.detail() > same.detail() {
                *same = table;
            }
            same.is_confirmed = true;
        } else {
            runs.push(table);
        }
    }
    // A summary and a trace that follow each other are of one run, and one of them has lost rows.
    runs.dedup_by(|later, earlier| {
        let are_of_one_run = !earlier.is_confirmed && !later.is_confirmed && earlier.is_trace() != later.is_trace();
        if are_of_one_run {
            if (later.count, later.is_trace()) > (earlier.count, earlier.is_trace()) {
                std::mem::swap(later, earlier);
            }
            earlier.is_confirmed = true;
            let message = "A summary and the trace beside it have different totals. The one with more launches was used.";
            whole.warnings.add(WarningCode::Unused, message, 1);
        }
        are_of_one_run
    });
    runs
}

/// `empty` is the result if no table has a launch.
pub(super) fn join(tables: Vec<Table>, mut empty: Profile) -> Result<Profile> {
    let mut runs = runs(tables, &mut empty).into_iter().map(|table| table.profile);
    let (count, Some(mut whole)) = (runs.len(), runs.next()) else { return Ok(empty) };
    whole.warnings.append(empty.warnings);
    if count > 1 {
        runs.try_for_each(|run| whole.append(run))?;
        // Each has a clock of its own.
        whole.launches.starts_ns.fill(None);
        (whole.transfers, whole.provenance.has_copies) = (Vec::new(), false);
        let message = format!(
            "This log holds the tables of {count} runs or processes, which were added up. To see one alone, save its part as a file."
        );
        whole.warnings.add(WarningCode::RepeatedRank, message, count as u64);
    }
    Ok(whole)
}
