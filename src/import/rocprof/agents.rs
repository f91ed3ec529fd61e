//! The files and records that say which GPUs a machine has. Their command lines and host names are not read.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Result;
use crate::device::{Catalogue, Vendor};
use crate::import::reader::{Format, Source};
use crate::import::rocprof::provenance;
use crate::import::text::{
    Header, Line, LineFormat, LineReader, Row, TableFormat, TableReader, has_header, lines_of,
};
use crate::limits::DEVICES;
use crate::profile::{Gpu, Profile, Provenance, Specifications};

pub(in crate::import) const TABLE: Format =
    Format::bytes(has_header::<AgentTable>, |source| Box::new(TableReader::reading(AgentTable::new(source))));

pub(in crate::import) const ROCMINFO: Format =
    Format::bytes(RocmInfoText::recognises, |source| Box::new(LineReader::new(RocmInfoText::new(source))));

/// One of rocprofv3's agents; the other tools' records are brought into this form.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Agent {
    pub logical_node_id: Option<u32>,
    pub name: Option<String>,
    pub product_name: Option<String>,
    pub cu_count: Option<u32>,
    pub num_xcc: Option<u32>,
    pub max_engine_clk_fcompute: Option<u32>,
}

pub(super) fn unnamed_gpu(index: Option<u32>) -> Gpu {
    Gpu { index, vendor: Some(Vendor::Amd), ..Gpu::default() }
}

impl Agent {
    /// `None` for a CPU.
    pub fn gpu(self, catalogue: &Catalogue) -> Option<Gpu> {
        let target = self.name.filter(|name| name.starts_with("gfx"))?;
        let architecture = catalogue.architecture(&target).ok().cloned();
        let product = self.product_name.filter(|name| !name.is_empty());
        let known = |count: Option<u32>| count.filter(|&count| count > 0);
        Some(Gpu {
            name: product.or(architecture.is_none().then_some(target)),
            architecture,
            units: known(self.cu_count),
            specifications: Specifications {
                clock_mhz: known(self.max_engine_clk_fcompute),
                compute_dies: known(self.num_xcc),
                ..Specifications::default()
            },
            ..unnamed_gpu(self.logical_node_id)
        })
    }
}

fn list(profile: &mut Profile, gpu: Option<Gpu>) -> Result<()> {
    profile.part.listed_gpus.extend(gpu);
    DEVICES.check(profile.part.listed_gpus.len())
}

fn device_list(provenance: Provenance, source: &Source) -> Profile {
    let mut profile = Profile::new(provenance, source.catalogue.clone());
    profile.part.is_device_list = true;
    profile
}

/// The titles in `agent_info.csv`, and in the `sysinfo.csv` of rocprofiler-compute and of Omniperf 1.
const TITLES: [&[&str]; 11] = [
    &["Logical_Node_Id", "Node_Id"],
    &["gpu_arch", "gpu_soc", "Name"],
    &["Product_Name", "gpu_model", "name"],
    &["Cu_Count", "cu_per_gpu", "numCU"],
    &["Num_Xcc", "num_xcd"],
    &["Max_Engine_Clk_Fcompute", "max_sclk", "sclk"],
    &["total_l2_chan", "L2Banks"],
    &["lds_banks_per_cu"],
    &["hbm_bw"],
    &["max_mclk"],
    &["num_hbm_channels"],
];
const BYTES_PER_CHANNEL_AND_CYCLE: f64 = 32.0;

struct AgentTable {
    profile: Profile,
    columns: [Option<usize>; TITLES.len()],
}

impl AgentTable {
    pub fn new(source: &Source) -> Self {
        Self { profile: device_list(provenance::V3_CSV, source), columns: [None; TITLES.len()] }
    }
}

impl TableFormat for AgentTable {
    fn is_header(header: &Header) -> bool {
        header.has_all(&["Agent_Type", "Cu_Count"])
            || (header.any(&["gpu_arch", "gpu_soc"]).is_some() && header.any(TITLES[3]).is_some())
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        self.columns = TITLES.map(|titles| header.any(titles));
        if header.column("Agent_Type").is_none() {
            self.profile.provenance = provenance::WORKLOAD;
        }
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        let [node, target, product, units, dies, clock, l2, banks, bandwidth, memory_clock, channels] =
            self.columns;
        let agent = Agent {
            logical_node_id: row.integer(node),
            name: row.text(target).map(str::to_owned),
            product_name: row.text(product).map(str::to_owned),
            cu_count: row.integer(units),
            num_xcc: row.integer(dies),
            max_engine_clk_fcompute: row.integer(clock),
        };
        let Some(mut gpu) = agent.gpu(&self.profile.catalogue) else { return Ok(()) };
        let by_channels = row.number(memory_clock)?.zip(row.number(channels)?);
        let by_channels =
            by_channels.map(|(mhz, channels)| mhz * 1e6 * BYTES_PER_CHANNEL_AND_CYCLE * channels);
        gpu.specifications = Specifications {
            l2_channels: row.integer(l2),
            lds_banks: row.integer(banks),
            memory_bytes_per_second: row
                .number(bandwidth)?
                .map(|gb| gb * 1e9)
                .or(by_channels)
                .filter(|&rate| rate > 0.0),
            ..gpu.specifications
        };
        list(&mut self.profile, Some(gpu))
    }

    fn finish(self) -> Result<Profile> {
        Ok(self.profile)
    }
}

/// What `rocminfo` prints of each agent, by its number, which counts from 1.
#[derive(Default)]
pub(super) struct RocmInfo(BTreeMap<u32, Agent>);

impl RocmInfo {
    /// `key` is without spaces. The first value stays, as an agent's ISAs have a `Name` too.
    pub fn take(&mut self, number: u32, key: &str, value: &str) {
        if self.0.len() > DEVICES.most {
            return;
        }
        let agent = self.0.entry(number).or_default();
        agent.logical_node_id = number.checked_sub(1);
        match key {
            "Name" => _ = agent.name.get_or_insert_with(|| value.to_owned()),
            "MarketingName" => agent.product_name = Some(value.to_owned()),
            "ComputeUnit" => agent.cu_count = value.parse().ok(),
            "MaxClockFreq.(MHz)" => agent.max_engine_clk_fcompute = value.parse().ok(),
            _ => {}
        }
    }

    pub fn list_in(self, profile: &mut Profile) -> Result<()> {
        let catalogue = profile.catalogue.clone();
        self.0.into_values().try_for_each(|agent| list(profile, agent.gpu(&catalogue)))
    }
}

/// `results.sysinfo.txt`.
struct RocmInfoText {
    profile: Profile,
    agents: RocmInfo,
    current: Option<u32>,
}

impl RocmInfoText {
    pub fn recognises(head: &[u8]) -> bool {
        lines_of(head).any(|line| line.trim() == "HSA Agents")
    }

    pub fn new(source: &Source) -> Self {
        Self { profile: device_list(provenance::V1_CSV, source), agents: RocmInfo::default(), current: None }
    }
}

impl LineFormat for RocmInfoText {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        if let Some(number) = text.trim().strip_prefix("Agent ") {
            self.current = number.parse().ok();
        } else if let (Some(number), Some((key, value)), true) =
            (self.current, text.split_once(':'), is_ended)
        {
            self.agents.take(number, &key.replace(char::is_whitespace, ""), value.trim());
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Profile> {
        self.agents.list_in(&mut self.profile)?;
        Ok(self.profile)
    }
}
