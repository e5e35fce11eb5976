//! What a move of a model line plainly does.
//!
//! Most moves of a long win are one of several that do as well, so no reason sets them apart. A reader still needs to
//! be told what they are for, and each of these can be seen on the board.

use super::pawn_play::{Station, is_hunt, key_pawn, square_of};
use crate::{
    mining::{concept::pen, lore::Gauge},
    solver::{BLACK_KING, Board, Colour, Move, Piece, Position, Space, Square},
};

/// A king within so many steps of a corner may be making for it.
const NEAR_CORNER: usize = 3;

/// One thing that a move does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// The other side could have taken this man for nothing, and now can take none.
    Rescues(Piece),
    /// Black's pen shrinks by a quarter or more.
    Confines {
        /// Its squares before the move.
        before: usize,
        /// Its squares after.
        after: usize,
    },
    /// Black's king could have stepped to these squares, and now cannot.
    Denies(Vec<Square>),
    /// This man arrives where he stands when the goal is reached.
    Posts(Piece),
    /// The man is on his way to this square, where he stands when the goal is reached.
    HeadsFor(Square),
    /// The pawn goes forward.
    Advances,
    /// White's king comes nearer to Black's.
    Approaches,
    /// The king comes nearer to this man.
    Joins(Piece),
    /// The king comes nearer to the centre.
    Centralises,
    /// Black's pen stays as it is, at no more than half the board.
    Holds,
    /// The man takes up this station by the pawn.
    Takes(Station),
    /// The defending king comes nearer to this corner, which is close by.
    Retreats(Square),
}

impl Purpose {
    /// What a move does, most urgent first. `post` is where its man stands when the goal is reached, if that matters.
    pub(crate) fn all(space: &Space, position: &Position, played: Move, post: Option<Square>) -> Vec<Purpose> {
        let after = position.play(played);
        let Some(man) = position.piece_at(played.from).filter(|_| !played.converts() && !after.is_mate()) else {
            return Vec::new();
        };
        let mut purposes = Vec::from_iter(rescue(position, &after));
        let post = post.filter(|_| purposes != [Purpose::Rescues(man)]);
        purposes.extend(post.map(|post| if post == played.to { Purpose::Posts(man) } else { Purpose::HeadsFor(post) }));
        purposes.extend(man.is_pawn().then_some(Purpose::Advances));
        if !is_hunt(space.ending(), man.colour) {
            purposes.extend(match key_pawn(space.ending(), man.colour) {
                Some(pawn) => by_pawn(position, played, pawn).filter(|_| !man.is_pawn()),
                None => shelter(position, played).filter(|_| man.is_king()),
            });
            return purposes;
        }
        purposes.extend(squeeze(space, position, &after));
        purposes.extend(approach(position, played).filter(|_| man.is_king()));
        let penned = pen(space, &after);
        if purposes.is_empty() && 2 * penned.len() <= position.board().squares() && penned == pen(space, position) {
            purposes.push(Purpose::Holds);
        }
        purposes
    }
}

/// King's moves from one square to another.
pub(super) fn steps(board: Board, from: Square, to: Square) -> usize {
    board.file(from).abs_diff(board.file(to)).max(board.rank(from).abs_diff(board.rank(to)))
}

/// The size of Black's pen, which leaves out his own square if he is in check there.
pub(super) fn pen_size(space: &Space, position: &Position) -> usize {
    pen(space, position).len() - usize::from(position.turn() == Colour::Black && position.in_check())
}

/// A man that the side to move can take without being taken back.
pub(super) fn prey(position: &Position) -> Option<Piece> {
    let is_free = |&taking: &Move| position.play(taking).moves().iter().all(|reply| reply.capture != Some(taking.to));
    let taking = position.moves().into_iter().filter(|played| played.capture.is_some()).find(is_free)?;
    position.piece_at(taking.capture?)
}

fn rescue(before: &Position, after: &Position) -> Option<Purpose> {
    let passed = Position::new(before.variant().clone(), before.men().iter().copied(), after.turn()).ok()?;
    prey(&passed).filter(|_| prey(after).is_none()).map(Purpose::Rescues)
}

fn squeeze(space: &Space, position: &Position, next: &Position) -> Option<Purpose> {
    let before = pen_size(space, position);
    let after = pen_size(space, next);
    if 4 * after <= 3 * before && after + 1 < before {
        return Some(Purpose::Confines { before, after });
    }
    let king = position.squares()[BLACK_KING];
    let open = pen(space, next);
    let mut denied = pen(space, position);
    denied.retain(|square| steps(position.board(), king, *square) == 1 && !open.contains(square));
    (!denied.is_empty()).then_some(Purpose::Denies(denied))
}

/// What a move does about the pawn that play turns on.
fn by_pawn(position: &Position, played: Move, pawn: Piece) -> Option<Purpose> {
    let man = position.piece_at(played.from)?;
    let is_king = man.is_king();
    let station = |square| Station::of(position, square, pawn).filter(|station| station.matters_for(man));
    if station(played.to) != station(played.from)
        && let Some(taken) = station(played.to)
    {
        return Some(Purpose::Takes(taken));
    }
    let to_pawn = |square| Some(steps(position.board(), square, square_of(position, pawn)?));
    (is_king && to_pawn(played.to) < to_pawn(played.from)).then_some(Purpose::Joins(pawn))
}

/// What a move of a defending king goes towards.
fn shelter(position: &Position, played: Move) -> Option<Purpose> {
    let board = position.board();
    let edge = |square| Gauge::Edge.read(board, square, square);
    if edge(played.to) > edge(played.from) {
        return Some(Purpose::Centralises);
    }
    let corners = [0, board.files() - 1, board.squares() - board.files(), board.squares() - 1];
    let is_neared = |&corner: &Square| {
        (steps(board, played.to, corner) + 1..=NEAR_CORNER).contains(&steps(board, played.from, corner))
    };
    corners.into_iter().find(is_neared).map(Purpose::Retreats)
}

/// What a move of White's king goes towards.
fn approach(position: &Position, played: Move) -> Option<Purpose> {
    let board = position.board();
    let nears = |square| steps(board, played.to, square) < steps(board, played.from, square);
    let mut friends = position.men().iter().filter(|(man, _)| man.colour == Colour::White && !man.is_king());
    let joined = friends.find(|&&(_, square)| nears(square));
    let edge = |square| Gauge::Edge.read(board, square, square);
    match joined {
        _ if nears(position.squares()[BLACK_KING]) => Some(Purpose::Approaches),
        Some(&(man, _)) => Some(Purpose::Joins(man)),
        None => (edge(played.to) > edge(played.from)).then_some(Purpose::Centralises),
    }
}
