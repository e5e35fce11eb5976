//! Seidel's bargain in a sentence: the moves that a strategy adds, for the calculation that it saves.

use super::figures::{bracketed, rounded};
use crate::{
    analysis::comparison::{Effort, Entry},
    mining::strategy::LARGEST_EFFORT,
    render::words::{counted, grouped, percent},
};

/// One for each strategy whose effort is known, and then how that was counted. The first entry is the shortest path.
pub(super) fn sentences(entries: &[Entry]) -> Vec<String> {
    let Some((shortest, others)) = entries.split_first() else { return Vec::new() };
    if shortest.defends {
        return notes_on_defences(entries);
    }
    let of_entry = |entry: &Entry| Some(format!("{}: {}.", entry.name, bargain(entry, shortest)?));
    let mut sentences: Vec<String> = others.iter().filter_map(of_entry).collect();
    sentences.extend(shortest.effort.iter().flat_map(method));
    sentences
}

/// What the last entry is, and how effort was counted.
pub(super) fn notes_on_defences(entries: &[Entry]) -> Vec<String> {
    let Some(last) = entries.last() else { return Vec::new() };
    let mut notes = vec![
        "A position is proved if it is held for ever, against every attack.".into(),
        format!("{} has no method: it plays the first move that does not lose within so many moves.", last.name),
    ];
    notes.extend(
        entries
            .iter()
            .filter_map(|entry| entry.effort.as_ref())
            .max_by_key(|effort| effort.classes)
            .into_iter()
            .flat_map(method),
    );
    notes
}

/// Such as "games 3.0 moves longer than the shortest path's, for 1/100 of its calculation a move".
pub(super) fn bargain(entry: &Entry, shortest: &Entry) -> Option<String> {
    if shortest.defends {
        return Some(format!("holds {} of the draws for ever", percent(entry.proved?, entry.won)));
    }
    let saving = entry.effort.as_ref()?.saving;
    let interval = saving.interval.map(|[low, high]| [high, low]);
    let effort = format!("{}{} of its calculation a move", fraction(saving.mean), bracketed(interval, fraction));
    // The mean games can be compared only if they are from the same positions.
    if entry.proved != Some(shortest.won) {
        return Some(format!("where it is proved, beside the shortest path, {effort}"));
    }
    Some(format!(
        "games {:.1} moves longer than the shortest path's, for {effort}",
        entry.mean_game - shortest.mean_game
    ))
}

fn fraction(saving: f64) -> String {
    if saving >= 2.0 { format!("1/{}", rounded(saving)) } else { format!("{:.0}%", 100.0 / saving) }
}

/// How effort was counted, in short sentences.
pub(super) fn method(effort: &Effort) -> Vec<String> {
    let classes = counted(effort.classes, "class");
    let mut sentences = vec![
        "Effort is the positions in a tree that shows a move to reach its aim: an upper bound on the least such tree."
            .into(),
        if effort.sampled {
            format!("It is counted on a sample of {classes}, with 95% intervals; a larger --effort takes more.")
        } else {
            format!("It is counted in every position: {classes}.")
        },
    ];
    if effort.cut_short > 0 {
        let cut = effort.cut_short;
        sentences.push(format!("{cut} of the largest trees are cut short at {} positions.", grouped(LARGEST_EFFORT)));
    }
    sentences
}
