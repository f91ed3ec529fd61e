//! What a scalar without quotes means: YAML 1.2's core schema, plus binary and `_` in integers.

use crate::document::Value;

pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~") || text.eq_ignore_ascii_case("null")
}

pub(super) fn value(text: &str) -> Value {
    if is_null(text) {
        return Value::Nothing;
    }
    let boolean = || {
        let truth =
            [("true", true), ("false", false)].into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        truth.map(|(_, truth)| Value::Bool(truth))
    };
    let float = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
    boolean().or_else(|| integer(text)).or_else(float).unwrap_or_else(|| Value::Text(text.into()))
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        // YAML 1.1 reads a leading zero as octal and 1.2 does not, so it is no safe integer.
        [b'0'] | [b'1'..=b'9', ..] => (10, unsigned),
        _ => return None,
    };
    if digits.split('_').any(|group| group.is_empty() || group.starts_with('+')) {
        return None;
    }
    let magnitude = u64::from_str_radix(&digits.replace('_', ""), radix).ok()?;
    if text.starts_with('-') {
        0_i64.checked_sub_unsigned(magnitude).map(Value::Signed)
    } else {
        Some(Value::Unsigned(magnitude))
    }
}
