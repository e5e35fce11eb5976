//! The pieces that every writer of `.lore` text needs.

use endlore_solver::{Board, Ending, Variant};

/// The version, and the headings that describe an ending.
pub(crate) fn heading(ending: Option<&Ending>) -> String {
    let mut text = format!("lore {}\n", super::VERSION);
    let Some(ending) = ending else { return text };
    let (variant, usual) = (ending.variant(), Variant::new(ending.board()));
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

/// Any text as a quotation.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], "\\n"))
}

/// Any text as a comment of one line.
pub(crate) fn comment(text: &str) -> String {
    format!("# {}", text.replace(['\n', '\r'], " "))
}
