//! Matches the samples of one counter to the kernels of its GPU.

/// One counter of one GPU.
pub(super) struct Track {
    pub gpu: u32,
    pub name: String,
    /// A rate or a share, which is averaged over time; other counters add up.
    pub is_mean: bool,
    /// Whether a sample's value is for the time after it, as in SQL, rather than the time before.
    pub looks_ahead: bool,
    pub samples: Vec<(i64, f64)>,
}

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub launch: usize,
    pub start: i64,
    pub end: i64,
}

pub(super) struct Matches {
    /// By launch.
    pub values: Vec<(usize, f64)>,
    /// Taken from periodic samples, rather than measured for each kernel.
    pub is_sampled: bool,
}

impl Track {
    /// `spans` ascend by their end.
    pub fn match_to(mut self, spans: &[Span]) -> Matches {
        self.samples.sort_by_key(|&(ns, _)| ns);
        if self.looks_ahead {
            let mut carried = 0.0;
            self.samples.iter_mut().for_each(|(_, value)| std::mem::swap(value, &mut carried));
        } else if let Some((_, first)) = self.samples.first_mut() {
            // It is for a time whose start is unknown.
            *first = 0.0;
        }
        let exact = self.bracketed(spans);
        if self.is_instrumented(&exact) {
            Matches { values: exact, is_sampled: false }
        } else {
            Matches { values: self.weighted(spans), is_sampled: true }
        }
    }

    /// An instrumenting producer writes a 0 at a kernel's start and the measurement at its end. Each sample serves one
    /// kernel only, so one that merely fills the gap between two measured kernels gets nothing.
    fn bracketed(&self, spans: &[Span]) -> Vec<(usize, f64)> {
        let samples = &self.samples;
        let mut is_taken = vec![false; samples.len()];
        let (mut values, mut cursor) = (Vec::new(), 0);
        for span in spans {
            while samples.get(cursor).is_some_and(|&(ns, _)| ns < span.end) {
                cursor += 1;
            }
            // A measurement comes before any 0 of the same instant, whichever was written first.
            let at_end =
                (cursor..samples.len()).take_while(|&i| samples[i].0 == span.end).filter(|&i| !is_taken[i]);
            let Some(end) = at_end.take(MAX_TIES).min_by_key(|&i| samples[i].1 == 0.0) else { continue };
            // Nearly always the sample right before.
            let is_adjacent = cursor > 0 && samples[cursor - 1].0 <= span.start;
            let past_start =
                if is_adjacent { cursor } else { samples.partition_point(|&(ns, _)| ns <= span.start) };
            let at_start = (0..past_start).rev().take_while(|&i| samples[i].0 == span.start);
            let Some(start) =
                at_start.take(MAX_TIES).find(|&i| i != end && !is_taken[i] && samples[i].1 == 0.0)
            else {
                continue;
            };
            (is_taken[start], is_taken[end]) = (true, true);
            values.push((span.launch, samples[end].1));
        }
        values
    }

    /// Periodic samples may bracket a kernel by chance; then most measurements are left over, and follow one another.
    fn is_instrumented(&self, exact: &[(usize, f64)]) -> bool {
        let measured = self.samples.iter().filter(|(_, value)| *value != 0.0).count();
        let matched = exact.iter().filter(|(_, value)| *value != 0.0).count();
        let alternates = || self.samples.windows(2).all(|pair| pair[0].1 == 0.0 || pair[1].1 == 0.0);
        !exact.is_empty() && (2 * matched > measured || alternates())
    }

    /// Each sample counts by the part of its period that the kernel ran in. A kernel must lie within the samples.
    fn weighted(&self, spans: &[Span]) -> Vec<(usize, f64)> {
        let samples = &self.samples;
        let part = |i: usize, from: i64, to: i64| {
            let ((start, _), (end, value)) = (samples[i - 1], samples[i]);
            let overlap = end.min(to).saturating_sub(start.max(from)).max(0) as f64;
            value * overlap / if self.is_mean { 1.0 } else { end.saturating_sub(start).max(1) as f64 }
        };
        let mut running = vec![0.0];
        (1..samples.len()).for_each(|i| running.push(running[i - 1] + part(i, i64::MIN, i64::MAX)));
        let value = |&Span { launch, start, end }: &Span| {
            let first = samples.partition_point(|&(ns, _)| ns <= start);
            let last = samples.partition_point(|&(ns, _)| ns < end);
            if first == 0 || last == samples.len() || start >= end {
                return None;
            }
            let rest =
                if last > first { running[last - 1] - running[first] + part(last, start, end) } else { 0.0 };
            let total = part(first, start, end) + rest;
            Some((launch, if self.is_mean { total / end.saturating_sub(start) as f64 } else { total }))
        };
        spans.iter().filter_map(value).collect()
    }
}

/// More samples than this at one instant come from no real producer, and would make matching quadratic.
const MAX_TIES: usize = 64;

/// The launches that ran at the same time as another. `spans` ascend by their end.
pub(super) fn overlapping(spans: &[Span]) -> Vec<usize> {
    let mut next_start = i64::MAX;
    let mut launches = Vec::new();
    for (at, span) in spans.iter().enumerate().rev() {
        if next_start < span.end || at.checked_sub(1).is_some_and(|before| spans[before].end > span.start) {
            launches.push(span.launch);
        }
        next_start = next_start.min(span.start);
    }
    launches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(times: &[(i64, i64)]) -> Vec<Span> {
        let mut spans: Vec<_> =
            times.iter().enumerate().map(|(launch, &(start, end))| Span { launch, start, end }).collect();
        spans.sort_by_key(|span| span.end);
        spans
    }

    fn matched(samples: &[(i64, f64)], is_mean: bool, times: &[(i64, i64)]) -> Vec<(usize, f64)> {
        let track =
            Track { gpu: 0, name: String::new(), is_mean, looks_ahead: false, samples: samples.to_vec() };
        track.match_to(&spans(times)).values
    }

    #[test]
    fn a_kernel_in_the_gap_or_around_another_borrows_nothing() {
        let samples = [(10, 0.0), (20, 7.0), (30, 0.0), (40, 0.0)];
        assert_eq!(matched(&samples, true, &[(10, 20), (20, 30), (30, 40), (5, 50)]), [(0, 7.0), (2, 0.0)]);
    }

    #[test]
    fn touching_and_overlapping_kernels_keep_their_own() {
        let touching = [(0, 0.0), (10, 0.0), (10, 4.0), (20, 6.0)];
        assert_eq!(matched(&touching, true, &[(0, 10), (10, 20)]), [(0, 4.0), (1, 6.0)]);
        let overlapping = [(0, 0.0), (5, 0.0), (10, 4.0), (20, 6.0)];
        assert_eq!(matched(&overlapping, true, &[(0, 10), (5, 20)]), [(0, 4.0), (1, 6.0)]);
    }

    #[test]
    fn periodic_samples_are_weighted_by_time() {
        let samples = [(0, 99.0), (10, 20.0), (20, 40.0), (30, 80.0)];
        let kernels = [(5, 25), (12, 14), (25, 35)];
        assert_eq!(matched(&samples, true, &kernels), [(1, 40.0), (0, 45.0)]);
        assert_eq!(matched(&samples, false, &kernels), [(1, 8.0), (0, 90.0)]);
    }

    #[test]
    fn only_kernels_that_share_time_overlap() {
        assert_eq!(overlapping(&spans(&[(0, 10), (10, 20), (30, 90), (40, 50), (60, 70)])), [2, 4, 3]);
    }
}
