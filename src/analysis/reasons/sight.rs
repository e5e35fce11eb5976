//! What a player sees at a glance, on any board and with any men.

use endlore_solver::{Board, Colour, Move, Offset, Piece, Position, Square};

/// A man on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Placed {
    pub piece: Piece,
    pub square: Square,
}

/// The first two men on a rider's line.
pub(super) struct Alignment {
    pub front: Placed,
    pub back: Placed,
}

pub(super) fn men(position: &Position) -> impl Iterator<Item = Placed> {
    position.men().iter().map(|&(piece, square)| Placed { piece, square })
}

pub(super) fn man_on(position: &Position, square: Square) -> Option<Placed> {
    position.piece_at(square).map(|piece| Placed { piece, square })
}

pub(super) fn king(position: &Position, side: Colour) -> Square {
    position.men()[side.index()].1
}

/// One side's men, less the king and the pawns.
pub(super) fn pieces(position: &Position, side: Colour) -> impl Iterator<Item = Placed> {
    men(position).filter(move |man| man.piece.colour == side && !man.piece.is_king() && !man.piece.is_pawn())
}

pub(super) fn has_pieces(position: &Position, side: Colour) -> bool {
    pieces(position, side).next().is_some()
}

pub(super) fn is_pawn_ending(position: &Position) -> bool {
    Colour::BOTH.iter().all(|&side| !has_pieces(position, side))
}

/// Whether each side has a queen.
pub(super) fn is_queen_ending(position: &Position) -> bool {
    Colour::BOTH.iter().all(|&side| pieces(position, side).any(|man| man.piece.letter == 'Q'))
}

/// Whether a man is worth less than a rook, and is no king or pawn.
pub(super) fn is_minor(position: &Position, piece: Piece) -> bool {
    !piece.is_king() && !piece.is_pawn() && worth(position, piece) < 5
}

/// Whether a move checks with a man that is not loose.
pub(super) fn is_safe_check(position: &Position, played: Move) -> bool {
    let after = position.play(played);
    after.in_check() && lands_safely(&after, played)
}

pub(super) fn has_safe_check(position: &Position) -> bool {
    position.moves().into_iter().any(|played| is_safe_check(position, played))
}

/// The position at the end of a line.
pub(super) fn at_end(start: &Position, line: &[Move]) -> Position {
    line.iter().fold(start.clone(), |position, &played| position.play(played))
}

pub(super) fn pawns(position: &Position) -> impl Iterator<Item = Placed> {
    men(position).filter(|man| man.piece.is_pawn())
}

/// The pawns of both sides that no pawn can stop.
pub(super) fn passed_pawns(position: &Position) -> impl Iterator<Item = Placed> {
    let board = position.board();
    pawns(position).filter(move |&pawn| {
        let stops = |other: Placed| {
            let files_apart = board.file(other.square).abs_diff(board.file(pawn.square));
            other.piece.colour != pawn.piece.colour && files_apart <= 1 && ranks_ahead(position, pawn, other.square) > 0
        };
        !pawns(position).any(stops)
    })
}

/// How many ranks nearer to promotion a square is than a pawn.
pub(super) fn ranks_ahead(position: &Position, pawn: Placed, square: Square) -> isize {
    offset(position.board(), pawn.square, square).1 * pawn.piece.colour.forward()
}

/// The squares that a pawn has yet to cross, the last one included.
pub(super) fn path(board: Board, pawn: Placed) -> impl Iterator<Item = Square> {
    board.ray(pawn.square, (0, pawn.piece.colour.forward()))
}

pub(super) fn promotion_square(board: Board, pawn: Placed) -> Square {
    path(board, pawn).last().unwrap_or(pawn.square)
}

pub(super) fn offset(board: Board, from: Square, to: Square) -> Offset {
    (board.file(to) as isize - board.file(from) as isize, board.rank(to) as isize - board.rank(from) as isize)
}

/// In king's moves.
pub(super) fn distance(board: Board, from: Square, to: Square) -> usize {
    let (across, up) = offset(board, from, to);
    across.unsigned_abs().max(up.unsigned_abs())
}

