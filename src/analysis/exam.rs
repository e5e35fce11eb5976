//! Roycroft's exam of expert against oracle: a candidate plays against the table, and is scored.

use endlore_mining::{Context, Formula, dataset::Population, strategy::Agent};
use endlore_solver::{Colour, Metric, Move, Outcome, Position, RULE50_PLIES, Value};
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{
    annotation::Tally,
    judge::{Judge, repeats},
    probe::Probed,
    traps::practical_move,
};
use crate::{Error, Result, games::Game};

/// The least depth of a win that is worth practising a method on.
const LEAST_DEPTH: i64 = 4;

/// Up to so many starts, each of another symmetry class, in a random order and orientation.
pub fn starts(context: &Context, turn: Colour, condition: &Formula, games: usize, seed: u64) -> Result<Vec<Position>> {
    let mut population = Population::new(context, Some(turn), Some(condition))?;
    population.sample(games, seed);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut starts = Vec::new();
    for position in population.iter(context) {
        let symmetry = context.space().group().choose(&mut random).expect("the identity at least");
        starts.push(position?.image(*symmetry));
    }
    if starts.is_empty() {
        return Err(Error::Input(format!("no position with {turn} to move has {}", condition.text())));
    }
    starts.shuffle(&mut random);
    Ok(starts)
}

/// Starts from which to practise a strategy, with its side to move: wins, or for a defence draws, within any start that
/// it has. Unless other conditions are given, they are ones that do not end at once, if there are any.
pub fn starts_of(agent: &Agent, conditions: Vec<Formula>, games: usize, seed: u64) -> Result<Vec<Position>> {
    let plan = agent.plan();
    let result = Formula::name(if plan.side == Colour::White { "win" } else { "draw" });
    let draw = |more: Vec<Formula>| {
        let all = plan.start.iter().cloned().map(Formula::bracketed).chain([result.clone()]).chain(more);
        starts(agent.context(), plan.side, &Formula::all(all).with_origin("the starts"), games, seed)
    };
    if !conditions.is_empty() {
        return draw(conditions);
    }
    let lasting = match plan.side {
        Colour::White => Formula::name("depth").at_least(Formula::number(LEAST_DEPTH)),
        Colour::Black => lasting_draw(),
    };
    draw(vec![lasting]).or_else(|_| draw(Vec::new()))
}

/// That Black, to move, cannot end the game at once by an exchange or a fork.
pub fn lasting_draw() -> Formula {
    Formula::call("safe", [Formula::number(2)])
}

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The candidate's move.
    Candidate,
    /// Nothing: this is the table's move, which is yet to be played.
    Reply(Move),
    /// Nothing: it has ended, with this result for the candidate.
    Over(Outcome),
}

/// One game of an exam. The candidate moves first, unless he is given the other side.
///
/// ```
/// use endlore::{
///     analysis::{exam::{Round, Status}, judge::Judge},
///     solver::{Outcome, Position, Scoring, Tablebase},
/// };
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let judge = Judge::new(&tables, Scoring::default(), None);
/// let mut round = Round::new(Position::from_fen(&Default::default(), "6k1/8/6K1/8/8/8/8/R7 w")?);
/// assert_eq!(round.status(judge)?, Status::Candidate);
/// round.play(judge.stubborn(round.position(), &[])?.unwrap());
/// assert_eq!(round.status(judge)?, Status::Over(Outcome::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Round {
    /// The start, and the position after each move.
    positions: Vec<Position>,
    line: Vec<Move>,
    candidate: Colour,
    /// The candidate's moves after which a game that is still drawn ends.
    longest_draw: Option<usize>,
}

impl Round {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Round {
        Round { candidate: start.turn(), positions: vec![start], line: Vec::new(), longest_draw: None }
    }

    /// Gives the candidate a side, which need not be the one to move.
    pub fn with_candidate(self, candidate: Colour) -> Round {
        Round { candidate, ..self }
    }

    /// Ends the game once the candidate has made so many moves, if it is drawn then.
    pub fn with_longest_draw(self, moves: Option<usize>) -> Round {
        Round { longest_draw: moves, ..self }
    }

    /// Both sides' moves so far.
    pub fn line(&self) -> &[Move] {
        &self.line
    }

    /// Where it began.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// Where it stands.
    pub fn position(&self) -> &Position {
        &self.positions[self.line.len()]
    }

    /// Makes a legal move for the side to move.
    pub fn play(&mut self, played: Move) {
        self.positions.push(self.position().play(played));
        self.line.push(played);
    }

    /// A game ends where the metric's count does, or by repetition, or by the 50-move rule if that applies. A drawn
    /// position is always subject to that rule.
    pub fn status(&self, judge: Judge) -> Result<Status> {
        self.status_against(judge, None)
    }

