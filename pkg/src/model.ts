// Generated from the Rust types by `npm run types`. Do not edit.

/**
 * How one GPU spent the time from the start of its first work to the end of its last.
 * Compute, communication, copies and idle time add up to the span: a moment counts for the first that applies.
 */
export type Activity = {
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * From the start of the first work to the end of the last.
 */
spanNs: number,
/**
 * The time in which any work ran.
 */
busyNs: number,
/**
 * The time in which a kernel ran that is not a collective.
 */
computeNs: number,
/**
 * The time in which a collective ran, with no compute beside it.
 */
communicationNs: number,
/**
 * Copies and fills; `null` where the format has none, so that they count as idle.
 */
copyNs: number | null,
/**
 * The time in which nothing ran.
 */
idleNs: number,
/**
 * Communication that ran beside compute, and so counts as that.
 */
hiddenCommunicationNs: number,
/**
 * The part of `copyNs` with only pageable host memory being copied.
 */
pageableCopyNs: number,
/**
 * The mean number of compute kernels that ran at once, while any did.
 */
concurrency: number,
/**
 * Idle stretches under 100 µs.
 */
shortGaps: Gaps,
/**
 * Idle stretches of 100 µs or more.
 */
longGaps: Gaps, };

/**
 * What to change, and what it would bring.
 */
export type Advice = {
/**
 * The largest size with the most resident threads; 0 if none can launch.
 */
bestBlockSize: number,
/**
 * The resident blocks at that size.
 */
bestActiveBlocks: number,
/**
 * The most dynamic shared memory that leaves room for 1 block, for 2, and so on.
 */
availableDynamicSharedMemoryBytes: Array<number>,
/**
 * Empty for an upper bound, where any step could be false.
 */
cliffs: Array<Cliff>,
/**
 * Occupancy as each input varies and the others stay.
 */
curves: Array<Curve>,
/**
 * Whether an input is unknown, so that the true figures may be lower.
 */
isUpperBound: boolean, };

/**
 * The launches that one row of a tool's summary stands for.
 */
export type Aggregate = {
/**
 * How many launches there were.
 */
count: number,
/**
 * The sum of their durations.
 */
totalDurationNs: number | null,
/**
 * The shortest launch.
 */
minDurationNs: number | null,
/**
 * The longest launch.
 */
maxDurationNs: number | null,
/**
 * The sample standard deviation of their durations.
 */
stdDevDurationNs: number | null, };

/**
 * How several samples of a counter within one kernel become one value.
 */
export type Aggregation = "sum" | "avg";

export type Answer = { "summary": Summary }
  | { "kernels": Array<KernelTotals> }
  | { "table": TablePage }
  | { "launch": Launch }
  | { "sections": Array<SectionView> }
  | { "details": Details }
  | { "detailsInPart": Details }
  | { "overview": Overview }
  | { "findings": Array<Finding> }
  | { "roofline": Roofline | null }
  | { "memoryChart": MemoryChart | null }
  | { "toolAdvice": Array<ToolAdvice> }
  | { "source": KernelSource | null }
  | { "sourcePage": SourcePage | null }
  | { "instructions": InstructionList | null }
  | { "wantedSources": Array<number> }
  | { "addSources": null }
  | { "report": string }
  | { "steps": RunSteps }
  | { "breakdown": Array<BreakdownRow> }
  | { "kernelsOfRow": Array<KernelShare> }
  | { "callTree": Array<TreeNode> }
  | { "kernelsOfNode": Array<KernelShare> }
  | { "callers": Array<Caller> }
  | { "idle": Array<IdleRow> }
  | { "shapes": Array<ShapeRow> }
  | { "operatorRoofline": OperatorRoofline | null }
  | { "collectives": Array<CollectiveRow> }
  | { "ranks": Ranks }
  | { "heatMap": HeatMap | null }
  | { "memory": Memory | null }
  | { "strip": Strip | null }
  | { "textTable": TextTable }
  | { "setLibraries": null }
  | { "occupancyThreads": Array<OccupancyThread> }
  | { "occupancyRecord": OccupancyRecord }
  | { "launchOfSlice": number | null }
  | { "relativeNs": number }
  | { "setDevice": null }
  | { "baselineKernels": Array<string> }
  | { "pairWithBaseline": null }
  | { "unpairFromBaseline": null }
  | { "baselineComparison": Comparison | null }
  | { "changedTree": Array<ChangedNode> }
  | { "baselineReport": string | null };

/**
 * Stands in a request for a buffer that travels beside its JSON: `{ "buffer": 0 }` is the first one.
 */
export type Attached = ArrayBufferView;

/**
 * How well an attached profile fitted.
 */
export type Attachment = {
/**
 * The launches that found a record.
 */
matchedLaunches: number,
/**
 * The launches that found none.
 */
unmatchedLaunches: number,
/**
 * Records of the attached profile whose kernel and shape match no launch.
 */
unusedRecords: number,
/**
 * The result in words.
 */
message: string, };

/**
 * An input that the author of a kernel can change.
 */
export type Axis = "blockSize" | "registers" | "scalarRegisters" | "sharedMemory";

/**
 * The launches that a comparison of two runs counts.
 */
export type Basis = "step" | "recording" | "everything";

/**
 * The results of a batch: two columns of 32-bit counts, and one of 64-bit reals.
 */
export type BatchColumns = { activeBlocks: Uint8Array, activeWarps: Uint8Array, occupancyPct: Uint8Array, isUpperBound: boolean, };

/**
 * An input that may differ within a batch.
 */
export type BatchInput = "blockSize" | "registersPerThread" | "accumRegisters" | "scalarRegisters" | "sharedMemoryBytes" | "dynamicSharedMemoryBytes" | "barriers" | "warpSize" | "carveoutPct";

/**
 * Which way a measure improves.
 */
export type Better = "lower" | "higher";

/**
 * What a launch took from an attached profile.
 */
export type Borrowed = {
/**
 * The launch's index in the attached profile, or the kernel's in a compiler's log.
 */
record: number,
/**
 * The time that it took there, which its rates refer to.
 */
durationNs: number | null,
/**
 * Whether it took counters.
 */
counters: boolean,
/**
 * Whether it took the number of registers.
 */
registers: boolean,
/**
 * Whether it took the size of shared memory.
 */
sharedMemory: boolean,
/**
 * One of the two has no launch shape.
 */
isByNameAlone: boolean, };

/**
 * What to group kernel time by.
 */
export type Breakdown = "step" | "phase" | "annotation" | "module" | "function" | "operator" | "category";

/**
 * The kernels of one step, phase, place, operator or category.
 */
export type BreakdownRow = {
/**
 * A row for what is left over has its name in round brackets.
 */
name: string,
/**
 * How many kernels it launched.
 */
launchCount: number,
/**
 * The time of those kernels.
 */
totalDurationNs: number,
/**
 * Of the kernel time that was launched while recording. It is `null` for the row of what was launched before.
 */
sharePct: number | null, };

export type CalculatorRequest = { "occupancy": { config: OccupancyConfig, words: Words, } }
  | { "advice": { config: OccupancyConfig, words: Words, } }
  | { "view": { config: OccupancyConfig, words: Words, } }
  | { "batch": { config: OccupancyConfig, columns: Array<[BatchInput, Attached]>, } }
  | { "onOtherDevices": { config: OccupancyConfig, } }
  | { "controls": { config: OccupancyConfig, } }
  | { "configFor": { config: OccupancyConfig, device: string, } };

export type CalculatorResponse = { "occupancy": Occupancy }
  | { "advice": Advice }
  | { "view": OccupancyView }
  | { "batch": BatchColumns }
  | { "onOtherDevices": Array<PortedKernel> }
  | { "controls": Array<Control> }
  | { "configFor": OccupancyConfig };

/**
 * One call path that launches a kernel.
 */
export type Caller = {
/**
 * Outermost first. For backward work, the forward code that caused it comes before `(backward)`.
 */
frames: Array<CallerFrame>,
/**
 * `null` where the launch call is not recorded.
 */
phase: Phase | null,
/**
 * The launches from there.
 */
launchCount: number,
/**
 * Their time.
 */
totalDurationNs: number,
/**
 * That time, and its share of the kernel's, in words.
 */
text: string, };

/**
 * One step of a call path.
 */
export type CallerFrame = {
/**
 * What it stands for.
 */
kind: NodeKind,
/**
 * Its name.
 */
name: string, };

/**
 * A capability that an architecture has.
 */
export type Capability = {
/**
 * Such as `HasMatrixFP8`.
 */
name: string,
/**
 * The number that it states, such as a wave size. A flag has none.
 */
value: number | null,
/**
 * Known for the names that the built-in catalogue uses.
 */
description: string | null, };

export type CatalogueRequest = { "load": { file: Attached, } }
  | { "intelBuiltin": Record<symbol, never> }
  | { "intelFromYaml": { file: Attached, } }
  | { "intelFromDevices": { library: string, devices: Array<IntelDevice>, } }
  | { "intelMerge": { catalogues: Array<Handle>, } }
  | { "intelConcat": { catalogues: Array<Handle>, } }
  | { "intelToYaml": { catalogue: Handle, } }
  | { "intelDevices": { catalogue: Handle, } }
  | { "intelLookup": { catalogue: Handle, query: string, } }
  | { "createArchitectures": Record<symbol, never> }
  | { "addBuiltinArchitectures": { catalogue: Handle, } }
  | { "loadArchitectures": { catalogue: Handle, file: Attached, } }
  | { "architecturesToYaml": { catalogue: Handle, } }
  | { "architecturesToMessagePack": { catalogue: Handle, } }
  | { "targets": { catalogue: Handle, } }
  | { "addCapability": { catalogue: Handle, target: string, name: string, value: number, } }
  | { "capability": { catalogue: Handle, target: string, name: string, } }
  | { "capabilities": { catalogue: Handle, target: string, } }
  | { "addInstruction": { catalogue: Handle, target: string, instruction: Instruction, } }
  | { "instruction": { catalogue: Handle, target: string, name: string, } }
  | { "instructions": { catalogue: Handle, target: string, } }
  | { "isInlineConstant": { catalogue: Handle, target: string, constant: Constant, } }
  | { "scaleBlockSizes": { catalogue: Handle, target: string, } }
  | { "scaleTypes": { catalogue: Handle, target: string, } };

export type CatalogueResponse = { "load": string }
  | { "intelBuiltin": Handle }
  | { "intelFromYaml": Handle }
  | { "intelFromDevices": Handle }
  | { "intelMerge": Handle }
  | { "intelConcat": Handle }
  | { "intelToYaml": string }
  | { "intelDevices": Array<IntelDeviceMatch> }
  | { "intelLookup": Array<IntelDeviceMatch> }
  | { "createArchitectures": Handle }
  | { "addBuiltinArchitectures": null }
  | { "loadArchitectures": null }
  | { "architecturesToYaml": string }
  | { "architecturesToMessagePack": Uint8Array }
  | { "targets": Array<string> }
  | { "addCapability": null }
  | { "capability": number | null }
  | { "capabilities": Array<Capability> }
  | { "addInstruction": null }
  | { "instruction": Instruction | null }
  | { "instructions": Array<Instruction> }
  | { "isInlineConstant": boolean | null }
  | { "scaleBlockSizes": Array<number> }
  | { "scaleTypes": Array<ScaleType> };

/**
 * The kind of work that a kernel does.
 */
export type Category = "communication" | "attention" | "layout" | "convolution" | "gemm" | "norm" | "optimizer" | "reduction" | "elementwise" | "other";

/**
 * A node of the new run's call tree. Its `text` says how its time changed, on the comparison's basis.
 */
export type ChangedNode = {
/**
 * The change relative to the longer of the two times: 1 for a new call path, -0.5 for one that takes half as
 * long, and 0 within 3%.
 */
change: number,
/**
 * It is the same for the same scope and `kinds`.
 */
id: number,
/**
 * The id of the node above it.
 */
parent: number | null,
/**
 * How many nodes are above it.
 */
depth: number,
/**
 * What it stands for.
 */
kind: NodeKind,
/**
 * Its name. A kernel has its short name.
 */
name: string,
/**
 * For a kernel, its id as in `kernels()`.
 */
kernel: number | null,
/**
 * The launches under it.
 */
launchCount: number,
/**
 * Their time.
 */
totalDurationNs: number,
/**
 * The part of that time that is backward work.
 */
backwardDurationNs: number,
/**
 * Of the kernel time that was launched while recording; `null` for what was launched before.
 */
sharePct: number | null,
/**
 * Its time and share in words.
 */
text: string,
/**
 * Its left and right edge in a flame graph, from 0 to 1.
 */
span: [number, number], };

/**
 * The smallest change of one resource that changes the number of resident blocks.
 */
export type Cliff = {
/**
 * Whether the change gains or loses blocks.
 */
kind: CliffKind,
/**
 * The resource that changes.
 */
axis: Axis,
/**
 * How much less (a gain) or more (a loss) it takes.
 */
distance: number,
/**
 * The first value on the other side.
 */
beyond: CurvePoint,
/**
 * Where limiters are tied: the other resources that must fall too, and by how much.
 */
togetherWith: Array<[Axis, number]>,
/**
 * Such as "8 fewer registers gives 3 blocks instead of 2".
 */
message: string, };

/**
 * Whether a change gains or loses resident blocks.
 */
export type CliffKind = "gain" | "loss";

/**
 * How many clusters of blocks the whole device holds at once.
 */
export type ClusterFit = {
/**
 * The clusters that are resident at once.
 */
activeClusters: number,
/**
 * It is unless it was recorded: a cluster must fit within one GPC, and their sizes differ from chip to chip.
 */
isUpperBound: boolean, };

/**
 * What changed in the terms of the user's code. A list is empty unless both runs recorded what it needs.
 */
export type CodeChanges = {
/**
 * By the class of the `nn.Module`. Each list has the largest change first.
 */
modules: Array<RowChange>,
/**
 * By Python function, known by its file and name, so that it may move within the file.
 */
functions: Array<RowChange>,
/**
 * By operator.
 */
operators: Array<RowChange>,
/**
 * The operators and shapes that both runs have.
 */
shapes: Array<ShapeChange>,
/**
 * The peak of allocated memory in the base and in the new run.
 */
peakAllocatedBytes: [number, number] | null, };

/**
 * A pattern of communication between ranks.
 */
export type CollectiveKind = "allreduce" | "allgather" | "reducescatter" | "alltoall" | "broadcast" | "sendrecv" | "send" | "recv" | "reduce" | "barrier" | "dispatch" | "combine" | "unknown";

/**
 * All collectives of one kind and size, added up over the GPUs.
 */
export type CollectiveRow = {
/**
 * Such as `allreduce`.
 */
kind: CollectiveKind,
/**
 * How many kernels there were.
 */
calls: number,
/**
 * The larger of one call's input and output.
 */
bytes: number | null,
/**
 * The ranks that take part, where the profile says.
 */
groupSize: number | null,
/**
 * The time of its kernels, which includes waiting for other ranks.
 */
totalDurationNs: number,
/**
 * The part with no compute beside it; `null` without a timeline.
 */
exposedNs: number | null,
/**
 * The part that ran beside compute.
 */
overlappedNs: number | null,
/**
 * Of the calls that were matched across ranks, the time spent waiting for the last rank. It needs several ranks.
 */
waitingNs: number | null,
/**
 * The rest of the time of those calls.
 */
transferNs: number | null,
/**
 * Bytes over time. It is a lower bound, as the time includes waiting.
 */
algorithmBytesPerSecond: number | null,
/**
 * The same, scaled as nccl-tests does so that it can be compared with a link's speed. It needs the group's size.
 */
busBytesPerSecond: number | null, };

