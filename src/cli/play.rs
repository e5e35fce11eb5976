//! `endlore play`

use std::path::PathBuf;

use clap::Args;
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{
    Setup,
    batch::Notation,
    concepts::{Concepts, Filter},
};
use crate::{
    Error, Result,
    annotate::{self, Annotator, read_only},
    diagram,
    games::{Game, Letters, Played, State},
    judge::Judge,
    mining::{Formula, dataset::Population, strategy::Agent, text},
    notation::san,
    solver::{AtomicFile, Colour, Metric, Move, Outcome, Position, RULE50_PLIES, Value},
    strategies,
    words::{self, counted},
};

/// Sit Roycroft's exam: play against the table, and be scored
#[derive(Args)]
#[command(
    after_help = "Type a move, or hint, resign or quit.\n\nExamples:\n  endlore play KBNvK --depth 20 --hints kbnk-staged -o exam.pgn\n  \
                        endlore play KBBvKN --phase 3 --games 10 --seed 1"
)]
pub struct Play {
    /// An ending to draw starts from, or one position. You have the move
    #[arg(value_name = "ENDING-OR-POSITION")]
    start: String,
    /// Start from wins of this depth [default: any win, unless --where says]
    #[arg(long, value_name = "N")]
    depth: Option<u16>,
    /// Start from this phase, in an ending that has them
    #[arg(long, value_name = "N")]
    phase: Option<u8>,
    #[command(flatten)]
    filter: Filter,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 1)]
    games: usize,
    /// The seed of the starts
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The strategy that answers `hint` [default: the table]
    #[arg(long, value_name = "STRATEGY")]
    hints: Option<String>,
    /// A PGN file for the games, annotated. It is saved after each
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    notation: Notation,
}

/// A game's value at the start, its result for the candidate, and his moves.
type Score = (Value, Option<Outcome>, annotate::Tally);

struct Exam<'a> {
    setup: &'a Setup,
    judge: Judge<'a>,
    letters: Letters,
    hints: Option<Agent<'a>>,
    input: Box<dyn Iterator<Item = std::io::Result<String>>>,
    has_quit: bool,
}

impl Exam<'_> {
    /// With `--json`, standard output is kept for the score.
    fn say(&self, text: &str) -> Result<()> {
        if self.setup.out.json {
            (self.setup.out.notice(text), Ok(())).1
        } else {
            self.setup.out.line(text).and_then(|()| self.setup.out.flush())
        }
    }

    fn hint(&self, position: &Position) -> Result<String> {
        let Some(agent) = self.hints.as_ref().filter(|agent| agent.plays(position)) else {
            let (probe, _) = self.judge.probe(position)?;
            let optimal = Vec::from_iter(
                probe.moves.iter().filter(|probed| probed.optimal).map(|probed| san(position, probed.played)),
            );
            return Ok(format!("{}: {}", words::verdict(position, probe.value, probe.cursed), optimal.join(" ")));
        };
        Ok(agent.decide(position)?.map_or("The strategy has no move here.".into(), |own| {
            format!("{} {}", san(position, own.played), own.why)
        }))
    }

    /// The candidate's move, or none if he gives up.
    fn ask(&mut self, position: &Position) -> Result<Option<Move>> {
        self.say(&format!("\n{}{}, move {}:", diagram::text(position), position.turn(), position.number()))?;
        loop {
            let line = self.input.next().transpose()?.unwrap_or("quit".into());
            let word = line
                .trim()
                .rsplit_once('.')
                .filter(|(number, _)| number.trim_end_matches('.').parse::<u32>().is_ok())
                .map_or(line.trim(), |own| own.1.trim());
            match word {
                "" => {}
                "hint" => self.say(&self.hint(position)?)?,
                "resign" | "quit" => return (self.has_quit = word == "quit", Ok(None)).1,
                _ => match State::Plain(position.clone()).read(word, &self.letters) {
                    Ok(Played::Plain(played)) => return Ok(Some(played)),
                    Ok(_) => unreachable!("a plain position's move"),
                    Err(cause) => self.say(&format!(
                        "`{}` {cause}. Type a move, or hint, resign or quit.",
                        crate::solver::excerpt(word)
                    ))?,
                },
            }
        }
    }

    /// A game, and its result for the candidate; none if he abandons it.
    fn game(&mut self, start: &Position) -> Result<(Vec<Move>, Option<Outcome>)> {
        let (mut seen, mut line, scoring) = (vec![start.clone()], Vec::<Move>::new(), self.judge.scoring);
        loop {
            let position = seen[seen.len() - 1].clone();
            let (value, own) = (self.judge.probe(&position)?.0.value, position.turn() == start.turn());
            let repeats = seen
                .iter()
                .filter(|earlier| (earlier.men(), earlier.turn()) == (position.men(), position.turn()))
                .count();
            let converted = line.last().is_some_and(|last| last.converts())
                && (scoring.metric != Metric::Dtm || value.depth().is_none());
            let is_over = position.moves().is_empty() || converted;
            if is_over || repeats == 3 || (scoring.rule50 && position.clock() >= RULE50_PLIES) {
                return Ok((
                    line,
                    if is_over { if own { value } else { value.before(true) }.outcome() } else { Some(Outcome::Draw) },
                ));
            }
            let Some(played) = (if own { self.ask(&position)? } else { self.judge.stubborn(&position, &seen)? }) else {
                return Ok((line, None));
            };
            if !own {
                self.say(&format!("{} plays {}", position.turn(), san(&position, played)))?;
            }
            line.push(played);
            seen.push(position.play(played));
        }
    }
}

