//! Counts over a whole table: results, depths, the longest wins and the mutual zugzwangs.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::{Source, Table};
use crate::{
    Bits, Colour, Outcome, Position, Result, Space, Value,
    vector::{pack, vectorised},
};

/// The figures for one side to move. Counts cover the full board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SideStats {
    /// Legal positions.
    pub legal: u64,
    /// Those that it wins.
    pub win: u64,
    /// Those that are drawn.
    pub draw: u64,
    /// Those that it loses.
    pub loss: u64,
    /// The greatest depth of a win, in moves.
    pub longest_win: Option<u32>,
    /// The most plies that a win takes.
    pub longest_win_plies: Option<u32>,
    /// The most plies that a loss takes.
    pub longest_loss_plies: Option<u32>,
    /// Wins by their depth in moves.
    pub wins_by_depth: BTreeMap<u32, u64>,
    /// Losses by their depth in moves.
    pub losses_by_depth: BTreeMap<u32, u64>,
    /// The first [`Stats::EXAMPLES`] symmetry classes of the longest wins.
    pub longest_wins: Vec<Position>,
}

/// A diagram in which each side does worse for having the move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zugzwang {
    /// The diagram, with White to move.
    pub position: Position,
    /// The result for the side to move: White's, then Black's.
    pub outcomes: [Outcome; 2],
}

impl Zugzwang {
    /// Whether whoever moves loses.
    pub fn is_full_point(&self) -> bool {
        self.outcomes == [Outcome::Loss; 2]
    }
}

/// A table's figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stats {
    sides: [SideStats; 2],
    /// One for each symmetry class, and for each pair of colourings where the sides have the same men.
    pub zugzwangs: Vec<Zugzwang>,
}

impl Stats {
    /// The most longest wins that are listed.
    pub const EXAMPLES: usize = 100;

    /// The figures with a side to move.
    pub fn side(&self, turn: Colour) -> &SideStats {
        &self.sides[turn.index()]
    }
}

/// A diagram's cell and lane.
type Place = (usize, usize);

#[derive(Default)]
struct Tally {
    counts: [BTreeMap<Value, u64>; 2],
    longest: [(u32, Vec<Place>); 2],
    zugzwangs: Vec<(Place, [Value; 2])>,
}

impl Tally {
    fn of(space: &Space, first: usize, values: &[Vec<u16>; 2]) -> Tally {
        let (row_len, squares) = (space.row_len::<u16>(), space.board().squares());
        let canonical = space.canonical();
        let mut tally = Tally::default();
        let mut bits = vec![0; space.row_len::<u64>()];
        // The canonical positions of a row whose bits are set, by their places in `values`.
        let chosen = |row: usize, bits: &[u64]| {
            let words = space.board().words();
            let mut places = Vec::new();
            for (word, (bits, canonical)) in bits.iter().zip(canonical.row(first + row)).enumerate() {
                let start = row * row_len + word / words * squares + word % words * 64;
                places.extend(Bits([bits & canonical]).squares().map(|bit| start + bit));
            }
            places
        };
        let place = |at: usize| (first * space.cells() + at / squares, at % squares);
        for (side, values) in values.iter().enumerate() {
            let mut counts = vec![0u64; 1 << 16];
            for (row, lanes) in values.chunks_exact(row_len).enumerate() {
                let weight = space.row_weight(first + row);
                let draws = vectorised(|| lanes.iter().map(|&lane| u32::from(lane == Value::DRAW.0)).sum::<u32>());
                counts[usize::from(Value::DRAW.0)] += u64::from(draws) * weight;
                for cell in lanes.chunks(64).filter(|cell| cell.iter().fold(0, |all, lane| all | lane << 1) != 0) {
                    cell.iter().filter(|&&lane| lane << 1 != 0).for_each(|&lane| counts[usize::from(lane)] += weight);
                }
            }
            tally.counts[side] = (0..=u16::MAX).map(Value).zip(counts).filter(|entry| entry.1 > 0).collect();
            let Some(depth) = tally.counts[side].keys().find(|value| value.is_win()).and_then(|value| value.depth())
            else {
                continue;
            };
            let (longest, places) = &mut tally.longest[side];
            *longest = depth;
            for (row, lanes) in values.chunks_exact(row_len).enumerate() {
                let deepest = |lane| Value(lane).is_win() && Value(lane) <= Value::win(2 * depth - 1);
                if places.len() < Stats::EXAMPLES {
                    vectorised(|| pack(squares, lanes, &mut bits, deepest));
                    places.extend(chosen(row, &bits).into_iter().map(place));
                }
            }
        }
        let mut other = bits.clone();
        for (row, (white, black)) in values[0].chunks_exact(row_len).zip(values[1].chunks_exact(row_len)).enumerate() {
            let unwon = |lane: u16| lane.wrapping_sub(1) < Value::DRAW.0;
            let mut suspects = vec![0; bits.len()];
            for (loser, partner) in [(white, black), (black, white)] {
                vectorised(|| pack(squares, loser, &mut bits, |lane| Value(lane).is_loss()));
                vectorised(|| pack(squares, partner, &mut other, unwon));
                (0..bits.len()).for_each(|word| suspects[word] |= bits[word] & other[word]);
            }
            let found = chosen(row, &suspects).into_iter();
            tally.zugzwangs.extend(found.map(|at| (place(at), [Value(values[0][at]), Value(values[1][at])])));
        }
        tally
    }