/**
 * A column of the kernel table.
 */
export type Column = "name" | "target" | "operator" | "share" | "total" | "count" | "mean" | "spread" | "grid" | "block" | "registers" | "sharedMemory" | "stack" | "spills" | "occupancy" | "limiter" | "computeThroughput" | "memoryThroughput" | "baseline" | "change";

/**
 * The head of a column.
 */
export type ColumnHeader = {
/**
 * Which column it is.
 */
id: Column,
/**
 * Its title.
 */
label: string,
/**
 * What it shows.
 */
description: string,
/**
 * Whether it holds text, and not numbers.
 */
isText: boolean, };

/**
 * The type in which a reader wants one column of a result.
 */
export type ColumnKind = "integer" | "real" | "text";

export type CommandRequest = { "start": { args: Array<string>, } }
  | { "startOpening": { paths: Array<string>, summarise?: boolean | null, } }
  | { "resume": { command: Handle, reply?: HostReply | null, } };

export type CommandResponse = { "start": Handle }
  | { "startOpening": Handle }
  | { "resume": HostCall };

/**
 * How to compare two runs, and what fails the gate.
 */
export type CompareOptions = {
/**
 * Kernels to match whatever their names: each the base's and the new one's, whole or a part that no other has.
 */
pairs?: Array<[string, string]>,
/**
 * The gate fails if total kernel time rises by more than this, and beyond noise.
 */
failAbovePct?: number,
/**
 * The same for the time of any one kernel.
 */
failKernelAbovePct?: number,
/**
 * The same for the time of the steady step, which includes idle time.
 */
failStepAbovePct?: number,
/**
 * For two builds: the gate fails if, on any target, a kernel loses a block or spills more.
 */
failOnResources?: boolean,
/**
 * With `compute`, collectives are left out of the kernels and of the step.
 */
only?: Only,
/**
 * What to call the base and the new run in a report, such as the names of their files.
 */
names?: [string, string],
/**
 * An id such as `hip`. Default: that of the new run's vendor.
 */
terminology?: string, };

/**
 * What changed from one run to the next.
 */
export type Comparison = {
/**
 * The run that is compared against.
 */
base: RunSide,
/**
 * The run that is compared with it.
 */
new: RunSide,
/**
 * Which launches were compared.
 */
basis: Basis,
/**
 * The same in a sentence.
 */
basisText: string,
/**
 * `null` unless both runs have steps.
 */
step: StepChange | null,
/**
 * What changed by module, function, operator and shape, and in memory.
 */
code: CodeChanges,
/**
 * For two builds: each kernel and target that changed, regressions first. `null` for anything else.
 */
resources: Array<ResourceChange> | null,
/**
 * The largest changes of `step` and `code`, or all of `resources`, ready to draw.
 */
tables: Array<TextTable>,
/**
 * How the peak of memory changed, in a sentence. `null` if it did not, or is unknown.
 */
memoryText: string | null,
/**
 * The change of all kernel time.
 */
total: TimeChange,
/**
 * The result in a sentence or two.
 */
sentence: string,
/**
 * Whether the runs did different amounts of work. A warning then says how.
 */
isWorkDifferent: boolean,
/**
 * Why the two may not be comparable.
 */
warnings: Array<string>,
/**
 * The kernels that changed, most time gained or lost first.
 */
changes: Array<KernelChange>,
/**
 * Those within noise, costliest first.
 */
unchanged: Array<KernelChange>,
/**
 * Where each run has one kernel, those two in detail.
 */
onlyPair: KernelComparison | null,
/**
 * `null` without a threshold.
 */
gate: Gate | null,
/**
 * How a change is told from noise, in a sentence.
 */
noiseRule: string, };

/**
 * How to write a comparison.
 */
export type ComparisonFormat = {
/**
 * Default: `text`.
 */
format?: ReportFormat,
/**
 * How many changed kernels text, Markdown and HTML list. Default: all.
 */
limit?: number, };

/**
 * What else a compiler said of a kernel.
 */
export type Compiled = {
/**
 * Per thread: the stack frame, or AMD's scratch.
 */
stackBytes: number | null,
/**
 * AMD: the stack can grow at run time, so `stackBytes` is only the least.
 */
hasDynamicStack: boolean,
/**
 * NVIDIA: the bytes that a thread stores to spill registers. Only a compiler's log has them.
 */
spillStoreBytes: number | null,
/**
 * NVIDIA: the bytes that a thread loads back.
 */
spillLoadBytes: number | null,
/**
 * NVIDIA: the instructions that spill a register or load it back. A cubin marks them from CUDA 13.2 on.
 */
spillInstructions: number | null,
/**
 * AMD: the vector registers that were spilled.
 */
spilledVgprs: number | null,
/**
 * AMD: the scalar registers that were spilled.
 */
spilledSgprs: number | null,
/**
 * AMD: the occupancy that the compiler printed.
 */
wavesPerSimd: number | null,
/**
 * The most threads per block that its launch bounds allow.
 */
maxBlockSize: number | null,
/**
 * It was compiled with `-rdc` and is not linked yet, so its figures may still grow.
 */
isUnlinked: boolean, };

/**
 * The waves per SIMD that the compiler reckons each resource allows; `null` is unlimited.
 */
export type CompilerLimits = {
/**
 * By vector registers, AGPRs included.
 */
vgpr: number,
/**
 * By scalar registers.
 */
sgpr: number | null,
/**
 * By static LDS.
 */
lds: number | null,
/**
 * By the wave slots and barriers that whole work-groups take.
 */
workGroupSize: number, };

/**
 * The launches of one kernel with one shape on one GPU, or pooled over several GPUs of one model.
 */
export type Configuration = {
/**
 * The rows of one configuration on different GPUs have the same id.
 */
id: number,
/**
 * How many GPUs this row covers. With more than one, `device` is the first of them.
 */
deviceCount: number,
/**
 * The architecture, such as `sm_90`.
 */
arch: string | null,
/**
 * In a compiled file: its target as the compiler spells it, such as `sm_90a`.
 */
target?: string,
/**
 * In Triton's cache: the start of the name of its folder.
 */
variant?: string,
/**
 * The index of its first launch.
 */
firstLaunch: number | null,
/**
 * For a compiled kernel that states no block size: up to its launch bound, with no dynamic shared memory.
 */
occupancyByBlockSize: Array<CurvePoint> | null,
/**
 * In a saved report, from five launches on: the three quartiles of their durations.
 */
quartilesNs?: [number, number, number],
/**
 * In a saved report: those of the median launch's metrics that findings and comparisons read.
 */
metrics?: { [key in string]: MetricValue },
/**
 * How many launches there are.
 */
launchCount: number,
/**
 * The sum of their durations.
 */
totalDurationNs: number | null,
/**
 * Of the time of all kernels.
 */
sharePct: number | null,
/**
 * Their mean duration.
 */
meanDurationNs: number | null,
/**
 * The shortest launch.
 */
minDurationNs: number | null,
/**
 * The longest launch.
 */
maxDurationNs: number | null,
/**
 * The sample standard deviation; `null` for one launch, or where the tool wrote only a summary.
 */
stdDevDurationNs: number | null,
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * In blocks.
 */
grid: [number, number, number] | null,
/**
 * In threads.
 */
block: [number, number, number] | null,
/**
 * As recorded; corrections go into `occupancy`.
 */
registersPerThread: number | null,
/**
 * AMD: the AGPRs of a work-item.
 */
accumRegisters: number | null,
/**
 * AMD: the SGPRs of a wavefront.
 */
scalarRegisters: number | null,
/**
 * Private memory: per work-item on AMD, per hardware thread on Intel.
 */
scratchBytes: number | null,
/**
 * Intel: per hardware thread.
 */
spillBytes: number | null,
/**
 * Static plus dynamic.
 */
sharedMemoryBytes: number | null,
/**
 * The part that the compiler fixes, where the profile has the split.
 */
staticSharedMemoryBytes: number | null,
/**
 * The part that the launch adds, where the profile has the split.
 */
dynamicSharedMemoryBytes: number | null,
/**
 * Spills and more, from a compiled file or a compiler's log.
 */
compiled: Compiled | null,
/**
 * `null` without an architecture or a block size.
 */
occupancy: Occupancy | null,
/**
 * What `occupancy()` takes to give the same result.
 */
occupancyConfig: OccupancyConfig | null,
/**
 * PyTorch's "est. achieved occupancy". It is no measurement, and is 0 above 48 KiB of shared memory.
 */
frameworkEstimatePct: number | null, };

/**
 * An operand with its type. A float is rounded to that type first.
 */
export type Constant = { "i32": number }
  | { "u32": number }
  | { "i64": number }
  | { "u64": number }
  | { "f16": number }
  | { "bf16": number }
  | { "f32": number }
  | { "f64": number };

/**
 * One input of the calculator, with what a form needs to show it.
 */
export type Control = {
/**
 * The input's key in `OccupancyConfig`, such as `blockSize`.
 */
key: string,
/**
 * The input's name for a person.
 */
label: string,
/**
 * `null` while it is unknown.
 */
value: number | null,
/**
 * The lowest value to offer.
 */
min: number,
/**
 * The highest value to offer.
 */
max: number,
/**
 * The distance between the values to offer.
 */
step: number,
/**
 * If not empty, the only values that are accepted.
 */
choices: Array<number>, };

/**
 * The time of one kernel or operator.
 */
export type Cost = {
/**
 * A kernel's short name, or an operator's.
 */
name: string,
/**
 * For a kernel, its row of the table.
 */
subject: Subject | null,
/**
 * How many launches it covers.
 */
launchCount: number,
/**
 * The time of those launches.
 */
totalDurationNs: number,
/**
 * Of the time of all kernels. For an operator, it is of those that were launched while recording.
 */
sharePct: number,
/**
 * The time and the share in words.
 */
text: string, };

/**
 * The line that causes most of some cost.
 */
export type CostlyLine = {
/**
 * The path that the compiler saw.
 */
file: string,
/**
 * It counts from 1.
 */
line: number,
/**
 * The file's name and the line, such as `gemm.cu:41`.
 */
place: string,
/**
 * Its share of the launch's cost, from 0 to 100.
 */
sharePct: number,
/**
 * The measure of the Source view that shows the cost.
 */
measure: SourceMeasure,
/**
 * The share alone, such as "82%".
 */
shareText: string,
/**
 * The share in words, such as "82% of the excess sectors".
 */
text: string, };

/**
 * How far counters from a timeline can be trusted to be one launch's own.
 */
export type CounterQuality = {
/**
 * Weighted by time from periodic samples, rather than measured for this launch.
 */
isSampled: boolean,
/**
 * Another kernel ran on the same GPU meanwhile.
 */
isShared: boolean, };

/**
 * What the host was doing during some idle time. A part that was not recorded is `null`.
 */
export type Culprit = {
/**
 * The operator that the code called.
 */
operator: string | null,
/**
 * The innermost Python function that is not a library's.
 */
function: string | null,
/**
 * The class of the innermost `nn.Module`.
 */
module: string | null,
/**
 * The innermost range that the program named.
 */
annotation: string | null,
/**
 * The function of the runtime, such as `cudaStreamSynchronize`.
 */
call: string | null,
/**
 * The idle time that it accounts for.
 */
totalNs: number,
/**
 * What and where it is, in words.
 */
label: string, };

/**
 * Occupancy as one input varies and the others stay.
 */
export type Curve = {
/**
 * The input that varies.
 */
axis: Axis,
/**
 * That input's name for a person.
 */
label: string,
/**
 * Steps, ascending: each holds for the values above the one before, up to and including its own.
 */
points: Array<CurvePoint>,
/**
 * This kernel, where its value is known.
 */
current: CurvePoint | null,
/**
 * Whether this input is one of those that hold occupancy below 100%.
 */
isLimiting: boolean, };

/**
 * The occupancy at one value of an input.
 */
export type CurvePoint = {
/**
 * The input's value.
 */
value: number,
/**
 * The blocks that are then resident on one multiprocessor.
 */
activeBlocks: number,
/**
 * The warps of those blocks.
 */
activeWarps: number,
/**
 * Those warps as a percentage of the multiprocessor's warp slots.
 */
occupancyPct: number, };

/**
 * A type of number that a GPU has its own peak rate for.
 */
export type DataType = "fp64" | "fp32" | "tf32" | "fp16" | "bf16" | "fp8";

/**
 * How the better of two kernels was chosen.
 */
export type DecidedBy = "time" | "votes";

/**
 * How much of a profile to read.
 */
export type Detail = "everything" | "kernels";

/**
 * Everything that the detail pane shows for one row of the kernel table.
 */
export type Details = {
/**
 * The row.
 */
subject: Subject,
/**
 * The rows that must be open for it to show in the table.
 */
ancestors: Array<Subject>,
/**
 * The launch that the sections show: for a group, the median of its costliest configuration.
 */
launch: number | null,
/**
 * The kernel's readable name.
 */
name: string,
/**
 * Its name as the table has it.
 */
shortName: string,
/**
 * What it costs and what limits its occupancy.
 */
sentence: string,
/**
 * Its operator, launches, grid and GPU.
 */
facts: Array<Fact>,
/**
 * `null` without an architecture or a block size.
 */
occupancy: OccupancyView | null,
/**
 * Caveats, and what would supply the values that are missing.
 */
notes: Array<string>,
/**
 * The sections that have data for the launch.
 */
sections: Array<SectionView>,
/**
 * Every finding of the configuration that is shown, however small.
 */
findings: Array<Finding>,
/**
 * `null` without counters for both arithmetic and memory traffic.
 */
roofline: Roofline | null,
/**
 * Why a launch with counters has no roofline.
 */
noRoofline: string | null,
/**
 * `null` without counters of memory traffic.
 */
memoryChart: MemoryChart | null,
/**
 * Why a launch with counters has no memory chart.
 */
noMemoryChart: string | null,
/**
 * Whether the launch has figures for single instructions.
 */
hasSource: boolean,
/**
 * The few source lines with the most samples.
 */
hottestLines: Array<CostlyLine>,
/**
 * What the vendor's profiler stored about the launch.
 */
toolAdvice: Array<ToolAdvice>,
/**
 * Against the pinned row, or else against the baseline profile's kernel.
 */
comparison: KernelComparison | null,
/**
 * The product that ran it, as the calculator names it; `null` where only the architecture is known.
 */
product: string | null,
/**
 * The call paths that launch the kernel, most time first. At most 20 are given.
 */
callers: Array<Caller>, };

/**
 * A result of a search.
 */
export type DeviceEntry = {
/**
 * The same as `arch` for an architecture.
 */
name: string,
/**
 * Its architecture.
 */
arch: string,
/**
 * Who makes it.
 */
vendor: Vendor, };

