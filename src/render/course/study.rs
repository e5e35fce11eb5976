//! A lesson as PGN that lichess imports as a study, with a chapter for each goal.

use super::{
    Commentary, Opening, WordedCourse, WordedUnit,
    commentary::{attempt_line, is_in_line, trap_line},
};
use crate::{
    analysis::method::{Course, Unit, Walkthrough},
    games::{self, Game, Line},
    render::{method::Drawing, reasons::pgn_marks},
    solver::{Move, Position},
};

/// A lichess study holds no more chapters.
const MOST_CHAPTERS: usize = 64;
/// The annotation glyph `?`.
const BAD: u8 = 2;

/// The opening, the main part, a whole game, and then as many of the rare goals as a study has room for.
pub fn pgn(course: &Course, worded: &WordedCourse, opening: &Opening) -> String {
    let part = |units: &[Unit], words: &[WordedUnit]| -> Vec<Game> {
        units.iter().zip(words).filter_map(|(unit, words)| chapter(&worded.title, unit, words)).collect()
    };
    let mut chapters = opening.chapters(&worded.title);
    chapters.extend(part(&course.main, &worded.main));
    if let Some((walkthrough, commentary)) = course.game.as_ref().zip(worded.game.as_ref()) {
        chapters.push(annotated(&worded.title, "A whole game", walkthrough, commentary, None));
    }
    chapters.extend(part(&course.appendix, &worded.appendix));
    chapters.truncate(MOST_CHAPTERS);
    if let Some(first) = chapters.first_mut() {
        let mut preface = [std::slice::from_ref(&worded.claim), &worded.instructions].concat();
        preface.extend(worded.terms.iter().map(|term| format!("{}: {}", term.term, term.meaning)).take(1));
        preface.extend(worded.foundation.clone());
        first.line.comments.insert(0, preface.join(" "));
    }
    Vec::from_iter(chapters.iter().map(games::write)).join("\n")
}

/// A line as a game whose tags make it a chapter of a study, seen from the side that moves first.
pub(in crate::render) fn titled(study: &str, chapter: &str, start: &Position, line: &[Move]) -> Game {
    let tags = [
        ("Event", format!("{study}: {chapter}")),
        ("StudyName", study.into()),
        ("ChapterName", chapter.into()),
        ("Orientation", start.turn().name().into()),
    ];
    Game::of(tags.map(|(name, value)| (name.into(), value)).into(), start, line, "*")
}

/// A variation, with a glyph on its first move and a comment after its last.
pub(in crate::render) fn variation(start: &Position, moves: &[Move], glyph: Option<u8>, comment: &str) -> Line {
    let mut line = Game::of(Vec::new(), start, moves, "*").line;
    line.steps[0].glyphs.extend(glyph);
    line.steps[moves.len() - 1].comments.push(comment.into());
    line
}

fn chapter(title: &str, unit: &Unit, words: &WordedUnit) -> Option<Game> {
    let walkthrough = unit.walkthrough.as_ref()?;
    let stage = &words.stage;
    let name = format!("{}: {}", words.label, stage.name);
    let mut game = annotated(title, &name, walkthrough, words.commentary.as_ref()?, stage.drawing.as_ref());

    let mut opening = format!(
        "{} decides {} of {}'s moves. {}",
        words.label,
        stage.percent,
        walkthrough.start().turn(),
        stage.purpose
    );
    opening.extend(stage.conditions.iter().map(|condition| format!(" {condition}.")));
    opening.extend((1..).zip(&stage.measure).map(|(place, wish)| format!(" Preference {place}: {wish}.")));
    opening.extend(words.notes.iter().map(|note| format!(" {note}")));
    let board = walkthrough.start().board();
    let first = walkthrough.steps[0].played;
    game.line.comments.push(format!("{opening} [%cal G{}{}]", board.name(first.from), board.name(first.to)));
    Some(game)
}

/// A model line with its remarks and sidelines. The zones of a drawing are marked where the line reaches it.
fn annotated(title: &str, name: &str, walkthrough: &Walkthrough, words: &Commentary, drawn: Option<&Drawing>) -> Game {
    let steps = &walkthrough.steps;
    let mut line = walkthrough.line();
    if let Some(found) = walkthrough.best_try.as_ref().filter(|found| found.place == steps.len()) {
        line.extend(&found.stubborn.line);
    }
    if let Some(found) = walkthrough.attempt.as_ref().filter(|found| found.place == steps.len()) {
        line.extend(attempt_line(found));
    }
    let mut game = titled(title, name, walkthrough.start(), &line);
    for (step, remark) in game.line.steps.iter_mut().zip(&words.line).skip(1).step_by(2) {
        step.comments.extend(remark.reason.iter().map(|reason| format!("This {reason}.")));
    }
    for (place, (step, remark)) in steps.iter().zip(&words.line).enumerate().step_by(2) {
        let mut parts: Vec<String> = remark.reason.iter().map(|reason| format!("This {reason}.")).collect();
        parts.extend(remark.aim.as_ref().map(|aim| format!("It forces {aim}.")).or(remark.progress.clone()));
        let is_pictured = place + 1 == steps.len() && step.choice.is_some_and(|choice| choice.moves == 1);
        match drawn {
            Some(drawing) if is_pictured => parts.push(drawing.pgn_comment()),
            _ => parts.extend(step.merit.iter().map(|merit| pgn_marks(&step.position, merit))),
        }
        game.line.steps[place].comments.push(parts.join(" "));
    }
    if let Some((trap, note)) = walkthrough.trap.as_ref().zip(words.trap.as_ref()) {
        let comment = format!("The trap: {}", note.text);
        let branch = variation(&steps[trap.place].position, &trap_line(trap), Some(BAD), &comment);
        game.line.steps[trap.place].variations.push(branch);
    }
    if let Some((found, note)) = walkthrough.best_try.as_ref().zip(words.best_try.as_ref()) {
        let is_main_line = is_in_line(walkthrough, found) || found.place == steps.len();
        let other = if is_main_line { &found.weaker } else { &found.stubborn };
        let step = &mut game.line.steps[found.place];
        step.comments.push(format!("Black's best try: {}", note.text));
        step.variations.push(Game::of(Vec::new(), &found.position, &other.line, "*").line);
    }
    if let Some((found, note)) = walkthrough.attempt.as_ref().zip(words.best_try.as_ref()) {
        let comment = format!("White's best try: {}", note.text);
        let step = &mut game.line.steps[found.place];
        if line[found.place] == found.played {
            step.comments = vec![comment];
        } else {
            step.variations.push(variation(&found.position, &attempt_line(found), None, &comment));
        }
    }
    game
}
