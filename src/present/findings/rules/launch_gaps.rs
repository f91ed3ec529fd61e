//! Short gaps before many kernels, which a graph would close.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::{Terminology, Vendor};
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{IdleCause, IdleEntry};
use crate::text::{duration, grouped};

/// Kernels of one graph or one full queue still start about this far apart.
const LEAST_GAP_NS: f64 = 1.5e3;
/// A framework may need this long to get from one launch to the next. A longer gap has other code in it.
const LONGEST_DISPATCH_NS: f64 = 1e6;
/// Fewer gaps are no pattern that a graph would fix.
const MANY: f64 = 20.0;
/// Nor are gaps before a smaller share of the launches.
const LEAST_SHARE: f64 = 0.1;

struct LaunchGaps {
    count: f64,
    ns: f64,
    /// Only launch calls tell this.
    located: Option<Located>,
}

/// Whether the host did nothing in these gaps but get from one launch to the next.
pub(super) fn is_between_launches(gaps: &IdleEntry) -> bool {
    let is_short = gaps.cause == IdleCause::Host && gaps.longest.length_ns() < LONGEST_DISPATCH_NS;
    (gaps.cause == IdleCause::Launch || is_short) && !gaps.is_before_graph
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let gaps = if run.has_calls {
        let gaps = run.gaps(is_between_launches)?;
        LaunchGaps { count: gaps.all.count as f64, ns: gaps.all.ns, located: Some(gaps) }
    } else {
        let (count, ns) = (run.sum(|it| it.short_gaps.count as f64), run.sum(|it| it.short_gaps.total_ns));
        LaunchGaps { count, ns, located: None }
    };
    let launches: f64 = run.work().map(|it| it.tally.count as f64).sum();
    (gaps.count >= MANY.max(LEAST_SHARE * launches) && run.is_notable(gaps.stake_ns()?)).then_some(gaps)
}

impl RunProblem for LaunchGaps {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.ns - self.count * LEAST_GAP_NS)
    }

    /// The gaps are all over the code, so a place is named only if it has much of them.
    fn located(&self) -> Option<Located> {
        self.located.map(|it| {
            if it.at_place.ns > it.all.ns / 4.0 { it } else { Located { place: Default::default(), ..it } }
        })
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let evidence = format!(
            "{} gaps {}, of {} on average, add up to {}. Profiling slows the host, so they are wider here than without it.",
            grouped(self.count as u64),
            if self.located.is_some() {
                "under 1 ms in which the host had not yet launched the next kernel"
            } else {
                "under 100 µs"
            },
            duration(self.ns / self.count),
            duration(self.ns)
        );
        let title = terms.render("The {gpu} waits between launches");
        if run
            .profile
            .kernels
            .iter()
            .any(|kernel| kernel.name.contains("vllm::") || kernel.name.contains("sglang::"))
        {
            let next_step = "Let the serving engine use its graphs: in vLLM, remove enforce_eager, and in SGLang, remove --disable-cuda-graph. If they are on, check that they cover this batch size.";
            return Words::new(title, evidence, next_step);
        }
        let graph = match run.profile.vendor() {
            Some(Vendor::Amd) => "Capture the steady part in a HIP graph",
            Some(Vendor::Intel) => "Record the steady part in a SYCL graph",
            _ => "Capture the steady part in a CUDA graph",
        };
        let compile = if run.profile.is_from_pytorch() {
            " This mode of torch.compile does that for you, and fuses small kernels. A larger batch helps too."
        } else {
            ""
        };
        let next_step = format!("{graph}, so that one call launches it all.{compile}");
        Words::new(title, evidence, next_step)
            .with_code("model = torch.compile(model, mode=\"reduce-overhead\")")
    }
}
