//! A model line as a teacher goes through it: each move's aim, the defender's best try, and the trap to avoid.

use super::ModelLine;
use crate::{
    Result,
    analysis::reasons::{Explainer, Reason},
    mining::{
        concept::{Picture, pen},
        strategy::{Agent, Choice, Proof},
    },
    solver::{BLACK_KING, Metric, Move, Position},
};

/// A move that keeps the win is a trap only if it costs so many moves.
const LEAST_SETBACK: u32 = 3;

/// A model line, explained.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walkthrough {
    /// Its moves, White's first and last.
    pub steps: Vec<Step>,
    /// Where Black's choice matters most, unless it never does.
    pub best_try: Option<BestTry>,
    /// The most tempting of White's bad moves, if he has any.
    pub trap: Option<Trap>,
}

/// One move of a model line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The position that it is made from.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// What it heads for, if it is White's.
    pub choice: Option<Choice>,
    /// What speaks for it, if it is White's and anything does.
    pub merit: Option<Reason>,
}

/// The defence that lasts longest against the method, beside the one that gives in soonest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestTry {
    /// The steps that come before it. It may come after them all.
    pub place: usize,
    /// With Black to move.
    pub position: Position,
    /// The longest defence.
    pub stubborn: Defence,
    /// The shortest.
    pub meek: Defence,
    /// What speaks for the longest, if anything does.
    pub merit: Option<Reason>,
}

/// One of Black's replies.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Defence {
    /// The reply.
    pub played: Move,
    /// The method's answer.
    pub answer: Move,
    /// The most moves that the method then takes to mate or conversion, its answer included.
    pub moves: u32,
}

/// A natural move of White's that throws the win away, or sets him far back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trap {
    /// The place of the step that it would replace.
    pub place: usize,
    /// The move.
    pub played: Move,
    /// Whether the men then stand as in the goal's picture.
    pub fits_picture: bool,
    /// The moves that it adds to the shortest win, beyond the method's move. None if it gives the win away.
    pub setback: Option<u32>,
    /// Black's best reply, unless he is stalemated.
    pub refutation: Option<Move>,
    /// What is wrong with it, if a reason was found.
    pub fault: Option<Reason>,
}

impl Walkthrough {
    /// Goes through the model line of a goal with a picture, or with none of the finish.
    pub fn new(
        agent: &Agent,
        proof: &Proof,
        explainer: &Explainer,
        model: &ModelLine,
        picture: Option<&Picture>,
    ) -> Result<Walkthrough> {
        let reason = |position: &Position, played: Move, is_merit: bool| -> Result<Option<Reason>> {
            let reasons = explainer.explain_move(position, played)?.reasons;
            Ok(reasons.into_iter().find(|reason| reason.role.is_merit() == is_merit))
        };
        let mut steps = Vec::new();
        let mut position = model.start.clone();
        for (place, &played) in model.moves.iter().enumerate() {
            let mut step = Step { position: position.clone(), played, choice: None, merit: None };
            if place % 2 == 0 {
                step.choice = agent.prospects(&position)?.into_iter().find(|choice| choice.played == played);
                step.merit = reason(&position, played, true)?;
            }
            steps.push(step);
            position = position.play(played);
        }
        let mut best_try = best_try(agent, proof, &steps)?;
        if let Some(found) = &mut best_try {
            found.merit = reason(&found.position, found.stubborn.played, true)?;
        }
        let mut trap = trap(agent, &steps, picture)?;
        if let Some(found) = &mut trap {
            found.fault = reason(&steps[found.place].position, found.played, false)?;
            // The reply that shows the reason is the one to give.
            let shown = found.fault.as_ref().and_then(|fault| fault.line.first());
            found.refutation = shown.copied().filter(|_| found.setback.is_none()).or(found.refutation);
        }
        Ok(Walkthrough { steps, best_try, trap })
    }

    /// Where the line starts.
    pub fn start(&self) -> &Position {
        &self.steps[0].position
    }

    /// Its moves, by both sides.
    pub fn line(&self) -> Vec<Move> {
        self.steps.iter().map(|step| step.played).collect()
    }
}

