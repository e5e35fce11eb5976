//! An annotated game as PGN, or as Roycroft's table.

use endlore_solver::{Colour, Outcome};

use super::{
    own_comments::{self, FASTEST_MATE, LONGEST_DEFENCE, OWN_TABLE, UNCERTAIN, WHY},
    reasons::first_with_line,
    words::{columns, counted},
};
use crate::{
    analysis::annotation::{Annotation, Mark, Marks, Source, Tally, Turning},
    games::{self, Commentary, Game, Notes, Step},
};

/// PGN's glyphs for `?!` and `??`.
const DUBIOUS: u8 = 6;
const BLUNDER: u8 = 4;

/// The most moves that are listed for a concept, and the most optimal moves in a cell of the table.
const LISTED_MOVES: usize = 8;
const LISTED_OPTIMAL: usize = 3;

/// The game with a comment on each move that the tables cover, and the summary at its end. These replace any that
/// an earlier annotation wrote.
pub fn pgn(game: &Game, annotation: &Annotation) -> String {
    let has_marks = annotation.marks.moves.iter().any(|mark| !mark.is_null());
    let summary = has_marks.then(|| (game.line.steps.len() - 1, summary(annotation)));
    games::write_with(game, &Marked { marks: &annotation.marks, summary })
}

/// The marks of one line, as notes.
struct Marked<'a> {
    marks: &'a Marks,
    /// In the main line, the place of the last move and the summary that follows it.
    summary: Option<(usize, String)>,
}

impl Commentary for Marked<'_> {
    fn notes(&self, place: usize, step: &Step) -> Notes {
        let mut glyphs = step.glyphs.clone();
        let mut comments = step.comments.clone();
        if self.summary.is_some() {
            comments.retain(|comment| !own_comments::is_summary(comment));
        }
        let found = self.marks.moves.binary_search_by_key(&place, |mark| mark.place).ok();
        if let Some(mark) = found.map(|found| &self.marks.moves[found]).filter(|mark| !mark.is_null()) {
            // The author's own praise or blame stands.
            if !glyphs.iter().any(|glyph| (1..=6).contains(glyph)) {
                glyphs.extend(glyph(mark));
            }
            comments.retain(|comment| !own_comments::is_remark(comment));
            comments.retain(|comment| !own_comments::is_reason(comment, &mark.san));
            // One that a user has added to is his, and is not said twice.
            let is_new = |reason: &String| !comments.iter().any(|comment| own_comments::holds(comment, reason));
            let reason = reason(mark).filter(is_new);
            comments.extend(reason);
            comments.push(remark(mark));
        }
        if let Some((last, summary)) = &self.summary
            && *last == place
        {
            comments.push(summary.clone());
        }
        Notes { glyphs, comments }
    }

    fn on_variation(&self, number: usize) -> Self {
        Marked { marks: &self.marks.variations[number].1, summary: None }
    }
}

fn glyph(mark: &Mark) -> Option<u8> {
    match mark.question_marks {
        0 => None,
        _ if mark.is_dubious() => Some(DUBIOUS),
        _ => Some(BLUNDER),
    }
}

fn remark(mark: &Mark) -> String {
    let after = verdict(mark.result, mark.depth);
    let before = verdict(mark.result_before, mark.depth_before);
    let others: Vec<&str> = mark.optimal_moves.iter().map(String::as_str).filter(|&san| san != mark.san).collect();
    let standing = match mark.optimal {
        _ if mark.only_move => "only move".into(),
        Some(true) if others.is_empty() => "optimal".into(),
        Some(true) => format!("optimal, as are {}", others.join(" ")),
        _ => format!("optimal: {}", others.join(" ")),
    };
    let mut clauses = vec![format!("{after}, from {before}"), standing];
    if mark.best_for_mate {
        clauses.push(if mark.result == Some(Outcome::Win) { FASTEST_MATE } else { LONGEST_DEFENCE }.into());
    }
    clauses.extend(mark.phases_lost.map(|phases| format!("{} lost", counted(phases, "phase"))));
    clauses.extend(mark.follows.map(|follows| match follows {
        true => "follows the strategy".into(),
        false => format!("the strategy plays {}", mark.strategy_move.as_deref().unwrap_or("nothing")),
    }));
    if mark.source == Some(Source::Endlore) {
        clauses.push(OWN_TABLE.into());
    }
    if mark.uncertain {
        clauses.push(UNCERTAIN.into());
    }
    clauses.join("; ")
}

