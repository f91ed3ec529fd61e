use expect_test::expect;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{read, read_with_repeated_keys};
use crate::ErrorCode;
use crate::device::formats::pairs::Pairs;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Board {
    name: String,
    clocks: Vec<u16>,
    cooling: Option<Cooling>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Cooling {
    Air,
}

#[test]
fn encodings_line_ends_and_json_read_the_same() {
    let text = "name: Größe\nclocks:\n  - 0x10\ncooling: Air\n";
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let files = [
        text.into(),
        format!("---\n{text}---\n").into(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        r#"{"name":"Größe","clocks":[16],"cooling":"Air"}"#.into(),
    ];
    for file in files {
        assert_eq!(
            read(&file),
            Ok(Board { name: "Größe".into(), clocks: vec![16], cooling: Some(Cooling::Air) })
        );
    }
}

#[test]
fn errors_give_the_line_and_the_key() {
    let files = [
        "name: a\nclocks:\n  - 1\n  - 70000\n",
        "name: a\nclocks: []\ncolour: red\n",
        "name: a\nclocks: []\nname: b\n",
        "name: a\nclocks: []\ncooling: Ice\n",
        "name:\nclocks: []\n",
        "name: a\n",
        "name: a\nclocks: [1, 2}\n",
        "name: a\nclocks: *none\n",
        "name: a\nclocks: []\n---\nname: b\n",
        "name: &a x\nclocks: [*a]\n",
        "just text",
        "",
    ];
    let messages = files.map(|file| read::<Board>(file.as_bytes()).unwrap_err().message + "\n");
    expect![[r#"
        line 4, key clocks[1]: expected a whole number from 0 to 65,535
        line 3, key colour: unknown field `colour`, expected one of name, clocks, cooling
        line 3: duplicate mapping key: name not allowed here
        line 3, key cooling: unknown variant `Ice`, expected one of Air
        line 1, key name: found nothing, expected text
        line 1: missing field `clocks`
        line 2, key clocks: mismatched bracket '[' closed by '}'
        line 2: reference to unknown value
        line 4: only single YAML document expected but multiple found
        line 2, key clocks[0]: expected a whole number from 0 to 65,535
        line 1: expected mapping start
        line 1: unexpected end of file
    "#]]
    .assert_eq(&messages.concat());
}

#[test]
fn pairs_keep_repeated_keys() {
    let Pairs(pairs) = read_with_repeated_keys::<Pairs<u8>>(b"a: 1\nb: 2\na: 3\n").unwrap();
    assert_eq!(pairs, [("a".into(), 1), ("b".into(), 2), ("a".into(), 3)]);
}

#[test]
fn aliases_are_followed() {
    assert_eq!(read(b"a: &x [1]\nb: *x\n"), Ok(json!({ "a": [1], "b": [1] })));
}

#[test]
fn depth_and_alias_growth_are_limited() {
    let mut doubling = "a0: &a0 [x, x]\n".to_owned();
    for level in 1..25 {
        doubling += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    let long_text_repeated = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(50));
    for file in [doubling, long_text_repeated, "- ".repeat(10_000), "[".repeat(100) + &"]".repeat(100)] {
        let error = read::<Value>(file.as_bytes()).unwrap_err();
        assert_eq!(error.code, ErrorCode::TooLarge, "{error}");
        assert!(error.message.len() < 300, "{error}");
    }
}

#[test]
fn merge_keys_yield_to_own_and_earlier_keys() {
    let file = b"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n- {<<: *b}\n";
    let merged: Vec<Value> = read(file).unwrap();
    assert_eq!(merged[2..], [json!({ "x": 3, "y": 1, "z": 2 }), json!({ "y": 2, "z": 2 })]);
}

#[test]
fn plain_scalars_follow_the_core_schema() {
    let file = b"[~, True, no, -0x10, 0o17, 1_000, 1_, 2.5e1, inf, '7', !!str 7, 12.55.8]";
    let expected = json!([null, true, "no", -16, 15, 1000, "1_", 25.0, "inf", "7", "7", "12.55.8"]);
    assert_eq!(read(file), Ok(expected));
}
