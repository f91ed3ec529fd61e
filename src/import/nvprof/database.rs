//! The database that `nvprof --export-profile` writes, and that the Visual Profiler opens as `.nvvp`.

use std::sync::Arc;

use super::warnings::with_warnings;
use crate::Result;
use crate::device::Catalogue;
use crate::import::cupti::{Devices, Layout};
use crate::import::reader::Format;
use crate::import::sql::{Columns, Database, Tables};
use crate::profile::{Execution, Profile, Provenance};

pub(in crate::import) const FORMAT: Format = Format::database(recognises, |database, tables, source| {
    Box::pin(async move { read(&database, &tables, source.catalogue.clone()).await })
})
.written_by("nvprof");

const CONCURRENT_KERNELS: &str = "CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL";
/// Those that nvprof ran one at a time, to count events or with `--concurrent-kernels off`.
const SERIAL_KERNELS: &str = "CUPTI_ACTIVITY_KIND_KERNEL";
const DEVICES: &str = "CUPTI_ACTIVITY_KIND_DEVICE";
const LAYOUT: Layout = Layout { strings: ("StringTable", "_id_"), names: "name", pageable: 1 };

fn recognises(tables: &Tables) -> bool {
    tables.has("StringTable") && (tables.has(CONCURRENT_KERNELS) || tables.has(SERIAL_KERNELS))
}

async fn read(database: &Database, tables: &Tables, catalogue: Arc<Catalogue>) -> Result<Profile> {
    let mut profile = Profile::new(Provenance::new("nvprof-sqlite", "nvprof", Execution::Normal), catalogue);
    let mut devices = Devices::default();
    if tables.has(DEVICES) {
        let columns = Columns::of(database, DEVICES).await?;
        let [id, name, figures] =
            ["id", "name", "computeCapabilityMajor computeCapabilityMinor numMultiprocessors"]
                .map(|names| columns.or_null(names));
        let sql = format!(
            "SELECT NULL, {id}, (SELECT value FROM StringTable S WHERE S._id_ = {name}), {figures} FROM {DEVICES}"
        );
        devices.list(database, sql).await?;
    }
    for table in [CONCURRENT_KERNELS, SERIAL_KERNELS].into_iter().filter(|table| tables.has(table)) {
        let before = profile.launches.len();
        LAYOUT.read_launches(database, table, &mut devices, &mut profile).await?;
        if table == SERIAL_KERNELS && before == 0 && profile.launches.len() > 0 {
            profile.provenance.execution = Execution::Serialised;
        }
    }
    LAYOUT.read_transfers(database, tables, &devices, &mut profile).await?;
    Ok(with_warnings(profile))
}
