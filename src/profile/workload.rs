use serde::{Deserialize, Serialize};

use crate::device::DataType;

/// The arithmetic and the memory traffic that one call of an operator needs, as its shapes imply.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Workload {
    pub operator: String,
    pub shapes: Vec<Vec<u64>>,
    /// The type of its main input, as the framework writes it.
    pub dtype: Option<String>,
    pub data_type: Option<DataType>,
    /// `None` for an operator that only streams through memory, such as an addition.
    pub flops: Option<u64>,
    /// Each input and output counted once, so a lower bound.
    pub bytes: Option<u64>,
    /// For a matrix product, the length of a row that the tensor cores cannot load 16 bytes at a time.
    pub unaligned_size: Option<u64>,
}
