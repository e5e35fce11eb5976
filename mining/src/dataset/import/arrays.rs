//! Arrow's arrays as cells. Every type with one value a row is read; lists, structs and maps are not.

use arrow_array::{Array, ArrowPrimitiveType, PrimitiveArray, cast::AsArray, downcast_integer_array, types::*};
use arrow_schema::{DataType, TimeUnit};

use super::cells::{Cells, Words};
use crate::dataset::{NULL, Notation, notation::MICROSECONDS_A_DAY};

/// The parts of one column as they come.
#[derive(Default)]
pub(super) enum Gathered {
    #[default]
    Nothing,
    Keys(Vec<i64>, Notation),
    Truths(Vec<i64>),
    Floats(Vec<f64>),
    Text(Words),
    /// Parts of a type that is of no use, or of types that do not go together.
    Unusable,
}

/// One part of a column.
enum Values<'a> {
    Keys(Vec<i64>, Notation),
    Truths(Vec<i64>),
    Floats(Vec<f64>),
    Text(Vec<Option<&'a str>>),
}

impl Gathered {
    pub fn with(self, array: &dyn Array) -> Gathered {
        let Some(values) = values(array) else { return Gathered::Unusable };
        match (self, values) {
            (Gathered::Nothing, Values::Keys(keys, notation)) => Gathered::Keys(keys, notation),
            (Gathered::Nothing, Values::Truths(truths)) => Gathered::Truths(truths),
            (Gathered::Nothing, Values::Floats(numbers)) => Gathered::Floats(numbers),
            (Gathered::Nothing, Values::Text(texts)) => with_texts(Words::default(), texts),
            (Gathered::Keys(keys, notation), Values::Keys(more, same)) if notation == same => {
                Gathered::Keys(joined(keys, more), notation)
            }
            (Gathered::Truths(truths), Values::Truths(more)) => Gathered::Truths(joined(truths, more)),
            (Gathered::Floats(numbers), Values::Floats(more)) => Gathered::Floats(joined(numbers, more)),
            (Gathered::Text(words), Values::Text(texts)) => with_texts(words, texts),
            // pandas writes whole numbers as floating-point in the parts that have gaps.
            (Gathered::Keys(keys, Notation::Whole), Values::Floats(more)) => {
                Gathered::Floats(joined(floats(keys), more))
            }
            (Gathered::Floats(numbers), Values::Keys(more, Notation::Whole)) => {
                Gathered::Floats(joined(numbers, floats(more)))
            }
            _ => Gathered::Unusable,
        }
    }

    pub fn finish(self) -> Option<Cells> {
        Some(match self {
            Gathered::Nothing => Cells::default(),
            Gathered::Keys(keys, notation) => Cells::of(keys, notation),
            Gathered::Truths(truths) => Cells::conditions(truths),
            Gathered::Floats(numbers) => Cells::from_floats(&numbers),
            Gathered::Text(words) => words.into_text(),
            Gathered::Unusable => return None,
        })
    }
}

fn joined<T>(mut first: Vec<T>, more: Vec<T>) -> Vec<T> {
    first.extend(more);
    first
}

fn floats(keys: Vec<i64>) -> Vec<f64> {
    keys.into_iter().map(|key| if key == NULL { f64::NAN } else { key as f64 }).collect()
}

fn with_texts(mut words: Words, texts: Vec<Option<&str>>) -> Gathered {
    for text in texts {
        words.push(text);
    }
    Gathered::Text(words)
}

