//! An ending's rows, read from its files when they are first asked for.
//!
//! A slice's conversions enter few rows of a large ending, and near ones in turn, so little of it is ever in memory.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Detail, Table, Worth, block::Block, swap::Swap};
use crate::{
    BLACK_KING, Bits, Colour, Placement, Result, Space, Square, Symmetry, WHITE_KING, vector::vectorised, with_bits,
};

/// Writes one row of a block, given its place there, and says whether the block has that row.
type Reader<T> = fn(&Block, &Space, usize, &mut [T]) -> bool;

/// The rows of one ending with one side to move. Those that none of its files has read as illegal.
pub(crate) struct Pages<T> {
    space: Arc<Space>,
    origin: Origin<T>,
    /// Those that have been read. One that no file has is empty.
    rows: Vec<OnceLock<Box<[T]>>>,
    blank: Vec<T>,
    held: AtomicUsize,
}

enum Origin<T> {
    /// A whole table, or any number of slices.
    Files { tables: Vec<Arc<Table>>, turn: Colour, detail: Detail, reader: Reader<T> },
    /// The ending with the colours the other way round.
    Swapped(Box<Pages<T>>, Swap),
}

/// Where a placement is stored.
#[derive(Clone, Copy)]
pub(crate) struct Landing<'a, T> {
    pub row: &'a [T],
    /// The cells in each plane of the row.
    pub cells: usize,
    pub cell: usize,
    /// What takes the placement's lanes to the cell's.
    pub symmetry: Symmetry,
}

/// Where the placements are stored that differ in one man's square alone. He is not a king.
pub(crate) struct Line<'a, T> {
    pages: &'a Pages<T>,
    symmetry: Symmetry,
    image: &'a [Square],
    course: Course<'a, T>,
}

enum Course<'a, T> {
    /// He has left the board.
    OneCell(Landing<'a, T>),
    /// He is the inner man.
    OneRow(Landing<'a, T>),
    /// His square's image, times the stride, completes the row's key.
    ManyRows { key: usize, stride: usize, cell: usize },
    /// The other men do not stand apart.
    Nowhere,
}

impl<'a, T: Worth> Line<'a, T> {
    /// The placement with the man on a square, if the men stand apart on squares open to them.
    #[inline(always)]
    pub fn at(&self, square: Square) -> Result<Option<Landing<'a, T>>> {
        Ok(match self.course {
            Course::OneCell(landing) => Some(landing),
            Course::OneRow(landing) => Some(Landing { cell: self.image[square], ..landing }),
            Course::ManyRows { key, stride, cell } => {
                match self.pages.space.row_at(key + self.image[square] * stride) {
                    Some(row) => Some(self.pages.landing(row, cell, self.symmetry)?),
                    None => None,
                }
            }
            Course::Nowhere => None,
        })
    }

    /// The row, if the man's square is the cell and no symmetry comes between.
    #[inline(always)]
    pub fn straight_row(&self) -> Option<&'a [T]> {
        match self.course {
            Course::OneRow(landing) if self.symmetry == Symmetry::IDENTITY => Some(landing.row),
            _ => None,
        }
    }

    /// The lane in which Black's king is stored, given his square.
    #[inline(always)]
    pub fn lane(&self, king: Square) -> Square {
        self.image[king]
    }
}

impl Pages<u16> {
    /// The raw values of a table that has its own file.
    pub fn of_values(table: Arc<Table>, turn: Colour) -> Pages<u16> {
        let space = table.space().clone();
        Pages::new(space, Origin::Files { tables: vec![table], turn, detail: Detail::Depths, reader: Block::values })
    }
}

impl<T: Worth> Pages<T> {
    /// The worth of entering each position of some files of one ending. There is at least one.
    pub fn of_worths(tables: Vec<Arc<Table>>, turn: Colour) -> Pages<T> {
        let space = tables[0].space().clone();
        Pages::new(space, Origin::Files { tables, turn, detail: T::DETAIL, reader: T::read })
    }

    /// The same positions with the colours exchanged, and so with the other side to move.
    pub fn swapped(self) -> Pages<T> {
        let ending = self.space.ending().swapped();
        Pages::new(Arc::new(Space::new(&ending)), Origin::Swapped(Box::new(self), Swap::new(&ending)))
    }

    fn new(space: Arc<Space>, origin: Origin<T>) -> Pages<T> {
        let rows = (0..space.diagram_rows()).map(|_| OnceLock::new()).collect();
        let blank = vec![T::default(); T::PLANES * space.row_len::<T>()];
        Pages { space, origin, rows, blank, held: AtomicUsize::new(0) }
    }

