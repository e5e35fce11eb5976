//! Strategies side by side with the shortest path, or defences with the table.

mod costs;
mod effort;
mod estimate;
mod ground;
pub mod played;
pub mod sparring;

use std::collections::BTreeMap;

use serde::Serialize;

use super::replay::shortest_line;
use crate::{
    Result,
    games::{
        engine::Sampled,
        notation::{numbered, san},
    },
    mining::{
        Context,
        strategy::{Agent, Proof},
    },
    solver::{Colour, Ending, Metric, Move, Position, Symmetry},
};
pub use costs::{Costs, NamedCost, Typical};
pub use effort::{Effort, EffortSample};
pub use estimate::Estimate;
pub use ground::Ground;
use played::{Games, Played};

/// Several players' figures for one ending.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The ending that they all play.
    #[serde(serialize_with = "super::displayed")]
    pub ending: Ending,
    /// What game lengths count to. It is always `dtc`.
    pub metric: Metric,
    /// What they are counted in: the winner's `moves`.
    pub unit: &'static str,
    /// The side that they play.
    pub side: Colour,
    /// The start that they are compared on, if not the whole ending.
    pub start: Option<String>,
    /// The shortest path, and then the players in the order that they were named. Defences have the table before them,
    /// and after them one that only looks ahead.
    pub strategies: Vec<Entry>,
    /// The real games that they are set beside, if any were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Games>,
    /// The position that their lines start from, if one was given.
    #[serde(skip)]
    pub from: Option<Position>,
}

impl Comparison {
    /// A comparison that so far has only the shortest path.
    pub fn new(context: &Context, from: Option<Position>) -> Result<Comparison> {
        Comparison::on(context, &Ground { side: Colour::White, start: None }, from)
    }

    /// One that so far has only perfect play on some ground.
    pub fn on(context: &Context, ground: &Ground, from: Option<Position>) -> Result<Comparison> {
        let reference = match ground.side {
            Colour::White => Entry::shortest_on(context, ground, from.as_ref())?,
            Colour::Black => Entry::table(context, ground, from.as_ref())?,
        };
        Ok(Comparison {
            side: ground.side,
            start: ground.start.as_ref().map(|start| start.on_one_line().text().to_owned()),
            ending: context.ending().clone(),
            metric: Metric::Dtc,
            unit: "moves",
            strategies: vec![reference],
            played: None,
            from,
        })
    }
}

/// A position in which a strategy's move costs much.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The position.
    pub fen: String,
    /// The strategy's move.
    pub san: String,
    /// Why it makes it.
    pub why: String,
    /// The optimal moves.
    pub optimal: Vec<String>,
    /// The moves that it adds; none if it gives the result away.
    pub depth_lost: Option<u32>,
    /// The same position and moves, for drawing.
    #[serde(skip)]
    pub(crate) sketch: Sketch,
}

/// A position, with a strategy's move and the optimal ones.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    pub position: Position,
    pub played: Move,
    pub optimal: Vec<Move>,
}

/// One player's figures. What does not apply to it is none, or empty.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The name that it was given by.
    pub name: String,
    /// Whether it plays Black, to draw. Its games then have no lengths, and a move is optimal if it holds.
    #[serde(skip_serializing_if = "super::is_unset")]
    pub defends: bool,
    /// The positions that it has to win, or hold; for an engine, the games that it played.
    pub won: u64,
    /// Those that it wins against every defence.
    pub proved: Option<u64>,
    /// Those that the same horizon proves with no goals.
    pub proved_by_search: Option<u64>,
    /// An engine's games, which are evidence and not proof.
    pub sampled: Option<Sampled>,
    /// Whether it reads nothing of its own ending's table.
    pub oracle_free: Option<bool>,
    /// The most moves of its own that it looks ahead.
    pub horizon: Option<u32>,
    /// The largest n in a `safe(n)`.
    pub guard: Option<u32>,
    /// How much there is to remember, with the definitions that it uses.
    pub size: Option<usize>,
    /// The greatest length in `games`.
    pub longest_game: u32,
    /// The mean length in `games`.
    pub mean_game: f64,
    /// The mean of optimal / played, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the games won.
    pub roycroft_ratio: f64,
    /// The share of its moves that are optimal.
    pub optimal_move_rate: f64,
    /// The games that are longer than 50 moves.
    pub games_over_50: u64,
    /// The positions that it wins, by the length of their longest game.
    pub games: BTreeMap<u32, u64>,
    /// The positions by the moves that it looks ahead there.
    pub look_ahead: BTreeMap<u32, u64>,
    /// The sizes of the forcing trees of a seeded sample of classes, ascending.
    pub sampled_tree_sizes: Vec<usize>,
    /// Each statement, with the positions in which it chooses the move.
    pub rules: Vec<(String, u64)>,
    /// Where its move costs most.
    pub differences: Vec<Difference>,
    /// From one position, if one is given and the strategy is proved from there.
    pub line: Option<String>,
    /// Where a strategy loses depth, or gives the result away.
    pub costs: Option<Costs>,
    /// How much it calculates for a move.
    pub effort: Option<Effort>,
    /// How well it accounts for the moves of real games, if any were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Played>,
}

/// The mean of a histogram, or 0 if it is empty.
pub(crate) fn mean(counts: &BTreeMap<u32, u64>) -> f64 {
    let total = counts.iter().fold(0.0, |total, (&value, &count)| total + f64::from(value) * count as f64);
    total / counts.values().sum::<u64>().max(1) as f64
}

