//! Which source line each instruction of a cubin is from: DWARF's line programs, with NVIDIA's record of inlining.

use gimli::{
    AttributeValue, DebugLine, DebugLineOffset, DwLne, EndianSlice, LineInstruction, LineProgramHeader,
    LineRow, LittleEndian, leb128,
};

use crate::limits::{LINE_FILES, LINE_ROWS};
use crate::profile::normal_path;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

const ADDRESS_BYTES: u8 = 8;
/// Names the row of the call that the following rows are inlined at.
const SET_CALLER: DwLne = DwLne(0x90);

#[derive(Default)]
pub(super) struct LineTable {
    /// Each path, with the time of its last change and its size if they are known.
    pub files: Vec<(String, Option<[u64; 2]>)>,
    pub rows: Vec<Row>,
    /// The address from which each row applies, ascending. Where a sequence ends, none does.
    starts: Vec<(u64, Option<usize>)>,
}

pub(super) struct Row {
    pub file: Option<usize>,
    pub line: u32,
    /// Always an earlier row.
    pub caller: Option<usize>,
}

impl LineTable {
    /// Of a section whose addresses have been relocated. Whatever lies before any damage is kept.
    pub fn read(section: &[u8]) -> Self {
        let (mut table, mut offset) = (Self::default(), 0);
        let programs = DebugLine::new(section, LittleEndian);
        while let Ok(mut program) = programs.program(DebugLineOffset(offset), ADDRESS_BYTES, None, None) {
            let header = program.header().clone();
            offset += usize::from(header.format().initial_length_size()) + header.unit_length();
            let first_file = table.files.len();
            table.add_files(&header);
            let (mut instructions, mut state) = (header.instructions(), LineRow::new(&header));
            let (mut first_row, mut caller) = (table.rows.len(), 0);
            while let Ok(Some(instruction)) = instructions.next_instruction(&header) {
                if let LineInstruction::UnknownExtended(SET_CALLER, mut operands) = instruction {
                    caller = leb128::read::unsigned(&mut operands).unwrap_or(0);
                }
                match state.execute(instruction, &mut program) {
                    Ok(false) => continue,
                    Ok(true) if table.starts.len() < LINE_ROWS.most => {}
                    _ => break,
                }
                if state.end_sequence() {
                    table.starts.push((state.address(), None));
                    (first_row, caller) = (table.rows.len(), 0);
                } else {
                    let row = table.rows.len();
                    table.starts.push((state.address(), Some(row)));
                    table.rows.push(Row {
                        file: nth(first_file, state.file_index(), table.files.len()),
                        line: state.line().and_then(|line| line.get().try_into().ok()).unwrap_or(0),
                        caller: nth(first_row, caller, row),
                    });
                }
                state.reset(&header);
            }
        }
        // One sequence may start where another ends.
        table.starts.sort_by_key(|&(address, row)| (address, row.is_some()));
        table
    }

    pub fn row_at(&self, address: u64) -> Option<usize> {
        self.starts[..self.starts.partition_point(|&(start, _)| start <= address)].last()?.1
    }

    fn add_files(&mut self, header: &LineProgramHeader<Bytes>) {
        let text = |value: AttributeValue<Bytes>| match value {
            // Longer ones would let a small file fill the memory, since all its files can share one folder.
            AttributeValue::String(text) if text.len() <= 4096 => text.to_string_lossy().into_owned(),
            _ => String::new(),
        };
        for file in header.file_names().iter().take(LINE_FILES.most.saturating_sub(self.files.len())) {
            let (folder, name) =
                (file.directory(header).map(text).unwrap_or_default(), text(file.path_name()));
            let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
            let path = if is_absolute || folder.is_empty() { name } else { format!("{folder}/{name}") };
            let stamp = Some([file.timestamp(), file.size()]).filter(|stamp| !stamp.contains(&0));
            self.files.push((normal_path(&path), stamp));
        }
    }
}

/// The position that a `number` counted from 1 at `first` stands for, if it lies before `end`.
fn nth(first: usize, number: u64, end: usize) -> Option<usize> {
    first.checked_add(usize::try_from(number).ok()?.checked_sub(1)?).filter(|&position| position < end)
}
