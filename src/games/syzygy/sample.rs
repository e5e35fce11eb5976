//! Draws positions from endings that are too large for our own tables.

use std::{collections::HashSet, sync::Arc};

use endlore_solver::{Board, Colour, Piece, Position, Symmetry, Value, Variant, excerpt};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Syzygy;
use crate::{Error, Result};

const MOST_MEN: usize = 7;
/// After so many draws with no new class, an ending is taken to have no more.
const MOST_IDLE_DRAWS: usize = 100_000;

impl Syzygy {
    /// So many symmetry classes of an ending of up to seven men, drawn uniformly.
    pub fn sample(
        &self,
        name: &str,
        turn: Option<Colour>,
        classes: usize,
        seed: u64,
    ) -> Result<Vec<(Position, Value)>> {
        let men = men_of(name)?;
        let group = Symmetry::group(Board::STANDARD, men.iter().any(|man| man.is_pawn()));
        let variant = Arc::new(Variant::default());
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut seen = HashSet::new();
        let mut rows = Vec::new();
        let mut idle_draws = 0;
        while rows.len() < classes {
            idle_draws += 1;
            if idle_draws > MOST_IDLE_DRAWS {
                let found = rows.len();
                return Err(Error::Input(format!(
                    "{name} has about {found} classes, too few for a sample of {classes}"
                )));
            }
            let turn = turn.unwrap_or(Colour::BOTH[random.random_range(0..2)]);
            let placed = men.iter().map(|&piece| (piece, random.random_range(0..64)));
            let Ok(position) = Position::new(variant.clone(), placed, turn) else { continue };
            // Each class has one canonical position, so all classes are as likely.
            if position.orientation(group) == Symmetry::IDENTITY && seen.insert((position.squares(), turn)) {
                let Some((value, _)) = self.value(&position)? else {
                    return Err(Error::Input(format!(
                        "the Syzygy files lack {name}, or an ending that it converts to"
                    )));
                };
                rows.push((position, value));
                idle_draws = 0;
            }
        }
        Ok(rows)
    }
}

fn men_of(name: &str) -> Result<Vec<Piece>> {
    let letters = name.to_uppercase().replace(|c: char| !"KQRBNP".contains(c), "");
    let kings: Vec<usize> = letters.match_indices('K').map(|(place, _)| place).collect();
    match kings[..] {
        [0, black] if letters.len() <= MOST_MEN => {
            let colour = |place| if place < black { Colour::White } else { Colour::Black };
            Ok(letters.char_indices().map(|(place, letter)| Piece { colour: colour(place), letter }).collect())
        }
        _ => Err(Error::Input(format!(
            "`{}` is not an ending of up to seven orthodox men, such as KRBvKNN",
            excerpt(name)
        ))),
    }
}
