//! Effort on a board as it stands, in any orientation and with either colour.

use endlore_solver::{Move, Node, Position};

use super::{Agent, Pick, Searches};
use crate::{Error, Result};

/// Counts how much a player must calculate: the distinct positions in a tree that shows a move to reach its aim, the
/// guard's included. The aim of the shortest path is the end of its count, so its tree is the proof of the whole win.
///
/// A tree is counted in full, up to [`LARGEST_EFFORT`](crate::strategy::LARGEST_EFFORT). Its answers are chosen
/// greedily, so its size is an upper bound on that of the least tree. A meter keeps its searches for later questions.
///
/// ```
/// use endlore_mining::{Context, Document, Scope, strategy::{EffortMeter, Plan}};
/// use endlore_solver::{Position, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let agent = Plan::from_document(&Document::parse("shortest", "oracle dtc")?)?.agent(&context)?;
///
/// // The move, the one reply, and the mate.
/// let mate_in_two = Position::from_fen(&Default::default(), "k7/8/2K5/8/8/8/8/7R w")?;
/// assert_eq!(EffortMeter::new(&agent).of_choices(&[mate_in_two])?[0].unwrap().positions, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EffortMeter<'a> {
    agent: &'a Agent<'a>,
    searches: Searches,
}

/// What a move aims at, and what it takes to see that it gets there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveEffort {
    /// The positions in its tree.
    pub positions: u32,
    /// The place of its aim among the [statements](Agent::statements).
    pub goal: usize,
    /// The value of that goal's measure that it forces, if there is one.
    pub measure: Option<i16>,
}

impl<'a> EffortMeter<'a> {
    /// A meter for one agent's aims.
    pub fn new(agent: &'a Agent<'a>) -> EffortMeter<'a> {
        EffortMeter { agent, searches: Searches::default() }
    }

    /// The effort of the agent's own move in each of some positions that it [plays](Agent::plays). There is none where
    /// it has no move, or is a search with no aim.
    pub fn of_choices(&self, positions: &[Position]) -> Result<Vec<Option<MoveEffort>>> {
        let locate = |position: &Position| Ok(self.agent.locate(position)?.node);
        let nodes: Vec<Node> = positions.iter().map(locate).collect::<Result<_>>()?;
        self.of_picks(&nodes, &self.agent.pick(&nodes)?)
    }

    /// The same for any legal moves. The aim of each is the best that it still forces, if it forces anything.
    pub fn of_moves(&self, moves: &[(&Position, Move)]) -> Result<Vec<Option<MoveEffort>>> {
        let mut stored = Vec::new();
        for &(position, played) in moves {
            if !position.moves().contains(&played) {
                return Err(Error::Input(format!("the move is not legal in {position}")));
            }
            let located = self.agent.locate(position)?;
            stored.push((located.node, located.stored_move(played)));
        }
        let nodes: Vec<Node> = stored.iter().map(|&(node, _)| node).collect();
        self.of_picks(&nodes, &self.agent.pick_given(&stored)?)
    }

    fn of_picks(&self, nodes: &[Node], picks: &[Option<Pick>]) -> Result<Vec<Option<MoveEffort>>> {
        let first_statements = self.agent.first_statements();
        let described = |(positions, pick): (Option<u32>, &Option<Pick>)| {
            let pick = pick.as_ref()?;
            let goal = usize::from(first_statements[pick.tier] + pick.rating.rule);
            Some(MoveEffort { positions: positions?, goal, measure: pick.rating.measure })
        };
        let sizes = self.agent.efforts_of(nodes, picks, &self.searches)?;
        Ok(sizes.into_iter().zip(picks).map(described).collect())
    }
}
