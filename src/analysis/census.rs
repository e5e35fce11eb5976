//! An ending's results, depths, longest wins and mutual zugzwangs, counted over the full board.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    Result,
    solver::{Colour, Ending, Metric, Outcome, Scoring, SideStats, Stats, Tablebase, Zugzwang},
};

/// The counts of one table.
///
/// ```
/// use endlore::{analysis::census::Census, commands::{Settings, Workbench}};
///
/// let folder = tempfile::tempdir()?;
/// let job = Workbench::new(folder.path()).job(Settings::default())?;
/// let census = Census::new(job.tables(), &job.ending("KRvK")?, job.scoring())?;
/// assert_eq!(census.white_to_move.longest_win, 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// The ending, White's men first.
    pub ending: String,
    /// Its board, as in `8x8`.
    pub board: String,
    /// What its depths count to.
    pub metric: Metric,
    /// What they count in.
    pub unit: &'static str,
    /// Whether the 50-move rule applies.
    pub rule50: bool,
    /// The positions in which White has the move.
    pub white_to_move: SideCensus,
    /// Those in which Black has.
    pub black_to_move: SideCensus,
    /// The diagrams in which each side is worse off for having the move.
    pub mutual_zugzwangs: usize,
    /// Those in which the move turns a win into a draw.
    pub half_point_zugzwangs: usize,
    /// Those in which whoever moves loses.
    pub full_point_zugzwangs: usize,
    /// All of them.
    pub zugzwangs: Vec<MutualZugzwang>,
}

/// The positions with one side to move. Results are that side's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SideCensus {
    /// All of them.
    pub legal: u64,
    /// Those won.
    pub win: u64,
    /// Those drawn.
    pub draw: u64,
    /// Those lost.
    pub loss: u64,
    /// The greatest depth of a win, or 0 if there is none.
    pub longest_win: u32,
    /// The same in plies.
    pub longest_win_plies: u32,
    /// The wins at each depth.
    pub wins_by_depth: BTreeMap<u32, u64>,
    /// The losses at each depth.
    pub losses_by_depth: BTreeMap<u32, u64>,
    /// The FENs of up to 100 of the longest wins.
    pub longest_wins: Vec<String>,
    /// Under the 50-move rule, the wins that it turns into draws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursed_wins: Option<u64>,
    /// Under that rule, the losses that it turns into draws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blessed_losses: Option<u64>,
}

/// A diagram in which each side is worse off for having the move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MutualZugzwang {
    /// The diagram.
    pub fen: String,
    /// White's result, if he has the move.
    pub white_to_move: Outcome,
    /// Black's result, if he has it.
    pub black_to_move: Outcome,
    /// Whether whoever moves loses.
    pub full_point: bool,
}

impl Census {
    /// Counts an ending's table.
    pub fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Census> {
        Census::from_stats(&tables.table(ending, scoring)?.stats()?, tables, ending, scoring)
    }

    /// The same, for a table whose own counts are at hand. The 50-move rule also needs the table without it.
    pub fn from_stats(stats: &Stats, tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Census> {
        let without_rule = if scoring.rule50 { Some(tables.table(ending, Metric::Dtc.into())?.stats()?) } else { None };
        let side = |turn| SideCensus::new(stats.side(turn), without_rule.as_ref().map(|stats| stats.side(turn)));
        let zugzwangs: Vec<_> = stats.zugzwangs.iter().map(MutualZugzwang::new).collect();
        let full_point_zugzwangs = zugzwangs.iter().filter(|zugzwang| zugzwang.full_point).count();
        Ok(Census {
            ending: ending.to_string(),
            board: ending.board().to_string(),
            metric: scoring.metric,
            unit: "moves",
            rule50: scoring.rule50,
            white_to_move: side(Colour::White),
            black_to_move: side(Colour::Black),
            mutual_zugzwangs: zugzwangs.len(),
            half_point_zugzwangs: zugzwangs.len() - full_point_zugzwangs,
            full_point_zugzwangs,
            zugzwangs,
        })
    }

    /// The positions with a side to move.
    pub fn side(&self, turn: Colour) -> &SideCensus {
        match turn {
            Colour::White => &self.white_to_move,
            Colour::Black => &self.black_to_move,
        }
    }
}

impl SideCensus {
    fn new(side: &SideStats, without_rule: Option<&SideStats>) -> SideCensus {
        SideCensus {
            legal: side.legal,
            win: side.win,
            draw: side.draw,
            loss: side.loss,
            longest_win: side.longest_win.unwrap_or(0),
            longest_win_plies: side.longest_win_plies.unwrap_or(0),
            wins_by_depth: side.wins_by_depth.clone(),
            losses_by_depth: side.losses_by_depth.clone(),
            longest_wins: side.longest_wins.iter().map(ToString::to_string).collect(),
            cursed_wins: without_rule.map(|without_rule| without_rule.win - side.win),
            blessed_losses: without_rule.map(|without_rule| without_rule.loss - side.loss),
        }
    }
}

impl MutualZugzwang {
    fn new(zugzwang: &Zugzwang) -> MutualZugzwang {
        let [white_to_move, black_to_move] = zugzwang.outcomes;
        let fen = zugzwang.position.to_string();
        MutualZugzwang { fen, white_to_move, black_to_move, full_point: zugzwang.is_full_point() }
    }
}
