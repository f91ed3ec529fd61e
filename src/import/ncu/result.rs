//! One kernel's result in a report. It is read in place: most of its bytes are values for each instruction or moment,
//! of which few are wanted.

use super::instructions::{Column, Recorded, instances, whole};
use super::module::Module;
use super::record::{Builder, Record, is_measurement};
use super::{advice, tensor_work};
use crate::Result;
use crate::import::nvidia::axes;
use crate::import::wire::{Fields, Value};
use crate::profile::MetricValue;

/// A metric's id, and what its instances mean to us.
pub(super) struct MetricId {
    id: String,
    instances: Instances,
}

enum Instances {
    Unused,
    OfInstructions(Column),
    LoadAddresses,
    Opcodes,
    /// By opcode with all its modifiers, counting each active thread.
    ThreadOpcodes,
}

impl MetricId {
    pub fn new(id: String) -> Self {
        let instances = match id.as_str() {
            "launch__function_pcs" => Instances::LoadAddresses,
            "sass__inst_executed_per_opcode" => Instances::Opcodes,
            "sass__thread_inst_executed_true_per_opcode_with_modifier_all" => Instances::ThreadOpcodes,
            _ => Column::of(&id).map_or(Instances::Unused, Instances::OfInstructions),
        };
        Self { id, instances }
    }
}

/// Adds the launch, and returns what its listing is made from.
pub(super) fn read(message: &[u8], ids: &[MetricId], builder: &mut Builder) -> Result<Recorded> {
    let (mut record, mut recorded, mut advice) = (Record::default(), Recorded::default(), Vec::new());
    let mut names = [&[][..]; 3];
    let sizes = |sizes| axes([1, 2, 3].map(|axis| Fields(sizes).integer(axis).try_into().ok()));
    for field in Fields(message) {
        match field {
            (number @ 5..=7, Value::Bytes(name)) => names[7 - number as usize] = name,
            (10, Value::Bytes(grid)) => record.grid = sizes(grid),
            (11, Value::Bytes(block)) => record.block = sizes(block),
            (13, Value::Bytes(metric)) => read_metric(metric, ids, builder, &mut recorded)?,
            (15, Value::Bytes(source)) => recorded.module = Module::id(source),
            (19, Value::Bytes(rule)) => advice.extend(advice::of_rule(rule)),
            (23, Value::Integer(stream)) => record.stream = stream.try_into().ok(),
            _ => {}
        }
    }
    let names = names.map(|name| String::from_utf8_lossy(name).into_owned());
    record.name = names.iter().find(|name| !name.is_empty()).cloned();
    [_, _, recorded.raw_name] = names;
    if !advice.is_empty() {
        builder.profile.inspections.advice.insert(builder.profile.launches.len(), advice.into());
    }
    builder.add(record).map(|()| recorded)
}

fn read_metric(
    metric: &[u8],
    ids: &[MetricId],
    builder: &mut Builder,
    recorded: &mut Recorded,
) -> Result<()> {
    // The name and the total come before the instances.
    let (mut name, mut total) = (0, &[][..]);
    for field in Fields(metric).take_while(|(number, _)| *number < 3) {
        match field {
            (1, Value::Integer(index)) => name = index,
            (2, Value::Bytes(value)) => total = value,
            _ => {}
        }
    }
    let Some(MetricId { id, instances: kind }) = usize::try_from(name).ok().and_then(|at| ids.get(at)) else {
        return Ok(());
    };
    let value = metric_value(total);
    if let Some(value) = value.as_ref().filter(|_| is_measurement(id)) {
        builder.set(id, value)?;
    }
    let counts = || instances(metric).filter(|&(_, count)| count > 0);
    match kind {
        Instances::Unused => {}
        Instances::OfInstructions(column) => {
            let is_empty = matches!(column, Column::Stall(_)) && value == Some(MetricValue::Number(0.0));
            let values = if is_empty {
                Box::default()
            } else {
                counts().map(|(at, count)| (whole(at), count)).collect()
            };
            recorded.add_column(column, values);
        }

        Instances::LoadAddresses => recorded.load_addresses = counts().map(|(_, address)| address).collect(),
        Instances::Opcodes => {
            recorded.opcodes = counts().map(|(name, count)| (Fields(name).text(1), count)).collect()
        }
        Instances::ThreadOpcodes => {
            for (opcode, threads) in counts() {
                if let Some((of_type, operations)) = tensor_work::of_opcode(&Fields(opcode).text(1)) {
                    builder.add_to(
                        &format!("derived.tensor_{of_type}_operations"),
                        operations * threads as f64,
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn metric_value(value: &[u8]) -> Option<MetricValue> {
    Some(match Fields(value).next()?.1 {
        Value::Bytes([]) => return None,
        Value::Bytes(text) => MetricValue::Text(String::from_utf8_lossy(text).into_owned()),
        Value::Integer(number) => MetricValue::Number(number as f64),
        Value::Double(number) => MetricValue::Number(number),
    })
}
