//! How much fixing a problem might gain.

use serde::Serialize;

/// What an estimate is a share of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EstimateScope {
    /// A share of the kernel's time that might go away.
    Global,
    /// The efficiency that one unit might gain, which says nothing about time.
    Local,
    /// A share of the whole run.
    Run,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Saving {
    /// From 0 to 1.
    pub share: f64,
    pub scope: EstimateScope,
    /// A smaller share, where something else stops the kernel from gaining more.
    pub ceiling: Option<f64>,
}

impl Saving {
    pub fn new(share: f64, scope: EstimateScope) -> Self {
        Self { share: share.clamp(0.0, 1.0), scope, ceiling: None }
    }

    pub fn global(share: f64) -> Self {
        Self::new(share, EstimateScope::Global)
    }

    /// `weight` is the share of the time that the resource is in use. Without it, the saving is local.
    pub fn weighted(share: f64, weight: Option<f64>) -> Self {
        weight.map_or(Self::new(share, EstimateScope::Local), |weight| Self::global(share * weight))
    }

    /// `headroom` is the most time that can be gained at all. Without it, the saving is local.
    pub fn capped(share: f64, headroom: Option<f64>) -> Self {
        headroom.map_or(Self::new(share, EstimateScope::Local), |headroom| Self::global(headroom.min(share)))
    }

    pub fn at_most(self, ceiling: f64) -> Self {
        Self { ceiling: (self.is_global() && ceiling < self.share).then_some(ceiling), ..self }
    }

    pub fn is_global(self) -> bool {
        self.scope == EstimateScope::Global
    }

    /// The time at stake for launches that take `total_ns`. A local saving has none.
    pub fn stake_ns(self, total_ns: f64) -> Option<f64> {
        self.is_global().then(|| total_ns * self.ceiling.unwrap_or(self.share))
    }
}
