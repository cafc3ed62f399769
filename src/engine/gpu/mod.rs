//! The `webgpu` engine: runs a plan in compute shaders, with the weights kept on the device.
//!
//! Training jobs are gathered into submissions, and only their losses come back. The weights and
//! moments come back when they are fetched.

mod device;
mod dispatch;
mod kernels;
mod program;
mod rule;
mod submission;
mod tables;
mod translate;

pub use device::Gpu;

use super::plan::{Model, Plan, PlanKey, Register, Span};
use super::{Batch, Engine, Job, LANES, Learning, Outcome, State};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::net::Wiring;
use kernels::{HALTED, HEALTHY};
use program::Program;
use std::collections::VecDeque;
use std::sync::Arc;
use submission::{Carriers, Draft, Owned, Sent, bytes};
use tables::Places;
use web_time::Instant;
use wgpu::BufferUsages;

/// A submission should take about this long: its own cost is then small, and the screen, which
/// shares the device, stays smooth.
const SUBMISSION_SECONDS: f64 = 0.015;
const MOST_STEPS_A_SUBMISSION: usize = 64;
const MOST_FLOATS_A_SUBMISSION: usize = 4 << 20;

const REGISTERS: Span = Span { start: 0, len: LANES };

/// What a submission brings back. Each begins with the registers.
#[derive(Clone, Copy, PartialEq)]
enum Cargo {
    /// The registers after each step.
    Losses,
    Output,
    /// The whole of the model's stretch of the arena.
    Snapshot,
}

pub struct GpuEngine {
    gpu: Arc<Gpu>,
    model: Model,
    arena: Owned,
    tables: Owned,
    places: Vec<Places>,
    /// The program in use, and the one before it: a run alternates between two.
    programs: [Option<Program>; 2],
    /// Training steps that have not been sent, and how many.
    draft: Option<(Draft, usize)>,
    sent: VecDeque<(Sent, Cargo, Instant)>,
    spare: Vec<Carriers>,
    steps_a_submission: usize,
    last_return: Instant,
    /// Jobs whose outcomes have not been given out, and those of the outcomes that are back.
    unreported: usize,
    outcomes: VecDeque<Outcome>,
    waiting: bool,
    /// The model's stretch of the arena as it was last fetched, and whether it still is so.
    snapshot: Vec<f32>,
    snapshot_is_current: bool,
    staged: Vec<f32>,
    output: Vec<f32>,
}

impl GpuEngine {
    pub fn new(wiring: &Wiring, learning: Option<Learning>, state: &State) -> Result<Self> {
        let (gpu, model) = (Gpu::current()?, Model::new(wiring, learning));
        let mut snapshot = vec![0.0; model.end];
        model.write_state(state, &mut snapshot);
        snapshot[Register::Health.at()] = HEALTHY;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let arena = Owned(gpu.buffer_of(bytemuck::cast_slice(&snapshot), usage)?);
        let (words, places) = tables::tables(&model);
        let mut engine = Self {
            tables: Owned(gpu.buffer_of(&words, BufferUsages::STORAGE)?),
            gpu,
            model,
            arena,
            places,
            programs: [None, None],
            draft: None,
            sent: VecDeque::new(),
            spare: Vec::new(),
            steps_a_submission: 1,
            last_return: Instant::now(),
            unreported: 0,
            outcomes: VecDeque::new(),
            waiting: false,
            snapshot,
            snapshot_is_current: true,
            staged: Vec::new(),
            output: Vec::new(),
        };
        // A run that cannot fit learns so now, and not when its depth has grown.
        if let Some(learning) = learning {
            engine.select_program(PlanKey::largest(learning))?;
        }
        Ok(engine)
    }

    fn select_program(&mut self, key: PlanKey) -> Result<()> {
        let fits = |program: &Option<Program>| program.as_ref().is_some_and(|p| p.plan.key == key);
        if !fits(&self.programs[0]) {
            self.programs.swap(0, 1);
        }
        if fits(&self.programs[0]) {
            return Ok(());
        }
        let plan = Plan::lower(&self.model, key);
        let (dispatches, end) = translate::translate(&self.model, &self.places, &plan);
        if bytes(end) > self.arena.0.size() {
            self.grow_arena(end)?;
        }
        let buffers = [&self.arena.0, &self.tables.0];
        self.programs[0] = Some(Program::new(&self.gpu, plan, &dispatches, buffers)?);
        Ok(())
    }

