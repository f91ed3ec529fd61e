use super::plain_text::{aligned, plain};
use crate::present::{DeviceEntry, DeviceRow, DeviceTable};

/// One device, or several side by side.
pub fn device_text(table: &DeviceTable) -> String {
    let line = |row: &DeviceRow| {
        let cells = row.cells.iter().map(|cell| cell.clone().unwrap_or("–".into()));
        [row.label.clone()].into_iter().chain(cells).chain(row.description.map(str::to_owned)).collect()
    };
    let header = [String::new()].into_iter().chain(table.names.clone()).collect();
    let limits: Vec<Vec<String>> = [header].into_iter().chain(table.limits.iter().map(line)).collect();
    let capabilities: Vec<Vec<String>> = table.capabilities.iter().map(line).collect();
    let notes: String = table.notes.iter().map(|note| plain(note) + "\n").collect();
    let parts = [aligned(&limits, |_| true), aligned(&capabilities, |_| true), notes];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The results of a search, one a line.
pub fn device_list_text(entries: &[DeviceEntry]) -> String {
    let line = |DeviceEntry { name, arch, vendor }: &DeviceEntry| {
        vec![name.clone(), if name == arch { format!("{vendor} architecture") } else { arch.clone() }]
    };
    aligned(&entries.iter().map(line).collect::<Vec<_>>(), |_| true)
}
