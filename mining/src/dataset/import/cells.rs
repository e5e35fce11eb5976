//! One column of a user's file, as whole numbers.

use std::collections::HashMap;

use arrow_array::{Array, ArrayRef, cast::AsArray, downcast_dictionary_array, types::*};
use arrow_schema::DataType;

/// Stands for a missing value.
pub(crate) const NULL: i64 = i64::MIN;
/// The most decimal places that are kept.
const PLACES: u32 = 6;

/// Numbers, conditions or text, with a whole number for each row.
#[derive(Clone, Default)]
pub(crate) struct Cells {
    pub numbers: Vec<i64>,
    /// For text or conditions, what each number stands for, in alphabetical order.
    pub words: Option<Vec<String>>,
    pub is_condition: bool,
    /// The decimal places that the numbers were shifted by to make them whole.
    pub places: u32,
}

/// Text cells as they come.
#[derive(Default)]
pub(super) struct Words {
    /// Each distinct text, numbered as it first came.
    codes: HashMap<String, i64>,
    numbers: Vec<i64>,
}

impl Words {
    pub fn push(&mut self, word: Option<&str>) {
        let code = word.map_or(NULL, |word| self.code(word));
        self.numbers.push(code);
    }

    fn code(&mut self, word: &str) -> i64 {
        if let Some(&code) = self.codes.get(word) {
            return code;
        }
        let code = self.codes.len() as i64;
        self.codes.insert(word.to_owned(), code);
        code
    }

    /// As numbers or conditions if every cell is one, and otherwise as text.
    pub fn interpret(self) -> Cells {
        let text = self.into_text();
        let words = text.words.as_deref().unwrap_or_default();
        let truth = |word: &String| word.to_lowercase().parse::<bool>().ok().map(i64::from);
        if let Some(numbers) = words.iter().map(|word| number(word)).collect::<Option<Vec<f64>>>() {
            let scaled = Cells::from_floats(&numbers);
            Cells { numbers: recoded(&text.numbers, &scaled.numbers), ..scaled }
        } else if let Some(truths) = words.iter().map(truth).collect::<Option<Vec<i64>>>() {
            Cells::conditions(recoded(&text.numbers, &truths))
        } else {
            text
        }
    }

    fn into_text(self) -> Cells {
        let mut sorted: Vec<(String, i64)> = self.codes.into_iter().collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        for (place, (_, code)) in (0..).zip(&sorted) {
            places[*code as usize] = place;
        }
        let words = sorted.into_iter().map(|(word, _)| word).collect();
        Cells { numbers: recoded(&self.numbers, &places), words: Some(words), ..Cells::default() }
    }
}

/// Each code's value. Gaps stay gaps.
fn recoded(codes: &[i64], values: &[i64]) -> Vec<i64> {
    codes.iter().map(|&code| if code == NULL { NULL } else { values[code as usize] }).collect()
}

/// A number as spreadsheets write one, with a decimal point or comma.
pub(super) fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Cells {
    fn conditions(numbers: Vec<i64>) -> Cells {
        Cells { numbers, words: Some(vec!["false".into(), "true".into()]), is_condition: true, places: 0 }
    }

    /// The number that stands for a text, if any cell has it.
    pub fn code_of(&self, word: &str) -> Option<i64> {
        Some(self.words.as_ref()?.iter().position(|other| other == word)? as i64)
    }

    /// If most of a text column's cells are numbers, the row and text of the first that is not.
    pub fn stray_word(&self) -> Option<(usize, &str)> {
        let words = self.words.as_ref()?;
        let is_text = Vec::from_iter(words.iter().map(|word| number(word).is_none()));
        let mut rows = (0..self.numbers.len()).filter(|&row| is_text.get(self.numbers[row] as usize) == Some(&true));
        let first = rows.next()?;
        let are_few = 2 * (1 + rows.count()) < self.numbers.len();
        (are_few && is_text.contains(&false)).then(|| (first, words[self.numbers[first] as usize].as_str()))
    }

    /// Shifts the decimal point as far as is needed. What is not a number is missing.
    pub fn from_floats(values: &[f64]) -> Cells {
        let is_whole = |value: f64| !value.is_finite() || (value - value.round()).abs() <= 1e-9 * value.abs();
        let places = (0..PLACES)
            .find(|&places| values.iter().all(|value| is_whole(value * 10f64.powi(places as i32))))
            .unwrap_or(PLACES);
        let scale = 10f64.powi(places as i32);
        let numbers = values
            .iter()
            .map(|value| if value.is_finite() { ((value * scale).round() as i64).max(NULL + 1) } else { NULL })
            .collect();
        Cells { numbers, places, ..Cells::default() }
    }

    /// The parts of one column, unless they hold something other than numbers, conditions or text.
    pub(super) fn from_arrays<E>(arrays: impl Iterator<Item = Result<ArrayRef, E>>) -> Result<Option<Cells>, E> {
        let mut gathered = Gathered::default();
        for array in arrays {
            if gathered.add(&*array?).is_none() {
                return Ok(None);
            }
        }
        Ok(Some(gathered.finish()))
    }
}

