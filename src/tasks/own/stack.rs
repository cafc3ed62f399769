//! Boards as planes of values, from an array or from rows of characters.

use super::Form;
use crate::error::{Error, Result};
use crate::files::Array;
use crate::grid::{Board, Size};

/// Boards, each as its planes of values.
pub trait Planes {
    fn count(&self) -> usize;
    fn size(&self, board: usize) -> Size;
    fn planes(&self) -> usize;
    fn plane(&self, board: usize, plane: usize) -> Vec<f64>;
}

/// An array of boards.
pub struct Stack {
    pub name: String,
    array: Array,
    pub form: Form,
}

impl Stack {
    /// `is_planes_last` says how to read four axes.
    pub fn new(name: String, array: Array, is_planes_last: bool) -> Result<Self> {
        let form = match array.shape.len() {
            3 => Form::NoPlanes,
            4 if is_planes_last => Form::PlanesLast,
            4 => Form::PlanesFirst,
            _ => {
                let needed = "it needs [boards, rows, columns], or [boards, planes, rows, columns]";
                return Err(Error::invalid(
                    name,
                    format!("has the shape {:?}; {needed}", array.shape),
                ));
            }
        };
        let stack = Self { name, array, form };
        Board::check_size(&stack.name, stack.size(0)).map(|()| stack)
    }
}

impl Planes for Stack {
    fn count(&self) -> usize {
        self.array.shape[0]
    }

    fn size(&self, _: usize) -> Size {
        let rows = if self.form == Form::PlanesFirst { 2 } else { 1 };
        Size { rows: self.array.shape[rows], columns: self.array.shape[rows + 1] }
    }

    fn planes(&self) -> usize {
        self.array.count() / self.count() / self.size(0).pixels()
    }

    fn plane(&self, board: usize, plane: usize) -> Vec<f64> {
        let (pixels, planes) = (self.size(0).pixels(), self.planes());
        let within = |pixel| {
            if self.form == Form::PlanesLast {
                pixel * planes + plane
            } else {
                plane * pixels + pixel
            }
        };
        (0..pixels)
            .map(|pixel| self.array.number(board * planes * pixels + within(pixel)))
            .collect()
    }
}

impl Planes for Vec<(Size, Vec<char>)> {
    fn count(&self) -> usize {
        self.len()
    }

    fn size(&self, board: usize) -> Size {
        self[board].0
    }

    fn planes(&self) -> usize {
        1
    }

    fn plane(&self, board: usize, _: usize) -> Vec<f64> {
        self[board].1.iter().map(|&symbol| u32::from(symbol).into()).collect()
    }
}
