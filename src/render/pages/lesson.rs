//! A strategy's lesson as a page of its own.

use serde::Serialize;

use super::{opening::OpeningView, parts::ChapterView};
use crate::{
    Result,
    analysis::replay::Replay,
    mining::strategy::Proof,
    render::{course::Opening, lesson::WordedChapter, proof, templates},
    solver::Ending,
};

#[derive(Serialize)]
struct LessonView<'a> {
    opening: OpeningView<'a>,
    version: &'static str,
    ending: String,
    horizon: u32,
    verdict: String,
    cost: String,
    chapters: Vec<ChapterView>,
}

/// `games` has each chapter's model game.
pub fn page(
    ending: &Ending,
    proof: &Proof,
    chapters: &[WordedChapter],
    games: &[Replay],
    opening: &Opening,
) -> Result<String> {
    let view = LessonView {
        opening: OpeningView::new(opening),
        version: env!("CARGO_PKG_VERSION"),
        ending: ending.to_string(),
        horizon: proof.horizon,
        verdict: proof::verdict(proof),
        cost: proof::cost(proof),
        chapters: chapters.iter().zip(games).map(|(chapter, game)| ChapterView::new(chapter, game)).collect(),
    };
    templates::render("lesson.html", &view)
}
