//! A seeded sample of a method's games, cut into the runs of moves that head for one goal.

use std::ops::Range;

use super::{ModelLine, Peril, sparring::Sparring};
use crate::{
    Error, Result,
    mining::{
        concept::ListEvaluator,
        strategy::{Agent, Choice, Proof},
    },
    solver::{Colour, Move, Position},
};

/// The games that shares of play are taken from.
const GAMES: usize = 1000;
/// The same for a defence, whose games are longer and whose opponent must think.
const DEFENCE_GAMES: usize = 300;
/// The further games that are played for a goal that those never reach.
const PROBES: usize = 60;
/// A defence may keep to one goal for a whole game, and so many moves show how.
const LONGEST_HOLD: usize = 6;

/// One of the method's moves, and the reply.
pub(super) struct Turn {
    /// With the method to move.
    pub position: Position,
    pub choice: Choice,
    /// With its opponent to move.
    pub after: Position,
    pub reply: Option<Move>,
    /// For a defence, how many of its moves would have lost.
    pub peril: Peril,
}

impl Turn {
    /// Whether the move reaches the goal that it heads for.
    pub fn arrives(&self) -> bool {
        self.choice.moves == 1
    }
}

/// A game to mate or conversion, or until a defence has held for long enough.
pub(super) struct Game {
    pub turns: Vec<Turn>,
    pub end: Position,
}

impl Game {
    /// Whether it ends in mate with all the men still on the board.
    pub fn is_mate(&self) -> bool {
        !self.converts() && self.end.is_mate()
    }

    /// Whether it ends in a capture or a promotion.
    pub fn converts(&self) -> bool {
        self.turns.last().is_some_and(|turn| turn.choice.played.converts() || turn.reply.is_some_and(Move::converts))
    }

    /// All its moves, by both sides.
    pub fn line(&self) -> ModelLine {
        let moves = self.turns.iter().flat_map(|turn| [Some(turn.choice.played), turn.reply]).flatten();
        ModelLine { start: self.turns[0].position.clone(), moves: moves.collect() }
    }

    /// Its runs that head for a goal, or with none for the finish.
    fn runs(&self, goal: Option<usize>) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        let mut first = 0;
        for turns in self.turns.chunk_by(|one, next| one.choice.goal() == next.choice.goal()) {
            if turns[0].choice.goal() == goal {
                runs.push(Run { game: self, span: first..first + turns.len(), is_followed: false });
            }
            first += turns.len();
        }
        runs
    }
}

/// Turns in a row that head for one goal. An attack never goes back to a worse goal, so a game has one such run at
/// most. A defence may be driven from a goal and come back.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub game: &'a Game,
    span: Range<usize>,
    /// Whether it has been followed on, past a change of aim, to a position of its goal.
    is_followed: bool,
}

impl<'a> Run<'a> {
    /// All of a game, whatever it heads for.
    pub fn whole(game: &'a Game) -> Run<'a> {
        Run { game, span: 0..game.turns.len(), is_followed: false }
    }

    pub fn turns(&self) -> &'a [Turn] {
        &self.game.turns[self.span.clone()]
    }

    pub fn later_turns(&self) -> &'a [Turn] {
        &self.game.turns[self.span.end..]
    }

    /// Where it starts, with the method to move.
    pub fn start(&self) -> &'a Position {
        &self.game.turns[self.span.start].position
    }

    /// Where it ends, with its opponent to move.
    pub fn end(&self) -> &'a Position {
        &self.game.turns[self.span.end - 1].after
    }

    /// How much danger a defence comes through in it.
    pub fn peril(&self) -> usize {
        self.turns().iter().map(|turn| turn.peril.percent()).sum()
    }

    /// The run as far as the last move that reaches its goal. There is none if another goal comes into sight first.
    fn to_arrival(&self) -> Option<Run<'a>> {
        let turns = self.turns();
        let first = turns.iter().position(Turn::arrives)?;
        let shown = if self.start().turn() == Colour::White { turns.len() } else { LONGEST_HOLD.max(first + 1) };
        let last = turns.iter().take(shown).rposition(Turn::arrives)?;
        Some(Run { span: self.span.start..self.span.start + last + 1, ..self.clone() })
    }

    /// From each of its turns, the play until the goal is next reached, or the run ends.
    pub fn legs(&self) -> Vec<Run<'a>> {
        let leg = |first: usize| {
            let last = (first..self.span.end).find(|&place| self.game.turns[place].arrives());
            Run { span: first..last.map_or(self.span.end, |last| last + 1), ..self.clone() }
        };
        self.span.clone().map(leg).collect()
    }

    /// Whether its last move reaches its goal.
    pub fn arrives(&self) -> bool {
        self.is_followed || self.turns().last().is_some_and(Turn::arrives)
    }

    /// The run and the play after it, as far as the first position in which a condition holds, if there is one.
    pub fn followed_to(&self, condition: &ListEvaluator) -> Result<Option<Run<'a>>> {
        let later = self.later_turns().iter().take_while(|turn| !turn.choice.played.converts());
        let positions: Vec<Position> = later.map(|turn| turn.after.clone()).collect();
        let place = condition.positions(&positions)?[0].iter().position(|&holds| holds != 0);
        Ok(place.map(|place| Run {
            game: self.game,
            span: self.span.start..self.span.end + place + 1,
            is_followed: true,
        }))
    }
}

