//! A seeded sample of a method's games, cut into the runs of moves that head for one goal.

use std::ops::Range;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    Error, Result,
    mining::strategy::{Agent, Choice, Proof},
    solver::{Colour, Move, Position},
};

/// The games that shares of play are taken from.
const GAMES: usize = 1000;
/// The further games that are played for a goal that those never reach.
const PROBES: usize = 60;
/// The random diagrams that are tried for each start. In some endings hardly any is won.
const DRAWS: usize = 2000;

/// One of White's moves, and Black's reply.
pub(super) struct Turn {
    /// With White to move.
    pub position: Position,
    pub choice: Choice,
    /// With Black to move.
    pub after: Position,
    pub reply: Option<Move>,
}

impl Turn {
    /// Whether the move reaches the goal that it heads for.
    pub fn arrives(&self) -> bool {
        self.choice.moves == 1
    }
}

/// A game to mate or conversion.
pub(super) struct Game {
    pub turns: Vec<Turn>,
    pub end: Position,
}

impl Game {
    /// Whether it ends in mate with all the men still on the board.
    pub fn is_mate(&self) -> bool {
        self.turns.last().is_some_and(|turn| !turn.choice.played.converts() && turn.reply.is_none())
    }
}

/// The turns of a game in which White heads for one goal. He never goes back to a worse goal, so they come together.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub game: &'a Game,
    span: Range<usize>,
}

impl<'a> Run<'a> {
    fn of(game: &'a Game, goal: Option<usize>) -> Option<Run<'a>> {
        let first = game.turns.iter().position(|turn| turn.choice.goal() == goal)?;
        let last = game.turns.iter().rposition(|turn| turn.choice.goal() == goal)?;
        Some(Run { game, span: first..last + 1 })
    }

    /// All of a game, whatever it heads for.
    pub fn whole(game: &'a Game) -> Run<'a> {
        Run { game, span: 0..game.turns.len() }
    }

    pub fn turns(&self) -> &'a [Turn] {
        &self.game.turns[self.span.clone()]
    }

    pub fn later_turns(&self) -> &'a [Turn] {
        &self.game.turns[self.span.end..]
    }

    /// Where it starts, with White to move.
    pub fn start(&self) -> &'a Position {
        &self.game.turns[self.span.start].position
    }

    /// Where it ends, with Black to move.
    pub fn end(&self) -> &'a Position {
        &self.game.turns[self.span.end - 1].after
    }

    /// The run as far as the last move that reaches its goal. There is none if a better goal comes into sight first.
    fn to_arrival(&self) -> Option<Run<'a>> {
        let last = self.turns().iter().rposition(Turn::arrives)?;
        Some(Run { game: self.game, span: self.span.start..self.span.start + last + 1 })
    }

    /// From each of its turns, the play until the goal is next reached, or the run ends.
    pub fn legs(&self) -> Vec<Run<'a>> {
        let leg = |first: usize| {
            let last = (first..self.span.end).find(|&place| self.game.turns[place].arrives());
            Run { game: self.game, span: first..last.map_or(self.span.end, |last| last + 1) }
        };
        self.span.clone().map(leg).collect()
    }

    /// Whether its last move reaches its goal.
    pub fn arrives(&self) -> bool {
        self.turns().last().is_some_and(Turn::arrives)
    }
}

/// Games of a method.
pub(super) struct Sample {
    /// From random won positions, against the defence that lasts longest.
    pub games: Vec<Game>,
    /// For each goal that those never reach, games that start out towards it. They count in no share.
    probes: Vec<Vec<Game>>,
}

