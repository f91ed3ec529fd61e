//! The answers to "why" and "where": steps, code, idle time, shapes, communication and memory.

mod breakdown;
mod communication;
mod heat_map;
mod hints;
mod idle;
mod memory;
mod names;
mod shapes;
mod steps;
mod strip;
mod tables;
mod tree;

use serde::Serialize;

pub use breakdown::{Breakdown, BreakdownRow, KernelShare};
pub(crate) use breakdown::{breakdown, kernels_of_all, kernels_of_row};
pub use communication::{CollectiveRow, RankRow, Ranks};
pub(crate) use communication::{collectives, ranks};
pub(in crate::present) use communication::{missing_ranks_by_number, missing_ranks_warning};
pub(crate) use heat_map::heat_map;
pub use heat_map::{HeatCell, HeatMap};
pub(crate) use hints::hints;
pub use hints::{Hint, Topic};
pub(crate) use idle::idle;
pub use idle::{Culprit, IdleRow};
pub(crate) use memory::memory;
pub use memory::{Holder, Memory, MemoryPoint};
pub(in crate::present) use names::code_place;
pub(in crate::present) use shapes::shapes_text;
pub use shapes::{Limit, OperatorRoof, OperatorRoofline, ShapeRow};
pub(crate) use shapes::{operator_roofline, shapes};
pub(in crate::present) use steps::split_parts;
pub(crate) use steps::steps;
pub use steps::{RunSteps, SplitPart, StepRow};
pub(crate) use strip::strip;
pub use strip::{Strip, StripBlock, StripLane};
pub use tables::TableId;
pub(crate) use tables::text_table;
pub(in crate::present) use tree::caller_frames;
pub use tree::{Caller, CallerFrame, TreeNode, TreeOptions};
pub(crate) use tree::{call_tree, callers, kernels_of_node};

use crate::analysis::IndexedProfile;
pub use crate::analysis::run::call_tree::NodeKind;
pub use crate::analysis::run::focus::{Scope, StepChoice};
pub use crate::analysis::run::spread::{Outlier, RankFigure, Spread};
pub use crate::analysis::run::steps::StepFlag;
pub use crate::present::text_table::{TableCell, TableColumn, TextTable};
use crate::profile::Ledger;

/// Every answer about a run, as a JSON report has them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunAnswers {
    /// The steps, and the steady one.
    pub steps: RunSteps,
    /// Kernel time by phase, annotation, module, function, operator and category.
    pub breakdowns: indexmap::IndexMap<Breakdown, Vec<BreakdownRow>>,
    /// Why the GPUs were idle.
    pub idle: Vec<IdleRow>,
    /// Each operator and shape against the GPU's peaks.
    pub shapes: Vec<ShapeRow>,
    /// The collectives by kind and size.
    pub collectives: Vec<CollectiveRow>,
    /// Which rank the others wait for.
    pub ranks: Ranks,
    /// `null` where allocations were not recorded.
    pub memory: Option<Memory>,
}

impl RunAnswers {
    pub(crate) fn of(profile: &IndexedProfile, ledger: &Ledger) -> Self {
        use Breakdown::{Annotation, Category, Function, Module, Operator, Phase};
        let kinds = [Phase, Annotation, Module, Function, Operator, Category];
        Self {
            steps: steps(profile, ledger),
            breakdowns: kinds.into_iter().map(|by| (by, breakdown(profile, ledger, by))).collect(),
            idle: idle(profile, ledger),
            shapes: shapes(profile, ledger),
            collectives: collectives(profile, ledger),
            ranks: ranks(profile, ledger),
            memory: memory(profile, ledger),
        }
    }
}
