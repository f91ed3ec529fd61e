use serde::Serialize;

use super::units::number_text;
use crate::profile::MetricValue;
use crate::text::percent;

/// A row against the same metric of the baseline kernel, in the row's unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// The baseline's.
    pub value: Option<MetricValue>,
    /// Ours minus the baseline's, where both are exact numbers.
    pub delta: Option<f64>,
    /// `null` from a baseline of 0.
    pub delta_pct: Option<f64>,
    pub is_same: bool,
    pub text: String,
}

impl Difference {
    /// Upper bounds are shown side by side, since their difference says nothing.
    pub(super) fn between(ours: Option<&MetricValue>, baseline: Option<MetricValue>, is_exact: bool) -> Self {
        let numbers = ours.and_then(MetricValue::number).zip(baseline.as_ref().and_then(MetricValue::number));
        let numbers = numbers.filter(|_| is_exact);
        let delta = numbers.map(|(ours, base)| ours - base);
        let delta_pct =
            numbers.filter(|(_, base)| *base != 0.0).map(|(ours, base)| 100.0 * (ours - base) / base.abs());
        let is_same = is_exact && ours == baseline.as_ref();
        let text = match (&baseline, delta) {
            (None, _) => "not in the baseline".to_owned(),
            _ if is_same => "same".to_owned(),
            (_, Some(delta)) => {
                let sign = if delta < 0.0 { '−' } else { '+' };
                let relative =
                    delta_pct.map_or("from 0".to_owned(), |pct| format!("{sign}{}", percent(pct.abs())));
                format!("{sign}{} ({relative})", number_text(delta.abs()))
            }
            (Some(MetricValue::Number(number)), None) => format!("baseline: {}", number_text(*number)),
            (Some(MetricValue::Text(text)), None) => format!("baseline: {text}"),
        };
        Self { value: baseline, delta, delta_pct, is_same, text }
    }
}
