//! Where the kings stand, against each other and against the pawns.

use endlore_solver::{Colour, Move, Position, Square};

use super::{
    Fact, Finding, Opposition,
    sight::{self, Placed},
};

/// What holds of one side's king, whoever is to move.
pub(super) fn lasting(position: &Position, side: Colour, found: &mut Vec<Finding>) {
    for pawn in sight::passed_pawns(position) {
        if pawn.piece.colour == side {
            found.extend(key_square(position, pawn).or_else(|| escort(position, pawn)));
        } else {
            found.extend(blockade(position, pawn));
            found.extend(short_side(position, pawn));
        }
    }
}

/// What a move does with the mover's king.
pub(super) fn of_move(after: &Position, played: Move, found: &mut Vec<Finding>) {
    let side = !after.turn();
    let is_kings = played.to == sight::king(after, side);
    if is_kings || sight::is_pawn_ending(after) {
        found.extend(opposition(after));
    }
    if is_kings {
        let is_hunted =
            sight::pawns(after).next().is_none() && sight::material(after, side) < sight::material(after, !side);
        if is_hunted && sight::is_on_edge(after.board(), played.from) && !sight::is_on_edge(after.board(), played.to) {
            found.push(Finding::new(Fact::LeavesEdge, [played.to]));
        }
        found.extend(sight::pawns(after).find_map(|pawn| shouldering(after, pawn)));
        let approaches: Vec<Finding> =
            sight::passed_pawns(after).filter_map(|pawn| approach(after, played, pawn)).collect();
        let has_pawn = |side| sight::passed_pawns(after).any(|pawn| pawn.piece.colour == side);
        if approaches.len() == sight::passed_pawns(after).count() && Colour::BOTH.into_iter().all(has_pawn) {
            found.push(Finding::new(Fact::DoubleApproach, approaches.iter().map(|approach| approach.squares[1])));
        }
        found.extend(approaches);
    }
}

fn opposition(after: &Position) -> Option<Finding> {
    let kings = Colour::BOTH.map(|side| sight::king(after, side));
    let (across, up) = sight::offset(after.board(), kings[0], kings[1]);
    let kind = match (across.abs().min(up.abs()), across.abs().max(up.abs())) {
        (0, 2) => Opposition::Direct,
        (0, apart) if apart % 2 == 0 => Opposition::Distant,
        (2, 2) => Opposition::Diagonal,
        _ => return None,
    };
    Some(Finding::new(Fact::Opposition(kind), kings))
}

/// Whether the king of the side to move has the other in front of him and the edge behind.
pub(super) fn is_backed_to_edge(position: &Position) -> bool {
    let board = position.board();
    let king = sight::king(position, position.turn());
    let (across, up) = sight::offset(board, sight::king(position, !position.turn()), king);
    board.step(king, (across.signum(), up.signum())).is_none()
}

/// The squares from which a king sees his only pawn home against a bare king.
fn key_squares(position: &Position, pawn: Placed) -> Vec<Square> {
    let board = position.board();
    let last = sight::promotion_square(board, pawn);
    let to_go = sight::ranks_ahead(position, pawn, last);
    let is_rooks_pawn = [-1, 1].iter().any(|&across| board.step(pawn.square, (across, 0)).is_none());
    let is_key = |&square: &Square| {
        let files_apart = board.file(square).abs_diff(board.file(pawn.square));
        let ahead = sight::ranks_ahead(position, pawn, square);
        match to_go {
            _ if is_rooks_pawn => files_apart == 1 && ahead >= to_go - 1,
            1 => files_apart <= 1 && ahead >= 0 && square != pawn.square,
            2 | 3 => files_apart <= 1 && (1..=2).contains(&ahead),
            _ => files_apart <= 1 && ahead == 2,
        }
    };
    (0..board.squares()).filter(is_key).collect()
}

fn key_square(position: &Position, pawn: Placed) -> Option<Finding> {
    let squares = (position.men().len() == 3).then(|| key_squares(position, pawn))?;
    squares.contains(&sight::king(position, pawn.piece.colour)).then(|| Finding::new(Fact::KeySquare, squares))
}

fn escort(position: &Position, pawn: Placed) -> Option<Finding> {
    let board = position.board();
    let side = pawn.piece.colour;
    let king = sight::king(position, side);
    let is_beside_path = board.file(king).abs_diff(board.file(pawn.square)) <= 1;
    let leads = is_beside_path && (1..=2).contains(&sight::ranks_ahead(position, pawn, king));
    leads.then(|| Finding::new(Fact::Escort(position.variant().own_rank(side, king)), [king, pawn.square]))
}

fn blockade(position: &Position, pawn: Placed) -> Option<Finding> {
    let king = sight::king(position, !pawn.piece.colour);
    let blocks = sight::path(position.board(), pawn).any(|square| square == king);
    blocks.then(|| Finding::new(Fact::Blockade, [king, pawn.square]))
}

/// The point of the short side is to leave the long one to a rook.
fn short_side(position: &Position, pawn: Placed) -> Option<Finding> {
    let board = position.board();
    let side = !pawn.piece.colour;
    let king = sight::king(position, side);
    let has_rook = sight::pieces(position, side).any(|man| sight::rides_straight(position, man.piece));
    let to_the_left = board.file(pawn.square) as isize;
    let to_the_right = board.files() as isize - 1 - to_the_left;
    let across = sight::offset(board, pawn.square, king).0;
    let is_short = across.signum() == (to_the_left - to_the_right).signum() && (1..=2).contains(&across.abs());
    let is_near = sight::distance(board, king, sight::promotion_square(board, pawn)) <= 2;
    let applies = has_rook && sight::has_pieces(position, !side);
    (applies && is_short && is_near).then(|| Finding::new(Fact::ShortSide, [king, pawn.square]))
}

fn shouldering(after: &Position, pawn: Placed) -> Option<Finding> {
    let board = after.board();
    let own = sight::king(after, !after.turn());
    let other = sight::king(after, after.turn());
    let apart = sight::distance(board, other, pawn.square);
    let mut steps: Vec<Square> = sight::neighbours(board, other).collect();
    steps.retain(|&step| sight::distance(board, step, pawn.square) < apart);
    let is_barred = |step: &Square| sight::distance(board, *step, own) <= 1;
    // With a queen on the board, the kings' walk to a pawn is not what the fight is about.
    let has_queen = sight::men(after).any(|man| man.piece.letter == 'Q');
    if has_queen || apart < 2 || after.in_check() || !steps.iter().any(is_barred) {
        return None;
    }
    let gets_nearer = after.moves().iter().any(|reply| reply.from == other && steps.contains(&reply.to));
    (!gets_nearer).then(|| Finding::new(Fact::Shouldering, steps.into_iter().filter(is_barred)))
}

fn approach(after: &Position, played: Move, pawn: Placed) -> Option<Finding> {
    let board = after.board();
    let target = sight::promotion_square(board, pawn);
    let steps = sight::distance(board, played.to, target);
    // Among queens a king goes where the checks let him, and a step towards a distant square means nothing.
    let is_telling = steps <= 2 || !sight::is_queen_ending(after);
    (steps < sight::distance(board, played.from, target) && is_telling)
        .then(|| Finding::new(Fact::Approach(target), [played.to, target]))
}
