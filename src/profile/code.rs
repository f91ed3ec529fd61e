//! A launch's machine code, with its source lines and the figures that were measured for each instruction.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::{Arc, LazyLock};

use super::{Attachment, Id, Profile, Signature};
use crate::text::{counted, grouped};

/// A chain of inlined calls is followed this far.
const DEEPEST_INLINING: usize = 128;

type Decode = Box<dyn FnOnce() -> Listing + Send>;

/// A listing that is decoded when it is first asked for, as most launches are never looked at this closely.
#[derive(Clone, Debug)]
pub(crate) struct Code(Arc<LazyLock<Listing, Decode>>);

/// What a profiler recorded of its launches besides metrics, by launch. No report that we write keeps any of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inspections {
    pub code: BTreeMap<usize, Code>,
    pub advice: BTreeMap<usize, Arc<[RecordedAdvice]>>,
    /// Source files that the user has supplied, each with the name that it came under.
    pub supplied_sources: BTreeMap<String, Arc<str>>,
}

/// The result of one of the profiler's own rules.
#[derive(Clone, Debug)]
pub(crate) struct RecordedAdvice {
    pub rule: String,
    pub title: String,
    pub text: String,
    pub speedup_pct: Option<f64>,
    /// Whether the speedup is of the kernel's time, and not only of one unit's efficiency.
    pub is_speedup_global: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub files: Vec<SourceFile>,
    pub places: Vec<Place>,
    /// The kernel's raw name, and then those of the functions that it calls.
    pub functions: Vec<String>,
    /// By function, and in each by offset.
    pub instructions: Vec<Instruction>,
    /// Whether `instructions` has all of them, and not only those with a figure.
    pub is_whole: bool,
    /// Of addresses in no known function.
    pub elsewhere: Figures,
    /// The profiler's names for the reasons that `Figures::stalls` counts, such as `long_scoreboard`.
    pub stall_reasons: Vec<String>,
    /// Executed instructions by opcode, most first.
    pub opcodes: Vec<(String, u64)>,
    pub measured: Measured,
    pub caveat: Option<ListingCaveat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ListingCaveat {
    /// The file has no compiled code for the kernel, or none that can be read.
    NoModule,
    /// The file's compiled code is more than we keep.
    ModuleTooLarge,
    /// It is from a printed table, which does not say what was inlined where.
    Exported,
}

/// A figure that was not measured is 0 in `Figures`, and must be shown as unknown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Measured {
    pub samples: bool,
    pub executions: bool,
    pub memory: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// With forward slashes, and without `.` and `..`.
    pub path: String,
    pub text: Option<Arc<str>>,
    /// When it was last changed and its size, as the compiler saw them.
    pub stamp: Option<[u64; 2]>,
}

/// A line of a file, as it was inlined at one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub file: usize,
    pub line: u32,
    pub caller: Option<Id<Place>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Instruction {
    pub function: usize,
    /// From the start of its function.
    pub offset: u64,
    pub place: Option<Id<Place>>,
    /// The disassembled instruction.
    pub assembly: Option<String>,
    pub mnemonic: Option<&'static str>,
    /// The line of intermediate code that it was compiled from.
    pub ptx: Option<Arc<str>>,
    pub access: Access,
    pub figures: Figures,
}

/// What an instruction does to memory. One that copies has two spaces, and an atomic one both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Access {
    pub global: bool,
    pub local: bool,
    pub shared: bool,
    pub loads: bool,
    pub stores: bool,
    pub bits: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Figures {
    pub samples: u64,
    /// Once per warp.
    pub executed: u64,
    pub threads_executed: u64,
    pub excessive_sectors: u64,
    pub excessive_wavefronts: u64,
    pub local_sectors: u64,
    /// Samples by their position in `Listing::stall_reasons`. Trailing zeros may be left out.
    pub stalls: Vec<u64>,
}

impl Instruction {
    /// As much as is known of how it is written.
    pub fn text(&self) -> Option<&str> {
        self.assembly.as_deref().or(self.mnemonic)
    }
}

