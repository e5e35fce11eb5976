//! The kernel over values, over sets, and move by move must all agree.

use endlore_solver::{Colour, Field, Space, Step};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::ending;

#[test]
fn a_step_back_takes_the_best_of_the_legal_moves() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let cases = [
        ("KQvKR", "8x8"),
        ("KBNvK", "8x8"),
        ("KPvKP", "8x8"),
        ("KMvKN", "9x8"),
        ("KRRvKB", "5x5"),
        ("KPPvKP", "3x6"),
        ("KvK", "8x8"),
    ];
    for (name, board) in cases {
        let space = Space::new(&ending(name, board));
        let squares = space.board().squares();
        for side in Colour::BOTH {
            let mut values = Field::<u16>::new(&space);
            values.iter_mut().for_each(|value| *value = random.random());
            let mut values = space.symmetrised(&values);
            values.paint(space.legal(!side), |value, legal| if legal { value } else { 0 });
            let step = Step::new(&space, side);
            let best = step.back(&values);

            let high = |value| value > 60_000;
            let [mut by_sets, mut by_values] = [step.back(&values.select(&space, high)), best.select(&space, high)];
            by_sets.keep(space.legal(side));
            by_values.keep(space.legal(side));
            assert!(by_sets == by_values, "{name}");

            let legal: Vec<_> = space.legal(side).members().collect();
            for _ in 0..1500 {
                let (cell, lane) = legal[random.random_range(0..legal.len())];
                let value = |(cell, lane): (usize, usize)| values[cell * squares + lane];
                assert_eq!(
                    space.successors(side, cell, lane).into_iter().map(value).max().unwrap_or(0),
                    best[cell * squares + lane]
                );
                // A position drops an en passant right that it cannot use, so it may name another row than the kernel.
                if !space.ending().has_pawns() {
                    let position = space.position(cell, lane, side).unwrap();
                    let after = position.moves().into_iter().filter_map(|played| space.place(&position.play(played)));
                    assert_eq!(after.map(value).max().unwrap_or(0), best[cell * squares + lane], "{position}");
                }
            }
        }
    }
}
