//! The positions that a strategy answers for.

use endlore_solver::{Colour, Set};

use crate::{Result, moves::Oracle, strategy::play::Agent};

/// A side gets what it wants if White wins, or Black does not lose.
pub(super) struct Duties {
    /// The positions, with the strategy's side to move, in which it can get what it wants.
    pub attainable: Set,
    /// The same with the other side to move. A move to any other position gives the result away.
    pub secure: Set,
    /// The attainable positions that it is to be proved from.
    pub starts: Set,
    /// How many positions its `start` holds, whatever their result, if it has one.
    pub start_positions: Option<u64>,
}

impl Agent<'_> {
    pub(super) fn duties(&self) -> Result<Duties> {
        let context = self.context;
        let space = context.space();
        let side = self.plan.side;
        let [white_to_move, black_to_move] = Oracle::wins(context)?;
        let (attainable, secure) = match side {
            Colour::White => (white_to_move.white, black_to_move.white),
            Colour::Black => (
                space.legal(Colour::Black).without(&black_to_move.white),
                space.legal(Colour::White).without(&white_to_move.white),
            ),
        };
        let mut starts = attainable.clone();
        if side == Colour::Black {
            starts.remove(&black_to_move.black);
        }
        starts[space.diagram_rows() * space.row_len::<u64>()..].fill(0);
        let mut start_positions = None;
        if let Some(condition) = &self.plan.start {
            let stated = context.select(side, condition)?;
            start_positions = Some(space.count(&stated));
            starts.keep(&stated);
        }
        Ok(Duties { attainable, secure, starts, start_positions })
    }
}
