//! Gathers the kernels of a file's modules into a profile, and says what could not be read.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::elf::Machine;
use super::{HOST_FORMAT, code_object, cubin, provenance};
use crate::device::Vendor;
use crate::import::reader::Source;
use crate::limits::{COMPILED_KERNELS, COMPILED_NAME_BYTES, NAME_BYTES, TARGETS};
use crate::profile::{Configuration, Gpu, Id, Profile, Shape, Target, WarningCode};
use crate::text::{counted, listed};
use crate::{Error, ErrorCode, Result};

/// The kernels of one cubin or code object, by their mangled names.
pub(super) struct Module {
    pub target: String,
    pub kernels: Vec<(String, Shape)>,
}

pub(super) struct Modules {
    source: Arc<Source>,
    profile: Profile,
    gpus_by_target: HashMap<String, Id<Gpu>>,
    /// The targets that the chosen GPU cannot run.
    passed_over: BTreeSet<String>,
    name_bytes: usize,
    read_count: u64,
    pub damaged: u64,
    /// Those that hold only code that is yet to be compiled.
    pub unfinished: u64,
    pub is_cut_off: bool,
}

impl Modules {
    pub fn new(source: &Arc<Source>) -> Self {
        Self {
            source: source.clone(),
            profile: Profile::new(provenance(HOST_FORMAT), source.catalogue.clone()),
            gpus_by_target: HashMap::default(),
            passed_over: BTreeSet::new(),
            name_bytes: 0,
            read_count: 0,
            damaged: 0,
            unfinished: 0,
            is_cut_off: false,
        }
    }

    /// Asked before a module is held or unpacked.
    pub fn wants(&mut self, target: &str) -> bool {
        let gpu = self.source.chosen_gpu.as_ref().filter(|_| !target.is_empty());
        let is_wanted = gpu.is_none_or(|gpu| Target::runs_on(target, gpu));
        if !is_wanted && self.passed_over.len() < TARGETS.most {
            self.passed_over.insert(target.to_owned());
        }
        is_wanted
    }

    pub fn count_unpacked(&self, bytes: usize) -> Result<()> {
        self.source.expansion.add_unpacked(bytes)
    }

    /// `listed_as` is the target that its container gives it, or empty. Only a fatbin tells `sm_100f` from `sm_100`.
    pub fn read(&mut self, bytes: &[u8], listed_as: &str) -> Result<()> {
        let (vendor, module) = match Machine::of(bytes) {
            Some(Machine::Amd) => (Vendor::Amd, code_object::read(bytes, listed_as)),
            _ => (Vendor::Nvidia, cubin::read(bytes)),
        };
        let Some(Module { target, kernels }) = module else {
            self.damaged += 1;
            return Ok(());
        };
        let target = if listed_as.strip_suffix('f') == Some(&target) { listed_as.to_owned() } else { target };
        if !self.wants(&target) {
            return Ok(());
        }
        self.read_count += 1;
        kernels.into_iter().try_for_each(|(name, shape)| self.add(&name, shape, vendor, &target))
    }

    fn add(&mut self, name: &str, shape: Shape, vendor: Vendor, target: &str) -> Result<()> {
        NAME_BYTES.check(name.len())?;
        let model = self.gpu_for(vendor, target)?;
        let known = self.profile.kernels.len();
        let kernel = self.profile.kernels.intern(name);
        if self.profile.kernels.len() > known {
            self.name_bytes += name.len() + self.profile.kernels[kernel].name.len();
        }
        let target = (!target.is_empty()).then(|| Box::new(Target { name: target.into(), variant: None }));
        self.profile.configurations.intern(&Configuration {
            kernel,
            model,
            shape: Shape { target, ..shape },
        });
        COMPILED_NAME_BYTES.check(self.name_bytes)?;
        COMPILED_KERNELS.check(self.profile.configurations.len())
    }

    fn gpu_for(&mut self, vendor: Vendor, target: &str) -> Result<Id<Gpu>> {
        if let Some(&id) = self.gpus_by_target.get(target) {
            return Ok(id);
        }
        let mut gpu = Gpu { vendor: Some(vendor), ..Gpu::default() };
        // Code for sm_80 also runs on sm_89, and then has the limits of that.
        let chosen = self.source.chosen_gpu.as_ref().filter(|_| !target.is_empty());
        gpu.describe(&self.profile.catalogue, "", chosen.map_or(target, |it| &it.name));
        gpu.name = (gpu.architecture.is_none() && !target.is_empty()).then(|| target.to_owned());
        let id = self.profile.add_gpu(gpu);
        self.gpus_by_target.insert(target.to_owned(), id);
        TARGETS.check(self.gpus_by_target.len()).map(|()| id)
    }

    pub fn into_profile(mut self, format: &'static str) -> Result<Profile> {
        if self.read_count == 0 {
            self.refuse_if_empty(format)?;
        }
        self.profile.provenance = provenance(format);
        self.profile.part.is_for_chosen_gpu = self.source.chosen_gpu.is_some();
        let is_empty = self.profile.configurations.len() == 0;
        let warnings = &mut self.profile.warnings;
        let message = "The file is cut off, so kernels or targets may be missing.";
        warnings.add(WarningCode::Truncated, message, self.is_cut_off.into());
        let message = format!("Skipped {} that could not be read.", modules(self.damaged));
        warnings.add(WarningCode::Damaged, message, self.damaged);
        let message = format!(
            "Found {} with only PTX or other intermediate code. That has no register counts, since it is compiled \
             later, by the driver at run time or by the linker. Build for your GPU, as with `-arch=sm_90`, and open \
             the linked file.",
            modules(self.unfinished)
        );
        warnings.add(WarningCode::Incomplete, message, self.unfinished);
        warnings.add(WarningCode::NoKernels, "It has no kernels in machine code.", is_empty.into());
        Ok(self.profile)
    }

    fn refuse_if_empty(&self, format: &str) -> Result<()> {
        if let Some(gpu) = self.source.chosen_gpu.as_ref().filter(|_| !self.passed_over.is_empty()) {
            let targets = listed(&self.passed_over, "and");
            let message =
                format!("This has no machine code that {} can run. It was compiled for {targets}.", gpu.name);
            return Err(Error::new(ErrorCode::NotAProfile, message));
        }
        if self.unfinished > 0 {
            Ok(())
        } else if self.damaged > 0 || self.is_cut_off || format != HOST_FORMAT {
            let message =
                "This compiled file is cut off or damaged before any kernel in it. Copy or build it again.";
            Err(Error::new(ErrorCode::Malformed, message))
        } else {
            Err(self.source.not_a_profile("a compiled program without GPU code"))
        }
    }
}

fn modules(count: u64) -> String {
    counted(count, "module", "modules")
}
