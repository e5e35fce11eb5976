//! The moves that people made in won positions, each with what else would have won.

use rayon::prelude::*;

use crate::{
    Result,
    mining::{Context, dataset::Occurrence},
    solver::{Colour, Metric, Move, Position, Symmetry},
};

/// One move of the winning side.
pub(super) struct RealMove {
    /// Where it stands in its file.
    pub source: Occurrence,
    pub game: usize,
    /// With White to move, as for all the moves here.
    pub position: Position,
    pub played: Move,
    /// By `dtc`.
    pub depth: u32,
    pub winning: Vec<WinningMove>,
}

#[derive(Clone, Copy)]
pub(super) struct WinningMove {
    pub played: Move,
    pub depth_lost: u32,
}

impl RealMove {
    /// Keeps the moves that were made with White's men of the ending, in either colour, when those could win.
    pub fn among(context: &Context, found: Vec<Occurrence>) -> Result<Vec<RealMove>> {
        let judged: Result<Vec<_>> = found.into_par_iter().map(|source| RealMove::new(context, source)).collect();
        Ok(judged?.into_iter().flatten().collect())
    }

    fn new(context: &Context, source: Occurrence) -> Result<Option<RealMove>> {
        let Some((game, played)) = source.game.zip(source.played) else { return Ok(None) };
        let is_white = source.position.turn() == Colour::White;
        let position = if is_white { source.position.clone() } else { source.position.swapped() };
        if !position.men().iter().map(|(piece, _)| piece).eq(context.ending().men()) {
            return Ok(None);
        }
        let probe = context.tables().probe(&position, Metric::Dtc.into())?;
        let Some(depth) = probe.value.depth().filter(|_| probe.value.is_win()) else { return Ok(None) };
        let least = probe.moves[0].depth.unwrap_or(0);
        let mut winning = Vec::new();
        for probed in probe.moves.iter().filter(|probed| probed.value.is_win()) {
            winning.push(WinningMove { played: probed.played, depth_lost: probed.depth.unwrap_or(0) - least });
        }
        let played = exchanged(&source, played);
        Ok(Some(RealMove { source, game, position, played, depth, winning }))
    }

    /// One of the position's moves, as it would be made in the game.
    pub fn in_game(&self, played: Move) -> Move {
        exchanged(&self.source, played)
    }

    /// The moves that are optimal by `dtc`.
    pub fn optimal(&self) -> Vec<Move> {
        self.losing(0)
    }

    /// The winning moves that lose just as much depth as the one played, itself included. There are none if it does
    /// not win.
    pub fn equals(&self) -> Vec<Move> {
        let played = self.winning.iter().find(|winning| winning.played == self.played);
        played.map_or(Vec::new(), |played| self.losing(played.depth_lost))
    }

    fn losing(&self, depth_lost: u32) -> Vec<Move> {
        self.winning.iter().filter(|winning| winning.depth_lost == depth_lost).map(|winning| winning.played).collect()
    }
}

/// Takes a move between the game's colours and the ending's, either way.
fn exchanged(source: &Occurrence, played: Move) -> Move {
    match source.position.turn() {
        Colour::White => played,
        Colour::Black => played.image(source.position.board(), Symmetry::FLIP_RANKS),
    }
}
