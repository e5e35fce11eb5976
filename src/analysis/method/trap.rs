//! The trap in a model line: the bad move that a pupil is likeliest to make.

use super::{
    Step, is_hunt,
    purpose::{Purpose, pen_size, steps},
    walkthrough::Teacher,
};
use crate::{
    Result,
    analysis::reasons::Reason,
    solver::{BLACK_KING, Metric, Move},
};

/// A move that keeps the win is a trap only if it costs so many moves.
const LEAST_SETBACK: u32 = 2;

/// A natural move that throws the result away, or sets an attack far back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trap {
    /// The place of the step that it would replace.
    pub place: usize,
    /// The move.
    pub played: Move,
    /// Whether the men then stand as in the goal's picture.
    pub fits_picture: bool,
    /// Whether it at least doubles Black's pen, which the method's move does not.
    pub frees_king: bool,
    /// The moves that it adds to the shortest win, beyond the method's move. None if it gives the result away.
    pub setback: Option<u32>,
    /// If it loses, the moves that the opponent then needs to mate or convert.
    pub defeat: Option<u32>,
    /// The opponent's best reply, unless he is stalemated.
    pub refutation: Option<Move>,
    /// What is wrong with it, if a reason was found.
    pub fault: Option<Reason>,
}

impl Teacher<'_> {
    pub(super) fn trap(&self, steps: &[Step]) -> Result<Option<Trap>> {
        let mut traps = Vec::new();
        for (place, step) in steps.iter().enumerate().step_by(2) {
            traps.extend(self.bad_moves(place, step)?);
        }
        let Some(mut trap) = traps.into_iter().max_by_key(|trap| self.lure(&steps[trap.place], trap)) else {
            return Ok(None);
        };
        trap.fault = self.fault(&steps[trap.place].position, trap.played)?;
        // The reply that shows the reason is the one to give.
        let shown = trap.fault.as_ref().and_then(|fault| fault.line.first().copied());
        trap.refutation = shown.filter(|_| trap.setback.is_none()).or(trap.refutation);
        Ok(Some(trap))
    }

    fn bad_moves(&self, place: usize, step: &Step) -> Result<Vec<Trap>> {
        let space = self.agent.context().space();
        let tables = self.agent.context().tables();
        let model = step.position.play(step.played);
        let model_depth = if step.played.converts() { None } else { tables.value(&model, Metric::Dtc.into())?.depth() };
        let pen_before = pen_size(space, &step.position);
        let holds_king = is_hunt(space.ending(), self.method.side)
            && (step.played.converts() || pen_size(space, &model) < 2 * pen_before);
        let picture = step.choice.and_then(|choice| choice.goal()).map(|goal| &self.method.stages[goal].picture);
        let picture = picture.filter(|picture| picture.zones.iter().any(|zone| zone.bounds() > 0));
        let prospects = self.agent.prospects(&step.position)?;
        let is_as_good =
            |played: Move| prospects.iter().any(|choice| choice.played == played && choice.aim == prospects[0].aim);

        let mut traps = Vec::new();
        for played in step.position.moves().into_iter().filter(|&played| !played.converts() && !is_as_good(played)) {
            let after = step.position.play(played);
            let value = tables.value(&after, Metric::Dtc.into())?;
            let depth = value.depth().filter(|_| value.is_loss());
            let setback = depth.map(|depth| depth.saturating_sub(model_depth.unwrap_or(0)));
            let defeat = value.depth().filter(|_| value.is_win());
            let is_harmless = if self.method.is_defence() {
                defeat.is_none()
            } else {
                setback.is_some_and(|moves| moves < LEAST_SETBACK)
            };
            if is_harmless {
                continue;
            }
            traps.push(Trap {
                place,
                played,
                fits_picture: picture.is_some_and(|picture| !picture.fits(space, &after).is_empty()),
                frees_king: holds_king && pen_size(space, &after) >= 2 * pen_before.max(2),
                setback,
                defeat,
                refutation: tables.probe(&after, Metric::Dtc.into())?.moves.first().map(|best| best.played),
                fault: None,
            });
        }
        Ok(traps)
    }

    /// How much a warning is worth: more if the move looks like progress or costs much, and little if it plainly gives
    /// a man away.
    fn lure(&self, step: &Step, trap: &Trap) -> u32 {
        if trap.refutation.is_some_and(|reply| reply.capture.is_some()) {
            return 1 + 4 * u32::from(trap.fits_picture);
        }
        let space = self.agent.context().space();
        let before = &step.position;
        let after = before.play(trap.played);
        let from_king = |square| steps(before.board(), square, before.squares()[BLACK_KING]);
        let is_hunt = is_hunt(space.ending(), self.method.side);
        let has_purpose = !Purpose::all(space, before, trap.played, None).is_empty();
        let charms = [
            (trap.refutation.is_none(), 8),
            (trap.fits_picture && trap.setback.is_none(), 8),
            (after.in_check(), 4),
            (is_hunt && pen_size(space, &after) < pen_size(space, before), 4),
            (is_hunt && from_king(trap.played.to) < from_king(trap.played.from), 3),
            (!is_hunt && has_purpose, 4),
            // A loss that takes some moves to show is the harder to see.
            (self.method.is_defence() && trap.defeat.is_some_and(|moves| moves > 2), 5),
            (trap.played.from == step.played.from, 1),
        ];
        let charm: u32 = charms.into_iter().filter(|&(has, _)| has).map(|(_, weight)| weight).sum();
        2 + charm + trap.setback.map_or(6, |moves| moves.min(12) / 2)
    }
}
