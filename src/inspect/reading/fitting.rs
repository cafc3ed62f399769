//! Filling a table from what a network does.
//!
//! A unit drifts for a few steps before it flips, so one step says little. A case keeps its state
//! if pixels come to rest in it, and otherwise leads where they most often go from it.

use super::table::{Bits, Case, Entry, Table, rounded};
use super::{Reader, Solved};
use crate::deadline::Deadline;
use crate::engine::watch::{by_port, stepper};
use crate::error::Result;
use std::collections::BTreeMap;

/// No one could read a longer table.
const MAX_ROWS: usize = 2048;
/// A table lists the cases that never came up too, if it then has no more rows than this.
const FULL_ROWS: usize = 256;
/// How many cases with mixed evidence are tried both ways, and on how many boards.
const MOST_DOUBTS: usize = 24;
const DECIDING_BOARDS: usize = 100;

#[derive(Default)]
struct Evidence {
    rests: usize,
    /// By the state that it went to.
    flips: BTreeMap<Bits, usize>,
}

impl Reader<'_> {
    /// `None` if the table would be too long.
    pub(super) fn fit(&self, mut table: Table, boards: &[Solved]) -> Result<Option<Table>> {
        let mut evidence = BTreeMap::new();
        for board in boards {
            self.observe(&table, board, &mut evidence)?;
            if evidence.len() > MAX_ROWS {
                return Ok(None);
            }
        }
        let mut doubts = Vec::new();
        for (case, Evidence { rests, flips }) in evidence {
            let (flip, count) =
                flips.into_iter().max_by_key(|&(_, count)| count).unwrap_or((case.own, 0));
            let [next, other] = if count > rests { [flip, case.own] } else { [case.own, flip] };
            table.entries.insert(case, Entry { next, is_seen: true });
            doubts.extend((count.min(rests) > 0).then_some((count.min(rests), case, other)));
        }
        doubts.sort_by(|a, b| b.cmp(a));
        let deciding = &boards[..boards.len().min(DECIDING_BOARDS)];
        let mut best = self.disagreement(&table, deciding)?.pixels;
        for (_, case, next) in doubts.into_iter().take(MOST_DOUBTS) {
            let mut other = table.clone();
            other.entries.insert(case, Entry { next, is_seen: true });
            let wrong = if best > 0 { self.disagreement(&other, deciding)?.pixels } else { 0 };
            if wrong < best {
                (table, best) = (other, wrong);
            }
        }
        self.add_unseen(&mut table, boards);
        Ok(Some(table))
    }

    fn observe(
        &self,
        table: &Table,
        Solved { sample, .. }: &Solved,
        evidence: &mut BTreeMap<Case, Evidence>,
    ) -> Result<()> {
        let (cells, pixels) = (table.cells(&self.kinds, sample), sample.size.pixels());
        let (_, mut watch) = self.watch(sample)?;
        let cases = |state: &[f32]| -> Vec<_> {
            let bits = rounded(state, pixels, self.activation.threshold());
            (0..pixels).map(|pixel| table.case(&cells, &bits, pixel)).collect()
        };
        let (mut before, mut now) = (Vec::new(), cases(watch.state()));
        now.iter().for_each(|&case| _ = evidence.entry(case).or_default());
        while watch.last_step() != Some(watch.step()) && watch.step() < super::MOST_STEPS {
            watch.seek(watch.step() + 1, Deadline::NEVER);
            before = std::mem::replace(&mut now, cases(watch.state()));
            for (before, now) in before.iter().zip(&now).filter(|(before, now)| before != now) {
                evidence.entry(*now).or_default();
                if before.own != now.own {
                    *evidence.entry(*before).or_default().flips.entry(now.own).or_default() += 1;
                }
            }
        }
        for (case, _) in now.iter().zip(&before).filter(|(now, before)| now == before) {
            evidence.entry(*case).or_default().rests += 1;
        }
        Ok(())
    }

    /// For a rule with one channel: sets each case that never came up before a pixel of its kind,
    /// and asks the network for one step.
    fn add_unseen(&self, table: &mut Table, boards: &[Solved]) {
        let taps = table.offsets.len();
        let patterns: Vec<u128> = match table.counts {
            true => (0..=taps.min(127)).map(|count| (1 << count) - 1).collect(),
            false => (0..1 << taps.min(8)).collect(),
        };
        if table.channels > 1 || 2 * self.kinds.names().count() * patterns.len() > FULL_ROWS {
            return;
        }
        let mut asked = BTreeMap::new();
        for Solved { sample, .. } in boards.iter().take(DECIDING_BOARDS) {
            let (cells, pixels) = (table.cells(&self.kinds, sample), sample.size.pixels());
            let wiring = self.network.experiment.wiring_at(sample.size);
            let inputs = by_port(&wiring, &sample.inputs);
            let Some(mut board) = stepper(&wiring, &self.network.weights, &inputs, self.until)
            else {
                return;
            };
            for pixel in 0..pixels {
                let around: Vec<_> = table
                    .around(&cells, pixel)
                    .iter()
                    .filter(|&&other| (other as usize) < pixels)
                    .collect();
                // Only a pixel with more neighbours on the board can show anything new.
                let most = asked.entry(cells.kinds[pixel]).or_insert(None);
                if Some(around.len()) <= *most {
                    continue;
                }
                *most = Some(around.len());
                for (own, pattern) in
                    patterns.iter().flat_map(|pattern| [(0, pattern), (1, pattern)])
                {
                    let mut bits = vec![0; pixels];
                    bits[pixel] = own;
                    around.iter().enumerate().for_each(|(tap, &&other)| {
                        bits[other as usize] = (pattern >> tap & 1) as u8
                    });
                    table.entries.entry(table.case(&cells, &bits, pixel)).or_insert_with(|| {
                        let value = |&on: &Bits| if on == 1 { 1.0 } else { self.activation.off() };
                        board.restore(&bits.iter().map(value).collect::<Vec<_>>());
                        board.step();
                        Entry {
                            next: u8::from(board.state()[pixel] > self.activation.threshold()),
                            is_seen: false,
                        }
                    });
                }
            }
        }
    }
}
