//! Boards as planes of values, from an array or from rows of characters.

use crate::error::{Error, Result};
use crate::files::Array;
use crate::grid::{Board, Size};
use crate::tasks::data::Form;
use std::rc::Rc;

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

/// The order of axes in which inputs and targets are boards of one size. If both orders are, it is the
/// one with few planes, or `None` where that is not plain.
pub fn are_planes_last(shapes: [&[usize]; 2]) -> Option<bool> {
    let fits = |first: usize| {
        let [inputs, targets] = shapes.map(|shape| {
            let rows = if shape.len() == 4 { first } else { 1 };
            shape.get(rows..rows + 2)
        });
        inputs == targets
    };
    match shapes.into_iter().find(|shape| shape.len() == 4) {
        Some(&[_, first, side, last]) if fits(1) && fits(2) => {
            let (planes, other_side) = (first.min(last), first.max(last));
            let is_plain = planes == 1 || planes < side && (planes <= 4 || side == other_side);
            is_plain.then_some(last < first)
        }
        _ => Some(fits(1) && !fits(2)),
    }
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

/// Targets without whatever stands at the pixels that do not count, which is often −100 or NaN.
pub struct Masked {
    targets: Stack,
    mask: Rc<Stack>,
    /// For each plane, a value that it has at a pixel that counts.
    fillers: Vec<f64>,
}

impl Masked {
    pub fn new(targets: Stack, mask: Rc<Stack>) -> Result<Self> {
        let counted = |board| Some((board, mask.plane(board, 0).iter().position(|&on| on != 0.0)?));
        let (board, pixel) = (0..mask.count())
            .find_map(counted)
            .ok_or(Error::invalid(&mask.name, "is all 0; it must be 1 at the pixels that count"))?;
        let fillers =
            (0..targets.planes()).map(|plane| targets.plane(board, plane)[pixel]).collect();
        Ok(Self { targets, mask, fillers })
    }
}

impl Planes for Masked {
    fn count(&self) -> usize {
        self.targets.count()
    }

    fn size(&self, board: usize) -> Size {
        self.targets.size(board)
    }

    fn planes(&self) -> usize {
        self.targets.planes()
    }

    fn plane(&self, board: usize, plane: usize) -> Vec<f64> {
        let pixels = self.targets.plane(board, plane).into_iter().zip(self.mask.plane(board, 0));
        pixels.map(|(value, on)| if on == 0.0 { self.fillers[plane] } else { value }).collect()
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