    #[inline(always)]
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The bytes that [`Pages::forget`] would free.
    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// Drops the rows that have been read. The stored side of a swapped ending stays, since every row reads all over it.
    pub fn forget(&mut self) {
        self.rows.fill_with(OnceLock::new);
        self.held = AtomicUsize::new(0);
    }

    /// The row and cell of a placement, if its men stand apart on squares open to them.
    #[inline(always)]
    pub fn find(&self, placement: &Placement) -> Result<Option<Landing<'_, T>>> {
        let Some((row, cell, symmetry)) = self.space.locate_in_row(placement) else { return Ok(None) };
        self.landing(row, cell, symmetry).map(Some)
    }

    /// The placements in which the man in a slot, if there is one, stands anywhere.
    #[inline(always)]
    pub fn line(&self, mut placement: Placement, slot: Option<usize>) -> Result<Line<'_, T>> {
        let space = &*self.space;
        let symmetry = space.anchoring(placement[WHITE_KING]);
        let image = space.images(symmetry);
        if let Some(slot) = slot {
            placement[slot] = 0;
        }
        let course = match slot {
            None => self.find(&placement)?.map_or(Course::Nowhere, Course::OneCell),
            _ if slot == space.inner() => self.find(&placement)?.map_or(Course::Nowhere, Course::OneRow),
            Some(slot) => Course::ManyRows {
                key: space.key(&placement, symmetry) - image[0] * space.stride(slot),
                stride: space.stride(slot),
                cell: space.inner().map_or(0, |inner| image[placement[inner]]),
            },
        };
        Ok(Line { pages: self, symmetry, image, course })
    }

    #[inline(always)]
    fn landing(&self, row: usize, cell: usize, symmetry: Symmetry) -> Result<Landing<'_, T>> {
        let row = match self.rows[row].get() {
            Some(lanes) => lanes,
            None => self.load(row)?,
        };
        let row = if row.is_empty() { &self.blank[..] } else { row };
        Ok(Landing { row, cells: self.space.cells(), cell, symmetry })
    }

    /// Two threads may read the same row at once. That is cheaper than making one wait.
    #[cold]
    fn load(&self, row: usize) -> Result<&[T]> {
        let mut lanes = self.blank.clone();
        match &self.origin {
            Origin::Files { tables, turn, detail, reader } => {
                let block_rows = tables[0].block_rows();
                let first = row - row % block_rows;
                let block = Table::joined_block(tables, *turn, row / block_rows, *detail)?;
                for place in 0..block_rows.min(self.rows.len() - first) {
                    let is_held = reader(&block, &self.space, place, &mut lanes);
                    self.keep(first + place, if is_held { &lanes } else { &[] });
                }
            }
            Origin::Swapped(stored, swap) => {
                with_bits!(self.space.board(), N => vectorised(
                    #[inline(always)]
                    || self.gather::<N>(stored, swap, row, &mut lanes),
                ))?;
                self.keep(row, &lanes);
            }
        }
        Ok(self.rows[row].get().expect("just kept"))
    }

    fn keep(&self, row: usize, lanes: &[T]) {
        if self.rows[row].set(lanes.into()).is_ok() {
            self.held.fetch_add(size_of_val(lanes), Relaxed);
        }
    }

    /// Puts a row together from the ending in the other colours, where the two kings have changed places.
    #[inline(always)]
    fn gather<const N: usize>(&self, stored: &Pages<T>, swap: &Swap, row: usize, out: &mut [T]) -> Result<()> {
        let space = &*self.space;
        let Some(inner) = space.inner() else { unreachable!("bare kings are stored as they are") };
        let mut diagram = space.placement(row);
        let fixed = space.fixed::<N>(&diagram);
        let varying = swap.slots[..space.ending().men().len()].iter().position(|&slot| slot == inner);
        for lane in (Bits::<N>::below(space.board().squares()) - fixed).squares() {
            diagram[BLACK_KING] = lane;
            let swapped = swap.apply(&diagram);
            let line = stored.line(swapped, varying)?;
            let king = line.lane(swapped[BLACK_KING]);
            for cell in space.free_cells(fixed).squares() {
                if let Some(landing) = line.at(swap.squares[cell])? {
                    T::spread(space, landing, king, Bits::<N>::one(lane), cell, out);
                }
            }
        }
        Ok(())
    }
}
