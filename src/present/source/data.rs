//! A launch's figures by line and by instruction, as plain data.

use indexmap::IndexMap;
use serde::Serialize;

use super::Annotated;
use crate::analysis::source::{Cost, Credit, Lines};
use crate::profile::{Figures, Instruction, is_toolkit_path};

/// A launch's figures for each source line and each instruction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KernelSource {
    /// All samples of the launch, with those that belong to no line.
    pub total_samples: Option<u64>,
    /// The instructions of the kernel and of the functions that it calls; `null` without its compiled code.
    pub instruction_count: Option<usize>,
    /// By innermost line, with the most samples first.
    pub lines: Vec<SourceLine>,
    /// The same, with code from the toolkit's headers counted at the nearest line outside them.
    pub own_lines: Vec<SourceLine>,
    /// The files that the lines are in.
    pub files: Vec<SourceText>,
    /// By function, and in each by offset.
    pub instructions: Vec<SourceInstruction>,
    /// How often each opcode ran, the most first.
    pub opcodes: Vec<OpcodeCount>,
    /// What is missing, and how to record it.
    pub notes: Vec<String>,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SourcePlace {
    /// The path that the compiler saw, with forward slashes.
    pub file: String,
    /// It counts from 1.
    pub line: u32,
}

/// A source line, with the sums of its instructions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SourceLine {
    /// Which line it is.
    #[serde(flatten)]
    pub place: SourcePlace,
    /// What was measured there.
    #[serde(flatten)]
    pub figures: LineFigures,
}

/// What was measured at a line or an instruction. A figure that was not measured is `null`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LineFigures {
    /// How often a warp was found there.
    pub samples: Option<u64>,
    /// Counted once per warp.
    pub instructions_executed: Option<u64>,
    /// The same for each active thread.
    pub thread_instructions_executed: Option<u64>,
    /// The first of `stalls`.
    pub top_stall: Option<String>,
    /// Samples by Nsight's name for the reason, such as `long_scoreboard`, the most first.
    pub stalls: IndexMap<String, u64>,
    /// Sectors of global memory that contiguous access would not have needed.
    pub excessive_sectors: Option<u64>,
    /// Passes through shared memory that bank conflicts added.
    pub excessive_shared_wavefronts: Option<u64>,
    /// Sectors of spills and of arrays in private memory.
    pub local_sectors: Option<u64>,
}

/// A source file of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SourceText {
    /// The path that the compiler saw, with forward slashes.
    pub file: String,
    /// Whether it comes with the compiler.
    pub is_toolkit: bool,
    /// `null` unless the report embeds it or it has been added.
    pub text: Option<String>,
}

/// One machine instruction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SourceInstruction {
    /// 0 in the kernel, and a higher number in each function that it calls.
    pub function: usize,
    /// Bytes from the start of its function.
    pub offset: u64,
    /// Its line, and then the calls that it was inlined at, from the innermost outwards.
    pub chain: Vec<SourcePlace>,
    /// Its text, from an exported source page. A report alone gives only the names of a few common instructions.
    pub assembly: Option<String>,
    /// The PTX that it was compiled from.
    pub ptx: Option<String>,
    /// The memory that it touches: `global`, `local` or `shared`. One that copies has two.
    pub spaces: Vec<&'static str>,
    /// `load`, `store`, or both for an atomic one or a copy.
    pub directions: Vec<&'static str>,
    /// The width of each thread's access.
    pub access_bits: Option<u32>,
    /// What was measured there.
    #[serde(flatten)]
    pub figures: LineFigures,
}

/// How often an opcode ran.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OpcodeCount {
    /// Such as `FFMA`.
    pub opcode: String,
    /// Counted once per warp.
    pub executed: u64,
}

impl Annotated<'_> {
    pub fn data(&self) -> KernelSource {
        let listing = self.lines.listing;
        let [lines, own_lines] = [Credit::Innermost, Credit::Own].map(|credit| {
            let lines = Lines::of(listing, credit);
            let line = |((file, line), figures)| SourceLine {
                place: self.source_place(file, line),
                figures: self.figures(figures),
            };
            lines.ranked(lines.main_cost()).into_iter().map(line).collect()
        });
        let file = |file: usize| SourceText {
            file: self.path(file).to_owned(),
            is_toolkit: is_toolkit_path(self.path(file)),
            text: self.text(file).map(str::to_owned),
        };
        let opcodes = crate::analysis::heaviest_first(&listing.opcodes, |(_, count)| *count as f64);
        KernelSource {
            total_samples: Cost::Samples.of(&self.lines.total, listing),
            instruction_count: listing.is_whole.then_some(listing.instructions.len()),
            lines,
            own_lines,
            files: (0..listing.files.len()).map(file).collect(),
            instructions: listing.instructions.iter().map(|it| self.instruction(it)).collect(),
            opcodes: opcodes
                .into_iter()
                .map(|(opcode, executed)| OpcodeCount { opcode: opcode.clone(), executed: *executed })
                .collect(),
            notes: self.notes(self.lines.main_cost()),
        }
    }

    fn source_place(&self, file: usize, line: u32) -> SourcePlace {
        SourcePlace { file: self.path(file).to_owned(), line }
    }

    fn figures(&self, figures: &Figures) -> LineFigures {
        let (listing, stalls) = (self.lines.listing, self.lines.stalls(figures));
        let of = |cost: Cost| cost.of(figures, listing);
        LineFigures {
            samples: of(Cost::Samples),
            instructions_executed: of(Cost::Executed),
            thread_instructions_executed: (self.lines.total.threads_executed > 0)
                .then_some(figures.threads_executed),
            top_stall: stalls.first().map(|&(reason, _)| reason.to_owned()),
            stalls: stalls.into_iter().map(|(reason, samples)| (reason.to_owned(), samples)).collect(),
            excessive_sectors: of(Cost::ExcessiveSectors),
            excessive_shared_wavefronts: of(Cost::ExcessiveWavefronts),
            local_sectors: of(Cost::LocalSectors),
        }
    }

    fn instruction(&self, instruction: &Instruction) -> SourceInstruction {
        SourceInstruction {
            function: instruction.function,
            offset: instruction.offset,
            chain: self
                .lines
                .listing
                .chain(instruction.place)
                .map(|it| self.source_place(it.file, it.line))
                .collect(),
            assembly: instruction.text().map(str::to_owned),
            ptx: instruction.ptx.as_deref().map(str::to_owned),
            spaces: instruction.access.spaces(),
            directions: instruction.access.directions(),
            access_bits: instruction.access.bits,
            figures: self.figures(&instruction.figures),
        }
    }
}
