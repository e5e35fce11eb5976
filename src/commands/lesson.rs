//! `lesson`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Content, Files, Job, Respond, Response, files::save, options::StrategyChoice};
use crate::{
    Result,
    analysis::{
        lesson::{chapters, method_chapters},
        method::Course,
        replay::Replay,
    },
    mining::strategy::Proof,
    render::{self, course::WordedCourse, lesson::WordedChapter},
    solver::Ending,
};

/// Teach a strategy: each stage in plain English, with a picture and a model game
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore lesson kbnk-plain-6 -o lesson.html\n  endlore lesson krk-plain-3 -o study.pgn"
)]
#[serde(default)]
pub struct Lesson {
    /// The strategy to teach.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: StrategyChoice,
    /// A file to write too: F.pgn for a lichess study, or F.html for a page
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
}

/// A strategy's lesson. Its markup is a whole page.
#[derive(Serialize)]
pub struct Taught {
    /// One for each statement that ever chooses a move.
    pub chapters: Vec<WordedChapter>,
    /// The lesson as a reader gets it, if the strategy is a plain method and is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<WordedCourse>,
    /// The lesson as PGN that lichess imports as a study.
    pub pgn: String,
    #[serde(skip)]
    course: Option<Course>,
    /// Each chapter's model game, position by position.
    #[serde(skip)]
    pub games: Vec<Replay>,
    #[serde(skip)]
    ending: Ending,
    #[serde(skip)]
    proof: Proof,
}

impl Taught {
    fn plain(&self) -> Option<(&Course, &WordedCourse)> {
        self.course.as_ref().zip(self.method.as_ref())
    }

    fn page(&self) -> Result<String> {
        match self.plain() {
            Some((course, words)) => render::pages::course::page(course, words, &self.proof),
            None => render::pages::lesson::page(&self.ending, &self.proof, &self.chapters, &self.games),
        }
    }

    fn study(&self) -> String {
        match self.plain() {
            Some((course, words)) => render::course::pgn(course, words),
            None => render::lesson::pgn(&self.ending, &self.chapters, &self.games),
        }
    }
}

/// Whether a file's name asks for PGN rather than a page.
pub(super) fn is_pgn(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
}

/// What a lesson or a worksheet writes to a file.
pub(super) fn page_or_study(path: Option<&Path>) -> Content {
    if path.is_some_and(is_pgn) { Content::Pgn } else { Content::Html }
}

impl Command for Lesson {
    type Response = Taught;

    fn files(&self) -> Files {
        self.choice.files().writing_as(page_or_study(self.output.as_deref()), &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Taught>) -> Result<()> {
        let recipe = self.choice.recipe(job)?;
        let player = job.player(&recipe)?;
        let agent = player.agent();
        let proof = agent.prove()?;
        let course = Course::new(agent, &proof, &recipe.concepts)?;
        let chapters = match &course {
            Some(course) => method_chapters(agent, &proof, &course.method)?,
            None => chapters(agent, &proof)?,
        };
        let mut taught = Taught {
            pgn: String::new(),
            method: course.as_ref().map(|course| WordedCourse::new(course, &proof)),
            course,
            chapters: chapters.iter().map(|chapter| WordedChapter::new(chapter, &proof)).collect(),
            games: chapters.into_iter().map(|chapter| chapter.game).collect(),
            ending: player.ending().clone(),
            proof,
        };
        taught.pgn = taught.study();
        if let Some(output) = &self.output {
            save(output, &if is_pgn(output) { taught.pgn.clone() } else { taught.page()? })?;
        }
        respond(taught)
    }
}

impl Response for Taught {
    fn text(&self) -> String {
        let text =
            self.method.as_ref().map_or_else(|| render::lesson::text(&self.chapters, &self.proof), WordedCourse::text);
        text.trim_end().into()
    }

    fn markup(&self) -> Result<Option<String>> {
        self.page().map(Some)
    }
}
