//! Divides positions into those to train on, to validate on and to test on.
//!
//! A position's part follows from its symmetry class alone. So no class lands on both sides, and filters, samples,
//! shards and a position's moves all agree.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Placement, Set, Space};
use serde::{Deserialize, Serialize};

use super::{images::least_image, shuffle::mix};
use crate::{Context, Formula, Result};

/// One part of a split.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// All that is not held out.
    Train,
    /// Held out to choose among models.
    Validation,
    /// Held out to judge the one that is chosen.
    Test,
}

impl Part {
    /// In the order of their numbers in an array.
    pub const ALL: [Part; 3] = [Part::Train, Part::Validation, Part::Test];

    /// `train`, `validation` or `test`.
    pub fn name(self) -> &'static str {
        ["train", "validation", "test"][self as usize]
    }
}

/// The positions of one ending that a part takes. The default is none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Holdout {
    /// It takes all in which this holds.
    pub condition: Option<Formula>,
    /// It also takes about this share of the classes, at random.
    pub share: f64,
    /// Whether that share is of the draws alone.
    pub shares_only_draws: bool,
}

/// Says which part each position of an ending is in.
///
/// ```
/// use endlore_mining::{Context, Formula, Scope, dataset::{Holdout, Part, Population, Selection, Split}};
/// use endlore_solver::{Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let mut deepest = Holdout::default();
/// deepest.condition = Some(Formula::parse("example", "depth == 16")?);
/// let split = Split::new(&context, &deepest, &Holdout::default(), 0)?;
///
/// let mut rows = Selection::Classes(Population::new(&context, Some(Colour::Black), None)?);
/// rows.keep_part(&context, &split, Part::Test);
/// assert_eq!(rows.count(), 390);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Split {
    /// The test's comes first, and so has any position that both would take.
    claims: Vec<Claim>,
    seed: u64,
}

/// A holdout, worked out for every position. Each pair of sets is by the side to move.
struct Claim {
    part: Part,
    taken: Option<[Set; 2]>,
    /// It also takes the classes whose hashes lie here.
    hashes: std::ops::Range<f64>,
    /// Of these alone, if not of all.
    among: Option<[Set; 2]>,
}

impl Split {
    /// Evaluates any conditions over the whole ending.
    pub fn new(context: &Context, test: &Holdout, validation: &Holdout, seed: u64) -> Result<Split> {
        let select = |condition: &Formula| -> Result<[Set; 2]> {
            Ok([context.select(Colour::White, condition)?, context.select(Colour::Black, condition)?])
        };
        let mut claims = Vec::new();
        let mut shared = 0.0;
        for (part, holdout) in [(Part::Test, test), (Part::Validation, validation)] {
            let end = if holdout.share >= 1.0 { f64::INFINITY } else { shared + holdout.share * u64::MAX as f64 };
            claims.push(Claim {
                part,
                taken: holdout.condition.as_ref().map(select).transpose()?,
                hashes: shared..end,
                among: holdout.shares_only_draws.then(|| select(&Formula::name("draw"))).transpose()?,
            });
            shared = end;
        }
        Ok(Split { claims, seed })
    }

    /// The part of a position, given its squares as a dataset's row has them.
    pub(super) fn part(&self, space: &Space, turn: Colour, diagram: &Placement) -> Part {
        let is_in =
            |sets: &[Set; 2]| space.find(diagram).is_some_and(|(cell, lane)| sets[turn.index()].has(cell, lane));
        let hash = self.hash(space, diagram) as f64;
        let takes = |claim: &&Claim| {
            let is_drawn_by_lot = claim.hashes.contains(&hash) && claim.among.as_ref().is_none_or(is_in);
            is_drawn_by_lot || claim.taken.as_ref().is_some_and(is_in)
        };
        self.claims.iter().find(takes).map_or(Part::Train, |claim| claim.part)
    }

    /// A number that is the same for a diagram's whole class, whoever is to move.
    fn hash(&self, space: &Space, diagram: &Placement) -> u64 {
        let ending = space.ending();
        // Where a file says `symmetry none`, each image has a row of its own.
        let is_canonical = space.group().len() == ending.group().len();
        let diagram = if is_canonical { *diagram } else { least_image(ending, diagram) };
        let squares = diagram[..ending.men().len()].iter();
        squares.fold(mix(!self.seed), |state, &square| mix(state.wrapping_add(square as u64 + 1)))
    }
}

/// How many classes have each value of some number, such as the depth.
#[derive(Clone, Debug, Default)]
pub struct Levels(BTreeMap<i16, u64>);

impl Levels {
    /// Counts some values. A negative one stands for none, as a draw's depth does.
    pub(super) fn add(&mut self, values: &[i16]) {
        for run in values.chunk_by(|left, right| left == right).filter(|run| run[0] >= 0) {
            *self.0.entry(run[0]).or_default() += run.len() as u64;
        }
    }

    /// Cuts a run of values off the top for each share in turn, and gives the least of each run. A run has one value or
    /// more, and comes as near to its share as whole values can while one is left below them all.
    /// There is none if the values are too few for that.
    pub fn cuts(&self, shares: &[f64]) -> Option<Vec<i16>> {
        let all: u64 = self.0.values().sum();
        let mut from_top = Vec::new();
        let mut classes = 0;
        for (&value, &count) in self.0.iter().rev() {
            classes += count;
            from_top.push((value, classes));
        }
        let mut cuts = Vec::new();
        let mut first = 0;
        let mut wanted = 0.0;
        for (done, share) in shares.iter().enumerate() {
            wanted += share * all as f64;
            let end = from_top.len().checked_sub(shares.len() - done)?;
            let place = (first..end).min_by_key(|&place| from_top[place].1.abs_diff(wanted as u64))?;
            cuts.push(from_top[place].0);
            first = place + 1;
        }
        Some(cuts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_come_near_their_shares_and_leave_every_part_a_value() {
        let mut levels = Levels::default();
        levels.add(&[-1, -1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 7]);
        assert_eq!(levels.cuts(&[0.3]), Some(vec![3]));
        assert_eq!(levels.cuts(&[0.01, 0.01]), Some(vec![7, 3]));
        assert_eq!(levels.cuts(&[0.9, 0.09]), Some(vec![3, 2]));
        assert_eq!(levels.cuts(&[0.1; 4]), None);
        assert_eq!(Levels::default().cuts(&[0.5]), None);
    }
}
