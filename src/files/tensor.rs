//! An array on its way out.

use super::write_npy;

/// The last axis runs fastest.
pub struct Tensor {
    pub shape: Vec<usize>,
    pub values: Values,
}

pub enum Values {
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
}

impl Tensor {
    pub fn to_npy(&self) -> std::io::Result<Vec<u8>> {
        match &self.values {
            Values::Bytes(values) => write_npy(&self.shape, values.iter().copied()),
            Values::Floats(values) => write_npy(&self.shape, values.iter().copied()),
            Values::Doubles(values) => write_npy(&self.shape, values.iter().copied()),
        }
    }
}
