//! A comparison as trueno-explain writes it, so that scripts made for that tool keep working.

use serde::Serialize;

use crate::present::report::format::stored_json;
use crate::present::report::plain_text::plain;
use crate::present::{KernelComparison, Measure, MetricComparison, Winner};

#[derive(Serialize)]
struct Report<'a> {
    report_a_name: &'a str,
    report_b_name: &'a str,
    metrics: Vec<Metric>,
    recommendation: String,
}

#[derive(Serialize)]
struct Metric {
    name: &'static str,
    value_a: f32,
    value_b: f32,
    winner: &'static str,
    notes: &'static str,
}

fn metric(metric: &MetricComparison) -> Option<Metric> {
    let (name, notes) = match metric.id {
        Measure::Registers => ("Register Count", "Lower is better (higher occupancy)"),
        Measure::Instructions => ("Instruction Count", "Lower is better (less work)"),
        Measure::OccupancyPct => ("Estimated Occupancy", "Higher is better (GPU utilization)"),
        Measure::Findings => ("Muda Warnings", "Lower is better (less waste)"),
        Measure::CoalescingPct => ("Memory Coalescing", "Higher is better (bandwidth efficiency)"),
        _ => return None,
    };
    let winner = match metric.winner {
        Some(Winner::Base) => "A",
        Some(Winner::New) => "B",
        Some(Winner::Tie) | None => "Tie",
    };
    let [value_a, value_b] =
        [metric.base, metric.new].map(|value| value.map_or(f32::NAN, |value| value as f32));
    Some(Metric { name, value_a, value_b, winner, notes })
}

fn report(pair: &KernelComparison) -> Report<'_> {
    let (names, [a, b]) = ([pair.base.name.as_str(), &pair.new.name], pair.votes());
    Report {
        report_a_name: names[0],
        report_b_name: names[1],
        metrics: pair.metrics.iter().filter_map(metric).collect(),
        recommendation: if a == b {
            "Both configurations are comparable".into()
        } else {
            format!("{} wins {} to {} metrics", names[usize::from(b > a)], a.max(b), a.min(b))
        },
    }
}

pub(in crate::present) fn json(pair: &KernelComparison) -> String {
    stored_json(&report(pair), 4)
}

pub(in crate::present) fn text(pair: &KernelComparison) -> String {
    let report = report(pair);
    let [a, b] = [report.report_a_name, report.report_b_name].map(plain);
    let row = |Metric { name, value_a, value_b, winner, .. }: &Metric| {
        let mark = match *winner {
            "A" => '◀',
            "B" => '▶',
            _ => '═',
        };
        format!("{name:<25} {value_a:>12.1} {value_b:>12.1} {mark:>6} {winner}\n")
    };
    format!(
        "╔══ Comparison: {a} vs {b} ══╗\n\n{:<25} {a:>12} {b:>12} {:>8}\n{}\n{}\n{}\n",
        "Metric",
        "Winner",
        "─".repeat(60),
        report.metrics.iter().map(row).collect::<String>(),
        plain(&report.recommendation),
    )
}