/// A move's first reason, with its squares and arrows.
fn reason(mark: &Mark) -> Option<String> {
    let reasons = mark.reasons.as_ref()?;
    Some(format!("{WHY}{} {}", first_with_line(reasons)?, reasons[0].pgn_marks))
}

/// A line for each move of the main line that has been looked into.
fn reasons(marks: &[Mark]) -> String {
    let mut text = String::new();
    for mark in marks {
        let dots = if mark.side == Colour::White { "." } else { "..." };
        match mark.reasons.as_deref().map(first_with_line) {
            Some(Some(reason)) => text += &format!("{}{dots} {reason}\n", mark.number),
            Some(None) if mark.question_marks > 0 => {
                text += &format!("{}{dots} {}: no reason was found.\n", mark.number, mark.san)
            }
            _ => {}
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn verdict(result: Option<Outcome>, depth: Option<u32>) -> String {
    let result = result.map_or("", Outcome::name);
    depth.map_or(result.into(), |depth| format!("{result} in {depth}"))
}

/// Each player's figures, the 50-move rule, and the concepts, a line each.
pub fn summary(annotation: &Annotation) -> String {
    let mut text = format!("Depths are {}.\n", annotation.depths);
    for side in Colour::BOTH {
        if annotation.tally(side).moves > 0 {
            text += &format!("{side}: {}.\n", figures(annotation.tally(side)));
        }
    }
    if let Some(first) = annotation.fifty_move_rule.first() {
        let turnings: Vec<String> = annotation.fifty_move_rule.iter().map(turning).collect();
        text += &format!("{}'s win within the 50-move rule {}.\n", first.winner, turnings.join(", "));
    }
    for (concept, moves) in &annotation.concepts {
        text += &format!("{concept}: after {}.\n", first_few(moves, LISTED_MOVES, ", "));
    }
    text
}

fn figures(tally: &Tally) -> String {
    let mut parts = vec![
        format!("{} optimal of {}", tally.optimal, counted(tally.moves, "move")),
        format!("{} of depth given away", counted(tally.depth_lost, "move")),
    ];
    if tally.results_lost > 0 {
        parts.push(format!("{} thrown away", counted(tally.results_lost, "result")));
    }
    if tally.strategy_moves > 0 {
        parts.push(format!("{} of {} by the strategy", tally.followed, tally.strategy_moves));
    }
    parts.push(counted(tally.question_marks, "question mark"));
    parts.join(", ")
}

fn turning(turning: &Turning) -> String {
    format!("{} with {}", if turning.within { "came" } else { "went" }, turning.after)
}

/// The start of a list, and a count of the rest.
pub(crate) fn first_few(moves: &[String], most: usize, separator: &str) -> String {
    if moves.len() <= most {
        return moves.join(separator);
    }
    format!("{} and {} more", moves[..most].join(separator), moves.len() - most)
}

/// The main line as Roycroft prints it: each move, the optimal ones if it is not among them, and the depth after it.
pub fn table(annotation: &Annotation) -> String {
    let marks = &annotation.marks.moves;
    if marks.is_empty() {
        return "No table covers a move of the main line.\n".into();
    }
    let mut rows = vec![["", "White", "(optimal)", "depth", "Black", "(optimal)", "depth"].map(String::from).to_vec()];
    for pair in marks.chunk_by(|one, next| one.number == next.number) {
        let mut row = vec![format!("{}.", pair[0].number)];
        for side in Colour::BOTH {
            row.extend(pair.iter().find(|mark| mark.side == side).map(cells).unwrap_or_default());
        }
        rows.push(row);
    }
    let has_strategy = marks.iter().any(|mark| mark.follows.is_some());
    let key = if has_strategy { "A star marks a move that follows the strategy.\n" } else { "" };
    let doubt = if marks.iter().any(|mark| mark.uncertain) { "A tilde marks an uncertain depth.\n" } else { "" };
    format!("{}\n{}{key}{doubt}{}", columns(&rows, 0..1), reasons(marks), summary(annotation))
}

fn cells(mark: &Mark) -> [String; 3] {
    let star = if mark.follows == Some(true) { " *" } else { "" };
    let played = format!("{}{}{star}", mark.san, "?".repeat(mark.question_marks as usize));
    let better = match mark.optimal {
        Some(false) => format!("({})", first_few(&mark.optimal_moves, LISTED_OPTIMAL, " ")),
        _ => String::new(),
    };
    let depth = match mark.depth {
        Some(depth) if mark.uncertain => format!("~{depth}"),
        Some(depth) => depth.to_string(),
        None if mark.is_null() => String::new(),
        None => "=".into(),
    };
    [played, better, depth]
}
