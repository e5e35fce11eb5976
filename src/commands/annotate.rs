//! `annotate`

use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Player, Respond, Response,
    options::{Concepts, Failure, ForEnding, Item, Notation, Pgn, StrategySource, SyzygyFolder, note_missing},
};
use crate::{
    Error, Result,
    analysis::{
        annotation::{Annotation, Annotator, Explained, Ledger, Mistakes, Reasoner, Record, Records, read_only},
        judge::Judge,
        occurrences,
        reasons::Explainer,
    },
    games::{Game, Letters, Score},
    render,
    solver::{AtomicFile, Colour, Ending},
};

/// Games are read and annotated together until they are so many, or have so many bytes.
const BATCH_GAMES: usize = 256;
const BATCH_BYTES: usize = 1 << 19;
/// The most endings with no table that a note names.
const NAMED_ENDINGS: usize = 8;
/// About the most memory that a byte of moves takes while it is annotated.
const MEMORY_PER_BYTE: f64 = 250.0;

/// Mark each move of some games with its result, its depth and the optimal moves, and sum up each player
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore annotate games.pgn -o annotated.pgn\n  endlore annotate krkb-studies --table\n  \
                  endlore annotate club.pgn --by-pattern --endings KRPvKR,KRvKB"
)]
#[serde(default)]
pub struct Annotate {
    /// A PGN file, - for standard input, or shipped studies such as krkb-studies
    #[arg(value_name = "F.pgn")]
    pub file: PathBuf,
    /// The PGN itself, for callers that have no files.
    #[arg(skip)]
    pub text: Option<String>,
    /// Write to a file rather than standard output
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// Write Roycroft's table rather than PGN
    #[arg(long)]
    pub table: bool,
    /// The moves to give reasons for
    #[arg(long, value_enum, default_value_t, value_name = "WHICH")]
    pub reasons: Explained,
    /// Write no games, but a summary of each player: the mistakes that he repeats
    #[arg(long, conflicts_with = "table")]
    pub by_player: bool,
    /// Write no games, but a summary of each ending: the patterns that were on the board when a result was thrown away
    #[arg(long, conflicts_with_all = ["table", "by_player", "strategy"])]
    pub by_pattern: bool,
    /// The endings to sum up by pattern, which are solved if need be [default: all that have tables]
    #[arg(long, value_name = "LIST", requires = "by_pattern")]
    pub endings: Option<String>,
    /// Write JSON rather than either. The shell's `--json` sets it.
    #[arg(from_global)]
    pub json: bool,
    /// Put each game's `pgn` and `table` into its response as well.
    #[arg(skip)]
    pub with_texts: bool,
    /// Say which moves follow a strategy
    #[arg(long)]
    pub strategy: Option<StrategySource>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The language of the moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
    /// The files to ask first.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

/// One game's marks and sums.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MarkedGame {
    /// What is said of it.
    #[serde(flatten)]
    pub annotation: Annotation,
    /// The game with its comments, under `with_texts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pgn: Option<String>,
    /// Roycroft's table, under `with_texts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
}

/// What a response is about.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Subject {
    /// A game, or why it is left out.
    Game(Box<Item<MarkedGame>>),
    /// Under `by_player`, one player's record.
    Player(Record),
    /// Under `by_pattern`, one ending's mistakes.
    Ending(Mistakes),
}

/// The response for one game, one player or one ending.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Annotated {
    /// What it is about.
    pub subject: Subject,
    /// The same in the form that was asked for. It is made on many threads, and is empty once it is in a file.
    #[serde(skip)]
    written: String,
    #[serde(skip)]
    is_json: bool,
}

/// A game and what is said of it.
struct Judged {
    game: Game,
    annotation: Annotation,
}

impl Annotate {
    fn content(&self) -> Content {
        if self.json {
            Content::Json
        } else if self.table || self.by_player || self.by_pattern {
            Content::Text
        } else {
            Content::Pgn
        }
    }

    fn response(&self, number: usize, judged: Result<Judged>) -> Result<Annotated> {
        let mut written = String::new();
        let game = match judged {
            Ok(Judged { game, annotation }) => {
                let pgn = || render::annotation::pgn(&game, &annotation);
                let table = || render::annotation::table(&annotation);
                if !self.json {
                    written =
                        if self.table { format!("Game {number}  {}\n{}", annotation.title, table()) } else { pgn() };
                }
                Item::Listed(MarkedGame {
                    pgn: self.with_texts.then(pgn),
                    table: self.with_texts.then(table),
                    annotation,
                })
            }
            Err(error) => Item::Failed(Failure { game: Some(number), ..error.into() }),
        };
        if self.json {
            written = serde_json::to_string(&game).map_err(std::io::Error::from)?;
        }
        Ok(Annotated { subject: Subject::Game(Box::new(game)), written, is_json: self.json })
    }

    fn player_response(&self, record: Record) -> Result<Annotated> {
        let written = match self.json {
            true => serde_json::to_string(&record).map_err(std::io::Error::from)?,
            false => render::habits::text(&record),
        };
        Ok(Annotated { subject: Subject::Player(record), written, is_json: self.json })
    }

