//! The cells of one record, split at one separator.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};

/// Profilers repeat most of a row in the next one, as when each counter of a launch has its own. So the cells that a
/// record starts with are kept from the one before, if their bytes are the same.
pub(in crate::import) struct Cells {
    pub(super) separator: u8,
    parser: csv_core::Reader,
    text: String,
    ends: Vec<usize>,
    /// The last record, and where each of its cells starts.
    record: Vec<u8>,
    starts: Vec<usize>,
    /// How many of the first cells are those of the record before.
    pub(super) repeated: usize,
    unquoted: Vec<u8>,
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    let words = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0);
    let whole =
        8 * words.take_while(|(one, other)| u64::from_le_bytes(**one) == u64::from_le_bytes(**other)).count();
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(one, other)| one == other).count()
}

impl Cells {
    pub fn new(separator: u8) -> Self {
        Self {
            separator,
            parser: ReaderBuilder::new().delimiter(separator).build(),
            text: String::new(),
            ends: Vec::new(),
            record: Vec::new(),
            starts: Vec::new(),
            repeated: 0,
            unquoted: Vec::new(),
        }
    }

    /// Takes cells that are already apart.
    pub fn fill(&mut self, cells: &[impl AsRef<str>]) {
        self.keep(0);
        for cell in cells {
            self.text.push_str(cell.as_ref());
            self.ends.push(self.text.len());
        }
    }

    /// Returns false if the record stops inside quotes.
    pub fn split(&mut self, record: &str) -> bool {
        let record = self.tightened(record);
        let same = common_start(&self.record, record.as_bytes());
        // Reading starts at a cell with a byte in it, as the parser would take an empty rest for a blank line.
        let known = self.starts.partition_point(|&start| start <= same && start < record.len());
        self.keep(known.saturating_sub(1));
        self.record.extend_from_slice(&record.as_bytes()[self.record.len()..]);
        self.record.push(b'\n');
        let start = self.starts.pop().unwrap_or(0);
        let is_closed = self.read_from(start);
        self.record.pop();
        is_closed
    }

    fn keep(&mut self, count: usize) {
        self.repeated = count;
        self.ends.truncate(count);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
        self.starts.truncate(count + 1);
        self.record.truncate(self.starts.last().copied().unwrap_or(0));
    }

    fn read_from(&mut self, mut at: usize) -> bool {
        self.parser.reset();
        self.unquoted.resize(self.unquoted.len().max(self.record.len()), 0);
        let mut written = 0;
        let is_closed = loop {
            self.starts.push(at);
            let (result, read, more) =
                self.parser.read_field(&self.record[at..], &mut self.unquoted[written..]);
            (at, written) = (at + read, written + more);
            let ReadFieldResult::Field { record_end } = result else { break false };
            self.ends.push(self.text.len() + written);
            if record_end {
                break true;
            }
        };
        self.text.push_str(str::from_utf8(&self.unquoted[..written]).unwrap_or_default());
        is_closed
    }

    /// Some writers put a space between a separator and the opening quote.
    fn tightened<'a>(&self, record: &'a str) -> Cow<'a, str> {
        let (bytes, separator) = (record.as_bytes(), char::from(self.separator));
        let is_spaced = memchr::memchr_iter(b'"', bytes)
            .any(|at| matches!(bytes[..at], [.., before, b' '] if before == self.separator));
        if is_spaced && (!record.starts_with('"') || record.contains(&format!("\"{separator} \""))) {
            record.replace(&format!("{separator} \""), &format!("{separator}\"")).into()
        } else {
            record.into()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, column: usize) -> Option<&str> {
        let end = *self.ends.get(column)?;
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        let cell = self.text.get(start..end)?;
        let is_bare = [cell.as_bytes().first(), cell.as_bytes().last()]
            .iter()
            .flatten()
            .all(|byte| byte.is_ascii_graphic());
        Some(if is_bare { cell } else { cell.trim() })
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|column| self.get(column))
    }

    /// The rows of every format have a number or an empty cell among their first few.
    pub(super) fn are_titles(&self) -> bool {
        self.len() > 3 && self.iter().all(|cell| cell.starts_with(char::is_alphabetic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_record_before_changes_nothing(start in "[aé,\" ]{0,20}", ends in ["[aé,\" ]{0,6}", "[aé,\" ]{0,6}"]) {
            let (mut used, mut fresh, [before, record]) = (Cells::new(b','), Cells::new(b','), ends.map(|end| format!("{start}{end}")));
            used.split(&before);
            let earlier: Vec<_> = used.iter().map(str::to_owned).collect();
            assert_eq!(used.split(&record), fresh.split(&record));
            assert_eq!(used.iter().collect::<Vec<_>>(), fresh.iter().collect::<Vec<_>>());
            assert!(used.iter().zip(earlier).take(used.repeated).all(|(now, before)| now == before));
        }
    }
}
