//! A connectedness network on one board: its answer, and any step as the page draws it.

use super::{Network, Unit};
use crate::deadline::Deadline;
use crate::engine::watch::{Until, Watch};
use crate::error::Result;
use crate::experiment::TaskKind;
use crate::grid::Board;
use crate::net::{Layout, Wiring};
use crate::tags::TagReading;
use crate::tasks::edge::{LabelledBoard, PixelKind, Tally, input_planes};
use serde::Serialize;

pub struct EdgeScene {
    network: Network,
    wiring: Wiring,
    board: LabelledBoard,
    watch: Watch,
    wrong_at_depth: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    pub step: usize,
    /// Unknown until a seek has reached it.
    pub last_step: Option<usize>,
    /// False if time ran out on the way to the step that was asked for.
    pub arrived: bool,
    /// Whether the last step is only where it was stopped.
    pub is_unsettled: bool,
    /// Whether `values` are the network's answer, and not a hidden layer.
    pub is_answer: bool,
    /// Pixels by kind (off, path, distractor), and how many of each are called wrongly.
    pub pixels: [u64; 3],
    pub wrong: [u64; 3],
    /// If it has run on past the depth at which it is tested: how many pixels were wrong there.
    pub wrong_at_depth: Option<u64>,
    #[serde(skip)]
    pub values: Vec<f32>,
    /// For each pixel, 0 if it is right, or else 1 + its kind.
    #[serde(skip)]
    pub errors: Vec<u8>,
}

impl Network {
    fn watch(&self, board: &Board, until: Until) -> Result<(Wiring, Watch)> {
        self.check_task(TaskKind::Edge)?;
        self.check_board(board.size)?;
        let wiring = self.experiment.wiring_at(board.size);
        let watch = Watch::of_planes(&wiring, &self.weights, &input_planes(board), until)?;
        Ok((wiring, watch))
    }
}

impl EdgeScene {
    /// A network that fits any board runs until it settles; any other, to the depth that it has.
    pub fn new(network: Network, board: Board) -> Result<Self> {
        let net = &network.experiment.net;
        let depth = net.depth as usize;
        let until = if network.experiment.fits_any_board() {
            Until::Settled { at_least: depth }
        } else {
            Until::Step(depth)
        };
        let (wiring, watch) = network.watch(&board, until)?;
        Ok(Self { network, wiring, board: LabelledBoard::new(board), watch, wrong_at_depth: None })
    }

    pub fn frame(&mut self, step: usize, deadline: Deadline) -> Frame {
        let depth = self.network.experiment.net.depth as usize;
        let runs_on = step > depth && self.wiring.fits_any_board();
        if runs_on && self.wrong_at_depth.is_none() {
            let tested = self.frame_at(depth, deadline);
            if !tested.arrived {
                return tested;
            }
            self.wrong_at_depth = Some(tested.wrong.iter().sum());
        }
        let frame = self.frame_at(step, deadline);
        Frame { wrong_at_depth: self.wrong_at_depth.filter(|_| frame.step > depth), ..frame }
    }

    fn frame_at(&mut self, step: usize, deadline: Deadline) -> Frame {
        let arrived = self.watch.seek(step, deadline);
        let answer = self.watch.output();
        let values = answer.unwrap_or(self.watch.state()).to_vec();
        let mut tally = Tally::default();
        let mut errors = vec![0; values.len()];
        for (pixel, &value) in answer.into_iter().flatten().enumerate() {
            let kind = self.board.kind(pixel);
            tally.count(kind, value > 0.0);
            errors[pixel] = u8::from((value > 0.0) != (kind == PixelKind::Path)) * (1 + kind as u8);
        }
        Frame {
            step: self.watch.step(),
            last_step: self.watch.last_step(),
            arrived,
            is_unsettled: self.watch.is_unsettled(),
            is_answer: answer.is_some(),
            pixels: tally.seen,
            wrong: tally.wrong,
            wrong_at_depth: None,
            values,
            errors,
        }
    }

    pub fn reading(&self) -> Option<TagReading> {
        TagReading::of(&self.wiring, &self.network.weights)
    }

    /// The unit at `pixel` in the layer that the last frame showed.
    pub fn unit(&mut self, pixel: usize) -> Result<Unit> {
        let layout = Layout::of(&self.wiring);
        Unit::of(&self.wiring, &layout, &self.network.weights, &mut self.watch, pixel)
    }
}
