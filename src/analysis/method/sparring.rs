//! Where a strategy's sample games start, and how its opponent plays them.

use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use crate::{
    Result,
    analysis::{judge::Judge, traps},
    mining::strategy::{Agent, Proof},
    solver::{Colour, Metric, Move, Position, Square, Value},
};

/// A defence has no end of its own, so its games stop after so many of its moves.
pub const LONGEST_DEFENCE: usize = 20;
/// The random diagrams that are tried for each start. In some endings hardly any is won.
const DRAWS: usize = 2000;
/// The most positions of a stated start that games are drawn from.
const POOL: usize = 50_000;
/// If search alone settles more than this share of the starts, games from those would show little of the goals.
const MOSTLY_SEARCH: f64 = 0.8;

/// The seeded opponent of a strategy.
pub(super) struct Sparring<'a> {
    pub agent: &'a Agent<'a>,
    pub proof: &'a Proof,
    random: ChaCha8Rng,
    /// Some cells and lanes of the strategy's start, if it states one.
    pool: Option<Vec<(usize, Square)>>,
}

/// Whether games start only from the positions whose finish lies beyond the horizon.
pub(super) fn skips_short_games(proof: &Proof) -> bool {
    let by_search = proof.proved_by_search;
    // Only a list of goals says whether a defence is heading for the finish.
    let can_tell = proof.side == Colour::White || proof.not_plain.is_none();
    can_tell && by_search < proof.proved && by_search as f64 > MOSTLY_SEARCH * proof.proved as f64
}

impl<'a> Sparring<'a> {
    pub fn new(agent: &'a Agent<'a>, proof: &'a Proof, seed: u64) -> Result<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pool = None;
        if proof.from_start {
            pool = Some(agent.starts()?.members().choose_multiple(&mut random, POOL));
        }
        Ok(Sparring { agent, proof, random, pool })
    }

    /// A random position that the proof covers, with every one as likely, unless they are too few to hit on.
    pub fn start(&mut self) -> Result<Option<Position>> {
        for _ in 0..DRAWS {
            if let Some(position) = self.random_position()
                && self.is_worth_playing(&position)?
            {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn random_position(&mut self) -> Option<Position> {
        let context = self.agent.context();
        if let Some(pool) = &self.pool {
            let &(cell, lane) = pool.choose(&mut self.random)?;
            return context.space().position(cell, lane, self.proof.side).ok();
        }
        let ending = context.ending();
        let squares = ending.men().iter().map(|_| self.random.random_range(0..ending.board().squares()));
        Position::of(ending, &Vec::from_iter(squares), self.proof.side).ok()
    }

    fn is_worth_playing(&self, position: &Position) -> Result<bool> {
        let context = self.agent.context();
        let Some(length) = self.proof.length(context, position) else { return Ok(false) };
        let skips = skips_short_games(self.proof);
        if self.proof.side == Colour::White {
            return Ok(!skips || length > self.proof.horizon);
        }
        if position.moves().is_empty() || context.tables().value(position, Metric::Dtc.into())? != Value::DRAW {
            return Ok(false);
        }
        Ok(!skips || self.agent.prospects(position)?.first().is_some_and(|best| best.goal().is_some()))
    }

    /// A position's moves, in a random order.
    pub fn shuffled_moves(&mut self, position: &Position) -> Vec<Move> {
        let mut moves = position.moves();
        moves.shuffle(&mut self.random);
        moves
    }

    /// The opponent's move, given all his moves and the game's earlier positions. A defender lasts as long as he can,
    /// and an attacker sets traps.
    pub fn reply(&mut self, position: &Position, moves: Vec<Move>, earlier: &[Position]) -> Result<Option<Move>> {
        let context = self.agent.context();
        match self.proof.side {
            Colour::White => {
                Ok(moves.into_iter().max_by_key(|&reply| self.proof.length(context, &position.play(reply))))
            }
            Colour::Black => {
                traps::quick_move(Judge::new(context.tables(), Metric::Dtc.into(), None), position, earlier)
            }
        }
    }

    /// Whether a game is over, once the strategy has made so many moves and its opponent has replied.
    pub fn is_over(&self, moves: usize, reply: Option<Move>, next: &Position) -> bool {
        let is_held = self.proof.side == Colour::Black && (moves >= LONGEST_DEFENCE || next.moves().is_empty());
        is_held || reply.is_none_or(Move::converts)
    }
}
