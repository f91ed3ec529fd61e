use crate::analysis::comparison::causes::{Cause, OccupancyChange, Share};
use crate::device::Terminology;
use crate::text::{bytes, grouped, listed, percent, prefixed, share, significant, sizes};

/// Each is a phrase that can follow "Likely cause: ".
pub(super) fn cause_texts(causes: &[Cause], terms: &Terminology) -> Vec<String> {
    causes.iter().map(|cause| terms.render(&template(cause))).collect()
}

fn arrow<T>([from, to]: [T; 2], text: impl Fn(T) -> String) -> String {
    format!("{} → {}", text(from), text(to))
}

fn labelled<T>(label: &str, values: Option<[T; 2]>, text: impl Fn(T) -> String) -> Option<String> {
    Some(format!("{label} {}", arrow(values?, text)))
}

fn all_of(parts: impl IntoIterator<Item = Option<String>>) -> String {
    listed(parts.into_iter().flatten(), "and")
}

fn amount(count: f64) -> String {
    prefixed(count).trim_end().into()
}

fn template(cause: &Cause) -> String {
    match *cause {
        Cause::OtherWork { flops, bytes, threads, is_counted } => {
            let parts = all_of([
                labelled("floating-point operations", flops, amount),
                labelled("bytes of device memory", bytes, amount),
                labelled("{thread.plural}", threads, amount),
            ]);
            format!("the work {}: {parts}", if is_counted { "differs" } else { "seems to differ" })
        }
        Cause::Occupancy(ref change) => occupancy(change),
        Cause::Resources { registers, shared_bytes } => all_of([
            labelled("{register.plural}", registers, grouped),
            labelled("bytes of {sharedMem}", shared_bytes, grouped),
        ]),
        Cause::SpilledBytes(amounts) => format!("bytes spilled {}", arrow(amounts, grouped)),
        Cause::Share(what, shares) => format!("{} {}", share_label(what), arrow(shares, share)),
        Cause::Instructions(counts) => format!("instructions {}", arrow(counts, amount)),
        Cause::ClockHz(rates) => format!("clock {} GHz", arrow(rates, |hz| significant(hz / 1e9))),
        Cause::Sizes(both) => {
            arrow(both, |(grid, block)| format!("{} {{block.plural}} of {}", sizes(grid), sizes(block)))
        }
    }
}

fn share_label(share: Share) -> &'static str {
    match share {
        Share::PrivateTraffic => "spills and arrays in the L1 traffic",
        Share::BankConflicts => "{sharedMem} cycles lost to bank conflicts",
        Share::Coalescing => "coalescing of global access",
        Share::Fp64Load => "load of the double-precision (FP64) pipe",
        Share::TensorLoad => "load of the {tensor} cores",
        Share::ActiveLanes => "active lanes",
        Share::L2Hits => "L2 hit rate",
    }
}

fn occupancy(change: &OccupancyChange) -> String {
    let reasons = all_of([
        labelled("{register.plural}", change.registers, grouped),
        labelled("{sharedMem}", change.shared_bytes, bytes),
        labelled("{block} size", change.block_size, grouped),
    ]);
    let room = match change.blocks {
        [from, to] if from == to => format!("{} {{warp.plural}}", arrow(change.warps, grouped)),
        blocks => format!("{} {{block.plural}}", arrow(blocks, grouped)),
    };
    let caveat = if change.is_unused { ", but so small a {grid} leaves that room empty" } else { "" };
    format!("{reasons}, so {room} per {{sm}} (occupancy {}{caveat})", arrow(change.pcts, percent))
}
