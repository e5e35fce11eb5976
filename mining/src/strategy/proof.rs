//! Proves a strategy on every won position, against every defence, and measures it against the shortest path.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Field, Metric, Move, Position, Value};
use rayon::prelude::*;

use super::{Counterexample, Player, Policy, Reach};
use crate::{Context, Result};

/// What a strategy achieves. Counts are of positions with White to move, over the full board.
pub struct Proof {
    /// The positions that White wins.
    pub won: u64,
    /// Those that the strategy wins against every defence.
    pub proved: u64,
    /// Those that the same horizon proves with no goals.
    pub proved_by_search: u64,
    /// Whether it reads nothing of the ending's own table.
    pub oracle_free: bool,
    /// Whether it has no goals.
    pub search_only: bool,
    /// The most moves of its own that it looks ahead.
    pub horizon: u32,
    /// The largest n in a `safe(n)`.
    pub guard: u32,
    /// Its size.
    pub size: usize,
    /// The proved positions by the length of their longest game, in White's moves to mate or conversion.
    pub games: BTreeMap<u32, u64>,
    /// The won positions by the length of the shortest path.
    pub shortest_games: BTreeMap<u32, u64>,
    /// The mean of optimal / played over the won positions, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the proved positions.
    pub roycroft_ratio: f64,
    /// A game that it does not win, if there is one.
    pub counterexample: Option<Counterexample>,
    /// Each position's game length, or 0 if it is not proved.
    lengths: Field<u16>,
}

/// The mean of a histogram, or 0 if it is empty.
fn mean(games: &BTreeMap<u32, u64>) -> f64 {
    let total = games.iter().fold(0.0, |total, (&length, &count)| total + f64::from(length) * count as f64);
    total / games.values().sum::<u64>().max(1) as f64
}

impl Proof {
    /// Whether every won position is proved.
    pub fn is_complete(&self) -> bool {
        self.proved == self.won
    }

    /// The longest game from a proved position.
    pub fn longest_game(&self) -> u32 {
        self.games.keys().last().copied().unwrap_or(0)
    }

    /// The mean, over the proved positions, of the longest game.
    pub fn mean_game(&self) -> f64 {
        mean(&self.games)
    }

    /// The longest and the mean game of shortest-path play.
    pub fn shortest_path(&self) -> (u32, f64) {
        (self.shortest_games.keys().last().copied().unwrap_or(0), mean(&self.shortest_games))
    }

    /// The length of the game from a position with White to move, if it is proved.
    pub fn length(&self, context: &Context, position: &Position) -> Option<u32> {
        let (cell, lane) = context.space().place(position)?;
        Some(self.lengths[cell * context.space().board().squares() + lane].into()).filter(|&length| length > 0)
    }
}

impl Player<'_> {
    /// Plays every won position out against every defence. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        let (context, strategy) = (self.context, &self.strategy);
        let space = context.space();
        context.report("proving the strategy: choosing every move");
        let mut lengths = Field::new(space);
        Policy::new(context, &self.ranking)?.play_out(context, |length, proved| {
            context.report(&format!("proving the strategy: games of {length} moves"));
            proved.stamp(space, &mut lengths, length.min(u16::MAX.into()) as u16);
        })?;
        let values = context.tables().table(context.ending(), Metric::Dtc.into())?.load(Colour::White)?;
        let pairs = tally(context, &values, &lengths);
        let (mut games, mut shortest_games) = (BTreeMap::new(), BTreeMap::new());
        let (mut efficiency, mut optimal, mut played) = (0.0, 0.0, 0.0f64);
        for (&(depth, length), &count) in &pairs {
            *shortest_games.entry(depth).or_default() += count;
            if length > 0 {
                *games.entry(length).or_default() += count;
                efficiency += count as f64 * f64::from(depth) / f64::from(length);
                optimal += count as f64 * f64::from(depth);
                played += count as f64 * f64::from(length);
            }
        }
        let won = shortest_games.values().sum::<u64>();
        let mut proof = Proof {
            won,
            proved: games.values().sum(),
            proved_by_search: Reach::of(context, None, strategy.horizon, |_, _, _| {})?.within(strategy.horizon),
            oracle_free: self.program.is_oracle_free(),
            search_only: strategy.goals.is_empty(),
            horizon: strategy.horizon,
            guard: self.program.guard.unwrap_or(0),
            size: strategy.size(context.scope()),
            games,
            shortest_games,
            path_efficiency: if won == 0 { 1.0 } else { efficiency / won as f64 },
            roycroft_ratio: if won == 0 { 1.0 } else { optimal / played.max(1.0) },
            counterexample: None,
            lengths,
        };
        // The shallowest failure is the easiest to understand.
        if let Some(&(depth, _)) = pairs.keys().find(|pair| pair.1 == 0) {
            let failing = |place: usize| {
                proof.lengths[place] == 0
                    && Value(values[place]).is_win()
                    && Value(values[place]).depth() == Some(depth)
            };
            let (place, squares) = (
                (0..values.len()).into_par_iter().find_first(|&place| failing(place)).unwrap_or(0),
                space.board().squares(),
            );
            proof.counterexample =
                Some(self.refute(&proof, space.position(place / squares, place % squares, Colour::White)?)?);
        }
        Ok(proof)
    }

    /// The game from a proved position against the defence that lasts longest, to mate or conversion.
    pub fn longest_game(&self, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
        let (mut position, mut line) = (start.clone(), Vec::new());
        while proof.length(self.context, &position).is_some()
            && let Some(choice) = self.choose(&position)?
        {
            line.push(choice.played);
            position = position.play(choice.played);
            let lasting = |reply: &Move| proof.length(self.context, &position.play(*reply));
            let Some(reply) =
                position.moves().into_iter().rev().max_by_key(lasting).filter(|_| !choice.played.converts())
            else {
                break;
            };
            line.push(reply);
            position = position.play(reply);
        }
        Ok(line)
    }
}

/// The won positions by their depth and the length of their game.
fn tally(context: &Context, values: &Field<u16>, lengths: &Field<u16>) -> BTreeMap<(u32, u32), u64> {
    let space = context.space();
    let add_row = |mut counts: Vec<Vec<u64>>, row: usize| {
        let weight = space.row_weight(row);
        for (&value, &length) in
            values.row(row).iter().zip(lengths.row(row)).filter(|(value, _)| Value(**value).is_win())
        {
            let (depth, length) = (Value(value).depth().unwrap_or(0) as usize, usize::from(length));
            counts.resize(counts.len().max(depth + 1), Vec::new());
            let counts = &mut counts[depth];
            counts.resize(counts.len().max(length + 1), 0);
            counts[length] += weight;
        }
        counts
    };
    let mut pairs = BTreeMap::new();
    for part in (0..space.diagram_rows()).into_par_iter().with_min_len(64).fold(Vec::new, add_row).collect::<Vec<_>>() {
        for (depth, counts) in (0..).zip(part) {
            (0..)
                .zip(counts)
                .filter(|entry| entry.1 > 0)
                .for_each(|(length, count)| *pairs.entry((depth, length)).or_default() += count);
        }
    }
    pairs.values_mut().for_each(|count| *count /= space.copies());
    pairs
}
