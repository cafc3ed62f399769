//! PNG pictures.

use super::damaged;
use crate::error::{Result, require};
use png::{Decoder, Transformations};

pub struct Picture {
    pub rows: usize,
    pub columns: usize,
    /// Grey or three colours, with or without an opacity after them.
    channels: usize,
    samples: Vec<u8>,
}

impl Picture {
    pub fn read(name: &str, bytes: &[u8], longest_side: usize) -> Result<Self> {
        let damaged = |cause| damaged(name, cause);
        let mut decoder = Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(Transformations::EXPAND);
        let header = decoder.read_header_info().map_err(damaged)?;
        let (rows, columns) = (header.height as usize, header.width as usize);
        let reason = format_args!("is {rows}×{columns}, and the limit is {longest_side} a side");
        require(rows.max(columns) <= longest_side, name, reason)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let is_whole = (frame.height as usize, frame.width as usize) == (rows, columns);
        require(is_whole, name, "is an animation; save one frame of it")?;
        if frame.bit_depth == png::BitDepth::Sixteen {
            // Masks and counts are often saved in 16 bits without being stretched over them.
            let wide = samples.as_chunks::<2>().0;
            let byte = usize::from(wide.iter().all(|&[high, _]| high == 0));
            samples = wide.iter().map(|sample| sample[byte]).collect();
        }
        Ok(Self { rows, columns, channels: frame.color_type.samples(), samples })
    }

    /// Each pixel's red, green, blue and opacity.
    pub fn pixels(&self) -> impl Iterator<Item = [u8; 4]> + Clone {
        self.samples.chunks_exact(self.channels).map(|pixel| match *pixel {
            [red, green, blue, opacity] => [red, green, blue, opacity],
            [red, green, blue] => [red, green, blue, 255],
            [grey, opacity] => [grey, grey, grey, opacity],
            _ => [pixel[0], pixel[0], pixel[0], 255],
        })
    }

    /// As Pillow turns a colour into grey.
    pub fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
        ((19595 * u32::from(red) + 38470 * u32::from(green) + 7471 * u32::from(blue) + 32768) >> 16)
            as u8
    }
}
