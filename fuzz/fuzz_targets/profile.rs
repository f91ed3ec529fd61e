//! Any profile. Formats are recognised by content, so the seeds decide which reader is fuzzed.
#![no_main]

use std::sync::{Arc, LazyLock};

use warplens::analysis::Analysis;
use warplens::device::Catalogue;
use warplens::section::SectionRegistry;
use warplens_fuzz::{question, read};

static REGISTRY: LazyLock<Arc<SectionRegistry>> = LazyLock::new(|| Arc::new(SectionRegistry::builtin()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = read(bytes, Catalogue::builtin()) else { return };
    let mut analysis = Analysis::new(profile, REGISTRY.clone());
    // Any of these may be refused, but none may panic.
    match bytes.len() % 8 {
        0 => _ = analysis.set_device("sm_80"),
        1 => _ = analysis.set_device("gfx942"),
        2 => _ = analysis.set_device("pvc"),
        3 => _ = analysis.attach(read(bytes, Catalogue::builtin()).unwrap()),
        _ => {}
    }
    question(&mut analysis);
});
