//! An image in, the same image out.

use super::{Feed, SampleSource};
use crate::deadline::Deadline;
use crate::engine::Batch;
use crate::error::Result;
use crate::experiment::ImageTask;
use crate::tasks::data::{Dataset, Order};
use crate::tasks::images::brightness;
use std::ops::Range;
use std::sync::Arc;

/// Makes these images the whole of the batch's input.
pub fn write_images(batch: &mut Batch, data: &Dataset, images: impl Iterator<Item = usize>) {
    let lanes = batch.lanes();
    let input = batch.input_mut(0);
    input.fill(0.0);
    let mut count = 0;
    for image in images {
        data.for_each_lit(image, |pixel, value| input[pixel * lanes + count] = brightness(value));
        count += 1;
    }
    batch.count = count;
}

pub struct ImageFeed {
    data: Arc<Dataset>,
    order: Order,
}

impl ImageFeed {
    pub fn new(source: SampleSource, task: &ImageTask) -> Self {
        let order = Order::new(task.training_images(), source.experiment.seed, source.purpose);
        Self { data: source.data(), order }
    }
}

impl Feed for ImageFeed {
    fn fill(
        &mut self,
        batch: &mut Batch,
        samples: Range<u64>,
        _: usize,
        _: Deadline,
    ) -> Result<bool> {
        write_images(batch, &self.data, samples.map(|sample| self.order.image(sample)));
        batch.copy_input_to_target(0);
        Ok(true)
    }
}
