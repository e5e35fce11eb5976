//! Numbers the diagrams of an ending.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use super::{Lane, Set, confinement::Confinement};
use crate::{
    BLACK_KING, Bits, Board, Colour, Ending, MAX_MEN, Position, Reach, Square, Symmetry, WHITE_KING, chess::Slice,
};

/// A square for each slot of an ending. Slots past its last man are unused.
pub type Placement = [Square; MAX_MEN];

const NO_ROW: u32 = u32::MAX;
/// Stands for the inner pawn's square in the key of an en passant row.
pub(crate) const INNER_PAWN: Square = Square::MAX;

#[derive(Clone, Copy, Debug)]
struct Row {
    squares: [u16; MAX_MEN],
    key: u32,
}

/// The layout of one ending's diagrams; see the [module](super).
///
/// A symmetry class appears more than once if White's king stands on an axis of symmetry or the inner
/// man has a like man. Rows past [`Space::diagram_rows`] repeat those in which a pawn may just have
/// stepped twice, for the positions that carry an en passant right.
#[derive(Debug)]
pub struct Space {
    ending: Ending,
    board: Board,
    group: &'static [Symmetry],
    images: Vec<Vec<Square>>,
    reaches: Vec<Arc<Reach>>,
    inner: Option<usize>,
    outer: Vec<usize>,
    /// What a step of one square by each slot adds to a row's key.
    strides: [usize; MAX_MEN],
    /// For each square of White's king, its anchor's part of the key, and the first symmetry that leads there.
    anchors: Vec<(usize, Symmetry)>,
    /// For each anchor, the king's neighbouring squares, sorted by the first symmetry that anchors them.
    king_steps: Vec<Vec<(Symmetry, Square)>>,
    /// The same, with every symmetry that anchors them.
    king_origins: Vec<Vec<(Symmetry, Square)>>,
    row_of_key: Vec<u32>,
    rows: Vec<Row>,
    diagram_rows: usize,
    /// For each en passant row, the row that it repeats and the square of the pawn that stepped.
    passant: Vec<(usize, Square)>,
    passant_row: HashMap<(usize, Square), usize>,
    /// What it leaves out, if it is the space of one slice.
    pub(super) confinement: Option<Confinement>,
    pub(super) legal: OnceLock<[Set; 2]>,
    pub(super) canonical: OnceLock<Set>,
    pub(super) lane_order: OnceLock<Vec<u64>>,
    pub(super) bit_masks: OnceLock<[Vec<u64>; 4]>,
    pub(super) value_masks: OnceLock<[Vec<u16>; 4]>,
}

impl Space {
    /// The layout that uses all of the ending's symmetry.
    pub fn new(ending: &Ending) -> Space {
        Space::with_group(ending, ending.group())
    }

    /// The layout that uses one of [`Symmetry::group`] or [`Symmetry::NONE`].
    pub fn with_group(ending: &Ending, group: &'static [Symmetry]) -> Space {
        let (board, men) = (ending.board(), ending.men());
        let squares = board.squares();
        let images: Vec<Vec<Square>> =
            group.iter().map(|symmetry| (0..squares).map(|square| symmetry.apply(board, square)).collect()).collect();
        let mut reaches: Vec<Arc<Reach>> = Vec::new();
        for piece in men {
            let alike = |slot: &usize| men[*slot].letter == piece.letter && (!piece.is_pawn() || men[*slot] == *piece);
            let known = (0..reaches.len()).find(alike).map(|slot| reaches[slot].clone());
            reaches.push(known.unwrap_or_else(|| Arc::new(Reach::new(ending.variant(), *piece))));
        }
        let inner = inner_slot(ending);
        let outer: Vec<usize> = (2..men.len()).filter(|&slot| Some(slot) != inner).collect();
        let mut strides = [0; MAX_MEN];
        let mut anchor_stride = 1;
        // A slice has few of the pawns' squares. With the longest strides for those, its keys lie close together.
        let mut by_stride: Vec<usize> = outer.iter().rev().copied().collect();
        by_stride.sort_by_key(|&slot| men[slot].is_pawn());
        for slot in by_stride {
            strides[slot] = anchor_stride;
            anchor_stride *= squares;
        }
        let least = |square: Square| group.iter().map(|&symmetry| (images[symmetry.index()][square], symmetry)).min();
        let least: Vec<(Square, Symmetry)> = (0..squares).filter_map(least).collect();
        let anchor_squares: Vec<Square> = (0..squares).filter(|&square| least[square].0 == square).collect();
        let place = |anchor| anchor_squares.partition_point(|&square| square < anchor);
        let anchors = least.iter().map(|&(anchor, symmetry)| (place(anchor) * anchor_stride, symmetry)).collect();
        let (mut king_steps, mut king_origins) = (vec![Vec::new(); squares], vec![Vec::new(); squares]);
        for &anchor in &anchor_squares {
            for &to in &reaches[WHITE_KING].leaps[anchor] {
                king_steps[anchor].push((least[to].1, to));
                let anchoring = group.iter().filter(|symmetry| images[symmetry.index()][to] == least[to].0);
                king_origins[anchor].extend(anchoring.map(|&symmetry| (symmetry, to)));
            }
            king_steps[anchor].sort_unstable();
        }
        let mut space = Space {
            ending: ending.clone(),
            board,
            group,
            images,
            reaches,
            inner,
            outer,
            strides,
            anchors,
            king_steps,
            king_origins,
            row_of_key: vec![NO_ROW; anchor_squares.len() * anchor_stride],
            rows: Vec::new(),
            diagram_rows: 0,
            passant: Vec::new(),
            passant_row: HashMap::new(),
            confinement: None,
            legal: OnceLock::new(),
            canonical: OnceLock::new(),
            lane_order: OnceLock::new(),
            bit_masks: OnceLock::new(),
            value_masks: OnceLock::new(),
        };
        for anchor in anchor_squares {
            let mut placement = [0; MAX_MEN];
            placement[WHITE_KING] = anchor;
            space.number_rows(&mut placement, 0, space.anchors[anchor].0);
        }
        space.diagram_rows = space.rows.len();
        space.add_passant_rows();
        space
    }