impl Access {
    pub fn spaces(self) -> Vec<&'static str> {
        named(&[(self.global, "global"), (self.local, "local"), (self.shared, "shared")])
    }

    pub fn directions(self) -> Vec<&'static str> {
        named(&[(self.loads, "load"), (self.stores, "store")])
    }
}

fn named(flags: &[(bool, &'static str)]) -> Vec<&'static str> {
    flags.iter().filter_map(|&(is_set, name)| is_set.then_some(name)).collect()
}

impl Figures {
    pub fn stalled(&self, reason: usize) -> u64 {
        self.stalls.get(reason).copied().unwrap_or(0)
    }

    pub fn set_stalled(&mut self, reason: usize, samples: u64) {
        self.stalls.resize(self.stalls.len().max(reason + 1), 0);
        self.stalls[reason] = samples;
    }
}

impl AddAssign<&Figures> for Figures {
    fn add_assign(&mut self, other: &Figures) {
        for (sum, more) in [
            (&mut self.samples, other.samples),
            (&mut self.executed, other.executed),
            (&mut self.threads_executed, other.threads_executed),
            (&mut self.excessive_sectors, other.excessive_sectors),
            (&mut self.excessive_wavefronts, other.excessive_wavefronts),
            (&mut self.local_sectors, other.local_sectors),
        ] {
            *sum = sum.saturating_add(more);
        }
        for (reason, &more) in other.stalls.iter().enumerate() {
            self.set_stalled(reason, self.stalled(reason).saturating_add(more));
        }
    }
}

impl Code {
    pub fn new(decode: impl FnOnce() -> Listing + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(decode))))
    }

    pub fn listing(&self) -> &Listing {
        &self.0
    }

    /// With the assembly of an export of the same kernel.
    fn completed_by(self, export: Self) -> Self {
        Self::new(move || {
            let (mut listing, export) = (self.listing().clone(), export.listing());
            listing.take_assembly(export);
            listing
        })
    }
}

impl Listing {
    /// A place, and then the calls that it was inlined at, from the innermost outwards.
    pub fn chain(&self, place: Option<Id<Place>>) -> impl Iterator<Item = &Place> {
        let of = |id: Option<Id<Place>>| self.places.get(id?.index());
        std::iter::successors(of(place), move |place| of(place.caller)).take(DEEPEST_INLINING)
    }

    pub fn total(&self) -> Figures {
        let mut total = self.elsewhere.clone();
        self.instructions.iter().for_each(|instruction| total += &instruction.figures);
        total
    }

    fn take_assembly(&mut self, export: &Self) {
        let kernel = self.instructions.iter_mut().filter(|it| it.function == 0);
        let theirs: BTreeMap<_, _> = export.instructions.iter().map(|it| (it.offset, it)).collect();
        let pairs: Vec<_> = kernel.filter_map(|ours| Some((theirs.get(&ours.offset)?, ours))).collect();
        // Another build has other instructions at these offsets, and would run them a different number of times.
        let can_tell = self.measured.executions && export.measured.executions;
        if !can_tell || pairs.iter().all(|(theirs, ours)| theirs.figures.executed == ours.figures.executed) {
            pairs.into_iter().for_each(|(theirs, ours)| ours.assembly.clone_from(&theirs.assembly));
        }
    }
}

impl Inspections {
    /// Gives one of our launches what the other has of one of its own, unless ours has it already.
    pub fn take(&mut self, launch: usize, other: &Self, theirs: usize) {
        if let Some(code) = other.code.get(&theirs) {
            self.code.entry(launch).or_insert_with(|| code.clone());
        }
        if let Some(advice) = other.advice.get(&theirs) {
            self.advice.entry(launch).or_insert_with(|| advice.clone());
        }
    }
}

impl Profile {
    /// Whether it has nothing but code, as an exported source page does.
    pub(crate) fn is_code_alone(&self) -> bool {
        !self.inspections.code.is_empty() && self.metrics.launches() == 0
    }

