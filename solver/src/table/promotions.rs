//! The results of the endings that a last pawn promotes into, kept from one slice to the next.
//!
//! Each slice enters them on its own squares of the last rank, but those rows lie in the same blocks for all slices.

use std::sync::Arc;

use super::{Pages, Table};
use crate::{Colour, Ending, Piece, Space};

/// They are kept for an ending whose sets take no more bytes than this, as with five men on 8x8.
const LARGEST_SET: f64 = (64 << 20) as f64;

#[derive(Default)]
pub(super) struct Promotions {
    /// The ending whose slices they are for.
    origin: Option<Ending>,
    targets: Vec<Arc<Pages<u64>>>,
}

impl Promotions {
    /// About the most bytes that are kept for an ending: three sets of each target, for the rows with a man on an edge.
    pub fn bytes(origin: &Ending) -> f64 {
        if Promotions::serves(origin) { 2.2 * Space::set_bytes(origin) } else { 0.0 }
    }

    fn serves(origin: &Ending) -> bool {
        origin.men().iter().filter(|man| man.is_pawn()).count() == 1 && Space::set_bytes(origin) <= LARGEST_SET
    }

    /// Lets go of what was kept for any other ending.
    pub fn turn_to(&mut self, origin: &Ending) {
        if self.origin.as_ref() != Some(origin) {
            *self = Promotions { origin: Some(origin.clone()), targets: Vec::new() };
        }
    }

    pub fn get(&self, target: &Ending) -> Option<Arc<Pages<u64>>> {
        self.targets.iter().find(|pages| pages.space().ending() == target).cloned()
    }

    /// The outer slots that a promoted man may have in a target, if its rows are to be kept.
    pub fn slots(&self, target: &Space) -> Option<Vec<usize>> {
        let origin = self.origin.as_ref().filter(|origin| Promotions::serves(origin))?;
        let men = target.ending().men();
        let count = |men: &[Piece], kind: Piece| men.iter().filter(|&&man| man == kind).count();
        let is_promoted = |&slot: &usize| count(men, men[slot]) > count(origin.men(), men[slot]);
        let slots: Vec<usize> = (0..men.len()).filter(is_promoted).collect();
        let are_outer = slots.iter().all(|slot| target.outer().contains(slot));
        (men.len() == origin.men().len() && are_outer).then_some(slots)
    }

    /// Keeps the rows of a target's table as they are read.
    pub fn keep(&mut self, table: Table, mover: Colour, slots: Vec<usize>) -> Arc<Pages<u64>> {
        let pages = Arc::new(Pages::of_worths(vec![Arc::new(table)], !mover).promoting_to(slots));
        self.targets.push(pages.clone());
        pages
    }
}
