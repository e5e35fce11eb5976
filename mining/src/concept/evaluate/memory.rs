//! The memory that evaluating a program takes. Nested ranges unroll into many thousands of registers.

use endlore_solver::{BLACK_KING, Space, require_memory};

use super::{evaluator::TILE, list::BATCH};
use crate::{
    Result,
    concept::{
        compile::Program,
        graph::{Id, Op},
    },
};

/// Less than this is not worth asking for, which a search would do thousands of times.
const NEGLIGIBLE_BYTES: usize = 8 << 20;

impl Program {
    /// Fails unless each thread has room to evaluate it on rows.
    pub(crate) fn require_room_for_rows(&self, space: &Space) -> Result<()> {
        let squares = space.board().squares();
        let tile_cells = (TILE / squares).min(space.cells());
        let mut bytes = 2 * self.outputs.len() * space.row_len::<u16>();
        for &id in &self.needed {
            let depends_on = |slot: usize| self.nodes[id].depends >> slot & 1 != 0;
            let lanes = if depends_on(BLACK_KING) { squares } else { 1 };
            let cells = if space.inner().is_some_and(depends_on) { tile_cells } else { 1 };
            bytes += lanes * cells * self.bytes_a_value(space, id);
        }
        require_room(bytes)
    }

    /// The same for lists.
    pub(crate) fn require_room_for_lists(&self, space: &Space) -> Result<()> {
        let nodes = self.needed.iter().chain(&self.needed_before);
        require_room(nodes.map(|&id| BATCH * self.bytes_a_value(space, id)).sum())
    }

    fn bytes_a_value(&self, space: &Space, id: Id) -> usize {
        if matches!(self.nodes[id].op, Op::Set(_)) { 8 * space.board().words() } else { 2 }
    }
}

fn require_room(bytes_a_thread: usize) -> Result<()> {
    let bytes = bytes_a_thread * rayon::current_num_threads();
    if bytes > NEGLIGIBLE_BYTES {
        require_memory(|| "evaluating the formulas".into(), bytes as f64)?;
    }
    Ok(())
}
