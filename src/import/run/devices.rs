//! Finds the agent or system file of each file of launches.

use super::file::{File, mixed_runs};
use crate::Result;
use crate::import::rocprof::provenance::WORKLOAD;
use crate::profile::Warnings;

/// What the files of its run start with: `out/17_` for `out/17_agent_info.csv`.
fn stem(list: &File) -> &str {
    let path = list.path();
    let folder = path.rfind(['/', '\\']).map_or(0, |at| at + 1);
    &path[..["agent_info", "sysinfo"].iter().find_map(|kind| path.rfind(kind)).unwrap_or(folder).max(folder)]
}

/// Returns the names of the lists that fit no file.
pub(super) fn name_gpus(
    files: &mut [File],
    lists: Vec<File>,
    warnings: &mut Warnings,
) -> Result<Vec<String>> {
    if !files.iter().any(File::is_from_rocprof) {
        return Ok(lists.iter().map(File::label).collect());
    }
    for file in files.iter_mut().filter(|file| file.is_from_rocprof()) {
        let closeness = |list: &File| {
            let stem = stem(list);
            (file.name.is_none() || file.path().starts_with(stem))
                .then_some(stem.len() * usize::from(file.name.is_some()))
        };
        let best = lists.iter().map(closeness).max().flatten();
        let mut closest = lists.iter().filter(|list| closeness(list) == best);
        let Some(list) = closest.next() else { continue };
        let gpus = &list.profile.part.listed_gpus;
        match closest.find(|rival| rival.profile.part.listed_gpus != *gpus) {
            Some(rival) if best.is_some() => {
                return Err(mixed_runs(list, rival, "they describe different GPUs"));
            }
            Some(_) => continue,
            None => file.profile.name_gpus(gpus, best.is_some()),
        }
        if list.profile.provenance == WORKLOAD && best.is_some() {
            file.profile.provenance = WORKLOAD;
        }
    }
    lists.into_iter().for_each(|list| warnings.append(list.profile.warnings));
    Ok(Vec::new())
}
