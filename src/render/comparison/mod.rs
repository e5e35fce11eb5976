//! A comparison of players, as a table and as plots.

mod bargain;
mod figures;
mod played;
mod section;
mod sheet;

use super::words::{columns, counted, grouped, percent};
use crate::{
    analysis::comparison::{Difference, Effort, Entry, mean},
    solver::Position,
};
pub use played::played;
pub use sheet::plots;

/// The figures as a table with a column for each player, and then where each differs most, or its line from a position.
pub fn text(entries: &[Entry], from: Option<&Position>) -> String {
    let mut text = table(entries);
    let sentences = bargain::sentences(entries);
    if !sentences.is_empty() {
        text += &format!("\n{}\n", sentences.join("\n"));
    }
    for entry in entries {
        let verb = if entry.defends { "hold" } else { "win" };
        for (how, games) in entry.sampled.iter().flat_map(|sampled| &sampled.failures) {
            text += &format!("\n{} did not {verb} {}: {}", entry.name, counted(games, "game"), how.replace('_', " "));
        }
        if from.is_none() && !entry.differences.is_empty() {
            let heading = if entry.defends { "goes wrong, for example, in" } else { "differs most in" };
            text += &format!("\n{} {heading}:\n", entry.name);
            text.extend(entry.differences.iter().map(difference));
        }
    }
    if let Some(start) = from {
        let opponent =
            if are_defences(entries) { "an attacker who sets traps" } else { "the defence that lasts longest" };
        text += &format!("\nFrom {start}, against {opponent}:\n");
        for entry in entries.iter().filter(|entry| entry.sampled.is_none()) {
            text += &format!("  {}: {}\n", entry.name, entry.line.as_deref().unwrap_or("not proved from here"));
        }
    }
    text
}

/// The first entry is perfect play, by the side that is being compared.
fn are_defences(entries: &[Entry]) -> bool {
    entries.first().is_some_and(|reference| reference.defends)
}

fn table(entries: &[Entry]) -> String {
    let row = |heading: &str, cell: fn(&Entry) -> String| -> Vec<String> {
        [heading.into()].into_iter().chain(entries.iter().map(cell)).collect()
    };
    let mut rows = vec![
        row("", |entry| entry.name.clone()),
        row("positions", |entry| grouped(entry.won) + if entry.sampled.is_some() { " sampled" } else { "" }),
        row("proved", proved),
        row("proved with no goals", |entry| or_dash(entry.proved_by_search.map(|proved| percent(proved, entry.won)))),
        row("oracle-free", |entry| or_dash(entry.oracle_free.map(|free| if free { "yes" } else { "no" }))),
        row("horizon", |entry| or_dash(entry.horizon)),
        row("guard", |entry| or_dash(entry.guard)),
        row("size", |entry| or_dash(entry.size)),
    ];
    if are_defences(entries) {
        rows.push(row("moves that hold", |entry| figures::share(entry.optimal_move_rate)));
        rows.push(row("mean look-ahead", |entry| or_dash(mean_look_ahead(entry))));
    } else {
        rows.extend([
            row("longest game", |entry| entry.longest_game.to_string()),
            row("mean game", |entry| format!("{:.2}", entry.mean_game)),
            row("path efficiency", |entry| format!("{:.3}", entry.path_efficiency)),
            row("Roycroft's ratio", |entry| format!("{:.3}", entry.roycroft_ratio)),
            row("optimal moves", |entry| format!("{:.1}%", 100.0 * entry.optimal_move_rate)),
            row("games over 50 moves", |entry| grouped(entry.games_over_50)),
            row("mean look-ahead", |entry| or_dash(mean_look_ahead(entry))),
            row("depth lost a move", |entry| or_dash(depth_lost(entry))),
        ]);
    }
    rows.extend([
        row("effort: mean, median", |entry| or_dash(entry.effort.as_ref().map(mean_and_median))),
        row("sampled trees: median, largest", |entry| or_dash(median_and_largest(&entry.sampled_tree_sizes))),
    ]);
    columns(&rows, 1..usize::MAX)
}

fn or_dash(figure: Option<impl ToString>) -> String {
    figure.map_or("-".into(), |figure| figure.to_string())
}

fn proved(entry: &Entry) -> String {
    match entry.proved {
        Some(proved) => percent(proved, entry.won),
        None if entry.defends => format!("none; held {}", entry.games.values().sum::<u64>()),
        None => format!("none; won {}", entry.games.values().sum::<u64>()),
    }
}

fn mean_look_ahead(entry: &Entry) -> Option<String> {
    (!entry.look_ahead.is_empty()).then(|| format!("{:.2}", mean(&entry.look_ahead)))
}

fn depth_lost(entry: &Entry) -> Option<String> {
    Some(format!("{:.2}", entry.costs.as_ref()?.total.mean()?))
}

fn mean_and_median(effort: &Effort) -> String {
    format!("{}, {}", figures::rounded(effort.size.mean), grouped(effort.median))
}

fn median_and_largest(ascending: &[usize]) -> Option<String> {
    let largest = ascending.last()?;
    Some(format!("{}, {}", grouped(ascending[ascending.len() / 2]), grouped(largest)))
}

fn difference(Difference { fen, san, why, optimal, depth_lost, .. }: &Difference) -> String {
    format!("  {fen}  {san} {why}, and {} against {}\n", figures::cost(*depth_lost), optimal.join(" "))
}
