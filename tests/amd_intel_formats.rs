//! rocprof, RCP and unitrace. Every file and number here is made up, in the layout that the tool writes.

mod support;

use proptest::prelude::*;
use support::{launches, metric, open_in_chunks, open_run, warns};
use warplens::analysis::Analysis;
use warplens::profile::WarningCode;

const TRACE: &str = include_str!("fixtures/made-up/rocprofv3-kernel-trace.csv");
const COUNTERS: &str = include_str!("fixtures/made-up/rocprofv3-counters.csv");
const V1_CSV: &str = include_str!("fixtures/made-up/rocprof-results.csv");
const V3_JSON: &str = include_str!("fixtures/made-up/rocprofv3-results.json");
const RCP: &str = include_str!("fixtures/made-up/rcp.occupancy");
const UNITRACE: &str = include_str!("fixtures/made-up/unitrace.txt");
const V1_JSON: &str = include_str!("fixtures/made-up/rocprof-results.json");
const UNITRACE_JSON: &str = include_str!("fixtures/made-up/unitrace.json");
const ALL: [&str; 8] = [TRACE, COUNTERS, V1_CSV, V3_JSON, RCP, UNITRACE, V1_JSON, UNITRACE_JSON];

fn open(bytes: impl AsRef<[u8]>) -> Analysis {
    open_run(&[("file", bytes)])
}

/// VGPRs, AGPRs and SGPRs as the calculator gets them for the first launch, and the notes.
fn corrected(file: &str, target: &str) -> ([Option<u32>; 3], String) {
    let mut analysis = open(file);
    analysis.set_device(target).unwrap();
    let shape = analysis.launch(0).unwrap().shape;
    let config = shape.occupancy_config.unwrap();
    let inputs = [config.registers_per_thread, config.accum_registers, config.scalar_registers];
    (inputs.map(|input| input.known()), shape.occupancy.unwrap().notes.concat())
}

#[test]
fn grids_become_groups_and_times_stay_exact_past_2_to_the_53() {
    let [blur, scale] = &launches(&open(TRACE))[..] else { panic!("two launches") };
    assert_eq!((blur.shape.grid, blur.shape.block), (Some([63, 4, 1]), Some([16, 16, 1])));
    assert_eq!((scale.start_ns, scale.duration_ns), (Some(5000.0), Some(1000.0)));
}

#[test]
fn counter_rows_of_one_dispatch_are_one_launch() {
    let all = launches(&open(COUNTERS));
    assert_eq!((all.len(), metric(&all[0], "derived.l2_hit_pct")), (2, Some(75.0)));
    assert_eq!(metric(&all[1], "derived.l2_hit_pct"), None);
}

#[test]
fn what_cannot_be_read_is_named() {
    assert!(warns(&open(COUNTERS.replace("1.500000", "#REF!")), WarningCode::Damaged));
    let error = open_in_chunks(&[("file", TRACE.replace("Kernel_Name", "Other"))], usize::MAX).err();
    assert!(error.is_some_and(|error| error.message.contains("Kernel_Name")));
}

#[test]
fn registers_stay_as_recorded_and_corrections_are_explained() {
    let with = |registers: &str| TRACE.replace(",100,0,32,", registers);
    for (file, target, inputs, note) in [
        (with(",100,0,32,"), "gfx950", [Some(200), Some(0), Some(32)], "half"),
        (with(",200,0,32,"), "gfx950", [Some(256), Some(144), Some(32)], "unified"),
        (with(",100,4,32,"), "gfx950", [Some(100), Some(4), Some(32)], ""),
        (with(",100,100,32,"), "gfx908", [Some(100), None, Some(32)], "copy"),
        (with(",100,600,32,"), "gfx942", [Some(100), None, Some(32)], "unknown"),
        (with(",96,0,128,"), "gfx1100", [Some(96), None, None], "constant"),
        (V1_CSV.into(), "gfx90a", [Some(96), Some(0), Some(16)], "ROCm 5.2"),
    ] {
        let (found, notes) = corrected(&file, target);
        assert_eq!(found, inputs, "{target}");
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{target}: {notes}");
    }
    assert_eq!(launches(&open(TRACE))[0].shape.registers_per_thread, Some(100));
}

#[test]
fn destroyed_timestamps_give_no_duration() {
    for times in ["5000001000,5E+09,5.1E+09", "5000003000,5000002000,5000004000", "0,7,5000004000"] {
        let analysis = open(V1_CSV.replace("5000001000,5000002000,5000004000", times));
        assert_eq!(analysis.summary().total_duration_ns, None, "{times}");
        assert!(warns(&analysis, WarningCode::NoDuration));
    }
}

