//! Formulas on chosen positions or moves, rather than on whole rows.

use endlore_solver::{Colour, Node, Ply, Position, Space};

use super::{
    Context, Kind, Program,
    inputs::Inputs,
    machine::{Entry, on_list},
};
use crate::{Error, Formula, Result};

/// A program with what it reads, for lists. Values come as one list for each formula.
pub struct Listed<'a> {
    space: &'a Space,
    /// The program.
    pub program: Program,
    inputs: Inputs,
    /// What it reads before the move.
    earlier: Inputs,
}

impl Context<'_> {
    /// Prepares formulas for [`Listed::positions`].
    pub fn for_positions<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<Listed<'_>> {
        self.listed(Program::compile(self.scope(), turn, formulas)?)
    }

    /// Prepares formulas for [`Listed::moves`].
    pub fn for_moves<'f>(
        &self,
        mover: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<Listed<'_>> {
        self.listed(Program::compile_for_moves(self.scope(), mover, formulas)?)
    }

    fn listed(&self, program: Program) -> Result<Listed<'_>> {
        let inputs = self.inputs(&program, &program.needed, program.turn, true)?;
        let earlier = self.inputs(&program, &program.needed_before, !program.turn, true)?;
        Ok(Listed { space: self.space(), program, inputs, earlier })
    }
}

impl Listed<'_> {
    fn entry(&self, Node { cell, lane, .. }: Node) -> Entry {
        Entry { squares: self.space.diagram(cell, lane), cell, lane }
    }

    /// The values in stored positions of the ending.
    pub fn nodes(&self, nodes: &[Node]) -> Vec<Vec<i16>> {
        let entries: Vec<Entry> = nodes.iter().map(|&node| self.entry(node)).collect();
        on_list(self.space, &self.program, (&entries, &self.inputs), None)
    }

    /// The values in positions of the ending, each taken in its canonical orientation.
    pub fn positions(&self, positions: &[Position]) -> Result<Vec<Vec<i16>>> {
        let (ending, turn) = (self.space.ending(), self.program.turn);
        let node = |position: &Position| match self.space.place(position) {
            Some((cell, lane)) if position.turn() == turn => Ok(Node { ending: 0, cell, lane, turn }),
            _ => Err(Error::Input(format!("{position} is not {ending} with {turn} to move"))),
        };
        Ok(self.nodes(&positions.iter().map(node).collect::<Result<Vec<_>>>()?))
    }

    /// The values for moves, each with the position that it is made from, in that position's orientation.
    /// Those for a conversion mean nothing.
    pub fn moves(&self, moves: impl Iterator<Item = (Node, Ply)>) -> Vec<Vec<i16>> {
        let pair = |(from, ply): (Node, Ply)| {
            let before = self.entry(from);
            let mut after = before;
            if !ply.played.converts() {
                (after.squares[ply.slot], after.cell, after.lane) = (ply.played.to, ply.next.cell, ply.next.lane);
            }
            (before, after)
        };
        let (before, after): (Vec<Entry>, Vec<Entry>) = moves.map(pair).unzip();
        on_list(self.space, &self.program, (&after, &self.inputs), Some((&before, &self.earlier)))
    }
}