    fn ending_response(&self, mistakes: Mistakes) -> Result<Annotated> {
        let written = match self.json {
            true => serde_json::to_string(&mistakes).map_err(std::io::Error::from)?,
            false => render::mistakes::text(&mistakes),
        };
        Ok(Annotated { subject: Subject::Ending(mistakes), written, is_json: self.json })
    }

    fn check_options(&self) -> Result<()> {
        if self.by_pattern && (self.table || self.by_player || self.strategy.is_some()) {
            return Err(Error::Input("`by_pattern` cannot be used with `table`, `by_player` or `strategy`".into()));
        }
        if self.endings.is_some() && !self.by_pattern {
            return Err(Error::Input("`endings` needs `by_pattern`".into()));
        }
        Ok(())
    }

    /// The endings that are named, each solved unless Syzygy files are to judge it.
    fn named_endings(&self, job: &Job, judge: Judge) -> Result<Vec<Ending>> {
        let names = self.endings.iter().flat_map(|list| list.split(','));
        let endings = names.map(|name| job.ending(name.trim())).collect::<Result<Vec<_>>>()?;
        for ending in endings.iter().filter(|_| judge.syzygy.is_none()) {
            job.tables().table(ending, judge.scoring)?;
        }
        Ok(endings)
    }

    /// Enters every game in a ledger, and gives a response for each that cannot be read and then for each ending.
    fn sum_up_patterns(
        &self,
        job: &Job,
        scores: &mut impl Iterator<Item = Result<Score>>,
        mut ledger: Ledger,
        reasoner: &Reasoner,
    ) -> Result<Vec<Annotated>> {
        let letters = self.notation.letters()?;
        let mut responses = Vec::new();
        let mut number = 0;
        loop {
            job.report(&format!("judging: game {}", number + 1));
            let batch = next_batch(scores)?;
            if batch.is_empty() {
                break;
            }
            let games: Vec<_> = batch.par_iter().map(|score| read(job, score, &letters)).collect();
            let mut positions = Vec::new();
            for (score, games) in batch.iter().zip(games) {
                for game in games {
                    number += 1;
                    match game {
                        Ok(game) => positions.extend(occurrences::of_any_ending(&game, number, score.line)),
                        Err(error) => responses.push(self.response(number, Err(error))?),
                    }
                }
            }
            ledger.add(&positions)?;
        }
        note_unjudged(job, &ledger.unjudged());
        for mistakes in ledger.finish(reasoner, &Colour::BOTH)? {
            responses.push(self.ending_response(mistakes)?);
        }
        Ok(responses)
    }

    /// Reads, annotates and explains some games.
    fn batch(
        &self,
        job: &Job,
        annotator: &mut Annotator,
        reasoner: &Reasoner,
        scores: &[Score],
    ) -> Result<Vec<Result<Judged>>> {
        let letters = self.notation.letters()?;
        let games: Vec<Result<Game>> = scores.par_iter().flat_map_iter(|score| read(job, score, &letters)).collect();
        let readable: Vec<&Game> = games.iter().flatten().collect();
        let mut annotations = annotator.annotate(&readable)?.into_iter();
        let judged: Vec<Result<Judged>> = games
            .into_iter()
            .map(|game| Ok(Judged { game: game?, annotation: annotations.next().expect("one for each game read")? }))
            .collect();
        let explain = |judged: Result<Judged>| -> Result<Judged> {
            let mut judged = judged?;
            reasoner.explain(&judged.game.line, &mut judged.annotation.marks)?;
            Ok(judged)
        };
        Ok(judged.into_par_iter().map(explain).collect())
    }

    /// The responses for some games, which follow `done` others. Under `by_player`, only a bad game has one.
    fn responses(&self, judged: Vec<Result<Judged>>, done: usize, records: &mut Records) -> Result<Vec<Annotated>> {
        let mut shown = Vec::new();
        for (number, judged) in (done + 1..).zip(judged) {
            match judged {
                Ok(Judged { game, annotation }) if self.by_player => records.add(number, &game, &annotation),
                judged => shown.push((number, judged)),
            }
        }
        shown.into_par_iter().map(|(number, judged)| self.response(number, judged)).collect()
    }

    /// Puts a response into the file, if there is one, and hands it on.
    fn deliver(
        &self,
        job: &Job,
        mut response: Annotated,
        file: Option<&mut AtomicFile>,
        respond: Respond<Annotated>,
    ) -> Result<()> {
        if let Some(Failure { game: Some(number), error, .. }) = response.failure()
            && !self.json
        {
            job.notice(&format!("error: game {number} is left out: {error}"));
        } else if let Some(file) = file {
            file.append((std::mem::take(&mut response.written) + "\n").as_bytes())?;
        }
        respond(response)
    }
}

impl Annotated {
    fn failure(&self) -> Option<&Failure> {
        match &self.subject {
            Subject::Game(game) => game.answer().err(),
            Subject::Player(_) | Subject::Ending(_) => None,
        }
    }
}

