use super::document::{Block, Table, finding_heading, finding_lines, timeline_line};
use super::plain_text::{aligned, plain};
use crate::present::Finding;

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
