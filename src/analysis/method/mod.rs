//! A plain method as values: for each goal its picture, its share of play, an example from play, and what it does.
//!
//! All of it is read from a seeded sample of games. A goal may hold positions that the method never heads for, because
//! it has a better goal first, so the goal's own positions would mislead.

mod background;
mod course;
mod defence;
mod dilemma;
mod drills;
mod effects;
mod example;
mod foundation;
mod games;
mod pawn_play;
mod peril;
mod purpose;
mod scale;
mod sparring;
mod start;
mod trap;
mod walkthrough;

pub use background::Background;
pub use course::{Course, Unit};
pub use defence::{BestTry, Defence, Refuge};
pub use dilemma::{Candidate, Dilemma, Standing};
pub use effects::{Effect, Sign};
pub use example::{Arrival, Example, ModelLine, Orientation};
pub use foundation::{Foundation, Settlement};
pub use pawn_play::{Station, is_hunt, key_pawn};
pub use peril::{Attempt, Peril};
pub use purpose::Purpose;
pub use sparring::LONGEST_DEFENCE;
pub use start::{Start, StartZone};
pub use trap::Trap;
pub use walkthrough::{Step, Walkthrough};

use self::{
    effects::Gauges,
    example::Illustrator,
    games::{Game, Run, Sample},
};
use crate::{
    Result,
    mining::{
        Feature, Scope,
        concept::{Kind, Picture, Program},
        lore::Priority,
        strategy::{Agent, PlainGoal, Proof},
    },
    solver::{Colour, Ending, Piece},
};

/// A goal that decides less than one move in so many is rare.
const RARE: u64 = 100;
/// At most so many goals are busy. With the finish and the examples they fill three printed pages.
const BUSY_GOALS: usize = 10;
/// A method of more goals than this is no short chapter, and up to half of them are busy.
const LONGEST_SHORT_METHOD: usize = 24;

/// A plain strategy that is proved, as people are to learn it.
///
/// ```
/// use endlore::{
///     analysis::method::{Method, Orientation},
///     mining::{Context, Document, Scope, strategy::Plan},
///     solver::{Scoring, Tablebase},
/// };
///
/// let file = Document::parse("example", "ending KQvK\nhorizon 2\ngoal safe(3) seek greatest corner(K), least room(k)")?;
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let context = Context::new(&tables, Scope::new(file.ending.as_ref().unwrap())?, Scoring::default())?;
/// let agent = Plan::from_document(&file)?.agent(&context)?;
/// let proof = agent.prove()?;
/// let method = Method::new(&agent, &proof, Orientation::AsWritten)?;
/// assert_eq!(method.is_some(), proof.is_complete());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Method {
    /// The ending that it plays.
    pub ending: Ending,
    /// White plays to win, and Black not to lose.
    pub side: Colour,
    /// The most moves of its own that it looks ahead.
    pub horizon: u32,
    /// Its start, and the endings that it rests on.
    pub background: Background,
    /// The games in the sample. Each starts from a random position that it is proved on. A defender lasts as long as
    /// he can against it, and an attacker sets traps.
    pub games: u64,
    /// Its moves in them.
    pub moves: u64,
    /// Its goals, best first. A game meets them in the opposite order.
    pub stages: Vec<Stage>,
    /// The moves that force the game to end as its side wants, which rank above every goal.
    pub finish: Usage,
    /// The sample's games that end in mate.
    pub mates: u64,
    /// The endings that the other games pass into, commonest first.
    pub conversions: Vec<Conversion>,
}

/// One goal of a method.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The goal as it is written.
    pub goal: PlainGoal,
    /// For each feature of its measure, whether that is a condition rather than a count.
    pub yes_or_no: Vec<bool>,
    /// Its zones, in the orientation that was asked for.
    pub picture: Picture,
    /// The use that play makes of it.
    pub usage: Usage,
    /// A typical position that fits the picture as it stands, unless no proved position does.
    pub example: Option<Example>,
    /// What heading for it does to the position.
    pub effects: Vec<Effect>,
    /// The named concepts that most play towards it passes through, and other play seldom does; rarest first.
    pub patterns: Vec<Feature>,
    /// The kind of man that makes most of the moves towards it.
    pub busiest_man: Option<Piece>,
}

/// The use that play makes of a goal, or of the finish.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// The sample's moves that head for it.
    pub moves: u64,
    /// The runs of such moves. A game has one at most, unless it is a defence's.
    pub games: u64,
    /// What the method heads for next, commonest first.
    pub sequels: Vec<Sequel>,
    /// Play that shows it, unless the method never heads for it in any position.
    pub model: Option<ModelLine>,
}

/// What follows a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sequel {
    /// The place of the next goal, or none for the finish.
    pub goal: Option<usize>,
    /// The games that go on so.
    pub games: u64,
}

/// An ending that the method rests on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The men that are left.
    pub ending: Ending,
    /// The sample's games that pass into it.
    pub games: u64,
}

impl Method {
    /// The method of an agent, or none unless it is plain and proved.
    pub fn new(agent: &Agent, proof: &Proof, orientation: Orientation) -> Result<Option<Method>> {
        Ok(Method::with_sample(agent, proof, orientation)?.map(|(method, _)| method))
    }

