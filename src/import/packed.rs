//! One rank's trace on its way from the Worker that read it to the one that joins the run. It is never stored.
//! A mark, a line of JSON, and then rows of 64-bit numbers: the transfers, and the launches up to the end.

use serde::{Deserialize, Serialize};

use super::stored_gpu::StoredGpu;
use super::{Reader, Source, kineto};
use crate::limits::{DEVICES, LAUNCHES, REPORT_BYTES};
use crate::profile::{Id, Launch, Profile, Setup, Shape, Transfer, TransferKind, Warning};
use crate::{Error, ErrorCode, Result};

const MARK: &[u8] = b"\0warplens rank\0";
const UNKNOWN: i64 = i64::MIN;
const ROW_BYTES: usize = 48;
type Row = [Option<i64>; ROW_BYTES / 8];

#[derive(Serialize, Deserialize)]
struct Header {
    gpus: Vec<StoredGpu>,
    /// Each with its kernel's name and its GPU.
    setups: Vec<(String, usize, Shape)>,
    operators: Vec<String>,
    warnings: Vec<Warning>,
    transfer_count: usize,
}

/// `None` for anything but a PyTorch trace without counters, which the joining Worker then reads itself.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
pub(crate) fn pack(profile: &Profile) -> Option<Vec<u8>> {
    let transfers = profile
        .transfers
        .as_ref()
        .filter(|_| profile.format == kineto::FORMAT && profile.metrics.launches() == 0)?;
    let setup = |it: &Setup| (profile.kernels[it.kernel].raw_name.clone(), it.gpu.index(), it.shape.clone());
    let header = Header {
        gpus: profile.gpus.iter().map(StoredGpu::of).collect(),
        setups: profile.setups.iter().map(setup).collect(),
        operators: profile.operators.iter().cloned().collect(),
        warnings: profile.warnings.clone().into_vec(),
        transfer_count: transfers.len(),
    };
    let mut bytes = [MARK, crate::json::pretty(&header).replace('\n', "").as_bytes(), b"\n"].concat();
    let mut write =
        |row: Row| row.iter().for_each(|cell| bytes.extend(cell.unwrap_or(UNKNOWN).to_le_bytes()));
    for it in transfers {
        let is_pageable = (it.kind == TransferKind::Pageable).then_some(1);
        write([
            Some(it.gpu.index() as i64),
            Some(it.start_ns),
            Some(it.duration_ns),
            is_pageable,
            None,
            None,
        ]);
    }
    for it in (0..profile.launches.len()).map(|index| profile.launches.get(index)) {
        let (operator, correlation) =
            (it.operator.map(|id| id.index() as i64), it.correlation.map(u64::cast_signed));
        write([
            Some(it.setup.index() as i64),
            it.start_ns,
            it.duration_ns,
            it.stream.map(i64::from),
            operator,
            correlation,
        ]);
    }
    Some(bytes)
}

pub(super) struct Unpacker {
    profile: Profile,
    /// Unknown until the header has been read.
    transfers_left: Option<usize>,
    pending: Vec<u8>,
}

fn damaged() -> Error {
    Error::new(ErrorCode::Malformed, "A Worker’s result is damaged. Open the files again.")
}

fn id_below<T>(count: usize, index: impl TryInto<usize>) -> Result<Id<T>> {
    index.try_into().ok().filter(|&index| index < count).map(Id::new).ok_or_else(damaged)
}

impl Unpacker {
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(MARK)
    }

    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(kineto::FORMAT, source.catalogue.clone()),
            transfers_left: None,
            pending: Vec::new(),
        }
    }

    fn header(&mut self, line: &[u8]) -> Result<()> {
        let header: Header =
            crate::json::parse("header", &String::from_utf8_lossy(line)).map_err(|_| damaged())?;
        let profile = &mut self.profile;
        DEVICES.check(header.gpus.len())?;
        LAUNCHES.check(header.transfer_count)?;
        profile.gpus = header.gpus.into_iter().map(|gpu| gpu.into_gpu(&profile.catalogue)).collect();
        for (name, gpu, shape) in header.setups {
            profile.setups.intern(&Setup {
                kernel: profile.kernels.intern(&name),
                gpu: id_below(profile.gpus.len(), gpu)?,
                shape,
            });
        }
        header.operators.iter().for_each(|name| _ = profile.operators.intern(name));
        header.warnings.into_iter().for_each(|it| profile.warnings.add(it.code, it.message, it.count));
        (profile.transfers, self.transfers_left) = (Some(Vec::new()), Some(header.transfer_count));
        Ok(())
    }

    fn row(&mut self, [owner, start_ns, duration_ns, detail, operator, correlation]: Row) -> Result<()> {
        let (profile, owner) = (&mut self.profile, owner.ok_or_else(damaged)?);
        if let Some(left @ 1..) = &mut self.transfers_left {
            *left -= 1;
            let (start_ns, duration_ns) = start_ns.zip(duration_ns).ok_or_else(damaged)?;
            let kind = if detail.is_some() { TransferKind::Pageable } else { TransferKind::Direct };
            let gpu = id_below(profile.gpus.len(), owner)?;
            profile.transfers.get_or_insert_default().push(Transfer { gpu, kind, start_ns, duration_ns });
            return Ok(());
        }
        let launch = Launch {
            start_ns,
            duration_ns: duration_ns.filter(|&ns| ns >= 0),
            stream: detail.and_then(|stream| stream.try_into().ok()),
            operator: operator.map(|index| id_below(profile.operators.len(), index)).transpose()?,
            correlation: correlation.map(i64::cast_unsigned),
            ..Launch::of(id_below(profile.setups.len(), owner)?)
        };
        profile.launches.push(launch).map(drop)
    }
}

impl Reader for Unpacker {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        if self.transfers_left.is_none() {
            let end = memchr::memchr(b'\n', bytes);
            pending.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
            REPORT_BYTES.check(pending.len())?;
            let Some(end) = end else {
                self.pending = pending;
                return Ok(());
            };
            self.header(&std::mem::take(&mut pending)[MARK.len()..])?;
            bytes = &bytes[end + 1..];
        }
        pending.extend_from_slice(bytes);
        let (rows, rest) = pending.as_chunks::<ROW_BYTES>();
        for row in rows {
            let cells = row.as_chunks().0;
            self.row(std::array::from_fn(|at| {
                Some(i64::from_le_bytes(cells[at])).filter(|&cell| cell != UNKNOWN)
            }))?;
        }
        self.pending = rest.to_vec();
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        if self.transfers_left == Some(0) && self.pending.is_empty() {
            Ok(self.profile)
        } else {
            Err(damaged())
        }
    }
}
