//! What a proof finds.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Field, Position, Set};

use super::{counterexample::Counterexample, faults::Blame};
use crate::Context;

/// What a strategy achieves. Counts are of positions with its side to move, over the full board.
///
/// ```
/// use endlore_mining::{Context, Document, Scope, strategy::Plan};
/// use endlore_solver::{Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let document = Document::parse("example", "ending KRvK\nboard 5x5\nhorizon 2")?;
/// let context = Context::new(&tables, Scope::new(document.ending.as_ref().unwrap())?, Scoring::default())?;
///
/// // Looking two moves ahead for mate is not enough, and the proof shows a game in which it fails.
/// let proof = Plan::from_document(&document)?.agent(&context)?.prove()?;
/// assert!(proof.proved < proof.won);
/// assert!(proof.counterexample.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Proof {
    /// The side that it plays. For Black, "wins" means "does not lose", and there are no game lengths.
    pub side: Colour,
    /// Whether it is proved from a stated start set rather than from everywhere.
    pub from_start: bool,
    /// How many positions that set holds, whatever their result.
    pub start_positions: Option<u64>,
    /// The ways in which it fails, costliest first.
    pub faults: Vec<Blame>,
    /// The statements at fault in the counterexample.
    pub rules_at_fault: Vec<String>,
    /// The positions that White wins; for a defender, those that are drawn.
    pub won: u64,
    /// Those that the strategy wins against every defence.
    pub proved: u64,
    /// Those that the same horizon proves with no goals.
    pub proved_by_search: u64,
    /// Whether it reads nothing of the ending's own table.
    pub oracle_free: bool,
    /// Whether it has no goals.
    pub search_only: bool,
    /// The most moves of its own that it looks ahead.
    pub horizon: u32,
    /// The largest n in a `safe(n)`.
    pub guard: u32,
    /// Its size.
    pub size: usize,
    /// Why it is not [plain](crate::strategy::PlainGoal), unless it is.
    pub not_plain: Option<String>,
    /// The number of its goals or stages.
    pub goals: usize,
    /// The bounds of its diagrams.
    pub bounds: usize,
    /// The proved positions by the length of their longest game, in White's moves to mate or conversion.
    pub games: BTreeMap<u32, u64>,
    /// The won positions by the length of the shortest path.
    pub shortest_games: BTreeMap<u32, u64>,
    /// The mean of optimal / played over the won positions, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the proved positions.
    pub roycroft_ratio: f64,
    /// A game that it does not win, if there is one.
    pub counterexample: Option<Counterexample>,
    /// The positions that are proved. With a start, they are among those that its games pass through.
    pub(super) positions: Set,
    /// For White, each one's game length.
    pub(super) lengths: Option<Field<u16>>,
}

/// The mean of a histogram, or 0 if it is empty.
fn mean(games: &BTreeMap<u32, u64>) -> f64 {
    let total = games.iter().fold(0.0, |total, (&length, &count)| total + f64::from(length) * count as f64);
    total / games.values().sum::<u64>().max(1) as f64
}

impl Proof {
    /// Whether every won position is proved.
    pub fn is_complete(&self) -> bool {
        self.proved == self.won
    }

    /// The longest game from a proved position.
    pub fn longest_game(&self) -> u32 {
        self.games.keys().last().copied().unwrap_or(0)
    }

    /// The mean, over the proved positions, of the longest game.
    pub fn mean_game(&self) -> f64 {
        mean(&self.games)
    }

    /// The longest and the mean game of shortest-path play.
    pub fn shortest_path(&self) -> (u32, f64) {
        (self.shortest_games.keys().last().copied().unwrap_or(0), mean(&self.shortest_games))
    }

    /// Whether a position with the strategy's side to move is proved. If the strategy has a start, that is known only
    /// of the positions that its games pass through.
    pub fn covers(&self, context: &Context, position: &Position) -> bool {
        context.space().place(position).is_some_and(|(cell, lane)| self.positions.has(cell, lane))
    }

    /// All the positions that it [covers](Proof::covers).
    pub fn covered(&self) -> &Set {
        &self.positions
    }

    /// The length of the game from a position that it [covers](Proof::covers). A defender's counts as 1.
    pub fn length(&self, context: &Context, position: &Position) -> Option<u32> {
        let (cell, lane) = context.space().place(position)?;
        let index = cell * context.space().board().squares() + lane;
        self.positions.has(cell, lane).then(|| self.lengths.as_ref().map_or(1, |lengths| lengths[index].into()))
    }
}
