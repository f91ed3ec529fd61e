//! Our own JSON: a saved report, or a whole rank on its way from the Worker that read it to the one that joins the
//! run. Both hold the stored form of a profile under `run`. The rest of a report is for people and their scripts.

mod version1;

use serde::{Deserialize, Serialize};

use super::kineto;
use super::reader::Format;
use super::whole_json::{self, WholeJson};
use crate::limits::check_report;
use crate::profile::{Execution, Profile, Provenance, STORED_VERSION, StoredProfile};
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format = whole_json::format::<SavedReport>();

struct SavedReport;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    schema_version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    schema_version: u32,
    #[serde(default)]
    is_whole_rank: bool,
    run: StoredProfile,
}

impl WholeJson for SavedReport {
    const PROVENANCE: Provenance = Provenance::new("warplens-report", "", Execution::Normal);
    const DESCRIPTION: &str = "warplens report";
    const KEYS: &[&str] = &["recordCount", "firstLaunch", "isWholeRank"];

    fn read(json: &str, profile: &mut Profile) -> Result<()> {
        match Self::parse::<Version>(json)?.schema_version {
            ..=1 => Self::parse::<version1::Report>(json)?.migrate(profile),
            STORED_VERSION => {
                let Envelope { is_whole_rank, run, .. } = Self::parse(json)?;
                *profile = run.into_profile(profile.catalogue.clone())?;
                let opened_as = if is_whole_rank { kineto::PROVENANCE } else { Self::PROVENANCE };
                profile.provenance.format = opened_as.format;
                Ok(())
            }
            later => {
                let message = format!("This report has format version {later}, and needs a later warplens.");
                Err(Error::new(ErrorCode::Malformed, message))
            }
        }
    }
}

/// A PyTorch trace as bytes that are quick to read again. It is `None` for a trace that is too large for that, and
/// for any other format, whose files may need each other. Whoever joins the run then reads the file itself.
pub(crate) fn pack(profile: Profile) -> Option<Vec<u8>> {
    let run = (profile.provenance.format == kineto::PROVENANCE.format).then(|| profile.into())?;
    let bytes =
        serde_json::to_vec(&Envelope { schema_version: STORED_VERSION, is_whole_rank: true, run }).ok()?;
    check_report(&bytes).is_ok().then_some(bytes)
}
