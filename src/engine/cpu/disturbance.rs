//! Noise on hidden units, and silenced ones, for testing how much a network can take.

use crate::random::{Purpose, Random};

#[derive(Debug, Clone)]
pub struct Disturbance {
    noise: f32,
    silenced: f64,
    seed: u64,
    random: Random,
    jobs: u64,
}

impl Disturbance {
    pub fn new(noise: f64, silenced: f64, seed: u64) -> Self {
        let random = Random::new(seed, Purpose::Disturbance, 0);
        Self { noise: noise as f32, silenced, seed, random, jobs: 0 }
    }

    /// Each batch loses other units, so that an exam averages over many injuries.
    pub(super) fn begin_job(&mut self) {
        self.jobs += 1;
    }

    /// A tied block loses the same units at every step.
    pub(super) fn apply(&mut self, units: &mut [f32], block: usize, lanes: usize) {
        let mut injury =
            Random::new(self.seed, Purpose::Disturbance, self.jobs << 32 | block as u64);
        for unit in units.chunks_exact_mut(lanes) {
            if injury.chance(self.silenced) {
                unit.fill(0.0);
            } else if self.noise > 0.0 {
                unit.iter_mut().for_each(|value| *value += self.noise * self.random.bell());
            }
        }
    }
}
