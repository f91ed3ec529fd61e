//! Profiles that live in a database. The host runs the queries that a reader asks for, and hands back columns.
//!
//! A reader is an `async fn`, only so that it can be straight-line code that pauses at each query.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use serde::Serialize;

use crate::profile::Profile;
use crate::{Error, ErrorCode, Result};

/// The type in which a reader wants one column of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ColumnKind {
    /// 64-bit integers.
    Integer,
    /// 64-bit floats.
    Real,
    /// Text.
    Text,
}

/// A query for the host to run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SqlQuery"))]
pub struct Query {
    /// One `SELECT` statement.
    pub sql: String,
    /// In the order of the result's columns.
    pub columns: Vec<ColumnKind>,
}

/// One column of a result. `NULL` is `i64::MIN`, NaN, or an index past the end of `texts`.
#[derive(Clone, Debug)]
pub enum Column {
    /// A value for each row.
    Integers(Vec<i64>),
    /// A value for each row.
    Reals(Vec<f64>),
    /// Text, which often repeats and is therefore stored once.
    Texts {
        /// The different texts.
        texts: Vec<String>,
        /// For each row, the position of its text in `texts`.
        indexes: Vec<u32>,
    },
}

/// A query's result. A cell that is `NULL`, out of range or of another kind reads as `None`.
pub(super) struct Rows(Vec<Column>);

impl Rows {
    pub fn len(&self) -> usize {
        match self.0.first() {
            Some(Column::Integers(values)) => values.len(),
            Some(Column::Reals(values)) => values.len(),
            Some(Column::Texts { indexes, .. }) => indexes.len(),
            None => 0,
        }
    }

    pub fn integer<T: TryFrom<i64>>(&self, row: usize, column: usize) -> Option<T> {
        let Column::Integers(values) = self.0.get(column)? else { return None };
        values.get(row).copied().filter(|&value| value != i64::MIN)?.try_into().ok()
    }

    pub fn real(&self, row: usize, column: usize) -> Option<f64> {
        let Column::Reals(values) = self.0.get(column)? else { return None };
        values.get(row).copied().filter(|value| !value.is_nan())
    }

    pub fn text(&self, row: usize, column: usize) -> Option<&str> {
        let Column::Texts { texts, indexes } = self.0.get(column)? else { return None };
        texts.get(*indexes.get(row)? as usize).map(String::as_str)
    }
}

/// The columns, or the engine's own message.
pub type Answer = std::result::Result<Vec<Column>, String>;

#[derive(Default)]
struct Exchange {
    query: Option<Query>,
    answer: Option<Answer>,
}

/// A reader's side of the conversation.
#[derive(Clone, Default)]
pub(super) struct Database(Arc<Mutex<Exchange>>);

impl Database {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn query(&self, sql: impl Into<String>, columns: &[ColumnKind]) -> Result<Rows> {
        self.exchange().query = Some(Query { sql: sql.into(), columns: columns.to_vec() });
        let answer = poll_fn(|_| self.exchange().answer.take().map_or(Poll::Pending, Poll::Ready)).await;
        answer.map(Rows).map_err(|cause| Error::new(ErrorCode::Malformed, format!("A query failed: {cause}")))
    }
}

/// The names of a database's tables and views.
pub(super) struct Tables(Vec<String>);

impl Tables {
    pub async fn of(database: &Database) -> Result<Self> {
        let sql = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')";
        let names = database.query(sql, &[ColumnKind::Text]).await?;
        Ok(Self((0..names.len()).filter_map(|row| names.text(row, 0)).map(str::to_owned).collect()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|table| table == name)
    }
}

/// The columns of one table. They differ between the versions of a tool, and users trim large exports.
pub(super) struct Columns(Vec<String>);

impl Columns {
    pub async fn of(database: &Database, table: &str) -> Result<Self> {
        let sql = format!("SELECT name FROM pragma_table_info({})", quoted(table));
        let names = database.query(sql, &[ColumnKind::Text]).await?;
        Ok(Self((0..names.len()).filter_map(|row| names.text(row, 0)).map(str::to_owned).collect()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|column| column.eq_ignore_ascii_case(name))
    }

    /// The names, which are separated by spaces, as a list for `SELECT`. One that the table lacks becomes `NULL`.
    pub fn or_null(&self, names: &str) -> String {
        let one = |name| if self.has(name) { format!("\"{name}\"") } else { "NULL".to_owned() };
        names.split_whitespace().map(one).collect::<Vec<_>>().join(", ")
    }
}

/// A query whose result comes a part at a time, so that its size does not decide how much memory a reader needs.
pub(super) struct Pages {
    /// Up to the key's lower bound, and from there on.
    sql: [String; 2],
    kinds: Vec<ColumnKind>,
    after: Option<i64>,
}

impl Pages {
    const ROWS: usize = 50_000;

    /// `SELECT columns FROM from`, in the order of `key`, a whole number that no two rows share. `from` may end in
    /// joins, and `condition` picks rows. The key is one more column, after the others.
    pub fn new(columns: &str, kinds: &[ColumnKind], from: &str, condition: &str, key: &str) -> Self {
        let sql = [
            format!("SELECT {columns}, {key} FROM {from} WHERE ({condition}) AND {key} > "),
            format!(" ORDER BY {key} LIMIT {}", Self::ROWS),
        ];
        Self { sql, kinds: [kinds, &[ColumnKind::Integer]].concat(), after: Some(i64::MIN + 1) }
    }

    pub fn of_table(columns: &str, kinds: &[ColumnKind], table: &str) -> Self {
        Self::new(columns, kinds, table, "1", "rowid")
    }

    pub async fn next(&mut self, database: &Database) -> Result<Option<Rows>> {
        let (Some(after), [front, back]) = (self.after, &self.sql) else { return Ok(None) };
        let rows = database.query(format!("{front}{after}{back}"), &self.kinds).await?;
        self.after = rows.integer(Self::ROWS - 1, self.kinds.len() - 1).filter(|&last| last > after);
        Ok(Some(rows))
    }
}

/// A reader of a database, paused at its next query.
pub(super) type Reading = Pin<Box<dyn Future<Output = Result<Profile>> + Send>>;

/// Text as an SQL string literal.
pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// The host's side: call `step`, run the query, `answer` it, and repeat until there is a profile.
pub struct Conversation {
    database: Database,
    reader: Option<Reading>,
}

/// What the host must do next.
pub enum Step {
    /// Run this query, and pass its result to `answer`.
    Run(Query),
    /// Nothing: the database has been read.
    Done(Box<Profile>),
}

impl Conversation {
    pub(super) fn new<F: Future<Output = Result<Profile>> + Send + 'static>(
        read: impl FnOnce(Database) -> F,
    ) -> Self {
        let database = Database::default();
        Self { reader: Some(Box::pin(read(database.clone()))), database }
    }

    /// Lets the reader go on until it needs a query or is done.
    pub fn step(&mut self) -> Result<Step> {
        let out_of_turn = || Error::invalid("step", "a call out of turn", "one after each answer");
        let mut reader = self.reader.take().ok_or_else(out_of_turn)?;
        match reader.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(profile) => profile.map(|profile| Step::Done(Box::new(profile))),
            Poll::Pending => {
                self.reader = Some(reader);
                self.database.exchange().query.take().map(Step::Run).ok_or_else(out_of_turn)
            }
        }
    }

    /// Hands over the result of the query that `step` gave last.
    pub fn answer(&mut self, answer: Answer) {
        self.database.exchange().answer = Some(answer);
    }
}
