//! Arrow's arrays as cells. Every type with one value a row is read; lists, structs and maps are not.

use arrow_array::{Array, ArrayRef, cast::AsArray, downcast_integer_array, make_array, new_null_array, types::*};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, TimeUnit};

use super::cells::{Cells, Words};
use crate::dataset::{NULL, Notation, notation::MICROSECONDS_A_DAY};

/// The parts of one column as they come.
#[derive(Default)]
pub(super) enum Gathered {
    #[default]
    Nothing,
    /// So many rows of parts that have no value, and so no type either.
    Gaps(usize),
    Keys(Vec<i64>, Notation),
    Truths(Vec<i64>),
    Floats(Vec<f64>),
    Text(Words),
    /// Parts of a type that is of no use, or of types that do not go together.
    Unusable,
}

impl Gathered {
    /// With one more part.
    pub fn with(self, array: &dyn Array) -> Gathered {
        match self {
            _ if array.data_type().is_null() => self.with_gaps(array.len()),
            Gathered::Gaps(rows) => Gathered::Nothing.with(&new_null_array(array.data_type(), rows)).with(array),
            _ => self.extended(array).unwrap_or(Gathered::Unusable),
        }
    }

    fn with_gaps(mut self, rows: usize) -> Gathered {
        match &mut self {
            Gathered::Nothing => return Gathered::Gaps(rows),
            Gathered::Gaps(earlier) => *earlier += rows,
            Gathered::Keys(keys, _) | Gathered::Truths(keys) => keys.resize(keys.len() + rows, NULL),
            Gathered::Floats(numbers) => numbers.resize(numbers.len() + rows, f64::NAN),
            Gathered::Text(words) => (0..rows).for_each(|_| words.push(None)),
            Gathered::Unusable => {}
        }
        self
    }

    fn extended(self, array: &dyn Array) -> Option<Gathered> {
        use DataType::*;
        let more = match array.data_type() {
            Utf8 | LargeUtf8 | Utf8View => return self.with_texts(texts(array)?),
            Dictionary(_, entries) if entries.is_string() => return self.with_texts(looked_up(array)?),
            Dictionary(_, entries) => return self.extended(&cast(array, &[entries])?),
            RunEndEncoded(_, runs) => return self.extended(&cast(array, &[runs.data_type()])?),
            // Older programs write text as bytes.
            Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => {
                return self.extended(&cast(array, &[&LargeBinary, &LargeUtf8])?);
            }
            _ => Gathered::of(array)?,
        };
        self.joined(more)
    }

    /// One part of numbers, times or conditions.
    fn of(array: &dyn Array) -> Option<Gathered> {
        use DataType::*;
        Some(match array.data_type() {
            Boolean => Gathered::Truths(array.as_boolean().iter().map(|cell| cell.map_or(NULL, i64::from)).collect()),
            Float16 | Float64 => Gathered::Floats(numbers(&cast(array, &[&Float64])?)),
            UInt64 if cast(array, &[&Int64]).is_none() => Gathered::Floats(numbers(&cast(array, &[&Float64])?)),
            // By way of its digits, so that a threshold is 0.1 rather than 0.10000000149.
            Float32 | Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..) => {
                Gathered::Floats(numbers(&cast(array, &[&LargeUtf8, &Float64])?))
            }
            Date32 => instants(array, |days| days.saturating_mul(MICROSECONDS_A_DAY))?,
            Date64 => instants(array, |count| microseconds(count, TimeUnit::Millisecond))?,
            Timestamp(unit, _) => instants(array, |count| microseconds(count, *unit))?,
            Time32(unit) | Time64(unit) | Duration(unit) => {
                let counts = numbers(&cast(array, &[&Int64, &Float64])?);
                Gathered::Floats(counts.into_iter().map(|count| count / in_a_second(*unit) as f64).collect())
            }
            _ => Gathered::Keys(keys(array)?, Notation::Whole),
        })
    }

    fn joined(self, more: Gathered) -> Option<Gathered> {
        use Gathered::{Floats, Keys, Nothing, Truths};
        Some(match (self, more) {
            (Nothing, more) => more,
            (Keys(keys, notation), Keys(more, same)) if notation == same => Keys(appended(keys, more), notation),
            (Truths(truths), Truths(more)) => Truths(appended(truths, more)),
            (Floats(numbers), Floats(more)) => Floats(appended(numbers, more)),
            // pandas writes whole numbers as floating-point in the parts that have gaps.
            (Keys(keys, Notation::Whole), Floats(more)) => Floats(appended(floats(keys), more)),
            (Floats(numbers), Keys(more, Notation::Whole)) => Floats(appended(numbers, floats(more))),
            _ => return None,
        })
    }

    fn with_texts(self, texts: Vec<Option<&str>>) -> Option<Gathered> {
        let mut words = match self {
            Gathered::Nothing => Words::default(),
            Gathered::Text(words) => words,
            _ => return None,
        };
        for text in texts {
            words.push(text);
        }
        Some(Gathered::Text(words))
    }

    pub fn finish(self) -> Option<Cells> {
        Some(match self {
            Gathered::Nothing => Cells::default(),
            Gathered::Gaps(rows) => Cells::of(vec![NULL; rows], Notation::Whole),
            Gathered::Keys(keys, notation) => Cells::of(keys, notation),
            Gathered::Truths(truths) => Cells::conditions(truths),
            Gathered::Floats(numbers) => Cells::from_floats(&numbers),
            Gathered::Text(words) => words.into_text(),
            Gathered::Unusable => return None,
        })
    }
}

