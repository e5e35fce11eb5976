//! What programs read besides the diagram: the oracle, and sets that take a search to find.

use std::sync::Arc;

use endlore_solver::{Colour, Field, Metric, Movers, Retrograde, Set, Step, Table, Value};

use super::{
    Context, Program,
    graph::{Id, Input, Op},
};
use crate::{Result, moves::Oracle};

/// Where one node's values come from.
#[derive(Clone, Default)]
pub(super) enum Source {
    #[default]
    Nothing,
    Set(Arc<Set>),
    Field(Arc<Field<u16>>),
    /// The oracle, a row at a time.
    Table,
}

pub(super) struct Inputs {
    /// By node.
    pub sources: Vec<Source>,
    /// The oracle, if it is read a row at a time.
    pub table: Option<Arc<Table>>,
}

impl Context<'_> {
    /// Fetches what some of a program's nodes read. With `whole`, the oracle is held in memory.
    pub(super) fn inputs(&self, program: &Program, needed: &[Id], turn: Colour, whole: bool) -> Result<Inputs> {
        let mut inputs = Inputs { sources: vec![Source::Nothing; program.nodes.len()], table: None };
        let part = |node, turn| self.holding(&self.fetch(program.part(node, turn))?);
        for &id in needed {
            let Op::Input(input) = program.nodes[id].op else { continue };
            inputs.sources[id] = match input {
                Input::Turn => continue,
                Input::Cursed if !self.scoring().rule50 => continue,
                Input::Result | Input::Depth if whole => Source::Field(self.values(0, self.scoring(), turn)?),
                Input::Result | Input::Depth => {
                    inputs.table = Some(self.table()?);
                    Source::Table
                }
                Input::Safe(moves) => Source::Set(self.safe(moves, turn)?),
                Input::Cursed => Source::Set(self.cursed(turn)?.into()),
                Input::OnlyMove => Source::Set(self.only_moves(turn)?.into()),
                Input::Zugzwang => Source::Set(self.zugzwangs(turn)?.into()),
                Input::Fortress(pattern) => Source::Set(self.fortress(&part(pattern, Colour::White)?, turn)?.into()),
                Input::MovesTo(goal) => Source::Field(self.moves_to(part(goal, Colour::Black)?, turn)?.into()),
            };
        }
        Ok(inputs)
    }

    fn cursed(&self, turn: Colour) -> Result<Set> {
        let drawn = |scoring| -> Result<Set> {
            Ok(self.values(0, scoring, turn)?.select(self.space(), |value| value == Value::DRAW.0))
        };
        Ok(drawn(self.scoring())?.without(&drawn(Metric::Dtc.into())?))
    }

    fn only_moves(&self, turn: Colour) -> Result<Set> {
        let oracle = Oracle::new(self, self.scoring())?;
        self.select_by_moves(turn, |node, plies| {
            let results = oracle.worths(node, plies)?.into_iter().map(Value::outcome);
            let best = results.clone().max().flatten().filter(|&best| best != endlore_solver::Outcome::Loss);
            Ok(best.is_some() && results.filter(|&result| result == best).count() == 1)
        })
    }

    fn zugzwangs(&self, turn: Colour) -> Result<Set> {
        let mut better = Field::clone(&*self.values(0, self.scoring(), turn)?);
        better.combine(&*self.values(0, self.scoring(), !turn)?, |own, other| {
            (own != 0 && Value(other).before(true).outcome() > Value(own).outcome()).into()
        });
        Ok(better.select(self.space(), |better| better != 0))
    }

    /// The greatest set from which Black can reach a pattern with each move, and White never win. He is saved by
    /// stalemate or by a conversion that White does not win.
    fn fortress(&self, pattern: &Set, turn: Colour) -> Result<Set> {
        let (space, finishes) = (self.space(), self.finishes(Colour::White)?);
        let mut broken = space.legal(Colour::White).without(pattern);
        broken.add(&finishes.converting);
        let mut falls =
            Retrograde::new(space, Colour::White, Movers::All, finishes.finished.clone(), finishes.losable.clone());
        falls.advance(broken.words());
        while !falls.is_settled() {
            falls.advance([]);
        }
        if turn == Colour::White {
            return Ok(falls.unwon);
        }
        let mut held = Step::new(space, Colour::Black).back(&falls.unwon);
        held.keep(space.legal(Colour::Black));
        held.add(&self.finishes(Colour::Black)?.converting);
        Ok(held)
    }

    /// One more than the moves that White needs to force a goal, or 0. Ending the game does not reach it.
    fn moves_to(&self, goal: Set, turn: Colour) -> Result<Field<u16>> {
        let (space, finishes) = (self.space(), self.finishes(Colour::White)?);
        let open = finishes.losable.without(&finishes.finished);
        let (mut reach, mut moves) =
            (Retrograde::new(space, Colour::White, Movers::All, goal, open), Field::new(space));
        for ply in 0u16.. {
            let frontier = if turn == Colour::White { &reach.won } else { &reach.lost };
            frontier.stamp(space, &mut moves, ply.div_ceil(2) + 1);
            if reach.is_settled() {
                break;
            }
            reach.advance([]);
        }
        Ok(moves)
    }
}
