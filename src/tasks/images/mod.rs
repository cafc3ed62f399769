//! Labelled grey images, such as MNIST's: reconstruct each one, and name its class.

mod drawing;
#[cfg(feature = "training")]
mod files;

pub use drawing::{centred, like_examples};
#[cfg(feature = "training")]
pub use files::read_images;

/// What a network sees of a pixel.
pub fn brightness(pixel: u8) -> f32 {
    // A table, since every lit pixel of every batch comes through here.
    static BRIGHTNESS: [f32; 256] = {
        let (mut table, mut pixel) = ([0.0; 256], 0);
        while pixel < 256 {
            table[pixel] = pixel as f32 / 255.0;
            pixel += 1;
        }
        table
    };
    BRIGHTNESS[usize::from(pixel)]
}
