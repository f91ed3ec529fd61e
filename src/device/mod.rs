//! Hardware as data: architectures, products, and each vendor's words for them.

mod architecture;
pub mod capabilities;
mod catalogue;
mod file;
// Only this module needs the YAML and MessagePack crates, and nothing else in `device` needs it.
#[cfg(feature = "catalogue-files")]
mod formats;
pub mod ocloc;
mod peaks;
mod product;
mod resolve;
mod terminology;

pub(crate) use architecture::{Agprs, AmdHardware, Hardware, IntelHardware, NvidiaHardware};
pub use architecture::{Architecture, Vendor};
pub use catalogue::Catalogue;
pub use peaks::{DataType, Peaks};
pub use product::Product;
pub use terminology::{Term, Terminology};
