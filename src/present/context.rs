use std::borrow::Cow;

use crate::Result;
use crate::analysis::IndexedProfile;
use crate::analysis::comparison::baseline::Baseline;
use crate::analysis::occupancy::calculator;
use crate::device::{Terminology, Vendor};
use crate::section::SectionRegistry;

/// A profile, with the choices that decide how it is shown.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub profile: &'a IndexedProfile,
    pub registry: &'a SectionRegistry,
    pub baseline: Option<&'a Baseline>,
    pub terminology_id: &'a str,
    pub terms: &'a Terminology,
    /// The moment that the times of launches are shown from, on the clock of `launch.startNs`.
    pub zero_ns: f64,
}

impl<'a> Context<'a> {
    /// Without a `terminology`, the words are those of the GPU's vendor.
    pub fn new(
        profile: &'a IndexedProfile,
        registry: &'a SectionRegistry,
        baseline: Option<&'a Baseline>,
        terminology: Option<&str>,
    ) -> Result<Self> {
        let (terminology_id, terms) = registry.terminology(terminology, profile.vendor())?;
        Ok(Self { profile, registry, baseline, terminology_id, terms, zero_ns: 0.0 })
    }

    /// For answers that hold no words of ours, or only the vendor's.
    pub fn in_vendor_terms(
        profile: &'a IndexedProfile,
        registry: &'a SectionRegistry,
        baseline: Option<&'a Baseline>,
    ) -> Self {
        let terms = Terminology::of_vendor(profile.vendor().unwrap_or(Vendor::Nvidia));
        Self {
            profile,
            registry,
            baseline,
            terminology_id: Terminology::default_id(profile.vendor()),
            terms,
            zero_ns: 0.0,
        }
    }

    /// The words for one configuration, whose GPU may count blocks per WGP instead of per CU.
    pub fn terms_for(self, configuration: usize) -> Cow<'a, Terminology> {
        let calculator = calculator(self.profile, self.profile.configuration(configuration));
        calculator.map_or(Cow::Borrowed(self.terms), |calculator| calculator.terms(self.terms))
    }
}
