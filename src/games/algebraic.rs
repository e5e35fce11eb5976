//! Algebraic notation: SAN, long algebraic and UCI.
//!
//! Leniencies: figurines; `S` or `Kt` for a knight; another language's letters, if it is named; `P` for a pawn; `x`,
//! `:`, `*`, `×` or nothing for a capture; any dash; `ed` for a pawn's capture; a promotion with `=`, `/`, brackets or
//! nothing; zeros in castling; and any marks of check or praise. A capture mark on a move that takes nothing is refused.

use std::{fmt, str::FromStr};

use endlore_solver::{Board, Variant, excerpt};

use super::state::Legal;
use crate::Error;

/// Why a word is not a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misread {
    /// It is in no notation.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// All these do.
    Ambiguous(Vec<String>),
}

impl fmt::Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Misread::Unreadable => {
                f.write_str("is unreadable: it is in no notation (--letters names another language's)")
            }
            Misread::Illegal => f.write_str("is illegal"),
            Misread::Ambiguous(moves) => write!(f, "is ambiguous: {}", moves.join(" or ")),
        }
    }
}

/// What a language calls the king, queen, rook, bishop and knight. The default is English.
#[derive(Clone, Debug, Default)]
pub struct Letters(Vec<(String, char)>);

impl FromStr for Letters {
    type Err = Error;

    /// Reads a language's code, or its five letters.
    fn from_str(text: &str) -> Result<Letters, Error> {
        let own = match &*text.to_lowercase() {
            "en" => return Ok(Letters::default()),
            "de" | "sv" | "da" | "no" => "KDTLS",
            "fr" => "RDTFC",
            "es" | "it" => "RDTAC",
            "pt" => "RDTBC",
            "nl" => "KDTLP",
            "pl" => "KHWGS",
            "cs" => "KDVSJ",
            "hu" => "KVBFH",
            "ru" => {
                return Ok(Letters(
                    ["Кр", "Ф", "Л", "С", "К"].map(String::from).into_iter().zip("KQRBN".chars()).collect(),
                ));
            }
            _ if text.chars().count() == 5 && text.chars().all(char::is_uppercase) => text,
            _ => {
                return Err(Error::Input(format!(
                    "--letters takes en, de, fr, es, it, pt, nl, sv, da, no, pl, cs, hu, ru, or five capitals as in KDTLS, not `{}`",
                    excerpt(text)
                )));
            }
        };
        Ok(Letters(own.chars().map(String::from).zip("KQRBN".chars()).collect()))
    }
}

impl Letters {
    /// The man that some text starts with, and the rest.
    fn man<'a>(&self, text: &'a str, variant: &Variant) -> Option<(char, &'a str)> {
        let first = text.chars().next()?;
        let rest = &text[first.len_utf8()..];
        match first {
            '♔'..='♟' => Some((char::from(b"KQRBNP"[(first as usize - '♔' as usize) % 6]), rest)),
            _ if !self.0.is_empty() => {
                self.0.iter().find_map(|(name, letter)| Some((*letter, text.strip_prefix(name)?)))
            }
            'K' if rest.starts_with('t') && variant.board().files() < 20 => Some(('N', &rest[1..])),
            _ if variant.man(first).is_some() => Some((first, rest)),
            _ => (first == 'S').then_some(('N', rest)),
        }
    }
}

const MARKS: [&str; 11] = ["+", "#", "mate", "ch", "†", "!", "?", "e.p.", "ep", "\u{fe0e}", "."];

pub(super) fn says_check(word: &str) -> bool {
    MARKS[..5].iter().any(|mark| word.contains(mark))
}

/// A word with one kind of dash and of capture mark, and no closing marks.
pub(super) fn plain(word: &str) -> String {
    let mut text = word.trim();
    while let Some(rest) = MARKS.iter().find_map(|mark| text.strip_suffix(mark)).filter(|rest| rest.len() > 1) {
        text = rest.trim_end();
    }
    let simple = |c: char| {
        if "–—−‑".contains(c) {
            '-'
        } else if ":*×".contains(c) {
            'x'
        } else {
            c
        }
    };
    text.chars().filter(|&c| c != ' ' && c != '\u{fe0e}').map(simple).collect()
}

