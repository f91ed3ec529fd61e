//! Tables of dispatches: a row for each with its counters as columns, or a row for each dispatch and counter.

use foldhash::HashSet;

use super::columns::{BOOKKEEPING, Field, TITLES, dispatch};
use super::dispatches::Dispatches;
use crate::import::reader::{Format, Source};
use crate::import::rocprof::provenance;
use crate::import::text::{Header, Row, TableFormat, TableReader, has_header};
use crate::profile::{Id, MetricValue, Profile, SharedMemory, WarningCode};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format = Format::bytes(has_header::<DispatchTable>, |source| {
    Box::new(TableReader::reading(DispatchTable::new(source)))
})
.written_by("rocprof");

struct DispatchTable {
    dispatches: Dispatches,
    columns: [Option<usize>; TITLES.len()],
    counters: Vec<(usize, Id<String>)>,
    /// In a table with a row for each counter: the columns of the dispatch that follow the counter's name.
    columns_after_counter: Vec<usize>,
    /// The last row's launch, and its cells in those columns.
    last: Option<(usize, Vec<Option<String>>)>,
    unreadable_values: u64,
    /// rocprofv3's own CSV has the LDS of the kernel's symbol, without what the launch added.
    has_static_lds: bool,
}

impl DispatchTable {
    pub fn new(source: &Source) -> Self {
        let mut dispatches = Dispatches::new(provenance::V1_CSV, source.catalogue.clone());
        dispatches.profile.part.holds_all_passes = source.file_name().starts_with("pmc_perf.csv");
        Self {
            dispatches,
            columns: [None; TITLES.len()],
            counters: Vec::new(),
            columns_after_counter: Vec::new(),
            last: None,
            unreadable_values: 0,
            has_static_lds: false,
        }
    }

    fn column(&self, field: Field) -> Option<usize> {
        self.columns[field as usize]
    }

    /// The launch of the row before, if this row only gives it another counter.
    fn repeated_launch(&self, row: &Row) -> Option<usize> {
        let (launch, later_cells) =
            self.last.as_ref().filter(|_| Some(row.repeated_cells) >= self.column(Field::CounterName))?;
        let mut pairs = self.columns_after_counter.iter().zip(later_cells);
        pairs.all(|(&column, before)| row.text(column) == before.as_deref()).then_some(*launch)
    }

    fn count(&mut self, launch: usize, row: &Row) -> Result<()> {
        let counter =
            row.text(self.column(Field::CounterName)).zip(row.number(self.column(Field::CounterValue))?);
        self.unreadable_values += u64::from(counter.is_none());
        counter.map_or(Ok(()), |(name, value)| self.dispatches.count(launch, name, value))
    }
}

impl TableFormat for DispatchTable {
    fn is_header(header: &Header) -> bool {
        let has = |field: Field| header.any(TITLES[field as usize]).is_some();
        let has_times =
            header.has_all(&["BeginNs", "EndNs"]) || header.has_all(&["Dispatch_Id", "Start_Timestamp"]);
        // One of the three may be missing, so that the message can say what is.
        [has(Field::Name), has(Field::GroupX), has_times].into_iter().filter(|&is_there| is_there).count()
            >= 2
    }

