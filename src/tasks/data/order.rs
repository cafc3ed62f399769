//! The order in which training images are seen: every one once an epoch, shuffled anew each time.

use crate::random::{Purpose, Random};

pub struct Order {
    seed: u64,
    purpose: Purpose,
    epoch: Option<u64>,
    images: Vec<u32>,
}

impl Order {
    pub fn new(images: u64, seed: u64, purpose: Purpose) -> Self {
        Self { seed, purpose, epoch: None, images: vec![0; images as usize] }
    }

    /// Which image is sample number `sample`.
    pub fn image(&mut self, sample: u64) -> usize {
        let count = self.images.len() as u64;
        let epoch = sample / count;
        if self.epoch.replace(epoch) != Some(epoch) {
            self.images.iter_mut().zip(0..).for_each(|(image, index)| *image = index);
            Random::new(self.seed, self.purpose, epoch).shuffle(&mut self.images);
        }
        self.images[(sample % count) as usize] as usize
    }
}
