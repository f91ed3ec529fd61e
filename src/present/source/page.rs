//! One source file of a launch, ready for the Source view to draw.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Annotated, CostlyLine, SourceMeasure};
use crate::analysis::heaviest_first;
use crate::analysis::source::Credit;
use crate::present::text_table::{TableBuilder, TextTable};
use crate::profile::{Figures, file_name};
use crate::text::share;

const OPCODES_SHOWN: usize = 8;

/// What the user has chosen in the Source view. What this launch does not have is ignored.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub(crate) struct SourceChoice {
    /// Default: samples.
    measure: Option<SourceMeasure>,
    /// A path. Default: that of the line with the most of the measure.
    file: Option<String>,
    /// Leaves the figures of inlined code in the toolkit's headers.
    is_innermost: Option<bool>,
}

impl SourceChoice {
    pub fn credit(&self) -> Credit {
        if self.is_innermost == Some(true) { Credit::Innermost } else { Credit::Own }
    }
}

/// One source file of a launch.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct SourcePage {
    /// Those of which the launch has any, with their titles.
    measures: Vec<(SourceMeasure, &'static str)>,
    measure: SourceMeasure,
    /// Each path, and its name with its share of the measure. The largest share is first.
    files: Vec<(String, String)>,
    /// `null` if no instruction has a line.
    file: Option<String>,
    text: Option<String>,
    /// Set if the user may supply the text, and says why to.
    request_for_text: Option<&'static str>,
    /// `python` or `cpp`.
    language: &'static str,
    /// The number of the line behind each row of `table`, ascending.
    lines: Vec<u32>,
    /// Its bars are relative to the costliest line of any file.
    table: TextTable,
    /// Of all files.
    costliest: Vec<CostlyLine>,
    /// The number of this file's costliest line.
    costliest_here: Option<u32>,
    has_unplaced: bool,
    /// Whether any code was inlined from the toolkit's headers.
    has_toolkit_code: bool,
    /// The opcodes that ran most, in a sentence.
    opcodes: Option<String>,
}

impl Annotated<'_> {
    pub(super) fn chosen_measure(&self, choice: &SourceChoice) -> SourceMeasure {
        choice
            .measure
            .filter(|it| self.measures().contains(it))
            .unwrap_or(SourceMeasure::showing(self.lines.main_cost()))
    }

    pub(super) fn chosen_file(&self, choice: &SourceChoice) -> Option<usize> {
        let mut files =
            self.lines.ranked(self.chosen_measure(choice).cost()).into_iter().map(|((file, _), _)| file);
        files.clone().find(|&file| Some(self.path(file)) == choice.file.as_deref()).or(files.next())
    }

    pub fn page(&self, choice: &SourceChoice) -> SourcePage {
        let (measure, file) = (self.chosen_measure(choice), self.chosen_file(choice));
        let amount = |figures: &Figures| self.lines.amount(measure.cost(), figures) as f64;
        let mut by_file = BTreeMap::<usize, Figures>::new();
        self.lines
            .by_line
            .iter()
            .for_each(|(&(file, _), figures)| *by_file.entry(file).or_default() += figures);
        let labelled = |(file, figures): (usize, Figures)| {
            let part = share(self.lines.share(measure.cost(), &figures).unwrap_or(0.0));
            (self.path(file).to_owned(), format!("{} ({part})", file_name(self.path(file))))
        };
        let rows: Vec<_> = self.lines.by_line.iter().filter(|((of, _), _)| Some(*of) == file).collect();
        let mut table = self
            .with_figures(TableBuilder::new("Source", &rows, |_| 0.0), |row| row.1)
            .notes(self.notes(measure.cost()).into_iter().map(Some));
        let most = self.lines.by_line.values().map(amount).fold(1.0, f64::max);
        table.bars = rows.iter().map(|row| amount(row.1) / most).collect();
        let listing = self.lines.listing;
        SourcePage {
            measures: self.measures().into_iter().map(|measure| (measure, measure.names().1)).collect(),
            measure,
            files: heaviest_first(by_file, |(_, figures)| amount(figures))
                .into_iter()
                .map(labelled)
                .collect(),
            file: file.map(|file| self.path(file).to_owned()),
            text: file.and_then(|file| self.text(file)).map(str::to_owned),
            request_for_text: file.and_then(|file| self.request_for_text(file)),
            language: if file.is_some_and(|file| self.path(file).ends_with(".py")) {
                "python"
            } else {
                "cpp"
            },
            lines: rows.iter().map(|((_, line), _)| *line).collect(),
            table,
            costliest: self.costliest(measure.cost()),
            costliest_here: rows
                .iter()
                .rev()
                .max_by(|a, b| amount(a.1).total_cmp(&amount(b.1)))
                .map(|((_, line), _)| *line),
            has_unplaced: listing
                .instructions
                .iter()
                .any(|it| it.place.is_none() && self.has_cost(&it.figures)),
            has_toolkit_code: listing.files.iter().any(|file| crate::profile::is_toolkit_path(&file.path)),
            opcodes: self.opcodes_sentence(),
        }
    }

    fn opcodes_sentence(&self) -> Option<String> {
        let opcodes = heaviest_first(&self.lines.listing.opcodes, |(_, count)| *count as f64);
        let all: f64 = opcodes.iter().map(|(_, count)| *count as f64).sum();
        let parts: Vec<_> = opcodes
            .iter()
            .take(OPCODES_SHOWN)
            .map(|(name, count)| format!("{name} {}", share(*count as f64 / all)))
            .collect();
        (all > 0.0).then(|| format!("Executed most: {}.", parts.join(", ")))
    }
}
