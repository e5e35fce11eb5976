//! One thing that points are given for.

use serde::{Deserialize, Serialize};

use crate::{
    Formula,
    dataset::{Column, Conjunction, Notation},
    rules::phrasing::in_words,
};

/// The most values that a ramp may run over.
const LONGEST_RAMP: usize = 16;

/// How far a column's value is above a floor, or below a ceiling, as far as the other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ramp {
    pub column: usize,
    /// The bins of its ends. Their values, and those between, are consecutive whole numbers.
    pub low: u8,
    pub high: u8,
    pub rises: bool,
}

impl Ramp {
    /// The last bin at which a ramp on a column may end. It is 0 if the column can have none.
    pub fn limit(column: &Column) -> u8 {
        if column.is_condition || column.notation() != Notation::Whole || column.has_gaps() {
            return 0;
        }
        let values = (column.least_in(0)..=i64::MAX).map(|value| (value, value));
        let run = column.ranges.iter().zip(values).take(LONGEST_RAMP).take_while(|(range, value)| *range == value);
        run.count().saturating_sub(1) as u8
    }

    #[inline(always)]
    pub fn amount(self, bin: u8) -> u8 {
        let bin = bin.max(self.low).min(self.high);
        if self.rises { bin - self.low } else { self.high - bin }
    }

    fn formula(self, column: &Column) -> Formula {
        let floor = column.least_in(self.low);
        let ceiling = column.least_in(self.high);
        let mut value = column.formula();
        if self.low > 0 {
            value = Formula::call("max", [value, Formula::number(floor)]);
        }
        if self.high < column.last_bin() {
            value = Formula::call("min", [value, Formula::number(ceiling)]);
        }
        match (self.rises, floor) {
            (true, 0) => value,
            (true, ..0) => value + Formula::number(floor.saturating_neg()),
            (true, _) => value - Formula::number(floor),
            (false, _) => Formula::number(ceiling) - value,
        }
    }

    fn words(self, column: &Column) -> String {
        let floor = column.least_in(self.low);
        let ceiling = column.least_in(self.high);
        let span = match self.rises {
            true if self.high < column.last_bin() => format!("over {floor}, up to {ceiling}"),
            true => format!("over {floor}"),
            false if self.low > 0 => format!("under {ceiling}, down to {floor}"),
            false => format!("under {ceiling}"),
        };
        format!("for each one {span} ({})", column.meaning)
    }
}

/// Where its tests hold, a term is 1 or its ramp's amount. Elsewhere it is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Term {
    pub tests: Conjunction,
    pub ramp: Option<Ramp>,
}

impl Term {
    /// The columns that it uses, once for each use.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.tests.columns().chain(self.ramp.map(|ramp| ramp.column))
    }

    /// Its value in a row, given the row's bin in each column.
    pub fn amount(&self, bin: impl Fn(usize) -> u8) -> u8 {
        let amount = self.ramp.map_or(1, |ramp| ramp.amount(bin(ramp.column)));
        if self.tests.admits(bin) { amount } else { 0 }
    }

    /// Its value in each of so many rows, given each column's bins.
    pub fn amounts<'a>(&self, rows: usize, bins: impl Fn(usize) -> &'a [u8]) -> Vec<u8> {
        let mut amounts = match self.ramp {
            Some(ramp) => bins(ramp.column).iter().map(|&bin| ramp.amount(bin)).collect(),
            None => vec![1; rows],
        };
        for (&column, &(first, last)) in &self.tests.ranges {
            for (amount, &bin) in amounts.iter_mut().zip(bins(column)) {
                *amount *= u8::from(bin.wrapping_sub(first) <= last - first);
            }
        }
        amounts
    }

    /// The terms that have all of its parts but one.
    pub fn parents(&self) -> Vec<Term> {
        let mut parents: Vec<Term> =
            self.tests.columns().map(|column| Term { tests: self.tests.without(column), ramp: self.ramp }).collect();
        parents.extend(self.ramp.map(|_| Term { tests: self.tests.clone(), ramp: None }));
        parents
    }

    pub fn formula(&self, columns: &[Column]) -> Formula {
        let amount = self.ramp.map(|ramp| ramp.formula(&columns[ramp.column]));
        match amount {
            Some(amount) if self.tests.ranges.is_empty() => amount,
            Some(amount) => self.tests.formula(columns) * amount,
            None => self.tests.formula(columns),
        }
    }

    /// What follows a number of points in a sentence.
    pub fn words(&self, columns: &[Column]) -> String {
        let tests: Vec<String> =
            self.tests.ranges.iter().map(|(&column, &bins)| in_words(&columns[column], bins)).collect();
        let condition = (!tests.is_empty()).then(|| format!("if {}", tests.join("; and ")));
        let amount = self.ramp.map(|ramp| ramp.words(&columns[ramp.column]));
        Vec::from_iter(amount.into_iter().chain(condition)).join(", ")
    }
}
