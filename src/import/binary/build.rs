//! Makes one profile of all compiled files that were opened together, such as a build's folder or Triton's cache.

use foldhash::{HashMap, HashSet};

use super::{TOOL, triton};
use crate::import::run::{File, Refused};
use crate::limits::COMPILED_KERNELS;
use crate::profile::{Configuration, Profile, WarningCode};
use crate::text::counted;
use crate::{Error, ErrorCode, Result};

pub(in crate::import) fn is_binary(profile: &Profile) -> bool {
    profile.provenance.tool == TOOL
}

/// Leaves `files` with at most one that is compiled. Without a binary among them, it changes nothing.
pub(in crate::import) fn join_build(files: &mut Vec<File>, refused: &mut Vec<Refused>) -> Result<()> {
    if !files.iter().any(|file| is_binary(&file.profile)) {
        return Ok(());
    }
    let compiled = files.extract_if(.., |file| file.profile.is_compiled_only());
    let (launches, mut compiled): (Vec<_>, Vec<_>) =
        compiled.partition(|file| file.profile.part.stated_launch.is_some());
    let mut launches: HashMap<_, _> = launches.iter().map(|file| (stem(file.path()), file)).collect();
    let mut variant_folders = HashSet::default();
    for file in &mut compiled {
        let launch =
            launches.remove(stem(file.path())).and_then(|json| json.profile.part.stated_launch.as_ref());
        if let Some(launch) = launch {
            let folder = file.folder().to_owned();
            triton::complete(&mut file.profile, launch, &folder);
            variant_folders.insert(folder);
        }
    }
    // The cache also holds each step of the compilation, and the host's launchers.
    if !variant_folders.is_empty() && files.is_empty() {
        refused.retain(|file| {
            file.name.as_deref().is_some_and(|name| name.ends_with(".cubin") || name.ends_with(".hsaco"))
        });
    }
    let mut lone: Vec<_> = launches.into_values().map(|file| file.name.clone()).collect();
    lone.sort();
    let message = "This describes a Triton kernel. Open its folder, which has the .cubin or .hsaco file too.";
    refused.extend(
        lone.into_iter().map(|name| Refused { name, error: Error::new(ErrorCode::NotAProfile, message) }),
    );

    compiled.sort_by_key(|file| (file.profile.configurations.len() == 0, !is_binary(&file.profile)));
    let mut compiled = compiled.into_iter();
    let Some(mut whole) = compiled.next() else { return Ok(()) };
    for mut file in compiled {
        // Many objects of a build have GPU code without kernels.
        file.profile.warnings.remove(WarningCode::NoKernels);
        whole.profile.append(file.profile)?;
        COMPILED_KERNELS.check(whole.profile.configurations.len())?;
    }
    prefer_linked(&mut whole.profile);
    files.push(whole);
    Ok(())
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// A program that was built with `-rdc` holds its kernels both as they were before linking and after.
fn prefer_linked(profile: &mut Profile) {
    let is_unlinked = |it: &Configuration| it.shape.compiled.is_some_and(|compiled| compiled.is_unlinked);
    if !profile.configurations.iter().any(is_unlinked) {
        return;
    }
    let all = std::mem::take(&mut profile.configurations);
    let linked: HashSet<_> =
        all.iter().filter(|it| !is_unlinked(it)).map(|it| (it.kernel, it.model)).collect();
    let kept = all.iter().filter(|it| !is_unlinked(it) || !linked.contains(&(it.kernel, it.model)));
    kept.for_each(|configuration| _ = profile.configurations.intern(configuration));
    let unlinked = profile.configurations.iter().filter(|it| is_unlinked(it));
    let count = unlinked.map(|it| it.kernel).collect::<HashSet<_>>().len() as u64;
    let message = format!(
        "{} not linked yet. Linking can add registers and shared memory, and settles the stack, so open the linked file for final figures.",
        counted(count, "kernel is", "kernels are")
    );
    profile.warnings.add(WarningCode::Unlinked, message, count);
}