    fn with_sample(agent: &Agent, proof: &Proof, orientation: Orientation) -> Result<Option<(Method, Sample)>> {
        let context = agent.context();
        let Ok(goals) = agent.plan().plain_goals(context.scope()) else { return Ok(None) };
        if proof.won == 0 || !proof.is_complete() {
            return Ok(None);
        }
        context.report("describing the method: playing games");
        let sample = Sample::play(agent, proof, goals.len(), 0)?;
        if sample.games.is_empty() {
            return Ok(None);
        }
        let gauges = Gauges::new(context, proof.side, &sample)?;
        let mut illustrator = Illustrator::new(agent, proof, orientation);
        let mut stages = Vec::new();
        for (place, goal) in goals.into_iter().enumerate() {
            context.report(&format!("describing the method: goal {}", place + 1));
            let mut runs = sample.illustrating_runs(place);
            if !is_hunt(context.ending(), proof.side) && !runs.iter().any(Run::arrives) {
                runs = followed_to_goal(agent, &goal, runs)?;
            }
            let shown = illustrator.next_goal(&goal, &runs)?;
            // A defence spends most of its time in its best goal, so no concept marks that out from all play.
            let is_home = proof.side == Colour::Black && place == 0;
            stages.push(Stage {
                effects: gauges.effects(&runs)?,
                patterns: gauges.patterns(&runs, shown.model.as_ref().filter(|_| is_a_place(&goal)), is_home)?,
                busiest_man: effects::busiest_man(&runs),
                usage: Usage::new(&sample.runs(Some(place)), shown.model),
                yes_or_no: goal.measure.iter().map(|priority| is_condition(context.scope(), priority)).collect(),
                goal,
                picture: shown.picture,
                example: shown.example,
            });
        }
        let finishes = sample.runs(None);
        let lines: Vec<ModelLine> = sample.games.iter().map(Game::line).collect();
        let method = Method {
            ending: context.ending().clone(),
            side: proof.side,
            background: Background::of_games(agent, proof, &lines)?,
            horizon: proof.horizon,
            games: sample.games.len() as u64,
            moves: sample.games.iter().map(|game| game.turns.len() as u64).sum(),
            stages,
            finish: Usage::new(&finishes, illustrator.finish(&finishes)),
            mates: sample.games.iter().filter(|game| game.is_mate()).count() as u64,
            conversions: conversions(&sample.games)?,
        };
        Ok(Some((method, sample)))
    }

    /// The places of the goals that a reader should learn first, busiest first.
    pub fn busy_goals(&self) -> Vec<usize> {
        let moves = |place: usize| self.stages[place].usage.moves;
        let mut places: Vec<usize> =
            (0..self.stages.len()).filter(|&place| moves(place) * RARE >= self.moves).collect();
        places.sort_by_key(|&place| std::cmp::Reverse(moves(place)));
        let goals = self.stages.len();
        places.truncate(if goals > LONGEST_SHORT_METHOD { goals / 2 } else { BUSY_GOALS });
        places
    }

    /// Whether it plays not to lose.
    pub fn is_defence(&self) -> bool {
        self.side == Colour::Black
    }

    /// Whether a reader must know of Black's pen, because the method hunts his king or a goal speaks of it.
    pub fn uses_pen(&self) -> bool {
        is_hunt(&self.ending, self.side) || self.stages.iter().any(|stage| speaks_of_pen(&stage.goal))
    }

    /// The use that is made of the goal at some place, or with none of the finish.
    pub fn usage(&self, goal: Option<usize>) -> &Usage {
        goal.map_or(&self.finish, |place| &self.stages[place].usage)
    }
}

impl Stage {
    /// Whether it asks for more than safety. If not, it is all in its measure.
    pub fn is_a_place(&self) -> bool {
        is_a_place(&self.goal)
    }
}

fn is_a_place(goal: &PlainGoal) -> bool {
    goal.diagram.bounds() > 0 || !goal.conditions.is_empty()
}

/// With a pawn about to queen, the finish often comes into sight before a goal is reached, and play still goes through
/// the goal. These are the runs that do, each followed that far; or if none does, all of them as they are.
fn followed_to_goal<'a>(agent: &Agent, goal: &PlainGoal, runs: Vec<Run<'a>>) -> Result<Vec<Run<'a>>> {
    let condition = agent.context().for_few_positions(!agent.plan().side, [(&goal.goal().condition, None)])?;
    let mut followed = Vec::new();
    for run in &runs {
        followed.extend(run.followed_to(&condition)?);
    }
    Ok(if followed.is_empty() { runs } else { followed })
}

fn speaks_of_pen(goal: &PlainGoal) -> bool {
    goal.diagram.pen.bounds() > 0 || goal.measure.iter().any(|priority| priority.feature.text() == "room(k)")
}

pub(crate) fn is_condition(scope: &Scope, priority: &Priority) -> bool {
    let program = Program::compile(scope, Colour::Black, [(&priority.feature, None)]);
    program.is_ok_and(|program| program.outputs[0].kind == Kind::Condition)
}

impl Usage {
    fn new(runs: &[Run], model: Option<ModelLine>) -> Usage {
        let mut usage = Usage { games: runs.len() as u64, model, ..Usage::default() };
        for run in runs {
            usage.moves += run.turns().len() as u64;
            let Some(next) = run.later_turns().first() else { continue };
            let goal = next.choice.goal();
            match usage.sequels.iter_mut().find(|sequel| sequel.goal == goal) {
                Some(sequel) => sequel.games += 1,
                None => usage.sequels.push(Sequel { goal, games: 1 }),
            }
        }
        usage.sequels.sort_by_key(|sequel| std::cmp::Reverse(sequel.games));
        usage
    }
}

fn conversions(games: &[Game]) -> Result<Vec<Conversion>> {
    let mut conversions: Vec<Conversion> = Vec::new();
    for game in games.iter().filter(|game| game.converts()) {
        let ending = game.end.ending()?;
        match conversions.iter_mut().find(|conversion| conversion.ending == ending) {
            Some(conversion) => conversion.games += 1,
            None => conversions.push(Conversion { ending, games: 1 }),
        }
    }
    conversions.sort_by_key(|conversion| std::cmp::Reverse(conversion.games));
    Ok(conversions)
}
