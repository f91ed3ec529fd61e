//! rocRoller's MessagePack: positional, with numbers for names and one-element arrays for most keys.

use rmp::Marker;
use rmp::encode::{self, ByteBuf};

use super::instruction::InstructionRecord;
use super::msgpack_reader::Reader;
use super::numbering::{CAPABILITIES, Numbering, WAIT_QUEUES};
use super::{Architecture, Catalogue, Target, UnknownKeys};
use crate::{Error, ErrorCode, Result};

const ARCHITECTURE_FIELDS: u32 = 3;
const INSTRUCTION_FIELDS: u32 = 7;

/// No catalogue in YAML starts with one of these bytes, in any encoding.
pub(super) fn starts_with_map(bytes: &[u8]) -> bool {
    let marker = bytes.first().map(|&byte| Marker::from_u8(byte));
    matches!(marker, Some(Marker::FixMap(_) | Marker::Map16 | Marker::Map32))
}

pub(super) fn read(bytes: &[u8]) -> Result<Catalogue> {
    let mut reader = Reader::new(bytes);
    let mut catalogue = Catalogue::default();
    for _ in 0..reader.map_len()? {
        reader.tuple(1)?;
        let name = reader.string()?;
        let target = parse_target(&reader, name)?;
        catalogue.insert(reader.under(name, |reader| read_architecture(reader, target))?);
    }
    reader.finish()?;
    Ok(catalogue)
}

fn parse_target(reader: &Reader<'_>, name: &str) -> Result<Target> {
    name.parse().map_err(|error| reader.error(&error))
}

fn read_architecture(reader: &mut Reader<'_>, target: Target) -> Result<Architecture> {
    let mut architecture = Architecture::new(target);
    reader.tuple(ARCHITECTURE_FIELDS)?;
    let isa_name = reader.string()?;
    architecture.isa_version = parse_target(reader, isa_name)?;
    for _ in 0..reader.map_len()? {
        let name = read_name(reader, &CAPABILITIES)?;
        architecture.add_capability(name, reader.under(name, Reader::integer)?);
    }
    for _ in 0..reader.map_len()? {
        let name = reader.string()?;
        if architecture.has_instruction(name) {
            return Err(reader.error(&format_args!("instruction {name} is repeated")));
        }
        architecture.instructions.insert(name.to_owned(), reader.under(name, read_instruction)?);
    }
    Ok(architecture)
}

fn read_instruction(reader: &mut Reader<'_>) -> Result<InstructionRecord> {
    reader.tuple(INSTRUCTION_FIELDS)?;
    Ok(InstructionRecord {
        instruction: reader.string()?.to_owned(),
        wait_count: reader.integer()?,
        wait_queues: (0..reader.array_len()?)
            .map(|_| read_name(reader, &WAIT_QUEUES).map(str::to_owned))
            .collect::<Result<_>>()?,
        latency: reader.integer()?,
        implicit_access: reader.boolean()?,
        is_branch: reader.boolean()?,
        max_literal: reader.integer()?,
        unknown_keys: UnknownKeys::new(),
    })
}

/// A number past the end means another release, in which the known numbers may have moved too.
fn read_name(reader: &mut Reader<'_>, numbering: &Numbering) -> Result<&'static str> {
    reader.tuple(1)?;
    let number = reader.integer()?;
    numbering.name(number).ok_or_else(|| {
        let noun = numbering.noun;
        reader.error(&format_args!(
            "{noun} {number} is from another release of rocRoller; load its YAML instead"
        ))
    })
}

pub(super) fn write(catalogue: &Catalogue) -> Result<Vec<u8>> {
    refuse_unknown_keys(&catalogue.unknown_keys)?;
    let mut writer = Writer(ByteBuf::new());
    writer.map(catalogue.architectures.len());
    for architecture in catalogue.architectures() {
        let name = architecture.target.to_string();
        writer.array(1);
        writer.string(&name);
        writer.architecture(architecture).map_err(|error| error.in_file(Some(&name)))?;
    }
    let mut bytes = writer.0.into_vec();
    bytes.push(b'\n');
    Ok(bytes)
}

fn refuse_unknown_keys(keys: &UnknownKeys) -> Result<()> {
    keys.first().map_or(Ok(()), |(key, _)| Err(unwritable("key", key)))
}

fn unwritable(noun: &str, name: &str) -> Error {
    let message = format!("{noun} {name} has no number in rocRoller's MessagePack; write YAML instead");
    Error::new(ErrorCode::InvalidInput, message)
}

/// Writing to memory cannot fail, so rmp's results are dropped.
struct Writer(ByteBuf);

impl Writer {
    fn architecture(&mut self, architecture: &Architecture) -> Result<()> {
        refuse_unknown_keys(&architecture.unknown_keys)?;
        refuse_unknown_keys(&architecture.unknown_isa_keys)?;
        self.array(ARCHITECTURE_FIELDS as usize);
        self.string(&architecture.isa_version.to_string());
        self.map(architecture.capabilities.len());
        for (name, &value) in &architecture.capabilities {
            self.name(name, &CAPABILITIES)?;
            self.integer(value.into());
        }
        self.map(architecture.instructions.len());
        for (name, record) in &architecture.instructions {
            self.string(name);
            self.instruction(record)?;
        }
        Ok(())
    }

    fn instruction(&mut self, record: &InstructionRecord) -> Result<()> {
        refuse_unknown_keys(&record.unknown_keys)?;
        self.array(INSTRUCTION_FIELDS as usize);
        self.string(&record.instruction);
        self.integer(record.wait_count.into());
        self.array(record.wait_queues.len());
        for queue in &record.wait_queues {
            self.name(queue, &WAIT_QUEUES)?;
        }
        self.integer(record.latency.into());
        self.boolean(record.implicit_access);
        self.boolean(record.is_branch);
        self.integer(record.max_literal.into());
        Ok(())
    }

    fn name(&mut self, name: &str, numbering: &Numbering) -> Result<()> {
        let number = numbering.number(name).ok_or_else(|| unwritable(numbering.noun, name))?;
        self.array(1);
        self.integer(number as i64);
        Ok(())
    }

    fn map(&mut self, length: usize) {
        _ = encode::write_map_len(&mut self.0, length as u32);
    }

    fn array(&mut self, length: usize) {
        _ = encode::write_array_len(&mut self.0, length as u32);
    }

    fn string(&mut self, value: &str) {
        _ = encode::write_str(&mut self.0, value);
    }

    fn integer(&mut self, value: i64) {
        _ = encode::write_sint(&mut self.0, value);
    }

    fn boolean(&mut self, value: bool) {
        _ = encode::write_bool(&mut self.0, value);
    }
}
