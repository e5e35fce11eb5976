//! Proves a strategy on every won position, against every defence, and measures it against the shortest path.

use endlore_solver::{Colour, Field, Move, Position, Set};

use super::{
    duties::Duties,
    games::{Games, Outcomes},
    lengths::GameLengths,
    proof::Proof,
};
use crate::{
    Result,
    strategy::{
        force::Distances,
        play::{Agent, Player},
    },
};

impl Agent<'_> {
    /// Plays every start out against every reply. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        let duties = self.duties()?;
        let proved_by_search = self.proved_by_search(&duties.starts)?;
        let games = Games::new(self, &duties)?;
        let Outcomes { proved, failing, lengths } = games.outcomes(self)?;
        let mut proof = Proof { proved_by_search, ..self.measure(&duties, proved, lengths)? };
        if !proof.is_complete() {
            self.context.report("proving the strategy: finding its faults");
            let diagnosis = self.diagnose(&games, &duties, &failing)?;
            proof.faults = diagnosis.faults;
            proof.rules_at_fault = self.rules_at_fault(&diagnosis.counterexample)?;
            proof.counterexample = Some(diagnosis.counterexample);
        }
        Ok(proof)
    }

    /// All of a proof but its faults, and what search alone proves.
    fn measure(&self, duties: &Duties, proved: Set, lengths: Option<Field<u16>>) -> Result<Proof> {
        let context = self.context;
        let starts = &duties.starts;
        let games = match &lengths {
            Some(lengths) => GameLengths::new(context, lengths, starts)?,
            None => GameLengths::default(),
        };
        let won = context.space().count(starts);
        Ok(Proof {
            side: self.plan.side,
            from_start: self.plan.start.is_some(),
            faults: vec![],
            rules_at_fault: vec![],
            start_positions: duties.start_positions,
            won,
            proved: won - context.space().count(&starts.without(&proved)),
            proved_by_search: 0,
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
            positions: proved,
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
