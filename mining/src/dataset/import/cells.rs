//! One column of a user's file, as whole numbers.

use std::collections::HashMap;

use crate::dataset::{NULL, Notation, real_key};

/// Floating-point numbers below this are taken as whole if they have no fraction. Beyond it, all have none.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// Numbers, times, conditions or text, with a key for each row.
#[derive(Clone, Default)]
pub(crate) struct Cells {
    pub keys: Vec<i64>,
    /// What the keys of numbers or times stand for.
    pub notation: Notation,
    /// For text or conditions, what each key stands for, in alphabetical order.
    pub words: Option<Vec<String>>,
    pub is_condition: bool,
    /// What had to be assumed in order to read it. The user is told if the column is used.
    pub doubt: Option<String>,
}

impl Cells {
    pub(super) fn of(keys: Vec<i64>, notation: Notation) -> Cells {
        Cells { keys, notation, ..Cells::default() }
    }

    pub(super) fn conditions(keys: Vec<i64>) -> Cells {
        Cells { keys, words: Some(vec!["false".into(), "true".into()]), is_condition: true, ..Cells::default() }
    }

    /// Whole numbers if all are such, and otherwise real ones. What is not finite is missing.
    pub(super) fn from_floats(numbers: &[f64]) -> Cells {
        let is_whole = |number: &f64| !number.is_finite() || (number.fract() == 0.0 && number.abs() < EXACT_FLOATS);
        let notation = if numbers.iter().all(is_whole) { Notation::Whole } else { Notation::Real };
        let key = |&number: &f64| match notation {
            _ if !number.is_finite() => NULL,
            Notation::Whole => number as i64,
            _ => real_key(number),
        };
        let is_infinite = numbers.iter().any(|number| number.is_infinite());
        let doubt = is_infinite.then(|| "has infinite values, which are taken as missing".to_owned());
        Cells { doubt, ..Cells::of(numbers.iter().map(key).collect(), notation) }
    }

    /// The key of a text, if any cell has it.
    pub fn key_of(&self, word: &str) -> Option<i64> {
        Some(self.words.as_ref()?.iter().position(|other| other == word)? as i64)
    }

    /// The value of a key that is not missing, as people write it.
    pub fn text(&self, key: i64) -> String {
        match &self.words {
            Some(words) => words[key as usize].clone(),
            None => self.notation.text(key),
        }
    }

    /// The cells that some rows have, given each row's place among these.
    pub(super) fn at(self, places: &[i64]) -> Cells {
        let keys = places.iter().map(|&place| if place == NULL { NULL } else { self.keys[place as usize] }).collect();
        Cells { keys, ..self }
    }
}

/// Text cells as they come.
#[derive(Default)]
pub(super) struct Words {
    /// Each distinct text, numbered as it first came.
    places: HashMap<String, i64>,
    rows: Vec<i64>,
}

impl Words {
    pub fn push(&mut self, word: Option<&str>) {
        let place = word.map_or(NULL, |word| self.place(word));
        self.rows.push(place);
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub fn has(&self, word: &str) -> bool {
        self.places.contains_key(word)
    }

    fn place(&mut self, word: &str) -> i64 {
        if let Some(&place) = self.places.get(word) {
            return place;
        }
        let place = self.places.len() as i64;
        self.places.insert(word.to_owned(), place);
        place
    }

    /// About the memory that it takes, with that of sorting and reading its texts afterwards.
    pub fn bytes(&self) -> usize {
        8 * self.rows.capacity() + 140 * self.places.len()
    }

    pub fn into_text(self) -> Cells {
        let mut sorted: Vec<(String, i64)> = self.places.into_iter().collect();
        sorted.sort_unstable();
        let mut keys = vec![0; sorted.len()];
        for (key, (_, place)) in (0..).zip(&sorted) {
            keys[*place as usize] = key;
        }
        let words = sorted.into_iter().map(|(word, _)| word).collect();
        Cells { keys, words: Some(words), ..Cells::default() }.at(&self.rows)
    }
}
