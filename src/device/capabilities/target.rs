use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::{Error, Result};

/// An architecture id with AMD's two feature flags, as in `gfx90a:sramecc+:xnack-`.
///
/// As in rocRoller, a flag that is off cannot be told from one that is not stated.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Target {
    /// The name without flags, such as `gfx90a`.
    pub id: String,
    /// Whether code is compiled for error-correcting SRAM.
    pub sramecc: bool,
    /// Whether code is compiled to retry a memory access after a page fault.
    pub xnack: bool,
}

impl Target {
    pub(in crate::device) fn bare(id: &str) -> Self {
        Self { id: id.to_owned(), sramecc: false, xnack: false }
    }

    /// The flags that are on, as LLVM's `-mattr` takes them.
    pub fn llvm_features(&self) -> &'static str {
        match (self.xnack, self.sramecc) {
            (true, true) => "+xnack,+sramecc",
            (true, false) => "+xnack",
            (false, true) => "+sramecc",
            (false, false) => "",
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (id, flags) = name.split_once(':').unwrap_or((name, ""));
        if id.is_empty() || !id.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
            return Err(Error::invalid("target", format!("{name:?}"), "a name such as gfx90a:xnack+"));
        }
        // rocRoller prints `sramecc+xnack+` with no colon in between.
        let is_on = |flag| flags.split_inclusive([':', '+', '-']).any(|part| part == flag);
        Ok(Self { id: id.to_owned(), sramecc: is_on("sramecc+"), xnack: is_on("xnack+") })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sramecc = if self.sramecc { ":sramecc+" } else { "" };
        let xnack = if self.xnack { ":xnack+" } else { "" };
        write!(f, "{}{sramecc}{xnack}", self.id)
    }
}
