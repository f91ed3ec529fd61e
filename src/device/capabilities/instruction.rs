use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Keys that a later rocRoller added, kept so that they can be written back.
pub(in crate::device) type UnknownKeys = IndexMap<String, serde_json::Value>;

/// What a catalogue says of one instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Instruction {
    /// The mnemonic, such as `v_add_f32`.
    pub name: String,
    /// The wait counters that it feeds, such as `LoadQueue`.
    #[serde(default)]
    pub wait_queues: Vec<String>,
    /// How much it adds to each of those counters.
    pub wait_count: Option<u32>,
    /// rocRoller does not state the unit.
    pub latency: Option<u32>,
    /// It uses a register that is not among its operands.
    #[serde(default)]
    pub implicit_access: bool,
    /// Whether it can jump to another instruction.
    #[serde(default)]
    pub is_branch: bool,
    /// The largest immediate address offset.
    pub max_offset: Option<u32>,
}

/// An instruction as rocRoller stores it, which has more than one way to say "unknown".
/// The fields are in the order of its YAML.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(in crate::device) struct InstructionRecord {
    pub implicit_access: bool,
    pub instruction: String,
    pub is_branch: bool,
    pub latency: i32,
    pub max_literal: u32,
    pub wait_count: i32,
    pub wait_queues: Vec<String>,
    #[serde(flatten)]
    pub unknown_keys: UnknownKeys,
}

impl From<&InstructionRecord> for Instruction {
    fn from(record: &InstructionRecord) -> Self {
        Self {
            name: record.instruction.clone(),
            wait_queues: record.wait_queues.clone(),
            wait_count: record.wait_count.try_into().ok(),
            latency: record.latency.try_into().ok().filter(|&latency| latency > 0),
            implicit_access: record.implicit_access,
            is_branch: record.is_branch,
            max_offset: Some(record.max_literal).filter(|&offset| offset > 0),
        }
    }
}

impl TryFrom<Instruction> for InstructionRecord {
    type Error = crate::Error;

    fn try_from(instruction: Instruction) -> crate::Result<Self> {
        let signed = |field, value: u32| {
            i32::try_from(value).map_err(|_| crate::Error::invalid(field, value, "a number below 2^31"))
        };
        Ok(Self {
            instruction: instruction.name,
            wait_queues: instruction.wait_queues,
            wait_count: instruction.wait_count.map_or(Ok(-1), |count| signed("waitCount", count))?,
            latency: signed("latency", instruction.latency.unwrap_or(0))?,
            implicit_access: instruction.implicit_access,
            is_branch: instruction.is_branch,
            max_literal: instruction.max_offset.unwrap_or(0),
            unknown_keys: UnknownKeys::new(),
        })
    }
}
