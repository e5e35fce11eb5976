//! Sets exercises: from an ending's table, from a method's play, or from mistakes in games.

use std::collections::HashSet;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    Exercise, Task,
    choose::graded,
    question::{MOST_RIGHT, difficulty, moves_lost, question},
};
use crate::{
    Result,
    analysis::{
        judge::Judge,
        method::{Method, ModelLine, Purpose},
        reasons::{ExplainedMove, Explainer, Grade, Reason, Role},
    },
    games::Game,
    mining::{
        Document,
        strategy::{Agent, Proof},
    },
    solver::{Colour, Ending, Move, Position},
};

/// The quickest win is worth asking for only if any other takes so many moves more.
const LEAST_GAP: u32 = 2;
/// A move that keeps the win is a mistake if it costs so many moves.
const LEAST_SLIP: u32 = 3;
/// The candidates that are gathered for each exercise on the sheet, so that there is a choice of grades and ideas.
const POOL: usize = 6;
/// The random positions of one batch, and the most batches that are tried for each exercise.
const BATCH: usize = 100;
const BATCHES: usize = 20;
/// The most plies of best play that lead from a random position to a more natural one.
const LONGEST_WALK: usize = 24;
/// The most plies in an answer's line.
const LONGEST_LINE: usize = 9;

/// Kinds of reason that make a capture or a promotion worth asking for.
const FINE_CONVERSIONS: [&str; 3] = ["under_promotion", "exchange", "stalemate"];
/// Kinds of reason that say nothing of why a method plays a move.
const BESIDE_A_METHOD: [&str; 4] = ["plan", "pattern", "landmark", "zugzwang"];

/// A move of a game that gave away the result, or several moves of a win.
#[derive(Clone, Debug)]
pub struct Mistake {
    position: Position,
    played: Move,
    game: String,
    changes_result: bool,
}

/// Makes the exercises of one sheet.
///
/// ```
/// use endlore::{analysis::{judge::Judge, worksheet::Setter}, solver::{Ending, Scoring, Tablebase}};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let setter = Setter::new(Judge::new(&tables, Scoring::default(), None), &[], 3, 0);
/// let exercises = setter.for_ending(&Ending::parse(&Default::default(), "KRvK")?)?;
/// assert!(exercises.len() == 3 && exercises[0].difficulty <= exercises[2].difficulty);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Setter<'a> {
    judge: Judge<'a>,
    explainer: Explainer<'a>,
    count: usize,
    seed: u64,
    kind: Option<&'a str>,
}

impl<'a> Setter<'a> {
    /// One that sets up to `count` exercises. A user's concepts may be their ideas too.
    pub fn new(judge: Judge<'a>, concepts: &'a [Document], count: usize, seed: u64) -> Self {
        Setter { judge, explainer: Explainer::new(judge, concepts), count, seed, kind: None }
    }

    /// Keeps to one of the [kinds of reason](crate::analysis::reasons::KINDS).
    pub fn of_kind(self, kind: Option<&'a str>) -> Self {
        Setter { kind, ..self }
    }

    /// Exercises from random positions of an ending, with either side to move.
    pub fn for_ending(&self, ending: &Ending) -> Result<Vec<Exercise>> {
        // The table is built once, before many threads ask for it.
        self.judge.tables.table(ending, self.judge.scoring)?;
        let mut pool = Vec::new();
        let mut seen = HashSet::new();
        for batch in 0..BATCHES * self.count {
            (self.judge.tables.progress())(&format!("setting exercises: {} found", pool.len()));
            let set = |draw: usize| {
                let mut random = ChaCha8Rng::seed_from_u64(self.seed);
                random.set_stream(draw as u64);
                self.natural_position(ending, &mut random)?.map_or(Ok(None), |position| self.exercise(&position, None))
            };
            let found: Result<Vec<_>> = (batch * BATCH..(batch + 1) * BATCH).into_par_iter().map(set).collect();
            // Best play keeps coming to the same few positions.
            for exercise in found?.into_iter().flatten() {
                let position = &exercise.position;
                if seen.insert(position.image(position.orientation(ending.group())).to_string()) {
                    pool.push(exercise);
                }
            }
            let prime = pool.iter().filter(|exercise| is_prime(exercise)).count();
            if prime >= POOL * self.count || pool.len() >= POOL * POOL * self.count {
                break;
            }
        }
        let has_idea = |exercise: &Exercise| exercise.idea.is_some();
        for is_better in [has_idea, is_prime] {
            let better: Vec<Exercise> = pool.iter().filter(|exercise| is_better(exercise)).cloned().collect();
            if graded(better.clone(), self.count).len() == self.count {
                pool = better;
            }
        }
        Ok(graded(pool, self.count))
    }

