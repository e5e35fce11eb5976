//! The pieces that every writer of `.lore` text needs. Users' text goes through these, so that it stays text.

use endlore_solver::{Board, Colour, Ending, Variant};

use crate::lore::{VERSION, read::is_keyword};

/// The version, and the headings that describe an ending. What is usual for its board goes unsaid.
pub(crate) fn heading(ending: Option<&Ending>) -> String {
    heading_of_version(VERSION, ending)
}

/// The same, for a file that needs some version of the language.
pub(in crate::lore) fn heading_of_version(version: i64, ending: Option<&Ending>) -> String {
    let mut text = format!("lore {version}\n");
    let Some(ending) = ending else { return text };
    let variant = ending.variant();
    let usual = Variant::new(ending.board());
    text += &format!("ending {ending}\n");
    if ending.board() != Board::STANDARD {
        text += &format!("board {}\n", ending.board());
    }
    for (letter, man) in variant.declared() {
        text += &format!("man {letter}={}\n", man.betza());
    }
    if variant.promotions() != usual.promotions() {
        text += &format!("promotions {}\n", String::from_iter(variant.promotions()));
    }
    if variant.double_step() != usual.double_step() {
        text += &format!("double_step {}\n", variant.double_step());
    }
    text
}

/// What rules or an estimate speak of, as in `result for black`.
pub(crate) fn subject(target: &str, turn: Option<Colour>) -> String {
    match turn {
        Some(turn) => format!("{} for {}", label(target), turn.name()),
        None => label(target),
    }
}

/// Any text as a quotation.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], "\\n");
    format!("\"{escaped}\"")
}

/// Any text as a comment of one line.
pub(crate) fn comment(text: &str) -> String {
    format!("# {}", text.replace(['\n', '\r'], " "))
}

/// Any text as a verdict or a target: bare if it can be.
pub(crate) fn label(text: &str) -> String {
    let is_number = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    if is_number || identifier(text) == text { text.to_owned() } else { quoted(text) }
}

/// The nearest thing to some text that is a name.
pub(crate) fn identifier(text: &str) -> String {
    let name = text.replace(|character: char| !character.is_alphanumeric(), "_");
    let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if starts_well && !is_keyword(&name) { name } else { format!("_{name}") }
}
