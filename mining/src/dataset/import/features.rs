//! Turns a file's columns into features that rules can test.

use std::{cmp::Reverse, collections::HashMap};

use endlore_solver::Ending;

use super::{Cells, Dataset};
use crate::{
    Formula,
    dataset::{Column, NULL, Slices},
    lore::identifier,
};

/// The most values of a text column that become features.
const MOST_CATEGORIES: usize = 100;

/// What one of a file's columns gives to learn from.
#[derive(Default)]
pub(crate) struct Features {
    pub columns: Vec<Column>,
    /// Each row's value, if the first column's bins do not tell it.
    pub numbers: Option<Vec<f64>>,
    /// What the user should know of them, to follow the column's name.
    pub remark: Option<String>,
}

impl From<Vec<Column>> for Features {
    fn from(columns: Vec<Column>) -> Features {
        Features { columns, ..Features::default() }
    }
}

impl Dataset {
    /// How formulas use each column: by the nearest thing to its name, unless that is another column's too.
    pub(crate) fn usages(&self) -> HashMap<&str, Formula> {
        let mut claims: HashMap<String, usize> = HashMap::new();
        for name in self.names() {
            *claims.entry(identifier(name)).or_default() += 1;
        }
        let usage = |name: &str| match identifier(name) {
            plain if plain == name || claims[&plain] == 1 => Formula::name(&plain),
            _ => Formula::call("column", [Formula::quotation(name)]),
        };
        self.names().map(|name| (name, usage(name))).collect()
    }

    /// The features that a column gives: itself, a man's file and rank, whose turn it is, or a condition for each
    /// of a text's values. `class` gives the class of each row that is used.
    pub(crate) fn features(
        &self,
        name: &str,
        usage: &Formula,
        mut cells: Cells,
        class: impl Fn(usize) -> Option<usize>,
    ) -> Features {
        let has_gaps = fill_unused_gaps(&mut cells.keys, |row| class(row).is_some());
        let ending = self.lore.as_ref().and_then(|lore| lore.ending.as_ref());
        // Formulas about positions have no way to speak of a missing value.
        if has_gaps && ending.is_some() {
            return Features::default();
        }
        if let Some(words) = &cells.words {
            if name == "turn" && self.is_ours() && words.iter().all(|word| word == "white" || word == "black") {
                return vec![self.side_to_move(&cells)].into();
            }
            if has_gaps || !cells.is_condition {
                return Categories { name, usage, words, keys: &cells.keys }.features(self);
            }
        }
        if let Some(ending) = ending
            && (0..ending.men().len()).any(|slot| ending.slot_name(slot) == name)
        {
            return self.file_and_rank(name, ending, &cells.keys).into();
        }
        let empty = match self.described(name) {
            Some(feature) => Column::empty(name, &feature.usage, &feature.meaning, cells.is_condition),
            None => Column { is_condition: cells.is_condition, ..Column::of_data(name, usage, cells.notation) },
        };
        let Slices { columns, numbers, is_grouped } = Slices::new(&empty, &cells.keys, class);
        let remark = is_grouped.then(|| "has so many values that near ones are taken together".to_owned());
        Features { columns, numbers, remark }
    }

    fn side_to_move(&self, turns: &Cells) -> Column {
        let usage = self.of_position(Formula::name("white_to_move"));
        let white = turns.key_of("white");
        let mut column = Column::empty("turn", usage.text(), "White has the move", true);
        column.fill_by(&turns.keys, |key| (Some(key) == white).into());
        column
    }

    fn file_and_rank(&self, man: &str, ending: &Ending, squares: &[i64]) -> Vec<Column> {
        let files = ending.board().files() as i64;
        let [mut file, mut rank] = ["file", "rank"].map(|axis| {
            let usage = self.of_position(Formula::call(axis, [Formula::name(man)]));
            Column::empty(man, usage.text(), usage.text(), false)
        });
        file.fill_by(squares, |square| square % files + 1);
        rank.fill_by(squares, |square| square / files + 1);
        vec![file, rank]
    }

