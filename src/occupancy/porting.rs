//! The same kernel on another GPU.

use serde::Serialize;

use super::resources::warp_sizes;
use super::{Calculator, Input, Occupancy, OccupancyConfig};
use crate::Result;
use crate::device::{Agprs, Catalogue, Hardware, Terminology};
use crate::text::{listed, percent, trimmed};

/// One row of "this kernel on other GPUs".
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PortedKernel {
    /// The product's name.
    pub device: String,
    /// The kernel's occupancy on that product.
    pub occupancy: Occupancy,
    /// Such as "50%", or "≤ 50%" for an upper bound.
    pub occupancy_text: String,
    /// In the words of that GPU's vendor.
    pub limiter_text: String,
    /// How many times the grid fills that GPU, if that is known.
    pub waves_text: Option<String>,
}

impl Calculator {
    /// This kernel's config for another device. Sizes carry over. Registers do so only within a vendor: another
    /// compiler's count is unknown.
    pub fn config_for(
        &self,
        config: &OccupancyConfig,
        catalogue: &Catalogue,
        device: &str,
    ) -> Result<OccupancyConfig> {
        let target = catalogue.resolve(device)?.0;
        let is_same_vendor = target.vendor() == self.vendor();
        let kept = |input: Input, fits: bool| if is_same_vendor && fits { input } else { Input::Absent };
        let (has_agprs, has_register_count) = match &target.hardware {
            Hardware::Nvidia(_) => (false, true),
            Hardware::Amd(unit) => (unit.agprs != Agprs::None, true),
            Hardware::Intel(core) => {
                (false, core.register_modes.iter().any(|mode| mode.registers == self.kernel.registers))
            }
        };
        // Without AGPRs, their values would need VGPRs, and how many is for the compiler to say.
        let keeps_registers = has_register_count && (has_agprs || self.kernel.accum_registers == 0);
        Ok(OccupancyConfig {
            device: Some(device.to_owned()),
            block_size: config.block_size,
            registers_per_thread: if is_same_vendor && keeps_registers {
                config.registers_per_thread
            } else {
                Input::Unknown
            },
            accum_registers: kept(config.accum_registers, has_agprs),
            scalar_registers: kept(config.scalar_registers, true),
            shared_memory_bytes: config.shared_memory_bytes,
            dynamic_shared_memory_bytes: config.dynamic_shared_memory_bytes,
            barriers: kept(config.barriers, true),
            warp_size: kept(config.warp_size, warp_sizes(&target.hardware).contains(&self.kernel.warp_size)),
            carveout_pct: config.carveout_pct.filter(|_| is_same_vendor),
            cu_mode: config.cu_mode.filter(|_| target.has_wgp()),
            cluster_size: config.cluster_size.filter(|_| target.has_clusters()),
            grid_size: config.grid_size,
            ..OccupancyConfig::default()
        })
    }

    /// On every product, those of this kernel's vendor first.
    pub fn on_other_devices(&self, config: &OccupancyConfig, catalogue: &Catalogue) -> Vec<PortedKernel> {
        let port = |device: &str| Calculator::new(catalogue, &self.config_for(config, catalogue, device)?);
        let (same_vendor, others): (Vec<_>, Vec<_>) = catalogue
            .products()
            .iter()
            .filter_map(|product| Some((&product.name, port(&product.name).ok()?)))
            .partition(|(_, other)| other.vendor() == self.vendor());
        same_vendor.into_iter().chain(others).map(|(device, other)| other.row(device)).collect()
    }

    fn row(&self, device: &str) -> PortedKernel {
        let terms = Terminology::of_vendor(self.vendor());
        let occupancy = self.occupancy(terms);
        let limiters = listed(occupancy.limiters.iter().map(|limiter| limiter.label(terms)), "and");
        let is_bound = occupancy.is_upper_bound && occupancy.active_blocks > 0;
        PortedKernel {
            device: device.to_owned(),
            occupancy_text: format!(
                "{}{}",
                if is_bound { "≤ " } else { "" },
                percent(occupancy.occupancy_pct)
            ),
            limiter_text: match occupancy.missing.first() {
                _ if occupancy.active_blocks == 0 => format!("cannot launch: {limiters}"),
                Some(input) => format!("{} unknown", input.label(terms)),
                None if occupancy.active_warps == occupancy.max_warps => "no limit".into(),
                None => limiters,
            },
            waves_text: occupancy.grid.filter(|_| !is_bound).map(|grid| trimmed(grid.waves, 2)),
            occupancy,
        }
    }
}
