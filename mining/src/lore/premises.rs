//! What a file of rules must say besides its rules, so that it can be checked as it was learned.

use endlore_solver::{Metric, Scoring};

use super::{Document, Formula, NEWEST_VERSION, Scope, Source, VERSION};

/// The table that some rules speak of, and which of its rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Premises {
    pub scoring: Scoring,
    /// Whether a row is a move, though the target is not `optimal`.
    pub each_move: bool,
    /// The condition that chose the positions.
    pub start: Option<Formula>,
}

impl Premises {
    /// The opening statements of a file with some formulas. What is usual goes unsaid, so most files are `lore 1`.
    pub fn heading<'a>(&'a self, scope: Option<&Scope>, formulas: impl IntoIterator<Item = &'a Formula>) -> String {
        let mut document = Document::empty(Source::shared("a heading", ""));
        document.ending = scope.map(|scope| scope.ending().clone());
        document.symmetric = scope.is_none_or(Scope::is_symmetric);
        document.metric = Some(self.scoring.metric).filter(|&metric| metric != Metric::Dtc);
        document.rule50 = self.scoring.rule50;
        document.each_move = self.each_move;
        document.start = self.start.clone();

        let formulas: Vec<&Formula> = formulas.into_iter().chain(&self.start).collect();
        let definitions = scope.map_or(vec![], |scope| scope.dependencies(formulas.iter().copied()));
        let bodies = definitions.into_iter().map(|definition| &definition.body);
        let needed = formulas.into_iter().chain(bodies).map(|formula| formula.expr.version()).max();
        let is_usual = self.scoring == Scoring::default() && !self.each_move;
        document.version = if is_usual { needed.unwrap_or(VERSION) } else { NEWEST_VERSION };
        document.print()
    }
}
