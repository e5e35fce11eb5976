//! Why a strategy is not proved: which rule does what wrong, at what cost, and the shortest game that shows it.

use std::cmp::Reverse;

use endlore_solver::Set;
use serde::Serialize;

use super::{
    counterexample::{Counterexample, Fault},
    duties::Duties,
    games::{Exposure, Failure, Games},
    move_graph::MoveGraph,
};
use crate::{Result, strategy::play::Agent};

/// One way in which a strategy fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// What goes wrong.
    pub fault: Fault,
    /// The statement that makes the move; for a loop, those of the shortest one found.
    pub rule: Option<String>,
    /// The positions from which the other side can force this. Loops count only those with no other fault.
    pub positions: u64,
}

/// All that is wrong with a strategy.
pub(super) struct Diagnosis {
    /// The costliest first.
    pub faults: Vec<Blame>,
    /// The shortest of those that were found.
    pub counterexample: Counterexample,
}

impl Agent<'_> {
    /// Explains the failing positions among the starts, of which there must be one.
    pub(super) fn diagnose(&self, games: &Games, duties: &Duties, failing: &Set) -> Result<Diagnosis> {
        let space = self.context.space();
        let mut faults = Vec::new();
        let mut examples = Vec::new();
        // A position that fails, and from which no bad move can be forced, fails by a loop.
        let mut looping = failing.clone();
        for failure in games.failures() {
            let Exposure { positions: mut exposed, nearest_start } = games.exposure(failure, &duties.starts);
            looping.remove(&exposed);
            let Some((cell, lane)) = nearest_start else { continue };
            exposed.keep(&duties.starts);
            let positions = space.count(&exposed);
            faults.push(match failure {
                Failure::Stuck => Blame { fault: Fault::NoMove, rule: None, positions },
                Failure::Thrown(rule) => Blame { fault: Fault::LostWin, rule: Some(self.rule(rule).name), positions },
            });
            examples.push(self.refute(failing, space.position(cell, lane, self.plan.side)?)?);
        }
        let mut looping_starts = looping.clone();
        looping_starts.keep(&duties.starts);
        if !looping_starts.is_empty() {
            let mut graph = MoveGraph::empty(self)?;
            graph.add(self, &looping, &duties.secure, None)?;
            let example = self.shortest_loop(&graph, failing, &looping_starts)?;
            let rules = self.rules_at_fault(&example)?.join(" and ");
            faults.push(Blame { fault: Fault::Loop, rule: Some(rules), positions: space.count(&looping_starts) });
            examples.push(example);
        }
        faults.sort_by_key(|blame| Reverse(blame.positions));
        let shortest = examples.into_iter().min_by_key(|example| example.line.len());
        Ok(Diagnosis { faults, counterexample: shortest.expect("a failing start has a fault") })
    }

    /// The statements that make a counterexample's last move, or the moves of its loop.
    pub fn rules_at_fault(&self, example: &Counterexample) -> Result<Vec<String>> {
        let mut positions = example.positions();
        let last = positions.pop().expect("a game has its start");
        let first_at_fault = match example.fault {
            Fault::Loop => positions
                .iter()
                .position(|earlier| earlier.men() == last.men() && earlier.turn() == last.turn())
                .unwrap_or(0),
            Fault::LostWin => positions.len() - 1,
            Fault::NoMove => positions.len(),
        };
        let mut rules = Vec::new();
        for position in positions[first_at_fault..].iter().step_by(2) {
            if let Some(decision) = self.decide(position)?
                && !rules.contains(&decision.rule)
            {
                rules.push(decision.rule);
            }
        }
        Ok(rules)
    }
}
