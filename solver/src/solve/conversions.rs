//! Captures and promotions: the moves that leave an ending for another table.

use std::{collections::HashMap, sync::Arc};

use crate::{
    BLACK_KING, Bits, Colour, Ending, Field, Lane, MAX_MEN, Metric, Piece, Placement, Result, Space, Square, Table,
    Value,
};

/// One way of changing the men.
pub(crate) struct Change {
    pub victim: Option<usize>,
    /// The pawn's slot, and what it becomes.
    pub promotion: Option<(usize, char)>,
    pub ending: Ending,
    /// For each slot of the new ending, the slot that its man had.
    pub slots: [usize; MAX_MEN],
}

pub(crate) fn changes(ending: &Ending, mover: Colour) -> Vec<Change> {
    let men = ending.men();
    let slots = |colour| (2..men.len()).filter(move |&slot| men[slot].colour == colour);
    let letters = ending.variant().promotions();
    let pawns = slots(mover).filter(|&slot| men[slot].is_pawn());
    let promotions = pawns.flat_map(|slot| letters.iter().map(move |&letter| Some((slot, letter))));
    let mut changes = Vec::new();
    for promotion in promotions.chain([None]) {
        for victim in slots(!mover).map(Some).chain([None]) {
            let takes_pawn = victim.is_some_and(|slot| men[slot].is_pawn());
            if (promotion.is_some() && !takes_pawn) || (promotion.is_none() && victim.is_some()) {
                let after = |slot: usize| match promotion {
                    Some((pawn, letter)) if pawn == slot => Piece { colour: mover, letter },
                    _ => men[slot],
                };
                let mut kept: Vec<usize> = (0..men.len()).filter(|&slot| Some(slot) != victim).collect();
                kept[2..].sort_by_key(|&slot| after(slot).order());
                changes.push(Change {
                    victim,
                    promotion,
                    ending: ending.with_men(kept.iter().map(|&slot| after(slot))),
                    slots: std::array::from_fn(|slot| kept.get(slot).copied().unwrap_or(0)),
                });
            }
        }
    }
    changes
}

impl Ending {
    /// The endings that one side's next move can turn this one into, each once.
    pub fn conversions(&self, mover: Colour) -> Vec<Ending> {
        let mut endings = Vec::new();
        for change in changes(self, mover) {
            if !endings.contains(&change.ending) {
                endings.push(change.ending);
            }
        }
        endings
    }
}

struct Conversion {
    slots: [usize; MAX_MEN],
    space: Arc<Space>,
    /// What reaching each diagram of the new ending is worth to the mover.
    worth: Arc<Field<u16>>,
}

/// One side's conversions, with the tables that they lead to in memory.
pub(super) struct Conversions<'a> {
    space: &'a Space,
    mover: Colour,
    /// By the slot captured and the slot promoted, where 0 is none.
    kinds: [[Vec<Conversion>; MAX_MEN]; MAX_MEN],
}

impl<'a> Conversions<'a> {
    pub fn load(
        space: &'a Space,
        mover: Colour,
        metric: Metric,
        table: &dyn Fn(&Ending) -> Result<Arc<Table>>,
    ) -> Result<Self> {
        let mut conversions = Conversions { space, mover, kinds: Default::default() };
        let mut loaded: HashMap<String, Arc<Field<u16>>> = HashMap::new();
        for change in changes(space.ending(), mover) {
            let (table, name) = (table(&change.ending)?, change.ending.to_string());
            if !loaded.contains_key(&name) {
                let mut worth = table.load(!mover)?;
                worth.update(
                    #[inline(always)]
                    |_, lanes| lanes.iter_mut().for_each(|lane| *lane = Value(*lane).before(metric != Metric::Dtm).0),
                );
                loaded.insert(name.clone(), Arc::new(worth));
            }
            let conversion =
                Conversion { slots: change.slots, space: table.space().clone(), worth: loaded[&name].clone() };
            conversions.kinds[change.victim.unwrap_or(0)][change.promotion.map_or(0, |(slot, _)| slot)]
                .push(conversion);
        }
        Ok(conversions)
    }

