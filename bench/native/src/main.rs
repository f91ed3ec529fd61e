//! Times the batch call on the launches that `bench/occupancy.mjs` writes to standard input.
//! Prints the nanoseconds for one launch in the fastest run, and the sum of all active blocks.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Instant;

use warplens::device::Catalogue;
use warplens::occupancy::BatchInput::{self, *};
use warplens::occupancy::{OccupancyBatch, OccupancyConfig};

const INPUTS: [BatchInput; 6] =
    [BlockSize, RegistersPerThread, SharedMemoryBytes, DynamicSharedMemoryBytes, CarveoutPct, Barriers];
const RUNS: usize = 201;

fn main() -> Result<(), Box<dyn Error>> {
    let mut by_arch = BTreeMap::<String, [Vec<f64>; INPUTS.len()]>::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split(' ');
        let columns = by_arch.entry(words.next().unwrap_or_default().into()).or_default();
        for (column, word) in columns.iter_mut().zip(words) {
            column.push(word.parse()?);
        }
    }
    let launches: usize = by_arch.values().map(|columns| columns[0].len()).sum();
    let catalogue = Catalogue::builtin();
    let (mut times, mut blocks) = (Vec::new(), 0);
    for _ in 0..RUNS {
        let start = Instant::now();
        blocks = 0;
        for (arch, columns) in &by_arch {
            let mut config = OccupancyConfig::default();
            config.arch = Some(arch.clone());
            let columns: Vec<_> = INPUTS.into_iter().zip(columns.iter().map(Vec::as_slice)).collect();
            blocks += OccupancyBatch::new(&catalogue, &config, &columns)?.active_blocks.iter().sum::<u32>();
        }
        times.push(start.elapsed());
    }
    println!("{} {blocks}", times.iter().min().ok_or("no run")?.as_nanos() as f64 / launches as f64);
    Ok(())
}
