//! The patterns that a position shows, as keys that are equal exactly when the patterns are.

use endlore_solver::{BLACK_KING, MAX_MEN, Node, Piece, Placement, Space, Square, Symmetry, WHITE_KING};

const LEFT_OUT: u16 = u16::MAX;
/// Fewer men than this are not a picture of anything, unless the ending has no more to leave out.
const FEWEST_MEN: usize = 3;

/// A number for each man's square, in reading order from the top left. Black's king is first and like men ascend, so the
/// least of a pattern's images has him at the top left, where books put him. Files are counted from a pawn, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape([u16; MAX_MEN]);

impl Shape {
    /// The number of men that it keeps.
    pub fn men(self) -> usize {
        self.0.iter().filter(|&&number| number != LEFT_OUT).count()
    }
}

/// Which men a pattern keeps: a bit for each slot.
type Kept = u8;

/// How a position shows a shape.
pub(super) struct Sighting {
    /// What turns the stored position into the shape's orientation.
    pub symmetry: Symmetry,
    /// The shape's men in that orientation.
    pub men: Vec<(Piece, Square)>,
    /// The file that the others are counted from; 0 with no pawn.
    pub anchor_file: usize,
}

/// Reads shapes off one ending's positions.
pub(super) struct Shapes<'a> {
    space: &'a Space,
    choices: Vec<Kept>,
    /// The slots of the first pawn and his like men.
    anchors: Vec<usize>,
}

impl<'a> Shapes<'a> {
    /// Black's king and the pawns always matter. Any of the others may be left out.
    pub fn new(space: &'a Space) -> Self {
        let men = space.ending().men();
        let fewest = FEWEST_MEN.min(men.len() - 1);
        let is_optional = |slot: usize| slot != BLACK_KING && !men[slot].is_pawn();
        let is_allowed = |&kept: &Kept| {
            kept.count_ones() as usize >= fewest && (0..men.len()).all(|slot| keeps(kept, slot) || is_optional(slot))
        };
        let pawn = men.iter().find(|man| man.is_pawn());
        Shapes {
            space,
            choices: (0..1 << men.len()).filter(is_allowed).collect(),
            anchors: (0..men.len()).filter(|&slot| Some(&men[slot]) == pawn).collect(),
        }
    }

    /// The men that a shape leaves out.
    pub fn left_out(&self, shape: Shape) -> Vec<Piece> {
        let mut numbers = shape.0;
        numbers.swap(WHITE_KING, BLACK_KING);
        let men = self.space.ending().men().iter().zip(numbers);
        men.filter(|&(_, number)| number == LEFT_OUT).map(|(&piece, _)| piece).collect()
    }

    /// Each shape that a position shows, once.
    pub fn of(&self, node: Node) -> Vec<Shape> {
        let numbers = Vec::from_iter(self.images(node).map(|(_, image)| self.numbers(&image)));
        let least = |&kept: &Kept| numbers.iter().map(|numbers| self.shape(numbers, kept)).min();
        let mut shapes: Vec<Shape> = self.choices.iter().filter_map(least).collect();
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// How a position shows a shape, if it does.
    pub fn sighting(&self, node: Node, shape: Shape) -> Option<Sighting> {
        let pieces = self.space.ending().men();
        for (symmetry, image) in self.images(node) {
            let numbers = self.numbers(&image);
            if let Some(&kept) = self.choices.iter().find(|&&kept| self.shape(&numbers, kept) == shape) {
                let slots = (0..pieces.len()).filter(|&slot| keeps(kept, slot));
                let men = slots.map(|slot| (pieces[slot], image[slot])).collect();
                return Some(Sighting { symmetry, men, anchor_file: self.anchor_file(&image) });
            }
        }
        None
    }

    fn images(&self, node: Node) -> impl Iterator<Item = (Symmetry, Placement)> {
        let squares = self.space.diagram(node.cell, node.lane);
        let image = move |&symmetry: &Symmetry| (symmetry, squares.map(|square| self.space.images(symmetry)[square]));
        self.space.group().iter().map(image)
    }

    fn anchor_file(&self, squares: &Placement) -> usize {
        self.anchors.iter().map(|&slot| self.space.board().file(squares[slot])).min().unwrap_or(0)
    }

    fn numbers(&self, squares: &Placement) -> [u16; MAX_MEN] {
        let board = self.space.board();
        let anchor_file = self.anchor_file(squares);
        squares.map(|square| {
            let row = board.ranks() - 1 - board.rank(square);
            let column = board.files() + board.file(square) - anchor_file;
            (2 * board.files() * row + column) as u16
        })
    }

    fn shape(&self, numbers: &[u16; MAX_MEN], kept: Kept) -> Shape {
        let pieces = self.space.ending().men();
        let mut shape: [u16; MAX_MEN] =
            std::array::from_fn(|slot| if keeps(kept, slot) { numbers[slot] } else { LEFT_OUT });
        let mut first = 0;
        for like_men in pieces.chunk_by(Piece::eq) {
            shape[first..first + like_men.len()].sort_unstable();
            first += like_men.len();
        }
        shape.swap(WHITE_KING, BLACK_KING);
        Shape(shape)
    }
}

fn keeps(kept: Kept, slot: usize) -> bool {
    kept >> slot & 1 == 1
}
