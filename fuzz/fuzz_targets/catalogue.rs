//! Our device files, ocloc's YAML, and rocRoller's YAML and MessagePack.
#![no_main]

use std::sync::Arc;

use warplens::analysis::{Analysis, DeviceInfo};
use warplens::device::Catalogue;
use warplens::device::capabilities::ArchitectureCatalogue;
use warplens::device::ocloc::IntelCatalogue;
use warplens_fuzz::{question, read};

const TRACE: &[u8] = br#"[{"ph": "X", "cat": "kernel", "name": "k", "ts": 1, "dur": 1,
    "args": {"grid": [99, 1, 1], "block": [128, 1, 1], "registers per thread": 40, "shared memory": 4096}}]"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let builtin = Catalogue::builtin();
    let mut catalogue = Catalogue::clone(&builtin);
    if catalogue.load(bytes).is_err() {
        return;
    }
    if let Ok(intel) = IntelCatalogue::from_yaml(bytes) {
        assert_eq!(IntelCatalogue::from_yaml(intel.to_yaml().as_bytes()), Ok(intel));
    }
    if let Ok(amd) = ArchitectureCatalogue::read(bytes) {
        let yaml = amd.to_yaml();
        assert_eq!(ArchitectureCatalogue::read(yaml.as_bytes()).unwrap().to_yaml(), yaml);
        if let Ok(packed) = amd.to_msgpack() {
            assert_eq!(ArchitectureCatalogue::read(&packed).unwrap().to_msgpack(), Ok(packed));
        }
    }

    let catalogue = Arc::new(catalogue);
    let architectures =
        catalogue.architectures().skip(builtin.architectures().count()).map(|each| &each.name);
    for name in architectures.chain(catalogue.products().last().map(|each| &each.name)) {
        _ = DeviceInfo::of(&catalogue, name);
        let mut analysis = Analysis::new(read(TRACE, catalogue.clone()).unwrap(), Arc::default());
        _ = analysis.set_device(name);
        question(&mut analysis);
    }
});
