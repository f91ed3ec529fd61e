//! Questions about one open profile. To add one, give it a line below and an arm in `answer`.

use crate::Failure;
use crate::engine::session::Session;
use crate::engine::session_launch::SuppliedSource;
use crate::present::comparison::ChangedNode;
use crate::present::report::{ComparisonFormat, ReportOptions, comparison_report};
use crate::present::run::{
    Breakdown, BreakdownRow, Caller, CollectiveRow, HeatMap, IdleRow, KernelShare, Memory, OperatorRoofline,
    RankFigure, Ranks, RunSteps, Scope, ShapeRow, Strip, TableId, TextTable, TreeNode, TreeOptions,
};
use crate::present::source::{InstructionList, SourceChoice, SourcePage};
use crate::present::{
    CompareOptions, Comparison, Details, Finding, FindingOptions, KernelQuery, KernelSource, KernelTotals,
    LaunchRecord, MemoryChart, OccupancyThread, Overview, Roofline, SectionOptions, Subject, Summary,
    TablePage, TableQuery, ToolAdvice,
};
use crate::profile::OccupancyRecord;
use crate::section::SectionView;

requests! {
    Question -> Answer;

    Summary {} -> Summary;
    Kernels { query: KernelQuery } -> Vec<KernelTotals>;
    /// One page of the kernel table, with some of its rows opened.
    Table { query: TableQuery } -> TablePage;
    Launch { launch: usize } -> LaunchRecord;
    Sections { launch: usize, options: SectionOptions } -> Vec<SectionView>;
    /// All that the details pane shows for a row of the table.
    Details { subject: Subject, options: SectionOptions } -> Details;
    /// The same for the row's launches in the step, GPU or range that `part` chooses.
    DetailsInPart { subject: Subject, options: SectionOptions, part: KernelQuery } -> Details;
    Overview { terminology: Option<String> } -> Overview;
    Findings { options: FindingOptions } -> Vec<Finding>;
    Roofline { launch: usize } -> Option<Roofline>;
    MemoryChart { launch: usize } -> Option<MemoryChart>;
    ToolAdvice { launch: usize } -> Vec<ToolAdvice>;
    Source { launch: usize } -> Option<KernelSource>;
    /// One file of the Source view.
    SourcePage { launch: usize, choice: SourceChoice } -> Option<SourcePage>;
    /// The instructions of one line of that file or, without a line, those that have none.
    Instructions { launch: usize, choice: SourceChoice, line: Option<u32> } -> Option<InstructionList>;
    /// The positions of the paths whose files the launch lacks the text of, so that a host reads no others.
    WantedSources { launch: usize, paths: Vec<String> } -> Vec<usize>;
    AddSources { files: Vec<SuppliedSource> } -> ();
    Report { options: ReportOptions } -> String;
    Steps { scope: Scope } -> RunSteps;
    Breakdown { by: Breakdown, scope: Scope } -> Vec<BreakdownRow>;
    KernelsOfRow { by: Breakdown, name: String, scope: Scope } -> Vec<KernelShare>;
    CallTree { options: TreeOptions, scope: Scope } -> Vec<TreeNode>;
    KernelsOfNode { node: usize, options: TreeOptions, scope: Scope } -> Vec<KernelShare>;
    Callers { kernel: usize, scope: Scope } -> Vec<Caller>;
    Idle { scope: Scope } -> Vec<IdleRow>;
    Shapes { scope: Scope } -> Vec<ShapeRow>;
    OperatorRoofline { scope: Scope } -> Option<OperatorRoofline>;
    Collectives { scope: Scope } -> Vec<CollectiveRow>;
    Ranks { scope: Scope } -> Ranks;
    HeatMap { figure: RankFigure } -> Option<HeatMap>;
    Memory { scope: Scope } -> Option<Memory>;
    Strip { scope: Scope } -> Option<Strip>;
    TextTable { table: TableId, scope: Scope } -> TextTable;
    /// Names Python packages that are not the user's own code.
    SetLibraries { libraries: Vec<String> } -> ();
    OccupancyThreads {} -> Vec<OccupancyThread>;
    OccupancyRecord { thread_id: u64, index: usize } -> OccupancyRecord;
    /// The launch that a slice of the host's timeline stands for.
    LaunchOfSlice { slice_id: u32 } -> Option<usize>;
    /// Puts a time of the host's timeline on the clock of the launches. It comes as decimal text, because a
    /// JavaScript number cannot hold it exactly.
    RelativeNs { timestamp_ns: String } -> f64;
    SetDevice { device: String } -> ();
    /// The short names of the baseline's kernels, by id.
    BaselineKernels {} -> Vec<String>;
    PairWithBaseline { base_kernel: usize, kernel: usize } -> ();
    UnpairFromBaseline { kernel: usize } -> ();
    BaselineComparison { terminology: Option<String> } -> Option<Comparison>;
    /// The call tree of the launches that are compared, with how the time of each node changed.
    ChangedTree {} -> Vec<ChangedNode>;
    BaselineReport { options: CompareOptions, format: ComparisonFormat } -> Option<String>;
}

