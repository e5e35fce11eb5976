//! A position as it stands in a user's file.

use endlore_solver::{Ending, Move, Position, Symmetry};

/// A position from a game or a list, with the way back to it.
///
/// ```
/// use endlore_mining::dataset::Occurrence;
/// use endlore_solver::{Colour, Position};
///
/// let black_has_the_rook = Position::from_fen(&Default::default(), "7K/8/8/8/8/8/8/r6k b")?;
/// let occurrence = Occurrence::new(black_has_the_rook, 1);
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// assert_eq!(occurrence.recoloured(&ending).unwrap().position.turn(), Colour::White);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Occurrence {
    /// The position, in the file's colours and orientation.
    pub position: Position,
    /// The line of the file that it stands on, or that its game starts on.
    pub line: usize,
    /// Its game's number in the file, from 1.
    pub game: Option<usize>,
    /// The move that was made from it.
    pub played: Option<Move>,
    /// That move in SAN.
    pub san: Option<String>,
    /// The rating of the player to move.
    pub rating: Option<u16>,
    /// The other player's.
    pub opponent_rating: Option<u16>,
    /// How the game ended, as in PGN.
    pub game_result: Option<String>,
}

/// An occurrence in the colours of an ending.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recoloured {
    /// The position, with its ranks flipped too if its colours are exchanged.
    pub position: Position,
    /// The move that was made from it.
    pub played: Option<Move>,
    /// Whether the colours are exchanged.
    pub is_swapped: bool,
}

impl Occurrence {
    /// A position on some line of a file, of which no more is known.
    pub fn new(position: Position, line: usize) -> Occurrence {
        Occurrence {
            position,
            line,
            game: None,
            played: None,
            san: None,
            rating: None,
            opponent_rating: None,
            game_result: None,
        }
    }

    /// The same in an ending's colours, if it has that ending's board and men.
    pub fn recoloured(&self, ending: &Ending) -> Option<Recoloured> {
        let board = self.position.board();
        if board != ending.board() || self.position.men().len() != ending.men().len() {
            return None;
        }
        let fits = |position: &Position| position.men().iter().map(|(piece, _)| piece).eq(ending.men());
        if fits(&self.position) {
            return Some(Recoloured { position: self.position.clone(), played: self.played, is_swapped: false });
        }
        let position = self.position.swapped();
        let played = self.played.map(|played| played.image(board, Symmetry::FLIP_RANKS));
        fits(&position).then_some(Recoloured { position, played, is_swapped: true })
    }
}
