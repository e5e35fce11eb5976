//! Rows for the positions of a user's file, in the file's order.
//!
//! Each is put into the ending's colours and its canonical orientation, like any other row. The tables are probed
//! rather than loaded, so a few games of a large ending need little memory.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Int16Array, Int32Array, RecordBatch, StringArray};
use arrow_schema::DataType;
use endlore_solver::{Colour, Move, Node, Position, Value};
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    BatchRows, Export, Heading, MoveText, Occurrence,
    arrays::{Filled, depths},
};
use crate::{
    Context, Error, Formula, Result,
    concept::{Kind, ListEvaluator},
    dataset::{MoveRows, scan::Batch},
    moves::Oracle,
};

/// The positions that make one batch.
const BATCH: usize = 8192;

/// Positions of one ending from a user's file, ready to become rows.
#[derive(Clone)]
pub struct Occurrences {
    list: Vec<Placed>,
}

/// An occurrence as a dataset has it.
#[derive(Clone)]
struct Placed {
    source: Occurrence,
    is_swapped: bool,
    /// In the ending's colours and the canonical orientation, as are the node and the move.
    position: Position,
    node: Node,
    played: Option<Move>,
}

impl Occurrences {
    /// Keeps those that are of the context's ending, in either colours.
    pub fn new(context: &Context, found: impl IntoIterator<Item = Occurrence>) -> Occurrences {
        Occurrences { list: found.into_iter().filter_map(|source| Placed::new(context, source)).collect() }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Keeps those with one side to move, in the ending's colours, and those in which a condition holds.
    pub fn filter(&mut self, context: &Context, turn: Option<Colour>, condition: Option<&Formula>) -> Result<()> {
        self.list.retain(|placed| turn.is_none_or(|turn| turn == placed.node.turn));
        let Some(condition) = condition else { return Ok(()) };
        for turn in Colour::BOTH {
            let nodes = diagrams(context, self.list.iter().filter(|placed| placed.node.turn == turn));
            let evaluator = context.for_positions(turn, [(condition, Some(Kind::Condition))])?;
            let mut holds = evaluator.nodes(&nodes).swap_remove(0).into_iter();
            self.list.retain(|placed| placed.node.turn != turn || holds.next() != Some(0));
        }
        Ok(())
    }

    /// Each one's position, in its canonical orientation.
    pub(in crate::dataset) fn nodes(&self) -> impl Iterator<Item = Node> {
        self.list.iter().map(|placed| placed.node)
    }

    /// Keeps those whose positions pass a test.
    pub(in crate::dataset) fn retain(&mut self, is_kept: impl Fn(Node) -> bool) {
        self.list.retain(|placed| is_kept(placed.node));
    }

    /// A number's value in each, with those that have White to move first.
    pub(in crate::dataset) fn values(&self, context: &Context, number: &Formula) -> Result<Vec<i16>> {
        let mut values = Vec::new();
        for turn in Colour::BOTH {
            let nodes = diagrams(context, self.list.iter().filter(|placed| placed.node.turn == turn));
            values.extend(context.for_positions(turn, [(number, None)])?.nodes(&nodes).swap_remove(0));
        }
        Ok(values)
    }

    /// Keeps so many, chosen uniformly, or all if there are no more.
    pub fn sample(&mut self, count: usize, seed: u64) {
        let all = self.list.len();
        let mut is_chosen = vec![false; all];
        for place in index::sample(&mut ChaCha8Rng::seed_from_u64(seed), all, count.min(all)) {
            is_chosen[place] = true;
        }
        let mut is_chosen = is_chosen.into_iter();
        self.list.retain(|_| is_chosen.next() == Some(true));
    }

    /// Keeps one of several runs of equal length. They are numbered from 1, and 0 stands for the last.
    pub fn shard(&mut self, shard: usize, shards: usize) {
        let all = self.list.len();
        let place = (shard + shards - 1) % shards;
        self.list.truncate(all * (place + 1) / shards);
        self.list.drain(..all * place / shards);
    }
}

impl Placed {
    fn new(context: &Context, source: Occurrence) -> Option<Placed> {
        let recoloured = source.recoloured(context.ending())?;
        let symmetry = recoloured.position.orientation(context.space().group());
        let position = recoloured.position.image(symmetry).with_counters(0, 1);
        Some(Placed {
            node: context.web().node(&position)?,
            played: recoloured.played.map(|played| played.image(position.board(), symmetry)),
            is_swapped: recoloured.is_swapped,
            position,
            source,
        })
    }
}

/// The nodes without any en passant right, of which features know nothing.
fn diagrams<'p>(context: &Context, list: impl Iterator<Item = &'p Placed>) -> Vec<Node> {
    let space = context.space();
    let plain = |cell: usize| space.plain_row(cell / space.cells()) * space.cells() + cell % space.cells();
    list.map(|placed| Node { cell: plain(placed.node.cell), ..placed.node }).collect()
}