fn values(array: &dyn Array) -> Option<Values<'_>> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    let time = |keys| Values::Keys(keys, Notation::Time);
    Some(match array.data_type() {
        DataType::Boolean => {
            Values::Truths(array.as_boolean().iter().map(|cell| cell.map_or(NULL, i64::from)).collect())
        }
        DataType::Float16 => numbers::<Float16Type>(array, f64::from),
        // By way of its digits, so that a threshold is 0.1 rather than 0.10000000149.
        DataType::Float32 => numbers::<Float32Type>(array, |cell| parsed(&cell.to_string())),
        DataType::Float64 => numbers::<Float64Type>(array, f64::from),
        DataType::Decimal32(..) => decimals::<Decimal32Type>(array),
        DataType::Decimal64(..) => decimals::<Decimal64Type>(array),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(array),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(array),
        DataType::Date32 => time(scaled::<Date32Type>(array, MICROSECONDS_A_DAY)),
        DataType::Date64 => time(scaled::<Date64Type>(array, 1000)),
        DataType::Timestamp(Second, _) => time(scaled::<TimestampSecondType>(array, 1_000_000)),
        DataType::Timestamp(Millisecond, _) => time(scaled::<TimestampMillisecondType>(array, 1000)),
        DataType::Timestamp(Microsecond, _) => time(scaled::<TimestampMicrosecondType>(array, 1)),
        DataType::Timestamp(Nanosecond, _) => {
            time(keys(array.as_primitive::<TimestampNanosecondType>(), |cell| cell / 1000))
        }
        DataType::Time32(Second) => seconds::<Time32SecondType>(array, 1.0),
        DataType::Time32(_) => seconds::<Time32MillisecondType>(array, 1e3),
        DataType::Time64(Microsecond) => seconds::<Time64MicrosecondType>(array, 1e6),
        DataType::Time64(_) => seconds::<Time64NanosecondType>(array, 1e9),
        DataType::Duration(Second) => seconds::<DurationSecondType>(array, 1.0),
        DataType::Duration(Millisecond) => seconds::<DurationMillisecondType>(array, 1e3),
        DataType::Duration(Microsecond) => seconds::<DurationMicrosecondType>(array, 1e6),
        DataType::Duration(Nanosecond) => seconds::<DurationNanosecondType>(array, 1e9),
        DataType::Utf8 => Values::Text(array.as_string::<i32>().iter().collect()),
        DataType::LargeUtf8 => Values::Text(array.as_string::<i64>().iter().collect()),
        DataType::Utf8View => Values::Text(array.as_string_view().iter().collect()),
        DataType::Binary => texts(array.as_binary::<i32>().iter())?,
        DataType::LargeBinary => texts(array.as_binary::<i64>().iter())?,
        DataType::BinaryView => texts(array.as_binary_view().iter())?,
        DataType::FixedSizeBinary(_) => texts(array.as_fixed_size_binary().iter())?,
        DataType::Dictionary(..) => looked_up(array)?,
        _ => downcast_integer_array!(
            array => Values::Keys(keys(array, saturated), Notation::Whole),
            _ => return None,
        ),
    })
}

fn saturated(cell: impl TryInto<i64>) -> i64 {
    cell.try_into().unwrap_or(i64::MAX)
}

fn keys<T: ArrowPrimitiveType>(array: &PrimitiveArray<T>, key: impl Fn(T::Native) -> i64) -> Vec<i64> {
    if array.null_count() == 0 {
        return array.values().iter().map(|&cell| key(cell)).collect();
    }
    array.iter().map(|cell| cell.map_or(NULL, &key)).collect()
}

fn scaled<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, scale: i64) -> Vec<i64> {
    keys(array.as_primitive::<T>(), |cell| cell.into().saturating_mul(scale))
}

fn numbers<T: ArrowPrimitiveType>(array: &dyn Array, number: impl Fn(T::Native) -> f64) -> Values<'static> {
    Values::Floats(array.as_primitive::<T>().iter().map(|cell| cell.map_or(f64::NAN, &number)).collect())
}

/// Durations or times of day, given the units in a second.
fn seconds<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, units: f64) -> Values<'static> {
    numbers::<T>(array, |cell| cell.into() as f64 / units)
}

fn decimals<T: DecimalType>(array: &dyn Array) -> Values<'static> {
    let array = array.as_primitive::<T>();
    let number = |row| if array.is_valid(row) { parsed(&array.value_as_string(row)) } else { f64::NAN };
    Values::Floats((0..array.len()).map(number).collect())
}

fn parsed(digits: &str) -> f64 {
    digits.parse().unwrap_or(f64::NAN)
}

/// Bytes that are all text, which is how older programs write that.
fn texts<'a>(cells: impl Iterator<Item = Option<&'a [u8]>>) -> Option<Values<'a>> {
    let texts = cells.map(|cell| cell.map(str::from_utf8).transpose().ok());
    Some(Values::Text(texts.collect::<Option<_>>()?))
}

/// A dictionary's value for each row.
fn looked_up(array: &dyn Array) -> Option<Values<'_>> {
    fn at<T: Copy>(entries: &[T], places: &[i64], gap: T) -> Vec<T> {
        places
            .iter()
            .map(|&place| usize::try_from(place).ok().and_then(|place| entries.get(place)).map_or(gap, |&entry| entry))
            .collect()
    }
    let dictionary = array.as_any_dictionary();
    let Values::Keys(places, _) = values(dictionary.keys())? else { return None };
    Some(match values(dictionary.values())? {
        Values::Keys(keys, notation) => Values::Keys(at(&keys, &places, NULL), notation),
        Values::Truths(truths) => Values::Truths(at(&truths, &places, NULL)),
        Values::Floats(numbers) => Values::Floats(at(&numbers, &places, f64::NAN)),
        Values::Text(texts) => Values::Text(at(&texts, &places, None)),
    })
}
