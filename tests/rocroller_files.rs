//! Reading and writing rocRoller's YAML and MessagePack.

use expect_test::expect;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{option, sample};
use warplens::ErrorCode;
use warplens::device::capabilities::{ArchitectureCatalogue, Instruction, TargetCapabilities};

const FLOW_STYLE: &str = include_str!("fixtures/rocroller/flow-style.yaml");
const LATER_RELEASE: &str = include_str!("fixtures/rocroller/later-release.yaml");
/// `FLOW_STYLE`, spelled out from the description of the format.
const PACKED: &[u8] = b"\x81\x91\xb6gfx950:sramecc+:xnack+\x93\xb6gfx950:sramecc+:xnack+\
    \x82\x91\x11\x00\x91\x4f\xcd\x04\x00\
    \x81\xa8toy_load\x97\xa8toy_load\x01\x91\x91\x01\xff\xc2\xc3\xcd\x0f\xff\n";

fn read(file: impl AsRef<[u8]>) -> ArchitectureCatalogue {
    ArchitectureCatalogue::read(file.as_ref()).unwrap()
}

#[test]
fn messagepack_is_positional_and_numbered() {
    assert_eq!(read(FLOW_STYLE).to_msgpack().unwrap(), PACKED);
    assert_eq!(read(PACKED), read(FLOW_STYLE));
}

#[test]
fn keys_too_long_for_plain_yaml_are_written_back() {
    let key = "é".repeat(200);
    let catalogue = read(format!("{LATER_RELEASE}{key}: {{ {key}: 1 }}\n"));
    assert_eq!(read(catalogue.to_yaml()), catalogue);
}

#[test]
fn unknown_instruction_facts_are_null() {
    let load = read(FLOW_STYLE).find("gfx950:xnack+:sramecc+").unwrap().instruction("toy_load");
    expect![[r#"{"name":"toy_load","waitQueues":["StoreQueue"],"waitCount":1,"latency":null,"implicitAccess":false,"isBranch":true,"maxOffset":4095}"#]].assert_eq(&serde_json::to_string(&load).unwrap());
}

#[test]
fn unknown_keys_and_names_survive_yaml() {
    assert_eq!(read(LATER_RELEASE).to_yaml(), LATER_RELEASE.split_once('\n').unwrap().1);
}

#[test]
fn the_builtin_catalogue_survives_yaml() {
    assert_eq!(&read(ArchitectureCatalogue::builtin().to_yaml()), ArchitectureCatalogue::builtin());
}

#[test]
fn utf16_is_not_taken_for_messagepack() {
    let text = format!("\u{feff}{}", FLOW_STYLE.replace('\n', "\r\n"));
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()), read(FLOW_STYLE));
    }
}

