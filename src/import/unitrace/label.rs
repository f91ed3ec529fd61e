//! What the tools print for a command: `"name[SIMD32 {512; 1; 1} {64; 1; 1}]"`.

use crate::profile::Shape;

/// Decides what the first sizes count: work-groups under Level Zero, work-items under OpenCL.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backend {
    LevelZero,
    OpenCl,
}

impl Backend {
    /// `Some` for a copy, fill, barrier or API call, none of which is a kernel.
    pub fn of_command(label: &str) -> Option<Self> {
        let name = unquoted(label);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if starts(&["zeCommandList", "zexCommandList"]) {
            Some(Self::LevelZero)
        } else {
            starts(&["clEnqueue"]).then_some(Self::OpenCl)
        }
    }
}

pub(super) fn unquoted(label: &str) -> &str {
    label.trim().trim_matches('"')
}

/// The tile and the label of `Tile #1: label`, which is unitrace's form, or of `label(1T)`, which is onetrace's.
pub(super) fn split_tile(text: &str) -> (Option<u32>, &str) {
    let text = unquoted(text);
    let in_front = text.strip_prefix("Tile #").and_then(|rest| rest.split_once(": "));
    let behind = || text.strip_suffix("T)")?.rsplit_once('(').map(|(label, tile)| (tile, label));
    match in_front.or_else(behind).and_then(|(tile, label)| Some((tile.parse().ok()?, label))) {
        Some((tile, label)) => (Some(tile), unquoted(label)),
        None => (None, text),
    }
}

/// The kernel's name and its shape.
pub(super) fn parse(label: &str, backend: Option<Backend>) -> (&str, Shape) {
    let label = unquoted(label);
    let Some((name, suffix)) = label.strip_suffix(']').and_then(|label| label.rsplit_once("[SIMD")) else {
        return (label, Shape::default());
    };
    let mut parts = suffix.split('{');
    let width = parts.next().and_then(|width| width.trim_end_matches([' ', ',']).parse().ok());
    let (first, block) = (parts.next().and_then(sizes), parts.next().and_then(sizes));
    let could_be_items =
        first.zip(block).is_some_and(|(first, block)| (0..3).all(|i| first[i] % block[i] == 0));
    let grid = match backend {
        Some(Backend::LevelZero) => first,
        Some(Backend::OpenCl) => {
            first.zip(block).map(|(items, block)| [0, 1, 2].map(|i| items[i].div_ceil(block[i])))
        }
        None => first.filter(|_| block.is_some() && !could_be_items),
    };
    (name, Shape { grid, block, warp_size: width.filter(|&width| width > 1), ..Shape::default() })
}

/// A size of 0 means that the runtime chose it.
fn sizes(text: &str) -> Option<[u32; 3]> {
    let mut sizes = text
        .split_once('}')?
        .0
        .split([';', ','])
        .map(|size| size.trim().parse().ok().filter(|&size| size > 0));
    Some([sizes.next()??, sizes.next()??, sizes.next()??])
}
