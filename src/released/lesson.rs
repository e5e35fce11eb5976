//! A strategy as a lesson: each statement in plain English, with a diagram, a model game and its exceptions.

use crate::{
    Result, analysis,
    games::notation::numbered,
    mining::{
        induce::Explanation,
        strategy::{Agent, Proof},
    },
    render::{
        course::Opening,
        lesson::{self, WordedChapter, WordedException},
    },
    solver::{Move, Position},
};

/// One statement of a strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chapter {
    /// Its name.
    pub name: String,
    /// Its tests and its measure, in words.
    pub explanation: Explanation,
    /// The share of the positions in which it chooses the move.
    pub share: String,
    /// Where the model game starts.
    pub start: Position,
    /// The model game, until the statement has done its work.
    pub line: Vec<Move>,
    /// Where it must not be trusted, in words, with a position that shows it.
    pub exception: Option<(String, Position)>,
}

impl Chapter {
    /// Where the model game ends.
    pub fn end(&self) -> Position {
        self.line.iter().fold(self.start.clone(), |position, &played| position.play(played))
    }

    pub(super) fn worded(&self) -> WordedChapter {
        WordedChapter {
            name: self.name.clone(),
            explanation: self.explanation.clone(),
            share: self.share.clone(),
            start: self.start.clone(),
            game: numbered(&self.start, &self.line).join(" "),
            end: self.end(),
            exception: self.exception.clone().map(|(words, example)| WordedException { words, example }),
        }
    }
}

/// A chapter for each statement that ever chooses a move.
pub fn chapters(agent: &Agent, proof: &Proof) -> Result<Vec<Chapter>> {
    let released = |chapter: &analysis::lesson::Chapter| {
        let WordedChapter { name, explanation, share, start, exception, .. } = WordedChapter::new(chapter, proof);
        let exception = exception.map(|exception| (exception.words, exception.example));
        Chapter { name, explanation, share, start, line: chapter.game.line(), exception }
    };
    Ok(analysis::lesson::chapters(agent, proof)?.iter().map(released).collect())
}

/// The lesson for a terminal.
pub fn text(chapters: &[Chapter], proof: &Proof) -> String {
    lesson::text(&Vec::from_iter(chapters.iter().map(Chapter::worded)), proof, &Opening::default())
}
