//! One rank's trace on its way from the Worker that read it to the one that joins the run. It is never stored.
//! A mark, lines of JSON, and then rows of 64-bit numbers: the transfers, and the launches up to the end.

use serde::{Deserialize, Serialize};

use super::kineto;
use super::reader::{Format, Reader, Source};
use super::stored_gpu::StoredGpu;
use crate::limits::{DEVICES, LAUNCHES, RECORD_BYTES};
use crate::profile::{Id, Kernel, Launch, Profile, Setup, Shape, Transfer, TransferKind, Warning};
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format =
    Format::bytes(Unpacker::recognises, |source| Box::new(Unpacker::new(source)));

const MARK: &[u8] = b"\0warplens rank\0";
const UNKNOWN: i64 = i64::MIN;
const ROW_BYTES: usize = 48;
type Row = [Option<i64>; ROW_BYTES / 8];

#[derive(Serialize, Deserialize)]
enum Line {
    Gpu(StoredGpu),
    Kernel(String),
    Setup {
        kernel: usize,
        gpu: usize,
        shape: Shape,
    },
    Operator(String),
    Warning(Warning),
    /// The last one.
    Rows {
        transfers: usize,
    },
}

/// `None` for anything but a PyTorch trace without counters, which the joining Worker then reads itself.
pub(crate) fn pack(profile: &Profile) -> Option<Vec<u8>> {
    let transfers = profile
        .transfers
        .as_ref()
        .filter(|_| profile.format == kineto::NAME && profile.metrics.launches() == 0)?;
    let mut bytes = MARK.to_vec();
    let mut write = |line: Line| {
        serde_json::to_writer(&mut bytes, &line).expect("a line has only text keys");
        bytes.push(b'\n');
    };
    profile.gpus.iter().for_each(|gpu| write(Line::Gpu(StoredGpu::of(gpu))));
    profile.kernels.iter().for_each(|kernel| write(Line::Kernel(kernel.raw_name.clone())));
    for it in profile.setups.iter() {
        write(Line::Setup { kernel: it.kernel.index(), gpu: it.gpu.index(), shape: it.shape.clone() });
    }
    profile.operators.iter().for_each(|name| write(Line::Operator(name.clone())));
    profile.warnings.clone().into_vec().into_iter().for_each(|warning| write(Line::Warning(warning)));
    write(Line::Rows { transfers: transfers.len() });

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
    kernels: Vec<Id<Kernel>>,
    /// Unknown until the lines have been read.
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
            profile: Profile::new(kineto::NAME, source.catalogue.clone()),
            kernels: Vec::new(),
            transfers_left: None,
            pending: Vec::new(),
        }
    }

    fn line(&mut self, text: &[u8]) -> Result<()> {
        let profile = &mut self.profile;
        match serde_json::from_slice(text.strip_prefix(MARK).unwrap_or(text)).map_err(|_| damaged())? {
            Line::Gpu(gpu) => {
                DEVICES.check(profile.gpus.len() + 1)?;
                profile.gpus.push(gpu.into_gpu(&profile.catalogue));
            }
            Line::Kernel(name) => self.kernels.push(profile.kernels.intern(&name)),
            Line::Setup { kernel, gpu, shape } => {
                let kernel = *self.kernels.get(kernel).ok_or_else(damaged)?;
                profile.setups.intern(&Setup { kernel, gpu: id_below(profile.gpus.len(), gpu)?, shape });
            }
            Line::Operator(name) => _ = profile.operators.intern(&name),
            Line::Warning(it) => profile.warnings.add(it.code, it.message, it.count),
            Line::Rows { transfers } => {
                LAUNCHES.check(transfers)?;
                (profile.transfers, self.transfers_left) = (Some(Vec::new()), Some(transfers));
            }
        }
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
        while self.transfers_left.is_none() {
            let end = memchr::memchr(b'\n', bytes);
            pending.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
            RECORD_BYTES.check(pending.len())?;
            let Some(end) = end else {
                self.pending = pending;
                return Ok(());
            };
            self.line(&std::mem::take(&mut pending))?;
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
