//! Splits a protobuf trace into its packets as chunks arrive, and unpacks those that are compressed.

use std::io::Read;
use std::sync::Arc;

use prost::Message;

use super::capture::Capture;
use super::packets::Packets;
use super::proto::Packet;
use crate::Result;
use crate::import::reader::{Format, Reader, Source};
use crate::limits::{RECORD_BYTES, WRAPPERS};
use crate::profile::{Profile, WarningCode};
use crate::text::counted;

pub(in crate::import) const FORMAT: Format =
    Format::bytes(recognises, |source| Box::new(FileReader::new(source))).written_by("Perfetto");

/// Field 1, with a length.
const PACKET_TAG: u8 = 0x0a;
const MAX_VARINT_BYTES: usize = 10;
/// The tags of the two kinds of compressed packets.
const COMPRESSED_TAGS: [[u8; 2]; 2] = [[0x92, 0x03], [0xaa, 0x08]];

enum Frame<'a> {
    Whole { packet: &'a [u8], rest: &'a [u8] },
    Partial { length: usize, start: &'a [u8] },
    Invalid,
}

fn frame(bytes: &[u8]) -> Frame<'_> {
    let Some((&PACKET_TAG, mut body)) = bytes.split_first() else { return Frame::Invalid };
    match prost::decode_length_delimiter(&mut body) {
        Ok(length) => match body.split_at_checked(length) {
            Some((packet, rest)) => Frame::Whole { packet, rest },
            None => Frame::Partial { length, start: body },
        },
        Err(_) if bytes.len() <= MAX_VARINT_BYTES => Frame::Partial { length: 0, start: &[] },
        Err(_) => Frame::Invalid,
    }
}

/// The tag is also a line feed, so the first packets must decode and one must hold something of Perfetto's.
fn recognises(mut head: &[u8]) -> bool {
    let mut is_perfetto = false;
    for _ in 0..8 {
        match frame(head) {
            Frame::Whole { packet, rest } => {
                let Ok(packet) = Packet::decode(packet) else { return false };
                let is_compressed = packet.zlib_packets.or(packet.zstd_packets).is_some();
                is_perfetto |= packet.sequence != 0
                    || packet.timestamp.is_some()
                    || packet.gpu_info.is_some()
                    || is_compressed;
                head = rest;
            }
            Frame::Partial { start, .. } => {
                return is_perfetto || COMPRESSED_TAGS.iter().any(|tag| start.starts_with(tag));
            }
            Frame::Invalid => return is_perfetto && head.is_empty(),
        }
    }
    is_perfetto || head.contains(&0)
}

struct FileReader {
    source: Arc<Source>,
    packets: Packets,
    pending: Vec<u8>,
    damaged_packets: u64,
    /// Past a broken length, nothing marks where the next packet starts.
    is_lost: bool,
}

impl FileReader {
    pub fn new(source: &Arc<Source>) -> Self {
        let packets = Packets::new(Capture::new(source.catalogue.clone(), source.counter_rules.clone()));
        Self { source: source.clone(), packets, pending: Vec::new(), damaged_packets: 0, is_lost: false }
    }

    /// Returns the bytes after the last whole packet.
    fn take_all<'a>(&mut self, mut bytes: &'a [u8], depth: usize) -> Result<&'a [u8]> {
        WRAPPERS.check(depth)?;
        while let Frame::Whole { packet, rest } = frame(bytes) {
            bytes = rest;
            let Ok(packet) = Packet::decode(packet) else {
                self.damaged_packets += 1;
                continue;
            };
            match (&packet.zlib_packets, &packet.zstd_packets) {
                (Some(data), _) => self.unpack(flate2::read::ZlibDecoder::new(data.as_slice()), depth)?,
                (_, Some(data)) => match ruzstd::decoding::StreamingDecoder::new(data.as_slice()) {
                    Ok(decoder) => self.unpack(decoder, depth)?,
                    Err(_) => self.damaged_packets += 1,
                },
                (None, None) => self.packets.take(packet)?,
            }
        }
        Ok(bytes)
    }

    fn unpack(&mut self, decoder: impl Read, depth: usize) -> Result<()> {
        let mut bytes = Vec::new();
        let is_whole = decoder.take(RECORD_BYTES.most as u64 + 1).read_to_end(&mut bytes).is_ok();
        RECORD_BYTES.check(bytes.len())?;
        self.source.expansion.add_unpacked(bytes.len())?;
        let rest = self.take_all(&bytes, depth + 1)?;
        self.damaged_packets += u64::from(!is_whole || !rest.is_empty());
        Ok(())
    }
}

impl Reader for FileReader {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_lost {
            return Ok(());
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let rest = self.take_all(&pending, 0)?;
        match frame(rest) {
            // Such a length is most likely damage, which must not cost the kernels before it.
            Frame::Partial { length, .. } if length > RECORD_BYTES.most && self.packets.has_kernels() => {
                self.is_lost = true;
            }
            Frame::Partial { length, .. } => RECORD_BYTES.check(length)?,
            _ => self.is_lost = !rest.is_empty(),
        }
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let mut profile = self.packets.finish()?;
        let message =
            format!("Skipped {}.", counted(self.damaged_packets, "damaged packet", "damaged packets"));
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_packets);
        if !self.pending.is_empty() {
            let cause = if self.is_lost { "damaged part of the way through" } else { "cut off" };
            let message = format!(
                "The file is {cause}. Every packet before that was read; any later kernels are missing."
            );
            profile.warnings.add(WarningCode::Truncated, message, 1);
        }
        Ok(profile)
    }
}
