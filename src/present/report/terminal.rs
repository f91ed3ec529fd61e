use super::document::{Block, Table, finding_heading, finding_lines, timeline_line};
use crate::analysis::Finding;

/// Whether a terminal would act on it, or it reorders a line.
pub(super) fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a profile, with nothing active left.
pub(super) fn plain(text: &str) -> String {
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

pub(super) fn text(blocks: &[Block]) -> String {
    let line = |text: &str| plain(text) + "\n";
    let finding = |(index, finding): (usize, &Finding)| {
        let lines: String = finding_lines(finding).map(|text| format!("    {}", line(&text))).collect();
        format!("{:>2}. {}{lines}", index + 1, line(&finding_heading(finding)))
    };
    let write = |block: &Block| match block {
        Block::Heading(title) => format!("\n{}", line(title)),
        Block::Paragraph(text) | Block::Verdict(text) => line(text),
        Block::Warning(text) => format!("Warning: {}", line(text)),
        Block::Table(Table { columns, rows }) => {
            let header = columns.iter().map(|(title, _)| title.clone()).collect();
            aligned(&[&[header], rows.as_slice()].concat(), |column| columns[column].1)
        }
        Block::List(items) => items.iter().map(|item| format!("  - {}", line(item))).collect(),
        Block::Findings(findings) => findings.iter().enumerate().map(finding).collect(),
        Block::Timeline(gpus) => gpus.iter().map(|gpu| format!("  {}", line(&timeline_line(gpu)))).collect(),
        Block::Roofline(..) => String::new(),
    };
    blocks.iter().map(write).collect()
}