impl Sample {
    pub fn play(agent: &Agent, proof: &Proof, goals: usize, seed: u64) -> Result<Sample> {
        let mut table = GameTable { agent, proof, random: ChaCha8Rng::seed_from_u64(seed) };
        let mut sample = Sample { games: Vec::new(), probes: Vec::new() };
        for _ in 0..GAMES {
            if let Some(start) = random_proved(agent, proof, &mut table.random) {
                sample.games.push(table.play(start, None)?);
            }
        }
        let has_unseen_goal = (0..goals).any(|goal| sample.runs(Some(goal)).is_empty());
        let rare_starts = if has_unseen_goal { agent.positions_heading_for_goals(PROBES)? } else { Vec::new() };
        for goal in 0..goals {
            let runs = sample.runs(Some(goal));
            let mut starts: Vec<Position> = runs.iter().map(|run| run.start().clone()).collect();
            starts.extend(rare_starts.get(goal).into_iter().flatten().cloned());
            starts.retain(|start| proof.length(agent.context(), start).is_some());
            let is_reached = runs.iter().any(|run| run.to_arrival().is_some());
            let starts = starts.into_iter().cycle().take(if is_reached { 0 } else { PROBES });
            let probes = starts.map(|start| table.play(start, Some(goal))).collect::<Result<_>>()?;
            sample.probes.push(probes);
        }
        Ok(sample)
    }

    /// The runs that head for a goal, or with none for the finish.
    pub fn runs(&self, goal: Option<usize>) -> Vec<Run<'_>> {
        self.games.iter().filter_map(|game| Run::of(game, goal)).collect()
    }

    /// The runs that reach a goal, each cut there; or if none does, those that head for it.
    pub fn illustrating_runs(&self, goal: usize) -> Vec<Run<'_>> {
        let games = self.games.iter().chain(&self.probes[goal]);
        let runs: Vec<Run> = games.filter_map(|game| Run::of(game, Some(goal))).collect();
        let arriving: Vec<Run> = runs.iter().filter_map(Run::to_arrival).collect();
        if arriving.is_empty() { runs } else { arriving }
    }
}

/// A random position that a proof covers, with every one as likely, unless they are too few to hit on.
fn random_proved(agent: &Agent, proof: &Proof, random: &mut impl Rng) -> Option<Position> {
    let ending = agent.context().ending();
    for _ in 0..DRAWS {
        let squares: Vec<_> = ending.men().iter().map(|_| random.random_range(0..ending.board().squares())).collect();
        if let Ok(position) = Position::of(ending, &squares, Colour::White)
            && proof.length(agent.context(), &position).is_some()
        {
            return Some(position);
        }
    }
    None
}

/// Where the games are played.
struct GameTable<'a> {
    agent: &'a Agent<'a>,
    proof: &'a Proof,
    random: ChaCha8Rng,
}

impl GameTable<'_> {
    /// With a goal to probe, Black keeps White heading for it while he can.
    fn play(&mut self, mut position: Position, probed: Option<usize>) -> Result<Game> {
        let mut turns = Vec::new();
        loop {
            let Some(&choice) = self.agent.prospects(&position)?.first() else {
                return Err(Error::Input(format!(
                    "the proof is not of this strategy, which has no move in {position}"
                )));
            };
            let after = position.play(choice.played);
            let probed = probed.filter(|&goal| choice.goal() == Some(goal));
            let reply = if choice.played.converts() { None } else { self.reply(&after, probed)? };
            let next = reply.map_or_else(|| after.clone(), |reply| after.play(reply));
            turns.push(Turn { position, choice, after, reply });
            if reply.is_none_or(Move::converts) {
                return Ok(Game { turns, end: next });
            }
            position = next;
        }
    }

    fn reply(&mut self, position: &Position, probed: Option<usize>) -> Result<Option<Move>> {
        let mut replies = position.moves();
        replies.shuffle(&mut self.random);
        if probed.is_some() {
            for &reply in replies.iter().filter(|reply| !reply.converts()) {
                if self.agent.prospects(&position.play(reply))?.first().is_some_and(|best| best.goal() == probed) {
                    return Ok(Some(reply));
                }
            }
        }
        Ok(replies.into_iter().max_by_key(|&reply| self.proof.length(self.agent.context(), &position.play(reply))))
    }
}
