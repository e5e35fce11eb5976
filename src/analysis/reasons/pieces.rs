//! What the pieces do: cutting a king off, standing well against a pawn, pinning and checking.

use endlore_solver::{Board, Colour, Move, Position, Square};

use super::{
    Direction, Fact, Finding, Line,
    sight::{self, Alignment, Placed},
};

/// The clear lines that a rook needs between itself and a pawn, for the king not to reach it while it checks.
const CHECKING_DISTANCE: usize = 3;

/// What holds of one side's pieces, whoever is to move.
pub(super) fn lasting(position: &Position, side: Colour, found: &mut Vec<Finding>) {
    for man in sight::pieces(position, side).filter(|&man| !sight::is_loose(position, man)) {
        found.extend(pin(position, man));
        found.extend(centralised(position, man));
        found.extend(sight::passed_pawns(position).find_map(|pawn| against_pawn(position, man, pawn)));
        if sight::rides_straight(position, man.piece) {
            let board = position.board();
            for line in [Line::File(board.file(man.square)), Line::Rank(board.rank(man.square))] {
                found.extend(cut_off(position, man, line));
            }
            for pawn in sight::passed_pawns(position) {
                found.extend(behind_pawn(position, man, pawn));
                found.extend(checking_distance(position, man, pawn));
            }
        }
    }
    found.extend(confinement(position, side));
}

/// The checks that a move gives or stops.
pub(super) fn of_move(before: &Position, after: &Position, played: Move, found: &mut Vec<Finding>) {
    let side = before.turn();
    if after.in_check() {
        if sight::lands_safely(after, played) {
            let squares = [played.to, sight::king(after, !side)];
            found.push(Finding::new(Fact::Checks(direction_of_check(after, played)), squares));
            found.extend(before.in_check().then(|| Finding::new(Fact::CrossCheck, squares)));
            found.extend(drives_away(after).then(|| Finding::new(Fact::DrivesAway, squares)));
        }
    } else if sight::has_pieces(after, !side)
        && (before.in_check() || sight::material(after, side) > sight::material(after, !side))
        && !sight::has_safe_check(after)
        && sight::passed(before).is_none_or(|turned| sight::has_safe_check(&turned))
    {
        found.push(Finding::new(Fact::Shelter, [sight::king(after, side)]));
    }
}

fn pin(position: &Position, man: Placed) -> Option<Finding> {
    let king = sight::king(position, !man.piece.colour);
    let is_pin = |line: &Alignment| line.front.piece.colour != man.piece.colour && line.back.square == king;
    let pinned = sight::alignments(position, man).into_iter().find(is_pin)?.front;
    // A man that can take the pinner is not held by it.
    let is_held = !sight::attacks(position, pinned).contains(&man.square);
    is_held.then(|| Finding::new(Fact::Pin(pinned.piece), [man.square, pinned.square, king]))
}

fn centralised(position: &Position, man: Placed) -> Option<Finding> {
    let board = position.board();
    let is_middle = |line: usize, lines: usize| (2 * line + 1).abs_diff(lines) <= 1;
    let is_central =
        is_middle(board.file(man.square), board.files()) && is_middle(board.rank(man.square), board.ranks());
    let applies = man.piece.letter == 'Q' && sight::is_queen_ending(position);
    (applies && is_central).then(|| Finding::new(Fact::Centralised(man.piece), [man.square]))
}

/// A piece stands right in front of the other side's pawn, or a minor one watches its path.
fn against_pawn(position: &Position, man: Placed, pawn: Placed) -> Option<Finding> {
    if pawn.piece.colour == man.piece.colour {
        return None;
    }
    let path: Vec<Square> = sight::path(position.board(), pawn).collect();
    if path.first() == Some(&man.square) {
        return Some(Finding::new(Fact::PieceBlockade(man.piece), [man.square, pawn.square]));
    }
    if !sight::is_minor(position, man.piece) {
        return None;
    }
    let watched = sight::attacks(position, man).into_iter().find(|square| path.contains(square))?;
    Some(Finding::new(Fact::GuardsPath(man.piece), [man.square, watched]))
}

/// How many lines past a line a square lies; negative if it is on the side of a1.
fn past(board: Board, line: Line, square: Square) -> isize {
    match line {
        Line::File(file) => board.file(square) as isize - file as isize,
        Line::Rank(rank) => board.rank(square) as isize - rank as isize,
    }
}

fn cut_off(position: &Position, man: Placed, line: Line) -> Option<Finding> {
    let board = position.board();
    let king = sight::king(position, !man.piece.colour);
    // A line holds a king only for as long as its man can stay there, and among queens that is not long.
    let gap = if sight::is_queen_ending(position) {
        return None;
    } else if sight::pawns(position).next().is_some() {
        sight::passed_pawns(position).filter_map(|pawn| gap_from_pawn(position, man, line, pawn)).max()?
    } else if sight::material(position, man.piece.colour) > sight::material(position, !man.piece.colour) {
        gap_from_far_edge(position, line, king)?
    } else {
        return None;
    };
    let (across, along) = match line {
        Line::File(_) => (Line::Rank(board.rank(king)), (0, 1)),
        Line::Rank(_) => (Line::File(board.file(king)), (1, 0)),
    };
    let mut crossings: Vec<Square> =
        board.ray(man.square, along).chain(board.ray(man.square, (-along.0, -along.1))).collect();
    crossings.retain(|&square| past(board, across, square).abs() <= 1);
    let attacked = sight::attacks(position, man);
    let is_sealed = crossings.iter().all(|square| attacked.contains(square));
    is_sealed.then(|| Finding::new(Fact::CutOff { line, gap }, [man.square].into_iter().chain(crossings)))
}

