//! Sections are data: which metrics to show, under what labels, in which units.

mod declaration;
mod difference;
mod registry;
mod render;
mod units;
mod value;

pub use declaration::{Aggregation, Importance, Row, Section, Table, Text};
pub use difference::Difference;
pub use registry::SectionRegistry;
pub(crate) use render::{Reading, Readings, Renderer};
pub use render::{RowView, SectionView, TableView, ValueOrigin};
#[cfg(feature = "profiles")]
pub(crate) use units::unit_of_id;
pub use value::MetricValue;
