//! Answers from whichever tables have a position: the user's Syzygy files, or our own.

use endlore_solver::{MAX_MEN, Metric, Move, Outcome, Position, Probe, Scoring, Tablebase, Value};

use crate::{
    Result,
    syzygy::{self, Syzygy},
    words,
};

/// Tables, and how they count.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    /// Our own.
    pub tables: &'a Tablebase,
    /// With Syzygy files it is `dtz`, so that all depths are alike.
    pub scoring: Scoring,
    /// Those that are asked first.
    pub syzygy: Option<&'a Syzygy>,
}

impl<'a> Judge<'a> {
    /// The judge with some tables.
    pub fn new(tables: &'a Tablebase, scoring: Scoring, syzygy: Option<&'a Syzygy>) -> Self {
        Judge {
            tables,
            scoring: if syzygy.is_some() { Scoring { metric: Metric::Dtz, ..scoring } } else { scoring },
            syzygy,
        }
    }

    /// What its depths count.
    pub fn label(&self) -> String {
        self.syzygy.map_or_else(|| words::scoring(self.scoring), |_| syzygy::LABEL.into())
    }

    /// A position's probe, and whether it is Syzygy's.
    pub fn probe(&self, position: &Position) -> Result<(Probe, bool)> {
        match self.syzygy.map(|files| files.probe(position)).transpose()?.flatten() {
            Some(probe) => Ok((probe, true)),
            None => Ok((self.tables.probe(position, self.scoring)?, false)),
        }
    }

    /// The same, or none if no table has the position.
    pub fn try_probe(&self, position: &Position) -> Result<Option<Probe>> {
        unless_missing(position, self.probe(position).map(|probe| probe.0))
    }

    /// A position's value alone, or none if no table has it.
    pub fn try_value(&self, position: &Position) -> Result<Option<Value>> {
        match self.syzygy {
            Some(_) => Ok(self.try_probe(position)?.map(|probe| probe.value)),
            None => unless_missing(position, self.tables.value(position, self.scoring).map_err(Into::into)),
        }
    }

    /// A best move. Where several draw, it is the one that leaves the other side the greatest share of losing replies,
    /// and then one that keeps the game going without repeating any `earlier` position.
    pub fn stubborn(&self, position: &Position, earlier: &[Position]) -> Result<Option<Move>> {
        let (probe, mut best) = (self.probe(position)?.0, None);
        for probed in probe.moves.iter().take_while(|probed| probed.value == probe.moves[0].value) {
            let after = position.play(probed.played);
            let next = self.probe(&after)?.0;
            let errors = next.moves.iter().filter(|reply| reply.value.outcome() == Some(Outcome::Loss)).count();
            let is_new = earlier.iter().all(|own| (own.men(), own.turn()) != (after.men(), after.turn()));
            let rating = (
                next.value.before(false),
                1000 * errors / next.moves.len().max(1),
                !probed.played.converts(),
                is_new,
                next.moves.len(),
            );
            best = best.filter(|&(better, _)| better >= rating).or(Some((rating, probed.played)));
        }
        Ok(best.map(|best| best.1))
    }
}

fn unless_missing<T>(position: &Position, answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.is_missing_table() || (error.exit_code() == 2 && position.men().len() > MAX_MEN) => {
            Ok(None)
        }
        answer => answer.map(Some),
    }
}
