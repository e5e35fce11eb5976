//! A whole method while it is being reworked, with the positions in which it fails.

use std::sync::Arc;

use endlore_solver::{Field, Set};

use crate::{
    Context, Error, Result,
    induce::plain::{chain::Link, review::Review, terms::Terms},
    strategy::{GoalSets, Strategy},
};

/// A goal with its positions and its measure's values. Drafts that differ in one goal share the others.
#[derive(Clone)]
pub(super) struct Rung {
    /// Stays the same while the goal is changed and moved.
    pub id: usize,
    pub link: Link,
    pub positions: Arc<Set>,
    pub values: Option<Arc<Field<u16>>>,
}

impl Rung {
    pub fn new(terms: &Terms, id: usize, link: Link) -> Rung {
        Rung { id, positions: link.positions(terms).into(), values: terms.values(&link.digits).map(Arc::new), link }
    }

    /// The same goal with another diagram or measure.
    pub fn changed(&self, terms: &Terms, link: Link) -> Rung {
        if link.digits != self.link.digits {
            return Rung::new(terms, self.id, link);
        }
        Rung { id: self.id, positions: link.positions(terms).into(), values: self.values.clone(), link }
    }
}

/// Goals in order, which need not be sound or complete.
pub(super) struct Draft<'a> {
    pub rungs: Vec<Rung>,
    pub review: Review<'a>,
    /// The won positions in which White has no move, or may choose a bad one. With none, the method wins.
    pub defects: Set,
    /// How many those are.
    pub failures: usize,
}

impl<'a> Draft<'a> {
    /// None if the measures take too many values to be ranked.
    pub fn new(context: &'a Context, terms: &'a Terms, horizon: u32, rungs: Vec<Rung>) -> Result<Option<Draft<'a>>> {
        let sets = rungs.iter().map(|rung| GoalSets {
            positions: &rung.positions,
            measure: rung.values.as_deref(),
            holding: None,
        });
        let review = match Review::new(context, terms, horizon, &Vec::from_iter(sets), 0) {
            Err(Error::Input(_)) => return Ok(None),
            review => review?,
        };
        let mut defects = review.stranded();
        defects.add(&review.faults);
        Ok(Some(Draft { rungs, review, failures: defects.members().count(), defects }))
    }

    /// The place of the goal that a rank stands for. Failure comes after the last, and the game's end is none.
    pub fn place_of(&self, rank: u16) -> Option<usize> {
        if rank == 0 { Some(self.rungs.len()) } else { self.review.ranking.explain(rank).goal }
    }

    pub fn strategy(&self, terms: &Terms, horizon: u32) -> Strategy {
        Strategy { horizon, goals: self.rungs.iter().map(|rung| rung.link.plain(terms).goal()).collect() }
    }
}
