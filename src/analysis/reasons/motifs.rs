//! Forks, pins and skewers: the shapes by which a man is won.

use endlore_solver::{Move, Piece, Position, Square};

use super::{
    Fact, Finding,
    sight::{self, Alignment, Placed},
};

/// Names the move that wins a man, given the line that follows it and ends with the capture.
pub(super) fn named(after: &Position, played: Move, won: Piece, line: Vec<Move>) -> Finding {
    let victim = victim_square(&line);
    let shape =
        sight::man_on(after, played.to).and_then(|mover| shape(after, mover, Placed { piece: won, square: victim }));
    Finding { line, ..shape.unwrap_or_else(|| Finding::new(Fact::ManLost(won), [victim])) }
}

/// Where the man that a line ends by taking stands at its start. The line starts with his own side's move.
fn victim_square(line: &[Move]) -> Square {
    let mut square = line.last().and_then(|capture| capture.capture).unwrap_or_default();
    for reply in line.iter().step_by(2).rev() {
        if reply.to == square {
            square = reply.from;
        }
    }
    square
}

fn shape(after: &Position, mover: Placed, victim: Placed) -> Option<Finding> {
    let king = sight::king(after, victim.piece.colour);
    let squares = [mover.square, victim.square, king];
    for Alignment { front, back } in sight::alignments(after, mover) {
        if front.square == victim.square && back.square == king {
            return Some(Finding::new(Fact::WinningPin(victim.piece), squares));
        }
        if front.square == king && back.square == victim.square {
            return Some(Finding::new(Fact::Skewer(victim.piece), squares));
        }
    }
    let mut targets = sight::attacks(after, mover);
    targets.retain(|&square| after.piece_at(square).is_some_and(|man| man.colour == victim.piece.colour));
    let is_fork = targets.len() > 1 && targets.contains(&victim.square);
    is_fork.then(|| Finding::new(Fact::Fork(victim.piece), [mover.square].into_iter().chain(targets)))
}