impl Play {
    fn starts(&self, setup: &Setup, judge: Judge) -> Result<Vec<Position>> {
        if self.start.contains('/') || self.start.contains(' ') && setup.ending(&self.start).is_err() {
            return Ok(vec![Position::from_fen(&setup.variant, &self.start)?; self.games]);
        }
        let context = self.concepts.context(setup, judge.tables, &setup.ending(&self.start)?)?;
        let given =
            self.filter.condition(setup, context.scope())?.map_or("win".into(), |own| format!("({})", own.text()));
        let parts = [
            Some(given),
            self.depth.map(|depth| format!("depth == {depth}")),
            self.phase.map(|phase| format!("phase == {phase}")),
        ];
        let condition = Formula::parse("the starts", &Vec::from_iter(parts.into_iter().flatten()).join(" and "))?;
        let turn =
            self.filter.turn().unwrap_or(if context.ending().is_stored() { Colour::White } else { Colour::Black });
        let (mut population, mut random) =
            (Population::new(&context, Some(turn), Some(&condition))?, ChaCha8Rng::seed_from_u64(self.seed));
        population.sample(self.games, self.seed);
        let turned =
            |position: Position| position.image(*context.space().group().choose(&mut random).expect("the identity"));
        let mut starts = Vec::from_iter(
            population.iter(&context).collect::<crate::mining::Result<Vec<_>>>()?.into_iter().map(turned),
        );
        starts.shuffle(&mut random);
        Some(starts)
            .filter(|starts| !starts.is_empty())
            .ok_or_else(|| Error::Input(format!("no position with {turn} to move has {}", condition.text())))
    }

    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (tables, concepts) = (setup.tables(), self.concepts.documents()?);
        let (judge, reader) = (Judge::new(&tables, setup.scoring, None), read_only(&tables));
        self.output.iter().try_for_each(|output| AtomicFile::create(output).map(drop))?;
        let (starts, document) = (self.starts(setup, judge)?, self.hints.as_deref().map(strategies::find).transpose()?);
        let own = starts.first().map(Position::ending).transpose()?.map(|ending| ending.to_string());
        let load = |document: crate::mining::Document| {
            let ending = setup.ending_of(&document, own.as_deref().filter(|_| document.ending.is_none()))?;
            strategies::load(&tables, &document, &ending, &concepts, setup.scoring.metric.into())
        };
        let loaded = document.map(load).transpose()?;
        let hints = loaded.as_ref().map(|(plan, context)| plan.agent(context)).transpose()?;
        let mut exam = Exam {
            setup,
            judge,
            letters: self.notation.letters()?,
            hints,
            input: Box::new(text::lines(std::io::stdin())),
            has_quit: false,
        };
        let (mut annotator, mut saved, mut scores) =
            (Annotator::new(judge, &reader, &concepts, None), String::new(), Vec::new());
        for (round, start) in (1..).zip(&starts) {
            exam.say(&format!("Game {round} of {}: {start}. You play {}.", starts.len(), start.turn()))?;
            let ((line, outcome), value) = (exam.game(start)?, judge.probe(start)?.0.value);
            let result = outcome.map_or("*", |outcome| {
                ["0-1", "1/2-1/2", "1-0"]
                    [if start.turn() == Colour::White { outcome as usize } else { 2 - outcome as usize }]
            });
            let tags = [
                ("Event", "Expert against oracle".into()),
                ("Round", round.to_string()),
                (&start.turn().to_string(), "Candidate".into()),
                (&(!start.turn()).to_string(), "Endlore".into()),
            ];
            let game =
                Game::of(tags.into_iter().map(|(name, value)| (name.into(), value)).collect(), start, &line, result);
            let annotation = annotator.annotate(&[&game])?.remove(0)?;
            exam.say(&format!(
                "\n{}. At the start: {}.\n{}",
                outcome.map_or("Abandoned".into(), |own| format!("A {}", own.name())),
                words::verdict(start, value, false),
                annotate::table(&annotation)
            ))?;
            saved += &(annotate::pgn(&game, &annotation) + "\n");
            self.output.iter().try_for_each(|output| super::output::save(output, &saved))?;
            scores.push((
                value,
                outcome,
                if start.turn() == Colour::White { annotation.white } else { annotation.black },
            ));
            if exam.has_quit {
                break;
            }
        }
        let sum = |figure: &dyn Fn(&Score) -> f64| scores.iter().map(figure).fold(0.0, |sum, own| sum + own);
        let count = |holds: bool| f64::from(u8::from(holds));
        let depth = |value: Value| f64::from(value.depth().filter(|_| value.is_win()).unwrap_or(0));
        let (wins, moves) = (sum(&|own| count(own.0.is_win())), sum(&|own| own.2.moves as f64));
        let won = |own: &Score| count(own.0.is_win() && own.1 == Some(Outcome::Win));
        let efficiency = sum(&|own| won(own) * depth(own.0) / own.2.moves.max(1) as f64) / wins.max(1.0);
        let ratio = sum(&|own| won(own) * depth(own.0)) / sum(&|own| won(own) * own.2.moves as f64).max(1.0);
        let [kept, optimal, marks] = [
            sum(&|own| count(own.1 >= own.0.outcome())),
            sum(&|own| own.2.optimal as f64),
            sum(&|own| own.2.question_marks.into()),
        ]
        .map(|figure| figure as u64);
        let json = json!({
            "games": scores.len(), "won": sum(&won) as u64, "results_kept": kept, "moves": moves as u64, "optimal": optimal,
            "roycroft_ratio": ratio, "path_efficiency": efficiency, "question_marks": marks,
        });
        setup.out.result(&json, || {
            format!(
                "You got the table's result in {kept} of {}. Roycroft's ratio {ratio:.3}, path efficiency {efficiency:.3}; {optimal} optimal of {}; {}.",
                counted(scores.len(), "game"),
                counted(moves, "move"),
                counted(marks, "question mark")
            )
        })?;
        Ok(0)
    }
}