/**
 * One figure of a device.
 */
export type DeviceFact = {
/**
 * The same for the same figure in any vendor's terms.
 */
id: string,
/**
 * What the figure is.
 */
label: string,
/**
 * Its value, with the unit.
 */
text: string, };

/**
 * What a GPU is and what it can do.
 */
export type DeviceInfo = {
/**
 * The product's name, or else the architecture's.
 */
name: string,
/**
 * The architecture, such as `sm_90`.
 */
arch: string,
/**
 * Who makes it.
 */
vendor: Vendor,
/**
 * `null` where the name means only an architecture.
 */
product: Product | null,
/**
 * The product's figures and the limits of one multiprocessor, in the vendor's terms.
 */
facts: Array<DeviceFact>,
/**
 * What its instruction set offers.
 */
capabilities: Array<Capability>,
/**
 * The block sizes that its scaled matrix instructions take.
 */
scaleBlockSizes: Array<number>,
/**
 * The types that those instructions take for the scale.
 */
scaleTypes: Array<ScaleType>,
/**
 * The entries of Intel's catalogue that the name stands for.
 */
intelDevices: Array<IntelDevice>,
/**
 * Caveats and sources.
 */
notes: Array<string>, };

/**
 * How we know which GPU this is.
 */
export type DeviceOrigin = "recorded" | "assumed" | "chosen" | "attached";

export type DeviceRequest = { "describe": { device: string, } }
  | { "search": { query: string, } }
  | { "searchNote": { query: string, } }
  | { "table": { devices: Array<string>, } }
  | { "findInstructions": { device: string, query: string, } };

export type DeviceResponse = { "describe": DeviceInfo }
  | { "search": Array<DeviceEntry> }
  | { "searchNote": string | null }
  | { "table": DeviceTable }
  | { "findInstructions": Array<Instruction> };

/**
 * One figure or capability of several devices.
 */
export type DeviceRow = {
/**
 * Its name.
 */
label: string,
/**
 * What it means.
 */
description: string | null,
/**
 * One for each device; `null` where it has none, or it is not known.
 */
cells: Array<string | null>,
/**
 * Whether the devices differ in it.
 */
differs: boolean, };

/**
 * One GPU of a profile.
 */
export type DeviceSummary = {
/**
 * The product's name.
 */
name: string | null,
/**
 * The architecture, such as `sm_90`.
 */
arch: string | null,
/**
 * Who makes it.
 */
vendor: Vendor | null,
/**
 * SMs, CUs or Xe-cores.
 */
units: number | null,
/**
 * Its number on its host.
 */
index: number | null,
/**
 * The process of a distributed job that used it.
 */
rank: number | null,
/**
 * `null` while the GPU is unknown.
 */
origin: DeviceOrigin | null,
/**
 * Whether `setDevice` applies to it.
 */
canBeChosen: boolean,
/**
 * The kernel launches that it ran.
 */
launchCount: number,
/**
 * The time of those launches.
 */
totalDurationNs: number | null, };

/**
 * Devices side by side.
 */
export type DeviceTable = {
/**
 * The devices, one for each column.
 */
names: Array<string>,
/**
 * The figures of the products and the limits of one multiprocessor.
 */
limits: Array<DeviceRow>,
/**
 * What their instruction sets offer.
 */
capabilities: Array<DeviceRow>,
/**
 * Caveats and sources.
 */
notes: Array<string>, };

/**
 * A row against the same metric of the baseline kernel, in the row's unit.
 */
export type Difference = {
/**
 * The baseline's value.
 */
value: MetricValue | null,
/**
 * Ours minus the baseline's, where both are exact numbers.
 */
delta: number | null,
/**
 * `null` from a baseline of 0.
 */
deltaPct: number | null,
/**
 * Whether both values are exact and equal.
 */
isSame: boolean,
/**
 * Such as "+12 (+5%)" or "same".
 */
text: string, };

/**
 * What is at a path.
 */
export type DiskEntry = { absolutePath: string,
/**
 * The same without links.
 */
realPath: string,
/**
 * Only a plain file has one, and so a pipe has none.
 */
size: number | null,
/**
 * Only for a folder: the name and the path of each thing in it.
 */
children: Array<[string, string]> | null, };

/**
 * Anything that can be asked of the engine, by topic.
 */
export type EngineRequest = { "objects": ObjectRequest }
  | { "calculator": CalculatorRequest }
  | { "devices": DeviceRequest }
  | { "registry": RegistryRequest }
  | { "catalogues": CatalogueRequest }
  | { "reading": ReadingRequest }
  | { "profiles": ProfileRequest }
  | { "reports": ReportRequest }
  | { "command": CommandRequest };

/**
 * The result of a request, under the same two names as the request.
 */
export type EngineResponse = { "objects": ObjectResponse }
  | { "calculator": CalculatorResponse }
  | { "devices": DeviceResponse }
  | { "registry": RegistryResponse }
  | { "catalogues": CatalogueResponse }
  | { "reading": ReadingResponse }
  | { "profiles": ProfileResponse }
  | { "reports": ReportResponse }
  | { "command": CommandResponse };

/**
 * The kind of a failure, for programs to branch on.
 */
export type ErrorCode = "invalid-input" | "unknown-architecture" | "unknown-device" | "not-a-profile" | "malformed" | "too-large" | "mixed-runs";

/**
 * What fixing a problem might gain.
 */
export type Estimate = {
/**
 * The gain, from 0 to 100.
 */
pct: number,
/**
 * What `pct` is a share of.
 */
scope: EstimateScope,
/**
 * Both in a sentence.
 */
text: string, };

/**
 * What an estimate is a share of.
 */
export type EstimateScope = "global" | "local" | "run";

/**
 * One line of a list of figures.
 */
export type Fact = {
/**
 * What the figure is.
 */
label: string,
/**
 * Its value, with the unit.
 */
text: string, };

/**
 * An [`Error`] as the engine reports it. If one input is at fault, it names that input apart from the message, so
 * that a host can mark its own control or flag.
 */
export type Failure = {
/**
 * The kind of failure.
 */
code: ErrorCode,
/**
 * The place and the cause, for a person to read.
 */
message: string,
/**
 * The input at fault, such as `blockSize`.
 */
field: string | null,
/**
 * What is wrong with that input, such as "found 0, expected a whole number from 1".
 */
reason: string | null, };

/**
 * A range of a file's bytes.
 */
export type FilePart = { start: number, end: number, };

/**
 * One thing to fix, with its evidence and what it is worth.
 */
export type Finding = {
/**
 * The rule that found it. Branch on this, since the wording may change.
 */
rule: Rule,
/**
 * The problem in a few words.
 */
title: string,
/**
 * The kernel's readable name; `null` for a finding about the whole run.
 */
kernel: string | null,
/**
 * The kernel's short name, and how many more configurations or library kernels the finding covers. For a finding
 * about the whole run, it is the function, module or annotation that has most of the problem.
 */
place: string | null,
/**
 * The row of the kernel table that the evidence is from.
 */
subject: Subject | null,
/**
 * The launch whose counters the evidence is from.
 */
launch: number | null,
/**
 * The id of the section that shows the figures behind it.
 */
section: string | null,
/**
 * The figures that show the problem.
 */
evidence: string,
/**
 * The source line that causes most of it, where the profile has figures by line.
 */
line: CostlyLine | null,
/**
 * What to change.
 */
nextStep: string,
/**
 * A line of code that makes the change, for a trace of PyTorch.
 */
code: string | null,
/**
 * What the change might gain.
 */
estimate: Estimate | null,
/**
 * The estimate over the steady part of the run and all GPUs; `null` for a local one. Findings overlap, so never add these.
 */
timeAtStakeNs: number | null,
/**
 * The same for one step on one GPU; `null` without steps that are alike.
 */
timeAtStakePerStepNs: number | null,
/**
 * The time at stake in words.
 */
stake: string | null,
/**
 * One stretch in which a timeline shows the problem, on the clock of `launch.startNs`.
 */
rangeNs: [number, number] | null,
/**
 * The GPU of that stretch, as an index into the summary's `devices`.
 */
device: number | null,
/**
 * The part of the viewer that has the figures behind it.
 */
tab: FindingTab, };

/**
 * Which findings to give, and in what words.
 */
export type FindingOptions = {
/**
 * Gives all findings of one launch, however small, rather than those that matter to the run.
 */
launch?: number,
/**
 * An id such as `hip`. Default: that of the GPU's vendor.
 */
terminology?: string, };

/**
 * A part of the viewer.
 */
export type FindingTab = "code" | "kernels" | "communication";

/**
 * The stretches in which a GPU was idle.
 */
export type Gaps = {
/**
 * How many there are.
 */
count: number,
/**
 * Their total length.
 */
totalNs: number,
/**
 * The length of the longest.
 */
longestNs: number,
/**
 * The operator, kernel or copy that ended the longest.
 */
longestBefore: string | null, };

/**
 * The decision of a CI job.
 */
export type Gate = {
/**
 * Whether any threshold was passed.
 */
hasFailed: boolean,
/**
 * Whether a run lacks ranks or is damaged, so that a regression may be in what is missing.
 */
isPartial: boolean,
/**
 * The decision and its reasons in a sentence.
 */
message: string,
/**
 * The labels of the kernels past their threshold.
 */
failedKernels: Array<string>, };

/**
 * How one GPU spent its time.
 */
export type GpuTime = {
/**
 * Its rank and number.
 */
label: string,
/**
 * The figures.
 */
activity: Activity,
/**
 * Whether the others wait for it.
 */
isLagging: boolean,
/**
 * The same, ready to draw as one bar.
 */
parts: Array<TimePart>, };

/**
 * How a grid fills a device.
 */
export type GridFit = {
/**
 * The blocks in the grid.
 */
blocks: number,
/**
 * The multiprocessors that the figures count: WGPs where those hold the work-groups.
 */
units: number,
/**
 * How many times the grid fills the whole device.
 */
waves: number,
/**
 * The occupancy that this grid can reach, as a mean over all multiprocessors.
 */
reachableOccupancyPct: number, };

/**
 * Names an object in the engine until it is freed. No handle is given out twice.
 */
export type Handle = number;

/**
 * One GPU in one step.
 */
export type HeatCell = {
/**
 * The step's name.
 */
step: string,
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * From -1, far below the median, to 1, far above it.
 */
shade: number,
/**
 * All of that in words.
 */
text: string, };

/**
 * A grid with a row for each step and a column for each GPU.
 */
export type HeatMap = {
/**
 * What it can show, each with its label.
 */
figures: Array<[RankFigure, string]>,
/**
 * The first rank of each column.
 */
columns: Array<string>,
/**
 * The first step of each row, and a cell for each column. A cell is `null` where nothing ran.
 */
rows: Array<[string, Array<HeatCell | null>]>,
/**
 * What the full colour stands for, below and above the median.
 */
legend: [string, string],
/**
 * How to read it.
 */
note: string, };

/**
 * Something that the profile lacks, and how to record it.
 */
export type Hint = {
/**
 * What is missing.
 */
topic: Topic,
/**
 * What it would tell, and the flag that records it.
 */
text: string, };

/**
 * Memory that is live at the peak.
 */
export type Holder = {
/**
 * A row for what is left over has its name in round brackets.
 */
name: string,
/**
 * How much it holds.
 */
bytes: number, };

/**
 * Something for the launcher to do. Its result is `null` unless the comment names one.
 */
export type HostCall = { "print": { text: string, } }
  | { "warn": { text: string, } }
  | { "isTerminal": Record<symbol, never> }
  | { "look": { path: string, } }
  | { "read": { path: string, } }
  | { "addCatalogue": { file: Uint8Array, } }
  | { "open": { files: Array<RunFile>, device: string | null, detail: Detail | null, ranks: RankReading, } }
  | { "findProgram": { name: string, } }
  | { "runProgram": { path: string, args: Array<string>, } }
  | { "temporaryPath": { name: string, } }
  | { "builtFolder": { name: string, } }
  | { "listen": { address: string, port: number, } }
  | { "nextVisit": Record<symbol, never> }
  | { "respond": { status: number, headers: Array<[string, string]>, body: ResponseBody, } }
  | { "exit": { code: number, } };

/**
 * What came of a `HostCall`.
 */
export type HostReply = { "value": unknown }
  | { "bytes": Attached }
  | { "profile": Handle }
  | { "failed": { code: ErrorCode | null, message: string, } };

/**
 * Why a GPU had nothing to do.
 */
export type IdleCause = "dataLoader" | "allocation" | "overhead" | "synchronize" | "host" | "launch" | "queued" | "blocked" | "unknown";

/**
 * The idle time with one cause, added up over the GPUs.
 */
export type IdleRow = {
/**
 * The cause.
 */
cause: IdleCause,
/**
 * The cause in a few words.
 */
label: string,
/**
 * What the cause means.
 */
description: string,
/**
 * How long the GPUs were idle for it.
 */
totalNs: number,
/**
 * Its share of all idle time.
 */
sharePct: number,
/**
 * The time and the share in words.
 */
text: string,
/**
 * How many gaps it has a part in.
 */
gapCount: number,
/**
 * The longest of those gaps, on the clock of `launch.startNs`.
 */
longestRangeNs: [number, number],
/**
 * The GPU of that gap, as an index into the summary's `devices`.
 */
longestDevice: number,
/**
 * The ten places in the code with the most of this time. Where the host is not to blame, they launched the next work.
 */
culprits: Array<Culprit>, };

/**
 * Whether a table needs a row.
 */
export type Importance = "required" | "optional";

/**
 * What some bytes of a gzip file hold.
 */
export type InflatedStep = {
/**
 * How many bytes of the file they were.
 */
stepBytes: number, pieces: Array<Uint8Array>,
/**
 * Whether the file is undamaged. It counts only in the last step.
 */
isWhole: boolean, };

/**
 * What a catalogue says of one instruction.
 */
export type Instruction = {
/**
 * The mnemonic, such as `v_add_f32`.
 */
name: string,
/**
 * The wait counters that it feeds, such as `LoadQueue`.
 */
waitQueues: Array<string>,
/**
 * How much it adds to each of those counters.
 */
waitCount: number | null,
/**
 * rocRoller does not state the unit.
 */
latency: number | null,
/**
 * It uses a register that is not among its operands.
 */
implicitAccess: boolean,
/**
 * Whether it can jump to another instruction.
 */
isBranch: boolean,
/**
 * The largest immediate address offset.
 */
maxOffset: number | null, };

/**
 * What the Source view shows of one line.
 */
export type InstructionList = {
/**
 * Which instructions these are.
 */
title: string,
/**
 * What their warps waited for.
 */
stalls: Array<Fact>,
/**
 * In the order of their addresses. The bars are those of the chosen measure.
 */
table: TextTable, };

/**
 * Everything a catalogue says of one IP version.
 */
export type IntelDevice = {
/**
 * Such as `12.55.8`.
 */
ipVersion: IpVersion,
/**
 * The PCI device ids that ship with this version.
 */
pciIds: Array<number>,
/**
 * Intel's short names for it, such as `dg2`.
 */
acronyms: Array<string>,
/**
 * Such as `xe2`.
 */
family: string | null,
/**
 * Such as `xe2-hpg`.
 */
releaseGroup: string | null, };

