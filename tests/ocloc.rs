//! Intel's supported-devices catalogue.

use expect_test::expect;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warplens::ErrorCode;
use warplens::device::ocloc::{IntelCatalogue, IntelDevice, IpVersion};

const CURRENT: &str = include_str!("fixtures/ocloc/current.yaml");
const LEGACY: &str = include_str!("fixtures/ocloc/legacy.yaml");

fn read(text: &str) -> IntelCatalogue {
    IntelCatalogue::from_yaml(text.as_bytes()).unwrap()
}

fn found(catalogue: &IntelCatalogue, query: &str) -> String {
    let matches = catalogue.lookup(query).into_iter();
    let names = matches.map(|m| format!("{} {}", m.device.ip_version, m.architecture.unwrap_or("-")));
    names.collect::<Vec<_>>().join(", ")
}

#[test]
fn ip_versions_are_dotted_or_packed() {
    for text in ["12.55.8", "0x30dc008", "51232776"] {
        let version: IpVersion = text.parse().unwrap();
        assert_eq!((version.packed(), version.to_string().as_str()), (0x30dc008, "12.55.8"));
    }
    for text in ["", "12.55", "12.256.0", "12.55.64", "1024.0.0", "1.2.3.4", "0x100000000", "dg2"] {
        assert_eq!(text.parse::<IpVersion>().unwrap_err().code, ErrorCode::InvalidInput, "{text}");
    }
}

#[test]
fn concat_keeps_each_block_with_a_blank_line_between() {
    let [current, legacy] = [CURRENT, LEGACY].map(|text| text.split_once('\n').unwrap().1);
    assert_eq!(
        IntelCatalogue::concat(&[read(CURRENT), read(LEGACY)]).to_yaml(),
        format!("{current}\n{legacy}")
    );
}

