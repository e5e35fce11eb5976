//! What every way of rating moves has in common.

use std::{ops::Range, sync::Arc};

use endlore_solver::{Node, Ply};

use crate::{Result, lore::Goal, moves::Oracle, strategy::force::Forcing};

/// One way of rating moves. A strategy asks its tiers in turn, until one of them decides.
pub(crate) trait Tier: Sync + Send {
    /// The statements that its ratings refer to by their place.
    fn rules(&self) -> Vec<Rule>;

    /// A rating for each ply. `conversions` knows which of them succeed.
    fn rate(&self, candidates: &Candidates, conversions: &Oracle) -> Result<Vec<Rating>>;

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

    /// The table that a rated move follows to the game's end, if it follows one.
    fn table(&self, _: Rating) -> Option<&Oracle<'_>> {
        None
    }

    /// Whether a move with no target is judged by the position that it makes, with no search.
    fn judges_at_sight(&self) -> bool {
        true
    }
}

/// Some positions, with the moves that are still in the running.
#[derive(Default)]
pub(crate) struct Candidates {
    pub nodes: Vec<Node>,
    pub plies: Vec<Ply>,
    /// Where each node's plies end.
    ends: Vec<usize>,
}

impl Candidates {
    /// Adds a position, whose moves are the plies that were added since the last one.
    pub fn end_node(&mut self, node: Node) {
        self.nodes.push(node);
        self.ends.push(self.plies.len());
    }

    /// Where the plies are of the node at some place.
    pub fn span(&self, place: usize) -> Range<usize> {
        let start = if place == 0 { 0 } else { self.ends[place - 1] };
        start..self.ends[place]
    }

    /// Each ply, after the node that it is made from.
    pub fn moves(&self) -> impl Iterator<Item = (Node, Ply)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(place, &node)| self.plies[self.span(place)].iter().map(move |&ply| (node, ply)))
    }
}

/// What a tier thinks of a move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rating {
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
    /// The rating of a move that will not do.
    pub const REFUSED: Rating = Rating { score: 0, rule: 0, moves: 0, measure: None };

    /// A score that was found without looking ahead.
    pub fn of(score: u32) -> Rating {
        Rating { score, moves: 1, ..Rating::default() }
    }

    /// The sooner the better. The score's low 16 bits are left free to break ties.
    pub fn in_moves(moves: Option<u32>) -> Rating {
        match moves {
            Some(moves) => Rating { moves: moves as u16, ..Rating::of((u32::from(u16::MAX) - moves) << 16) },
            None => Rating::REFUSED,
        }
    }
}

/// A statement, as it is named to people.
#[derive(Clone)]
pub(crate) struct Rule {
    pub name: String,
    /// Whether the name is something to reach, rather than to follow.
    pub is_aim: bool,
    pub goal: Option<Goal>,
}

impl Rule {
    pub fn to_reach(name: impl Into<String>) -> Rule {
        Rule { name: name.into(), is_aim: true, goal: None }
    }

    pub fn to_follow(name: impl Into<String>) -> Rule {
        Rule { name: name.into(), is_aim: false, goal: None }
    }

    /// Adds a goal, and to the name its number and label, as in "goal 2 (opposition)".
    pub fn numbered(mut self, place: usize, goal: &Goal) -> Rule {
        self.name += &format!(" {}", place + 1);
        if let Some(label) = &goal.label {
            self.name += &format!(" ({label})");
        }
        self.goal = Some(goal.clone());
        self
    }
}
