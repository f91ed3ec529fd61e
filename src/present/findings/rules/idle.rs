//! Long pauses of the GPU. The host is blamed only where its launch calls show that it was late.

use super::launch_gaps::is_between_launches;
use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::{Gaps, IdleCause};
use crate::text::{counted, duration};

enum Pauses {
    InHostCode(Located),
    Unexplained { gaps: Gaps, has_copies: bool },
}

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    let steady = &run.ledger.steady;
    if run.has_calls && steady.idle_ns[IdleCause::Unknown as usize] <= steady.idle_total_ns() / 2.0 {
        let gaps = run.gaps(|it| it.cause == IdleCause::Host && !is_between_launches(it))?;
        return run.is_notable(gaps.all.ns).then_some(Pauses::InHostCode(gaps));
    }
    let all = run.activities.iter().map(|activity| &activity.long_gaps);
    let longest = all.clone().max_by(|a, b| a.longest_ns.total_cmp(&b.longest_ns))?;
    let gaps = Gaps {
        count: all.clone().fold(0, |sum, it| it.count.saturating_add(sum)),
        total_ns: all.map(|it| it.total_ns).sum(),
        ..longest.clone()
    };
    let has_copies = run.activities.iter().all(|activity| activity.copy_ns.is_some());
    run.is_notable(gaps.total_ns).then_some(Pauses::Unexplained { gaps, has_copies })
}

impl RunProblem for Pauses {
    fn stake_ns(&self) -> Option<f64> {
        Some(match self {
            Self::InHostCode(gaps) => gaps.all.ns,
            Self::Unexplained { gaps, .. } => gaps.total_ns,
        })
    }

    fn located(&self) -> Option<Located> {
        if let Self::InHostCode(gaps) = self { Some(*gaps) } else { None }
    }

    fn words(&self, run: &RunFacts, terms: &Terminology) -> Words {
        match self {
            Self::InHostCode(gaps) => in_host_code(gaps, run, terms),
            Self::Unexplained { gaps, has_copies } => unexplained(gaps, *has_copies, run, terms),
        }
    }
}

fn in_host_code(
    Located { all, place, at_place, evidence, .. }: &Located,
    run: &RunFacts,
    terms: &Terminology,
) -> Words {
    let longest_ns = evidence.map_or(0.0, |it| it.length_ns().min(at_place.ns));
    let owner = [place.operator, place.function, place.module, place.annotation].into_iter().flatten().next();
    let evidence = format!(
        "The host runs other code for {} before it launches the next work. The largest part, {}, is {}.",
        duration(all.ns),
        duration(at_place.ns),
        run.name(owner).map_or("outside any recorded operator".into(), |name| format!("in {name}"))
    );
    let title = terms.render("The {gpu} waits for the host");
    let is_in_ddp = run.name(place.annotation) == Some("DistributedDataParallel.forward");
    if is_in_ddp && run.name(place.operator).is_some_and(|name| name.ends_with("flatten_dense_tensors")) {
        let next_step = "DistributedDataParallel does that to broadcast the model’s buffers, such as BatchNorm’s statistics, before every forward pass. Turn it off if each rank may keep its own. That saves only this part, and the table of idle time lists the others.";
        return Words::new(title, evidence, next_step)
            .with_code("DistributedDataParallel(model, broadcast_buffers=False)");
    }
    let mut next_step = match owner {
        Some(_) => "Make that code cheaper, run it less often, or launch the next work before running it.",
        None if run.profile.is_from_pytorch() => "Record with with_stack=True to see which Python function that is. Then make it cheaper, or launch the next work before running it.",
        None => "Put named ranges around the parts of your host code to see which it is. Then make it cheaper, or launch the next work before running it.",
    }
    .to_owned();
    if longest_ns > all.ns / 2.0 && !run.profile.steps().are_marked() {
        next_step +=
            " One pause is most of it, so warm up before recording if it is start-up or compilation.";
    }
    Words::new(title, evidence, next_step)
}

fn unexplained(gaps: &Gaps, has_copies: bool, run: &RunFacts, terms: &Terminology) -> Words {
    let evidence = format!(
        "{} of 100 µs or more, {} in all; the longest is {}, before {}.{}",
        counted(gaps.count, "pause", "pauses"),
        duration(gaps.total_ns),
        duration(gaps.longest_ns),
        gaps.longest_before.as_deref().unwrap_or("a copy"),
        if has_copies { "" } else { " Copies were not read, and may fill some of that." }
    );
    let next_step = if run.profile.provenance.is_host_unread {
        "Only the kernels were read. Read everything, because the host’s launch calls tell the cause."
    } else if gaps.longest_ns > gaps.total_ns / 2.0 {
        "One pause is most of it. If that is start-up or compilation, warm up before profiling. Otherwise, record the host’s launch calls too, which tell the cause."
    } else {
        "This profile lacks the launch calls that would tell the cause. Record them too, with PyTorch’s profiler, Nsight Systems or rocprofv3."
    };
    Words::new(terms.render("The {gpu} has long pauses"), evidence, next_step)
}
