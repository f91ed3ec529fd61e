//! Keeps `pkg/src/model.ts` in step with the types that cross the boundary.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::command::host;
use crate::engine::protocol::{Request, Response};
use crate::{Failure, report};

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
    all.visit::<Request>();
    all.visit::<Response>();
    all.visit::<Failure>();
    // What a launcher of the command replies.
    all.visit::<host::DiskEntry>();
    all.visit::<host::ProgramResult>();
    all.visit::<host::Visit>();
    // Reports leave as text, but those who parse it want these types.
    all.visit::<report::OccupancyReport>();
    all.visit::<report::Report>();
    let body = all.by_name.into_values().collect::<Vec<_>>().join("\n");
    // One request a line keeps the differences between versions readable.
    let body = body.replace(" } | { \"", " }\n  | { \"");
    let body: String = body.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let header = "// Generated from the Rust types by `npm run types`. Do not edit.\n\n";
    expect_test::expect_file!["../pkg/src/model.ts"].assert_eq(&format!("{header}{body}"));
}
