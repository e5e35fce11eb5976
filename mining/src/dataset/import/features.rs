//! Turns a file's columns into features that rules can test.

use std::borrow::Cow;

use endlore_solver::Ending;

use super::{Cells, Dataset, NULL};
use crate::{Formula, dataset::Column, lore::identifier};

/// The most values of a text column that become features.
const MOST_CATEGORIES: usize = 100;
/// The code of a gap in text, which is none of its values.
const NO_WORD: i64 = -1;

impl Dataset {
    /// The features that a column gives: itself, a man's file and rank, whose turn it is, or a condition for each
    /// of a text's values. There are none if it has gaps in the rows that are used, or too many values.
    pub(crate) fn features(&self, name: &str, cells: &Cells, is_used: impl Fn(usize) -> bool) -> Vec<Column> {
        let Some(numbers) = without_gaps(cells, is_used) else { return vec![] };
        if let Some(words) = &cells.words {
            if name == "turn" && words.iter().all(|word| word == "white" || word == "black") {
                return vec![self.side_to_move(cells, &numbers)];
            }
            if !cells.is_condition {
                return categories(name, words, &numbers);
            }
        }
        if let Some(ending) = self.lore.as_ref().and_then(|lore| lore.ending.as_ref())
            && (0..ending.men().len()).any(|slot| ending.slot_name(slot) == name)
        {
            return self.file_and_rank(name, ending, &numbers);
        }
        let mut column = match self.described(name) {
            Some(feature) => Column::empty(name, &feature.usage, &feature.meaning, cells.is_condition),
            None => Column { is_condition: cells.is_condition, ..Column::of_decimals(name, cells.places) },
        };
        column.fill(&numbers);
        vec![column]
    }

    fn side_to_move(&self, turns: &Cells, codes: &[i64]) -> Column {
        let usage = self.of_position(Formula::name("white_to_move"));
        let white = turns.code_of("white");
        let mut column = Column::empty("turn", usage.text(), "White has the move", true);
        column.fill_by(codes, |code| (Some(code) == white).into());
        column
    }

    fn file_and_rank(&self, man: &str, ending: &Ending, squares: &[i64]) -> Vec<Column> {
        let files = ending.board().files() as i64;
        let [mut file, mut rank] = ["file", "rank"].map(|axis| {
            let usage = self.of_position(Formula::call(axis, [Formula::name(man)]));
            Column::empty(man, usage.text(), usage.text(), false)
        });
        file.fill(&Vec::from_iter(squares.iter().map(|square| square % files + 1)));
        rank.fill(&Vec::from_iter(squares.iter().map(|square| square / files + 1)));
        vec![file, rank]
    }

    /// A formula about a row's position, which in rows of moves is the one before the move.
    fn of_position(&self, formula: Formula) -> Formula {
        let rows_are_moves = self.description.as_ref().is_some_and(|description| description.moves);
        if rows_are_moves { Formula::call("before", [formula]) } else { formula }
    }
}

/// A column's numbers with any gaps filled, unless one is in a row that is used and the column is not text.
fn without_gaps(cells: &Cells, is_used: impl Fn(usize) -> bool) -> Option<Cow<'_, [i64]>> {
    let numbers = &cells.numbers;
    if !numbers.contains(&NULL) {
        return Some(Cow::Borrowed(numbers));
    }
    let any_value = *numbers.iter().find(|&&cell| cell != NULL)?;
    let is_text = cells.words.is_some() && !cells.is_condition;
    if !is_text && (0..numbers.len()).any(|row| numbers[row] == NULL && is_used(row)) {
        return None;
    }
    let filler = if is_text { NO_WORD } else { any_value };
    Some(numbers.iter().map(|&cell| if cell == NULL { filler } else { cell }).collect())
}

/// A condition for each of a text's values.
fn categories(name: &str, words: &[String], codes: &[i64]) -> Vec<Column> {
    let mut columns = Vec::new();
    if words.len() > MOST_CATEGORIES {
        return columns;
    }
    // Single letters, such as files, have an order too.
    let is_letter = |word: &String| matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    if words.len() > 2 && words.iter().all(is_letter) {
        let place_in_alphabet = |word: &String| i64::from(word.as_bytes()[0].to_ascii_lowercase() - b'a' + 1);
        let mut column = Column::empty(name, &identifier(name), &format!("{name}, with a as 1"), false);
        column.fill_by(codes, |code| words.get(code as usize).map_or(0, place_in_alphabet));
        columns.push(column);
    }
    // Of two values, the second says all.
    let is_either_or = words.len() == 2 && !codes.contains(&NO_WORD);
    for (wanted, word) in (0..).zip(words).skip(usize::from(is_either_or)) {
        let mut column =
            Column::empty(name, &identifier(&format!("{name}_is_{word}")), &format!("{name} is {word}"), true);
        column.fill_by(codes, |code| (code == wanted).into());
        columns.push(column);
    }
    columns
}
