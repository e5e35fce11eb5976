//! The types of the language.

use endlore_solver::Symmetry;

use crate::concept::graph::Id;

/// What an expression stands for.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(Id),
    Condition(Id),
    Square(Id),
    Squares(Id),
    Men(Vec<usize>),
    Symmetry(Symmetry),
    Symmetries,
}

impl Term {
    /// Its type, for an error.
    pub fn description(&self) -> &'static str {
        match self {
            Term::Number(_) => "a number",
            Term::Condition(_) => "a condition",
            Term::Square(_) => "a square",
            Term::Squares(_) => "a set of squares",
            Term::Men(slots) if slots.len() == 1 => "a man",
            Term::Men(_) => "several men",
            Term::Symmetry(_) => "a symmetry",
            Term::Symmetries => "the symmetries",
        }
    }

    /// Whether arithmetic applies to it. A condition counts as 0 or 1.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Term::Number(_) | Term::Condition(_))
    }
}

/// A term, with where it was written.
pub(super) struct Placed {
    pub term: Term,
    /// The byte of the source that an error about it should point at.
    pub at: usize,
}
