//! `.ncu-rep`: a file header, then blocks of a header and a payload. Every message follows its length.

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;
use prost::Message;

use super::instructions::Recorded;
use super::messages::BlockHeader;
use super::module::Module;
use super::record::Builder;
use super::result::{self, MetricId};
use crate::device::Catalogue;
use crate::import::reader::{Format, Reader};
use crate::import::text::warn_cut_off;
use crate::import::wire::Fields;
use crate::limits::{NCU_INSTRUCTION_VALUES, NCU_METRIC_VALUES, NCU_MODULE_BYTES, REPORT_RESULT_BYTES};
use crate::profile::{Code, ListingCaveat, Profile, WarningCode};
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
    metric_ids: Vec<MetricId>,
    modules: HashMap<u64, Module>,
    module_bytes: u64,
    has_skipped_modules: bool,
    /// Of each launch that has figures for its instructions.
    recorded: Vec<(usize, Recorded)>,
    instruction_values: usize,
    launches_past_the_limit: u64,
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
            modules: HashMap::default(),
            module_bytes: 0,
            has_skipped_modules: false,
            recorded: Vec::new(),
            instruction_values: 0,
            launches_past_the_limit: 0,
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
        } else if item == Item::FileHeader
            || (item == Item::Source && self.module_bytes + length > NCU_MODULE_BYTES.most as u64)
        {
            self.has_skipped_modules |= item == Item::Source;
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
        if item == Item::Source {
            self.module_bytes += message.len() as u64;
            self.modules.entry(Module::id(message)).or_default().add(message);
        } else if item == Item::Result {
            self.add(message)?;
        } else if let Ok(mut block) = BlockHeader::decode(message) {
            let strings = block.string_table.take().unwrap_or_default().strings;
            NCU_METRIC_VALUES.check(self.metric_ids.len() + strings.len())?;
            self.metric_ids
                .extend(strings.iter().map(|id| MetricId::new(String::from_utf8_lossy(id).into_owned())));
            self.other_results +=
                [block.ranges, block.command_lists, block.graphs].map(u64::from).iter().sum::<u64>();
            self.block = Some(block);
        } else {
            self.lost_at = Some(self.offset);
        }
        Ok(())
    }

    fn add(&mut self, message: &[u8]) -> Result<()> {
        if !Fields(message).are_intact() {
            self.damaged_results += 1;
            return Ok(());
        }
        let launch = self.builder.profile.launches.len();
        let recorded = result::read(message, &self.metric_ids, &mut self.builder)?;
        self.instruction_values = self.instruction_values.saturating_add(recorded.value_count());
        match recorded.value_count() {
            0 => {}
            _ if self.instruction_values > NCU_INSTRUCTION_VALUES.most => self.launches_past_the_limit += 1,
            _ => self.recorded.push((launch, recorded)),
        }
        Ok(())
    }

    /// Only now is each module complete, as any later block may add to it.
    fn hand_over_code(&mut self) {
        let modules: HashMap<_, _> =
            self.modules.drain().map(|(id, module)| (id, Arc::new(module))).collect();
        let lacking =
            if self.has_skipped_modules { ListingCaveat::ModuleTooLarge } else { ListingCaveat::NoModule };
        for (launch, recorded) in self.recorded.drain(..) {
            let module = modules.get(&recorded.module).cloned().unwrap_or_default();
            self.builder
                .profile
                .inspections
                .code
                .insert(launch, Code::new(move || recorded.listing(&module, lacking)));
        }
    }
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

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        let is_whole =
            self.pending.is_empty() && self.bytes_to_skip == 0 && self.next_item() == Item::BlockHeader;
        if (!is_whole || self.lost_at.is_some()) && self.builder.profile.launches.len() == 0 {
            let message = "This Nsight Compute report is cut off or damaged before its first kernel.";
            return Err(Error::new(ErrorCode::Malformed, message));
        }
        self.hand_over_code();
        let mut profile = self.builder.finish();
        let launches = counted(self.launches_past_the_limit, "launch", "launches");
        let message = format!(
            "The report has more figures for single instructions than are kept, so the last {launches} have no source view."
        );
        profile.warnings.add(WarningCode::Unused, message, self.launches_past_the_limit);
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
