//! Works out the nodes that are numbers, conditions or squares.

use endlore_solver::{Colour, Value, vector::unpack};

use super::{inputs::Source, machine::Machine, register::Register};
use crate::concept::graph::{Arithmetic, Id, Input, Op};

impl<const N: usize> Machine<'_, N> {
    #[inline(always)]
    pub fn number(&self, id: Id, op: &Op, values: &[u16], out: &mut Register<i16>) {
        let numbers = &self.numbers;
        let sets = &self.sets;
        let board = self.space.board();
        let squares = board.squares();
        match *op {
            Op::Constant(value) => out.values.fill(value),
            Op::Man(slot) if !self.list.is_empty() => {
                out.values.iter_mut().zip(self.list).for_each(|(out, entry)| *out = entry.squares[slot] as i16)
            }
            Op::Man(slot) => {
                out.values.iter_mut().zip(self.placement[slot]..).for_each(|(out, square)| *out = square as i16)
            }
            Op::Input(Input::Turn) => out.values.fill((self.turn == Colour::White).into()),
            Op::Input(_) | Op::Fits(_) => self.read(op, &self.inputs.sources[id], values, &mut out.values),
            Op::Before(id) => out.map(&self.earlier.as_deref().unwrap_or(self).numbers[id], |value| value),
            Op::Map(ref table, a) => out.map(&numbers[a], |square| table[square as usize]),
            Op::KnightMoves(a, b) => {
                let table = self.program.knight_moves.as_deref().unwrap_or_default();
                out.zip(&numbers[a], &numbers[b], |a, b| table[a as usize * squares + b as usize]);
            }
            // The compiler has shown that no legal position overflows.
            Op::Arithmetic(kind, a, b) => match (kind, &numbers[a], &numbers[b]) {
                (Arithmetic::Add, a, b) => out.zip(a, b, i16::wrapping_add),
                (Arithmetic::Subtract, a, b) => out.zip(a, b, i16::wrapping_sub),
                (Arithmetic::Multiply, a, b) => out.zip(a, b, i16::wrapping_mul),
                (Arithmetic::Min, a, b) => out.zip(a, b, i16::min),
                (Arithmetic::Max, a, b) => out.zip(a, b, i16::max),
                (Arithmetic::Less, a, b) => out.zip(a, b, |a, b| (a < b).into()),
                (Arithmetic::Equal, a, b) => out.zip(a, b, |a, b| (a == b).into()),
            },
            Op::Count(set) => out.map(&sets[set], |set| set.count() as i16),
            Op::Has(square, set) => {
                out.zip(&numbers[square], &sets[set], |square, set| set.has(square as usize).into())
            }
            Op::Set(_) => unreachable!("sets have registers of their own"),
        }
    }

    /// `row` has the oracle's values, if they are read a row at a time.
    #[inline(always)]
    fn read(&self, op: &Op, source: &Source, row: &[u16], out: &mut [i16]) {
        let board = self.space.board();
        let squares = board.squares();
        let first = self.tile.start;
        let number = |raw: u16| match (op, Value(raw)) {
            (Op::Input(Input::Result), value) => i16::from(value.is_win()) - i16::from(value.is_loss()),
            (Op::Input(Input::Depth), value) => value.depth().map_or(-1, |depth| depth as i16),
            _ => raw as i16 - 1,
        };
        let listed = out.iter_mut().zip(self.list);
        match source {
            Source::Nothing => out.fill(0),
            Source::Set(set) if !self.list.is_empty() => {
                listed.for_each(|(out, entry)| *out = set.has(entry.cell, entry.lane).into())
            }
            Source::Field(field) if !self.list.is_empty() => {
                listed.for_each(|(out, entry)| *out = number(field[entry.cell * squares + entry.lane]))
            }
            Source::Picture(picture) => {
                for (out, entry) in listed {
                    let position = self.space.position(entry.cell, entry.lane, self.turn);
                    *out = position.is_ok_and(|position| !picture.fits(self.space, &position).is_empty()).into();
                }
            }
            // The list's evaluator has read these values already, so that a damaged table has failed there.
            Source::Table if !self.list.is_empty() => {
                let men = self.space.ending().men().len();
                for (out, entry) in listed {
                    let value =
                        self.inputs.table.as_ref().and_then(|table| table.get(&entry.squares[..men], self.turn).ok());
                    *out = number(value.unwrap_or(Value::ILLEGAL).0);
                }
            }
            Source::Set(set) => unpack(squares, &set.row(self.row)[first * board.words()..], out, |_, has| has.into()),
            Source::Field(_) | Source::Table => {
                let row = if let Source::Field(field) = source { field.row(self.row) } else { row };
                out.iter_mut().zip(&row[first * squares..]).for_each(|(out, &raw)| *out = number(raw));
            }
        }
    }
}
