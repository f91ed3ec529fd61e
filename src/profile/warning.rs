use serde::{Deserialize, Serialize};

use crate::text::counted;

/// The kind of a warning, for programs to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningCode {
    /// The file is valid, but has no GPU kernels.
    NoKernels,
    /// The file ends too early.
    Truncated,
    /// Parts of the file could not be read.
    Damaged,
    /// The profiler left out work, or recorded it in a form that we do not read.
    Incomplete,
    /// The file rounds values that results depend on.
    Rounded,
    /// Launches whose duration is unknown.
    NoDuration,
    /// Launches whose sizes are unknown.
    NoLaunchShape,
    /// The profile does not say which GPU ran it.
    UnknownDevice,
    /// The GPU was not named for these launches, but the profile lists only one model.
    AssumedDevice,
    /// The user chose a GPU, but the profile names its own.
    DeviceIgnored,
    /// Files that may not belong together were added up.
    RepeatedRank,
    /// Several files were found to hold the same launches.
    Joined,
    /// Some of the host's events are damaged, so places in the code may be missing. Kernel times are not affected.
    HostActivity,
    /// Files or records that were left out.
    Unused,
    /// Times that cannot be true were made unknown or cut short, or are in doubt.
    ImpossibleTimes,
    /// Compiled kernels that are not linked yet, so that their figures may still grow.
    Unlinked,
}

impl WarningCode {
    /// Whether a part of the file is lost.
    pub(crate) fn is_damage(self) -> bool {
        matches!(self, Self::Truncated | Self::Damaged)
    }
}

/// Something that the reader of the numbers should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Warning {
    /// Its kind.
    pub code: WarningCode,
    /// What happened, and what it means for the numbers.
    pub message: String,
    /// How many records, launches or devices it concerns.
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    /// Does nothing for a count of 0, and adds the count to an equal warning.
    pub fn add(&mut self, code: WarningCode, message: impl Into<String>, count: u64) {
        let message = message.into();
        match self.0.iter_mut().find(|warning| warning.code == code && warning.message == message) {
            Some(warning) => warning.count += count,
            None if count > 0 => self.0.push(Warning { code, message, count }),
            None => {}
        }
    }

    /// For a report that was saved without some of its profile's kernels or launches.
    pub fn add_partial_report(&mut self, kernels: u64, launches: u64) {
        let message = format!(
            "This report was saved with a filter or a limit, and lacks {} and {}.",
            counted(kernels, "kernel", "kernels"),
            counted(launches, "launch", "launches")
        );
        self.add(WarningCode::Truncated, message, kernels.max(launches));
    }

    pub fn append(&mut self, other: Warnings) {
        other.0.into_iter().for_each(|warning| self.add(warning.code, warning.message, warning.count));
    }

    pub fn has(&self, code: WarningCode) -> bool {
        self.0.iter().any(|warning| warning.code == code)
    }

    pub fn has_damage(&self) -> bool {
        self.0.iter().any(|warning| warning.code.is_damage())
    }

    pub fn remove(&mut self, code: WarningCode) {
        self.0.retain(|warning| warning.code != code);
    }

    /// Those of an attached profile that still matter to the values taken from it.
    pub fn about_damage(mut self) -> Self {
        self.0.retain(|warning| warning.code.is_damage());
        self.name_files(|_| "The attached profile".into());
        self
    }

    /// Puts before each message the files that `name` gives for it.
    pub fn name_files(&mut self, name: impl Fn(&Warning) -> String) {
        self.0.iter_mut().for_each(|it| it.message = format!("{}: {}", name(it), it.message));
    }

    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|warning| warning.message.as_str())
    }

    pub fn into_vec(self) -> Vec<Warning> {
        self.0
    }
}
