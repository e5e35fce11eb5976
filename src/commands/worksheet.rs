//! `worksheet`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    files::save,
    lesson::{is_pgn, page_or_study},
    options::{Concepts, ForEnding, Notation, Pgn, StrategySource, within},
};
use crate::{
    Error, Result,
    analysis::{
        judge::Judge,
        method::{Method, Orientation},
        reasons::KINDS,
        worksheet::{Exercise, Setter},
    },
    games::Game,
    render::{
        self,
        method::WordedStage,
        words::counted,
        worksheet::{Topic, WordedSheet},
    },
    solver::{Colour, excerpt},
};

/// A lichess study has no more chapters.
const MOST_EXERCISES: usize = 64;

/// Set graded exercises with their answers: for an ending, a kind of reason, a method's goal, or the mistakes in games
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore worksheet KPvK --kind opposition -o sheet.html\n  \
    endlore worksheet --strategy kbnk-plain-6 --goal 2 -o sheet.html\n  \
    endlore worksheet --games club.pgn --player Smith -o sheet.html")]
#[serde(default)]
pub struct Worksheet {
    /// The ending; a strategy or some games need none
    pub ending: Option<String>,
    /// Keep to one kind of reason, such as fork, opposition, zugzwang or stalemate
    #[arg(long)]
    pub kind: Option<String>,
    /// Ask for the moves of a plain method: a .lore file or a shipped strategy
    #[arg(long)]
    pub strategy: Option<StrategySource>,
    /// Keep to one of its goals, by its number in the lesson
    #[arg(long, value_name = "N")]
    pub goal: Option<usize>,
    /// Take the positions from the mistakes in a PGN file, or - for standard input
    #[arg(long, value_name = "F.pgn")]
    pub games: Option<PathBuf>,
    /// That PGN itself, for callers that have no files.
    #[arg(skip)]
    pub text: Option<String>,
    /// Keep to the mistakes of the players whose names hold this text
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// The number of exercises, from 1 to 64
    #[arg(long, value_name = "N", default_value_t = Worksheet::default().count)]
    pub count: usize,
    /// Another seed gives another sheet
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// A file to write too: F.pgn for a lichess study, or F.html for a page to print
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The language of the games' moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
}

impl Default for Worksheet {
    fn default() -> Worksheet {
        Worksheet {
            ending: None,
            kind: None,
            strategy: None,
            goal: None,
            games: None,
            text: None,
            player: None,
            count: 12,
            seed: 0,
            output: None,
            concepts: Concepts::default(),
            notation: Notation::default(),
        }
    }
}

/// A worksheet. Its markup is a whole page.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// Its exercises and answers in words.
    #[serde(flatten)]
    pub words: WordedSheet,
    /// The same as PGN that lichess imports as a study.
    pub pgn: String,
    /// The same as values.
    #[serde(skip)]
    pub exercises: Vec<Exercise>,
    #[serde(skip)]
    goal: Option<WordedStage>,
}

impl Sheet {
    fn page(&self) -> Result<String> {
        render::pages::worksheet::page(&self.words, &self.exercises, self.goal.as_ref())
    }
}

impl Worksheet {
    fn has_games(&self) -> bool {
        self.games.is_some() || self.text.is_some()
    }

    fn check_options(&self) -> Result<()> {
        within("count", Some(self.count), 1..=MOST_EXERCISES)?;
        let fault = match &self.kind {
            Some(kind) if !KINDS.contains(&kind.as_str()) => {
                format!("`{}` is no kind of reason; the kinds are {}", excerpt(kind), KINDS.join(", "))
            }
            _ if self.has_games() && self.strategy.is_some() => "`games` cannot be used with `strategy`".into(),
            _ if self.goal.is_some() && self.strategy.is_none() => "`goal` needs `strategy`".into(),
            _ if self.player.is_some() && !self.has_games() => "`player` needs `games`".into(),
            _ => return Ok(()),
        };
        Err(Error::Input(fault))
    }

    fn drill_method(
        &self,
        job: &Job,
        source: &StrategySource,
        setter: &Setter,
        topic: &mut Topic,
    ) -> Result<Vec<Exercise>> {
        let player = source.player(job, &self.concepts, ForEnding::given(self.ending.as_deref()))?;
        let agent = player.agent();
        let proof = agent.prove()?;
        let Some(method) = Method::new(agent, &proof, Orientation::Aligned)? else {
            let fault = proof.not_plain.unwrap_or("it is not proved".into());
            return Err(Error::Input(format!(
                "a worksheet needs a plain, proved method, and of {}, {fault}",
                source.name()
            )));
        };
        within("goal", self.goal, 1..=method.stages.len())?;
        topic.ending = Some(method.ending.clone());
        topic.goal = self.goal.map(|number| number - 1);
        topic.stages = render::method::stages(&method, agent.context().scope());
        let goals = topic.goal.map_or_else(|| method.busy_goals(), |place| vec![place]);
        setter.for_goals(agent, &proof, &method, &goals)
    }

