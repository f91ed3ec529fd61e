//! Text as tools print it and as people save it again: lines, tables and numbers.

mod lines;
mod number;
mod table;

pub(super) use lines::{Line, LineFormat, LineReader, lines_of, warn_cut_off};
pub(super) use number::{Notation, Number, integer};
pub(super) use table::{Header, Row, TableFormat, TableReader, has_header};
