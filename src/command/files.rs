//! From the paths that the user gave to an open profile.

use super::host::{Host, RankReading, RunFile};
use super::{nsys, refusal};
use crate::Result;
use crate::engine::Session;

/// A smaller file is read before a thread has started.
const WORTH_A_THREAD_BYTES: u64 = 4 << 20;

/// Opens files and folders as one run. `-` is standard input.
pub(super) async fn open(host: &Host, paths: &[String], device: Option<&str>) -> Result<Session> {
    let files = nsys::export_reports(host, files_at(host, paths).await?).await?;
    let large_files = files.iter().filter(|file| file.size > Some(WORTH_A_THREAD_BYTES)).count();
    let ranks = if large_files > 1 { RankReading::InThreads } else { RankReading::InTurn };
    host.open(files, device, ranks).await
}

/// A folder stands for all files under it that are not hidden, in the order of their names.
async fn files_at(host: &Host, paths: &[String]) -> Result<Vec<RunFile>> {
    let (mut files, mut waiting) = (Vec::new(), paths.iter().rev().cloned().collect::<Vec<_>>());
    while let Some(path) = waiting.pop() {
        if path == "-" {
            files.push(RunFile { name: "standard input".into(), path: None, size: None });
            continue;
        }
        let missing = || refusal(format!("{path}: there is no such file or folder"));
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
