//! A comparison of players, as a table and as plots.

use std::collections::BTreeMap;

use super::{
    plot::{self, Line, Panel},
    words::{columns, counted, grouped, percent},
};
use crate::{
    Result,
    analysis::comparison::{Difference, Entry, mean},
    solver::Position,
};

/// The figures as a table with a column for each player, and then where each differs most, or its line from a position.
pub fn text(entries: &[Entry], from: Option<&Position>) -> String {
    let mut text = table(entries);
    for entry in entries {
        for (how, games) in entry.sampled.iter().flat_map(|sampled| &sampled.failures) {
            text += &format!("\n{} did not win {}: {}", entry.name, counted(games, "game"), how.replace('_', " "));
        }
        if from.is_none() && !entry.differences.is_empty() {
            text += &format!("\n{} differs most in:\n", entry.name);
            text.extend(entry.differences.iter().map(difference));
        }
    }
    if let Some(start) = from {
        text += &format!("\nFrom {start}, against the defence that lasts longest:\n");
        for entry in entries.iter().filter(|entry| entry.sampled.is_none()) {
            text += &format!("  {}: {}\n", entry.name, entry.line.as_deref().unwrap_or("not proved from here"));
        }
    }
    text
}

fn table(entries: &[Entry]) -> String {
    let row = |heading: &str, cell: fn(&Entry) -> String| -> Vec<String> {
        [heading.into()].into_iter().chain(entries.iter().map(cell)).collect()
    };
    let rows = [
        row("", |entry| entry.name.clone()),
        row("positions", |entry| grouped(entry.won) + if entry.sampled.is_some() { " sampled" } else { "" }),
        row("proved", proved),
        row("proved with no goals", |entry| or_dash(entry.proved_by_search.map(|proved| percent(proved, entry.won)))),
        row("oracle-free", |entry| or_dash(entry.oracle_free.map(|free| if free { "yes" } else { "no" }))),
        row("horizon", |entry| or_dash(entry.horizon)),
        row("guard", |entry| or_dash(entry.guard)),
        row("size", |entry| or_dash(entry.size)),
        row("longest game", |entry| entry.longest_game.to_string()),
        row("mean game", |entry| format!("{:.2}", entry.mean_game)),
        row("path efficiency", |entry| format!("{:.3}", entry.path_efficiency)),
        row("Roycroft's ratio", |entry| format!("{:.3}", entry.roycroft_ratio)),
        row("optimal moves", |entry| format!("{:.1}%", 100.0 * entry.optimal_move_rate)),
        row("games over 50 moves", |entry| grouped(entry.games_over_50)),
        row("mean look-ahead", |entry| or_dash(mean_look_ahead(entry))),
        row("sampled trees: median, largest", |entry| or_dash(median_and_largest(&entry.sampled_tree_sizes))),
    ];
    columns(&rows, 1..usize::MAX)
}

fn or_dash(figure: Option<impl ToString>) -> String {
    figure.map_or("-".into(), |figure| figure.to_string())
}

fn proved(entry: &Entry) -> String {
    match entry.proved {
        Some(proved) => percent(proved, entry.won),
        None => format!("none; won {}", entry.games.values().sum::<u64>()),
    }
}

fn mean_look_ahead(entry: &Entry) -> Option<String> {
    (!entry.look_ahead.is_empty()).then(|| format!("{:.2}", mean(&entry.look_ahead)))
}

fn median_and_largest(ascending: &[usize]) -> Option<String> {
    let largest = ascending.last()?;
    Some(format!("{}, {}", grouped(ascending[ascending.len() / 2]), grouped(largest)))
}

fn difference(Difference { fen, san, why, optimal, depth_lost }: &Difference) -> String {
    let cost = match depth_lost {
        Some(moves) => format!("costs {}", counted(moves, "move")),
        None => "gives the result away".into(),
    };
    format!("  {fen}  {san} {why}, and {cost} against {}\n", optimal.join(" "))
}

/// The distributions of game length, look-ahead and tree size, as an SVG file.
pub fn plots(title: &str, entries: &[Entry]) -> Result<String> {
    let moves = entries.iter().flat_map(|entry| entry.games.keys().chain(entry.look_ahead.keys()));
    let longest = moves.max().copied().unwrap_or(1);
    let panel = |title, histogram: fn(&Entry) -> BTreeMap<u32, u64>| {
        let line = |entry: &Entry| Line { name: entry.name.clone(), heights: percentages(&histogram(entry), longest) };
        Panel { title, lines: entries.iter().map(line).collect() }
    };
    let panels = [
        panel("% by game length", |entry| entry.games.clone()),
        panel("% by look-ahead", |entry| entry.look_ahead.clone()),
        panel("% by 1 + log2 of tree size", trees_by_bit_length),
    ];
    let labels: Vec<String> = (1..=longest).map(|moves| moves.to_string()).collect();
    plot::panels(title, &labels, &panels)
}

/// A histogram's share at each value from 1 to `last`. There is none past its greatest value, so its line stops there.
fn percentages(counts: &BTreeMap<u32, u64>, last: u32) -> Vec<Option<f64>> {
    let total = counts.values().sum::<u64>() as f64;
    let greatest = counts.keys().last().copied().unwrap_or(0);
    let share = |value| 100.0 * counts.get(&value).copied().unwrap_or(0) as f64 / total;
    (1..=last).map(|value| (value <= greatest).then(|| share(value))).collect()
}

fn trees_by_bit_length(entry: &Entry) -> BTreeMap<u32, u64> {
    let mut counts = BTreeMap::new();
    for size in &entry.sampled_tree_sizes {
        *counts.entry(size.ilog2() + 1).or_default() += 1;
    }
    counts
}