/// The parts of one column as they come. All have one type, so only one of the lists is filled.
#[derive(Default)]
struct Gathered {
    whole: Vec<i64>,
    floats: Vec<f64>,
    words: Words,
    is_condition: bool,
}

impl Gathered {
    /// Adds a part, or gives nothing if its type is of no use.
    fn add(&mut self, array: &dyn Array) -> Option<()> {
        match array.data_type() {
            DataType::Int8 => self.add_whole::<Int8Type>(array, i64::from),
            DataType::Int16 => self.add_whole::<Int16Type>(array, i64::from),
            DataType::Int32 => self.add_whole::<Int32Type>(array, i64::from),
            DataType::Int64 => self.add_whole::<Int64Type>(array, i64::from),
            DataType::UInt8 => self.add_whole::<UInt8Type>(array, i64::from),
            DataType::UInt16 => self.add_whole::<UInt16Type>(array, i64::from),
            DataType::UInt32 => self.add_whole::<UInt32Type>(array, i64::from),
            DataType::UInt64 => self.add_whole::<UInt64Type>(array, |cell| cell as i64),
            DataType::Float32 => self.add_floats::<Float32Type>(array),
            DataType::Float64 => self.add_floats::<Float64Type>(array),
            DataType::Boolean => {
                self.is_condition = true;
                self.whole.extend(array.as_boolean().iter().map(|cell| cell.map_or(NULL, i64::from)));
            }
            DataType::Dictionary(..) => downcast_dictionary_array!(
                array => {
                    let values = texts(array.values())?;
                    for key in array.keys_iter() {
                        self.words.push(key.and_then(|key| values[key]));
                    }
                }
                _ => return None,
            ),
            _ => {
                for text in texts(array)? {
                    self.words.push(text);
                }
            }
        }
        Some(())
    }

    fn add_whole<T: ArrowPrimitiveType>(&mut self, array: &dyn Array, widen: impl Fn(T::Native) -> i64) {
        let array = array.as_primitive::<T>();
        if array.null_count() == 0 {
            self.whole.extend(array.values().iter().map(|&cell| widen(cell)));
        } else {
            self.whole.extend(array.iter().map(|cell| cell.map_or(NULL, &widen)));
        }
    }

    fn add_floats<T: ArrowPrimitiveType<Native: Into<f64>>>(&mut self, array: &dyn Array) {
        self.floats.extend(array.as_primitive::<T>().iter().map(|cell| cell.map_or(f64::NAN, Into::into)));
    }

    fn finish(self) -> Cells {
        if self.is_condition {
            Cells::conditions(self.whole)
        } else if !self.floats.is_empty() {
            Cells::from_floats(&self.floats)
        } else if !self.words.numbers.is_empty() {
            self.words.into_text()
        } else {
            Cells { numbers: self.whole, ..Cells::default() }
        }
    }
}

fn texts(array: &dyn Array) -> Option<Vec<Option<&str>>> {
    Some(match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().iter().collect(),
        DataType::LargeUtf8 => array.as_string::<i64>().iter().collect(),
        DataType::Utf8View => array.as_string_view().iter().collect(),
        _ => return None,
    })
}
