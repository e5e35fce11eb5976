//! Goals in order, each of which leads to a better one.

use endlore_solver::{Colour, Set};

use super::{
    terms::{Digit, Terms},
    vocabulary::Sketch,
};
use crate::{
    Context, Result,
    concept::MAX_GUARD,
    strategy::{Distances, PlainGoal, Strategy},
};

/// The share of the backlog that one bound must take off, to be worth remembering.
const BOUND_PRICE: f64 = 0.002;

/// One goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub sketch: Sketch,
    /// Its measure, which may have no feature.
    pub digits: Vec<Digit>,
}

impl Link {
    pub fn unmeasured(sketch: Sketch) -> Link {
        Link { sketch, digits: Vec::new() }
    }

    pub fn has_measure(&self) -> bool {
        !self.digits.is_empty()
    }

    /// Whether it is a measure with no diagram or condition.
    pub fn is_bare_measure(&self) -> bool {
        self.has_measure() && self.sketch.len() == 0
    }

    /// How hard it is to remember, in bounds.
    pub fn cost(&self, terms: &Terms) -> f32 {
        terms.vocabulary.cost(&self.sketch) + 2.0 * self.digits.len() as f32
    }

    pub fn positions(&self, terms: &Terms) -> Set {
        terms.vocabulary.select(&self.sketch, &terms.safe)
    }

    pub fn plain(&self, terms: &Terms) -> PlainGoal {
        let vocabulary = &terms.vocabulary;
        PlainGoal {
            label: None,
            guard: Some(MAX_GUARD),
            guards_black: terms.side == Colour::Black,
            diagram: vocabulary.picture(&self.sketch).diagram(vocabulary.space.ending()),
            conditions: vocabulary.conditions(&self.sketch),
            measure: terms.priorities(&self.digits),
        }
    }
}

/// How the work that a chain has left is counted.
#[derive(Clone, Copy)]
pub(super) struct Yardstick {
    pub horizon: u32,
    /// Below 1, so that the few deepest positions, which set how many goals are needed, weigh more than their number.
    pub power: f64,
}

impl Yardstick {
    /// For each distance from the horizon on, the positions that are further, raised to the power; all added up.
    pub fn backlog(&self, distances: &Distances) -> f64 {
        let all = distances.within(u32::MAX);
        (self.horizon..distances.furthest())
            .map(|moves| ((all - distances.within(moves)) as f64).powf(self.power))
            .sum()
    }

    /// How much the positions at some distance beyond the horizon could take off the backlog.
    pub fn weight(&self, distances: &Distances, moves: u32) -> f64 {
        let nearer = distances.within(moves - 1);
        let here = (distances.within(moves) - nearer) as f64;
        let from_here = (distances.within(u32::MAX) - nearer) as f64;
        here * from_here.powf(self.power - 1.0) * f64::from((moves - self.horizon).min(self.horizon))
    }
}

/// Goals that are sound at a horizon: from every won position in which White can force one, he wins.
#[derive(Clone)]
pub(super) struct Chain {
    pub links: Vec<Link>,
    /// The positions of all its goals.
    pub positions: Set,
    pub distances: Distances,
    pub backlog: f64,
    /// The sum of its links' costs.
    pub cost: f32,
}

impl Chain {
    /// With one more goal, which must be sound.
    pub fn with(&self, context: &Context, terms: &Terms, yardstick: Yardstick, link: Link) -> Result<Chain> {
        let mut positions = link.positions(terms);
        positions.add(&self.positions);
        Chain::with_positions(context, terms, yardstick, [&self.links[..], &[link]].concat(), positions)
    }

    /// Of some goals, which must be sound in that order.
    pub fn of(context: &Context, terms: &Terms, yardstick: Yardstick, links: Vec<Link>) -> Result<Chain> {
        let positions = terms.positions(&links);
        Chain::with_positions(context, terms, yardstick, links, positions)
    }

    fn with_positions(
        context: &Context,
        terms: &Terms,
        yardstick: Yardstick,
        links: Vec<Link>,
        positions: Set,
    ) -> Result<Chain> {
        let distances = Distances::confined(context, Colour::White, Some(&positions), terms.confines(), |_, _, _| {})?;
        let cost = links.iter().map(|link| link.cost(terms)).sum();
        Ok(Chain { links, positions, backlog: yardstick.backlog(&distances), distances, cost })
    }

    /// Whether it proves every win at its own horizon.
    pub fn is_complete(&self) -> bool {
        self.backlog == 0.0
    }

    pub fn has_measure(&self) -> bool {
        self.links.iter().any(Link::has_measure)
    }

    /// Less is better.
    pub fn score(&self) -> f64 {
        (self.backlog + 0.01) * (BOUND_PRICE * f64::from(self.cost)).exp()
    }

    pub fn strategy(&self, terms: &Terms, horizon: u32) -> Strategy {
        let goals = self.links.iter().map(|link| link.plain(terms).goal()).collect();
        Strategy { horizon: horizon.max(self.distances.furthest()), goals }
    }
}
