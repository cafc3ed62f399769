//! Engines run a wiring forward and train it. They know nothing of tasks.

mod batch;
#[cfg(feature = "candle")]
mod candle;
pub mod conformance;
mod cpu;
mod disturbance;
mod footprint;
#[cfg(feature = "webgpu")]
mod gpu;
mod job;
mod plan;
pub mod watch;

pub use batch::{Batch, LANES};
#[cfg(feature = "candle")]
pub use candle::input_gradients;
pub(crate) use cpu::beside;
#[cfg(not(target_arch = "wasm32"))]
pub use cpu::on_threads;
pub use cpu::{ProductBench, SimdEngine};
pub use disturbance::Disturbance;
pub use footprint::Footprint;
#[cfg(feature = "webgpu")]
pub use gpu::Gpu;
pub use job::{Job, Learning, Loss, Optimiser, Outcome, Precision, Rates, Read, State};
#[cfg(feature = "training")]
pub(crate) use plan::neighbours;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::net::Wiring;
use serde::{Deserialize, Serialize};

const NO_ADAPTER: &str = "there is no WebGPU adapter";

/// Work is submitted and then polled, so that a caller never blocks for longer than it chooses.
pub trait Engine {
    /// Starts a job. The one before it must have finished, unless both train and there is room.
    fn submit(&mut self, job: Job, batch: &Batch) -> Result<()>;

    /// Works on the oldest job until it ends or the deadline passes. If it diverges, the jobs
    /// behind it are dropped.
    fn poll(&mut self, deadline: Deadline) -> Result<Option<Outcome>>;

    /// Whether another training job can queue behind those under way.
    fn has_room(&self) -> bool {
        false
    }

    /// Whether the last call found a device still busy. A browser must then yield.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Brings the gradients, weights and state up to date, once every job has ended. Until it
    /// says so, an engine on a device gives them as they last were.
    fn fetch(&mut self, _: Deadline) -> Result<bool> {
        Ok(true)
    }

    /// What the last forward job read, as `[unit][lane]`.
    fn output(&self) -> &[f32];

    /// The last training job's gradients, after clipping and without weight decay.
    fn gradients(&self) -> Result<Vec<f32>>;

    fn weights(&self) -> Result<Vec<f32>>;

    fn state(&self) -> Result<State>;

    fn run(&mut self, job: Job, batch: &Batch) -> Result<Outcome> {
        self.submit(job, batch)?;
        Ok(self.poll(Deadline::NEVER)?.expect("without a deadline the job ends"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum EngineKind {
    /// Hand-written kernels, exact to the bit on every platform.
    Simd,
    /// Candle's autograd: slower, and independent of the kernels.
    Candle,
    /// The same plan as `simd`, on the GPU.
    Webgpu,
    /// `simd`, unless a run measures a real GPU as faster.
    Auto,
}

impl EngineKind {
    /// Without `learning` the engine only runs forward.
    pub fn start(
        self,
        wiring: &Wiring,
        learning: Option<Learning>,
        state: &State,
    ) -> Result<Box<dyn Engine>> {
        match self {
            Self::Simd | Self::Auto => Ok(Box::new(SimdEngine::new(wiring, learning, state))),
            #[cfg(feature = "candle")]
            Self::Candle => Ok(Box::new(candle::CandleEngine::new(wiring, learning, state)?)),
            #[cfg(not(feature = "candle"))]
            Self::Candle => Err(crate::Error::invalid("engine", "this build leaves candle out")),
            #[cfg(feature = "webgpu")]
            Self::Webgpu => Ok(Box::new(gpu::GpuEngine::new(wiring, learning, state)?)),
            #[cfg(not(feature = "webgpu"))]
            Self::Webgpu => Err(crate::Error::gpu(NO_ADAPTER)),
        }
    }
}

/// Whether there is a GPU that is more than a program on the CPU.
pub(crate) fn has_real_gpu() -> bool {
    #[cfg(feature = "webgpu")]
    return Gpu::current().is_ok_and(|gpu| !gpu.software);
    #[cfg(not(feature = "webgpu"))]
    false
}
