//! Who wins, without the depths: three bits for a position, where a table in memory takes sixteen.

use endlore_solver::{
    Colour, Metric, Node, Set, Value,
    vector::{pack, vectorised},
};
use rayon::prelude::*;

use super::ending::Context;
use crate::Result;

/// The results of one of the web's endings, for the side to move.
pub(super) struct Results {
    pub won: Set,
    pub lost: Set,
    mated: Set,
}

impl Results {
    /// Reads the table a block at a time.
    pub fn read(context: &Context, ending: usize, turn: Colour) -> Result<Results> {
        let space = &context.web().spaces()[ending];
        let table = context.table_in_web(ending, Metric::Dtc.into())?;
        let squares = space.board().squares();
        let row_len = space.row_len::<u64>();
        let block_len = table.block_rows() * row_len;
        let mut results = Results { won: Set::new(space), lost: Set::new(space), mated: Set::new(space) };
        let Results { won, lost, mated } = &mut results;
        let blocks = (won.par_chunks_mut(block_len), lost.par_chunks_mut(block_len), mated.par_chunks_mut(block_len));
        blocks.into_par_iter().enumerate().try_for_each_init(Vec::new, |values, (block, (won, lost, mated))| {
            values.resize(won.len() / row_len * space.row_len::<u16>(), 0);
            table.read(turn, block * table.block_rows(), values)?;
            vectorised(
                #[inline(always)]
                || {
                    pack(squares, values, won, |value| Value(value).is_win());
                    pack(squares, values, lost, |value| Value(value).is_loss());
                    pack(squares, values, mated, |value| Value(value) == Value::loss(0));
                },
            );
            Ok::<(), crate::Error>(())
        })?;
        Ok(results)
    }

    /// A legal position's value, with the least depth that its result allows unless it is mate.
    pub fn value(&self, Node { cell, lane, .. }: Node) -> Value {
        if self.won.has(cell, lane) {
            Value::win(1)
        } else if !self.lost.has(cell, lane) {
            Value::DRAW
        } else if self.mated.has(cell, lane) {
            Value::loss(0)
        } else {
            Value::loss(1)
        }
    }
}
