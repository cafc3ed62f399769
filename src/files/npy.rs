//! NumPy's `.npy` format.

use super::array::{Array, Element};
use super::damaged;
use crate::error::{Error, Result, require};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

/// A plain array's header takes 128 bytes.
const LONGEST_HEADER: usize = 1024;
const PLAIN: &str = "must hold numbers, booleans or strings; convert it with astype, or if it is a dict of arrays, save them with np.savez";

impl Array {
    pub fn from_npy(name: &str, mut bytes: Vec<u8>) -> Result<Self> {
        check_header(name, &bytes)?;
        let mut rest = &bytes[..];
        let header = NpyHeader::from_reader(&mut rest).map_err(|cause| damaged(name, cause))?;
        let start = bytes.len() - rest.len();
        let DType::Plain(kind) = header.dtype() else { return Err(Error::invalid(name, PLAIN)) };
        let element = match (kind.type_char(), kind.size_field() as usize) {
            (TypeChar::Bool | TypeChar::Uint, width @ 1..=8) => Element::Unsigned(width),
            (TypeChar::Int, width @ 1..=8) => Element::Signed(width),
            (TypeChar::Float, width @ (2 | 4 | 8)) => Element::Float(width),
            (TypeChar::ByteStr, length) => Element::Word { length, unit: 1 },
            (TypeChar::UnicodeStr, length) => Element::Word { length, unit: 4 },
            _ => return Err(Error::invalid(name, format!("has the type {kind}, and {PLAIN}"))),
        };
        bytes.drain(..start);
        let is_big_endian = kind.endianness() == Endianness::Big;
        let is_column_major = header.order() == Order::Fortran;
        Self::new(name, header.shape(), element, is_big_endian, is_column_major, bytes)
    }
}

/// An array as a `.npy` file.
pub fn write_npy<T: npyz::AutoSerialize>(
    shape: &[usize],
    values: impl Iterator<Item = T>,
) -> std::io::Result<Vec<u8>> {
    let (mut file, shape) =
        (Vec::new(), shape.iter().map(|&length| length as u64).collect::<Vec<_>>());
    let mut writer = npyz::WriteOptions::<T>::new()
        .default_dtype()
        .shape(&shape)
        .writer(&mut file)
        .begin_nd()?;
    writer.extend(values)?;
    writer.finish().map(|()| file)
}

/// The library allocates what a header's length claims, takes exponential time over nested
/// brackets, and multiplies the shape out unchecked.
fn check_header(name: &str, bytes: &[u8]) -> Result<()> {
    let (length, rest) = match bytes.get(6..) {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => (u32::MAX, bytes),
    };
    let header = rest.get(..length as usize).ok_or_else(|| damaged(name, "in its header"))?;
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    require(header.len() <= LONGEST_HEADER && brackets <= 2, name, PLAIN)?;
    let shape = header.split(|byte| b"()".contains(byte)).nth(1).unwrap_or_default();
    let shape = String::from_utf8_lossy(shape);
    let mut lengths = shape.split(',').map(str::trim).filter(|length| !length.is_empty());
    let count =
        lengths.try_fold(1u64, |all, length| all.checked_mul(length.parse::<u64>().ok()?.max(1)));
    count.map(drop).ok_or_else(|| damaged(name, format!("its shape is ({shape})")))
}
