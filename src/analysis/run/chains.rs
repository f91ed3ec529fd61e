//! Kernels in a row that one kernel could replace.

use super::ledger::{Sums, stretch_of_work};
use super::places::Places;
use super::segments::Work;
use crate::analysis::IndexedProfile;
use crate::profile::{Category, ChainEntry, ChainKind, Evidence, Id, Origin, Phase, Stretch, Tally};

/// Two small kernels in a row are often unrelated, so a chain has at least this many.
const SHORTEST_CHAIN: usize = 3;
/// Between the two products of attention lie a scale, a mask, casts, the softmax and a dropout.
const MOST_INSIDE_ATTENTION: usize = 10;

#[derive(Clone, Copy)]
struct Link<'a> {
    work: &'a Work,
    origin: Id<Origin>,
    operator: &'a str,
    /// Whether it is one of PyTorch's own memory-bound kernels, launched one by one.
    is_fusable: bool,
}

impl Link<'_> {
    fn ns(&self) -> f64 {
        self.work.end_ns.saturating_sub(self.work.start_ns) as f64
    }
}

pub(super) fn find(profile: &IndexedProfile) -> Vec<ChainEntry> {
    let mut entries = Sums::<_, ChainEntry>::default();
    // Which packages the user calls libraries moves a finding's place, but must not change what it measures.
    let places = Places::of(&profile.host, &[]);
    for (gpu, links) in streams(profile) {
        let mut add = |kind, chain: &[Link], origin, spare_ns| {
            let range_ns =
                profile.relative_range([chain[0].work.start_ns, chain[chain.len() - 1].work.end_ns]);
            let example = Evidence { gpu: Id::new(gpu), range_ns };
            let blank =
                ChainEntry { kind, origin, chains: 0, kernels: Tally::default(), spare_ns: 0.0, example };
            let entry = entries.entry((kind, origin)).or_insert(blank);
            entry.chains += 1;
            entry.kernels += Tally { count: chain.len() as u64, ns: chain.iter().map(Link::ns).sum() };
            entry.spare_ns += spare_ns;
        };
        let key = |link: &Link| {
            let origin = &profile.host.origins[link.origin];
            let place = places.of_origin(origin);
            (place.module, place.function, origin.phase)
        };
        let chains = links.chunk_by(|one, next| one.is_fusable && next.is_fusable && key(one) == key(next));
        for chain in chains.filter(|chain| chain.len() >= SHORTEST_CHAIN) {
            let longest = chain
                .iter()
                .fold(chain[0], |longest, link| if link.ns() > longest.ns() { *link } else { longest });
            add(
                ChainKind::Elementwise,
                chain,
                longest.origin,
                chain.iter().map(Link::ns).sum::<f64>() - longest.ns(),
            );
        }
        for chain in (0..links.len()).filter_map(|start| attention_from(&links[start..])) {
            add(
                ChainKind::Attention,
                chain,
                chain[0].origin,
                chain[1..chain.len() - 1].iter().map(Link::ns).sum(),
            );
        }
    }
    entries.into_values().collect()
}

/// The steady kernels of each stream in order, with the stream's GPU.
fn streams(profile: &IndexedProfile) -> Vec<(usize, Vec<Link<'_>>)> {
    let is_eager = |kernel: &crate::profile::Kernel| {
        matches!(kernel.category, Category::Elementwise | Category::Layout | Category::Reduction)
            && (kernel.name.contains("at::native") || kernel.name.contains("softmax_warp"))
    };
    let are_eager: Vec<_> = profile.kernels.iter().map(is_eager).collect();
    let mut streams = Sums::<_, Vec<Link>>::default();
    for (gpu, timeline) in profile.timelines().iter().enumerate() {
        for work in
            timeline.work.iter().filter(|work| stretch_of_work(profile, timeline, work) == Stretch::Steady)
        {
            let Some((launch, call)) = work.launch.zip(work.call) else { continue };
            let (launch, id) = (launch as usize, profile.host.call(call).origin);
            let origin = &profile.host.origins[id];
            let is_open = !origin.is_graph && origin.phase != Phase::Optimizer;
            streams.entry((gpu, work.stream)).or_default().push(Link {
                work,
                origin: id,
                operator: profile.launches.operators[launch]
                    .map_or("", |operator| &profile.operators[operator]),
                is_fusable: is_open && are_eager[profile.configuration_of(launch).kernel.index()],
            });
        }
    }
    streams.into_iter().map(|((gpu, _), links)| (gpu, links)).collect()
}

/// A batched product, small kernels with a softmax among them, and another batched product.
fn attention_from<'a, 'b>(links: &'a [Link<'b>]) -> Option<&'a [Link<'b>]> {
    let is_product = |link: &Link| matches!(link.operator, "aten::bmm" | "aten::baddbmm");
    let rest = links.split_first().filter(|(first, _)| is_product(first))?.1;
    let inside = rest.iter().take(MOST_INSIDE_ATTENTION).take_while(|link| link.is_fusable).count();
    let has_softmax = rest[..inside].iter().any(|link| link.operator == "aten::_softmax");
    (has_softmax && is_product(rest.get(inside)?)).then(|| &links[..inside + 2])
}
