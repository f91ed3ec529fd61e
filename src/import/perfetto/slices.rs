//! Finds the slice of the host's timeline that each launch stands for.

use crate::Result;
use crate::import::sql::ColumnKind::{Integer, Text};
use crate::import::sql::Database;
use crate::profile::Profile;

/// The engine reads JSON times as floats, which are this coarse at the epoch.
const TOLERANCE_NS: u64 = 1000;
const MAX_CANDIDATES: usize = 256;

macro_rules! from_kernel_slices {
    () => {
        "FROM slice WHERE category IN ('kernel', 'Kernel', 'kernel_dispatch', 'cuda_profiler_range')"
    };
}

pub(super) const PROBE: &str = concat!("SELECT 1 ", from_kernel_slices!(), " LIMIT 1");
const SLICES: &str = concat!(
    "SELECT id, ts, dur, name, \
      COALESCE(EXTRACT_ARG(arg_set_id, 'args.correlation'), EXTRACT_ARG(arg_set_id, 'debug.corr_id')) ",
    from_kernel_slices!(),
    " UNION ALL SELECT id, ts, dur, name, NULL FROM gpu_slice ORDER BY 2, 1"
);

/// A launch that the engine dropped, as it does with some that overlap, gets no slice.
pub(super) async fn link(database: &Database, profile: &mut Profile) -> Result<()> {
    let rows = database.query(SLICES, &[Integer, Integer, Integer, Text, Integer]).await?;
    let launches = &profile.launches;
    // Counter mode has no kernel times, but its slices are in the order of the file.
    if rows.len() == launches.len() && launches.starts_ns.iter().all(Option::is_none) {
        profile.launches.timeline_ids = (0..rows.len()).map(|row| rows.integer(row, 0)).collect();
        return Ok(());
    }
    let starts: Vec<i64> = (0..rows.len()).map(|row| rows.integer(row, 1).unwrap_or(i64::MIN)).collect();
    let mut is_taken = vec![false; rows.len()];
    let slice_of = |index: usize| {
        let launch = launches.get(index);
        let (start, name) =
            (launch.start_ns?, &profile.kernels[profile.configuration_of(index).kernel].raw_name);
        let first = starts.partition_point(|&ns| ns < start.saturating_sub_unsigned(TOLERANCE_NS));
        let near = (first..rows.len())
            .take_while(|&row| starts[row].abs_diff(start) <= TOLERANCE_NS)
            .take(MAX_CANDIDATES);
        let error = |row: usize| {
            let duration =
                rows.integer::<i64>(row, 2).zip(launch.duration_ns).map_or(0, |(a, b)| a.abs_diff(b));
            starts[row].abs_diff(start).saturating_add(duration)
        };
        let fits = |&row: &usize| match rows.integer::<u64>(row, 4).zip(launch.correlation) {
            // The kernels of one graph share a correlation.
            Some((theirs, ours)) => {
                theirs == ours && (rows.text(row, 3) == Some(name) || error(row) <= TOLERANCE_NS)
            }
            None => error(row) <= TOLERANCE_NS,
        };
        let row = near
            .filter(|&row| !is_taken[row])
            .filter(fits)
            .min_by_key(|&row| (rows.text(row, 3) != Some(name), error(row)))?;
        is_taken[row] = true;
        rows.integer(row, 0)
    };
    profile.launches.timeline_ids = (0..launches.len()).map(slice_of).collect();
    Ok(())
}
