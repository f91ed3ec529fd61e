use serde::{Deserialize, Serialize};

/// What one communication kernel does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Collective {
    pub kind: CollectiveKind,
    /// The larger of its input and its output.
    pub bytes: Option<u64>,
    pub group_size: Option<u32>,
    /// A hash of the name of its process group, which is the same on every rank. It is 0 without a name.
    pub group: u32,
}

/// A pattern of communication between ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CollectiveKind {
    /// Every rank gets the sum of all.
    AllReduce,
    /// Every rank gets the parts of all.
    AllGather,
    /// Every rank gets its own part of the sum.
    ReduceScatter,
    /// Every rank sends a different part to each other.
    AllToAll,
    /// One rank sends the same to all.
    Broadcast,
    /// A send and a receive together.
    SendRecv,
    /// To one other rank.
    Send,
    /// From one other rank.
    Recv,
    /// One rank gets the sum of all.
    Reduce,
    /// The ranks only wait for each other.
    Barrier,
    /// Tokens go to the ranks of their experts.
    Dispatch,
    /// The experts' results come back.
    Combine,
    /// Neither the kernel nor its operator says.
    Unknown,
}

impl CollectiveKind {
    /// Each with its name in lower case. Where one name starts another, the longer stands first.
    pub(crate) const NAMES: [(Self, &str); 12] = [
        (Self::AllReduce, "allreduce"),
        (Self::AllGather, "allgather"),
        (Self::ReduceScatter, "reducescatter"),
        (Self::AllToAll, "alltoall"),
        (Self::Broadcast, "broadcast"),
        (Self::SendRecv, "sendrecv"),
        (Self::Send, "send"),
        (Self::Recv, "recv"),
        (Self::Reduce, "reduce"),
        (Self::Barrier, "barrier"),
        (Self::Dispatch, "dispatch"),
        (Self::Combine, "combine"),
    ];

    /// The kind that the name of an operator or a kernel mentions first.
    pub(crate) fn named_in(name: &str) -> Option<Self> {
        // The serving engines call their own all-reduce a cross-device reduce.
        let letters = name.to_ascii_lowercase().replace('_', "").replace("crossdevicereduce", "allreduce");
        let found = Self::NAMES.into_iter().filter_map(|(kind, word)| Some((letters.find(word)?, kind)));
        found.min_by_key(|&(at, _)| at).map(|(_, kind)| kind)
    }
}

impl Collective {
    /// For a kernel of which only the name is known.
    pub fn of_kernel(name: &str) -> Self {
        let kind = CollectiveKind::named_in(name).unwrap_or(CollectiveKind::Unknown);
        Self { kind, bytes: None, group_size: None, group: 0 }
    }
}
