//! Reads kernels from a Perfetto engine with plain scans. Joins on time are left to `counters`, where they are linear.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::capture::{Args, Capture, ComputeEvent, value_of};
use super::packets::{COMPUTE_GROUP, COMPUTE_STAGE, DISPATCH_CATEGORY};
use super::processes::{self, Process};
use super::slices;
use super::units;
use crate::Result;
use crate::device::Catalogue;
use crate::import::counter_rules::CounterRules;
use crate::import::kineto;
use crate::import::sql::ColumnKind::{Integer, Real, Text};
use crate::import::sql::{Conversation, Database, Rows, quoted};
use crate::import::times;
use crate::import::trace_json::Dialect;
use crate::profile::{MetricValue, Profile, WarningCode};
use crate::text::counted;

/// Cheap queries that give a row if a trace has kernels. The second fails on engines before v55, which cannot tell
/// compute from graphics; the third then says whether the file is worth reading.
pub const PROBES: [&str; 3] = [
    slices::PROBE,
    "SELECT 1 FROM gpu_slice WHERE render_stage_category = 2 LIMIT 1",
    "SELECT 1 FROM gpu_slice LIMIT 1",
];

/// Reads the engine's trace, unless `from_file` already has its kernels, and links launches to slices.
pub fn converse(from_file: Option<Profile>, catalogue: Arc<Catalogue>, rules: CounterRules) -> Conversation {
    Conversation::new(|database| async move {
        let mut profile = match from_file.filter(|profile| profile.launches.len() > 0) {
            Some(profile) => profile,
            None => {
                let mut profile = read(&database, catalogue, rules).await?;
                times::check(&mut profile);
                profile
            }
        };
        if profile.launches.timeline_ids.is_empty() {
            slices::link(&database, &mut profile).await?;
        }
        Ok(profile)
    })
}

async fn read(database: &Database, catalogue: Arc<Catalogue>, rules: CounterRules) -> Result<Profile> {
    let mut capture = Capture::new(catalogue.clone(), rules.clone());
    if database.query(PROBES[1], &[Integer]).await.is_ok_and(|rows| rows.len() > 0) {
        read_compute(database, &mut capture).await?;
        read_counters(database, &mut capture, &rules).await?;
        return capture.finish();
    }
    for (_, slice) in scan(database, &format!("s.category = '{DISPATCH_CATEGORY}'"), "1").await? {
        let launch = capture.add_dispatch(&slice.name, slice.start_ns, &slice.args)?;
        let duration = &mut capture.profile.launches.durations_ns[launch];
        *duration = duration.or(slice.duration_ns);
    }
    if capture.profile.launches.len() > 0 {
        capture.finish()
    } else {
        read_pytorch(database, catalogue).await
    }
}

struct Slice {
    name: String,
    category: String,
    track: i64,
    start_ns: i64,
    duration_ns: Option<i64>,
    args: Args,
}

/// The slices `s` that meet one condition, by id, with those of their arguments `a` that meet another.
async fn scan(database: &Database, slices: &str, args: &str) -> Result<IndexMap<u32, Slice>> {
    let sql = format!(
        "SELECT s.id, s.name, s.category, s.track_id, s.ts, s.dur FROM slice s WHERE {slices} ORDER BY s.id"
    );
    let rows = database.query(sql, &[Integer, Text, Text, Integer, Integer, Integer]).await?;
    let slice = |row| {
        let text = |column| rows.text(row, column).unwrap_or_default().to_owned();
        let (track, start_ns, duration_ns) =
            (rows.integer(row, 3)?, rows.integer(row, 4)?, rows.integer(row, 5).filter(|&ns| ns >= 0));
        Some((
            rows.integer(row, 0)?,
            Slice { name: text(1), category: text(2), track, start_ns, duration_ns, args: Vec::new() },
        ))
    };
    let mut found: IndexMap<u32, Slice> = (0..rows.len()).filter_map(slice).collect();
    let sql = format!(
        "SELECT s.id, a.key, COALESCE(a.real_value, a.int_value), a.string_value \
         FROM slice s JOIN args a USING (arg_set_id) WHERE ({slices}) AND ({args})"
    );
    let rows = database.query(sql, &[Integer, Text, Real, Text]).await?;
    for row in 0..rows.len() {
        let slice = rows.integer::<u32>(row, 0).and_then(|id| found.get_mut(&id));
        slice.into_iter().for_each(|slice| slice.args.extend(argument(&rows, row)));
    }
    Ok(found)
}

fn argument(rows: &Rows, row: usize) -> Option<(String, MetricValue)> {
    let key = rows.text(row, 1)?;
    let key = key.strip_prefix("args.").or(key.strip_prefix("debug.")).unwrap_or(key);
    let value = rows.real(row, 2).map(MetricValue::Number).or_else(|| rows.text(row, 3).map(value_of))?;
    Some((key.to_owned(), value))
}

