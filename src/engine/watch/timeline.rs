//! Seeking through a board's steps, from a bounded set of keyframes.

use super::{Stepper, Until};
use crate::deadline::Deadline;
use crate::engine::disturbance::{Disturbance, Draw};

const MAX_KEYFRAMES: usize = 32;

pub struct Timeline {
    board: Box<dyn Stepper>,
    until: Until,
    noise: Option<Disturbance>,
    step: usize,
    last_step: Option<usize>,
    /// The state at every multiple of `spacing` reached so far.
    keyframes: Vec<Vec<f32>>,
    spacing: usize,
    /// The state at the last power of two. Meeting it again means a cycle, as in Brent's method.
    landmark: (usize, Vec<f32>),
    /// Whether it was stopped while it was still changing.
    pub is_unsettled: bool,
    pub last_change: usize,
}

impl Timeline {
    pub fn new(board: Box<dyn Stepper>, until: Until, noise: Option<Disturbance>) -> Self {
        let last_step = match until {
            Until::Step(step) => Some(step),
            Until::Settled { .. } => None,
        };
        Self {
            keyframes: vec![board.state().to_vec()],
            landmark: (0, board.state().to_vec()),
            is_unsettled: false,
            last_change: 0,
            board,
            until,
            noise,
            step: 0,
            last_step,
            spacing: 16,
        }
    }

    /// For a caller that wants only the end. Earlier steps can still be reached, from the start.
    pub fn keep_no_more_keyframes(&mut self) {
        self.keyframes.truncate(1);
        self.spacing = usize::MAX;
    }

    pub fn step(&self) -> usize {
        self.step
    }

    pub fn last_step(&self) -> Option<usize> {
        self.last_step
    }

    pub fn state(&self) -> &[f32] {
        self.board.state()
    }

    pub fn seek(&mut self, wanted: usize, deadline: Deadline) -> bool {
        let wanted = self.last_step.map_or(wanted, |last| last.min(wanted));
        let nearest = (wanted / self.spacing).min(self.keyframes.len() - 1);
        if !(nearest * self.spacing..=wanted).contains(&self.step) {
            self.board.restore(&self.keyframes[nearest]);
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
        if let Some(noise) = self.noise.as_ref().filter(|_| self.step > 0) {
            let mut passed_on = self.board.state().to_vec();
            noise.add_noise(&mut passed_on, &mut noise.stream(Draw::Noise, self.step));
            self.board.restore(&passed_on);
        }
        let is_changing = self.board.step();
        self.step += 1;
        if is_changing {
            self.last_change = self.last_change.max(self.step);
        }
        if let Until::Settled { at_least } = self.until
            && self.last_step.is_none()
            && self.step >= at_least.max(self.landmark.0 + 1)
        {
            let is_out_of_steps = self.step >= self.board.budget();
            if !is_changing || is_out_of_steps || self.board.is_back_at(&self.landmark.1) {
                (self.last_step, self.is_unsettled) = (Some(self.step), is_changing);
            } else if self.step.is_power_of_two() {
                self.landmark.0 = self.step;
                self.landmark.1.copy_from_slice(self.board.state());
            }
        }
        if self.step == self.keyframes.len() * self.spacing {
            self.keyframes.push(self.board.state().to_vec());
        }
        if self.keyframes.len() > MAX_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }
}
