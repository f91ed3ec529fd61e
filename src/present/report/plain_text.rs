//! Text that is safe to print, whatever a profile holds.

/// Whether a terminal would act on it, or it reorders a line.
pub(super) fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a profile, with nothing active left.
pub(in crate::present) fn plain(text: &str) -> String {
    text.chars().map(|c| if is_active(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// Lines of aligned cells. Columns for which `is_text` holds are flush left, the others flush right.
pub(super) fn aligned(rows: &[Vec<String>], is_text: impl Fn(usize) -> bool) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let cell = |(column, text): (usize, &String)| {
        let (text, width) = (plain(text), widths[column]);
        if is_text(column) { format!("{text:<width$}") } else { format!("{text:>width$}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}
