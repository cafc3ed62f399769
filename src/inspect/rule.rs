//! A network on one board of its task, at any step as the page draws it.

use super::{Example, Legend, Network};
use crate::deadline::Deadline;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::experiment::Task;
use crate::net::{Activation, Wiring};
use crate::tasks::Sample;
use crate::tasks::grid::Beyond;
use serde::Serialize;

pub struct RuleScene {
    pub(super) sample: Sample,
    marks: usize,
    activation: Activation,
    pub(super) watch: Watch,
    /// Set if the board is of a kind that the network's task never has.
    pub beyond: Option<Beyond>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RuleFrame {
    pub step: usize,
    /// Unknown until a seek has reached it.
    pub last_step: Option<usize>,
    /// False if time ran out on the way to the step that was asked for.
    pub arrived: bool,
    /// Whether the last step is only where it was stopped.
    pub is_unsettled: bool,
    /// How many pixels differ from the answer, if that is known.
    pub wrong: Option<usize>,
    /// For each pixel: 0 if it is unmarked, or else 1 + the first answer plane that is on.
    #[serde(skip)]
    pub marks: Vec<u8>,
    /// For each pixel: 1 if it is wrong.
    #[serde(skip)]
    pub errors: Vec<u8>,
    /// Every unit, channel after channel, from 0 for off to 255 for on.
    #[serde(skip)]
    pub levels: Vec<u8>,
}

impl RuleScene {
    pub fn new(
        network @ Network { experiment, weights, .. }: &Network,
        board: &Example,
    ) -> Result<Self> {
        let too_many = || Error::invalid("task", "has too many kinds of pixel to draw");
        let legend = Legend::of(&experiment.task).ok_or_else(too_many)?;
        let sample = legend.sample(&experiment.task, board)?;
        network.check_board(sample.size)?;
        let wiring = experiment.wiring_at(sample.size);
        let watch = Watch::of_planes(&wiring, weights, &sample.inputs, experiment.stop())?;
        let beyond = match &experiment.task {
            Task::Grid(named) => {
                let rows: Vec<_> = board.rows.iter().map(String::as_str).collect();
                (named.task().beyond)(&named.task().read(&rows)?)
            }
            _ => None,
        };
        Ok(Self { beyond, ..Self::watching(sample, &wiring, watch) })
    }

    pub(super) fn watching(sample: Sample, wiring: &Wiring, watch: Watch) -> Self {
        let marks = wiring.answer_units() / sample.size.pixels();
        Self { sample, marks, activation: wiring.output_activation(), watch, beyond: None }
    }

    pub fn frame(&mut self, step: usize, deadline: Deadline) -> RuleFrame {
        let arrived = self.watch.seek(step, deadline);
        let Sample { size, targets, mask, .. } = &self.sample;
        let (answer, pixels, on) =
            (self.watch.output(), size.pixels(), self.activation.threshold());
        let is_scored = answer.is_some() && !targets.is_empty();
        let is_on =
            |plane: usize, pixel: usize| answer.is_some_and(|it| it[plane * pixels + pixel] > on);
        let mark = |pixel| (1..=self.marks).find(|mark| is_on(mark - 1, pixel)).unwrap_or(0) as u8;
        let is_wrong = |pixel: usize| {
            let differs = |plane| is_on(plane, pixel) != targets[plane * pixels + pixel];
            is_scored
                && mask.as_ref().is_none_or(|mask| mask[pixel])
                && (0..self.marks).any(differs)
        };
        let errors: Vec<_> = (0..pixels).map(|pixel| u8::from(is_wrong(pixel))).collect();
        RuleFrame {
            step: self.watch.step(),
            last_step: self.watch.last_step(),
            arrived,
            is_unsettled: self.watch.is_unsettled(),
            wrong: is_scored.then(|| errors.iter().map(|&it| usize::from(it)).sum()),
            marks: (0..pixels).map(mark).collect(),
            errors,
            levels: self.watch.state().iter().map(|&value| level(value, self.activation)).collect(),
        }
    }
}

/// From 0 for off to 255 for on.
pub(super) fn level(value: f32, activation: Activation) -> u8 {
    (255.0 * (value - activation.off()) / (1.0 - activation.off()) + 0.5) as u8
}
