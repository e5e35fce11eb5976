//! Fills a dataset's columns for one batch, in the order of its schema.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Int8Array, Int16Array, StringArray, builder::StringBuilder};
use arrow_schema::DataType;
use endlore_solver::{Colour, Ending, Node, Outcome, Position, Space, Value};

use super::{BatchRows, Export, MoveText};
use crate::{
    Result,
    dataset::{MoveRows, Split, move_rows::Moves, scan::Batch},
    moves::Oracle,
};

/// The columns of a batch.
pub(super) struct Filled {
    pub arrays: Vec<ArrayRef>,
    /// For each row, its position's place in the batch.
    pub owners: Vec<u32>,
}

impl Export<'_> {
    /// `nodes` are the batch's positions, if moves or further columns need them. `of_file` gives the columns that lead
    /// back to a user's file.
    pub(super) fn arrays(
        &self,
        mut batch: Batch,
        nodes: &[Node],
        move_rows: Option<&MoveRows>,
        of_file: impl FnOnce(&BatchRows) -> Vec<ArrayRef>,
    ) -> Result<Filled> {
        let ending = self.context.ending();
        let space = self.context.space();
        let mut rows = BatchRows { space, nodes, owners: (0..nodes.len() as u32).collect(), moves: None };
        let mut of_moves = Vec::new();
        let mut last = Vec::new();
        if let Some(move_rows) = move_rows {
            let notation = MoveText::new(ending.board());
            let moves = if self.layout.moves { move_rows.legal(nodes)? } else { move_rows.optimal(nodes)? };
            if self.layout.moves {
                rows.owners = moves.rows.iter().map(|row| row.owner).collect();
                if self.layout.from_file || !self.further.is_empty() {
                    rows.moves = Some(moves.rows.iter().map(|row| row.ply.played).collect());
                }
                batch = batch.repeated(&rows.owners);
                of_moves = features_of_moves(move_rows, &moves);
                last = move_arrays(&moves, &notation);
            }
            if self.layout.optimal {
                last.push(optimal_moves(&moves, &notation, self.layout.moves));
            }
        }
        if let Some(split) = &self.split {
            last.push(parts(&batch, space, split));
        }
        if self.layout.fen {
            last.push(fens(&batch, ending));
        }
        last.extend(of_file(&rows));
        for columns in &self.further {
            last.extend(columns.arrays(&rows)?);
        }

        let features = std::mem::take(&mut batch.features).into_iter().map(Int16Array::from).chain(of_moves);
        let mut arrays = position_arrays(batch);
        for (values, field) in features.zip(&self.schema().fields()[arrays.len()..]) {
            arrays.push(narrowed(values, field.data_type()));
        }
        arrays.extend(last);
        Ok(Filled { arrays, owners: rows.owners })
    }
}

/// The turn, the squares, the result, the depth and the weight.
fn position_arrays(Batch { turn, squares, values, weights, .. }: Batch) -> Vec<ArrayRef> {
    let mut arrays: Vec<ArrayRef> = vec![Arc::new(StringArray::new_repeated(turn.name(), values.len()))];
    arrays.extend(squares.into_iter().map(|squares| Arc::new(Int16Array::from(squares)) as ArrayRef));
    arrays.push(results(values.iter().copied()));
    arrays.push(depths(values.iter().map(|value| value.depth())));
    arrays.push(numbers(weights.into_iter().map(usize::from)));
    arrays
}

/// Each feature after each move. A capture or a promotion leaves the ending, and so has none.
fn features_of_moves(move_rows: &MoveRows, moves: &Moves) -> Vec<Int16Array> {
    let stays = BooleanArray::from_iter(moves.rows.iter().map(|row| Some(!row.ply.played.converts())));
    let with_gaps = |values: Vec<i16>| Int16Array::new(values.into(), Some(stays.values().clone().into()));
    move_rows.features(moves).into_iter().map(with_gaps).collect()
}

/// The columns from `move` to `optimal`.
fn move_arrays(moves: &Moves, notation: &MoveText) -> Vec<ArrayRef> {
    let rows = &moves.rows;
    let mut names = StringBuilder::new();
    let mut name = String::new();
    for row in rows {
        name.clear();
        notation.write(row.ply.played, &mut name);
        names.append_value(&name);
    }
    vec![
        Arc::new(names.finish()),
        numbers(rows.iter().map(|row| row.ply.played.from)),
        numbers(rows.iter().map(|row| row.ply.played.to)),
        results(rows.iter().map(|row| row.worth)),
        depths(rows.iter().map(|row| Oracle::depth_after(row.worth))),
        depths(rows.iter().map(|row| Oracle::depth_lost(row.worth, row.best))),
        Arc::new(BooleanArray::from(moves.are_optimal())),
    ]
}

/// For each row, its position's optimal moves with spaces between.
fn optimal_moves(moves: &Moves, notation: &MoveText, rows_are_moves: bool) -> ArrayRef {
    let mut column = StringBuilder::new();
    let mut text = String::new();
    let mut rest = &moves.rows[..];
    for owner in 0..moves.nodes.len() as u32 {
        let count = rest.iter().take_while(|row| row.owner == owner).count();
        text.clear();
        for row in rest[..count].iter().filter(|row| row.is_optimal) {
            notation.write(row.ply.played, &mut text);
            text.push(' ');
        }
        let rows = if rows_are_moves { count } else { 1 };
        for _ in 0..rows {
            column.append_value(text.trim_end());
        }
        rest = &rest[count..];
    }
    Arc::new(column.finish())
}

fn parts(batch: &Batch, space: &Space, split: &Split) -> ArrayRef {
    let part = |row: usize| split.part(space, batch.turn, &batch.diagram(row)).name();
    Arc::new(StringArray::from_iter_values((0..batch.values.len()).map(part)))
}

fn fens(batch: &Batch, ending: &Ending) -> ArrayRef {
    let mut fens = StringBuilder::new();
    let mut fen = String::new();
    for row in 0..batch.values.len() {
        fen.clear();
        let men = ending.men().iter().zip(&batch.squares).map(|(&piece, squares)| (piece, squares[row] as usize));
        Position::write_diagram(&mut fen, ending.board(), men);
        fen += if batch.turn == Colour::White { " w - - 0 1" } else { " b - - 0 1" };
        fens.append_value(&fen);
    }
    Arc::new(fens.finish())
}

fn narrowed(values: Int16Array, data_type: &DataType) -> ArrayRef {
    match data_type {
        DataType::Boolean => Arc::new(BooleanArray::from_unary(&values, |value| value != 0)),
        DataType::Int8 => Arc::new(values.unary(|value| value as i8) as Int8Array),
        _ => Arc::new(values),
    }
}

pub(super) fn results(values: impl Iterator<Item = Value>) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values.map(|value| value.outcome().map_or("", Outcome::name))))
}

pub(super) fn depths(depths: impl Iterator<Item = Option<u32>>) -> ArrayRef {
    Arc::new(Int16Array::from_iter(depths.map(|depth| depth.map(|depth| depth as i16))))
}

pub(super) fn numbers(numbers: impl Iterator<Item = usize>) -> ArrayRef {
    Arc::new(Int16Array::from_iter_values(numbers.map(|number| number as i16)))
}
