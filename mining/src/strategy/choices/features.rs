//! A strategy's choices as features that formulas can use.

use std::sync::{Arc, Mutex, PoisonError};

use endlore_solver::{Colour, Field, Node, Space};
use rayon::prelude::*;

use super::chooser::{Choice, Choices};
use crate::{Result, lore::Supplied, strategy::prove::Fault};

/// How often progress is reported in one pass over an ending.
const REPORTS: usize = 50;

/// Reads one value off a choice.
type Reading = fn(&Choice) -> Option<u32>;

const NUMBERS: [(&str, Reading); 5] = [
    ("goal_number", |choice| Some(choice.chosen.as_ref()?.goal.into())),
    ("look_ahead", |choice| Some(choice.chosen.as_ref()?.look_ahead.into())),
    ("depth_lost", |choice| choice.chosen.as_ref()?.depth_lost),
    ("allowed_count", |choice| Some(choice.chosen.as_ref()?.allowed.len() as u32)),
    ("game_length", Choice::game_length),
];

const CONDITIONS: [(&str, Reading); 4] = [
    ("proved", |choice| choice.is_proved().map(u32::from)),
    ("fault_loop", |choice| Some(choice.fails_by(Fault::Loop).into())),
    ("fault_lost_win", |choice| Some(choice.fails_by(Fault::LostWin).into())),
    ("fault_no_move", |choice| Some(choice.fails_by(Fault::NoMove).into())),
];

impl Choices<'static> {
    /// The numbers `goal_number`, `look_ahead`, `depth_lost`, `allowed_count`, `game_length` and `effort`, which are -1
    /// where their column is null; and the conditions `proved`, `fault_loop`, `fault_lost_win` and `fault_no_move`.
    pub fn features(self: &Arc<Self>) -> Vec<Supplied> {
        let read = |name, reading: Reading| {
            self.feature(name, move |choices, space, nodes| {
                let mut values = Vec::with_capacity(nodes.len());
                choices.each(space, nodes, |choice| values.push(reading(&choice)))?;
                Ok(values)
            })
        };
        let mut features = Vec::from_iter(NUMBERS.map(|(name, reading)| read(name, reading)));
        features.push(self.feature("effort", Choices::efforts));
        features.extend(CONDITIONS.map(|(name, reading)| read(name, reading).into_condition()));
        features
    }

    /// A feature that is worked out for the whole ending when it is first used.
    fn feature(
        self: &Arc<Self>,
        name: &str,
        values: impl Fn(&Self, &Space, &[Node]) -> Result<Vec<Option<u32>>> + Send + Sync + 'static,
    ) -> Supplied {
        let choices = self.clone();
        let known: Mutex<Option<Arc<Field<u16>>>> = Mutex::default();
        Supplied::number(&self.name(name), move |space, turn| {
            let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
            if turn != choices.agent().plan.side {
                return Ok(Field::new(space).into());
            }
            if let Some(field) = known().clone() {
                return Ok(field);
            }
            let field = Arc::new(choices.field(space, turn, |nodes| values(&choices, space, nodes))?);
            *known() = Some(field.clone());
            Ok(field)
        })
    }
}

impl Choices<'_> {
    /// Gives every diagram the value of its class.
    fn field(
        &self,
        space: &Space,
        turn: Colour,
        values: impl Fn(&[Node]) -> Result<Vec<Option<u32>>> + Sync,
    ) -> Result<Field<u16>> {
        let context = self.agent().context;
        context.require_bytes("a strategy's choices as a feature", 16.0)?;
        self.fates()?;
        let mut classes = space.legal(turn).clone();
        classes.keep(space.canonical());
        let squares = space.board().squares();
        let mut field = Field::new(space);
        field.par_chunks_mut(space.row_len::<u16>()).enumerate().try_for_each(|(row, lanes)| {
            if row.is_multiple_of(space.rows().div_ceil(REPORTS)) {
                context.report("playing the strategy: choosing every move");
            }
            let nodes: Vec<Node> = context.nodes(&classes, row, turn).collect();
            for (node, value) in nodes.iter().zip(values(&nodes)?) {
                lanes[node.cell % space.cells() * squares + node.lane] = Supplied::encode(value);
            }
            Ok::<(), crate::Error>(())
        })?;
        Ok(space.symmetrised(&field))
    }

    fn efforts(&self, space: &Space, nodes: &[Node]) -> Result<Vec<Option<u32>>> {
        let agent = self.agent();
        let stored: Vec<Node> = nodes.iter().map(|&node| Ok(self.seat(space, node)?.0)).collect::<Result<_>>()?;
        agent.efforts_of(&stored, &agent.pick(&stored)?, &self.searches)
    }
}