    /// Whether the side has any conversion at all.
    pub fn exist(&self) -> bool {
        self.kinds.iter().flatten().any(|kind| !kind.is_empty())
    }

    /// Writes the value of each position's best conversion, or zero if it has none.
    /// The result is meaningful only where the position is legal.
    #[inline(always)]
    pub fn best<const N: usize>(&self, row: usize, out: &mut [u16], spare: &mut [u16]) {
        let (space, mover) = (self.space, self.mover);
        let (men, variant, board) = (space.ending().men(), space.ending().variant(), space.board());
        let squares = board.squares();
        let victims: Vec<usize> = (2..men.len()).filter(|&slot| men[slot].colour != mover).collect();
        let movers: Vec<usize> =
            (0..men.len()).filter(|&slot| men[slot].colour == mover && slot != BLACK_KING).collect();
        out.fill(0);
        space.for_each_cell::<N>(
            row,
            #[inline(always)]
            |cell, placement, occupied| {
                let out = &mut out[cell * squares..][..squares];
                for &slot in &movers {
                    let (from, pawn) = (placement[slot], men[slot].is_pawn());
                    let mut play = |to: Square, victim: usize, blockable: Bits<N>| {
                        let promoted = if pawn && !variant.holds_pawn(to) { slot } else { 0 };
                        let mut after = *placement;
                        after[slot] = to;
                        for conversion in &self.kinds[victim][promoted] {
                            conversion.join(&after, blockable, out, spare);
                        }
                    };
                    for &victim in &victims {
                        if let Some(blockable) = space.reach(slot).blockable(from, placement[victim], occupied) {
                            play(placement[victim], victim, blockable);
                        }
                    }
                    if pawn {
                        let ahead =
                            |square: Square| square.wrapping_add_signed(mover.forward() * board.files() as isize);
                        if !occupied.has(ahead(from)) {
                            play(ahead(from), 0, Bits::EMPTY);
                        }
                        if let Some(victim) = space.stepped_pawn(row, placement).filter(|slot| victims.contains(slot))
                            && space.reach(slot).span::<N>(from).has(ahead(placement[victim]))
                            && !occupied.has(ahead(placement[victim]))
                        {
                            play(ahead(placement[victim]), victim, Bits::EMPTY);
                        }
                    }
                }
                if mover == Colour::Black {
                    for &victim in &victims {
                        let worth = self.kinds[victim][0][0].at(placement, placement[victim]);
                        if worth != 0 {
                            for &lane in &space.reach(BLACK_KING).leaps[placement[victim]] {
                                out[lane] = out[lane].max(worth);
                            }
                        }
                    }
                }
            },
        );
    }
}

impl Conversion {
    /// The lanes that follow a move, and the symmetry that they are seen through.
    #[inline(always)]
    fn lanes(&self, after: &Placement) -> Option<(&[u16], crate::Symmetry)> {
        let squares = self.space.board().squares();
        let (cell, symmetry) = self.space.locate(&self.slots.map(|slot| after[slot]))?;
        Some((&self.worth[cell * squares..][..squares], symmetry))
    }

    #[inline(always)]
    fn at(&self, after: &Placement, lane: Square) -> u16 {
        self.lanes(after).map_or(0, |(lanes, symmetry)| lanes[self.space.images(symmetry)[lane]])
    }

    /// Joins the move's worth into every lane but those in which Black's king blocks it.
    #[inline(always)]
    fn join<const N: usize>(&self, after: &Placement, blockable: Bits<N>, out: &mut [u16], spare: &mut [u16]) {
        let Some((lanes, symmetry)) = self.lanes(after) else { return };
        blockable.squares().for_each(|lane| spare[lane] = out[lane]);
        u16::join_image(&self.space, symmetry, lanes, out);
        blockable.squares().for_each(|lane| out[lane] = spare[lane]);
    }
}
