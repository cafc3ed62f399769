//! Preparing a drawing so that it looks like a data set's images.

use crate::grid::Size;

/// MNIST's digits fit a box of 20 pixels, in an image of 28.
const BOX_SHARE: f64 = 20.0 / 28.0;
/// Each pixel averages a square of this many points a side.
const SAMPLES: usize = 4;

/// Scales the ink to fit the box, keeping its shape, and puts its centre of mass in the middle.
pub fn centred(drawing: &[u8], from: Size, to: Size) -> Vec<u8> {
    let inked = || (0..drawing.len()).filter(|&pixel| drawing[pixel] > 0);
    let mass: f64 = drawing.iter().copied().map(f64::from).sum();
    if mass == 0.0 {
        return vec![0; to.pixels()];
    }
    let along = |axis: usize, pixel| <[usize; 2]>::from(from.position(pixel))[axis];
    let centre = [0, 1].map(|axis| {
        inked().map(|at| (along(axis, at) as f64 + 0.5) * f64::from(drawing[at])).sum::<f64>()
            / mass
    });
    let extent = |axis| {
        let places = || inked().map(|pixel| along(axis, pixel));
        (places().max().unwrap_or(0) - places().min().unwrap_or(0) + 1) as f64
    };
    let lengths = [to.rows, to.columns].map(|length| length as f64);
    let stride = (extent(0) / lengths[0]).max(extent(1) / lengths[1]) / BOX_SHARE;

    // MNIST's centre of mass is on pixel 14 of 0…27, half a pixel past the middle.
    resampled(drawing, from, to, |axis, at| {
        centre[axis] + (at - lengths[axis] / 2.0 - 0.5) * stride
    })
}

/// For other images than MNIST's: the whole pad, with ink as strong as the `examples` have it, and
/// dark if their margins are light.
pub fn like_examples(drawing: &[u8], from: Size, to: Size, examples: &[u8]) -> Vec<u8> {
    let strides = [from.rows as f64 / to.rows as f64, from.columns as f64 / to.columns as f64];
    let image = resampled(drawing, from, to, |axis, at| at * strides[axis]);
    let margins =
        examples.chunks_exact(to.pixels()).flat_map(|image| to.border().map(|at| image[at]));
    let is_paper_light = margins.map(|value| if value > 127 { 1 } else { -1 }).sum::<i64>() > 0;
    // A stroke is far thinner than a pixel of a small image, and would only tint it.
    let strongest = image.iter().copied().max().map_or(1, |most| u32::from(most).max(1));
    let ink = image.into_iter().map(|value| (u32::from(value) * 255 / strongest) as u8);
    ink.map(|ink| if is_paper_light { 255 - ink } else { ink }).collect()
}

/// `source` gives, along an axis, the place in the drawing for a place in the image.
fn resampled(drawing: &[u8], from: Size, to: Size, source: impl Fn(usize, f64) -> f64) -> Vec<u8> {
    let ink_at = |point: [f64; 2]| {
        let [row, column] = [0, 1].map(|axis| source(axis, point[axis]));
        let inside =
            (0.0..from.rows as f64).contains(&row) && (0.0..from.columns as f64).contains(&column);
        if inside { usize::from(drawing[from.pixel(row as usize, column as usize)]) } else { 0 }
    };
    let value = |pixel| {
        let (row, column) = to.position(pixel);
        let place = |at: usize, sample: usize| at as f64 + (sample as f64 + 0.5) / SAMPLES as f64;
        let points =
            (0..SAMPLES * SAMPLES).map(|k| [place(row, k / SAMPLES), place(column, k % SAMPLES)]);
        (points.map(ink_at).sum::<usize>() / (SAMPLES * SAMPLES)) as u8
    };
    (0..to.pixels()).map(value).collect()
}
