//! The kernels of a build, with one row for each target. A range over all targets would hide the one that matters.

use super::csv::{Cell, csv};
use crate::analysis::occupancy::{at_best_block_size, result_of};
use crate::present::compiled::target_label;
use crate::present::table::{self, TablePage, TableQuery};
use crate::present::{Context, KernelQuery, KernelTotals, Subject};

/// The rows of `kernels`, each replaced by those of its targets.
pub(super) fn by_target(context: Context, query: KernelQuery, kernels: TablePage) -> TablePage {
    // The offset counts rows of any level, so only the kernels from there on are opened.
    let expanded: Vec<_> = kernels.rows.iter().map(|row| row.subject).collect();
    let targets = |row: &table::TableRow| match row.subject {
        Subject::Kernel(id) => context.profile.groups.all[id].configurations.len(),
        _ => 0,
    };
    let limit = kernels.rows.iter().map(|row| 1 + row.is_expanded.map_or(0, |_| targets(row))).sum();
    let rows = Some(KernelQuery { limit: Some(limit), ..query });
    let mut page = table::page(
        context,
        &TableQuery { rows, expanded: Some(expanded), ..TableQuery::default() },
        &mut None,
    );
    page.rows.retain(|row| row.is_expanded.is_none());
    page
}

/// The columns that a build has beyond those of a run.
const HEADER: &str = "target,accumRegisters,scalarRegisters,staticSharedMemoryBytes,stackBytes,\
    spillStoreBytes,spillInstructions,spilledVgprs,bestBlockSize,bestOccupancyPct";

/// `common` gives the cells of a run's spreadsheet for one configuration of a kernel.
pub(super) fn spreadsheet(
    context: Context,
    header: &str,
    kernels: &[KernelTotals],
    common: impl Fn(&KernelTotals, usize) -> Vec<Cell>,
) -> String {
    let row = |(kernel, at): (&KernelTotals, usize)| {
        let configuration = context.profile.configuration(kernel.configurations[at].id);
        let (shape, compiled) = (&configuration.shape, configuration.shape.compiled.unwrap_or_default());
        let best = at_best_block_size(context.profile, configuration);
        let counts = [
            shape.accum_registers,
            shape.scalar_registers,
            shape.shared_memory.parts().0,
            compiled.stack_bytes,
            compiled.spill_store_bytes,
            compiled.spill_instructions,
            compiled.spilled_vgprs,
            best.as_ref().and_then(|(config, _)| config.block_size),
        ];
        let mut cells = common(kernel, at);
        cells.push(Cell::Text(target_label(context.profile, configuration)));
        cells.extend(counts.map(Cell::count));
        cells.push(Cell::Number(best.map(|(_, calculator)| result_of(&calculator).occupancy_pct)));
        cells
    };
    let rows = kernels.iter().flat_map(|kernel| (0..kernel.configurations.len()).map(move |at| (kernel, at)));
    csv(&format!("{header},{HEADER}"), rows.map(row))
}