/// If a word is castling, whether it is long, if it says.
pub(super) fn castling(text: &str) -> Option<Option<bool>> {
    let rings = text.chars().filter(|&c| c != '-').map(|c| "O0o".contains(c).then_some(1)).sum::<Option<usize>>();
    match (rings, text) {
        (Some(rings @ 2..=3), _) => Some(Some(rings == 3)),
        (_, "Castles" | "castles") => Some(None),
        _ => None,
    }
}

pub(super) struct Pattern {
    letter: Option<char>,
    /// Each a file and a rank, as far as they are given.
    from: [Option<usize>; 2],
    to: [Option<usize>; 2],
    captures: bool,
    promotion: Option<char>,
}

/// Takes a file, a rank or both off the end of some text.
fn coordinates(text: &str, board: Board) -> Option<(&str, [Option<usize>; 2])> {
    let letters = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let rank = if letters.len() == text.len() {
        None
    } else {
        Some(text[letters.len()..].parse::<usize>().ok()?.checked_sub(1).filter(|&rank| rank < board.ranks())?)
    };
    Some(match *letters.as_bytes() {
        [.., b'a', last @ b'a'..=b'z'] if usize::from(last - b'a') + 26 < board.files() => {
            (&letters[..letters.len() - 2], [Some(usize::from(last - b'a') + 26), rank])
        }
        [.., last @ b'a'..=b'z'] if usize::from(last - b'a') < board.files() => {
            (&letters[..letters.len() - 1], [Some(usize::from(last - b'a')), rank])
        }
        _ => (letters, [None, rank]),
    })
}

impl Pattern {
    pub fn read(text: &str, letters: &Letters, variant: &Variant) -> Option<Pattern> {
        let (letter, rest) = letters.man(text, variant).map_or((None, text), |(letter, rest)| (Some(letter), rest));
        // Whatever follows the last digit is a promotion, or a capture mark in the old place.
        let end = rest.rfind(|c: char| c.is_ascii_digit()).map_or(rest.len(), |digit| digit + 1);
        let (squares, last) = (&rest[..end], rest[end..].trim_matches(['=', '/', '(', ')']));
        let promotion = match last {
            "" | "x" => None,
            _ => {
                let upper = last.to_uppercase();
                let found = [
                    letters.man(last, variant),
                    letters.man(&upper, variant),
                    Letters::default().man(&upper, variant).filter(|_| upper != last),
                ];
                Some(found.into_iter().flatten().find(|found| found.1.is_empty())?.0)
            }
        };
        let (rest, to) = coordinates(squares, variant.board())?;
        let (rest, from) =
            coordinates(rest.strip_suffix(['x', '-']).unwrap_or(rest), variant.board()).filter(|_| to[0].is_some())?;
        let captures = last == "x" || (squares.contains('x') && variant.board().files() < 24);
        let is_whole = rest.is_empty() && (to[1].is_some() || (letter.is_none() && from[0].is_some()));
        is_whole.then_some(Pattern { letter, from, to, captures, promotion })
    }

    pub fn fits(&self, board: Board, legal: &Legal) -> bool {
        let at = |[file, rank]: [Option<usize>; 2], square| {
            file.is_none_or(|file| file == board.file(square)) && rank.is_none_or(|rank| rank == board.rank(square))
        };
        let from_square = self.from.iter().all(Option::is_some);
        self.letter.or((!from_square).then_some('P')).is_none_or(|letter| letter == legal.letter)
            && at(self.from, legal.from)
            && legal.rook.map_or(at(self.to, legal.to), |rook| {
                from_square && (at(self.to, rook) || (at(self.to, legal.to) && legal.from.abs_diff(legal.to) > 1))
            })
            && (!self.captures || legal.victim.is_some())
            && (legal.letter != 'P' || legal.victim.is_none() || self.from[0].is_some() || self.captures)
            && self.promotion.is_none_or(|letter| legal.promotion == Some(letter))
    }
}