fn best_try(agent: &Agent, proof: &Proof, steps: &[Step]) -> Result<Option<BestTry>> {
    let mut tries = Vec::new();
    for (place, step) in steps.iter().enumerate().step_by(2).filter(|(_, step)| !step.played.converts()) {
        let position = step.position.play(step.played);
        let mut defences = Vec::new();
        for played in position.moves().into_iter().filter(|played| !played.converts()) {
            let after = position.play(played);
            if let Some(moves) = proof.length(agent.context(), &after)
                && let Some(answer) = agent.prospects(&after)?.first()
            {
                defences.push(Defence { played, answer: answer.played, moves });
            }
        }
        // Of equal defences, the one in the line is named.
        let in_line = steps.get(place + 1).map(|step| step.played);
        defences.sort_by_key(|defence| (defence.moves, Some(defence.played) == in_line));
        if let [meek, .., stubborn] = defences[..]
            && meek.moves < stubborn.moves
        {
            tries.push(BestTry { place: place + 1, position, stubborn, meek, merit: None });
        }
    }
    Ok(tries.into_iter().max_by_key(|found| found.stubborn.moves - found.meek.moves))
}

fn trap(agent: &Agent, steps: &[Step], picture: Option<&Picture>) -> Result<Option<Trap>> {
    let context = agent.context();
    let value = |position: &Position| context.tables().value(position, Metric::Dtc.into());
    let mut best = None;
    let mut best_lure = 0;
    for (place, step) in steps.iter().enumerate().step_by(2) {
        let model_depth = if step.played.converts() { None } else { value(&step.position.play(step.played))?.depth() };
        let prospects = agent.prospects(&step.position)?;
        let is_as_good =
            |played: Move| prospects.iter().any(|choice| choice.played == played && choice.aim == prospects[0].aim);
        for played in step.position.moves().into_iter().filter(|&played| !played.converts() && !is_as_good(played)) {
            let after = step.position.play(played);
            let worth = value(&after)?;
            let depth = worth.depth().filter(|_| worth.is_loss());
            let setback = depth.map(|depth| depth.saturating_sub(model_depth.unwrap_or(0)));
            if setback.is_some_and(|moves| moves < LEAST_SETBACK) {
                continue;
            }
            let is_pictured = |picture: &Picture| {
                picture.zones.iter().any(|zone| zone.bounds() > 0) && !picture.fits(context.space(), &after).is_empty()
            };
            let refutation = context.tables().probe(&after, Metric::Dtc.into())?.moves.first().map(|best| best.played);
            let trap = Trap {
                place,
                played,
                fits_picture: picture.is_some_and(is_pictured),
                setback,
                refutation,
                fault: None,
            };
            let lure = lure(agent, step, &trap);
            if lure > best_lure {
                best = Some(trap);
                best_lure = lure;
            }
        }
    }
    Ok(best)
}

/// How much a warning is worth: more if the move looks like progress or costs much, and little if it plainly gives a
/// man away.
fn lure(agent: &Agent, step: &Step, trap: &Trap) -> u32 {
    let before = &step.position;
    let after = before.play(trap.played);
    if trap.refutation.is_some_and(|reply| reply.capture == Some(trap.played.to)) {
        return 1;
    }
    let board = before.board();
    let king = before.squares()[BLACK_KING];
    let apart =
        |square| board.file(square).abs_diff(board.file(king)).max(board.rank(square).abs_diff(board.rank(king)));
    let pen_size = |position| pen(agent.context().space(), position).len();
    let charms = [
        (trap.refutation.is_none(), 8),
        (trap.fits_picture && trap.setback.is_none(), 8),
        (after.in_check(), 4),
        (pen_size(&after) < pen_size(before), 4),
        (apart(trap.played.to) < apart(trap.played.from), 3),
        (trap.played.from == step.played.from, 1),
    ];
    let charm: u32 = charms.into_iter().filter(|&(has, _)| has).map(|(_, weight)| weight).sum();
    2 + charm + trap.setback.map_or(4, |moves| moves.min(12) / 3)
}