    fn grow_arena(&mut self, floats: usize) -> Result<()> {
        self.send_draft();
        let larger = Owned(self.gpu.buffer(floats, self.arena.0.usage())?);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.arena.0, 0, &larger.0, 0, bytes(self.model.end));
        self.gpu.queue.submit([encoder.finish()]);
        (self.arena, self.programs) = (larger, [None, None]);
        Ok(())
    }

    fn send(&mut self, draft: Draft, cargo: Cargo) {
        self.sent.push_back((draft.send(&self.gpu), cargo, Instant::now()));
    }

    fn send_draft(&mut self) {
        if let Some((draft, _)) = self.draft.take() {
            self.send(draft, Cargo::Losses);
        }
    }

    /// Takes in the oldest submission, if it is back in time.
    fn receive(&mut self, deadline: Deadline) -> Result<bool> {
        let (oldest, ..) = self.sent.front().expect("a job is submitted before it is polled");
        self.waiting = !oldest.is_back(&self.gpu, deadline)?;
        if self.waiting {
            return Ok(false);
        }
        let (sent, cargo, sent_at) = self.sent.pop_front().expect("it was just looked at");
        let gpu = Arc::clone(&self.gpu);
        let (unloaded, carriers) = sent.open(&gpu, |floats| self.unload(cargo, floats, sent_at))?;
        // A snapshot's are too large to keep.
        self.spare.extend((cargo != Cargo::Snapshot).then_some(carriers));
        self.last_return = Instant::now();
        unloaded.map(|()| true)
    }

    fn unload(&mut self, cargo: Cargo, floats: &[f32], sent_at: Instant) -> Result<()> {
        if ![HEALTHY, HALTED].contains(&floats[Register::Health.at()]) {
            return Err(self.gpu.lost());
        }
        match cargo {
            Cargo::Snapshot => {
                self.snapshot.copy_from_slice(floats);
                self.snapshot_is_current = true;
            }
            Cargo::Output => {
                floats[REGISTERS.len..].clone_into(&mut self.output);
                self.outcomes.push_back(Outcome::Read);
            }
            Cargo::Losses => {
                let steps = floats.chunks_exact(REGISTERS.len);
                let each =
                    sent_at.max(self.last_return).elapsed().as_secs_f64() / steps.len() as f64;
                let most = MOST_STEPS_A_SUBMISSION.min(2 * self.steps_a_submission);
                self.steps_a_submission = ((SUBMISSION_SECONDS / each) as usize).clamp(1, most);
                self.outcomes.extend(steps.map(|registers| {
                    match registers[Register::Health.at()] {
                        HEALTHY => Outcome::Trained { loss: registers[Register::Loss.at()] },
                        _ => Outcome::Diverged,
                    }
                }));
            }
        }
        Ok(())
    }

    /// The steps behind a diverged one changed nothing, and are forgotten.
    fn recover(&mut self) {
        (self.draft, self.unreported) = (None, 0);
        self.sent.clear();
        self.outcomes.clear();
        let at = bytes(Register::Health.at());
        self.gpu.queue.write_buffer(&self.arena.0, at, bytemuck::bytes_of(&HEALTHY));
    }
}

impl Engine for GpuEngine {
    fn submit(&mut self, job: Job, batch: &Batch) -> Result<()> {
        self.gpu.check()?;
        self.waiting = false;
        self.select_program(PlanKey::of(job, batch))?;
        let program = self.programs[0].take().expect("a program was just selected");
        let plan = &program.plan;
        let training = matches!(job, Job::Train { .. });
        let up = plan.inputs().map(|(span, _)| span.len).sum();
        let room = [up, REGISTERS.len + plan.output.len];
        if self.draft.as_ref().is_some_and(|(draft, _)| !training || !draft.has_room(room)) {
            self.send_draft();
        }
        let most = match training {
            true => self.steps_a_submission.min(MOST_FLOATS_A_SUBMISSION.div_ceil(up)),
            false => 1,
        };
        let (mut draft, steps) = match self.draft.take() {
            Some(begun) => begun,
            None => {
                let (spare, room) = (self.spare.pop(), room.map(|floats| floats * most));
                (Draft::new(&self.gpu, Carriers::with_room(&self.gpu, spare, room)?), 0)
            }
        };

        for (span, input) in plan.inputs() {
            self.staged.resize(span.len, 0.0);
            input.write(&self.model, job, batch, &mut self.staged);
            draft.upload(&self.gpu, &self.staged, &self.arena.0, span.start);
        }
        program.encode(&mut draft.encoder);
        draft.download(&self.arena.0, REGISTERS);
        self.unreported += 1;
        self.snapshot_is_current &= !training;
        if !training {
            draft.download(&self.arena.0, plan.output);
            self.send(draft, Cargo::Output);
        } else if steps + 1 < most {
            self.draft = Some((draft, steps + 1));
        } else {
            self.send(draft, Cargo::Losses);
        }
        self.programs[0] = Some(program);
        Ok(())
    }

    fn poll(&mut self, deadline: Deadline) -> Result<Option<Outcome>> {
        if self.outcomes.is_empty() {
            if self.sent.is_empty() {
                self.send_draft();
            }
            if !self.receive(deadline)? {
                return Ok(None);
            }
        }
        let outcome = self.outcomes.pop_front();
        self.unreported -= 1;
        if outcome == Some(Outcome::Diverged) {
            self.recover();
        }
        Ok(outcome)
    }

    /// One submission runs, one waits behind it, and a third is being written.
    fn has_room(&self) -> bool {
        self.unreported < 3 * self.steps_a_submission
    }

    fn is_waiting(&self) -> bool {
        self.waiting
    }

    fn fetch(&mut self, deadline: Deadline) -> Result<bool> {
        assert_eq!(self.unreported, 0, "every job ends before the state is fetched");
        if self.snapshot_is_current {
            return Ok(true);
        }
        if self.sent.is_empty() {
            let carriers = Carriers::with_room(&self.gpu, None, [0, self.model.end])?;
            let mut draft = Draft::new(&self.gpu, carriers);
            draft.download(&self.arena.0, Span { start: 0, len: self.model.end });
            self.send(draft, Cargo::Snapshot);
        }
        self.receive(deadline)
    }

    fn output(&self) -> &[f32] {
        &self.output
    }

    fn gradients(&self) -> Result<Vec<f32>> {
        Ok(self.snapshot[self.model.gradients.range()].to_vec())
    }

    fn weights(&self) -> Result<Vec<f32>> {
        Ok(self.snapshot[self.model.weights.range()].to_vec())
    }

    fn state(&self) -> Result<State> {
        Ok(self.model.read_state(&self.snapshot))
    }

    fn run(&mut self, job: Job, batch: &Batch) -> Result<Outcome> {
        self.submit(job, batch)?;
        match self.poll(Deadline::NEVER)? {
            Some(outcome) if self.fetch(Deadline::NEVER)? => Ok(outcome),
            _ => Err(Error::gpu("a browser cannot wait for it")),
        }
    }
}
