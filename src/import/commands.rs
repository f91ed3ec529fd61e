//! The commands that ROCm's tracers and ONNX Runtime file among the kernels, although they are none.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    /// A marker or barrier, which does no work.
    Marker,
    /// A copy or a fill.
    Transfer,
}

const PLACES: [&[u8]; 6] = [b"Host", b"Device", b"Buffer", b"Image", b"Array", b"Peer"];

impl Command {
    /// `None` for a kernel. The runtime's own `__amd_rocclr_copyBuffer` is one, and so is a user's `CopyRows`.
    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"Marker" | b"InternalMarker" | b"Barrier" => Some(Self::Marker),
            b"FillBuffer" | b"FillImage" | b"Memset" | b"Memcpy" | b"CopyImage" | b"MemcpyDefault" => {
                Some(Self::Transfer)
            }
            [b'C' | b'M', ..] => {
                let route = name.strip_prefix(b"Copy").or_else(|| name.strip_prefix(b"Memcpy"));
                (route.is_some_and(is_route) || name.starts_with(b"MEMORY_COPY_")).then_some(Self::Transfer)
            }
            _ => None,
        }
    }
}

/// `HostToDevice`, or `DeviceToDevice2D`.
fn is_route(text: &[u8]) -> bool {
    fn after_place(text: &[u8]) -> Option<&[u8]> {
        PLACES.iter().find_map(|place| text.strip_prefix(*place))
    }
    let rest = after_place(text).and_then(|rest| after_place(rest.strip_prefix(b"To")?));
    matches!(rest, Some(b"" | b"2D" | b"3D"))
}
