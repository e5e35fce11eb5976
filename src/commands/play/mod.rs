//! `play`, which is a dialogue rather than one request and response.

mod sitting;

use std::path::PathBuf;

use clap::Args;

use super::{
    Content, Files, Job, Player, Response,
    files::{save, save_for_now},
    options::{Concepts, Filter, Notation, StrategySource, within},
};
use crate::{
    Result,
    analysis::{
        annotation::{Annotator, Explained, Reasoner, read_only},
        exam::{Hint, Round, Score, Status},
        judge::Judge,
        reasons::Explainer,
    },
    games::{Letters, notation},
    mining::strategy::Agent,
    render,
    solver::{AtomicFile, Move, Outcome, Position},
};
use sitting::Sitting;

/// The most games in one exam.
const MOST_GAMES: usize = 100_000;
/// The most moves that a draw may be played for.
const MOST_MOVES: usize = 10_000;

/// The other end of an exam.
pub trait Candidate {
    /// Shows him some text.
    fn tell(&mut self, text: &str) -> Result<()>;

    /// The next line that he types, or none if he has gone.
    fn listen(&mut self) -> Result<Option<String>>;
}

/// Sit Roycroft's exam: play against the table, and be scored
#[derive(Args, Clone, Debug)]
#[command(
    after_help = "Type a move, or hint, resign or quit.\n\nExamples:\n  endlore play KBNvK --depth 20 --hints kbnk-staged -o exam.pgn\n  \
                        endlore play KBBvKN --phase 3 --games 10 --seed 1\n  \
                        endlore play kpk-defence --moves 20\n  \
                        endlore play KRvKB --defend\n  \
                        endlore play KRvKB --against search-3"
)]
pub struct Play {
    /// An ending to draw starts from; or one position, in which you have the move; or a strategy to practise, from its
    /// start and with its hints
    #[arg(value_name = "ENDING-POSITION-OR-STRATEGY")]
    pub start: String,
    /// Start from wins of this depth [default: any win, unless --where says]
    #[arg(long, value_name = "N")]
    pub depth: Option<u16>,
    /// Start from this phase, in an ending that has them
    #[arg(long, value_name = "N")]
    pub phase: Option<u8>,
    /// Defend drawn positions of the ending, against an attacker who sets traps
    #[arg(long, conflicts_with_all = ["against", "depth"])]
    pub defend: bool,
    /// The strategy that answers your moves where it can, from its own starts. One that plays any ending defends
    /// [default: the table]
    #[arg(long, value_name = "STRATEGY")]
    pub against: Option<StrategySource>,
    /// End a game that is still drawn after so many of your moves [default: by the 50-move rule]
    #[arg(long, value_name = "N")]
    pub moves: Option<usize>,
    /// What else the starts must be.
    #[command(flatten)]
    pub filter: Filter,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub games: usize,
    /// The seed of the starts
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The strategy that answers `hint` [default: the table]
    #[arg(long, value_name = "STRATEGY")]
    pub hints: Option<StrategySource>,
    /// A PGN file for the games, annotated. It is saved after each
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// The user's own definitions.
    #[command(flatten)]
    pub concepts: Concepts,
    /// The language of the moves.
    #[command(flatten)]
    pub notation: Notation,
}

impl Play {
    /// Every file that it reads or writes.
    pub fn files(&self) -> Files {
        Files::none()
            .reading(self.hints.iter().chain(&self.against).filter_map(StrategySource::path))
            .reading(self.method().and_then(|method| method.path()))
            .reading(&self.concepts.files)
            .writing_as(Content::Pgn, &self.output)
    }

