//! Reading a masked network's weights as w, α, b and β, and checking the three inequalities.

use super::TagWeights;
use crate::net::{Layout, Link, Wiring};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TagReading {
    /// Means over the interior pixels; w is also a mean over the four nearest neighbours.
    pub mean: TagWeights,
    /// `b − 2w + α > 0`, `b − 4w + α < 0` and `b + 4w − α < 0`, in that order.
    pub inequalities: [Inequality; 3],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inequality {
    /// The left-hand side, as a mean over the interior pixels.
    pub value: f64,
    /// The share of interior pixels at which it holds.
    pub holds: f64,
}

impl TagReading {
    /// `None` unless the wiring is a masked network with interior pixels.
    ///
    /// A learned pixel has a weight for each tap, so 4w stands for their sum, and the first
    /// inequality takes its one tagged neighbour at the weakest of the nearest four.
    pub fn of(wiring: &Wiring, weights: &[f32]) -> Option<Self> {
        let [block] = &wiring.blocks[..] else { return None };
        let part = block.parts.first()?;
        let [lateral, input] = &part.paths[..] else { return None };
        let (Link::Local(lateral), Link::Local(input)) = (&lateral.link, &input.link) else {
            return None;
        };
        let layout = Layout::of(wiring);
        let slots = &layout.slots[0][0];
        let taps = layout.values(slots.paths[0].weight?, weights);
        let biases = layout.values(slots.paths[0].bias?, weights);
        let alphas = layout.values(slots.paths[1].weight?, weights);
        let gain = f64::from(layout.gain(part, slots, weights));
        // Negating the gain and every weight gives the same network.
        let signed = |value: f32| f64::from(value) * gain.signum();

        let size = part.shape.size();
        let mut mean = TagWeights { w: 0.0, alpha: 0.0, b: 0.0, beta: gain.abs() };
        let mut inequalities = [Inequality::default(); 3];
        let mut pixels = 0.0;
        for pixel in (0..size.pixels()).filter(|&pixel| !size.on_border(pixel)) {
            let alpha = signed(alphas[input.groups.of(size, pixel)]);
            let b = signed(biases[lateral.groups.of(size, pixel)]);
            let (mut all, mut nearest, mut weakest) = (0.0, 0.0, f64::INFINITY);
            for connection in lateral.connections_into(size, pixel) {
                let w = signed(taps[connection.weight]);
                let (down, right) = lateral.offsets[connection.tap];
                all += w;
                if down.abs() + right.abs() == 1 {
                    nearest += w;
                    weakest = weakest.min(w);
                }
            }
            let sides = [b - all + 2.0 * weakest + alpha, b - all + alpha, b + all - alpha];
            for ((inequality, side), sign) in
                inequalities.iter_mut().zip(sides).zip([1.0, -1.0, -1.0])
            {
                inequality.value += side;
                inequality.holds += f64::from(side * sign > 0.0);
            }
            mean = TagWeights {
                w: mean.w + nearest / 4.0,
                alpha: mean.alpha + alpha,
                b: mean.b + b,
                ..mean
            };
            pixels += 1.0;
        }
        (pixels > 0.0).then(|| Self {
            mean: TagWeights {
                w: mean.w / pixels,
                alpha: mean.alpha / pixels,
                b: mean.b / pixels,
                ..mean
            },
            inequalities: inequalities
                .map(|sum| Inequality { value: sum.value / pixels, holds: sum.holds / pixels }),
        })
    }
}
