//! The questions about why a run is slow and where in its code. Each takes a scope, which may be empty.

use std::ops::Deref;

use super::Session;
use crate::Result;
use crate::analysis::run::focus::{Focus, Scope, StepChoice};
use crate::present::run::{
    self, Breakdown, BreakdownRow, Caller, CollectiveRow, HeatMap, IdleRow, KernelShare, Memory,
    OperatorRoofline, RankFigure, Ranks, RunSteps, ShapeRow, Strip, TableId, TextTable, TreeNode,
    TreeOptions,
};
use crate::profile::Ledger;

impl Session {
    fn ledger(&self, scope: &Scope) -> Result<Box<dyn Deref<Target = Ledger> + '_>> {
        self.profile.ledger_in(&Focus::of(&self.profile, scope)?)
    }

    /// The steps, with the steady one in parts.
    pub fn steps(&self, scope: &Scope) -> Result<RunSteps> {
        Ok(run::steps(&self.profile, &*self.ledger(scope)?))
    }

    /// Kernel time by step, phase, place in the code, operator or category. The rows add up to the kernel time.
    pub fn breakdown(&self, by: Breakdown, scope: &Scope) -> Result<Vec<BreakdownRow>> {
        Ok(run::breakdown(&self.profile, &*self.ledger(scope)?, by))
    }

    /// The kernels of one row of a breakdown.
    pub fn kernels_of_row(&self, by: Breakdown, name: &str, scope: &Scope) -> Result<Vec<KernelShare>> {
        let of_step = Scope { step: Some(StepChoice::Name(name.to_owned())), ..scope.clone() };
        Ok(match Focus::of(&self.profile, &of_step).ok().filter(|_| by == Breakdown::Step) {
            Some(focus) => run::kernels_of_all(&self.profile, &*self.profile.ledger_in(&focus)?),
            None => run::kernels_of_row(&self.profile, &*self.ledger(scope)?, by, name),
        })
    }

    /// Kernel time by call path. Each node is followed by those under it.
    pub fn call_tree(&self, options: &TreeOptions, scope: &Scope) -> Result<Vec<TreeNode>> {
        Ok(run::call_tree(&self.profile, &*self.ledger(scope)?, options))
    }

    /// The kernels under one node of the tree that the same options and scope give.
    pub fn kernels_of_node(
        &self,
        node: usize,
        options: &TreeOptions,
        scope: &Scope,
    ) -> Result<Vec<KernelShare>> {
        run::kernels_of_node(&self.profile, &*self.ledger(scope)?, options, node)
    }

    /// The call paths that launch a kernel.
    pub fn callers(&self, kernel: usize, scope: &Scope) -> Result<Vec<Caller>> {
        run::callers(&self.profile, &*self.ledger(scope)?, kernel)
    }

    /// Why the GPUs were idle. The rows add up to the idle time.
    pub fn idle(&self, scope: &Scope) -> Result<Vec<IdleRow>> {
        Ok(run::idle(&self.profile, &*self.ledger(scope)?))
    }

    /// Each operator and shape, with its rates against the GPU's peaks.
    pub fn shapes(&self, scope: &Scope) -> Result<Vec<ShapeRow>> {
        Ok(run::shapes(&self.profile, &*self.ledger(scope)?))
    }

    /// The rows of `shapes` on a roofline. `None` where no row has arithmetic.
    pub fn operator_roofline(&self, scope: &Scope) -> Result<Option<OperatorRoofline>> {
        Ok(run::operator_roofline(&self.shapes(scope)?))
    }

    /// The collectives by kind and size.
    pub fn collectives(&self, scope: &Scope) -> Result<Vec<CollectiveRow>> {
        Ok(run::collectives(&self.profile, &*self.ledger(scope)?))
    }

    /// Which rank the others wait for.
    pub fn ranks(&self, scope: &Scope) -> Result<Ranks> {
        Ok(run::ranks(&self.profile, &*self.ledger(scope)?))
    }

    /// Ranks by step. `None` without steps, or with one GPU.
    pub fn heat_map(&self, figure: RankFigure) -> Option<HeatMap> {
        run::heat_map(&self.profile, figure)
    }

    /// `None` where allocations were not recorded.
    pub fn memory(&self, scope: &Scope) -> Result<Option<Memory>> {
        Ok(run::memory(&self.profile, &*self.ledger(scope)?))
    }

    /// One step of one GPU as a picture. `None` without a timeline, as in a saved report.
    pub fn strip(&self, scope: &Scope) -> Result<Option<Strip>> {
        Ok(run::strip(&self.profile, &Focus::of(&self.profile, scope)?))
    }

    /// One of these answers as a table of text.
    pub fn text_table(&self, table: TableId, scope: &Scope) -> Result<TextTable> {
        Ok(run::text_table(&self.profile, &*self.ledger(scope)?, table))
    }
}
