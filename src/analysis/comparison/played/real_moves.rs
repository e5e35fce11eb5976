//! The moves that people made in won or drawn positions, each with what else would have kept the result.

use rayon::prelude::*;

use crate::{
    Result,
    analysis::comparison::Ground,
    mining::{Context, dataset::Occurrence},
    solver::{Metric, Move, Position, Symmetry},
};

/// One move of the side that is judged.
pub(super) struct RealMove {
    /// Where it stands in its file.
    pub source: Occurrence,
    pub game: usize,
    /// In the ending's colours, as all the moves here are.
    pub position: Position,
    pub played: Move,
    /// By `dtc`. A draw has 0.
    pub depth: u32,
    pub keeping: Vec<KeepingMove>,
}

#[derive(Clone, Copy)]
pub(super) struct KeepingMove {
    pub played: Move,
    pub depth_lost: u32,
}

impl RealMove {
    /// Keeps the moves that were made with one side's men of the ending, in either colour, when those had the result that
    /// they play for. With a start, a game counts from the first position in which that holds.
    pub fn among(context: &Context, ground: &Ground, found: Vec<Occurrence>) -> Result<Vec<RealMove>> {
        let judged = found.into_par_iter().map(|source| RealMove::new(context, ground, source));
        let mut moves: Vec<RealMove> = judged.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        if let Some(start) = &ground.start {
            let positions: Vec<Position> = moves.iter().map(|real| real.position.clone()).collect();
            let holds = context.for_few_positions(ground.side, [(start, None)])?.positions(&positions)?.swap_remove(0);
            let mut holds = holds.into_iter();
            let mut entered = None;
            moves.retain(|real| {
                if holds.next() != Some(0) {
                    entered = Some(real.game);
                }
                entered == Some(real.game)
            });
        }
        Ok(moves)
    }

    fn new(context: &Context, ground: &Ground, source: Occurrence) -> Result<Option<RealMove>> {
        let Some((game, played)) = source.game.zip(source.played) else { return Ok(None) };
        let is_reversed = source.position.turn() != ground.side;
        let position = if is_reversed { source.position.swapped() } else { source.position.clone() };
        if !position.men().iter().map(|(piece, _)| piece).eq(context.ending().men()) {
            return Ok(None);
        }
        let probe = context.tables().probe(&position, Metric::Dtc.into())?;
        let wanted = Some(ground.outcome());
        if probe.value.outcome() != wanted {
            return Ok(None);
        }
        let least = probe.moves[0].depth.unwrap_or(0);
        let mut keeping = Vec::new();
        for probed in probe.moves.iter().filter(|probed| probed.value.outcome() == wanted) {
            keeping.push(KeepingMove { played: probed.played, depth_lost: probed.depth.unwrap_or(0) - least });
        }
        let mut real = RealMove { source, game, position, played, depth: probe.value.depth().unwrap_or(0), keeping };
        real.played = real.in_game(played);
        Ok(Some(real))
    }

    /// One of the position's moves, as it would be made in the game; or the other way round.
    pub fn in_game(&self, played: Move) -> Move {
        let is_reversed = self.source.position.turn() != self.position.turn();
        if is_reversed { played.image(self.position.board(), Symmetry::FLIP_RANKS) } else { played }
    }

    /// The moves that are optimal by `dtc`.
    pub fn optimal(&self) -> Vec<Move> {
        self.losing(0)
    }

    /// The moves that keep the result and lose just as much depth as the one played, itself included. There are none if it does
    /// not keep it.
    pub fn equals(&self) -> Vec<Move> {
        let played = self.keeping.iter().find(|keeping| keeping.played == self.played);
        played.map_or(Vec::new(), |played| self.losing(played.depth_lost))
    }

    fn losing(&self, depth_lost: u32) -> Vec<Move> {
        self.keeping.iter().filter(|keeping| keeping.depth_lost == depth_lost).map(|keeping| keeping.played).collect()
    }
}
