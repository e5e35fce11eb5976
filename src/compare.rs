//! Strategies side by side with the shortest path.

use std::collections::BTreeMap;

use endlore_mining::{
    Context,
    strategy::{Agent, Proof},
};
use endlore_solver::{Colour, Metric, Move, Position, Tablebase};
use serde::Serialize;

use crate::{
    Result,
    engine::Sampled,
    notation::{numbered, san},
    plot,
    words::{columns, counted, grouped, percent},
};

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
}

/// One player's figures. What does not apply to it is none, or empty.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/strategies.md defines each figure")]
pub struct Entry {
    pub name: String,
    pub won: u64,
    pub proved: Option<u64>,
    pub proved_by_search: Option<u64>,
    pub sampled: Option<Sampled>,
    pub oracle_free: Option<bool>,
    pub horizon: Option<u32>,
    pub guard: Option<u32>,
    pub size: Option<usize>,
    pub longest_game: u32,
    pub mean_game: f64,
    pub path_efficiency: f64,
    pub roycroft_ratio: f64,
    pub optimal_move_rate: f64,
    pub games_over_50: u64,
    pub games: BTreeMap<u32, u64>,
    pub look_ahead: BTreeMap<u32, u64>,
    pub sampled_tree_sizes: Vec<usize>,
    pub rules: Vec<(String, u64)>,
    pub differences: Vec<Difference>,
    /// From one position, if one is given and the strategy is proved from there.
    pub line: Option<String>,
}

fn mean(counts: &BTreeMap<u32, u64>) -> f64 {
    counts.iter().fold(0.0, |sum, (&key, &count)| sum + f64::from(key) * count as f64)
        / counts.values().sum::<u64>().max(1) as f64
}

/// The shortest path from a position to mate or conversion; under `dtm`, to mate.
pub fn shortest_line(tables: &Tablebase, start: &Position, metric: Metric) -> Result<Vec<Move>> {
    let mut line = tables.best_line(start, metric.into())?;
    line.truncate(
        line.iter().position(|played| played.converts() && metric != Metric::Dtm).map_or(usize::MAX, |last| last + 1),
    );
    Ok(line)
}

impl Entry {
    fn of_games(name: &str, won: u64, games: BTreeMap<u32, u64>) -> Entry {
        let (longest_game, games_over_50) =
            (games.keys().last().copied().unwrap_or(0), games.range(51..).map(|game| game.1).sum());
        Entry {
            name: name.into(),
            won,
            longest_game,
            mean_game: mean(&games),
            games_over_50,
            games,
            ..Entry::default()
        }
    }

    /// Shortest-path play by `dtc`. Its line from a position follows the context's metric.
    pub fn shortest(context: &Context, from: Option<&Position>) -> Result<Entry> {
        let stats = context.tables().table(context.ending(), Metric::Dtc.into())?.stats()?;
        let (white, metric) = (stats.side(Colour::White), context.scoring().metric);
        let line = from
            .map(|start| shortest_line(context.tables(), start, metric).map(|line| numbered(start, &line).join(" ")))
            .transpose()?;
        let entry = Entry::of_games("shortest path", white.win, white.wins_by_depth.clone());
        Ok(Entry {
            proved: Some(white.win),
            oracle_free: Some(false),
            horizon: Some(entry.longest_game),
            path_efficiency: 1.0,
            roycroft_ratio: 1.0,
            optimal_move_rate: 1.0,
            look_ahead: entry.games.clone(),
            line,
            ..entry
        })
    }

    /// An engine's sample.
    pub fn engine(name: &str, sampled: Sampled) -> Entry {
        let Sampled { games, path_efficiency, roycroft_ratio, optimal_move_rate, .. } = sampled;
        let entry = Entry::of_games(name, games, sampled.lengths.clone());
        Entry { sampled: Some(sampled), path_efficiency, roycroft_ratio, optimal_move_rate, ..entry }
    }

    /// A strategy, with the forcing trees of so many classes, and its line from a position.
    pub fn strategy(name: &str, agent: &Agent, proof: &Proof, trees: usize, from: Option<&Position>) -> Result<Entry> {
        let (style, tables) = (agent.style(trees)?, agent.context().tables());
        let mut differences = Vec::new();
        for (position, depth_lost) in &style.differences {
            let Some(decision) = agent.decide(position)? else { continue };
            let optimal = tables.probe(position, Metric::Dtc.into())?.moves.into_iter().filter(|probed| probed.optimal);
            let optimal = optimal.map(|probed| san(position, probed.played)).collect();
            differences.push(Difference {
                fen: position.to_string(),
                san: san(position, decision.played),
                why: decision.why,
                optimal,
                depth_lost: *depth_lost,
            });
        }
        let line = |start: &Position| -> Result<Option<String>> {
            agent.decide(start)?;
            // The proof is in the strategy's own colours.
            let (reversed, board) = (start.turn() != proof.side, start.board());
            let line = agent.longest_game(proof, &if reversed { start.swapped() } else { start.clone() })?;
            let line = Vec::from_iter(line.into_iter().map(|played| {
                if reversed { played.image(board, endlore_solver::Symmetry::FLIP_RANKS) } else { played }
            }));
            Ok((!line.is_empty()).then(|| numbered(start, &line).join(" ")))
        };
        Ok(Entry {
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
            differences,
            line: from.map(line).transpose()?.flatten(),
            ..Entry::of_games(name, proof.won, proof.games.clone())
        })
    }
}

