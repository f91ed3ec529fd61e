//! The `.hatchet` file of Triton's Proton: a tree of scopes whose leaves sum up kernels, and a table of devices.

use std::rc::Rc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::reader::Format;
use super::whole_json::{self, WholeJson};
use crate::device::Vendor;
use crate::limits::{DEVICES, NAME_BYTES, TREE_DEPTH};
use crate::profile::{Aggregate, Execution, Gpu, Launch, Profile, Provenance, Shape, WarningCode};
use crate::{Error, ErrorCode, Result};

pub(super) const FORMAT: Format = whole_json::format::<Hatchet>().written_by("Proton");

struct Hatchet;

#[derive(Deserialize)]
struct Node<'a> {
    frame: Frame,
    #[serde(default)]
    metrics: Metrics,
    /// Parsed in their turn, since a tree of Python's frames is deeper than the parser may recurse.
    #[serde(default, borrow)]
    children: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Frame {
    name: String,
}

/// The second spellings are those of Triton 3.0.
#[derive(Default, Deserialize)]
struct Metrics {
    #[serde(alias = "Count")]
    count: Option<f64>,
    #[serde(rename = "time (ns)", alias = "Time (ns)")]
    time_ns: Option<f64>,
    #[serde(alias = "DeviceId")]
    device_id: Option<Word>,
    #[serde(alias = "DeviceType")]
    device_type: Option<String>,
}

/// Versions differ in whether they quote a number.
#[derive(Deserialize)]
#[serde(transparent)]
struct Word(Box<RawValue>);

impl Word {
    fn text(&self) -> &str {
        self.0.get().trim_matches('"')
    }
}

#[derive(Deserialize)]
struct Device {
    arch: Option<Word>,
    num_sms: Option<u32>,
}

/// By type, which is `CUDA` or `HIP`, and by id.
type Devices = HashMap<String, HashMap<String, Device>>;

fn gpu(kind: &str, id: &str, devices: &Devices, profile: &Profile) -> Gpu {
    let device = devices.get(kind).and_then(|of_kind| of_kind.get(id));
    let arch = device.and_then(|device| device.arch.as_ref()).map_or("", Word::text);
    let (vendor, arch) = match kind {
        "CUDA" => (Some(Vendor::Nvidia), format!("sm_{arch}")),
        "HIP" => (Some(Vendor::Amd), arch.to_owned()),
        _ => (None, String::new()),
    };
    let units = device.and_then(|device| device.num_sms).filter(|&count| count > 0);
    let mut gpu = Gpu { index: id.parse().ok(), vendor, units, ..Gpu::default() };
    gpu.describe(&profile.catalogue, "", &arch);
    gpu
}

impl WholeJson for Hatchet {
    const PROVENANCE: Provenance = Provenance::new("proton", "proton", Execution::Normal);
    const DESCRIPTION: &str = "Proton profile";
    const KEYS: &[&str] = &["children"];
    const OPENING: u8 = b'[';

    fn read(json: &str, profile: &mut Profile) -> Result<()> {
        let parts: Vec<&RawValue> = Self::parse(json)?;
        let Some(root) = parts.first().filter(|root| root.get().contains("\"frame\"")) else {
            return Err(Error::new(
                ErrorCode::NotAProfile,
                "This JSON is a tree, but not Proton's: it has no frames.",
            ));
        };
        let devices: Devices =
            parts.get(1).and_then(|table| Self::parse(table.get()).ok()).unwrap_or_default();
        let mut gpus = HashMap::default();
        // Each node with its depth and the name of the scope around it.
        let mut waiting: Vec<(&RawValue, usize, Option<Rc<str>>)> = vec![(root, 0, None)];
        while let Some((node, depth, scope)) = waiting.pop() {
            TREE_DEPTH.check(depth)?;
            let Ok(Node { frame: Frame { name }, metrics, children }) = Self::parse(node.get()) else {
                profile.warnings.add(
                    WarningCode::Damaged,
                    "Skipped parts of the tree that could not be read.",
                    1,
                );
                continue;
            };
            NAME_BYTES.check(name.len())?;
            let count = metrics.count.filter(|count| (1.0..=f64::from(u32::MAX)).contains(count));
            if let (Some(id), Some(count)) = (&metrics.device_id, count) {
                let place = (metrics.device_type.unwrap_or_default(), id.text().to_owned());
                let gpu = *gpus
                    .entry(place)
                    .or_insert_with_key(|(kind, id)| profile.add_gpu(gpu(kind, id, &devices, profile)));
                DEVICES.check(gpus.len())?;
                let message = "Some kernels have no time in this Proton profile.";
                profile.warnings.add(WarningCode::NoDuration, message, u64::from(metrics.time_ns.is_none()));
                let kernel = profile.kernels.intern(&name);
                let operator = scope.map(|scope| profile.operators.intern(&*scope));
                let launch = Launch { operator, ..profile.new_launch(kernel, gpu, Shape::default()) };
                let aggregate = Aggregate::of_stored(count as u32, [metrics.time_ns, None, None, None]);
                profile.launches.push(launch.standing_for(aggregate))?;
            }
            let scope = (depth > 0).then(|| Rc::from(name));
            waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1, scope.clone())));
        }
        let message = "This Proton profile has no kernels. Check that they ran between proton.start() and proton.finalize().";
        profile.warnings.add(WarningCode::NoKernels, message, u64::from(profile.launches.len() == 0));
        Ok(())
    }
}
