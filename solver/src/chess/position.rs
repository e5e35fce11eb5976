//! Single legal positions, and their moves.

use std::sync::Arc;

use super::{Colour, Ending, Piece, Variant};
use crate::{
    Board, Square, Symmetry,
    error::{Result, refuse},
};

/// A move. They order by (from, to, promotion).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// Where the man starts.
    pub from: Square,
    /// Where it ends.
    pub to: Square,
    /// The capital letter that a pawn becomes.
    pub promotion: Option<char>,
    /// Where the captured man stood: `to`, but for en passant.
    pub capture: Option<Square>,
}

impl Move {
    /// The same move in a position's image.
    pub fn image(self, board: Board, symmetry: Symmetry) -> Move {
        let map = |square| symmetry.apply(board, square);
        Move { from: map(self.from), to: map(self.to), capture: self.capture.map(map), ..self }
    }

    /// Whether the move changes the ending.
    pub fn converts(self) -> bool {
        self.capture.is_some() || self.promotion.is_some()
    }
}

/// A diagram and a side to move, with the side not to move out of check. It has no castling right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    variant: Arc<Variant>,
    men: Vec<(Piece, Square)>,
    turn: Colour,
    passant: Option<Square>,
    clock: u32,
    number: u32,
}

impl Position {
    /// The position with these men, if it is legal.
    pub fn new(
        variant: Arc<Variant>,
        men: impl IntoIterator<Item = (Piece, Square)>,
        turn: Colour,
    ) -> Result<Position> {
        let mut position =
            Position { variant, men: men.into_iter().collect(), turn, passant: None, clock: 0, number: 1 };
        position.sort();
        let board = position.board();
        for (index, &(piece, square)) in position.men.iter().enumerate() {
            if position.variant.man(piece.letter).is_none() {
                refuse!("no man has the letter {}", piece.symbol().escape_default());
            } else if square >= board.squares() {
                refuse!("square {square} is off the {board} board");
            } else if position.men[..index].iter().any(|other| other.1 == square) {
                refuse!("two men stand on {}", board.name(square));
            } else if piece.is_pawn() && !position.variant.holds_pawn(square) {
                refuse!("a pawn cannot stand on {}", board.name(square));
            }
        }
        for colour in Colour::BOTH {
            let kings = position.men.iter().filter(|man| man.0.is_king() && man.0.colour == colour).count();
            if kings != 1 {
                refuse!("{colour} has {kings} kings and needs exactly one");
            }
        }
        if position.is_attacked(!turn) {
            refuse!("{} is in check with {turn} to move", !turn);
        }
        Ok(position)
    }

    /// Places an ending's men on squares, slot by slot.
    pub fn of(ending: &Ending, squares: &[Square], turn: Colour) -> Result<Position> {
        Position::new(ending.variant().clone(), ending.men().iter().copied().zip(squares.iter().copied()), turn)
    }

    /// Sets the half-move clock and the move number.
    pub fn with_counters(self, clock: u32, number: u32) -> Position {
        Position { clock, number: number.max(1), ..self }
    }

    /// Records that a pawn has just passed over a square. The right is kept only if it can be used.
    pub fn with_en_passant(mut self, passed: Square) -> Result<Position> {
        let (board, mover) = (self.board(), !self.turn);
        let pawn = Some(Piece { colour: mover, letter: 'P' });
        let along = |steps| board.step(passed, (0, mover.forward() * steps));
        if !self.variant.double_step() {
            refuse!("pawns have no double step here, so there is no en passant");
        } else if self.variant.own_rank(mover, passed) == 3 && self.piece_at(passed) == pawn {
            let behind = board.name(along(-1).unwrap_or(passed));
            refuse!("the en passant square is the one passed over: write {behind}, not {}", board.name(passed));
        }
        let empty = |square: Option<Square>| square.is_some_and(|square| self.piece_at(square).is_none());
        if self.variant.own_rank(mover, passed) != 2
            || along(1).and_then(|square| self.piece_at(square)) != pawn
            || !empty(along(0))
            || !empty(along(-1))
        {
            refuse!("no pawn of {mover}'s can just have passed over {}", board.name(passed));
        }
        self.grant_en_passant(passed);
        Ok(self)
    }

    fn grant_en_passant(&mut self, passed: Square) {
        self.passant = Some(passed);
        if !self.moves().iter().any(|legal| legal.capture.is_some_and(|victim| victim != legal.to)) {
            self.passant = None;
        }
    }

    fn sort(&mut self) {
        self.men.sort_by_key(|&(piece, square)| (!piece.is_king(), piece.order(), square));
    }

    /// The rules.
    pub fn variant(&self) -> &Arc<Variant> {
        &self.variant
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.variant.board()
    }

    /// The men in their ending's order, like men by ascending square.
    pub fn men(&self) -> &[(Piece, Square)] {
        &self.men
    }

    /// The men's squares, in the order of [`Position::men`].
    pub fn squares(&self) -> Vec<Square> {
        self.men.iter().map(|man| man.1).collect()
    }

    /// The ending, if it has few enough men for a table.
    pub fn ending(&self) -> Result<Ending> {
        Ending::new(self.variant.clone(), self.men.iter().map(|man| man.0))
    }

    /// The side to move.
    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// The square on which an en passant capture is legal.
    pub fn en_passant(&self) -> Option<Square> {
        self.passant
    }

