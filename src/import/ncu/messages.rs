//! The protobuf messages of a report, with only the fields that we read. Command lines and environments are not among them.

use prost::Message;

#[derive(Message)]
pub(super) struct BlockHeader {
    #[prost(uint32, tag = "1")]
    pub sources: u32,
    #[prost(uint32, tag = "2")]
    pub results: u32,
    #[prost(message, optional, tag = "4")]
    pub string_table: Option<StringTable>,
    #[prost(uint64, tag = "5")]
    pub payload_bytes: u64,
    #[prost(uint32, tag = "7")]
    pub ranges: u32,
    #[prost(uint32, tag = "8")]
    pub command_lists: u32,
    #[prost(uint32, tag = "9")]
    pub graphs: u32,
}

#[derive(Message)]
pub(super) struct StringTable {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub strings: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct KernelResult {
    #[prost(bytes = "vec", tag = "5")]
    pub mangled_name: Vec<u8>,
    #[prost(bytes = "vec", tag = "6")]
    pub short_name: Vec<u8>,
    #[prost(bytes = "vec", tag = "7")]
    pub demangled_name: Vec<u8>,
    #[prost(message, optional, tag = "10")]
    pub grid: Option<Sizes>,
    #[prost(message, optional, tag = "11")]
    pub block: Option<Sizes>,
    #[prost(message, repeated, tag = "13")]
    pub metrics: Vec<Metric>,
    #[prost(uint32, optional, tag = "23")]
    pub stream: Option<u32>,
}

#[derive(Message)]
pub(super) struct Sizes {
    #[prost(uint64, tag = "1")]
    pub x: u64,
    #[prost(uint64, tag = "2")]
    pub y: u64,
    #[prost(uint64, tag = "3")]
    pub z: u64,
}

#[derive(Message)]
pub(super) struct Metric {
    /// An index into the strings of all blocks so far.
    #[prost(uint32, tag = "1")]
    pub name: u32,
    #[prost(message, optional, tag = "2")]
    pub value: Option<Value>,
}

#[derive(Message)]
pub(super) struct Value {
    #[prost(bytes = "vec", optional, tag = "1")]
    pub text: Option<Vec<u8>>,
    #[prost(float, optional, tag = "2")]
    pub float: Option<f32>,
    #[prost(double, optional, tag = "3")]
    pub double: Option<f64>,
    #[prost(uint32, optional, tag = "4")]
    pub small: Option<u32>,
    #[prost(uint64, optional, tag = "5")]
    pub large: Option<u64>,
}
