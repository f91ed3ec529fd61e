//! The host waits for the GPU, after which the GPU waits for the host.

use crate::analysis::run::ledger::sums;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{Id, IdleCause, IdleEntry};
use crate::text::{counted, duration};

struct Synchronize {
    /// The gaps after the costliest operator or call.
    gaps: Located,
    culprit: Option<Id<String>>,
    others_ns: f64,
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let is_refill = |it: &IdleEntry| it.cause == IdleCause::Synchronize;
    let culprit_of = |it: &IdleEntry| run.profile.places().of_path(it.path).operator.or(it.api);
    let by_culprit = sums(run.idle().filter(|it| is_refill(it)).map(|it| (culprit_of(it), it.tally)));
    let (&culprit, _) = by_culprit.iter().max_by(|a, b| a.1.ns.total_cmp(&b.1.ns))?;
    let gaps = run.gaps(|it| is_refill(it) && culprit_of(it) == culprit)?;
    let all_ns: f64 = by_culprit.values().map(|tally| tally.ns).sum();
    run.is_worth_a_line(all_ns).then_some(Synchronize { gaps, culprit, others_ns: all_ns - gaps.all.ns })
}

/// The title, the next step and a line of PyTorch, for an operator or a call of the runtime.
#[rustfmt::skip]
fn advice(culprit: &str) -> (&'static str, &'static str, Option<&'static str>) {
    match culprit.trim_start_matches("aten::") {
        "is_nonzero" | "equal" | "allclose" => (
            "Testing a tensor on the host drains the {gpu}",
            "An if on a tensor waits for its value. Decide on the {gpu} with torch.where, or decide from what the host knows already.",
            None,
        ),
        "item" | "_local_scalar_dense" => (
            "Reading a value with .item() drains the {gpu}",
            "Keep the value on the {gpu}, and read it only every so many steps. Printing a tensor reads it too.",
            Some("total_loss += loss.detach()  # in place of loss.item()"),
        ),
        "to" | "_to_copy" | "copy_" => (
            "A blocking copy drains the {gpu}",
            "Copy from and to pinned memory with non_blocking=True, or make the tensor on the {gpu} in the first place. The methods .cpu() and .tolist() always wait.",
            Some("batch = batch.pin_memory().to(device, non_blocking=True)"),
        ),
        "nonzero" | "masked_select" | "index" | "index_put_" | "unique" | "_unique2" | "repeat_interleave" | "bincount" => (
            "An operator that needs the host drains the {gpu}",
            "It waits because the size of its result depends on the data, or because an index is on the host. Use a form with a fixed size, and keep indices on the {gpu}.",
            Some("torch.where(mask, x, 0)  # in place of x[mask]"),
        ),
        call if call.contains("Memcpy") => (
            "A blocking copy drains the {gpu}",
            "Use pinned host memory and the asynchronous form of the copy, so that the host can launch the next work meanwhile.",
            None,
        ),
        _ => (
            "A synchronising call drains the {gpu}",
            "Remove the call if it only serves timing or debugging. If the host needs the result, launch the next work before waiting for it, and wait on an event.",
            None,
        ),
    }
}

impl RunProblem for Synchronize {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.gaps.all.ns + self.others_ns)
    }

    fn located(&self) -> Option<Located> {
        Some(self.gaps)
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        let culprit = run.name(self.culprit).unwrap_or("a blocking call");
        let gpu = terms.render("{gpu}");
        let mut evidence = format!(
            "The host waits in {culprit} until the {gpu} has nothing left, and the {gpu} then idles until the next launch. That makes {} with {} in all.",
            counted(self.gaps.all.count, "gap", "gaps"),
            duration(self.gaps.all.ns)
        );
        if self.others_ns >= 0.05 * self.gaps.all.ns {
            evidence += &format!(" Other blocking calls add {}.", duration(self.others_ns));
        }
        let (title, next_step, code) = advice(culprit);
        Words { code, ..Words::new(terms.render(title), evidence, terms.render(next_step)) }
    }
}
