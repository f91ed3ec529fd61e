//! Nsight Compute, Nsight Systems and XLA. Every file and number here is made up, in the layout that the tool writes.

use std::sync::Arc;

use proptest::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use warplens::analysis::{Analysis, LaunchRecord, SectionOptions};
use warplens::device::Catalogue;
use warplens::import::Importer;
use warplens::profile::{MetricValue, WarningCode};
use warplens::section::{RowView, SectionRegistry};
use warplens::{ErrorCode, Result};

const NCU_CSV: &str = include_str!("fixtures/made-up/ncu-details.csv");
const NCU_TEXT: &str = include_str!("fixtures/made-up/ncu-details.txt");
const NSYS_CSV: &str = include_str!("fixtures/made-up/nsys-gpu-trace.csv");
const XLA: &str = include_str!("fixtures/made-up/xla.json");

fn open_in_chunks(bytes: &[u8], size: usize) -> Result<Analysis> {
    let mut importer = Importer::new(Catalogue::builtin());
    importer.begin_file(None)?;
    bytes.chunks(size).try_for_each(|chunk| importer.feed(chunk))?;
    Ok(Analysis::new(importer.finish()?, Arc::new(SectionRegistry::builtin())))
}

fn open(bytes: impl AsRef<[u8]>) -> Analysis {
    open_in_chunks(bytes.as_ref(), usize::MAX).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    open_in_chunks(bytes.as_ref(), usize::MAX).err().expect("the file is refused").message
}

fn launches(analysis: &Analysis) -> Vec<LaunchRecord> {
    (0..analysis.summary().record_count).map(|index| analysis.launch(index).unwrap()).collect()
}

fn warnings(analysis: &Analysis) -> Vec<WarningCode> {
    analysis.summary().warnings.iter().map(|warning| warning.code).collect()
}

fn rows(analysis: &Analysis, launch: usize) -> Vec<RowView> {
    let sections = analysis.sections(launch, &SectionOptions::default()).unwrap();
    sections.into_iter().flat_map(|section| section.tables).flat_map(|table| table.rows).collect()
}

/// Writes every cell again.
fn resaved(csv: &str, separator: &str, rewrite: impl Fn(&str) -> String) -> String {
    let line = |line: &str| {
        let mut is_quoted = false;
        let cells = line.split(|c| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        });
        cells.map(|cell| rewrite(cell.trim_matches('"'))).collect::<Vec<_>>().join(separator) + "\n"
    };
    csv.lines().map(line).collect()
}

fn in_german(cell: &str) -> String {
    let is_number = cell.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    if is_number { cell.replace(',', "_").replace('.', ",").replace('_', ".") } else { cell.to_owned() }
}

fn varint(value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(value, &mut bytes);
    bytes
}

fn integer_field(tag: u64, value: u64) -> Vec<u8> {
    [varint(tag << 3), varint(value)].concat()
}

fn bytes_field(tag: u64, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(bytes.as_ref().len() as u64), bytes.as_ref()].concat()
}

fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_le_bytes(), message].concat()
}

/// Two launches of 256 threads and 16 KiB on sm_86, each in a block of its own after a module larger than a file's head.
fn report(pool_bytes: u64, occupancy_pct: u64) -> Vec<u8> {
    let metrics = [
        ("gpu__time_duration.sum", 4200),
        ("device__attribute_compute_capability_major", 8),
        ("device__attribute_compute_capability_minor", 6),
        ("launch__registers_per_thread", 32),
        ("launch__shared_mem_per_block_static", 16 << 10),
        ("launch__shared_mem_per_block_dynamic", 0),
        ("launch__shared_mem_config_size", pool_bytes),
        ("sm__maximum_warps_per_active_cycle_pct", occupancy_pct),
    ];
    let sizes = |x| [integer_field(1, x), integer_field(2, 1), integer_field(3, 1)].concat();
    let mut result =
        [bytes_field(7, "scale(float *)"), bytes_field(10, sizes(90)), bytes_field(11, sizes(256))].concat();
    for (index, (_, value)) in (0..).zip(metrics) {
        result.extend(bytes_field(
            13,
            [integer_field(1, index), bytes_field(2, integer_field(5, value))].concat(),
        ));
    }
    let payload = [framed(&[7; 200_000]), framed(&result)].concat();
    let block = |strings: Vec<u8>| {
        let counts =
            [integer_field(1, 1), integer_field(2, 1), integer_field(5, payload.len() as u64)].concat();
        [framed(&[counts, bytes_field(4, strings)].concat()), payload.clone()].concat()
    };
    let ids = metrics.iter().flat_map(|(id, _)| bytes_field(1, id)).collect();
    [b"NVR\0".to_vec(), framed(&integer_field(1, 7)), block(ids), block(Vec::new())].concat()
}

