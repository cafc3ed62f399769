//! Hand-derived solutions, and the conditions under which they are right.

mod edge;
mod inequalities;
pub mod prey;
mod propagation;
pub mod sandbox;

pub use edge::TagWeights;
pub use inequalities::{Inequality, TagReading};
pub use propagation::Arrivals;
