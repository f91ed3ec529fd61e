//! Text as tools print it and as people save it again: lines, tables and numbers.

mod cells;
mod json_rows;
mod lines;
mod number;
mod ruled;
mod split_table;
mod table;

pub(super) use cells::Cells;
pub(super) use json_rows::JsonRows;
pub(super) use lines::{Line, LineFormat, LineReader, lines_of, warn_cut_off};
pub(super) use number::{Notation, Number, integer, printed_fraction};
pub(super) use ruled::{RuledReader, has_ruled_header};
pub(super) use split_table::{SplitTable, is_header_of, split_at_gaps};
pub(super) use table::{Header, Row, SEPARATORS, TableFormat, TableReader, has_header, key};