#[test]
fn json_files_name_their_gpu() {
    for (file, arch, ns) in
        [(V3_JSON, "gfx942", 1000.0), (V1_JSON, "gfx90a", 1499.0), (UNITRACE_JSON, "xe-hpg", 1250.0)]
    {
        let summary = open(file).summary();
        assert_eq!((summary.devices[0].arch.as_deref(), summary.total_duration_ns), (Some(arch), Some(ns)));
    }
    assert_eq!(metric(&launches(&open(V3_JSON))[0], "SQ_WAVES"), Some(64.0));
    assert_eq!(launches(&open(UNITRACE_JSON))[0].shape.grid, Some([8, 1, 1]));
}

#[test]
fn rcp_rows_are_reachable_by_thread_and_our_occupancy_agrees() {
    let analysis = open(RCP);
    let record = analysis.occupancy_record(11, 0).unwrap();
    assert_eq!(
        (record.kernel_name.as_str(), record.generation, record.simds_per_compute_unit),
        ("mix<int, 2>", Some(6), 4)
    );
    assert_eq!(analysis.occupancy_threads().len(), 2);
    assert!(analysis.occupancy_record(11, 1).is_err() && analysis.occupancy_record(13, 0).is_err());
    for launch in launches(&analysis) {
        assert_eq!(Some(launch.shape.occupancy.unwrap().occupancy_pct), launch.recorded_occupancy_pct);
    }
}

#[test]
fn an_rcp_chip_with_fewer_slots_says_that_the_calculator_differs() {
    let file = RCP.replace("Tahiti,32,40", "Tahiti,32,32").replace("Graphics IP", "Graphics\u{a0}IP");
    let occupancy = open(file).launch(0).unwrap().shape.occupancy.unwrap();
    assert_eq!(occupancy.max_warps, 32);
    assert!(
        occupancy.notes.concat().contains("The calculator counts the 40 of gfx6"),
        "{:?}",
        occupancy.notes
    );
}

#[test]
fn a_unitrace_report_joins_its_tables() {
    let analysis = open(UNITRACE);
    let [row] = &launches(&analysis)[..] else { panic!("copies are not kernels") };
    assert_eq!(
        (row.name.as_str(), row.shape.grid, row.shape.registers_per_thread),
        ("mix<int, 2>", Some([8, 2, 1]), Some(256))
    );
    assert_eq!(metric(row, "derived.achieved_occupancy_pct"), Some(37.5));
    assert_eq!(metric(row, "derived.memory_read_bytes_per_second"), Some(2e9));

    let line = |start, end| {
        format!(
            "Thread 4 Device 77 : \"mix<int, 2>[SIMD16 {{8; 2; 1}} {{64; 1; 1}}]\" [ns] 1 (append) 1 (submit) {start} (start) {end} (end)\n"
        )
    };
    let with_timeline = open(line(100, 2100) + &line(3000, 6000) + UNITRACE);
    assert_eq!((with_timeline.summary().launch_count, with_timeline.summary().record_count), (2, 2));
    assert_eq!(launches(&with_timeline)[1].shape.shared_memory_bytes, Some(2048));
}

#[test]
fn text_saved_in_other_ways_reads_the_same() {
    for text in [TRACE, COUNTERS, V1_CSV, RCP, UNITRACE] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let others = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\n\n"),
            text.lines().map(|line| format!("\x1b[2K\x1b[?25l\x1b[1;32m{line}\x1b[0m\n")).collect(),
            format!("\u{feff}Run of Monday\n\n{text}"),
        ];
        for variant in others.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(launches(&open(variant)), launches(&open(text)));
        }
    }
    for text in [COUNTERS, V1_CSV, RCP] {
        let european =
            text.replace(',', ";").replace("; ", ", ").replace(".5", ",5").replace(".0000", ",0000");
        assert_eq!(launches(&open(european)), launches(&open(text)));
    }
}

#[test]
fn a_cut_off_file_keeps_its_whole_records_and_says_so() {
    for (text, lost_bytes) in [(TRACE, 30), (RCP, 30), (UNITRACE, 4), (V3_JSON, 4), (V1_JSON, 20)] {
        let analysis = open(&text[..text.len() - lost_bytes]);
        assert_eq!(analysis.summary().record_count, 1, "{text}");
        assert!(warns(&analysis, WarningCode::Truncated), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn chunk_sizes_never_matter_even_with_damage(file in 0..ALL.len(), size in 1..200_usize, at: usize, byte: u8) {
        let (first, rest) = ALL[file].split_once('\n').unwrap();
        let mut rest = rest.as_bytes().to_vec();
        let at = at % rest.len();
        rest[at] = byte;
        // The padding moves the records past the bytes that are held back to tell the format.
        let bytes = [format!("{first}\n{}\n", " ".repeat(64 << 10)).as_bytes(), &rest].concat();
        let read = |size| open_in_chunks(&[("file", &bytes)], size).map(|analysis| launches(&analysis));
        prop_assert_eq!(read(size), read(usize::MAX));
    }
}
