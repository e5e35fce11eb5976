//! Play by what an outside model has said of every class.

use endlore_solver::{Colour, Node, Ply};
use rayon::prelude::*;

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{Context, Error, Result, dataset::Population, moves::Oracle, strategy::wide_field::WideField};

pub(super) struct Scores<'a> {
    context: &'a Context<'a>,
    /// Each position's place in the order of the scores, from 1 for the lowest.
    places: WideField,
}

impl<'a> Scores<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, scores: &[f64]) -> Result<Self> {
        let population = Population::new(context, Some(!side), None)?;
        let classes = population.classes();
        if scores.len() != classes {
            return Err(Error::Input(format!("there are {} scores for {classes} positions", scores.len())));
        }
        if scores.iter().any(|score| score.is_nan()) {
            return Err(Error::Input("a score is not a number".into()));
        }
        let mut order = scores.to_vec();
        order.par_sort_unstable_by(f64::total_cmp);
        order.dedup();
        let place = |score: f64| order.partition_point(|&lower| lower < score) as u32 + 1;
        let entries = population.nodes().zip(scores).map(|(node, &score)| (context.web().index(node), place(score)));
        Ok(Scores { context, places: WideField::of_classes(context.space(), entries) })
    }

    fn score(&self, ply: &Ply) -> u32 {
        if ply.played.converts() {
            return 0;
        }
        // The model has seen no en passant rights, so it is asked of the diagram alone.
        let space = self.context.space();
        let cell = space.plain_row(ply.next.cell / space.cells()) * space.cells() + ply.next.cell % space.cells();
        self.places.get(self.context.web().index(Node { cell, ..ply.next }))
    }
}

impl Tier for Scores<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule::to_follow("the model's score")]
    }

    fn rate(&self, candidates: &Candidates, _: &Oracle) -> Result<Vec<Rating>> {
        Ok(candidates.plies.iter().map(|ply| Rating::of(self.score(ply))).collect())
    }
}
