//! `warplens devices`.

use clap::Args;

use super::flags::Catalogues;
use super::host::Host;
use super::{SUCCESS, refusal};
use crate::Result;
use crate::device::ocloc::IntelCatalogue;
use crate::engine::ReportRequest;

#[derive(Args)]
#[command(
    override_usage = "warplens devices [NAME...] [options]\n       \
                      warplens devices merge FILE...\n       \
                      warplens devices concat FILE...",
    after_help = "Lists the known GPUs, describes one, or sets several side by side.\n\
                  merge and concat combine the YAML files of \"ocloc query SUPPORTED_DEVICES\", and print the same format."
)]
pub(super) struct Devices {
    /// A product, a target, or an Intel PCI id, acronym or IP version:
    /// "H100 PCIe", sm_90a, gfx942, 0x56a0, dg2, 12.55.8
    #[arg(value_name = "NAME", verbatim_doc_comment)]
    names: Vec<String>,
    /// List only the GPUs that fit
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    #[command(flatten)]
    catalogues: Catalogues,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Devices {
    pub async fn run(self, host: &mut Host) -> Result<u8> {
        self.catalogues.load(host).await?;
        let text = match self.names.split_first() {
            Some((verb, paths)) if verb == "merge" || verb == "concat" => combine(host, verb, paths).await?,
            _ => host.engine().report(ReportRequest::Devices {
                devices: self.names,
                query: self.search.unwrap_or_default(),
                as_json: self.json,
            })?,
        };
        host.print(text).await?;
        Ok(SUCCESS)
    }
}

async fn combine(host: &Host, verb: &str, paths: &[String]) -> Result<String> {
    if paths.is_empty() {
        return Err(refusal(format!("give the files to {verb}")));
    }
    let mut all = Vec::new();
    for path in paths {
        all.push(IntelCatalogue::from_yaml(&host.read(path).await?).map_err(|it| it.in_file(Some(path)))?);
    }
    Ok(if verb == "merge" { IntelCatalogue::merge(&all) } else { IntelCatalogue::concat(&all) }.to_yaml())
}
