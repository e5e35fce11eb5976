//! The tables that an ending's moves lead into.

use std::sync::Arc;

use super::rules::Change;
use crate::{
    BLACK_KING, Colour, Ending, Error, Piece, Placement, Result, Scoring, Space, Square, Symmetry, Table, Tablebase,
    Value, table::Pages,
};

/// Where one side's moves with one change of men lead.
struct Route {
    mover: Colour,
    change: Change,
    ending: Ending,
    /// For each slot of that ending, the man's slot before the move.
    slots: Placement,
    /// Whether enough positions take this route to hold its values in memory.
    busy: bool,
}

/// Every route from an ending, for checking the positions with one side to move.
fn routes(ending: &Ending, turn: Colour) -> Result<Vec<Route>> {
    let (men, variant) = (ending.men(), ending.variant());
    let pawns = |colour| (0..men.len()).filter(move |&slot| men[slot] == Piece { colour, letter: 'P' });
    let mut routes = Vec::new();
    for mover in [turn, !turn] {
        let prey = (0..men.len()).filter(|&slot| men[slot].colour != mover && !men[slot].is_king());
        for captured in prey.map(Some).chain([None]).rev() {
            let takes_pawn = captured.is_some_and(|slot| men[slot].is_pawn());
            let promotions = pawns(mover).flat_map(|pawn| variant.promotions().iter().map(move |&to| (pawn, to)));
            let en_passant = takes_pawn && variant.double_step() && pawns(mover).next().is_some();
            // No pawn stands on the rank where another promotes.
            for promoted in [None].into_iter().chain(promotions.filter(|_| !takes_pawn).map(Some)) {
                let change = Change { captured, promoted };
                let (ending, slots) = changed(ending, change)?;
                routes.push(Route { mover, change, ending, slots, busy: mover == turn || en_passant });
            }
        }
    }
    Ok(routes)
}

/// The ending after a change, and each of its men's slots before.
fn changed(ending: &Ending, change: Change) -> Result<(Ending, Placement)> {
    let mut men: Vec<Option<Piece>> = ending.men().iter().copied().map(Some).collect();
    if let Some((pawn, letter)) = change.promoted {
        men[pawn] = men[pawn].map(|piece| Piece { letter, ..piece });
    }
    if let Some(captured) = change.captured {
        men[captured] = None;
    }
    let after = Ending::new(ending.variant().clone(), men.iter().flatten().copied())?;
    let mut slots = Placement::default();
    for (slot, &piece) in slots.iter_mut().zip(after.men()) {
        *slot = men.iter().position(|&man| man == Some(piece)).expect("the same men in another order");
        men[*slot] = None;
    }
    Ok((after, slots))
}

/// The values of the positions that one route leads to.
#[derive(Clone, Copy)]
pub(super) struct Successor<'a> {
    link: &'a Link,
    pages: Option<&'a Pages<u16>>,
}

struct Link {
    route: Route,
    table: Arc<Table>,
    /// The place of its values in [`Successors::pages`], if the route is busy.
    pages: Option<usize>,
}

impl<'a> Successor<'a> {
    /// The raw values of a diagram with Black's king on each square, and, if the table holds an
    /// image of the diagram, where in them each square is.
    #[inline(always)]
    pub fn cell(self, after: Placement) -> Result<(&'a [u16], Option<&'a [Square]>)> {
        let pages = self.pages.expect("a busy route");
        let mut renumbered = after;
        renumbered.iter_mut().zip(&self.link.route.slots).for_each(|(square, &slot)| *square = after[slot]);
        let found = pages.find(&renumbered)?.ok_or_else(|| self.gap())?;
        let squares = pages.space().board().squares();
        let lanes = (found.symmetry != Symmetry::IDENTITY).then(|| pages.space().images(found.symmetry));
        Ok((&found.row[found.cell * squares..][..squares], lanes))
    }

    /// The value of one diagram, with no en passant right.
    pub fn value(self, after: Placement) -> Result<Value> {
        let Link { route, table, .. } = self.link;
        if self.pages.is_none() {
            return table.get(&route.slots.map(|slot| after[slot]), !route.mover);
        }
        let ((values, lanes), king) = (self.cell(after)?, after[BLACK_KING]);
        Ok(Value(values[lanes.map_or(king, |lanes| lanes[king])]))
    }

    fn gap(self) -> Error {
        Error::Damaged { path: self.link.table.path().into(), problem: "its layout leaves out a diagram".into() }
    }
}

/// All that checking the positions with one side to move has to look up.
pub(super) struct Successors {
    links: Vec<Link>,
    pages: Vec<Pages<u16>>,
}

/// About how many bytes the values of one side's successors take.
pub(super) struct Footprint {
    /// Those whose rows can be let go and read again.
    pub paged: f64,
    /// Those of tables that are stored in the other colours, which stay.
    pub fixed: f64,
}

impl Successors {
    pub fn footprint(ending: &Ending, turn: Colour) -> Result<Footprint> {
        let board = ending.board();
        let side = |ending| Space::set_bytes(ending) * 2.0 * board.squares() as f64 / (8 * board.words()) as f64;
        let routes = routes(ending, turn)?;
        let mut held: Vec<&Ending> = Vec::new();
        for route in routes.iter().filter(|route| route.busy) {
            if !held.contains(&&route.ending) {
                held.push(&route.ending);
            }
        }
        let fixed = held.iter().filter(|ending| !ending.is_stored()).map(|ending| side(ending)).sum();
        Ok(Footprint { paged: held.into_iter().map(side).sum(), fixed })
    }

    pub fn open(tables: &Tablebase, ending: &Ending, scoring: Scoring, turn: Colour) -> Result<Successors> {
        let mut all = Successors { links: Vec::new(), pages: Vec::new() };
        for route in routes(ending, turn)? {
            let table = tables.table(&route.ending, scoring)?;
            let is_alike = |known: &&Link| known.route.mover == route.mover && known.route.ending == route.ending;
            let pages = match all.links.iter().find(is_alike) {
                Some(known) => known.pages,
                None if route.busy => {
                    let stored = tables.stored_table(&route.ending, scoring)?;
                    all.pages.push(match route.ending.is_stored() {
                        true => Pages::of_values(stored, !route.mover),
                        false => Pages::of_values(stored, route.mover).swapped(),
                    });
                    Some(all.pages.len() - 1)
                }
                None => None,
            };
            all.links.push(Link { route, table, pages });
        }
        Ok(all)
    }

    /// Lets go of the rows that have been read, if they take more than so many bytes.
    pub fn trim(&mut self, bytes: f64) {
        if self.pages.iter().map(Pages::held).sum::<usize>() as f64 > bytes {
            self.pages.iter_mut().for_each(Pages::forget);
        }
    }

    /// Where a side's move leads.
    #[inline(always)]
    pub fn after(&self, mover: Colour, change: Change) -> Successor<'_> {
        let found = self.links.iter().find(|known| known.route.mover == mover && known.route.change == change);
        let link = found.expect("every change has a route");
        Successor { link, pages: link.pages.map(|place| &self.pages[place]) }
    }
}
