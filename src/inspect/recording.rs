//! Every unit's activity on many boards, as one array.

use super::Answerer;
use super::answers::Question;
use super::arrays::{BoardArray, Progress};
use super::spread::RangePair;
use crate::deadline::Deadline;
use crate::engine::watch::{Until, Watch};
use crate::error::{Error, Result, require};
use crate::experiment::TaskKind;
use crate::files::{Array, Tensor, Values};
use crate::grid::{Record, Size};
use crate::tasks::own::Planes;
use crate::tasks::prey::Chase;

/// A gigabyte of floats.
const MOST_VALUES: u64 = 1 << 28;

/// The networks that work on one board side by side, and that board's size.
type Watched = (Vec<Watch>, Size);

impl Answerer {
    pub fn activity_on_array(
        &mut self,
        name: String,
        array: Array,
        progress: Progress,
    ) -> Result<Tensor> {
        let boards = BoardArray::new(&self.network, name, array)?;
        let watch = |own: &mut Self, board| match own.experiment().task.kind() {
            TaskKind::Prey => own.watch_record(&boards.chase(board)?),
            _ => own.watch_question(&boards.question(board)?),
        };
        let mut activity = self.record(boards.stack.count(), watch, progress)?;
        activity.shape.drain(..usize::from(boards.is_single));
        Ok(activity)
    }

    pub fn activity_on_records(
        &mut self,
        records: &[Record],
        progress: Progress,
    ) -> Result<Tensor> {
        self.record(records.len(), |own, board| own.watch_record(&records[board]), progress)
    }

    fn watch_question(&mut self, question: &Question) -> Result<Watched> {
        Ok((vec![self.started(question)?.0], question.size))
    }

    fn watch_record(&mut self, record: &Record) -> Result<Watched> {
        let placed = |error: Error| error.within(&record.place);
        if self.experiment().task.kind() != TaskKind::Prey {
            return self.watch_question(&self.question(record).map_err(placed)?);
        }
        let (chase, network) = (Chase::read(record).map_err(placed)?, &self.network);
        network.check_board(chase.size()).map_err(placed)?;
        let Some(decision) = network.experiment.net.decision else {
            let RangePair { watches, padded, .. } = RangePair::new(network, &chase, self.until)?;
            return Ok((watches.into(), padded));
        };
        let until = Until::Step(self.depth());
        let deciding = RangePair::new(network, &chase, until)?.deciding(
            network,
            decision.reads,
            &chase,
            until,
        )?;
        Ok((vec![deciding], chase.size()))
    }

    /// A board that has settled stays as it is until the last has. Layers that are narrower than the
    /// widest are filled with NaN.
    fn record(
        &mut self,
        count: usize,
        watch: impl Fn(&mut Self, usize) -> Result<Watched>,
        progress: Progress,
    ) -> Result<Tensor> {
        require(count > 0, "boards", "there are none")?;
        let (mut first, size) = watch(self, 0)?;
        let mut steps = self.steps.unwrap_or(0) as usize;
        let mut widths = vec![first[0].state().len()];
        if first[0].is_recorded() {
            let width = |step| {
                first[0].seek(step, Deadline::NEVER);
                (first[0].step() == step).then(|| first[0].state().len())
            };
            widths = (1..).map_while(width).collect();
            // An output of another width is the answer, and no hidden layer.
            if widths.len() > 1 && widths.last() != widths.first() {
                widths.pop();
            }
            steps = widths.len();
        } else if self.steps.is_none() {
            for board in 0..count {
                progress(0, count)?;
                for mut watch in watch(self, board)?.0 {
                    watch.finish();
                    steps = steps.max(watch.step());
                }
            }
        }
        let width = widths.iter().copied().max().unwrap_or(0);
        let is_grid = widths.iter().all(|&own| own == width) && width.is_multiple_of(size.pixels());
        let units = first.len() * width;
        let total =
            [count, steps, units].into_iter().fold(1u64, |all, n| all.saturating_mul(n as u64));
        let reason = format_args!(
            "has {total} values, and the limit is {MOST_VALUES}; give fewer boards or steps"
        );
        require(total <= MOST_VALUES, "the activity", reason)?;

        let mut values = Vec::with_capacity(total as usize);
        for board in 0..count {
            progress(board, count)?;
            let (mut watches, own_size) = watch(self, board)?;
            require(
                own_size == size,
                "boards",
                format_args!("must have one size, not {size} and {own_size}"),
            )?;
            for step in 1..=steps {
                for watch in &mut watches {
                    watch.seek(step, Deadline::NEVER);
                    values.extend(watch.state());
                    values.resize(values.len() + width - watch.state().len(), f32::NAN);
                }
            }
        }
        let shape = match is_grid {
            true => vec![count, steps, units / size.pixels(), size.rows, size.columns],
            false => vec![count, steps, units],
        };
        Ok(Tensor { shape, values: Values::Floats(values) })
    }
}
