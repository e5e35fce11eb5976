//! Captures and promotions: the moves that leave an ending for another table.

use std::collections::BTreeSet;

use crate::{
    Colour, Ending, MAX_MEN, Piece,
    chess::{Pawn, Slice},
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

/// The endings that one move can lead to from a slice, each with the slices of it that can be entered.
///
/// It looks at the pawns alone, and takes it that the other men can stand anywhere.
pub(crate) fn exits(ending: &Ending, slice: Slice, mover: Colour) -> Vec<(Ending, BTreeSet<Slice>)> {
    let placements = slice.placements(ending.board());
    let mut exits: Vec<(Ending, BTreeSet<Slice>)> = Vec::new();
    for change in changes(ending, mover) {
        // Changes that lead to one ending differ only in which of like men they name.
        if exits.iter().all(|(known, _)| *known != change.ending) {
            let after = placements.iter().flat_map(|pawns| pawns_after(ending, mover, &change, pawns));
            let slices = after.map(|pawns| Slice::of(ending.board(), pawns.into_iter())).collect();
            exits.push((change.ending, slices));
        }
    }
    exits.retain(|(_, slices)| !slices.is_empty());
    exits
}

/// The ways that the pawns can stand after a change.
fn pawns_after(ending: &Ending, mover: Colour, change: &Change, pawns: &[Pawn]) -> Vec<Vec<Pawn>> {
    let board = ending.board();
    let variant = ending.variant();
    let without =
        |gone: &[usize]| pawns.iter().copied().filter(|(_, square)| !gone.contains(square)).collect::<Vec<_>>();
    let squares_of = |side| pawns.iter().filter(move |&&(colour, _)| colour == side).map(|&(_, square)| square);
    if change.promotion.is_some() {
        let promoting = squares_of(mover).filter(|&square| variant.own_rank(!mover, square) == 1);
        return promoting.map(|square| without(&[square])).collect();
    }
    let takes_pawn = change.victim.is_some_and(|slot| ending.men()[slot].is_pawn());
    let mut after = match takes_pawn {
        true => squares_of(!mover).map(|square| without(&[square])).collect(),
        false => vec![pawns.to_vec()],
    };
    // En passant ends like the capture of a pawn that has stepped once, which is in the same slice.
    for from in squares_of(mover) {
        for to in [-1, 1].into_iter().filter_map(|across| board.step(from, (across, mover.forward()))) {
            let standing = pawns.iter().find(|&&(_, square)| square == to).map(|&(colour, _)| colour);
            if variant.holds_pawn(to) && standing == takes_pawn.then_some(!mover) {
                after.push([without(&[from, to]), vec![(mover, to)]].concat());
            }
        }
    }
    after
}