    /// The space of one of its slices. Every move that stays in the ending stays in it.
    pub(crate) fn confined(&self, slice: Slice) -> Space {
        let confinement = Confinement::new(self, slice);
        let mut renumbered = vec![NO_ROW; self.diagram_rows];
        for (row, &whole_row) in confinement.whole_rows.iter().enumerate() {
            renumbered[whole_row as usize] = row as u32;
        }
        let renumber = |&row: &u32| renumbered.get(row as usize).copied().unwrap_or(NO_ROW);
        let mut space = Space {
            ending: self.ending.clone(),
            images: self.images.clone(),
            reaches: self.reaches.clone(),
            outer: self.outer.clone(),
            anchors: self.anchors.clone(),
            king_steps: self.king_steps.clone(),
            king_origins: self.king_origins.clone(),
            row_of_key: self.row_of_key.iter().map(renumber).collect(),
            rows: confinement.whole_rows.iter().map(|&row| self.rows[row as usize]).collect(),
            diagram_rows: confinement.whole_rows.len(),
            passant: Vec::new(),
            passant_row: HashMap::new(),
            confinement: Some(confinement),
            legal: OnceLock::new(),
            canonical: OnceLock::new(),
            lane_order: OnceLock::new(),
            bit_masks: OnceLock::new(),
            value_masks: OnceLock::new(),
            ..*self
        };
        space.add_passant_rows();
        space
    }

    /// About how many bytes a [`Set`] takes, without laying the space out.
    pub fn set_bytes(ending: &Ending) -> f64 {
        let (board, men, inner) = (ending.board(), ending.men(), inner_slot(ending));
        let is_anchor =
            |&square: &Square| ending.group().iter().all(|symmetry| symmetry.apply(board, square) >= square);
        let mut cells = (0..board.squares()).filter(is_anchor).count() as f64;
        for (slot, piece) in men.iter().enumerate().skip(2) {
            let outer = Some(slot) != inner;
            let like = if outer { men[..=slot].iter().filter(|&other| other == piece).count() } else { 1 };
            let barred = if outer && piece.is_pawn() { 2 * board.files() } else { 0 };
            cells *= (board.squares() - barred) as f64 / like as f64;
        }
        cells * board.words() as f64 * 8.0
    }

    /// Places the outer men from the `placed`th on, in ascending order of their squares.
    fn number_rows(&mut self, placement: &mut Placement, placed: usize, key: usize) {
        let Some(&slot) = self.outer.get(placed) else {
            let mut sorted = *placement;
            self.sort_like_men(&mut sorted, self.inner);
            self.row_of_key[key] = if sorted == *placement {
                self.rows.push(Row { squares: placement.map(|square| square as u16), key: key as u32 });
                self.rows.len() as u32 - 1
            } else {
                self.row_of_key[self.key(&sorted, Symmetry::IDENTITY)]
            };
            return;
        };
        let pawn = self.ending.men()[slot].is_pawn();
        for square in 0..self.board.squares() {
            let taken =
                square == placement[WHITE_KING] || self.outer[..placed].iter().any(|&at| placement[at] == square);
            if !taken && (!pawn || self.ending.variant().holds_pawn(square)) {
                placement[slot] = square;
                self.number_rows(placement, placed + 1, key + square * self.strides[slot]);
            }
        }
    }

