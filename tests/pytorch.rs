//! The PyTorch reader, on made-up traces.

use proptest::prelude::*;
use warplens::analysis::Analysis;
use warplens::device::Catalogue;
use warplens::import::Importer;
use warplens::profile::WarningCode;
use warplens::section::SectionRegistry;
use warplens::{ErrorCode, Result};

const A100: &str =
    r#""deviceProperties":[{"id":0,"name":"A100","computeMajor":8,"computeMinor":0,"numSms":108}]"#;
const SHAPE: &str = r#""grid":[216,1,1],"block":[256,1,1],"registers per thread":32,"shared memory":0"#;

fn open_files(files: &[&[u8]], chunk: usize) -> Result<Analysis> {
    let mut importer = Importer::new(Catalogue::builtin());
    for bytes in files {
        importer.begin_file(None)?;
        bytes.chunks(chunk).try_for_each(|chunk| importer.feed(chunk))?;
    }
    Ok(Analysis::new(importer.finish()?, SectionRegistry::builtin().into()))
}

fn open(text: &str) -> Analysis {
    open_files(&[text.as_bytes()], 4096).unwrap()
}

fn event(category: &str, name: &str, ts: u32, dur: u32, args: &str) -> String {
    format!(
        r#"{{"ph":"X","cat":"{category}","name":"{name}","pid":1,"tid":1,"ts":{ts},"dur":{dur},"args":{{{args}}}}}"#
    )
}