/**
 * A device of the catalogue, with the architecture whose limits apply to it.
 */
export type IntelDeviceMatch = {
/**
 * What the catalogue says of it.
 */
device: IntelDevice,
/**
 * The occupancy calculator's name, if it has this architecture.
 */
architecture: string | null, };

/**
 * The version of Intel's graphics IP: `architecture.release.revision`, packed into 32 bits.
 */
export type IpVersion = string;

/**
 * What became of one kernel.
 */
export type KernelChange = {
/**
 * The readable name in the new run, or in the base if it is gone.
 */
name: string,
/**
 * The short name, with the base's if that differs.
 */
label: string,
/**
 * Its ids in the base, as in `kernels()`. Variants that cannot be told apart are several.
 */
baseKernels: Array<number>,
/**
 * Its ids in the new run.
 */
newKernels: Array<number>,
/**
 * How the two were matched; `null` for a kernel that is new or gone.
 */
matchedBy: MatchedBy | null,
/**
 * What could explain the change, the likeliest first.
 */
causes: Array<string>,
/**
 * What else changed, but points against the time or could not act.
 */
otherChanges: Array<string>,
/**
 * Whether its launches do another amount of work, so that their times cannot be compared.
 */
isWorkDifferent: boolean,
/**
 * Launch counts, time per launch and the likeliest cause, in words.
 */
explanation: string,
/**
 * What became of the time.
 */
status: Status,
/**
 * The launches in the base.
 */
baseLaunchCount: number,
/**
 * The launches in the new run.
 */
newLaunchCount: number,
/**
 * The total time in the base.
 */
baseDurationNs: number | null,
/**
 * The total time in the new run.
 */
newDurationNs: number | null,
/**
 * The difference of the two.
 */
deltaNs: number | null,
/**
 * The difference, relative to the base.
 */
deltaPct: number | null,
/**
 * The part of `deltaNs` that comes from launches taking longer.
 */
deltaByDurationNs: number | null,
/**
 * The part of `deltaNs` that comes from there being more launches.
 */
deltaByCountNs: number | null,
/**
 * How far the time could move by chance.
 */
noiseNs: number | null,
/**
 * Whether `deltaNs` is more than noise.
 */
isBeyondNoise: boolean,
/**
 * The status in words.
 */
statusText: string,
/**
 * The base's time in words.
 */
baseText: string,
/**
 * The new time in words.
 */
newText: string,
/**
 * The difference in words.
 */
deltaText: string, };

/**
 * The index of a launch, or a kernel's name or a part of it that no other has.
 */
export type KernelChoice = number | string;

/**
 * Two kernels or launches, measure by measure.
 */
export type KernelComparison = {
/**
 * The one that is compared against.
 */
base: KernelSide,
/**
 * The one that is compared with it.
 */
new: KernelSide,
/**
 * The measures, with the duration first.
 */
metrics: Array<MetricComparison>,
/**
 * How the winner was chosen.
 */
decidedBy: DecidedBy,
/**
 * `null` where nothing is known of both.
 */
winner: Winner | null,
/**
 * What could explain the difference, the likeliest first.
 */
causes: Array<string>,
/**
 * What else changed, but points against the time or could not act.
 */
otherChanges: Array<string>,
/**
 * Whether they do different amounts of work, so that their times cannot be compared.
 */
isWorkDifferent: boolean,
/**
 * Whether both are a tool's reading of code that never ran.
 */
isStatic: boolean,
/**
 * Which to prefer, and why.
 */
recommendation: string,
/**
 * Why the two profiles may not be comparable.
 */
warnings: Array<string>,
/**
 * The source lines whose time changed most. `null` unless both launches have figures by line.
 */
lines: TextTable | null, };

/**
 * Which two kernels or launches to compare.
 */
export type KernelPairOptions = {
/**
 * Default: the only kernel.
 */
base?: KernelChoice,
/**
 * Default: as `base`.
 */
new?: KernelChoice,
/**
 * An id such as `hip`. Default: that of the new profile's vendor.
 */
terminology?: string,
/**
 * What to call the base and the new profile in a report, such as the names of their files.
 */
names?: [string, string], };

/**
 * Which kernels to list, and in what order.
 */
export type KernelQuery = {
/**
 * Words that must all occur in the name or in an operator, in any letter case.
 */
filter?: string,
/**
 * Default: `total`.
 */
sortBy?: Column,
/**
 * Default: text ascending, numbers descending.
 */
ascending?: boolean,
/**
 * Counts only the launches that overlap this range, on the clock of `launch.startNs`.
 */
rangeNs?: [number, number],
/**
 * Counts only the launches of this step.
 */
step?: StepChoice,
/**
 * Counts only the launches of this rank.
 */
rank?: number,
/**
 * Counts only the launches of this GPU, as an index into the summary's `devices`.
 */
device?: number,
/**
 * Counts only the launches that these slices of a hosting viewer's timeline stand for.
 */
sliceIds?: Array<number>,
/**
 * How many rows to skip.
 */
offset?: number,
/**
 * The most rows to give. Default: all.
 */
limit?: number,
/**
 * Gives one row for each configuration, over all GPUs of its model. Default: one row for each GPU that ran it.
 */
poolGpus?: boolean, };

/**
 * One kernel's part of a row or a node.
 */
export type KernelShare = {
/**
 * Its id, as in `kernels()`.
 */
kernel: number,
/**
 * Its name as the kernel table has it.
 */
shortName: string,
/**
 * Its launches there.
 */
launchCount: number,
/**
 * The time of those launches.
 */
totalDurationNs: number,
/**
 * That time, and its share of the row or node, in words.
 */
text: string, };

/**
 * One of two compared kernels.
 */
export type KernelSide = {
/**
 * Its readable name.
 */
name: string,
/**
 * Enough of the name to tell it from the other.
 */
shortName: string,
/**
 * The launch whose sizes and counters are compared.
 */
launch: number | null,
/**
 * What the option `names` calls its profile.
 */
profileName?: string, };

/**
 * A launch's figures for each source line and each instruction.
 */
export type KernelSource = {
/**
 * All samples of the launch, with those that belong to no line.
 */
totalSamples: number | null,
/**
 * The instructions of the kernel and of the functions that it calls; `null` without its compiled code.
 */
instructionCount: number | null,
/**
 * By innermost line, with the most samples first.
 */
lines: Array<SourceLine>,
/**
 * The same, with code from the toolkit's headers counted at the nearest line outside them.
 */
ownLines: Array<SourceLine>,
/**
 * The files that the lines are in.
 */
files: Array<SourceText>,
/**
 * By function, and in each by offset.
 */
instructions: Array<SourceInstruction>,
/**
 * How often each opcode ran, the most first.
 */
opcodes: Array<OpcodeCount>,
/**
 * What is missing, and how to record it.
 */
notes: Array<string>, };

/**
 * All launches of one name.
 */
export type KernelTotals = {
/**
 * Its id, which is the same for every query.
 */
id: number,
/**
 * The readable name.
 */
name: string,
/**
 * The file's own spelling of the name.
 */
rawName: string,
/**
 * Unique within the profile.
 */
shortName: string,
/**
 * Costliest first.
 */
operators: Array<string>,
/**
 * Costliest first.
 */
configurations: Array<Configuration>,
/**
 * How many launches there are.
 */
launchCount: number,
/**
 * The sum of their durations.
 */
totalDurationNs: number | null,
/**
 * Of the time of all kernels.
 */
sharePct: number | null,
/**
 * Their mean duration.
 */
meanDurationNs: number | null,
/**
 * The shortest launch.
 */
minDurationNs: number | null,
/**
 * The longest launch.
 */
maxDurationNs: number | null,
/**
 * The sample standard deviation; `null` for one launch, or where the tool wrote only a summary.
 */
stdDevDurationNs: number | null, };

/**
 * One launch, or one row of a tool's summary that stands for many.
 */
export type Launch = {
/**
 * Its position in the profile, from 0.
 */
index: number,
/**
 * The kernel's readable name.
 */
name: string,
/**
 * The file's own spelling of the name.
 */
rawName: string,
/**
 * The name as the kernel table has it.
 */
shortName: string,
/**
 * The framework's operator that launched it.
 */
operator: string | null,
/**
 * The step that launched it.
 */
step: string | null,
/**
 * The part of the step that launched it.
 */
phase: Phase | null,
/**
 * Whether a graph launched it. It then has no operator or shapes of its own.
 */
isFromGraph: boolean,
/**
 * The code that launched it, outermost first.
 */
callPath: Array<CallerFrame>,
/**
 * The kind of work that its name tells.
 */
category: Category,
/**
 * The stream or queue that it ran on.
 */
stream: number | null,
/**
 * From the start of the profile's first launch.
 */
startNs: number | null,
/**
 * The mean, where `aggregateOf` is set.
 */
durationNs: number | null,
/**
 * Set where this record stands for many launches.
 */
aggregateOf: Aggregate | null,
/**
 * A theoretical occupancy that the vendor's tool wrote.
 */
recordedOccupancyPct: number | null,
/**
 * What came from an attached profile.
 */
borrowed: Borrowed | null,
/**
 * Ids that start with `derived.` are computed from the others.
 */
metrics: { [key in string]: MetricValue },
/**
 * Set where counters were matched to the launch by time.
 */
counters: CounterQuality | null,
/**
 * Its slice on the timeline of the Perfetto UI that shows it.
 */
sliceId: number | null,
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * In blocks.
 */
grid: [number, number, number] | null,
/**
 * In threads.
 */
block: [number, number, number] | null,
/**
 * As recorded; corrections go into `occupancy`.
 */
registersPerThread: number | null,
/**
 * AMD: the AGPRs of a work-item.
 */
accumRegisters: number | null,
/**
 * AMD: the SGPRs of a wavefront.
 */
scalarRegisters: number | null,
/**
 * Private memory: per work-item on AMD, per hardware thread on Intel.
 */
scratchBytes: number | null,
/**
 * Intel: per hardware thread.
 */
spillBytes: number | null,
/**
 * Static plus dynamic.
 */
sharedMemoryBytes: number | null,
/**
 * The part that the compiler fixes, where the profile has the split.
 */
staticSharedMemoryBytes: number | null,
/**
 * The part that the launch adds, where the profile has the split.
 */
dynamicSharedMemoryBytes: number | null,
/**
 * Spills and more, from a compiled file or a compiler's log.
 */
compiled: Compiled | null,
/**
 * `null` without an architecture or a block size.
 */
occupancy: Occupancy | null,
/**
 * What `occupancy()` takes to give the same result.
 */
occupancyConfig: OccupancyConfig | null,
/**
 * PyTorch's "est. achieved occupancy". It is no measurement, and is 0 above 48 KiB of shared memory.
 */
frameworkEstimatePct: number | null, };

/**
 * Leave out what is unknown.
 */
export type LaunchRow = {
/**
 * The kernel's name, mangled or not.
 */
name: string,
/**
 * The framework's operator that launched it, such as `aten::mm`.
 */
operator?: string,
/**
 * The GPU's number.
 */
gpu?: number,
/**
 * The stream or queue that it ran in.
 */
stream?: number,
/**
 * When it started, on a clock that all rows share.
 */
startNs?: number,
/**
 * How long it ran.
 */
durationNs?: number,
/**
 * In blocks.
 */
grid?: [number, number, number],
/**
 * In threads.
 */
block?: [number, number, number],
/**
 * As the tool recorded them.
 */
registersPerThread?: number,
/**
 * Static plus dynamic.
 */
sharedMemoryBytes?: number,
/**
 * In base units.
 */
metrics?: { [key in string]: MetricValue }, };

/**
 * Launches that another program has already read, as plain data.
 */
export type LaunchRows = {
/**
 * The GPU, by product or architecture. Without it, the user picks one.
 */
device?: string,
/**
 * One row for each launch.
 */
launches: Array<LaunchRow>, };

/**
 * How many blocks one resource leaves room for.
 */
export type LimitBar = {
/**
 * The resource.
 */
label: string,
/**
 * `null` where the kernel's use of the resource is unknown.
 */
blocks: number | null,
/**
 * The length, from 0 to 1.
 */
fraction: number,
/**
 * Whether it is what keeps occupancy from being higher.
 */
isLimiting: boolean, };

/**
 * A resource of the multiprocessor that blocks compete for.
 */
export type Limiter = "registers" | "scalarRegisters" | "sharedMemory" | "warps" | "blocks" | "barriers";

/**
 * The blocks per multiprocessor that each resource alone would allow; `null` is unlimited.
 */
export type Limits = {
/**
 * By the slots for resident warps.
 */
warps: number,
/**
 * By the register file.
 */
registers: number | null,
/**
 * By AMD's file of SGPRs.
 */
scalarRegisters: number | null,
/**
 * By shared memory.
 */
sharedMemory: number | null,
/**
 * By the slots for resident blocks.
 */
blocks: number | null,
/**
 * By the hardware barriers.
 */
barriers: number | null, };

/**
 * How a kernel of one run was found in the other.
 */
export type MatchedBy = "user" | "name" | "spelling" | "variant" | "onlyKernel";

/**
 * A figure that two kernels are compared by.
 */
export type Measure = "durationNs" | "registers" | "instructions" | "occupancyPct" | "findings" | "coalescingPct" | "bankConflictsPct" | "spilledBytes";

/**
 * The memory of the GPU whose peak is highest. Only what the framework's allocator holds is seen.
 */
export type Memory = {
/**
 * The GPU, as an index into the summary's `devices`.
 */
device: number | null,
/**
 * The most that tensors took at once; `null` in traces of 2021, which have only the changes.
 */
peakAllocatedBytes: number | null,
/**
 * For those traces, the most that was added since recording began.
 */
peakGrowthBytes: number | null,
/**
 * The most that the allocator had taken from the driver.
 */
peakReservedBytes: number | null,
/**
 * When the peak was, on the clock of `launch.startNs`.
 */
peakAtNs: number,
/**
 * What is live at the peak, by the operator that allocated it. The rows add up to the peak.
 */
heldBy: Array<Holder>,
/**
 * The same by module.
 */
heldByModule: Array<Holder>,
/**
 * The same by the user's Python function.
 */
heldByFunction: Array<Holder>,
/**
 * The level over time, thinned to a few hundred points that keep every peak.
 */
curve: Array<MemoryPoint>,
/**
 * The ticks for `position`'s time.
 */
xAxis: PlotAxis,
/**
 * The ticks for `position`'s bytes.
 */
yAxis: PlotAxis,
/**
 * The peak in words.
 */
sentence: string, };

/**
 * How much data a launch moved between the levels of memory.
 */
export type MemoryChart = {
/**
 * From the kernel outwards.
 */
links: Array<MemoryLink>,
/**
 * Which link is the busiest.
 */
sentence: string,
/**
 * How to read the figures.
 */
notes: Array<string>, };

/**
 * A kind of memory, and its traffic with the level that asks it for data.
 */
