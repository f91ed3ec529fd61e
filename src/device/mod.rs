//! Hardware as data: architectures, products, and each vendor's words for them.

mod architecture;
mod catalogue;
mod product;
mod terminology;

pub(crate) use architecture::{Agprs, AmdHardware, Hardware, IntelHardware, NvidiaHardware};
pub use architecture::{Architecture, Vendor};
pub use catalogue::Catalogue;
pub use product::Product;
pub use terminology::{Term, Terminology};

pub mod capabilities;
pub mod ocloc;
mod yaml;
