//! Prints the kernels of a profile, most time first: `cargo run --example kernels -- FILE`.

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

use warplens::analysis::{Analysis, KernelQuery};
use warplens::device::Catalogue;
use warplens::import::Importer;
use warplens::section::SectionRegistry;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: kernels FILE")?;
    let mut file = BufReader::with_capacity(1 << 20, File::open(&path)?);

    let mut importer = Importer::new(Catalogue::builtin());
    importer.begin_file(Some(&path))?;
    while let chunk @ [_, ..] = file.fill_buf()? {
        importer.feed(chunk)?;
        let length = chunk.len();
        file.consume(length);
    }

    let analysis = Analysis::new(importer.finish()?, Arc::new(SectionRegistry::builtin()));
    for kernel in analysis.kernels(&KernelQuery::default()) {
        println!("{:5.1}%  {}", kernel.timing.share_pct.unwrap_or(f64::NAN), kernel.short_name);
    }
    Ok(())
}
