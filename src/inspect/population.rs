//! All of a network's units over time: when each first changes, a raster, and principal components.

use super::rule::level;
use crate::deadline::Deadline;
use crate::engine::watch::Watch;
use crate::net::Activation;
use serde::Serialize;

/// A raster has at most so many units and steps, evenly picked.
const RASTER_ROWS: usize = 120;
const RASTER_COLUMNS: usize = 120;
/// The components are of at most so many units, evenly picked.
const COMPONENT_UNITS: usize = 4096;
const COMPONENTS: usize = 3;
const POWER_ITERATIONS: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Population {
    /// For each unit, channel after channel: the step at which it first goes from off to on or
    /// back, or 0 if it never does.
    pub latencies: Vec<u32>,
    /// The steps that the raster and the components show.
    pub steps: Vec<usize>,
    /// A row for each unit shown, by latency, of levels from 0 for off to 255 for on.
    pub raster: Vec<Vec<u8>>,
    pub components: Vec<Component>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Component {
    /// Of the variance over time.
    pub share: f64,
    /// The population's place along it, at each of the steps.
    pub scores: Vec<f64>,
}

/// At most `most` of `0..count`, evenly spaced, with both ends.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let picked = count.min(most);
    (0..picked).map(move |index| index * (count - 1) / (picked - 1).max(1))
}

impl Population {
    /// For a recurrent network, from step 0 to `last`.
    pub(super) fn of(watch: &mut Watch, last: usize, activation: Activation) -> Self {
        let (steps, on): (Vec<_>, _) =
            (spread(last + 1, RASTER_COLUMNS).collect(), activation.threshold());
        watch.seek(0, Deadline::NEVER);
        let start = watch.state().to_vec();
        let (mut latencies, mut states) = (vec![0; start.len()], Vec::new());
        for step in 0..=last {
            watch.seek(step, Deadline::NEVER);
            for ((latency, &first), &now) in latencies.iter_mut().zip(&start).zip(watch.state()) {
                *latency += step as u32 * u32::from((*latency == 0) & ((first > on) != (now > on)));
            }
            if steps.get(states.len()) == Some(&step) {
                states.push(watch.state().to_vec());
            }
        }
        let mut order: Vec<_> = (0..start.len()).filter(|&unit| latencies[unit] > 0).collect();
        order.sort_by_key(|&unit| latencies[unit]);
        let row = |rank: usize| {
            states.iter().map(|state| level(state[order[rank]], activation)).collect()
        };
        let raster = spread(order.len(), RASTER_ROWS).map(row).collect();
        Self { latencies, steps, raster, components: components(&states) }
    }
}

/// By power iteration on the steps' Gram matrix, which is far smaller than the units' covariance.
fn components(states: &[Vec<f32>]) -> Vec<Component> {
    let count = states.len();
    let mut gram = vec![vec![0.0; count]; count];
    for unit in spread(states[0].len(), COMPONENT_UNITS) {
        let mut course: Vec<_> = states.iter().map(|state| f64::from(state[unit])).collect();
        let mean = course.iter().sum::<f64>() / count as f64;
        course.iter_mut().for_each(|value| *value -= mean);
        add_square(&mut gram, &course, 1.0);
    }
    let total: f64 = (0..count).map(|step| gram[step][step]).sum();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut found = Vec::new();
    while found.len() < COMPONENTS {
        let (mut vector, mut variance): (Vec<_>, _) =
            ((1..=count).map(|step| 1.0 / step as f64).collect(), 0.0);
        for _ in 0..POWER_ITERATIONS {
            vector = gram.iter().map(|row| dot(row, &vector)).collect();
            variance = dot(&vector, &vector).sqrt();
            vector.iter_mut().for_each(|value| *value /= variance);
        }
        if !variance.is_normal() || variance < 1e-9 * total {
            break;
        }
        add_square(&mut gram, &vector, -variance);
        // Its sign is free, so each is made to start below zero.
        let scale = variance.sqrt().copysign(-vector[0]);
        found.push(Component {
            share: variance / total,
            scores: vector.iter().map(|value| scale * value).collect(),
        });
    }
    found
}

fn add_square(matrix: &mut [Vec<f64>], vector: &[f64], scale: f64) {
    for (row, &left) in matrix.iter_mut().zip(vector) {
        row.iter_mut().zip(vector).for_each(|(sum, right)| *sum += scale * left * right);
    }
}