    /// Plies since the last capture or pawn move.
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// The number of the coming move.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The man on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.men.iter().find(|man| man.1 == square).map(|man| man.0)
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.is_attacked(self.turn)
    }

    /// Whether the side to move is mated.
    pub fn is_mate(&self) -> bool {
        self.in_check() && self.moves().is_empty()
    }

    /// Whether a move sets the half-move clock back to zero.
    pub fn resets_clock(&self, played: Move) -> bool {
        played.capture.is_some() || self.piece_at(played.from).is_some_and(Piece::is_pawn)
    }

    /// The image under a symmetry of the board, which must keep the pawns' direction.
    pub fn image(&self, symmetry: Symmetry) -> Position {
        let map = |square| symmetry.apply(self.board(), square);
        let men = self.men.iter().map(|&(piece, square)| (piece, map(square))).collect();
        let mut image = Position { men, passant: self.passant.map(map), ..self.clone() };
        image.sort();
        image
    }

    /// The same position with colours exchanged and the ranks flipped.
    pub fn swapped(&self) -> Position {
        let mut swapped = self.image(Symmetry::FLIP_RANKS);
        swapped.men.iter_mut().for_each(|man| man.0 = man.0.swapped());
        swapped.turn = !self.turn;
        swapped.sort();
        swapped
    }

    /// The first symmetry of a group that gives the least image: the canonical orientation.
    pub fn orientation(&self, group: &[Symmetry]) -> Symmetry {
        let image = |&symmetry: &Symmetry| {
            let image = self.image(symmetry);
            (image.squares(), image.passant)
        };
        group.iter().copied().min_by_key(image).unwrap_or(Symmetry::IDENTITY)
    }

    fn is_attacked(&self, colour: Colour) -> bool {
        let (board, king) = (self.board(), self.men[colour.index()].1);
        self.men.iter().filter(|man| man.0.colour != colour).any(|&(piece, from)| {
            let across = board.file(king) as isize - board.file(from) as isize;
            let up = board.rank(king) as isize - board.rank(from) as isize;
            let is_empty = |offset| board.step(from, offset).is_some_and(|square| self.piece_at(square).is_none());
            (piece.is_pawn() && across.abs() == 1 && up == piece.colour.forward())
                || self.variant.man(piece.letter).is_some_and(|man| man.reaches((across, up), is_empty))
        })
    }

    fn attacks(&self, piece: Piece, from: Square) -> Vec<Square> {
        let board = self.board();
        let man = self.variant.man(piece.letter).expect("checked by Position::new");
        let leaps = if piece.is_pawn() { [-1, 1].map(|x| (x, piece.colour.forward())).into() } else { man.leaps() };
        let mut targets: Vec<Square> = leaps.into_iter().filter_map(|leap| board.step(from, leap)).collect();
        for ride in man.rides() {
            for to in board.ray(from, ride) {
                targets.push(to);
                if self.piece_at(to).is_some() {
                    break;
                }
            }
        }
        targets
    }

    /// The legal moves, in ascending order.
    pub fn moves(&self) -> Vec<Move> {
        let board = self.board();
        let mut moves = Vec::new();
        for &(piece, from) in self.men.iter().filter(|man| man.0.colour == self.turn) {
            let mut add = |to: Square, capture| {
                if piece.is_pawn() && !self.variant.holds_pawn(to) {
                    let promote = |&letter| Move { from, to, promotion: Some(letter), capture };
                    moves.extend(self.variant.promotions().iter().map(promote));
                } else {
                    moves.push(Move { from, to, promotion: None, capture });
                }
            };
            for to in self.attacks(piece, from) {
                match self.piece_at(to) {
                    Some(other) if other.colour != self.turn => add(to, Some(to)),
                    None if !piece.is_pawn() => add(to, None),
                    None if self.passant == Some(to) => add(to, Some(board.at(board.file(to), board.rank(from)))),
                    _ => {}
                }
            }
            if piece.is_pawn() {
                let twice = self.variant.double_step() && self.variant.own_rank(self.turn, from) == 1;
                let path = board.ray(from, (0, self.turn.forward())).take(1 + usize::from(twice));
                path.take_while(|&to| self.piece_at(to).is_none()).for_each(|to| add(to, None));
            }
        }
        moves.sort_unstable();
        moves.dedup();
        let (mut trial, king) = (self.clone(), self.men[self.turn.index()].1);
        let mut free = (king, false);
        moves.retain(|&candidate| {
            // If the king is safe with a man lifted, it is safe wherever he lands. En passant lifts a second man.
            if free.0 != candidate.from {
                trial.men.clone_from(&self.men);
                trial.men.retain(|man| man.1 != candidate.from || man.1 == king);
                free = (candidate.from, candidate.from != king && !trial.is_attacked(self.turn));
            }
            if free.1 && candidate.capture.is_none_or(|square| square == candidate.to) {
                return true;
            }
            trial.men.clone_from(&self.men);
            trial.shift(candidate);
            !trial.is_attacked(self.turn)
        });
        moves
    }

    fn shift(&mut self, played: Move) {
        self.men.retain(|man| Some(man.1) != played.capture);
        for (piece, square) in self.men.iter_mut().filter(|man| man.1 == played.from) {
            *square = played.to;
            piece.letter = played.promotion.unwrap_or(piece.letter);
        }
    }

    /// The position after one of [`Position::moves`].
    pub fn play(&self, played: Move) -> Position {
        let mut next = self.clone();
        next.shift(played);
        next.sort();
        next.turn = !self.turn;
        next.passant = None;
        next.clock = if self.resets_clock(played) { 0 } else { self.clock.saturating_add(1) };
        next.number = self.number.saturating_add(u32::from(self.turn == Colour::Black));
        let pawn = self.piece_at(played.from).is_some_and(Piece::is_pawn);
        if pawn && played.from.abs_diff(played.to) == 2 * self.board().files() {
            next.grant_en_passant((played.from + played.to) / 2);
        }
        next
    }
}
