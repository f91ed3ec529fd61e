//! A kernel's name, reduced to what all tools agree on. Nsight Compute drops namespaces, adds casts and may print
//! only the bare name.

use foldhash::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub base: String,
    /// The words of the template arguments.
    pub arguments: Option<Vec<String>>,
    parameters: Option<Vec<String>>,
}

impl Signature {
    pub fn of(name: &str) -> Self {
        let anonymous = ["(anonymous namespace)::", "<unnamed>::", "unnamed>::"];
        let name = anonymous.iter().fold(name.trim().to_owned(), |name, scope| name.replace(scope, ""));
        let (function, parameters) = split_last_group(&name, b'(', b')');
        let (path, arguments) = split_last_group(function, b'<', b'>');
        // Lambdas and names in free form are only themselves.
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
        let path = path.strip_prefix("void ").unwrap_or(path);
        let base = if path.chars().all(is_plain) { path.rsplit("::").next().unwrap_or(path) } else { path };
        Self { base: base.to_owned(), arguments: arguments.map(words), parameters: parameters.map(words) }
    }

    /// The positions of the signatures with each bare name.
    pub fn by_base(all: &[Self]) -> HashMap<&str, Vec<usize>> {
        let mut positions: HashMap<&str, Vec<usize>> = HashMap::default();
        all.iter().enumerate().for_each(|(index, each)| positions.entry(&each.base).or_default().push(index));
        positions
    }

    /// The same for all spellings that give the arguments or the parameters.
    pub fn instance(&self) -> String {
        format!("{} {:?}", self.base, self.arguments.as_ref().or(self.parameters.as_ref()))
    }

    pub fn is_bare(&self) -> bool {
        self.arguments.is_none() && self.parameters.is_none()
    }

    /// Whether nothing that both spell out differs. A template's parameters may be printed as `T1`, so they do not count.
    pub fn fits(&self, other: &Self) -> bool {
        let agree =
            |ours: &Option<_>, theirs: &Option<_>| ours.is_none() || theirs.is_none() || ours == theirs;
        let is_template = self.arguments.is_some() || other.arguments.is_some();
        self.base == other.base
            && agree(&self.arguments, &other.arguments)
            && (is_template || agree(&self.parameters, &other.parameters))
    }
}

/// `f<a<b>>` as `f` and `a<b>`.
fn split_last_group(text: &str, open: u8, close: u8) -> (&str, Option<&str>) {
    let mut depth = 0_i64;
    let start = text.bytes().rposition(|byte| {
        depth += i64::from(byte == close) - i64::from(byte == open);
        depth <= 0
    });
    match start.filter(|&start| start > 0 && text.as_bytes().last() == Some(&close)) {
        Some(start) => (text[..start].trim_end(), Some(&text[start + 1..text.len() - 1])),
        None => (text, None),
    }
}

fn words(text: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let (mut words, mut before_parenthesis) = (Vec::new(), 0);
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let is_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if !piece.ends_with(':') {
            let word = match word {
                "true" => "1",
                "false" => "0",
                _ if is_number => word.trim_end_matches(['u', 'l', 'U', 'L']),
                _ => word,
            };
            // The type of a cast, as in `(unsigned int)4`.
            if is_number && words.last().is_some_and(|last| last == ")") {
                words.truncate(before_parenthesis);
            }
            words.extend((!matches!(word, "" | "const" | "void")).then(|| word.to_owned()));
        }
        match piece.chars().next_back() {
            Some('(') => before_parenthesis = words.len(),
            Some(mark @ (')' | '*' | ',' | '#')) => words.push(mark.into()),
            _ => {}
        }
    }
    words.retain(|word| !matches!(word.as_str(), ")" | "#" | "instance"));
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_kernel_fit_and_other_instances_do_not() {
        let fits = |one, other| Signature::of(one).fits(&Signature::of(other));
        let full = "void at::native::(anonymous namespace)::fill<4ul, true, c10::Half, ns::{lambda(float)#1}>(int, c10::Half*)";
        assert!(fits(
            full,
            "void <unnamed>::fill<(unsigned long)4, (bool)1, Half, [lambda(float) (instance 1)]>(int, T3 *)"
        ));
        assert!(fits(full, "fill"));
        assert!(!fits(full, "void fill<2, 1, Half, [lambda(float) (instance 1)]>(int, T3 *)"));
        assert!(fits("add(float const*, int)", "add(const float *, int)"));
        assert!(!fits("add(float*)", "add(double*)"));
        assert!(!fits("main::{lambda(auto:1)#1}", "main::{lambda(auto:1)#2}"));
    }
}
