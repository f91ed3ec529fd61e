//! An export also holds the process's environment, so only the names of kernels, devices, calls and ranges
//! are ever asked for.

use super::warnings::with_warnings;
use crate::Result;

use crate::import::cupti::{Devices, Layout};
use crate::import::reader::{Detail, Format, Source};
use crate::import::sql::ColumnKind::Integer;
use crate::import::sql::{Columns, Database, Tables};
use crate::profile::{Execution, HostRecorder, Profile, Provenance, WarningCode};
use crate::text::counted;

pub(in crate::import) const FORMAT: Format = Format::database(recognises, |database, tables, source| {
    Box::pin(async move { read(&database, &tables, &source).await })
})
.written_by("Nsight Systems");

const KERNELS: &str = "CUPTI_ACTIVITY_KIND_KERNEL";
const GRAPHS: &str = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE";
const LAYOUT: Layout = Layout { strings: ("StringIds", "id"), names: "demangledName shortName", pageable: 0 };

fn recognises(tables: &Tables) -> bool {
    tables.has("StringIds")
}

async fn read(database: &Database, tables: &Tables, source: &Source) -> Result<Profile> {
    let mut profile =
        Profile::new(Provenance::new("nsys-sqlite", "nsys", Execution::Normal), source.catalogue.clone());
    profile.provenance.host_recorder = Some(HostRecorder::NsightSystems);
    profile.provenance.is_host_unread = source.detail == Detail::Kernels;
    if tables.has(KERNELS) {
        let mut devices = devices(database, tables).await?;
        let launches = LAYOUT.read_launches(database, KERNELS, &mut devices, &mut profile).await?;
        let transfers = LAYOUT.read_transfers(database, tables, &devices, &mut profile).await?;
        if source.detail == Detail::Everything {
            super::host::read(database, tables).await?.link(&mut profile, &launches, &transfers);
        }
    }
    if tables.has(GRAPHS) {
        let count = database.query(format!("SELECT count(*) FROM {GRAPHS}"), &[Integer]).await?;
        let count = count.integer(0, 0).unwrap_or(0);
        let message = format!(
            "The kernels inside {} were not recorded. Record with --cuda-graph-trace node to see them.",
            counted(count, "CUDA graph launch", "CUDA graph launches")
        );
        profile.warnings.add(WarningCode::Incomplete, message, count);
    }
    Ok(with_warnings(profile))
}

async fn devices(database: &Database, tables: &Tables) -> Result<Devices> {
    const NUMBERING: &str = "TARGET_INFO_CUDA_DEVICE";
    const LISTS: [(&str, &str); 2] = [
        ("TARGET_INFO_GPU", "pid id name computeMajor computeMinor smCount"),
        (
            "TARGET_INFO_CUDA_GPU",
            "pid deviceId name computeCapabilityMajor computeCapabilityMinor numMultiprocessors",
        ),
    ];
    let mut devices = Devices::default();
    for (table, names) in LISTS.iter().filter(|(table, _)| tables.has(table)) {
        let columns = Columns::of(database, table).await?.or_null(names);
        devices.list(database, format!("SELECT {columns} FROM {table}")).await?;
    }
    if tables.has(NUMBERING) {
        let columns = Columns::of(database, NUMBERING).await?.or_null("pid cudaId gpuId");
        let rows = database.query(format!("SELECT {columns} FROM {NUMBERING}"), &[Integer; 3]).await?;
        let entry = |row| Some(((rows.integer(row, 0), rows.integer(row, 1)), rows.integer(row, 2)?));
        devices.host_indexes = (0..rows.len()).filter_map(entry).collect();
    }
    Ok(devices)
}
