//! A worksheet as a page to print, with the answers on a sheet of their own.

use serde::Serialize;

use crate::{
    Result,
    analysis::worksheet::Exercise,
    render::{
        diagram::{self, Overlay},
        method::WordedStage,
        templates,
        worksheet::WordedSheet,
    },
};

#[derive(Serialize)]
struct SheetView<'a> {
    version: &'static str,
    words: &'a WordedSheet,
    goal: Option<&'a WordedStage>,
    picture: Option<String>,
    boards: Vec<Boards>,
}

#[derive(Serialize)]
struct Boards {
    question: String,
    answer: String,
}

/// `goal` is the one goal that the sheet drills, if there is one.
pub fn page(words: &WordedSheet, exercises: &[Exercise], goal: Option<&WordedStage>) -> Result<String> {
    let boards = |exercise: &Exercise| {
        let marks = exercise.idea.as_ref().map_or(Vec::new(), |idea| idea.squares.clone());
        let answer = Overlay { marks, arrows: exercise.right.clone(), ..Overlay::default() };
        Boards {
            question: diagram::svg(&exercise.position, None),
            answer: diagram::overlaid(&exercise.position, &answer),
        }
    };
    let view = SheetView {
        version: env!("CARGO_PKG_VERSION"),
        words,
        goal,
        picture: goal.and_then(|goal| goal.drawing.as_ref()).map(|drawing| drawing.svg()),
        boards: exercises.iter().map(boards).collect(),
    };
    templates::render("worksheet.html", &view)
}
