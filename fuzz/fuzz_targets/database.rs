//! The readers of SQL results. The input is not a database, but decides the answer to each query.
#![no_main]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use libfuzzer_sys::arbitrary::{self, Unstructured};
use warplens::analysis::Analysis;
use warplens::device::Catalogue;
use warplens::import::sql::{Answer, Column, ColumnKind, Query, Step};
use warplens::import::{CounterRules, Importer, perfetto};
use warplens::profile::Profile;
use warplens::section::SectionRegistry;
use warplens_fuzz::question;

const MOST_ROWS: usize = 12;

static REGISTRY: LazyLock<Arc<SectionRegistry>> = LazyLock::new(|| Arc::new(SectionRegistry::builtin()));

/// Every table, column and key that a reader knows is a word of its source. The first reader is that of Perfetto's
/// engine, and the others are the formats that are SQLite databases.
static WORDS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/import");
    let perfetto = sources_in(&folder.join("perfetto")).concat();
    let databases = sources_in(&folder).into_iter().filter(|source| source.contains("Format::database("));
    let shared = sources_in(&folder.join("cupti.rs")).concat();
    let databases = databases.map(|own| if own.contains("cupti::") { own + &shared } else { own });
    let words_of = |source: String| {
        let words = source.leak().split(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
        words.collect::<BTreeSet<_>>().into_iter().collect()
    };
    [perfetto].into_iter().chain(databases).map(words_of).collect()
});

fn sources_in(path: &Path) -> Vec<String> {
    let Ok(entries) = fs::read_dir(path) else { return vec![fs::read_to_string(path).unwrap()] };
    let paths: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.iter().flat_map(|path| sources_in(path)).collect()
}

struct Host<'a> {
    input: Unstructured<'a>,
    words: &'static [&'static str],
}

impl Host<'_> {
    fn answer(&mut self, query: &Query) -> Answer {
        self.columns(&query.columns).map_err(|error| error.to_string())
    }

    fn columns(&mut self, kinds: &[ColumnKind]) -> arbitrary::Result<Vec<Column>> {
        // A list of tables or columns: nearly all that there could be.
        if kinds == [ColumnKind::Text] {
            let lacking: [&str; 3] = std::array::from_fn(|_| *self.input.choose(self.words).unwrap());
            let present = self.words.iter().filter(|word| !lacking.contains(word));
            return Ok(vec![texts(present.map(|&word| word.to_owned()).collect())]);
        }
        let rows = 0..self.input.int_in_range(0..=MOST_ROWS)?;
        let column = |kind: &ColumnKind| match kind {
            ColumnKind::Integer => {
                rows.clone().map(|_| self.small_or_any()).collect::<Result<_, _>>().map(Column::Integers)
            }
            ColumnKind::Real => {
                rows.clone().map(|_| self.small_or_any()).collect::<Result<_, _>>().map(Column::Reals)
            }
            ColumnKind::Text => rows.clone().map(|_| self.text()).collect::<Result<_, _>>().map(texts),
        };
        kinds.iter().map(column).collect()
    }

    /// Small numbers let the ids of two tables meet.
    fn small_or_any<T: From<u8> + for<'a> arbitrary::Arbitrary<'a>>(&mut self) -> arbitrary::Result<T> {
        match self.input.arbitrary::<u8>()? {
            byte @ ..224 => Ok((byte % 4).into()),
            _ => self.input.arbitrary(),
        }
    }

    fn text(&mut self) -> arbitrary::Result<String> {
        match self.input.arbitrary::<u8>()? {
            ..192 => Ok((*self.input.choose(self.words)?).to_owned()),
            length => Ok(String::from_utf8_lossy(self.input.bytes(usize::from(length % 64))?).into_owned()),
        }
    }

    fn read_sqlite(&mut self) -> warplens::Result<Profile> {
        let mut importer = Importer::new(Catalogue::builtin());
        importer.begin_file(None)?;
        importer.feed(b"SQLite format 3\0")?;
        importer.end_file()?;
        while let Some(query) = importer.next_query()? {
            importer.answer(self.answer(&query));
        }
        importer.finish()
    }

    fn read_engine(&mut self) -> warplens::Result<Profile> {
        let mut conversation = perfetto::converse(None, Catalogue::builtin(), CounterRules::of(&REGISTRY));
        loop {
            match conversation.step()? {
                Step::Run(query) => conversation.answer(self.answer(&query)),
                Step::Done(profile) => return Ok(*profile),
            }
        }
    }
}

fn texts(texts: Vec<String>) -> Column {
    Column::Texts { indexes: (0..texts.len() as u32).collect(), texts }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((first, rest)) = bytes.split_first() else { return };
    let reader = usize::from(*first) % WORDS.len();
    let mut host = Host { input: Unstructured::new(rest), words: &WORDS[reader] };
    if let Ok(profile) = if reader == 0 { host.read_engine() } else { host.read_sqlite() } {
        question(&mut Analysis::new(profile, REGISTRY.clone()));
    }
});