    /// The same, with the replies of a strategy wherever it has one.
    pub fn status_against(&self, judge: Judge, opponent: Option<&Agent>) -> Result<Status> {
        let position = self.position();
        let value = judge.value(position)?;
        let is_candidates_move = position.turn() == self.candidate;
        let has_converted = self.line.last().is_some_and(|last| last.converts());
        let is_counted_out = has_converted && (judge.scoring.metric != Metric::Dtm || value == Value::DRAW);
        if is_counted_out || position.moves().is_empty() {
            let own = if is_candidates_move { value } else { value.before(true) };
            return Ok(Status::Over(own.outcome().expect("a legal position")));
        }
        let occurrences = self.positions.iter().filter(|earlier| repeats(earlier, position)).count();
        let is_drawn = value == Value::DRAW;
        let own_moves = self.positions[..self.line.len()].iter().filter(|from| from.turn() == self.candidate).count();
        let has_expired = position.clock() >= RULE50_PLIES && (is_drawn || judge.scoring.rule50);
        if occurrences == 3 || has_expired || (is_drawn && self.longest_draw.is_some_and(|moves| own_moves >= moves)) {
            return Ok(Status::Over(Outcome::Draw));
        }
        if is_candidates_move {
            return Ok(Status::Candidate);
        }
        if let Some(agent) = opponent.filter(|agent| agent.plays(position))
            && let Some(decision) = agent.decide(position)?
        {
            return Ok(Status::Reply(decision.played));
        }
        Ok(Status::Reply(practical_move(judge, position, &self.positions)?.expect("there are moves")))
    }

    /// Its record, given its number and the candidate's result. An abandoned game has none.
    pub fn game(&self, number: usize, outcome: Option<Outcome>) -> Game {
        let candidate = self.candidate;
        let result = match (outcome, candidate) {
            (None, _) => "*",
            (Some(Outcome::Draw), _) => "1/2-1/2",
            (Some(Outcome::Win), Colour::White) | (Some(Outcome::Loss), Colour::Black) => "1-0",
            (Some(_), _) => "0-1",
        };
        let tags = vec![
            ("Event".into(), "Expert against oracle".into()),
            ("Round".into(), number.to_string()),
            (candidate.to_string(), "Candidate".into()),
            ((!candidate).to_string(), "Endlore".into()),
        ];
        Game::of(tags, self.start(), &self.line, result)
    }
}

/// Help for the candidate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Hint {
    /// What the table says.
    Table(Probed),
    /// The strategy's move, and its reason.
    Strategy(Move, String),
    /// The strategy applies, and has no move.
    NoMove,
}

impl Hint {
    /// From a strategy where it applies, and otherwise from the table.
    pub fn new(judge: Judge, strategy: Option<&Agent>, position: &Position) -> Result<Hint> {
        if let Some(agent) = strategy.filter(|agent| agent.plays(position)) {
            let decision = agent.decide(position)?;
            return Ok(decision.map_or(Hint::NoMove, |decision| Hint::Strategy(decision.played, decision.why)));
        }
        Probed::ask(judge, position).map(Hint::Table)
    }
}

/// The candidate's games so far, added up.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The games begun.
    pub games: usize,
    /// The won starts that he won.
    pub won: usize,
    /// The starts that were won for him.
    pub won_starts: usize,
    /// The drawn starts that he won.
    pub draws_won: usize,
    /// The games in which he got the table's result, or better.
    pub results_kept: usize,
    /// His moves.
    pub moves: usize,
    /// Those that were optimal.
    pub optimal: usize,
    /// The sum of optimal over the sum of played, over the games won.
    pub roycroft_ratio: f64,
    /// The mean of optimal / played over the won starts, with a failure scoring 0.
    pub path_efficiency: f64,
    /// Roycroft's penalty for his mistakes.
    pub question_marks: u32,
    #[serde(skip)]
    wins: Wins,
}

/// The sums behind a score's ratios.
#[derive(Clone, Debug, Default)]
struct Wins {
    optimal_moves: f64,
    played_moves: f64,
    efficiency: f64,
}

impl Score {
    /// Adds a game: the value of its start for him, the candidate's result, and his moves.
    pub fn add(&mut self, start: Value, outcome: Option<Outcome>, tally: &Tally) {
        self.games += 1;
        self.results_kept += usize::from(outcome >= start.outcome());
        self.moves += tally.moves;
        self.optimal += tally.optimal;
        self.question_marks += tally.question_marks;
        self.won_starts += usize::from(start.is_win());
        self.draws_won += usize::from(start == Value::DRAW && outcome == Some(Outcome::Win));
        if start.is_win() && outcome == Some(Outcome::Win) {
            let depth = f64::from(start.depth().unwrap_or(0));
            self.won += 1;
            self.wins.optimal_moves += depth;
            self.wins.played_moves += tally.moves as f64;
            self.wins.efficiency += depth / tally.moves.max(1) as f64;
        }
        self.roycroft_ratio = self.wins.optimal_moves / self.wins.played_moves.max(1.0);
        self.path_efficiency = self.wins.efficiency / self.won_starts.max(1) as f64;
    }
}