#[test]
fn labels_become_metric_ids_in_base_units() {
    let analysis = open(NCU_CSV);
    let tile = analysis.launch(1).unwrap();
    assert_eq!((tile.shape.grid, tile.shape.block), (Some([64, 32, 1]), Some([32, 8, 1])));
    assert_eq!((tile.duration_ns, tile.recorded_occupancy_pct), (Some(1_204_500.0), Some(33.33)));
    for (id, value) in [
        ("gpc__cycles_elapsed.max", 17_290.0),
        ("gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", 81.25),
        ("dram__bytes.sum.per_second", 480.12e9),
    ] {
        assert_eq!(tile.metrics[id], MetricValue::Number(value), "{id}");
    }
    assert_eq!(warnings(&analysis), []);
    assert_eq!(launches(&open(NCU_TEXT)), launches(&analysis));
}

#[test]
fn files_saved_in_other_ways_give_the_same_launches() {
    for original in [NCU_CSV, NSYS_CSV, NCU_TEXT] {
        let mut variants = vec![
            original.replace('\n', "\r\n").into_bytes(),
            original.replace('\n', "\n\n").into_bytes(),
            original.trim_end().into(),
            format!("\u{feff}{original}").into_bytes(),
            format!("\u{feff}{original}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("{}{original}", "[step] loss=\"0.5, lr=1e-4\n".repeat(4000)).into_bytes(),
            compress_to_vec(original.as_bytes(), CompressionLevel::Fastest),
        ];
        if original != NCU_TEXT {
            variants.push(resaved(original, ";", in_german).into_bytes());
            variants.push(resaved(original, "\t", str::to_owned).into_bytes());
            variants.push(original.replace('\n', "\n,,,\n==PROF== Profiling \"tile\": 0%\n").into_bytes());
        }
        let expected = open(original);
        for (variant, bytes) in variants.iter().enumerate() {
            for size in [1, 61, usize::MAX] {
                let analysis = open_in_chunks(bytes, size).unwrap();
                assert_eq!(launches(&analysis), launches(&expected), "variant {variant} in chunks of {size}");
                assert_eq!(warnings(&analysis), warnings(&expected), "variant {variant}");
            }
        }
    }
}

#[test]
fn a_cut_off_file_keeps_its_whole_records_and_no_part_of_a_number() {
    for text in [NCU_CSV, NCU_TEXT] {
        let analysis = open(&text[..text.rfind("33.33").unwrap() + 1]);
        assert_eq!(
            launches(&analysis).iter().map(|l| l.recorded_occupancy_pct).collect::<Vec<_>>(),
            [Some(100.0), None]
        );
        assert_eq!(warnings(&analysis), [WarningCode::Truncated]);
    }
    assert!(warnings(&open(&NCU_CSV[..NCU_CSV.find("Value").unwrap()])).contains(&WarningCode::Truncated));
    let in_advice = open(format!("{NCU_TEXT}    OPT   This kernel"));
    assert_eq!((launches(&in_advice).len(), warnings(&in_advice)), (2, vec![WarningCode::Truncated]));
    let report = report(100 << 10, 0);
    let packed = compress_to_vec(report.as_slice(), CompressionLevel::Uncompressed);
    for bytes in [NSYS_CSV.as_bytes(), &report, &packed] {
        let analysis = open(&bytes[..bytes.len() - 20]);
        assert_eq!((launches(&analysis).len(), warnings(&analysis)), (1, vec![WarningCode::Truncated]));
    }
}

#[test]
fn a_side_table_is_no_damage_but_a_short_row_is() {
    let side = "\"GPU ID\",\"GPU Name\",\"NUMA ID\",\"CPU Affinity\"\n\"0\",\"Made up\",\"0\",\"0-7\"\n";
    let (start, rest) = NCU_CSV.split_at(NCU_CSV.find("\"1\",\"77\"").unwrap());
    let analysis = open(format!("{start}{side}{rest}"));
    assert_eq!((launches(&analysis), warnings(&analysis)), (launches(&open(NCU_CSV)), vec![]));
    let short = format!("{start}{side}{rest}\"1\",\"77\",\"tile\",\"1\"\n");
    assert_eq!(warnings(&open(short)), [WarningCode::Damaged]);
}

