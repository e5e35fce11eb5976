//! A probed position in words, and its best line as PGN.

use endlore_solver::{Move, Outcome};

use super::words::{self, columns};
use crate::{
    analysis::probe::{Probed, RatedMove},
    games::notation,
};

/// The position's value as a sentence.
pub fn verdict(probed: &Probed) -> String {
    let doubt = if probed.uncertain { "; uncertain, since the files do not settle it" } else { "" };
    words::verdict(&probed.position, probed.value, probed.cursed) + doubt
}

/// The position, its value, and a row for each move.
pub fn text(probed: &Probed) -> String {
    let depths = probed.rounding.map_or_else(|| words::scoring(probed.scoring()), String::from);
    let mut rows: Vec<Vec<String>> = probed.moves.iter().map(row).collect();
    if !rows.is_empty() {
        rows.insert(0, ["move", "result", "depth after"].map(String::from).into());
    }
    format!("{}\n{}\n{depths}\n\n{}", probed.position, verdict(probed), columns(&rows, 2..3))
}

fn row(rated: &RatedMove) -> Vec<String> {
    let result = if rated.cursed == Some(true) { "draw by rule" } else { rated.result.map_or("", Outcome::name) };
    let depth = rated.depth.map_or(String::new(), |depth| depth.to_string());
    let remark = if rated.optimal { "optimal" } else { "" };
    let doubt = if rated.uncertain { "uncertain" } else { "" };
    vec![rated.san.clone(), result.into(), depth, remark.into(), doubt.into()]
}

/// A line from the position, as a game that is named for its value.
pub fn pgn(probed: &Probed, line: &[Move]) -> String {
    notation::pgn(&format!("{} ({})", verdict(probed), probed.metric), &probed.position, line, None)
}
