//! A position on the board, followed through the orientations that it is stored in.
//!
//! A stored node stands for its mirror images too, and a player who calculates must tell those apart.

use endlore_solver::{Node, Placement, Ply, Space, Square, WHITE_KING};

/// The square of a man who has been captured.
const GONE: Square = 0xffff;

/// A position as a player sees it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Where it is stored.
    pub node: Node,
    /// Each man's square on the board, with like men ascending.
    squares: Placement,
    has_en_passant: bool,
}

/// A spot of the space's own ending, ready for moves to be made from it.
pub(super) struct View<'a> {
    space: &'a Space,
    squares: Placement,
    /// Each stored square's place on the board.
    on_board: &'a [Square],
}

impl Spot {
    /// A node, as it is stored.
    pub fn new(space: &Space, node: Node) -> Spot {
        Spot::at(space, node, space.diagram(node.cell, node.lane))
    }

    fn at(space: &Space, node: Node, squares: Placement) -> Spot {
        let has_en_passant = node.ending == 0 && node.cell >= space.diagram_rows() * space.cells();
        Spot { node, squares: sorted(space, squares), has_en_passant }
    }

    /// A number that no other position has.
    pub fn key(&self) -> u128 {
        let state = self.node.ending << 2 | self.node.turn.index() << 1 | usize::from(self.has_en_passant);
        self.squares.iter().fold(state as u128, |key, &square| key << 16 | square as u128)
    }

    pub fn view<'a>(&self, space: &'a Space) -> View<'a> {
        let stored = space.diagram(self.node.cell, self.node.lane);
        let fits = |image: &&[Square]| {
            image[stored[WHITE_KING]] == self.squares[WHITE_KING]
                && sorted(space, stored.map(|square| image[square])) == self.squares
        };
        let on_board = space.group().iter().map(|&symmetry| space.images(symmetry)).find(fits);
        View { space, squares: self.squares, on_board: on_board.expect("a node is an image of its position") }
    }
}

impl View<'_> {
    /// Where one of the node's moves leads.
    pub fn after(&self, ply: &Ply) -> Spot {
        let from = self.on_board[ply.played.from];
        let captured = ply.played.capture.map(|square| self.on_board[square]);
        let mut squares = self.squares;
        for square in &mut squares {
            if *square == from {
                *square = self.on_board[ply.played.to];
            } else if Some(*square) == captured {
                *square = GONE;
            }
        }
        Spot::at(self.space, ply.next, squares)
    }
}

/// The same diagram with like men ascending, and nobody in the slots that the ending does not use.
fn sorted(space: &Space, mut squares: Placement) -> Placement {
    let men = space.ending().men();
    squares[men.len()..].fill(GONE);
    let mut first = 0;
    for alike in men.chunk_by(PartialEq::eq) {
        if alike.len() > 1 {
            squares[first..first + alike.len()].sort_unstable();
        }
        first += alike.len();
    }
    squares
}
