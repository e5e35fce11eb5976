//! What one side's captures and promotions are worth, a row at a time.

use std::sync::Arc;

use super::conversions::{Change, changes};
use crate::{
    BLACK_KING, Bits, Colour, Ending, Placement, Result, Space, Square, Symmetry, WHITE_KING,
    table::{Line, Pages, Worth},
    vector::vectorised,
    with_bits,
};

/// Gives what entering an ending is worth to the mover, unless no position in hand can enter it.
pub(super) type Target<'a, T> = &'a mut dyn FnMut(&Ending) -> Result<Option<Arc<Pages<T>>>>;

/// Rows of one class read the same rows of other endings: their squares of White's king are alike without pawns.
pub(super) fn king_class(space: &Space, row: usize) -> Option<Square> {
    let board = space.board();
    let king = space.placement(row)[WHITE_KING];
    Symmetry::group(board, false).iter().map(|symmetry| symmetry.apply(board, king)).min()
}

/// One way of changing the men, with what lies beyond it.
struct Exchange {
    change: Change,
    /// The slots of the men that can make it.
    movers: Vec<usize>,
    /// The place in [`Exchanges::targets`] of the new ending.
    target: usize,
    /// The inner man's slot in the new ending, unless he is the victim.
    inner: Option<usize>,
}

impl Exchange {
    /// Squares by the slots of the new ending.
    #[inline(always)]
    fn renumbered(&self, squares: &Placement) -> Placement {
        let mut renumbered = *squares;
        for (square, &slot) in renumbered.iter_mut().zip(&self.change.slots) {
            *square = squares[slot];
        }
        renumbered
    }
}

/// One side's conversions, with the endings that they lead to.
pub(super) struct Exchanges<'a, T> {
    space: &'a Space,
    mover: Colour,
    exchanges: Vec<Exchange>,
    targets: Vec<Arc<Pages<T>>>,
}

/// The row in hand.
#[derive(Clone, Copy)]
struct Row<const N: usize> {
    number: usize,
    placement: Placement,
    inner: usize,
    /// The squares of White's king and the outer men.
    fixed: Bits<N>,
    /// The squares of the inner man.
    cells: Bits<N>,
}

impl<const N: usize> Row<N> {
    /// The squares of all the men but Black's king, in one cell.
    #[inline(always)]
    fn placement_in(&self, cell: Square) -> Placement {
        let mut placement = self.placement;
        placement[self.inner] = cell;
        placement
    }

    /// The same as a set.
    #[inline(always)]
    fn occupied_in(&self, cell: Square) -> Bits<N> {
        self.fixed | Bits::one(cell)
    }
}

/// An exchange in which the man in one slot takes the man in another.
#[derive(Clone, Copy)]
struct Capture<'a> {
    exchange: &'a Exchange,
    slot: usize,
    victim: usize,
}

impl<'a, T: Worth> Exchanges<'a, T> {
    /// `target` gives what entering an ending is worth to the mover, unless the space's positions cannot enter it.
    pub fn new(
        space: &'a Space,
        mover: Colour,
        mut target: impl FnMut(&Ending) -> Result<Option<Arc<Pages<T>>>>,
    ) -> Result<Self> {
        let men = space.ending().men();
        let mut all = Exchanges { space, mover, exchanges: Vec::new(), targets: Vec::new() };
        let mut changes = changes(space.ending(), mover);
        for ending in space.ending().conversions(mover) {
            let Some(pages) = target(&ending)? else { continue };
            for change in changes.extract_if(.., |change| change.ending == ending) {
                let movers = match change.promotion {
                    Some((pawn, _)) => vec![pawn],
                    None => (0..men.len()).filter(|&slot| men[slot].colour == mover).collect(),
                };
                let inner = (0..ending.men().len()).find(|&slot| Some(change.slots[slot]) == space.inner());
                all.exchanges.push(Exchange { change, movers, target: all.targets.len(), inner });
            }
            all.targets.push(pages);
        }
        Ok(all)
    }