    fn drill_mistakes(&self, job: &Job, setter: &Setter, topic: &Topic) -> Result<Vec<Exercise>> {
        let path = self.games.clone().unwrap_or_default();
        let pgn = Pgn::either("games", &path, self.text.as_deref())?;
        let letters = self.notation.letters()?;
        let mut mistakes = Vec::new();
        let mut games = 0;
        let mut is_player_seen = false;
        for score in pgn.scores(job)? {
            for game in score?.games(job.variant(), &letters) {
                games += 1;
                job.report(&format!("looking for mistakes: game {games}"));
                match game {
                    Ok(game) => {
                        let sides = self.sides(&game);
                        is_player_seen |= !sides.is_empty();
                        mistakes.extend(setter.mistakes(&game, &sides, topic.ending.as_ref())?);
                    }
                    Err(error) => job.notice(&format!("note: game {games} is left out: {error}")),
                }
            }
        }
        let name = pgn.name().display();
        match &self.player {
            Some(player) if !is_player_seen => {
                Err(Error::Input(format!("no game of {name} is by `{}`", excerpt(player))))
            }
            _ if mistakes.is_empty() => Err(Error::Input(format!(
                "no such mistake was found in {name} ({}); endings of more than four men count only once they are solved",
                counted(games, "game")
            ))),
            _ => setter.for_mistakes(mistakes),
        }
    }

    /// The sides whose mistakes are wanted.
    fn sides(&self, game: &Game) -> Vec<Colour> {
        let wanted = self.player.clone().unwrap_or_default().to_lowercase();
        let is_wanted = |side: &Colour| game.tag(side.name()).unwrap_or_default().to_lowercase().contains(&wanted);
        Colour::BOTH.into_iter().filter(is_wanted).collect()
    }
}

impl Command for Worksheet {
    type Response = Sheet;

    fn files(&self) -> Files {
        Files::none()
            .reading(self.games.as_deref().and_then(Pgn::file))
            .reading(self.strategy.as_ref().and_then(StrategySource::path))
            .reading(&self.concepts.files)
            .writing_as(page_or_study(self.output.as_deref()), &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Sheet>) -> Result<()> {
        self.check_options()?;
        let mut topic = Topic {
            ending: self.ending.as_deref().map(|name| job.ending(name)).transpose()?,
            kind: self.kind.clone(),
            is_from_games: self.has_games(),
            player: self.player.clone(),
            ..Topic::default()
        };
        let concepts = self.concepts.documents(job)?;
        let tables = if self.has_games() && self.ending.is_none() { job.small_tables() } else { job.tables() };
        let judge = Judge::new(tables, job.scoring(), None);
        let setter = Setter::new(judge, &concepts, self.count, self.seed).of_kind(self.kind.as_deref());
        let exercises = match (&self.strategy, &topic.ending) {
            (Some(source), _) => self.drill_method(job, source, &setter, &mut topic)?,
            _ if self.has_games() => self.drill_mistakes(job, &setter, &topic)?,
            (None, Some(ending)) => setter.for_ending(ending)?,
            (None, None) => {
                return Err(Error::Input("a worksheet needs an ending, a `strategy` or some `games`".into()));
            }
        };
        if exercises.is_empty() {
            let kind = self.kind.as_ref().map_or(String::new(), |kind| format!(" of the kind {kind}"));
            return Err(Error::Input(format!("no position was found that has few right moves and an idea{kind}")));
        } else if exercises.len() < self.count {
            job.notice(&format!("note: only {} could be set with no near twins", counted(exercises.len(), "exercise")));
        }

        let words = WordedSheet::new(&topic, &exercises, judge.scoring.metric, self.seed);
        let pgn = words.pgn(&exercises);
        let sheet = Sheet { words, pgn, exercises, goal: topic.goal.map(|place| topic.stages[place].clone()) };
        if let Some(output) = &self.output {
            save(output, &if is_pgn(output) { sheet.pgn.clone() } else { sheet.page()? })?;
        }
        respond(sheet)
    }
}

impl Response for Sheet {
    fn text(&self) -> String {
        self.words.text(&self.exercises).trim_end().into()
    }

    fn markup(&self) -> Result<Option<String>> {
        self.page().map(Some)
    }
}
