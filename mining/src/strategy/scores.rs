//! The tiers that look a score up: in the table, or in what a model has said of every class.

use endlore_solver::{Colour, Field, Metric, Node};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::tier::{Options, Rating, Rule, Tier};
use crate::{Context, Error, Result, dataset::Population, moves::Oracle};

/// The table's best move, except in some positions, fixed by a seed, where any legal move is as likely.
pub(super) struct Shortest<'a> {
    pub oracle: Oracle<'a>,
    pub metric: Metric,
    pub skill: u32,
    pub seed: u64,
}

impl Tier for Shortest<'_> {
    fn rules(&self) -> Vec<Rule> {
        let names = [format!("the shortest path by {}", self.metric), "a guess".into()];
        names.map(|name| Rule { name, is_aim: false, goal: None }).into()
    }

    fn rate(&self, options: &Options, _: &Oracle) -> Result<Vec<Rating>> {
        let rate = |worth: endlore_solver::Value| Rating {
            moves: worth.depth().unwrap_or(1).max(1) as u16,
            ..Rating::of(worth.0.into())
        };
        let mut ratings: Vec<Rating> = options.plies.iter().map(|ply| rate(self.oracle.worth(ply))).collect();
        for (place, node) in options.nodes.iter().enumerate().filter(|_| self.skill < 100) {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed << 44 ^ (node.cell as u64) << 11 ^ node.lane as u64);
            if random.random_range(0..100) >= self.skill {
                ratings[options.span(place)]
                    .fill_with(|| Rating { rule: 1, ..Rating::of(random.random_range(1..=u32::MAX)) });
            }
        }
        Ok(ratings)
    }
}

/// Each position's place in the order of a model's scores, in two halves.
pub(super) struct Scores<'a> {
    context: &'a Context<'a>,
    halves: [Field<u16>; 2],
}

impl<'a> Scores<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, scores: &[f64]) -> Result<Self> {
        let (space, population) = (context.space(), Population::new(context, Some(!side), None)?);
        if scores.len() != population.classes() {
            return Err(Error::Input(format!(
                "there are {} scores for {} positions",
                scores.len(),
                population.classes()
            )));
        } else if scores.iter().any(|score| score.is_nan()) {
            return Err(Error::Input("a score is not a number".into()));
        }
        let mut order = scores.to_vec();
        order.par_sort_unstable_by(f64::total_cmp);
        order.dedup();
        let mut halves = [Field::new(space), Field::new(space)];
        for (node, &score) in population.nodes().zip(scores) {
            let (place, index) = (order.partition_point(|&other| other < score) + 1, context.web().index(node));
            (halves[0][index], halves[1][index]) = (place as u16, (place >> 16) as u16);
        }
        Ok(Scores { context, halves: halves.map(|half| space.symmetrised(&half)) })
    }
}

impl Tier for Scores<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule { name: "the model's score".into(), is_aim: false, goal: None }]
    }

    fn rate(&self, options: &Options, _: &Oracle) -> Result<Vec<Rating>> {
        let space = self.context.space();
        let score = |node: Node| {
            let cell = space.plain_row(node.cell / space.cells()) * space.cells() + node.cell % space.cells();
            let [low, high] =
                self.halves.each_ref().map(|half| u32::from(half[self.context.web().index(Node { cell, ..node })]));
            high << 16 | low
        };
        Ok(options
            .plies
            .iter()
            .map(|ply| Rating::of(if ply.played.converts() { 0 } else { score(ply.next) }))
            .collect())
    }
}
