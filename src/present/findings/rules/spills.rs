//! Values that do not fit the registers, and go through memory.

use super::low_occupancy;
use crate::analysis::configuration_facts::ConfigurationFacts;
use crate::analysis::saving::Saving;
use crate::analysis::source::Cost;
use crate::device::Terminology;
use crate::occupancy::Limiter;
use crate::present::findings::problem::{KernelProblem, LAUNCH_SECTION, Words};
use crate::text::{bytes, counted, grouped, share};

/// Private memory is a finding from this share of the L1 traffic on.
const NOTABLE_TRAFFIC: f64 = 0.1;

enum Spills {
    BytesPerThread(u32),
    Vgprs(u32),
    Instructions(u32),
    BytesPerHardwareThread(u32),
    /// These two may also be arrays that are indexed at run time.
    Traffic(f64),
    ScratchBytes(u32),
}

fn traffic(facts: &ConfigurationFacts) -> Option<f64> {
    facts.signals.private_traffic.filter(|&traffic| traffic >= NOTABLE_TRAFFIC)
}

impl Spills {
    fn is_certain(&self) -> bool {
        !matches!(self, Self::Traffic(_) | Self::ScratchBytes(_))
    }
}

pub(in crate::present::findings) fn find(facts: &ConfigurationFacts) -> Option<impl KernelProblem + use<>> {
    let (shape, some) = (facts.shape, |count: Option<u32>| count.filter(|&count| count > 0));
    let compiled = shape.compiled.unwrap_or_default();
    let stated = some(compiled.spill_store_bytes)
        .map(Spills::BytesPerThread)
        .or(some(compiled.spilled_vgprs).map(Spills::Vgprs))
        .or(some(compiled.spill_instructions).map(Spills::Instructions))
        .or(some(shape.spill_bytes).map(Spills::BytesPerHardwareThread));
    let reserved = some(shape.scratch_bytes).filter(|_| facts.kind.is_users()).map(Spills::ScratchBytes);
    stated.or(traffic(facts).map(Spills::Traffic)).or(reserved)
}

impl KernelProblem for Spills {
    fn saving(&self, facts: &ConfigurationFacts) -> Option<Saving> {
        Some(Saving::weighted(traffic(facts)?, None))
    }

    fn section(&self, facts: &ConfigurationFacts) -> &'static str {
        if facts.shape.compiled.is_some() { "warplens.Compiler" } else { LAUNCH_SECTION }
    }

    fn variant(&self) -> u32 {
        self.is_certain().into()
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::LocalSectors)
    }

    fn words(&self, facts: &ConfigurationFacts, _: &Terminology) -> Words {
        let evidence = match *self {
            Self::BytesPerThread(count) => format!("The compiler spilled {} per {{thread}}.", bytes(count)),
            Self::Vgprs(count) => format!("The compiler spilled {}.", counted(count, "VGPR", "VGPRs")),
            Self::Instructions(count) => {
                format!(
                    "The compiler added {} to spill and reload.",
                    counted(count, "instruction", "instructions")
                )
            }
            Self::BytesPerHardwareThread(count) => {
                format!("The compiler spilled {} per hardware thread.", bytes(count))
            }
            Self::Traffic(part) => {
                format!("They make {} of the L1 traffic, where Nsight lists them as “local”.", share(part))
            }
            Self::ScratchBytes(count) => format!("It reserves {} of scratch memory.", bytes(count)),
        };
        let registers =
            facts.shape.registers.map(|count| format!(" It has {} {{register.plural}}.", grouped(count)));
        let title = if self.is_certain() {
            "{register.plural} spill to memory"
        } else {
            "Spills or arrays outside the {register.plural}"
        };
        // More registers cost resident warps, of which the kernel may be short already.
        let is_short_of_warps =
            facts.headroom().is_some() || low_occupancy::is_caused_by(facts, Limiter::Registers);
        let loosen = if is_short_of_warps { "" } else { ", or loosen the launch bounds" };
        let next_step = format!(
            "Keep fewer values alive (a smaller tile per {{thread}}, less unrolling, constant array indexes){loosen}."
        );
        Words::new(title, evidence + &registers.unwrap_or_default(), next_step)
    }
}
