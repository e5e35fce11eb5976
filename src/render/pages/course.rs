//! The lesson of a plain method, as a page of its own or as part of a report.

use serde::Serialize;

use super::opening::OpeningView;
use crate::{
    Result,
    analysis::method::{Course, Dilemma, Unit, Walkthrough},
    mining::strategy::Proof,
    render::{
        course::{Opening, WordedCourse, WordedUnit},
        diagram::{self, Overlay},
        proof, templates,
    },
};

/// What the macros of `method.html` show.
#[derive(Serialize)]
pub(super) struct CourseView<'a> {
    words: &'a WordedCourse,
    /// What its anchors start with, so that a page can have several.
    pub prefix: String,
    /// The reader's side and the other, as words.
    sides: [String; 2],
    /// A board for each worked example.
    examples: Vec<String>,
    main: Vec<UnitView<'a>>,
    appendix: Vec<UnitView<'a>>,
    /// The positions of the whole game.
    game: Vec<String>,
}

#[derive(Serialize)]
struct UnitView<'a> {
    #[serde(flatten)]
    words: &'a WordedUnit,
    percent: &'a str,
    /// Its typical position alone, for the map.
    thumbnail: Option<String>,
    picture: Option<String>,
    /// The model line's positions, from its start.
    frames: Vec<String>,
}

#[derive(Serialize)]
struct PageView<'a> {
    version: &'static str,
    ending: String,
    cost: String,
    opening: OpeningView<'a>,
    course: CourseView<'a>,
}

impl<'a> CourseView<'a> {
    pub fn new(course: &Course, words: &'a WordedCourse) -> CourseView<'a> {
        let views = |units: &[Unit], words: &'a [WordedUnit]| {
            units.iter().zip(words).map(|(unit, words)| UnitView::new(unit, words)).collect()
        };
        CourseView {
            words,
            prefix: String::new(),
            sides: [words.side, !words.side].map(|side| side.to_string()),
            examples: course.dilemmas.iter().map(example).collect(),
            main: views(&course.main, &words.main),
            appendix: views(&course.appendix, &words.appendix),
            game: course.game.as_ref().map_or(Vec::new(), frames),
        }
    }
}

impl<'a> UnitView<'a> {
    fn new(unit: &Unit, words: &'a WordedUnit) -> UnitView<'a> {
        let drawing = words.stage.drawing.as_ref();
        let frames = unit.walkthrough.as_ref().map_or(Vec::new(), frames);
        UnitView {
            words,
            percent: &words.stage.percent,
            thumbnail: drawing.map(|drawing| drawing.position_svg()).or(frames.last().cloned()),
            picture: drawing.map(|drawing| drawing.svg()),
            frames,
        }
    }
}

fn example(dilemma: &Dilemma) -> String {
    diagram::overlaid(&dilemma.position, &Overlay { arrows: vec![dilemma.candidates[0].played], ..Overlay::default() })
}

/// The start with an arrow for the first move, and then the position after each, with the pen after the method's.
fn frames(walkthrough: &Walkthrough) -> Vec<String> {
    let first = Overlay { arrows: vec![walkthrough.steps[0].played], ..Overlay::default() };
    let mut frames = vec![diagram::overlaid(walkthrough.start(), &first)];
    for step in &walkthrough.steps {
        let marks = vec![step.played.from, step.played.to];
        let overlay = Overlay { marks, ..Overlay::pen(step.position.board(), &step.pen) };
        frames.push(diagram::overlaid(&step.position.play(step.played), &overlay));
    }
    frames
}

/// The whole page.
pub fn page(course: &Course, words: &WordedCourse, proof: &Proof, opening: &Opening) -> Result<String> {
    let view = PageView {
        version: env!("CARGO_PKG_VERSION"),
        ending: course.method.ending.to_string(),
        cost: proof::cost(proof),
        opening: OpeningView::new(opening),
        course: CourseView::new(course, words),
    };
    templates::render("course.html", &view)
}
