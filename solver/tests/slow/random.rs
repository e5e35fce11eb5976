//! Random boards, men and positions.

use std::sync::Arc;

use endlore_solver::{Board, Colour, Ending, Piece, Variant};
use rand::{Rng, seq::IndexedRandom};

use super::{Rules, State};

/// An ending of three to five men, on a board small enough for the slow solver. X and Y are random men.
pub fn random_ending(random: &mut impl Rng) -> Ending {
    let (men, most_squares) = *[(3, 80), (4, 25), (4, 25), (5, 12)].choose(random).unwrap();
    let sides = std::iter::repeat_with(|| (random.random_range(3..=12), random.random_range(3..=12)));
    let (files, ranks) = { sides }.find(|(files, ranks)| files * ranks <= most_squares).unwrap();
    let mut variant = Variant::new(Board::new(files, ranks).unwrap());
    for letter in ['X', 'Y'] {
        let atom = |_| {
            let leap = format!("({},{})", random.random_range(1..=3), random.random_range(0..=2));
            leap.repeat(if random.random_bool(0.3) { 2 } else { 1 })
        };
        let atoms: Vec<String> = (0..3).map(atom).collect();
        variant.declare(&format!("{letter}={}", atoms[..random.random_range(1..=3)].join("+"))).unwrap();
    }
    variant.set_promotions(["X", "R", "QY", "XN"].choose(random).unwrap()).unwrap();
    variant.set_double_step(ranks >= 5 && random.random_bool(0.8)).unwrap();
    let man = |_| Piece {
        colour: *Colour::BOTH.choose(random).unwrap(),
        letter: char::from(*b"XXXYYPPPPQRBNACM".choose(random).unwrap()),
    };
    let kings = Colour::BOTH.map(|colour| Piece { colour, letter: 'K' });
    Ending::new(Arc::new(variant), (2..men).map(man).chain(kings)).unwrap()
}

/// A legal position of an ending. If a double step can be played in the one first drawn, it is.
pub fn random_state(random: &mut impl Rng, rules: &Rules, ending: &Ending) -> State {
    loop {
        let turn = *Colour::BOTH.choose(random).unwrap();
        let place = |&piece: &Piece| rules.unit(piece, random.random_range(0..ending.board().squares()));
        let state = State::new(ending.men().iter().map(place), turn);
        if rules.is_legal(&state) {
            let mut successors = rules.moves(&state).into_iter().map(|action| state.after(action));
            return successors.find(|after| after.stepped.is_some()).unwrap_or(state);
        }
    }
}
