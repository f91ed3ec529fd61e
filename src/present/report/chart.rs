//! The occupancy chart: one HTML file with no script and nothing to fetch.

use super::page::{escaped, page};
use crate::occupancy::{Control, Curve};
use crate::present::{DeviceInfo, Fact, OccupancyView};
use crate::text::{grouped, percent};

const STYLE: &str = include_str!("chart.css");
const LEFT: f64 = 44.0;
const RIGHT: f64 = 344.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 162.0;

/// One calculation as a page of HTML, with its curves and limits.
pub fn occupancy_chart(
    title: &str,
    view: &OccupancyView,
    controls: &[Control],
    device: &DeviceInfo,
) -> String {
    let table = |caption: &str, rows: Vec<[String; 2]>| {
        let row = |[label, text]: &[String; 2]| {
            format!("<tr><th>{}</th><td>{}</td></tr>", escaped(label), escaped(text))
        };
        format!(
            "<table><caption>{}</caption>{}</table>\n",
            escaped(caption),
            rows.iter().map(row).collect::<String>()
        )
    };
    let pair = |fact: &Fact| [fact.label.clone(), fact.text.clone()];
    let number = |value: Option<u32>| value.map_or("unknown".into(), grouped);
    let used = controls.iter().map(|control| {
        [control.label.clone(), format!("{} (at most {})", number(control.value), grouped(control.max))]
    });
    let limits = view
        .bars
        .iter()
        .map(|bar| [bar.label.clone(), number(bar.blocks) + if bar.is_limiting { " (limits)" } else { "" }]);
    let tables = [
        table("Device", device.facts.iter().map(|each| pair(&each.fact)).collect()),
        table("Kernel", used.chain(view.figures.iter().map(pair)).collect()),
        table(&view.bars_title, limits.collect()),
    ];
    let remarks = view
        .explanation
        .iter()
        .chain(&view.result.notes)
        .chain(view.advice.cliffs.iter().map(|cliff| &cliff.message));
    let at_most = if view.result.is_upper_bound { "at most " } else { "" };
    let body = format!(
        "<p>Occupancy on {}: {at_most}<b>{}</b></p>\n\
         <div>\n{}</div>\n<ul>{}</ul>\n<div>\n{}</div>\n",
        escaped(&device.name),
        escaped(&percent(view.result.occupancy_pct)),
        view.advice.curves.iter().map(plot).collect::<String>(),
        remarks.map(|remark| format!("<li>{}</li>", escaped(remark))).collect::<String>(),
        tables.concat(),
    );
    page(title, STYLE, &body)
}

fn plot(curve: &Curve) -> String {
    let end = curve.points.last().map_or(1, |point| point.value).max(1);
    let x = |value: u32| LEFT + (RIGHT - LEFT) * f64::from(value.min(end)) / f64::from(end);
    let y = |pct: f64| BOTTOM - (BOTTOM - TOP) * pct / 100.0;
    let rules = [0.0, 25.0, 50.0, 75.0, 100.0].map(|pct| {
        format!("<path class=\"rule\" d=\"M{LEFT} {0}H{RIGHT}\"/><text x=\"38\" y=\"{0}\" dy=\"4\" text-anchor=\"end\">{pct}%</text>", y(pct))
    });
    let ticks = [0, 1, 2, 3, 4].map(|quarter| end / 4 * quarter).map(|value| {
        format!("<text x=\"{:.1}\" y=\"180\" text-anchor=\"middle\">{}</text>", x(value), grouped(value))
    });
    let steps: String = curve
        .points
        .iter()
        .map(|point| format!("V{:.1}H{:.1}", y(point.occupancy_pct), x(point.value)))
        .collect();
    let mark = curve.current.map(|point| {
        format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"5\"/>", x(point.value), y(point.occupancy_pct))
    });
    let value = curve.current.map_or("unknown".into(), |point| grouped(point.value));
    let (class, flag) = if curve.is_limiting { (" class=\"limiting\"", " (limits)") } else { ("", "") };
    format!(
        "<figure{class}><figcaption>{}: {value}{flag}</figcaption><svg viewBox=\"0 0 370 186\" role=\"img\">{}{}\
         <path class=\"curve\" d=\"M{LEFT} {BOTTOM}{steps}V{BOTTOM}\"/>{}</svg></figure>\n",
        escaped(&curve.label),
        rules.concat(),
        ticks.concat(),
        mark.unwrap_or_default(),
    )
}
