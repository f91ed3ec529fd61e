//! `warplens occupancy`.

use clap::{Args, Command};

use super::flags::{Catalogues, whole_number};
use super::host::Host;
use super::{SUCCESS, files, refusal};
use crate::engine::{ReportRequest, Words};
use crate::occupancy::{Input, OccupancyConfig};
use crate::text::snake_case;
use crate::{Error, Failure, Result};

/// A field that stands for an input of the calculator has that input's name, which is how an error finds its flag.
#[derive(Args)]
#[command(
    override_usage = "warplens occupancy (--arch NAME | --device NAME) --block-size N [options]\n       \
                      warplens occupancy FILE... [--launch N] [options]"
)]
pub(super) struct Occupancy {
    /// A profile. The inputs are then those of one launch, and options change them
    #[arg(value_name = "FILE")]
    paths: Vec<String>,
    /// The index of that launch. Default: 0
    #[arg(long, value_name = "N", value_parser = whole_number::<usize>)]
    launch: Option<usize>,
    /// sm_90, gfx942, xe-hpc, ...
    #[arg(long, value_name = "NAME")]
    arch: Option<String>,
    /// "H100 PCIe", MI300X, "Arc B580", ...
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Threads per block (required)
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    block_size: Option<u32>,
    /// Registers per thread; VGPRs on AMD; the GRF count on Intel
    #[arg(long = "registers", value_name = "N", value_parser = whole_number::<u32>)]
    registers_per_thread: Option<u32>,
    /// Static shared memory per block, in bytes
    #[arg(long = "shared-memory", value_name = "N", value_parser = whole_number::<u32>)]
    shared_memory_bytes: Option<u32>,
    /// Dynamic shared memory per block, in bytes
    #[arg(long = "dynamic-shared-memory", value_name = "N", value_parser = whole_number::<u32>)]
    dynamic_shared_memory_bytes: Option<u32>,
    /// Barriers per block. Default: 1 on NVIDIA, 0 on Intel
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    barriers: Option<u32>,
    /// The wave size on AMD; the sub-group size on Intel
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    warp_size: Option<u32>,
    /// AMD: AGPRs
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    accum_registers: Option<u32>,
    /// AMD: SGPRs
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    scalar_registers: Option<u32>,
    /// NVIDIA: the preferred shared-memory carve-out, in percent
    #[arg(long = "carveout", value_name = "N", value_parser = whole_number::<i32>)]
    carveout_pct: Option<i32>,
    /// NVIDIA: the pool that the driver chose, in bytes
    #[arg(long = "configured-shared-memory", value_name = "N", value_parser = whole_number::<u32>)]
    configured_shared_memory_bytes: Option<u32>,
    /// NVIDIA, from sm_90: blocks per cluster, to see at most how many clusters fit
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    cluster_size: Option<u32>,
    /// Blocks in the grid, to see waves
    #[arg(long, value_name = "N", value_parser = whole_number::<u64>)]
    grid_size: Option<u64>,
    /// SMs, CUs or Xe-cores, unless --device gives them
    #[arg(long, value_name = "N", value_parser = whole_number::<u32>)]
    units: Option<u32>,
    /// AMD RDNA: work-groups are placed on a CU, not a WGP
    #[arg(long)]
    cu_mode: bool,
    /// cuda, hip, opencl or sycl. Default: that of the GPU's vendor
    #[arg(long, value_name = "ID")]
    terminology: Option<String>,
    #[command(flatten)]
    catalogues: Catalogues,
    /// Print the chart as one self-contained HTML file
    #[arg(long)]
    html: bool,
    /// Print JSON, with the what-if curves
    #[arg(long)]
    json: bool,
}

impl Occupancy {
    pub async fn run(self, host: &mut Host) -> Result<u8> {
        self.catalogues.load(host).await?;
        let (title, recorded) = if self.paths.is_empty() {
            (
                None,
                OccupancyConfig {
                    arch: self.arch.clone(),
                    device: self.device.clone(),
                    ..Default::default()
                },
            )
        } else {
            self.launch(host).await?
        };
        let (config, words) = (self.applied_to(recorded), Words::of(self.terminology));
        let request = if self.html {
            ReportRequest::Chart { config, words, title }
        } else {
            ReportRequest::Occupancy { config, words, as_json: self.json }
        };
        let text = host.engine().report(request).map_err(naming_the_flag)?;
        host.print(text).await?;
        Ok(SUCCESS)
    }

    /// The name and the inputs of the launch that the user chose.
    async fn launch(&self, host: &Host) -> Result<(Option<String>, OccupancyConfig)> {
        let profile = files::open(
            host,
            &self.paths,
            files::Reading { device: self.device.as_deref().or(self.arch.as_deref()), ..Default::default() },
        )
        .await?;
        if profile.summary().launch_count == 0 {
            return Err(refusal(
                "there are no launches. For the kernels of a compiled file or a compiler’s log, use warplens report",
            ));
        }
        let launch = profile.launch(self.launch.unwrap_or(0))?;
        let lack = if launch.shape.block.is_some() {
            "an unknown GPU; name it with --device"
        } else {
            "no recorded size"
        };
        let unknown = || refusal(format!("launch {} has {lack}", launch.index));
        Ok((Some(launch.short_name), launch.shape.occupancy_config.ok_or_else(unknown)?))
    }

    fn applied_to(&self, base: OccupancyConfig) -> OccupancyConfig {
        let input = |flag: Option<u32>, recorded| flag.map_or(recorded, Input::Known);
        let changed = OccupancyConfig {
            block_size: self.block_size.or(base.block_size),
            registers_per_thread: input(self.registers_per_thread, base.registers_per_thread),
            shared_memory_bytes: input(self.shared_memory_bytes, base.shared_memory_bytes),
            dynamic_shared_memory_bytes: input(
                self.dynamic_shared_memory_bytes,
                base.dynamic_shared_memory_bytes,
            ),
            barriers: input(self.barriers, base.barriers),
            warp_size: input(self.warp_size, base.warp_size),
            accum_registers: input(self.accum_registers, base.accum_registers),
            scalar_registers: input(self.scalar_registers, base.scalar_registers),
            carveout_pct: self.carveout_pct.map(f64::from).or(base.carveout_pct),
            configured_shared_memory_bytes: self
                .configured_shared_memory_bytes
                .or(base.configured_shared_memory_bytes),
            grid_size: self.grid_size.or(base.grid_size),
            units: self.units.or(base.units),
            cu_mode: self.cu_mode.then_some(true).or(base.cu_mode),
            cluster_size: self.cluster_size.or(base.cluster_size),
            ..base.clone()
        };
        // A recorded count of clusters holds only for the recorded inputs.
        OccupancyConfig { active_clusters: base.active_clusters.filter(|_| changed == base), ..changed }
    }
}

/// "registersPerThread: found 300, …" becomes "--registers: found 300, …".
fn naming_the_flag(failure: Failure) -> Error {
    let (flags, field) =
        (Occupancy::augment_args(Command::new("")), failure.field.as_deref().map(snake_case));
    let flag = flags.get_arguments().find(|flag| Some(flag.get_id().as_str()) == field.as_deref());
    match flag.and_then(|flag| flag.get_long()).zip(failure.reason.as_ref()) {
        Some((flag, reason)) => refusal(format!("--{flag}: {reason}")),
        None => failure.into(),
    }
}
