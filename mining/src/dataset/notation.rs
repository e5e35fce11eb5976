//! How the whole numbers in a column stand for a user's values.

use chrono::DateTime;

use crate::Formula;

/// Stands for a missing value, which is less than any other.
pub(crate) const NULL: i64 = i64::MIN;
pub(crate) const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

/// What a column's keys stand for. Keys have the order of their values, so learners need know no more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Each key is its own value.
    #[default]
    Whole,
    /// Floating-point numbers, each with the key that [`real_key`] gives it, so that none is rounded.
    Real,
    /// Microseconds since 1970.
    Time,
}

/// The key of a floating-point number: its bits, with those of a negative one reversed.
pub(crate) fn real_key(number: f64) -> i64 {
    if number.is_nan() {
        return NULL;
    }
    // Adding zero takes the sign off a negative zero.
    ordered((number + 0.0).to_bits() as i64)
}

fn ordered(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Notation {
    /// What follows the formula in the usage of a column with this notation.
    pub fn suffix(self) -> &'static str {
        match self {
            Notation::Whole => "",
            Notation::Real => " as real",
            Notation::Time => " as time",
        }
    }

    /// A key as a number that can be weighted. A time counts in days.
    pub fn number(self, key: i64) -> f64 {
        match self {
            Notation::Whole => key as f64,
            Notation::Real => f64::from_bits(ordered(key) as u64),
            Notation::Time => key as f64 / MICROSECONDS_A_DAY as f64,
        }
    }

    /// A key as people write its value.
    pub fn text(self, key: i64) -> String {
        match (self, DateTime::from_timestamp_micros(key)) {
            (Notation::Time, Some(time)) if key % MICROSECONDS_A_DAY == 0 => time.date_naive().to_string(),
            (Notation::Time, Some(time)) => time.naive_utc().to_string(),
            (Notation::Real, _) => self.formula(key).to_string(),
            _ => key.to_string(),
        }
    }

    /// A key as a rule writes its value.
    pub fn formula(self, key: i64) -> Formula {
        match self {
            Notation::Whole => Formula::number(key),
            Notation::Real => Formula::decimal(self.number(key)),
            Notation::Time => Formula::quotation(&self.text(key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_keys_keep_order_and_lose_nothing() {
        let numbers = [-1e300, -2.5, -1e-300, 0.0, 5e-8, 0.1, 3.0, 1e20];
        assert!(numbers.map(real_key).is_sorted_by(|lesser, greater| lesser < greater));
        for number in numbers {
            let text = Notation::Real.text(real_key(number));
            assert_eq!(text.parse(), Ok(number));
            assert_eq!(Formula::parse("a test", &text).unwrap().print(), text);
        }
    }
}
