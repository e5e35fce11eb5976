//! What reasons have in common from one position to another, and the names of patterns.

use crate::{
    analysis::reasons::{Fact, Means, Pattern, Reason, Role, Source},
    mining::landmarks::title,
    solver::Position,
};

/// A reason with no squares, men or colours in it, such as `allows a fork`.
pub(super) fn theme(position: &Position, reason: &Reason) -> String {
    let subject = subject(&reason.fact);
    match (reason.role, &reason.fact) {
        (Role::Allows, Fact::Hanging(_)) => "leaves a man to be taken".into(),
        (Role::Concedes, Fact::Stalemate) => "gives stalemate".into(),
        (Role::Concedes, _) if reason.side == position.turn() => format!("runs into {subject}"),
        (Role::Makes, _) => format!("finds {subject}"),
        (Role::Keeps, _) => format!("keeps {subject}"),
        (Role::GivesUp, _) => format!("gives up {subject}"),
        (Role::Misses(_), _) => format!("misses {subject}"),
        _ => format!("allows {subject}"),
    }
}

fn subject(fact: &Fact) -> String {
    let words = match fact {
        Fact::Mate(_) => "a mate",
        Fact::Stalemate | Fact::StalemateTrick(_) => "a stalemate",
        Fact::Hanging(_) | Fact::ManLost(_) => "the win of a man",
        Fact::Fork(_) => "a fork",
        Fact::Skewer(_) => "a skewer",
        Fact::WinningPin(_) | Fact::Pin(_) => "a pin",
        Fact::Promotion(_) => "a promotion",
        Fact::UnderPromotion(_) => "an under-promotion",
        Fact::Exchange { .. } | Fact::Transition { .. } => "an exchange that settles the game",
        Fact::Nearness(..) => "the right direction",
        Fact::Plan(aim) => return subject(aim),
        Fact::Unanswered => "a move that could have been met",
        Fact::LeavesEdge => "the king's escape from the edge",
        Fact::Combination { means: Means::March, .. } => "a winning march",
        Fact::Combination { .. } => "a forcing attack",
        Fact::FiftyMoves => "the 50-move rule",
        Fact::Threat { .. } => "a strong threat",
        Fact::Parry { .. } => "the answer to a threat",
        Fact::Zugzwang { .. } => "a zugzwang",
        Fact::LosesAMove(_) => "a way to lose a move",
        Fact::PerpetualCheck { .. } => "perpetual check",
        Fact::Fortress => "a fortress",
        Fact::Opposition(_) => "the opposition",
        Fact::KeySquare => "a key square",
        Fact::Shouldering => "shouldering",
        Fact::Blockade | Fact::PieceBlockade(_) => "a blockade",
        Fact::GuardsPath(_) => "control of the pawn's path",
        Fact::Entry(..) => "a man's entry",
        Fact::Centralised(_) => "a central queen",
        Fact::CrossCheck => "a cross-check",
        Fact::Escort(_) => "the king's post ahead of the pawn",
        Fact::ShortSide => "the short side",
        Fact::Approach(_) | Fact::DoubleApproach => "the king's approach",
        Fact::CatchesPawn | Fact::PawnRuns => "the rule of the square",
        Fact::Race { .. } => "the lead in a race",
        Fact::PawnAdvance(_) => "the pawn's advance",
        Fact::CutOff { .. } => "a cut-off",
        Fact::BehindPawn(_) => "the post behind the pawn",
        Fact::CheckingDistance(..) => "the checking distance",
        Fact::Checks(_) => "checks",
        Fact::DrivesAway => "a check that drives the king back",
        Fact::Shelter => "shelter from checks",
        Fact::Confinement(_) => "a hold on the king",
        Fact::Pattern(pattern) => return name(pattern),
    };
    words.into()
}

fn name(pattern: &Pattern) -> String {
    match pattern.source {
        Source::Goal => format!("the strategy's {}", pattern.name),
        Source::Landmark => pattern.name.clone(),
        Source::Concept if pattern.phrase.is_some() && title(&pattern.name) != pattern.name.replace('_', " ") => {
            title(&pattern.name)
        }
        Source::Concept => format!("the pattern \"{}\"", pattern.name.replace('_', " ")),
    }
}

/// A pattern as a player would call it, or else its name and meaning, for the colours on the board.
pub(super) fn named(pattern: &Pattern) -> String {
    match &pattern.phrase {
        Some(phrase) => recoloured(pattern, phrase),
        None if pattern.meaning.is_empty() || pattern.meaning == pattern.name => name(pattern),
        None => format!("{} ({})", name(pattern), recoloured(pattern, &pattern.meaning)),
    }
}

/// The man from whom a distance is measured.
pub(super) fn mover(pattern: &Pattern) -> String {
    recoloured(pattern, pattern.mover.as_deref().unwrap_or_default())
}

fn recoloured(pattern: &Pattern, text: &str) -> String {
    if !pattern.swapped {
        return text.to_owned();
    }
    let pieces: Vec<String> = text.split("White").map(|piece| piece.replace("Black", "White")).collect();
    pieces.join("Black")
}