#[test]
fn a_recorded_occupancy_says_why_ours_is_only_a_bound() {
    let lines = NCU_CSV.split_inclusive('\n').filter(|line| !line.contains("Registers Per Thread"));
    let rows = rows(&open(lines.collect::<String>()), 1);
    let row = rows.iter().find(|row| row.id == "sm__maximum_warps_per_active_cycle_pct").unwrap();
    assert!(row.note.as_ref().is_some_and(|note| note.contains("lacks the kernel’s registers")));
}

#[test]
fn a_gpu_trace_counts_the_launches_that_lost_their_name() {
    let analysis = open("GrdX,BlkX,Duration (ns),Name\n4,64,900,\n4,64,800,scale\n,,700,[CUDA memset]\n");
    assert_eq!(launches(&analysis).len(), 1);
    assert!(warnings(&analysis).contains(&WarningCode::Damaged));
}

#[test]
fn a_lone_separator_is_read_only_where_nsight_leaves_no_doubt() {
    let csv = |unit: &str| {
        format!(
            "ID;Kernel Name;Metric Name;Metric Unit;Metric Value\n0;k;gpu__time_duration.sum;{unit};2.624\n"
        )
    };
    assert_eq!(open(csv("ns")).summary().total_duration_ns, Some(2624.0));
    assert!(refusal(csv("us")).starts_with("gpu__time_duration.sum is either 2.624 or 2624"));
}

#[test]
fn raw_pages_and_the_guis_exports_agree() {
    let raw = "ID,Kernel Name,Block Size,gpu__time_duration.sum,launch__thread_count,sm__cycles_active.avg\n\
        ,,,us,thread,cycle\n0,k,\"(32, 4, 1)\",24.160000,1.440,\"1,60\"\n";
    let by_row = "ID,Function Name,Block Size [block],Duration [us],launch__thread_count [thread],sm__cycles_active.avg [cycle]\n\
        0,k,\"  32,   4,   1\",24.16,1440,1.60 {132}\n";
    let by_column = "ID,0\nFunction Name,k\nBlock Size [block],\"  32,   4,   1\"\ngpu__time_duration.sum [us],24.16\n\
        launch__thread_count [thread],1440\nsm__cycles_active.avg [cycle],1.60 {132}\n";
    let expected = launches(&open(raw));
    assert_eq!((expected[0].duration_ns, expected[0].shape.block), (Some(24_160.0), Some([32, 4, 1])));
    assert_eq!(launches(&open(by_row)), expected);
    assert_eq!(launches(&open(by_column)), expected);
}

#[test]
fn a_summary_row_stands_for_its_invocations() {
    let csv = "Kernel Name,Block Size,Grid Size,Invocations,Metric Name,Metric Unit,Minimum,Maximum,Average\n\
        k,\"(64, 1, 1)\",\"(2, 1, 1)\",4,gpu__time_duration.sum,us,1.00,4.00,2.50\n";
    let text = "  k (2, 1, 1)x(64, 1, 1), Invocations 4
    Section: GPU Speed Of Light Throughput
    -------- ---- ---- ---- ----
    Duration   us 1.00 4.00 2.50
    -------- ---- ---- ---- ----\n";
    for analysis in [open(csv), open(text)] {
        let aggregate = analysis.launch(0).unwrap().aggregate_of.unwrap();
        assert_eq!((aggregate.min_duration_ns, aggregate.max_duration_ns), (Some(1000.0), Some(4000.0)));
        assert_eq!(
            (analysis.summary().launch_count, analysis.summary().total_duration_ns),
            (4, Some(10_000.0))
        );
    }
}

#[test]
fn text_may_wrap_its_cells_and_name_the_gpu_once() {
    let analysis = open(
        "  Device 1, CC 8.6
  k (2, 1, 1)x(64, 1, 1), Invocations 1
  ------------------------------ ---- ----------
  device__attribute_display_name      Made-up GT
                                            9000
  sm__cycles_active.avg.per_seco  Mhz       1.50
  nd
  Time (gpu__time_duration.sum)    us       2.50\n",
    );
    let (device, launch) = (&analysis.summary().devices[0], analysis.launch(0).unwrap());
    assert_eq!((device.name.as_deref(), device.arch.as_deref()), (Some("Made-up GT 9000"), Some("sm_86")));
    assert_eq!(launch.metrics["sm__cycles_active.avg.per_second"], MetricValue::Number(1.5e6));
    assert_eq!((launch.duration_ns, warnings(&analysis)), (Some(2500.0), vec![]));
}

#[test]
fn our_limit_stands_beside_the_recorded_one_with_its_reason() {
    let rows = rows(&open(NCU_CSV), 0);
    let limit = rows.iter().find(|row| row.id == "occupancy_limit_shared_mem").unwrap();
    assert_eq!((limit.text.as_str(), limit.computed_text.as_deref()), ("32", Some("100")));
    assert!(limit.note.as_ref().unwrap().contains("32 KiB of shared memory that the driver configured"));
    assert!(rows.iter().all(|row| !row.id.starts_with("launch__")));
    assert!(rows.iter().any(|row| row.label == "L2 Hit Rate" && row.text == "50.10"));
}

