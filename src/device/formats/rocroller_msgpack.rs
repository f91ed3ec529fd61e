//! rocRoller's MessagePack. A struct is an array of its fields, a name is a number, and most keys are arrays of one.

use std::io::Cursor;

use indexmap::IndexMap;
use rmp::Marker;
use rmp_serde::decode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_path_to_error::Segment;

use super::numbering::{CAPABILITIES, Numbering, WAIT_QUEUES};
use super::pairs::Pairs;
use super::rocroller_yaml::TargetName;
use crate::device::capabilities::{
    ArchitectureCatalogue, InstructionRecord, TargetCapabilities, UnknownKeys,
};
use crate::json::in_plain_words;
use crate::{Error, ErrorCode, Result};

/// The position of a name in one of rocRoller's enumerations.
type Number = (usize,);

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an array of 3")]
struct Entry {
    isa_version: TargetName,
    capabilities: IndexMap<Number, i32>,
    instructions: Pairs<PackedInstruction>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an array of 7")]
struct PackedInstruction {
    instruction: String,
    wait_count: i32,
    wait_queues: Vec<Number>,
    latency: i32,
    implicit_access: bool,
    is_branch: bool,
    max_literal: u32,
}

/// No catalogue in YAML starts with one of these bytes, in any encoding.
pub(super) fn starts_with_map(bytes: &[u8]) -> bool {
    let marker = bytes.first().map(|&byte| Marker::from_u8(byte));
    matches!(marker, Some(Marker::FixMap(_) | Marker::Map16 | Marker::Map32))
}

pub(super) fn read(bytes: &[u8]) -> Result<ArchitectureCatalogue> {
    let mut input = Cursor::new(bytes);
    let mut catalogue = ArchitectureCatalogue::default();
    // One target at a time, so that an error can name it.
    for _ in 0..rmp::decode::read_map_len(&mut input).map_err(|_| malformed(0, &[], CUT_OFF))? {
        let (TargetName(target),) = next(&mut input, Vec::new())?;
        let (start, key) = (input.position(), vec![target.to_string()]);
        let entry = next(&mut input, key.clone())?;
        catalogue.insert(
            unpack(TargetCapabilities::new(target), entry).map_err(|cause| malformed(start, &key, &cause))?,
        );
    }
    // rocRoller puts a line end after the data.
    if !bytes[input.position() as usize..].trim_ascii().is_empty() {
        return Err(malformed(input.position(), &[], "expected the end of the file"));
    }
    Ok(catalogue)
}

const CUT_OFF: &str = "the file is cut off";

fn next<T: DeserializeOwned>(input: &mut Cursor<&[u8]>, mut keys: Vec<String>) -> Result<T> {
    let value = serde_path_to_error::deserialize(&mut rmp_serde::Deserializer::new(&mut *input));
    value.map_err(|error| {
        keys.extend(error.path().iter().filter_map(|segment| match segment {
            Segment::Map { key } => Some(key.clone()),
            _ => None,
        }));
        let cause = match error.inner() {
            decode::Error::InvalidMarkerRead(_) | decode::Error::InvalidDataRead(_) => CUT_OFF.to_owned(),
            other => in_plain_words(&other.to_string()),
        };
        malformed(input.position(), &keys, &cause)
    })
}

fn malformed(byte: u64, keys: &[String], cause: &str) -> Error {
    let key = if keys.is_empty() { String::new() } else { format!(", key {}", keys.join(".")) };
    Error::new(ErrorCode::Malformed, format!("byte {byte}{key}: {cause}"))
}

fn unpack(mut into: TargetCapabilities, entry: Entry) -> std::result::Result<TargetCapabilities, String> {
    // A number past the end means another release, in which the known numbers may have moved too.
    let name = |numbering: &Numbering, (number,): Number| {
        let noun = numbering.noun;
        let unknown =
            || format!("{noun} {number} is from another release of rocRoller; load its YAML instead");
        numbering.name(number).map(str::to_owned).ok_or_else(unknown)
    };
    into.isa_version = entry.isa_version.0;
    for (number, value) in entry.capabilities {
        into.add_capability(&name(&CAPABILITIES, number)?, value);
    }
    for (key, packed) in entry.instructions.0 {
        let queues = packed.wait_queues.into_iter().map(|number| name(&WAIT_QUEUES, number));
        let record = InstructionRecord {
            instruction: packed.instruction,
            wait_count: packed.wait_count,
            wait_queues: queues.collect::<std::result::Result<_, _>>()?,
            latency: packed.latency,
            implicit_access: packed.implicit_access,
            is_branch: packed.is_branch,
            max_literal: packed.max_literal,
            unknown_keys: UnknownKeys::new(),
        };
        if into.instructions.insert(key.clone(), record).is_some() {
            return Err(format!("instruction {key} is repeated"));
        }
    }
    Ok(into)
}

pub(super) fn write(catalogue: &ArchitectureCatalogue) -> Result<Vec<u8>> {
    refuse_unknown_keys(&catalogue.unknown_keys)?;
    let mut file = IndexMap::new();
    for each in catalogue.architectures() {
        let name = each.target.to_string();
        let entry = pack(each).map_err(|error| error.in_file(Some(&name)))?;
        file.insert((name,), entry);
    }
    let mut bytes = rmp_serde::to_vec(&file).expect("writing to memory cannot fail");
    bytes.push(b'\n');
    Ok(bytes)
}

fn pack(each: &TargetCapabilities) -> Result<Entry> {
    let number = |numbering: &Numbering, name: &str| {
        numbering.number(name).map(|number| (number,)).ok_or_else(|| unwritable(numbering.noun, name))
    };
    let instruction = |(name, record): (&String, &InstructionRecord)| {
        refuse_unknown_keys(&record.unknown_keys)?;
        let packed = PackedInstruction {
            instruction: record.instruction.clone(),
            wait_count: record.wait_count,
            wait_queues: record
                .wait_queues
                .iter()
                .map(|queue| number(&WAIT_QUEUES, queue))
                .collect::<Result<_>>()?,
            latency: record.latency,
            implicit_access: record.implicit_access,
            is_branch: record.is_branch,
            max_literal: record.max_literal,
        };
        Ok((name.clone(), packed))
    };
    refuse_unknown_keys(&each.unknown_keys)?;
    refuse_unknown_keys(&each.unknown_isa_keys)?;
    let capabilities =
        each.capabilities.iter().map(|(name, &value)| Ok((number(&CAPABILITIES, name)?, value)));
    Ok(Entry {
        isa_version: TargetName(each.isa_version.clone()),
        capabilities: capabilities.collect::<Result<_>>()?,
        instructions: Pairs(each.instructions.iter().map(instruction).collect::<Result<_>>()?),
    })
}

fn refuse_unknown_keys(keys: &UnknownKeys) -> Result<()> {
    keys.first().map_or(Ok(()), |(key, _)| Err(unwritable("key", key)))
}

fn unwritable(noun: &str, name: &str) -> Error {
    let message = format!("{noun} {name} has no number in rocRoller's MessagePack; write YAML instead");
    Error::new(ErrorCode::InvalidInput, message)
}