export type MemoryLink = {
/**
 * The level that asks; `null` for the kernel itself.
 */
from: MemoryUnit | null,
/**
 * The memory that is asked.
 */
to: MemoryUnit,
/**
 * Its name.
 */
label: string,
/**
 * The bytes that it delivered.
 */
readBytes: number | null,
/**
 * The bytes that it was given.
 */
writtenBytes: number | null,
/**
 * Both ways together.
 */
bytesPerSecond: number | null,
/**
 * Of the requests to a cache, those that it served itself.
 */
hitPct: number | null,
/**
 * Of the unit's peak.
 */
loadPct: number | null,
/**
 * Whether no other has a higher load.
 */
isBusiest: boolean,
/**
 * The traffic in words, such as "12 MiB read".
 */
traffic: Array<string>,
/**
 * The load and the hit rate in words.
 */
text: string, };

/**
 * The level of memory from one moment on.
 */
export type MemoryPoint = {
/**
 * On the clock of `launch.startNs`.
 */
atNs: number,
/**
 * What tensors take or, in traces of 2021, its growth.
 */
allocatedBytes: number,
/**
 * What the allocator has taken from the driver.
 */
reservedBytes: number | null,
/**
 * The time, the allocated bytes and the reserved bytes on the axes, each from 0 to 1.
 */
position: [number, number, number | null], };

/**
 * A kind of memory.
 */
export type MemoryUnit = "l1" | "shared" | "l2" | "dram" | "host" | "peer";

/**
 * One row of the table that sets two kernels side by side.
 */
export type MetricComparison = {
/**
 * What is compared.
 */
id: Measure,
/**
 * The same in words.
 */
label: string,
/**
 * The base's value.
 */
base: number | null,
/**
 * The new one's value.
 */
new: number | null,
/**
 * The base's value with its unit.
 */
baseText: string,
/**
 * The new one's value with its unit.
 */
newText: string,
/**
 * Which way the measure improves.
 */
better: Better,
/**
 * `null` where the two cannot be compared.
 */
winner: Winner | null,
/**
 * Why that way is better, or why there is no winner.
 */
note: string, };

/**
 * A number in base units (nanoseconds, bytes, hertz, percent), or text.
 */
export type MetricValue = number | string;

/**
 * An input that would lower the result if it were known.
 */
export type MissingInput = "registersPerThread" | "accumRegisters" | "scalarRegisters" | "sharedMemoryBytes" | "dynamicSharedMemoryBytes" | "barriers" | "warpSize";

/**
 * What a node of the call tree stands for.
 */
export type NodeKind = "annotation" | "module" | "function" | "operator" | "kernel" | "group";

export type ObjectRequest = { "free": { handle: Handle, } };

export type ObjectResponse = { "free": null };

/**
 * What is resident on one multiprocessor (SM, CU, WGP or Xe-core) when the grid is large enough.
 */
export type Occupancy = {
/**
 * The architecture that the figures are for.
 */
arch: string,
/**
 * The blocks that are resident at once.
 */
activeBlocks: number,
/**
 * The warps of those blocks.
 */
activeWarps: number,
/**
 * The multiprocessor's warp slots.
 */
maxWarps: number,
/**
 * The active warps as a percentage of the warp slots.
 */
occupancyPct: number,
/**
 * The blocks that each resource alone would allow.
 */
limits: Limits,
/**
 * Every resource tied for the lowest limit.
 */
limiters: Array<Limiter>,
/**
 * Why the kernel cannot launch.
 */
impossible: string | null,
/**
 * AMD: the figure that the compiler prints.
 */
wavesPerSimd: number | null,
/**
 * AMD: what each resource contributes to the compiler's figure.
 */
wavesPerSimdLimits: CompilerLimits | null,
/**
 * Needs a grid size and the device's number of units.
 */
grid: GridFit | null,
/**
 * Needs a cluster size, and the device's number of units or a recorded count.
 */
clusters: ClusterFit | null,
/**
 * The true occupancy may be lower, because the inputs in `missing` are unknown.
 */
isUpperBound: boolean,
/**
 * The unknown inputs that could lower the result.
 */
missing: Array<MissingInput>,
/**
 * Caveats about the architecture or the inputs.
 */
notes: Array<string>, };

/**
 * A kernel and where it runs. Give `arch` or `device`, and `blockSize`. `null` means unknown.
 */
export type OccupancyConfig = {
/**
 * An architecture, such as `sm_90`, `gfx942` or `xe-hpc`.
 */
arch?: string,
/**
 * A product or architecture name, which supplies `arch` and `units`.
 */
device?: string,
/**
 * Threads per block.
 */
blockSize?: number,
/**
 * VGPRs without AGPRs on AMD; the GRF count (default 128) on Intel.
 */
registersPerThread?: number | null,
/**
 * AMD: AGPRs per thread.
 */
accumRegisters?: number | null,
/**
 * AMD: SGPRs per wave, VCC included.
 */
scalarRegisters?: number | null,
/**
 * The static part, or all of it where the split is not known.
 */
sharedMemoryBytes?: number | null,
/**
 * The shared memory that the launch asks for, on top of the static part.
 */
dynamicSharedMemoryBytes?: number | null,
/**
 * Default 1 on NVIDIA and 0 on Intel.
 */
barriers?: number | null,
/**
 * The wave size on AMD; the sub-group size on Intel.
 */
warpSize?: number | null,
/**
 * NVIDIA: the preferred shared-memory carve-out; -1 is no preference.
 */
carveoutPct?: number,
/**
 * NVIDIA: the pool that the driver chose, to reproduce a recorded limit. Advice ignores it.
 */
configuredSharedMemoryBytes?: number,
/**
 * AMD RDNA: work-groups are placed on one CU rather than on a WGP.
 */
cuMode?: boolean,
/**
 * NVIDIA, from `sm_90`: the blocks of one cluster. 0 and 1 mean no clusters.
 */
clusterSize?: number,
/**
 * The clusters that fit on the GPU, as Nsight Compute or the driver reported it. It replaces our bound.
 */
activeClusters?: number,
/**
 * Blocks in the grid.
 */
gridSize?: number,
/**
 * The device's SMs, CUs or Xe-cores.
 */
units?: number, };

/**
 * One row of a CodeXL or RCP `.occupancy` file, as recorded. Sizes count work-items, and limits count per CU.
 */
export type OccupancyRecord = {
/**
 * Its index among all launches.
 */
launch: number,
/**
 * The host thread that launched the kernel.
 */
threadId: number,
/**
 * The kernel's name.
 */
kernelName: string,
/**
 * The GPU's name, such as `gfx900`.
 */
deviceName: string,
/**
 * The CUs of the GPU.
 */
computeUnits: number,
/**
 * The wavefronts that a CU can hold.
 */
maxWavesPerComputeUnit: number,
/**
 * The work-groups that a CU can hold.
 */
maxWorkGroupsPerComputeUnit: number,
/**
 * The most VGPRs that a kernel may use.
 */
maxVgprs: number,
/**
 * The most SGPRs that a kernel may use.
 */
maxSgprs: number,
/**
 * The most LDS that a work-group may use.
 */
maxLdsBytes: number,
/**
 * The VGPRs that the kernel uses.
 */
usedVgprs: number,
/**
 * The SGPRs that the kernel uses.
 */
usedSgprs: number,
/**
 * The LDS that a work-group uses.
 */
usedLdsBytes: number,
/**
 * The work-items in a wavefront.
 */
wavefrontSize: number,
/**
 * The work-items in a work-group.
 */
workGroupSize: number,
/**
 * The wavefronts in a work-group.
 */
wavesPerWorkGroup: number,
/**
 * The largest work-group that the GPU allows.
 */
maxWorkGroupSize: number,
/**
 * The wavefronts in that largest work-group.
 */
maxWavesPerWorkGroup: number,
/**
 * The work-items of the whole launch.
 */
globalWorkSize: number,
/**
 * The largest launch that the GPU allows.
 */
maxGlobalWorkSize: number,
/**
 * The wavefronts that the VGPRs leave room for.
 */
wavesLimitedByVgprs: number,
/**
 * The wavefronts that the SGPRs leave room for.
 */
wavesLimitedBySgprs: number,
/**
 * The wavefronts that the LDS leaves room for.
 */
wavesLimitedByLds: number,
/**
 * The wavefronts that the size of the work-group leaves room for.
 */
wavesLimitedByWorkGroup: number,
/**
 * `null` where the tool could not tell.
 */
occupancyPct: number | null,
/**
 * `null` in old files.
 */
graphicsIpVersion: number | null,
/**
 * The SIMDs in a CU.
 */
simdsPerComputeUnit: number,
/**
 * The 7 of gfx7: the IP version, or else what the device's name implies.
 */
generation: number | null, };

/**
 * One calculation as JSON to keep.
 */
export type OccupancyReport = {
/**
 * The version of this form.
 */
schemaVersion: number,
/**
 * The inputs.
 */
config: OccupancyConfig,
/**
 * What to change, and what it would bring.
 */
advice: Advice,
/**
 * The architecture that the figures are for.
 */
arch: string,
/**
 * The blocks that are resident at once.
 */
activeBlocks: number,
/**
 * The warps of those blocks.
 */
activeWarps: number,
/**
 * The multiprocessor's warp slots.
 */
maxWarps: number,
/**
 * The active warps as a percentage of the warp slots.
 */
occupancyPct: number,
/**
 * The blocks that each resource alone would allow.
 */
limits: Limits,
/**
 * Every resource tied for the lowest limit.
 */
limiters: Array<Limiter>,
/**
 * Why the kernel cannot launch.
 */
impossible: string | null,
/**
 * AMD: the figure that the compiler prints.
 */
wavesPerSimd: number | null,
/**
 * AMD: what each resource contributes to the compiler's figure.
 */
wavesPerSimdLimits: CompilerLimits | null,
/**
 * Needs a grid size and the device's number of units.
 */
grid: GridFit | null,
/**
 * Needs a cluster size, and the device's number of units or a recorded count.
 */
clusters: ClusterFit | null,
/**
 * The true occupancy may be lower, because the inputs in `missing` are unknown.
 */
isUpperBound: boolean,
/**
 * The unknown inputs that could lower the result.
 */
missing: Array<MissingInput>,
/**
 * Caveats about the architecture or the inputs.
 */
notes: Array<string>, };

/**
 * A host thread of a CodeXL or RCP file.
 */
export type OccupancyThread = {
/**
 * The id that the file gives it.
 */
threadId: number,
/**
 * How many kernels it launched.
 */
recordCount: number, };

/**
 * One calculation, with all that it takes to draw it.
 */
export type OccupancyView = {
/**
 * The inputs.
 */
config: OccupancyConfig,
/**
 * The occupancy.
 */
result: Occupancy,
/**
 * What to change, and what it would bring.
 */
advice: Advice,
/**
 * Ours, and beside it the framework's or the compiler's.
 */
figures: Array<Fact>,
/**
 * Why a figure beside ours differs.
 */
explanation: string | null,
/**
 * The heading of the bars.
 */
barsTitle: string,
/**
 * One bar for each resource.
 */
bars: Array<LimitBar>, };

/**
 * A kind of kernel to compare alone.
 */
export type Only = "compute";

/**
 * How often an opcode ran.
 */
export type OpcodeCount = {
/**
 * Such as `FFMA`.
 */
opcode: string,
/**
 * Counted once per warp.
 */
executed: number, };

/**
 * The most that a GPU can do in one data type.
 */
export type OperatorRoof = {
/**
 * The type and its peak.
 */
label: string,
/**
 * The start, the corner and the end of the roof.
 */
line: [[number, number], [number, number], [number, number]], };

/**
 * The rows of `shapes()` that have arithmetic, on a roofline. Positions run from 0 to 1, rightwards and upwards.
 */
export type OperatorRoofline = {
/**
 * Arithmetic per byte.
 */
xAxis: PlotAxis,
/**
 * Arithmetic per second.
 */
yAxis: PlotAxis,
/**
 * One for each data type whose peak is known.
 */
roofs: Array<OperatorRoof>,
/**
 * For each point: the index of its row, its position, its time relative to the costliest, and its text.
 */
points: Array<[number, [number, number], number, string]>, };

/**
 * A GPU that is far from the median.
 */
export type Outlier = {
/**
 * Its rank, where the profile says.
 */
rank: number | null,
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * Its figure.
 */
ns: number, };

/**
 * What the views show and offer around an open profile.
 */
export type Outline = { summary: Summary,
/**
 * The id and the name of each terminology.
 */
terminologies: Array<[string, string]>,
/**
 * The GPUs that the user may choose from. `null` if the profile says which GPU ran it.
 */
gpus: Array<DeviceEntry> | null,
/**
 * The id and the prompt of each section that has a prompt for an analysis provider.
 */
prompts: Array<[string, string]>,
/**
 * Whether the profile has allocations.
 */
hasMemory: boolean, };

/**
 * The first thing shown of a profile: where the time went, and what to fix.
 */
export type Overview = {
/**
 * How busy the GPUs were.
 */
sentence: string,
/**
 * Empty where the profile has no timeline.
 */
gpus: Array<GpuTime>,
/**
 * The two parts of the kernel time, overlapped or not; `null` without durations.
 */
computeNs: number | null,
/**
 * The time of the collectives; `null` without durations.
 */
communicationNs: number | null,
/**
 * The costliest, most time first.
 */
kernels: Array<Cost>,
/**
 * The operators that launched the most kernel time, costliest first.
 */
operators: Array<Cost>,
/**
 * What to fix, most time at stake first.
 */
findings: Array<Finding>,
/**
 * What to make of the list of findings, and what would add to it.
 */
findingsNote: string,
/**
 * The steps, with the steady one in parts.
 */
steps: RunSteps,
/**
 * Why the GPUs were idle.
 */
idle: Array<IdleRow>,
/**
 * What the profile lacks, and how to record it.
 */
hints: Array<Hint>, };

/**
 * One of a GPU's two peaks.
 */
export type PeakLimit = "compute" | "memory";

/**
 * Dense matrix rates of a whole board in TFLOP/s, for the types that a product has no other field for.
 */
export type Peaks = {
/**
 * Needed only where matrix units do single precision faster than `fp32Tflops`.
 */
fp32: number | null,
/**
 * The rate for TF32.
 */
tf32: number | null,
/**
 * The rate for bfloat16.
 */
bf16: number | null,
/**
 * The rate for FP8.
 */
fp8: number | null,
/**
 * Where these figures come from.
 */
source: string | null,
/**
 * The types whose figure nobody has confirmed against a source.
 */
unchecked: Array<DataType>, };

/**
 * A part of a training step.
 */
export type Phase = "forward" | "backward" | "optimizer";

/**
 * One axis of a plot.
 */
export type PlotAxis = {
/**
 * What it measures.
 */
label: string,
/**
 * Each tick's position, from 0 to 1, and its text.
 */
ticks: Array<[number, string]>, };

/**
 * One row of "this kernel on other GPUs".
 */
export type PortedKernel = {
/**
 * The product's name.
 */
device: string,
/**
 * The kernel's occupancy on that product.
 */
occupancy: Occupancy,
/**
 * Such as "50%", or "≤ 50%" for an upper bound.
 */
occupancyText: string,
/**
 * In the words of that GPU's vendor.
 */
limiterText: string,
/**
 * How many times the grid fills that GPU, if that is known.
 */
wavesText: string | null, };

