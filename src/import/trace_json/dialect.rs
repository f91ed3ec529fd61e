use crate::Result;
use crate::profile::Profile;

/// What one producer's events mean.
pub(in crate::import) trait Dialect: Send {
    /// The bytes of one event, from `{` to `}`; they may be invalid inside.
    fn event(&mut self, bytes: &[u8]) -> Result<()>;
    /// A member of the root object, as valid JSON.
    fn property(&mut self, key: &[u8], value: &[u8]);
    /// Whether anything so far belongs to a trace.
    fn is_trace(&self) -> bool;
    /// Called before `finish` if the file ends early.
    fn note_cut_off(&mut self) {}
    fn finish(self) -> Result<Profile>
    where
        Self: Sized;
}
