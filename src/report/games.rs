//! The games that a page lets its reader step through.

use endlore_mining::strategy::{Agent, Proof};
use endlore_solver::{Metric, Move, Position};
use serde_json::{Value, json};

use crate::{Result, compare::shortest_line, diagram, notation::numbered, words};

/// The strategy's game and the shortest path from one position, each against the defence that lasts longest.
pub(super) fn both(agent: &Agent, proof: &Proof, start: &Position) -> Result<[Value; 2]> {
    let shortest = shortest_line(agent.context().tables(), start, Metric::Dtc)?;
    Ok([
        game(agent, "Subgoal play", start, &agent.longest_game(proof, start)?, true)?,
        game(agent, "Shortest path", start, &shortest, false)?,
    ])
}

/// With `reasons`, the agent says why it makes each of its moves.
pub(super) fn game(agent: &Agent, title: &str, start: &Position, line: &[Move], reasons: bool) -> Result<Value> {
    let verdict = |position: &Position| -> Result<String> {
        Ok(words::verdict(position, agent.context().tables().value(position, Metric::Dtc.into())?, false))
    };
    let mut frames =
        vec![json!({"move": "start", "svg": diagram::svg(start, None), "why": null, "verdict": verdict(start)?})];
    let mut position = start.clone();
    for (&played, word) in line.iter().zip(numbered(start, line)) {
        let why =
            if reasons && position.turn() == start.turn() { agent.decide(&position)?.map(|own| own.why) } else { None };
        position = position.play(played);
        frames.push(json!({"move": word, "svg": diagram::svg(&position, Some(played)), "why": why, "verdict": verdict(&position)?}));
    }
    Ok(json!({"title": title, "length": words::counted(line.len().div_ceil(2), "move"), "frames": frames}))
}
