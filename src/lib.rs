//! The core of wirelab: tasks, networks as wirings, the engines that run them, and training.
//!
//! The supported interfaces are the command line, the browser script and the Python package. `docs/architecture.md`
//! describes how these modules fit together.

#[cfg(all(feature = "training", not(target_arch = "wasm32")))]
pub mod cli;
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
#[cfg(feature = "training")]
pub mod homework;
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
#[cfg(feature = "training")]
pub mod work;

pub use deadline::Deadline;
pub use error::{Error, Result};
