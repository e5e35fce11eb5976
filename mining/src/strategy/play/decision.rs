//! An agent's move on a board as it stands, in any orientation and with either colour.

use endlore_solver::{Move, Node, Position, Symmetry};

use super::agent::Agent;
use crate::{
    Error, Result, Scope,
    strategy::{
        force::Tree,
        kinds::{Rating, Rule},
    },
};

/// A move, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub played: Move,
    /// The statement that chose it.
    pub rule: String,
    /// The moves that it looks ahead, this one included.
    pub moves: u32,
    /// Why, as a sentence that starts with a verb.
    pub why: String,
}

/// A position as the strategy sees it, and the way back to the position as it was given.
pub(crate) struct Located {
    /// The position, with its colours reversed if need be.
    recoloured: Position,
    /// That position in its canonical orientation.
    pub node: Node,
    /// Takes the node's moves to those of the recoloured position.
    pub to_orientation: Symmetry,
    /// Takes those to the moves of the position given.
    to_colours: Symmetry,
}

impl Located {
    /// One of the node's moves, on the board as it was given.
    fn given_move(&self, stored: Move) -> Move {
        let board = self.recoloured.board();
        stored.image(board, self.to_orientation).image(board, self.to_colours)
    }

    /// A move on that board, as one of the node's.
    pub fn stored_move(&self, given: Move) -> Move {
        let board = self.recoloured.board();
        given.image(board, self.to_colours).image(board, self.to_orientation.inverse())
    }
}

impl Agent<'_> {
    /// Whether a position is of its ending with its side to move, or is so with the colours reversed.
    pub fn plays(&self, position: &Position) -> bool {
        self.try_locate(position).is_some()
    }

    /// Its move in a position that it [plays](Agent::plays), if it has one.
    pub fn decide(&self, position: &Position) -> Result<Option<Decision>> {
        let located = self.locate(position)?;
        let Some(pick) = self.pick(&[located.node])?[0] else { return Ok(None) };
        let played = located.given_move(pick.ply.played);
        let rule = self.rule(pick.rule());
        let why = reason(self.context.scope(), &rule, pick.rating)?;
        Ok(Some(Decision { played, rule: rule.name, moves: pick.rating.moves.into(), why }))
    }

    /// All the moves that tie for best before its tie-break, in ascending order. There are none if it has no move.
    pub fn allowed_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let located = self.locate(position)?;
        let Some(selection) = self.select(&[located.node])?.swap_remove(0) else { return Ok(Vec::new()) };
        let mut allowed: Vec<Move> = selection.allowed.into_iter().map(|stored| located.given_move(stored)).collect();
        allowed.sort_unstable();
        Ok(allowed)
    }

    /// The tree by which its move forces its aim, cut after `depth` of its own moves, with the number of distinct
    /// positions in the whole tree. There is none if it has no move, or its move forces nothing.
    pub fn tree(&self, position: &Position, depth: u32) -> Result<Option<(Tree, usize)>> {
        let located = self.locate(position)?;
        let Some(pick) = self.pick(&[located.node])?[0] else { return Ok(None) };
        let Some(forcing) = self.tiers.list[pick.tier].target(located.node, pick.rating)? else { return Ok(None) };
        let board = position.board();
        let played = pick.ply.played.image(board, located.to_orientation);
        let tree = forcing.tree(self.context, &located.recoloured, played, depth, &self.conversions);
        let size = forcing.tree_size(self.context, pick.ply, &self.conversions);
        Ok(Some((tree.image(board, located.to_colours), size)))
    }

    /// A line by which its move forces its aim, against as slow a defence as leads to an end that `is_wanted`. That is
    /// asked with the strategy's own colours. The later moves are the quickest to this aim, whereas in a game a better
    /// one may come into reach on the way. There is none if it has no move, or its move forces nothing.
    pub fn line_to_aim(&self, position: &Position, is_wanted: &dyn Fn(&Position) -> bool) -> Result<Option<Vec<Move>>> {
        let located = self.locate(position)?;
        let Some(pick) = self.pick(&[located.node])?[0] else { return Ok(None) };
        let Some(forcing) = self.tiers.list[pick.tier].target(located.node, pick.rating)? else { return Ok(None) };
        let board = position.board();
        let played = pick.ply.played.image(board, located.to_orientation);
        let line = forcing.branch(self.context, &located.recoloured, played, &self.conversions, is_wanted);
        Ok(line.map(|line| line.into_iter().map(|played| played.image(board, located.to_colours)).collect()))
    }

    fn try_locate(&self, position: &Position) -> Option<Located> {
        let reversed = position.turn() != self.plan.side;
        let recoloured = if reversed { position.swapped() } else { position.clone() };
        Some(Located {
            node: self.context.web().node(&recoloured)?,
            to_orientation: recoloured.orientation(self.context.space().group()).inverse(),
            to_colours: if reversed { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY },
            recoloured,
        })
    }

    pub(crate) fn locate(&self, position: &Position) -> Result<Located> {
        let ending = self.context.ending();
        let side = self.plan.side;
        self.try_locate(position).ok_or_else(|| {
            Error::Input(format!(
                "the strategy plays {ending} with {side} to move, and this is not such a position: {position}"
            ))
        })
    }
}

/// A measure's value: that of each feature, if it has an order of them.
fn measured(scope: &Scope, rule: &Rule, measure: i16) -> Result<String> {
    let Some(priorities) = rule.goal.as_ref().and_then(|goal| goal.measure.as_ref()?.as_priorities()) else {
        return Ok(format!("its measure at {measure}"));
    };
    let values = scope.digits(&priorities, measure.into())?;
    let each = priorities.iter().zip(values).map(|(priority, value)| format!("{} at {value}", priority.feature));
    Ok(Vec::from_iter(each).join(", then "))
}

fn reason(scope: &Scope, rule: &Rule, rating: Rating) -> Result<String> {
    let aim = match rating.measure {
        Some(measure) => format!("{} with {}", rule.name, measured(scope, rule, measure)?),
        None => rule.name.clone(),
    };
    Ok(if !rule.is_aim {
        format!("follows {aim}")
    } else if rating.moves == 1 {
        format!("reaches {aim}")
    } else {
        format!("forces {aim} within {} moves", rating.moves)
    })
}
