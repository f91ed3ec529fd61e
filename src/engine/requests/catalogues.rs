//! Requests that read, edit and write catalogue files: our device files, ocloc's YAML, and rocRoller's two formats.

use std::sync::Arc;

use crate::Failure;
use crate::device::capabilities::{
    ArchitectureCatalogue, Capability, Constant, Instruction, ScaleType, Target, TargetCapabilities,
};
use crate::device::ocloc::{IntelCatalogue, IntelDevice, IntelDeviceMatch};
use crate::engine::bulk::{Attached, Buffers, Bulk};
use crate::engine::objects::{Handle, Objects};
use crate::engine::state::State;

requests! {
    CatalogueRequest -> CatalogueResponse;

    /// Adds a file of any of these kinds to the GPUs that every later request knows, and says what it held.
    Load { file: Attached } -> String;

    IntelBuiltin {} -> Handle;
    IntelFromYaml { file: Attached } -> Handle;
    IntelFromDevices { library: String, devices: Vec<IntelDevice> } -> Handle;
    IntelMerge { catalogues: Vec<Handle> } -> Handle;
    IntelConcat { catalogues: Vec<Handle> } -> Handle;
    IntelToYaml { catalogue: Handle } -> String;
    IntelDevices { catalogue: Handle } -> Vec<IntelDeviceMatch>;
    IntelLookup { catalogue: Handle, query: String } -> Vec<IntelDeviceMatch>;

    /// An empty catalogue of capabilities and instructions. The requests below are about one of these.
    CreateArchitectures {} -> Handle;
    AddBuiltinArchitectures { catalogue: Handle } -> ();
    LoadArchitectures { catalogue: Handle, file: Attached } -> ();
    ArchitecturesToYaml { catalogue: Handle } -> String;
    ArchitecturesToMessagePack { catalogue: Handle } -> Bulk<u8>;
    Targets { catalogue: Handle } -> Vec<String>;
    AddCapability { catalogue: Handle, target: String, name: String, value: i32 } -> ();
    Capability { catalogue: Handle, target: String, name: String } -> Option<i32>;
    Capabilities { catalogue: Handle, target: String } -> Vec<Capability>;
    AddInstruction { catalogue: Handle, target: String, instruction: Instruction } -> ();
    Instruction { catalogue: Handle, target: String, name: String } -> Option<Instruction>;
    Instructions { catalogue: Handle, target: String } -> Vec<Instruction>;
    IsInlineConstant { catalogue: Handle, target: String, constant: Constant } -> Option<bool>;
    ScaleBlockSizes { catalogue: Handle, target: String } -> Vec<u32>;
    ScaleTypes { catalogue: Handle, target: String } -> Vec<ScaleType>;
}

