//! The most that an input may hold, each far above real files. `docs/limits.md` lists them for users.

use crate::text::grouped;
use crate::{Error, ErrorCode, Result};

pub(crate) struct Limit {
    pub most: usize,
    unit: Unit,
    /// What follows the amount in a message.
    what: &'static str,
    /// What the user can do about it, as a sentence.
    advice: Option<&'static str>,
}

enum Unit {
    Count,
    Bytes,
}

const LIGHTER: &str = "Its kernels alone may fit: read it with the detail `kernels`.";

pub(crate) const RECORD_BYTES: Limit = Limit::bytes(64 << 20, "in one record");
pub(crate) const NAME_BYTES: Limit = Limit::bytes(256 << 10, "in one name");
pub(crate) const LAUNCHES: Limit = Limit::count(10_000_000, "launches");
pub(crate) const HOST_SPANS: Limit =
    Limit::count(60_000_000, "operators, annotations and Python frames").with_advice(LIGHTER);
pub(crate) const HOST_CALLS: Limit =
    Limit::count(20_000_000, "runtime calls, backward arrows or allocations").with_advice(LIGHTER);
pub(crate) const THREADS: Limit = Limit::count(1_000_000, "host threads");
/// Past these two, spans are left out with a warning.
pub(crate) const CALL_DEPTH: Limit = Limit::count(1024, "spans inside each other");
pub(crate) const CALL_PATHS: Limit = Limit::count(4_000_000, "different call paths");
pub(crate) const SAMPLES: Limit = Limit::count(50_000_000, "counter samples");
pub(crate) const DEVICES: Limit = Limit::count(4096, "GPUs in one file");
pub(crate) const MERGED_DEVICES: Limit = Limit::count(16_384, "GPUs in one saved report");
pub(crate) const PREAMBLE_BYTES: Limit = Limit::bytes(16 << 20, "of other text above the data");
pub(crate) const COLUMNS: Limit = Limit::count(100_000, "columns in one table");
pub(crate) const QUOTED_LINES: Limit = Limit::count(256, "lines with quotes in one row");
pub(crate) const REPORT_RESULT_BYTES: Limit =
    Limit::bytes(512 << 20, "for one kernel of an Nsight Compute report");
pub(crate) const METRICS: Limit = Limit::count(100_000, "different metrics");
pub(crate) const METRIC_VALUES: Limit = Limit::count(100_000_000, "metric values");
pub(crate) const NCU_METRIC_VALUES: Limit = Limit::count(30_000_000, "metric values from Nsight Compute");
/// Past these five, a report opens without some of its source lines.
pub(crate) const NCU_INSTRUCTION_VALUES: Limit = Limit::count(40_000_000, "figures for single instructions");
pub(crate) const NCU_MODULE_BYTES: Limit =
    Limit::bytes(512 << 20, "of compiled code in one Nsight Compute report");
pub(crate) const INSTRUCTIONS: Limit = Limit::count(1_000_000, "instructions in one kernel");
pub(crate) const LINE_ROWS: Limit = Limit::count(8_000_000, "rows in the line table of one module");
pub(crate) const LINE_FILES: Limit = Limit::count(10_000, "source files in one module");
pub(crate) const SOURCE_BYTES: Limit = Limit::bytes(16 << 20, "in one source file");
pub(crate) const DATABASE_BYTES: Limit =
    Limit::bytes(1 << 30, "of SQLite databases that are compressed, archived or piped");
pub(crate) const PLANE_BYTES: Limit = Limit::bytes(1 << 30, "for one GPU of an XLA profile");
pub(crate) const MODULE_BYTES: Limit =
    Limit::bytes(512 << 20, "in one cubin, code object or compressed bundle");
pub(crate) const COMPILED_KERNELS: Limit = Limit::count(1_000_000, "compiled kernels, counting each target");
pub(crate) const COMPILED_NAME_BYTES: Limit =
    Limit::bytes(256 << 20, "of kernels' names in one compiled file");
pub(crate) const TARGETS: Limit = Limit::count(256, "targets in one compiled file");
pub(crate) const MEMBERS: Limit = Limit::count(100_000, "files in one archive");
pub(crate) const TABLES: Limit = Limit::count(4096, "tables of kernels in one log");
pub(crate) const TASKS: Limit = Limit::count(4096, "labelled tasks in one log");
pub(crate) const TREE_DEPTH: Limit = Limit::count(256, "levels in a Proton tree");
pub(crate) const REPORT_BYTES: Limit = Limit::bytes(256 << 20, "in one JSON report");
pub(crate) const REPORT_OBJECTS: Limit = Limit::count(2_000_000, "objects in one JSON report");
pub(crate) const CATALOGUE_BYTES: Limit = Limit::bytes(32 << 20, "in one catalogue file");
pub(crate) const JSON_DEPTH: Limit = Limit::count(128, "levels of nesting in JSON");
pub(crate) const WRAPPERS: Limit = Limit::count(4, "layers of compression or archives");
pub(crate) const EXPANSION: Limit = Limit::count(500, "bytes unpacked for each byte of the file");
/// Up to here, any ratio will do.
pub(crate) const FREELY_UNPACKED_BYTES: u64 = 256 << 20;

/// Whether a reader will take this JSON of ours. We write nothing that fails this.
pub(crate) fn check_report(json: &[u8]) -> Result<()> {
    REPORT_BYTES.check(json.len())?;
    REPORT_OBJECTS.check(json.iter().filter(|&&byte| byte == b'{').count())
}

impl Limit {
    const fn count(most: usize, what: &'static str) -> Self {
        Self { most, unit: Unit::Count, what, advice: None }
    }

    const fn bytes(most: usize, what: &'static str) -> Self {
        Self { most, unit: Unit::Bytes, what, advice: None }
    }

    const fn with_advice(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    #[inline]
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { self.refuse() }
    }

    #[cold]
    fn refuse(&self) -> Result<()> {
        let most = self.most as u64;
        let amount = match self.unit {
            Unit::Count => grouped(most),
            Unit::Bytes if most >= 1 << 20 => format!("{} MiB", grouped(most >> 20)),
            Unit::Bytes => format!("{} KiB", most >> 10),
        };
        let advice = self.advice.map(|advice| format!(". {advice}")).unwrap_or_default();
        let message = format!("more than {amount} {}, which is the limit{advice}", self.what);
        Err(Error::new(ErrorCode::TooLarge, message))
    }
}