    fn header(&mut self, header: &Header) -> Result<()> {
        self.columns = TITLES.map(|titles| header.any(titles));
        if self.column(Field::Name).is_none() {
            return Err(Error::new(
                ErrorCode::Malformed,
                "This table of dispatches lacks the column Kernel_Name.",
            ));
        }
        let [name, value] = [Field::CounterName, Field::CounterValue].map(|field| self.column(field));
        let later = self.columns.into_iter().filter(|&column| column > name && column != value);
        (self.columns_after_counter, self.last) = (later.flatten().collect(), None);
        let known = TITLES.iter().copied().flatten().chain(BOOKKEEPING);
        let known: HashSet<_> = known.filter_map(|title| header.column(title)).collect();
        // Joining passes leaves copies such as `obj_1`; but `SQC_DCACHE_REQ_READ_1` is a counter.
        let is_copy = |title: &str| {
            let (stem, suffix) = title.rsplit_once(['_', '.']).unwrap_or_default();
            suffix.parse::<u32>().is_ok() && header.column(stem).is_some()
        };
        let profile = &mut self.dispatches.profile;
        let titles = header.titles().iter().enumerate();
        let counters = titles.filter(|&(column, title)| {
            !title.is_empty()
                && !known.contains(&column)
                && header.column(title) == Some(column)
                && !is_copy(title)
        });
        self.counters = counters.map(|(column, title)| (column, profile.metrics.intern(title))).collect();
        profile.part.holds_all_passes |= header.any(&["obj_1", "Wave_Size_1", "Correlation_ID_1"]).is_some();
        profile.provenance = if profile.part.holds_all_passes {
            // Its times are from another pass than its DispatchNs.
            self.columns[Field::Queued as usize] = None;
            provenance::WORKLOAD
        } else if header.any(&["Agent_Id", "Counter_Name"]).is_some() {
            provenance::V3_CSV
        } else if header.column("Dispatch_ID").is_some() {
            provenance::V2_CSV
        } else {
            provenance::V1_CSV
        };
        // A CSV that was converted from a database has a Guid, and the total.
        self.has_static_lds = profile.provenance == provenance::V3_CSV
            && header.column("LDS_Block_Size").is_some()
            && header.column("Guid").is_none();
        Ok(())
    }

    fn row(&mut self, row: &Row) -> Result<()> {
        if let Some(launch) = self.repeated_launch(row) {
            return self.count(launch, row);
        }
        self.last = None;
        let Some(name) = row.text(self.column(Field::Name)) else {
            self.dispatches.unreadable += 1;
            return Ok(());
        };
        let mut dispatch = dispatch(name, |field| Some(row.text(self.column(field)?).unwrap_or_default()));
        if let (true, SharedMemory::Total(bytes)) = (self.has_static_lds, dispatch.shape.shared_memory) {
            dispatch.shape.shared_memory = SharedMemory::StaticOnly(bytes);
        }
        // With --agent-index type-relative, `GPU 1` is the second GPU.
        let agent = row.text(self.column(Field::Gpu)).and_then(|agent| agent.get(..3));
        self.dispatches.profile.part.numbers_gpus_only |=
            agent.is_some_and(|kind| kind.eq_ignore_ascii_case("gpu"));
        if self.column(Field::CounterName).is_some() {
            let has_id = dispatch.id.is_some();
            let launch = self.dispatches.find_or_add(dispatch)?;
            let later_cells =
                self.columns_after_counter.iter().map(|&column| row.text(column).map(str::to_owned));
            self.last = has_id.then(|| (launch, later_cells.collect()));
            return self.count(launch, row);
        }
        let launch = self.dispatches.add(dispatch)?;
        for &(column, id) in &self.counters {
            if let Some(value) = row.number(column)? {
                self.dispatches.profile.metrics.set_interned(launch, id, &MetricValue::Number(value));
            } else {
                self.unreadable_values += u64::from(row.text(column).is_some());
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Profile> {
        let mut profile = self.dispatches.finish();
        let values = counted(self.unreadable_values, "counter value that is", "counter values that are");
        profile.warnings.add(
            WarningCode::Damaged,
            format!("Skipped {values} not a number."),
            self.unreadable_values,
        );
        Ok(profile)
    }
}

/// For a whole run, since another of its files may have supplied the total.
pub(in crate::import) fn warn_of_static_lds(profile: &mut Profile) {
    let is_affected =
        profile.configurations.iter().any(|it| matches!(it.shape.shared_memory, SharedMemory::StaticOnly(_)));
    let message = "rocprofv3's CSV leaves out dynamic LDS, so each occupancy is an upper bound. \
        Record with `--output-format rocpd` or `json`, which have the total.";
    profile.warnings.add(WarningCode::Incomplete, message, u64::from(is_affected));
}
