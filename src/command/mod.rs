//! The `warplens` command, which Node and Python both launch.
//!
//! Like the rest of the crate it does no I/O. Whatever it needs from the machine, such as a folder's files or a line
//! on standard error, it asks of its [`Host`], and the launcher answers. Each subcommand is a file with its flags and
//! an `async fn run`, which is `async` only so that it can pause at those questions.

mod compare;
mod devices;
mod files;
mod flags;
pub(crate) mod host;
mod nsys;
mod occupancy;
mod report;
mod serve;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::{Error, ErrorCode, Result};
use host::{Host, Task};

const SUCCESS: u8 = 0;
const REGRESSION: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Parser)]
#[command(
    name = "warplens",
    no_binary_name = true,
    bin_name = "warplens",
    args_override_self = true,
    override_usage = "warplens COMMAND [options]",
    after_help = "warplens COMMAND --help lists a command's options."
)]
enum Command {
    /// Show what costs the time, why, where in your code, and what to fix first
    Report(report::Report),
    /// Show what changed between two runs or two kernels, and gate CI on it
    Compare(compare::Compare),
    /// Calculate the occupancy of a kernel
    Occupancy(occupancy::Occupancy),
    /// Say what a GPU is and what it can do
    Devices(devices::Devices),
    /// Serve the web page, or a Perfetto UI with the plugin, on this machine
    Serve(serve::Serve),
}

/// Starts the command. `args` are those after its name.
pub(crate) fn start(args: Vec<String>) -> Task {
    Task::new(|mut host| async move {
        match run(&args, &mut host).await {
            Ok(code) => Ok(code),
            Err(error) => host.warn(format!("warplens: {error}")).await.map(|()| BAD_INPUT),
        }
    })
}

/// Starts only the part that turns paths into the files of a run, so that a library can take the same paths as the
/// command.
pub(crate) fn start_opening(paths: Vec<String>, summarise: Option<bool>) -> Task {
    Task::new(move |host| async move {
        files::read(&host, &paths, files::Reading { summarise, ..Default::default() }).await.map(|_| SUCCESS)
    })
}

async fn run(args: &[String], host: &mut Host) -> Result<u8> {
    if let Some(text) = help_or_version(args) {
        return host.print(text).await.map(|()| SUCCESS);
    }
    match Command::try_parse_from(args).map_err(|error| explain(args, &error))? {
        Command::Report(command) => command.run(host).await,
        Command::Compare(command) => command.run(host).await,
        Command::Occupancy(command) => command.run(host).await,
        Command::Devices(command) => command.run(host).await,
        Command::Serve(command) => command.run(host).await,
    }
}

/// `--help` works anywhere, also beside flags that are wrong.
fn help_or_version(args: &[String]) -> Option<String> {
    let first = args.first()?;
    if first == "help" || args.iter().any(|arg| arg == "--help" || arg == "-h") {
        return Some(help(args.get(usize::from(first == "help"))));
    }
    (first == "--version").then(|| format!("{}\n", env!("CARGO_PKG_VERSION")))
}

fn help(name: Option<&String>) -> String {
    let mut all = Command::command().disable_help_subcommand(true);
    match name.and_then(|name| all.find_subcommand_mut(name)) {
        Some(command) => command.render_help().to_string(),
        None => all.render_help().to_string(),
    }
}

fn explain(args: &[String], error: &clap::Error) -> Error {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let is_known = |name: &String| Command::command().find_subcommand(name).is_some();
    match (args.first(), std::error::Error::source(error)) {
        (None, _) => refusal(format!("give a command\n\n{}", help(None).trim_end())),
        (Some(name), _) if !is_known(name) => {
            refusal(format!("there is no command \"{name}\"\n\n{}", help(None).trim_end()))
        }
        (_, Some(expected)) if error.kind() == ErrorKind::ValueValidation => {
            let (flag, found) = (context(ContextKind::InvalidArg), context(ContextKind::InvalidValue));
            Error::invalid(flag.split(' ').next().unwrap_or_default(), format!("\"{found}\""), expected)
        }
        _ => refusal(error.to_string().trim_start_matches("error: ").trim_end()),
    }
}

/// Bad input or usage.
fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An optimised build does not notice two flags with one name.
    #[test]
    fn the_flags_are_declared_soundly() {
        Command::command().debug_assert();
    }
}
