//! Passed pawns: the square, races and safe steps forward.

use endlore_solver::{Move, Position};

use super::{
    Fact, Finding,
    sight::{self, Placed},
};

/// What a move does for the pawns, or against them.
pub(super) fn of_move(after: &Position, played: Move, found: &mut Vec<Finding>) {
    let side = !after.turn();
    for pawn in sight::passed_pawns(after) {
        found.extend(square(after, pawn));
        if pawn.square == played.to && !sight::is_loose(after, pawn) {
            found.push(Finding::new(Fact::PawnAdvance(after.variant().own_rank(side, pawn.square)), [pawn.square]));
        }
    }
    found.extend(race(after));
}

/// The moves that a pawn needs to promote.
fn moves_needed(position: &Position, pawn: Placed) -> usize {
    let variant = position.variant();
    let steps_twice = variant.double_step() && variant.own_rank(pawn.piece.colour, pawn.square) == 1;
    sight::path(position.board(), pawn).count() - usize::from(steps_twice)
}

/// Whether the other king is in a pawn's square, counting the move.
fn is_caught(position: &Position, pawn: Placed) -> bool {
    let board = position.board();
    let chaser = !pawn.piece.colour;
    let steps = sight::distance(board, sight::king(position, chaser), sight::promotion_square(board, pawn));
    steps <= moves_needed(position, pawn) + usize::from(position.turn() == chaser)
}

fn runs(position: &Position, pawn: Placed) -> bool {
    !is_caught(position, pawn) && sight::path(position.board(), pawn).all(|square| position.piece_at(square).is_none())
}

/// The rule of the square, where a king has no piece to help him.
fn square(after: &Position, pawn: Placed) -> Option<Finding> {
    let chaser = !pawn.piece.colour;
    let squares = [pawn.square, sight::promotion_square(after.board(), pawn), sight::king(after, chaser)];
    if sight::has_pieces(after, chaser) {
        None
    } else if chaser == after.turn() {
        runs(after, pawn).then(|| Finding::new(Fact::PawnRuns, squares))
    } else {
        is_caught(after, pawn).then(|| Finding::new(Fact::CatchesPawn, squares))
    }
}

/// Both sides have a pawn that runs, and that of the side that has just moved promotes first.
fn race(after: &Position) -> Option<Finding> {
    if !sight::is_pawn_ending(after) {
        return None;
    }
    let fastest = |side| {
        let runners = sight::passed_pawns(after).filter(|&pawn| pawn.piece.colour == side && runs(after, pawn));
        runners.min_by_key(|&pawn| moves_needed(after, pawn))
    };
    let own = fastest(!after.turn())?;
    let other = fastest(after.turn())?;
    let lead = moves_needed(after, other).saturating_sub(moves_needed(after, own)) as u32;
    let squares = [own, other].map(|pawn| sight::promotion_square(after.board(), pawn));
    (lead > 0).then(|| Finding::new(Fact::Race { lead }, squares))
}
