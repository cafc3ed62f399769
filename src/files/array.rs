//! An array as IDX and NumPy store it: a shape, and values of one type.

use crate::error::{Result, require};

/// How one value is stored. Floats and integers have their width in bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Element {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
    /// Padded with zeros, in so many characters of one byte or of four.
    Word {
        length: usize,
        unit: usize,
    },
}

impl Element {
    fn width(self) -> usize {
        match self {
            Self::Unsigned(width) | Self::Signed(width) | Self::Float(width) => width,
            Self::Word { length, unit } => length.saturating_mul(unit),
        }
    }
}

/// Values are numbered with the last axis running fastest, however they are stored.
pub struct Array {
    pub shape: Vec<usize>,
    element: Element,
    is_big_endian: bool,
    is_column_major: bool,
    bytes: Vec<u8>,
}

impl Array {
    pub(super) fn new(
        name: &str,
        shape: &[u64],
        element: Element,
        is_big_endian: bool,
        is_column_major: bool,
        bytes: Vec<u8>,
    ) -> Result<Self> {
        let promised = shape.iter().fold(element.width() as u64, |all, &n| all.saturating_mul(n));
        let found = bytes.len() as u64;
        let fault = if found < promised { "is cut off" } else { "is too long" };
        let reason =
            format_args!("{fault}: its header promises {promised} bytes, and {found} follow");
        require(found == promised, name, reason)?;
        require(found > 0, name, format_args!("is empty: its shape is {shape:?}"))?;
        let shape = shape.iter().map(|&length| length as usize).collect();
        Ok(Self { shape, element, is_big_endian, is_column_major, bytes })
    }

    pub fn of_numbers(name: &str, shape: &[u64], values: &[f64]) -> Result<Self> {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self::new(name, shape, Element::Float(8), false, false, bytes)
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    /// The values as they are stored, if those are unsigned bytes in order.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        (self.element == Element::Unsigned(1) && !self.is_column_major).then_some(&self.bytes)
    }

    /// NaN for a word.
    pub fn number(&self, index: usize) -> f64 {
        let bits = || self.bits(self.stored(index));
        match self.element {
            Element::Unsigned(_) => bits() as f64,
            Element::Signed(width) => {
                ((bits() << (64 - 8 * width)) as i64 >> (64 - 8 * width)) as f64
            }
            Element::Float(2) => half::f16::from_bits(bits() as u16).into(),
            Element::Float(4) => f32::from_bits(bits() as u32).into(),
            Element::Float(_) => f64::from_bits(bits()),
            Element::Word { .. } => f64::NAN,
        }
    }

    /// A word, or a number written out.
    pub fn text(&self, index: usize) -> String {
        let Element::Word { unit, .. } = self.element else {
            return self.number(index).to_string();
        };
        let codes = self.stored(index).chunks(unit).map(|code| self.bits(code) as u32);
        codes.take_while(|&code| code != 0).filter_map(char::from_u32).collect()
    }

    /// Where a value stands, as NumPy would index it.
    pub fn place(&self, index: usize) -> String {
        let mut position: Vec<_> = self.position_from_last(index).collect();
        position.reverse();
        format!("{position:?}")
    }

    fn position_from_last(&self, mut index: usize) -> impl Iterator<Item = usize> {
        self.shape.iter().rev().map(move |length| {
            let along = index % length;
            index /= length;
            along
        })
    }

    fn stored(&self, mut index: usize) -> &[u8] {
        if self.is_column_major {
            let axes = self.position_from_last(index).zip(self.shape.iter().rev());
            index = axes.fold(0, |stored, (along, length)| stored * length + along);
        }
        &self.bytes[index * self.element.width()..][..self.element.width()]
    }

    fn bits(&self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    }
}