impl CatalogueRequest {
    pub(in crate::engine) fn answer(
        self,
        State { catalogue: known, objects }: &mut State,
        buffers: &Buffers,
    ) -> Result<CatalogueResponse, Failure> {
        use CatalogueResponse as Response;
        Ok(match self {
            Self::Load { file } => Response::Load(Arc::make_mut(known).load(buffers.bytes(file)?)?),

            Self::IntelBuiltin {} => Response::IntelBuiltin(objects.add(IntelCatalogue::builtin())),
            Self::IntelFromYaml { file } => {
                Response::IntelFromYaml(objects.add(IntelCatalogue::from_yaml(buffers.bytes(file)?)?))
            }
            Self::IntelFromDevices { library, devices } => {
                Response::IntelFromDevices(objects.add(IntelCatalogue::from_devices(&library, &devices)))
            }
            Self::IntelMerge { catalogues } => {
                Response::IntelMerge(objects.add(IntelCatalogue::merge(&copies(objects, &catalogues)?)))
            }
            Self::IntelConcat { catalogues } => {
                Response::IntelConcat(objects.add(IntelCatalogue::concat(&copies(objects, &catalogues)?)))
            }
            Self::IntelToYaml { catalogue } => {
                Response::IntelToYaml(objects.get::<IntelCatalogue>(catalogue)?.to_yaml())
            }
            Self::IntelDevices { catalogue } => {
                Response::IntelDevices(objects.get::<IntelCatalogue>(catalogue)?.devices())
            }
            Self::IntelLookup { catalogue, query } => {
                Response::IntelLookup(objects.get::<IntelCatalogue>(catalogue)?.lookup(&query))
            }

            Self::CreateArchitectures {} => {
                Response::CreateArchitectures(objects.add(ArchitectureCatalogue::default()))
            }
            Self::AddBuiltinArchitectures { catalogue } => {
                let catalogue = objects.get_mut::<ArchitectureCatalogue>(catalogue)?;
                ArchitectureCatalogue::builtin()
                    .architectures()
                    .for_each(|each| catalogue.insert(each.clone()));
                Response::AddBuiltinArchitectures(())
            }
            Self::LoadArchitectures { catalogue, file } => {
                let catalogue = objects.get_mut::<ArchitectureCatalogue>(catalogue)?;
                Response::LoadArchitectures(catalogue.load(buffers.bytes(file)?)?)
            }
            Self::ArchitecturesToYaml { catalogue } => {
                Response::ArchitecturesToYaml(objects.get::<ArchitectureCatalogue>(catalogue)?.to_yaml())
            }
            Self::ArchitecturesToMessagePack { catalogue } => Response::ArchitecturesToMessagePack(Bulk(
                objects.get::<ArchitectureCatalogue>(catalogue)?.to_msgpack()?,
            )),
            Self::Targets { catalogue } => Response::Targets(targets(objects.get(catalogue)?)),
            Self::AddCapability { catalogue, target, name, value } => {
                let catalogue = objects.get_mut(catalogue)?;
                let mut architecture = copy_or_new(catalogue, target.parse()?);
                architecture.add_capability(&name, value);
                catalogue.insert(architecture);
                Response::AddCapability(())
            }
            Self::Capability { catalogue, target, name } => {
                Response::Capability(find(objects, catalogue, &target)?.capability(&name))
            }
            Self::Capabilities { catalogue, target } => {
                Response::Capabilities(find(objects, catalogue, &target)?.capabilities().collect())
            }
            Self::AddInstruction { catalogue, target, instruction } => {
                let catalogue = objects.get_mut(catalogue)?;
                let mut architecture = copy_or_new(catalogue, target.parse()?);
                architecture.add_instruction(instruction)?;
                catalogue.insert(architecture);
                Response::AddInstruction(())
            }
            Self::Instruction { catalogue, target, name } => {
                Response::Instruction(find(objects, catalogue, &target)?.instruction(&name))
            }
            Self::Instructions { catalogue, target } => {
                Response::Instructions(find(objects, catalogue, &target)?.instructions().collect())
            }
            Self::IsInlineConstant { catalogue, target, constant } => {
                Response::IsInlineConstant(find(objects, catalogue, &target)?.is_inline_constant(constant))
            }
            Self::ScaleBlockSizes { catalogue, target } => {
                Response::ScaleBlockSizes(find(objects, catalogue, &target)?.scale_block_sizes())
            }
            Self::ScaleTypes { catalogue, target } => {
                Response::ScaleTypes(find(objects, catalogue, &target)?.scale_types())
            }
        })
    }
}

fn copies(objects: &Objects, catalogues: &[Handle]) -> Result<Vec<IntelCatalogue>, Failure> {
    catalogues.iter().map(|&catalogue| objects.get(catalogue).cloned()).collect()
}

fn targets(catalogue: &ArchitectureCatalogue) -> Vec<String> {
    catalogue.architectures().map(|each| each.target().to_string()).collect()
}

fn find<'a>(
    objects: &'a Objects,
    catalogue: Handle,
    target: &str,
) -> Result<&'a TargetCapabilities, Failure> {
    let catalogue = objects.get::<ArchitectureCatalogue>(catalogue)?;
    catalogue.find(target).ok_or_else(|| {
        Failure::invalid(
            "target",
            format!("{target:?}"),
            format!("one of [{}]", targets(catalogue).join(", ")),
        )
    })
}

/// A change is made to a copy, so that a failed one leaves the catalogue as it was.
fn copy_or_new(catalogue: &ArchitectureCatalogue, target: Target) -> TargetCapabilities {
    catalogue.get(&target).cloned().unwrap_or_else(|| TargetCapabilities::new(target))
}
