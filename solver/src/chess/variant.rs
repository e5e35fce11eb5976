//! A board, the men that may stand on it, and the pawns' rules.

use std::collections::BTreeMap;

use super::{Colour, Man};
use crate::{
    Board, Square,
    error::{Result, excerpt, refuse},
};

const BUILT_IN: [(char, &str, &str); 8] = [
    ('K', "king", "K"),
    ('Q', "queen", "Q"),
    ('R', "rook", "R"),
    ('B', "bishop", "B"),
    ('N', "knight", "N"),
    ('A', "archbishop", "BN"),
    ('C', "chancellor", "RN"),
    ('M', "amazon", "QN"),
];

/// The rules that give an ending's letters their meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    board: Board,
    men: BTreeMap<char, Man>,
    promotions: Vec<char>,
    double_step: bool,
}

impl Default for Variant {
    /// Orthodox chess.
    fn default() -> Self {
        Variant::new(Board::STANDARD)
    }
}

impl Variant {
    /// The orthodox men, with A, C and M, on any board. Pawns promote to Q, R, B or N, and step twice
    /// from their second rank if the board has at least six ranks.
    pub fn new(board: Board) -> Variant {
        let built_in = |&(letter, name, betza)| (letter, Man::from_betza(name, betza).expect("valid Betza"));
        let men = BUILT_IN.iter().map(built_in).chain([('P', Man::pawn())]).collect();
        Variant { board, men, promotions: "QRBN".chars().collect(), double_step: board.ranks() >= 6 }
    }

    /// The same men and promotions on another board, with that board's usual double step.
    pub fn on(&self, board: Board) -> Variant {
        Variant { men: self.men.clone(), promotions: self.promotions.clone(), ..Variant::new(board) }
    }

    /// Adds a man declared as `X=WF`: a free letter, and its moves as [`Man::from_betza`] reads them.
    pub fn declare(&mut self, declaration: &str) -> Result<()> {
        let (letter, betza) = declaration.split_once('=').unwrap_or(("", ""));
        let letter = match letter.trim().parse::<char>() {
            Ok(letter) if letter.is_ascii_alphabetic() => letter.to_ascii_uppercase(),
            _ => refuse!("`{}` does not declare a man; write a letter and its moves, as in X=WF", excerpt(declaration)),
        };
        let man = Man::from_betza(&letter.to_ascii_lowercase().to_string(), betza)?;
        match self.men.get(&letter) {
            _ if letter == 'V' => refuse!("V separates the sides of an ending; give the man another letter"),
            Some(known) if *known != man => {
                let meaning = if known.name().len() == 1 { known.betza() } else { format!("the {}", known.name()) };
                refuse!("the letter {letter} already stands for {meaning}; give the new man a free one")
            }
            _ => self.men.insert(letter, man),
        };
        Ok(())
    }

    /// Sets what pawns promote to, as letters.
    pub fn set_promotions(&mut self, letters: &str) -> Result<()> {
        let mut promotions: Vec<char> =
            letters.chars().filter(|c| !matches!(c, ',' | ' ')).map(|c| c.to_ascii_uppercase()).collect();
        if promotions.is_empty() {
            refuse!("pawns need something to promote to, such as QRBN");
        }
        if let Some(letter) = promotions.iter().find(|c| matches!(c, 'K' | 'P') || !self.men.contains_key(c)) {
            refuse!("pawns cannot promote to `{}`", letter.escape_default());
        }
        promotions.sort_by_key(|&letter| super::Piece { colour: Colour::White, letter }.order());
        promotions.dedup();
        self.promotions = promotions;
        Ok(())
    }

    /// Allows or forbids the pawns' double step, and en passant with it.
    pub fn set_double_step(&mut self, allowed: bool) -> Result<()> {
        if allowed && self.board.ranks() < 5 {
            refuse!("a double step needs at least 5 ranks, and the board is {}", self.board);
        }
        self.double_step = allowed;
        Ok(())
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The man with a capital letter.
    pub fn man(&self, letter: char) -> Option<&Man> {
        self.men.get(&letter)
    }

    /// The men declared beyond the built-in ones.
    pub fn declared(&self) -> impl Iterator<Item = (char, &Man)> {
        let built_in = |letter: char| letter == 'P' || BUILT_IN.iter().any(|man| man.0 == letter);
        self.men.iter().map(|(&letter, man)| (letter, man)).filter(move |man| !built_in(man.0))
    }

    /// The letters that a pawn may promote to.
    pub fn promotions(&self) -> &[char] {
        &self.promotions
    }

    /// Whether pawns step twice from their second rank.
    pub fn double_step(&self) -> bool {
        self.double_step
    }

    /// A square's rank from one side's end of the board, from 0.
    #[inline]
    pub fn own_rank(&self, colour: Colour, square: Square) -> usize {
        let rank = self.board.rank(square);
        if colour == Colour::White { rank } else { self.board.ranks() - 1 - rank }
    }

    /// Whether a pawn may stand on a square: any but those of the first and last ranks.
    #[inline]
    pub fn holds_pawn(&self, square: Square) -> bool {
        (self.board.files()..self.board.squares() - self.board.files()).contains(&square)
    }
}
