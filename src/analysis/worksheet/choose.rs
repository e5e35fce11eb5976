//! Chooses a sheet's exercises from a larger pool.

use super::Exercise;
use crate::solver::{Position, Symmetry};

/// So many exercises, from the easiest to the hardest and evenly spread between, with no near twins. As far as the pool
/// allows, no kind of idea has more than a third of them.
pub(super) fn graded(mut pool: Vec<Exercise>, count: usize) -> Vec<Exercise> {
    pool.sort_by_key(|exercise| exercise.difficulty);
    let mut chosen: Vec<usize> = Vec::new();
    for step in 0..count {
        let target = step * pool.len().saturating_sub(1) / (count - 1).max(1);
        let is_fresh =
            |&place: &usize| !chosen.iter().any(|&other| are_twins(&pool[place].position, &pool[other].position));
        let is_overused = |place: usize| {
            3 * chosen.iter().filter(|&&other| pool[other].kind() == pool[place].kind()).count() >= count
        };
        let mut places: Vec<usize> = (0..pool.len()).collect();
        places.sort_by_cached_key(|&place| (is_overused(place), place.abs_diff(target)));
        let next = places.into_iter().find(is_fresh);
        chosen.extend(next);
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|place| pool[place].clone()).collect()
}

/// Whether two positions would be solved alike. In some orientation, and perhaps with the colours reversed, they are
/// the same but for one man's square, or for a shift of all the men, or, with four men or more, for one step by each.
fn are_twins(one: &Position, other: &Position) -> bool {
    let other = if one.turn() == other.turn() { other.clone() } else { other.swapped() };
    let pieces = |position: &Position| Vec::from_iter(position.men().iter().map(|&(piece, _)| piece));
    let board = one.board();
    if board != other.board() || pieces(one) != pieces(&other) {
        return false;
    }
    let has_pawns = one.men().iter().any(|(piece, _)| piece.is_pawn());
    Symmetry::group(board, has_pawns).iter().any(|&symmetry| {
        let offset = |(from, to)| {
            [board.file(to) as isize - board.file(from) as isize, board.rank(to) as isize - board.rank(from) as isize]
        };
        let offsets: Vec<[isize; 2]> =
            one.squares().into_iter().zip(other.image(symmetry).squares()).map(offset).collect();
        offsets.iter().filter(|&&offset| offset != [0, 0]).count() <= 1
            || offsets.iter().all(|&offset| offset == offsets[0])
            || (offsets.len() > 3 && offsets.iter().flatten().all(|step| step.abs() <= 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_differ_by_a_mirror_a_shift_or_one_man() {
        let position = |fen| Position::from_fen(&Default::default(), fen).unwrap();
        let first = position("8/8/3k4/8/8/2K5/2P5/8 w");
        let cases = [
            ("8/8/4k3/8/8/5K2/5P2/8 w", true),
            ("5k2/8/8/4K3/4P3/8/8/8 w", true),
            ("7k/8/8/8/8/2K5/2P5/8 w", true),
            ("8/2p5/2k5/8/8/3K4/8/8 b", true),
            ("8/8/3k4/8/8/2K5/2P5/8 b", false),
            ("8/8/3k4/6P1/8/8/8/K7 w", false),
        ];
        for (fen, is_twin) in cases {
            assert_eq!(are_twins(&first, &position(fen)), is_twin, "{fen}");
        }
    }
}