    /// Pairs the nth launch of each kernel with the export's nth, or else its last.
    pub(crate) fn take_code(&mut self, export: &Profile) -> Attachment {
        let (ours, theirs) = (self.signatures(), export.signatures());
        let by_base = Signature::by_base(&theirs);
        let records = export.launches_by_configuration();
        let (mut matched, mut is_used) = (0, vec![false; export.launches.len()]);
        let mut seen = vec![0; self.kernels.len()];
        for launch in 0..self.launches.len() {
            let signature = &ours[self.launches.configurations[launch].index()];
            let candidates = by_base.get(signature.base.as_str()).into_iter().flatten();
            let fitting: Vec<_> = candidates.filter(|&&id| signature.fits(&theirs[id])).collect();
            let [&only] = fitting[..] else { continue };
            let nth = &mut seen[self.configuration_of(launch).kernel.index()];
            let Some(&record) = records[only].get(*nth).or(records[only].last()) else { continue };
            let Some(lent) = export.inspections.code.get(&record).cloned() else { continue };
            let code = match self.inspections.code.remove(&launch) {
                Some(own) => own.completed_by(lent),
                None => lent,
            };
            self.inspections.code.insert(launch, code);
            (*nth, matched, is_used[record]) = (*nth + 1, matched + self.launches.count_of(launch), true);
        }
        let all = self.launches.count();
        Attachment {
            matched_launches: matched,
            unmatched_launches: all - matched,
            unused_records: is_used.iter().filter(|&&is_used| !is_used).count() as u64,
            message: format!(
                "Matched the instructions of {} of {} by kernel name.",
                grouped(matched),
                counted(all, "launch", "launches")
            ),
        }
    }
}

/// With forward slashes, and without `.`, `..` and doubled slashes.
pub(crate) fn normal_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    format!("{}{}", if path.starts_with(['/', '\\']) { "/" } else { "" }, parts.join("/"))
}

#[rustfmt::skip]
const TOOLKIT_MARKS: &[&str] = &[
    "/include/crt/", "/include/cuda/", "/include/cub/", "/include/thrust/", "/include/cccl/", "/include/cooperative_groups",
    "/include/cuda_fp", "/include/cuda_bf16", "/include/cuda_pipeline", "/include/cuda_awbarrier", "/include/cuda_runtime",
    "/include/cuda_device_runtime", "/include/device_functions.", "/include/device_atomic_functions.", "/include/device_double_functions.",
    "/include/sm_2", "/include/sm_3", "/include/sm_6", "/include/sm_7", "/include/sm_8", "/include/sm_9", "/include/sm_10",
    "/include/c++/", "/usr/include/", "/usr/local/cuda", "/opt/cuda",
    "-linux/include/", "nvidia gpu computing toolkit/", "microsoft visual studio/", "-packages/nvidia/", "/triton/language/",
    "-packages/triton/", "-packages/numba/", "/triton_helpers.py",
];

/// Whether a file comes with the compiler, so that the user cannot change it.
pub(crate) fn is_toolkit_path(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    TOOLKIT_MARKS.iter().any(|mark| path.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_of_the_users_may_be_named_much_like_the_toolkits() {
        let is_toolkit = |name| is_toolkit_path(&format!("/opt/env/include/{name}"));
        assert_eq!(
            ["cuda_fp16.hpp", "sm_32_intrinsics.hpp", "device_functions.h"].map(is_toolkit),
            [true; 3]
        );
        assert_eq!(["cuda_utils.cuh", "sm_scheduler.cuh", "device_wgmma.cuh"].map(is_toolkit), [false; 3]);
    }

    #[test]
    fn paths_of_any_system_get_one_spelling() {
        assert_eq!(normal_path(r"C:\src\.\a\..\\k.cu"), "C:/src/k.cu");
        assert_eq!(normal_path("/usr/local/cuda/bin/../include//mma.h"), "/usr/local/cuda/include/mma.h");
        assert_eq!(normal_path("../../k.cu"), "../../k.cu");
    }
}
