//! The totals per kernel that `--stats` writes.

use std::sync::Arc;

use super::agents::unnamed_gpu;
use crate::Result;
use crate::import::reader::{Format, Source};
use crate::import::rocprof::provenance;
use crate::import::text::{Header, Row, TableFormat, TableReader, has_header};
use crate::limits::NAME_BYTES;
use crate::profile::{Aggregate, Profile, Shape};

pub(in crate::import) const FORMAT: Format =
    Format::bytes(has_header::<StatsTable>, |source| Box::new(TableReader::reading(StatsTable::new(source))))
        .written_by("rocprof");

const TITLES: [&str; 5] = ["Name", "Calls", "TotalDurationNs", "MinNs", "MaxNs"];
/// Totals of API calls and copies have the same layout, so only the file's name tells them apart.
#[rustfmt::skip]
const OTHER_DOMAINS: [&str; 10] = [
    "api_stats", "hip_stats", "hsa_stats", "copy_stats", "domain_stats", "marker_stats", "memory_stats",
    "allocation_stats", "roctx_stats", "kfd_stats",
];

struct StatsTable {
    profile: Profile,
    source: Arc<Source>,
    columns: [Option<usize>; 5],
}

impl StatsTable {
    pub fn new(source: &Arc<Source>) -> Self {
        Self {
            profile: Profile::new(provenance::V1_CSV, source.catalogue.clone()),
            source: source.clone(),
            columns: [None; 5],
        }
    }
}

impl TableFormat for StatsTable {
    fn is_header(header: &Header) -> bool {
        header.has_all(&["Name", "Calls", "TotalDurationNs", "AverageNs"])
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        self.columns = TITLES.map(|title| header.column(title));
        if header.column("MinNs").is_some() {
            self.profile.provenance = provenance::V3_CSV;
        }
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        let [name, calls, total, min, max] = self.columns;
        let calls = row.integer::<u32>(calls).filter(|&count| count > 0);
        let Some((name, count)) = row.text(name).zip(calls) else { return Ok(()) };
        NAME_BYTES.check(name.len())?;
        let profile = &mut self.profile;
        let (kernel, gpu) = (profile.kernels.intern(name), profile.add_gpu(unnamed_gpu(None)));
        let ns = |column| row.number(column).map(|ns| ns.filter(|&ns| ns >= 0.0));
        let (total_duration_ns, min_duration_ns, max_duration_ns) = (ns(total)?, ns(min)?, ns(max)?);
        let aggregate = Aggregate {
            count,
            total_duration_ns,
            min_duration_ns,
            max_duration_ns,
            std_dev_duration_ns: None,
        };
        let launch = profile.new_launch(kernel, gpu, Shape::default());
        profile.launches.push(launch.standing_for(aggregate))?;
        Ok(())
    }

    fn finish(self) -> Result<Profile> {
        let name = self.source.file_name();
        if OTHER_DOMAINS.iter().any(|domain| name.contains(domain)) {
            return Err(self.source.not_a_profile("a summary of API calls or copies"));
        }
        Ok(self.profile)
    }
}
