//! Makes one profile of the files of one run.

use std::collections::BTreeSet;

use crate::profile::{Profile, WarningCode};
use crate::{Error, Result};

pub(super) struct File {
    pub name: Option<String>,
    pub profile: Profile,
}

pub(super) fn combine(files: Vec<File>) -> Result<Profile> {
    let is_alone = files.len() == 1;
    let mut ranks = BTreeSet::new();
    let mut whole: Option<Profile> = None;
    for File { name, mut profile } in files {
        if profile.gpus.first().is_some_and(|gpu| !ranks.insert(gpu.rank)) {
            let message =
                "It is not another rank of the files before it, yet its kernels were added to theirs.";
            profile.warnings.add(WarningCode::RepeatedRank, message, 1);
        }
        if let Some(name) = name.filter(|_| !is_alone) {
            profile.warnings.name_file(&name);
        }
        match &mut whole {
            Some(whole) => whole.append(profile)?,
            None => whole = Some(profile),
        }
    }
    whole.ok_or_else(|| Error::invalid("source", "no file", "at least one"))
}
