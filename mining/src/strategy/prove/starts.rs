//! The positions that a strategy is proved from, and how far others are from them.

use endlore_solver::{Movers, Node, Position, Retrograde, Set};

use super::duties::Duties;
use crate::{Error, Result, strategy::play::Agent};

/// How one position stands to a strategy's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bearing {
    /// Whether the strategy's side is to move and can get what it wants: White a win, and Black at least a draw.
    pub is_attainable: bool,
    /// 0 in the start. Elsewhere, with the strategy's side to move, the fewest of its moves after which every reply
    /// has led into the start or has let it end the game well. There are none if the end alone can be forced as soon.
    pub moves: Option<u32>,
}

impl Agent<'_> {
    /// The positions that it is to be proved from, with its side to move: those that White wins, or for a defence
    /// those that are drawn, in which its `start` holds.
    pub fn starts(&self) -> Result<Set> {
        Ok(self.duties()?.starts)
    }

    /// The bearing of each of some positions of its ending. Those with the other side to move have no `moves`.
    pub fn bearings(&self, positions: &[Position]) -> Result<Vec<Bearing>> {
        let context = self.context;
        let side = self.plan.side;
        let node = |position: &Position| {
            let node = context.web().node(position);
            node.ok_or_else(|| Error::Input(format!("{position} is not {}", context.ending())))
        };
        let nodes = positions.iter().map(node).collect::<Result<Vec<Node>>>()?;
        let Duties { attainable, starts, .. } = self.duties()?;
        let holds = |set: &Set, node: Node| node.turn == side && set.has(node.cell, node.lane);
        let asked: Vec<Node> = nodes.iter().copied().filter(|&node| holds(&attainable, node)).collect();
        context.report("judging the games: forcing the start");
        let with_start = self.moves_to_end(&asked, Some(&starts), u32::MAX)?;
        let without = self.moves_to_end(&asked, None, with_start.iter().flatten().copied().max().unwrap_or(0))?;

        let mut distances = with_start.into_iter().zip(without);
        let mut bearings = Vec::new();
        for node in nodes {
            let is_attainable = holds(&attainable, node);
            let moves = match is_attainable.then(|| distances.next()).flatten() {
                _ if holds(&starts, node) => Some(0),
                Some((Some(with_start), without)) if without.is_none_or(|without| with_start < without) => {
                    Some(with_start - 1)
                }
                _ => None,
            };
            bearings.push(Bearing { is_attainable, moves });
        }
        Ok(bearings)
    }

    /// The moves in which its side, to move, can force the game to end well, if no more than `limit`. To have the move
    /// in one of `exits` counts as being able to end it in one.
    fn moves_to_end(&self, nodes: &[Node], exits: Option<&Set>, limit: u32) -> Result<Vec<Option<u32>>> {
        let space = self.context.space();
        let side = self.plan.side;
        let finishes = self.context.finishes(side)?;
        let mut seeds = finishes.converting.clone();
        if let Some(exits) = exits {
            seeds.add(exits);
        }
        let mut retrograde =
            Retrograde::new(space, side, Movers::All, finishes.finished.clone(), finishes.losable.clone());
        let mut distances = vec![None; nodes.len()];
        retrograde.advance(seeds.words());
        for moves in 1..=limit {
            for (node, distance) in nodes.iter().zip(&mut distances) {
                if distance.is_none() && !retrograde.unwon.has(node.cell, node.lane) {
                    *distance = Some(moves);
                }
            }
            if retrograde.is_settled() || !distances.contains(&None) {
                break;
            }
            retrograde.advance([]);
            retrograde.advance([]);
        }
        Ok(distances)
    }
}