/// The columns that lead back to the file.
pub(super) fn headings(rows_are_moves: bool) -> Vec<Heading> {
    let mut headings = vec![
        Heading::new("game", DataType::Int32, "the game's number in the file"),
        Heading::new("source_line", DataType::Int32, "the line that the position stands on, or its game starts on"),
        Heading::new("move_number", DataType::Int32, "the number of the move to be made"),
        Heading::new("source_fen", DataType::Utf8, "the position in the file's colours and orientation"),
        Heading::new("colours_swapped", DataType::Boolean, "the row's White is the file's Black"),
        Heading::new("rating", DataType::Int16, "the rating of the player to move"),
        Heading::new("opponent_rating", DataType::Int16, "the other player's rating"),
        Heading::new("game_result", DataType::Utf8, "how the game ended, in the file's colours"),
        Heading::new("played_san", DataType::Utf8, "the move played, as it stands in the game"),
        Heading::new("played_move", DataType::Utf8, "the move played, in the row's orientation"),
        Heading::new("played_depth_lost", DataType::Int16, "the depth that it loses, if it keeps the result"),
    ];
    if rows_are_moves {
        headings.push(Heading::new("played", DataType::Boolean, "this is the move that was played"));
    }
    headings
}

/// What the tables say of an occurrence.
struct Judged {
    value: Value,
    depth_lost: Option<u32>,
}

