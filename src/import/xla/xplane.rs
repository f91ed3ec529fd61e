//! XLA's `.xplane.pb`: a protobuf list of planes, one for each device and for the host. Only a GPU's is kept in memory.

use prost::encoding::decode_varint;

use super::details::{number_after, warn_if_empty};
use super::plane;
use super::provenance;
use crate::import::reader::{Format, Reader, Source};
use crate::import::wire::Fields;
use crate::limits::PLANE_BYTES;
use crate::profile::{Profile, WarningCode};
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format =
    Format::bytes(is_xplane, |source| Box::new(Space::new(source))).written_by("JAX");

/// Field 1, with a length.
const PLANE_KEY: u64 = 0x0a;
/// Enough for a plane's key, length, id and name.
const PLANE_HEAD_BYTES: usize = 96;

/// A protobuf message whose first field is a plane, which begins with its id and its name.
fn is_xplane(head: &[u8]) -> bool {
    let start = &head[..head.len().min(40)];
    let is_name = |at| {
        let name = start.get(at + 2..).unwrap_or_default();
        ["/host:", "/device:", "Task Environment"].iter().any(|prefix| name.starts_with(prefix.as_bytes()))
    };
    start.starts_with(b"\n") && memchr::memchr_iter(0x12, start).any(is_name)
}

struct Space {
    profile: Profile,
    pending: Vec<u8>,
    bytes_to_skip: u64,
    is_lost: bool,
}

impl Space {
    fn new(source: &Source) -> Self {
        let profile = Profile::new(provenance::XPLANE, source.catalogue.clone());
        Self { profile, pending: Vec::new(), bytes_to_skip: 0, is_lost: false }
    }

    /// Takes the planes in `pending` that are whole or not wanted.
    fn drain(&mut self, is_last: bool) -> Result<()> {
        let mut rest = self.pending.as_slice();
        while rest.len() >= if is_last { 1 } else { PLANE_HEAD_BYTES } {
            let mut body = rest;
            // The other fields are lists of texts: errors, warnings and host names.
            let (Ok(key @ (PLANE_KEY | 0x12 | 0x1a | 0x22)), Ok(length)) =
                (decode_varint(&mut body), decode_varint(&mut body))
            else {
                (self.is_lost, rest) = (true, &[]);
                break;
            };
            let size = usize::try_from(length).unwrap_or(usize::MAX);
            let head = &body[..body.len().min(size).min(PLANE_HEAD_BYTES - 20)];
            let name = String::from_utf8_lossy(Fields(head).bytes(2));
            match number_after(&name, "/device:GPU:").filter(|_| key == PLANE_KEY) {
                Some(index) => {
                    PLANE_BYTES.check(size)?;
                    let Some(plane) = body.split_off(..size) else { break };
                    plane::read(plane, index, &mut self.profile)?;
                }
                None => {
                    let at_hand = size.min(body.len());
                    (body, self.bytes_to_skip) = (&body[at_hand..], length - at_hand as u64);
                }
            }
            rest = body;
        }
        let taken = self.pending.len() - rest.len();
        self.pending.drain(..taken);
        Ok(())
    }
}

impl Reader for Space {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_lost {
            return Ok(());
        }
        let skipped = self.bytes_to_skip.min(bytes.len() as u64);
        self.bytes_to_skip -= skipped;
        self.pending.extend_from_slice(&bytes[skipped as usize..]);
        self.drain(false)
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        self.drain(true)?;
        if self.is_lost || self.bytes_to_skip > 0 || !self.pending.is_empty() {
            // A plane's names come after its events, so a part of one is of no use.
            if self.profile.launches.len() == 0 {
                let message =
                    "This XLA profile is cut off or damaged before the end of its first GPU. Copy it again.";
                return Err(Error::new(ErrorCode::Malformed, message));
            }
            let message = "The file is cut off or damaged. Every whole GPU before that was read; any later one is missing.";
            self.profile.warnings.add(WarningCode::Truncated, message, 1);
        }
        warn_if_empty(&mut self.profile);
        Ok(self.profile)
    }
}
