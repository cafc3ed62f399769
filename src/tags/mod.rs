//! Hand-derived solutions, and the conditions under which they are right.

mod edge;
mod inequalities;

pub use edge::TagWeights;
pub use inequalities::{Inequality, TagReading};
