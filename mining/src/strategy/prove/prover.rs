//! Proves a strategy on every won position, against every defence, and measures it against the shortest path.

use endlore_solver::{Colour, Field, Metric, Move, Position, Set};

use super::{
    duties::Duties,
    lengths::GameLengths,
    move_graph::{Edge, MoveGraph},
    policy::Policy,
    proof::Proof,
};
use crate::{
    Result,
    strategy::{
        force::{Distances, Ranking},
        play::{Agent, Player},
    },
};

/// The outcome of all games.
pub(super) struct PlayedOut<'a> {
    /// Each position's game length, or 0 if it is not proved. A defender has 1 wherever he holds.
    pub lengths: Field<u16>,
    /// The moves, if they had to be listed.
    pub graph: Option<MoveGraph<'a>>,
}

impl<'a> Agent<'a> {
    /// Plays every position out against every reply. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        let Duties { attainable, starts } = self.duties()?;
        let PlayedOut { lengths, graph } = self.play_out(&attainable)?;
        let failing = attainable.without(&lengths.select(self.context.space(), |length| length > 0));
        let mut proof = self.measure(&starts, &failing, lengths)?;
        if !proof.is_complete() {
            self.context.report("proving the strategy: finding its faults");
            let graph = match graph {
                Some(graph) => graph,
                None => MoveGraph::new(self, &failing)?,
            };
            let diagnosis = self.diagnose(&graph, &failing, &starts)?;
            proof.faults = diagnosis.faults;
            proof.rules_at_fault = self.rules_at_fault(&diagnosis.counterexample)?;
            proof.counterexample = Some(diagnosis.counterexample);
        }
        Ok(proof)
    }

    pub(super) fn play_out(&self, attainable: &Set) -> Result<PlayedOut<'a>> {
        match &self.tiers.ranking {
            Some(ranking) => self.play_out_by_rank(ranking),
            None => self.play_out_by_class(attainable),
        }
    }

    /// The quick way, for White's goals alone: the moves of a whole cell are chosen at once.
    fn play_out_by_rank(&self, ranking: &Ranking) -> Result<PlayedOut<'a>> {
        let context = self.context;
        let mut lengths = Field::new(context.space());
        context.report("proving the strategy: choosing every move");
        Policy::new(context, ranking)?.play_out(context, |length, proved| {
            context.report(&format!("proving the strategy: games of {length} moves"));
            proved.stamp(context.space(), &mut lengths, length.min(u16::MAX.into()) as u16);
        })?;
        Ok(PlayedOut { lengths, graph: None })
    }

    /// The way for any strategy: it is asked for its move in each class.
    fn play_out_by_class(&self, attainable: &Set) -> Result<PlayedOut<'a>> {
        let graph = MoveGraph::new(self, attainable)?;
        let lengths = match self.plan.side {
            Colour::White => graph.clone().play_out(&self.context.finishes(Colour::White)?.losable),
            Colour::Black => {
                let lost = graph.clone().forced_to(Edge::fails, |_| {});
                let mut held = Field::new(self.context.space());
                held.paint(&attainable.without(&lost), |_, holds| holds.into());
                held
            }
        };
        Ok(PlayedOut { lengths, graph: Some(graph) })
    }

    /// All of a proof but its faults.
    fn measure(&self, starts: &Set, failing: &Set, lengths: Field<u16>) -> Result<Proof> {
        let context = self.context;
        let values = context.values(0, Metric::Dtc.into(), self.plan.side)?;
        let games = GameLengths::new(context, &values, &lengths, starts);
        let won = context.space().count(starts);
        Ok(Proof {
            side: self.plan.side,
            from_start: self.plan.start.is_some(),
            faults: vec![],
            rules_at_fault: vec![],
            won,
            proved: context.space().count(&starts.without(failing)),
            proved_by_search: self.proved_by_search(starts)?,
            oracle_free: self.oracle_free,
            search_only: self.plan.is_search_only(),
            horizon: self.tiers.horizon,
            guard: self.guard,
            size: self.plan.size(context.scope()),
            not_plain: self.plan.plain_goals(context.scope()).err(),
            goals: self.plan.subgoals().len(),
            bounds: self.plan.bounds(context.scope()),
            games: games.played,
            shortest_games: games.shortest,
            path_efficiency: if won == 0 { 1.0 } else { games.total_efficiency / won as f64 },
            roycroft_ratio: if won == 0 { 1.0 } else { games.total_depth / games.total_length.max(1.0) },
            counterexample: None,
            lengths,
        })
    }

    /// The starts from which the game's end can be forced within the horizon.
    fn proved_by_search(&self, starts: &Set) -> Result<u64> {
        let space = self.context.space();
        let side = self.plan.side;
        let mut forced = Set::new(space);
        Distances::visiting(self.context, side, None, self.tiers.horizon, |turn, _, frontier| {
            if turn == side {
                frontier.toggle(&mut forced);
            }
        })?;
        forced.keep(starts);
        Ok(space.count(&forced))
    }

    /// The game from a proved position against the defence that lasts longest, to mate or conversion.
    pub fn longest_game(&self, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
        let mut position = start.clone();
        let mut line = Vec::new();
        while proof.side == Colour::White
            && proof.length(self.context, &position).is_some()
            && let Some(decision) = self.decide(&position)?
        {
            line.push(decision.played);
            if decision.played.converts() {
                break;
            }
            position = position.play(decision.played);
            let length_after = |reply: &Move| proof.length(self.context, &position.play(*reply));
            // Reversed, so that the first of equal replies is the one taken.
            let Some(reply) = position.moves().into_iter().rev().max_by_key(length_after) else { break };
            line.push(reply);
            position = position.play(reply);
        }
        Ok(line)
    }
}

impl Player<'_> {
    /// Plays every won position out against every defence. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        self.agent()?.prove()
    }

    /// The game from a proved position against the defence that lasts longest, to mate or conversion.
    pub fn longest_game(&self, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
        self.agent()?.longest_game(proof, start)
    }
}
