//! Seeking through a sheet's steps, from a bounded set of keyframes.

use super::{Sheet, Until};
use crate::deadline::Deadline;

const MAX_KEYFRAMES: usize = 32;

pub struct Timeline {
    sheet: Sheet,
    until: Until,
    step: usize,
    last_step: Option<usize>,
    /// The state at every multiple of `spacing` reached so far.
    keyframes: Vec<Vec<f32>>,
    spacing: usize,
}

impl Timeline {
    pub fn new(sheet: Sheet, until: Until) -> Self {
        let last_step = match until {
            Until::Step(step) => Some(step),
            Until::Settled { .. } => None,
        };
        Self {
            keyframes: vec![sheet.state().to_vec()],
            sheet,
            until,
            step: 0,
            last_step,
            spacing: 16,
        }
    }

    pub fn step(&self) -> usize {
        self.step
    }

    pub fn last_step(&self) -> Option<usize> {
        self.last_step
    }

    pub fn state(&self) -> &[f32] {
        self.sheet.state()
    }

    pub fn seek(&mut self, wanted: usize, deadline: Deadline) -> bool {
        let wanted = self.last_step.map_or(wanted, |last| last.min(wanted));
        let nearest = (wanted / self.spacing).min(self.keyframes.len() - 1);
        if !(nearest * self.spacing..=wanted).contains(&self.step) {
            self.sheet.restore(&self.keyframes[nearest]);
            self.step = nearest * self.spacing;
        }
        while self.step < wanted && Some(self.step) != self.last_step {
            self.advance();
            if self.step.is_multiple_of(16) && deadline.passed() {
                break;
            }
        }
        self.step == wanted || Some(self.step) == self.last_step
    }

    fn advance(&mut self) {
        let flipped = self.sheet.step();
        self.step += 1;
        if let Until::Settled { at_least } = self.until
            && self.step >= at_least
            && (!flipped || self.step >= self.sheet.state().len())
        {
            self.last_step = Some(self.step);
        }
        if self.step == self.keyframes.len() * self.spacing {
            self.keyframes.push(self.sheet.state().to_vec());
        }
        if self.keyframes.len() > MAX_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }
}
