//! The fields that we read of Perfetto's `TracePacket`, by their public numbers.

use prost::Message;

#[derive(Message)]
pub(super) struct Packet {
    #[prost(message, optional, tag = "6")]
    pub clock_snapshot: Option<ClockSnapshot>,
    #[prost(uint64, optional, tag = "8")]
    pub timestamp: Option<u64>,
    #[prost(uint32, tag = "10")]
    pub sequence: u32,
    #[prost(message, optional, tag = "11")]
    pub track_event: Option<TrackEvent>,
    #[prost(message, optional, tag = "12")]
    pub interned: Option<Interned>,
    #[prost(uint32, tag = "13")]
    pub sequence_flags: u32,
    #[prost(bool, tag = "41")]
    pub is_state_cleared: bool,
    #[prost(bytes = "vec", optional, tag = "50")]
    pub zlib_packets: Option<Vec<u8>>,
    #[prost(message, optional, tag = "52")]
    pub counters: Option<CounterEvent>,
    #[prost(message, optional, tag = "53")]
    pub stage: Option<StageEvent>,
    #[prost(uint32, optional, tag = "58")]
    pub clock: Option<u32>,
    #[prost(message, optional, tag = "59")]
    pub defaults: Option<Defaults>,
    #[prost(uint32, tag = "98")]
    pub machine: u32,
    #[prost(message, optional, tag = "128")]
    pub gpu_info: Option<GpuInfo>,
    #[prost(bytes = "vec", optional, tag = "133")]
    pub zstd_packets: Option<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct Defaults {
    #[prost(uint32, optional, tag = "58")]
    pub clock: Option<u32>,
}

#[derive(Message)]
pub(super) struct ClockSnapshot {
    #[prost(message, repeated, tag = "1")]
    pub clocks: Vec<Clock>,
    #[prost(uint32, optional, tag = "2")]
    pub primary: Option<u32>,
}

#[derive(Message)]
pub(super) struct Clock {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(uint64, tag = "2")]
    pub timestamp: u64,
    #[prost(bool, tag = "3")]
    pub is_incremental: bool,
    #[prost(uint64, optional, tag = "4")]
    pub unit_ns: Option<u64>,
}

#[derive(Message)]
pub(super) struct Interned {
    #[prost(message, repeated, tag = "1")]
    pub categories: Vec<InternedText>,
    #[prost(message, repeated, tag = "2")]
    pub event_names: Vec<InternedText>,
    #[prost(message, repeated, tag = "3")]
    pub annotation_names: Vec<InternedText>,
    #[prost(message, repeated, tag = "24")]
    pub specifications: Vec<Specification>,
    #[prost(message, repeated, tag = "29")]
    pub strings: Vec<InternedText>,
    #[prost(message, repeated, tag = "47")]
    pub descriptors: Vec<InternedDescriptor>,
    #[prost(message, repeated, tag = "1000")]
    pub kernels: Vec<ComputeKernel>,
    #[prost(message, repeated, tag = "1001")]
    pub arg_names: Vec<InternedText>,
}

// Text is taken as bytes throughout, or one byte that is not UTF-8 would cost a whole packet.
#[derive(Message)]
pub(super) struct InternedText {
    #[prost(uint64, tag = "1")]
    pub iid: u64,
    #[prost(bytes = "vec", tag = "2")]
    pub text: Vec<u8>,
}

/// A queue or a stage.
#[derive(Message)]
pub(super) struct Specification {
    #[prost(uint64, tag = "1")]
    pub iid: u64,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(uint32, tag = "4")]
    pub category: u32,
}

#[derive(Message)]
pub(super) struct ComputeKernel {
    #[prost(uint64, tag = "1")]
    pub iid: u64,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "3")]
    pub demangled_name: Vec<u8>,
    #[prost(bytes = "vec", tag = "4")]
    pub arch: Vec<u8>,
    #[prost(message, repeated, tag = "5")]
    pub args: Vec<ComputeArg>,
}

#[derive(Message)]
pub(super) struct ComputeArg {
    #[prost(uint64, optional, tag = "1")]
    pub name_iid: Option<u64>,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(int64, optional, tag = "3")]
    pub int: Option<i64>,
    #[prost(uint64, optional, tag = "4")]
    pub uint: Option<u64>,
    #[prost(double, optional, tag = "5")]
    pub double: Option<f64>,
    #[prost(bytes = "vec", tag = "6")]
    pub text: Vec<u8>,
    #[prost(uint64, optional, tag = "7")]
    pub text_iid: Option<u64>,
}

