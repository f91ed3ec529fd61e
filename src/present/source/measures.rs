//! The figures that a line or an instruction is shown with.

use serde::{Deserialize, Serialize};

use super::Annotated;
use crate::analysis::source::Cost;
use crate::present::text_table::TableBuilder;
use crate::profile::Figures;
use crate::text::{grouped, percent};

/// A figure that lines are measured by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum SourceMeasure {
    /// How often a warp was found there, which stands for time.
    Samples,
    /// Instructions, counted once per warp.
    InstructionsExecuted,
    /// Sectors of global memory that contiguous access would not have needed.
    ExcessiveSectors,
    /// Passes through shared memory that bank conflicts added.
    ExcessiveSharedWavefronts,
    /// Sectors of spills and of arrays in private memory.
    LocalSectors,
}

impl SourceMeasure {
    const ALL: [Self; 5] = [
        Self::Samples,
        Self::InstructionsExecuted,
        Self::ExcessiveSectors,
        Self::ExcessiveSharedWavefronts,
        Self::LocalSectors,
    ];

    pub(super) fn showing(cost: Cost) -> Self {
        Self::ALL.into_iter().find(|measure| measure.cost() == cost).unwrap_or(Self::Samples)
    }

    pub(super) fn cost(self) -> Cost {
        match self {
            Self::Samples => Cost::Samples,
            Self::InstructionsExecuted => Cost::Executed,
            Self::ExcessiveSectors => Cost::ExcessiveSectors,
            Self::ExcessiveSharedWavefronts => Cost::ExcessiveWavefronts,
            Self::LocalSectors => Cost::LocalSectors,
        }
    }

    /// Its name in a spreadsheet, and its title.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Samples => ("samples", "Samples"),
            Self::InstructionsExecuted => ("instructionsExecuted", "Executed"),
            Self::ExcessiveSectors => ("excessiveSectors", "Uncoalesced"),
            Self::ExcessiveSharedWavefronts => ("excessiveSharedWavefronts", "Bank conflicts"),
            Self::LocalSectors => ("localSectors", "Local memory"),
        }
    }
}

/// Follows "82% of the".
pub(super) fn noun(cost: Cost) -> &'static str {
    match cost {
        Cost::Samples => "samples",
        Cost::Executed => "executed instructions",
        Cost::ExcessiveSectors => "excess sectors",
        Cost::ExcessiveWavefronts => "bank conflicts",
        Cost::LocalSectors => "traffic of spills and arrays",
        Cost::Stall(_) => "samples with this stall",
    }
}

/// Nsight's name for the reason of a stall, as its own pages print it.
pub(super) fn stall_name(reason: &str) -> String {
    reason.replace('_', " ")
}

impl Annotated<'_> {
    /// Those of which the launch has any.
    pub(super) fn measures(&self) -> Vec<SourceMeasure> {
        SourceMeasure::ALL
            .into_iter()
            .filter(|it| self.lines.amount(it.cost(), &self.lines.total) > 0)
            .collect()
    }

    pub(super) fn has_cost(&self, figures: &Figures) -> bool {
        SourceMeasure::ALL.iter().any(|measure| self.lines.amount(measure.cost(), figures) > 0)
    }

    /// Adds a column for each measure. Each cell is a share of the whole launch, with the count as its value.
    pub(super) fn with_figures<'r, Row>(
        &self,
        mut table: TableBuilder<'r, Row>,
        figures: impl Fn(&Row) -> &Figures,
    ) -> TableBuilder<'r, Row> {
        for measure in self.measures() {
            let ((key, label), cost) = (measure.names(), measure.cost());
            let total = self.lines.amount(cost, &self.lines.total) as f64;
            let count = |row: &Row| Some(self.lines.amount(cost, figures(row)) as f64);
            table = table.number(
                key,
                label,
                |count| if count > 0.0 { percent(100.0 * count / total) } else { String::new() },
                count,
            );
            if measure == SourceMeasure::Samples {
                let top =
                    |row: &Row| self.lines.stalls(figures(row)).first().map(|(reason, _)| stall_name(reason));
                table = table.text("topStall", "Main stall", |row| top(row).unwrap_or_default());
            }
        }
        table
    }

    /// What the percentages of the columns are shares of.
    pub(super) fn totals_sentence(&self) -> Option<String> {
        let total = |measure: SourceMeasure| {
            let unit = match measure {
                SourceMeasure::Samples => "samples",
                SourceMeasure::InstructionsExecuted => "executed instructions",
                SourceMeasure::ExcessiveSectors => "excess sectors of uncoalesced accesses",
                SourceMeasure::ExcessiveSharedWavefronts => "excess wavefronts of bank conflicts",
                SourceMeasure::LocalSectors => "sectors of spills and arrays",
            };
            format!("{} {unit}", grouped(self.lines.amount(measure.cost(), &self.lines.total)))
        };
        let totals: Vec<_> = self.measures().into_iter().map(total).collect();
        (!totals.is_empty()).then(|| {
            format!("The percentages are shares of the launch’s {}.", crate::text::listed(totals, "and"))
        })
    }
}
