//! How far every position is from some goals, and the lines of play that lead there.

use endlore_solver::{Bits, Colour, Field, Set, Space, Step};
use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{terms::Terms, vocabulary::Spot};
use crate::{
    Context, Result,
    strategy::{self, Confines},
};

/// The moves that White needs to force one of some goals, or the end of the game, without giving up the win.
pub(super) struct Distances<'a> {
    space: &'a Space,
    /// For each side to move, the complement of each distance, so that in a fresh field no goal can be forced.
    nearness: [Field<u16>; 2],
    pub counts: strategy::Distances,
}

impl<'a> Distances<'a> {
    pub fn new(context: &'a Context, terms: &Terms, goals: &Set) -> Result<Self> {
        let space = context.space();
        let mut nearness = [Field::new(space), Field::new(space)];
        let counts = strategy::Distances::confined(
            context,
            Colour::White,
            Some(goals),
            terms.confines(),
            |turn, moves, forced| {
                forced.stamp(space, &mut nearness[turn.index()], !(moves as u16));
            },
        )?;
        Ok(Distances { space, nearness, counts })
    }

    #[inline]
    pub fn of(&self, turn: Colour, spot: Spot) -> u16 {
        !self.nearness[turn.index()][spot.cell * self.space.board().squares() + spot.lane]
    }

    /// For each of some distances, so many random positions at it with White to move, perhaps some twice. They are
    /// among some starts, if those are given.
    pub fn sample_levels(
        &self,
        starts: Option<&Set>,
        wanted: impl Iterator<Item = (u32, usize)>,
        random: &mut ChaCha8Rng,
    ) -> Vec<Spot> {
        let nearness = &self.nearness[Colour::White.index()][..];
        let squares = self.space.board().squares();
        let reached = || {
            let indices: Box<dyn Iterator<Item = usize>> = match starts {
                Some(starts) => Box::new(starts.members().map(|(cell, lane)| cell * squares + lane)),
                None => Box::new(nearness.iter().enumerate().filter(|(_, near)| **near > 0).map(|(index, _)| index)),
            };
            indices.map(|index| (index, usize::from(!nearness[index])))
        };
        let mut levels = vec![Level::default(); self.counts.furthest() as usize + 1];
        reached().for_each(|(_, moves)| levels[moves].members += 1);
        for (moves, count) in wanted {
            let level = &mut levels[moves as usize];
            level.picks = picks(level.members, count, random);
        }
        reached().for_each(|(index, moves)| {
            let level = &mut levels[moves];
            while level.picks.pop_if(|pick| *pick == level.passed).is_some() {
                level.spots.push(Spot { cell: index / squares, lane: index % squares });
            }
            level.passed += 1;
        });
        levels.into_iter().flat_map(|level| level.spots).collect()
    }

    /// At random, one of a side's moves that concede at most `slack` moves; none if the game ends.
    pub fn step(&self, turn: Colour, spot: Spot, slack: u16, random: &mut ChaCha8Rng) -> Option<Spot> {
        let best = self.of(turn, spot).checked_sub(u16::from(turn == Colour::White))?;
        let mut next = self.space.successors(turn, spot.cell, spot.lane);
        next.retain(|&(cell, lane)| self.of(!turn, Spot { cell, lane }).abs_diff(best) <= slack);
        next.choose(random).map(|&(cell, lane)| Spot { cell, lane })
    }
}

/// The positions at one distance, while they are being sampled.
#[derive(Clone, Default)]
struct Level {
    members: u64,
    /// The places among them of those that are still to be taken, descending.
    picks: Vec<u64>,
    passed: u64,
    spots: Vec<Spot>,
}

/// So many random places among some members, descending.
fn picks(members: u64, count: usize, random: &mut ChaCha8Rng) -> Vec<u64> {
    let mut picks: Vec<u64> =
        (0..if members == 0 { 0 } else { count }).map(|_| random.random_range(0..members)).collect();
    picks.sort_unstable_by(|a, b| b.cmp(a));
    picks
}

/// What some goals prove within a horizon.
#[derive(Clone)]
pub(super) struct Ground {
    /// Their side, to move, can force one of them, or the end.
    pub won: Set,
    /// The other side, to move, stands in one of them, or cannot keep out of one.
    pub lost: Set,
}

impl Ground {
    pub fn new(context: &Context, terms: &Terms, goals: &Set, horizon: u32) -> Result<Ground> {
        let mut ground = Ground { won: Set::new(context.space()), lost: Set::new(context.space()) };
        let confines = Confines { limit: horizon, starts: None, ..terms.confines() };
        strategy::Distances::confined(context, terms.side, Some(goals), confines, |turn, _, forced| {
            forced.toggle(if turn == terms.side { &mut ground.won } else { &mut ground.lost });
        })?;
        Ok(ground)
    }

    /// The safe positions that the next goal must leave out: those that are not proved, and that White might head for.
    ///
    /// He will not head for one if every move to it is made from a position in which he has something better. Pieces
    /// move the same way backwards, so without pawns one step of the kernel finds where the other positions lead.
    pub fn hazards(&self, space: &Space, safe: &Set) -> Set {
        let mut hazards = safe.without(&self.lost);
        if !space.ending().side(Colour::White).any(|piece| piece.is_pawn()) {
            hazards.keep(&Step::new(space, Colour::White).back(&space.legal(Colour::White).without(&self.won)));
        }
        hazards
    }
}

/// So many random members of a set, perhaps some twice.
pub(super) fn sample(space: &Space, set: &Set, count: usize, random: &mut ChaCha8Rng) -> Vec<Spot> {
    let members: u64 = set.words().map(|(_, bits)| u64::from(bits.count_ones())).sum();
    let mut picks = picks(members, count, random);
    let words = space.board().words();
    let mut spots = Vec::new();
    let mut passed = 0;
    for (word, bits) in set.words() {
        while let Some(pick) = picks.pop_if(|pick| *pick < passed + u64::from(bits.count_ones())) {
            let bit = Bits([bits]).squares().nth((pick - passed) as usize).expect("a member");
            spots.push(Spot { cell: word / words, lane: word % words * 64 + bit });
        }
        passed += u64::from(bits.count_ones());
    }
    spots
}
