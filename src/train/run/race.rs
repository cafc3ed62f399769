//! The short measurement by which `auto` chooses its engine.

use crate::deadline::Deadline;
use crate::engine::{Batch, Engine, EngineKind};
use crate::error::Result;
use crate::train::stopwatch::Stopwatch;

const SPELL_SECONDS: f64 = 0.1;
/// A run that `simd` finishes in this time is not worth compiling shaders for.
const SHORT_RUN_SECONDS: f64 = 2.0;
/// The GPU must be this much faster to be worth the exact bits that it gives up.
const MARGIN: f64 = 1.5;

#[derive(Default)]
pub struct Race {
    stopwatch: Option<Stopwatch>,
    simd_seconds: Option<f64>,
}

/// The steps that are left, at their typical depth.
pub struct Course<'a> {
    pub batch: &'a Batch,
    pub depth: usize,
    pub steps: u64,
}

impl Race {
    pub fn is_waiting(&self) -> bool {
        self.stopwatch.as_ref().is_some_and(Stopwatch::is_waiting)
    }

    /// Gives the winner in the end. `start` makes an engine that serves only the race.
    pub fn poll(
        &mut self,
        course: Course,
        start: impl Fn(EngineKind) -> Result<Box<dyn Engine>>,
        deadline: Deadline,
    ) -> Result<Option<EngineKind>> {
        let stopwatch = match &mut self.stopwatch {
            Some(stopwatch) => stopwatch,
            none => {
                let kind = self.simd_seconds.map_or(EngineKind::Simd, |_| EngineKind::Webgpu);
                none.insert(Stopwatch::new(start(kind)?, course.depth, SPELL_SECONDS))
            }
        };
        let Some(seconds) = stopwatch.poll(course.batch, deadline)? else { return Ok(None) };
        self.stopwatch = None;
        Ok(match self.simd_seconds.replace(seconds) {
            None => {
                (seconds * (course.steps as f64) < SHORT_RUN_SECONDS).then_some(EngineKind::Simd)
            }
            Some(simd) if MARGIN * seconds < simd => Some(EngineKind::Webgpu),
            Some(_) => Some(EngineKind::Simd),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Learning, Loss, Optimiser, State};
    use crate::grid::Size;
    use crate::net::{Layout, catalogue};

    /// Each kind is stood in for by `simd` on so many layers. They differ a hundredfold.
    fn winner(simd_layers: usize, gpu_layers: usize, steps: u64) -> EngineKind {
        let wiring = |layers| catalogue::deep(Size::square(6), layers);
        let start = |kind| {
            let wiring = wiring(if kind == EngineKind::Simd { simd_layers } else { gpu_layers });
            let (loss, optimiser) = (Loss::Mse, Optimiser::Adam);
            let learning = Learning::plain(loss, optimiser, 16, 1);
            let state = State::fresh(Layout::of(&wiring).initial_weights(1));
            EngineKind::Simd.start(&wiring, Some(learning), &state)
        };
        let (mut race, mut batch) = (Race::default(), Batch::new(&wiring(1), 16, 1));
        batch.count = 16;
        let course = || Course { batch: &batch, depth: 1, steps };
        std::iter::repeat_with(|| race.poll(course(), start, Deadline::NEVER).unwrap())
            .find_map(|winner| winner)
            .unwrap()
    }

    #[test]
    fn the_gpu_wins_only_a_long_run_on_which_it_is_faster() {
        assert_eq!(winner(200, 1, 1 << 40), EngineKind::Webgpu);
        assert_eq!(winner(1, 200, 1 << 40), EngineKind::Simd);
        assert_eq!(winner(200, 1, 1), EngineKind::Simd);
    }
}
