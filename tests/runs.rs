//! Several files as one run, and attached profiles. The files are made up, but for the ignored test's.

mod support;

use std::fs;
use std::path::Path;

use support::{launches, metric, open_in_chunks, open_run, warns};
use warplens::ErrorCode;
use warplens::analysis::{SectionOptions, Subject};
use warplens::profile::{DeviceOrigin, WarningCode};
use warplens::section::ValueOrigin;

const TRACE: &str = include_str!("fixtures/made-up/rocprofv3-kernel-trace.csv");
const COUNTERS: &str = include_str!("fixtures/made-up/rocprofv3-counters.csv");
const V3_JSON: &str = include_str!("fixtures/made-up/rocprofv3-results.json");
const NCU_CSV: &str = include_str!("fixtures/made-up/ncu-details.csv");
const AGENTS: &str =
    "Logical_Node_Id,Agent_Type,Cu_Count,Name,Product_Name\n0,CPU,8,Some CPU,\n1,GPU,4,gfx90a,Made-up GPU\n";
const SYSINFO: &str =
    "command,gpu_model,gpu_arch,cu_per_gpu,max_sclk,num_xcd\n./demo,Made-up GPU,gfx942,4,1000,2\n";

/// The same program, run again.
fn later(file: &str) -> String {
    file.replace("91000000", "92000000")
}

