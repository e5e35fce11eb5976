//! The test that a row's bin lies in a range, as a formula and in words.

use super::{Column, Notation};
use crate::Formula;

/// The values that pass a test. An end that no row lies beyond is left open.
enum Span {
    Exactly(i64),
    AtLeast(i64),
    AtMost(i64),
    Between(i64, i64),
    /// Real numbers run up to the next bin, so that a tree's rules leave no value out.
    Below(Option<i64>, i64),
    /// Every value.
    Present,
    Missing,
}

impl Column {
    /// The test that a row's bin lies from a first to a last.
    pub(super) fn test(&self, bins @ (first, _): (u8, u8)) -> Formula {
        let feature = self.formula();
        if self.is_condition {
            return if self.least_in(first) == 1 { feature } else { !feature };
        }
        let value = |key| self.notation().formula(key);
        let missing = || Formula::call("missing", [self.formula()]);
        let comparison = match self.span(bins) {
            Span::Missing => return missing(),
            Span::Present if self.has_gaps() => !missing(),
            Span::Present => Formula::truth(true),
            Span::Exactly(key) => feature.equals(value(key)),
            Span::AtLeast(least) => feature.at_least(value(least)),
            Span::AtMost(most) => feature.at_most(value(most)),
            Span::Between(least, most) => feature.between(value(least), value(most)),
            Span::Below(least, limit) => feature.below(least.map(value), value(limit)),
        };
        if self.has_gaps() && first == 0 { Formula::any([comparison, missing()]) } else { comparison }
    }

    /// The same test in words.
    pub(crate) fn test_in_words(&self, bins @ (first, _): (u8, u8)) -> String {
        let meaning = &self.meaning;
        if self.is_condition {
            return if self.least_in(first) == 1 { meaning.clone() } else { format!("not so: {meaning}") };
        }
        let value = |key| self.notation().text(key);
        let values = match self.span(bins) {
            Span::Missing => return format!("{meaning}: missing"),
            Span::Present => "any value".to_owned(),
            Span::Exactly(key) => value(key),
            Span::AtLeast(least) => format!("at least {}", value(least)),
            Span::AtMost(most) => format!("at most {}", value(most)),
            Span::Between(least, most) => format!("{} to {}", value(least), value(most)),
            Span::Below(None, limit) => format!("below {}", value(limit)),
            Span::Below(Some(least), limit) => format!("at least {} and below {}", value(least), value(limit)),
        };
        let or_missing = if self.has_gaps() && first == 0 { ", or missing" } else { "" };
        format!("{meaning}: {values}{or_missing}")
    }

    /// The values in some bins, leaving gaps aside unless there is nothing else.
    fn span(&self, (first, last): (u8, u8)) -> Span {
        let lowest = u8::from(self.has_gaps());
        if last < lowest {
            return Span::Missing;
        }
        let least = self.least_in(first.max(lowest));
        let most = self.greatest_in(last);
        let is_open_below = first <= lowest;
        let is_open_above = last == self.last_bin();
        let is_real = self.notation() == Notation::Real;
        if is_real && !is_open_above {
            return Span::Below((!is_open_below).then_some(least), self.least_in(last + 1));
        }
        match (is_open_below, is_open_above) {
            _ if least == most && !is_real => Span::Exactly(least),
            (true, true) => Span::Present,
            (true, false) => Span::AtMost(most),
            (false, true) => Span::AtLeast(least),
            (false, false) => Span::Between(least, most),
        }
    }
}
