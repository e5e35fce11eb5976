//! Tables and their figures, in words.

use super::words::{self, columns, counted, grouped};
use crate::{
    analysis::{
        cache::{Inventory, Listing},
        census::{Census, MutualZugzwang, SideCensus},
        exported::Exported,
        planned::Planned,
        solved::{Solved, SolvedPart},
        verification::{Verified, WrongEntry},
    },
    mining::extension,
    solver::{Colour, Scoring, duration, size},
};

/// One line that says where a table is.
pub fn solved(solved: &Solved) -> String {
    let how = if solved.cached { "was solved already".into() } else { format!("solved in {:.2} s", solved.seconds) };
    format!("{} {how}: {} ({})", solved.table, solved.path.display(), size(solved.bytes as f64))
}

/// One line that says where a part of a table is.
pub fn solved_part(part: &SolvedPart) -> String {
    format!("ready in {:.2} s: {}", part.seconds, part.path.display())
}

/// A line for each ending that has files to be made, and their total.
pub fn planned(planned: &Planned) -> String {
    if planned.tasks.is_empty() {
        return format!("{} is solved already: {}", planned.ending, planned.path.display());
    }
    let mut endings: Vec<&str> = Vec::new();
    for task in &planned.tasks {
        if !endings.contains(&&*task.ending) {
            endings.push(&task.ending);
        }
    }
    let mut rows = vec![words::row("ending", ["files", "time", "disk", "memory"])];
    for ending in endings {
        let tasks = planned.tasks.iter().filter(|task| task.ending == ending);
        let seconds = tasks.clone().map(|task| task.seconds).sum();
        let disk: u64 = tasks.clone().map(|task| task.disk).sum();
        let memory = tasks.clone().map(|task| task.memory).max().unwrap_or(0);
        let figures = [grouped(tasks.count()), duration(seconds), size(disk as f64), size(memory as f64)];
        rows.push(words::row(ending, figures));
    }
    format!("{}{}", columns(&rows, 1..5), planned.plan)
}

/// Whether a table is right, and where it is not.
pub fn verified(verified: &Verified) -> String {
    let name = &verified.name;
    if verified.ok {
        return format!("{name} is right: all {} legal entries agree with their successors", grouped(verified.checked));
    }
    let mut text = format!("{name} is wrong in {} entries of {}", grouped(verified.wrong), verified.path.display());
    for WrongEntry { fen, stored, expected } in &verified.faults {
        text += &format!("\n  {fen}: stored {stored:?}, but its moves give {expected:?}");
    }
    text
}

/// A line for each file of the cache, and their total.
pub fn inventory(inventory: &Inventory) -> String {
    let (files, place) = match &inventory.files {
        Listing::Tables(files) => (files, "in"),
        Listing::Removed(files) => (files, "removed from"),
    };
    let rows: Vec<_> =
        files.iter().map(|file| vec![file.file.clone(), size(file.bytes as f64), file.holds.clone()]).collect();
    let bytes: u64 = files.iter().map(|file| file.bytes).sum();
    let total = format!("{}, {}", counted(files.len(), "file"), size(bytes as f64));
    format!("{}{total}, {place} {}", columns(&rows, 1..2), inventory.folder.display())
}

/// One line that says where a dataset is.
pub fn exported(exported: &Exported) -> String {
    let rows = counted(exported.rows, "row");
    let are_planes = extension::promised(&exported.path) == Some("npz");
    let columns = counted(exported.columns.len(), if are_planes { "array" } else { "column" });
    let mut text = format!("wrote {rows} and {columns} to {}", exported.path.display());
    for part in &exported.parts {
        text += &format!("\n{}: {}", part.name.name(), counted(part.counts.rows, "row"));
        text.extend(part.takes.as_ref().map(|takes| format!(", by {takes}")));
    }
    text
}

/// An ending's counts, with up to so many longest wins and zugzwangs of each kind.
pub fn census(census: &Census, examples: usize) -> String {
    let scoring = words::scoring(Scoring { metric: census.metric, rule50: census.rule50 });
    let mut text = format!("{} on {}; {scoring}\n\n", census.ending, census.board);
    text += &results(census);
    text += "\n";
    text += &depths(census);
    for turn in Colour::BOTH {
        text += &longest_wins(turn, census.side(turn), examples);
    }
    text + &zugzwangs(census, examples)
}

fn results(census: &Census) -> String {
    let row = |name: &str, figure: fn(&SideCensus) -> Option<u64>| {
        let cell = |turn| figure(census.side(turn)).map_or("-".into(), grouped);
        vec![name.into(), cell(Colour::White), cell(Colour::Black)]
    };
    let mut rows = vec![
        vec![String::new(), "White to move".into(), "Black to move".into()],
        row("legal", |side| Some(side.legal)),
        row("win", |side| Some(side.win)),
        row("draw", |side| Some(side.draw)),
        row("loss", |side| Some(side.loss)),
        row("longest win", |side| (side.win > 0).then_some(side.longest_win.into())),
    ];
    if census.rule50 {
        rows.push(row("wins spoiled by the rule", |side| side.cursed_wins));
        rows.push(row("losses saved by the rule", |side| side.blessed_losses));
    }
    columns(&rows, 1..3)
}

fn depths(census: &Census) -> String {
    let mut series = vec![
        ("White moves, wins", &census.white_to_move.wins_by_depth),
        ("Black moves, loses", &census.black_to_move.losses_by_depth),
        ("Black moves, wins", &census.black_to_move.wins_by_depth),
        ("White moves, loses", &census.white_to_move.losses_by_depth),
    ];
    series.retain(|(_, counts)| !counts.is_empty());
    let Some(&deepest) = series.iter().filter_map(|(_, counts)| counts.keys().last()).max() else {
        return String::new();
    };
    let mut rows = vec![words::row("depth", series.iter().map(|(title, _)| title))];
    for depth in 0..=deepest {
        let cells = series.iter().map(|(_, counts)| counts.get(&depth).map_or(String::new(), grouped));
        rows.push(words::row(depth, cells));
    }
    columns(&rows, 0..5)
}

fn longest_wins(turn: Colour, side: &SideCensus, examples: usize) -> String {
    let Some(count) = side.wins_by_depth.get(&side.longest_win) else { return String::new() };
    let length = counted(side.longest_win, "move");
    let mut text = format!("\n{turn}'s longest wins, {} of {length}, among them:\n", grouped(count));
    for fen in side.longest_wins.iter().take(examples) {
        text += &format!("  {fen}\n");
    }
    text
}

fn zugzwangs(census: &Census, examples: usize) -> String {
    let mut text = format!(
        "\n{}: {} half-point, {} full-point",
        counted(census.mutual_zugzwangs, "mutual zugzwang"),
        census.half_point_zugzwangs,
        census.full_point_zugzwangs
    );
    for full_point in [true, false] {
        let of_kind = census.zugzwangs.iter().filter(|zugzwang| zugzwang.full_point == full_point);
        for MutualZugzwang { fen, white_to_move: white, black_to_move: black, .. } in of_kind.take(examples) {
            text += &format!("\n  {fen}  White to move: {}; Black to move: {}", white.name(), black.name());
        }
    }
    text
}