fn pytorch(rank: u32, kernels: &[(&str, u32)]) -> String {
    let event = |(at, (name, blocks)): (usize, &(&str, u32))| {
        format!(
            r#"{{"ph":"X","cat":"kernel","name":"{name}","ts":{at},"dur":0.5,"args":{{"grid":[{blocks},1,1],"block":[256,1,1]}}}}"#
        )
    };
    let events: Vec<_> = kernels.iter().enumerate().map(event).collect();
    format!(r#"{{"distributedInfo":{{"rank":{rank}}},"traceEvents":[{}]}}"#, events.join(","))
}

fn workload_table(kernel: &str, counters: &str, values: &str) -> String {
    format!("Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,{counters}\n0,{kernel},4096,256,{values}\n")
}

#[test]
fn a_folder_names_its_gpu_counts_launches_once_and_skips_other_files() {
    let stats = "Name,Calls,TotalDurationNs,AverageNs\n\"void demo::blur<4>(float*, int)\",1,4000,4000\n\"scale(float*, float)\",1,1000,1000\n";
    let analysis = open_run(&[
        ("out/log.txt", "Starting the run\n"),
        ("out/7_counter_collection.csv", COUNTERS),
        ("out/7_kernel_trace.csv", TRACE),
        ("out/7_kernel_stats.csv", stats),
        ("out/7_hip_api_stats.csv", "Name,Calls,TotalDurationNs,AverageNs\nhipMalloc,1,9,9\n"),
        ("out/7_agent_info.csv", AGENTS),
    ]);
    let (summary, first) = (analysis.summary(), analysis.launch(0).unwrap());
    assert_eq!(summary.headline, "Made-up GPU (gfx90a) · 2 kernels · 2 launches · 5.00 µs of kernel time");
    assert_eq!((first.shape.block, metric(&first, "TCC_HIT_sum")), (Some([16, 16, 1]), Some(30.0)));
    let messages: Vec<_> = summary.warnings.iter().map(|warning| warning.message.as_str()).collect();
    assert!(messages[0].contains("leaves out dynamic LDS"));
    assert_eq!(
        messages[1..],
        ["Skipped 2 files with no kernels to read: out/log.txt and out/7_hip_api_stats.csv."]
    );
    assert_eq!(open_run(&[("results.json", V3_JSON), ("trace.csv", TRACE)]).summary().launch_count, 2);
}

#[test]
fn passes_join_but_processes_and_ranks_add_up() {
    let pass = later(COUNTERS).replace("TCC_HIT_sum", "SQ_WAVES");
    let joined = open_run(&[("pmc_1/a.csv", COUNTERS), ("pmc_2/b.csv", &pass)]);
    let all = launches(&joined);
    assert_eq!(
        (all.len(), metric(&all[1], "SQ_WAVES"), metric(&all[1], "TCC_HIT_sum")),
        (2, Some(1.5), Some(1.5))
    );

    let added = open_run(&[("a.csv", COUNTERS), ("b.csv", &later(COUNTERS))]);
    assert!(added.summary().launch_count == 4 && warns(&added, WarningCode::RepeatedRank));
    let ranks = open_run(&[("0.json", pytorch(0, &[("k", 1)])), ("1.json", pytorch(1, &[("k", 1)]))]);
    assert!(ranks.summary().launch_count == 2 && !warns(&ranks, WarningCode::RepeatedRank));
}

#[test]
fn files_of_different_runs_are_refused_by_name() {
    let other_kernels = later(COUNTERS).replace("scale", "shift");
    let (one, other) = (workload_table("k", "SQ_WAVES", "1"), workload_table("k", "SQ_WAVES", "2"));
    for files in [
        [("trace.csv", TRACE), ("counters.csv", &other_kernels)],
        [("trace.csv", TRACE), ("ncu.csv", NCU_CSV)],
        [("a/pmc_perf.csv", &one), ("b/pmc_perf.csv", &other)],
    ] {
        let error = open_in_chunks(&files, usize::MAX).err().expect("the files are refused");
        assert_eq!(error.code, ErrorCode::MixedRuns);
        assert!(files.iter().all(|(name, _)| error.message.contains(name)), "{error}");
    }
    let error = open_in_chunks(&[("agent_info.csv", AGENTS), ("log", "text")], usize::MAX).err();
    assert_eq!(error.map(|error| error.code), Some(ErrorCode::NotAProfile));
}

#[test]
fn achieved_occupancy_comes_from_the_pass_that_measured_it() {
    let analysis = open_run(&[
        ("w/SQ_INST_LEVEL_LDS.csv", workload_table("k", "SQ_INST_LEVEL_LDS,SQ_ACCUM_PREV_HIRES", "0,5")),
        (
            "w/SQ_LEVEL_WAVES.csv",
            workload_table("k", "GRBM_GUI_ACTIVE,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES", "999,0,3200"),
        ),
        (
            "w/pmc_perf.csv",
            workload_table("k", "GRBM_GUI_ACTIVE,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES", "200,0,7"),
        ),
        ("w/sysinfo.csv", SYSINFO.into()),
    ]);
    assert_eq!((analysis.summary().format, analysis.summary().launch_count), ("rocprofiler-compute", 1));
    let sections = analysis.sections(0, &SectionOptions::default()).unwrap();
    let mut rows = sections.iter().flat_map(|section| &section.tables).flat_map(|table| &table.rows);
    let row = rows.find(|row| row.id == "derived.achieved_occupancy_pct").unwrap();
    assert_eq!((row.text.as_str(), row.origin), ("25", Some(ValueOrigin::Computed)));
}

#[test]
fn an_attached_profile_lends_counters_registers_and_its_gpu() {
    let blur = "void demo::blur<4>(float*, int)";
    let kernels = [(blur, 252), (blur, 252), (blur, 9), ("void demo::blur<8>(float*, int)", 252)];
    let mut timeline = open_run(&[("trace.json", pytorch(0, &kernels))]);
    let counters = COUNTERS.replace("demo::blur<4>", "blur<(int)4>").replace("TCC_MISS_sum", "FETCH_SIZE");
    let counters = open_run(&[("counter_collection.csv", counters.as_str()), ("agent_info.csv", AGENTS)]);
    let attachment = timeline.attach(counters.into_profile()).unwrap();
    assert_eq!(
        (attachment.matched_launches, attachment.unmatched_launches, attachment.unused_records),
        (2, 2, 1)
    );

    let all = launches(&timeline);
    assert_eq!((all[1].duration_ns, all[1].shape.registers_per_thread), (Some(500.0), Some(100)));
    assert_eq!(metric(&all[1], "derived.memory_read_bytes_per_second"), Some(10.0 * 1024.0 / 4e-6));
    assert!(all[1].borrowed.is_some_and(|borrowed| borrowed.counters && borrowed.registers));
    assert!(all[2..].iter().all(|launch| launch.borrowed.is_none() && launch.metrics.is_empty()));
    assert_eq!(timeline.summary().devices[0].origin, Some(DeviceOrigin::Attached));
    let notes = timeline.details(Subject::Launch(1), &SectionOptions::default()).unwrap().notes;
    assert!(notes.iter().any(|note| note.starts_with("Borrowed from launch #0")), "{notes:?}");

    let foreign = open_run(&[("ncu.csv", NCU_CSV)]).into_profile();
    assert_eq!(timeline.attach(foreign).unwrap_err().code, ErrorCode::MixedRuns);
}

#[test]
fn the_gpu_may_be_chosen_after_attaching() {
    let mut timeline = open_run(&[("trace.json", pytorch(0, &[("k", 16)]))]);
    let counters = workload_table("k", "Start_Timestamp,End_Timestamp,TCC_REQ_sum", "5000,7000,10");
    timeline.attach(open_run(&[("counters.csv", counters)]).into_profile()).unwrap();
    timeline.set_device("gfx90a").unwrap();
    assert_eq!(metric(&launches(&timeline)[0], "derived.l2_bytes_per_second"), Some(1280.0 / 2e-6));
}

#[test]
fn a_derived_share_over_100_percent_has_a_note() {
    let has_note = |accesses: u32| {
        let titles = "Start_Timestamp,End_Timestamp,TCP_TOTAL_CACHE_ACCESSES_sum";
        let table = workload_table("k", titles, &format!("5000,6000,{accesses}"));
        let analysis = open_run(&[("w/pmc_perf.csv", table.as_str()), ("w/sysinfo.csv", SYSINFO)]);
        let sections = analysis.sections(0, &SectionOptions::default()).unwrap();
        let mut rows = sections.iter().flat_map(|section| &section.tables).flat_map(|table| &table.rows);
        rows.find(|row| row.id == "derived.l1_bytes_pct").unwrap().note.is_some()
    };
    assert_eq!([3900, 4100].map(has_note), [false, true]);
}

#[test]
fn a_bare_name_that_fits_two_kernels_matches_neither() {
    let mut timeline =
        open_run(&[("trace.json", pytorch(0, &[("void blur<4>(int)", 252), ("void blur<8>(int)", 252)]))]);
    let counters = open_run(&[("counters.csv", COUNTERS.replace("void demo::blur<4>(float*, int)", "blur"))]);
    assert_eq!(timeline.attach(counters.into_profile()).unwrap().matched_launches, 0);
}

/// A row of the tool's table, our metric, and how many of our units make one of its.
const COMPARED: [(&str, &str, f64); 18] = [
    ("Wavefront Occupancy", "resident_waves", 1.0),
    ("VALU Utilization", "valu_utilization_pct", 1.0),
    ("SALU Utilization", "salu_utilization_pct", 1.0),
    ("MFMA Utilization", "mfma_utilization_pct", 1.0),
    ("VMEM Utilization", "vmem_utilization_pct", 1.0),
    ("VALU Active Threads", "active_lanes", 1.0),
    ("IPC", "instructions_per_cycle", 1.0),
    ("VALU FLOPs", "valu_flops_per_second", 1e9),
    ("VALU IOPs", "valu_iops_per_second", 1e9),
    ("MFMA FLOPs (F32)", "mfma_f32_ops_per_second", 1e9),
    ("Theoretical LDS Bandwidth", "lds_bytes_per_second", 1e9),
    ("LDS Bank Conflicts/Access", "lds_conflicts_per_access", 1.0),
    ("vL1D Cache Hit Rate", "l1_hit_pct", 1.0),
    ("vL1D Cache BW", "l1_bytes_per_second", 1e9),
    ("L2 Cache Hit Rate", "l2_hit_pct", 1.0),
    ("L2 Cache BW", "l2_bytes_per_second", 1e9),
    ("L2-Fabric Read BW", "memory_read_bytes_per_second", 1e9),
    ("L2-Fabric Write BW", "memory_write_bytes_per_second", 1e9),
];

#[test]
#[ignore = "needs real workloads in ../shared/corpus"]
fn derived_metrics_match_rocprofiler_compute() {
    let mut compared = 0;
    for folder in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/rocprof")).unwrap()
    {
        let folder = folder.unwrap().path();
        let Ok(expected) = fs::read_to_string(folder.join("analyze/2.1_Speed-of-Light.csv")) else {
            continue;
        };
        let files = ["SQ_LEVEL_WAVES.csv", "pmc_perf.csv", "sysinfo.csv"]
            .map(|name| (name, fs::read(folder.join(name)).unwrap()));
        let all = launches(&open_run(&files));
        let mean = |id: &str| {
            let values: Vec<_> =
                all.iter().filter_map(|launch| metric(launch, &format!("derived.{id}"))).collect();
            values.iter().sum::<f64>() / values.len() as f64
        };
        for cells in expected.lines().map(|line| line.split(',').collect::<Vec<_>>()) {
            let Some(&(label, id, unit)) = COMPARED.iter().find(|(label, ..)| *label == cells[0]) else {
                continue;
            };
            let share = id.strip_suffix("_per_second").map(|rate| format!("{rate}_pct"));
            let share = share.or((id == "resident_waves").then(|| "achieved_occupancy_pct".into()));
            for (ours, theirs) in
                [(mean(id) / unit, cells[1])].into_iter().chain(share.map(|id| (mean(&id), cells[4])))
            {
                let agrees =
                    theirs.parse().map_or(ours.is_nan(), |theirs: f64| (ours - theirs).abs() <= 0.01);
                assert!(agrees, "{}: {label} is {ours}, expected {theirs}", folder.display());
                compared += 1;
            }
        }
    }
    assert!(compared > 100, "only {compared} values were compared");
}