    /// A random position, played on for a few moves, since men that are scattered at random look like no game.
    fn natural_position(&self, ending: &Ending, random: &mut ChaCha8Rng) -> Result<Option<Position>> {
        let squares: Vec<_> = ending.men().iter().map(|_| random.random_range(0..ending.board().squares())).collect();
        let Ok(mut position) = Position::of(ending, &squares, Colour::BOTH[random.random_range(0..2)]) else {
            return Ok(None);
        };
        for _ in 0..random.random_range(0..LONGEST_WALK) {
            let mut moves = self.judge.probe(&position)?.0.moves;
            moves.retain(|probed| probed.optimal && !probed.played.converts());
            moves.shuffle(random);
            let Some(probed) = moves.first() else { break };
            position = position.play(probed.played);
        }
        Ok(Some(position.with_counters(0, 1)))
    }

    /// Exercises in which a method heads for one of some goals.
    pub fn for_goals(&self, agent: &Agent, proof: &Proof, method: &Method, goals: &[usize]) -> Result<Vec<Exercise>> {
        let mut drills = method.drills(agent, proof, goals, self.seed)?;
        drills.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        let mut pool = Vec::new();
        for drill in drills {
            if pool.len() < 2 * POOL * self.count {
                pool.extend(self.drill(agent, drill)?);
            }
        }
        Ok(graded(pool, self.count))
    }

    fn drill(&self, agent: &Agent, drill: ModelLine) -> Result<Option<Exercise>> {
        let ModelLine { start: position, moves: line } = drill;
        let prospects = agent.prospects(&position)?;
        let Some((best, goal)) = prospects.first().and_then(|best| Some((best, best.goal()?))) else { return Ok(None) };
        let ties = prospects.iter().filter(|choice| choice.aim == best.aim && choice.moves == best.moves);
        let mut right: Vec<Move> = ties.map(|choice| choice.played).collect();
        right.sort_by_key(|&played| played != line[0]);
        if right.len() > MOST_RIGHT {
            return Ok(None);
        }
        let explained = self.explainer.justify(&position, line[0])?;
        let is_idea = |reason: &Reason| {
            let kind = reason.fact.kind();
            reason.role == Role::Makes && self.wants(kind) && (self.kind.is_some() || !BESIDE_A_METHOD.contains(&kind))
        };
        let idea = explained.reasons.into_iter().find(is_idea);
        let purposes = Purpose::all(agent.context().space(), &position, line[0], None);
        let difficulty = 100 * best.moves + position.moves().len() as u32;
        let task = Task::Reach { goal, moves: best.moves };
        let exercise = Exercise { position, task, right, idea, purposes, line, wrong: None, game: None, difficulty };
        Ok(Some(exercise).filter(|exercise| self.kind.is_none() || exercise.idea.is_some()))
    }

    /// The mistakes in a game's main line, by some of its sides. Positions with no table are passed over.
    pub fn mistakes(&self, game: &Game, sides: &[Colour], ending: Option<&Ending>) -> Result<Vec<Mistake>> {
        let mut mistakes = Vec::new();
        for step in game.line.steps.iter().filter(|step| sides.contains(&step.side)) {
            let Some((position, played)) = step.in_tables() else { continue };
            let is_wanted =
                |wanted: &Ending| position.ending().is_ok_and(|own| own == *wanted || own.swapped() == *wanted);
            if !ending.is_none_or(is_wanted) {
                continue;
            }
            let Some(probe) = self.judge.try_probe(position)? else { continue };
            let Some(probed) = probe.moves.iter().find(|probed| probed.played == played) else { continue };
            let changes_result = probed.value.outcome() != probe.value.outcome();
            if changes_result || (probe.value.is_win() && moves_lost(&probe, probed) >= LEAST_SLIP) {
                mistakes.push(Mistake { position: position.clone(), played, game: game.title(), changes_result });
            }
        }
        Ok(mistakes)
    }

