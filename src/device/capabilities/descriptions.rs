//! What each built-in capability means for a kernel.

pub(super) fn of(capability: &str) -> Option<&'static str> {
    let mut rows = include_str!("data/descriptions.tsv").lines().filter_map(|line| line.split_once('\t'));
    rows.find(|&(name, _)| name == capability).map(|(_, description)| description)
}
