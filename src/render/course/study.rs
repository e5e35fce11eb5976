//! A lesson as PGN that lichess imports as a study, with a chapter for each goal.

use super::{WordedCourse, WordedUnit};
use crate::{
    analysis::method::{Course, Unit, Walkthrough},
    games::{self, Game, Line},
    render::reasons::pgn_marks,
    solver::{Move, Position},
};

/// A lichess study holds no more chapters.
const MOST_CHAPTERS: usize = 64;
/// The annotation glyphs `!` and `?`.
const GOOD: u8 = 1;
const BAD: u8 = 2;

/// The main part, and then as many of the rare goals as a study has room for.
pub fn pgn(course: &Course, worded: &WordedCourse) -> String {
    let units = course.main.iter().zip(&worded.main).chain(course.appendix.iter().zip(&worded.appendix));
    let mut chapters: Vec<Game> = units.filter_map(|(unit, words)| chapter(&worded.title, unit, words)).collect();
    chapters.truncate(MOST_CHAPTERS);
    if let Some(first) = chapters.first_mut() {
        first
            .line
            .comments
            .insert(0, format!("{} {} {}", worded.claim, worded.instructions.join(" "), worded.foundation));
    }
    Vec::from_iter(chapters.iter().map(games::write)).join("\n")
}

/// A line as a game whose tags make it a chapter of a study.
pub(in crate::render) fn titled(study: &str, chapter: &str, start: &Position, line: &[Move]) -> Game {
    let tags = [("Event", format!("{study}: {chapter}")), ("StudyName", study.into()), ("ChapterName", chapter.into())];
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
    let commentary = words.commentary.as_ref()?;
    let stage = &words.stage;
    let mut game =
        titled(title, &format!("{}: {}", words.label, stage.name), walkthrough.start(), &line_with_try(walkthrough));
    let board = walkthrough.start().board();

    let mut opening = format!("This decides {} of White's moves. {}", stage.percent, stage.purpose);
    opening.extend(stage.conditions.iter().map(|condition| format!(" {condition}.")));
    opening.extend((1..).zip(&stage.measure).map(|(place, wish)| format!(" Preference {place}: {wish}.")));
    opening.extend(words.notes.iter().map(|note| format!(" {note}")));
    let first = walkthrough.steps[0].played;
    game.line.comments.push(format!("{opening} [%cal G{}{}]", board.name(first.from), board.name(first.to)));

    for (place, (step, remark)) in walkthrough.steps.iter().zip(&commentary.line).enumerate() {
        let mut parts: Vec<String> = remark.reason.iter().map(|reason| format!("This {reason}.")).collect();
        parts.extend(remark.progress.clone());
        let is_pictured = place + 1 == walkthrough.steps.len() && step.choice.is_some_and(|choice| choice.moves == 1);
        match &stage.drawing {
            Some(drawing) if is_pictured => parts.push(drawing.pgn_comment()),
            _ => parts.extend(step.merit.iter().map(|merit| pgn_marks(&step.position, merit))),
        }
        game.line.steps[place].comments.extend(Some(parts.join(" ")).filter(|comment| !comment.trim().is_empty()));
    }
    if let Some((trap, words)) = walkthrough.trap.as_ref().zip(commentary.trap.as_ref()) {
        let moves: Vec<Move> = [trap.played].into_iter().chain(trap.refutation).collect();
        let trap_line =
            variation(&walkthrough.steps[trap.place].position, &moves, Some(BAD), &format!("The trap: {words}"));
        game.line.steps[trap.place].variations.push(trap_line);
    }
    if let Some((found, words)) = walkthrough.best_try.as_ref().zip(commentary.best_try.as_ref()) {
        let comment = format!("Black's best try: {words}");
        let step = &mut game.line.steps[found.place];
        if step.in_tables().is_some_and(|(_, played)| played == found.stubborn.played) {
            step.comments.push(comment);
        } else {
            step.variations.push(variation(
                &found.position,
                &[found.stubborn.played, found.stubborn.answer],
                Some(GOOD),
                &comment,
            ));
        }
    }
    Some(game)
}

/// The model line, and the best try if that comes after it.
fn line_with_try(walkthrough: &Walkthrough) -> Vec<Move> {
    let mut line = walkthrough.line();
    if let Some(found) = walkthrough.best_try.as_ref().filter(|found| found.place == line.len()) {
        line.extend([found.stubborn.played, found.stubborn.answer]);
    }
    line
}
