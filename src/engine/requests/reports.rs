//! Reports on a kernel's occupancy and on GPUs, as text, JSON or HTML. The calculator's module leaves these out.

use serde::Serialize;

use super::calculator::{Words, worded};
use super::devices::described;
use crate::engine::state::State;
use crate::occupancy::OccupancyConfig;
use crate::present::report::{
    OccupancyReport, device_list_text, device_text, occupancy_chart, occupancy_text,
};
use crate::present::{DeviceInfo, DeviceTable, OccupancyView, list_devices};
use crate::{Failure, json};

requests! {
    ReportRequest -> ReportResponse;

    Occupancy { config: OccupancyConfig, words: Words, as_json: bool } -> String;
    /// One self-contained HTML file.
    Chart { config: OccupancyConfig, words: Words, title: Option<String> } -> String;
    /// The GPUs that are named or, if none is, those that fit the query.
    Devices { devices: Vec<String>, query: String, as_json: bool } -> String;
}

impl ReportRequest {
    pub(in crate::engine) fn answer(self, state: &State) -> Result<ReportResponse, Failure> {
        use ReportResponse as Response;
        Ok(match self {
            Self::Occupancy { config, words, as_json } => {
                let (calculator, terms) = worded(state, &config, &words)?;
                Response::Occupancy(match OccupancyView::new(&calculator, config, &terms) {
                    view if as_json => json::pretty(&OccupancyReport::from(view)),
                    view => occupancy_text(&view, &terms),
                })
            }
            Self::Chart { config, words, title } => {
                let (calculator, terms) = worded(state, &config, &words)?;
                let name = config.device.as_deref().or(config.arch.as_deref());
                let device = DeviceInfo::of(&state.catalogue, name.unwrap_or_default())?;
                let view = OccupancyView::new(&calculator, config, &terms);
                let title = title.as_deref().unwrap_or("Occupancy");
                Response::Chart(occupancy_chart(title, &view, &calculator.controls(&terms), &device))
            }
            Self::Devices { devices, query, as_json } if devices.is_empty() => {
                Response::Devices(match list_devices(&state.catalogue, &query) {
                    found if as_json => json_of(&found),
                    found if found.is_empty() => "No GPU fits.\n".into(),
                    found => device_list_text(&found),
                })
            }
            Self::Devices { devices, as_json, .. } => {
                Response::Devices(match described(&state.catalogue, &devices)? {
                    devices if as_json => json_of(&devices),
                    devices => device_text(&DeviceTable::of(&devices)),
                })
            }
        })
    }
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
