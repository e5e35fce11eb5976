//! Recovers the exact depths that Syzygy's files round.
//!
//! Most files count in whole moves, so a rounded n stands for n or n + 1 plies. Two things tell which. If only the
//! winner can end the count, a win takes an odd number of plies and a loss an even one. Otherwise the moves do: a win
//! takes n plies only if some move leaves a loss in n - 1, and a loss takes n only if no move leaves more than n - 1.
//! That search follows only the lines that are within a ply of the best, and gives up after a fixed number of probes.

use std::collections::HashMap;

use endlore_solver::RULE50_PLIES;
use shakmaty::{Chess, Color, EnPassantMode, Position as _, zobrist::Zobrist64};
use shakmaty_syzygy::{MaybeRounded, SyzygyError, Tablebase};

type Result<T> = std::result::Result<T, SyzygyError>;

/// The most probes that are spent on one position and its moves.
const MOST_PROBES: usize = 4000;

/// The bounds on the plies to mate, a capture or a pawn move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Distance {
    /// Whether the side to move is the winner.
    pub is_win: bool,
    pub least: u32,
    pub most: u32,
}

impl Distance {
    fn exactly(self, plies: u32) -> Distance {
        Distance { least: plies, most: plies, ..self }
    }

    /// The plies if it is the winner who ends the count, as it usually is.
    pub fn likeliest(self) -> u32 {
        if (self.least % 2 == 1) == self.is_win { self.least } else { self.most }
    }
}

/// Probes files, and remembers what it finds.
pub(super) struct Resolver<'a> {
    files: &'a Tablebase<Chess>,
    known: HashMap<Zobrist64, Option<Distance>>,
    probes_left: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a Tablebase<Chess>) -> Self {
        Resolver { files, known: HashMap::new(), probes_left: MOST_PROBES }
    }

    /// One that does not search, for when only the result matters.
    pub fn hasty(&self) -> Self {
        Resolver { probes_left: 0, ..Resolver::new(self.files) }
    }

    /// None if the position is drawn.
    pub fn distance(&mut self, position: &Chess) -> Result<Option<Distance>> {
        let Some(stored) = self.stored(position)? else { return Ok(None) };
        // Past 100 plies the files may count a later stage's delay too, so no search can settle it.
        if stored.least == stored.most || stored.least > RULE50_PLIES {
            return Ok(Some(stored));
        }
        let settled = self
            .is_within(position, stored.least)?
            .map_or(stored, |is_least| stored.exactly(if is_least { stored.least } else { stored.most }));
        Ok(Some(settled))
    }

    /// What is known without more search.
    fn stored(&mut self, position: &Chess) -> Result<Option<Distance>> {
        if let Some(&known) = self.known.get(&key(position)) {
            return Ok(known);
        }
        self.probes_left = self.probes_left.saturating_sub(1);
        let distance = self.probe(position)?;
        self.known.insert(key(position), distance);
        Ok(distance)
    }

    fn probe(&self, position: &Chess) -> Result<Option<Distance>> {
        if position.is_checkmate() {
            return Ok(Some(Distance { is_win: false, least: 0, most: 0 }));
        }
        let (dtz, is_rounded) = match self.files.probe_dtz(position)? {
            MaybeRounded::Precise(dtz) => (dtz.0, false),
            MaybeRounded::Rounded(dtz) => (dtz.0, true),
        };
        let plies = dtz.unsigned_abs();
        let bounds = Distance { is_win: dtz > 0, least: plies, most: plies + 1 };
        // A loss in 2 is found from the moves, and a precise 1 among them can hide a rounded 1 that stands for 2.
        let is_exact = !is_rounded && dtz != -2;
        let winner = if bounds.is_win { position.turn() } else { !position.turn() };
        Ok(match plies {
            0 => None,
            _ if plies > RULE50_PLIES => Some(bounds),
            // The files never round a result away: what they call a win is one from a fresh clock.
            _ if is_exact || plies == RULE50_PLIES => Some(bounds.exactly(plies)),
            _ if only_winner_ends_count(position, winner) => Some(bounds.exactly(bounds.likeliest())),
            _ => Some(bounds),
        })
    }

    /// Whether a position that is not drawn takes at most so many plies, if that can be found out.
    fn is_within(&mut self, position: &Chess, plies: u32) -> Result<Option<bool>> {
        let Some(distance) = self.stored(position)? else { return Ok(Some(false)) };
        if distance.most <= plies || distance.least > plies {
            return Ok(Some(distance.most <= plies));
        }
        // The winner needs one move that is quick enough, and the loser one that is not.
        let mut answer = Some(!distance.is_win);
        for played in position.legal_moves().into_iter().filter(|played| !played.is_zeroing()) {
            if self.probes_left == 0 {
                return Ok(None);
            }
            let mut next = position.clone();
            next.play_unchecked(played);
            if self.stored(&next)?.is_none_or(|after| after.is_win == distance.is_win) {
                continue;
            }
            match self.is_within(&next, plies - 1)? {
                Some(is_quick) if is_quick == distance.is_win => {
                    answer = Some(is_quick);
                    break;
                }
                Some(_) => {}
                None => answer = None,
            }
        }
        if let Some(is_least) = answer {
            let exact = distance.exactly(if is_least { distance.least } else { distance.most });
            self.known.insert(key(position), Some(exact));
        }
        Ok(answer)
    }
}

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

/// Whether the loser has no pawn to move, and any capture of his would leave the winner too little to mate with.
fn only_winner_ends_count(position: &Chess, winner: Color) -> bool {
    let board = position.board();
    let men = |side| board.by_color(side) & !board.kings();
    let minors = board.bishops() | board.knights();
    let has_two_minors = men(winner).count() == 2 && men(winner).is_subset(minors);
    men(!winner).is_disjoint(board.pawns()) && (men(winner).count() == 1 || (has_two_minors && men(!winner).is_empty()))
}
