//! Random streams that give the same draws on every platform.
//!
//! The draws are written out here, over the generator's raw bits, because stored experiments
//! must keep their results when a library changes how it samples.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// What a stream is for. Streams with different purposes are unrelated, whatever their seeds,
/// which keeps held-out boards out of training.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Weights = 0,
    Training = 1,
    Validation = 2,
    Test = 3,
    Display = 4,
    Classifier = 5,
    Search = 6,
    Disturbance = 7,
    HeadStart = 8,
    Attempt = 9,
    Split = 10,
}

/// A number from 0 to 1 in the steps that [`Random::unit`] takes, for comparing without floats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Odds(u64);

impl Odds {
    pub fn of(probability: f64) -> Self {
        Self((probability * (1u64 << 53) as f64).ceil() as u64)
    }
}

#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64, purpose: Purpose, block: u64) -> Self {
        let key = [seed, purpose as u64, block].map(u64::to_le_bytes);
        Self(Xoshiro256PlusPlus::from_seed(Sha256::digest(key.as_flattened()).into()))
    }

    /// One board's own stream. Boards of other sizes have others.
    pub fn for_board(seed: u64, purpose: Purpose, side: u64, index: u64) -> Self {
        Self::new(seed, purpose, side << 48 ^ index)
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// `roll() < Odds::of(p)` is `chance(p)`, and faster.
    #[inline]
    pub fn roll(&mut self) -> Odds {
        Odds(self.0.next_u64() >> 11)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Uniform in 0..bound, with a bias under bound / 2³².
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.0.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    /// Standard normal, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(1.0 - self.unit()));
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    /// Nearly standard normal, and many times faster: the sum of four uniform draws.
    pub fn bell(&mut self) -> f32 {
        let bits = self.0.next_u64();
        let sum: i32 = [0, 16, 32, 48].map(|shift| i32::from((bits >> shift) as i16)).iter().sum();
        sum as f32 * (3f32.sqrt() / 65536.0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
