//! The capability catalogue: its queries and its built-in facts.

use warplens::ErrorCode;
use warplens::device::capabilities::{
    ArchitectureCatalogue, Constant, Instruction, ScaleType, Target, TargetCapabilities,
};

fn builtin(name: &str) -> &'static TargetCapabilities {
    ArchitectureCatalogue::builtin().find(name).unwrap()
}

#[test]
fn target_names_keep_the_flags_that_are_on() {
    for (name, printed, features) in [
        ("gfx90a", "gfx90a", ""),
        ("gfx90a:sramecc+:xnack-", "gfx90a:sramecc+", "+sramecc"),
        ("gfx90a:noxnack+", "gfx90a", ""),
        ("gfx950:sramecc+xnack+", "gfx950:sramecc+:xnack+", "+xnack,+sramecc"),
        ("gfx950:xnack+:sramecc+", "gfx950:sramecc+:xnack+", "+xnack,+sramecc"),
    ] {
        let target: Target = name.parse().unwrap();
        assert_eq!((target.to_string().as_str(), target.llvm_features()), (printed, features));
    }
    assert_eq!(":xnack+".parse::<Target>().unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn capabilities_are_true_by_presence_and_can_be_overwritten() {
    let mut architecture = TargetCapabilities::new("gfx1".parse().unwrap());
    assert_eq!((architecture.has_capability("HasToy"), architecture.capability("HasToy")), (false, None));
    architecture.add_capability("HasToy", 0);
    architecture.add_capability("MaxToys", 1);
    architecture.add_capability("MaxToys", 2);
    assert_eq!((architecture.has_capability("HasToy"), architecture.capability("HasToy")), (true, Some(0)));
    let listed: Vec<_> = architecture.capabilities().map(|c| (c.name, c.value)).collect();
    assert_eq!(listed, [("HasToy".into(), None), ("MaxToys".into(), Some(2))]);
}

#[test]
fn an_instruction_is_added_once() {
    let mut architecture = TargetCapabilities::new("gfx1".parse().unwrap());
    let toy =
        Instruction { name: "toy".into(), wait_count: Some(0), latency: Some(8), ..Instruction::default() };
    architecture.add_instruction(toy.clone()).unwrap();
    let again = Instruction { latency: None, ..toy.clone() };
    assert_eq!(architecture.add_instruction(again).unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(architecture.instructions().collect::<Vec<_>>(), [toy]);
    assert_eq!(architecture.instruction("other"), None);
}

#[test]
fn find_falls_back_to_the_bare_id_and_get_does_not() {
    let name = "gfx90a:sramecc+:xnack-";
    assert_eq!(builtin(name).target().to_string(), "gfx90a");
    assert_eq!(ArchitectureCatalogue::builtin().get(&name.parse().unwrap()), None);
    assert_eq!(ArchitectureCatalogue::builtin().find("gfx1"), None);
}

#[test]
fn vendors_answer_the_same_questions() {
    for (capability, with, without) in [
        ("HasMatrixFP8", "gfx942 gfx1201 sm_89 sm_90", "gfx90a gfx1100 sm_80 xe-hpg"),
        ("HasMatrixBF16", "gfx908 gfx1100 sm_80 xe-hpc", "gfx1030 sm_75 xe-lp"),
        ("HasWorkgroupClusters", "gfx1250 sm_90", "gfx950 sm_89 xe3"),
    ] {
        assert!(with.split(' ').all(|name| builtin(name).has_capability(capability)), "{capability}");
        assert!(!without.split(' ').any(|name| builtin(name).has_capability(capability)), "{capability}");
    }
    assert!(builtin("gfx942").has_instruction("v_mfma_f32_32x32x8_f16"));
    assert!(!builtin("gfx1100").has_instruction("v_mfma_f32_32x32x8_f16"));
}

#[test]
fn every_builtin_capability_is_described() {
    for capability in
        ArchitectureCatalogue::builtin().architectures().flat_map(TargetCapabilities::capabilities)
    {
        assert!(capability.description.is_some(), "{}", capability.name);
    }
}

#[test]
fn scale_blocks_follow_from_capabilities() {
    use ScaleType::{E4M3, E5M3, E8M0};
    let scaling = |name| (builtin(name).scale_block_sizes(), builtin(name).scale_types());
    assert_eq!(scaling("gfx942"), (vec![], vec![]));
    assert_eq!(scaling("gfx950"), (vec![32], vec![E8M0]));
    assert_eq!(scaling("gfx1250"), (vec![16, 32], vec![E8M0, E4M3, E5M3]));
    assert_eq!(scaling("sm_120"), (vec![16, 32], vec![E8M0, E4M3]));
}

fn constant(kind: &str, value: &str) -> Constant {
    match kind {
        "i32" => Constant::I32(value.parse().unwrap()),
        "u32" => Constant::U32(value.parse().unwrap()),
        "i64" => Constant::I64(value.parse().unwrap()),
        "u64" => Constant::U64(value.parse().unwrap()),
        "f16" => Constant::F16(value.parse().unwrap()),
        "bf16" => Constant::Bf16(value.parse().unwrap()),
        "f32" => Constant::F32(value.parse().unwrap()),
        "f64" => Constant::F64(value.parse().unwrap()),
        _ => panic!("unknown type {kind}"),
    }
}

#[test]
fn inline_constants_agree_with_the_assembler() {
    let probed: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("../src/device/capabilities/data/amd.json")).unwrap();
    let is_modern = |id: &&String| !id.starts_with("gfx6") && !id.starts_with("gfx7");
    let amd: Vec<_> = probed.keys().filter(is_modern).map(|id| builtin(id)).collect();
    assert!(amd.len() >= 30);
    for row in include_str!("fixtures/inline-constants.tsv").lines().skip(1) {
        let [kind, value, targets] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        for architecture in &amd {
            let id = &architecture.target().id;
            let expected = targets.split(' ').any(|target| target == "all" || target == id);
            assert_eq!(architecture.is_inline_constant(constant(kind, value)), Some(expected), "{id}: {row}");
        }
    }
}

#[test]
fn inline_constants_outside_the_probed_cases() {
    for value in [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN_POSITIVE] {
        assert_eq!(builtin("gfx950").is_inline_constant(Constant::F16(value)), Some(false));
    }
    assert_eq!(builtin("sm_90").is_inline_constant(Constant::I32(1)), None);
    let as_loaded = TargetCapabilities::new("gfx1201".parse().unwrap());
    assert_eq!(as_loaded.is_inline_constant(Constant::Bf16(1.0)), Some(true));
}