#[test]
fn the_configured_pool_counts_only_where_it_binds() {
    let shape = |bytes: Vec<u8>| open_in_chunks(&bytes, 61).unwrap().launch(1).unwrap().shape;
    let bound = shape(report(64 << 10, 50));
    assert_eq!(bound.occupancy.unwrap().active_blocks, 3);
    assert_eq!(bound.occupancy_config.unwrap().configured_shared_memory_bytes, Some(64 << 10));
    assert_eq!(shape(report(64 << 10, 100)).occupancy.unwrap().active_blocks, 5);
}

#[test]
fn a_report_reads_the_same_from_several_zstd_frames() {
    let report = report(100 << 10, 0);
    let frames = report.chunks(300_000).flat_map(|part| compress_to_vec(part, CompressionLevel::Fastest));
    let analysis = open(frames.collect::<Vec<_>>());
    assert_eq!((analysis.summary().total_duration_ns, warnings(&analysis)), (Some(8400.0), vec![]));
    assert_eq!(launches(&analysis), launches(&open(report)));
}

#[test]
fn a_gpu_trace_leaves_out_copies_and_undoes_rounding_for_occupancy() {
    let analysis = open(NSYS_CSV);
    assert_eq!(analysis.summary().total_duration_ns, Some(1_216_850.0));
    let tile = analysis.launch(1).unwrap().shape;
    assert_eq!(tile.shared_memory_bytes, Some(232_000));
    assert_eq!(tile.occupancy_config.unwrap().dynamic_shared_memory_bytes.known(), Some(227 << 10));
    assert_eq!(warnings(&analysis), [WarningCode::Rounded]);
}

#[test]
fn xla_counts_only_kernels_on_streams() {
    let mut analysis = open(XLA);
    analysis.set_device("sm_90").unwrap();
    let [fusion, nonsense] = launches(&analysis).try_into().unwrap();
    assert_eq!((fusion.operator.as_deref(), fusion.stream), (Some("jit(step)/add"), Some(13)));
    assert_eq!((fusion.duration_ns, fusion.shape.shared_memory_bytes), (Some(2250.0), Some(512)));
    assert_eq!(fusion.shape.occupancy.unwrap().active_blocks, 16);
    assert_eq!((nonsense.shape.grid, nonsense.shape.registers_per_thread), (None, None));
}

#[test]
fn formats_that_we_do_not_read_get_the_command_that_converts_them() {
    assert!(refusal("NVIDIA Tegra Profiler Report 2025@1\0\0").contains("nsys export --type sqlite"));
    assert!(refusal("==ERROR== ERR_NVGPUCTRPERM - no permission\n").contains("as root"));
}

#[test]
fn a_database_goes_back_to_the_host_unwrapped() {
    let database = b"SQLite format 3\0 and so on".as_slice();
    let mut importer = Importer::new(Catalogue::builtin());
    importer.begin_file(Some("run.sqlite.zst")).unwrap();
    importer.feed(&compress_to_vec(database, CompressionLevel::Fastest)).unwrap();
    assert_eq!(importer.end_file().unwrap().as_deref(), Some(database));
    assert!(importer.next_query().unwrap().unwrap().sql.contains("sqlite_master"));
    importer.answer(Err("file is not a database".into()));
    let error = importer.next_query().unwrap_err();
    assert_eq!(
        (error.code, error.message.as_str()),
        (ErrorCode::Malformed, "run.sqlite.zst: A query failed: file is not a database")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damage_gives_the_same_outcome_at_any_chunk_size(
        which in 0..6_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        size in 1..5000_usize,
    ) {
        let report = report(64 << 10, 50);
        let packed = compress_to_vec(NCU_CSV.as_bytes(), CompressionLevel::Fastest);
        let mut bytes = [NCU_CSV.as_bytes(), NCU_TEXT.as_bytes(), NSYS_CSV.as_bytes(), XLA.as_bytes(), &report, &packed][which].to_vec();
        for (at, byte) in edits {
            // The rest of the report is mostly its modules.
            let at = at.index(if which == 4 { 400 } else { bytes.len() });
            bytes[at] = byte;
        }
        let outcome = |size| open_in_chunks(&bytes, size).map(|analysis| (analysis.summary(), launches(&analysis)));
        prop_assert_eq!(outcome(size), outcome(usize::MAX));
    }
}
