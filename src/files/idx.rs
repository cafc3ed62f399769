//! The IDX format: two zero bytes, a type, a count of dimensions, each dimension as a 32-bit
//! number, and then the values. All numbers are big-endian.

use super::array::{Array, Element};
use crate::error::{Error, Result};

impl Array {
    pub fn from_idx(name: &str, mut bytes: Vec<u8>) -> Result<Self> {
        let cut_off = || Error::invalid(name, "is cut off inside its IDX header");
        let &[_, _, code, rank] = bytes.first_chunk().ok_or_else(cut_off)?;
        let element = match code {
            0x08 => Element::Unsigned(1),
            0x09 => Element::Signed(1),
            0x0b => Element::Signed(2),
            0x0c => Element::Signed(4),
            0x0d => Element::Float(4),
            0x0e => Element::Float(8),
            _ => {
                let reason = format!("has {code:#04x} as its type, which IDX lacks");
                return Err(Error::invalid(name, reason));
            }
        };
        let header = 4 + 4 * usize::from(rank);
        let lengths = bytes.get(4..header).ok_or_else(cut_off)?.as_chunks().0;
        let shape: Vec<u64> =
            lengths.iter().map(|&bytes| u32::from_be_bytes(bytes).into()).collect();
        bytes.drain(..header);
        Self::new(name, &shape, element, true, false, bytes)
    }
}
