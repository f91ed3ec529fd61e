//! GitHub's Markdown, for a pull request.

use super::document::{Block, Table, finding_heading, finding_lines, timeline_line};
use super::plain_text::plain;
use crate::present::Finding;

/// Between two characters, it stops them from making a mention, a reference, an emoji or a link.
const BREAK: &str = "&#8203;";

fn escaped(text: &str) -> String {
    let chars: Vec<char> = plain(text).chars().collect();
    let is_word = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let escape = |(at, &c): (usize, &char)| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '|' => "&#124;".into(),
        '_' if is_word(at.checked_sub(1)) && is_word(Some(at + 1)) => c.into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => format!("\\{c}"),
        '-' | '+' | '=' | '#' if at == 0 && (c == '#' || !is_word(Some(1))) => format!("\\{c}"),
        '@' | '#' => format!("{c}{BREAK}"),
        ':' if chars.get(at + 1) == Some(&'/')
            || (is_word(Some(at + 1)) && !chars[..at].ends_with(&[':'])) =>
        {
            format!(":{BREAK}")
        }
        '.' if chars[..at].ends_with(&['w'; 3]) => format!("{BREAK}."),
        _ => c.into(),
    };
    chars.iter().enumerate().map(escape).collect()
}

pub(super) fn markdown(title: &str, blocks: &[Block]) -> String {
    let bullet = |text: &String| format!("- {}\n", escaped(text));
    let row =
        |cells: &mut dyn Iterator<Item = String>| format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "));
    let finding = |(index, finding): (usize, &Finding)| {
        let lines: String = finding_lines(finding).map(|text| format!("    {}", bullet(&text))).collect();
        format!("{}. **{}**\n{lines}", index + 1, escaped(finding_heading(finding).trim()))
    };
    let write = |block: &Block| match block {
        Block::Heading(title) => format!("### {}\n", escaped(title)),
        Block::Paragraph(text) => escaped(text) + "\n",
        Block::Verdict(text) => format!("**{}**\n", escaped(text)),
        Block::Warning(text) => format!("> **Warning:** {}\n", escaped(text)),
        Block::Table(Table { columns, rows }) => {
            let header = row(&mut columns.iter().map(|(title, _)| escaped(title)));
            let rule =
                row(&mut columns.iter().map(|&(_, is_text)| if is_text { "---" } else { "--:" }.into()));
            rows.iter()
                .fold(header + &rule, |text, cells| text + &row(&mut cells.iter().map(|cell| escaped(cell))))
        }
        Block::List(items) => items.iter().map(bullet).collect(),
        Block::Findings(findings) => findings.iter().enumerate().map(finding).collect(),
        Block::Timeline(gpus) => gpus.iter().map(|gpu| bullet(&timeline_line(gpu))).collect(),
        Block::Roofline(..) => String::new(),
    };
    let parts = blocks.iter().map(write).filter(|part| !part.is_empty());
    parts.fold(format!("## {title}\n"), |text, part| text + "\n" + &part)
}
