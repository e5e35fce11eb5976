//! Play that turns on a pawn, rather than on driving a king.

use crate::solver::{Colour, Ending, Piece, Position, Square};

/// Where a man stands as seen from a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Station {
    /// On its file, in its way.
    Front,
    /// On its file, behind it.
    Behind,
    /// On its rank.
    Beside,
}

impl Station {
    pub(super) const ALL: [Station; 3] = [Station::Front, Station::Behind, Station::Beside];

    /// That of a square, if it has one.
    pub(super) fn of(position: &Position, square: Square, pawn: Piece) -> Option<Station> {
        let board = position.board();
        let pawn_square = square_of(position, pawn)?;
        let is_above = board.rank(square) > board.rank(pawn_square);
        if board.file(square) != board.file(pawn_square) {
            (board.rank(square) == board.rank(pawn_square)).then_some(Station::Beside)
        } else if is_above == (pawn.colour == Colour::White) {
            Some(Station::Front)
        } else {
            Some(Station::Behind)
        }
    }

    /// Whether the books speak of it for a man. Only a defender's piece attacks a pawn from the side.
    pub(super) fn matters_for(self, man: Piece) -> bool {
        match self {
            Station::Front => true,
            Station::Behind => !man.is_king(),
            Station::Beside => !man.is_king() && man.colour == Colour::Black,
        }
    }

    /// That a man has it, in the language.
    pub(super) fn formula(self, man: Piece, pawn: Piece) -> String {
        let is_above = (self == Station::Front) == (pawn.colour == Colour::White);
        let comparison = if is_above { '>' } else { '<' };
        let man = man.symbol();
        let pawn = pawn.symbol();
        match self {
            Station::Beside => format!("rank({man}) == rank({pawn})"),
            _ => format!("file({man}) == file({pawn}) and rank({man}) {comparison} rank({pawn})"),
        }
    }
}

/// The pawn that a side's play is about, White's before Black's. A lone pawn's win is told by the kings alone.
pub fn key_pawn(ending: &Ending, side: Colour) -> Option<Piece> {
    let pawns = ending.men().iter().copied().filter(|man| man.is_pawn());
    pawns.min_by_key(|pawn| pawn.colour.index()).filter(|_| side == Colour::Black || ending.men().len() > 3)
}

/// Whether a side's play is told by what it does to Black's king and his pen.
pub fn is_hunt(ending: &Ending, side: Colour) -> bool {
    side == Colour::White && key_pawn(ending, side).is_none()
}

pub(super) fn square_of(position: &Position, man: Piece) -> Option<Square> {
    position.men().iter().find(|&&(piece, _)| piece == man).map(|&(_, square)| square)
}
