//! One board and its answer, in the form that every grid task gives to every network.

use crate::deadline::Deadline;
use crate::grid::Size;

/// Each list is planes of pixels, one plane after another.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub size: Size,
    /// From −1 to 1.
    pub inputs: Vec<f32>,
    pub targets: Vec<bool>,
    /// One plane of the pixels that count, if some do not.
    pub mask: Option<Vec<bool>>,
    /// The step at which a tag reaches each pixel, or `u16::MAX`, if the task has such steps.
    pub reached: Option<Vec<u16>>,
}

impl Sample {
    /// The answer so far, after `steps` steps.
    pub fn reached_within(&self, steps: usize) -> impl Iterator<Item = bool> {
        let steps = steps.min(usize::from(u16::MAX - 1)) as u16;
        self.reached.iter().flatten().map(move |&step| step <= steps)
    }
}

/// An endless sequence, in which any sample can be found again by its index.
pub trait Samples: Send {
    /// `None` if it is not ready by the deadline. Asking again carries on from there.
    fn poll(&mut self, index: u64, deadline: Deadline) -> Option<Sample>;
}

impl<F: FnMut(u64, Deadline) -> Option<Sample> + Send> Samples for F {
    fn poll(&mut self, index: u64, deadline: Deadline) -> Option<Sample> {
        self(index, deadline)
    }
}

/// On is +1 and off −1.
pub fn signed(on: impl IntoIterator<Item = bool>) -> impl Iterator<Item = f32> {
    // Arithmetic here compiles to a branch, which a board's pixels keep mispredicting.
    on.into_iter().map(|on| [-1.0, 1.0][usize::from(on)])
}
