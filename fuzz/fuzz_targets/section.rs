//! A section as JSON, drawn for a profile that has metrics.
#![no_main]

use std::sync::Arc;

use warplens::analysis::Analysis;
use warplens::device::Catalogue;
use warplens::section::{Section, SectionRegistry};
use warplens_fuzz::{question, read};

const PROFILE: &[u8] = include_bytes!("../../tests/fixtures/made-up/ncu-details.csv");

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(section) = Section::from_json(json) else { return };
    let mut registry = SectionRegistry::default();
    registry.register_section(section);
    registry.counter_aggregations();
    question(&mut Analysis::new(read(PROFILE, Catalogue::builtin()).unwrap(), Arc::new(registry)));
});