#[test]
fn messagepack_refuses_by_name_what_has_no_number() {
    let changes = [
        ("HasMFMA", "HasTeleport"),
        ("StoreQueue", "TensorQueue"),
        ("Xnack: true", "Xnack: true, AsicRevisionId: 1"),
    ];
    let messages =
        changes.map(|(from, to)| read(FLOW_STYLE.replace(from, to)).to_msgpack().unwrap_err().message + "\n");
    expect![[r#"
        gfx950:sramecc+:xnack+: capability HasTeleport has no number in rocRoller's MessagePack; write YAML instead
        gfx950:sramecc+:xnack+: wait queue TensorQueue has no number in rocRoller's MessagePack; write YAML instead
        gfx950:sramecc+:xnack+: key AsicRevisionId has no number in rocRoller's MessagePack; write YAML instead
    "#]].assert_eq(&messages.concat());
}

#[test]
fn a_loaded_target_replaces_the_earlier_one_whole() {
    let mut catalogue = ArchitectureCatalogue::builtin().clone();
    catalogue.load(FLOW_STYLE.replace(":sramecc+xnack+", "").as_bytes()).unwrap();
    assert_eq!(catalogue.find("gfx950").unwrap().capabilities().len(), 2);
    assert_eq!(catalogue.architectures().len(), ArchitectureCatalogue::builtin().architectures().len());
}

#[test]
fn a_malformed_file_is_explained_and_changes_nothing() {
    let damage = [
        ("Latency: 4", "Latency: soon"),
        ("      Xnack: false\n", ""),
        ("HasE5M3Scale", "HasTeleport"),
        ("gfx1250rev1", "gfx 1250"),
    ];
    let mut files = damage.map(|(from, to)| LATER_RELEASE.replace(from, to).into_bytes()).to_vec();
    files.extend([
        PACKED[..PACKED.len() - 4].to_vec(),
        [PACKED, b"more"].concat(),
        b"\x81\x91\xa1g\x93\xa1g\x81\x91\x61\x00\x80".to_vec(),
        // Lengths of four billion, with nothing behind them.
        b"\xdf\xff\xff\xff\xff".to_vec(),
        b"\x81\x91\xdb\xff\xff\xff\xff".to_vec(),
        b"\x81\x91\xa1g\x93\xa1g\x80\x81\xa1i\x97\xa1i\x00\xdd\xff\xff\xff\xff".to_vec(),
    ]);
    let mut catalogue = read(FLOW_STYLE);
    let messages = files.iter().map(|file| catalogue.load(file).unwrap_err().message + "\n");
    expect![[r#"
        line 18, key Architectures.gfx1250rev1.InstructionInfos.toy_wait.Latency: expected a whole number
        line 11, key Architectures.gfx1250rev1.ISAVersion: missing field `Xnack`
        line 7, key Architectures.gfx1250rev1.Capabilities: duplicate mapping key: HasTeleport not allowed here
        line 3, key Architectures.gfx 1250: target: found "gfx 1250", expected a name such as gfx90a:xnack+
        byte 85, key gfx950:sramecc+:xnack+.toy_load: the file is cut off
        byte 88: expected the end of the file
        byte 4, key g: capability 97 is from another release of rocRoller; load its YAML instead
        byte 5: the file is cut off
        byte 7: the file is cut off
        byte 20, key g.i: the file is cut off
    "#]].assert_eq(&messages.collect::<String>());
    assert_eq!(catalogue, read(FLOW_STYLE));
}

fn instructions() -> impl Strategy<Value = Instruction> {
    let queues = sample::subsequence(vec!["LoadQueue".to_owned(), "FinalInstruction".to_owned()], 0..=2);
    let number = || option::of(0..70_000u32);
    ("[a-z_:]{1,4}|true|<<|(?s).{0,4}", queues, number(), number(), any::<[bool; 2]>(), number()).prop_map(
        |(name, wait_queues, wait_count, latency, [implicit_access, is_branch], max_offset)| Instruction {
            name,
            wait_queues,
            wait_count,
            latency,
            implicit_access,
            is_branch,
            max_offset,
        },
    )
}

fn catalogues() -> impl Strategy<Value = ArchitectureCatalogue> {
    let capability = ("SupportedISA|MaxLdsSize|DefaultRemapXCCValue", any::<i32>());
    let entry = ("gfx9[0-9a](:sramecc\\+)?(:xnack\\+)?", vec(capability, 0..4), vec(instructions(), 0..4));
    vec(entry, 0..3).prop_map(|entries| {
        let mut catalogue = ArchitectureCatalogue::default();
        for (target, capabilities, instructions) in entries {
            let mut architecture = TargetCapabilities::new(target.parse().unwrap());
            for (name, value) in capabilities {
                architecture.add_capability(&name, value);
            }
            for instruction in instructions {
                if !architecture.has_instruction(&instruction.name) {
                    architecture.add_instruction(instruction).unwrap();
                }
            }
            catalogue.insert(architecture);
        }
        catalogue
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_reads_back(catalogue in catalogues()) {
        prop_assert_eq!(&read(catalogue.to_yaml()), &catalogue);
        prop_assert_eq!(&read(catalogue.to_msgpack().unwrap()), &catalogue);
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_place(
        file in sample::select(vec![PACKED, FLOW_STYLE.as_bytes(), LATER_RELEASE.as_bytes()]),
        changes in vec(any::<(sample::Index, u8)>(), 1..4),
    ) {
        let mut file = file.to_vec();
        for (index, byte) in changes {
            *index.get_mut(&mut file) = byte;
        }
        match ArchitectureCatalogue::read(&file) {
            Ok(catalogue) => prop_assert_eq!(read(catalogue.to_yaml()), catalogue),
            Err(error) => {
                prop_assert_eq!(error.code, ErrorCode::Malformed);
                prop_assert!(error.message.starts_with("line ") || error.message.starts_with("byte "));
            }
        }
    }
}
