//! What every lesson has besides its strategy's statements: the commonest mistakes, its start, and what it rests on.

use serde::Serialize;

use super::{
    foundations::WordedFoundations,
    study::{titled, variation},
};
use crate::{
    analysis::method::Background,
    games::Game,
    mining::Scope,
    render::{method::WordedStart, mistakes::WordedMistakes},
};

/// The annotation glyph `??`.
const BLUNDER: u8 = 4;

/// A lesson's opening.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// Where people throw the result away, if any games of the ending are known.
    pub mistakes: Option<WordedMistakes>,
    /// The positions that the strategy is proved from, if it states any.
    pub start: Option<WordedStart>,
    /// How often the user's games reach that start, as sentences.
    #[serde(skip)]
    pub reach: Option<String>,
    /// The other endings that it rests on, unless it is proved from nowhere.
    pub rests_on: Option<WordedFoundations>,
}

impl Opening {
    /// One that knows of no real games. The scope is that of the strategy.
    pub fn new(background: &Background, scope: &Scope) -> Opening {
        Opening {
            start: background.start.as_ref().map(|start| WordedStart::new(start, scope)),
            rests_on: WordedFoundations::new(background),
            ..Opening::default()
        }
    }

    /// The mistakes and the start, each after an empty line.
    pub(in crate::render) fn leading_text(&self) -> String {
        let mut text = String::new();
        text.extend(self.mistakes.iter().map(|mistakes| format!("\n{}", mistakes.full_text())));
        text.extend(self.start.iter().map(|start| format!("\nThe start\n{}", start.full_text())));
        text.extend(self.reach.iter().map(|reach| format!("{reach}\n")));
        text
    }

    /// What it rests on, after an empty line.
    pub(in crate::render) fn foundations_text(&self) -> String {
        self.rests_on.iter().map(|foundations| format!("\n{}", foundations.full_text())).collect()
    }

    /// A chapter of a study for each mistake, and one for the start.
    pub(in crate::render) fn chapters(&self, study: &str) -> Vec<Game> {
        let mut chapters = Vec::new();
        for (number, card) in (1..).zip(self.mistakes.iter().flat_map(|mistakes| &mistakes.commonest)) {
            let Some(&better) = card.better.first() else { continue };
            let name = format!("Mistake {number}: {}", card.title);
            let mut game = titled(study, &name, &card.position, &[better]);
            game.line.comments.push(format!("{} {}", card.count, card.meaning));
            game.line.steps[0].variations.push(variation(&card.position, &[card.played], Some(BLUNDER), &card.example));
            chapters.push(game);
        }
        if let Some(start) = &self.start {
            let mut game = titled(study, "The start", start.drawing.position(), &[]);
            let conditions: String = start.conditions.iter().map(|condition| format!(" {condition}.")).collect();
            game.line.comments.push(format!("{}{conditions} {}", start.text, start.drawing.pgn_comment()));
            chapters.push(game);
        }
        chapters
    }
}
