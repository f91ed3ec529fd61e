//! What must hold for the calculator on every architecture. Worked cases are in `package/occupancy.test.mjs`.

use proptest::prelude::*;
use warplens::device::{Catalogue, Terminology, Vendor};
use warplens::occupancy::{Axis, Calculator, CliffKind, Input, OccupancyConfig};

fn config(arch: usize, block_size: u32, registers: u32, bytes: u32) -> OccupancyConfig {
    let catalogue = Catalogue::builtin();
    let all: Vec<_> = catalogue.architectures().collect();
    let architecture = all[arch % all.len()];
    let mut config = OccupancyConfig::default();
    config.arch = Some(architecture.name.clone());
    config.block_size = Some(block_size);
    config.shared_memory_bytes = Input::Known(bytes);
    match architecture.vendor() {
        Vendor::Intel => config.warp_size = Input::Known(16),
        vendor => {
            config.registers_per_thread = Input::Known(registers);
            config.scalar_registers = if vendor == Vendor::Amd { Input::Known(40) } else { Input::Absent };
        }
    }
    config
}

fn calculator(config: &OccupancyConfig) -> Calculator {
    Calculator::new(&Catalogue::builtin(), config).unwrap()
}

fn blocks(config: &OccupancyConfig) -> u32 {
    calculator(config).limits().active_blocks()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn more_of_a_resource_never_fits_more_blocks(arch: usize, size in 1_u32..1100, registers in 1_u32..260, bytes in 0_u32..70_000, more in 1_u32..40) {
        let base = blocks(&config(arch, size, registers, bytes));
        prop_assert!(blocks(&config(arch, size, registers + more, bytes)) <= base);
        prop_assert!(blocks(&config(arch, size, registers, bytes + 100 * more)) <= base);
    }

    #[test]
    fn nor_does_more_of_any_other_resource(arch: usize, size in 1_u32..1025, registers in 1_u32..128, less in 0_u32..16, more in 1_u32..16) {
        let setters: [fn(&mut OccupancyConfig, u32); 4] = [
            |config, steps| config.dynamic_shared_memory_bytes = Input::Known(3000 * steps),
            |config, steps| config.scalar_registers = Input::Known(4 * steps),
            |config, steps| config.accum_registers = Input::Known(8 * steps),
            |config, steps| config.barriers = Input::Known(steps / 2),
        ];
        let mut compared = 0;
        for set in setters {
            // A vendor without the resource refuses it.
            let blocks_at = |steps| {
                let mut config = config(arch, size, registers, 0);
                set(&mut config, steps);
                Calculator::new(&Catalogue::builtin(), &config).map(|it| it.limits().active_blocks())
            };
            if let (Ok(before), Ok(after)) = (blocks_at(less), blocks_at(less + more)) {
                prop_assert!(after <= before);
                compared += 1;
            }
        }
        prop_assert!(compared > 0, "every config was refused, so nothing was compared");
    }

    #[test]
    fn a_cliff_is_the_nearest_change(arch: usize, size in 1_u32..1024, registers in 1_u32..255, bytes in 0_u32..70_000) {
        let base = config(arch, size, registers, bytes);
        let calculator = calculator(&base);
        for cliff in calculator.advice(Terminology::of_vendor(Vendor::Nvidia)).cliffs {
            let at = |value| match cliff.axis {
                _ if !cliff.together_with.is_empty() => None,
                Axis::SharedMemory => Some(blocks(&config(arch, size, registers, value))),
                Axis::Registers if calculator.vendor() != Vendor::Intel => Some(blocks(&config(arch, size, value, bytes))),
                _ => None,
            };
            let value = cliff.beyond.value;
            let nearer = if cliff.kind == CliffKind::Gain { value + 1 } else { value - 1 };
            if let Some(found) = at(value).zip(at(nearer)) {
                prop_assert_eq!(found, (cliff.beyond.active_blocks, blocks(&base)));
                prop_assert_ne!(found.0, found.1);
            }
        }
    }
}

#[test]
fn every_product_has_a_known_architecture() {
    let catalogue = Catalogue::builtin();
    for product in catalogue.products() {
        assert_eq!(catalogue.resolve(&product.name).unwrap().1, Some(product));
    }
}
