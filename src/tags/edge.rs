//! Tag propagation as a network: `x ← tanh(β (w Σ neighbours' x + α I + b))`, from x = −1.

use crate::error::{Result, require_within};
use crate::grid::Size;
use crate::net::catalogue::{IMAGE, on_image};
use crate::net::{Activation, Border, Gain, Groups, Init, Local, Part, Path, Shape, Source};
use crate::net::{Start, Wiring};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TagWeights {
    /// From each neighbour.
    pub w: f64,
    /// From the pixel's own input.
    pub alpha: f64,
    /// The bias.
    pub b: f64,
    /// The gain.
    pub beta: f64,
}

impl Default for TagWeights {
    fn default() -> Self {
        Self { w: 0.25, alpha: 1.0, b: -0.15, beta: 20.0 }
    }
}

impl TagWeights {
    pub(crate) fn validate(&self) -> Result<()> {
        let values = [("w", self.w), ("alpha", self.alpha), ("b", self.b), ("beta", self.beta)];
        values.into_iter().try_for_each(|(name, value)| {
            require_within(&format!("net.tags.{name}"), value, -1000.0..=1000.0)
        })
    }

    pub fn wiring(&self, size: Size) -> Wiring {
        let groups = Groups::InteriorAndBorder;
        let constant = |value: f64| Init::Constant(value as f32);
        // With no lateral input, an on border pixel tags itself: the border is the source.
        let lateral = Local::neighbours(Border::Isolate, groups).one_weight();
        let paths = [
            Path::local(Source::Previous, lateral, constant(self.w)).with_bias(constant(self.b)),
            Path::local(IMAGE, Local::same_pixel(groups), constant(self.alpha)),
        ];
        let pixels = Part::new(Shape::Grid(size), Activation::Tanh, paths);
        on_image(size, Start::Fill(-1.0))
            .tied(pixels.with_gain(Gain::Fixed(self.beta as f32)))
            .frozen()
    }
}
