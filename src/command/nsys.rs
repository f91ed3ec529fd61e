//! Nsight Systems' reports have a private format. Where the user has `nsys`, it turns them into databases for us.

use foldhash::HashSet;

use super::host::{Host, HostCall, ProgramResult, RunFile};
use super::refusal;
use crate::Result;

/// Of what a failed export printed, the end says why.
const QUOTED_CHARACTERS: usize = 500;

/// The name without its extension, if the file is a report.
fn report_stem(file: &RunFile) -> Option<&str> {
    let (stem, extension) = file.name.rsplit_once('.')?;
    ["nsys-rep", "qdrep"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// The same files, but with each report exported to a temporary folder. A report is left out if its export is among
/// the files, and stays as it is without `nsys`, so that the importer says how to convert it.
pub(super) async fn export_reports(host: &Host, mut files: Vec<RunFile>) -> Result<Vec<RunFile>> {
    let names: HashSet<_> = files.iter().map(|file| file.name.clone()).collect();
    files.retain(|file| report_stem(file).is_none_or(|stem| !names.contains(&format!("{stem}.sqlite"))));
    if files.iter().all(|file| report_stem(file).is_none()) {
        return Ok(files);
    }
    let Some(nsys) = host.ask::<Option<String>>(HostCall::FindProgram { name: "nsys" }).await? else {
        return Ok(files);
    };
    for (index, file) in files.iter_mut().enumerate() {
        if report_stem(file).is_some() {
            let output = host.ask(HostCall::TemporaryPath { name: format!("{index}.sqlite") }).await?;
            *file = export(host, &nsys, &file.name, output).await?;
        }
    }
    Ok(files)
}

async fn export(host: &Host, nsys: &str, report: &str, output: String) -> Result<RunFile> {
    host.warn(format!(
        "Exporting {report} with {nsys} to a temporary folder. To do that only once, run: nsys export --type sqlite {report}"
    ))
    .await?;
    // A relative path that begins with a dash would be taken for a flag.
    let input = host.look(report).await?.map(|entry| entry.absolute_path).unwrap_or_default();
    let args = ["export", "--type", "sqlite", "--output", &output, &input].map(str::to_owned).into();
    let result: ProgramResult = host.ask(HostCall::RunProgram { path: nsys.into(), args }).await?;
    match host.look(&output).await? {
        Some(entry) if result.is_success => {
            Ok(RunFile { name: report.into(), path: Some(output), size: entry.size })
        }
        _ => {
            let said = result.output.split_whitespace().collect::<Vec<_>>().join(" ");
            let start = said.char_indices().rev().nth(QUOTED_CHARACTERS - 1).map_or(0, |(at, _)| at);
            Err(refusal(format!(
                "{report}: nsys could not export this report. It must be at least as new as the one that recorded it. It said: {}",
                if said.is_empty() { "nothing" } else { &said[start..] }
            )))
        }
    }
}
