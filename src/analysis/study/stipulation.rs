//! What a study asks for, as people write it.

use std::str::FromStr;

use endlore_solver::{Colour, excerpt};

use crate::{Error, Result};

const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The starts of the words, and the letters before `#`, that name problems with other rules.
const OTHER_GENRES: [&str; 6] = ["help", "self", "stale", "reflex", "ser", "retro"];
const OTHER_LETTERS: [&str; 4] = ["h", "s", "r", "hs"];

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

impl FromStr for Stipulation {
    type Err = Error;

    /// Reads `+`, `=`, `#2`, `win in 11`, `White to play and draw` and the like.
    fn from_str(text: &str) -> Result<Stipulation> {
        Ok(text.parse::<Claim>()?.stipulation)
    }
}

/// A stipulation, and whose task it is.
///
/// ```
/// use endlore::{analysis::study::{Claim, Stipulation}, solver::Colour};
///
/// let claim: Claim = "Black to play and win".parse()?;
/// assert_eq!((claim.stipulation, claim.solver), (Stipulation::Win(None), Some(Colour::Black)));
/// assert!("stalemate in 9".parse::<Claim>().is_err());
/// # Ok::<(), endlore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The task.
    pub stipulation: Stipulation,
    /// The side that it names, if it names one.
    pub solver: Option<Colour>,
}

impl From<Stipulation> for Claim {
    fn from(stipulation: Stipulation) -> Claim {
        Claim { stipulation, solver: None }
    }
}

impl FromStr for Claim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Claim> {
        let lower = text.trim().to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let refuse = |cause: &str| {
            Error::Input(format!("`{}` is not a stipulation such as win, win in 11, draw or #2{cause}", excerpt(text)))
        };
        let moves = length(&lower, &words);
        let is_other =
            |word: &&str| OTHER_LETTERS.contains(word) || OTHER_GENRES.iter().any(|genre| word.starts_with(genre));
        // Among problemists, `=2` is stalemate in two.
        if words.iter().any(is_other) || (lower.starts_with('=') && moves.is_some()) {
            return Err(refuse("; helpmates, selfmates, stalemates and the like are not checked"));
        }
        let aims = ["win", "draw", "mate", "checkmate"];
        let says = |aim: &str| words.iter().any(|word| word.strip_suffix('s').unwrap_or(word) == aim);
        let stipulation = match moves {
            _ if says("draw") && says("win") => return Err(refuse("")),
            _ if says("draw") || says("drawn") || lower.starts_with('=') => Stipulation::Draw,
            Some(moves @ 1..) if says("mate") || says("checkmate") || lower.contains('#') => Stipulation::Mate(moves),
            _ if says("win") || lower.starts_with('+') => Stipulation::Win(moves),
            _ => return Err(refuse("")),
        };
        let aim = words.iter().position(|word| aims.iter().any(|aim| word.starts_with(aim)));
        Ok(Claim { stipulation, solver: aim.and_then(|aim| solver(&words, aim)) })
    }
}

/// The number of moves: the one after `in` if there is one, and never a GBR code or a year.
fn length(text: &str, words: &[&str]) -> Option<u32> {
    let text = text.split_once(" in ").map_or(text, |(_, after)| after);
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|number| number.trim_matches('.'));
    if let Some(number) = numbers.into_iter().find(|number| (1..4).contains(&number.len())) {
        return number.parse().ok();
    }
    let word = words.windows(2).find(|pair| pair[0] == "in")?[1];
    (1..).zip(NUMBERS).find(|&(_, name)| name == word).map(|(number, _)| number)
}

/// The side named last before the aim, as in `Black to play, White wins`, or just after it, as in `a win for Black`.
fn solver(words: &[&str], aim: usize) -> Option<Colour> {
    let side = |word: &str| Colour::BOTH.into_iter().find(|side| side.name() == word);
    match words[aim + 1..] {
        ["for", word, ..] => side(word),
        _ => words[..aim].iter().rev().find_map(|word| side(word)),
    }
}