    fn add_passant_rows(&mut self) {
        let (men, variant, board) = (self.ending.men(), self.ending.variant(), self.board);
        let pawns = |colour| (2..men.len()).filter(move |&slot| men[slot].is_pawn() && men[slot].colour == colour);
        if !variant.double_step() || Colour::BOTH.iter().any(|&colour| pawns(colour).next().is_none()) {
            return;
        }
        for row in 0..self.diagram_rows {
            let placement = self.placement(row);
            let square = |slot| (Some(slot) != self.inner).then(|| placement[slot]);
            for (colour, stepped) in Colour::BOTH.into_iter().flat_map(|side| pawns(side).map(move |slot| (side, slot)))
            {
                let landed = |at: Option<Square>| at.is_none_or(|at| variant.own_rank(colour, at) == 3);
                let beside = |taker| match (square(stepped), square(taker)) {
                    (Some(one), Some(other)) => board.file(one).abs_diff(board.file(other)) == 1,
                    _ => true,
                };
                if landed(square(stepped)) && pawns(!colour).any(|taker| landed(square(taker)) && beside(taker)) {
                    let key = (row, square(stepped).unwrap_or(INNER_PAWN));
                    self.passant_row.insert(key, self.rows.len());
                    self.passant.push(key);
                    self.rows.push(self.rows[row]);
                }
            }
        }
    }

