//! What a launch's listing lacks, and how to get it.

use super::Annotated;
use crate::analysis::source::Cost;
use crate::profile::{Figures, ListingCaveat, TextOrigin, file_name, is_toolkit_path};
use crate::text::{listed_up_to, share};

/// Fewer samples than this give shares that are mostly chance.
const FEW_SAMPLES: u64 = 200;
const NAMES_SHOWN: usize = 3;

pub(in crate::present) const HOW_TO_RECORD: &str = "This launch has no figures for single instructions. \
    Compile with `-lineinfo`, and record with `ncu --set full --import-source yes`.";

impl Annotated<'_> {
    pub(super) fn notes(&self, cost: Cost) -> Vec<String> {
        let listing = self.lines.listing;
        let caveat = match listing.caveat {
            Some(ListingCaveat::NoModule) => Some(
                "The report has no compiled code for this kernel, so its instructions have no lines, \
                and only those with a figure are listed. Compile with `-lineinfo`, and record with `ncu --set full --import-source yes`.",
            ),
            Some(ListingCaveat::ModuleTooLarge) => Some(
                "The report has more compiled code than is kept, so these instructions have no lines. \
                Record this kernel alone, with `ncu --kernel-name`.",
            ),
            Some(ListingCaveat::Exported) => Some(
                "An exported page does not say exactly what was inlined where. Open it together with its report to get that.",
            ),
            None if self.lines.by_line.is_empty() => Some(
                "This kernel has no line table. Compile it with `-lineinfo`, which does not slow it, \
                and record it with `ncu --import-source yes`. Triton writes line tables by default.",
            ),
            None => None,
        };
        let samples = match self.lines.total.samples {
            0 => Some("The report has no samples, so it does not show where the time goes. `ncu --set full` records them.".into()),
            count @ ..FEW_SAMPLES => Some(format!("With only {count} samples, small differences between lines are chance. `ncu --sampling-interval 0` takes more.")),
            _ => None,
        };
        let notes = [caveat.map(str::to_owned), self.unplaced_note(cost), self.uncalled_note(), samples]
            .into_iter()
            .flatten();
        notes.chain(self.text_notes()).chain(self.totals_sentence()).collect()
    }

    fn unplaced_note(&self, cost: Cost) -> Option<String> {
        let part = |figures: &Figures, place: &str| {
            let part = self.lines.share(cost, figures).filter(|&part| part > 0.0)?;
            Some(format!("{place} {} of the {}.", share(part), super::measures::noun(cost)))
        };
        let parts = [
            part(&self.lines.unplaced(), "Code without a line has")
                .filter(|_| !self.lines.by_line.is_empty()),
            part(&self.lines.listing.elsewhere, "Addresses outside every known function have"),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty())
    }

    fn files_with_figures(&self) -> Vec<usize> {
        let mut files: Vec<_> = self.lines.by_line.keys().map(|&(file, _)| file).collect();
        files.dedup();
        files
    }

    /// Some versions of Triton do not record where they inlined their own library.
    fn uncalled_note(&self) -> Option<String> {
        let listing = self.lines.listing;
        let files = self.files_with_figures();
        let (toolkit, own): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|&file| is_toolkit_path(self.path(file)));
        let lacks_caller =
            |file: &usize| listing.places.iter().any(|it| it.file == *file && it.caller.is_none());
        let names: Vec<_> = toolkit
            .into_iter()
            .filter(lacks_caller)
            .map(|file| file_name(self.path(file)).to_owned())
            .collect();
        (!names.is_empty() && !own.is_empty() && listing.caveat.is_none()).then(|| {
            let names = listed_up_to(NAMES_SHOWN, names);
            format!("The compiler did not record which of your lines use the toolkit’s code in {names}, so its figures stay there.")
        })
    }

    /// `None` for a file whose text is in the report.
    pub(super) fn request_for_text(&self, file: usize) -> Option<&'static str> {
        Some(match self.profile.inspections.text_of(self.lines.listing, file).map(|(_, origin)| origin) {
            Some(TextOrigin::Embedded) => return None,
            None => {
                "The report does not hold this file’s text. Drop the file or its folder here to see the code. It stays on your machine."
            }
            Some(TextOrigin::Supplied { fits: Some(false) }) => {
                "Your file has another size than the one that was compiled, so the figures may stand beside the wrong lines. Drop the right one here."
            }
            Some(TextOrigin::Supplied { .. }) => {
                "This is the text that you supplied. You can drop further source files here."
            }
        })
    }

    fn text_notes(&self) -> impl Iterator<Item = String> {
        let files = self.files_with_figures();
        let origin = |file: usize| {
            self.profile.inspections.text_of(self.lines.listing, file).map(|(_, origin)| origin)
        };
        let names = |wanted: Option<TextOrigin>| {
            let all: Vec<_> = files
                .iter()
                .filter(|&&file| origin(file) == wanted)
                .map(|&file| file_name(self.path(file)).to_owned())
                .collect();
            (!all.is_empty()).then(|| listed_up_to(NAMES_SHOWN, all))
        };
        [
            names(None).map(|names| format!("The report lacks the text of {names}. `ncu --import-source yes` embeds it.")),
            names(Some(TextOrigin::Supplied { fits: Some(false) }))
                .map(|names| format!("What you supplied for {names} has another size than what was compiled, so the figures may stand beside the wrong lines.")),
            names(Some(TextOrigin::Supplied { fits: None }))
                .map(|names| format!("The text of {names} is yours. If it has changed since it was compiled, the figures stand beside the wrong lines.")),
        ]
        .into_iter()
        .flatten()
    }
}