async fn read_compute(database: &Database, capture: &mut Capture) -> Result<()> {
    /// What the engine adds to the producer's own arguments.
    const BOOKKEEPING: &str = "'render_stage_category', 'hw_queue_id', 'context_id', 'upid', 'submission_id', \
        'render_target', 'render_target_name', 'render_pass', 'render_pass_name', 'render_subpasses', \
        'command_buffer', 'command_buffer_name'";
    let rows = database
        .query("SELECT ugpu, gpu, name, architecture FROM gpu", &[Integer, Integer, Text, Text])
        .await?;
    for row in 0..rows.len() {
        let text = |column| rows.text(row, column).unwrap_or_default();
        capture.describe_gpu(rows.integer(row, 0).unwrap_or(0), text(2), text(3));
    }
    let numbers: HashMap<u32, u32> = pairs(&rows).collect();
    let sql =
        "SELECT id, EXTRACT_ARG(dimension_arg_set_id, 'ugpu') AS ugpu FROM track WHERE ugpu IS NOT NULL";
    let gpu_of_track: HashMap<i64, u32> = pairs(&database.query(sql, &[Integer, Integer]).await?).collect();

    let kernels = format!("s.id IN (SELECT id FROM gpu_slice WHERE render_stage_category = {COMPUTE_STAGE})");
    for (id, mut slice) in scan(database, &kernels, &format!("a.key NOT IN ({BOOKKEEPING})")).await? {
        let mut take =
            |key: &str| Some(slice.args.remove(slice.args.iter().position(|(name, _)| name == key)?).1);
        let mut axes = |keys: [&str; 3]| keys.map(|key| Some(take(key)?.number()? as u32));
        let grid = axes(["launch.grid_size.x", "launch.grid_size.y", "launch.grid_size.z"]);
        let block = axes(["launch.workgroup_size.x", "launch.workgroup_size.y", "launch.workgroup_size.z"]);
        let [demangled, mangled, arch] =
            ["kernel_demangled_name", "kernel_name", "arch"].map(|key| match take(key) {
                Some(MetricValue::Text(text)) if !text.is_empty() => Some(text),
                _ => None,
            });
        capture.add_kernel(ComputeEvent {
            name: demangled.or(mangled).unwrap_or(slice.name),
            arch: arch.unwrap_or_default(),
            gpu: gpu_of_track.get(&slice.track).copied().unwrap_or(0),
            start_ns: slice.start_ns,
            duration_ns: slice.duration_ns,
            grid,
            block,
            args: slice.args,
        })?;
        capture.profile.launches.timeline_ids.set(capture.profile.launches.len() - 1, Some(id));
    }
    // The engine numbers GPUs as it meets them; users know them by their own number.
    for gpu in &mut capture.profile.gpus {
        gpu.index = gpu.index.map(|unique| numbers.get(&unique).copied().unwrap_or(unique));
    }
    Ok(())
}

fn pairs<K: TryFrom<i64>, V: TryFrom<i64>>(rows: &Rows) -> impl Iterator<Item = (K, V)> {
    (0..rows.len()).filter_map(|row| rows.integer(row, 0).zip(rows.integer(row, 1)))
}

async fn read_counters(database: &Database, capture: &mut Capture, rules: &CounterRules) -> Result<()> {
    let declared = rules.ids().map(quoted).collect::<Vec<_>>().join(", ");
    let sql = format!(
        "SELECT id, ugpu, name, unit FROM gpu_counter_track WHERE name IN ({declared}) \
         OR id IN (SELECT track_id FROM gpu_counter_group WHERE group_id = {COMPUTE_GROUP}) ORDER BY id"
    );
    let rows = database.query(sql, &[Integer, Integer, Text, Text]).await?;
    let mut tracks = IndexMap::<i64, usize, foldhash::fast::RandomState>::default();
    for (row, (id, gpu)) in
        (0..rows.len()).filter_map(|row| Some((row, rows.integer(row, 0).zip(rows.integer(row, 1))?)))
    {
        let is_rate = rows.text(row, 3).is_some_and(units::is_level_text);
        let track = capture.add_track(gpu, rows.text(row, 2).unwrap_or_default(), true, is_rate, true);
        tracks.extend(track.map(|track| (id, track)));
    }
    let ids = tracks.keys().map(i64::to_string).collect::<Vec<_>>().join(", ");
    let sql = format!("SELECT track_id, ts, value FROM counter WHERE track_id IN ({ids}) ORDER BY id");
    let rows = database.query(sql, &[Integer, Integer, Real]).await?;
    for row in 0..rows.len() {
        if let Some(&track) = rows.integer::<i64>(row, 0).and_then(|id| tracks.get(&id)) {
            capture.tracks[track].samples.extend(rows.integer(row, 1).zip(rows.real(row, 2)));
        }
    }
    Ok(())
}