impl Question {
    pub(super) fn answer(self, session: &mut Session) -> Result<Answer, Failure> {
        Ok(match self {
            Self::Summary {} => Answer::Summary(session.summary()),
            Self::Kernels { query } => {
                session.check_scope_of(&query)?;
                Answer::Kernels(session.kernels(&query))
            }
            Self::Table { query } => Answer::Table(session.table(&query)?),
            Self::Launch { launch } => Answer::Launch(session.launch(launch)?),
            Self::Sections { launch, options } => Answer::Sections(session.sections(launch, &options)?),
            Self::Details { subject, options } => Answer::Details(session.details(subject, &options)?),
            Self::DetailsInPart { subject, options, part } => {
                Answer::DetailsInPart(session.details_in_part(subject, &options, &part)?)
            }
            Self::Overview { terminology } => Answer::Overview(session.overview(terminology.as_deref())?),
            Self::Findings { options } => Answer::Findings(session.findings(&options)?),
            Self::Roofline { launch } => Answer::Roofline(session.roofline(launch)?),
            Self::MemoryChart { launch } => Answer::MemoryChart(session.memory_chart(launch)?),
            Self::ToolAdvice { launch } => Answer::ToolAdvice(session.tool_advice(launch)?),
            Self::Source { launch } => Answer::Source(session.source(launch)?),
            Self::SourcePage { launch, choice } => Answer::SourcePage(session.source_page(launch, &choice)?),
            Self::Instructions { launch, choice, line } => {
                Answer::Instructions(session.instructions(launch, &choice, line)?)
            }
            Self::WantedSources { launch, paths } => {
                Answer::WantedSources(session.wanted_sources(launch, &paths)?)
            }
            Self::AddSources { files } => Answer::AddSources(session.add_sources(&files)?),
            Self::Report { options } => Answer::Report(session.report(&options)?),
            Self::Steps { scope } => Answer::Steps(session.steps(&scope)?),
            Self::Breakdown { by, scope } => Answer::Breakdown(session.breakdown(by, &scope)?),
            Self::KernelsOfRow { by, name, scope } => {
                Answer::KernelsOfRow(session.kernels_of_row(by, &name, &scope)?)
            }
            Self::CallTree { options, scope } => Answer::CallTree(session.call_tree(&options, &scope)?),
            Self::KernelsOfNode { node, options, scope } => {
                Answer::KernelsOfNode(session.kernels_of_node(node, &options, &scope)?)
            }
            Self::Callers { kernel, scope } => Answer::Callers(session.callers(kernel, &scope)?),
            Self::Idle { scope } => Answer::Idle(session.idle(&scope)?),
            Self::Shapes { scope } => Answer::Shapes(session.shapes(&scope)?),
            Self::OperatorRoofline { scope } => Answer::OperatorRoofline(session.operator_roofline(&scope)?),
            Self::Collectives { scope } => Answer::Collectives(session.collectives(&scope)?),
            Self::Ranks { scope } => Answer::Ranks(session.ranks(&scope)?),
            Self::HeatMap { figure } => Answer::HeatMap(session.heat_map(figure)),
            Self::Memory { scope } => Answer::Memory(session.memory(&scope)?),
            Self::Strip { scope } => Answer::Strip(session.strip(&scope)?),
            Self::TextTable { table, scope } => Answer::TextTable(session.text_table(table, &scope)?),
            Self::SetLibraries { libraries } => {
                session.set_libraries(libraries);
                Answer::SetLibraries(())
            }
            Self::OccupancyThreads {} => Answer::OccupancyThreads(session.occupancy_threads()),
            Self::OccupancyRecord { thread_id, index } => {
                Answer::OccupancyRecord(session.occupancy_record(thread_id, index)?.clone())
            }
            Self::LaunchOfSlice { slice_id } => Answer::LaunchOfSlice(session.launch_of_slice(slice_id)),
            Self::RelativeNs { timestamp_ns } => {
                let wrong = |_| Failure::invalid("timestampNs", &timestamp_ns, "a whole number");
                Answer::RelativeNs(session.relative_ns(timestamp_ns.parse().map_err(wrong)?))
            }
            Self::SetDevice { device } => Answer::SetDevice(session.set_device(&device)?),
            Self::BaselineKernels {} => Answer::BaselineKernels(session.baseline_kernels()),
            Self::PairWithBaseline { base_kernel, kernel } => {
                Answer::PairWithBaseline(session.pair_with_baseline(base_kernel, kernel)?)
            }
            Self::BaselineComparison { terminology } => {
                Answer::BaselineComparison(session.compare_with_baseline(terminology)?)
            }
            Self::UnpairFromBaseline { kernel } => {
                Answer::UnpairFromBaseline(session.unpair_from_baseline(kernel)?)
            }
            Self::ChangedTree {} => Answer::ChangedTree(session.changed_tree()),
            Self::BaselineReport { options, format } => {
                let comparison = session.compare_with_baseline_by(options)?;
                Answer::BaselineReport(comparison.map(|comparison| comparison_report(&comparison, &format)))
            }
        })
    }
}
