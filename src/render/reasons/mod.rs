//! Reasons in a player's words, and as marks on a board.

mod phrases;
mod summary;

use serde::Serialize;

use crate::{
    analysis::reasons::{ExplainedMove, Fact, Reason, Role},
    games::notation::{numbered, san, uci},
    solver::{Move, Position},
};
use phrases::{Phrases, third_person};
pub use summary::summary;

/// A reason as `--json` gives it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedReason {
    /// See [`Reason::kind`].
    pub kind: String,
    /// See [`Role::name`].
    pub role: &'static str,
    /// A sentence or two, which start with the move.
    pub text: String,
    /// The squares to mark.
    pub squares: Vec<String>,
    /// The moves that show it, in UCI, from after the move.
    pub line: Vec<String>,
    /// The moves to draw as arrows, in UCI.
    pub arrows: Vec<String>,
}

/// A move's reasons in words, simplest first.
pub fn worded(position: &Position, explained: &ExplainedMove) -> Vec<WordedReason> {
    let board = position.board();
    let in_uci = |moves: &[Move]| moves.iter().map(|&played| uci(board, played)).collect();
    let word = |reason: &Reason| WordedReason {
        kind: reason.kind(),
        role: reason.role.name(),
        text: sentence(position, explained.played, reason),
        squares: reason.squares.iter().map(|&square| board.name(square)).collect(),
        line: in_uci(&reason.line),
        arrows: in_uci(&reason.arrows()),
    };
    explained.reasons.iter().map(word).collect()
}

/// One reason for a move, as in `Nf2 allows a fork (Rf3+).`
pub fn sentence(position: &Position, played: Move, reason: &Reason) -> String {
    let reply = match (reason.role, reason.line.first()) {
        (Role::Allows, Some(&reply)) => format!(" ({})", san(&position.play(played), reply)),
        (Role::AllowsLater, Some(&reply)) => format!(", starting with {}", san(&position.play(played), reply)),
        _ => String::new(),
    };
    let first = format!("{} {}{reply}.", san(position, played), predicate(position, reason));
    match &reason.fact {
        Fact::Zugzwang { replies, .. } if reason.role == Role::Makes && !replies.is_empty() => {
            format!("{first} {}", summary::replies(position, replies))
        }
        _ => first,
    }
}

/// A move's simplest reason, or that it has none, with the line that shows it.
pub fn with_line(position: &Position, explained: &ExplainedMove) -> String {
    let played = explained.played;
    let line = numbered(position, &[&[played], &explained.line[..]].concat()).join(" ");
    match explained.reasons.first() {
        Some(reason) if explained.line.len() < 2 => sentence(position, played, reason),
        Some(reason) => format!("{} The line: {line}.", sentence(position, played, reason)),
        None => format!("No reason was found for {}. The line: {line}.", san(position, played)),
    }
}

/// What follows the move in a sentence. It names no reply, so moves that fail alike read alike.
pub fn predicate(position: &Position, reason: &Reason) -> String {
    let phrases = Phrases { variant: position.variant(), side: reason.side };
    let fact = &reason.fact;
    match reason.role {
        Role::Keeps => format!("keeps {}", phrases.state(fact)),
        Role::Concedes if matches!(fact, Fact::Pattern(_)) => format!("walks into {}", phrases.state(fact)),
        Role::Concedes if reason.side != position.turn() => format!("leaves {}", phrases.state(fact)),
        Role::Makes | Role::Concedes => third_person(&phrases.deed(fact)),
        Role::Allows | Role::AllowsLater => allowing(phrases, fact),
        Role::GivesUp => phrases.loss(fact),
        Role::Misses(better) => {
            format!("misses {}, which {}", san(position, better), third_person(&phrases.deed(fact)))
        }
    }
}

fn allowing(phrases: Phrases, fact: &Fact) -> String {
    match fact {
        Fact::Mate(1) => "allows mate".into(),
        Fact::Mate(moves) => format!("allows mate in {moves}"),
        Fact::Hanging(man) => format!("loses the {} at once", phrases.man(*man)),
        Fact::ManLost(man) => format!("loses the {}", phrases.man(*man)),
        Fact::Fork(_) => "allows a fork".into(),
        Fact::Skewer(_) => "allows a skewer".into(),
        Fact::WinningPin(_) => "allows a pin".into(),
        Fact::PerpetualCheck { escapable: false } => "allows perpetual check".into(),
        Fact::CatchesPawn => format!("lets {}'s king into the pawn's square", phrases.side),
        _ => format!("lets {} {}", phrases.side, phrases.deed(fact)),
    }
}

/// A reason's squares and arrows as PGN's `[%csl]` and `[%cal]`: green for the mover's ideas, and red for the other side's.
pub fn pgn_marks(position: &Position, reason: &Reason) -> String {
    let board = position.board();
    let colour = if reason.role.is_merit() || matches!(reason.role, Role::Misses(_)) { 'G' } else { 'R' };
    let squares = reason.squares.iter().map(|&square| format!("{colour}{}", board.name(square)));
    let arrows =
        reason.arrows().into_iter().map(|arrow| format!("{colour}{}{}", board.name(arrow.from), board.name(arrow.to)));
    let mut text = String::new();
    for (command, marks) in [("csl", Vec::from_iter(squares)), ("cal", Vec::from_iter(arrows))] {
        if !marks.is_empty() {
            text += &format!("[%{command} {}]", marks.join(","));
        }
    }
    text
}