/// The slices go back into the events that they came from, so that one reader knows PyTorch's quirks.
async fn read_pytorch(database: &Database, catalogue: Arc<Catalogue>) -> Result<Profile> {
    const KERNELS: &str = "s.category IN ('kernel', 'Kernel', 'cuda_profiler_range') OR (s.category IN \
        ('cuda_runtime', 'cuda_driver', 'xpu_runtime', 'xpu_driver', 'Runtime') AND (s.name GLOB '*Launch*' OR s.name GLOB '*Kernel*'))";
    const OPERATORS: &str = "s.category IN ('cpu_op', 'user_annotation', 'Operator')";
    const TRANSFERS: &str = "s.category IN ('gpu_memcpy', 'gpu_memset', 'Memcpy', 'Memset')";
    let mut slices = Vec::new();
    for (condition, args) in [
        (KERNELS, "a.key != 'args.kernel'"),
        (OPERATORS, "a.key = 'args.External id'"),
        (TRANSFERS, "a.key = 'args.device'"),
    ] {
        slices.extend(scan(database, condition, args).await?.into_values());
    }
    let ranks = ranks_of(database, &slices).await?;
    let is_unplaced = |(slice, rank): &(&Slice, &Option<Process>)| rank.is_none() && slice.is_kernel();
    let unplaced = slices.iter().zip(&ranks).filter(is_unplaced).count() as u64;
    let mut trace = kineto::Trace::new(catalogue, crate::import::Detail::Everything);
    for (at, slice) in slices.into_iter().enumerate() {
        trace.event(event_json(slice, ranks.get(at).copied().flatten()).as_bytes())?;
    }
    let mut profile = trace.finish()?;
    let message = "Perfetto holds several processes, but not their ranks, so the ranks are numbered in the order in \
        which it met them.";
    profile.warnings.add(
        WarningCode::RepeatedRank,
        message,
        profile.gpus.iter().any(|gpu| gpu.rank.is_some()).into(),
    );
    let message = format!(
        "Perfetto has put several ranks on one GPU’s track, and {} could be from more than one of them. They are shown \
         together, without operators. Open the ranks’ files in warplens itself to keep them apart.",
        counted(unplaced, "launch", "launches")
    );
    profile.warnings.add(WarningCode::RepeatedRank, message, unplaced);
    Ok(profile)
}

impl Slice {
    fn is_kernel(&self) -> bool {
        self.category.eq_ignore_ascii_case("kernel")
    }

    fn is_gpu_work(&self) -> bool {
        self.is_kernel() || self.category.starts_with("gpu_") || self.category.starts_with("Mem")
    }

    fn correlation(&self) -> Option<u64> {
        Some(self.args.iter().find(|(key, _)| key == "correlation")?.1.number()? as u64)
    }
}

/// For each slice, the host process that it is from. There are none if only one process launches kernels.
async fn ranks_of(database: &Database, slices: &[Slice]) -> Result<Vec<Option<Process>>> {
    const PROCESSES: &str = "SELECT t.id, p.machine_id, p.upid FROM thread_track t JOIN thread USING (utid) \
        JOIN process p USING (upid)";
    let rows = database.query(PROCESSES, &[Integer, Integer, Integer]).await?;
    let row = |row| Some((rows.integer(row, 0)?, (rows.integer(row, 1).unwrap_or(0), rows.integer(row, 2)?)));
    let by_track: HashMap<i64, Process> = (0..rows.len()).filter_map(row).collect();
    let event = |slice: &Slice| processes::Event {
        process: by_track.get(&slice.track).copied().unwrap_or_default(),
        correlation: slice.correlation(),
        start_ns: slice.start_ns,
    };
    let is_call = |slice: &&Slice| !slice.is_gpu_work() && slice.correlation().is_some();
    let calls: Vec<_> = slices.iter().filter(is_call).map(event).collect();
    if calls.iter().all(|call| call.process == calls[0].process) {
        return Ok(Vec::new());
    }
    let work: Vec<_> = slices.iter().filter(|slice| slice.is_gpu_work()).map(event).collect();
    let mut launchers = processes::launchers(&calls, &work).into_iter();
    let rank =
        |slice: &Slice| if slice.is_gpu_work() { launchers.next()? } else { Some(event(slice).process) };
    Ok(slices.iter().map(rank).collect())
}

/// A rank is written as in a trace that was merged from several.
fn event_json(slice: Slice, rank: Option<Process>) -> String {
    use serde_json::{Map, Value, json};
    let mut args = Map::new();
    for (key, value) in slice.args {
        // The engine flattens `grid` into `grid[0]`, `grid[1]` and `grid[2]`, in that order.
        match key.split_once('[').map(|(list, _)| args.entry(list).or_insert(json!([]))) {
            Some(Value::Array(list)) => list.push(json!(value)),
            _ => _ = args.insert(key, json!(value)),
        }
    }
    let microseconds = |ns: i64| format!("{}.{:03}", ns / 1000, (ns % 1000).abs());
    let (ts, dur) = (microseconds(slice.start_ns), slice.duration_ns.map(microseconds));
    let process = rank.map_or("0".into(), |(machine, process)| format!("[{machine:06} {process:010}] 0"));
    json!({ "ph": "X", "cat": slice.category, "name": slice.name, "pid": process, "tid": slice.track, "ts": ts, "dur": dur, "args": args }).to_string()
}
