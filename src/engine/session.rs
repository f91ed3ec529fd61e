//! One open profile, and how it is viewed. Each method only chooses the words and forwards to `present`.

use std::sync::Arc;

use crate::analysis::IndexedProfile;
use crate::analysis::comparison::baseline::Baseline;
use crate::analysis::groups::Subject;
use crate::analysis::summarise::summarise;
use crate::present::comparison::{ChangedNode, changed_tree};
use crate::present::foreign::rcp;
use crate::present::preview::Preview;
use crate::present::report::ReportOptions;
use crate::present::table::Layout;
use crate::present::{
    CompareOptions, Comparison, Context, Details, Finding, FindingOptions, KernelComparison,
    KernelPairOptions, KernelQuery, KernelTotals, LaunchRecord, OccupancyThread, Overview, SectionOptions,
    Summary, TablePage, TableQuery, comparison, details, findings, kernels, table,
};
use crate::profile::{Attachment, OccupancyRecord, Profile};
use crate::section::{SectionRegistry, SectionView};
use crate::{Result, import};

/// An open profile, with the user's choices about it: the sections, the GPU, the baseline and the order of the table.
pub struct Session {
    pub(super) profile: IndexedProfile,
    registry: Arc<SectionRegistry>,
    baseline: Option<Baseline>,
    chosen_device: Option<String>,
    /// Kept so that scrolling costs only the rows in sight.
    table: Option<Layout>,
}

/// Changing what is open.
impl Session {
    /// Opens a profile, to be shown with the sections and terminologies of `registry`.
    pub fn new(profile: Profile, registry: Arc<SectionRegistry>) -> Self {
        Self {
            profile: IndexedProfile::new(profile),
            registry,
            baseline: None,
            chosen_device: None,
            table: None,
        }
    }

    /// Gives the profile back, for example to attach it to another.
    pub fn into_profile(self) -> Profile {
        self.profile.into_profile()
    }

    /// See `import::pack`. Only the summaries of ranks merge, so a trace that names none stays whole.
    pub(crate) fn pack(self, is_summarised: bool) -> Result<Option<Vec<u8>>> {
        let Self { profile, registry, .. } = self;
        if !import::can_be_packed(&profile) {
            return Ok(None);
        }
        let has_rank = profile.gpus.first().is_some_and(|gpu| gpu.rank.is_some());
        Ok(import::pack(if is_summarised && has_rank {
            let kernels: Vec<_> = (0..profile.groups.all.len()).collect();
            summarise(&profile, &registry, &profile.groups.totals, &kernels)?
        } else {
            profile.into_profile()
        }))
    }

    /// Shows the profile with other sections and terminologies from now on.
    pub fn set_registry(&mut self, registry: Arc<SectionRegistry>) {
        if !Arc::ptr_eq(&self.registry, &registry) {
            (self.registry, self.table) = (registry, None);
        }
    }

    /// Says which GPU ran the kernels, where the profile does not.
    pub fn set_device(&mut self, name: &str) -> Result<()> {
        self.profile.set_device(name)?;
        self.chosen_device = Some(name.to_owned());
        self.share_device_with_baseline();
        self.forget();
        Ok(())
    }

    /// Names Python packages that are not the user's own code, such as `transformers`. Their time then goes to the
    /// functions that call them. PyTorch, Triton and Python's own plumbing are always skipped.
    pub fn set_libraries(&mut self, libraries: Vec<String>) {
        self.baseline.iter_mut().for_each(|baseline| baseline.profile.set_libraries(libraries.clone()));
        self.profile.set_libraries(libraries);
    }

    /// Gives launches the counters of another profile of the same program, and the resources and GPU that they lack.
    pub fn attach(&mut self, other: Profile) -> Result<Attachment> {
        let attachment = self.profile.attach(other)?;
        self.forget();
        Ok(attachment)
    }

    /// Sets the profile that the table and the details show differences from. `None` removes it.
    pub fn set_baseline(&mut self, baseline: Option<Session>) {
        self.baseline = baseline.map(|session| Baseline::new(session.profile));
        self.share_device_with_baseline();
        self.set_libraries(self.profile.libraries().to_vec());
        self.forget();
    }

    /// Matches a kernel with one of the baseline's, by their ids, in place of what either was paired with.
    pub fn pair_with_baseline(&mut self, base_kernel: usize, kernel: usize) -> Result<()> {
        self.table = None;
        self.baseline.as_mut().map_or(Ok(()), |baseline| baseline.pair(base_kernel, &self.profile, kernel))
    }

    /// Undoes `pair_with_baseline`, so that the kernel is matched by its name again.
    pub fn unpair_from_baseline(&mut self, kernel: usize) -> Result<()> {
        self.table = None;
        self.baseline.as_mut().map_or(Ok(()), |baseline| baseline.unpair(&self.profile, kernel))
    }

    /// A baseline that names no GPU gets the one that the user chose. It refuses another vendor's, which is no error.
    fn share_device_with_baseline(&mut self) {
        if let Some((baseline, name)) = self.baseline.as_mut().zip(self.chosen_device.as_ref()) {
            _ = baseline.profile.set_device(name);
        }
    }

    fn forget(&mut self) {
        self.table = None;
        self.baseline.iter_mut().for_each(Baseline::forget_differences);
    }
}

