//! Where a strategy's moves lose depth against the shortest path.

use std::{cmp::Reverse, collections::BTreeMap, ops::AddAssign};

use endlore_solver::{BLACK_KING, Node, Position, Space};
use serde::Serialize;

use crate::{
    Result,
    moves::Oracle,
    strategy::play::{Agent, Pick},
};

/// The kinds of difference that are kept.
const KINDS: usize = 6;

/// What a strategy's moves cost by `dtc`, in some of the positions in which it has one.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The positions.
    pub positions: u64,
    /// Those in which its move is not optimal.
    pub differing: u64,
    /// Those in which it gives the result away.
    pub thrown: u64,
    /// The moves that it adds, summed over all but those.
    pub depth_lost: u64,
}

impl Cost {
    /// The moves added for each move that keeps the result, if any does.
    pub fn mean(&self) -> Option<f64> {
        let kept = self.positions - self.thrown;
        (kept > 0).then(|| self.depth_lost as f64 / kept as f64)
    }

    fn of(positions: u64, depth_lost: Option<u32>) -> Cost {
        Cost {
            positions,
            differing: if depth_lost == Some(0) { 0 } else { positions },
            thrown: if depth_lost.is_none() { positions } else { 0 },
            depth_lost: positions * u64::from(depth_lost.unwrap_or(0)),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.positions += other.positions;
        self.differing += other.differing;
        self.thrown += other.thrown;
        self.depth_lost += other.depth_lost;
    }
}

/// A strategy's whole cost, divided up in several ways.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Costs {
    /// For each of its [statements](Agent::statements).
    pub by_goal: Vec<Cost>,
    /// By the position's depth.
    pub by_depth: BTreeMap<u32, Cost>,
    /// For each square of Black's king, over the full board.
    pub by_king: Vec<Cost>,
    /// The kinds that lose most depth between them, the costliest first. A result given away counts as one move.
    pub kinds: Vec<DifferenceKind>,
}

/// All the positions in which one statement loses one depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DifferenceKind {
    /// The statement's place.
    pub goal: usize,
    /// None if it gives the result away.
    pub depth_lost: Option<u32>,
    /// How many there are.
    pub positions: u64,
    /// One of them, drawn at random but always the same.
    pub example: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KindId {
    goal: usize,
    depth_lost: Option<u32>,
}

#[derive(Clone, Copy)]
struct Members {
    positions: u64,
    example: Node,
}

/// The costs so far. They come out the same in whatever order positions are added.
#[derive(Default)]
pub(super) struct CostTally {
    by_goal: Vec<Cost>,
    by_depth: Vec<Cost>,
    /// By the king's square in the stored orientation.
    by_stored_king: Vec<Cost>,
    kinds: BTreeMap<KindId, Members>,
}

impl CostTally {
    /// `first_statements` has the place of each tier's first rule among all the statements.
    pub fn of(
        space: &Space,
        oracle: &Oracle,
        first_statements: &[u16],
        nodes: &[Node],
        picks: &[Option<Pick>],
    ) -> CostTally {
        let mut tally = CostTally::default();
        for (&node, pick) in nodes.iter().zip(picks) {
            let Some(pick) = pick else { continue };
            let diagram = space.diagram(node.cell, node.lane);
            let best = oracle.value(node);
            let depth_lost = Oracle::depth_lost(oracle.worth(&pick.ply), best);
            let cost = Cost::of(space.weight(&diagram) as u64, depth_lost);
            let goal = usize::from(first_statements[pick.tier] + pick.rating.rule);
            add_at(&mut tally.by_goal, goal, cost);
            add_at(&mut tally.by_depth, best.depth().unwrap_or(0) as usize, cost);
            add_at(&mut tally.by_stored_king, diagram[BLACK_KING], cost);
            if cost.differing > 0 {
                tally.add_members(KindId { goal, depth_lost }, Members { positions: cost.positions, example: node });
            }
        }
        tally
    }

    pub fn add(&mut self, other: CostTally) {
        add_each(&mut self.by_goal, other.by_goal);
        add_each(&mut self.by_depth, other.by_depth);
        add_each(&mut self.by_stored_king, other.by_stored_king);
        for (kind, members) in other.kinds {
            self.add_members(kind, members);
        }
    }

    fn add_members(&mut self, kind: KindId, members: Members) {
        let known = self.kinds.entry(kind).or_insert(Members { positions: 0, ..members });
        known.positions += members.positions;
        if lot(members.example) < lot(known.example) {
            known.example = members.example;
        }
    }

    pub fn finish(mut self, agent: &Agent) -> Result<Costs> {
        self.by_goal.resize(agent.statements().len(), Cost::default());
        let mut ranked = Vec::from_iter(self.kinds);
        ranked.sort_by_key(|(kind, members)| Reverse(members.positions * u64::from(kind.depth_lost.unwrap_or(1))));
        let mut kinds = Vec::new();
        for (KindId { goal, depth_lost }, Members { positions, example }) in ranked.into_iter().take(KINDS) {
            let example = agent.context.web().position(example)?;
            kinds.push(DifferenceKind { goal, depth_lost, positions, example });
        }
        Ok(Costs {
            by_goal: self.by_goal,
            by_depth: (0..).zip(self.by_depth).filter(|(_, cost)| cost.positions > 0).collect(),
            by_king: over_full_board(agent.context.space(), &self.by_stored_king),
            kinds,
        })
    }
}

fn add_at(costs: &mut Vec<Cost>, place: usize, cost: Cost) {
    if costs.len() <= place {
        costs.resize(place + 1, Cost::default());
    }
    costs[place] += cost;
}

fn add_each(costs: &mut Vec<Cost>, more: Vec<Cost>) {
    for (place, cost) in more.into_iter().enumerate() {
        add_at(costs, place, cost);
    }
}

/// A number for each node that looks random, and that no other node has.
fn lot(node: Node) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (((node.cell as u64) << 16) | node.lane as u64).wrapping_mul(GOLDEN);
    (mixed ^ (mixed >> 32)).wrapping_mul(GOLDEN)
}

/// A class's positions have their king on each image of its square equally often.
fn over_full_board(space: &Space, stored: &[Cost]) -> Vec<Cost> {
    let mut costs = vec![Cost::default(); space.board().squares()];
    for &symmetry in space.group() {
        for (&image, &cost) in space.images(symmetry).iter().zip(stored) {
            costs[image] += cost;
        }
    }
    let images = space.group().len() as u64;
    for cost in &mut costs {
        cost.positions /= images;
        cost.differing /= images;
        cost.thrown /= images;
        cost.depth_lost /= images;
    }
    costs
}
