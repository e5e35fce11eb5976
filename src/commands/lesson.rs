//! `lesson`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    files::save,
    options::{Notation, OwnPositions, StrategyChoice},
};
use crate::{
    Result,
    analysis::{
        annotation::{Explained, Ledger, Mistakes, Reasoner, read_only},
        judge::Judge,
        lesson::{chapters, method_chapters},
        method::{Background, Course},
        reach::Reach,
        reasons::Explainer,
        replay::Replay,
    },
    mining::{
        Document,
        strategy::{Agent, Proof},
    },
    render::{
        self,
        course::{Opening, WordedCourse},
        lesson::WordedChapter,
        mistakes::WordedMistakes,
    },
    solver::{Ending, Metric},
};

/// Teach a strategy: each stage in plain English, with a picture and a model game
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore lesson kbnk-plain-6 -o lesson.html\n  endlore lesson krk-plain-3 -o study.pgn\n  \
                  endlore lesson krkb-plain-6 --played club.pgn"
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
    /// Open with the commonest mistakes in your own PGN file, in place of the masters'
    #[arg(long, value_name = "F")]
    pub played: Option<PathBuf>,
    /// The language of that file's moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
}

/// A strategy's lesson. Its markup is a whole page.
#[derive(Serialize)]
pub struct Taught {
    /// One for each statement that ever chooses a move.
    pub chapters: Vec<WordedChapter>,
    /// The lesson as a reader gets it, if the strategy is a plain method and is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<WordedCourse>,
    /// The commonest mistakes, the start, and the endings that it rests on.
    #[serde(flatten)]
    pub opening: Opening,
    /// How often the games of `played` reach its start, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Reach>,
    #[serde(skip)]
    has_unreadable_games: bool,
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
            Some((course, words)) => render::pages::course::page(course, words, &self.proof, &self.opening),
            None => render::pages::lesson::page(&self.ending, &self.proof, &self.chapters, &self.games, &self.opening),
        }
    }

    fn study(&self) -> String {
        match self.plain() {
            Some((course, words)) => render::course::pgn(course, words, &self.opening),
            None => render::lesson::pgn(&self.ending, &self.chapters, &self.games, &self.opening),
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
        self.choice.files().reading(&self.played).writing_as(page_or_study(self.output.as_deref()), &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Taught>) -> Result<()> {
        let recipe = self.choice.recipe(job)?;
        let read = |path| OwnPositions::read(job, path, &self.notation, &recipe.ending);
        let own_games = self.played.as_deref().map(read).transpose()?;
        let player = job.player(&recipe)?;
        let agent = player.agent();
        let proof = agent.prove()?;
        let course = Course::new(agent, &proof, &recipe.concepts)?;
        let chapters = match &course {
            Some(course) => method_chapters(agent, &proof, &course.method)?,
            None => chapters(agent, &proof)?,
        };
        let background = match &course {
            Some(course) => course.method.background.clone(),
            None => Background::new(agent, &proof)?,
        };
        let mut opening = Opening::new(&background, agent.context().scope());
        opening.mistakes = self.mistakes(job, agent, &recipe.concepts, own_games.as_ref())?;
        let has_unreadable_games = own_games.as_ref().is_some_and(|games| !games.unreadable.is_empty());
        let mut played = None;
        if let Some(games) = own_games.filter(|_| proof.from_start) {
            played = Some(Reach::new(agent, &proof, &games.found, games.unreadable)?);
            opening.reach = played.as_ref().map(render::reach::text);
        }
        let mut taught = Taught {
            opening,
            played,
            has_unreadable_games,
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

impl Lesson {
    /// The mistakes on the agent's side: in the user's games if there are any, and else in the masters'.
    fn mistakes(
        &self,
        job: &Job,
        agent: &Agent,
        concepts: &[Document],
        own_games: Option<&OwnPositions>,
    ) -> Result<Option<WordedMistakes>> {
        let ending = agent.context().ending();
        let plan = agent.plan();
        let word = |mistakes: Option<Mistakes>, source: &str| match mistakes {
            Some(mistakes) => WordedMistakes::new(ending, &mistakes, plan.side, source, plan.start.as_ref()),
            None => Ok(None),
        };
        let Some((path, games)) = self.played.as_ref().zip(own_games) else {
            return word(Mistakes::of_masters(ending)?, "master game");
        };
        let judge = Judge::new(agent.context().tables(), Metric::Dtc.into(), None);
        let reader = read_only(judge.tables);
        let explainer = Explainer::new(Judge { tables: &reader, ..judge }, concepts);
        let reasoner = Reasoner { explainer, explained: Explained::Mistakes, word: render::reasons::worded };
        let mut ledger = Ledger::new(judge, concepts, vec![ending.clone()]);
        ledger.add(&games.found)?;
        let worded = word(ledger.finish(&reasoner, &[plan.side])?.pop(), "game")?;
        if worded.is_none() {
            let side = plan.side;
            job.notice(&format!("note: {} has no move in {ending} with {side}'s result at stake", path.display()));
        }
        Ok(worded)
    }
}

impl Response for Taught {
    fn text(&self) -> String {
        let text = match &self.method {
            Some(method) => method.text(&self.opening),
            None => render::lesson::text(&self.chapters, &self.proof, &self.opening),
        };
        text.trim_end().into()
    }

    fn exit_code(&self) -> u8 {
        if self.has_unreadable_games { 2 } else { 0 }
    }

    fn markup(&self) -> Result<Option<String>> {
        self.page().map(Some)
    }
}
