//! Checks against the vendors' own files, which are not in the repository.
//! With them in `../shared/corpus`: `cargo test --test corpus_catalogues -- --ignored`.

use std::fs;
use std::path::{Path, PathBuf};

use warplens::device::{capabilities, ocloc};

fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(path)
}

fn ocloc_text(name: &str) -> String {
    fs::read_to_string(corpus(&format!("ocloc/{name}.yaml"))).unwrap()
}

fn ocloc_sample(name: &str) -> ocloc::Catalogue {
    ocloc::Catalogue::from_yaml(ocloc_text(name).as_bytes()).unwrap()
}

fn single_libraries() -> [ocloc::Catalogue; 2] {
    ["26.27-alone", "24.35-legacy1-alone"].map(ocloc_sample)
}

fn rocroller_texts() -> Vec<String> {
    let files = fs::read_dir(corpus("rocroller")).unwrap();
    let texts: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!texts.is_empty());
    texts
}

#[test]
#[ignore = "needs the corpus"]
fn concat_gives_the_real_file_byte_for_byte() {
    assert_eq!(
        ocloc::Catalogue::concat(&single_libraries()).to_yaml(),
        ocloc_text("26.27-with-legacy-concat")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn merge_gives_the_real_file_up_to_the_order_of_ties() {
    let mut real = ocloc_sample("26.27-with-legacy-merge").blocks()[0].clone();
    for ties in real.pci_rows.chunk_by_mut(|a, b| a.ip_version == b.ip_version) {
        ties.sort();
    }
    for ties in real.acronyms.chunk_by_mut(|a, b| a.1 == b.1) {
        ties.sort();
    }
    assert_eq!(ocloc::Catalogue::merge(&single_libraries()).to_yaml(), real.to_string());
}

#[test]
#[ignore = "needs the corpus"]
fn builtin_intel_facts_are_those_of_the_real_file() {
    assert_eq!(ocloc::Catalogue::builtin().devices(), ocloc_sample("26.27-with-legacy-merge").devices());
}

#[test]
#[ignore = "needs the corpus"]
fn rocroller_samples_survive_messagepack_byte_for_byte() {
    for text in rocroller_texts() {
        let packed = capabilities::Catalogue::read(text.as_bytes()).unwrap().to_msgpack().unwrap();
        assert!(capabilities::Catalogue::read(&packed).unwrap().to_yaml() == text, "{}", &text[..40]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn probed_capabilities_agree_with_rocroller_where_names_are_shared() {
    let shared = "DefaultWavefrontSize HasWave32 HasWave64 HasMFMA HasMFMA_f64 HasMFMA_fp8 HasMFMA_f8f6f4 \
        HasMFMA_scale_f8f6f4 HasWMMA HasBlockScaling32 HasE8M0Scale HasAccCD ArchAccUnifiedRegs HasDirectToLds \
        HasWiderDirectToLds HasDSReadTransposeB16 HasPRNG HasSplitWaitCounters";
    for text in rocroller_texts() {
        for theirs in capabilities::Catalogue::read(text.as_bytes()).unwrap().architectures() {
            let ours = capabilities::Catalogue::builtin().find(&theirs.target().id).unwrap();
            for name in shared.split(' ') {
                assert_eq!(ours.capability(name), theirs.capability(name), "{} {name}", theirs.target());
            }
        }
    }
}
