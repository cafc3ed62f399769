//! The IDX format: two zero bytes, a type, a count of dimensions, each dimension as a big-endian
//! 32-bit number, and then the values.

use super::Part;
use crate::error::{Error, Result, require};
use crate::grid::{Board, Size};

const UNSIGNED_BYTES: u8 = 0x08;

pub fn read(name: String, mut bytes: Vec<u8>) -> Result<Part> {
    let cut_off = || Error::invalid(&name, "is cut off inside its IDX header");
    let &[_, _, kind, rank] = bytes.first_chunk().ok_or_else(cut_off)?;
    let reason = format_args!("has IDX type {kind:#04x}; only unsigned bytes (0x08) can be read");
    require(kind == UNSIGNED_BYTES, &name, reason)?;
    let header = 4 + 4 * usize::from(rank);
    let lengths = bytes.get(4..header).ok_or_else(cut_off)?.as_chunks().0;
    let lengths: Vec<_> =
        lengths.iter().map(|&length| u32::from_be_bytes(length) as usize).collect();
    let size = match lengths[..] {
        [_] | [_, 1] => None,
        [_, rows, columns] | [_, rows, columns, 1] => Some(Size { rows, columns }),
        [_, pixels] if pixels.isqrt().pow(2) == pixels => Some(Size::square(pixels.isqrt())),
        _ => {
            let reason = format!(
                "has dimensions {lengths:?}; grey images need [count, rows, columns], and labels [count]"
            );
            return Err(Error::invalid(name, reason));
        }
    };
    size.map_or(Ok(()), |size| Board::check_size(&name, size))?;

    let promised = lengths[0] as u64 * size.map_or(1, Size::pixels) as u64;
    let found = (bytes.len() - header) as u64;
    let fault = if found < promised { "is cut off" } else { "is too long" };
    let reason = format_args!("{fault}: its header promises {promised} values, and {found} follow");
    require(found == promised, &name, reason)?;
    bytes.drain(..header);
    Ok(match size {
        Some(size) => Part { name, images: Some((size, bytes)), labels: None },
        None => {
            Part { name, images: None, labels: Some(bytes.iter().map(u8::to_string).collect()) }
        }
    })
}
