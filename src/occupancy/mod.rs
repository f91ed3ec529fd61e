//! How many blocks of a kernel fit on a multiprocessor, what stops more, and what would change that.

mod amd;
mod batch;
mod calculator;
mod cliffs;
mod config;
mod controls;
mod curves;
mod intel;
mod limits;
mod nvidia;
mod porting;
mod resources;

pub use amd::CompilerLimits;
pub use batch::{BatchInput, OccupancyBatch};
pub use calculator::{Advice, Calculator, ClusterFit, GridFit, Occupancy};
pub use cliffs::{Cliff, CliffKind};
pub use config::{Input, OccupancyConfig};
pub use controls::Control;
pub use curves::{Axis, Curve, CurvePoint};
pub use limits::{Limiter, Limits};
pub use porting::PortedKernel;
pub use resources::MissingInput;
