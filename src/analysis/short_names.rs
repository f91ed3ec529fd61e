//! Shortens kernel names as far as they can still be told apart within one profile.

use indexmap::IndexMap;

const MAX_HEAD_CHARS: usize = 40;
const LONG_PIECE_BYTES: usize = 20;
const MAX_MARKS: usize = 5;

/// Words of a C++ signature that say nothing about what a kernel does.
const FILLER: [&str; 9] =
    ["void", "const", "lambda", "operator", "anonymous", "unnamed", "namespace", "struct", "class"];
/// Templates that many different operations pass through, so that their arguments are the real name.
const GENERIC_KERNELS: [&str; 5] =
    ["elementwise", "reduce_kernel", "multi_tensor_apply", "device_kernel", "kentry"];
/// Their arguments that are only plumbing.
const PLUMBING: [&str; 12] = [
    "TensorIterator",
    "TensorListMetadata",
    "TensorListScalarListMetadata",
    "FusedOptimizerTensorListMetadata",
    "OffsetCalculator",
    "gpu_kernel_impl",
    "BinaryFunctor",
    "UnaryFunctor",
    "ReduceOp",
    "func_wrapper",
    "BFloat16",
    "unsigned",
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShortName {
    /// The start of the name, which a narrow column may cut further.
    pub head: String,
    /// What tells it from its namesakes, which should stay in sight.
    pub tail: String,
}

impl ShortName {
    pub fn whole(&self) -> String {
        format!("{}{}", self.head, self.tail)
    }
}

struct Parts<'a> {
    head: String,
    is_cut: bool,
    /// The words that are shown after the head.
    marks: Vec<&'a str>,
    /// Every word that could tell it apart, the most telling first.
    words: Vec<&'a str>,
}

pub(super) fn shorten(names: &[&str]) -> Vec<ShortName> {
    let mut parts: Vec<Parts> = names.iter().map(|name| split(name)).collect();
    let mut clashes =
        clashing(0..parts.len(), |index| (parts[index].head.clone(), parts[index].marks.clone()));
    while let Some(clash) = clashes.pop() {
        let word = |index: usize, at: usize| parts[index].words.get(at).copied();
        let longest = clash.iter().map(|&index| parts[index].words.len()).max().unwrap_or(0);
        let fork = (0..longest).find(|&at| clash.iter().any(|&index| word(index, at) != word(clash[0], at)));
        let Some(fork) = fork.filter(|_| clash.iter().all(|&index| parts[index].marks.len() < MAX_MARKS))
        else {
            continue;
        };
        let marks: IndexMap<usize, _> = clash.iter().map(|&index| (index, word(index, fork))).collect();
        clashes.extend(clashing(clash, |index| marks[&index]));
        for (index, mark) in marks {
            // The operation is shown already; a number may well come twice.
            let shown = &mut parts[index].marks;
            shown.extend(mark.filter(|mark| mark.len() <= 6 || shown.first() != Some(mark)));
        }
    }
    let mut short: Vec<ShortName> = parts.into_iter().map(join).collect();
    for clash in clashing(0..short.len(), |index| short[index].whole()) {
        clash.into_iter().zip(1..).for_each(|(index, number)| short[index].tail += &format!(" #{number}"));
    }
    short
}

/// The sets of two or more that have the same key.
fn clashing<K: std::hash::Hash + Eq>(
    indexes: impl IntoIterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let mut sets: IndexMap<K, Vec<usize>> = IndexMap::new();
    indexes.into_iter().for_each(|index| sets.entry(key(index)).or_default().push(index));
    sets.into_values().filter(|set| set.len() > 1).collect()
}

fn join(Parts { head, is_cut, marks, .. }: Parts) -> ShortName {
    let marks: Vec<String> = marks.iter().map(|mark| cut(mark).0).collect();
    let tail = match (marks.is_empty(), is_cut) {
        (true, _) => String::new(),
        (false, true) => marks.join("…"),
        (false, false) => format!("<{}>", marks.join(", ")),
    };
    ShortName { head, tail }
}

/// Cuts a long word between its parts, and also returns what was cut off.
fn cut(word: &str) -> (String, &str) {
    let Some((limit, _)) = word.char_indices().nth(MAX_HEAD_CHARS) else { return (word.to_owned(), "") };
    let at = word[..limit]
        .rfind('_')
        .into_iter()
        .chain(word_starts(&word[..limit]).rev())
        .find(|&at| at > limit / 2)
        .unwrap_or(limit);
    (format!("{}…", &word[..at]), &word[at..])
}

