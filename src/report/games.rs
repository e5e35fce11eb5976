//! The two games that the report sets side by side.

use endlore_mining::{
    Context,
    strategy::{Player, Proof},
};
use endlore_solver::{Colour, Metric, Move, Position};
use serde_json::{Value, json};

use crate::{Result, diagram, notation::numbered, words};

/// The strategy's game and the shortest path from one position, each against the defence that lasts longest.
pub(super) fn both(context: &Context, player: &Player, proof: &Proof, start: &Position) -> Result<[Value; 2]> {
    let mut shortest = context.tables().best_line(start, Metric::Dtc.into())?;
    shortest.truncate(shortest.iter().position(|played| played.converts()).map_or(usize::MAX, |last| last + 1));
    let reason = |position: &Position| Ok(player.choose(position)?.map(|choice| words::why(player.strategy(), choice)));
    Ok([
        game(context, "Subgoal play", start, &player.longest_game(proof, start)?, reason)?,
        game(context, "Shortest path", start, &shortest, |_| Ok(None))?,
    ])
}

fn game(
    context: &Context,
    title: &str,
    start: &Position,
    line: &[Move],
    reason: impl Fn(&Position) -> Result<Option<String>>,
) -> Result<Value> {
    let verdict = |position: &Position| -> Result<String> {
        Ok(words::verdict(position, context.tables().value(position, Metric::Dtc.into())?, false))
    };
    let mut frames =
        vec![json!({"move": "start", "svg": diagram::svg(start, None), "why": null, "verdict": verdict(start)?})];
    let mut position = start.clone();
    for (&played, word) in line.iter().zip(numbered(start, line)) {
        let why = if position.turn() == Colour::White { reason(&position)? } else { None };
        position = position.play(played);
        frames.push(json!({"move": word, "svg": diagram::svg(&position, Some(played)), "why": why, "verdict": verdict(&position)?}));
    }
    Ok(json!({"title": title, "length": words::counted(line.len().div_ceil(2), "move"), "frames": frames}))
}
