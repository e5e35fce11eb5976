//! What every way of rating moves has in common.

use std::sync::Arc;

use endlore_solver::{Node, Ply};

use super::forcing::Forcing;
use crate::{Result, lore::Goal, moves::Oracle};

/// Some positions, with the moves that are still in the running.
#[derive(Default)]
pub(super) struct Options {
    pub nodes: Vec<Node>,
    pub plies: Vec<Ply>,
    /// Where each node's plies end.
    pub ends: Vec<usize>,
}

impl Options {
    pub fn span(&self, node: usize) -> std::ops::Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[node]
    }

    /// Each ply, with its node's place and the node.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Node, Ply)> {
        self.nodes
            .iter()
            .enumerate()
            .flat_map(|(place, &node)| self.plies[self.span(place)].iter().map(move |&ply| (place, node, ply)))
    }
}

/// What a tier thinks of a move.
#[derive(Clone, Copy, Default)]
pub(super) struct Rating {
    /// Higher is better, and 0 will not do.
    pub score: u32,
    /// Which of the tier's rules it follows.
    pub rule: u16,
    /// The moves that it looks ahead.
    pub moves: u16,
    /// The measure that it heads for.
    pub measure: Option<i16>,
}

impl Rating {
    pub fn of(score: u32) -> Rating {
        Rating { score, moves: 1, ..Rating::default() }
    }

    /// The sooner the better.
    pub fn in_moves(moves: Option<u32>) -> Rating {
        moves.map_or(Rating::default(), |moves| Rating {
            moves: moves as u16,
            ..Rating::of((u32::from(u16::MAX) - moves) << 16)
        })
    }
}

/// A statement, as it is named to people.
#[derive(Clone)]
pub(super) struct Rule {
    pub name: String,
    /// Whether the name is something to reach, rather than to follow.
    pub is_aim: bool,
    pub goal: Option<Goal>,
}

impl Rule {
    pub fn numbered(kind: &str, place: usize, goal: &Goal, is_aim: bool) -> Rule {
        let label = goal.label.as_ref().map_or(String::new(), |label| format!(" ({label})"));
        Rule { name: format!("{kind} {}{label}", place + 1), is_aim, goal: Some(goal.clone()) }
    }
}

pub(super) trait Tier: Sync + Send {
    fn rules(&self) -> Vec<Rule>;

    /// A rating for each ply. `conversions` knows which of them succeed.
    fn rate(&self, options: &Options, conversions: &Oracle) -> Result<Vec<Rating>>;

    /// Whether it leaves the moves that it likes best to the next tier, rather than deciding.
    fn only_narrows(&self) -> bool {
        false
    }

    /// Does whatever rating every position would otherwise do piecemeal.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    /// Whether moves with one rule and measure have one target, whatever their position.
    fn aims_alike(&self) -> bool {
        true
    }

    /// What a rated move from a position forces.
    fn target(&self, _: Node, _: Rating) -> Result<Option<Arc<Forcing>>> {
        Ok(None)
    }
}