fn split(name: &str) -> Parts<'_> {
    /// As a demangler and as Nsight's tools write it.
    const ANONYMOUS: [&str; 2] = ["(anonymous namespace)", "<unnamed>"];
    let name = without_return_type(name);
    let mut openers = name.match_indices(['<', '(']).map(|(at, _)| at);
    let (path, arguments) = name.split_at(
        openers
            .find(|&at| {
                at > 0
                    && !ANONYMOUS.iter().any(|scope| name[at..].starts_with(scope))
                    && !name[..at].ends_with("{lambda")
            })
            .unwrap_or(name.len()),
    );
    let (namespaces, mut base) = path
        .rsplit_once("::")
        .filter(|(_, base)| !base.is_empty() && !base.starts_with('{'))
        .unwrap_or(("", path));
    let mut words = words_of(arguments);
    // Short words are types and numbers, but for reductions such as `MaxOps`.
    let operation = words.iter().position(|word| {
        (word.len() > 6 || word.ends_with("Ops")) && !PLUMBING.iter().any(|part| word.contains(part))
    });
    let mut marks = Vec::new();
    match operation {
        // CUTLASS calls every kernel this.
        Some(at) if matches!(base, "Kernel" | "Kernel2") => base = words.remove(at),
        _ if base == "kernel" && !namespaces.is_empty() => {
            base = &path[namespaces.rfind("::").map_or(0, |at| at + 2)..]
        }
        Some(at) if GENERIC_KERNELS.iter().any(|part| base.contains(part)) => marks.push(words[at]),
        _ => {}
    }
    let (head, rest) = cut(base);
    let words = pieces_of(rest)
        .into_iter()
        .chain(words)
        .chain(namespaces.split("::"))
        .filter(|word| !word.is_empty());
    Parts { head, is_cut: !rest.is_empty(), marks, words: words.collect() }
}

fn without_return_type(name: &str) -> &str {
    // `std::enable_if<…>::type` holds any brackets, so they cannot be matched.
    let conditional = name.split_once(">::type ").filter(|(condition, _)| condition.contains("enable_if<"));
    name.strip_prefix("void ").or(conditional.map(|(_, rest)| rest)).unwrap_or(name)
}

/// Splits `_MT32_K1` at its underscores, and a long piece such as `PagedKvCausalP16` before its capitals too.
fn pieces_of(rest: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for mut piece in rest.split('_') {
        let is_long = piece.len() > LONG_PIECE_BYTES;
        while let Some(at) = word_starts(piece).next().filter(|_| is_long) {
            pieces.push(&piece[..at]);
            piece = &piece[at..];
        }
        pieces.push(piece);
    }
    pieces
}

fn word_starts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let bytes = text.as_bytes();
    (1..bytes.len()).filter(|&at| {
        bytes[at] == b'_' || (bytes[at].is_ascii_uppercase() && !bytes[at - 1].is_ascii_uppercase())
    })
}

/// Names and numbers, without their namespaces.
fn words_of(arguments: &str) -> Vec<&str> {
    let pieces = arguments.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | ':'));
    let words = pieces.filter_map(|piece| piece.rsplit(':').next());
    words.filter(|word| !word.is_empty() && !FILLER.contains(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(names: &[&str]) -> Vec<String> {
        shorten(names).iter().map(ShortName::whole).collect()
    }

    #[test]
    fn a_generic_kernel_is_named_by_its_operation() {
        let names = [
            "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<float>, std::array<char*, 1ul> >(int)",
            "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<long>, std::array<char*, 1ul> >(int)",
            "void at::native::(anonymous namespace)::layer_norm<float, 4>(float const*)",
            "void cutlass::Kernel<cutlass_80_gemm_nn>(cutlass_80_gemm_nn::Params)",
        ];
        let expected = [
            "vectorized_elementwise_kernel<FillFunctor, float>",
            "vectorized_elementwise_kernel<FillFunctor, long>",
            "layer_norm",
            "cutlass_80_gemm_nn",
        ];
        assert_eq!(short(&names), expected);
        assert_eq!(
            short(&["std::enable_if<(((8)>(0))), void>::type a::gemvx::kernel<int>(int)"]),
            ["gemvx::kernel"]
        );
        assert_eq!(short(&["main::{lambda(auto:1)#4}"]), ["main::{lambda(auto:1)#4}"]);
    }

    #[test]
    fn the_operation_is_shown_once_however_short() {
        let names = [
            "void at::reduce_kernel<128, 4, at::ReduceOp<float, at::MaxOps<float>, unsigned int> >(int)",
            "void ck_tile::kentry<1, ck_tile::Rmsnorm2dFwd<float> >(int)",
            "void at::elementwise_kernel<4, at::AddFunctor<float> >(int)",
            "void at::elementwise_kernel<4, at::BUnaryFunctor<at::AddFunctor<float> > >(int)",
        ];
        let expected = [
            "reduce_kernel<MaxOps>",
            "kentry<Rmsnorm2dFwd>",
            "elementwise_kernel<AddFunctor>",
            "elementwise_kernel<AddFunctor, BUnaryFunctor>",
        ];
        assert_eq!(short(&names), expected);
    }

    #[test]
    fn names_keep_what_tells_them_apart() {
        let stem = "Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_UserArgs";
        let (a, b) = (format!("{stem}_MT32x64_SN_K1"), format!("{stem}_MT64x64_SN_K1"));
        let expected =
            ["Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV…MT32x64", "Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV…MT64x64"];
        assert_eq!(short(&[&a, &b]), expected);
        assert_eq!(short(&["a::f(int)", "b::f(int)", "g(int*)", "g(int)"]), ["f<a>", "f<b>", "g #1", "g #2"]);
    }
}
