//! What the targets share: opening a file, and asking all that the views ask.

use std::sync::Arc;

use warplens::Result;
use warplens::analysis::{Analysis, CompareOptions, SectionOptions, TableQuery, compare};
use warplens::device::Catalogue;
use warplens::import::Importer;
use warplens::profile::Profile;
use warplens::report::{ReportFormat, ReportOptions, report};

const ROWS_ASKED: usize = 4;

pub fn read(bytes: &[u8], catalogue: Arc<Catalogue>) -> Result<Profile> {
    let mut importer = Importer::new(catalogue);
    importer.begin_file(None)?;
    importer.feed(bytes)?;
    importer.finish()
}

/// A profile that opened must answer every question.
pub fn question(analysis: &mut Analysis) {
    let launches = analysis.summary().record_count;
    let (mut query, mut options) = (TableQuery::default(), SectionOptions::default());
    options.baseline = launches.checked_sub(1);
    // Kernels, then their configurations, then their launches.
    for _ in 0..3 {
        let rows = analysis.table(&query).unwrap().rows;
        query.expanded = Some(rows.iter().take(ROWS_ASKED).map(|row| row.subject).collect());
    }
    for subject in query.expanded.unwrap() {
        analysis.details(subject, &options).unwrap();
    }
    if let Some(last) = options.baseline {
        analysis.launch(last).unwrap();
        if analysis.source(last).unwrap().is_some() {
            let mut options = ReportOptions::default();
            (options.launch, options.source) = (Some(last), Some(true));
            report(analysis, &options).unwrap();
        }
    }
    analysis.occupancy_threads();
    compare(analysis, analysis, &CompareOptions::default()).unwrap();
    let mut gated = CompareOptions::default();
    gated.fail_on_resources = Some(true);
    // Only a build can be checked, and no build regresses against itself.
    assert!(
        compare(analysis, analysis, &gated).ok().and_then(|it| it.gate).is_none_or(|gate| !gate.has_failed)
    );
    let mut options = ReportOptions::default();
    options.format = Some([ReportFormat::Text, ReportFormat::Json, ReportFormat::Html][launches % 3]);
    report(analysis, &options).unwrap();
}
