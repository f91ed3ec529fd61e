//! The most that an input may hold, each far above real files. `docs/limits.md` lists them for users.

use crate::text::grouped;
use crate::{Error, ErrorCode, Result};

pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
}

pub(crate) const RECORD_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in one record" };
pub(crate) const NAME_BYTES: Limit = Limit { most: 256 << 10, what: "bytes in one name" };
pub(crate) const LAUNCHES: Limit = Limit { most: 10_000_000, what: "launches" };
pub(crate) const OPERATORS: Limit = Limit { most: 30_000_000, what: "operator events" };
pub(crate) const SAMPLES: Limit = Limit { most: 50_000_000, what: "counter samples" };
pub(crate) const DEVICES: Limit = Limit { most: 4096, what: "GPUs in one file" };
pub(crate) const PREAMBLE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes of other text above the data" };
pub(crate) const COLUMNS: Limit = Limit { most: 100_000, what: "columns in one table" };
pub(crate) const QUOTED_LINES: Limit = Limit { most: 256, what: "lines with quotes in one row" };
pub(crate) const REPORT_RESULT_BYTES: Limit =
    Limit { most: 512 << 20, what: "bytes for one kernel of an Nsight Compute report" };
pub(crate) const METRICS: Limit = Limit { most: 100_000, what: "different metrics" };
pub(crate) const METRIC_VALUES: Limit = Limit { most: 100_000_000, what: "metric values" };
pub(crate) const NCU_METRIC_VALUES: Limit =
    Limit { most: 30_000_000, what: "metric values from Nsight Compute" };
pub(crate) const DATABASE_BYTES: Limit = Limit { most: 1 << 30, what: "bytes in one SQLite database" };
pub(crate) const REPORT_BYTES: Limit = Limit { most: 256 << 20, what: "bytes in one JSON report" };
pub(crate) const REPORT_OBJECTS: Limit = Limit { most: 2_000_000, what: "objects in one JSON report" };
pub(crate) const CATALOGUE_BYTES: Limit = Limit { most: 32 << 20, what: "bytes in one catalogue file" };
pub(crate) const JSON_DEPTH: Limit = Limit { most: 128, what: "levels of nesting in JSON" };
pub(crate) const WRAPPERS: Limit = Limit { most: 4, what: "layers of compression" };
pub(crate) const EXPANSION: Limit = Limit { most: 500, what: "bytes unpacked for each byte of the file" };
/// Up to here, any ratio will do.
pub(crate) const FREELY_UNPACKED_BYTES: u64 = 256 << 20;

/// Whether a reader will take this JSON of ours. We write nothing that fails this.
pub(crate) fn check_report(json: &[u8]) -> Result<()> {
    REPORT_BYTES.check(json.len())?;
    REPORT_OBJECTS.check(json.iter().filter(|&&byte| byte == b'{').count())
}

impl Limit {
    #[inline]
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { self.refuse() }
    }

    #[cold]
    fn refuse(&self) -> Result<()> {
        let amount = match self.what.strip_prefix("bytes") {
            Some(rest) if self.most >= 1 << 20 => format!("{} MiB{rest}", grouped(self.most as u64 >> 20)),
            Some(rest) if self.most >= 1 << 10 => format!("{} KiB{rest}", self.most >> 10),
            _ => format!("{} {}", grouped(self.most as u64), self.what),
        };
        let message = format!("more than {amount}, which is the limit");
        Err(Error::new(ErrorCode::TooLarge, message))
    }
}