/// A defending king is kept from the square in front of a pawn, and the pawn's own king from where it would promote.
fn gap_from_pawn(position: &Position, man: Placed, line: Line, pawn: Placed) -> Option<usize> {
    let board = position.board();
    let king = sight::king(position, !man.piece.colour);
    let is_own = pawn.piece.colour == man.piece.colour;
    let target = if is_own { sight::path(board, pawn).next()? } else { sight::promotion_square(board, pawn) };
    let gap = past(board, line, target);
    let king_side = past(board, line, king);
    let is_behind = matches!(line, Line::File(_)) || sight::ranks_ahead(position, pawn, king) <= 0 || !is_own;
    (gap * king_side < 0 && is_behind).then_some(gap.unsigned_abs())
}

/// With no pawns, the line runs right beside the king, and leaves him the smaller part of the board.
fn gap_from_far_edge(position: &Position, line: Line, king: Square) -> Option<usize> {
    let board = position.board();
    let below = past(board, line, 0).unsigned_abs();
    let above = past(board, line, board.squares() - 1).unsigned_abs();
    match past(board, line, king) {
        1 if above < below => Some(below),
        -1 if below < above => Some(above),
        _ => None,
    }
}

fn behind_pawn(position: &Position, man: Placed, pawn: Placed) -> Option<Finding> {
    let mut trail = position.board().ray(pawn.square, (0, -pawn.piece.colour.forward()));
    let is_behind = trail.find(|&square| position.piece_at(square).is_some()) == Some(man.square);
    is_behind.then(|| Finding::new(Fact::BehindPawn(man.piece), [man.square, pawn.square]))
}

fn checking_distance(position: &Position, man: Placed, pawn: Placed) -> Option<Finding> {
    let board = position.board();
    let side = man.piece.colour;
    if pawn.piece.colour == side || !sight::has_pieces(position, !side) {
        return None;
    }
    let across = sight::offset(board, pawn.square, man.square).0;
    let king_across = sight::offset(board, pawn.square, sight::king(position, side)).0;
    let is_advanced = 2 * position.variant().own_rank(!side, pawn.square) >= board.ranks();
    let direction = if is_advanced && across.unsigned_abs() > CHECKING_DISTANCE && across * king_across <= 0 {
        Direction::Side
    } else if across.abs() <= 1 && sight::ranks_ahead(position, pawn, man.square) > CHECKING_DISTANCE as isize {
        Direction::Front
    } else {
        return None;
    };
    Some(Finding::new(Fact::CheckingDistance(man.piece, direction), [man.square, pawn.square]))
}

/// With no pawns, the stronger side holds the other king to at most a third of the board.
fn confinement(position: &Position, side: Colour) -> Option<Finding> {
    if sight::pawns(position).next().is_some() || sight::material(position, side) <= sight::material(position, !side) {
        return None;
    }
    let board = position.board();
    let mut is_closed = vec![false; board.squares()];
    for man in sight::men(position) {
        is_closed[man.square] = true;
        if man.piece.colour == side {
            sight::attacks(position, man).into_iter().for_each(|square| is_closed[square] = true);
        }
    }
    let mut room = vec![sight::king(position, !side)];
    let mut walked = 0;
    while walked < room.len() {
        for square in sight::neighbours(board, room[walked]) {
            if !std::mem::replace(&mut is_closed[square], true) {
                room.push(square);
            }
        }
        if 3 * room.len() > board.squares() {
            return None;
        }
        walked += 1;
    }
    Some(Finding::new(Fact::Confinement(room.len()), room))
}

fn direction_of_check(after: &Position, played: Move) -> Option<Direction> {
    let checked = after.turn();
    sight::pawns(after).find(|pawn| pawn.piece.colour == checked)?;
    match sight::offset(after.board(), sight::king(after, checked), played.to) {
        (_, 0) => Some(Direction::Side),
        (0, up) if up * checked.forward() > 0 => Some(Direction::Front),
        (0, _) => Some(Direction::Behind),
        _ => None,
    }
}

/// Whether the king in check can only move, and only further from a passed pawn's last square, or else the other king.
fn drives_away(after: &Position) -> bool {
    let board = after.board();
    let king = sight::king(after, after.turn());
    let replies = after.moves();
    let is_driven_from = |target: Square| {
        let apart = sight::distance(board, king, target);
        let retreats = |reply: &Move| reply.from == king && sight::distance(board, reply.to, target) > apart;
        !replies.is_empty() && replies.iter().all(retreats)
    };
    if sight::pawns(after).next().is_none() {
        return is_driven_from(sight::king(after, !after.turn()));
    }
    sight::passed_pawns(after).any(|pawn| is_driven_from(sight::promotion_square(board, pawn)))
}
