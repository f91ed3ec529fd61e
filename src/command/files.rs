//! From the paths that the user gave to an open profile.

use super::host::{Host, HostCall, Outcome, RankReading, RunFile, wrong_outcome};
use super::{nsys, refusal};
use crate::engine::Session;
use crate::import::Detail;
use crate::{ErrorCode, Result};

/// A smaller file is read before a thread has started.
const WORTH_A_THREAD_BYTES: u64 = 4 << 20;
/// With more files than this, only the summary of each rank is kept, as their launches might not fit in memory.
const MOST_WHOLE_RANKS: usize = 32;

/// What the user has said of the files, beyond their paths.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading<'a> {
    pub device: Option<&'a str>,
    pub detail: Option<Detail>,
    /// Whether to keep only the summary of each rank. Default: the number of files decides.
    pub summarise: Option<bool>,
}

/// Opens files and folders as one run. `-` is standard input.
pub(super) async fn open(host: &Host, paths: &[String], reading: Reading<'_>) -> Result<Session> {
    match read(host, paths, reading).await? {
        Outcome::Profile(session) => Ok(*session),
        _ => Err(wrong_outcome("a profile")),
    }
}

/// Has the launcher read them.
pub(super) async fn read(
    host: &Host,
    paths: &[String],
    Reading { device, detail, summarise }: Reading<'_>,
) -> Result<Outcome> {
    let files = nsys::export_reports(host, files_at(host, paths).await?).await?;
    let open = |ranks| {
        host.call(HostCall::Open { files: files.clone(), device: device.map(str::to_owned), detail, ranks })
    };
    // A pipe could not be read a second time.
    if summarise.unwrap_or(files.len() > MOST_WHOLE_RANKS && files.iter().all(|file| file.size.is_some())) {
        match open(RankReading::Summarised).await {
            // Two traces of one rank still add up, where their summaries do not.
            Err(error) if error.code == ErrorCode::MixedRuns && summarise.is_none() => {}
            result => return result,
        }
    }
    let large_files = files.iter().filter(|file| file.size > Some(WORTH_A_THREAD_BYTES)).count();
    open(if large_files > 1 { RankReading::InThreads } else { RankReading::InTurn }).await
}

/// A folder stands for all files under it that are not hidden, in the order of their names.
async fn files_at(host: &Host, paths: &[String]) -> Result<Vec<RunFile>> {
    let (mut files, mut waiting) = (Vec::new(), paths.iter().rev().cloned().collect::<Vec<_>>());
    while let Some(path) = waiting.pop() {
        if path == "-" {
            files.push(RunFile { name: "standard input".into(), path: None, size: None });
            continue;
        }
        let missing = || {
            let hint = if path.contains('*') {
                ", and patterns are not expanded: give the folder or the files"
            } else {
                ""
            };
            refusal(format!("{path}: there is no such file or folder{hint}"))
        };
        let entry = host.look(&path).await?.ok_or_else(missing)?;
        match entry.children {
            Some(mut children) => {
                children.retain(|(name, _)| !name.starts_with('.'));
                children.sort();
                waiting.extend(children.into_iter().rev().map(|(_, path)| path));
            }
            None => files.push(RunFile { name: path.clone(), path: Some(path), size: entry.size }),
        }
    }
    Ok(files)
}