    /// Lets go of the rows that have been read, if they take more than so many bytes.
    pub fn trim(&mut self, bytes: usize) {
        if self.targets.iter().map(|pages| pages.held()).sum::<usize>() > bytes {
            self.targets.iter_mut().filter_map(Arc::get_mut).for_each(Pages::forget);
        }
    }

    /// Joins the worth of each position's best conversion into a row's worths.
    /// The result is meaningful only where the position is legal.
    pub fn join_best(&self, number: usize, out: &mut [T]) -> Result<()> {
        if self.exchanges.is_empty() {
            return Ok(());
        }
        with_bits!(self.space.board(), N => vectorised(
            #[inline(always)]
            || self.join_all::<N>(number, out),
        ))
    }

    #[inline(always)]
    fn join_all<const N: usize>(&self, number: usize, out: &mut [T]) -> Result<()> {
        let space = self.space;
        let Some(inner) = space.inner() else { return Ok(()) };
        let placement = space.placement(number);
        let fixed = space.fixed::<N>(&placement);
        let free = space.free_cells(fixed);
        let cells = space.open_cells(number).map_or(free, |open| open & free);
        let row = Row { number, placement, inner, fixed, cells };
        for exchange in &self.exchanges {
            for &slot in &exchange.movers {
                match exchange.change.victim {
                    None => self.promote(exchange, &row, slot, out)?,
                    Some(victim) if slot == BLACK_KING => self.capture_by_lane_king(exchange, &row, victim, out)?,
                    Some(victim) => self.capture(Capture { exchange, slot, victim }, &row, out)?,
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ahead(&self, square: Square) -> Square {
        square.wrapping_add_signed(self.mover.forward() * self.space.board().files() as isize)
    }

    #[inline(always)]
    fn promote<const N: usize>(&self, exchange: &Exchange, row: &Row<N>, slot: usize, out: &mut [T]) -> Result<()> {
        let variant = self.space.ending().variant();
        if slot != row.inner {
            let mut after = row.placement;
            after[slot] = self.ahead(after[slot]);
            if variant.holds_pawn(after[slot]) || row.fixed.has(after[slot]) {
                return Ok(());
            }
            return self.enter_all(exchange, &after, Bits::EMPTY, row.cells - Bits::one(after[slot]), out);
        }
        for cell in row.cells.squares() {
            let mut after = row.placement_in(cell);
            after[slot] = self.ahead(after[slot]);
            if !variant.holds_pawn(after[slot]) && !row.occupied_in(cell).has(after[slot]) {
                self.enter::<N>(exchange, &after, Bits::EMPTY, cell, out)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn capture<const N: usize>(&self, capture: Capture, row: &Row<N>, out: &mut [T]) -> Result<()> {
        let Capture { exchange, slot, victim } = capture;
        let men = self.space.ending().men();
        let reach = self.space.reach(slot);
        let is_pawn = men[slot].is_pawn();
        // The cells in which the one man may attack the other. All but pawns attack the same way back.
        let attacking = if slot == row.inner {
            if is_pawn { row.cells } else { reach.span(row.placement[victim]) }
        } else if victim == row.inner {
            reach.span(row.placement[slot])
        } else {
            self.capture_outer(capture, row, out)?
        };
        for cell in (attacking & row.cells).squares() {
            let mut after = row.placement_in(cell);
            let from = after[slot];
            after[slot] = after[victim];
            let promotes = is_pawn && !self.space.ending().variant().holds_pawn(after[slot]);
            if promotes == exchange.change.promotion.is_some()
                && let Some(blocked) = reach.blockable(from, after[slot], row.occupied_in(cell))
            {
                self.enter(exchange, &after, blocked, cell, out)?;
            }
        }
        if is_pawn && men[victim].is_pawn() && row.number >= self.space.diagram_rows() {
            self.capture_en_passant(capture, row, out)?;
        }
        Ok(())
    }

    /// One outer man takes another, in all the cells where the inner man cannot be in the way. Gives the other cells.
    #[inline(always)]
    fn capture_outer<const N: usize>(&self, capture: Capture, row: &Row<N>, out: &mut [T]) -> Result<Bits<N>> {
        let Capture { exchange, slot, victim } = capture;
        let ending = self.space.ending();
        let reach = self.space.reach(slot);
        let from = row.placement[slot];
        let to = row.placement[victim];
        let Some(blocked) = reach.blockable(from, to, row.fixed) else { return Ok(Bits::EMPTY) };
        let promotes = ending.men()[slot].is_pawn() && !ending.variant().holds_pawn(to);
        if promotes != exchange.change.promotion.is_some() {
            return Ok(Bits::EMPTY);
        }
        let near = if reach.ride_offsets.is_empty() { Bits::EMPTY } else { reach.span(from) & reach.span(to) };
        let mut after = row.placement;
        after[slot] = to;
        self.enter_all(exchange, &after, blocked, row.cells - near, out)?;
        Ok(near)
    }

    fn capture_en_passant<const N: usize>(&self, capture: Capture, row: &Row<N>, out: &mut [T]) -> Result<()> {
        let Capture { exchange, slot, victim } = capture;
        for cell in row.cells.squares() {
            let mut after = row.placement_in(cell);
            let passed = self.ahead(after[victim]);
            if self.space.stepped_pawn(row.number, &after) == Some(victim)
                && self.space.reach(slot).span::<N>(after[slot]).has(passed)
                && !row.occupied_in(cell).has(passed)
            {
                after[slot] = passed;
                self.enter::<N>(exchange, &after, Bits::EMPTY, cell, out)?;
            }
        }
        Ok(())
    }

    /// Black's king ends on his victim's square, so one lane's worth goes to all the lanes beside it.
    #[inline(always)]
    fn capture_by_lane_king<const N: usize>(
        &self,
        exchange: &Exchange,
        row: &Row<N>,
        victim: usize,
        out: &mut [T],
    ) -> Result<()> {
        let line = self.line(exchange, &row.placement)?;
        let king = self.space.reach(BLACK_KING);
        let square = row.placement[victim];
        if line.straight_row().is_some_and(|worths| T::spread_row(worths, square, king.span::<N>(square), out)) {
            return Ok(());
        }
        for cell in row.cells.squares() {
            let square = if victim == row.inner { cell } else { square };
            if let Some(landing) = line.at(cell)? {
                T::spread(self.space, landing, line.lane(square), king.span::<N>(square), cell, out);
            }
        }
        Ok(())
    }

    /// Where the cells of a row land, given the other men's squares after the move.
    #[inline(always)]
    fn line(&self, exchange: &Exchange, after: &Placement) -> Result<Line<'_, T>> {
        self.targets[exchange.target].line(exchange.renumbered(after), exchange.inner)
    }

    /// [`Exchanges::enter`] for several cells, where the inner man neither moves nor is taken.
    #[inline(always)]
    fn enter_all<const N: usize>(
        &self,
        exchange: &Exchange,
        after: &Placement,
        blocked: Bits<N>,
        cells: Bits<N>,
        out: &mut [T],
    ) -> Result<()> {
        let line = self.line(exchange, after)?;
        if line.straight_row().is_some_and(|worths| T::join_row(worths, cells, blocked, out)) {
            return Ok(());
        }
        for cell in cells.squares() {
            if let Some(landing) = line.at(cell)? {
                T::join_cell(self.targets[exchange.target].space(), landing, blocked, cell, out);
            }
        }
        Ok(())
    }

    /// Joins a move's worth into every lane of a cell but those in which Black's king blocks it.
    #[inline(always)]
    fn enter<const N: usize>(
        &self,
        exchange: &Exchange,
        after: &Placement,
        blocked: Bits<N>,
        cell: usize,
        out: &mut [T],
    ) -> Result<()> {
        let pages = &self.targets[exchange.target];
        if let Some(landing) = pages.find(&exchange.renumbered(after))? {
            T::join_cell(pages.space(), landing, blocked, cell, out);
        }
        Ok(())
    }
}
