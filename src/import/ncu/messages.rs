//! The header of a report's block, with only the fields that we read. Command lines and environments are not among them.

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