pub(super) fn neighbours(board: Board, square: Square) -> impl Iterator<Item = Square> {
    const STEPS: [Offset; 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    STEPS.into_iter().filter_map(move |step| board.step(square, step))
}

pub(super) fn is_on_edge(board: Board, square: Square) -> bool {
    neighbours(board, square).count() < 8
}

fn rides(position: &Position, piece: Piece) -> Vec<Offset> {
    position.variant().man(piece.letter).map(|man| man.rides()).unwrap_or_default()
}

/// Whether a man moves along ranks and files, as a rook does.
pub(super) fn rides_straight(position: &Position, piece: Piece) -> bool {
    rides(position, piece).contains(&(0, 1))
}

/// The squares that a man attacks or defends. The other side's king casts no shadow, since he could not hide in it.
pub(super) fn attacks(position: &Position, man: Placed) -> Vec<Square> {
    let board = position.board();
    let leaps = match position.variant().man(man.piece.letter) {
        Some(kind) if !man.piece.is_pawn() => kind.leaps(),
        _ => vec![(-1, man.piece.colour.forward()), (1, man.piece.colour.forward())],
    };
    let mut squares: Vec<Square> = leaps.into_iter().filter_map(|leap| board.step(man.square, leap)).collect();
    let other_king = king(position, !man.piece.colour);
    for ride in rides(position, man.piece) {
        for square in board.ray(man.square, ride) {
            squares.push(square);
            if square != other_king && position.piece_at(square).is_some() {
                break;
            }
        }
    }
    squares
}

/// For each of a rider's lines that has two men on it, those two.
pub(super) fn alignments(position: &Position, rider: Placed) -> Vec<Alignment> {
    let mut alignments = Vec::new();
    for ride in rides(position, rider.piece) {
        let mut met = position.board().ray(rider.square, ride).filter_map(|square| man_on(position, square));
        if let (Some(front), Some(back)) = (met.next(), met.next()) {
            alignments.push(Alignment { front, back });
        }
    }
    alignments
}

pub(super) fn attackers(position: &Position, square: Square, side: Colour) -> impl Iterator<Item = Placed> {
    men(position).filter(move |&man| man.piece.colour == side && attacks(position, man).contains(&square))
}

/// Whether a man is attacked and undefended, or attacked by a lesser man.
pub(super) fn is_loose(position: &Position, man: Placed) -> bool {
    let side = man.piece.colour;
    attackers(position, man.square, !side).any(|attacker| {
        let is_lesser = !attacker.piece.is_king() && worth(position, attacker.piece) < worth(position, man.piece);
        is_lesser || attackers(position, man.square, side).next().is_none()
    })
}

/// Whether the man that has just moved is not loose.
pub(super) fn lands_safely(after: &Position, played: Move) -> bool {
    man_on(after, played.to).is_some_and(|man| !is_loose(after, man))
}

/// In pawns. A fairy man is rated by its moves.
pub(super) fn worth(position: &Position, piece: Piece) -> usize {
    match piece.letter {
        'K' => 0,
        'P' => 1,
        'N' | 'B' => 3,
        'R' => 5,
        letter => position.variant().man(letter).map_or(0, |man| (3 * man.leaps().len() + 9 * man.rides().len()) / 8),
    }
}

pub(crate) fn material(position: &Position, side: Colour) -> usize {
    men(position).filter(|man| man.piece.colour == side).map(|man| worth(position, man.piece)).sum()
}

/// The same diagram with the other side to move, unless the side to move is in check.
pub(super) fn passed(position: &Position) -> Option<Position> {
    if position.in_check() {
        return None;
    }
    let turned = Position::new(position.variant().clone(), position.men().iter().copied(), !position.turn()).ok()?;
    Some(turned.with_counters(position.clock(), position.number()))
}

pub(super) fn is_stalemate(position: &Position) -> bool {
    !position.in_check() && position.moves().is_empty()
}
