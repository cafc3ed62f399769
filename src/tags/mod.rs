//! Hand-derived solutions, and the conditions under which they are right.

mod edge;
mod inequalities;
mod path_count;
mod perceptron;
pub mod prey;
mod propagation;
mod pyramid;
pub mod sandbox;

pub use edge::TagWeights;
pub use inequalities::{Inequality, TagReading};
pub use path_count::{LARGEST_COUNTED, hidden_units, magnitude};
pub use perceptron::{Perceptron, PerceptronAnswer};
pub use propagation::Arrivals;
pub use pyramid::{Pyramid, PyramidLevel};