fn note_unjudged(job: &Job, endings: &[&Ending]) {
    if endings.is_empty() {
        return;
    }
    let mut names: Vec<String> = endings.iter().take(NAMED_ENDINGS).map(ToString::to_string).collect();
    names.extend((endings.len() > NAMED_ENDINGS).then(|| format!("and {} more", endings.len() - NAMED_ENDINGS)));
    job.notice(&format!("note: endings with no table are left out, unless --endings names them: {}", names.join(", ")));
}

fn next_batch(scores: &mut impl Iterator<Item = Result<Score>>) -> Result<Vec<Score>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while batch.len() < BATCH_GAMES
        && bytes < BATCH_BYTES
        && let Some(score) = scores.next().transpose()?
    {
        bytes += score.size();
        batch.push(score);
    }
    Ok(batch)
}

/// A score's games, unless they cannot fit in memory.
fn read(job: &Job, score: &Score, letters: &Letters) -> Vec<Result<Game>> {
    match score.require_memory("annotating", MEMORY_PER_BYTE) {
        Ok(()) => score.games(job.variant(), letters),
        Err(error) => vec![Err(error)],
    }
}

impl Command for Annotate {
    type Response = Annotated;

    fn files(&self) -> Files {
        Files::none()
            .reading(Pgn::file(&self.file))
            .reading(self.strategy.as_ref().and_then(StrategySource::path))
            .reading(&self.concepts.files)
            .reading(&self.syzygy.folder)
            .writing_as(self.content(), &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Annotated>) -> Result<()> {
        self.check_options()?;
        let pgn = Pgn::either("file", &self.file, self.text.as_deref())?;
        self.notation.letters()?;
        let syzygy = self.syzygy.open(job)?;
        let concepts = self.concepts.documents(job)?;
        let mut scores = pgn.scores(job)?.peekable();
        let mut file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let player = self
            .strategy
            .as_ref()
            .map(|strategy| strategy.companion(job, &self.concepts, ForEnding::Own))
            .transpose()?;
        let judge = Judge::new(job.small_tables(), job.scoring(), syzygy.as_ref());
        let reader = read_only(judge.tables);
        let mut annotator = Annotator::new(judge, &reader, &concepts, player.as_ref().map(Player::agent));
        let mut explainer = Explainer::new(Judge { tables: &reader, ..judge }, &concepts);
        if let Some(player) = &player {
            explainer = explainer.with_strategy(player.agent())?;
        }
        let reasoner = Reasoner { explainer, explained: self.reasons, word: render::reasons::worded };

        if self.by_pattern {
            let ledger = Ledger::new(judge, &concepts, self.named_endings(job, judge)?);
            let responses = self.sum_up_patterns(job, &mut scores, ledger, &reasoner)?;
            let has_ending = responses.iter().any(|response| response.failure().is_none());
            for response in responses {
                self.deliver(job, response, file.as_mut(), respond)?;
            }
            note_missing(job, syzygy.as_ref());
            if !has_ending {
                job.notice(&format!("note: {} has no moves in any ending that is counted", pgn.name().display()));
            }
            return commit(file, has_ending);
        }

        let mut records = Records::default();
        let mut done = 0;
        let mut has_marked = false;
        while scores.peek().is_some() {
            if done > 0 {
                job.report(&format!("annotating: game {}", done + 1));
            }
            let judged = self.batch(job, &mut annotator, &reasoner, &next_batch(&mut scores)?)?;
            let before = done;
            for game in &judged {
                done += 1;
                for fault in game.iter().flat_map(|game| &game.annotation.faults) {
                    job.notice(&format!("note: game {done} has a variation that is kept as a comment: {fault}"));
                }
                has_marked |= game.is_ok();
            }
            for response in self.responses(judged, before, &mut records)? {
                self.deliver(job, response, file.as_mut(), respond)?;
            }
        }
        for record in records.finish() {
            self.deliver(job, self.player_response(record)?, file.as_mut(), respond)?;
        }

        note_missing(job, syzygy.as_ref());
        for line in annotator.missing_in_brief() {
            job.notice(&format!("note: some moves have no marks: {line}"));
        }
        if done == 0 {
            job.notice(&format!("note: {} has no games", pgn.name().display()));
        }
        commit(file, has_marked)
    }
}

/// With nothing to show for it, a file that is there already stays as it was.
fn commit(file: Option<AtomicFile>, has_content: bool) -> Result<()> {
    if let Some(file) = file
        && (has_content || !file.path().is_file())
    {
        file.commit()?;
    }
    Ok(())
}

impl Response for Annotated {
    fn text(&self) -> String {
        self.written.clone()
    }

    fn json_text(&self) -> Result<String> {
        if self.is_json {
            return Ok(self.written.clone());
        }
        Ok(serde_json::to_string(self).map_err(std::io::Error::from)?)
    }

    fn exit_code(&self) -> u8 {
        self.failure().map_or(0, |failure| failure.exit_code)
    }
}
