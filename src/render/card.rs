//! A dataset card: Markdown for people, under the YAML from which Hugging Face's `datasets` learns a folder's parts.

use super::words::{self, grouped};
use crate::{
    analysis::exported::{Card, Remake},
    mining::dataset::{ColumnNote, Part},
    solver::Metric,
};

/// Stands in every card, so that a later export knows it for its own.
pub const MARK: &str = "<!-- Written by Endlore. Another export to this folder replaces it. -->";

const DEFINITIONS: &str = "\
- A **position** is a diagram and a side to move. It is legal if the side not to move is not in check, even if no game
  could reach it. There is no castling.
- A **class** is a position with its mirror images and rotations, as far as those keep the rules. A row shows the image
  with the least squares: White's king first, then Black's, then the other men. No class is in two parts of a split.
- **Squares** are numbered along each rank of the row's board in turn: a1 is 0, and b1 is 1.
- The **result** is that of perfect play, for the side to move.
- The **depth** is the moves that the winner still has to make. Mate in one is 1, and mated is 0.
";

/// The text of `README.md`.
pub fn markdown(card: &Card) -> String {
    let title = format!("{} on {}", card.endings.join(", "), card.boards.join(", "));
    let sections = [
        front_matter(card, &title),
        format!("{MARK}\n\n# {title}\n"),
        format!(
            "Chess endgame positions with exact labels ({}), solved by Endlore {}.\n\n\
             ```python\nfrom datasets import load_dataset\n\nrows = load_dataset(\"path/to/this/folder\")\n```\n",
            words::scoring(card.scoring),
            env!("CARGO_PKG_VERSION"),
        ),
        counts(card),
        definitions(card),
        columns(&card.columns),
        remake(&card.remake),
    ];
    sections.join("\n")
}

fn front_matter(card: &Card, title: &str) -> String {
    let mut text = format!("---\npretty_name: \"{title}\"\ntags:\n- chess\n- endgames\n- tabular\n");
    text += "configs:\n- config_name: default\n  data_files:\n";
    for files in card.files.chunk_by(|(left, _), (right, _)| left == right) {
        let (part, _) = files[0];
        text += &format!("  - split: {}\n    path:\n", part.name());
        text.extend(files.iter().map(|(_, path)| format!("    - {path}\n")));
    }
    text + "---\n"
}

fn counts(card: &Card) -> String {
    let mut text =
        "## Counts\n\n| Part | Takes | Rows | Won | Drawn | Lost | Total weight |\n|---|---|--:|--:|--:|--:|--:|\n"
            .to_owned();
    for part in &card.parts {
        let rest = if card.parts.len() > 1 && part.name == Part::Train { "the rest" } else { "all" };
        let counts = part.counts;
        let rows = [counts.rows, counts.wins, counts.draws, counts.losses].map(grouped).join(" | ");
        let takes = cell(part.takes.as_deref().unwrap_or(rest));
        text += &format!("| {} | {takes} | {rows} | {} |\n", part.name.name(), grouped(counts.weight));
    }
    text
}

fn definitions(card: &Card) -> String {
    let end = match card.scoring.metric {
        Metric::Dtc => "mate, or to a capture or promotion by either side that keeps the win",
        Metric::Dtm => "mate",
        Metric::Dtz => "mate, or to a capture or pawn move by either side that keeps the win",
    };
    let rule = if card.scoring.rule50 { "applies, from a clock of zero" } else { "does not apply" };
    let mut text = format!("## Definitions\n\n{DEFINITIONS}  It counts to {end}.\n- The 50-move rule {rule}.\n\n");
    text += "The rules, any condition that chose the rows (`start`), and the concepts in use, in Endlore's language:\n";
    text.extend(card.definitions.iter().map(|lore| format!("\n{}", fenced("", lore))));
    text
}

fn columns(columns: &[ColumnNote]) -> String {
    let mut text =
        "## Columns\n\nA feature that is not oracle-free may read the result or the depth, and so gives the \
                    label away. A column that a row's ending lacks is null.\n\n\
                    | Column | Type | Meaning | Definition | Oracle-free |\n|---|---|---|---|---|\n"
            .to_owned();
    for column in columns {
        let meaning = cell(column.meaning.as_deref().unwrap_or_else(|| usual_meaning(&column.name)));
        let definition = column.definition.as_deref().map(code).unwrap_or_default();
        let is_oracle_free = match column.definition {
            Some(_) if column.is_oracle_free => "yes",
            Some(_) => "no",
            None => "",
        };
        text +=
            &format!("| {} | {} | {meaning} | {definition} | {is_oracle_free} |\n", code(&column.name), column.kind);
    }
    text
}

/// The meaning of a column that any dataset may have.
fn usual_meaning(name: &str) -> &'static str {
    match name {
        "ending" => "the men, White's first",
        "board" => "files by ranks",
        "turn" => "the side to move: white or black",
        "result" => "win, draw or loss",
        "depth" => "the depth; null if drawn",
        "weight" => "the positions that the row stands for",
        "cursed" => "it is drawn by the 50-move rule alone",
        "move" => "a legal move, in UCI",
        "move_from" => "the square that it starts on",
        "move_to" => "the square that it ends on",
        "move_result" => "the mover's result after it",
        "move_depth" => "the depth after it",
        "depth_lost" => "how many moves worse it is than the best; null if it changes the result",
        "optimal" => "no move is better",
        "optimal_moves" => "all the optimal moves, in UCI",
        "split" => "the part that the row is in",
        "fen" => "the position as FEN",
        _ => "the man's square",
    }
}

fn remake(remake: &Remake) -> String {
    let mut text = format!("## Making it again\n\n{}", fenced("sh", &remake.command));
    for (name, lore) in &remake.texts {
        text += &format!("\nSave this as `{name}` first:\n\n{}", fenced("", lore));
    }
    for name in &remake.models {
        text += &format!("\nThe command leaves out the columns of {}, which is a model in Python.\n", code(name));
    }
    text
}

/// Any text as one cell of a table, with no HTML.
fn cell(text: &str) -> String {
    let mut escaped = String::new();
    // Between backticks Markdown shows everything as it is, but a table still splits at a bar.
    let has_code = text.matches('`').count() == 2;
    for (place, run) in text.split('`').enumerate() {
        if has_code && place == 1 {
            escaped += &code(run);
        } else {
            escaped += &run.replace('\\', r"\\").replace('|', r"\|").replace('<', "&lt;").replace('[', r"\[");
        }
    }
    escaped.replace(['\n', '\r'], " ")
}

fn code(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    format!("`{}`", words.join(" ").replace('`', "'").replace('|', r"\|"))
}

/// A block of code, with a fence that is longer than any inside it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
