//! Checking what was handed in: each result is repeated, and compared with what it claims and
//! with the assignment.

mod repeat;
mod submission;
mod table;

pub use submission::Submission;
pub use table::{CheckRow, Checked, csv, note_copies};

use crate::deadline::Deadline;
use crate::error::{Error, Result, require};
use crate::experiment::Task;
use crate::tasks::data::{DataInfo, Dataset};
use repeat::Repeat;
use std::sync::Arc;
use web_time::Instant;

/// The seconds that one submission may take, unless the caller says otherwise.
pub const BUDGET: f64 = 120.0;

/// One submission on its way to its row. Whatever is wrong with it ends up there.
pub struct Check {
    row: CheckRow,
    /// Until the row is complete.
    submission: Option<Submission>,
    data: Option<Arc<Dataset>>,
    repeat: Option<Repeat>,
    budget: f64,
    seconds: f64,
}

impl Check {
    pub fn new(
        file: String,
        read: Result<Submission>,
        assignment: Option<&Submission>,
        budget: f64,
    ) -> Self {
        let row = CheckRow { file, ..CheckRow::default() };
        let mut check =
            Self { row, submission: None, data: None, repeat: None, budget, seconds: 0.0 };
        check.attempt(|check| {
            let submission = read?;
            submission.describe(&mut check.row, assignment);
            submission.check_repeatable()?;
            let own = |work: &Submission| {
                crate::work::data_in(&work.document, submission.experiment.task.data()?)
            };
            check.data = own(&submission).or_else(|| own(assignment?)).transpose()?.map(Arc::new);
            check.submission = Some(submission);
            Ok(())
        });
        check
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            (self.row.problem, self.submission, self.repeat) =
                (Some(error.to_string()), None, None);
        }
    }

    /// The data that it was not handed in with, and the task that they are for.
    pub fn lacks(&self) -> Option<(&Task, &DataInfo)> {
        let task = &self.submission.as_ref()?.experiment.task;
        Some((task, task.data().filter(|_| self.data.is_none())?))
    }

    pub fn give(&mut self, data: Result<Arc<Dataset>>) {
        self.attempt(|check| data.map(|data| check.data = Some(data)));
    }

    /// Gives the row once it is complete.
    pub fn advance(&mut self, deadline: Deadline) -> Option<&CheckRow> {
        self.attempt(|check| check.work(deadline));
        self.submission.is_none().then_some(&self.row)
    }

    fn work(&mut self, deadline: Deadline) -> Result<()> {
        let (Some(submission), started, budget) = (&self.submission, Instant::now(), self.budget)
        else {
            return Ok(());
        };
        if let Some((_, DataInfo { name, .. })) = self.lacks() {
            let reason = format!(
                "is {name:?}; give an assignment that was exported as a work file, which holds it, or on the command line its files with --data"
            );
            return Err(Error::invalid("task.data", reason));
        }
        let repeat = match &mut self.repeat {
            Some(repeat) => repeat,
            none => none.insert(Repeat::new(submission, self.data.clone(), budget)?),
        };
        if let Some(result) = repeat.advance(deadline)? {
            submission.judge(&mut self.row, &result);
            (self.submission, self.repeat) = (None, None);
            return Ok(());
        }
        self.seconds += started.elapsed().as_secs_f64();
        require(
            self.seconds <= budget,
            "the run",
            format_args!("was stopped at the budget of {budget} s"),
        )
    }
}