fn kernel(name: &str) -> String {
    event("kernel", name, 100, 2, &format!(r#""device":0,{SHAPE}"#))
}

/// Minified, with the devices last.
fn trace(events: &[String], members: &str) -> String {
    format!(r#"{{"traceEvents":[{}],{members}}}"#, events.join(","))
}

fn names(analysis: &Analysis) -> Vec<String> {
    (0..analysis.summary().record_count).map(|index| analysis.launch(index).unwrap().name).collect()
}

fn warnings(analysis: &Analysis) -> Vec<WarningCode> {
    analysis.summary().warnings.iter().map(|warning| warning.code).collect()
}

#[test]
fn a_bad_name_in_a_minified_trace_costs_no_kernel() {
    for name in [
        r#"size 5" tile"#,
        r#"{"a": "b"}"#,
        "open {",
        "close }",
        r#"}],"#,
        r#""{"#,
        "a\nb",
        r"dir\",
        r#"x},{"y"#,
    ] {
        let bad = || event("python_function", name, 1, 1, r#""id":N/A"#);
        let analysis = open(&trace(&[bad(), kernel("a"), bad(), bad(), kernel("b"), bad()], A100));
        assert_eq!(names(&analysis), ["a", "b"], "{name}");
        assert!(analysis.launch(0).unwrap().shape.occupancy.is_some(), "{name}");
    }
}

#[test]
fn valid_json_is_read_whatever_it_holds() {
    let nested =
        event("cpu_op", "},{", 1, 1, r#""list":[{"cat":"kernel","ph":"X","name":"no","dur":1},{"b":"]}"}]"#);
    let sorted = r#"{"args":{"device":0},"cat":"kernel","dur":1e0,"name":"q\"\u00e9{","ph":"X","ts":5}"#;
    let analysis = open(&trace(&[nested, sorted.into(), kernel("f{lambda()#1}")], A100));
    assert_eq!(names(&analysis), ["q\"é{", "f{lambda()#1}"]);
    assert_eq!(warnings(&analysis), [WarningCode::NoLaunchShape]);
}

#[test]
fn what_is_skipped_is_counted() {
    let (torn, timeless) =
        (kernel("torn")[..50].to_owned(), kernel("timeless").replace(r#""dur":2"#, r#""dur":N/A"#));
    let analysis = open(&trace(&[kernel("a"), torn, kernel("b"), timeless, kernel("c")], A100));
    assert_eq!(names(&analysis), ["a", "b", "c"]);
    assert_eq!(analysis.summary().warnings.iter().map(|warning| warning.count).sum::<u64>(), 2);
}

#[test]
fn a_kernel_torn_into_the_event_before_it_is_counted() {
    let args = format!(r#"{SHAPE},"est. achieved occupancy %":25"#);
    let victim = event("kernel", &"long_name".repeat(20), 100, 2, &args);
    let starts = [
        r#"{"ph":"f","id":1,"cat":"ac2"#,
        r#"{"ph":"X","cat":"cuda_runtime","name":"cudaMemsetAsync","pid":1,"t"#,
    ];
    for start in starts {
        let analysis = open(&trace(&[kernel("a"), format!("{start}{}", &victim[40..]), kernel("b")], A100));
        assert_eq!(names(&analysis), ["a", "b"]);
        assert_eq!(warnings(&analysis), [WarningCode::Damaged], "{start}");
    }
}

#[test]
fn an_odd_device_property_costs_only_itself() {
    let devices =
        r#""deviceProperties":[{"id":0.0,"name":null,"computeMajor":"8","computeMinor":0,"numSms":108.0}]"#;
    let device = open(&trace(&[kernel("k")], devices)).summary().devices.remove(0);
    assert_eq!((device.arch.as_deref(), device.units), (Some("sm_80"), Some(108)));
}

#[test]
fn a_cut_before_the_kernels_is_not_blamed_on_the_recording() {
    let text = trace(&[event("cpu_op", "op", 1, 1, ""), kernel("k")], A100);
    let warnings = open(&text[..text.find("kernel").unwrap()]).summary().warnings;
    assert!(warnings[0].message.starts_with("No GPU kernel comes before the cut"), "{warnings:?}");
}

#[test]
fn a_broken_packet_length_keeps_the_kernels_before_it() {
    let field = |tag: &[u8], body: &[u8]| [tag, &[body.len() as u8], body].concat();
    // A track event that begins a slice, with its category and name.
    let slice =
        [&b"\x48\x01"[..], &field(b"\xb2\x01", b"kernel_dispatch"), &field(b"\xba\x01", b"k")].concat();
    let packet = field(b"\x0a", &[&b"\x40\x01\x50\x01"[..], &field(b"\x5a", &slice)].concat());
    let bytes = [&packet.repeat(10)[..], b"\x0a\xff\xff\xff\xff\x07 lost"].concat();
    let analysis = open_files(&[&bytes], 4096).unwrap();
    assert_eq!(analysis.summary().launch_count, 10);
    assert!(warnings(&analysis).contains(&WarningCode::Truncated));
}

#[test]
fn an_id_that_repeats_the_correlation_names_no_operator() {
    let ids = r#""External id":7,"correlation":7"#;
    let events = [
        event("cpu_op", "unrelated", 1, 2, r#""External id":7"#),
        event("cpu_op", "aten::linear", 10, 20, r#""External id":8"#),
        event("cpu_op", "aten::addmm", 12, 10, r#""External id":9"#),
        event("cpu_op", "aten::empty", 13, 1, r#""External id":10"#),
        event("cuda_runtime", "cudaLaunchKernel", 15, 2, ids),
        event("kernel", "k", 100, 2, ids),
    ];
    assert_eq!(open(&trace(&events, A100)).launch(0).unwrap().operator.as_deref(), Some("aten::addmm"));
}

#[test]
fn rocm_keeps_the_shape_on_the_call_and_has_no_registers() {
    let call = r#""correlation":1,"grid":[1024,1,1],"block":[256,1,1],"shared memory":32768"#;
    let events = [
        event("kernel", "k", 100, 2, r#""device":2,"correlation":1"#),
        event("cuda_runtime", "hipExtModuleLaunchKernel", 1, 1, call),
    ];
    let devices =
        r#""deviceProperties":[{"id":0,"name":"","computeMajor":9,"computeMinor":0,"warpSize":64}]"#;
    let analysis = open(&trace(&events, devices));
    let shape = analysis.launch(0).unwrap().shape;
    let occupancy = shape.occupancy.unwrap();
    assert_eq!((shape.grid, shape.shared_memory_bytes), (Some([4, 1, 1]), None));
    assert_eq!(
        (occupancy.arch.as_str(), occupancy.active_blocks, occupancy.is_upper_bound),
        ("gfx90a", 2, true)
    );
    assert_eq!(warnings(&analysis), [WarningCode::AssumedDevice]);
}

#[test]
fn an_amd_version_that_fits_several_targets_is_not_guessed() {
    let devices =
        r#""deviceProperties":[{"id":0,"name":"AMD Radeon Graphics","computeMajor":11,"computeMinor":0}]"#;
    assert_eq!(warnings(&open(&trace(&[kernel("k")], devices))), [WarningCode::UnknownDevice]);
}

#[test]
fn counter_mode_has_metrics_and_no_times() {
    let launch = open(&trace(&[event("cuda_profiler_range", "k", 1, 999, r#""dram__bytes.sum":0"#)], A100))
        .launch(0)
        .unwrap();
    assert_eq!((launch.duration_ns, launch.metrics["dram__bytes.sum"].number()), (None, Some(0.0)));
}

#[test]
fn ranks_add_up_on_gpus_of_their_own() {
    let rank = |rank| trace(&[kernel("k")], &format!(r#"{A100},"distributedInfo":{{"rank":{rank}}}"#));
    let summary = open_files(&[rank(0).as_bytes(), rank(1).as_bytes()], 7).unwrap().summary();
    assert_eq!((summary.launch_count, summary.devices.len(), summary.warnings.len()), (2, 2, 0));
}

#[test]
fn other_files_and_empty_traces_say_how_to_record() {
    for bytes in [&b""[..], b"hello", b"{\"a\":[1]}", b"[1,2]", b"\x89PNG\0"] {
        let may_be_pytorchs = matches!(bytes, [] | [b'{', ..]);
        let error = open_files(&[bytes], 3).err().unwrap();
        assert_eq!(
            (error.code, error.message.contains("torch.profiler")),
            (ErrorCode::NotAProfile, may_be_pytorchs)
        );
    }
    assert_eq!(warnings(&open(&trace(&[event("cpu_op", "op", 1, 1, "")], A100))), [WarningCode::NoKernels]);
}

/// Longer than what is held back to recognise the format, so that chunks reach the reader as given.
fn long_trace() -> String {
    let events =
        (0..500).flat_map(|index| [kernel(&format!("k{index}")), event("cpu_op", "a\"b {", 1, 1, "")]);
    trace(&events.collect::<Vec<_>>(), A100)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_cut_anywhere_keeps_every_whole_kernel_at_any_chunk_size(cut in 70_000_usize..110_000, chunk in prop_oneof![1_usize..300, 4000_usize..20_000]) {
        let text = &long_trace()[..cut];
        let chunked = open_files(&[text.as_bytes()], chunk).unwrap();
        prop_assert_eq!(chunked.summary(), open(text).summary());
        prop_assert_eq!(names(&chunked).len(), text.matches(r#""shared memory":0}}"#).count());
        prop_assert!(warnings(&chunked).contains(&WarningCode::Truncated));
    }
}

/// Trying each `{` against all that follows it would take hours here.
#[test]
fn lists_that_never_close_are_skipped_as_damage() {
    let endless = r#"{"ph":["}","#.repeat(200_000);
    let text = format!(r#"{{{A100},"traceEvents":[{},{endless}x,{}]}}"#, kernel("before"), kernel("after"));
    for chunk in [100, usize::MAX] {
        let summary = open_files(&[text.as_bytes()], chunk).unwrap().summary();
        assert_eq!(summary.launch_count, 2);
        assert!(summary.warnings.iter().any(|warning| warning.code == WarningCode::Damaged));
    }
}

#[test]
fn a_block_of_zeros_is_damage_even_where_the_braces_around_it_balance() {
    let whole = trace(&["a", "b", "c", "d"].map(kernel), A100);
    let [from, to] = ["\"b\"", "\"c\""].map(|name| whole.find(name).unwrap() + 30);
    let analysis = open(&format!("{}{}{}", &whole[..from], "\0".repeat(to - from), &whole[to..]));
    assert_eq!(names(&analysis), ["a", "d"]);
    assert_eq!(warnings(&analysis), [WarningCode::Damaged]);
    assert_eq!(names(&open(&trace(&[kernel("a\0"), kernel("b")], A100))).len(), 2);
}
