//! Formulas on all of an ending's positions.

use endlore_solver::{Colour, Field, Set, Space, vector::pack};
use rayon::prelude::*;

use super::ending::Context;
use crate::{
    Formula, Result,
    concept::{
        compile::{Kind, Program},
        evaluate::{Evaluator, Inputs, Source},
        graph::{Arithmetic, Id, Input, Op},
    },
    lore::Supplied,
};

/// A program with what it reads.
pub struct Prepared<'a> {
    space: &'a Space,
    /// The compiled formulas.
    pub program: Program,
    inputs: Inputs,
}

impl Prepared<'_> {
    /// An evaluator for one thread.
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.space, &self.program, &self.inputs)
    }
}

impl Context<'_> {
    /// Compiles formulas as [`Program::compile`] does, and fetches what they read.
    pub fn prepare<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<Prepared<'_>> {
        self.fetch(Program::compile(self.scope(), turn, formulas)?)
    }

    fn fetch(&self, program: Program) -> Result<Prepared<'_>> {
        program.require_room_for_rows(self.space())?;
        let inputs = self.inputs(&program, &program.needed, program.turn, false)?;
        Ok(Prepared { space: self.space(), program, inputs })
    }

    /// The legal positions in which a condition holds.
    pub fn select(&self, turn: Colour, condition: &Formula) -> Result<Set> {
        let program = Program::compile(self.scope(), turn, [(condition, Some(Kind::Condition))])?;
        self.select_node(&program, program.outputs[0].node)
    }

    /// Diagrams and guards are sets to begin with, so a conjunction of those is never unpacked into numbers.
    fn select_node(&self, program: &Program, node: Id) -> Result<Set> {
        let space = self.space();
        let turn = program.turn;
        match program.nodes[node].op {
            Op::Input(Input::Safe(side, moves)) => Ok(Set::clone(&*self.safe_for(side, moves, turn)?)),
            Op::Fits(ref picture) => Ok(picture.select(space, turn, space.legal(turn))),
            Op::Arithmetic(Arithmetic::Min, rest, last) if let Op::Fits(picture) = &program.nodes[last].op => {
                Ok(picture.select(space, turn, &self.select_node(program, rest)?))
            }
            _ => self.select_prepared(&self.fetch(program.part(node, turn))?),
        }
    }

    fn select_prepared(&self, prepared: &Prepared) -> Result<Set> {
        let space = self.space();
        let turn = prepared.program.turn;
        let squares = space.board().squares();
        let mut set = self.fill(
            prepared,
            #[inline(always)]
            |values, bits: &mut [u64]| pack(squares, values, bits, |holds| holds != 0),
        )?;
        set.keep(space.legal(turn));
        Ok(set)
    }

    /// A number for every diagram, less the least that it can be, which is returned too.
    pub fn measure(&self, turn: Colour, number: &Formula) -> Result<(Field<u16>, i16)> {
        let prepared = self.prepare(turn, [(number, Some(Kind::Number))])?;
        let low = prepared.program.outputs[0].low;
        let field = self.fill(
            &prepared,
            #[inline(always)]
            |values, lanes: &mut [u16]| {
                lanes.iter_mut().zip(values).for_each(|(lane, value)| *lane = value.wrapping_sub(low) as u16);
            },
        )?;
        Ok((field, low))
    }

    /// Fills a field from a program's one output, the same for all the diagrams of a symmetry class.
    fn fill<T: endlore_solver::Lane>(
        &self,
        prepared: &Prepared,
        write: impl Fn(&[i16], &mut [T]) + Sync,
    ) -> Result<Field<T>> {
        let space = self.space();
        let mut field = Field::new(space);
        let row_len = space.row_len::<T>();
        field.batches().try_for_each_init(
            || prepared.evaluator(),
            |evaluator, (first, lanes)| {
                for (row, lanes) in (first..).zip(lanes.chunks_exact_mut(row_len)) {
                    let values = &evaluator.row(row)?[0];
                    endlore_solver::vector::vectorised(
                        #[inline(always)]
                        || write(values, lanes),
                    );
                }
                Ok::<(), crate::Error>(())
            },
        )?;
        Ok(if prepared.program.oriented { space.symmetrised(&field) } else { field })
    }

    fn supplied(&self, place: usize, turn: Colour) -> Result<Source> {
        let feature = &self.scope().supplied()[place];
        let values = feature.values(self.space(), turn)?;
        if !feature.is_condition {
            return Ok(Source::Field(values));
        }
        let holds = Supplied::encode(Some(1));
        Ok(Source::Set(values.select(self.space(), |value| value == holds).into()))
    }

    /// Fetches what some of a program's nodes read. With `whole`, the oracle is held in memory.
    pub(super) fn inputs(&self, program: &Program, needed: &[Id], turn: Colour, whole: bool) -> Result<Inputs> {
        if let Some(deepest) = program.deepest {
            self.require_depths_within(deepest)?;
        }
        let mut inputs = Inputs { sources: vec![Source::Nothing; program.nodes.len()], table: None };
        let part = |node, turn| self.select_prepared(&self.fetch(program.part(node, turn))?);
        for &id in needed {
            if let Op::Fits(picture) = &program.nodes[id].op {
                inputs.sources[id] = Source::Set(picture.select(self.space(), turn, self.space().legal(turn)).into());
            }
            let Op::Input(input) = program.nodes[id].op else { continue };
            inputs.sources[id] = match input {
                Input::Turn => continue,
                Input::Cursed if !self.scoring().rule50 => continue,
                Input::Result | Input::Depth if whole => Source::Field(self.values(0, self.scoring(), turn)?),
                Input::Result | Input::Depth => {
                    inputs.table = Some(self.table()?);
                    Source::Table
                }
                Input::Supplied(place) => self.supplied(place, turn)?,
                Input::Safe(side, moves) => Source::Set(self.safe_for(side, moves, turn)?),
                Input::Cursed => Source::Set(self.cursed(turn)?.into()),
                Input::OnlyMove => Source::Set(self.only_moves(turn)?.into()),
                Input::Zugzwang => Source::Set(self.zugzwangs(turn)?.into()),
                Input::Fortress(pattern) => Source::Set(self.fortress(&part(pattern, Colour::White)?, turn)?.into()),
                Input::MovesTo(goal) => Source::Field(self.moves_to(part(goal, Colour::Black)?, turn)?.into()),
            };
        }
        Ok(inputs)
    }
}
