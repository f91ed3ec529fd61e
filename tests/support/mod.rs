//! Opens files the way a host does.

use std::sync::Arc;

use warplens::Result;
use warplens::analysis::{Analysis, LaunchRecord};
use warplens::device::Catalogue;
use warplens::import::Importer;
use warplens::profile::WarningCode;
use warplens::section::SectionRegistry;

pub fn open_in_chunks(files: &[(&str, impl AsRef<[u8]>)], size: usize) -> Result<Analysis> {
    let mut importer = Importer::new(Catalogue::builtin());
    for (name, bytes) in files {
        importer.begin_file(Some(name))?;
        bytes.as_ref().chunks(size).try_for_each(|chunk| importer.feed(chunk))?;
    }
    Ok(Analysis::new(importer.finish()?, Arc::new(SectionRegistry::builtin())))
}

pub fn open_run(files: &[(&str, impl AsRef<[u8]>)]) -> Analysis {
    open_in_chunks(files, usize::MAX).unwrap()
}

pub fn launches(analysis: &Analysis) -> Vec<LaunchRecord> {
    (0..analysis.summary().record_count).map(|index| analysis.launch(index).unwrap()).collect()
}

pub fn warns(analysis: &Analysis, code: WarningCode) -> bool {
    analysis.summary().warnings.iter().any(|warning| warning.code == code)
}

pub fn metric(launch: &LaunchRecord, id: &str) -> Option<f64> {
    launch.metrics.get(id)?.number()
}
