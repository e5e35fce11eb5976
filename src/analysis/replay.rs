//! A game that a reader can step through, with the table's verdict on every position.

use crate::{
    Result,
    mining::strategy::Agent,
    solver::{Metric, Move, Position, Scoring, Tablebase, Value},
};

/// One position of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The move that led to it. The first frame has none.
    pub played: Option<Move>,
    /// Why a strategy made that move, if one did.
    pub why: Option<String>,
    /// The position after it.
    pub position: Position,
    /// Its value by `dtc`, unless the game was scored otherwise.
    pub value: Value,
}

/// A game as its positions, from the start to the end.
#[derive(Clone, Debug)]
pub struct Replay {
    frames: Vec<Frame>,
}

impl Replay {
    /// Plays a line out, with no reasons.
    pub fn new(tables: &Tablebase, start: &Position, line: &[Move]) -> Result<Replay> {
        Replay::scored(tables, Metric::Dtc.into(), start, line)
    }

    /// The same, with values by some other scoring.
    pub fn scored(tables: &Tablebase, scoring: Scoring, start: &Position, line: &[Move]) -> Result<Replay> {
        let frame = |played, position: &Position| -> Result<Frame> {
            let value = tables.value(position, scoring)?;
            Ok(Frame { played, why: None, position: position.clone(), value })
        };
        let mut position = start.clone();
        let mut frames = vec![frame(None, start)?];
        for &played in line {
            position = position.play(played);
            frames.push(frame(Some(played), &position)?);
        }
        Ok(Replay { frames })
    }

    /// Plays out a line in which an agent moves first, with its reason for each of its moves.
    pub fn explained(agent: &Agent, start: &Position, line: &[Move]) -> Result<Replay> {
        let mut replay = Replay::new(agent.context().tables(), start, line)?;
        for pair in replay.frames.chunks_exact_mut(2) {
            pair[1].why = agent.decide(&pair[0].position)?.map(|decision| decision.why);
        }
        Ok(replay)
    }

    /// Its positions. There is always the first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Where it starts.
    pub fn start(&self) -> &Position {
        &self.frames[0].position
    }

    /// Where it ends.
    pub fn end(&self) -> &Position {
        &self.frames[self.frames.len() - 1].position
    }

    /// Its moves, by both sides.
    pub fn line(&self) -> Vec<Move> {
        self.frames.iter().filter_map(|frame| frame.played).collect()
    }
}

/// The shortest path from a position to mate or conversion; under `dtm`, to mate.
pub fn shortest_line(tables: &Tablebase, start: &Position, metric: Metric) -> Result<Vec<Move>> {
    let mut line = tables.best_line(start, metric.into())?;
    if metric != Metric::Dtm
        && let Some(conversion) = line.iter().position(|played| played.converts())
    {
        line.truncate(conversion + 1);
    }
    Ok(line)
}
