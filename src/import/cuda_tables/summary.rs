//! A table with a row for each kernel, which stands for all its launches.

use foldhash::HashMap;

use super::measure::{Measure, Quantity, Units, read};
use crate::Result;
use crate::import::nvidia::{RecordedGpu, axes};
use crate::import::text::{Header, Row, printed_fraction};
use crate::limits::NAME_BYTES;
use crate::profile::{Aggregate, Profile, Shape, WarningCode};

pub(super) struct Summary {
    name: Option<usize>,
    count: Option<usize>,
    /// The report `cuda_gpu_kern_gb_sum` has a row for each grid and block.
    sizes: [Option<usize>; 2],
    /// The report `cuda_gpu_sum` lists copies too.
    category: Option<usize>,
    /// The total, the minimum, the maximum and the standard deviation.
    times: [Option<Measure>; 4],
    /// How many rows had each name that is cut short.
    cut_names: HashMap<String, u32>,
    /// How far the table's total may be off.
    rounding_ns: f64,
    share: Option<usize>,
    /// The most that the rows' shares can add up to, given their rounding. `None` if one is unknown.
    listed_pct: Option<f64>,
}

/// `4096    1    1`.
fn sizes(cell: &str) -> Option<[u32; 3]> {
    axes(cell.split_whitespace().map(|size| size.parse().ok()).collect::<Vec<_>>().try_into().ok()?)
}

impl Summary {
    pub fn new(header: &Header, units: &Units) -> Result<Self> {
        // Before 2022, Nsight Systems gave the unit for the total at most.
        let total =
            header.titles().iter().find_map(|title| title.strip_prefix("Total Time (")?.strip_suffix(')'));
        let usual_unit = if matches!(units, Units::InTitles) { total.unwrap_or("ns") } else { "" };
        let find = |names| Measure::find(header, names, Quantity::Time, units, usual_unit);
        Ok(Self {
            name: header.any(&["Name", "Operation"]),
            count: header.any(&["Instances", "Calls"]),
            sizes: ["GridXYZ", "BlockXYZ"].map(|title| header.column(title)),
            category: header.column("Category"),
            times: [
                find(&["Total Time", "Time"])?,
                find(&["Min", "Minimum"])?,
                find(&["Max", "Maximum"])?,
                find(&["StdDev"])?,
            ],
            cut_names: HashMap::default(),
            rounding_ns: 0.0,
            share: header.column("Time (%)"),
            listed_pct: Some(0.0),
        })
    }

    pub fn row(&mut self, row: &Row, profile: &mut Profile) -> Result<()> {
        let share = row.text(self.share).and_then(|text| printed_fraction(text.trim_end_matches('%')));
        self.listed_pct = self.listed_pct.zip(share).map(|(sum, share)| sum + share + 0.05);
        let with_exponent =
            || row.text(self.count)?.parse::<f32>().ok().filter(|it| it.fract() == 0.0 && *it < 1e6);
        let count =
            row.integer(self.count).or_else(|| Some(with_exponent()? as u32)).filter(|&count| count > 0);
        let (Some(name), Some(count), Some(total)) = (row.text(self.name), count, read(self.times[0], row)?)
        else {
            profile.warnings.add(
                WarningCode::Damaged,
                "Skipped rows that lack a name, a count or a time.",
                1,
            );
            return Ok(());
        };
        if name.starts_with('[') || row.text(self.category).is_some_and(|category| category != "CUDA_KERNEL")
        {
            return Ok(());
        }
        NAME_BYTES.check(name.len())?;
        let ns = |at: usize| read(self.times[at], row).map(|ns| ns.map(|ns| ns.value as f64));
        let spread = self.times[3].map_or(Ok(None), |measure| measure.read_fraction(row))?.map(|(ns, _)| ns);
        let aggregate = Aggregate::of_stored(count, [Some(total.value as f64), ns(1)?, ns(2)?, spread]);
        self.rounding_ns += total.rounding;

        let [grid, block] = self.sizes.map(|column| row.text(column).and_then(sizes));
        let mut name = name.to_owned();
        // Each row is another kernel, even where the ends that tell them apart are gone.
        if name.ends_with('…') && grid.is_none() {
            let rows = self.cut_names.entry(name.clone()).and_modify(|rows| *rows += 1).or_insert(1);
            if *rows > 1 {
                name = format!("{name} #{rows}");
                let message = "Some kernels have the same name in this text, which cuts names short. They are kept \
                    apart and numbered. `nsys stats --format csv` gives whole names.";
                profile.warnings.add(WarningCode::Incomplete, message, 1);
            }
        }
        let (kernel, gpu) = (profile.kernels.intern(&name), RecordedGpu::default().gpu(&profile.catalogue));
        let gpu = profile.add_gpu(gpu);
        let launch = profile.new_launch(kernel, gpu, Shape { grid, block, ..Shape::default() });
        profile.launches.push(launch.standing_for(aggregate)).map(drop)
    }

    /// Returns how far the table's total may be off.
    pub fn finish(self, profile: &mut Profile) -> f64 {
        if let Some(pct) = self.listed_pct.filter(|&pct| pct < 99.5 && profile.launches.len() > 0) {
            let message = format!(
                "The rows of this summary add up to only about {pct:.0}% of its time, so some are missing."
            );
            profile.warnings.add(WarningCode::Incomplete, message, 1);
        }
        self.rounding_ns
    }
}
