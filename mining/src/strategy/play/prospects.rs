//! What each move can force under a list of goals, for teaching it.

use endlore_solver::{Node, Position, Set, Step};

use super::{
    agent::Agent,
    player::{Aim, Choice},
};
use crate::{
    Error, Result,
    strategy::{force::Ranking, kinds::Candidates},
};

impl Choice {
    /// The place of the goal that it heads for, or none for the game's end.
    pub fn goal(&self) -> Option<usize> {
        match self.aim {
            Aim::End => None,
            Aim::Goal { place, .. } => Some(place),
        }
    }
}

impl Agent<'_> {
    /// Each of its moves that forces something, best first, so that the first is the one played. The agent must
    /// be a list of goals alone.
    pub fn prospects(&self, position: &Position) -> Result<Vec<Choice>> {
        self.goal_ranking()?;
        let side = self.plan.side;
        let web = self.context.web();
        let Some(node) = web.node(position).filter(|node| node.turn == side) else {
            return Err(Error::Input(format!("{position} is not {} with {side} to move", self.context.ending())));
        };
        let mut plies = Vec::new();
        web.plies(node, &mut plies);
        // A tier explains only a position's best moves, so each move is offered as if it were the only one.
        let mut candidates = Candidates::default();
        for &ply in &plies {
            candidates.plies.push(ply);
            candidates.end_node(node);
        }
        let ratings = self.tiers.list[0].rate(&candidates, &self.conversions)?;
        let mut rated: Vec<_> = plies.into_iter().zip(ratings).filter(|(_, rating)| rating.score > 0).collect();
        rated.sort_by_key(|(_, rating)| std::cmp::Reverse(rating.score));

        let from_canonical = position.orientation(self.context.space().group()).inverse();
        let mut choices = Vec::new();
        for (ply, rating) in rated {
            let aim = match rating.rule {
                0 => Aim::End,
                rule => Aim::Goal { place: usize::from(rule) - 1, measure: rating.measure.map(i32::from) },
            };
            let played = ply.played.image(position.board(), from_canonical);
            choices.push(Choice { played, aim, moves: rating.moves.into() });
        }
        Ok(choices)
    }

    /// For each goal, up to so many positions in which it heads for it, spread over the ending. This looks at
    /// every position, so it finds goals that are too rare for a sample. The agent must be a list of goals alone.
    pub fn positions_heading_for_goals(&self, most: usize) -> Result<Vec<Vec<Position>>> {
        self.positions_heading_for_goals_among(self.context.space().legal(self.plan.side), most)
    }

    /// The same, among some positions with its side to move.
    pub fn positions_heading_for_goals_among(&self, among: &Set, most: usize) -> Result<Vec<Vec<Position>>> {
        let side = self.plan.side;
        let context = self.context;
        let space = context.space();
        let ranking = self.goal_ranking()?;
        let best_ranks = Step::new(space, side).back(&ranking.ranks);
        let undecided = among.without(&context.finishes(side)?.converting);
        let goal_by_rank: Vec<_> = (0..=u16::MAX).map(|rank| ranking.explain(rank).goal.filter(|_| rank > 0)).collect();

        // For each goal, one position from each row that has any.
        let mut found: Vec<Vec<Node>> = vec![Vec::new(); self.plan.lexical.goals.len()];
        for row in 0..space.diagram_rows() {
            for node in context.nodes(&undecided, row, side) {
                let rank = best_ranks[node.cell * space.board().squares() + node.lane];
                if let Some(goal) = goal_by_rank[usize::from(rank)]
                    && found[goal].last().is_none_or(|last| last.cell < row * space.cells())
                {
                    found[goal].push(node);
                }
            }
        }
        let spread = |nodes: &Vec<Node>| -> Result<Vec<Position>> {
            let stride = nodes.len().div_ceil(most.max(1)).max(1);
            nodes.iter().step_by(stride).map(|&node| Ok(context.web().position(node)?)).collect()
        };
        found.iter().map(spread).collect()
    }

    fn goal_ranking(&self) -> Result<&Ranking> {
        self.tiers.ranking.as_deref().ok_or_else(|| Error::Input("the strategy is not a list of goals alone".into()))
    }
}
