//! What the macros of `opening.html` show.

use serde::Serialize;

use crate::render::{
    course::{HEADINGS, Opening},
    diagram,
};

#[derive(Serialize)]
pub(super) struct OpeningView<'a> {
    #[serde(flatten)]
    words: &'a Opening,
    /// A board for each of the commonest mistakes.
    boards: Vec<String>,
    /// That of the start.
    picture: Option<String>,
    reach: Option<&'a str>,
    headings: [&'static str; 5],
}

impl<'a> OpeningView<'a> {
    pub fn new(opening: &'a Opening) -> OpeningView<'a> {
        let cards = opening.mistakes.iter().flat_map(|mistakes| &mistakes.commonest);
        OpeningView {
            words: opening,
            boards: cards.map(|card| diagram::contrasted(&card.position, card.played, &card.better)).collect(),
            picture: opening.start.as_ref().map(|start| start.drawing.svg()),
            reach: opening.reach.as_deref(),
            headings: HEADINGS,
        }
    }
}
