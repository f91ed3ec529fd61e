//! A GPU is one row of a device file, whether the file is built in or a user's.

use warplens::device::capabilities::ArchitectureCatalogue;
use warplens::device::{Catalogue, Terminology};
use warplens::occupancy::{Calculator, OccupancyConfig};

fn with_rows(rows: &str) -> warplens::Result<Catalogue> {
    let mut catalogue = Catalogue::clone(&Catalogue::builtin());
    catalogue.load(format!("schemaVersion: 1\narchitectures:\n{rows}").as_bytes()).map(|_| catalogue)
}

fn active_blocks(catalogue: &Catalogue, device: &str) -> u32 {
    let mut config = OccupancyConfig::default();
    (config.device, config.block_size) = (Some(device.into()), Some(64));
    config.shared_memory_bytes = Some(32 << 10).into();
    let calculator = Calculator::new(catalogue, &config).unwrap();
    calculator.occupancy(Terminology::of_vendor(calculator.vendor())).active_blocks
}

#[test]
fn a_row_takes_what_it_leaves_out_from_the_architecture_that_it_is_like() {
    let catalogue = with_rows(
        "- { names: [gfx999], like: gfx942, vendor: AMD, ldsKib: 128, capabilities: { HasMatrixTF32: false, HasToy: true, MaxToys: 3 } }
- { names: [gfx998], like: gfx999 }",
    )
    .unwrap();
    assert_eq!(["gfx942", "gfx999", "gfx998"].map(|name| active_blocks(&catalogue, name)), [2, 4, 4]);
    let new = catalogue.capabilities("gfx998").unwrap();
    assert_eq!(
        ["HasMFMA", "HasMatrixTF32", "HasToy", "MaxToys"].map(|name| new.capability(name)),
        [Some(0), None, Some(0), Some(3)]
    );
    assert!(new.has_instruction("v_mfma_f32_32x32x8_f16"));
    assert!(catalogue.capabilities("gfx942").unwrap().has_capability("HasMatrixTF32"));
}

#[test]
fn a_row_gives_its_limits_to_the_intel_gpus_of_its_release_groups() {
    assert!(Catalogue::builtin().resolve("bdw").is_err());
    let catalogue = with_rows("- { names: [old], like: gen9, releaseGroups: [gen8] }").unwrap();
    assert_eq!(["bdw", "0x1602"].map(|name| catalogue.resolve(name).unwrap().0.name.as_str()), ["old"; 2]);
}

#[test]
fn a_row_cannot_be_like_an_unknown_architecture() {
    assert_eq!(
        with_rows("- names: [new]\n  like: newer").unwrap_err().message,
        "line 4, key architectures[0].like: \"newer\" is neither built in nor earlier in this file"
    );
}

#[test]
fn every_builtin_architecture_has_capabilities_unless_it_is_a_whole_generation() {
    let catalogue = Catalogue::builtin();
    let names = catalogue.architectures().map(|each| each.name.as_str());
    let lacking: Vec<_> =
        names.filter(|name| ArchitectureCatalogue::builtin().find(name).is_none()).collect();
    assert_eq!(lacking, ["gfx6", "gfx7", "gfx8"], "a new row needs `like` or `capabilities`");
}

#[test]
fn every_builtin_product_has_a_source_and_is_found_by_its_name() {
    let catalogue = Catalogue::builtin();
    for product in catalogue.products() {
        assert!(product.source.is_some(), "{}", product.name);
        assert_eq!(catalogue.resolve(&product.name).unwrap().1, Some(product));
        assert!(active_blocks(&catalogue, &product.name) > 0, "{}", product.name);
    }
}
