//! The concepts that are on the board after each move, and the phases that a mistake loses.

use endlore_mining::{
    Context, Document, Feature, Scope,
    concept::{Kind, Listed, Program},
};
use endlore_solver::{Colour, Ending, Metric, Position};

use super::Mark;
use crate::{Result, judge::Judge};

/// What is written for one ending.
pub(super) struct Lore<'a> {
    context: Context<'a>,
    /// Whether games have the colours the other way round.
    swapped: bool,
    conditions: Vec<Feature>,
    phase: Option<Feature>,
}

/// The same, compiled for many games.
pub(super) struct Marker<'a> {
    lore: &'a Lore<'a>,
    /// For each side to move.
    conditions: Vec<Listed<'a>>,
}

impl<'a> Lore<'a> {
    /// None if nothing is written for the ending in either colouring, or it has more than five men.
    pub fn new(judge: Judge<'a>, ending: &Ending, files: &[Document]) -> Result<Option<Self>> {
        for (ending, swapped) in
            [(ending.clone(), false), (ending.swapped(), true)].into_iter().filter(|_| ending.men().len() <= 5)
        {
            let suits = |file: &&Document| file.ending.as_ref().is_none_or(|own| own.men() == ending.men());
            let scope = files.iter().filter(suits).try_fold(Scope::new(&ending)?, Scope::with)?;
            let mut conditions = [scope.features()?, scope.concepts()?].concat();
            let phase = conditions
                .iter()
                .find(|own| own.name == "phase" && judge.tables.path(&ending, Metric::Dtc.into()).exists())
                .cloned();
            let is_pattern = |program: Program| {
                program.outputs[0].kind == Kind::Condition && !program.oracle && program.guard.is_none()
            };
            conditions.retain(|own| {
                !scope.is_general(own)
                    && Program::compile(&scope, Colour::White, [(&own.usage, None)]).is_ok_and(is_pattern)
            });
            if !conditions.is_empty() {
                return Ok(Some(Lore {
                    context: Context::new(judge.tables, scope, Metric::Dtc.into())?,
                    swapped,
                    conditions,
                    phase,
                }));
            }
        }
        Ok(None)
    }

    pub fn marker(&self) -> Result<Marker<'_>> {
        let compiled = |turn| self.context.for_positions(turn, self.conditions.iter().map(|own| (&own.usage, None)));
        Ok(Marker {
            lore: self,
            conditions: Colour::BOTH.into_iter().map(compiled).collect::<endlore_mining::Result<_>>()?,
        })
    }
}

impl Marker<'_> {
    /// Completes some marks, given the positions after each move, which are of this ending, and after a best move.
    pub fn mark(&self, moves: &mut [(&mut Mark, [Position; 2])]) -> Result<()> {
        let lore = self.lore;
        let own = |position: &Position| if lore.swapped { position.swapped() } else { position.clone() };
        for (turn, conditions) in Colour::BOTH.into_iter().zip(&self.conditions) {
            let mut moves =
                Vec::from_iter(moves.iter_mut().filter(|(_, after)| (after[0].turn() == turn) != lore.swapped));
            for (condition, holds) in lore
                .conditions
                .iter()
                .zip(conditions.positions(&Vec::from_iter(moves.iter().map(|each| own(&each.1[0]))))?)
            {
                moves
                    .iter_mut()
                    .zip(holds)
                    .filter(|each| each.1 != 0)
                    .for_each(|(each, _)| each.0.concepts.push(condition.name.clone()));
            }
            moves.retain(|(mark, after)| mark.question_marks == 1 && after[1].ending().ok() == after[0].ending().ok());
            if let Some(phase) = lore.phase.as_ref().filter(|_| !moves.is_empty()) {
                let pairs = Vec::from_iter(moves.iter().flat_map(|each| each.1.iter().map(own)));
                let phases = lore
                    .context
                    .for_positions(turn, [(&phase.usage, Some(Kind::Number))])?
                    .positions(&pairs)?
                    .remove(0);
                moves
                    .iter_mut()
                    .zip(phases.chunks(2))
                    .for_each(|(each, pair)| each.0.question_marks += u32::from(pair[0].abs_diff(pair[1])));
            }
        }
        Ok(())
    }
}
