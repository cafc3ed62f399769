//! Watching one board go through a network, with any step reachable in any order.
//!
//! The values are those that the `simd` engine gives for the same board: to the bit up to
//! 48×48, and on larger boards but for rounding.

mod masked;
pub(crate) mod rule;
mod taps;
mod timeline;

use super::disturbance::silence;
use super::{Batch, Disturbance, Engine, Job, Read, SimdEngine, State};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::net::{BlockKind, Start, Wiring};
use masked::MaskedBoard;
use timeline::Timeline;

/// Units at rest flicker in their last bits for ever, so that nothing could be skipped. On a board
/// of more pixels than this, such small moves are ignored.
const EXACT_PIXELS: usize = 48 * 48;

/// Where a watch ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Step(usize),
    /// From `at_least` steps on, the first that changes nothing; or where it falls into a cycle, or
    /// has used a budget that grows with the board.
    /// Networks with dense links stop at `at_least`.
    Settled {
        at_least: usize,
    },
}

/// A board in a network that can settle.
pub(crate) trait Stepper {
    /// Takes one step, and says whether it is still changing.
    fn step(&mut self) -> bool;

    /// The most steps that it gets to settle in.
    fn budget(&self) -> usize;

    fn state(&self) -> &[f32];

    fn restore(&mut self, state: &[f32]);

    /// From the next step on, these pixels are silent.
    fn silence(&mut self, pixels: Vec<bool>);

    /// Whether it has come back to an earlier state. If not, what just changed shows that soonest.
    fn is_back_at(&self, earlier: &[f32]) -> bool;
}

/// Step 0 is the starting state. A feedforward network's steps are its layers.
pub struct Watch(Source);

enum Source {
    /// A network that can settle, recomputed from keyframes, since it may run for very long.
    Stepped(Box<Timeline>),
    Recorded(Recording),
}

struct Recording {
    /// Each step's units.
    states: Vec<Vec<f32>>,
    /// For a recurrent network, its output had the tied block stopped at each of its steps. Else empty.
    outputs: Vec<Vec<f32>>,
    /// How many layers come before the tied block.
    lead: usize,
    step: usize,
}

/// A board in a network that can settle, at its first step.
pub(crate) fn stepper(
    wiring: &Wiring,
    weights: &[f32],
    inputs: &[Vec<f32>],
    until: Until,
) -> Option<Box<dyn Stepper>> {
    match &wiring.rule {
        Some(rule) => {
            let is_exact = matches!(until, Until::Step(_))
                && wiring.ports[0].shape.size().pixels() <= EXACT_PIXELS;
            let tolerance = if is_exact { 0.0 } else { rule::TOLERANCE };
            Some(Box::new(rule::RuleBoard::new(wiring, rule, weights, inputs, tolerance)))
        }
        None if wiring.can_settle() => Some(Box::new(MaskedBoard::new(wiring, weights, inputs))),
        None => None,
    }
}

/// A sample's input planes, as one list of values a port.
pub(crate) fn by_port(wiring: &Wiring, planes: &[f32]) -> Vec<Vec<f32>> {
    wiring.share_out(planes).map(|(_, planes)| planes.to_vec()).collect()
}

impl Watch {
    /// `inputs` has one list of values a port.
    pub fn new(
        wiring: &Wiring,
        weights: &[f32],
        inputs: &[Vec<f32>],
        until: Until,
    ) -> Result<Self> {
        Self::disturbed(wiring, weights, inputs, until, &Disturbance::default())
    }

    /// From a sample's input planes.
    pub fn of_planes(
        wiring: &Wiring,
        weights: &[f32],
        planes: &[f32],
        until: Until,
    ) -> Result<Self> {
        Self::new(wiring, weights, &by_port(wiring, planes), until)
    }

    /// With noise nothing settles, so `until` should then be [`Self::end_under_noise`].
    pub fn disturbed(
        wiring: &Wiring,
        weights: &[f32],
        inputs: &[Vec<f32>],
        until: Until,
        disturbance: &Disturbance,
    ) -> Result<Self> {
        match stepper(wiring, weights, inputs, until) {
            Some(board) => Ok(Self::stepping(wiring, board, until, disturbance)),
            // The module that the first picture waits for then links no engine.
            None if cfg!(all(target_arch = "wasm32", not(feature = "training"))) => {
                Err(Error::Engine("this module runs only masked networks and rules".into()))
            }
            None => {
                let (Until::Step(depth) | Until::Settled { at_least: depth }) = until;
                Recording::new(wiring, weights, inputs, depth, disturbance)
                    .map(Source::Recorded)
                    .map(Self)
            }
        }
    }

    pub(crate) fn stepping(
        wiring: &Wiring,
        mut board: Box<dyn Stepper>,
        until: Until,
        disturbance: &Disturbance,
    ) -> Self {
        if disturbance.silences() {
            let (lost, mut start) = (
                disturbance.silenced_pixels(wiring.output().parts[0].shape, 0),
                board.state().to_vec(),
            );
            let units = start.iter_mut().zip(lost.iter().cycle()).filter(|&(_, &is_lost)| is_lost);
            units.for_each(|(unit, _)| *unit = silence(wiring.output_activation()));
            board.restore(&start);
            board.silence(lost);
        }
        let noise = (disturbance.noise > 0.0).then(|| disturbance.clone());
        Self(Source::Stepped(Box::new(Timeline::new(board, until, noise))))
    }

