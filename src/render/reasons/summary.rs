//! A whole position in a few sentences, with the moves that fail for one reason grouped.

use super::{allowing, line_text, phrases::Phrases, predicate_of, sentence, with_line};
use crate::{
    analysis::reasons::{ExplainedMove, Explanation, Grade, KINDS, Refuted},
    games::notation::san,
    render::words::counted,
    solver::Position,
};

/// The most moves that a group names, and the fewest that "any other move" stands for.
const NAMED_MOVES: usize = 6;
const FEWEST_OTHERS: usize = 3;

/// Moves of which the same is said.
struct Group {
    moves: Vec<String>,
    predicate: String,
}

fn add(groups: &mut Vec<Group>, san: String, predicate: String) {
    match groups.iter_mut().find(|group| group.predicate == predicate) {
        Some(group) => group.moves.push(san),
        None => groups.push(Group { moves: vec![san], predicate }),
    }
}

/// `Kg7 or Kg8`.
fn any_of(moves: &[String]) -> String {
    match moves {
        [only] => only.clone(),
        _ if moves.len() > NAMED_MOVES => {
            let named = NAMED_MOVES - 2;
            format!("{} or any of {} more", moves[..named].join(", "), moves.len() - named)
        }
        [first @ .., last] => format!("{} or {last}", first.join(", ")),
        [] => String::new(),
    }
}

/// Sentences about some groups. If they cover all the moves that are left, the largest goes unnamed at the end.
fn sentences(mut groups: Vec<Group>, covers_the_rest: bool) -> Vec<String> {
    let subject = if groups.len() == 1 { "Each" } else { "Any other move" };
    let largest = (0..groups.len()).max_by_key(|&place| groups[place].moves.len());
    let others = largest.filter(|&place| covers_the_rest && groups[place].moves.len() >= FEWEST_OTHERS);
    let others = others.map(|place| groups.remove(place));
    let (allowing, rest): (Vec<Group>, Vec<Group>) =
        groups.into_iter().partition(|group| group.predicate.starts_with("allows "));
    let mut sentences = Vec::from_iter(allowing_sentence(&allowing));
    sentences.extend(rest.iter().map(|group| format!("{} {}.", any_of(&group.moves), group.predicate)));
    sentences.extend(others.map(|group| format!("{subject} {}.", group.predicate)));
    sentences
}

/// `Nf2 allows a fork, Kg7 or Kg8 a pin, and Ke8 mate.`
fn allowing_sentence(groups: &[Group]) -> Option<String> {
    let (first, rest) = groups.split_first()?;
    let mut text = format!("{} {}", any_of(&first.moves), first.predicate);
    for (place, group) in (1..).zip(rest) {
        let joint = if place == rest.len() { ", and" } else { "," };
        text += &format!("{joint} {} {}", any_of(&group.moves), group.predicate.trim_start_matches("allows "));
    }
    Some(text + ".")
}

/// What each reply runs into, after a move from a position has left the other side in zugzwang.
pub(super) fn replies(position: &Position, replies: &[Refuted]) -> String {
    let phrases = Phrases { variant: position.variant(), side: position.turn() };
    let mut groups = Vec::new();
    for reply in replies {
        add(&mut groups, reply.san.clone(), allowing(phrases, &reply.fact));
    }
    if let [only] = &groups[..]
        && only.moves.len() >= FEWEST_OTHERS
    {
        return format!("Every move {}.", only.predicate);
    }
    sentences(groups, true).join(" ")
}

/// Why the best moves work, and then why the others fall short: a paragraph for each grade of move.
pub fn summary(explanation: &Explanation) -> Vec<String> {
    let position = &explanation.position;
    let mut paragraphs = Vec::new();
    if explanation.in_zugzwang && explanation.moves.len() > 1 {
        paragraphs.push(format!("{} is in zugzwang, and would rather pass.", position.turn()));
    }
    for moves in explanation.moves.chunk_by(|one, next| one.grade == next.grade) {
        paragraphs.push(match moves[0].grade {
            _ if explanation.moves.len() == 1 => alone(position, &moves[0]),
            Grade::Best => best(position, moves, moves.len() == explanation.moves.len()),
            grade => worse(position, moves, explanation.moves.last().is_some_and(|last| last.grade == grade)),
        });
    }
    paragraphs
}

fn alone(position: &Position, explained: &ExplainedMove) -> String {
    let further = explained.reasons.iter().skip(1).map(|reason| sentence(position, explained.played, reason));
    Vec::from_iter([with_line(position, explained)].into_iter().chain(further)).join("\n")
}

fn best(position: &Position, moves: &[ExplainedMove], are_all: bool) -> String {
    let (mut groups, unexplained) = grouped(position, moves);
    if groups.is_empty() {
        return match are_all {
            true => "No move is better than another.".into(),
            false => format!("{} is best. {}", any_of(&unexplained), with_line(position, &moves[0])),
        };
    }
    // A move that stands alone can be given in full.
    let shown =
        moves.iter().find(|explained| san(position, explained.played) == groups[0].moves[0]).unwrap_or(&moves[0]);
    let mut parts = Vec::new();
    if groups[0].moves.len() == 1 {
        groups.remove(0);
        parts.push(sentence(position, shown.played, &shown.reasons[0]));
    }
    parts.extend(sentences(groups, false));
    if !unexplained.is_empty() {
        parts.push(format!("{} is as good.", any_of(&unexplained)));
    }
    if shown.line.len() > 1 {
        parts.push(format!("The line: {}.", line_text(position, shown.played, &shown.line)));
    }
    parts.join(" ")
}

fn worse(position: &Position, moves: &[ExplainedMove], are_last: bool) -> String {
    let (groups, unexplained) = grouped(position, moves);
    let heading = match moves[0].grade {
        Grade::Fails if moves.iter().all(|explained| explained.value.is_loss()) => "would lose",
        Grade::Fails if moves.iter().any(|explained| explained.value.is_loss()) => "would draw or lose",
        Grade::Fails => "would only draw",
        _ if moves[0].value.is_win() => "would win more slowly",
        _ => "would lose sooner",
    };
    let mut parts = vec![format!("{} {heading}.", counted(moves.len(), "move"))];
    parts.extend(sentences(groups, are_last && unexplained.is_empty()));
    if !unexplained.is_empty() {
        let first = moves.iter().find(|explained| explained.reasons.is_empty());
        let line = first.map(|first| line_text(position, first.played, &first.line)).unwrap_or_default();
        parts.push(format!("No reason was found for {}. One line: {line}.", any_of(&unexplained)));
    }
    parts.join(" ")
}

/// Moves by their simplest reason, and those that have none.
fn grouped<'a>(position: &Position, moves: impl IntoIterator<Item = &'a ExplainedMove>) -> (Vec<Group>, Vec<String>) {
    let mut moves = Vec::from_iter(moves);
    moves.sort_by_key(|explained| {
        explained
            .reasons
            .first()
            .and_then(|reason| KINDS.iter().position(|&kind| kind == reason.kind()))
            .unwrap_or(KINDS.len())
    });
    let mut groups = Vec::new();
    let mut unexplained = Vec::new();
    for explained in moves {
        let name = san(position, explained.played);
        match explained.reasons.first() {
            Some(reason) => add(&mut groups, name, predicate_of(position, explained.played, reason)),
            None => unexplained.push(name),
        }
    }
    (groups, unexplained)
}