    /// Plays the games, and scores them.
    pub fn examine(&self, job: &Job, candidate: &mut dyn Candidate) -> Result<Score> {
        self.files().check()?;
        within("games", Some(self.games), 1..=MOST_GAMES)?;
        within("moves", self.moves, 1..=MOST_MOVES)?;
        let concepts = self.concepts.documents(job)?;
        if let Some(path) = &self.output {
            // Better to fail now than after the first game.
            AtomicFile::create(path)?;
        }
        let Sitting { starts, side, hints, opponent } = Sitting::new(self, job)?;
        let judge = Judge::new(job.tables(), job.scoring(), None);
        let reader = read_only(judge.tables);
        let mut annotator = Annotator::new(judge, &reader, &concepts, None);
        let hints = hints.as_ref().map(Player::agent);
        let opponent = opponent.as_ref().map(Player::agent);
        let explainer = Explainer::new(Judge { tables: &reader, ..judge }, &concepts);
        let reasoner = Reasoner { explainer, explained: Explained::Mistakes, word: render::reasons::worded };
        let letters = self.notation.letters()?;
        let mut examiner =
            Examiner { judge, explainer: &reasoner.explainer, hints, opponent, letters, candidate, has_quit: false };

        let mut score = Score::default();
        let mut record = String::new();
        for (number, start) in (1..).zip(&starts) {
            examiner.candidate.tell(&render::exam::opening(number, starts.len(), start, side))?;
            let mut round = Round::new(start.clone()).with_candidate(side).with_longest_draw(self.moves);
            let outcome = examiner.play(&mut round)?;
            let game = round.game(number, outcome);
            let mut annotation = annotator.annotate(&[&game])?.remove(0)?;
            reasoner.explain(&game.line, &mut annotation.marks)?;
            let value = judge.value(start)?;
            examiner.candidate.tell(&render::exam::closing(start, value, outcome, &annotation))?;
            let own_value = if side == start.turn() { value } else { value.before(false) };
            score.add(own_value, outcome, annotation.tally(side));
            record += &(render::annotation::pgn(&game, &annotation) + "\n");
            if let Some(path) = &self.output {
                save_for_now(path, &record)?;
            }
            if examiner.has_quit {
                break;
            }
        }
        if let Some(path) = &self.output {
            save(path, &record)?;
        }
        Ok(score)
    }
}

/// Carries moves between the candidate and a [`Round`].
struct Examiner<'a, 'b> {
    judge: Judge<'a>,
    explainer: &'a Explainer<'b>,
    hints: Option<&'a Agent<'a>>,
    opponent: Option<&'a Agent<'a>>,
    letters: Letters,
    candidate: &'a mut dyn Candidate,
    has_quit: bool,
}

impl Examiner<'_, '_> {
    /// The candidate's result, or none if he abandons the game.
    fn play(&mut self, round: &mut Round) -> Result<Option<Outcome>> {
        loop {
            match round.status_against(self.judge, self.opponent)? {
                Status::Over(outcome) => return Ok(Some(outcome)),
                Status::Reply(played) => {
                    self.candidate.tell(&render::exam::reply(round.position(), played))?;
                    round.play(played);
                }
                Status::Candidate => match self.ask(round.position())? {
                    Some(played) => round.play(played),
                    None => return Ok(None),
                },
            }
        }
    }

    /// The strategy's move or the table's, and then a reason for it if there is one.
    fn hint(&self, position: &Position) -> Result<String> {
        let hint = Hint::new(self.judge, self.hints, position)?;
        let played = match &hint {
            Hint::Strategy(played, _) => Some(*played),
            Hint::Table(_) => self.judge.probe(position)?.0.moves.first().map(|best| best.played),
            Hint::NoMove => None,
        };
        let mut text = render::exam::hint(position, &hint);
        if matches!(hint, Hint::NoMove) {
            text += &format!("\n{}", render::exam::hint(position, &Hint::new(self.judge, None, position)?));
        }
        if let Some(played) = played
            && let Some(reason) = self.explainer.justify(position, played)?.reasons.first()
        {
            text += &format!("\n{}", render::reasons::sentence(position, played, reason));
        }
        Ok(text)
    }

    /// The candidate's move, or none if he gives up.
    fn ask(&mut self, position: &Position) -> Result<Option<Move>> {
        self.candidate.tell(&render::exam::prompt(position))?;
        loop {
            let line = self.candidate.listen()?.unwrap_or("quit".into());
            let answer = match unnumbered(line.trim()) {
                "" => continue,
                "resign" => return Ok(None),
                "quit" => {
                    self.has_quit = true;
                    return Ok(None);
                }
                "hint" => self.hint(position)?,
                word => match notation::read(position, word, &self.letters) {
                    Ok(played) => return Ok(Some(played)),
                    Err(cause) => render::exam::refusal(word, &cause),
                },
            };
            self.candidate.tell(&answer)?;
        }
    }
}

/// What follows a move's number, if it has one.
fn unnumbered(line: &str) -> &str {
    match line.rsplit_once('.') {
        Some((number, rest)) if number.trim_end_matches('.').parse::<u32>().is_ok() => rest.trim(),
        _ => line,
    }
}

impl Response for Score {
    fn text(&self) -> String {
        render::exam::score(self)
    }
}
