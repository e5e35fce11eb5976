//! A game's position: orthodox with any men and castling rights, or any variant's.

use std::sync::Arc;

use endlore_solver::{Board, Colour, Move, Piece, Position, Square, Variant};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, PositionError, fen::Fen, san::SanPlus};

use super::{Letters, Misread, algebraic, descriptive};
use crate::{
    Error, Result,
    games::notation::{san, uci},
};

/// The most men that any table has.
const TABLE_MEN: usize = 7;

/// A position in a game.
#[derive(Clone, Debug)]
pub enum State {
    /// One with a castling right, or too many men for a table.
    Orthodox(Box<Chess>, Arc<Variant>),
    /// Any other.
    Plain(Position),
}

/// A legal move, as notations see it.
#[derive(Clone, Copy)]
pub(super) struct Legal {
    pub letter: char,
    pub from: Square,
    pub to: Square,
    pub victim: Option<char>,
    pub promotion: Option<char>,
    /// In castling, the rook's square.
    pub rook: Option<Square>,
}

/// A legal move of some [`State`].
#[derive(Clone, Copy, Debug)]
pub enum Played {
    /// Of an orthodox one.
    Orthodox(shakmaty::Move),
    /// Of a plain one.
    Plain(Move),
}

fn colour(colour: shakmaty::Color) -> Colour {
    if colour.is_white() { Colour::White } else { Colour::Black }
}

/// A position as shakmaty has it, if it is orthodox.
pub(crate) fn orthodox(fen: &str, mode: CastlingMode) -> Option<Chess> {
    let position = Fen::from_ascii(fen.trim().as_bytes()).ok()?.into_position::<Chess>(mode);
    position.or_else(PositionError::ignore_too_much_material).or_else(PositionError::ignore_impossible_check).ok()
}

impl State {
    /// The position that a game starts from. `shuffled` is for Chess960's castling.
    pub fn start(variant: &Arc<Variant>, fen: Option<&str>, shuffled: bool) -> Result<State> {
        let (standard, mode) = (variant.board() == Board::STANDARD, CastlingMode::from_chess960(shuffled));
        let chess = match fen {
            None if !standard => {
                return Err(Error::Input(format!("a game on the {} board needs a FEN tag", variant.board())));
            }
            None => Some(Chess::default()),
            Some(fen) => orthodox(&fen.replace('_', " "), mode).filter(|_| standard),
        };
        chess.map_or_else(
            || Ok(State::Plain(Position::from_fen(variant, fen.unwrap_or_default())?)),
            |chess| Ok(State::settled(chess, variant)),
        )
    }

    fn settled(chess: Chess, variant: &Arc<Variant>) -> State {
        let plain = || {
            let men = chess.board().into_iter().map(|(square, piece)| {
                (Piece { colour: colour(piece.color), letter: piece.role.upper_char() }, square as Square)
            });
            let position = Position::new(variant.clone(), men, colour(chess.turn()))
                .ok()?
                .with_counters(chess.halfmoves(), chess.fullmoves().get());
            chess
                .ep_square(EnPassantMode::Legal)
                .map_or(Some(position.clone()), |passed| position.with_en_passant(passed as Square).ok())
        };
        let few = chess.board().occupied().count() <= TABLE_MEN && chess.castles().is_empty();
        few.then(plain).flatten().map_or_else(|| State::Orthodox(chess.into(), variant.clone()), State::Plain)
    }

    /// The position, if a table could hold it.
    pub fn position(&self) -> Option<&Position> {
        if let State::Plain(position) = self { Some(position) } else { None }
    }

    /// The side to move, and the number of its move.
    pub fn turn(&self) -> (Colour, u32) {
        match self {
            State::Orthodox(chess, _) => (colour(chess.turn()), chess.fullmoves().get()),
            State::Plain(position) => (position.turn(), position.number()),
        }
    }

    /// Its FEN.
    pub fn fen(&self) -> String {
        match self {
            State::Orthodox(chess, _) => Fen::from_position(&**chess, EnPassantMode::Legal).to_string(),
            State::Plain(position) => position.to_string(),
        }
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        match self {
            State::Orthodox(chess, _) => chess.is_check(),
            State::Plain(position) => position.in_check(),
        }
    }

    /// Its legal moves.
    pub fn moves(&self) -> Vec<Played> {
        match self {
            State::Orthodox(chess, _) => chess.legal_moves().into_iter().map(Played::Orthodox).collect(),
            State::Plain(position) => position.moves().into_iter().map(Played::Plain).collect(),
        }
    }

