//! A lesson in plain English.

use serde::Serialize;

use super::{
    course::{Opening, title, titled},
    diagram, proof,
    words::{capitalised, counted, grouped, percent},
};
use crate::{
    analysis::{displayed, lesson::Chapter, replay::Replay},
    games::{self, notation::numbered},
    mining::{induce::Explanation, strategy::Proof},
    solver::{Ending, Position},
};

/// One statement of a strategy, put into words.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedChapter {
    /// What the strategy calls it when it explains a move.
    pub name: String,
    /// Its tests and its measure.
    #[serde(flatten)]
    pub explanation: Explanation,
    /// The share of the positions in which it chooses the move.
    #[serde(skip)]
    pub share: String,
    /// Where its model game starts.
    #[serde(rename = "fen", serialize_with = "displayed")]
    pub start: Position,
    /// The model game's numbered moves.
    pub game: String,
    /// Where the model game ends.
    #[serde(skip)]
    pub end: Position,
    /// Where it must not be trusted, if anywhere.
    pub exception: Option<WordedException>,
}

/// A warning about the positions that fit a goal and yet are not won.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedException {
    /// How many there are, and whether they matter.
    pub words: String,
    /// One of them.
    #[serde(rename = "fen", serialize_with = "displayed")]
    pub example: Position,
}

impl WordedChapter {
    /// The proof says whether the chapter's exceptions do any harm.
    pub fn new(chapter: &Chapter, proof: &Proof) -> WordedChapter {
        let harm = if proof.is_complete() { "; the proof shows that the strategy never heads for one" } else { "" };
        let exception = chapter.exception.as_ref().map(|exception| WordedException {
            words: format!("{} that fit this are not won{harm}", counted(exception.positions, "position")),
            example: exception.example.clone(),
        });
        WordedChapter {
            name: chapter.name.clone(),
            explanation: chapter.explanation.clone(),
            share: percent(chapter.decides, chapter.out_of),
            start: chapter.game.start().clone(),
            game: numbered(chapter.game.start(), &chapter.game.line()).join(" "),
            end: chapter.game.end().clone(),
            exception,
        }
    }

    fn text(&self) -> String {
        let mut text = format!("{}, which decides {} of the positions\n", capitalised(&self.name), self.share);
        for test in &self.explanation.tests {
            text += &format!("  - {test}\n");
        }
        if !self.explanation.terms.is_empty() {
            text += "  with the least sum of\n";
        }
        for (weight, meaning) in &self.explanation.terms {
            text += &format!("  - {weight} x {meaning}\n");
        }
        text += &format!("  From {}: {}\n{}", self.start, self.game, diagram::text(&self.end));
        if let Some(WordedException { words, example }) = &self.exception {
            text += &format!("  Exceptions: {words}. One is {example}\n");
        }
        text
    }
}

/// The lesson for a terminal.
pub fn text(chapters: &[WordedChapter], proof: &Proof, opening: &Opening) -> String {
    let mut text = format!("{} {}\n", proof::verdict(proof), proof::cost(proof));
    let leading = opening.leading_text();
    if !leading.is_empty() {
        text += &format!("{leading}\n");
    }
    text += &format!("The first of these that can be had within {} moves decides.\n", grouped(proof.horizon));
    for chapter in chapters {
        text += &format!("\n{}", chapter.text());
    }
    text + &opening.foundations_text()
}

/// Each chapter's model game as PGN, so that lichess imports them as a study.
pub fn pgn(ending: &Ending, chapters: &[WordedChapter], games: &[Replay], opening: &Opening) -> String {
    let mut written = opening.chapters(&title(ending));
    for (chapter, replay) in chapters.iter().zip(games) {
        let mut game = titled(&title(ending), &capitalised(&chapter.name), replay.start(), &replay.line());
        game.line.comments.extend(chapter.explanation.tests.iter().map(|test| format!("{}.", capitalised(test))));
        for (step, frame) in game.line.steps.iter_mut().zip(&replay.frames()[1..]) {
            step.comments.extend(frame.why.iter().map(|why| format!("This {why}.")));
        }
        written.push(game);
    }
    if let Some((first, foundations)) = written.first_mut().zip(opening.rests_on.as_ref()) {
        first.line.comments.push(foundations.text.clone());
    }
    Vec::from_iter(written.iter().map(games::write)).join("\n")
}
