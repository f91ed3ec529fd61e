//! Formats that are one JSON value, small enough to be parsed whole.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

use super::{Reader, Source};
use crate::limits::REPORT_BYTES;
use crate::profile::Profile;
use crate::{Error, ErrorCode, Result};

pub(super) trait WholeJson: DeserializeOwned {
    const FORMAT: &str;
    const DESCRIPTION: &str;
    /// Any of these marks the format.
    const KEYS: &[&str];

    fn fill(self, profile: &mut Profile) -> Result<()>;
}

pub(super) fn recognises<D: WholeJson>(head: &[u8]) -> bool {
    let has_key = |key: &&str| memchr::memmem::find(head, format!("\"{key}\":").as_bytes()).is_some();
    head.trim_ascii_start().starts_with(b"{") && D::KEYS.iter().any(has_key) && !has_key(&"traceEvents")
}

pub(super) struct WholeJsonReader<D> {
    profile: Profile,
    bytes: Vec<u8>,
    document: PhantomData<D>,
}

impl<D: WholeJson> WholeJsonReader<D> {
    pub fn new(source: &Source) -> Self {
        Self {
            profile: Profile::new(D::FORMAT, source.catalogue.clone()),
            bytes: Vec::new(),
            document: PhantomData,
        }
    }
}

impl<D: WholeJson> Reader for WholeJsonReader<D> {
    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        REPORT_BYTES.check(self.bytes.len() + bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Profile> {
        let unreadable = |cause: Error| {
            Error::new(ErrorCode::Malformed, format!("This {} cannot be read. {cause}", D::DESCRIPTION))
        };
        let document: D =
            crate::json::parse("The file", &String::from_utf8_lossy(&self.bytes)).map_err(unreadable)?;
        document.fill(&mut self.profile)?;
        Ok(self.profile)
    }
}
