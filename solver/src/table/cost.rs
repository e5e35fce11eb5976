//! About how much memory, time and disk a part takes.

use super::{
    Detail,
    part::{Part, Slicing},
};
use crate::{
    Colour, Ending, Metric, Scoring, Space,
    chess::Slice,
    sets::inner_slot,
    solve::{HELD_BYTES, PAGED_BYTES, Promotions},
};

/// For each byte of a set, on average over the five-man endings. One ending may take a third of that, or twice it.
const SECONDS_FOR_RESULTS: f64 = 5e-8;
const SECONDS_FOR_DEPTHS: f64 = 1.1e-7;
const DISK_FOR_RESULTS: f64 = 0.2;
const DISK_FOR_DEPTHS: f64 = 1.5;

/// What making one part takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub memory: f64,
    /// On one core.
    pub seconds: f64,
    pub disk: f64,
}

impl Cost {
    /// The cost of solving a part in one piece.
    pub fn to_solve(part: &Part) -> Cost {
        let Scoring { metric, rule50 } = part.id.scoring();
        let set = Space::set_bytes(part.ending()) * share_of_rows(part);
        let is_timed = part.needed_detail() == Detail::Depths;
        // Legal and losable positions for both sides, four working sets, the seeds, and an earlier pass's results.
        let seeds = if is_timed { 6.0 } else { 2.0 };
        let has_passes = rule50 || (metric == Metric::Dtz && part.detail == Detail::Depths);
        let earlier = if has_passes {
            4.0
        } else if part.detail == Detail::Results {
            1.0
        } else {
            0.0
        };
        let stepping = set * (8.0 + seeds + earlier) + (8.0 * set).min(HELD_BYTES as f64);
        let paged = Colour::BOTH.map(|mover| paged_bytes(part.ending(), mover, if is_timed { 16.0 } else { 3.0 }, set));
        let seeding = set * (4.0 + seeds) + paged[0].max(paged[1]);
        let (seconds, disk) = match part.detail {
            Detail::Results => (SECONDS_FOR_RESULTS, DISK_FOR_RESULTS),
            Detail::Depths if is_timed => (3.0 * SECONDS_FOR_DEPTHS, 3.0 * DISK_FOR_DEPTHS),
            Detail::Depths => (SECONDS_FOR_DEPTHS, DISK_FOR_DEPTHS),
        };
        let passes = if has_passes && part.ending().has_pawns() { 2.0 } else { 1.0 };
        let kept = if part.slice.is_some() && !is_timed { Promotions::bytes(part.ending()) } else { 0.0 };
        Cost { memory: stepping.max(seeding) + kept, seconds: set * seconds * passes, disk: set * disk / sharers(part) }
    }

    /// The cost of joining a table's slices. They are removed afterwards, so it keeps no more disk.
    pub fn to_join(part: &Part) -> Cost {
        let set = Space::set_bytes(part.ending());
        Cost { memory: set / 16.0, seconds: set * 1e-9, disk: 0.0 }
    }
}

/// About the most memory that making a part takes, given those that it converts to.
pub(super) fn memory_for(part: &Part, slicing: Slicing) -> f64 {
    let ending = part.ending();
    if part.slice.is_some() || !slicing.applies(ending) {
        return Cost::to_solve(part).memory;
    }
    // The largest slices have a file for each pawn.
    let board = ending.board();
    let pawns = ending.men().iter().filter(|man| man.is_pawn()).enumerate();
    let spread = pawns.map(|(place, pawn)| (pawn.colour, board.files() + place));
    Cost::to_solve(&Part { slice: Some(Slice::of(board, spread)), ..part.clone() }).memory
}

/// The memory for the rows of the endings that a side converts to, which take so many times the bytes of a set.
fn paged_bytes(ending: &Ending, mover: Colour, widening: f64, own_set: f64) -> f64 {
    let targets = ending.conversions(mover);
    let whole = |target: &Ending| widening * Space::set_bytes(target);
    let all: f64 = targets.iter().map(whole).sum();
    let swapped: f64 = targets.iter().filter(|target| !target.is_stored()).map(whole).sum();
    // One square of White's king is in use at a time.
    swapped + all.min(all / 8.0 + own_set.max(PAGED_BYTES as f64))
}

/// About what share of its ending's rows a part has.
fn share_of_rows(part: &Part) -> f64 {
    let Some(slice) = part.slice else { return 1.0 };
    let board = part.ending().board();
    let open = (board.squares() - 2 * board.files()) as f64;
    let mut placements = 1.0;
    for colour in Colour::BOTH {
        let pawns = slice.pawns().filter(|&(_, own)| own == colour).count();
        placements *= (0..pawns).map(|placed| (open - placed as f64) / (placed + 1) as f64).product::<f64>();
    }
    let mut own = 2.0;
    let mut below = Vec::new();
    for (file, _) in slice.pawns() {
        let stacked = below.iter().filter(|&&other| other == file).count();
        own *= (board.ranks() - 2).saturating_sub(stacked) as f64 / (stacked + 1) as f64;
        below.push(file);
    }
    (own / placements * sharers(part)).min(1.0)
}

/// About how many slices have cells in each of a part's rows.
fn sharers(part: &Part) -> f64 {
    let has_inner_pawn = inner_slot(part.ending()).is_some_and(|slot| part.ending().men()[slot].is_pawn());
    if has_inner_pawn && part.slice.is_some() { part.ending().board().files() as f64 } else { 1.0 }
}
