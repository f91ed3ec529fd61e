//! XLA's two formats.

use crate::profile::{Execution, Provenance};

pub(in crate::import) const XPLANE: Provenance = Provenance::new("xla-xplane", "xla", Execution::Normal);
pub(in crate::import) const JSON: Provenance = Provenance::new("xla-json", "xla", Execution::Normal);