/// The figures as a table with a column for each player, and then where each differs most.
pub fn text(entries: &[Entry], from: Option<&Position>) -> String {
    fn or_dash<T: ToString>(figure: Option<T>) -> String {
        figure.map_or("-".into(), |figure| figure.to_string())
    }
    let row = |name: &str, cell: &dyn Fn(&Entry) -> String| {
        [name.into()].into_iter().chain(entries.iter().map(cell)).collect::<Vec<String>>()
    };
    let trees = |entry: &Entry| {
        Some(format!(
            "{}, {}",
            grouped(entry.sampled_tree_sizes.get(entry.sampled_tree_sizes.len() / 2)?),
            grouped(entry.sampled_tree_sizes.last()?)
        ))
    };
    let rows = [
        row("", &|entry| entry.name.clone()),
        row("positions", &|entry| grouped(entry.won) + if entry.sampled.is_some() { " sampled" } else { "" }),
        row("proved", &|entry| {
            entry.proved.map_or_else(
                || format!("none; won {}", entry.games.values().sum::<u64>()),
                |proved| percent(proved, entry.won),
            )
        }),
        row("proved with no goals", &|entry| or_dash(entry.proved_by_search.map(|proved| percent(proved, entry.won)))),
        row("oracle-free", &|entry| or_dash(entry.oracle_free.map(|free| if free { "yes" } else { "no" }))),
        row("horizon", &|entry| or_dash(entry.horizon)),
        row("guard", &|entry| or_dash(entry.guard)),
        row("size", &|entry| or_dash(entry.size)),
        row("longest game", &|entry| entry.longest_game.to_string()),
        row("mean game", &|entry| format!("{:.2}", entry.mean_game)),
        row("path efficiency", &|entry| format!("{:.3}", entry.path_efficiency)),
        row("Roycroft's ratio", &|entry| format!("{:.3}", entry.roycroft_ratio)),
        row("optimal moves", &|entry| format!("{:.1}%", 100.0 * entry.optimal_move_rate)),
        row("games over 50 moves", &|entry| grouped(entry.games_over_50)),
        row("mean look-ahead", &|entry| {
            or_dash((!entry.look_ahead.is_empty()).then(|| format!("{:.2}", mean(&entry.look_ahead))))
        }),
        row("sampled trees: median, largest", &|entry| or_dash(trees(entry))),
    ];
    let mut text = columns(&rows, 1..usize::MAX);
    for entry in entries {
        let failures = entry.sampled.iter().flat_map(|sampled| &sampled.failures);
        text.extend(failures.map(|(how, games)| {
            format!("\n{} did not win {}: {}", entry.name, counted(games, "game"), how.replace('_', " "))
        }));
        if from.is_none() && !entry.differences.is_empty() {
            text += &format!("\n{} differs most in:\n", entry.name);
            for Difference { fen, san, why, optimal, depth_lost } in &entry.differences {
                let cost = depth_lost
                    .map_or("gives the result away".into(), |moves| format!("costs {}", counted(moves, "move")));
                text += &format!("  {fen}  {san} {why}, and {cost} against {}\n", optimal.join(" "));
            }
        }
    }
    if let Some(start) = from {
        text += &format!("\nFrom {start}, against the defence that lasts longest:\n");
        let lines = entries.iter().filter(|entry| entry.sampled.is_none());
        text.extend(
            lines.map(|entry| {
                format!("  {}: {}\n", entry.name, entry.line.as_deref().unwrap_or("not proved from here"))
            }),
        );
    }
    text
}

/// The distributions of game length, look-ahead and tree size, as an SVG file.
pub fn plots(title: &str, entries: &[Entry]) -> Result<String> {
    let longest =
        entries.iter().flat_map(|entry| entry.games.keys().chain(entry.look_ahead.keys())).max().copied().unwrap_or(1);
    let shares = |counts: &dyn Fn(&Entry) -> BTreeMap<u32, u64>| {
        let line = |entry: &Entry| {
            let counts = counts(entry);
            let all = counts.values().sum::<u64>() as f64;
            let share = |moves| {
                (Some(&moves) <= counts.keys().last())
                    .then(|| 100.0 * counts.get(&moves).copied().unwrap_or(0) as f64 / all)
            };
            (entry.name.clone(), (1..=longest).map(share).collect())
        };
        entries.iter().map(line).collect()
    };
    let trees = |entry: &Entry| {
        let mut counts = BTreeMap::new();
        entry.sampled_tree_sizes.iter().for_each(|size| *counts.entry(size.ilog2() + 1).or_default() += 1);
        counts
    };
    let panels = [
        ("% by game length", shares(&|entry| entry.games.clone())),
        ("% by look-ahead", shares(&|entry| entry.look_ahead.clone())),
        ("% by 1 + log2 of tree size", shares(&trees)),
    ];
    plot::panels(title, &Vec::from_iter((1..=longest).map(|moves| moves.to_string())), &panels)
}
