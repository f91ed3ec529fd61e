//! A PyTorch trace that is read in parts gives the same profile as one that is fed whole.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use flate2::read::MultiGzDecoder;
use proptest::prelude::*;
use warplens::analysis::Analysis;
use warplens::device::Catalogue;
use warplens::import::{Detail, Importer, read_part};
use warplens::report::{ReportFormat, ReportOptions};
use warplens::section::SectionRegistry;

const HEAD_BYTES: usize = 64 << 10;

static TRAINING: LazyLock<Vec<u8>> =
    LazyLock::new(|| unpacked(Path::new("www/public/samples/made-up-training-rank0.pt.trace.json.gz")));

fn unpacked(path: &Path) -> Vec<u8> {
    let (bytes, mut text) = (fs::read(path).unwrap(), Vec::new());
    if MultiGzDecoder::new(&bytes[..]).read_to_end(&mut text).is_ok() { text } else { bytes }
}

/// The JSON report or the error, and how many bytes were joined rather than fed. A `part_bytes` of 0 feeds all.
fn read(bytes: &[u8], detail: Detail, part_bytes: usize) -> (Result<String, String>, usize) {
    let mut joined_bytes = 0;
    let mut report = || {
        let mut importer = Importer::new(Catalogue::builtin()).with_detail(detail);
        let (head, rest) =
            bytes.split_at(if part_bytes == 0 { bytes.len() } else { HEAD_BYTES.min(bytes.len()) });
        importer.begin_file(None)?;
        importer.feed(head)?;
        for part in rest.chunks(part_bytes.max(1)) {
            let joined = read_part(part, detail).map_or(Ok(0), |packed| importer.join_part(&packed))?;
            importer.feed(&part[joined..])?;
            joined_bytes += joined;
        }
        let mut options = ReportOptions::default();
        options.format = Some(ReportFormat::Json);
        Analysis::new(importer.finish()?, SectionRegistry::builtin().into()).report(&options)
    };
    (report().map_err(|error| error.to_string()), joined_bytes)
}

#[test]
fn nearly_all_of_a_trace_is_joined_and_gives_the_same_report() {
    let amd = unpacked(Path::new("www/public/samples/made-up-mi300x.pt.trace.json.gz"));
    let merged = String::from_utf8_lossy(&TRAINING).replace(r#""pid":0"#, r#""pid":"[TP01] 0""#).into_bytes();
    assert!(merged != *TRAINING);
    for trace in [&*TRAINING, &amd, &merged] {
        for detail in [Detail::Everything, Detail::Kernels] {
            let (report, joined_bytes) = read(trace, detail, 12_000);
            assert!(report.is_ok() && report == read(trace, detail, 0).0);
            assert!(joined_bytes > (trace.len() - HEAD_BYTES) * 4 / 5);
        }
    }
}

#[test]
fn objects_inside_an_event_are_not_taken_for_events() {
    let kernel =
        |args: &str| format!(r#"{{"ph":"X","cat":"kernel","name":"k","ts":1,"dur":2,"args":{{{args}}}}}"#);
    let outer = kernel(&format!(r#""inner":[{}]"#, vec![kernel(""); 20].join(",")));
    let trace = format!("[{}]", vec![outer; 200].join(","));
    let whole = read(trace.as_bytes(), Detail::Everything, 0).0;
    assert!(whole.is_ok() && whole == read(trace.as_bytes(), Detail::Everything, 5000).0);
}

#[test]
fn only_a_large_plain_pytorch_trace_is_planned_in_parts_and_they_cover_the_rest() {
    let plan = |head: &[u8], size: u64| {
        let mut importer = Importer::new(Catalogue::builtin());
        importer.begin_seekable_file(None, size).unwrap();
        importer.feed(head).unwrap();
        importer.plan_parts(head.len() as u64)
    };
    let mut parts = plan(&TRAINING[..HEAD_BYTES], 10 << 30);
    parts.sort_by_key(|part| part.start);
    assert!(parts.windows(2).all(|pair| pair[0].end == pair[1].start));
    assert_eq!((parts[0].start, parts[parts.len() - 1].end), (HEAD_BYTES as u64, 10 << 30));
    assert_eq!(plan(&TRAINING[..HEAD_BYTES], 10 << 20), []);
    let with_mark = ["\u{feff}".as_bytes(), &TRAINING[..2 * HEAD_BYTES]].concat();
    assert_eq!(plan(&with_mark, 10 << 30), []);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn damage_has_the_same_effect_wherever_the_parts_begin(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..300_usize, r#"[{}\[\]",:a0\x00]{0,6}"#), 1..40),
        cut_bytes in prop_oneof![Just(0), 0..100_000_usize],
        part_bytes in 2000..100_000_usize,
    ) {
        let mut trace = TRAINING[..TRAINING.len() - cut_bytes].to_vec();
        for (at, removed, inserted) in edits {
            let at = at.index(trace.len() - removed);
            trace.splice(at..at + removed, inserted.bytes());
        }
        prop_assert!(read(&trace, Detail::Everything, part_bytes).0 == read(&trace, Detail::Everything, 0).0);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_traces_give_the_same_report() {
    let mut joined_files = 0;
    for folder in ["kineto", "training", "field"] {
        for entry in fs::read_dir(Path::new("../shared/corpus").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let is_trace = path.is_file() && path.to_string_lossy().contains(".json");
            let Some(trace) = is_trace.then(|| unpacked(&path)).filter(|it| it.len() < 6 << 20) else {
                continue;
            };
            let (report, joined_bytes) = read(&trace, Detail::Everything, 100_000);
            assert!(joined_bytes == 0 || report == read(&trace, Detail::Everything, 0).0, "{path:?}");
            joined_files += usize::from(joined_bytes > 0);
        }
    }
    assert!(joined_files > 10);
}