impl Entry {
    fn of_games(name: &str, won: u64, games: BTreeMap<u32, u64>) -> Entry {
        Entry {
            name: name.into(),
            won,
            longest_game: games.keys().last().copied().unwrap_or(0),
            mean_game: mean(&games),
            games_over_50: games.range(51..).map(|(_, count)| count).sum(),
            games,
            ..Entry::default()
        }
    }

    /// Shortest-path play by `dtc`. Its line from a position follows the context's metric.
    pub fn shortest(context: &Context, from: Option<&Position>) -> Result<Entry> {
        Entry::shortest_on(context, &Ground { side: Colour::White, start: None }, from)
    }

    fn shortest_on(context: &Context, ground: &Ground, from: Option<&Position>) -> Result<Entry> {
        let table = context.tables().table(context.ending(), Metric::Dtc.into())?;
        let wins = match &ground.start {
            Some(_) => context.count_by_depth(&context.select(Colour::White, &ground.condition())?)?,
            None => table.stats()?.side(Colour::White).wins_by_depth.clone(),
        };
        let mut entry = Entry::of_games("shortest path", wins.values().sum(), wins);
        if let Some(start) = from {
            let line = shortest_line(context.tables(), start, context.scoring().metric)?;
            entry.line = Some(numbered(start, &line).join(" "));
        }
        Ok(Entry {
            proved: Some(entry.won),
            oracle_free: Some(false),
            horizon: Some(entry.longest_game),
            path_efficiency: 1.0,
            roycroft_ratio: 1.0,
            optimal_move_rate: 1.0,
            look_ahead: entry.games.clone(),
            ..entry
        })
    }

    /// The defender who knows the table, and allows every move that draws.
    fn table(context: &Context, ground: &Ground, from: Option<&Position>) -> Result<Entry> {
        let drawn = context.space().count(&context.select(Colour::Black, &ground.condition())?);
        let mut entry = Entry::of_games("the table", drawn, BTreeMap::new());
        if let Some(start) = from
            && !context.tables().value(start, Metric::Dtc.into())?.is_loss()
        {
            entry.line = Some(sparring::line(context, None, start)?);
        }
        Ok(Entry { defends: true, proved: Some(drawn), oracle_free: Some(false), optimal_move_rate: 1.0, ..entry })
    }

    /// An engine's sample.
    pub fn engine(name: &str, sampled: Sampled) -> Entry {
        let Sampled { games, path_efficiency, roycroft_ratio, optimal_move_rate, .. } = sampled;
        let entry = Entry::of_games(name, games, sampled.lengths.clone());
        Entry { sampled: Some(sampled), path_efficiency, roycroft_ratio, optimal_move_rate, ..entry }
    }

    /// A strategy, with the forcing trees of so many classes, and its line from a position.
    pub fn strategy(name: &str, agent: &Agent, proof: &Proof, trees: usize, from: Option<&Position>) -> Result<Entry> {
        let style = agent.style(trees)?;
        let mut entry = Entry::of_games(name, proof.won, proof.games.clone());
        for (position, depth_lost) in &style.differences {
            entry.differences.extend(Difference::at(agent, position, *depth_lost)?);
        }
        if let Some(start) = from {
            entry.line = longest_line(agent, proof, start)?;
        }
        Ok(Entry {
            defends: proof.side == Colour::Black,
            proved: Some(proof.proved),
            proved_by_search: Some(proof.proved_by_search),
            oracle_free: Some(proof.oracle_free),
            horizon: Some(proof.horizon),
            guard: Some(proof.guard),
            size: Some(proof.size),
            path_efficiency: proof.path_efficiency,
            roycroft_ratio: proof.roycroft_ratio,
            optimal_move_rate: style.optimal as f64 / style.positions.max(1) as f64,
            look_ahead: style.look_ahead,
            sampled_tree_sizes: style.tree_sizes,
            rules: style.rules,
            costs: Some(Costs::new(agent, style.costs)?),
            ..entry
        })
    }
}

impl Difference {
    /// There is none where the strategy has no move.
    fn at(agent: &Agent, position: &Position, depth_lost: Option<u32>) -> Result<Option<Difference>> {
        let Some(decision) = agent.decide(position)? else { return Ok(None) };
        let probe = agent.context().tables().probe(position, Metric::Dtc.into())?;
        let optimal: Vec<Move> =
            probe.moves.iter().filter(|probed| probed.optimal).map(|probed| probed.played).collect();
        Ok(Some(Difference {
            fen: position.to_string(),
            san: san(position, decision.played),
            why: decision.why,
            optimal: optimal.iter().map(|&played| san(position, played)).collect(),
            depth_lost,
            sketch: Sketch { position: position.clone(), played: decision.played, optimal },
        }))
    }
}

/// A strategy's game against the defence that lasts longest, if it is proved from a position; or a defence's game against
/// traps.
fn longest_line(agent: &Agent, proof: &Proof, start: &Position) -> Result<Option<String>> {
    // This refuses a position that the strategy does not play.
    agent.decide(start)?;
    if proof.side == Colour::Black {
        return sparring::line(agent.context(), Some(agent), start).map(Some);
    }
    let line = if start.turn() == proof.side {
        agent.longest_game(proof, start)?
    } else {
        // The proof is in the strategy's own colours.
        let reversed = agent.longest_game(proof, &start.swapped())?;
        reversed.into_iter().map(|played| played.image(start.board(), Symmetry::FLIP_RANKS)).collect()
    };
    Ok((!line.is_empty()).then(|| numbered(start, &line).join(" ")))
}
