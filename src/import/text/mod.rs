//! Text as tools print it and as people save it again: lines, tables and numbers.

mod lines;
mod number;
mod table;

pub(super) use lines::{Line, LineFormat, LineReader, lines_of};
pub(super) use number::{Notation, Number, integer};
pub(super) use table::{Header, Row, TableFormat, TableReader, has_header};

use crate::profile::{Profile, WarningCode};

pub(super) fn warn_cut_off(profile: &mut Profile) {
    let message = "The file is cut off. Every whole record was read; anything later is missing.";
    profile.warnings.add(WarningCode::Truncated, message, 1);
}
