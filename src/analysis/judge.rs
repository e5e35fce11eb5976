//! Answers from whichever tables have a position: the user's Syzygy files, or our own.

use endlore_solver::{MAX_MEN, Metric, Move, Position, Probe, ProbedMove, Scoring, Tablebase, Value};

use crate::{
    Result,
    games::{
        notation::san,
        syzygy::{self, Doubts, Syzygy},
    },
};

/// Tables of up to so many men are built in seconds, and so without asking.
pub(crate) const SMALL_TABLE: usize = 4;

/// Tables, and how they count.
///
/// ```
/// use endlore::{analysis::judge::Judge, solver::{Position, Scoring, Tablebase}};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let position = Position::from_fen(&Default::default(), "7k/8/8/8/8/8/8/R6K w")?;
/// let value = Judge::new(&tables, Scoring::default(), None).try_value(&position)?;
/// assert_eq!(value.unwrap().depth(), Some(9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    /// Our own.
    pub tables: &'a Tablebase,
    /// With Syzygy files it is `dtz`, so that all depths are alike.
    pub scoring: Scoring,
    /// Those that are asked first.
    pub syzygy: Option<&'a Syzygy>,
}

/// What a judge finds of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Its value, and each move's.
    pub probe: Probe,
    /// Whether those are from Syzygy files.
    pub by_syzygy: bool,
    /// Which of them are uncertain.
    pub doubts: Doubts,
}

/// What makes one of several best moves harder to meet. Earlier fields count first, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stubbornness {
    value: Value,
    losing_replies_per_mille: usize,
    keeps_the_men: bool,
    is_new: bool,
    replies: usize,
}

impl<'a> Judge<'a> {
    /// The judge with some tables.
    pub fn new(tables: &'a Tablebase, scoring: Scoring, syzygy: Option<&'a Syzygy>) -> Self {
        let metric = if syzygy.is_some() { Metric::Dtz } else { scoring.metric };
        Judge { tables, scoring: Scoring { metric, ..scoring }, syzygy }
    }

    /// The judge that counts to mate with no 50-move rule, from the same tables of our own.
    pub fn to_mate(&self) -> Judge<'a> {
        Judge::new(self.tables, Metric::Dtm.into(), None)
    }

    /// What its depths count.
    pub fn label(&self) -> String {
        if self.syzygy.is_some() { syzygy::LABEL.into() } else { meaning(self.scoring) }
    }

    /// Whether the Syzygy files have a position and all its moves.
    pub fn is_in_syzygy(&self, position: &Position) -> Result<bool> {
        self.syzygy.map_or(Ok(false), |files| Ok(files.probe(position)?.is_some()))
    }

    /// All that the tables say of a position.
    pub fn ask(&self, position: &Position) -> Result<Finding> {
        if let Some(files) = self.syzygy
            && let Some((probe, doubts)) = files.probe_with_doubts(position)?
        {
            return Ok(Finding { probe, by_syzygy: true, doubts });
        }
        Ok(Finding { probe: self.tables.probe(position, self.scoring)?, by_syzygy: false, doubts: Doubts::default() })
    }

    /// The same, or none if no table has the position.
    pub fn try_ask(&self, position: &Position) -> Result<Option<Finding>> {
        unless_missing(position, self.ask(position))
    }

    /// A position's probe, and whether it is Syzygy's.
    pub fn probe(&self, position: &Position) -> Result<(Probe, bool)> {
        self.ask(position).map(|finding| (finding.probe, finding.by_syzygy))
    }

    /// A position's probe, or none if no table has it.
    pub fn try_probe(&self, position: &Position) -> Result<Option<Probe>> {
        unless_missing(position, self.probe(position).map(|(probe, _)| probe))
    }

    /// A position's value alone.
    pub fn value(&self, position: &Position) -> Result<Value> {
        if self.syzygy.is_none() {
            return Ok(self.tables.value(position, self.scoring)?);
        }
        self.probe(position).map(|(probe, _)| probe.value)
    }

    /// A position's value, or none if no table has it.
    pub fn try_value(&self, position: &Position) -> Result<Option<Value>> {
        unless_missing(position, self.value(position))
    }

    /// A best move. Where several draw, it is the one that leaves the other side the greatest share of losing replies,
    /// and then one that keeps the game going without repeating any `earlier` position.
    pub fn stubborn(&self, position: &Position, earlier: &[Position]) -> Result<Option<Move>> {
        self.most_stubborn(position, &self.ask(position)?.probe.moves, earlier)
    }

    /// The same, among some of a position's moves with the best first.
    pub fn most_stubborn(
        &self,
        position: &Position,
        moves: &[ProbedMove],
        earlier: &[Position],
    ) -> Result<Option<Move>> {
        let mut chosen = None;
        let mut best = None;
        for probed in moves.iter().take_while(|probed| probed.value == moves[0].value) {
            let after = position.play(probed.played);
            let (next, _) = self.probe(&after)?;
            let losing_replies = next.moves.iter().filter(|reply| reply.value.is_loss()).count();
            let rating = Stubbornness {
                value: next.value.before(false),
                losing_replies_per_mille: 1000 * losing_replies / next.moves.len().max(1),
                keeps_the_men: !probed.played.converts(),
                is_new: !earlier.iter().any(|seen| repeats(seen, &after)),
                replies: next.moves.len(),
            };
            if Some(rating) > best {
                best = Some(rating);
                chosen = Some(probed.played);
            }
        }
        Ok(chosen)
    }
}

/// What a metric's depths count.
pub fn meaning(scoring: Scoring) -> String {
    let end = match scoring.metric {
        Metric::Dtc => "mate or a winning capture or promotion",
        Metric::Dtm => "mate",
        Metric::Dtz => "mate or a winning capture or pawn move",
    };
    let rule = if scoring.rule50 { ", under the 50-move rule" } else { "" };
    format!("{}: the winner's moves to {end}{rule}", scoring.metric)
}

/// A position's optimal moves, in SAN.
pub fn optimal_moves(position: &Position, probe: &Probe) -> Vec<String> {
    probe.moves.iter().filter(|probed| probed.optimal).map(|probed| san(position, probed.played)).collect()
}

/// Whether two positions have the same diagram and side to move.
pub(crate) fn repeats(one: &Position, other: &Position) -> bool {
    one.turn() == other.turn() && one.men() == other.men()
}

fn unless_missing<T>(position: &Position, answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.is_missing_table() => Ok(None),
        Err(error) if error.exit_code() == 2 && position.men().len() > MAX_MEN => Ok(None),
        answer => answer.map(Some),
    }
}