#[derive(Message)]
pub(super) struct StageEvent {
    #[prost(uint64, optional, tag = "1")]
    pub event_id: Option<u64>,
    #[prost(uint64, optional, tag = "2")]
    pub duration: Option<u64>,
    #[prost(message, repeated, tag = "6")]
    pub extra_data: Vec<ExtraData>,
    #[prost(uint32, tag = "11")]
    pub gpu: u32,
    #[prost(uint64, tag = "14")]
    pub stage_iid: u64,
    #[prost(bytes = "vec", tag = "17")]
    pub name: Vec<u8>,
    #[prost(uint64, optional, tag = "19")]
    pub kernel_iid: Option<u64>,
    #[prost(uint64, optional, tag = "20")]
    pub name_iid: Option<u64>,
    #[prost(message, optional, tag = "21")]
    pub launch: Option<LaunchInfo>,
}

#[derive(Message)]
pub(super) struct ExtraData {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub value: Vec<u8>,
}

#[derive(Message)]
pub(super) struct LaunchInfo {
    #[prost(message, optional, tag = "1")]
    pub grid: Option<Sizes>,
    #[prost(message, optional, tag = "2")]
    pub block: Option<Sizes>,
    #[prost(message, repeated, tag = "3")]
    pub args: Vec<ComputeArg>,
}

#[derive(Message)]
pub(super) struct Sizes {
    #[prost(uint32, optional, tag = "1")]
    pub x: Option<u32>,
    #[prost(uint32, optional, tag = "2")]
    pub y: Option<u32>,
    #[prost(uint32, optional, tag = "3")]
    pub z: Option<u32>,
}

#[derive(Message)]
pub(super) struct CounterEvent {
    #[prost(message, optional, tag = "1")]
    pub descriptor: Option<Descriptor>,
    #[prost(message, repeated, tag = "2")]
    pub samples: Vec<Sample>,
    #[prost(uint32, tag = "3")]
    pub gpu: u32,
    #[prost(uint64, optional, tag = "4")]
    pub descriptor_iid: Option<u64>,
}

#[derive(Message)]
pub(super) struct Sample {
    #[prost(uint32, tag = "1")]
    pub counter: u32,
    #[prost(int64, optional, tag = "2")]
    pub int: Option<i64>,
    #[prost(double, optional, tag = "3")]
    pub double: Option<f64>,
}

#[derive(Message)]
pub(super) struct InternedDescriptor {
    #[prost(uint64, tag = "1")]
    pub iid: u64,
    #[prost(message, optional, tag = "2")]
    pub descriptor: Option<Descriptor>,
    #[prost(uint32, optional, tag = "3")]
    pub gpu: Option<u32>,
}

#[derive(Message)]
pub(super) struct Descriptor {
    #[prost(message, repeated, tag = "1")]
    pub specs: Vec<CounterSpec>,
    #[prost(message, repeated, tag = "6")]
    pub groups: Vec<CounterGroup>,
}

#[derive(Message)]
pub(super) struct CounterSpec {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(bytes = "vec", tag = "2")]
    pub name: Vec<u8>,
    #[prost(uint32, repeated, tag = "7")]
    pub numerator_units: Vec<u32>,
    #[prost(uint32, repeated, tag = "8")]
    pub denominator_units: Vec<u32>,
    #[prost(uint32, repeated, tag = "10")]
    pub groups: Vec<u32>,
    #[prost(uint32, tag = "11")]
    pub direction: u32,
}

#[derive(Message)]
pub(super) struct CounterGroup {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(uint32, repeated, tag = "4")]
    pub counters: Vec<u32>,
}

#[derive(Message)]
pub(super) struct GpuInfo {
    #[prost(message, repeated, tag = "1")]
    pub gpus: Vec<GpuDescription>,
}

#[derive(Message)]
pub(super) struct GpuDescription {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "4")]
    pub architecture: Vec<u8>,
}

#[derive(Message)]
pub(super) struct TrackEvent {
    #[prost(uint64, repeated, tag = "3")]
    pub category_iids: Vec<u64>,
    #[prost(message, repeated, tag = "4")]
    pub annotations: Vec<Annotation>,
    #[prost(uint32, tag = "9")]
    pub kind: u32,
    #[prost(uint64, optional, tag = "10")]
    pub name_iid: Option<u64>,
    #[prost(uint64, optional, tag = "11")]
    pub track: Option<u64>,
    #[prost(bytes = "vec", repeated, tag = "22")]
    pub categories: Vec<Vec<u8>>,
    #[prost(bytes = "vec", tag = "23")]
    pub name: Vec<u8>,
}

#[derive(Message)]
pub(super) struct Annotation {
    #[prost(uint64, optional, tag = "1")]
    pub name_iid: Option<u64>,
    #[prost(uint64, optional, tag = "3")]
    pub uint: Option<u64>,
    #[prost(int64, optional, tag = "4")]
    pub int: Option<i64>,
    #[prost(double, optional, tag = "5")]
    pub double: Option<f64>,
    #[prost(bytes = "vec", tag = "6")]
    pub text: Vec<u8>,
    #[prost(bytes = "vec", tag = "10")]
    pub name: Vec<u8>,
    #[prost(uint64, optional, tag = "17")]
    pub text_iid: Option<u64>,
}
