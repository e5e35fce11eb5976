//! The methods in a report: the one for the whole ending, and those that are shipped for its parts and its defence.

use serde::Serialize;

use super::{course::CourseView, opening::OpeningView, parts::ChapterView};
use crate::{
    Result,
    analysis::{
        findings::{FurtherMethod, ProvedLesson, SoughtMethod},
        frontier::frontier,
        proof::ProofFigures,
    },
    mining::{Scope, strategy::Proof},
    render::{
        course::{Opening, WordedCourse},
        findings::{heading, why_search_only},
        lesson::WordedChapter,
        plot::{self, BLUE, Bars, ORANGE},
        proof,
    },
};

/// What is shown of any method.
#[derive(Serialize)]
struct LessonView<'a> {
    proof: ProofFigures,
    verdict: String,
    cost: String,
    against_search: String,
    course: Option<CourseView<'a>>,
    opening: Option<OpeningView<'a>>,
    chapters: Vec<ChapterView>,
}

#[derive(Serialize)]
pub(super) struct SoughtView<'a> {
    #[serde(flatten)]
    lesson: LessonView<'a>,
    why_search_only: String,
    frontier: String,
    frontier_plot: String,
    strategy: String,
    comparison: [Contrast; 5],
    lengths: String,
}

#[derive(Serialize)]
pub(super) struct FurtherView<'a> {
    name: &'a str,
    heading: String,
    #[serde(flatten)]
    lesson: LessonView<'a>,
}

/// The words of a plain method's lesson, which the views borrow.
pub(super) struct LessonWords {
    course: WordedCourse,
    opening: Opening,
}

impl LessonWords {
    pub fn new(lesson: &ProvedLesson) -> Option<LessonWords> {
        let course = lesson.course.as_ref()?;
        let opening = Opening::new(&course.method.background, &course.scope);
        Some(LessonWords { course: WordedCourse::new(course, &lesson.proof), opening })
    }
}

impl<'a> LessonView<'a> {
    fn new(lesson: &ProvedLesson, words: Option<&'a LessonWords>) -> LessonView<'a> {
        let proof = &lesson.proof;
        let chapters = lesson.chapters.iter();
        LessonView {
            proof: proof::figures(proof),
            verdict: proof::verdict(proof),
            cost: proof::cost(proof),
            against_search: proof::against_search(proof),
            course: lesson.course.as_ref().zip(words).map(|(course, words)| CourseView::new(course, &words.course)),
            opening: words.map(|words| OpeningView::new(&words.opening)),
            chapters: chapters
                .map(|chapter| ChapterView::new(&WordedChapter::new(chapter, proof), &chapter.game))
                .collect(),
        }
    }
}

impl<'a> SoughtView<'a> {
    pub fn new(scope: &Scope, method: &SoughtMethod, words: Option<&'a LessonWords>) -> Result<SoughtView<'a>> {
        let proof = &method.lesson.proof;
        let frontier = frontier(&method.induction);
        let lengths =
            [Bars { counts: &proof.games, colour: ORANGE }, Bars { counts: &proof.shortest_games, colour: BLUE }];
        Ok(SoughtView {
            lesson: LessonView::new(&method.lesson, words),
            why_search_only: why_search_only(method),
            frontier: proof::frontier(&frontier, proof.not_plain.is_none()),
            frontier_plot: plot::frontier(&frontier)?,
            strategy: method.induction.best().strategy.write(scope, &[]),
            comparison: contrasts(proof),
            lengths: plot::histogram("game length, in White's moves", &lengths)?,
        })
    }
}

impl<'a> FurtherView<'a> {
    pub fn new(method: &'a FurtherMethod, words: Option<&'a LessonWords>) -> FurtherView<'a> {
        let name = method.document.name();
        let mut lesson = LessonView::new(&method.lesson, words);
        if let Some(course) = &mut lesson.course {
            course.prefix = format!("{name}-");
        }
        FurtherView { name, heading: heading(method), lesson }
    }
}

/// One figure, for the strategy and for the shortest path.
#[derive(Serialize)]
struct Contrast {
    name: &'static str,
    strategy: String,
    shortest: String,
}

fn contrasts(proof: &Proof) -> [Contrast; 5] {
    let (longest, mean) = proof.shortest_path();
    let contrast = |name, strategy, shortest| Contrast { name, strategy, shortest };
    [
        contrast("Look-ahead", proof.horizon.to_string(), longest.to_string()),
        contrast("Longest game", proof.longest_game().to_string(), longest.to_string()),
        contrast("Mean game", format!("{:.2}", proof.mean_game()), format!("{mean:.2}")),
        contrast("Path efficiency", format!("{:.3}", proof.path_efficiency), "1".into()),
        contrast("Roycroft's ratio", format!("{:.3}", proof.roycroft_ratio), "1".into()),
    ]
}
