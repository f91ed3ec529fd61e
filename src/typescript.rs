//! Keeps `pkg/src/model.ts` in step with the types that cross the boundary.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{ErrorCode, analysis, device, import, occupancy, profile, report, section};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_typescript_model_is_current() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<ErrorCode>();
    all.visit::<analysis::CompareOptions>();
    all.visit::<analysis::Comparison>();
    all.visit::<analysis::Details>();
    all.visit::<analysis::FindingOptions>();
    all.visit::<analysis::KernelPairOptions>();
    all.visit::<report::ComparisonFormat>();
    all.visit::<analysis::LaunchRecord>();
    all.visit::<analysis::OccupancyThread>();
    all.visit::<profile::Attachment>();
    all.visit::<profile::OccupancyRecord>();
    all.visit::<analysis::SectionOptions>();
    all.visit::<analysis::TablePage>();
    all.visit::<analysis::TableQuery>();
    all.visit::<analysis::DeviceEntry>();
    all.visit::<analysis::DeviceInfo>();
    all.visit::<analysis::DeviceTable>();
    all.visit::<device::capabilities::Constant>();
    all.visit::<device::capabilities::Instruction>();
    all.visit::<device::ocloc::DeviceMatch>();
    all.visit::<occupancy::BatchInput>();
    all.visit::<occupancy::Control>();
    all.visit::<occupancy::PortedKernel>();
    all.visit::<device::Terminology>();
    all.visit::<import::LaunchRows>();
    all.visit::<import::sql::Query>();
    all.visit::<report::OccupancyReport>();
    all.visit::<report::Report>();
    all.visit::<report::ReportOptions>();
    all.visit::<section::Section>();
    let body = all.by_name.into_values().collect::<Vec<_>>().join("\n");
    let body: String = body.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let header = "// Generated from the Rust types by `npm run types`. Do not edit.\n\n";
    expect_test::expect_file!["../pkg/src/model.ts"].assert_eq(&format!("{header}{body}"));
}
