//! The fields of a dispatch under every title that the tools have given them, in CSV headers and JSON arguments.

use super::dispatches::{Dispatch, Times, grid_in_groups};
use crate::import::text::{Number, integer};
use crate::profile::{RegisterCount, Shape, SharedMemory};

#[derive(Clone, Copy)]
pub(super) enum Field {
    Name,
    Id,
    Process,
    Gpu,
    Stream,
    Queued,
    Start,
    End,
    GridX,
    GridY,
    GridZ,
    GroupX,
    GroupY,
    GroupZ,
    Lds,
    Scratch,
    Vgprs,
    OldVgprs,
    Agprs,
    Sgprs,
    WaveSize,
    CounterName,
    CounterValue,
}

/// In the order of `Field`; the title to prefer comes first.
pub(super) const TITLES: [&[&str]; 23] = [
    &["KernelName", "Kernel_Name"],
    &["Dispatch_Id", "Index", "Correlation_Id"],
    &["Process_Id", "pid"],
    &["Agent_Id", "GPU_ID", "gpu-id", "dev-id"],
    &["Stream_Id", "stream-id", "Queue_Id", "queue-id"],
    &["DispatchNs"],
    &["Start_Timestamp", "BeginNs"],
    &["End_Timestamp", "EndNs"],
    &["Grid_Size_X", "Grid_Size", "grd"],
    &["Grid_Size_Y"],
    &["Grid_Size_Z"],
    &["Workgroup_Size_X", "Workgroup_Size", "wgr"],
    &["Workgroup_Size_Y"],
    &["Workgroup_Size_Z"],
    &["LDS_Block_Size", "Group_Segment_Size", "LDS_Per_Workgroup", "lds"],
    &["Scratch_Size", "Private_Segment_Size", "Scratch_Per_Workitem", "scr"],
    &["VGPR_Count", "Arch_VGPR"],
    &["vgpr"],
    &["Accum_VGPR_Count", "Accum_VGPR"],
    &["SGPR_Count", "SGPR"],
    &["Wave_Size"],
    &["Counter_Name"],
    &["Counter_Value"],
];

/// Neither fields of ours nor counters.
#[rustfmt::skip]
pub(super) const BOOKKEEPING: &[&str] = &[
    "Kind", "Guid", "Kernel_Id", "Thread_Id", "tid", "queue-index", "Queue_Index", "fbar", "sig", "obj", "CompleteNs",
    "DurationNs", "Duration", "Node", "Graph_Exec_Id", "Graph_Node_Id",
];

/// `cell` gives `None` for a field that the file lacks, and empty text for one that this record lacks.
pub(super) fn dispatch<'a>(name: &'a str, cell: impl Fn(Field) -> Option<&'a str>) -> Dispatch<'a> {
    use Field::*;
    let count = |field| integer::<u32>(cell(field)?);
    let axes = |[x, y, z]: [Field; 3]| {
        let later = |field| cell(field).map_or(Some(1), integer::<u64>);
        Some([integer(cell(x)?)?, later(y)?, later(z)?])
    };
    let (grid, block) = grid_in_groups(axes([GridX, GridY, GridZ]), axes([GroupX, GroupY, GroupZ]));
    let times = match [Start, End].map(|field| cell(field).filter(|text| !text.is_empty())) {
        [None, None] => Times::Absent,
        stamps => {
            let [start, end] = stamps.map(|text| timestamp(text?));
            let is_before_its_dispatch = start < cell(Queued).and_then(timestamp);
            if is_before_its_dispatch { Times::Destroyed } else { Times::between(start, end) }
        }
    };
    Dispatch {
        name,
        id: cell(Id).and_then(integer),
        process: cell(Process).and_then(integer),
        // `2`, or `Agent 2`.
        gpu: cell(Gpu).and_then(|text| integer(text.trim_start_matches(|c: char| !c.is_ascii_digit()))),
        stream: count(Stream),
        times,
        shape: Shape {
            grid,
            block,
            registers: count(Vgprs).or(count(OldVgprs)),
            accum_registers: count(Agprs),
            scalar_registers: count(Sgprs),
            register_count: if cell(OldVgprs).is_some() {
                RegisterCount::AllocatedByRocm5
            } else {
                RegisterCount::Allocated
            },
            shared_memory: count(Lds).map_or(SharedMemory::Unknown, SharedMemory::Total),
            scratch_bytes: count(Scratch),
            warp_size: count(WaveSize).filter(|size| matches!(size, 32 | 64)),
            ..Shape::default()
        },
    }
}

/// A mean over passes has a fraction. An exponent is fine only if the digits still reach the nanosecond.
fn timestamp(text: &str) -> Option<i64> {
    integer(text).or_else(|| {
        let ns = Number::parse(text)?.certain().filter(|ns| (0.0..9e18).contains(ns))?;
        let digits = text.split(['e', 'E']).next()?.bytes().filter(u8::is_ascii_digit).count();
        (digits as f64 > ns.log10()).then_some(ns.round() as i64)
    })
}