    fn merged(mut self, other: Tally) -> Tally {
        for (side, (counts, longest)) in other.counts.into_iter().zip(other.longest).enumerate() {
            counts.into_iter().for_each(|(value, count)| *self.counts[side].entry(value).or_default() += count);
            match longest.0.cmp(&self.longest[side].0) {
                std::cmp::Ordering::Greater => self.longest[side] = longest,
                std::cmp::Ordering::Equal => self.longest[side].1.extend(longest.1),
                std::cmp::Ordering::Less => {}
            }
            self.longest[side].1.truncate(Stats::EXAMPLES);
        }
        self.zugzwangs.extend(other.zugzwangs);
        self
    }
}

impl Table {
    /// Reads the whole table and counts it.
    pub fn stats(&self) -> Result<Stats> {
        let canonical = |position: &Position| position.image(position.orientation(self.ending().group()));
        if let Source::View { stored, swapped: true, .. } = &self.source {
            let Stats { mut sides, mut zugzwangs } = stored.stats()?;
            sides.reverse();
            sides.iter_mut().flat_map(|side| &mut side.longest_wins).for_each(|win| *win = canonical(&win.swapped()));
            for zugzwang in &mut zugzwangs {
                zugzwang.position = canonical(&swapped_diagram(&zugzwang.position)?);
                zugzwang.outcomes.reverse();
            }
            return Ok(Stats { sides, zugzwangs });
        }
        let space = self.space();
        space.canonical();
        let rows = 8 * self.block_rows();
        let tally = |part: usize| -> Result<Tally> {
            let length = rows.min(space.diagram_rows() - part * rows) * space.row_len::<u16>();
            let mut values = [vec![0; length], vec![0; length]];
            for turn in Colour::BOTH {
                self.read(turn, part * rows, &mut values[turn.index()])?;
            }
            Ok(Tally::of(space, part * rows, &values))
        };
        let parts = (0..space.diagram_rows().div_ceil(rows)).into_par_iter();
        let tally = parts.map(tally).try_reduce(Tally::default, |one, other| Ok(one.merged(other)))?;

        let mut sides: [SideStats; 2] = Default::default();
        for (turn, side) in Colour::BOTH.into_iter().zip(&mut sides) {
            for (&value, count) in &tally.counts[turn.index()] {
                side.add(value, count / space.copies());
            }
            let places = tally.longest[turn.index()].1.iter().take(Stats::EXAMPLES);
            side.longest_wins = places.map(|&(cell, lane)| space.position(cell, lane, turn)).collect::<Result<_>>()?;
        }
        let alike = *self.ending() == self.ending().swapped();
        let (mut zugzwangs, mut seen) = (Vec::new(), HashSet::new());
        for ((cell, lane), values) in tally.zugzwangs {
            let position = space.position(cell, lane, Colour::White)?;
            if !alike || !seen.contains(&canonical(&swapped_diagram(&position)?).squares()) {
                seen.insert(position.squares());
                zugzwangs.push(Zugzwang {
                    position,
                    outcomes: values.map(|value| value.outcome().unwrap_or(Outcome::Draw)),
                });
            }
        }
        Ok(Stats { sides, zugzwangs })
    }
}

/// The diagram with its colours exchanged, and White to move.
fn swapped_diagram(position: &Position) -> Result<Position> {
    Position::new(position.variant().clone(), position.swapped().men().iter().copied(), Colour::White)
}

impl SideStats {
    fn add(&mut self, value: Value, count: u64) {
        self.legal += count;
        let Some(depth) = value.depth() else {
            self.draw += count;
            return;
        };
        if value.is_win() {
            self.win += count;
            *self.wins_by_depth.entry(depth).or_default() += count;
            self.longest_win = self.longest_win.max(Some(depth));
            self.longest_win_plies = self.longest_win_plies.max(value.plies());
        } else {
            self.loss += count;
            *self.losses_by_depth.entry(depth).or_default() += count;
            self.longest_loss_plies = self.longest_loss_plies.max(value.plies());
        }
    }
}
