//! Adds reasons to the marks of a game.

use endlore_solver::{Colour, Move, Position};
use serde::{Deserialize, Serialize};

use super::{Mark, Marks};
use crate::{
    Result,
    analysis::reasons::{ExplainedMove, Explainer, WordedReason},
    games::Line,
};

/// The least depth that a slip gives away to be worth a reason.
const LEAST_SLIP: u32 = 3;

/// The moves that get reasons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Explained {
    /// No move, which is much the fastest
    None,
    /// Each move that changes the result, and each side's worst slip of three moves or more
    #[default]
    Mistakes,
    /// Every move that a table covers
    All,
}

/// Explains moves, and has them put into words.
pub struct Reasoner<'a> {
    /// What finds the reasons.
    pub explainer: Explainer<'a>,
    /// Which moves get them.
    pub explained: Explained,
    /// What words them.
    pub word: fn(&Position, &ExplainedMove) -> Vec<WordedReason>,
}

impl Reasoner<'_> {
    /// The simplest thing that is wrong with a move that changes the result, if reasons are wanted and tables give one.
    pub(super) fn fault(&self, position: &Position, played: Move) -> Result<Option<WordedReason>> {
        if self.explained == Explained::None {
            return Ok(None);
        }
        match self.explainer.explain_move(position, played) {
            Ok(explained) => Ok((self.word)(position, &explained).into_iter().find(|reason| !reason.is_merit())),
            Err(error) if error.is_missing_table() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Completes the marks of a line and of its variations.
    pub fn explain(&self, line: &Line, marks: &mut Marks) -> Result<()> {
        if self.explained == Explained::None {
            return Ok(());
        }
        let worst_slips = Colour::BOTH.map(|side| worst_slip(&marks.moves, side));
        for mark in &mut marks.moves {
            let is_mistake = mark.changes_result() || worst_slips.contains(&Some(mark.place));
            if let Some((position, played)) = line.steps[mark.place].in_tables()
                && (is_mistake || self.explained == Explained::All)
            {
                // A move that has been acquitted is not to be blamed.
                let explained = match mark.question_marks {
                    0 => self.explainer.justify(position, played)?,
                    _ => self.explainer.explain_move(position, played)?,
                };
                let mut reasons = (self.word)(position, &explained);
                reasons.retain(|reason| mark.question_marks == 0 || !reason.is_merit());
                mark.reasons = Some(reasons);
            }
        }
        let variations = line.steps.iter().flat_map(|step| &step.variations);
        for (variation, (_, marks)) in variations.zip(&mut marks.variations) {
            self.explain(variation, marks)?;
        }
        Ok(())
    }
}

/// The place of the first move by which a side gives most depth away.
fn worst_slip(marks: &[Mark], side: Colour) -> Option<usize> {
    let slips =
        marks.iter().filter(|mark| mark.side == side && mark.is_dubious() && mark.depth_lost >= Some(LEAST_SLIP));
    slips.rev().max_by_key(|mark| mark.depth_lost).map(|mark| mark.place)
}
