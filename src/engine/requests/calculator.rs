//! Requests to the occupancy calculator, for a kernel that need not have run.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::device::{Catalogue, Terminology};
use crate::engine::bulk::{Attached, Buffers, Bulk};
use crate::engine::objects::Handle;
use crate::engine::state::State;
use crate::occupancy::{
    Advice, BatchInput, Calculator, Control, Occupancy, OccupancyBatch, OccupancyConfig, PortedKernel,
};
use crate::present::OccupancyView;

requests! {
    CalculatorRequest -> CalculatorResponse;

    Occupancy { config: OccupancyConfig, words: Words } -> Occupancy;
    Advice { config: OccupancyConfig, words: Words } -> Advice;
    /// The result and the advice, ready to draw.
    View { config: OccupancyConfig, words: Words } -> OccupancyView;
    /// Many kernels at once. Each column holds 64-bit reals, and takes the place of that input of `config`.
    Batch { config: OccupancyConfig, columns: Vec<(BatchInput, Attached)> } -> BatchColumns;
    OnOtherDevices { config: OccupancyConfig } -> Vec<PortedKernel>;
    /// The inputs of a form. If a value is out of range they come without values, so that the user can put it right.
    Controls { config: OccupancyConfig } -> Vec<Control>;
    /// The config for another GPU, with as many of its inputs as carry over.
    ConfigFor { config: OccupancyConfig, device: String } -> OccupancyConfig;
}

/// What a form starts from when its own block size cannot be used.
const USUAL_BLOCK_SIZE: u32 = 256;

/// Which terminology to answer in. The default is that of the GPU's vendor.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct Words {
    terminology: Option<String>,
    /// Needed only for a terminology that the host has registered.
    registry: Option<Handle>,
}

impl Words {
    /// For a terminology that is built in.
    pub fn of(terminology: Option<String>) -> Self {
        Self { terminology, registry: None }
    }
}

/// The results of a batch: two columns of 32-bit counts, and one of 64-bit reals.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct BatchColumns {
    active_blocks: Bulk<u32>,
    active_warps: Bulk<u32>,
    occupancy_pct: Bulk<f64>,
    is_upper_bound: bool,
}

impl CalculatorRequest {
    pub(in crate::engine) fn answer(
        self,
        state: &State,
        buffers: &Buffers,
    ) -> Result<CalculatorResponse, Failure> {
        use CalculatorResponse as Response;
        let catalogue = &*state.catalogue;
        Ok(match self {
            Self::Occupancy { config, words } => {
                let (calculator, terms) = worded(state, &config, &words)?;
                Response::Occupancy(calculator.occupancy(&terms))
            }
            Self::Advice { config, words } => {
                let (calculator, terms) = worded(state, &config, &words)?;
                Response::Advice(calculator.advice(&terms))
            }
            Self::View { config, words } => {
                let (calculator, terms) = worded(state, &config, &words)?;
                Response::View(OccupancyView::new(&calculator, config, &terms))
            }
            Self::Batch { config, columns } => Response::Batch(batch(catalogue, &config, &columns, buffers)?),
            Self::OnOtherDevices { config } => {
                let calculator = Calculator::checked(catalogue, &config)?;
                Response::OnOtherDevices(calculator.on_other_devices(&config, catalogue))
            }
            Self::Controls { config } => Response::Controls(controls(state, config)?),
            Self::ConfigFor { config, device } => Response::ConfigFor(config_for(catalogue, config, device)),
        })
    }
}

/// The checked kernel, and the terminology to answer in.
pub(super) fn worded<'a>(
    state: &'a State,
    config: &OccupancyConfig,
    words: &Words,
) -> Result<(Calculator, Cow<'a, Terminology>), Failure> {
    let calculator = Calculator::checked(&state.catalogue, config)?;
    let registry = state.registry(words.registry)?;
    let terms = registry.terminology(words.terminology.as_deref(), Some(calculator.vendor()))?.1;
    let terms = calculator.terms(terms);
    Ok((calculator, terms))
}

fn batch(
    catalogue: &Catalogue,
    config: &OccupancyConfig,
    columns: &[(BatchInput, Attached)],
    buffers: &Buffers,
) -> Result<BatchColumns, Failure> {
    let values = columns.iter().map(|&(_, column)| buffers.numbers(column)).collect::<Result<Vec<_>, _>>()?;
    let columns: Vec<_> =
        columns.iter().zip(&values).map(|(&(input, _), values)| (input, &**values)).collect();
    let batch = OccupancyBatch::new(catalogue, config, &columns)?;
    Ok(BatchColumns {
        active_blocks: Bulk(batch.active_blocks),
        active_warps: Bulk(batch.active_warps),
        occupancy_pct: Bulk(batch.occupancy_pct),
        is_upper_bound: batch.is_upper_bound,
    })
}

fn controls(state: &State, config: OccupancyConfig) -> Result<Vec<Control>, Failure> {
    let of = |config: &OccupancyConfig| {
        worded(state, config, &Words::default())
            .map(|(calculator, terms)| [calculator.controls(&terms), calculator.settings(&terms)].concat())
    };
    of(&config).or_else(|_| {
        let usual = of(&OccupancyConfig { arch: config.arch, ..usual_kernel(config.device) })?;
        Ok(usual.into_iter().map(|control| Control { value: None, ..control }).collect())
    })
}

fn config_for(catalogue: &Catalogue, config: OccupancyConfig, device: String) -> OccupancyConfig {
    let ported = |config: &OccupancyConfig| {
        Calculator::new(catalogue, config).and_then(|it| it.config_for(config, catalogue, &device)).ok()
    };
    // An empty block size must not cost the other inputs.
    ported(&config)
        .or_else(|| ported(&OccupancyConfig { block_size: Some(USUAL_BLOCK_SIZE), ..config }))
        .unwrap_or_else(|| usual_kernel(Some(device)))
}

fn usual_kernel(device: Option<String>) -> OccupancyConfig {
    OccupancyConfig { device, block_size: Some(USUAL_BLOCK_SIZE), ..OccupancyConfig::default() }
}
