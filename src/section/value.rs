use serde::{Deserialize, Serialize};

/// A number in base units (nanoseconds, bytes, hertz, percent), or text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum MetricValue {
    /// A measurement.
    Number(f64),
    /// A value that is not a number, such as the name of a setting.
    Text(String),
}

impl MetricValue {
    /// The value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }
}
