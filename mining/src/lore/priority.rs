//! Plain measures: features in order of priority, each to be least or greatest.

use super::{Form, Formula};

/// Which end of a feature's range is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Extreme {
    /// The lower, the better.
    Least,
    /// The higher, the better.
    Greatest,
}

impl Extreme {
    pub(crate) const BOTH: [Extreme; 2] = [Extreme::Least, Extreme::Greatest];

    /// Its word in a `.lore` file.
    pub fn word(self) -> &'static str {
        match self {
            Extreme::Least => "least",
            Extreme::Greatest => "greatest",
        }
    }
}

/// One feature of a measure. The next one counts only between positions that are level on this one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Priority {
    /// Which end is sought.
    pub extreme: Extreme,
    /// The feature.
    pub feature: Formula,
}

impl Formula {
    /// The features in order, if it is a measure that was written with `seek`.
    pub fn as_priorities(&self) -> Option<Vec<Priority>> {
        let Form::Priorities(priorities) = &self.expr.form else { return None };
        Some(
            priorities.iter().map(|(extreme, expr)| Priority { extreme: *extreme, feature: self.part(expr) }).collect(),
        )
    }
}