#[test]
fn merge_is_a_sorted_union() {
    expect![[r#"
        ocloc:
          device_ip_versions:
            - 0x1c00000
            - 0x30dc009
            - 0xa004000
          ip_to_dev_rev_id:
            - ip: 0x1c00000
              revision_id: 0
              device_id: 0xa1
            - ip: 0x30dc009
              revision_id: 9
              device_id: 0x56a0
            - ip: 0xa004000
              revision_id: 0
              device_id: 0xf001
            - ip: 0xa004000
              revision_id: 0
              device_id: 0xf002
          acronym:
            newt: 0x1c00000
            eft: 0xa004000
            newt: 0xa004000
          family_groups:
            gen7: [0x1c00000]
            xe9: [0xa004000]
          release_groups:
            xe2-hpg: [0xa004000]
    "#]]
    .assert_eq(&IntelCatalogue::merge(&[read(CURRENT), read(LEGACY)]).to_yaml());
}

#[test]
fn a_list_of_devices_is_ordered_like_an_unmerged_file() {
    let devices: Vec<IntelDevice> = serde_json::from_str(
        r#"[{ "ipVersion": "11.0.2", "pciIds": [2, 1, 2], "family": "gen11", "releaseGroup": "" },
            { "ipVersion": "9.0.0", "acronyms": ["old"], "family": "gen9" }]"#,
    )
    .unwrap();
    expect![[r#"
        mine:
          device_ip_versions:
            - 0x2400000
            - 0x2c00002
          ip_to_dev_rev_id:
            - ip: 0x2c00002
              revision_id: 2
              device_id: 0x2
            - ip: 0x2c00002
              revision_id: 2
              device_id: 0x1
          acronym:
            old: 0x2400000
          family_groups:
            gen9: [0x2400000]
            gen11: [0x2c00002]
          release_groups:
    "#]]
    .assert_eq(&IntelCatalogue::from_devices("mine", &devices).to_yaml());
}

#[test]
fn builtin_facts_resolve_every_kind_of_name() {
    let catalogue = IntelCatalogue::builtin();
    let queries = "0x56a0 8086:E20B dg2 ACM_G10 12.55.8 0x30dc008 12.70 skl gen11 tgllp pvc arl-h xe2 ptl-h bdw cri \
                   4680 0x1 12.55.9 nothing";
    let lines = queries.split(' ').map(|query| format!("{query}: [{}]\n", found(&catalogue, query)));
    expect![[r#"
        0x56a0: [12.55.0 xe-hpg, 12.55.1 xe-hpg, 12.55.4 xe-hpg, 12.55.8 xe-hpg]
        8086:E20B: [20.1.0 xe2-hpg, 20.1.1 xe2-hpg, 20.1.4 xe2-hpg]
        dg2: [12.55.8 xe-hpg]
        ACM_G10: [12.55.8 xe-hpg]
        12.55.8: [12.55.8 xe-hpg]
        0x30dc008: [12.55.8 xe-hpg]
        12.70: [12.70.0 xe-lpg, 12.70.4 xe-lpg]
        skl: [9.0.9 gen9]
        gen11: [11.0.0 gen11, 11.1.0 gen11, 11.2.0 gen11]
        tgllp: [12.0.0 xe-lp]
        pvc: [12.60.7 xe-hpc]
        arl-h: [12.74.4 xe-lpg]
        xe2: [20.1.0 xe2-hpg, 20.1.1 xe2-hpg, 20.1.4 xe2-hpg, 20.2.0 xe2-hpg, 20.4.0 xe2-lpg, 20.4.1 xe2-lpg, 20.4.4 xe2-lpg]
        ptl-h: [30.0.4 xe3]
        bdw: [8.0.0 -]
        cri: [35.11.0 -]
        4680: []
        0x1: []
        12.55.9: []
        nothing: []
    "#]].assert_eq(&lines.collect::<String>());
}

#[test]
fn a_loaded_file_extends_the_builtin_facts() {
    let mut catalogue = IntelCatalogue::builtin();
    catalogue.load(CURRENT.as_bytes()).unwrap();
    assert_eq!(found(&catalogue, "0xf001"), "40.1.0 xe2-hpg");
    assert!(found(&catalogue, "0x56a0").ends_with("12.55.8 xe-hpg, 12.55.9 xe-hpg"));
    catalogue.load(LEGACY.as_bytes()).unwrap();
    assert_eq!(found(&catalogue, "newt"), "7.0.0 -, 40.1.0 xe2-hpg");
}

#[test]
fn a_malformed_file_is_explained_and_changes_nothing() {
    let damage =
        [("0xf002", "0x1f002"), ("      revision_id: 9\n", ""), ("eft: 0xa", "eft: x"), ("acronym", "names")];
    let mut files = damage.map(|(from, to)| CURRENT.replace(from, to)).to_vec();
    files.push(String::new());
    let mut catalogue = read(LEGACY);
    let messages = files.iter().map(|file| catalogue.load(file.as_bytes()).unwrap_err().message + "\n");
    expect![[r#"
        line 12, key ocloc.ip_to_dev_rev_id[1].device_id: expected a whole number from 0 to 65,535
        line 8, key ocloc.ip_to_dev_rev_id[0]: missing field `revision_id`
        line 18, key ocloc.acronym.eft: expected a whole number from 0
        line 16, key ocloc.names: unknown field `names`, expected one of device_ip_versions, ip_to_dev_rev_id, acronym, family_groups, release_groups
        line 1: found nothing, expected a key such as ocloc
    "#]].assert_eq(&messages.collect::<String>());
    assert_eq!(catalogue, read(LEGACY));
}

/// Small ranges, so that catalogues overlap; and names that YAML could misread.
fn catalogues() -> impl Strategy<Value = IntelCatalogue> {
    let name = || "[ab]|null|No|0x1|<<|k{1020,1026}|é{110}|(?s).{0,4}";
    let device = (0..3u32, 0..2u32, vec(0..4u16, 0..3), vec(name(), 0..3), name(), name()).prop_map(
        |(release, revision, pci_ids, acronyms, family, release_group)| IntelDevice {
            ip_version: IpVersion::new(12, release, revision).unwrap(),
            pci_ids,
            acronyms,
            family: Some(family),
            release_group: Some(release_group),
        },
    );
    (name(), vec(device, 0..5))
        .prop_map(|(library, devices)| IntelCatalogue::from_devices(&library, &devices))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn merge_is_commutative_and_idempotent(a in catalogues(), b in catalogues()) {
        let merged = IntelCatalogue::merge(&[a.clone(), b.clone()]);
        prop_assert_eq!(&IntelCatalogue::merge(&[b, a.clone()]), &merged);
        prop_assert_eq!(&IntelCatalogue::merge(&[merged.clone(), merged.clone(), a]), &merged);
    }

    #[test]
    fn what_is_written_reads_back(parts in vec(catalogues(), 1..3)) {
        for catalogue in [IntelCatalogue::concat(&parts), IntelCatalogue::merge(&parts)] {
            prop_assert_eq!(read(&catalogue.to_yaml()), catalogue);
        }
    }
}
