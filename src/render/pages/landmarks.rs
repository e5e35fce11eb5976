//! An ending's map as a page of its own, with each landmark's line to step through.

use serde::Serialize;

use super::parts::GameView;
use crate::{
    Result,
    analysis::replay::Replay,
    mining::landmarks::Map,
    render::{
        landmarks::{Caption, drawing},
        templates,
    },
};

#[derive(Serialize)]
struct PageView<'a> {
    version: &'static str,
    ending: String,
    map: String,
    landmarks: Vec<LandmarkView<'a>>,
}

#[derive(Serialize)]
struct LandmarkView<'a> {
    #[serde(flatten)]
    caption: Caption,
    meaning: Option<&'a str>,
    game: GameView,
}

/// `games` has each landmark's line.
pub fn page(map: &Map, games: &[Replay]) -> Result<String> {
    let mut landmarks = Vec::new();
    for ((landmark, caption), game) in map.landmarks.iter().zip(Caption::all(map)).zip(games) {
        let meaning = landmark.name.as_ref().map(|name| name.meaning.as_str());
        landmarks.push(LandmarkView { caption, meaning, game: GameView::new(game) });
    }
    let view =
        PageView { version: env!("CARGO_PKG_VERSION"), ending: map.ending.to_string(), map: drawing(map)?, landmarks };
    templates::render("landmarks.html", &view)
}
