//! Draws positions from endings that are too large for our own tables.

use std::{collections::HashSet, sync::Arc};

use endlore_solver::{Board, Colour, Piece, Position, Symmetry, Value, Variant, excerpt, require_memory};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Resolver, Syzygy};
use crate::{Error, Result};

const MOST_MEN: usize = 7;
/// About what a row takes while it is drawn and written.
const BYTES_PER_ROW: f64 = 500.0;
/// After so many draws with no new class, an ending is taken to have no more.
const MOST_IDLE_DRAWS: usize = 100_000;

/// Some positions and their values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sample {
    /// In the order that they were drawn.
    pub rows: Vec<(Position, Value)>,
    /// The places of those whose depths the files leave unsettled, from 0.
    pub uncertain: Vec<usize>,
}

impl Syzygy {
    /// So many symmetry classes of an ending of up to seven men, drawn uniformly.
    pub fn sample(
        &self,
        name: &str,
        turn: Option<Colour>,
        classes: usize,
        seed: u64,
    ) -> Result<Vec<(Position, Value)>> {
        Ok(self.sample_with_doubts(name, turn, classes, seed)?.rows)
    }

    /// The same, and which of their values are uncertain.
    pub fn sample_with_doubts(&self, name: &str, turn: Option<Colour>, classes: usize, seed: u64) -> Result<Sample> {
        require_memory(|| format!("a sample of {classes} from Syzygy files"), BYTES_PER_ROW * classes as f64)?;
        let men = men_of(name)?;
        let group = Symmetry::group(Board::STANDARD, men.iter().any(|man| man.is_pawn()));
        let variant = Arc::new(Variant::default());
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut seen = HashSet::new();
        let mut rows = Vec::new();
        let mut uncertain = Vec::new();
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
                let Some(reading) = self.read(&mut Resolver::new(&self.files), &position)? else {
                    return Err(Error::Input(format!(
                        "the Syzygy files lack {name}, or an ending that it converts to"
                    )));
                };
                uncertain.extend(reading.uncertain.then_some(rows.len()));
                rows.push((position, reading.value));
                idle_draws = 0;
            }
        }
        Ok(Sample { rows, uncertain })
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
