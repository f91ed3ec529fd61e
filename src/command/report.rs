//! `warplens report`.

use std::slice;

use clap::Args;

use super::flags::{Catalogues, Output, named, whole_number};
use super::host::Host;
use super::{SUCCESS, files, refusal};
use crate::Result;
use crate::present::KernelQuery;
use crate::present::report::{ReportFormat, ReportOptions};

#[derive(Args)]
#[command(
    override_usage = "warplens report FILE... [options]",
    after_help = "A report saved with --json opens like a profile, and works as the BASE of warplens compare.\n\
                  The saved reports of different ranks merge: warplens report rank-*.json"
)]
pub(super) struct Report {
    /// A profile or a compiled file, or the files or folder of one run. "-" is standard input
    #[arg(value_name = "FILE")]
    paths: Vec<String>,
    /// The GPU, if the profile names none: "H100 PCIe", MI300X, sm_90. Of a compiled file, only its code is read
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// A counter profile, compiled file or compiler log that supplies what the profile lacks; may be repeated
    #[arg(long, value_name = "FILE")]
    attach: Vec<String>,
    /// Read only the kernels, which is faster and takes less memory, but leaves out steps, operators and allocations
    #[arg(long, value_name = "kernels")]
    detail: Option<String>,
    #[command(flatten)]
    catalogues: Catalogues,
    /// Only kernels with all these words in their name or operator
    #[arg(long, value_name = "WORDS")]
    filter: Option<String>,
    /// total (default), count, mean, spread, occupancy, registers, name, ...
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// A Python package that is not your own code, such as transformers; may be repeated
    #[arg(long, value_name = "PACKAGE")]
    library: Vec<String>,
    /// Only one table, with all its rows: steps, idle, phases, categories, annotations, modules,
    /// functions, operators, shapes, collectives, ranks, spread or memory
    #[arg(long, value_name = "NAME", verbatim_doc_comment)]
    table: Option<String>,
    /// One launch in full, in place of the run. Launches count from 0
    #[arg(long, value_name = "N", value_parser = whole_number::<usize>)]
    launch: Option<usize>,
    /// The hottest source lines of that launch, or of each kernel, from an Nsight Compute report
    #[arg(long)]
    source: bool,
    /// The same, with the code of this file if the report lacks it; may be repeated
    #[arg(long, value_name = "FILE")]
    source_file: Vec<String>,
    /// The metrics whose ids contain this, with * for anything: dram__bytes, "stall*barrier"; may be repeated
    #[arg(long, value_name = "PATTERN")]
    metric: Vec<String>,
    #[command(flatten)]
    output: Output,
}

impl Report {
    pub async fn run(self, host: &mut Host) -> Result<u8> {
        if self.paths.is_empty() {
            return Err(refusal("give a file: warplens report FILE..."));
        }
        let options = ReportOptions {
            format: Some(self.output.format()?),
            kernels: Some(KernelQuery {
                filter: self.filter,
                sort_by: named("sortBy", self.sort.as_deref())?,
                limit: self.output.limit(),
                ..KernelQuery::default()
            }),
            table: named("table", self.table.as_deref())?,
            launch: self.launch,
            source: Some(self.source || !self.source_file.is_empty()),
            metrics: Some(self.metric).filter(|patterns| !patterns.is_empty()),
            terminology: self.output.terminology,
        };
        self.catalogues.load(host).await?;
        let reading = files::Reading {
            device: self.device.as_deref(),
            detail: named("detail", self.detail.as_deref())?,
            // A summary has no single launches.
            summarise: self.launch.map(|_| false),
        };
        let mut profile = files::open(host, &self.paths, reading).await?;
        profile.set_libraries(self.library);
        for path in &self.attach {
            let other = files::open(host, slice::from_ref(path), files::Reading::default()).await?;
            let attachment = profile.attach(other.into_profile())?;
            host.warn(format!("{path}: {}", attachment.message)).await?;
        }
        for path in &self.source_file {
            profile.add_source(path, &String::from_utf8_lossy(&host.read(path).await?))?;
            if !profile.lacks_source(path) {
                host.warn(format!(
                    "{path} is not used, because no kernel lacks the text of a file with that name."
                ))
                .await?;
            }
        }
        // A spreadsheet has no place for them.
        if options.format == Some(ReportFormat::Csv) {
            for warning in profile.summary().warnings.into_iter().filter(|it| it.code.is_damage()) {
                host.warn(warning.message).await?;
            }
        }
        let text = profile.report(&options)?;
        host.print(text).await?;
        Ok(SUCCESS)
    }
}
