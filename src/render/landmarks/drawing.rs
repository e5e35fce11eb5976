//! The map: a card for each landmark, and arrows for what leads to what.

use serde::Serialize;

use super::{
    layout::{CARD_WIDTH, Layout, Route},
    wording::{Caption, method},
};
use crate::{
    Result,
    mining::landmarks::{Landmark, Map},
    render::{
        diagram::{self, Label},
        templates,
    },
};

const KEY: &str =
    "Black is to move. A small letter is a man whose square varies. An arrow has a share of a landmark's lines.";

const MARGIN: f64 = 16.0;
const LEAST_WIDTH: f64 = 760.0;
/// The room for the title, and for each sentence under it.
const TITLE_HEIGHT: f64 = 50.0;
const SENTENCE_HEIGHT: f64 = 17.0;
const CARD_HEIGHT: f64 = 206.0;
/// The room for arrows between two rows.
const ROW_GAP: f64 = 54.0;
/// The most characters of a title that fit on a card.
const LONGEST_TITLE: usize = 19;

#[derive(Serialize)]
struct MapView {
    ending: String,
    method: Vec<String>,
    width: f64,
    height: f64,
    card_width: f64,
    card_height: f64,
    cards: Vec<CardView>,
    arrows: Vec<ArrowView>,
}

#[derive(Serialize)]
struct CardView {
    #[serde(flatten)]
    caption: Caption,
    /// Whether the title must be squeezed to fit.
    is_long: bool,
    is_named: bool,
    slides: bool,
    share: f64,
    /// Its top left corner.
    corner: Point,
    board: String,
}

#[derive(Serialize)]
struct ArrowView {
    /// Where it leaves and enters each row, in turn, from the top.
    points: Vec<Point>,
    width: f64,
    label: String,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    x: f64,
    y: f64,
}

/// Turns a layout's rows into distances from the top.
struct Sheet<'a> {
    layout: &'a Layout,
    top: f64,
    width: f64,
}

impl Sheet<'_> {
    fn above(&self, x: f64, row: usize) -> Point {
        let rows_above = (self.layout.rows - 1 - row) as f64;
        Point { x: self.width / 2.0 + x, y: self.top + rows_above * (CARD_HEIGHT + ROW_GAP) }
    }

    fn below(&self, x: f64, row: usize) -> Point {
        let above = self.above(x, row);
        Point { y: above.y + CARD_HEIGHT, ..above }
    }

    fn points(&self, route: &Route) -> Vec<Point> {
        let from = self.layout.cards[route.from];
        let to = self.layout.cards[route.to];
        let mut points = vec![self.below(self.layout.exit(route), from.row)];
        for (passed, &x) in route.lanes.iter().enumerate().rev() {
            let row = to.row + 1 + passed;
            points.extend([self.above(x, row), self.below(x, row)]);
        }
        points.push(self.above(self.layout.entrance(route), to.row));
        points
    }
}

/// The map as SVG. Each card links to `#landmark-N`, where N is its number from 1.
pub fn drawing(map: &Map) -> Result<String> {
    let layout = Layout::new(&map.landmarks);
    let mut method = method(map);
    if !map.landmarks.is_empty() {
        method.push(KEY.into());
    }
    let top = TITLE_HEIGHT + SENTENCE_HEIGHT * method.len() as f64 + MARGIN;
    let sheet = Sheet { layout: &layout, top, width: LEAST_WIDTH.max(layout.width + 2.0 * MARGIN) };

    let mut cards = Vec::new();
    for ((landmark, caption), place) in map.landmarks.iter().zip(Caption::all(map)).zip(&layout.cards) {
        cards.push(CardView {
            is_long: caption.title.chars().count() > LONGEST_TITLE,
            is_named: landmark.name.is_some(),
            slides: landmark.pattern.slides(),
            share: landmark.traffic,
            corner: sheet.above(place.x - CARD_WIDTH / 2.0, place.row),
            board: board(landmark),
            caption,
        });
    }
    let arrow = |route: &Route| ArrowView {
        points: sheet.points(route),
        width: 1.2 + 5.0 * route.share * map.landmarks[route.from].traffic / map.landmarks[0].traffic,
        label: format!("{:.0}%", 100.0 * route.share),
    };
    let view = MapView {
        ending: map.ending.to_string(),
        method,
        width: sheet.width,
        height: if layout.rows == 0 { top } else { sheet.below(0.0, 0).y + MARGIN },
        card_width: CARD_WIDTH,
        card_height: CARD_HEIGHT,
        cards,
        arrows: layout.routes.iter().map(arrow).collect(),
    };
    templates::render("landmarks.svg", &view)
}

/// The men that matter, with a small letter for each of the others.
fn board(landmark: &Landmark) -> String {
    let letters = Vec::from_iter(landmark.left_out().map(|(piece, square)| (piece.symbol().to_string(), square)));
    let mut labels = Vec::new();
    for (letter, square) in &letters {
        labels.push(Label { square: *square, text: letter, fill: "none".into(), is_dark: false });
    }
    let pattern = &landmark.pattern;
    diagram::drawing(landmark.position.board(), pattern.men(), &pattern.to_string(), None, &labels)
}
