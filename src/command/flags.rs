//! Flags that several subcommands share, and the readers of their values.

use std::str::FromStr;

use clap::Args;
use serde::de::DeserializeOwned;

use super::host::{Host, HostCall};
use super::refusal;
use crate::engine::Bulk;
use crate::present::report::ReportFormat;
use crate::{Result, json};

const DEFAULT_ROWS: usize = 25;

#[derive(Args)]
pub(super) struct Catalogues {
    /// A device, ocloc or rocRoller file with GPUs to add; may be repeated
    #[arg(long, value_name = "FILE")]
    catalogue: Vec<String>,
}

impl Catalogues {
    pub async fn load(&self, host: &mut Host) -> Result<()> {
        for path in &self.catalogue {
            let file = host.read(path).await?;
            host.engine().load_catalogue(&file).map_err(|error| error.in_file(Some(path)))?;
            host.ask::<()>(HostCall::AddCatalogue { file: Bulk(file) }).await?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct Output {
    /// cuda, hip, opencl or sycl. Default: that of the GPU's vendor
    #[arg(long, value_name = "ID")]
    pub terminology: Option<String>,
    /// How many kernels to list; 0 is all. Default: 25 in text and Markdown, otherwise all
    #[arg(long, value_name = "N", value_parser = whole_number::<usize>)]
    top: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Markdown, as for a pull request
    #[arg(long)]
    markdown: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    /// Print one self-contained HTML file
    #[arg(long)]
    html: bool,
}

impl Output {
    pub fn format(&self) -> Result<ReportFormat> {
        use ReportFormat::*;
        let all = [
            (self.json, "json", Json),
            (self.markdown, "markdown", Markdown),
            (self.csv, "csv", Csv),
            (self.html, "html", Html),
        ];
        match all.into_iter().filter(|&(is_given, ..)| is_given).collect::<Vec<_>>()[..] {
            [] => Ok(Text),
            [(_, _, format)] => Ok(format),
            [(_, one, _), (_, other, _), ..] => Err(refusal(format!("give one of --{one} and --{other}"))),
        }
    }

    /// How many kernels to list. `None` is all.
    pub fn limit(&self) -> Option<usize> {
        let is_short = !(self.json || self.csv || self.html);
        self.top.or(is_short.then_some(DEFAULT_ROWS)).filter(|&rows| rows > 0)
    }
}

/// A reader's error is what it expected, and the message is built around that.
pub(super) type Parsed<T> = std::result::Result<T, &'static str>;

pub(super) fn whole_number<T: FromStr>(text: &str) -> Parsed<T> {
    text.parse().map_err(|_| match text.parse::<i128>() {
        Ok(..0) => "a whole number from 0",
        Ok(_) => "a smaller whole number",
        Err(_) => "a whole number",
    })
}

/// `5`, `2.5` or `5%`.
pub(super) fn percentage(text: &str) -> Parsed<f64> {
    let number = text.strip_suffix('%').unwrap_or(text);
    let is_plain = number.chars().all(|c| c.is_ascii_digit() || c == '.');
    number.parse().ok().filter(|_| is_plain).ok_or("a percentage such as 5 or 2.5")
}

/// One of the names that the API takes for `option`, such as a column for `sortBy`.
pub(super) fn named<T: DeserializeOwned>(option: &str, name: Option<&str>) -> Result<Option<T>> {
    json::parse(option, &serde_json::Value::from(name).to_string())
}
