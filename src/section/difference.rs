use serde::Serialize;

use super::ValueOrigin;
use super::units::number_text;
use super::value::MetricValue;
use crate::text::percent;

/// A row against the same metric of the baseline kernel, in the row's unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// The baseline's value.
    pub value: Option<MetricValue>,
    /// Ours minus the baseline's, where both are exact numbers.
    pub delta: Option<f64>,
    /// `null` from a baseline of 0.
    pub delta_pct: Option<f64>,
    /// Whether both values are exact and equal.
    pub is_same: bool,
    /// Such as "+12 (+5%)" or "same".
    pub text: String,
}

impl Difference {
    /// Upper bounds are shown side by side, since their difference says nothing.
    pub(super) fn between(
        ours: Option<&MetricValue>,
        baseline: Option<MetricValue>,
        origins: [Option<ValueOrigin>; 2],
    ) -> Self {
        let [is_ours_bound, is_baseline_bound] =
            origins.map(|origin| origin == Some(ValueOrigin::UpperBound));
        let is_exact = !is_ours_bound && !is_baseline_bound;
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
            (Some(MetricValue::Number(number)), None) => {
                format!("baseline: {}{}", if is_baseline_bound { "≤ " } else { "" }, number_text(*number))
            }
            (Some(MetricValue::Text(text)), None) => format!("baseline: {text}"),
        };
        Self { value: baseline, delta, delta_pct, is_same, text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_baseline_that_is_an_upper_bound_is_marked() {
        let (ours, baseline) = (MetricValue::Number(50.0), MetricValue::Number(100.0));
        let text = |origins: [ValueOrigin; 2]| {
            Difference::between(Some(&ours), Some(baseline.clone()), origins.map(Some)).text
        };
        assert_eq!(text([ValueOrigin::Computed, ValueOrigin::UpperBound]), "baseline: ≤ 100");
        assert_eq!(text([ValueOrigin::UpperBound, ValueOrigin::Computed]), "baseline: 100");
    }
}
