//! The question that rules answer, and the answers that they give.

use std::fmt;

use endlore_solver::Outcome;

use crate::Scope;

/// The target that asks of each move whether it is optimal.
pub const OPTIMAL: &str = "optimal";

/// What is asked of each position of an ending, or of each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target<'a> {
    Result,
    Depth,
    /// The quarter of the range of depths that the depth lies in.
    DepthBand,
    /// Whether a move is optimal.
    Optimal,
    /// The value of a name or an expression.
    Concept(&'a str),
}

impl<'a> Target<'a> {
    pub fn parse(text: &'a str) -> Target<'a> {
        match text {
            "result" => Target::Result,
            "depth" => Target::Depth,
            "depth_band" => Target::DepthBand,
            OPTIMAL => Target::Optimal,
            concept => Target::Concept(concept),
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Target::Result => "result",
            Target::Depth => "depth",
            Target::DepthBand => "depth_band",
            Target::Optimal => OPTIMAL,
            Target::Concept(concept) => concept,
        }
    }
}

/// The target of rules that speak only of the moves for which a column has a number.
pub(super) fn numbered(column: &str) -> String {
    format!("numbered({column})")
}

/// The column in such a target.
pub(super) fn column_numbered(target: &str) -> Option<&str> {
    target.strip_prefix("numbered(")?.strip_suffix(')')
}

/// In rules about moves, the formula of a target such as `room_bk_after`, unless that name has a meaning itself.
pub(super) fn formula_after<'a>(target: &'a str, scope: &Scope) -> Option<&'a str> {
    target.strip_suffix("_after").filter(|_| scope.find(target, usize::MAX).is_none())
}

/// An answer to a target. Verdicts are equal if they are written alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Outcome(Outcome),
    Truth(bool),
    Number(i64),
    /// Any number from the first to the last.
    Band {
        first: i64,
        last: i64,
    },
    /// Any other text, such as a class in a user's file.
    Word(String),
}

impl Verdict {
    pub const DRAW: Verdict = Verdict::Outcome(Outcome::Draw);

    /// What stands for a gap in one of our datasets, unless that means a draw.
    pub fn missing() -> Verdict {
        Verdict::Word("null".into())
    }

    pub fn parse(text: &str) -> Verdict {
        let number = |text: &str| text.parse::<i64>().ok().filter(|number| number.to_string() == text);
        let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss];
        if let Some(outcome) = outcomes.into_iter().find(|outcome| outcome.name() == text) {
            Verdict::Outcome(outcome)
        } else if let Ok(truth) = text.parse() {
            Verdict::Truth(truth)
        } else if let Some(number) = number(text) {
            Verdict::Number(number)
        } else if let Some((first, last)) = text.split_once(" to ")
            && let Some(first) = number(first)
            && let Some(last) = number(last)
        {
            Verdict::Band { first, last }
        } else {
            Verdict::Word(text.to_owned())
        }
    }

    /// The number that it says, even if that is text such as `007`.
    pub fn number(&self) -> Option<i64> {
        match self {
            Verdict::Number(number) => Some(*number),
            Verdict::Word(word) => word.parse().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Verdict::Outcome(outcome) => formatter.write_str(outcome.name()),
            Verdict::Truth(truth) => write!(formatter, "{truth}"),
            Verdict::Number(number) => write!(formatter, "{number}"),
            Verdict::Band { first, last } => write!(formatter, "{first} to {last}"),
            Verdict::Word(word) => formatter.write_str(word),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_are_written_as_they_were_read() {
        for text in ["win", "false", "-3", "007", "4 to 7", "04 to 7", "to be", ""] {
            assert_eq!(Verdict::parse(text).to_string(), text);
        }
        assert_eq!(Verdict::parse("4 to 7"), Verdict::Band { first: 4, last: 7 });
        assert_eq!(Verdict::parse("007").number(), Some(7));
    }
}
