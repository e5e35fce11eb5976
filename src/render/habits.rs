//! A player's repeated mistakes in words.

use super::words::counted;
use crate::analysis::annotation::Record;

/// His figures, each sort of mistake that he makes more than once with examples, and then the rest in a line.
pub fn text(record: &Record) -> String {
    let mut text = format!(
        "{}: {}, {} optimal of {}, {} thrown away.\n",
        record.player,
        counted(record.games, "game"),
        record.optimal,
        counted(record.moves, "move"),
        counted(record.results_lost, "result")
    );
    let mut single = Vec::new();
    for habit in &record.habits {
        if habit.count == 1 {
            single.push(habit.theme.as_str());
            continue;
        }
        let cost = counted(habit.results_lost, "result");
        text += &format!("  {}, {}, at a cost of {cost}:\n", habit.theme, counted(habit.count, "time"));
        for example in &habit.examples {
            text += &format!("    game {}, {}: {}\n", example.game, example.at, example.text);
        }
    }
    if !single.is_empty() {
        text += &format!("  Once each: {}.\n", single.join("; "));
    }
    if record.unexplained > 0 {
        text += &format!("  No reason was found for {}.\n", counted(record.unexplained, "mistake"));
    }
    text
}
