//! Play the move that an outside model has chosen in every class.

use endlore_solver::{Colour, Node, Ply};

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{
    Context, Error, Result,
    dataset::{
        Population,
        planes::{Encoder, Encoding},
    },
    moves::Oracle,
    strategy::wide_field::WideField,
};

pub(super) struct Actions<'a> {
    context: &'a Context<'a>,
    encoder: Encoder,
    /// Each class's action in its canonical orientation, which is the one that tiers are asked about.
    actions: WideField,
}

impl<'a> Actions<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, actions: &[u32]) -> Result<Self> {
        let population = Population::new(context, Some(side), None)?;
        let classes = population.classes();
        if actions.len() != classes {
            return Err(Error::Input(format!("there are {} actions for {classes} positions", actions.len())));
        }
        let entries = population.nodes().zip(actions).map(|(node, &action)| (context.web().index(node), action));
        let encoder = Encoding::new([context.ending()])?.encoder(context.ending())?;
        Ok(Actions { context, encoder, actions: WideField::of_classes(context.space(), entries) })
    }

    /// The model has seen no en passant rights, so it is asked of the diagram alone.
    fn is_chosen(&self, node: Node, ply: &Ply) -> bool {
        let space = self.context.space();
        let cell = space.plain_row(node.cell / space.cells()) * space.cells() + node.cell % space.cells();
        let chosen = self.actions.get(self.context.web().index(Node { cell, ..node }));
        self.encoder.action(&space.diagram(cell, node.lane), ply.played) == chosen as usize
    }
}

impl Tier for Actions<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule::to_follow("the model's policy")]
    }

    /// Where its action is not legal, it has no move.
    fn rate(&self, candidates: &Candidates, _: &Oracle) -> Result<Vec<Rating>> {
        let rating = |(node, ply)| if self.is_chosen(node, &ply) { Rating::of(1) } else { Rating::REFUSED };
        Ok(candidates.moves().map(rating).collect())
    }
}
