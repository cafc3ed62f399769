//! Images kept without their zeros, which are four fifths of MNIST.
//!
//! Each packed image is a label, a bitmap of its lit pixels, and their values. The training
//! images come first.

use super::DataInfo;
use crate::error::{Result, require};
use sha2::{Digest, Sha256};

pub struct Dataset {
    pub info: DataInfo,
    packed: Vec<u8>,
    starts: Vec<u32>,
}

impl Dataset {
    /// Checks that `packed` is the data that `info` describes.
    pub fn from_packed(info: DataInfo, packed: Vec<u8>) -> Result<Self> {
        info.validate()?;
        let reason = "is damaged or is other data: its SHA-256 is not the expected one";
        require(Self::fingerprint(&info, &packed) == info.sha256, &info.name, reason)?;
        let bitmap = info.values().div_ceil(8);
        let (mut starts, mut at) = (Vec::new(), 0);
        while let Some([label, lit @ ..]) = packed.get(at..at + 1 + bitmap) {
            require(usize::from(*label) < info.classes.len(), &info.name, "has too few classes")?;
            starts.push(at as u32);
            at += 1 + bitmap + lit.iter().map(|byte| byte.count_ones() as usize).sum::<usize>();
        }
        let whole = at == packed.len() && starts.len() as u64 == info.train + info.test;
        require(whole, &info.name, "does not hold as many images as it should")?;
        Ok(Self { info, packed, starts })
    }

    pub(crate) fn fingerprint(info: &DataInfo, packed: &[u8]) -> String {
        let shape = [info.rows, info.columns, info.train, info.test].map(u64::to_le_bytes);
        hex::encode(
            Sha256::new().chain_update(shape.as_flattened()).chain_update(packed).finalize(),
        )
    }

    pub fn packed(&self) -> &[u8] {
        &self.packed
    }

    pub fn into_packed(self) -> Vec<u8> {
        self.packed
    }

    /// The index of a test image, among all of them.
    pub fn test_index(&self, number: usize) -> usize {
        self.info.train as usize + number
    }

    pub fn label(&self, index: usize) -> u8 {
        self.packed[self.starts[index] as usize]
    }

    /// Gives `visit` each pixel that is not zero, with its value.
    pub fn for_each_lit(&self, index: usize, mut visit: impl FnMut(usize, u8)) {
        let image = &self.packed[self.starts[index] as usize + 1..];
        let (bitmap, values) = image.split_at(self.info.values().div_ceil(8));
        let mut values = values.iter();
        for (first, &(mut lit)) in (0..).step_by(8).zip(bitmap) {
            while lit != 0 {
                visit(first + lit.trailing_zeros() as usize, *values.next().unwrap_or(&0));
                lit &= lit - 1;
            }
        }
    }

    pub fn pixels(&self, index: usize) -> Vec<u8> {
        let mut pixels = vec![0; self.info.values()];
        self.for_each_lit(index, |pixel, value| pixels[pixel] = value);
        pixels
    }
}

/// Appends one image in its packed form.
#[cfg(feature = "training")]
pub(crate) fn pack(packed: &mut Vec<u8>, label: u8, pixels: &[u8]) {
    let bits =
        |eight: &[u8]| eight.iter().rev().fold(0, |bits, &value| bits << 1 | u8::from(value != 0));
    packed.push(label);
    packed.extend(pixels.chunks(8).map(bits));
    packed.extend(pixels.iter().filter(|&&value| value != 0));
}