    /// Puts like men in ascending order, leaving out one slot.
    #[inline(always)]
    pub(super) fn sort_like_men(&self, placement: &mut Placement, except: Option<usize>) {
        let men = self.ending.men();
        for slot in (3..men.len()).filter(|&slot| Some(slot) != except) {
            let mut at = slot;
            while men[at - 1] == men[at] && placement[at - 1] > placement[at] {
                placement.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    /// The ending.
    #[inline(always)]
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The board.
    #[inline(always)]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The symmetries folded away.
    #[inline(always)]
    pub fn group(&self) -> &'static [Symmetry] {
        self.group
    }

    /// Each square's image under a symmetry of the group.
    #[inline(always)]
    pub fn images(&self, symmetry: Symmetry) -> &[Square] {
        &self.images[symmetry.index()]
    }

    /// How the man in a slot moves.
    #[inline(always)]
    pub fn reach(&self, slot: usize) -> &Reach {
        &self.reaches[slot]
    }

    /// The slot of the man whose square picks a row's cell. Bare kings have none.
    #[inline(always)]
    pub fn inner(&self) -> Option<usize> {
        self.inner
    }

    /// The slots of the men, other than White's king, whose squares pick the row.
    #[inline(always)]
    pub fn outer(&self) -> &[usize] {
        &self.outer
    }

    /// The squares of White's king and the outer men, which all the cells of a row share.
    #[inline(always)]
    pub(crate) fn fixed<const N: usize>(&self, placement: &Placement) -> Bits<N> {
        self.outer.iter().fold(Bits::one(placement[WHITE_KING]), |fixed, &slot| fixed | Bits::one(placement[slot]))
    }

    /// The cells in a row.
    #[inline(always)]
    pub fn cells(&self) -> usize {
        if self.inner.is_some() { self.board.squares() } else { 1 }
    }

    /// The elements in a row of a field.
    #[inline(always)]
    pub fn row_len<T: Lane>(&self) -> usize {
        self.cells() * T::width(self.board)
    }

    /// The number of rows, those for en passant included.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of rows without an en passant right. They come first.
    #[inline(always)]
    pub fn diagram_rows(&self) -> usize {
        self.diagram_rows
    }

    /// The squares of White's king and the outer men in a row. The other slots hold 0.
    #[inline(always)]
    pub fn placement(&self, row: usize) -> Placement {
        self.rows[row].squares.map(Square::from)
    }

    /// The squares of all the men, for a cell (counted through the whole space) and a lane.
    #[inline(always)]
    pub fn diagram(&self, cell: usize, lane: Square) -> Placement {
        let mut placement = self.placement(cell / self.cells());
        placement[self.inner.unwrap_or(BLACK_KING)] = cell % self.cells();
        placement[BLACK_KING] = lane;
        placement
    }

    /// The position in a cell and lane, if it is legal.
    pub fn position(&self, cell: usize, lane: Square, turn: Colour) -> crate::Result<Position> {
        let placement = self.diagram(cell, lane);
        let position = Position::of(&self.ending, &placement, turn)?;
        match self.stepped_pawn(cell / self.cells(), &placement) {
            Some(slot) => {
                let passed = self.board.step(placement[slot], (0, turn.forward()));
                position.with_en_passant(passed.unwrap_or(placement[slot]))
            }
            None => Ok(position),
        }
    }

    /// The cell of a placement, and the symmetry that takes the placement there.
    /// There is none if White's king and the outer men do not stand apart, on squares open to them.
    #[inline(always)]
    pub fn locate(&self, placement: &Placement) -> Option<(usize, Symmetry)> {
        let (row, cell, symmetry) = self.locate_in_row(placement)?;
        Some((row * self.cells() + cell, symmetry))
    }

    /// The same, as a row and the cell's place in it.
    #[inline(always)]
    pub(crate) fn locate_in_row(&self, placement: &Placement) -> Option<(usize, usize, Symmetry)> {
        let symmetry = self.anchors[placement[WHITE_KING]].1;
        let row = self.row_at(self.key(placement, symmetry))?;
        Some((row, self.inner.map_or(0, |slot| self.images(symmetry)[placement[slot]]), symmetry))
    }

    /// The cell and lane of a diagram, given a square for each slot.
    #[inline(always)]
    pub fn find(&self, squares: &[Square]) -> Option<(usize, Square)> {
        let placement = std::array::from_fn(|slot| squares.get(slot).copied().unwrap_or(0));
        let (cell, symmetry) = self.locate(&placement)?;
        Some((cell, self.images(symmetry)[placement[BLACK_KING]]))
    }

    /// The key of the row that holds a placement's image under a symmetry that anchors White's king.
    #[inline(always)]
    pub(crate) fn key(&self, placement: &Placement, symmetry: Symmetry) -> usize {
        let image = self.images(symmetry);
        let outer = self.outer.iter().map(|&slot| image[placement[slot]] * self.strides[slot]);
        self.anchors[placement[WHITE_KING]].0 + outer.sum::<usize>()
    }

    /// The symmetry through which a placement is read, given the square of White's king.
    #[inline(always)]
    pub(crate) fn anchoring(&self, king: Square) -> Symmetry {
        self.anchors[king].1
    }

    /// What a step of one square by a slot's man adds to a row's key. It is 0 for the inner man.
    #[inline(always)]
    pub(crate) fn stride(&self, slot: usize) -> usize {
        self.strides[slot]
    }

    #[inline(always)]
    pub(crate) fn king_steps(&self, anchor: Square) -> &[(Symmetry, Square)] {
        &self.king_steps[anchor]
    }

    #[inline(always)]
    pub(crate) fn king_origins(&self, anchor: Square) -> &[(Symmetry, Square)] {
        &self.king_origins[anchor]
    }

    #[inline(always)]
    pub(crate) fn row_at(&self, key: usize) -> Option<usize> {
        Some(self.row_of_key[key]).filter(|&row| row != NO_ROW).map(|row| row as usize)
    }

    /// Finds the row reached by moving one of a row's outer men to a square, unless that is taken.
    #[inline(always)]
    pub(crate) fn mover(&self, row: usize, slot: usize) -> impl Fn(Square) -> Option<usize> {
        let (Row { squares, key }, stride) = (self.rows[row], self.strides[slot]);
        let base = key as usize - usize::from(squares[slot]) * stride;
        #[inline(always)]
        move |to| self.row_at(base + to * stride)
    }

    /// The same for White's king, and the squares that one symmetry anchors.
    #[inline(always)]
    pub(crate) fn king_mover(&self, row: usize, symmetry: Symmetry) -> impl Fn(Square) -> Option<usize> {
        let Row { squares, key } = self.rows[row];
        let key = if symmetry == Symmetry::IDENTITY { key as usize } else { self.key(&self.placement(row), symmetry) };
        let base = key - self.anchors[usize::from(squares[WHITE_KING])].0;
        #[inline(always)]
        move |to| self.row_at(base + self.anchors[to].0)
    }

    /// The row with the same diagrams and no en passant right.
    #[inline(always)]
    pub fn plain_row(&self, row: usize) -> usize {
        row.checked_sub(self.diagram_rows).map_or(row, |extra| self.passant[extra].0)
    }

    /// The row that a double step to a square (or [`INNER_PAWN`]) leads to, given the plain one.
    #[inline]
    pub(crate) fn after_double_step(&self, row: usize, pawn: Square) -> usize {
        if self.passant.is_empty() { row } else { self.passant_row.get(&(row, pawn)).copied().unwrap_or(row) }
    }

    /// In an en passant row, the slot of the pawn that has just stepped twice.
    #[inline(always)]
    pub(crate) fn stepped_pawn(&self, row: usize, placement: &Placement) -> Option<usize> {
        match self.passant[row.checked_sub(self.diagram_rows)?].1 {
            INNER_PAWN => self.inner,
            square => self.outer.iter().copied().find(|&slot| placement[slot] == square),
        }
    }
}

/// The inner man: not a pawn, without like men, with the fewest lines to ride, and the last such.
/// Table files depend on this choice.
pub(crate) fn inner_slot(ending: &Ending) -> Option<usize> {
    let men = ending.men();
    let like = |slot: usize| men.iter().filter(|&&other| other == men[slot]).count();
    (2..men.len()).rev().min_by_key(|&slot| (men[slot].is_pawn(), like(slot), ending.man(slot).rides().len()))
}
