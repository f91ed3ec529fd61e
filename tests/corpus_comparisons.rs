//! Findings and comparisons on real profiles, which are not in the repository.
//! With them in `../shared/corpus`: `cargo test --test corpus_comparisons -- --ignored`.

#[allow(dead_code)]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use warplens::analysis::{
    Analysis, Comparison, FindingOptions, KernelChoice, KernelPairOptions, compare, compare_kernels,
};
use warplens::report::{ComparisonFormat, ReportFormat, comparison_report};

fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(path)
}

fn open(path: &str) -> Analysis {
    let path = corpus(path);
    let names = ["pmc_perf.csv", "sysinfo.csv", "SQ_LEVEL_WAVES.csv"];
    let files = match path.is_dir() {
        true => names.map(|name| (name, fs::read(path.join(name)).unwrap())).to_vec(),
        false => vec![("profile", fs::read(path).unwrap())],
    };
    support::open_run(&files)
}

fn between(base: &str, new: &str) -> Comparison {
    compare(&open(base), &open(new), &Default::default()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn trueno_reports_give_the_recorded_comparisons() {
    for (a, b) in [("gemm_naive", "gemm_tiled"), ("softmax", "softmax"), ("vector_add", "q6k_gemm")] {
        let comparison = between(&format!("trueno/report-{a}.json"), &format!("trueno/report-{b}.json"));
        for (format, ending) in [(ReportFormat::Text, "txt"), (ReportFormat::Json, "json")] {
            let mut options = ComparisonFormat::default();
            options.format = Some(format);
            let recorded =
                fs::read_to_string(corpus(&format!("trueno/compare-{a}-vs-{b}.{ending}"))).unwrap();
            assert_eq!(comparison_report(&comparison, &options), recorded);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn known_causes_are_named() {
    let lds = between("rocprof/compute-mi300x-lds-conflict", "rocprof/compute-mi300x-lds-no-conflict");
    assert_eq!(lds.changes[0].causes, ["LDS cycles lost to bank conflicts 93.9% → 0%"]);
    assert!(!lds.is_work_different);
    assert!(
        between("rocprof/compute-mi300x-l2-high-hit", "rocprof/compute-mi300x-l2-low-hit").is_work_different
    );

    let (esmm, mut launches) = (open("ncu/a10g-esmm.ncu-rep"), KernelPairOptions::default());
    (launches.base, launches.new) = (Some(KernelChoice::Launch(1)), Some(KernelChoice::Launch(2)));
    // 64 blocks on 80 SMs leave the room for a second block empty, so that change is no cause.
    let pair = compare_kernels(&esmm, &esmm, &launches).unwrap();
    assert!(pair.causes.is_empty(), "{:?}", pair.causes);
    assert!(pair.other_changes[0].starts_with("registers 150 → 121, so 1 → 2 blocks per SM"));
}

#[test]
#[ignore = "needs the corpus"]
fn no_pytorch_trace_drowns_in_advice() {
    for entry in fs::read_dir(corpus("kineto")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let findings = open(&format!("kineto/{name}")).findings(&FindingOptions::default()).unwrap();
        assert!(findings.len() <= 5, "{name}: {findings:#?}");
    }
}
