//! Numbers and values in words.

use endlore_mining::{
    rules::RuleSet,
    strategy::{Aim, Choice, Strategy},
};
use endlore_solver::{Position, Scoring, Value};

/// A whole number with commas: `175,168`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count and a noun: `1 move`, `2 moves`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    match noun {
        _ if number == "1" => format!("1 {noun}"),
        "ply" => format!("{number} plies"),
        "class" => format!("{number} classes"),
        _ => format!("{number} {noun}s"),
    }
}

/// With a capital first letter.
pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// A share as a percentage that never rounds to none or all.
pub fn percent(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    if part == whole {
        "100%".into()
    } else if part == 0 {
        "0%".into()
    } else if share < 0.1 {
        "<0.1%".into()
    } else {
        format!("{:.1}%", share.min(99.9))
    }
}

/// What a metric's depths count.
pub fn scoring(scoring: Scoring) -> String {
    crate::analysis::judge::meaning(scoring)
}

/// A position's value as a sentence.
pub fn verdict(position: &Position, value: Value, cursed: bool) -> String {
    let turn = position.turn();
    match value.depth().zip(value.plies()) {
        None if cursed => format!("{turn} to move: drawn by the 50-move rule alone"),
        None if position.moves().is_empty() => format!("{turn} is stalemated"),
        None => format!("{turn} to move: drawn"),
        Some((_, 0)) => format!("{turn} is mated"),
        Some((depth, plies)) => {
            let verb = if value.is_win() { "wins" } else { "loses" };
            format!("{turn} to move {verb} in {} ({})", counted(depth, "move"), counted(plies, "ply"))
        }
    }
}

/// What a rule set answers, as a heading.
pub fn question(set: &RuleSet) -> String {
    let subject = match set.target.as_str() {
        "result" => "The result",
        "depth" => "The depth",
        "depth_band" => "The depth, if not drawn,",
        other => other,
    };
    set.turn.map_or(subject.trim_end_matches(',').into(), |turn| format!("{subject} with {turn} to move"))
}

/// Why a strategy makes a move.
pub fn why(strategy: &Strategy, choice: Choice) -> String {
    let aim = match choice.aim {
        Aim::End => "mate or a winning conversion".into(),
        Aim::Goal { place, measure } => {
            let label = strategy.goals[place].label.as_ref().map_or(String::new(), |label| format!(" ({label})"));
            let measure = measure.map_or(String::new(), |measure| format!(" with its measure at {measure}"));
            format!("goal {}{label}{measure}", place + 1)
        }
    };
    if choice.moves == 1 { format!("reaches {aim}") } else { format!("forces {aim} within {} moves", choice.moves) }
}

/// A row for [`columns`]: a name, and then some cells.
pub fn row(name: impl ToString, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut row = vec![name.to_string()];
    row.extend(cells.into_iter().map(|cell| cell.to_string()));
    row
}

/// Rows of cells in columns, those in `right` aligned to the right.
///
/// ```
/// use endlore::render::words::{columns, row};
///
/// assert_eq!(columns(&[row("win", [120]), row("draw", [8])], 1..2), "win   120\ndraw    8\n");
/// ```
pub fn columns(rows: &[Vec<String>], right: std::ops::Range<usize>) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let width = widths[column];
            line += &if right.contains(&column) { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") };
        }
        text += line.trim_end();
        text += "\n";
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([grouped(999), grouped(1000), grouped(148_175_624)], ["999", "1,000", "148,175,624"]);
        assert_eq!([percent(99_999, 100_000), percent(1, 100_000), percent(5, 5)], ["99.9%", "<0.1%", "100%"]);
    }
}
