//! What a study asks for, as people write it.

use endlore_solver::excerpt;

use crate::{Error, Result};

/// What a study asks of its solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stipulation {
    /// To win, in so many moves if it says.
    Win(Option<u32>),
    /// To draw.
    Draw,
    /// To mate within so many moves.
    Mate(u32),
}

impl std::str::FromStr for Stipulation {
    type Err = Error;

    /// Reads `+`, `=`, `#2`, `win in 11`, `White to play and draw` and the like.
    fn from_str(text: &str) -> Result<Stipulation> {
        let lower = text.to_lowercase();
        let words = ["one", "two", "three", "four", "five"]
            .into_iter()
            .zip(1..)
            .find(|word| lower.ends_with(word.0))
            .map(|word| word.1);
        // A GBR code may follow a sign.
        let moves = lower
            .rsplit(|c: char| !c.is_ascii_digit())
            .find(|digits| !digits.is_empty())
            .filter(|_| !lower.contains('.') || lower.contains(" in "))
            .and_then(|digits| digits.parse().ok())
            .or(words);
        let is_other = ["help", "self", "h#", "s#"].iter().any(|kind| lower.contains(kind));
        match moves {
            _ if !is_other && (lower.contains("draw") || lower.starts_with('=')) => Ok(Stipulation::Draw),
            Some(moves @ 1..) if !is_other && (lower.contains("mate") || lower.starts_with('#')) => {
                Ok(Stipulation::Mate(moves))
            }
            _ if !is_other && (lower.contains("win") || lower.starts_with('+')) => Ok(Stipulation::Win(moves)),
            _ => Err(Error::Input(format!(
                "`{}` is not a stipulation such as win, win in 11, draw or #2",
                excerpt(text)
            ))),
        }
    }
}
