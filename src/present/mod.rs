//! Turns facts into words, tables and reports, in the terminology that the user has chosen.

mod device_info;
mod fact;
mod occupancy_view;
pub mod report;

pub use device_info::{
    DeviceEntry, DeviceFact, DeviceInfo, DeviceRow, DeviceTable, find_instructions, list_devices,
};
pub use fact::Fact;
pub use occupancy_view::{LimitBar, OccupancyView};