/**
 * The costliest kernels, with only those figures that nothing read or chosen later can change.
 */
export type Preview = { headline: string, table: TextTable, };

/**
 * A GPU as sold. Figures are for the whole board at reference clocks.
 */
export type Product = {
/**
 * The name that its driver reports.
 */
name: string,
/**
 * The name of its architecture, such as `sm_90`.
 */
arch: string,
/**
 * SMs, CUs or Xe-cores.
 */
units: number,
/**
 * Set where the board appears to programs as several devices.
 */
dies: number | null,
/**
 * The highest clock rate.
 */
boostMhz: number | null,
/**
 * The peak bandwidth of its memory.
 */
bandwidthGbPerSecond: number | null,
/**
 * The peak single-precision rate.
 */
fp32Tflops: number | null,
/**
 * The peak double-precision rate.
 */
fp64Tflops: number | null,
/**
 * Dense, with FP32 accumulation.
 */
fp16TensorTflops: number | null,
/**
 * Dense matrix rates for other data types.
 */
peaks?: Peaks,
/**
 * Where the figures come from.
 */
source: string | null,
/**
 * A caveat about the figures.
 */
note: string | null, };

export type ProfileRequest = { "ask": { profile: Handle, question: Question, } }
  | { "outline": { profile: Handle, } }
  | { "restoreRegistry": { state: string, } }
  | { "attach": { profile: Handle, other: Handle, } }
  | { "setBaseline": { profile: Handle, baseline?: Handle | null, } }
  | { "compare": { base: Handle, next: Handle, options: CompareOptions, } }
  | { "comparisonReport": { base: Handle, next: Handle, options: CompareOptions, format: ComparisonFormat, } }
  | { "compareKernels": { base: Handle, next: Handle, options: KernelPairOptions, } }
  | { "kernelComparisonReport": { base: Handle, next: Handle, options: KernelPairOptions, format: ComparisonFormat, } }
  | { "pack": { profile: Handle, summarise?: boolean | null, } };

export type ProfileResponse = { "ask": Answer }
  | { "outline": Outline }
  | { "restoreRegistry": Handle }
  | { "attach": Attachment }
  | { "setBaseline": null }
  | { "compare": Comparison }
  | { "comparisonReport": string }
  | { "compareKernels": KernelComparison }
  | { "kernelComparisonReport": string }
  | { "pack": Uint8Array | null };

export type ProgramResult = { isSuccess: boolean,
/**
 * The end of what it wrote to standard output and standard error.
 */
output: string, };

export type Question = { "summary": Record<symbol, never> }
  | { "kernels": { query: KernelQuery, } }
  | { "table": { query: TableQuery, } }
  | { "launch": { launch: number, } }
  | { "sections": { launch: number, options: SectionOptions, } }
  | { "details": { subject: Subject, options: SectionOptions, } }
  | { "detailsInPart": { subject: Subject, options: SectionOptions, part: KernelQuery, } }
  | { "overview": { terminology?: string | null, } }
  | { "findings": { options: FindingOptions, } }
  | { "roofline": { launch: number, } }
  | { "memoryChart": { launch: number, } }
  | { "toolAdvice": { launch: number, } }
  | { "source": { launch: number, } }
  | { "sourcePage": { launch: number, choice: SourceChoice, } }
  | { "instructions": { launch: number, choice: SourceChoice, line?: number | null, } }
  | { "wantedSources": { launch: number, paths: Array<string>, } }
  | { "addSources": { files: Array<SuppliedSource>, } }
  | { "report": { options: ReportOptions, } }
  | { "steps": { scope: Scope, } }
  | { "breakdown": { by: Breakdown, scope: Scope, } }
  | { "kernelsOfRow": { by: Breakdown, name: string, scope: Scope, } }
  | { "callTree": { options: TreeOptions, scope: Scope, } }
  | { "kernelsOfNode": { node: number, options: TreeOptions, scope: Scope, } }
  | { "callers": { kernel: number, scope: Scope, } }
  | { "idle": { scope: Scope, } }
  | { "shapes": { scope: Scope, } }
  | { "operatorRoofline": { scope: Scope, } }
  | { "collectives": { scope: Scope, } }
  | { "ranks": { scope: Scope, } }
  | { "heatMap": { figure: RankFigure, } }
  | { "memory": { scope: Scope, } }
  | { "strip": { scope: Scope, } }
  | { "textTable": { table: TableId, scope: Scope, } }
  | { "setLibraries": { libraries: Array<string>, } }
  | { "occupancyThreads": Record<symbol, never> }
  | { "occupancyRecord": { threadId: number, index: number, } }
  | { "launchOfSlice": { sliceId: number, } }
  | { "relativeNs": { timestampNs: string, } }
  | { "setDevice": { device: string, } }
  | { "baselineKernels": Record<symbol, never> }
  | { "pairWithBaseline": { baseKernel: number, kernel: number, } }
  | { "unpairFromBaseline": { kernel: number, } }
  | { "baselineComparison": { terminology?: string | null, } }
  | { "changedTree": Record<symbol, never> }
  | { "baselineReport": { options: CompareOptions, format: ComparisonFormat, } };

/**
 * A part of a GPU's time, by which ranks are compared.
 */
export type RankFigure = "total" | "compute" | "communication" | "idle";

/**
 * How to read the traces of a job's ranks.
 */
export type RankReading = "inTurn" | "inThreads" | "summarised";

/**
 * One GPU's part in the waiting.
 */
export type RankRow = {
/**
 * Its rank, where the profile says.
 */
rank: number | null,
/**
 * An index into the summary's `devices`.
 */
device: number,
/**
 * In how many collectives it arrived last.
 */
timesLast: number,
/**
 * How long it waited for others.
 */
waitedNs: number,
/**
 * How long the others waited for it, added up over them.
 */
causedWaitNs: number, };

/**
 * Who waits for whom in the collectives.
 */
export type Ranks = {
/**
 * The rank that causes the most waiting; `null` where that is unknown.
 */
straggler: number | null,
/**
 * Its GPU as an index into the summary's `devices`, which is known even where ranks are not.
 */
stragglerDevice: number | null,
/**
 * How many collectives were found on all GPUs. The first is left out, as it absorbs the profilers' start.
 */
matchedCollectives: number,
/**
 * In order of rank. It is empty where no collective was matched.
 */
ranks: Array<RankRow>,
/**
 * How each part of the time is spread over the GPUs. It is empty with fewer than four.
 */
spread: Array<Spread>,
/**
 * The straggler, and what it was doing, in words.
 */
sentence: string | null,
/**
 * Set where ranks of the job are missing, so that the true straggler may be one of them.
 */
warning: string | null, };

export type ReadingRequest = { "beginFiles": { registry?: Handle | null, detail?: Detail | null, device?: string | null, } }
  | { "beginPerfetto": { fromFile?: Handle | null, registry?: Handle | null, } }
  | { "beginFile": { reading: Handle, name?: string | null, seekableBytes?: number | null, } }
  | { "feed": { reading: Handle, bytes: Attached, } }
  | { "planParts": { reading: Handle, fedBytes: number, } }
  | { "readPart": { bytes: Attached, detail?: Detail | null, } }
  | { "joinPart": { reading: Handle, packed: Attached, } }
  | { "isGzip": { reading: Handle, } }
  | { "beginInflating": Record<symbol, never> }
  | { "inflate": { inflater: Handle, bytes: Attached, mostBytes: number, } }
  | { "joinInflated": { reading: Handle, stepBytes: number, pieces: Array<Attached>, isWhole: boolean, } }
  | { "preview": { reading: Handle, } }
  | { "endFile": { reading: Handle, } }
  | { "nextQuery": { reading: Handle, } }
  | { "answerQuery": { reading: Handle, columns: Array<SqlColumn>, } }
  | { "refuseQuery": { reading: Handle, cause: string, } }
  | { "finish": { reading: Handle, registry?: Handle | null, device?: string | null, } }
  | { "openRows": { rows: LaunchRows, registry?: Handle | null, device?: string | null, } }
  | { "perfettoProbes": Record<symbol, never> };

export type ReadingResponse = { "beginFiles": Handle }
  | { "beginPerfetto": Handle }
  | { "beginFile": null }
  | { "feed": boolean }
  | { "planParts": Array<FilePart> }
  | { "readPart": Uint8Array | null }
  | { "joinPart": number }
  | { "isGzip": boolean }
  | { "beginInflating": Handle }
  | { "inflate": InflatedStep | null }
  | { "joinInflated": boolean }
  | { "preview": Preview | null }
  | { "endFile": Uint8Array | null }
  | { "nextQuery": SqlQuery | null }
  | { "answerQuery": null }
  | { "refuseQuery": null }
  | { "finish": Handle }
  | { "openRows": Handle }
  | { "perfettoProbes": Array<string> };

export type RegistryRequest = { "create": { isBuiltin: boolean, } }
  | { "state": { registry: Handle, } }
  | { "registerSection": { registry: Handle, section: string, } }
  | { "rewordSection": { registry: Handle, section: string, } }
  | { "sections": { registry: Handle, } }
  | { "launchMetrics": { registry: Handle, } }
  | { "counterMetrics": { registry: Handle, } }
  | { "counterAggregations": { registry: Handle, } }
  | { "systemPrompt": { registry: Handle, title: string, } }
  | { "registerWellKnownMetric": { registry: Handle, role: string, ids: Array<string>, } }
  | { "wellKnownMetricIds": { registry: Handle, role: string, } }
  | { "wellKnownMetricId": { registry: Handle, role: string, available: Array<string>, } }
  | { "registerTerminology": { registry: Handle, id: string, terminology: Terminology, } }
  | { "terminologies": { registry: Handle, } }
  | { "isTableVisible": { table: TableData, available: Array<string>, } };

export type RegistryResponse = { "create": Handle }
  | { "state": RegistryState }
  | { "registerSection": boolean }
  | { "rewordSection": null }
  | { "sections": Array<SectionData> }
  | { "launchMetrics": Array<string> }
  | { "counterMetrics": Array<string> }
  | { "counterAggregations": Array<[string, Aggregation]> }
  | { "systemPrompt": string | null }
  | { "registerWellKnownMetric": null }
  | { "wellKnownMetricIds": Array<string> }
  | { "wellKnownMetricId": string | null }
  | { "registerTerminology": null }
  | { "terminologies": Array<[string, Terminology]> }
  | { "isTableVisible": boolean };

export type RegistryState = object;

/**
 * A warning in the tool's own words.
 */
export type Remark = {
/**
 * What the tool found.
 */
description: string,
/**
 * What that may cost.
 */
impact: string,
/**
 * What the tool advises.
 */
suggestion: string | null, };

/**
 * It opens as a profile, and serves as the base of a comparison.
 */
export type Report = {
/**
 * The version of this form.
 */
schemaVersion: number,
/**
 * The format, the GPUs, the totals and the warnings.
 */
summary: Summary,
/**
 * Where the time went, and what to fix.
 */
overview: Overview,
/**
 * From a trueno-explain report.
 */
staticEstimate: StaticEstimate | null,
/**
 * The kernels, with each configuration pooled over the GPUs of its model.
 */
kernels: Array<KernelTotals>,
/**
 * Why the run is slow, and where in its code.
 */
answers: RunAnswers, };

/**
 * The form of a report.
 */
export type ReportFormat = "text" | "json" | "markdown" | "csv" | "html";

/**
 * How to write the report on a profile.
 */
export type ReportOptions = {
/**
 * Default: `text`.
 */
format?: ReportFormat,
/**
 * Which kernels to list. Default: all.
 */
kernels?: KernelQuery,
/**
 * An id such as `hip`. Default: that of the GPU's vendor.
 */
terminology?: string,
/**
 * Writes only this table, with all its rows. JSON has them all, so it takes none. Default for CSV: the kernels.
 */
table?: TableId,
/**
 * Reports on this launch in full, in place of the run. With `source` or `metrics`, it is the launch that they are for.
 */
launch?: number,
/**
 * Writes the costliest source lines, with their code, of `launch` or else of a typical launch of each kernel.
 */
source?: boolean,
/**
 * Writes the metrics whose ids contain one of these, in which `*` stands for anything, for the same launches.
 */
metrics?: Array<string>, };

export type ReportRequest = { "occupancy": { config: OccupancyConfig, words: Words, asJson: boolean, } }
  | { "chart": { config: OccupancyConfig, words: Words, title?: string | null, } }
  | { "devices": { devices: Array<string>, query: string, asJson: boolean, } };

export type ReportResponse = { "occupancy": string }
  | { "chart": string }
  | { "devices": string };

/**
 * What became of one kernel on one target, from one build to the next.
 */
export type ResourceChange = {
/**
 * The kernel's short name, with the base's if that differs.
 */
label: string,
/**
 * Such as `sm_90a`.
 */
target: string,
/**
 * The id of its configuration in the base and in the new build; `null` in one that lacks it.
 */
configurations: [number | null, number | null],
/**
 * The blocks that fit on one multiprocessor, before and after.
 */
blocks: [number, number] | null,
/**
 * The threads per block that `blocks` is for.
 */
blockSizes: [number, number] | null,
/**
 * Whether fewer warps fit than before.
 */
losesBlock: boolean,
/**
 * Whether it spills more or, where the file does not tell spills, has a larger stack.
 */
spillsMore: boolean,
/**
 * The result in a few words, such as "loses a block".
 */
statusText: string,
/**
 * What changed, such as "registers 64 → 72".
 */
explanation: string, };

export type ResponseBody = { "text": string }
  | { "file": string };

/**
 * A kernel's arithmetic rate against the most that its memory traffic and the GPU allow.
 */
export type Roofline = {
/**
 * The memory whose traffic is plotted: `DRAM`, `L2` or `L1`.
 */
level: string,
/**
 * The bandwidth of that memory.
 */
peakBytesPerSecond: number,
/**
 * One for each precision that the kernel uses.
 */
series: Array<RooflineSeries>,
/**
 * What the plot leaves out.
 */
note: string,
/**
 * Arithmetic per byte.
 */
xAxis: PlotAxis,
/**
 * Arithmetic per second.
 */
yAxis: PlotAxis,
/**
 * The same plot for each cache whose traffic was recorded.
 */
caches: Array<Roofline>, };

/**
 * One precision. Positions run from 0 to 1, rightwards and upwards.
 */
export type RooflineSeries = {
/**
 * The precision, such as `FP32` or `Tensor BF16`.
 */
label: string,
/**
 * The rate that the kernel reaches.
 */
flopsPerSecond: number,
/**
 * The most that the GPU can do.
 */
peakFlopsPerSecond: number,
/**
 * The arithmetic for each byte of that memory's traffic.
 */
flopsPerByte: number,
/**
 * The figures in words.
 */
sentence: string,
/**
 * Where the kernel lies.
 */
point: [number, number],
/**
 * The start, the corner and the end of the roof.
 */
roof: [[number, number], [number, number], [number, number]], };

/**
 * The kernel time of one module, function or operator, on the comparison's basis.
 */
