//! Requests about the GPUs that the engine knows.

use serde::Serialize;

use crate::device::Catalogue;
use crate::device::capabilities::Instruction;
use crate::present::report::{device_list_text, device_text};
use crate::present::{DeviceEntry, DeviceInfo, DeviceTable, find_instructions, list_devices};
use crate::{Error, Failure, json};

requests! {
    DeviceRequest -> DeviceResponse;

    Describe { device: String } -> DeviceInfo;
    Search { query: String } -> Vec<DeviceEntry>;
    /// Several GPUs side by side.
    Table { devices: Vec<String> } -> DeviceTable;
    FindInstructions { device: String, query: String } -> Vec<Instruction>;
    /// What `warplens devices` prints: the GPUs that are named or, if none is, those that fit the query.
    Report { devices: Vec<String>, query: String, as_json: bool } -> String;
}

impl DeviceRequest {
    pub(in crate::engine) fn answer(self, catalogue: &Catalogue) -> Result<DeviceResponse, Failure> {
        use DeviceResponse as Response;
        Ok(match self {
            Self::Describe { device } => Response::Describe(DeviceInfo::of(catalogue, &device)?),
            Self::Search { query } => Response::Search(list_devices(catalogue, &query)),
            Self::Table { devices } => Response::Table(DeviceTable::of(&described(catalogue, &devices)?)),
            Self::FindInstructions { device, query } => {
                Response::FindInstructions(find_instructions(catalogue, &device, &query)?)
            }
            Self::Report { devices, query, as_json } if devices.is_empty() => {
                Response::Report(match list_devices(catalogue, &query) {
                    found if as_json => json_of(&found),
                    found if found.is_empty() => "No GPU fits.\n".into(),
                    found => device_list_text(&found),
                })
            }
            Self::Report { devices, as_json, .. } => {
                let devices = described(catalogue, &devices)?;
                Response::Report(if as_json {
                    json_of(&devices)
                } else {
                    device_text(&DeviceTable::of(&devices))
                })
            }
        })
    }
}

fn described(catalogue: &Catalogue, names: &[String]) -> Result<Vec<DeviceInfo>, Error> {
    names.iter().map(|name| DeviceInfo::of(catalogue, name)).collect()
}

fn json_of<T: Serialize>(devices: &[T]) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct DeviceReport<'a, T> {
        schema_version: u32,
        devices: &'a [T],
    }
    json::pretty(&DeviceReport { schema_version: 1, devices })
}
