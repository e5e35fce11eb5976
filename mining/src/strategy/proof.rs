//! Proves a strategy on every won position, against every defence, and measures it against the shortest path.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Field, Metric, Move, Position, Set, Value};
use rayon::prelude::*;

use super::{
    Agent, Blame, Counterexample, Policy, Reach,
    choices::{STUCK, THROWN},
};
use crate::{Context, Result, moves::Oracle};

/// What a strategy achieves. Counts are of positions with its side to move, over the full board.
pub struct Proof {
    /// The side that it plays. For Black, "wins" means "does not lose", and there are no game lengths.
    pub side: Colour,
    /// Whether it is proved from a stated start set rather than from everywhere.
    pub from_start: bool,
    /// The ways in which it fails, costliest first.
    pub faults: Vec<Blame>,
    /// The statements at fault in the counterexample.
    pub rules_at_fault: Vec<String>,
    /// The positions that White wins; for a defender, those that are drawn.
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

impl Agent<'_> {
    /// The positions in which its side can get what it wants, and those of them that it is proved from.
    pub(super) fn duties(&self) -> Result<(Set, Set)> {
        let (context, side, space) = (self.context, self.plan.side, self.context.space());
        let values = context.values(0, Metric::Dtc.into(), side)?;
        let least = Value::DRAW.0 + u16::from(side == Colour::White);
        let mut possible = values.select(space, |value| value >= least);
        let mut start =
            if side == Colour::White { possible.clone() } else { values.select(space, |value| value == least) };
        if let Some(condition) = &self.plan.start {
            start.keep(&context.select(side, condition)?);
        }
        // No table has the positions with an en passant right, and games pass through them.
        if space.rows() > space.diagram_rows() {
            let oracle = Oracle::new(context, Metric::Dtc.into())?;
            for node in (space.diagram_rows()..space.rows()).flat_map(|row| context.nodes(space.legal(side), row, side))
            {
                possible[node.cell * space.board().words() + node.lane / 64] |=
                    u64::from(oracle.value(node).0 >= least) << (node.lane % 64);
            }
        }
        Ok((possible, start))
    }

    /// Plays every position out against every reply. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        let (context, side, space) = (self.context, self.plan.side, self.context.space());
        let ((possible, start), mut lengths, mut choices) = (self.duties()?, Field::new(space), None);
        if let Some(ranking) = &self.ranking {
            context.report("proving the strategy: choosing every move");
            Policy::new(context, ranking)?.play_out(context, |length, proved| {
                context.report(&format!("proving the strategy: games of {length} moves"));
                proved.stamp(space, &mut lengths, length.min(u16::MAX.into()) as u16);
            })?;
        } else if side == Colour::White {
            lengths = choices.insert(self.choices(&possible)?).clone().play_out(&context.finishes(side)?.losable);
        } else {
            let lost = choices
                .insert(self.choices(&possible)?)
                .clone()
                .forced_to(|edge| [THROWN, STUCK].contains(&edge.to), |_| {});
            lengths.paint(&possible.without(&lost), |_, held| held.into());
        }
        let failing = possible.without(&lengths.select(space, |length| length > 0));
        let (mut games, mut shortest_games) = (BTreeMap::new(), BTreeMap::new());
        let (mut efficiency, mut optimal, mut played) = (0.0, 0.0, 0.0f64);
        for (&(depth, length), &count) in
            &tally(context, &*context.values(0, Metric::Dtc.into(), side)?, &lengths, &start)
        {
            *shortest_games.entry(depth).or_default() += count;
            if length > 0 {
                *games.entry(length).or_default() += count;
                efficiency += count as f64 * f64::from(depth) / f64::from(length);
                optimal += count as f64 * f64::from(depth);
                played += count as f64 * f64::from(length);
            }
        }
        let (won, proved) = (space.count(&start), space.count(&start.without(&failing)));
        let mut proof = Proof {
            side,
            from_start: self.plan.start.is_some(),
            faults: vec![],
            rules_at_fault: vec![],
            won,
            proved,
            proved_by_search: self.proved_by_search(&start)?,
            oracle_free: self.oracle_free,
            search_only: self.plan.is_search_only(),
            horizon: self.horizon,
            guard: self.guard,
            size: self.plan.size(context.scope()),
            games,
            shortest_games,
            path_efficiency: if won == 0 { 1.0 } else { efficiency / won as f64 },
            roycroft_ratio: if won == 0 { 1.0 } else { optimal / played.max(1.0) },
            counterexample: None,
            lengths,
        };
        if proved < won {
            context.report("proving the strategy: finding its faults");
            let (faults, example) =
                self.diagnose(&choices.map_or_else(|| self.choices(&failing), Ok)?, &failing, &start)?;
            (proof.faults, proof.rules_at_fault) = (faults, self.rules_at_fault(&example)?);
            proof.counterexample = Some(example);
        }
        Ok(proof)
    }

    /// The starts from which the game's end can be forced within the horizon.
    fn proved_by_search(&self, start: &Set) -> Result<u64> {
        let (space, side) = (self.context.space(), self.plan.side);
        let mut forced = Set::new(space);
        Reach::for_side(self.context, side, None, self.horizon, |turn, _, frontier| {
            if turn == side {
                frontier.toggle(&mut forced);
            }
        })?;
        forced.keep(start);
        Ok(space.count(&forced))
    }

    /// The game from a proved position against the defence that lasts longest, to mate or conversion.
    pub fn longest_game(&self, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
        let (mut position, mut line) = (start.clone(), Vec::new());
        while proof.side == Colour::White
            && proof.length(self.context, &position).is_some()
            && let Some(choice) = self.decide(&position)?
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
fn tally(context: &Context, values: &Field<u16>, lengths: &Field<u16>, start: &Set) -> BTreeMap<(u32, u32), u64> {
    let space = context.space();
    let add_row = |mut counts: Vec<Vec<u64>>, row: usize| {
        let weight = space.row_weight(row);
        for index in
            context.nodes(start, row, Colour::White).map(|node| node.cell * space.board().squares() + node.lane)
        {
            let Some(depth) = Value(values[index]).depth() else { continue };
            let (depth, length) = (depth as usize, usize::from(lengths[index]));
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