export type RowChange = {
/**
 * A row for the remainder has its name in round brackets.
 */
name: string,
/**
 * Its time in the base, which is 0 if it is new.
 */
baseNs: number,
/**
 * Its time in the new run, which is 0 if it is gone.
 */
newNs: number,
/**
 * New minus base.
 */
deltaNs: number, };

/**
 * One metric of a table.
 */
export type RowData = {
/**
 * The metric that the row shows.
 */
id: string,
/**
 * What the row is called. Without a label, the id is shown.
 */
label: TextData,
/**
 * The unit of the metric's values, such as `byte` or `nsecond`.
 */
unit: TextData,
/**
 * Whether the table needs this row. By default it does not.
 */
importance?: Importance,
/**
 * For a counter that is sampled over time: how its samples become one value.
 */
aggregation?: Aggregation, };

/**
 * One metric of one launch, ready to draw.
 */
export type RowView = {
/**
 * The metric's id.
 */
id: string,
/**
 * What the row is called, in the chosen terminology.
 */
label: string,
/**
 * In `unit`; `null` where the profile lacks it.
 */
value: MetricValue | null,
/**
 * The unit of `value`, after any scaling.
 */
unit: string,
/**
 * The value without its unit, or `n/a`.
 */
text: string,
/**
 * Where the value comes from; `null` if there is none.
 */
origin: ValueOrigin | null,
/**
 * Our own figure, in `unit`, where it differs from the recorded one.
 */
computedText: string | null,
/**
 * A remark on the value, such as why our figure differs.
 */
note: string | null,
/**
 * The difference from the baseline launch, if one was chosen.
 */
baseline: Difference | null, };

/**
 * The kind of a finding.
 */
export type Rule = "bottleneck" | "small-grid" | "tail" | "partial-warp" | "occupancy-cliff" | "low-occupancy" | "spills" | "achieved-occupancy" | "uncoalesced" | "bank-conflicts" | "divergence" | "fp64" | "issue-slots" | "stall" | "tiny-kernels" | "launch-gaps" | "idle" | "copies" | "exposed-communication" | "lagging-rank" | "data-loader" | "synchronize" | "allocation" | "blocked" | "elementwise-chains" | "unfused-attention" | "unfused-optimizer" | "channels-last" | "single-precision" | "alignment" | "tool-warning";

/**
 * Every answer about a run, as a JSON report has them.
 */
export type RunAnswers = {
/**
 * The steps, and the steady one.
 */
steps: RunSteps,
/**
 * Kernel time by phase, annotation, module, function, operator and category.
 */
breakdowns: { [key in Breakdown]?: Array<BreakdownRow> },
/**
 * Why the GPUs were idle.
 */
idle: Array<IdleRow>,
/**
 * Each operator and shape against the GPU's peaks.
 */
shapes: Array<ShapeRow>,
/**
 * The collectives by kind and size.
 */
collectives: Array<CollectiveRow>,
/**
 * Which rank the others wait for.
 */
ranks: Ranks,
/**
 * `null` where allocations were not recorded.
 */
memory: Memory | null, };

/**
 * One file of a run.
 */
export type RunFile = {
/**
 * For messages, and to tell apart files of the same layout.
 */
name: string,
/**
 * `null` for standard input.
 */
path: string | null,
/**
 * `null` for a pipe, which can be read only once.
 */
size: number | null, };

/**
 * One of two compared runs.
 */
export type RunSide = {
/**
 * What the option `names` calls it.
 */
name: string | null,
/**
 * Its GPUs, kernels and time in one line.
 */
headline: string, };

/**
 * The steps of a run.
 */
export type RunSteps = {
/**
 * In order. It is empty for a profile with neither steps nor annotations.
 */
steps: Array<StepRow>,
/**
 * The profiler marked no steps, so these are the program's outermost annotations.
 */
areAnnotations: boolean,
/**
 * The median of the usual steps.
 */
steady: StepRow | null,
/**
 * The time that the usual steps' arithmetic would take at the GPU's peaks, as a share of their whole time. It is
 * `null` without shapes, or if any of that arithmetic has no known peak.
 */
peakPct: number | null,
/**
 * The steady step in words.
 */
sentence: string | null, };

/**
 * The number format of the factor that a block of narrow values shares.
 */
export type ScaleType = "E8M0" | "E4M3" | "E5M3";

/**
 * Narrows a question to a part of the run. With nothing set, it is about the whole profile.
 */
export type Scope = {
/**
 * Only the work that this step launched.
 */
step?: StepChoice,
/**
 * Only the GPUs of this rank.
 */
rank?: number,
/**
 * Only this GPU, as an index into the summary's `devices`.
 */
device?: number,
/**
 * Only this time, on the clock of `launch.startNs`. A launch that overlaps it counts whole.
 */
rangeNs?: [number, number], };

/**
 * A group of metrics. The shape is that of Perfetto's compute plugin.
 */
export type SectionData = {
/**
 * Unique within a registry, such as `example.Traffic`.
 */
id: string,
/**
 * The heading. It may hold placeholders such as `{warp.title}`.
 */
title: string,
/**
 * Sections are shown in ascending order, and those without one come last.
 */
order?: number,
/**
 * Whether it starts closed.
 */
collapsedByDefault?: boolean,
/**
 * Instructions for a host that has a language model explain the section. warplens only stores them.
 */
analysisPrompt?: string,
/**
 * Ids of a launch's arguments.
 */
launchMetrics: Array<string>,
/**
 * Ids of hardware counters.
 */
counterMetrics: Array<string>,
/**
 * Its tables, in the order that they are shown.
 */
tables: Array<TableData>, };

/**
 * How to show the sections of a launch.
 */
export type SectionOptions = {
/**
 * An id such as `hip`. Default: that of the GPU's vendor.
 */
terminology?: string,
/**
 * Scales units for reading. Default: true.
 */
humanize?: boolean,
/**
 * The index of a launch to show differences from.
 */
baseline?: number,
/**
 * The row that the details are compared with, as a whole. Default: the launch of `baseline`.
 */
pinned?: Subject, };

/**
 * A section with one launch's values, ready to draw.
 */
export type SectionView = {
/**
 * The id of its declaration.
 */
id: string,
/**
 * The heading, in the chosen terminology.
 */
title: string,
/**
 * Whether it starts closed.
 */
collapsedByDefault: boolean,
/**
 * The tables whose required rows have data.
 */
tables: Array<TableView>, };

/**
 * One operator with one shape and type. Each pair is the base's figure and the new run's.
 */
export type ShapeChange = {
/**
 * Such as `aten::mm`.
 */
operator: string,
/**
 * The sizes of its inputs.
 */
shapes: Array<Array<number>>,
/**
 * The type of its main input.
 */
dtype: string | null,
/**
 * The kernel time of one call.
 */
nsPerCall: [number, number],
/**
 * `null` for an operator that only streams through memory.
 */
flopsPerSecond: [number, number] | null,
/**
 * Each input and output counted once.
 */
bytesPerSecond: [number, number] | null,
/**
 * The change of the time of all its calls, on the comparison's basis.
 */
deltaNs: number, };

/**
 * All calls of one operator with one shape. Rates are over the time of all kernels that those calls launched.
 */
export type ShapeRow = {
/**
 * Such as `aten::mm`.
 */
operator: string,
/**
 * The sizes of its main inputs.
 */
shapes: Array<Array<number>>,
/**
 * The type of its main input, as the framework writes it.
 */
dtype: string | null,
/**
 * The type that the peak is for. A `float` may be multiplied as TF32.
 */
dataType: DataType | null,
/**
 * How often it was called.
 */
calls: number,
/**
 * `null` for an operator that only streams through memory.
 */
flopsPerCall: number | null,
/**
 * Each input and output counted once, so a lower bound.
 */
bytesPerCall: number | null,
/**
 * The time of its kernels.
 */
totalDurationNs: number,
/**
 * The arithmetic rate that it reaches.
 */
flopsPerSecond: number | null,
/**
 * The memory rate that it reaches. Caches can push this past the peak.
 */
bytesPerSecond: number | null,
/**
 * The GPU's dense peak for the data type; `null` where we know none.
 */
peakFlopsPerSecond: number | null,
/**
 * Whether nobody has confirmed that peak against a source.
 */
isPeakUnchecked: boolean,
/**
 * The GPU's memory bandwidth.
 */
peakBytesPerSecond: number | null,
/**
 * Its share of whichever peak it is nearer to; `null` without the peaks.
 */
peakPct: number | null,
/**
 * Which peak that is.
 */
limit: PeakLimit | null,
/**
 * The id of the kernel that takes most of its time, as in `kernels()`.
 */
kernel: number | null, };

/**
 * What the user has chosen in the Source view. What this launch does not have is ignored.
 */
export type SourceChoice = {
/**
 * Default: samples.
 */
measure?: SourceMeasure,
/**
 * A path. Default: that of the line with the most of the measure.
 */
file?: string,
/**
 * Leaves the figures of inlined code in the toolkit's headers.
 */
isInnermost?: boolean, };

/**
 * One machine instruction.
 */
export type SourceInstruction = {
/**
 * 0 in the kernel, and a higher number in each function that it calls.
 */
function: number,
/**
 * Bytes from the start of its function.
 */
offset: number,
/**
 * Its line, and then the calls that it was inlined at, from the innermost outwards.
 */
chain: Array<SourcePlace>,
/**
 * Its text, from an exported source page. A report alone gives only the names of a few common instructions.
 */
assembly: string | null,
/**
 * The PTX that it was compiled from.
 */
ptx: string | null,
/**
 * The memory that it touches: `global`, `local` or `shared`. One that copies has two.
 */
spaces: Array<string>,
/**
 * `load`, `store`, or both for an atomic one or a copy.
 */
directions: Array<string>,
/**
 * The width of each thread's access.
 */
accessBits: number | null,
/**
 * How often a warp was found there.
 */
samples: number | null,
/**
 * Counted once per warp.
 */
instructionsExecuted: number | null,
/**
 * The same for each active thread.
 */
threadInstructionsExecuted: number | null,
/**
 * The first of `stalls`.
 */
topStall: string | null,
/**
 * Samples by Nsight's name for the reason, such as `long_scoreboard`, the most first.
 */
stalls: { [key in string]: number },
/**
 * Sectors of global memory that contiguous access would not have needed.
 */
excessiveSectors: number | null,
/**
 * Passes through shared memory that bank conflicts added.
 */
excessiveSharedWavefronts: number | null,
/**
 * Sectors of spills and of arrays in private memory.
 */
localSectors: number | null, };

/**
 * A source line, with the sums of its instructions.
 */
export type SourceLine = {
/**
 * The path that the compiler saw, with forward slashes.
 */
file: string,
/**
 * It counts from 1.
 */
line: number,
/**
 * How often a warp was found there.
 */
samples: number | null,
/**
 * Counted once per warp.
 */
instructionsExecuted: number | null,
/**
 * The same for each active thread.
 */
threadInstructionsExecuted: number | null,
/**
 * The first of `stalls`.
 */
topStall: string | null,
/**
 * Samples by Nsight's name for the reason, such as `long_scoreboard`, the most first.
 */
stalls: { [key in string]: number },
/**
 * Sectors of global memory that contiguous access would not have needed.
 */
excessiveSectors: number | null,
/**
 * Passes through shared memory that bank conflicts added.
 */
excessiveSharedWavefronts: number | null,
/**
 * Sectors of spills and of arrays in private memory.
 */
localSectors: number | null, };

/**
 * A figure that lines are measured by.
 */
export type SourceMeasure = "samples" | "instructionsExecuted" | "excessiveSectors" | "excessiveSharedWavefronts" | "localSectors";

/**
 * One source file of a launch.
 */
export type SourcePage = {
/**
 * Those of which the launch has any, with their titles.
 */
measures: Array<[SourceMeasure, string]>, measure: SourceMeasure,
/**
 * Each path, and its name with its share of the measure. The largest share is first.
 */
files: Array<[string, string]>,
/**
 * `null` if no instruction has a line.
 */
file: string | null, text: string | null,
/**
 * Set if the user may supply the text, and says why to.
 */
requestForText: string | null,
/**
 * `python` or `cpp`.
 */
language: string,
/**
 * The number of the line behind each row of `table`, ascending.
 */
lines: Array<number>,
/**
 * Its bars are relative to the costliest line of any file.
 */
table: TextTable,
/**
 * Of all files.
 */
costliest: Array<CostlyLine>,
/**
 * The number of this file's costliest line.
 */
costliestHere: number | null, hasUnplaced: boolean,
/**
 * Whether any code was inlined from the toolkit's headers.
 */
hasToolkitCode: boolean,
/**
 * The opcodes that ran most, in a sentence.
 */
opcodes: string | null, };

/**
 * A line of a source file.
 */
export type SourcePlace = {
/**
 * The path that the compiler saw, with forward slashes.
 */
file: string,
/**
 * It counts from 1.
 */
line: number, };

/**
 * A source file of a kernel.
 */
export type SourceText = {
/**
 * The path that the compiler saw, with forward slashes.
 */
file: string,
/**
 * Whether it comes with the compiler.
 */
isToolkit: boolean,
/**
 * `null` unless the report embeds it or it has been added.
 */
text: string | null, };

/**
 * One part of a bar.
 */
export type SplitPart = {
/**
 * A phase's name, or `compute`, `communication`, `copy` or `idle`.
 */
kind: string,
/**
 * For idle time, its cause.
 */
cause: IdleCause | null,
/**
 * The same in words.
 */
label: string,
/**
 * Its length.
 */
ns: number,
/**
 * Its share of the bar, from 0 to 1.
 */
fraction: number,
/**
 * Its length and share in words.
 */
text: string, };

/**
 * How one figure is spread over the GPUs.
 */
export type Spread = {
/**
 * Which time this is about.
 */
figure: RankFigure,
/**
 * Whether a GPU's figure is its mean over the steady steps. Otherwise it is that of the whole recording.
 */
isPerStep: boolean,
/**
 * That of the GPU with least.
 */
lowestNs: number,
/**
 * That of the median GPU.
 */
medianNs: number,
/**
 * That of the GPU with most.
 */
highestNs: number,
/**
 * In order of rank.
 */
outliers: Array<Outlier>, };

/**
 * One column of a query's result. `NULL` is the lowest integer, NaN, or an index past the end of `texts`.
 */
export type SqlColumn = { "integers": Attached }
  | { "reals": Attached }
  | { "texts": { texts: Array<string>, indexes: Attached, } };

/**
 * A query for the host to run.
 */
export type SqlQuery = {
/**
 * One `SELECT` statement.
 */
sql: string,
/**
 * In the order of the result's columns.
 */
columns: Array<ColumnKind>, };

/**
 * What a tool made of a kernel's code, without compiling or running it. The arithmetic is that tool's, in 32 bits.
 */
export type StaticEstimate = {
/**
 * The virtual registers that the code declares.
 */
registers: number,
/**
 * The instructions in the kernel's text.
 */
instructions: number,
/**
 * The tool's guess at the occupancy.
 */
occupancyPct: number | null,
/**
 * The tool's guess at how much of the global access is coalesced.
 */
coalescingPct: number | null,
/**
 * The tool's warnings.
 */
remarks: Array<Remark>, };

