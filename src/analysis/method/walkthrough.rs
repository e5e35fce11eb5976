//! A model line as a teacher goes through it: each move's aim, the opponent's best try, and the trap to avoid.

use super::{Attempt, BestTry, Method, ModelLine, Peril, Purpose, Trap, scale::Scales};
use crate::{
    Result,
    analysis::reasons::{Explainer, Reason, Role},
    mining::{
        concept::pen,
        strategy::{Agent, Choice, Proof},
    },
    solver::{Move, Position, Square},
};

/// Kinds of reason that a lesson leaves out, since it has its own words for them. A method has its own plan, too.
const SAID_OTHERWISE: [&str; 7] = ["plan", "pattern", "landmark", "goal", "confinement", "approach", "pawn_advance"];

/// A model line, explained.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walkthrough {
    /// Its moves, the method's first and last.
    pub steps: Vec<Step>,
    /// Against an attack, where Black's choice matters most, unless it never does.
    pub best_try: Option<BestTry>,
    /// Against a defence, White's most dangerous move, if he has one.
    pub attempt: Option<Attempt>,
    /// The most tempting bad move for the method's side, if it has any.
    pub trap: Option<Trap>,
}

/// One move of a model line. The opponent's have no more than the move and its peril.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The position that it is made from.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// What it heads for.
    pub choice: Option<Choice>,
    /// The features of the measure that it heads for.
    pub aimed: Vec<i32>,
    /// The same features just after it.
    pub reading: Vec<i32>,
    /// Black's pen just after it.
    pub pen: Vec<Square>,
    /// What sets it apart from worse moves, if anything does.
    pub merit: Option<Reason>,
    /// What it plainly does.
    pub purposes: Vec<Purpose>,
    /// For a move against a defence, how many of the replies lose.
    pub peril: Option<Peril>,
}

impl Walkthrough {
    /// Where the line starts.
    pub fn start(&self) -> &Position {
        &self.steps[0].position
    }

    /// Its moves, by both sides.
    pub fn line(&self) -> Vec<Move> {
        self.steps.iter().map(|step| step.played).collect()
    }
}

fn is_for_a_lesson(reason: &Reason) -> bool {
    !SAID_OTHERWISE.contains(&reason.fact.kind())
}

/// Explains the play of one method.
pub(super) struct Teacher<'a> {
    pub agent: &'a Agent<'a>,
    pub proof: &'a Proof,
    pub method: &'a Method,
    pub scales: Scales<'a>,
    explainer: Explainer<'a>,
}

impl<'a> Teacher<'a> {
    pub fn new(agent: &'a Agent<'a>, proof: &'a Proof, method: &'a Method, explainer: Explainer<'a>) -> Result<Self> {
        Ok(Teacher { agent, proof, method, scales: Scales::new(agent, method)?, explainer })
    }

    /// A line with only what can be read off the board and the method.
    pub fn outline(&self, model: &ModelLine) -> Result<Walkthrough> {
        let mut steps = Vec::new();
        let mut position = model.start.clone();
        for &played in &model.moves {
            steps.push(self.step(&position, played)?);
            position = position.play(played);
        }
        for place in (0..steps.len()).step_by(2) {
            let post = self.post(&steps[place..]);
            let step = &mut steps[place];
            step.purposes = Purpose::all(self.agent.context().space(), &step.position, step.played, post);
        }
        Ok(Walkthrough { steps, best_try: None, attempt: None, trap: None })
    }

    /// The same with reasons from the tables, the best try and the trap.
    pub fn walkthrough(&self, model: &ModelLine) -> Result<Walkthrough> {
        let mut steps = self.outline(model)?.steps;
        for step in steps.iter_mut().step_by(2) {
            step.merit = self.merit(&step.position, step.played)?;
        }
        let is_defence = self.method.is_defence();
        Ok(Walkthrough {
            best_try: if is_defence { None } else { self.best_try(&steps)? },
            attempt: if is_defence { self.attempt(&steps)? } else { None },
            trap: self.trap(&steps)?,
            steps,
        })
    }

    /// The simplest thing that a good move brings about.
    pub fn merit(&self, position: &Position, played: Move) -> Result<Option<Reason>> {
        let reasons = self.explainer.justify(position, played)?.reasons;
        // A defence is one long fortress, so that says nothing of a move.
        let is_merit = |reason: &Reason| {
            reason.role == Role::Makes && !(self.method.is_defence() && reason.fact.kind() == "fortress")
        };
        Ok(reasons.into_iter().filter(is_for_a_lesson).find(is_merit))
    }

    /// The simplest thing that is wrong with a bad move. What it misses may not be the method's move, and a threat
    /// that can be met explains nothing.
    pub fn fault(&self, position: &Position, played: Move) -> Result<Option<Reason>> {
        let is_fault = |reason: &Reason| {
            !reason.role.is_merit() && !matches!(reason.role, Role::Misses(_)) && reason.fact.kind() != "threat"
        };
        Ok(self.explainer.explain_move(position, played)?.reasons.into_iter().filter(is_for_a_lesson).find(is_fault))
    }

    fn step(&self, position: &Position, played: Move) -> Result<Step> {
        let context = self.agent.context();
        let is_own = position.turn() == self.method.side;
        let is_attack = !is_own && self.method.is_defence() && !played.converts();
        let prospects = if is_own { self.agent.prospects(position)? } else { Vec::new() };
        let choice = prospects.into_iter().find(|choice| choice.played == played);
        let goal = choice.and_then(|choice| choice.goal());
        Ok(Step {
            position: position.clone(),
            played,
            choice,
            aimed: choice.map_or(Ok(Vec::new()), |choice| self.scales.aimed(choice))?,
            reading: goal.map_or(Ok(Vec::new()), |goal| self.scales.read(goal, &position.play(played)))?,
            pen: goal
                .filter(|_| self.method.uses_pen())
                .map_or(Vec::new(), |_| pen(context.space(), &position.play(played))),
            peril: is_attack.then(|| Peril::of(context.tables(), &position.play(played))).transpose()?,
            merit: None,
            purposes: Vec::new(),
        })
    }

    /// Where the man of the first of some steps stands when they reach its goal, if they do and it gives him a zone.
    /// Under a measure he moves on, and has no post.
    fn post(&self, steps: &[Step]) -> Option<Square> {
        let first = steps.first()?;
        let goal = first.choice?.goal().filter(|&goal| self.method.stages[goal].goal.measure.is_empty())?;
        let man = first.position.piece_at(first.played.from)?;
        let zones = self.method.ending.men().iter().zip(&self.method.stages[goal].picture.zones);
        zones.into_iter().find(|(owner, zone)| **owner == man && zone.bounds() > 0)?;
        let mut square = first.played.from;
        for step in steps.iter().step_by(2) {
            let choice = step.choice.filter(|choice| choice.goal() == Some(goal))?;
            if step.played.from == square {
                square = step.played.to;
            }
            if choice.moves == 1 {
                return Some(square);
            }
        }
        None
    }
}