    /// The position after one of its moves.
    pub fn play(&self, played: Played) -> State {
        match (self, played) {
            (State::Orthodox(chess, variant), Played::Orthodox(played)) => {
                let mut next = Chess::clone(chess);
                next.play_unchecked(played);
                State::settled(next, variant)
            }
            (State::Plain(position), Played::Plain(played)) => State::Plain(position.play(played)),
            _ => unreachable!("a move of another position"),
        }
    }

    /// The position after a null move, which a side in check cannot make.
    pub fn pass(&self) -> Option<State> {
        let (turn, number) = self.turn();
        let number = number + u32::from(turn == Colour::Black);
        match self {
            State::Orthodox(chess, variant) => {
                let mut setup = chess.to_setup(EnPassantMode::Legal);
                (setup.turn, setup.ep_square, setup.fullmoves) = (!setup.turn, None, number.try_into().ok()?);
                Some(State::settled(
                    orthodox(&Fen::try_from_setup(setup).ok()?.to_string(), chess.castles().mode())?,
                    variant,
                ))
            }
            State::Plain(own) => Some(State::Plain(
                Position::new(own.variant().clone(), own.men().to_vec(), !turn)
                    .ok()?
                    .with_counters(own.clock() + 1, number),
            )),
        }
    }

    /// One of its moves in SAN.
    pub fn san(&self, played: Played) -> String {
        match (self, played) {
            (State::Orthodox(chess, _), Played::Orthodox(played)) => {
                SanPlus::from_move(Chess::clone(chess), played).to_string()
            }
            (State::Plain(position), Played::Plain(played)) => san(position, played),
            _ => unreachable!("a move of another position"),
        }
    }

    /// One of its moves as UCI writes it.
    pub fn uci(&self, played: Played) -> String {
        match played {
            Played::Orthodox(played) => played.to_uci(CastlingMode::Standard).to_string(),
            Played::Plain(played) => uci(self.variant().board(), played),
        }
    }

    fn variant(&self) -> &Variant {
        match self {
            State::Orthodox(_, variant) => variant,
            State::Plain(position) => position.variant(),
        }
    }

    fn legal(&self, played: Played) -> Legal {
        match played {
            Played::Orthodox(shakmaty::Move::Castle { king, rook }) => {
                let to = king as Square / 8 * 8 + if rook > king { 6 } else { 2 };
                Legal {
                    letter: 'K',
                    from: king as Square,
                    to,
                    victim: None,
                    promotion: None,
                    rook: Some(rook as Square),
                }
            }
            Played::Orthodox(own) => {
                let [victim, promotion] =
                    [own.capture(), own.promotion()].map(|role| role.map(|role| role.upper_char()));
                Legal {
                    letter: own.role().upper_char(),
                    from: own.from().map_or(0, |from| from as Square),
                    to: own.to() as Square,
                    victim,
                    promotion,
                    rook: None,
                }
            }
            Played::Plain(Move { from, to, promotion, capture }) => {
                let letter = |square| Some(self.position()?.piece_at(square)?.letter);
                Legal {
                    letter: letter(from).unwrap_or('P'),
                    from,
                    to,
                    victim: capture.and_then(letter),
                    promotion,
                    rook: None,
                }
            }
        }
    }

    /// The move that a word names, in algebraic or descriptive notation.
    pub fn read(&self, word: &str, letters: &Letters) -> std::result::Result<Played, Misread> {
        let (moves, variant) = (self.moves(), self.variant());
        let text = algebraic::plain(word);
        let mut fitting = moves.clone();
        if let Some(long) = algebraic::castling(&text) {
            fitting.retain(|&played| {
                self.legal(played)
                    .rook
                    .is_some_and(|rook| long.is_none_or(|long| long == (rook < self.legal(played).from)))
            });
        } else if let Some(pattern) = algebraic::Pattern::read(&text, letters, variant) {
            fitting.retain(|&played| pattern.fits(variant.board(), &self.legal(played)));
        } else {
            let pattern = descriptive::Pattern::read(&text)
                .filter(|_| variant.board() == Board::STANDARD)
                .ok_or(Misread::Unreadable)?;
            fitting.retain(|&played| pattern.fits(self.turn().0, &self.legal(played)));
            if fitting.len() > 1 {
                fitting.retain(|&played| pattern.is_on_its_wing(&self.legal(played)));
            }
        }
        let checking = Vec::from_iter(
            fitting
                .iter()
                .copied()
                .filter(|&played| fitting.len() > 1 && algebraic::says_check(word) && self.play(played).in_check()),
        );
        match if checking.len() == 1 { &checking[..] } else { &fitting[..] } {
            [] => Err(Misread::Illegal),
            &[played] => Ok(played),
            several => Err(Misread::Ambiguous(several.iter().map(|&played| self.san(played)).collect())),
        }
    }
}
