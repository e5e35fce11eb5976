//! The statements that predict something: lists of rules, and weighted sums.

use std::{ops::Range, sync::Arc};

use endlore_solver::Colour;

use super::{Expr, Form, Formula, Source};

/// An ordered list of rules that predicts something.
///
/// ```
/// use endlore_mining::Document;
///
/// let document = Document::parse("example", "rules result for black when attacked(R) then draw otherwise loss")?;
/// assert!(document.rule_lists[0].verdicts().eq(["draw", "loss"]));
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RuleList {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// Each rule's condition and verdict. The first that holds decides.
    pub rules: Vec<(Formula, String)>,
    /// The verdict when none holds.
    pub otherwise: Option<String>,
}

/// A weighted sum that predicts a number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// The sum.
    pub sum: Formula,
    /// What the sum is divided by.
    pub divisor: i64,
}

impl Formula {
    /// The place, counted from 1, of the first of some conditions that holds, or else 0. All are from one source.
    pub(crate) fn first_that_holds<'a>(conditions: impl Iterator<Item = &'a Formula>, source: &Arc<Source>) -> Formula {
        let cases = conditions.map(|condition| condition.expr.clone()).zip(1..).collect();
        Formula { expr: Expr::new(Form::Cases(cases, 0, false), 0..0), source: source.clone() }
    }
}

impl RuleList {
    /// Each rule's verdict, and then the last one.
    pub fn verdicts(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|(_, verdict)| verdict.as_str()).chain(self.otherwise.as_deref())
    }

    /// The list as one number, given one for each verdict. Errors point into the document that it is from.
    pub(crate) fn cases(&self, source: &Arc<Source>, span: Range<usize>, number: impl Fn(&str) -> i64) -> Formula {
        let cases = self.rules.iter().map(|(condition, verdict)| (condition.expr.clone(), number(verdict))).collect();
        let otherwise = self.otherwise.as_deref().map_or(0, number);
        let are_truths = self.verdicts().all(|verdict| matches!(verdict, "true" | "false"));
        Formula { expr: Expr::new(Form::Cases(cases, otherwise, are_truths), span), source: source.clone() }
    }

    /// A verdict as a number: 1, 0 and -1 for results; the one that it starts with; or its place among the verdicts.
    pub(crate) fn number(&self, verdict: &str) -> i64 {
        match verdict {
            "true" | "win" => return 1,
            // Among depths a draw has none, which is written -1.
            "draw" if self.target != "result" => return -1,
            "false" | "draw" => return 0,
            "loss" => return -1,
            _ => {}
        }
        let first_word = verdict.split(' ').next().unwrap_or_default();
        match first_word.parse() {
            Ok(number) => number,
            Err(_) => self.verdicts().position(|other| other == verdict).unwrap_or(0) as i64,
        }
    }
}
