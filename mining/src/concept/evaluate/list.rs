//! Evaluates a program on a list of diagrams.

use endlore_solver::{Space, with_bits};

use super::{
    inputs::Inputs,
    machine::{Entry, Machine},
};
use crate::concept::compile::Program;

/// The entries that are worked on at once.
pub(super) const BATCH: usize = 512;

/// Some diagrams, and what a program reads of them.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub entries: &'a [Entry],
    pub inputs: &'a Inputs,
}

/// Each output's value for each entry of a list. If they are reached by moves, `before` has the entries before those.
pub(crate) fn on_list(space: &Space, program: &Program, list: List, before: Option<List>) -> Vec<Vec<i16>> {
    let length = list.entries.len();
    let mut outputs: Vec<Vec<i16>> = program.outputs.iter().map(|_| Vec::with_capacity(length)).collect();
    with_bits!(space.board(), N => {
        let mut machine = Machine::<N>::new(space, program, list.inputs, program.turn);
        machine.earlier = before.map(|before| Box::new(Machine::new(space, program, before.inputs, !program.turn)));
        for start in (0..length).step_by(BATCH) {
            let batch = start..length.min(start + BATCH);
            if let Some((earlier, before)) = machine.earlier.as_mut().zip(before) {
                earlier.run_list(&before.entries[batch.clone()], &program.needed_before);
            }
            machine.run_list(&list.entries[batch], &program.needed);
            for (values, output) in outputs.iter_mut().zip(&program.outputs) {
                values.extend(&machine.numbers[output.node].values);
            }
        }
    });
    outputs
}
