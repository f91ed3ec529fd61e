//! Profiles that we know but do not read, each with the command that converts it.

use super::text::lines_of;
use crate::{Error, ErrorCode};

const NSYS_REPORT: &str = "This is an Nsight Systems report, whose format is private. \
    Convert it with `nsys export --type sqlite FILE.nsys-rep`, and open the .sqlite file.";
const NSYS_STREAM: &str = "This is an unfinished Nsight Systems recording. Convert it with \
    `QdstrmImporter -i FILE.qdstrm`, then `nsys export --type sqlite FILE.nsys-rep`, and open the .sqlite file.";
const NSYS_SUMMARY: &str = "This is a summary from nsys stats, without launch sizes. Open the .sqlite file \
    that it left beside the report, or the result of `nsys stats --report cuda_gpu_trace --format csv --output . FILE.nsys-rep`.";
const NSYS_TABLE: &str = "This is a GPU trace from nsys stats, but not as CSV with the columns GrdX, BlkX and Name. \
    Make one with `nsys stats --report cuda_gpu_trace --format csv --output . FILE.nsys-rep`.";
const NCU_DENIED: &str = "This is the log of an Nsight Compute run that was denied the GPU's counters \
    (ERR_NVGPUCTRPERM). Run ncu as root, or have the driver open its counters to all users.";
const NCU_NAMELESS: &str = "This table of Nsight Compute metrics lacks the column Kernel Name, or the line \
    that names its kernel or section. Export it again with `ncu --import FILE.ncu-rep --csv`.";
const NCU_LOG: &str = "This is the log of an Nsight Compute run, without metrics. \
    If it names a .ncu-rep file, open that; if not, no kernel was profiled.";
const XPLANE: &str = "This is XLA's binary profile. Open the .trace.json.gz file beside it, or make one with \
    `pip install xprof` and `python -c \"from xprof.convert.raw_to_tool_data import xspace_to_tool_data as convert; \
    print(convert(['FILE.xplane.pb'], 'trace_viewer', {})[0])\" > trace.json`.";

/// For files that another format's reader could mistake for its own.
pub(super) fn by_magic(head: &[u8]) -> Option<Error> {
    let message = if head.starts_with(b"NVIDIA Tegra Profiler Report") {
        NSYS_REPORT
    } else if is_xplane(head) {
        XPLANE
    } else {
        return None;
    };
    Some(Error::new(ErrorCode::NotAProfile, message))
}

/// For files that no reader takes.
pub(super) fn by_hint(head: &[u8], name: Option<&str>) -> Option<Error> {
    const ENDINGS: [(&str, &str); 4] = [
        (".nsys-rep", NSYS_REPORT),
        (".qdrep", NSYS_REPORT),
        (".qdstrm", NSYS_STREAM),
        (".xplane.pb", XPLANE),
    ];
    const WORDS: [(&[&str], &str); 5] = [
        (&["ERR_NVGPUCTRPERM"], NCU_DENIED),
        (&["Metric Name", "Metric Unit"], NCU_NAMELESS),
        (&["==PROF=="], NCU_LOG),
        (&["Reg/Trd"], NSYS_TABLE),
        (&["Total Time", "Instances", "StdDev"], NSYS_SUMMARY),
    ];
    let has_line = |words: &[&str]| lines_of(head).any(|line| words.iter().all(|word| line.contains(word)));
    let by_name = ENDINGS
        .iter()
        .find(|(ending, _)| head.contains(&0) && name.is_some_and(|name| name.ends_with(ending)));
    let by_content = || WORDS.iter().find(|(words, _)| has_line(words)).map(|&(_, message)| message);
    let message = by_name.map(|&(_, message)| message).or_else(by_content)?;
    Some(Error::new(ErrorCode::NotAProfile, message))
}

/// A protobuf message whose first field is a plane, which begins with its id and its name.
fn is_xplane(head: &[u8]) -> bool {
    let start = &head[..head.len().min(40)];
    let is_name = |at| {
        let name = start.get(at + 2..).unwrap_or_default();
        ["/host:", "/device:", "Task Environment"].iter().any(|prefix| name.starts_with(prefix.as_bytes()))
    };
    start.starts_with(b"\n") && memchr::memchr_iter(0x12, start).any(is_name)
}
