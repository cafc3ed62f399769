//! The core of wirelab: tasks, networks as wirings, the engines that run them, and training.
//!
//! The supported interfaces are the command line and the browser script. `docs/architecture.md`
//! describes how these modules fit together.

mod deadline;
mod document;
pub mod engine;
mod error;
pub mod experiment;
#[cfg(feature = "training")]
pub mod export;
#[cfg(feature = "training")]
pub mod files;
pub mod grid;
pub mod inspect;
pub mod net;
pub mod random;
pub mod study;
pub mod tags;
pub mod tasks;
pub mod train;
#[cfg(test)]
mod typescript;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use deadline::Deadline;
pub use error::{Error, Result};
