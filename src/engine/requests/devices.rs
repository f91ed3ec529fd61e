//! Requests about the GPUs that the engine knows.

use crate::device::Catalogue;
use crate::device::capabilities::Instruction;
use crate::present::{DeviceEntry, DeviceInfo, DeviceTable, find_instructions, list_devices, search_note};
use crate::{Error, Failure};

requests! {
    DeviceRequest -> DeviceResponse;

    Describe { device: String } -> DeviceInfo;
    Search { query: String } -> Vec<DeviceEntry>;
    /// What to know about the results of a search.
    SearchNote { query: String } -> Option<String>;
    /// Several GPUs side by side.
    Table { devices: Vec<String> } -> DeviceTable;
    FindInstructions { device: String, query: String } -> Vec<Instruction>;
}

impl DeviceRequest {
    pub(in crate::engine) fn answer(self, catalogue: &Catalogue) -> Result<DeviceResponse, Failure> {
        use DeviceResponse as Response;
        Ok(match self {
            Self::Describe { device } => Response::Describe(DeviceInfo::of(catalogue, &device)?),
            Self::Search { query } => Response::Search(list_devices(catalogue, &query)),
            Self::SearchNote { query } => Response::SearchNote(search_note(catalogue, &query)),
            Self::Table { devices } => Response::Table(DeviceTable::of(&described(catalogue, &devices)?)),
            Self::FindInstructions { device, query } => {
                Response::FindInstructions(find_instructions(catalogue, &device, &query)?)
            }
        })
    }
}

pub(super) fn described(catalogue: &Catalogue, names: &[String]) -> Result<Vec<DeviceInfo>, Error> {
    names.iter().map(|name| DeviceInfo::of(catalogue, name)).collect()
}