/// An array as each of some types in turn, unless that would lose a value.
pub(super) fn cast(array: &dyn Array, types: &[&DataType]) -> Option<ArrayRef> {
    let strictly = CastOptions { safe: false, ..CastOptions::default() };
    types.iter().try_fold(make_array(array.to_data()), |array, next| cast_with_options(&array, next, &strictly).ok())
}

fn appended<T>(mut first: Vec<T>, more: Vec<T>) -> Vec<T> {
    first.extend(more);
    first
}

fn floats(keys: Vec<i64>) -> Vec<f64> {
    keys.into_iter().map(|key| if key == NULL { f64::NAN } else { key as f64 }).collect()
}

fn keys(integers: &dyn Array) -> Option<Vec<i64>> {
    fn key(cell: impl TryInto<i64>) -> i64 {
        cell.try_into().unwrap_or(i64::MAX)
    }
    Some(downcast_integer_array!(
        integers => match integers.null_count() {
            0 => integers.values().iter().map(|&cell| key(cell)).collect(),
            _ => integers.iter().map(|cell| cell.map_or(NULL, key)).collect(),
        },
        _ => return None,
    ))
}

fn numbers(floats: &dyn Array) -> Vec<f64> {
    floats.as_primitive::<Float64Type>().iter().map(|cell| cell.unwrap_or(f64::NAN)).collect()
}

fn instants(array: &dyn Array, microseconds: impl Fn(i64) -> i64) -> Option<Gathered> {
    let counts = keys(&cast(array, &[&DataType::Int64])?)?;
    let keys = counts.into_iter().map(|count| if count == NULL { NULL } else { microseconds(count) });
    Some(Gathered::Keys(keys.collect(), Notation::Time))
}

fn microseconds(count: i64, unit: TimeUnit) -> i64 {
    if unit == TimeUnit::Nanosecond { count / 1000 } else { count.saturating_mul(1_000_000 / in_a_second(unit)) }
}

fn in_a_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

fn texts(array: &dyn Array) -> Option<Vec<Option<&str>>> {
    Some(match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().iter().collect(),
        DataType::LargeUtf8 => array.as_string::<i64>().iter().collect(),
        _ => array.as_string_view_opt()?.iter().collect(),
    })
}

/// Each row's text in a dictionary. A cast would copy every one.
fn looked_up(array: &dyn Array) -> Option<Vec<Option<&str>>> {
    let dictionary = array.as_any_dictionary();
    let entries = texts(dictionary.values())?;
    let entry = |place: i64| *entries.get(usize::try_from(place).ok()?)?;
    Some(keys(dictionary.keys())?.into_iter().map(entry).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{Int64Array, StringArray};
    use arrow_schema::Field;

    use super::*;

    /// How a value and a gap are read, once they are cast to some types in turn.
    fn read(array: &dyn Array, types: &[&DataType]) -> Option<String> {
        let cells = Gathered::Nothing.with(&cast(array, types).unwrap()).finish()?;
        assert_eq!(cells.keys[1], NULL, "{types:?}");
        Some(cells.text(cells.keys[0]))
    }

    #[test]
    fn every_type_with_one_value_a_row_keeps_it() {
        use {DataType::*, TimeUnit::*};
        let dictionary = |entries| Dictionary(Int8.into(), Box::new(entries));
        let field = |name, kind, has_gaps| Arc::new(Field::new(name, kind, has_gaps));
        let runs = RunEndEncoded(field("run_ends", Int32, false), field("values", Utf8, true));
        let zoned = Timestamp(Millisecond, Some("+00:00".into()));
        for (text, types) in [
            ("7", vec![UInt8, Int16, UInt64, Float16, dictionary(Int64)]),
            ("0.1", vec![Float32, Float64, Decimal32(4, 2), Decimal128(20, 3), Decimal256(50, 9)]),
            ("true", vec![Boolean]),
            ("2024-01-05", vec![Date32, Date64, Timestamp(Second, None), Timestamp(Nanosecond, None), zoned]),
            ("Réti", vec![LargeUtf8, Utf8View, Binary, BinaryView, dictionary(Utf8), dictionary(Binary), runs]),
        ] {
            for kind in &types {
                assert_eq!(read(&StringArray::from(vec![Some(text), None]), &[kind]).unwrap(), text, "{kind}");
            }
        }
        let count = Int64Array::from(vec![Some(1500), None]);
        assert_eq!(read(&count, &[&Duration(Millisecond)]).unwrap(), "1.5");
        assert_eq!(read(&count, &[&Int32, &Time32(Millisecond)]).unwrap(), "1.5");
        assert_eq!(read(&count, &[&Time64(Microsecond)]).unwrap(), "0.0015");
        assert_eq!(read(&count, &[&List(field("item", Int64, true))]), None);
    }
}
