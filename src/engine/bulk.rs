//! Bytes and long lists of numbers, which would be slow as JSON. Numbers are little-endian, as typed arrays are.

use std::borrow::Cow;

use bytemuck::Pod;
use serde::{Deserialize, Serialize, Serializer};

use crate::Failure;

/// Stands in a request for a buffer that travels beside its JSON: `{ "buffer": 0 }` is the first one.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "ArrayBufferView"))]
pub(crate) struct Attached {
    buffer: usize,
}

/// The buffers that came with one request.
pub(super) struct Buffers(pub Vec<Vec<u8>>);

impl Buffers {
    pub fn bytes(&self, Attached { buffer }: Attached) -> Result<&[u8], Failure> {
        let missing =
            || Failure::invalid("buffer", buffer, "the index of a buffer that came with the request");
        self.0.get(buffer).map(Vec::as_slice).ok_or_else(missing)
    }

    pub fn numbers<T: Pod>(&self, attached: Attached) -> Result<Cow<'_, [T]>, Failure> {
        let bytes = self.bytes(attached)?;
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            let accepted = format!("a multiple of {}", size_of::<T>());
            return Err(Failure::invalid("buffer", format!("{} bytes", bytes.len()), accepted));
        }
        // The bytes are copied only if they are not aligned for `T`.
        Ok(bytemuck::try_cast_slice(bytes)
            .map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::from))
    }
}

/// Numbers or bytes in a response, which leave as one block of bytes.
pub(crate) struct Bulk<T>(pub Vec<T>);

impl<T: Pod> Serialize for Bulk<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

#[cfg(test)]
impl<T> ts_rs::TS for Bulk<T> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &ts_rs::Config) -> String {
        "Uint8Array".into()
    }

    fn inline(config: &ts_rs::Config) -> String {
        Self::name(config)
    }
}
