//! What a move is worth, from the value of the position after it.

use super::{
    rules::{Change, Move, Rules},
    successors::Successors,
};
use crate::{Colour, Metric, Placement, Result, Scoring, Value};

/// The value to the mover of entering a position. An illegal position leaves the move worth nothing.
#[inline(always)]
pub(super) fn entering(after: Value, ends_count: bool) -> Value {
    // In 16 bits and with no early exit, so that many are worked out at once.
    let plies = if after.is_win() { !after.0 } else { after.0.wrapping_sub(1) };
    let plies = if ends_count { 1 } else { plies.wrapping_add(1) };
    let decided = if after.is_win() { Value(plies.wrapping_add(1)) } else { Value(!plies) };
    if after == Value::ILLEGAL || after == Value::DRAW { after } else { decided }
}

/// Values moves by the tables that they lead into.
#[derive(Clone, Copy)]
pub(super) struct Appraiser<'a> {
    pub rules: &'a Rules,
    pub successors: &'a Successors,
    pub scoring: Scoring,
}

impl Appraiser<'_> {
    /// Whether a move ends the metric's count.
    #[inline(always)]
    pub fn ends_count(&self, slot: usize, change: Change) -> bool {
        let converts = change != Change::default();
        match self.scoring.metric {
            Metric::Dtm => false,
            Metric::Dtc => converts,
            Metric::Dtz => converts || self.rules.piece(slot).is_pawn(),
        }
    }

    /// The worth of a move in one position, or [`Value::ILLEGAL`].
    pub fn worth(&self, diagram: Placement, played: Move) -> Result<Value> {
        let (after, mover) = (played.applied(diagram), self.rules.piece(played.slot).colour);
        let mut value = self.successors.after(mover, played.change).value(after)?;
        if value != Value::ILLEGAL {
            let mut capture = Value::ILLEGAL;
            for reply in self.rules.en_passant(after, played) {
                capture = capture.max(self.worth(after, reply)?);
            }
            value = self.with_en_passant(after, !mover, value, capture)?;
        }
        Ok(entering(value, self.ends_count(played.slot, played.change)))
    }

    /// A position's value, given the table's value for it and the worth of its best en passant capture.
    ///
    /// The table's value is the best of the other moves, or mate, which any capture betters. Only a draw
    /// may be neither: it may be stalemate, or a win that the 50-move rule spoils.
    fn with_en_passant(&self, diagram: Placement, turn: Colour, plain: Value, capture: Value) -> Result<Value> {
        if plain == Value::DRAW && capture.is_loss() && !self.can_move(diagram, turn) {
            return Ok(capture);
        }
        let mut best = plain.max(capture);
        if plain == Value::DRAW && capture.is_win() && self.scoring.rule50 && self.scoring.metric == Metric::Dtm {
            for other in self.rules.moves(diagram, turn) {
                best = best.max(self.worth(diagram, other)?);
            }
        }
        Ok(best)
    }

    /// Whether a side has a legal move other than en passant.
    fn can_move(&self, diagram: Placement, turn: Colour) -> bool {
        self.rules.moves(diagram, turn).iter().any(|played| !self.rules.in_check(played.applied(diagram), turn))
    }
}
