//! What players are compared on: one side's task, in the whole ending or from a start.

use crate::{
    mining::Formula,
    solver::{Colour, Outcome},
};

/// The positions in which all the players of a comparison have the move.
#[derive(Clone, Debug)]
pub struct Ground {
    /// White is to win them, and Black is to draw them.
    pub side: Colour,
    /// What else holds in them, if anything.
    pub start: Option<Formula>,
}

impl Ground {
    /// The result that is to be kept.
    pub fn outcome(&self) -> Outcome {
        if self.side == Colour::White { Outcome::Win } else { Outcome::Draw }
    }

    /// Holds in just those positions.
    pub fn condition(&self) -> Formula {
        let start = self.start.iter().cloned().map(Formula::bracketed);
        Formula::all(start.chain([Formula::name(self.outcome().name())])).with_origin("the start")
    }
}
