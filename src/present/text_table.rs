//! A table of text, which the views and every report format draw alike.

use serde::Serialize;

/// A table that is ready to draw. Its rows are those of the call that it is made from, in the same order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TextTable {
    /// Its heading.
    pub title: &'static str,
    /// A column in which no row has a value is left out.
    pub columns: Vec<TableColumn>,
    /// One cell for each column.
    pub rows: Vec<Vec<TableCell>>,
    /// For each row, its main figure relative to the largest, from 0 to 1.
    pub bars: Vec<f64>,
    /// What a reader should know about the figures.
    pub notes: Vec<String>,
}

/// The head of a column of a [`TextTable`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TableColumn {
    /// Its name in a spreadsheet, with the unit of its values.
    pub key: &'static str,
    /// Its title.
    pub label: &'static str,
    /// Whether it holds text, and not numbers.
    pub is_text: bool,
}

/// One cell of a [`TextTable`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableCell {
    /// It is empty where the value is unknown.
    pub text: String,
    /// The number behind the text.
    pub value: Option<f64>,
}

/// Builds a table column by column.
pub(super) struct TableBuilder<'a, Row> {
    rows: &'a [Row],
    pub table: TextTable,
}

impl<'a, Row> TableBuilder<'a, Row> {
    pub fn new(title: &'static str, rows: &'a [Row], bar: impl Fn(&Row) -> f64) -> Self {
        let largest = rows.iter().map(&bar).fold(f64::MIN_POSITIVE, f64::max);
        let bars = rows.iter().map(|row| bar(row) / largest).collect();
        Self {
            rows,
            table: TextTable {
                title,
                columns: Vec::new(),
                rows: vec![Vec::new(); rows.len()],
                bars,
                notes: Vec::new(),
            },
        }
    }

    fn column(mut self, column: TableColumn, cell: impl Fn(&Row) -> TableCell) -> Self {
        let cells: Vec<_> = self.rows.iter().map(cell).collect();
        if cells.is_empty() || cells.iter().any(|cell| !cell.text.is_empty()) {
            self.table.columns.push(column);
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        self
    }

    pub fn text(self, key: &'static str, label: &'static str, text: impl Fn(&Row) -> String) -> Self {
        self.column(TableColumn { key, label, is_text: true }, |row| TableCell {
            text: text(row),
            value: None,
        })
    }

    pub fn number(
        self,
        key: &'static str,
        label: &'static str,
        text: impl Fn(f64) -> String,
        value: impl Fn(&Row) -> Option<f64>,
    ) -> Self {
        let cell =
            |row: &Row| TableCell { text: value(row).map(&text).unwrap_or_default(), value: value(row) };
        self.column(TableColumn { key, label, is_text: false }, cell)
    }

    /// A column that is set like numbers, but has several in a cell.
    pub fn figures(
        self,
        key: &'static str,
        label: &'static str,
        text: impl Fn(&Row) -> Option<String>,
    ) -> Self {
        let cell = |row: &Row| TableCell { text: text(row).unwrap_or_default(), value: None };
        self.column(TableColumn { key, label, is_text: false }, cell)
    }

    pub fn notes(self, notes: impl IntoIterator<Item = Option<impl Into<String>>>) -> TextTable {
        TextTable { notes: notes.into_iter().flatten().map(Into::into).collect(), ..self.table }
    }
}
