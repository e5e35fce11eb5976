//! The positions in which a player and the shortest path share no move. Only there must a person side with one.

use serde::Serialize;

use super::{
    agreement::{Agreement, Verdict, lead},
    real_moves::RealMove,
};
use crate::{analysis::comparison::Estimate, games::notation::san, solver::Move};

/// The real moves from positions in which a player has a move, and none that it allows is optimal by `dtc`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parted {
    /// Judged by the player.
    #[serde(flatten)]
    pub player: Agreement,
    /// Judged by the shortest path.
    pub shortest: Agreement,
    /// How much further above chance the player is.
    pub lead: Option<Estimate>,
    /// Each of them, in the file's order.
    pub positions: Vec<Parting>,
}

/// One such position, in its game's colours. Moves are in SAN.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parting {
    /// The game's number in its file, from 1.
    pub game: usize,
    /// The position.
    pub fen: String,
    /// Its depth.
    pub depth: u32,
    /// The move that was made.
    pub played: String,
    /// The player's allowed moves.
    pub allowed: Vec<String>,
    /// The shortest path's.
    pub optimal: Vec<String>,
}

impl Parted {
    pub(super) fn new(moves: &[RealMove], allowed: &[Vec<Move>]) -> Parted {
        let mut by_player = Vec::new();
        let mut by_shortest = Vec::new();
        let mut positions = Vec::new();
        for (real, allowed) in moves.iter().zip(allowed) {
            let optimal = real.optimal();
            if !allowed.is_empty() && !allowed.iter().any(|allowed| optimal.contains(allowed)) {
                by_player.push(Verdict::new(real, allowed));
                by_shortest.push(Verdict::new(real, &optimal));
                positions.push(Parting::new(real, allowed, &optimal));
            }
        }
        Parted {
            player: Agreement::of(&by_player),
            shortest: Agreement::of(&by_shortest),
            lead: lead(&by_player, &by_shortest),
            positions,
        }
    }
}

impl Parting {
    fn new(real: &RealMove, allowed: &[Move], optimal: &[Move]) -> Parting {
        let written = |&played: &Move| san(&real.source.position, real.in_game(played));
        Parting {
            game: real.game,
            fen: real.source.position.to_string(),
            depth: real.depth,
            played: written(&real.played),
            allowed: allowed.iter().map(written).collect(),
            optimal: optimal.iter().map(written).collect(),
        }
    }
}
