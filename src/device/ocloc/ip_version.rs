use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The version of Intel's graphics IP: `architecture.release.revision`, packed into 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
#[serde(into = "String", try_from = "String")]
pub struct IpVersion(u32);

const ARCHITECTURE_SHIFT: u32 = 22;
const RELEASE_SHIFT: u32 = 14;
const MAX_ARCHITECTURE: u32 = 0x3ff;
const MAX_RELEASE: u32 = 0xff;
const MAX_REVISION: u32 = 0x3f;

impl IpVersion {
    /// `None` if a part does not fit its bits.
    pub fn new(architecture: u32, release: u32, revision: u32) -> Option<Self> {
        (architecture <= MAX_ARCHITECTURE && release <= MAX_RELEASE && revision <= MAX_REVISION)
            .then_some(Self(architecture << ARCHITECTURE_SHIFT | release << RELEASE_SHIFT | revision))
    }

    /// From the 32-bit form that ocloc's files use.
    pub fn from_packed(packed: u32) -> Self {
        Self(packed)
    }

    /// The 32-bit form that ocloc's files use.
    pub fn packed(self) -> u32 {
        self.0
    }

    /// The first part: 12 in `12.55.8`.
    pub fn architecture(self) -> u32 {
        self.0 >> ARCHITECTURE_SHIFT
    }

    /// The second part: 55 in `12.55.8`.
    pub fn release(self) -> u32 {
        self.0 >> RELEASE_SHIFT & MAX_RELEASE
    }

    /// The third part: 8 in `12.55.8`.
    pub fn revision(self) -> u32 {
        self.0 & MAX_REVISION
    }

    /// Whether the two differ in revision at most.
    pub(super) fn is_same_release(self, other: Self) -> bool {
        self.0 >> RELEASE_SHIFT == other.0 >> RELEASE_SHIFT
    }
}

/// Takes the dotted form, or the packed one in decimal or with `0x`.
impl FromStr for IpVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts: Option<Vec<u32>> = text.split('.').map(parse_number).collect();
        match parts.as_deref() {
            Some(&[packed]) => Some(Self(packed)),
            Some(&[architecture, release, revision]) => Self::new(architecture, release, revision),
            _ => None,
        }
        .ok_or_else(|| Error::invalid("IP version", text, "a form such as 12.55.8 or 0x30dc008"))
    }
}

fn parse_number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

impl fmt::Display for IpVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.architecture(), self.release(), self.revision())
    }
}

impl From<IpVersion> for String {
    fn from(version: IpVersion) -> Self {
        version.to_string()
    }
}

impl TryFrom<String> for IpVersion {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
