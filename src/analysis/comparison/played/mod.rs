//! Judges one side's moves in real games by each player's allowed set.

mod agreement;
mod least_effort;
mod parted;
mod real_moves;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::{Estimate, Ground};
use crate::{
    Result,
    analysis::exported::Unreadable,
    mining::{Context, dataset::Occurrence, strategy::Agent},
    solver::{Colour, Metric, Move},
};
use agreement::Verdict;
pub use agreement::{Agreement, Band};
pub use least_effort::{Contest, LeastEffort};
pub use parted::{Parted, Parting};
use real_moves::RealMove;

/// How well one player accounts for what people played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// Over all the moves.
    #[serde(flatten)]
    pub all: Agreement,
    /// Those from positions in which the player has no move. They count against it.
    pub no_move: usize,
    /// How much further above chance it is than the shortest path by `dtc`.
    pub lead: Option<Estimate>,
    /// By the rating of the person who moved.
    pub by_rating: Vec<Band>,
    /// By the position's depth.
    pub by_depth: Vec<Band>,
    /// Where it shares no move with the shortest path.
    pub parted: Parted,
    /// What it adds to depth: where it allows some but not all of the moves that lose as much as the one played, with
    /// chance picking among those.
    pub equal_depth: Agreement,
    /// Whether its effort predicts the move played, if that was counted.
    pub least_effort: Option<LeastEffort>,
}

/// What a file of games has of an ending.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Games {
    /// The file.
    pub file: String,
    /// The moves that the side with White's men made in won positions, in either colour; or for defences, that the
    /// other made in drawn ones.
    pub moves: usize,
    /// The games that have any.
    pub games: usize,
    /// The moves that gave the result away.
    pub thrown: usize,
    /// The shortest path by `dtm` and by `dtz`. That by `dtc` is the first of a comparison's players.
    pub other_metrics: Vec<ByMetric>,
    /// The games that are left out.
    pub unreadable: Vec<Unreadable>,
}

/// The shortest path by some metric, as a player.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ByMetric {
    /// The metric.
    pub metric: Metric,
    /// Its figures.
    #[serde(flatten)]
    pub played: Played,
}

/// The winning or the defending side's moves in some games.
pub struct RealMoves(Vec<RealMove>);

impl RealMoves {
    /// Picks them out of all the positions of the context's ending.
    pub fn among(context: &Context, ground: &Ground, found: Vec<Occurrence>) -> Result<RealMoves> {
        context.report("judging the games: finding the moves that keep the result");
        Ok(RealMoves(RealMove::among(context, ground, found)?))
    }

    /// Counts them, and judges them by the other metrics.
    pub fn games(&self, context: &Context, side: Colour, file: String, unreadable: Vec<Unreadable>) -> Result<Games> {
        let mut other_metrics = Vec::new();
        // Every metric allows a defender the same moves.
        for metric in [Metric::Dtm, Metric::Dtz].into_iter().filter(|_| side == Colour::White) {
            other_metrics.push(ByMetric { metric, played: self.by_metric(context, metric)? });
        }
        Ok(Games {
            file,
            moves: self.0.len(),
            games: BTreeSet::from_iter(self.0.iter().map(|real| real.game)).len(),
            thrown: self.0.iter().filter(|real| real.equals().is_empty()).count(),
            other_metrics,
            unreadable,
        })
    }

    /// Judges them by the optimal moves.
    pub fn by_metric(&self, context: &Context, metric: Metric) -> Result<Played> {
        let mut allowed = Vec::new();
        for real in &self.0 {
            let probe = context.tables().probe(&real.position, metric.into())?;
            allowed.push(probe.moves.iter().filter(|probed| probed.optimal).map(|probed| probed.played).collect());
        }
        Ok(self.judged(&allowed))
    }

    /// Judges them by a strategy of that side.
    pub fn by_strategy(&self, agent: &Agent) -> Result<Played> {
        agent.context().report("judging the games: asking the strategy");
        let allowed = self.0.par_iter().map(|real| Ok(agent.allowed_moves(&real.position)?));
        Ok(self.judged(&allowed.collect::<Result<Vec<_>>>()?))
    }

    /// Sets their effort against their rivals', for as long as a budget of positions lasts. With no budget or no moves,
    /// there is nothing to say.
    pub fn least_effort(&self, agent: &Agent, budget: u64) -> Result<Option<LeastEffort>> {
        (budget > 0 && !self.0.is_empty()).then(|| LeastEffort::new(agent, &self.0, budget)).transpose()
    }

    /// `allowed` has a set for each move.
    fn judged(&self, allowed: &[Vec<Move>]) -> Played {
        let mut verdicts = Vec::new();
        let mut by_shortest = Vec::new();
        let mut at_equal_depth = Vec::new();
        for (real, allowed) in self.0.iter().zip(allowed) {
            verdicts.push(Verdict::new(real, allowed));
            by_shortest.push(Verdict::new(real, &real.optimal()));
            at_equal_depth.extend(Verdict::at_equal_depth(real, allowed));
        }
        Played {
            all: Agreement::of(&verdicts),
            no_move: allowed.iter().filter(|allowed| allowed.is_empty()).count(),
            lead: agreement::lead(&verdicts, &by_shortest),
            by_rating: agreement::by_rating(&verdicts),
            by_depth: agreement::by_depth(&verdicts),
            parted: Parted::new(&self.0, allowed),
            equal_depth: Agreement::of(&at_equal_depth),
            least_effort: None,
        }
    }
}
