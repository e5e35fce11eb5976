//! A game's position: orthodox with any men and castling rights, or any variant's.

use std::sync::Arc;

use endlore_solver::{Board, Colour, Move, Piece, Position, Square, Variant};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, PositionError, fen::Fen, san::SanPlus};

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

/// A position as shakmaty has it, if it is orthodox. A castling or en passant right that cannot be is dropped.
pub(crate) fn orthodox(fen: &str, mode: CastlingMode) -> Option<Chess> {
    Fen::from_ascii(fen.trim().as_bytes())
        .ok()?
        .into_position::<Chess>(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

/// A line of EPD as FEN. Engine testers copy such lines from their books into the `FEN` tag.
fn without_operations(line: &str) -> String {
    let fields = line.split(';').next().unwrap_or(line).split_whitespace().enumerate();
    let kept = fields.take_while(|(place, field)| *place < 4 || !field.starts_with(char::is_alphabetic));
    Vec::from_iter(kept.map(|(_, field)| field)).join(" ")
}

/// The same position as the tables have it, if one could hold it.
fn plain(chess: &Chess, variant: &Arc<Variant>) -> Option<Position> {
    if chess.board().occupied().count() > TABLE_MEN || !chess.castles().is_empty() {
        return None;
    }
    let men = chess.board().into_iter().map(|(square, piece)| {
        (Piece { colour: colour(piece.color), letter: piece.role.upper_char() }, square as Square)
    });
    let position = Position::new(variant.clone(), men, colour(chess.turn())).ok()?;
    let position = position.with_counters(chess.halfmoves(), chess.fullmoves().get());
    match chess.ep_square(EnPassantMode::Legal) {
        Some(passed) => position.with_en_passant(passed as Square).ok(),
        None => Some(position),
    }
}

impl State {
    /// The position that a game starts from. `shuffled` is for Chess960's castling.
    pub fn start(variant: &Arc<Variant>, fen: Option<&str>, shuffled: bool) -> Result<State> {
        let is_standard = variant.board() == Board::STANDARD;
        let Some(fen) = fen else {
            if !is_standard {
                return Err(Error::Input(format!("a game on the {} board needs a FEN tag", variant.board())));
            }
            return Ok(State::settled(Chess::default(), variant));
        };
        let as_orthodox = |fen: &str| {
            let chess =
                orthodox(&fen.replace('_', " "), CastlingMode::from_chess960(shuffled)).filter(|_| is_standard)?;
            Some(State::settled(chess, variant))
        };
        if let Some(state) = as_orthodox(fen) {
            return Ok(state);
        }
        match Position::from_fen(variant, fen) {
            Ok(position) => Ok(State::Plain(position)),
            Err(error) => as_orthodox(&without_operations(fen)).ok_or(error.into()),
        }
    }

    /// A game turns plain as soon as a table could hold it.
    fn settled(chess: Chess, variant: &Arc<Variant>) -> State {
        plain(&chess, variant).map_or_else(|| State::Orthodox(chess.into(), variant.clone()), State::Plain)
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
        let number = number.saturating_add(u32::from(turn == Colour::Black));
        match self {
            State::Orthodox(chess, variant) => {
                let mut setup = chess.to_setup(EnPassantMode::Legal);
                setup.turn = !setup.turn;
                setup.ep_square = None;
                setup.fullmoves = number.try_into().ok()?;
                let fen = Fen::try_from_setup(setup).ok()?.to_string();
                Some(State::settled(orthodox(&fen, chess.castles().mode())?, variant))
            }
            State::Plain(position) => {
                let passed = Position::new(position.variant().clone(), position.men().to_vec(), !turn).ok()?;
                Some(State::Plain(passed.with_counters(position.clock().saturating_add(1), number)))
            }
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

    pub(super) fn variant(&self) -> &Variant {
        match self {
            State::Orthodox(_, variant) => variant,
            State::Plain(position) => position.variant(),
        }
    }
}
