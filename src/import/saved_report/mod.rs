//! Our own JSON: a saved report, or a whole rank on its way from the Worker that read it to the one that joins the
//! run. Both hold the stored form of a profile under `run`. The rest of a report is for people and their scripts.

mod version1;

use std::io::{Read, read_to_string};
use std::sync::Arc;

use flate2::Compression;
use flate2::bufread::{GzDecoder, GzEncoder};
use serde::{Deserialize, Serialize};

use super::kineto;
use super::reader::Format;
use super::whole_json::{self, WholeJson};
use crate::device::Catalogue;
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
    /// Only [`pack`] writes this: true for a whole trace, false for its summary.
    is_whole_rank: Option<bool>,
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
                let opened_as = if is_whole_rank.is_some() { kineto::PROVENANCE } else { Self::PROVENANCE };
                profile.provenance.format = opened_as.format;
                profile.provenance.is_summarised_trace = is_whole_rank == Some(false);
                Ok(())
            }
            later => {
                let message = format!("This report has format version {later}, and needs a later warplens.");
                Err(Error::new(ErrorCode::Malformed, message))
            }
        }
    }
}

/// Only a PyTorch trace can. The files of any other format may need each other.
pub(crate) fn can_be_packed(profile: &Profile) -> bool {
    profile.provenance.format == kineto::PROVENANCE.format
}

/// A rank or its summary, as bytes that are quick to read again. It is `None` for one that is too large for that.
/// Whoever joins the run then reads the file itself.
pub(crate) fn pack(profile: Profile) -> Option<Vec<u8>> {
    let is_whole_rank = profile.summary.is_none();
    let envelope =
        Envelope { schema_version: STORED_VERSION, is_whole_rank: Some(is_whole_rank), run: profile.into() };
    let json = serde_json::to_vec(&envelope).ok().filter(|json| check_report(json).is_ok())?;
    // A host holds the summaries of all ranks at once.
    Some(if is_whole_rank { json } else { gzip(&json) })
}

/// A saved report that was read, and put aside in a tenth of the memory.
pub(super) struct Shelved {
    /// The stored form leaves a part of this out.
    provenance: Provenance,
    bytes: Vec<u8>,
}

impl Shelved {
    pub fn of(profile: Profile) -> Self {
        let provenance = profile.provenance.clone();
        let json =
            serde_json::to_vec(&StoredProfile::from(profile)).expect("the stored form has only text keys");
        Self { provenance, bytes: gzip(&json) }
    }

    pub fn open(self, catalogue: Arc<Catalogue>) -> Result<Profile> {
        let json = read_to_string(GzDecoder::new(&*self.bytes)).expect("we compressed this text ourselves");
        let mut profile = SavedReport::parse::<StoredProfile>(&json)?.into_profile(catalogue)?;
        profile.provenance = self.provenance;
        Ok(profile)
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::new(2)).read_to_end(&mut packed).expect("memory can always be read");
    packed.shrink_to_fit();
    packed
}