    /// A formula about a row's position, which in rows of moves is the one before the move.
    fn of_position(&self, formula: Formula) -> Formula {
        if self.has_moves() { Formula::call("before", [formula]) } else { formula }
    }
}

/// Gives each gap in a row that is not used the value of a row that is, and says whether any gap remains.
fn fill_unused_gaps(keys: &mut [i64], is_used: impl Fn(usize) -> bool) -> bool {
    let used_value = (0..keys.len()).find(|&row| is_used(row)).map_or(NULL, |row| keys[row]);
    for (row, key) in keys.iter_mut().enumerate() {
        if *key == NULL && !is_used(row) {
            *key = used_value;
        }
    }
    keys.contains(&NULL)
}

/// A column of text.
struct Categories<'a> {
    name: &'a str,
    usage: &'a Formula,
    words: &'a [String],
    keys: &'a [i64],
}

impl Categories<'_> {
    /// A condition for each of its values, or for the commonest if there are many.
    fn features(&self, dataset: &Dataset) -> Features {
        let Categories { name, usage, words, keys } = *self;
        let mut features = Features::from(Vec::from_iter(self.alphabet()));
        let mut chosen = Vec::from_iter(0..words.len());
        if words.len() > MOST_CATEGORIES {
            chosen = self.commonest();
            features.remark =
                Some(format!("has {} different texts; the {} commonest are used", words.len(), chosen.len()));
        } else if words.len() == 2 && !keys.contains(&NULL) {
            // Of two values, the second says all.
            chosen = vec![1];
        }

        let plain_names: Vec<Option<String>> = chosen.iter().map(|&key| self.plain_name(&words[key])).collect();
        for (&key, plain) in chosen.iter().zip(&plain_names) {
            let word = &words[key];
            let is_unique = plain_names.iter().filter(|&other| other == plain).count() == 1;
            let condition = match plain {
                Some(plain) if is_unique && !dataset.places.contains_key(plain) => Formula::name(plain),
                _ => usage.clone().equals(Formula::quotation(word)),
            };
            let mut column = Column::empty(name, condition.text(), &format!("{name} is {word}"), true);
            column.fill_by(keys, |other| (other == key as i64).into());
            features.columns.push(column);
        }
        features
    }

    /// A name such as `side_is_red`, unless that would lose a sign, as it would for `>50`.
    fn plain_name(&self, word: &str) -> Option<String> {
        let (name, arguments) = self.usage.as_use()?;
        let is_plain = word.starts_with(char::is_alphanumeric)
            && word.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter));
        (is_plain && arguments.is_empty()).then(|| identifier(&format!("{name}_is_{word}")))
    }

    /// The keys of the commonest texts that come more than once, ascending.
    fn commonest(&self) -> Vec<usize> {
        let mut counts = vec![0; self.words.len()];
        for &key in self.keys.iter().filter(|&&key| key != NULL) {
            counts[key as usize] += 1;
        }
        let mut keys: Vec<usize> = (0..counts.len()).filter(|&key| counts[key] > 1).collect();
        keys.sort_by_key(|&key| Reverse(counts[key]));
        keys.truncate(MOST_CATEGORIES);
        keys.sort_unstable();
        keys
    }

    /// Single letters, such as files, have an order too.
    fn alphabet(&self) -> Option<Column> {
        let Categories { name, usage, words, keys } = *self;
        let is_letter = |word: &String| matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic());
        if words.len() <= 2 || !words.iter().all(is_letter) {
            return None;
        }
        let place_in_alphabet = |word: &String| i64::from(word.as_bytes()[0].to_ascii_lowercase() - b'a' + 1);
        let mut column = Column::empty(name, usage.text(), &format!("{name}, with a as 1"), false);
        column.fill_by(keys, |key| if key == NULL { NULL } else { place_in_alphabet(&words[key as usize]) });
        Some(column)
    }
}
