//! Reads the user's own Syzygy files.

use std::{collections::HashSet, path::Path, sync::Arc};

use endlore_solver::{
    Board, Colour, Piece, Position, Probe, ProbedMove, RULE50_PLIES, Symmetry, Value, Variant, excerpt,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::{CastlingMode, Chess, Position as _};
use shakmaty_syzygy::{SyzygyError, Tablebase};

use crate::{Error, Result, games::orthodox};

/// What Syzygy's depths are.
pub const LABEL: &str = "dtz from Syzygy files, which may round a depth by one ply, and add 100 plies to a win that the 50-move rule spoils";

/// A folder of `.rtbw` and `.rtbz` files.
pub struct Syzygy {
    files: Tablebase<Chess>,
    rule50: bool,
}

impl Syzygy {
    /// Finds the files in some folders, joined as in `PATH`. They are read when they are needed.
    pub fn open(folders: &Path, rule50: bool) -> Result<Syzygy> {
        let mut files = Tablebase::new();
        for folder in std::env::split_paths(folders) {
            if files.add_directory(&folder).map_err(endlore_solver::Error::at(&folder))? == 0 {
                return Err(Error::Input(format!("{} has no Syzygy files (.rtbw and .rtbz)", folder.display())));
            }
        }
        Ok(Syzygy { files, rule50 })
    }

    /// A position's value and whether the 50-move rule spoils it, if the files have it.
    pub fn value(&self, position: &Position) -> Result<Option<(Value, bool)>> {
        let Some(chess) =
            orthodox(&position.to_string(), CastlingMode::Standard).filter(|_| position.board() == Board::STANDARD)
        else {
            return Ok(None);
        };
        let dtz = match self.files.probe_dtz(&chess) {
            _ if chess.is_checkmate() => return Ok(Some((Value::loss(0), false))),
            Ok(dtz) => dtz.ignore_rounding().0,
            Err(SyzygyError::MissingTable { .. } | SyzygyError::TooManyPieces | SyzygyError::Castling) => {
                return Ok(None);
            }
            Err(cause) => return Err(Error::Input(format!("a Syzygy file cannot be read: {cause}"))),
        };
        let spoiled = self.rule50 && dtz != 0 && dtz.unsigned_abs().saturating_add(position.clock()) > RULE50_PLIES;
        let value = if dtz == 0 || spoiled {
            Value::DRAW
        } else if dtz > 0 {
            Value::win(dtz as u32)
        } else {
            Value::loss(dtz.unsigned_abs())
        };
        Ok(Some((value, spoiled)))
    }

    /// A position's value and each of its moves', if the files have them all.
    pub fn probe(&self, position: &Position) -> Result<Option<Probe>> {
        let (Some((value, cursed)), mut moves) = (self.value(position)?, Vec::new()) else { return Ok(None) };
        for played in position.moves() {
            let Some((after, cursed)) = self.value(&position.play(played))? else { return Ok(None) };
            let value = after.before(played.converts() || position.resets_clock(played));
            moves.push(ProbedMove {
                played,
                value,
                depth: endlore_mining::moves::Oracle::depth_after(value),
                cursed,
                optimal: false,
            });
        }
        moves.sort_by_key(|probed| std::cmp::Reverse(probed.value));
        let best = moves.first().map(|probed| probed.value);
        moves.iter_mut().for_each(|probed| probed.optimal = Some(probed.value) == best);
        Ok(Some(Probe { value, cursed, moves }))
    }

    /// So many symmetry classes of an ending of up to seven men, drawn uniformly.
    pub fn sample(
        &self,
        name: &str,
        turn: Option<Colour>,
        classes: usize,
        seed: u64,
    ) -> Result<Vec<(Position, Value)>> {
        let (letters, variant) =
            (name.to_uppercase().replace(|c: char| !"KQRBNP".contains(c), ""), Arc::new(Variant::default()));
        let black = letters.rfind('K').filter(|&black| {
            black > 0 && letters.starts_with('K') && letters.len() <= 7 && letters.matches('K').count() == 2
        });
        let black = black.ok_or_else(|| {
            Error::Input(format!("`{}` is not an ending of up to seven orthodox men, such as KRBvKNN", excerpt(name)))
        })?;
        let men = Vec::from_iter(
            letters
                .char_indices()
                .map(|(place, letter)| Piece { colour: Colour::BOTH[usize::from(place >= black)], letter }),
        );
        let (mut random, mut seen, mut rows, mut idle) =
            (ChaCha8Rng::seed_from_u64(seed), HashSet::new(), Vec::new(), 0);
        while rows.len() < classes {
            idle += 1;
            if idle > 100_000 {
                return Err(Error::Input(format!(
                    "{name} has about {} classes, too few for a sample of {classes}",
                    rows.len()
                )));
            }
            let turn = turn.unwrap_or(Colour::BOTH[random.random_range(0..2)]);
            let Ok(position) =
                Position::new(variant.clone(), men.iter().map(|&piece| (piece, random.random_range(0..64))), turn)
            else {
                continue;
            };
            // Each class has one canonical position, so all classes are as likely.
            if position.orientation(Symmetry::group(Board::STANDARD, letters.contains('P'))) == Symmetry::IDENTITY
                && seen.insert((position.squares(), turn))
            {
                let value = self.value(&position)?.ok_or_else(|| {
                    Error::Input(format!("the Syzygy files lack {name}, or an ending that it converts to"))
                })?;
                rows.push((position, value.0));
                idle = 0;
            }
        }
        Ok(rows)
    }
}
