//! What the macros of `parts.html` show: games to step through, and the chapters of a lesson.

use serde::Serialize;

use crate::{
    analysis::replay::Replay,
    games::notation::numbered,
    mining::induce::Explanation,
    render::{diagram, lesson::WordedChapter, words},
};

#[derive(Serialize)]
pub(super) struct GameView {
    length: String,
    frames: Vec<FrameView>,
}

#[derive(Serialize)]
struct FrameView {
    /// The move that led here, with its number.
    label: String,
    svg: String,
    why: Option<String>,
    verdict: String,
}

impl GameView {
    pub fn new(game: &Replay) -> GameView {
        let line = game.line();
        let labels = ["start".to_owned()].into_iter().chain(numbered(game.start(), &line));
        let frames = game.frames().iter().zip(labels).map(|(frame, label)| FrameView {
            label,
            svg: diagram::svg(&frame.position, frame.played),
            why: frame.why.clone(),
            verdict: words::verdict(&frame.position, frame.value, false),
        });
        GameView { length: words::counted(line.len().div_ceil(2), "move"), frames: frames.collect() }
    }
}

#[derive(Serialize)]
pub(super) struct ChapterView {
    name: String,
    share: String,
    #[serde(flatten)]
    explanation: Explanation,
    game: GameView,
    exception: Option<ExceptionView>,
}

#[derive(Serialize)]
struct ExceptionView {
    words: String,
    svg: String,
}

impl ChapterView {
    pub fn new(chapter: &WordedChapter, game: &Replay) -> ChapterView {
        let exception = chapter.exception.as_ref().map(|exception| ExceptionView {
            words: exception.words.clone(),
            svg: diagram::svg(&exception.example, None),
        });
        ChapterView {
            name: words::capitalised(&chapter.name),
            share: chapter.share.clone(),
            explanation: chapter.explanation.clone(),
            game: GameView::new(game),
            exception,
        }
    }
}