/**
 * What became of a kernel's time, or of the time of all kernels.
 */
export type Status = "slower" | "faster" | "moreLaunches" | "fewerLaunches" | "new" | "gone" | "uncertain" | "unchanged" | "untimed";

/**
 * How the time of the steady step changed. With several GPUs, each figure is the mean over them.
 */
export type StepChange = {
/**
 * The median step of the base.
 */
baseDurationNs: number,
/**
 * The median step of the new run.
 */
newDurationNs: number,
/**
 * New minus base.
 */
deltaNs: number,
/**
 * The difference, relative to the base.
 */
deltaPct: number,
/**
 * Whether it is more than 3%, and more than the steps of each run vary.
 */
isBeyondNoise: boolean,
/**
 * Their differences add up to `deltaNs`. The largest is first.
 */
parts: Array<StepPartChange>,
/**
 * The change and its largest parts in words.
 */
sentence: string, };

/**
 * A step's name, or the number that ends it: `"ProfilerStep#5"` or `5`.
 */
export type StepChoice = number | string;

/**
 * Why a step is not like the others.
 */
export type StepFlag = "empty" | "warmUp" | "otherLaunchCount" | "slow";

/**
 * Compute, exposed communication, copies, or the idle time with one cause.
 */
export type StepPartChange = {
/**
 * `compute`, `communication`, `copy` or `idle`.
 */
kind: string,
/**
 * For idle time, its cause.
 */
cause: IdleCause | null,
/**
 * The same in words.
 */
label: string,
/**
 * Its time in the base's step.
 */
baseNs: number,
/**
 * Its time in the new step.
 */
newNs: number,
/**
 * New minus base.
 */
deltaNs: number, };

/**
 * One step. With several GPUs, every figure is the mean over those that ran it.
 */
export type StepRow = {
/**
 * Such as `ProfilerStep#5`.
 */
name: string,
/**
 * What it adds to the run: from the end of the GPU's work before it to the end of its own.
 */
durationNs: number,
/**
 * Its length on the host, which is shorter if the host runs ahead of the GPU.
 */
hostDurationNs: number,
/**
 * The kernels that it launched.
 */
launchCount: number,
/**
 * The time of those kernels.
 */
kernelDurationNs: number,
/**
 * That time by phase.
 */
phases: Array<SplitPart>,
/**
 * `durationNs` as compute, exposed communication, copies, and idle time by cause.
 */
parts: Array<SplitPart>,
/**
 * From its start on the host to the end of its work, on the clock of `launch.startNs`.
 */
rangeNs: [number, number],
/**
 * How it differs from the other steps.
 */
flag: StepFlag | null,
/**
 * Whether findings count it. Warm-up, empty steps and steps that do other work are set aside.
 */
isSteady: boolean, };

/**
 * A stretch of one GPU's time, ready to draw.
 */
export type Strip = {
/**
 * The GPU, as an index into the summary's `devices`.
 */
device: number,
/**
 * The step and the GPU that it shows.
 */
title: string,
/**
 * Its left and right edge, on the clock of `launch.startNs`.
 */
rangeNs: [number, number],
/**
 * The time since its left edge.
 */
axis: PlotAxis,
/**
 * The twelve busiest streams, and last the GPU's gaps.
 */
lanes: Array<StripLane>,
/**
 * The whole range as compute, exposed communication, copies, and idle time by cause.
 */
parts: Array<SplitPart>, };

/**
 * A kernel, a copy or a gap, or several short ones that are then named after the longest.
 */
export type StripBlock = {
/**
 * Its left and right edge, from 0 to 1.
 */
span: [number, number],
/**
 * How much of that is really filled, from 0 to 1.
 */
density: number,
/**
 * Set for a kernel. A block with neither this nor a cause is a copy.
 */
category: Category | null,
/**
 * Set for a gap.
 */
cause: IdleCause | null,
/**
 * For a kernel, the index of its launch.
 */
launch: number | null,
/**
 * What it is and how long it takes.
 */
text: string, };

/**
 * One stream, or the gaps.
 */
export type StripLane = {
/**
 * Such as `Stream 7`, or `Idle`.
 */
label: string,
/**
 * From left to right.
 */
blocks: Array<StripBlock>, };

/**
 * One row of the kernel table. A launch's id is its index.
 */
export type Subject = { "kind": "kernel", "id": number }
  | { "kind": "configuration", "id": number }
  | { "kind": "launch", "id": number };

/**
 * What a profile holds.
 */
export type Summary = {
/**
 * The format of the file, such as `kineto`.
 */
format: string,
/**
 * For a saved report or summarised traces, the format of the profile that it was made from.
 */
sourceFormat: string | null,
/**
 * How many kernel launches it records.
 */
launchCount: number,
/**
 * The indexes that `launch` takes: fewer than `launchCount` where one record stands for many launches.
 */
recordCount: number,
/**
 * How many different kernel names it has.
 */
kernelCount: number,
/**
 * The sum over all kernels, so time on parallel streams and GPUs counts in full.
 */
totalDurationNs: number | null,
/**
 * Those that ran kernels.
 */
devices: Array<DeviceSummary>,
/**
 * The id of the vendor's own terminology.
 */
terminology: string,
/**
 * All of the above in one line.
 */
headline: string,
/**
 * What the reader of its numbers should know.
 */
warnings: Array<Warning>, };

/**
 * A source file that the user has.
 */
export type SuppliedSource = {
/**
 * Its name, with as many of its folders as it takes to tell it from others.
 */
path: string, text: string, };

/**
 * One cell of a [`TextTable`].
 */
export type TableCell = {
/**
 * It is empty where the value is unknown.
 */
text: string,
/**
 * The number behind the text.
 */
value: number | null, };

/**
 * The head of a column of a [`TextTable`].
 */
export type TableColumn = {
/**
 * Its name in a spreadsheet, with the unit of its values.
 */
key: string,
/**
 * Its title.
 */
label: string,
/**
 * Whether it holds text, and not numbers.
 */
isText: boolean, };

/**
 * One table of a section. It is shown when all its required rows have data.
 */
export type TableData = {
/**
 * The text above the rows.
 */
description: TextData,
/**
 * The rows, in the order that they are shown.
 */
rows: Array<RowData>, };

/**
 * One of the tables about a run.
 */
export type TableId = "steps" | "phases" | "annotations" | "modules" | "functions" | "operators" | "categories" | "idle" | "shapes" | "collectives" | "ranks" | "memory" | "memory-by-module" | "memory-by-function" | "spread";

/**
 * Some rows of the kernel table, ready to draw.
 */
export type TablePage = {
/**
 * The columns that this profile has data for.
 */
columns: Array<ColumnHeader>,
/**
 * The column that the rows are sorted by.
 */
sortBy: Column,
/**
 * Whether the smallest comes first.
 */
ascending: boolean,
/**
 * On all pages together.
 */
rowCount: number,
/**
 * The position of the first of `rows`.
 */
offset: number,
/**
 * The rows of this page.
 */
rows: Array<TableRow>,
/**
 * The position of the row that `locate` asked for.
 */
located: number | null, };

/**
 * Which page of the kernel table to give.
 */
export type TableQuery = {
/**
 * Its `offset` and `limit` count rows of any level.
 */
rows?: KernelQuery,
/**
 * The rows that are open.
 */
expanded?: Array<Subject>,
/**
 * A row whose position is wanted.
 */
locate?: Subject,
/**
 * An id such as `hip`. Default: that of the GPU's vendor.
 */
terminology?: string,
/**
 * Where a hosting viewer's timeline starts, on the clock of `launch.startNs`. Launches are dated from there.
 */
zeroNs?: number, };

/**
 * One row of the kernel table.
 */
export type TableRow = {
/**
 * The kernel, configuration or launch that it shows.
 */
subject: Subject,
/**
 * How many rows it lies under.
 */
depth: number,
/**
 * The row that it lies under.
 */
parent: Subject | null,
/**
 * `null` for a row with nothing under it.
 */
isExpanded: boolean | null,
/**
 * The kernel's whole readable name.
 */
fullName: string,
/**
 * The end of the name cell, which tells it from its namesakes and should never be cut.
 */
nameTail: string,
/**
 * The share relative to the costliest kernel's, from 0 to 1.
 */
barFraction: number,
/**
 * Against the baseline.
 */
status: Status | null,
/**
 * A column with an unknown value is absent.
 */
cells: { [key in Column]?: string }, };

/**
 * One table of a section, ready to draw.
 */
export type TableView = {
/**
 * The text above the rows. It may be empty.
 */
description: string,
/**
 * The rows, in the order of their declaration.
 */
rows: Array<RowView>, };

/**
 * One concept's word, in the four forms that labels need.
 */
export type Term = {
/**
 * Inside a sentence: "warp".
 */
name: string,
/**
 * Inside a sentence: "warps".
 */
plural: string,
/**
 * In a heading: "Warp".
 */
title: string,
/**
 * In a heading: "Warps".
 */
pluralTitle: string, };

/**
 * The words of one programming model. The shape is that of Perfetto's compute plugin, plus `register`.
 */
export type Terminology = {
/**
 * What a menu calls it.
 */
providerName: string,
/**
 * The whole device.
 */
gpu: Term,
/**
 * One thread of a kernel.
 */
thread: Term,
/**
 * The threads that execute an instruction together.
 */
warp: Term,
/**
 * The threads that share a multiprocessor and its shared memory.
 */
block: Term,
/**
 * All threads of one launch.
 */
grid: Term,
/**
 * The short name of a multiprocessor.
 */
sm: Term,
/**
 * The full name of a multiprocessor.
 */
streamingMultiprocessor: Term,
/**
 * The fast memory that the threads of a block share.
 */
sharedMem: Term,
/**
 * The word for the units that multiply matrices.
 */
tensor: Term,
/**
 * One of a thread's registers.
 */
register: Term, };

/**
 * Wording that follows the terminology.
 */
export type TextData = string | { [key in string]: string };

/**
 * A table that is ready to draw. Its rows are those of the call that it is made from, in the same order.
 */
export type TextTable = {
/**
 * Its heading.
 */
title: string,
/**
 * A column in which no row has a value is left out.
 */
columns: Array<TableColumn>,
/**
 * One cell for each column.
 */
rows: Array<Array<TableCell>>,
/**
 * For each row, its main figure relative to the largest, from 0 to 1.
 */
bars: Array<number>,
/**
 * What a reader should know about the figures.
 */
notes: Array<string>, };

/**
 * A change of time, on the comparison's `basis`. Differences are new minus base, and `null` where a time is unknown.
 */
export type TimeChange = {
/**
 * What became of the time.
 */
status: Status,
/**
 * The launches in the base.
 */
baseLaunchCount: number,
/**
 * The launches in the new run.
 */
newLaunchCount: number,
/**
 * The total time in the base.
 */
baseDurationNs: number | null,
/**
 * The total time in the new run.
 */
newDurationNs: number | null,
/**
 * The difference of the two.
 */
deltaNs: number | null,
/**
 * The difference, relative to the base.
 */
deltaPct: number | null,
/**
 * The part of `deltaNs` that comes from launches taking longer.
 */
deltaByDurationNs: number | null,
/**
 * The part of `deltaNs` that comes from there being more launches.
 */
deltaByCountNs: number | null,
/**
 * How far the time could move by chance.
 */
noiseNs: number | null,
/**
 * Whether `deltaNs` is more than noise.
 */
isBeyondNoise: boolean,
/**
 * The status in words.
 */
statusText: string,
/**
 * The base's time in words.
 */
baseText: string,
/**
 * The new time in words.
 */
newText: string,
/**
 * The difference in words.
 */
deltaText: string, };

/**
 * One part of a GPU's bar.
 */
export type TimePart = {
/**
 * `Compute`, `Communication`, `Copies` or `Idle`.
 */
label: string,
/**
 * Of the longest span of any GPU, from 0 to 1.
 */
fraction: number,
/**
 * Its time and its share of the span.
 */
text: string, };

/**
 * The result of one of the profiler's own rules.
 */
export type ToolAdvice = {
/**
 * Whose advice it is.
 */
tool: string,
/**
 * The tool's id for the rule.
 */
rule: string,
/**
 * The tool's heading.
 */
title: string,
/**
 * The tool's words.
 */
text: string,
/**
 * What the tool thinks might be gained, from 0 to 100.
 */
speedupPct: number | null,
/**
 * What that is a share of.
 */
scope: EstimateScope | null,
/**
 * Both in a few words.
 */
gain: string | null, };

/**
 * Something that a profile may lack.
 */
export type Topic = "host" | "steps" | "stacks" | "shapes" | "memory";

/**
 * One node of the call tree.
 */
export type TreeNode = {
/**
 * It is the same for the same scope and `kinds`.
 */
id: number,
/**
 * The id of the node above it.
 */
parent: number | null,
/**
 * How many nodes are above it.
 */
depth: number,
/**
 * What it stands for.
 */
kind: NodeKind,
/**
 * Its name. A kernel has its short name.
 */
name: string,
/**
 * For a kernel, its id as in `kernels()`.
 */
kernel: number | null,
/**
 * The launches under it.
 */
launchCount: number,
/**
 * Their time.
 */
totalDurationNs: number,
/**
 * The part of that time that is backward work.
 */
backwardDurationNs: number,
/**
 * Of the kernel time that was launched while recording; `null` for what was launched before.
 */
sharePct: number | null,
/**
 * Its time and share in words.
 */
text: string,
/**
 * Its left and right edge in a flame graph, from 0 to 1.
 */
span: [number, number], };

/**
 * What to show of the call tree.
 */
export type TreeOptions = {
/**
 * The kinds of frame to keep, such as only modules. Kernels and groups always stay. Default: all.
 */
kinds?: Array<NodeKind>,
/**
 * Leaves out nodes with a smaller share of the kernel time. Default: 0.
 */
leastSharePct?: number, };

/**
 * Where a value comes from.
 */
export type ValueOrigin = "recorded" | "computed" | "assumed" | "upperBound";

/**
 * The maker of a GPU.
 */
export type Vendor = "nvidia" | "amd" | "intel";

/**
 * An HTTP request.
 */
export type Visit = {
/**
 * Its `Host` header.
 */
host: string,
/**
 * Its path and query, as they were sent.
 */
target: string, };

/**
 * Something that the reader of the numbers should know.
 */
export type Warning = {
/**
 * Its kind.
 */
code: WarningCode,
/**
 * What happened, and what it means for the numbers.
 */
message: string,
/**
 * How many records, launches or devices it concerns.
 */
count: number, };

/**
 * The kind of a warning, for programs to branch on.
 */
export type WarningCode = "no-kernels" | "truncated" | "damaged" | "incomplete" | "rounded" | "no-duration" | "no-launch-shape" | "unknown-device" | "assumed-device" | "device-ignored" | "repeated-rank" | "joined" | "host-activity" | "unused" | "impossible-times" | "unlinked";

/**
 * The better side of a comparison.
 */
export type Winner = "base" | "new" | "tie";

/**
 * Which terminology to answer in. The default is that of the GPU's vendor.
 */
export type Words = { terminology?: string,
/**
 * Needed only for a terminology that the host has registered.
 */
registry?: Handle, };
