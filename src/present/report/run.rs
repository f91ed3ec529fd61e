//! The part of a report that says why the run is slow, and where in its code.

use super::csv::{Cell, csv};
use super::document::{Block, Table};
use super::profile::more;
use crate::analysis::{IndexedProfile, heaviest_first};
use crate::present::run::{TableId, text_table};
use crate::present::text_table::TextTable;

const ROWS_SHOWN: usize = 8;

/// A table is left out if the profile has nothing to put in it.
pub(super) fn run_blocks(profile: &IndexedProfile, is_for_terminal: bool) -> Vec<Block> {
    use TableId::*;
    let ledger = profile.ledger();
    let has_calls = ledger.has_calls();
    let ids = [
        Steps,
        Idle,
        Categories,
        Annotations,
        Modules,
        Functions,
        Shapes,
        Collectives,
        Spread,
        Ranks,
        Memory,
    ];
    let tables =
        ids.into_iter().filter(|&id| has_calls || matches!(id, Collectives | Spread | Ranks | Memory));
    // A row for the remainder has its name in round brackets.
    let tells_something = |table: &TextTable| table.rows.iter().any(|row| !row[0].text.starts_with('('));
    let tables =
        tables.map(|id| (id, text_table(profile, ledger, id))).filter(|(_, table)| tells_something(table));
    let tables = tables.map(|(id, table)| if id == Ranks { with_largest_first(table) } else { table });
    tables.flat_map(|table| table_blocks(table, is_for_terminal, ROWS_SHOWN)).collect()
}

/// Moves the largest rows to where they are shown, and keeps their order among themselves.
fn with_largest_first(mut table: TextTable) -> TextTable {
    let mut order = heaviest_first(0..table.rows.len(), |&row| table.bars[row]);
    order[..table.rows.len().min(ROWS_SHOWN)].sort_unstable();
    table.rows = order.into_iter().map(|row| std::mem::take(&mut table.rows[row])).collect();
    table
}

pub(super) fn table_blocks(
    table: TextTable,
    is_for_terminal: bool,
    limit: usize,
) -> impl Iterator<Item = Block> {
    let mut order: Vec<_> = (0..table.columns.len()).collect();
    // In a terminal the texts go last, where their length pushes no figure off the screen.
    order.sort_by_key(|&at| is_for_terminal && table.columns[at].is_text);
    let columns: Vec<_> =
        order.iter().map(|&at| (table.columns[at].label, table.columns[at].is_text)).collect();
    let rows =
        table.rows.iter().take(limit).map(|row| order.iter().map(|&at| row[at].text.clone()).collect());
    [Block::Heading(table.title.into())]
        .into_iter()
        .chain(
            (!table.rows.is_empty() || table.notes.is_empty())
                .then(|| Block::Table(Table::new(&columns, rows))),
        )
        .chain(more(table.rows.len().saturating_sub(limit), "more row", "more rows"))
        .chain(table.notes.into_iter().map(Block::Paragraph))
}

pub(super) fn run_spreadsheet(table: &TextTable) -> String {
    let header: Vec<_> = table.columns.iter().map(|column| column.key).collect();
    let rows = table.rows.iter().map(|row| {
        let cells = row.iter().zip(&table.columns);
        cells
            .map(|(cell, column)| {
                if column.is_text || (cell.value.is_none() && !cell.text.is_empty()) {
                    Cell::Text(cell.text.clone())
                } else {
                    Cell::Number(cell.value)
                }
            })
            .collect()
    });
    csv(&header.join(","), rows)
}

/// One table with all its rows, as a report of its own.
pub(super) fn whole_table(table: TextTable) -> Vec<Block> {
    table_blocks(table, false, usize::MAX).collect()
}
