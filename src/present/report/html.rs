//! One file with no script and nothing to fetch.

use super::document::{Block, Table, finding_lines, timeline_line};
use super::page::{escaped, page};
use crate::present::{Finding, GpuTime, Roofline, RooflineSeries};

const STYLE: &str = include_str!("document.css");

pub(super) fn html(title: &str, blocks: &[Block]) -> String {
    let write = |block: &Block| match block {
        Block::Heading(title) => format!("<h2>{}</h2>\n", escaped(title)),
        Block::Paragraph(text) => paragraph("", text),
        Block::Verdict(text) => paragraph(" class=\"verdict\"", text),
        Block::Warning(text) => paragraph(" class=\"warning\"", text),
        Block::Table(content) => table(content),
        Block::List(items) => format!(
            "<ul>{}</ul>\n",
            items.iter().map(|it| format!("<li>{}</li>", escaped(it))).collect::<String>()
        ),
        Block::Findings(findings) => {
            format!("<ol>\n{}</ol>\n", findings.iter().map(finding).collect::<String>())
        }
        Block::Timeline(gpus) => gpus.iter().map(timeline).collect(),
        Block::Roofline(name, plot) => roofline(name, plot),
    };
    page(title, STYLE, &blocks.iter().map(write).collect::<String>())
}

fn paragraph(attributes: &str, text: &str) -> String {
    format!("<p{attributes}>{}</p>\n", escaped(text))
}

fn table(Table { columns, rows }: &Table) -> String {
    let row = |tag: &str, cells: &mut dyn Iterator<Item = &String>| {
        let cell = |(text, (_, is_text)): (&String, &(String, bool))| {
            format!("<{tag}{}>{}</{tag}>", if *is_text { "" } else { " class=\"number\"" }, escaped(text))
        };
        format!("<tr>{}</tr>\n", cells.zip(columns).map(cell).collect::<String>())
    };
    let body: String = rows.iter().map(|cells| row("td", &mut cells.iter())).collect();
    format!(
        "<div class=\"wide\"><table>\n{}{body}</table></div>\n",
        row("th", &mut columns.iter().map(|(title, _)| title))
    )
}

fn finding(finding: &Finding) -> String {
    let stake = finding.stake.as_ref().map(|stake| format!(" <mark>{} at stake</mark>", escaped(stake)));
    let place = finding.place.as_ref().map(|place| paragraph(" class=\"place\"", place));
    let lines: String = finding_lines(finding).map(|line| paragraph("", &line)).collect();
    format!(
        "<li><b>{}</b>{}\n{}{lines}</li>\n",
        escaped(&finding.title),
        stake.unwrap_or_default(),
        place.unwrap_or_default()
    )
}

fn timeline(gpu: &GpuTime) -> String {
    let parts = gpu.parts.iter().map(|part| {
        format!(
            "<span class=\"{0}\" title=\"{0}\" style=\"width:{1:.2}%\">{0}</span>",
            part.label,
            100.0 * part.fraction
        )
    });
    format!(
        "<div class=\"timeline\">{}</div>{}",
        parts.collect::<String>(),
        paragraph("", &timeline_line(gpu))
    )
}

fn roofline(name: &str, plot: &Roofline) -> String {
    let (x, y) = (|at: f64| 56.0 + 340.0 * at, |at: f64| 200.0 - 180.0 * at);
    let columns = plot.x_axis.ticks.iter().map(|(at, text)| {
        format!("<path class=\"rule\" d=\"M{0:.1} 20V200\"/><text x=\"{0:.1}\" y=\"216\" text-anchor=\"middle\">{text}</text>", x(*at))
    });
    let rows = plot.y_axis.ticks.iter().map(|(at, text)| {
        format!("<path class=\"rule\" d=\"M56 {0:.1}H396\"/><text x=\"50\" y=\"{0:.1}\" dy=\"4\" text-anchor=\"end\">{text}</text>", y(*at))
    });
    let series = plot.series.iter().enumerate().map(|(index, RooflineSeries { roof, point, label, .. })| {
        let line = roof.map(|[across, up]| format!("{:.1},{:.1}", x(across), y(up))).join(" ");
        format!(
            "<g class=\"series{index}\"><polyline points=\"{line}\"/><circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"5\"/>\
             <text x=\"394\" y=\"{:.1}\" dy=\"-5\" text-anchor=\"end\">{}</text></g>",
            x(point[0]),
            y(point[1]),
            y(roof[2][1]),
 escaped(label)
        )
    });
    let remarks = plot.series.iter().map(|series| &series.sentence).chain([&plot.note]);
    format!(
        "<figure><figcaption>{}</figcaption><svg viewBox=\"0 0 420 238\" role=\"img\">{}<text y=\"10\">{}</text>\
         <text x=\"226\" y=\"234\" text-anchor=\"middle\">{}</text></svg>{}</figure>\n",
        escaped(name),
        columns.chain(rows).chain(series).collect::<String>(),
        plot.y_axis.label,
        plot.x_axis.label,
        remarks.map(|remark| paragraph("", remark)).collect::<String>(),
    )
}
