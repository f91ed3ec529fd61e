//! The results of Nsight Compute's own rules, which a report stores with each launch.

use crate::import::wire::{Fields, Value};
use crate::profile::RecordedAdvice;

/// Warnings, errors and optimisations. The other kinds only describe the launch.
const KINDS_OF_ADVICE: std::ops::RangeInclusive<u64> = 2..=4;
const GLOBAL_SPEEDUP: u64 = 2;

pub(super) fn of_rule(rule: &[u8]) -> impl Iterator<Item = RecordedAdvice> {
    Fields(Fields(rule).bytes(3)).all(1).filter_map(move |item| {
        let (message, speedup) = (Fields(item).bytes(1), Fields(item).bytes(10));
        let heading = Some(Fields(message).text(4)).filter(|heading| !heading.is_empty());
        let pct = Fields(speedup)
            .find_map(|field| if let (2, Value::Double(pct)) = field { Some(pct) } else { None });
        KINDS_OF_ADVICE.contains(&Fields(message).integer(2)).then(|| RecordedAdvice {
            rule: Fields(rule).text(1),
            title: heading.unwrap_or_else(|| Fields(rule).text(2)),
            text: without_links(&Fields(message).text(1)),
            speedup_pct: pct.filter(|pct| (0.0..=100.0).contains(pct)),
            is_speedup_global: Fields(speedup).integer(1) == GLOBAL_SPEEDUP,
        })
    })
}

/// Leaves the label of `@section:ID:Label@` and of `@url:Label:address@`.
fn without_links(text: &str) -> String {
    let mut pieces = text.split('@').peekable();
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    while let Some(piece) = pieces.next() {
        match piece.splitn(3, ':').collect::<Vec<_>>()[..] {
            ["section" | "metric", _, label] | ["url", label, _] => plain += label,
            _ => {
                plain += &format!("@{piece}");
                continue;
            }
        }
        plain += pieces.next().unwrap_or_default();
    }
    plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_link_leaves_its_label() {
        let text = "See @section:Memory:the tables@, @url:the guide:https://example.com/a@ and @P0.";
        assert_eq!(super::without_links(text), "See the tables, the guide and @P0.");
    }
}
