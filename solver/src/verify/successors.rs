//! The tables that an ending's moves lead into.

use std::sync::Arc;

use super::rules::Change;
use crate::{
    BLACK_KING, Colour, Ending, Error, Field, Piece, Placement, Result, Scoring, Space, Square, Symmetry, Table,
    Tablebase, Value,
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
pub(super) struct Successor {
    route: Route,
    table: Arc<Table>,
    values: Option<Arc<Field<u16>>>,
}

impl Successor {
    /// The raw values of a diagram with Black's king on each square, and, if the table holds an
    /// image of the diagram, where in them each square is.
    pub fn cell(&self, after: Placement) -> Result<(&[u16], Option<&[Square]>)> {
        let space = self.table.space();
        let (cell, symmetry) = space.locate(&self.route.slots.map(|slot| after[slot])).ok_or_else(|| self.gap())?;
        let (values, squares) = (self.values.as_ref().expect("a busy route"), space.board().squares());
        Ok((&values[cell * squares..][..squares], (symmetry != Symmetry::IDENTITY).then(|| space.images(symmetry))))
    }

    /// The value of one diagram, with no en passant right.
    pub fn value(&self, after: Placement) -> Result<Value> {
        if self.values.is_none() {
            return self.table.get(&self.route.slots.map(|slot| after[slot]), !self.route.mover);
        }
        let ((values, lanes), king) = (self.cell(after)?, after[BLACK_KING]);
        Ok(Value(values[lanes.map_or(king, |lanes| lanes[king])]))
    }

    fn gap(&self) -> Error {
        Error::Damaged { path: self.table.path().into(), problem: "its layout leaves out a diagram".into() }
    }
}

/// All that checking the positions with one side to move has to look up.
pub(super) struct Successors(Vec<Successor>);

impl Successors {
    /// About the most bytes that [`Successors::load`] holds.
    pub fn bytes(ending: &Ending, turn: Colour) -> Result<f64> {
        let board = ending.board();
        let side = |ending| Space::set_bytes(ending) * 2.0 * board.squares() as f64 / (8 * board.words()) as f64;
        let routes = routes(ending, turn)?;
        let mut held: Vec<&Ending> = Vec::new();
        for route in routes.iter().filter(|route| route.busy) {
            if !held.contains(&&route.ending) {
                held.push(&route.ending);
            }
        }
        // A table stored in the other colours is in memory twice while it is turned round.
        let turned = held.iter().filter(|ending| !ending.is_stored()).map(|ending| side(ending)).fold(0.0, f64::max);
        Ok(held.into_iter().map(side).sum::<f64>() + turned)
    }

    pub fn load(tables: &Tablebase, ending: &Ending, scoring: Scoring, turn: Colour) -> Result<Successors> {
        let mut all: Vec<Successor> = Vec::new();
        for route in routes(ending, turn)? {
            let table = tables.table(&route.ending, scoring)?;
            let alike = all.iter().find(|known| known.route.mover == route.mover && known.route.ending == route.ending);
            let values = match alike {
                Some(known) => known.values.clone(),
                None if route.busy => Some(Arc::new(table.load(!route.mover)?)),
                None => None,
            };
            all.push(Successor { route, table, values });
        }
        Ok(Successors(all))
    }

    /// Where a side's move leads.
    pub fn after(&self, mover: Colour, change: Change) -> &Successor {
        let found = self.0.iter().find(|known| known.route.mover == mover && known.route.change == change);
        found.expect("every change has a route")
    }
}
