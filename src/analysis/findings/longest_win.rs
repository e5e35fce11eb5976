//! A close look at one of the positions that take White longest to win.

use crate::{
    Result,
    analysis::{
        chart::{Chart, Frame},
        judge::Judge,
        replay::{Replay, shortest_line},
    },
    mining::{
        Context,
        strategy::{Agent, Proof},
    },
    solver::{Metric, Position},
};

/// One of the positions that take White longest to win.
#[non_exhaustive]
pub struct LongestWin {
    /// The depth with each man but White's king going round the board, and then any strategy's look-ahead.
    pub charts: Vec<Chart>,
    /// That strategy's game, against the defence that lasts longest.
    pub strategy_game: Option<Replay>,
    /// Best play by both sides.
    pub shortest_game: Replay,
}

impl LongestWin {
    pub(super) fn new(context: &Context, start: &Position) -> Result<LongestWin> {
        let tables = context.tables();
        let judge = Judge::new(tables, context.scoring(), None);
        let mut charts = Vec::new();
        for man in 1..start.men().len() {
            charts.push(Chart::depths(moving(start, man)?, judge)?);
        }
        let shortest_game = Replay::new(tables, start, &shortest_line(tables, start, Metric::Dtc)?)?;
        Ok(LongestWin { charts, strategy_game: None, shortest_game })
    }

    /// Adds how a strategy for the whole ending plays it.
    pub(super) fn play(&mut self, agent: &Agent, proof: &Proof) -> Result<()> {
        let start = self.shortest_game.start();
        self.charts.push(Chart::look_ahead(moving(start, 1)?, agent)?);
        self.strategy_game = Some(Replay::explained(agent, start, &agent.longest_game(proof, start)?)?);
        Ok(())
    }
}

fn moving(start: &Position, man: usize) -> Result<Frame> {
    let (_, square) = start.men()[man];
    Frame::varying(start, &start.board().name(square))
}
