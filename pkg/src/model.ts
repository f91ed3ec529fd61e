// Generated from the Rust types by `npm run types`. Do not edit.

/**
 * How one GPU spent the time from the start of its first work to the end of its last.
 * Compute, communication, copies and idle time add up to the span: a moment counts for the first that applies.
 */
export type Activity = {
/**
 * An index into the summary's `devices`.
 */
device: number, spanNs: number, busyNs: number, computeNs: number, communicationNs: number,
/**
 * Copies and fills; `null` where the format has none, so that they count as idle.
 */
copyNs: number | null, idleNs: number,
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
shortGaps: Gaps, longGaps: Gaps, };

/**
 * What to change, and what it would bring.
 */
export type Advice = {
/**
 * The largest size with the most resident threads; 0 if none can launch.
 */
bestBlockSize: number, bestActiveBlocks: number,
/**
 * The most dynamic shared memory that leaves room for 1 block, for 2, and so on.
 */
availableDynamicSharedMemoryBytes: Array<number>,
/**
 * Empty for an upper bound, where any step could be false.
 */
cliffs: Array<Cliff>, curves: Array<Curve>, isUpperBound: boolean, };

/**
 * The launches that one row of a tool's summary stands for.
 */
export type Aggregate = { count: number, totalDurationNs: number | null, minDurationNs: number | null, maxDurationNs: number | null, stdDevDurationNs: number | null, };

/**
 * How several samples of a counter within one kernel become one value.
 */
export type Aggregation = "sum" | "avg";

/**
 * How well an attached profile fitted.
 */
export type Attachment = { matchedLaunches: number, unmatchedLaunches: number,
/**
 * Records of the attached profile whose kernel and shape match no launch.
 */
unusedRecords: number, message: string, };

/**
 * An input that the author of a kernel can change.
 */
export type Axis = "blockSize" | "registers" | "scalarRegisters" | "sharedMemory";

/**
 * An input that may differ within a batch.
 */
export type BatchInput = "blockSize" | "registersPerThread" | "accumRegisters" | "scalarRegisters" | "sharedMemoryBytes" | "dynamicSharedMemoryBytes" | "barriers" | "warpSize" | "carveoutPct";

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
durationNs: number | null, counters: boolean, registers: boolean, sharedMemory: boolean,
/**
 * One of the two has no launch shape.
 */
isByNameAlone: boolean, };

/**
 * A capability that an architecture has.
 */
export type Capability = { name: string,
/**
 * Flags have none.
 */
value: number | null,
/**
 * Known for the names that the built-in catalogue uses.
 */
description: string | null, };

export type Cliff = { kind: CliffKind, axis: Axis,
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
togetherWith: Array<[Axis, number]>, message: string, };

export type CliffKind = "gain" | "loss";

export type Column = "name" | "operator" | "share" | "total" | "count" | "mean" | "spread" | "grid" | "block" | "registers" | "sharedMemory" | "spills" | "occupancy" | "limiter" | "computeThroughput" | "memoryThroughput" | "baseline" | "change";

export type ColumnHeader = { id: Column, label: string, description: string, isText: boolean, };

export type ColumnKind = "integer" | "real" | "text";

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
failKernelAbovePct?: number, terminology?: string, };

