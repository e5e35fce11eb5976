//! What can be asked in a position, and how hard that is.

use super::Task;
use crate::solver::{Move, Position, Probe, ProbedMove};

/// An exercise has at most so many right moves, and at least as many wrong ones.
pub(super) const MOST_RIGHT: usize = 2;

pub(super) fn moves_lost(probe: &Probe, probed: &ProbedMove) -> u32 {
    probed.value.depth().unwrap_or(0).saturating_sub(probe.value.depth().unwrap_or(0))
}

/// What can be asked in a position, with the moves that answer it, if they are few.
pub(super) fn question(probe: &Probe, least_gap: u32) -> Option<(Task, Vec<Move>)> {
    let keeping: Vec<&ProbedMove> =
        probe.moves.iter().filter(|probed| probed.value.outcome() == probe.value.outcome()).collect();
    let quickest: Vec<&ProbedMove> =
        keeping.iter().copied().filter(|probed| moves_lost(probe, probed) < least_gap).collect();
    let (task, right) = match keeping.len() {
        _ if probe.value.is_loss() => return None,
        ..=MOST_RIGHT if probe.value.is_win() => (Task::Win, keeping),
        ..=MOST_RIGHT => (Task::Draw, keeping),
        _ if probe.value.is_win() && quickest.iter().all(|probed| probed.optimal) => (Task::Quickest, quickest),
        _ => return None,
    };
    let are_few = (1..=MOST_RIGHT).contains(&right.len()) && probe.moves.len() >= right.len() + MOST_RIGHT;
    are_few.then(|| (task, right.iter().map(|probed| probed.played).collect()))
}

/// A deep win or refutation is harder than a shallow one, a quiet move than a check or capture, and many moves than few.
pub(super) fn difficulty(position: &Position, probe: &Probe, right: Move) -> u32 {
    let deepest_loss = probe.moves.iter().filter_map(|probed| probed.value.depth()).max();
    let depth = probe.value.depth().or(deepest_loss).unwrap_or(0);
    let is_quiet = !right.converts() && !position.play(right).in_check();
    4 * depth.min(25) + 6 * u32::from(is_quiet) + probe.moves.len() as u32 / 2
}
