//! Reasons in a player's words, and as marks on a board.

mod phrases;
mod summary;
mod themes;

pub use crate::analysis::reasons::WordedReason;
use crate::{
    analysis::reasons::{Contrast, ExplainedMove, Fact, Obstacle, Reason, Role},
    games::notation::{numbered, san, uci},
    solver::{Move, Position},
};
use phrases::{Phrases, third_person};
pub use summary::summary;

/// A move's reasons in words, simplest first.
pub fn worded(position: &Position, explained: &ExplainedMove) -> Vec<WordedReason> {
    let board = position.board();
    let in_uci = |moves: &[Move]| moves.iter().map(|&played| uci(board, played)).collect();
    let word = |reason: &Reason| WordedReason {
        kind: reason.kind(),
        role: reason.role.name(),
        side: reason.side,
        text: sentence(position, explained.played, reason),
        theme: themes::theme(position, reason),
        squares: reason.squares.iter().map(|&square| board.name(square)).collect(),
        line: in_uci(&reason.line),
        line_text: line_text(position, explained.played, &reason.line),
        arrows: in_uci(&reason.arrows()),
        better: reason.better().map(|better| uci(board, better)),
        pgn_marks: pgn_marks(position, reason),
    };
    explained.reasons.iter().map(word).collect()
}

/// One reason for a move, as in `Nf2 allows a fork (Rf3+).`
pub fn sentence(position: &Position, played: Move, reason: &Reason) -> String {
    let reply = match (reason.role, reason.line.first()) {
        (Role::Allows, _) if reason.fact == Fact::Unanswered => String::new(),
        (Role::Allows, Some(&reply)) => format!(" ({})", san(&position.play(played), reply)),
        (Role::AllowsLater, Some(&reply)) => format!(", starting with {}", san(&position.play(played), reply)),
        _ => String::new(),
    };
    let first = format!("{} {}{reply}.", san(position, played), predicate_of(position, played, reason));
    match (&reason.fact, &reason.contrast) {
        (Fact::Zugzwang { replies, .. }, _) if reason.role == Role::Makes && !replies.is_empty() => {
            format!("{first} {}", summary::replies(position, replies))
        }
        (_, Some(contrast)) => format!("{first} {}", contrasted(position, reason.line[0], contrast)),
        _ => first,
    }
}

/// The same as [`predicate`], with the reply named where the reason is about nothing else.
fn predicate_of(position: &Position, played: Move, reason: &Reason) -> String {
    match reason.fact {
        Fact::Unanswered => format!("leaves no good answer to {}", san(&position.play(played), reason.line[0])),
        _ => predicate(position, reason),
    }
}

/// `After Qh1, Qe5 allows a fork (Qb2+).`
fn contrasted(position: &Position, reply: Move, contrast: &Contrast) -> String {
    let after = position.play(contrast.better);
    let phrases = Phrases { variant: position.variant(), side: position.turn() };
    let obstacle = match &contrast.obstacle {
        Obstacle::Guarded => format!("{} is guarded", position.board().name(reply.to)),
        Obstacle::Resource { fact, answer } => {
            let met = format!("{} is met by {}", san(&after, reply), san(&after.play(reply), *answer));
            match fact {
                Fact::Checks(None) => met,
                _ => format!("{met}, which {}", third_person(&phrases.deed(fact))),
            }
        }
        Obstacle::Tactic { fact, answer } => {
            format!("{} {} ({})", san(&after, reply), allowing(phrases, fact), san(&after.play(reply), *answer))
        }
    };
    format!("After {}, {obstacle}.", san(position, contrast.better))
}

/// A move and the line that follows it, with their numbers.
fn line_text(position: &Position, played: Move, line: &[Move]) -> String {
    numbered(position, &[&[played], line].concat()).join(" ")
}

/// The first of some reasons, and its line if the sentence does not already hold all of it.
pub fn first_with_line(reasons: &[WordedReason]) -> Option<String> {
    let reason = reasons.first()?;
    Some(if reason.line.len() < 2 {
        reason.text.clone()
    } else {
        format!("{} The line: {}.", reason.text, reason.line_text)
    })
}

/// A move's simplest reason, or that it has none, with the line that shows it.
pub fn with_line(position: &Position, explained: &ExplainedMove) -> String {
    let played = explained.played;
    let line = line_text(position, played, &explained.line);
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
        Fact::Checks(None) => format!("lets {} start checking", phrases.side),
        Fact::LeavesEdge => format!("lets {}'s king off the edge", phrases.side),
        Fact::CrossCheck => "allows a cross-check".into(),
        Fact::Entry(man, square) if man.is_king() || man.is_pawn() => {
            format!("lets {}'s {} get to {}", phrases.side, phrases.man(*man), phrases.variant.board().name(*square))
        }
        Fact::Entry(man, square) => {
            format!("leaves {} to {}'s {}", phrases.variant.board().name(*square), phrases.side, phrases.man(*man))
        }
        Fact::Shelter => format!("lets {}'s king find shelter from the checks", phrases.side),
        Fact::Zugzwang { .. } => format!("lets {} put {} in zugzwang", phrases.side, !phrases.side),
        Fact::Blockade => format!("lets {}'s king get in front of the pawn", phrases.side),
        Fact::KeySquare => format!("lets {}'s king reach a key square", phrases.side),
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
