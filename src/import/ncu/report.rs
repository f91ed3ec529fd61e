//! `.ncu-rep`: a file header, then blocks of a header and a payload. Every message follows its length.

use std::mem;
use std::sync::Arc;

use prost::Message;

use super::messages::{BlockHeader, KernelResult, Sizes, Value};
use super::record::{Builder, Record, is_measurement};
use crate::device::Catalogue;
use crate::import::nvidia::axes;
use crate::import::reader::{Format, Reader};
use crate::import::text::warn_cut_off;
use crate::limits::{NCU_METRIC_VALUES, REPORT_RESULT_BYTES};
use crate::profile::{MetricValue, Profile, WarningCode};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) const FORMAT: Format =
    Format::bytes(Report::recognises, |source| Box::new(Report::new(source.catalogue.clone())))
        .written_by("Nsight Compute");

const MAGIC: &[u8] = b"NVR\0";
const LENGTH_BYTES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    FileHeader,
    BlockHeader,
    /// A compiled module, which can be huge.
    Source,
    Result,
}

struct Report {
    builder: Builder,
    metric_ids: Vec<String>,
    /// What is left of the current block; `None` before the file header.
    block: Option<BlockHeader>,
    /// The part of the next length and message that has arrived.
    pending: Vec<u8>,
    bytes_to_skip: u64,
    offset: u64,
    /// Where the blocks stopped making sense.
    lost_at: Option<u64>,
    damaged_results: u64,
    other_results: u64,
}

impl Report {
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(MAGIC)
    }

    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self {
            builder: Builder::new("ncu-rep", catalogue),
            metric_ids: Vec::new(),
            block: None,
            pending: Vec::new(),
            bytes_to_skip: MAGIC.len() as u64,
            offset: 0,
            lost_at: None,
            damaged_results: 0,
            other_results: 0,
        }
    }

    fn next_item(&self) -> Item {
        match &self.block {
            None => Item::FileHeader,
            Some(block) if block.sources > 0 => Item::Source,
            Some(block) if block.results > 0 => Item::Result,
            Some(_) => Item::BlockHeader,
        }
    }

    /// Takes what it can from the front of `bytes`, and returns how much that was.
    fn step(&mut self, bytes: &[u8]) -> Result<usize> {
        if self.bytes_to_skip > 0 {
            let skipped = self.bytes_to_skip.min(bytes.len() as u64);
            self.bytes_to_skip -= skipped;
            return Ok(skipped as usize);
        }
        let wanted = LENGTH_BYTES + self.length().unwrap_or(0) as usize;
        let taken = bytes.len().min(wanted - self.pending.len());
        self.pending.extend_from_slice(&bytes[..taken]);
        let Some(length) = self.length() else { return Ok(taken) };
        let item = self.next_item();
        let is_possible = match (item, &self.block) {
            (Item::Source | Item::Result, Some(block)) => LENGTH_BYTES as u64 + length <= block.payload_bytes,
            _ => length <= REPORT_RESULT_BYTES.most as u64,
        };
        if !is_possible {
            self.lost_at = Some(self.offset);
        } else if matches!(item, Item::FileHeader | Item::Source) {
            self.bytes_to_skip = length;
            self.pending.clear();
            self.leave(item, length);
        } else {
            REPORT_RESULT_BYTES.check(length as usize)?;
            if self.pending.len() == LENGTH_BYTES + length as usize {
                let pending = mem::take(&mut self.pending);
                self.read(item, &pending[LENGTH_BYTES..])?;
                self.leave(item, length);
            }
        }
        Ok(taken)
    }

    fn length(&self) -> Option<u64> {
        self.pending.first_chunk().map(|&bytes| u32::from_le_bytes(bytes).into())
    }

    fn leave(&mut self, item: Item, length: u64) {
        let block = self.block.get_or_insert_default();
        if let Item::Source | Item::Result = item {
            *(if item == Item::Source { &mut block.sources } else { &mut block.results }) -= 1;
            block.payload_bytes -= LENGTH_BYTES as u64 + length;
        }
        if block.sources == 0 && block.results == 0 {
            self.bytes_to_skip = self.bytes_to_skip.saturating_add(mem::take(&mut block.payload_bytes));
        }
    }

    fn read(&mut self, item: Item, message: &[u8]) -> Result<()> {
        if item == Item::Result {
            match KernelResult::decode(message) {
                Ok(result) => self.add(result)?,
                Err(_) => self.damaged_results += 1,
            }
        } else if let Ok(mut block) = BlockHeader::decode(message) {
            let strings = block.string_table.take().unwrap_or_default().strings;
            NCU_METRIC_VALUES.check(self.metric_ids.len() + strings.len())?;
            self.metric_ids.extend(strings.iter().map(|id| lossy(id)));
            self.other_results +=
                [block.ranges, block.command_lists, block.graphs].map(u64::from).iter().sum::<u64>();
            self.block = Some(block);
        } else {
            self.lost_at = Some(self.offset);
        }
        Ok(())
    }

    fn add(&mut self, result: KernelResult) -> Result<()> {
        for metric in result.metrics {
            let id = self.metric_ids.get(metric.name as usize).filter(|id| is_measurement(id));
            if let Some((id, value)) = id.zip(metric.value.and_then(metric_value)) {
                self.builder.set(id, &value)?;
            }
        }
        let names = [result.demangled_name, result.short_name, result.mangled_name];
        let sizes = |sizes: Sizes| axes([sizes.x, sizes.y, sizes.z].map(|size| size.try_into().ok()));
        self.builder.add(Record {
            name: names.iter().find(|name| !name.is_empty()).map(|name| lossy(name)),
            grid: result.grid.and_then(sizes),
            block: result.block.and_then(sizes),
            stream: result.stream,
            ..Record::default()
        })
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn metric_value(value: Value) -> Option<MetricValue> {
    let whole = value.large.map(|number| number as f64).or(value.small.map(f64::from));
    let number = value.double.or(value.float.map(f64::from)).or(whole);
    number
        .map(MetricValue::Number)
        .or_else(|| Some(MetricValue::Text(lossy(&value.text.filter(|text| !text.is_empty())?))))
}

impl Reader for Report {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() && self.lost_at.is_none() {
            let start = self.offset - self.pending.len() as u64;
            let taken = self.step(bytes)?;
            self.lost_at = self.lost_at.map(|_| start);
            self.offset += taken as u64;
            bytes = &bytes[taken..];
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Profile> {
        let is_whole =
            self.pending.is_empty() && self.bytes_to_skip == 0 && self.next_item() == Item::BlockHeader;
        if (!is_whole || self.lost_at.is_some()) && self.builder.profile.launches.len() == 0 {
            let message = "This Nsight Compute report is cut off or damaged before its first kernel.";
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        let mut profile = self.builder.finish();
        if let Some(offset) = self.lost_at {
            let message = format!("The report is damaged at byte {offset}. Any later kernels are missing.");
            profile.warnings.add(WarningCode::Damaged, message, 1);
        } else if !is_whole {
            warn_cut_off(&mut profile);
        }
        let message =
            format!("Skipped {}.", counted(self.damaged_results, "damaged result", "damaged results"));
        profile.warnings.add(WarningCode::Damaged, message, self.damaged_results);
        let results = counted(self.other_results, "result", "results");
        let message =
            format!("Skipped {results} for whole ranges or graphs. Record with --replay-mode kernel.");
        profile.warnings.add(WarningCode::Incomplete, message, self.other_results);
        Ok(profile)
    }
}
