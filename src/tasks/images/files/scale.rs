//! Turning a file's pixel values into bytes. White is 1, 16 or 255: the least that fits them all.

use super::Images;
use crate::error::{Error, Result, require};
use crate::grid::Size;
use crate::tasks::data::MAX_IMAGES;

/// Resizing an image leaves values a little outside 0 to 1, which are clipped.
const OVERSHOOT: f32 = 0.1;

pub fn is_pixel(value: f32) -> bool {
    (-OVERSHOOT..=255.0).contains(&value)
}

/// The images so far, as they are if white has one value.
struct Candidate {
    white: f32,
    pixels: Vec<u8>,
    /// How many images are too bright for it, and the place and value of the first.
    too_bright: usize,
    first: Option<(String, f32)>,
}

pub struct Scaler {
    size: Size,
    candidates: [Candidate; 3],
    count: usize,
    lit: usize,
    brightest: f32,
    has_fractions: bool,
}

impl Scaler {
    pub fn new(size: Size) -> Self {
        let candidate = |white| Candidate { white, pixels: Vec::new(), too_bright: 0, first: None };
        let candidates = [1.0, 16.0, 255.0].map(candidate);
        Self { size, candidates, count: 0, lit: 0, brightest: 0.0, has_fractions: false }
    }

    pub fn push(&mut self, image: &[f32], place: impl Fn() -> String) -> Result<()> {
        if self.count as u64 == MAX_IMAGES {
            return Err(Error::invalid(
                place(),
                format!("is past the limit of {MAX_IMAGES} images"),
            ));
        }
        let brightest = image.iter().copied().fold(0.0, f32::max);
        self.count += 1;
        self.lit += usize::from(brightest > 0.0);
        self.brightest = self.brightest.max(brightest);
        self.has_fractions |=
            self.brightest < 16.0 && image.iter().any(|value| value.fract() != 0.0);
        for candidate in &mut self.candidates {
            if brightest > candidate.white + OVERSHOOT {
                candidate.too_bright += 1;
                candidate.first.get_or_insert_with(|| (place(), brightest));
                candidate.pixels = Vec::new();
            } else if candidate.too_bright == 0 {
                let gain = 255.0 / candidate.white;
                candidate.pixels.extend(image.iter().map(|value| (value * gain + 0.5) as u8));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Images> {
        for Candidate { white, pixels, too_bright, first } in self.candidates {
            let Some((place, value)) = first else {
                return Ok(Images { size: self.size, pixels, white });
            };
            // Scaling to fit a stray value would turn all the other images nearly black.
            let is_stray = too_bright <= (self.lit / 100).max(1) && self.lit >= 5;
            let reason =
                format_args!("has a pixel of {value}, where nearly all images stay within {white}");
            require(!is_stray, &place, reason)?;
            let reason = format_args!(
                "has a pixel of {value}, so white is unclear; scale the pixels from 0 to 1, or to 255"
            );
            require(!self.has_fractions || self.brightest >= 8.0, &place, reason)?;
        }
        Err(Error::invalid("pixels", "are above 255"))
    }
}