/// Games of a method.
pub(super) struct Sample {
    /// From random positions that it is proved on.
    pub games: Vec<Game>,
    /// For each goal that those never reach, games that start out towards it. They count in no share.
    probes: Vec<Vec<Game>>,
}

impl Sample {
    pub fn play(agent: &Agent, proof: &Proof, goals: usize, seed: u64) -> Result<Sample> {
        let mut sparring = Sparring::new(agent, proof, seed)?;
        let mut sample = Sample { games: Vec::new(), probes: Vec::new() };
        for _ in 0..if proof.side == Colour::White { GAMES } else { DEFENCE_GAMES } {
            if let Some(start) = sparring.start()? {
                sample.games.push(play(&mut sparring, start, None)?);
            }
        }
        let has_unseen_goal = (0..goals).any(|goal| sample.runs(Some(goal)).is_empty());
        let rare_starts = match has_unseen_goal {
            false => Vec::new(),
            true if proof.from_start => agent.positions_heading_for_goals_among(proof.covered(), PROBES)?,
            true => agent.positions_heading_for_goals(PROBES)?,
        };
        for goal in 0..goals {
            let runs = sample.runs(Some(goal));
            let mut starts: Vec<Position> = runs.iter().map(|run| run.start().clone()).collect();
            starts.extend(rare_starts.get(goal).into_iter().flatten().cloned());
            starts.retain(|start| proof.length(agent.context(), start).is_some());
            let is_reached = runs.iter().any(|run| run.to_arrival().is_some());
            let starts = starts.into_iter().cycle().take(if is_reached { 0 } else { PROBES });
            let probes = starts.map(|start| play(&mut sparring, start, Some(goal))).collect::<Result<_>>()?;
            sample.probes.push(probes);
        }
        Ok(sample)
    }

    /// The runs that head for a goal, or with none for the finish.
    pub fn runs(&self, goal: Option<usize>) -> Vec<Run<'_>> {
        self.games.iter().flat_map(|game| game.runs(goal)).collect()
    }

    /// The runs that reach a goal, each cut there; or if none does, those that head for it.
    pub fn illustrating_runs(&self, goal: usize) -> Vec<Run<'_>> {
        let games = self.games.iter().chain(&self.probes[goal]);
        let runs: Vec<Run> = games.flat_map(|game| game.runs(Some(goal))).collect();
        let arriving: Vec<Run> = runs.iter().filter_map(Run::to_arrival).collect();
        if arriving.is_empty() { runs } else { arriving }
    }
}

/// With a goal to probe, the opponent keeps the method heading for it while he can.
fn play(sparring: &mut Sparring, mut position: Position, probed: Option<usize>) -> Result<Game> {
    let agent = sparring.agent;
    let mut turns: Vec<Turn> = Vec::new();
    let mut earlier = Vec::new();
    loop {
        let Some(&choice) = agent.prospects(&position)?.first() else {
            return Err(Error::Input(format!("the proof is not of this strategy, which has no move in {position}")));
        };
        let mut peril = Peril::default();
        if position.turn() == Colour::Black {
            peril = Peril::of(agent.context().tables(), &position)?;
            earlier.push(position.clone());
        }
        let after = position.play(choice.played);
        let probed = probed.filter(|&goal| choice.goal() == Some(goal));
        let reply = if choice.played.converts() { None } else { reply(sparring, &after, probed, &earlier)? };
        let next = reply.map_or_else(|| after.clone(), |reply| after.play(reply));
        if position.turn() == Colour::Black {
            earlier.push(after.clone());
        }
        turns.push(Turn { position, choice, after, reply, peril });
        if sparring.is_over(turns.len(), reply, &next) {
            return Ok(Game { turns, end: next });
        }
        position = next;
    }
}

fn reply(
    sparring: &mut Sparring,
    position: &Position,
    probed: Option<usize>,
    earlier: &[Position],
) -> Result<Option<Move>> {
    let replies = sparring.shuffled_moves(position);
    if probed.is_some() {
        for &reply in replies.iter().filter(|reply| !reply.converts()) {
            if sparring.agent.prospects(&position.play(reply))?.first().is_some_and(|best| best.goal() == probed) {
                return Ok(Some(reply));
            }
        }
    }
    sparring.reply(position, replies, earlier)
}
