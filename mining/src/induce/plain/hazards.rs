//! The positions that a new goal must leave out.
//!
//! There are millions, so fitting works on a few thousand examples. Each promising sketch is then checked against all
//! of them with masks, and whatever it lets in joins the examples.

use endlore_solver::Set;
use rand::{Rng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    examples::Examples,
    vocabulary::{Sketch, Spot, Vocabulary},
};
use crate::concept::View;

/// The most mistakes that one check reports.
const MISTAKES: usize = 12;
/// The most that are carried from one fit to the next.
pub(super) const MISTAKES_CARRIED: usize = 2048;
/// The most that are remembered.
pub(super) const MISTAKES_KEPT: usize = 60_000;

/// A position in the view that fitted some sketch.
pub(super) type Mistake = (Spot, View);

#[derive(Clone)]
pub(super) struct Hazards<'a> {
    vocabulary: &'a Vocabulary<'a>,
    all: &'a Set,
    /// The rows that have any, shuffled.
    rows: Vec<usize>,
    pub examples: Examples,
    /// The mistakes that its checks have found.
    pub found: Vec<Mistake>,
}

impl<'a> Hazards<'a> {
    /// Starts from the latest of some earlier mistakes that are still hazards: up to `room`, with as much to spare.
    pub fn new(
        vocabulary: &'a Vocabulary,
        all: &'a Set,
        earlier: &[Mistake],
        room: usize,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let mut rows: Vec<usize> = (0..vocabulary.space.rows()).filter(|&row| all.row_any(row)).collect();
        rows.shuffle(random);
        let mut readings = Vec::new();
        for &(spot, view) in earlier.iter().rev().filter(|(spot, _)| all.has(spot.cell, spot.lane)).take(room) {
            vocabulary.read(spot, &[view], &mut readings);
        }
        Hazards { vocabulary, all, rows, examples: Examples::new(vocabulary, readings, room), found: Vec::new() }
    }

    /// Whether a sketch lets in no hazard at all. If it lets some in, they become examples.
    pub fn check(&mut self, sketch: &Sketch, random: &mut ChaCha8Rng) -> bool {
        let (before, after) = self.rows.split_at(random.random_range(0..=self.rows.len()));
        let mistakes = self.vocabulary.find(sketch, self.all, after.iter().chain(before).copied(), MISTAKES);
        let mut readings = Vec::new();
        for &(spot, view) in &mistakes {
            self.vocabulary.read(spot, &[view], &mut readings);
        }
        for reading in readings {
            self.examples.add(reading, |count| random.random_range(0..count));
        }
        self.found.extend(&mistakes);
        mistakes.is_empty()
    }
}
