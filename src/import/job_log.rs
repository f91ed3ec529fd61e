//! The log of a parallel job, where the launcher put a task's label before each line. The lines of each task are
//! read as a file of their own, however they are mixed with the others'.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::open_file::{OpenFile, Opener};
use super::reader::{Contents, Format, Input, Source};
use super::text::{Line, LineFormat, lines_of};
use crate::Result;
use crate::limits::TASKS;
use crate::profile::Profile;

/// The task and the rest of the line. The labels are `3: ` from srun, `[1,3]<stdout>:` from Open MPI, `[3] ` from
/// MPICH and Intel MPI, and `[rank3]:` or `[default3]:` from torchrun.
fn split_label(line: &str) -> Option<(u32, &str)> {
    let (task, rest) = match line.strip_prefix('[') {
        Some(inner) => {
            let (label, rest) = inner.split_once(']')?;
            let task = label.rsplit(',').next()?.trim_start_matches("rank").trim_start_matches("default");
            (
                task,
                ["<stdout>:", "<stderr>:", ":"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest),
            )
        }
        None => {
            line.trim_start().split_once(':').filter(|(_, rest)| rest.is_empty() || rest.starts_with(' '))?
        }
    };
    Some((task.parse().ok()?, rest))
}

/// CI services and Kubernetes put a time such as `2026-01-02T10:00:00.123Z` before each line.
fn without_time(line: &str) -> Option<&str> {
    const FORM: &[u8] = b"0000-00-00T00:00:00";
    let (time, rest) = line.split_once(' ').unwrap_or((line, ""));
    let fits = |(byte, &form): (u8, &u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form };
    (time.len() >= FORM.len() && time.bytes().zip(FORM).all(fits)).then_some(rest)
}

/// The task, if there is a label, and the line as the program printed it. `None` if nothing was put before it.
fn split_prefix(line: &str) -> Option<(Option<u32>, &str)> {
    let untimed = without_time(line);
    let labelled = split_label(untimed.unwrap_or(line)).map(|(task, rest)| (Some(task), without_gap(rest)));
    labelled.or(untimed.map(|rest| (None, rest)))
}

pub(super) struct JobLog {
    source: Arc<Source>,
    opener: Opener,
    /// The lines without a label are under `None`.
    tasks: BTreeMap<Option<u32>, OpenFile>,
}

/// Some launchers put a space after the label. Taking at most one from every line keeps columns aligned with
/// each other, except in lines that start with no space, and those are not in columns.
fn without_gap(rest: &str) -> &str {
    rest.strip_prefix(' ').unwrap_or(rest)
}

impl JobLog {
    /// Whether the lines of some task are the output of a tool.
    pub fn recognises(head: &[u8], formats: &[Format]) -> bool {
        let mut tasks: BTreeMap<Option<u32>, String> = BTreeMap::new();
        for line in lines_of(head) {
            if let Some((task, rest)) = split_prefix(&line).filter(|_| tasks.len() <= TASKS.most) {
                tasks.entry(task).or_default().extend([rest, "\n"]);
            }
        }
        let text: String = tasks.into_values().collect();
        let is_output = |format: &Format| match format.input {
            Input::Bytes { recognises, .. } => format.is_printed && recognises(text.as_bytes()),
            Input::Database { .. } => false,
        };
        !text.is_empty() && formats.iter().any(is_output)
    }

    pub fn new(source: &Arc<Source>, opener: Opener) -> Self {
        Self { source: source.clone(), opener, tasks: BTreeMap::new() }
    }
}

impl LineFormat for JobLog {
    fn line(&mut self, Line { text, is_ended }: Line) -> Result<()> {
        let (task, rest) = split_prefix(text).unwrap_or((None, text));
        let file = self.tasks.entry(task).or_insert_with(|| {
            let log = self.source.name.as_deref().unwrap_or("the log");
            (self.opener)(
                self.source.member(task.map_or(log.to_owned(), |task| format!("task {task} of {log}"))),
            )
        });
        file.feed(rest.as_bytes())?;
        file.feed(if is_ended { b"\n" } else { b"" })?;
        TASKS.check(self.tasks.len())
    }

    fn finish(self) -> Result<Profile> {
        let mut files = Vec::new();
        for (task, file) in self.tasks {
            let mut file = file.close()?;
            file.profile.iter_mut().flat_map(|profile| &mut profile.gpus).for_each(|gpu| gpu.rank = task);
            files.push(file);
        }
        // Often only one task runs under the profiler.
        if files.iter().any(|file| file.profile.is_ok()) {
            files.retain(|file| file.profile.is_ok());
        }
        Ok(self.source.holding(Contents::Members(files)))
    }
}
