//! One column of a user's file, as whole numbers.

use std::collections::HashMap;

use arrow_array::{Array, cast::AsArray, downcast_dictionary_array, types::*};
use arrow_schema::DataType;

/// Stands for a missing value.
pub(crate) const NULL: i64 = i64::MIN;
/// The most decimal places that are kept.
const PLACES: u32 = 6;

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
    codes: HashMap<String, i64>,
    numbers: Vec<i64>,
}

impl Words {
    pub fn push(&mut self, word: Option<&str>) {
        let next = self.codes.len() as i64;
        let code = |word: &str| {
            self.codes.get(word).copied().unwrap_or_else(|| *self.codes.entry(word.to_owned()).or_insert(next))
        };
        self.numbers.push(word.map_or(NULL, code));
    }

    /// As numbers or conditions if `read` and every cell is one, and otherwise as text.
    pub fn finish(self, read: bool) -> Cells {
        let mut words: Vec<(String, i64)> = self.codes.into_iter().collect();
        words.sort_unstable();
        let mut order = vec![0; words.len()];
        words.iter().enumerate().for_each(|(place, word)| order[word.1 as usize] = place);
        let words: Vec<String> = words.into_iter().map(|word| word.0).collect();
        let recoded = |values: &[i64]| {
            self.numbers.iter().map(|&code| if code == NULL { NULL } else { values[order[code as usize]] }).collect()
        };
        let truths: Option<Vec<i64>> =
            words.iter().map(|word| word.to_lowercase().parse::<bool>().ok().map(i64::from)).collect();
        let numbers: Option<Vec<f64>> = words.iter().map(|word| number(word)).collect();
        match (truths.filter(|_| read), numbers.filter(|_| read)) {
            (_, Some(numbers)) => {
                let scaled = Cells::from_floats(&numbers);
                Cells { numbers: recoded(&scaled.numbers), ..scaled }
            }
            (Some(truths), _) => Cells::conditions(recoded(&truths)),
            _ => Cells {
                numbers: recoded(&Vec::from_iter(0..words.len() as i64)),
                words: Some(words),
                ..Cells::default()
            },
        }
    }
}

/// A number as spreadsheets write one, with a decimal point or comma.
pub(super) fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Cells {
    fn conditions(numbers: Vec<i64>) -> Cells {
        Cells { numbers, words: Some(vec!["false".into(), "true".into()]), is_condition: true, places: 0 }
    }

    /// If most of a text column's cells are numbers, the row and text of the first that is not.
    pub fn stray_word(&self) -> Option<(usize, &str)> {
        let words = self.words.as_ref()?;
        let is_text = Vec::from_iter(words.iter().map(|word| number(word).is_none()));
        let mut rows = (0..self.numbers.len()).filter(|&row| is_text.get(self.numbers[row] as usize) == Some(&true));
        let first = rows.next().filter(|_| 2 * (1 + rows.count()) < self.numbers.len() && is_text.contains(&false))?;
        Some((first, &words[self.numbers[first] as usize]))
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
    pub(super) fn from_arrays<E>(
        arrays: impl Iterator<Item = Result<arrow_array::ArrayRef, E>>,
    ) -> Result<Option<Cells>, E> {
        let (mut whole, mut floats, mut words, mut is_condition) = (Vec::new(), Vec::new(), Words::default(), false);
        for array in arrays {
            let array = &*array?;
            macro_rules! whole {
                ($kind:ty) => {
                    match array.as_primitive::<$kind>() {
                        own if own.null_count() == 0 => whole.extend(own.values().iter().map(|&cell| cell as i64)),
                        own => whole.extend(own.iter().map(|cell| cell.map_or(NULL, |cell| cell as i64))),
                    }
                };
            }
            match array.data_type() {
                DataType::Int8 => whole!(Int8Type),
                DataType::Int16 => whole!(Int16Type),
                DataType::Int32 => whole!(Int32Type),
                DataType::Int64 => whole!(Int64Type),
                DataType::UInt8 => whole!(UInt8Type),
                DataType::UInt16 => whole!(UInt16Type),
                DataType::UInt32 => whole!(UInt32Type),
                DataType::UInt64 => whole!(UInt64Type),
                DataType::Float32 => floats
                    .extend(array.as_primitive::<Float32Type>().iter().map(|cell| cell.map_or(f64::NAN, f64::from))),
                DataType::Float64 => {
                    floats.extend(array.as_primitive::<Float64Type>().iter().map(|cell| cell.unwrap_or(f64::NAN)))
                }
                DataType::Boolean => {
                    is_condition = true;
                    whole.extend(array.as_boolean().iter().map(|cell| cell.map_or(NULL, i64::from)));
                }
                DataType::Dictionary(..) => downcast_dictionary_array!(
                    array => {
                        let Some(values) = texts(array.values()) else { return Ok(None) };
                        array.keys_iter().for_each(|key| words.push(key.and_then(|key| values[key])));
                    }
                    _ => return Ok(None),
                ),
                _ => match texts(array) {
                    Some(texts) => texts.into_iter().for_each(|text| words.push(text)),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(match is_condition {
            true => Cells::conditions(whole),
            _ if !floats.is_empty() => Cells::from_floats(&floats),
            _ if !words.numbers.is_empty() => words.finish(false),
            _ => Cells { numbers: whole, ..Cells::default() },
        }))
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
