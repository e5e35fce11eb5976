//! `lesson`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Content, Files, Job, Respond, Response, files::save, options::StrategyChoice};
use crate::{
    Result,
    analysis::{lesson::chapters, replay::Replay},
    mining::strategy::Proof,
    render::{self, lesson::WordedChapter},
    solver::Ending,
};

/// Teach a strategy: each stage in plain English, with a diagram, a model game and its exceptions
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore lesson kbnk-induced -o lesson.html")]
#[serde(default)]
pub struct Lesson {
    /// The strategy to teach.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: StrategyChoice,
    /// An HTML file to write too
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
}

/// A strategy's lesson. Its markup is a whole page.
#[derive(Serialize)]
pub struct Taught {
    /// One for each statement that ever chooses a move.
    pub chapters: Vec<WordedChapter>,
    /// Each chapter's model game, position by position.
    #[serde(skip)]
    pub games: Vec<Replay>,
    #[serde(skip)]
    ending: Ending,
    #[serde(skip)]
    proof: Proof,
}

impl Taught {
    fn page(&self) -> Result<String> {
        render::pages::lesson::page(&self.ending, &self.proof, &self.chapters, &self.games)
    }
}

impl Command for Lesson {
    type Response = Taught;

    fn files(&self) -> Files {
        self.choice.files().writing_as(Content::Html, &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Taught>) -> Result<()> {
        let player = job.player(&self.choice.recipe(job)?)?;
        let proof = player.agent().prove()?;
        let chapters = chapters(player.agent(), &proof)?;
        let taught = Taught {
            chapters: chapters.iter().map(|chapter| WordedChapter::new(chapter, &proof)).collect(),
            games: chapters.into_iter().map(|chapter| chapter.game).collect(),
            ending: player.ending().clone(),
            proof,
        };
        if let Some(output) = &self.output {
            save(output, &taught.page()?)?;
        }
        respond(taught)
    }
}

impl Response for Taught {
    fn text(&self) -> String {
        render::lesson::text(&self.chapters, &self.proof).trim_end().into()
    }

    fn markup(&self) -> Result<Option<String>> {
        self.page().map(Some)
    }
}
