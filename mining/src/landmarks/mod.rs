//! Finds the positions and patterns where best play crowds together, and which leads to which.
//!
//! The *traffic* of a pattern is the share of best lines from some starts that show it with Black to move, where equal
//! moves share evenly. A *landmark* is a pattern with much traffic. The search needs only the table. Concepts give
//! names, and a step that has one is preferred to its neighbours.
//!
//! ```
//! use endlore_mining::{Context, Scope, landmarks::{self, Options}};
//! use endlore_solver::{Ending, Scoring, Tablebase};
//!
//! let folder = tempfile::tempdir()?;
//! let tables = Tablebase::new(folder.path());
//! let ending = Ending::parse(&Default::default(), "KRvK")?;
//! let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
//! let map = landmarks::find(&context, &Options::default())?;
//! let busiest = &map.landmarks[0];
//! assert!(map.is_exact && busiest.pattern.holds(&busiest.position));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Part | Job |
//! |---|---|
//! | `starts`, `best_play`, `lines` | a sample of best lines from deep wins |
//! | `shapes`, `crowds` | the patterns that many of those lines show |
//! | `names`, `pattern`, `portrait` | what is known of one such pattern |
//! | `choice` | one pattern for each stretch of crowded play |
//! | `flow`, `ways` | exact traffic, and what leads to what |

mod best_play;
mod choice;
mod crowds;
mod flow;
mod lines;
mod names;
mod pattern;
mod portrait;
mod shapes;
mod starts;
mod ways;

use endlore_solver::{Ending, Move, Piece, Position, Scoring, Square};

use crate::{Context, Error, Formula, Result};
use best_play::BestPlay;
use lines::Sample;
use names::Namer;
pub use names::{Name, named_conditions, title};
pub use pattern::Pattern;
use starts::Starts;
pub use ways::Way;

/// Traffic is exact with up to so many symmetry classes of starts, which take a few seconds.
const MOST_EXACT_STARTS: u64 = 2_000_000;
/// With more wins than any four men have on 8x8, lines spread much further, and that holds only for a few starts.
const MANY_WINS: u64 = 30_000_000;
const MOST_EXACT_STARTS_AMONG_MANY: u64 = 20_000;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Options {
    /// Lines start from White's wins in which this holds, or else from the deep ones.
    pub from: Option<Formula>,
    /// Whether to do without the ending's concepts, so that no landmark has a name.
    pub general: bool,
    /// The most landmarks to find.
    pub limit: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { from: None, general: false, limit: 10 }
    }
}

/// An ending's landmarks, and how they were found. The same request always gives the same map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The ending.
    pub ending: Ending,
    /// What best play and depths count to.
    pub scoring: Scoring,
    /// The positions that White, to move, wins.
    pub wins: u64,
    /// Those of them that lines start from.
    pub starts: u64,
    /// The text of the condition that chose the starts, if one did.
    pub from: Option<String>,
    /// Otherwise, the depth from which every win is a start.
    pub least_depth: Option<u32>,
    /// Whether traffic counts every line, or only those of the sample.
    pub is_exact: bool,
    /// The lines in which the landmarks and the ways between them were found.
    pub sampled_lines: usize,
    /// The landmarks, busiest first.
    pub landmarks: Vec<Landmark>,
}

/// A pattern that many best lines pass through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Landmark {
    /// The men that matter.
    pub pattern: Pattern,
    /// The position in which lines most often show it. Black is to move, and loses.
    pub position: Position,
    /// The share of best lines that show the pattern, from 0 to 1.
    pub traffic: f64,
    /// The moves that White still has to make from that position.
    pub depth: u32,
    /// The most travelled best line from there, until the count of moves or the ending ends.
    pub line: Vec<Move>,
    /// Whether Black would last longer there if he could pass.
    pub would_rather_pass: bool,
    /// The files beyond its pattern's, counted from 0, on which White would not win if the whole position were moved
    /// there with its first pawn. Files on which a man would leave the board are not tried.
    pub fails_on: Vec<usize>,
    /// The concept that picks it out, if one does.
    pub name: Option<Name>,
    /// The landmarks that its lines most often reach next, commonest first. Each has a lesser depth.
    pub leads_to: Vec<Way>,
}

impl Landmark {
    /// The men that its pattern leaves out, where its position has them.
    pub fn left_out(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.position.men().iter().copied().filter(|man| !self.pattern.men().contains(man))
    }
}

/// Finds the landmarks of White's wins. With no wins, or no starts, the map has none.
pub fn find(context: &Context, options: &Options) -> Result<Map> {
    if context.scoring().rule50 {
        let cause = "under the 50-move rule a best move depends on the clock, so landmarks are found without it";
        return Err(Error::Input(cause.into()));
    }
    context.report("finding landmarks: starts");
    let starts = Starts::new(context, options.from.as_ref())?;
    let most_exact_starts = if starts.wins > MANY_WINS { MOST_EXACT_STARTS_AMONG_MANY } else { MOST_EXACT_STARTS };
    let mut map = Map {
        ending: context.ending().clone(),
        scoring: context.scoring(),
        wins: starts.wins,
        starts: starts.positions,
        from: options.from.as_ref().map(|condition| condition.on_one_line().to_string()),
        least_depth: starts.least_depth,
        is_exact: starts.class_count() <= most_exact_starts,
        sampled_lines: 0,
        landmarks: Vec::new(),
    };
    if starts.positions == 0 {
        return Ok(map);
    }

    context.report("finding landmarks: best lines");
    let play = BestPlay::new(context)?;
    let namer = if options.general { Namer::none() } else { Namer::new(&play)? };
    let sample = Sample::new(&play, &starts);
    map.sampled_lines = sample.lines.len();

    context.report("finding landmarks: patterns");
    let crowds = crowds::gather(&play, &sample);
    let mut found = Vec::new();
    for crowd in choice::choose(&play, &sample, &namer, &crowds, options.limit) {
        found.push((portrait::landmark(&play, &sample, &namer, crowd)?, crowd));
    }
    if map.is_exact && !found.is_empty() {
        let patterns = Vec::from_iter(found.iter().map(|(landmark, _)| &landmark.pattern));
        for (traffic, (landmark, _)) in flow::traffic(&play, &starts, &patterns).into_iter().zip(&mut found) {
            landmark.traffic = traffic;
        }
    }
    found.sort_by(|(a, _), (b, _)| b.traffic.total_cmp(&a.traffic));
    let (mut landmarks, crowds): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    ways::connect(&mut landmarks, &crowds);
    names::drop_commonplace(&mut landmarks);
    map.landmarks = landmarks;
    Ok(map)
}
