//! What changed between two runs, or between two kernels. Wherever there are two of something, the base is first.

pub(crate) mod baseline;
pub(crate) mod basis;
pub(crate) mod builds;
pub(crate) mod causes;
pub(crate) mod caveats;
pub(crate) mod change;
pub(crate) mod gate;
pub(crate) mod lines;
pub(crate) mod matching;
pub(crate) mod measures;
pub(crate) mod pair;
pub(crate) mod runs;
mod sample;
pub(crate) mod selection;
pub(crate) mod shift;
pub(crate) mod step;
mod variants;
pub(crate) mod waiting;
