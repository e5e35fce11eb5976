//! Moves as the cells of a dataset.

use endlore_solver::{Board, Move};

/// Writes moves as UCI does, with the squares' names made once.
pub(crate) struct MoveText {
    squares: Vec<String>,
}

impl MoveText {
    pub fn new(board: Board) -> MoveText {
        MoveText { squares: (0..board.squares()).map(|square| board.name(square)).collect() }
    }

    pub fn write(&self, played: Move, text: &mut String) {
        text.push_str(&self.squares[played.from]);
        text.push_str(&self.squares[played.to]);
        text.extend(played.promotion.map(|letter| letter.to_ascii_lowercase()));
    }

    /// Replaces a text with some moves, with spaces between.
    pub fn list<'t>(&self, moves: &[Move], text: &'t mut String) -> &'t str {
        text.clear();
        for &played in moves {
            self.write(played, text);
            text.push(' ');
        }
        text.trim_end()
    }
}