export type Comparison = { base: RunSide, new: RunSide,
/**
 * Of all kernel time.
 */
total: TimeChange, sentence: string, isWorkDifferent: boolean, warnings: Array<string>,
/**
 * Most time gained or lost first.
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
gate: Gate | null, noiseRule: string, };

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
stackBytes: number | null, spillStoreBytes: number | null, spillLoadBytes: number | null, spilledVgprs: number | null, spilledSgprs: number | null, wavesPerSimd: number | null, };

/**
 * The waves per SIMD that the compiler reckons each resource allows; `null` is unlimited.
 */
export type CompilerLimits = { vgpr: number, sgpr: number | null, lds: number | null, workGroupSize: number, };

/**
 * The launches of one kernel with one shape on one GPU.
 */
export type Configuration = { id: number,
/**
 * The index of its first launch.
 */
firstLaunch: number | null,
/**
 * For a kernel from a compiler's log, which has no block size; with no dynamic shared memory.
 */
occupancyByBlockSize: Array<CurvePoint> | null,
/**
 * In a saved report, from five launches on: the three quartiles of their durations.
 */
quartilesNs?: [number, number, number],
/**
 * In a saved report: those of the median launch's metrics that findings and comparisons read.
 */
metrics?: { [key in string]: MetricValue }, launchCount: number, totalDurationNs: number | null,
/**
 * Of the time of all kernels.
 */
sharePct: number | null, meanDurationNs: number | null, minDurationNs: number | null, maxDurationNs: number | null,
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
grid: [number, number, number] | null, block: [number, number, number] | null,
/**
 * As recorded; corrections go into `occupancy`.
 */
registersPerThread: number | null, accumRegisters: number | null, scalarRegisters: number | null,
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
sharedMemoryBytes: number | null, staticSharedMemoryBytes: number | null, dynamicSharedMemoryBytes: number | null,
/**
 * Spills and more, from a compiler's log.
 */
compiled: Compiled | null, occupancy: Occupancy | null,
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
export type Constant = { "i32": number } | { "u32": number } | { "i64": number } | { "u64": number } | { "f16": number } | { "bf16": number } | { "f32": number } | { "f64": number };

export type Control = {
/**
 * Of the config.
 */
key: string, label: string,
/**
 * `null` while it is unknown.
 */
value: number | null, min: number, max: number, step: number,
/**
 * If not empty, the only values that are accepted.
 */
choices: Array<number>, };

export type Cost = {
/**
 * A kernel's short name, or an operator's.
 */
name: string, subject: Subject | null, launchCount: number, totalDurationNs: number,
/**
 * Of the time of all kernels.
 */
sharePct: number, text: string, };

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

export type Curve = { axis: Axis, label: string,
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

export type CurvePoint = { value: number, activeBlocks: number, activeWarps: number, occupancyPct: number, };

export type DecidedBy = "time" | "votes";

export type Details = { subject: Subject,
/**
 * The rows that must be open for it to show in the table.
 */
ancestors: Array<Subject>,
/**
 * The launch that the sections show: for a group, the median of its costliest configuration.
 */
launch: number | null, name: string, shortName: string, sentence: string, facts: Array<Fact>, occupancy: OccupancyView | null,
/**
 * Caveats, and what would supply the values that are missing.
 */
notes: Array<string>, sections: Array<SectionView>, findings: Array<Finding>, roofline: Roofline | null,
/**
 * Against the pinned launch, or else against the baseline profile's kernel.
 */
comparison: KernelComparison | null, };

/**
 * A result of a search.
 */
export type DeviceEntry = {
/**
 * The same as `arch` for an architecture.
 */
name: string, arch: string, vendor: Vendor, };

export type DeviceFact = {
/**
 * The same for the same figure in any vendor's terms.
 */
id: string, label: string, text: string, };

export type DeviceInfo = { name: string, arch: string, vendor: Vendor,
/**
 * `null` where the name means only an architecture.
 */
product: Product | null,
/**
 * The product's figures and the limits of one multiprocessor, in the vendor's terms.
 */
facts: Array<DeviceFact>, capabilities: Array<Capability>, scaleBlockSizes: Array<number>, scaleTypes: Array<ScaleType>,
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

export type DeviceRow = { label: string, description: string | null,
/**
 * One for each device; `null` where it has none, or it is not known.
 */
cells: Array<string | null>, differs: boolean, };

export type DeviceSummary = { name: string | null, arch: string | null, vendor: Vendor | null,
/**
 * SMs, CUs or Xe-cores.
 */
units: number | null, index: number | null, rank: number | null,
/**
 * `null` while the GPU is unknown.
 */
origin: DeviceOrigin | null,
/**
 * Whether `setDevice` applies to it.
 */
canBeChosen: boolean, };

/**
 * Devices side by side.
 */
export type DeviceTable = { names: Array<string>, limits: Array<DeviceRow>, capabilities: Array<DeviceRow>, notes: Array<string>, };

/**
 * A row against the same metric of the baseline kernel, in the row's unit.
 */
export type Difference = {
/**
 * The baseline's.
 */
value: MetricValue | null,
/**
 * Ours minus the baseline's, where both are exact numbers.
 */
delta: number | null,
/**
 * `null` from a baseline of 0.
 */
deltaPct: number | null, isSame: boolean, text: string, };

/**
 * The kind of a failure, for programs to branch on.
 */
export type ErrorCode = "invalid-input" | "unknown-architecture" | "unknown-device" | "not-a-profile" | "malformed" | "too-large" | "mixed-runs";

export type Estimate = { pct: number, scope: EstimateScope, text: string, };

export type EstimateScope = "global" | "local" | "run";

/**
 * One line of a list of figures.
 */
export type Fact = { label: string, text: string, };

export type Finding = { rule: Rule, title: string,
/**
 * Its readable name; `null` for a finding about the whole run.
 */
kernel: string | null,
/**
 * The kernel's short name, and how many more configurations or library kernels the finding covers.
 */
place: string | null,
/**
 * The row of the kernel table that the evidence is from.
 */
subject: Subject | null, launch: number | null,
/**
 * The id of the section that shows the figures behind it.
 */
section: string | null, evidence: string, nextStep: string, estimate: Estimate | null,
/**
 * The estimate over all launches that it covers; `null` for a local one. Findings overlap, so never add these.
 */
timeAtStakeNs: number | null,
/**
 * The time at stake in words.
 */
stake: string | null, };

export type FindingOptions = {
/**
 * Gives all findings of one launch, however small, rather than those that matter to the run.
 */
launch?: number, terminology?: string, };

export type Gaps = { count: number, totalNs: number, longestNs: number,
/**
 * The operator, kernel or copy that ended the longest.
 */
longestBefore: string | null, };

export type Gate = { hasFailed: boolean, message: string,
/**
 * The labels of the kernels past their threshold.
 */
failedKernels: Array<string>, };

export type GpuTime = { label: string, activity: Activity,
/**
 * Whether the others wait for it.
 */
isLagging: boolean, parts: Array<TimePart>, };

/**
 * How a grid fills a device.
 */
export type GridFit = { blocks: number,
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

export type Importance = "required" | "optional";

/**
 * What a catalogue says of one instruction.
 */
export type Instruction = { name: string,
/**
 * The wait counters that it feeds, such as `LoadQueue`.
 */
waitQueues: Array<string>, waitCount: number | null,
/**
 * rocRoller does not state the unit.
 */
latency: number | null,
/**
 * It uses a register that is not among its operands.
 */
implicitAccess: boolean, isBranch: boolean,
/**
 * The largest immediate address offset.
 */
maxOffset: number | null, };

/**
 * Everything a catalogue says of one IP version.
 */
export type IntelDevice = { ipVersion: IpVersion, pciIds: Array<number>, acronyms: Array<string>, family: string | null, releaseGroup: string | null, };

/**
 * A device of the catalogue, with the architecture whose limits apply to it.
 */
export type IntelDeviceMatch = { device: IntelDevice,
/**
 * The occupancy calculator's name, if it has this architecture.
 */
architecture: string | null, };

/**
 * The version of Intel's graphics IP: `architecture.release.revision`, packed into 32 bits.
 */
export type IpVersion = string;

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
 * Ids as in `kernels()`. Variants that cannot be told apart are several.
 */
baseKernels: Array<number>, newKernels: Array<number>, matchedBy: MatchedBy | null,
/**
 * The likeliest first.
 */
causes: Array<string>, isWorkDifferent: boolean,
/**
 * Launch counts, time per launch and the likeliest cause, in words.
 */
explanation: string, status: Status, baseLaunchCount: number, newLaunchCount: number, baseDurationNs: number | null, newDurationNs: number | null, deltaNs: number | null, deltaPct: number | null,
/**
 * The two parts of `deltaNs`: from launches that take longer, and from more of them.
 */
deltaByDurationNs: number | null, deltaByCountNs: number | null, noiseNs: number | null,
/**
 * Whether `deltaNs` is more than noise.
 */
isBeyondNoise: boolean,
/**
 * The status as a word, the two times, and their difference.
 */
statusText: string, baseText: string, newText: string, deltaText: string, };

/**
 * The index of a launch, or a kernel's name or a part of it that no other has.
 */
export type KernelChoice = number | string;

export type KernelComparison = { base: KernelSide, new: KernelSide, metrics: Array<MetricComparison>, decidedBy: DecidedBy,
/**
 * `null` where nothing is known of both.
 */
winner: Winner | null,
/**
 * The likeliest first.
 */
causes: Array<string>, isWorkDifferent: boolean,
/**
 * Whether both are a tool's reading of code that never ran.
 */
isStatic: boolean, recommendation: string, warnings: Array<string>, };

export type KernelPairOptions = {
/**
 * Default: the only kernel.
 */
base?: KernelChoice,
/**
 * Default: as `base`.
 */
new?: KernelChoice, terminology?: string, };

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
rangeNs?: [number, number], offset?: number, limit?: number, };

export type KernelSide = { name: string, shortName: string,
/**
 * The launch whose sizes and counters are compared.
 */
launch: number | null, };

/**
 * All launches of one name.
 */
export type KernelTotals = { id: number, name: string, rawName: string,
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
configurations: Array<Configuration>, launchCount: number, totalDurationNs: number | null,
/**
 * Of the time of all kernels.
 */
sharePct: number | null, meanDurationNs: number | null, minDurationNs: number | null, maxDurationNs: number | null,
/**
 * The sample standard deviation; `null` for one launch, or where the tool wrote only a summary.
 */
stdDevDurationNs: number | null, };

export type Launch = { index: number, name: string, rawName: string, shortName: string,
/**
 * The framework's operator that launched it.
 */
operator: string | null, stream: number | null,
/**
 * From the start of the profile's first launch.
 */
startNs: number | null,
/**
 * The mean, where `aggregateOf` is set.
 */
durationNs: number | null, aggregateOf: Aggregate | null,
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
grid: [number, number, number] | null, block: [number, number, number] | null,
/**
 * As recorded; corrections go into `occupancy`.
 */
registersPerThread: number | null, accumRegisters: number | null, scalarRegisters: number | null,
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
sharedMemoryBytes: number | null, staticSharedMemoryBytes: number | null, dynamicSharedMemoryBytes: number | null,
/**
 * Spills and more, from a compiler's log.
 */
compiled: Compiled | null, occupancy: Occupancy | null,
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
export type LaunchRow = { name: string, operator?: string,
/**
 * The GPU's number.
 */
gpu?: number, stream?: number, startNs?: number, durationNs?: number,
/**
 * In blocks.
 */
grid?: [number, number, number], block?: [number, number, number], registersPerThread?: number,
/**
 * Static plus dynamic.
 */
sharedMemoryBytes?: number,
/**
 * In base units.
 */
metrics?: { [key in string]: MetricValue }, };

export type LaunchRows = {
/**
 * The GPU, by product or architecture. Without it, the user picks one.
 */
device?: string, launches: Array<LaunchRow>, };

export type LimitBar = { label: string,
/**
 * `null` where the kernel's use of the resource is unknown.
 */
blocks: number | null,
/**
 * The length, from 0 to 1.
 */
fraction: number, isLimiting: boolean, };

/**
 * A resource of the multiprocessor that blocks compete for.
 */
export type Limiter = "registers" | "scalarRegisters" | "sharedMemory" | "warps" | "blocks" | "barriers";

/**
 * The blocks per multiprocessor that each resource alone would allow; `null` is unlimited.
 */
export type Limits = { warps: number, registers: number | null, scalarRegisters: number | null, sharedMemory: number | null, blocks: number | null, barriers: number | null, };

export type MatchedBy = "user" | "name" | "spelling" | "variant" | "onlyKernel";

export type Measure = "durationNs" | "registers" | "instructions" | "occupancyPct" | "findings" | "coalescingPct" | "bankConflictsPct" | "spilledBytes";

export type MetricComparison = { id: Measure, label: string, base: number | null, new: number | null, baseText: string, newText: string, better: Better,
/**
 * `null` where either value is unknown.
 */
winner: Winner | null, note: string, };

/**
 * A number in base units (nanoseconds, bytes, hertz, percent), or text.
 */
export type MetricValue = number | string;

/**
 * An input that would lower the result if it were known.
 */
export type MissingInput = "registersPerThread" | "accumRegisters" | "scalarRegisters" | "sharedMemoryBytes" | "dynamicSharedMemoryBytes" | "barriers" | "warpSize";

/**
 * What is resident on one multiprocessor (SM, CU, WGP or Xe-core) when the grid is large enough.
 */
export type Occupancy = { arch: string, activeBlocks: number, activeWarps: number, maxWarps: number, occupancyPct: number, limits: Limits,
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
wavesPerSimd: number | null, wavesPerSimdLimits: CompilerLimits | null,
/**
 * Needs a grid size and the device's number of units.
 */
grid: GridFit | null,
/**
 * The true occupancy may be lower, because the inputs in `missing` are unknown.
 */
isUpperBound: boolean, missing: Array<MissingInput>, notes: Array<string>, };

/**
 * A kernel and where it runs. Give `arch` or `device`, and `blockSize`. `null` means unknown.
 */
export type OccupancyConfig = { arch?: string,
/**
 * A product or architecture name, which supplies `arch` and `units`.
 */
device?: string, blockSize?: number,
/**
 * VGPRs without AGPRs on AMD; the GRF count (default 128) on Intel.
 */
registersPerThread?: number | null, accumRegisters?: number | null, scalarRegisters?: number | null,
/**
 * The static part, or all of it where the split is not known.
 */
sharedMemoryBytes?: number | null, dynamicSharedMemoryBytes?: number | null,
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
launch: number, threadId: number, kernelName: string, deviceName: string, computeUnits: number, maxWavesPerComputeUnit: number, maxWorkGroupsPerComputeUnit: number, maxVgprs: number, maxSgprs: number, maxLdsBytes: number, usedVgprs: number, usedSgprs: number, usedLdsBytes: number, wavefrontSize: number, workGroupSize: number, wavesPerWorkGroup: number, maxWorkGroupSize: number, maxWavesPerWorkGroup: number, globalWorkSize: number, maxGlobalWorkSize: number, wavesLimitedByVgprs: number, wavesLimitedBySgprs: number, wavesLimitedByLds: number, wavesLimitedByWorkGroup: number,
/**
 * `null` where the tool could not tell.
 */
occupancyPct: number | null,
/**
 * `null` in old files.
 */
graphicsIpVersion: number | null, simdsPerComputeUnit: number,
/**
 * The 7 of gfx7: the IP version, or else what the device's name implies.
 */
generation: number | null, };

export type OccupancyReport = { schemaVersion: number, config: OccupancyConfig, advice: Advice, arch: string, activeBlocks: number, activeWarps: number, maxWarps: number, occupancyPct: number, limits: Limits,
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
wavesPerSimd: number | null, wavesPerSimdLimits: CompilerLimits | null,
/**
 * Needs a grid size and the device's number of units.
 */
grid: GridFit | null,
/**
 * The true occupancy may be lower, because the inputs in `missing` are unknown.
 */
isUpperBound: boolean, missing: Array<MissingInput>, notes: Array<string>, };

export type OccupancyThread = { threadId: number, recordCount: number, };

/**
 * One calculation, with all that it takes to draw it.
 */
export type OccupancyView = { config: OccupancyConfig, result: Occupancy, advice: Advice,
/**
 * Ours, and beside it the framework's or the compiler's.
 */
figures: Array<Fact>,
/**
 * Why a figure beside ours differs.
 */
explanation: string | null, barsTitle: string, bars: Array<LimitBar>, };

export type Overview = { sentence: string,
/**
 * Empty where the profile has no timeline.
 */
gpus: Array<GpuTime>,
/**
 * The two parts of the kernel time, overlapped or not; `null` without durations.
 */
computeNs: number | null, communicationNs: number | null,
/**
 * The costliest, most time first.
 */
kernels: Array<Cost>, operators: Array<Cost>, findings: Array<Finding>,
/**
 * What to make of the list of findings, and what would add to it.
 */
findingsNote: string, };

export type PlotAxis = { label: string, ticks: Array<[number, string]>, };

/**
 * One row of "this kernel on other GPUs".
 */
export type PortedKernel = { device: string, occupancy: Occupancy, occupancyText: string,
/**
 * In the words of that GPU's vendor.
 */
limiterText: string, wavesText: string | null, };

/**
 * A GPU as sold. Figures are for the whole board at reference clocks.
 */
export type Product = { name: string, arch: string,
/**
 * SMs, CUs or Xe-cores.
 */
units: number,
/**
 * Set where the board appears to programs as several devices.
 */
dies: number | null, boostMhz: number | null, bandwidthGbPerSecond: number | null, fp32Tflops: number | null, fp64Tflops: number | null,
/**
 * Dense, with FP32 accumulation.
 */
fp16TensorTflops: number | null, source: string | null, note: string | null, };

/**
 * A warning in the tool's own words.
 */
export type Remark = { description: string, impact: string, suggestion: string | null, };

/**
 * It opens as a profile, and serves as the base of a comparison.
 */
export type Report = { schemaVersion: number, summary: Summary, overview: Overview,
/**
 * From a trueno-explain report.
 */
staticEstimate: StaticEstimate | null, kernels: Array<KernelTotals>, };

export type ReportFormat = "text" | "json" | "markdown" | "csv" | "html";

export type ReportOptions = {
/**
 * Default: `text`.
 */
format?: ReportFormat, kernels?: KernelQuery, terminology?: string, };

export type Roofline = { peakBytesPerSecond: number, series: Array<RooflineSeries>,
/**
 * What the plot leaves out.
 */
note: string, xAxis: PlotAxis, yAxis: PlotAxis, };

/**
 * One precision. Positions run from 0 to 1, rightwards and upwards.
 */
export type RooflineSeries = { label: string, flopsPerSecond: number, peakFlopsPerSecond: number, flopsPerByte: number, sentence: string, point: [number, number], roof: [[number, number], [number, number], [number, number]], };

export type RowData = {
/**
 * The metric that the row shows.
 */
id: string, label: TextData, unit: TextData, importance?: Importance, aggregation?: Aggregation, };

export type RowView = { id: string, label: string,
/**
 * In `unit`; `null` where the profile lacks it.
 */
value: MetricValue | null, unit: string,
/**
 * The value without its unit, or `n/a`.
 */
text: string, origin: ValueOrigin | null,
/**
 * Our own figure, in `unit`, where it differs from the recorded one.
 */
computedText: string | null, note: string | null, baseline: Difference | null, };

export type Rule = "bottleneck" | "small-grid" | "tail" | "partial-warp" | "occupancy-cliff" | "low-occupancy" | "spills" | "achieved-occupancy" | "uncoalesced" | "bank-conflicts" | "divergence" | "fp64" | "issue-slots" | "stall" | "tiny-kernels" | "launch-gaps" | "idle" | "copies" | "exposed-communication" | "lagging-rank" | "tool-warning";

export type RunSide = { headline: string, };

/**
 * The number format of the factor that a block of narrow values shares.
 */
export type ScaleType = "E8M0" | "E4M3" | "E5M3";

/**
 * A group of metrics. The shape is that of Perfetto's compute plugin.
 */
export type SectionData = { id: string, title: string, order?: number, collapsedByDefault?: boolean, analysisPrompt?: string,
/**
 * Ids of a launch's arguments.
 */
launchMetrics: Array<string>,
/**
 * Ids of hardware counters.
 */
counterMetrics: Array<string>, tables: Array<TableData>, };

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
baseline?: number, };

export type SectionView = { id: string, title: string, collapsedByDefault: boolean, tables: Array<TableView>, };

export type SqlQuery = { sql: string,
/**
 * In the order of the result's columns.
 */
columns: Array<ColumnKind>, };

/**
 * What a tool made of a kernel's code, without compiling or running it. The arithmetic is that tool's, in 32 bits.
 */
export type StaticEstimate = {
/**
 * Virtual ones, as declared.
 */
registers: number, instructions: number, occupancyPct: number | null, coalescingPct: number | null, remarks: Array<Remark>, };

export type Status = "slower" | "faster" | "moreLaunches" | "fewerLaunches" | "new" | "gone" | "uncertain" | "unchanged" | "untimed";

/**
 * One row of the kernel table. A launch's id is its index.
 */
export type Subject = { "kind": "kernel", "id": number } | { "kind": "configuration", "id": number } | { "kind": "launch", "id": number };

export type Summary = { format: string,
/**
 * For a saved report, the format of the profile that it was made from.
 */
sourceFormat: string | null, launchCount: number,
/**
 * The indexes that `launch` takes: fewer than `launchCount` where one record stands for many launches.
 */
recordCount: number, kernelCount: number,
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
headline: string, warnings: Array<Warning>, };

export type TableData = { description: TextData, rows: Array<RowData>, };

export type TablePage = { columns: Array<ColumnHeader>, sortBy: Column, ascending: boolean,
/**
 * On all pages together.
 */
rowCount: number, offset: number, rows: Array<TableRow>, located: number | null, };

export type TableQuery = {
/**
 * Its `offset` and `limit` count rows of any level.
 */
rows?: KernelQuery, expanded?: Array<Subject>,
/**
 * A row whose position is wanted.
 */
locate?: Subject, terminology?: string, };

export type TableRow = { subject: Subject, depth: number, parent: Subject | null,
/**
 * `null` for a row with nothing under it.
 */
isExpanded: boolean | null, fullName: string,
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

export type TableView = { description: string, rows: Array<RowView>, };

/**
 * One concept's word, in the four forms that labels need.
 */
export type Term = { name: string, plural: string, title: string, pluralTitle: string, };

/**
 * The words of one programming model. The shape is that of Perfetto's compute plugin, plus `register`.
 */
export type Terminology = {
/**
 * What a menu calls it.
 */
providerName: string, gpu: Term, thread: Term, warp: Term, block: Term, grid: Term, sm: Term, streamingMultiprocessor: Term, sharedMem: Term, tensor: Term, register: Term, };

/**
 * Wording that follows the terminology.
 */
export type TextData = string | { [key in string]: string };

/**
 * Differences are new minus base, and `null` where a time is unknown.
 */
export type TimeChange = { status: Status, baseLaunchCount: number, newLaunchCount: number, baseDurationNs: number | null, newDurationNs: number | null, deltaNs: number | null, deltaPct: number | null,
/**
 * The two parts of `deltaNs`: from launches that take longer, and from more of them.
 */
deltaByDurationNs: number | null, deltaByCountNs: number | null, noiseNs: number | null,
/**
 * Whether `deltaNs` is more than noise.
 */
isBeyondNoise: boolean,
/**
 * The status as a word, the two times, and their difference.
 */
statusText: string, baseText: string, newText: string, deltaText: string, };

export type TimePart = {
/**
 * `Compute`, `Communication`, `Copies` or `Idle`.
 */
label: string,
/**
 * Of the longest span of any GPU, from 0 to 1.
 */
fraction: number, text: string, };

export type ValueOrigin = "recorded" | "computed" | "assumed" | "upperBound";

export type Vendor = "nvidia" | "amd" | "intel";

/**
 * Something that the reader of the numbers should know.
 */
export type Warning = { code: WarningCode, message: string,
/**
 * How many records, launches or devices it concerns.
 */
count: number, };

export type WarningCode = "no-kernels" | "truncated" | "damaged" | "incomplete" | "rounded" | "no-duration" | "no-launch-shape" | "unknown-device" | "assumed-device" | "device-ignored" | "repeated-rank" | "joined" | "unused";

export type Winner = "base" | "new" | "tie";
