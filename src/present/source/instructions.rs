//! The instructions of one line, or those that have none, as a table.

use serde::Serialize;

use super::measures::stall_name;
use super::{Annotated, SourceChoice, place};
use crate::analysis::heaviest_first;
use crate::analysis::signals::Stall;
use crate::present::Fact;
use crate::present::text_table::{TableBuilder, TextTable};
use crate::profile::{Figures, Instruction};
use crate::text::{counted, grouped, share};

/// A longer list keeps those with the most of the chosen measure.
const MOST_SHOWN: usize = 400;
const STALLS_SHOWN: usize = 4;

/// What the Source view shows of one line.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct InstructionList {
    /// Which instructions these are.
    title: String,
    /// What their warps waited for.
    stalls: Vec<Fact>,
    /// In the order of their addresses. The bars are those of the chosen measure.
    table: TextTable,
}

impl Annotated<'_> {
    /// Without a line, these are the instructions that have none.
    pub fn instruction_list(&self, choice: &SourceChoice, line: Option<u32>) -> InstructionList {
        let line = self.chosen_file(choice).zip(line);
        let cost = self.chosen_measure(choice).cost();
        let all: Vec<_> =
            self.lines.listing.instructions.iter().filter(|it| self.lines.line_of(it) == line).collect();
        let mut sum = Figures::default();
        all.iter().for_each(|instruction| sum += &instruction.figures);
        let amount = |instruction: &&Instruction| self.lines.amount(cost, &instruction.figures) as f64;
        let mut shown = heaviest_first(all.iter().copied(), amount);
        shown.truncate(MOST_SHOWN);
        shown.sort_by_key(|instruction| (instruction.function, instruction.offset));
        let cut = (all.len() > shown.len()).then(|| {
            format!(
                "These are the {} with the most {}.",
                grouped(shown.len() as u64),
                super::measures::noun(cost)
            )
        });
        let of = line.map_or("without a line".into(), |line| format!("of {}", place(&self.lines, line)));
        InstructionList {
            title: format!("{} {of}", counted(all.len() as u64, "instruction", "instructions")),
            stalls: self.stall_facts(&sum),
            table: self.rows_of(TableBuilder::new("Instructions", &shown, amount)).notes([cut]),
        }
    }

    /// All that have a cost, the hottest first.
    pub(super) fn instruction_table(&self) -> TextTable {
        let amount = |it: &&Instruction| self.lines.amount(self.lines.main_cost(), &it.figures) as f64;
        let rows = heaviest_first(
            self.lines.listing.instructions.iter().filter(|it| self.has_cost(&it.figures)),
            amount,
        );
        self.rows_of(TableBuilder::new("Instructions", &rows, amount))
            .notes(self.notes(self.lines.main_cost()).into_iter().map(Some))
    }

    fn rows_of<'r, 'i>(&self, table: TableBuilder<'r, &'i Instruction>) -> TableBuilder<'r, &'i Instruction> {
        let table = table
            .text("offset", "Offset", |it| format!("{:04x}", it.offset))
            .text("instruction", "Instruction", |it| it.text().unwrap_or_default().to_owned())
            .text("access", "Access", |it| access_text(it));
        self.with_figures(table, |it| &it.figures)
            .text("ptx", "PTX", |it| it.ptx.as_deref().unwrap_or_default().to_owned())
            .text("chain", "Inlined", |it| self.chain_text(it))
            .text("function", "Function", |it| {
                self.lines
                    .listing
                    .functions
                    .get(it.function)
                    .filter(|_| it.function > 0)
                    .cloned()
                    .unwrap_or_default()
            })
    }

    /// From the innermost line outwards. It is empty for code that was not inlined.
    fn chain_text(&self, instruction: &Instruction) -> String {
        let chain: Vec<_> = self
            .lines
            .listing
            .chain(instruction.place)
            .map(|it| place(&self.lines, (it.file, it.line)))
            .collect();
        if chain.len() > 1 { chain.join(" ← ") } else { String::new() }
    }

    fn stall_facts(&self, figures: &Figures) -> Vec<Fact> {
        let fact = |(reason, samples): (&str, u64)| {
            let cause = Stall::of_reason(reason)
                .map(|stall| self.terms.render(&format!(": waiting on {}", stall.cause())));
            Fact::new(
                share(samples as f64 / figures.samples.max(samples) as f64),
                stall_name(reason) + &cause.unwrap_or_default(),
            )
        };
        self.lines.stalls(figures).into_iter().take(STALLS_SHOWN).map(fact).collect()
    }
}

/// Such as "global load, 128 bits".
fn access_text(Instruction { access, .. }: &Instruction) -> String {
    let kind = format!("{} {}", access.spaces().join(" and "), access.directions().join(" and "));
    let width = access.bits.filter(|_| !kind.trim().is_empty()).map(|bits| format!(", {bits} bits"));
    kind.trim().to_owned() + &width.unwrap_or_default()
}
