//! What the engine says to a GUI.

use crate::analysis::choice::{Choice, Worth};

/// The score of a win that ends the metric's count at once, in hundredths of a pawn.
const WON: i64 = 10_000;

/// A line that a GUI shows as it is.
pub fn remark(text: &str) -> String {
    format!("info string {}", text.replace(char::is_control, " "))
}

/// The `info` lines for a move.
pub fn info(choice: &Choice) -> Vec<String> {
    let mut lines: Vec<String> = choice.why.iter().map(|why| remark(why)).collect();
    if choice.worth.is_none() && choice.why.is_none() {
        lines.push(remark("no table has this position yet, so this move only leaves the fewest replies"));
    }
    let score = choice.worth.map_or(String::new(), |worth| format!(" score {}", score(worth)));
    let line = if choice.line.is_empty() { String::new() } else { format!(" pv {}", choice.line.join(" ")) };
    lines.push(format!("info depth {}{score}{line}", choice.line.len()));
    lines
}

fn score(worth: Worth) -> String {
    let (Worth::Mate(value) | Worth::Table(value)) = worth;
    let sign = if value.is_win() { 1 } else { -1 };
    match (worth, value.depth().map(i64::from)) {
        (_, None) => "cp 0".into(),
        (Worth::Mate(_), Some(depth)) => format!("mate {}", sign * depth),
        (Worth::Table(_), Some(depth)) => format!("cp {}", sign * (WON - depth)),
    }
}

/// The answer to `go`.
pub fn best_move(choice: &Choice) -> String {
    format!("bestmove {}", choice.line.first().map_or("0000", String::as_str))
}