    /// Exercises from mistakes. Those that only cost time are used if too few changed the result.
    pub fn for_mistakes(&self, mut mistakes: Vec<Mistake>) -> Result<Vec<Exercise>> {
        mistakes.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        mistakes.sort_by_key(|mistake| !mistake.changes_result);
        let mut pool = Vec::new();
        for mistake in &mistakes {
            if pool.len() >= self.count * if mistake.changes_result { POOL } else { 2 } {
                break;
            }
            (self.judge.tables.progress())(&format!("setting exercises: {} found", pool.len()));
            pool.extend(self.exercise(&mistake.position, Some(mistake))?);
        }
        Ok(graded(pool, self.count))
    }

    /// Taking a man that hangs teaches nothing, unless it is asked for.
    fn wants(&self, kind: &str) -> bool {
        self.kind.map_or(kind != "hanging", |wanted| kind == wanted)
    }

    /// The exercise in a position, if it has few right moves and an idea.
    fn exercise(&self, position: &Position, mistake: Option<&Mistake>) -> Result<Option<Exercise>> {
        let (probe, _) = self.judge.probe(position)?;
        let least_gap = if mistake.is_some() { 1 } else { LEAST_GAP };
        let Some((task, mut right)) = question(&probe, least_gap) else { return Ok(None) };
        if mistake.is_some_and(|mistake| right.contains(&mistake.played)) {
            return Ok(None);
        }
        let (good, bad): (Vec<_>, Vec<_>) = self
            .explainer
            .explain(position)?
            .moves
            .into_iter()
            .partition(|explained| right.contains(&explained.played));
        let merit = |explained: &ExplainedMove| {
            let mut merits = explained.reasons.iter().filter(|reason| reason.role.is_merit());
            merits.find(|reason| self.kind.is_none_or(|kind| reason.fact.kind() == kind)).cloned()
        };
        let idea = merit(&good[0]);
        let kind = idea.as_ref().map(|idea| idea.fact.kind());
        let has_one_idea = good.iter().all(|other| merit(other).map(|reason| reason.fact.kind()) == kind);
        let is_fault = |reason: &Reason| self.wants(reason.fact.kind()) && !matches!(reason.role, Role::Misses(_));
        let shows_a_fault = |explained: &&ExplainedMove| explained.reasons.first().is_some_and(is_fault);
        let wrong = match mistake {
            Some(mistake) => bad.iter().find(|explained| explained.played == mistake.played),
            None => bad.iter().filter(shows_a_fault).min_by_key(|explained| explained.grade != Grade::Fails),
        };
        let is_taught = match kind {
            Some(kind) => self.wants(kind) || (mistake.is_some() && self.kind.is_none()),
            None => wrong.is_some_and(|wrong| wrong.grade == Grade::Fails && shows_a_fault(&wrong)),
        };
        // Anyone sees a capture or a promotion, unless there is more to it.
        let is_fine = kind.is_some_and(|kind| FINE_CONVERSIONS.contains(&kind) || self.kind == Some(kind));
        let is_obvious = right.iter().any(|played| played.converts()) && !is_fine;
        if !is_taught || ((!has_one_idea || is_obvious) && mistake.is_none()) {
            return Ok(None);
        }
        right = good.iter().map(|explained| explained.played).collect();
        let shown = idea.as_ref().map(|idea| &idea.line).filter(|line| !line.is_empty()).unwrap_or(&good[0].line);
        let line: Vec<Move> = [right[0]].iter().chain(shown).take(LONGEST_LINE).copied().collect();
        Ok(Some(Exercise {
            difficulty: difficulty(position, &probe, right[0]),
            position: position.clone(),
            task,
            right,
            idea,
            purposes: Vec::new(),
            line,
            wrong: wrong.cloned(),
            game: mistake.map(|mistake| mistake.game.clone()),
        }))
    }
}

/// Whether the right move has an idea of its own, and the result hangs on it. Those make the best exercises.
fn is_prime(exercise: &Exercise) -> bool {
    exercise.idea.is_some() && exercise.task != Task::Quickest
}