impl Export<'_> {
    /// The same as [`batches`](Export::batches), for the positions of a file. The layout must be
    /// [`from_file`](super::Layout::from_file).
    pub fn listed_batches<T: Send>(
        &self,
        occurrences: &Occurrences,
        make: impl Fn(RecordBatch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        if !self.layout.from_file {
            return Err(Error::Input("the layout has no columns for positions from a file".into()));
        }
        if occurrences.list.is_empty() {
            return Ok(0);
        }
        let move_rows = self.prepare()?;
        let formulas = || self.columns.of_position.iter().map(|feature| (&feature.usage, None));
        let white = self.context.for_positions(Colour::White, formulas())?;
        let black = self.context.for_positions(Colour::Black, formulas())?;
        let mut rows = 0;
        for (done, list) in occurrences.list.chunks(BATCH).enumerate() {
            self.context.report(&format!("{}: {}%", self.job(), 100 * done * BATCH / occurrences.count()));
            let batch = self.listed_batch(list, [&white, &black], move_rows.as_ref())?;
            rows += batch.num_rows();
            take(make(batch)?)?;
        }
        Ok(rows)
    }

    /// The rows of each side to move are made apart, and then put back in order.
    fn listed_batch(
        &self,
        list: &[Placed],
        features: [&ListEvaluator; 2],
        move_rows: Option<&MoveRows>,
    ) -> Result<RecordBatch> {
        let mut sides = Vec::new();
        let mut order = Vec::new();
        for turn in Colour::BOTH {
            let places: Vec<usize> = (0..list.len()).filter(|&place| list[place].node.turn == turn).collect();
            let side: Vec<&Placed> = places.iter().map(|&place| &list[place]).collect();
            let Filled { arrays, owners } = self.listed_arrays(&side, features[turn.index()], move_rows)?;
            for (row, owner) in owners.into_iter().enumerate() {
                order.push((places[owner as usize], (turn.index(), row)));
            }
            sides.push(self.record_batch(arrays));
        }
        order.sort_unstable();
        let rows: Vec<(usize, usize)> = order.into_iter().map(|(_, row)| row).collect();
        let merged = arrow_select::interleave::interleave_record_batch(&[&sides[0], &sides[1]], &rows);
        Ok(merged.expect("batches with one schema"))
    }

    fn listed_arrays(
        &self,
        side: &[&Placed],
        features: &ListEvaluator,
        move_rows: Option<&MoveRows>,
    ) -> Result<Filled> {
        let context = self.context;
        let judged: Vec<Judged> = side.par_iter().map(|placed| self.judge(placed)).collect::<Result<_>>()?;
        let squares_of = |slot: usize| side.iter().map(|placed| placed.position.men()[slot].1 as i16).collect();
        let batch = Batch {
            turn: features.program.turn,
            squares: (0..context.ending().men().len()).map(squares_of).collect(),
            values: judged.iter().map(|judged| judged.value).collect(),
            weights: vec![1; side.len()],
            features: features.nodes(&diagrams(context, side.iter().copied())),
        };
        let nodes: Vec<Node> = side.iter().map(|placed| placed.node).collect();
        let mut filled = self.arrays(batch, &nodes, move_rows, |rows| source_arrays(rows, side, &judged))?;
        // A diagram's FEN would lose the right to capture en passant.
        if let Ok(column) = self.schema().index_of("fen") {
            let fens = filled.owners.iter().map(|&owner| side[owner as usize].position.to_string());
            filled.arrays[column] = Arc::new(StringArray::from_iter_values(fens));
        }
        Ok(filled)
    }

    fn judge(&self, placed: &Placed) -> Result<Judged> {
        let probe = self.context.tables().probe(&placed.position, self.context.scoring())?;
        let played = probe.moves.iter().find(|probed| Some(probed.played) == placed.played);
        let depth_lost = played.and_then(|played| Oracle::depth_lost(played.value, probe.moves[0].value));
        Ok(Judged { value: probe.value, depth_lost })
    }
}

/// The arrays under [`headings`].
fn source_arrays(rows: &BatchRows, side: &[&Placed], judged: &[Judged]) -> Vec<ArrayRef> {
    let notation = MoveText::new(rows.space.board());
    let placed = || rows.spread(side);
    let sources = || placed().map(|placed| &placed.source);
    let uci = |played: Move| notation.list(&[played], &mut String::new()).to_owned();
    let rating = |rating: Option<u16>| rating.and_then(|rating| i16::try_from(rating).ok());
    let mut arrays: Vec<ArrayRef> = vec![
        Arc::new(Int32Array::from_iter(sources().map(|source| source.game.map(|game| game as i32)))),
        Arc::new(Int32Array::from_iter_values(sources().map(|source| source.line as i32))),
        Arc::new(Int32Array::from_iter(sources().map(|source| i32::try_from(source.position.number()).ok()))),
        Arc::new(StringArray::from_iter_values(sources().map(|source| source.position.to_string()))),
        Arc::new(BooleanArray::from_iter(placed().map(|placed| Some(placed.is_swapped)))),
        Arc::new(Int16Array::from_iter(sources().map(|source| rating(source.rating)))),
        Arc::new(Int16Array::from_iter(sources().map(|source| rating(source.opponent_rating)))),
        Arc::new(StringArray::from_iter(sources().map(|source| source.game_result.as_deref()))),
        Arc::new(StringArray::from_iter(sources().map(|source| source.san.as_deref()))),
        Arc::new(StringArray::from_iter(placed().map(|placed| placed.played.map(uci)))),
        depths(rows.spread(judged).map(|judged| judged.depth_lost)),
    ];
    if let Some(moves) = &rows.moves {
        let is_played = placed().zip(moves).map(|(placed, &legal)| Some(placed.played == Some(legal)));
        arrays.push(Arc::new(BooleanArray::from_iter(is_played)));
    }
    arrays
}