/// Asking about it.
impl Session {
    pub(super) fn context(&self, terminology: Option<&str>) -> Result<Context<'_>> {
        Context::new(&self.profile, &self.registry, self.baseline.as_ref(), terminology)
    }

    /// The format, the GPUs, the totals and the warnings.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.profile)
    }

    pub(super) fn preview(&self) -> Preview {
        Preview::of(Context::in_vendor_terms(&self.profile, &self.registry, None))
    }

    /// How the GPUs spent their time, what cost most, and the findings.
    pub fn overview(&self, terminology: Option<&str>) -> Result<Overview> {
        Overview::of(self.context(terminology)?)
    }

    /// What to fix: most time at stake first, then the findings that have no such estimate.
    pub fn findings(&self, options: &FindingOptions) -> Result<Vec<Finding>> {
        findings::findings(self.context(options.terminology.as_deref())?, options.launch)
    }

    /// One row for each kernel name.
    pub fn kernels(&self, query: &KernelQuery) -> Vec<KernelTotals> {
        kernels::kernels(
            Context::in_vendor_terms(&self.profile, &self.registry, self.baseline.as_ref()),
            query,
        )
    }

    /// Summarised traces would give no kernels for a step or a range, where the traces themselves have some.
    pub(super) fn check_scope_of(&self, query: &KernelQuery) -> Result<()> {
        if self.profile.provenance.is_summarised_trace && (query.step.is_some() || query.range_ns.is_some()) {
            return Err(self.profile.refusal_of_scope());
        }
        Ok(())
    }

    /// One page of the kernel table, ready to draw.
    pub fn table(&mut self, query: &TableQuery) -> Result<TablePage> {
        let context = Context::new(
            &self.profile,
            &self.registry,
            self.baseline.as_ref(),
            query.terminology.as_deref(),
        )?;
        Ok(table::page(context, query, &mut self.table))
    }

    /// One launch. Launches count from 0, in file order.
    pub fn launch(&self, index: usize) -> Result<LaunchRecord> {
        LaunchRecord::of(&self.profile, index)
    }

    /// The sections that have data for a launch, ready to draw.
    pub fn sections(&self, launch: usize, options: &SectionOptions) -> Result<Vec<SectionView>> {
        details::sections(self.context(options.terminology.as_deref())?, launch, options)
    }

    /// Everything that the detail pane shows for a row of the kernel table.
    pub fn details(&self, subject: Subject, options: &SectionOptions) -> Result<Details> {
        Details::of(self.context(options.terminology.as_deref())?, subject, options)
    }

    /// As `details`, for the row's launches in the step, GPU or range that `part` chooses.
    pub fn details_in_part(
        &self,
        subject: Subject,
        options: &SectionOptions,
        part: &KernelQuery,
    ) -> Result<Details> {
        Details::in_part(self.context(options.terminology.as_deref())?, subject, options, part)
    }

    /// A report as text, Markdown, CSV or HTML, or as JSON that opens again and serves as a baseline.
    pub fn report(&self, options: &ReportOptions) -> Result<String> {
        options.kernels.iter().try_for_each(|query| self.check_scope_of(query))?;
        let context = Context::new(&self.profile, &self.registry, None, options.terminology.as_deref())?;
        crate::present::report::profile_report(context, options)
    }

    /// What changed from `base` to this run, kernel by kernel.
    pub fn compare(&self, base: &Session, options: &CompareOptions) -> Result<Comparison> {
        comparison::compare(&base.profile, self.context(options.terminology.as_deref())?, options)
    }

    /// A kernel or launch of `base` against one of this profile. `base` may be this profile itself.
    pub fn compare_kernels(&self, base: &Session, options: &KernelPairOptions) -> Result<KernelComparison> {
        comparison::compare_kernels(&base.profile, self.context(options.terminology.as_deref())?, options)
    }

    /// What changed since the baseline, with the pairs that the user has made. `None` without a baseline.
    pub fn compare_with_baseline(&self, terminology: Option<String>) -> Result<Option<Comparison>> {
        self.compare_with_baseline_by(CompareOptions { terminology, ..CompareOptions::default() })
    }

    pub(super) fn compare_with_baseline_by(&self, options: CompareOptions) -> Result<Option<Comparison>> {
        let Some(baseline) = &self.baseline else { return Ok(None) };
        let options = CompareOptions { pairs: Some(baseline.pairs.clone()), ..options };
        comparison::compare(&baseline.profile, self.context(options.terminology.as_deref())?, &options)
            .map(Some)
    }

    pub(super) fn changed_tree(&self) -> Vec<ChangedNode> {
        self.baseline.iter().flat_map(|baseline| changed_tree(baseline, &self.profile)).collect()
    }

    /// The short names of the baseline's kernels, by id.
    pub fn baseline_kernels(&self) -> Vec<String> {
        let groups = self.baseline.iter().flat_map(|baseline| &baseline.profile.groups.all);
        groups.map(|group| group.short_name.whole()).collect()
    }

    /// The launch that a slice of the hosting viewer's timeline stands for.
    pub fn launch_of_slice(&self, slice_id: u32) -> Option<usize> {
        self.profile.launches.timeline_ids.iter().find(|&(_, id)| id == slice_id).map(|(launch, _)| launch)
    }

    /// Converts a time of the file's own clock to the clock of `LaunchRecord::start_ns`.
    pub fn relative_ns(&self, timestamp_ns: i64) -> f64 {
        self.profile.relative_ns(timestamp_ns)
    }

    /// The host threads of a CodeXL or RCP file, in file order. It is empty for other formats.
    pub fn occupancy_threads(&self) -> Vec<OccupancyThread> {
        rcp::threads(&self.profile)
    }

    /// One row of such a file. `index` counts from 0 within the thread.
    pub fn occupancy_record(&self, thread_id: u64, index: usize) -> Result<&OccupancyRecord> {
        rcp::record(&self.profile, thread_id, index)
    }
}
