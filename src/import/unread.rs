//! Profiles that we know but do not read, each with the command that converts it.

use super::sql::Tables;
use super::text::lines_of;
use crate::{Error, ErrorCode};

const NSYS_REPORT: &str = "This is an Nsight Systems report, whose format is private. \
    Convert it with `nsys export --type sqlite FILE.nsys-rep`, and open the .sqlite file.";
const NSYS_STREAM: &str = "This is an unfinished Nsight Systems recording. Convert it with \
    `QdstrmImporter -i FILE.qdstrm`, then `nsys export --type sqlite FILE.nsys-rep`, and open the .sqlite file.";
const NSYS_OTHER_TABLES: &str = "This is the output of nsys stats, but it has no table of kernels. \
    Make one with `nsys stats --report cuda_gpu_trace --format csv --output . FILE.nsys-rep`.";
const NSYS_TABLE: &str = "This is a table from nsys stats, but it lacks columns or the row of dashes under its header. \
    Make it again with `nsys stats --report cuda_gpu_trace --format csv --output . FILE.nsys-rep`.";
const NCU_DENIED: &str = "This is the log of an Nsight Compute run that was denied the GPU's counters \
    (ERR_NVGPUCTRPERM). Run ncu as root, or have the driver open its counters to all users.";
const NCU_NAMELESS: &str = "This table of Nsight Compute metrics lacks the column Kernel Name, or the line \
    that names its kernel or section. Export it again with `ncu --import FILE.ncu-rep --csv`.";
const NCU_LOG: &str = "This is the log of an Nsight Compute run, without metrics. \
    If it names a .ncu-rep file, open that; if not, no kernel was profiled.";
const PYTORCH_TABLE: &str = "This is the table that PyTorch's key_averages() prints, in which operators repeat \
    their kernels' time and names are cut. Save the trace with `prof.export_chrome_trace(\"run.pt.trace.json.gz\")`, \
    and open that.";
const TRTEXEC: &str = "This is a profile from TensorRT's trtexec, which times layers and not kernels. Record the kernels \
    with `nsys profile --trace cuda --cuda-graph-trace node --export sqlite --output run trtexec --loadEngine=FILE`.";
const COMPARISON: &str = "This is a comparison that warplens wrote, which holds neither run whole. Open the two \
    profiles, or their reports from `warplens report --json`.";
const ROCPROF_DATABASE: &str =
    "This is the working database of the first rocprof. Open the results.json or results.csv beside it.";
const COMPUTE_DATABASE: &str = "This is the database of an analysis by rocprofiler-compute. \
    Open the workload's folder, which holds pmc_perf.csv and sysinfo.csv.";
/// For the errors about files that time operators alone.
pub(super) const RECORDING_WITH_NSYS: &str = "Record the kernels with `nsys profile --trace cuda --cuda-graph-trace node --export sqlite --output run PROGRAM`.";

const PACKERS: [(&[u8], &str, &str); 5] = [
    (b"\xfd7zXZ\0", "xz", "xz -d FILE"),
    (b"BZh", "bzip2", "bzip2 -d FILE"),
    (b"7z\xbc\xaf\x27\x1c", "7-Zip", "7z x FILE"),
    (b"Rar!\x1a\x07", "RAR", "unrar x FILE"),
    (b"\x04\x22\x4d\x18", "LZ4", "lz4 -d FILE"),
];

/// For files that another format's reader could mistake for its own.
pub(super) fn by_magic(head: &[u8]) -> Option<Error> {
    let has = |key: &str| memchr::memmem::find(head, format!("\"{key}\"").as_bytes()).is_some();
    let is_json = |opening: u8, keys: &[&str]| {
        head.trim_ascii_start().first() == Some(&opening) && keys.iter().all(|key| has(key)) && !has("ph")
    };
    let message =
        if let Some((_, packer, command)) = PACKERS.iter().find(|(magic, ..)| head.starts_with(magic)) {
            &format!(
                "This file is packed with {packer}, which warplens does not undo. Unpack it with `{command}`."
            )
        } else if head.starts_with(b"NVIDIA Tegra Profiler Report") {
            NSYS_REPORT
        } else if is_json(b'[', &["timeMs", "averageMs"]) || is_json(b'[', &["computeMs", "latencyMs"]) {
            TRTEXEC
        } else if is_json(b'{', &["base", "baseLaunchCount"]) {
            COMPARISON
        } else {
            return None;
        };
    Some(Error::new(ErrorCode::NotAProfile, message))
}

/// For databases that no reader takes.
pub(super) fn by_tables(tables: &Tables) -> Option<Error> {
    let message = if tables.has("compute_dispatch") {
        COMPUTE_DATABASE
    } else if ["OPS", "HIP", "HSA", "KERN"].iter().any(|table| tables.has(table)) {
        ROCPROF_DATABASE
    } else {
        return None;
    };
    Some(Error::new(ErrorCode::NotAProfile, message))
}

/// For files that no reader takes.
pub(super) fn by_hint(head: &[u8], name: Option<&str>) -> Option<Error> {
    const ENDINGS: [(&str, &str); 3] =
        [(".nsys-rep", NSYS_REPORT), (".qdrep", NSYS_REPORT), (".qdstrm", NSYS_STREAM)];
    const WORDS: [(&[&str], &str); 8] = [
        (&["ERR_NVGPUCTRPERM"], NCU_DENIED),
        (&["Metric Name", "Metric Unit"], NCU_NAMELESS),
        (&["==PROF=="], NCU_LOG),
        (&["Reg/Trd"], NSYS_TABLE),
        (&["Total Time", "Instances", "Name"], NSYS_TABLE),
        (&["Total Time", "(%)"], NSYS_OTHER_TABLES),
        (&["Self CPU %"], PYTORCH_TABLE),
        (&["Self CPU total %"], PYTORCH_TABLE),
    ];
    let has_line = |words: &[&str]| lines_of(head).any(|line| words.iter().all(|word| line.contains(word)));
    let by_name = ENDINGS
        .iter()
        .find(|(ending, _)| head.contains(&0) && name.is_some_and(|name| name.ends_with(ending)));
    let by_content = || WORDS.iter().find(|(words, _)| has_line(words)).map(|&(_, message)| message);
    let message = by_name.map(|&(_, message)| message).or_else(by_content)?;
    Some(Error::new(ErrorCode::NotAProfile, message))
}
