//! The formats of AMD's profilers. All of them run kernels one at a time while they record counters.

use crate::profile::{Execution, Provenance};

pub(in crate::import) const V1_CSV: Provenance = of("rocprof-v1-csv", "rocprof");
pub(in crate::import) const V1_JSON: Provenance = of("rocprof-v1-json", "rocprof");
pub(in crate::import) const V2_CSV: Provenance = of("rocprofv2-csv", "rocprofv2");
pub(in crate::import) const V3_CSV: Provenance = of("rocprofv3-csv", "rocprofv3");
pub(in crate::import) const V3_JSON: Provenance = of("rocprofv3-json", "rocprofv3");
pub(in crate::import) const V3_PERFETTO: Provenance = of("rocprofv3-pftrace", "rocprofv3");
pub(in crate::import) const ROCPD: Provenance = of("rocpd-sqlite", "rocprofv3");
pub(in crate::import) const WORKLOAD: Provenance = of("rocprofiler-compute", "rocprofiler");

const fn of(format: &'static str, tool: &'static str) -> Provenance {
    Provenance::new(format, tool, Execution::SerialisedToCount)
}

/// Whether one of these tools recorded it. They number GPUs alike, so their files can complete each other.
pub(in crate::import) fn is_from_rocprof(provenance: &Provenance) -> bool {
    [V1_CSV, V2_CSV, V3_CSV, WORKLOAD].iter().any(|known| known.tool == provenance.tool)
}