    /// For a watch at its end: with noise, the same board gets as many steps, and at least `depth`.
    pub fn end_under_noise(&self, depth: usize) -> Until {
        Until::Step(if self.is_unsettled() { depth } else { self.step().max(depth) })
    }

    /// Which of the answer's units are on at the end.
    pub fn answer(&mut self, wiring: &Wiring) -> Vec<bool> {
        if let Source::Stepped(timeline) = &mut self.0 {
            timeline.keep_no_more_keyframes();
        }
        let on = wiring.output_activation().threshold();
        self.finish()[..wiring.answer_units()].iter().map(|&value| value > on).collect()
    }

    /// The last step so far that changed anything.
    pub fn steps_to_settle(&self) -> usize {
        match &self.0 {
            Source::Stepped(timeline) => timeline.last_change,
            Source::Recorded(recording) => recording.step,
        }
    }

    /// Goes to `step`, or to the end if that comes first. Says whether it got there in time.
    pub fn seek(&mut self, step: usize, deadline: Deadline) -> bool {
        match &mut self.0 {
            Source::Stepped(timeline) => timeline.seek(step, deadline),
            Source::Recorded(recording) => {
                recording.step = step.min(recording.states.len() - 1);
                true
            }
        }
    }

    pub fn finish(&mut self) -> &[f32] {
        self.seek(usize::MAX, Deadline::NEVER);
        self.output().expect("the last step has an output")
    }

    pub fn step(&self) -> usize {
        match &self.0 {
            Source::Stepped(timeline) => timeline.step(),
            Source::Recorded(recording) => recording.step,
        }
    }

    /// Unknown until a seek has reached it.
    pub fn last_step(&self) -> Option<usize> {
        match &self.0 {
            Source::Stepped(timeline) => timeline.last_step(),
            Source::Recorded(recording) => Some(recording.states.len() - 1),
        }
    }

    /// Whether it is of a network that cannot settle, whose steps were all taken at once.
    pub fn is_recorded(&self) -> bool {
        matches!(self.0, Source::Recorded(_))
    }

    /// Whether it was to settle, and ended in a cycle or out of steps instead.
    pub fn is_unsettled(&self) -> bool {
        matches!(&self.0, Source::Stepped(timeline) if timeline.is_unsettled)
    }

    /// The units at this step.
    pub fn state(&self) -> &[f32] {
        match &self.0 {
            Source::Stepped(timeline) => timeline.state(),
            Source::Recorded(recording) => &recording.states[recording.step],
        }
    }

    /// The network's answer at this step. A hidden layer of a feedforward network has none.
    pub fn output(&self) -> Option<&[f32]> {
        match &self.0 {
            Source::Recorded(Recording { outputs, step, lead, .. }) if !outputs.is_empty() => {
                Some(&outputs[step.checked_sub(1 + lead)?.min(outputs.len() - 1)])
            }
            Source::Recorded(_) if Some(self.step()) != self.last_step() => None,
            _ => Some(self.state()),
        }
    }
}

impl Recording {
    fn new(
        wiring: &Wiring,
        weights: &[f32],
        inputs: &[Vec<f32>],
        depth: usize,
        disturbance: &Disturbance,
    ) -> Result<Self> {
        let state = State::fresh(weights.to_vec());
        let mut batch = Batch::new(wiring, 1, depth);
        batch.count = 1;
        for (port, values) in inputs.iter().enumerate() {
            batch.set_input(port, 0, values.iter().copied());
        }
        // Each reading has an engine of its own, so that both meet the same disturbance.
        let read = |read| -> Result<Vec<f32>> {
            let mut engine = SimdEngine::new(wiring, None, &state).disturbed(disturbance.clone());
            engine.run(Job::Forward { depth, read }, &batch)?;
            Ok(batch.lane(engine.output(), 0).collect())
        };

        let mut states = vec![start_state(wiring, inputs)];
        let mut layers = read(Read::Layers)?.into_iter();
        for (block, _) in wiring.unrolled(depth) {
            states.push(layers.by_ref().take(wiring.blocks[block].units()).collect());
        }
        let mut outputs = Vec::new();
        if wiring.is_recurrent() {
            let units = wiring.output().units();
            outputs = read(Read::OutputEachStep)?.chunks(units).map(<[f32]>::to_vec).collect();
            if wiring.output().kind == BlockKind::Readout {
                states.pop();
            }
        }
        let lead = wiring.blocks.iter().take_while(|block| block.kind != BlockKind::Tied).count();
        Ok(Self { states, outputs, lead, step: 0 })
    }
}

/// What the network sees of a port, at its first step.
fn seen(wiring: &Wiring, inputs: &[Vec<f32>], index: usize) -> Vec<f32> {
    let port = &wiring.ports[index];
    inputs[index][..port.shape.units()].iter().map(|&value| port.seen(value)).collect()
}

fn start_state(wiring: &Wiring, inputs: &[Vec<f32>]) -> Vec<f32> {
    match wiring.start {
        Start::Fill(value) => vec![value; wiring.blocks[0].units()],
        Start::Port(port) => seen(wiring, inputs, port),
    }
}
