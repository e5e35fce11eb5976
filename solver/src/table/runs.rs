//! Runs: the pieces that a solve's rows are recorded and saved in. Each is a whole number of the table's blocks.

use std::{io, ops::Range};

use super::{
    Entries,
    file::{Format, fragment_rows},
    fragment,
};
use crate::{Colour, Space};

/// The most runs, and the fewest fragments that are worth one.
const MOST_RUNS: usize = 1024;
const LEAST_FRAGMENTS: usize = 4;

/// How a space's rows are cut into runs.
pub(crate) struct Runs {
    whole_rows: usize,
    block_rows: usize,
    run_rows: usize,
}

impl Runs {
    /// The runs of a space, which is the `whole` one or a slice of it.
    pub(super) fn new(whole: &Space, space: &Space) -> Runs {
        let whole_rows = whole.diagram_rows();
        let block_rows = Format::Fragments.block_rows(whole);
        let runs = (space.diagram_rows() / (LEAST_FRAGMENTS * fragment_rows(space))).clamp(1, MOST_RUNS);
        Runs { whole_rows, block_rows, run_rows: whole_rows.div_ceil(runs).next_multiple_of(block_rows) }
    }

    pub fn count(&self) -> usize {
        self.whole_rows.div_ceil(self.run_rows)
    }

    /// The first of the table's blocks in a run.
    pub(super) fn first_block(&self, run: usize) -> usize {
        run * self.run_rows / self.block_rows
    }

    /// The space's rows in a run.
    pub fn rows(&self, space: &Space, run: usize) -> Range<usize> {
        space.rows_before(run * self.run_rows)..space.rows_before((run + 1) * self.run_rows)
    }

    /// The compressed blocks of a run. One that has none of the space's rows is empty.
    pub(super) fn encode(
        &self,
        space: &Space,
        turn: Colour,
        run: usize,
        entries: &Entries,
    ) -> io::Result<Vec<Vec<u8>>> {
        let first = self.rows(space, run).start;
        let end = self.whole_rows.min((run + 1) * self.run_rows);
        let mut blocks = Vec::new();
        for start in (run * self.run_rows..end).step_by(self.block_rows) {
            let block = start..end.min(start + self.block_rows);
            let own = space.rows_before(block.start)..space.rows_before(block.end);
            let mut bytes = Vec::new();
            // Two fragments of like size compress better than a full one and a short one.
            let fragments = ((own.len() + fragment_rows(space) / 2) / fragment_rows(space)).max(1);
            let length = own.len().div_ceil(fragments).max(1);
            for row in own.clone().step_by(length) {
                let rows = row..own.end.min(row + length);
                fragment::encode(space, turn, block.clone(), rows, (first, entries), &mut bytes)?;
            }
            blocks.push(bytes);
        }
        Ok(blocks)
    }
}
