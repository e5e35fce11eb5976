//! The rules that are shipped for an ending, checked again on every position.

use crate::{
    Result,
    analysis::strategies::shipped_for,
    mining::{
        Context, Document, Scope,
        rules::{self, Checked},
    },
    solver::Scoring,
};

/// One shipped file of rules.
#[non_exhaustive]
pub struct ShippedRules {
    /// The file, under the name that `check` takes.
    pub document: Document,
    /// What its names mean.
    pub scope: Scope,
    /// How each of its statements fares, with an error if it has any.
    pub statements: Vec<Checked>,
}

impl ShippedRules {
    /// All that are shipped for a context's ending. Each is checked in its own terms, against the table that it names.
    pub(super) fn all(context: &Context) -> Result<Vec<ShippedRules>> {
        let mut all = Vec::new();
        for document in shipped_for(context.ending(), rules::SHIPPED)? {
            context.report(&format!("checking {}", document.name()));
            let scope = Scope::new(context.ending())?.with(&document)?;
            let scoring = Scoring { metric: document.metric.unwrap_or_default(), rule50: document.rule50 };
            let statements = rules::check(&Context::new(context.tables(), scope.clone(), scoring)?, &document, 1)?;
            all.push(ShippedRules { document, scope, statements });
        }
        Ok(all)
    }
}
