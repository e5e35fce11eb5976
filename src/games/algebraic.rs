//! Algebraic notation: SAN, long algebraic and UCI.
//!
//! Leniencies: figurines; `S` or `Kt` for a knight; another language's letters, if it is named; `P` for a pawn; `x`,
//! `:`, `*`, `×` or nothing for a capture; any dash; `ed` for a pawn's capture; a promotion with `=`, `/`, brackets or
//! nothing; zeros in castling; and any marks of check or praise. A capture mark on a move that takes nothing is refused.

use std::{fmt, str::FromStr};

use endlore_solver::{Board, Square, Variant, excerpt};

use super::reading::Legal;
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
        let named = |names: Vec<String>| Letters(names.into_iter().zip("KQRBN".chars()).collect());
        let five = match &*text.to_lowercase() {
            "en" => return Ok(Letters::default()),
            "de" | "sv" | "da" | "no" => "KDTLS",
            "fr" => "RDTFC",
            "es" | "it" => "RDTAC",
            "pt" => "RDTBC",
            "nl" => "KDTLP",
            "pl" => "KHWGS",
            "cs" => "KDVSJ",
            "hu" => "KVBFH",
            "ru" => return Ok(named(["Кр", "Ф", "Л", "С", "К"].map(String::from).into())),
            _ if text.chars().count() == 5 && text.chars().all(char::is_uppercase) => text,
            _ => {
                return Err(Error::Input(format!(
                    "--letters takes en, de, fr, es, it, pt, nl, sv, da, no, pl, cs, hu, ru, or five capitals as in KDTLS, not `{}`",
                    excerpt(text)
                )));
            }
        };
        Ok(named(five.chars().map(String::from).collect()))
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

    /// The man that a pawn promotes to. A small letter may be English, as in UCI, whatever the language.
    fn promotion(&self, text: &str, variant: &Variant) -> Option<char> {
        let upper = text.to_uppercase();
        let in_english = Letters::default().man(&upper, variant).filter(|_| upper != text);
        let readings = [self.man(text, variant), self.man(&upper, variant), in_english];
        let (letter, _) = readings.into_iter().flatten().find(|(_, rest)| rest.is_empty())?;
        Some(letter)
    }
}

/// What may close a move: marks of check, and others.
const CHECKS: [&str; 5] = ["+", "#", "mate", "ch", "†"];
const OTHER_MARKS: [&str; 6] = ["!", "?", "e.p.", "ep", "\u{fe0e}", "."];

pub(super) fn says_check(word: &str) -> bool {
    CHECKS.iter().any(|mark| word.contains(mark))
}

/// A word with one kind of dash and of capture mark, and no closing marks.
pub(super) fn plain(word: &str) -> String {
    let mut text = word.trim();
    while let Some(rest) = CHECKS.iter().chain(&OTHER_MARKS).find_map(|mark| text.strip_suffix(mark))
        && rest.len() > 1
    {
        text = rest.trim_end();
    }
    let simple = |character| match character {
        ' ' | '\u{fe0e}' => None,
        '–' | '—' | '−' | '‑' => Some('-'),
        ':' | '*' | '×' => Some('x'),
        other => Some(other),
    };
    text.chars().filter_map(simple).collect()
}

/// If a word is castling, whether it is long, if it says.
pub(super) fn castling(text: &str) -> Option<Option<bool>> {
    if text == "Castles" || text == "castles" {
        return Some(None);
    }
    let rings = text.matches(['O', '0', 'o']).count();
    let is_castling = (2..=3).contains(&rings) && rings + text.matches('-').count() == text.len();
    is_castling.then_some(Some(rings == 3))
}

/// As much of a square as is given.
#[derive(Clone, Copy)]
struct Place {
    file: Option<usize>,
    rank: Option<usize>,
}

impl Place {
    /// Takes a file, a rank or both off the end of some text.
    fn split_off(text: &str, board: Board) -> Option<(&str, Place)> {
        let letters = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let rank = match &text[letters.len()..] {
            "" => None,
            digits => Some(digits.parse::<usize>().ok()?.checked_sub(1).filter(|&rank| rank < board.ranks())?),
        };
        // The files after z are aa, ab and so on.
        let (length, file) = match *letters.as_bytes() {
            [.., b'a', last @ b'a'..=b'z'] if usize::from(last - b'a') + 26 < board.files() => {
                (2, Some(last - b'a' + 26))
            }
            [.., last @ b'a'..=b'z'] if usize::from(last - b'a') < board.files() => (1, Some(last - b'a')),
            _ => (0, None),
        };
        Some((&letters[..letters.len() - length], Place { file: file.map(usize::from), rank }))
    }

    fn is_square(self) -> bool {
        self.file.is_some() && self.rank.is_some()
    }

    fn holds(self, board: Board, square: Square) -> bool {
        self.file.is_none_or(|file| file == board.file(square))
            && self.rank.is_none_or(|rank| rank == board.rank(square))
    }
}

pub(super) struct Pattern {
    letter: Option<char>,
    from: Place,
    to: Place,
    captures: bool,
    promotion: Option<char>,
}

impl Pattern {
    pub fn read(text: &str, letters: &Letters, variant: &Variant) -> Option<Pattern> {
        let board = variant.board();
        let (letter, rest) = letters.man(text, variant).map_or((None, text), |(letter, rest)| (Some(letter), rest));
        // Whatever follows the last digit is a promotion, or a capture mark in the old place.
        let end = rest.rfind(|c: char| c.is_ascii_digit()).map_or(rest.len(), |digit| digit + 1);
        let (squares, suffix) = rest.split_at(end);
        let suffix = suffix.trim_matches(['=', '/', '(', ')']);
        let promotion = match suffix {
            "" | "x" => None,
            _ => Some(letters.promotion(suffix, variant)?),
        };
        let (rest, to) = Place::split_off(squares, board)?;
        let (rest, from) = Place::split_off(rest.strip_suffix(['x', '-']).unwrap_or(rest), board)?;
        // From 24 files up, x is a file too.
        let captures = suffix == "x" || (squares.contains('x') && board.files() < 24);
        let is_pawns_capture = letter.is_none() && from.file.is_some() && to.file.is_some();
        (rest.is_empty() && (to.is_square() || is_pawns_capture)).then_some(Pattern {
            letter,
            from,
            to,
            captures,
            promotion,
        })
    }

    pub fn fits(&self, board: Board, legal: &Legal) -> bool {
        let is_the_man = match self.letter {
            Some(letter) => letter == legal.letter,
            None => self.from.is_square() || legal.letter == 'P',
        };
        let is_capture = legal.victim.is_some();
        // A pawn's capture is never written as its square alone.
        let hides_capture = legal.letter == 'P' && is_capture && self.from.file.is_none() && !self.captures;
        is_the_man
            && self.from.holds(board, legal.from)
            && self.arrives(board, legal)
            && (is_capture || !self.captures)
            && !hides_capture
            && self.promotion.is_none_or(|letter| legal.promotion == Some(letter))
    }

    /// Castling may be written as the king's long step, or as his taking the rook.
    fn arrives(&self, board: Board, legal: &Legal) -> bool {
        let is_named = self.to.holds(board, legal.to);
        let Some(rook) = legal.rook else { return is_named };
        self.from.is_square() && (self.to.holds(board, rook) || (is_named && legal.from.abs_diff(legal.to) > 1))
    }
}
