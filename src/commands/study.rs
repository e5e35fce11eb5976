//! `study`

use std::path::Path;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Failure, Item, Notation, Pgn, SyzygyFolder, blaming, note_missing},
};
use crate::{
    Error, Result,
    analysis::{
        annotation::read_only,
        judge::Judge,
        reasons::Explainer,
        study::{self, Claim, Verdict},
    },
    games::{Game, Letters, State},
    render,
};

/// Check studies and direct mates: the stipulation, the length, the optimal path, duals and only moves
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore study krkb-studies\n  endlore study '5Kbk/6pp/6P1/8/8/8/8/7R w' --stipulation '#2'"
)]
#[serde(default)]
pub struct Study {
    /// A PGN file, - for standard input, the shipped krkb-studies or prinz, or a position
    #[arg(value_name = "F.pgn-OR-POSITION")]
    #[serde(alias = "position")]
    pub source: String,
    /// The PGN itself, for callers that have no files.
    #[arg(skip)]
    pub text: Option<String>,
    /// win, win in N, draw or #N [default: each study's Stipulation tag, or its result]
    #[arg(long)]
    pub stipulation: Option<String>,
    /// The language of the moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
    /// The files to ask first.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

/// The fewest slashes in a FEN, on the smallest board.
const FEWEST_SLASHES: usize = 2;

impl Study {
    /// Whether the source names no file, and looks like a list of men, or a FEN with so many slashes.
    fn is_position(&self, slashes: usize) -> bool {
        let source = &self.source;
        let is_fen = source.matches('/').count() >= slashes;
        let is_list = source.contains(' ') && !source.ends_with(".pgn");
        (is_fen || is_list) && !Path::new(source).exists()
    }
}

/// A study's verdict, with reasons from the tables that checking it has built.
fn check(judge: Judge, explainer: &Explainer, game: &Game, claim: Option<Claim>) -> Result<Verdict> {
    let mut verdict = study::check_claim(judge, game, claim)?;
    verdict.reasons = study::notes(explainer, game, &verdict, render::reasons::worded)?;
    Ok(verdict)
}

fn check_file(
    job: &Job,
    pgn: Pgn,
    letters: &Letters,
    check: impl Fn(&Game) -> Result<Verdict>,
    respond: Respond<Item<Verdict>>,
) -> Result<()> {
    let mut number = 0;
    for score in pgn.scores(job)? {
        let score = score?;
        for game in score.games(job.variant(), letters) {
            number += 1;
            let failure = |error: Error, place: String| Failure {
                error: format!("{place}{error}"),
                game: Some(number),
                ..error.into()
            };
            respond(match game.map(|game| check(&game)) {
                Ok(Ok(verdict)) => Item::Listed(verdict),
                Ok(Err(error)) => Item::Failed(failure(error, format!("game {number}, line {}: ", score.line))),
                // The reader's errors name their own lines.
                Err(error) => Item::Failed(failure(error, format!("game {number}, "))),
            })?;
        }
    }
    if number == 0 {
        job.notice(&format!("note: {} has no studies", pgn.name().display()));
    }
    Ok(())
}

impl Command for Study {
    type Response = Item<Verdict>;

    const IS_CHECK: bool = true;

    fn files(&self) -> Files {
        let file = Pgn::file(Path::new(&self.source)).filter(|_| !self.is_position(FEWEST_SLASHES));
        Files::none().reading(file).reading(&self.syzygy.folder)
    }

    fn run(&self, job: &Job, respond: Respond<Item<Verdict>>) -> Result<()> {
        let pgn = Pgn::either("source", Path::new(&self.source), self.text.as_deref())?;
        let letters = self.notation.letters()?;
        let syzygy = self.syzygy.open(job)?;
        let claim = self.stipulation.as_deref().map(str::parse).transpose().map_err(blaming("stipulation"))?;
        let reader = read_only(job.tables());
        let explainer = Explainer::new(Judge::new(&reader, job.scoring(), syzygy.as_ref()), &[]);
        if self.is_position(job.variant().board().ranks() - 1) {
            let judge = Judge::new(job.tables(), job.scoring(), syzygy.as_ref());
            let game = Game::at(State::start(job.variant(), Some(&self.source), false)?);
            respond(Item::Listed(check(judge, &explainer, &game, claim)?))?;
        } else {
            let judge = Judge::new(job.small_tables(), job.scoring(), syzygy.as_ref());
            check_file(job, pgn, &letters, |game| check(judge, &explainer, game, claim), respond)?;
        }
        note_missing(job, syzygy.as_ref());
        Ok(())
    }

    /// A study that cannot be checked matters more than one that is unsound.
    fn graver(one: u8, other: u8) -> u8 {
        one.max(other)
    }
}

impl Response for Verdict {
    fn text(&self) -> String {
        render::study::text(self)
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.is_sound())
    }
}
