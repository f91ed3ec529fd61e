//! What a launch's listing lacks, and how to get it.

use super::Annotated;
use crate::profile::{Figures, ListingCaveat, TextOrigin, file_name, is_toolkit_path};
use crate::text::{listed_up_to, share};

/// Fewer samples than this give shares that are mostly chance.
const FEW_SAMPLES: u64 = 200;
const NAMES_SHOWN: usize = 3;

pub(in crate::present) const HOW_TO_RECORD: &str = "This launch has no figures for single instructions. \
    Compile with `-lineinfo`, and record with `ncu --set full --import-source yes`.";

impl Annotated<'_> {
    pub(super) fn notes(&self) -> Vec<String> {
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
        let notes = [caveat.map(str::to_owned), self.unplaced_note(), self.uncalled_note(), samples]
            .into_iter()
            .flatten();
        notes.chain(self.text_notes()).chain(self.totals_sentence()).collect()
    }

    fn unplaced_note(&self) -> Option<String> {
        let (listing, cost) = (self.lines.listing, self.lines.main_cost());
        let mut unplaced = Figures::default();
        let instructions =
            listing.instructions.iter().filter(|it| it.place.is_none() && !self.lines.by_line.is_empty());
        instructions.for_each(|instruction| unplaced += &instruction.figures);
        let part = |figures: &Figures, place: &str| {
            let part = self.lines.share(cost, figures).filter(|&part| part > 0.0)?;
            Some(format!("{} of the {} are {place}.", share(part), super::measures::noun(cost)))
        };
        let parts = [
            part(&unplaced, "in code that has no line"),
            part(&listing.elsewhere, "at addresses outside every known function"),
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
