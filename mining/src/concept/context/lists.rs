//! Formulas on chosen positions or moves, rather than on whole rows.

use endlore_solver::{Colour, Node, Ply, Position, Space};

use super::ending::Context;
use crate::{
    Error, Formula, Result,
    concept::{
        compile::{Kind, Program},
        evaluate::{Entry, Inputs, List, Source, on_list},
        graph::Op,
    },
};

/// A program with what it reads, for lists. Values come as one list for each formula.
pub struct ListEvaluator<'a> {
    space: &'a Space,
    /// The compiled formulas.
    pub program: Program,
    inputs: Inputs,
    /// What it reads before the move.
    inputs_before: Inputs,
}

impl Context<'_> {
    /// Prepares formulas for [`ListEvaluator::positions`].
    pub fn for_positions<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<ListEvaluator<'_>> {
        self.list_evaluator(Program::compile(self.scope(), turn, formulas)?)
    }

    /// The same, for the positions of some games. It is slower on each, but holds no whole table and no set for a
    /// diagram, which with five men take hundreds of megabytes.
    pub fn for_few_positions<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<ListEvaluator<'_>> {
        let program = Program::compile(self.scope(), turn, formulas)?;
        program.require_room_for_lists(self.space())?;
        let mut others = program.needed.to_vec();
        others.retain(|&id| !matches!(program.nodes[id].op, Op::Fits(_)));
        let mut inputs = self.inputs(&program, &others, turn, false)?;
        for &id in program.needed.iter() {
            if let Op::Fits(picture) = &program.nodes[id].op {
                inputs.sources[id] = Source::Picture(picture.clone());
            }
        }
        let inputs_before = self.inputs(&program, &[], !turn, false)?;
        Ok(ListEvaluator { space: self.space(), program, inputs, inputs_before })
    }

    /// Prepares formulas for [`ListEvaluator::moves`].
    pub fn for_moves<'f>(
        &self,
        mover: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<ListEvaluator<'_>> {
        self.list_evaluator(Program::compile_for_moves(self.scope(), mover, formulas)?)
    }

    fn list_evaluator(&self, program: Program) -> Result<ListEvaluator<'_>> {
        program.require_room_for_lists(self.space())?;
        let inputs = self.inputs(&program, &program.needed, program.turn, true)?;
        let inputs_before = self.inputs(&program, &program.needed_before, !program.turn, true)?;
        Ok(ListEvaluator { space: self.space(), program, inputs, inputs_before })
    }
}

impl ListEvaluator<'_> {
    fn entry(&self, Node { cell, lane, .. }: Node) -> Entry {
        Entry { squares: self.space.diagram(cell, lane), cell, lane }
    }

    /// The values in stored positions of the ending.
    pub fn nodes(&self, nodes: &[Node]) -> Vec<Vec<i16>> {
        let entries: Vec<Entry> = nodes.iter().map(|&node| self.entry(node)).collect();
        on_list(self.space, &self.program, List { entries: &entries, inputs: &self.inputs }, None)
    }

    /// The values in positions of the ending, each taken in its canonical orientation.
    pub fn positions(&self, positions: &[Position]) -> Result<Vec<Vec<i16>>> {
        let ending = self.space.ending();
        let turn = self.program.turn;
        let node = |position: &Position| match self.space.place(position) {
            Some((cell, lane)) if position.turn() == turn => Ok(Node { ending: 0, cell, lane, turn }),
            _ => Err(Error::Input(format!("{position} is not {ending} with {turn} to move"))),
        };
        let nodes = positions.iter().map(node).collect::<Result<Vec<_>>>()?;
        if let Some(table) = &self.inputs.table {
            for &node in &nodes {
                table.get(&self.entry(node).squares[..ending.men().len()], turn)?;
            }
        }
        Ok(self.nodes(&nodes))
    }

    /// The values for moves, each with the position that it is made from, in that position's orientation.
    /// Those for a conversion mean nothing.
    pub fn moves(&self, moves: impl Iterator<Item = (Node, Ply)>) -> Vec<Vec<i16>> {
        let pair = |(from, ply): (Node, Ply)| {
            let before = self.entry(from);
            let mut after = before;
            if !ply.played.converts() {
                after.squares[ply.slot] = ply.played.to;
                after.cell = ply.next.cell;
                after.lane = ply.next.lane;
            }
            (before, after)
        };
        let (before, after): (Vec<Entry>, Vec<Entry>) = moves.map(pair).unzip();
        let before = List { entries: &before, inputs: &self.inputs_before };
        let after = List { entries: &after, inputs: &self.inputs };
        on_list(self.space, &self.program, after, Some(before))
    }
}
