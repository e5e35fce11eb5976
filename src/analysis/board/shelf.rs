//! The strategies that come with the program, for a user to choose among.

use serde::Serialize;

use crate::{
    Result,
    mining::{
        Document, Scope,
        strategy::{METHODS, PLAIN, Plan, SHIPPED},
    },
    solver::Colour,
};

/// One shipped strategy.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shipped {
    /// What requests call it.
    pub name: &'static str,
    /// The ending that it is written for.
    pub ending: String,
    /// The side that it plays.
    pub side: Colour,
    /// Whether it is a plain method.
    pub plain: bool,
    /// Whether it is proved from a start of its own, and not everywhere.
    pub has_start: bool,
    /// Its goals, best first, each by its label if it has one.
    pub goals: Vec<Option<String>>,
    /// Its `.lore` text.
    pub text: &'static str,
}

impl Shipped {
    /// Those that name their ending: the smaller endings first, and within each the plain methods.
    pub fn all() -> Result<Vec<Shipped>> {
        let mut all = Vec::new();
        for &(name, text) in PLAIN.iter().chain(SHIPPED).chain(METHODS) {
            let document = Document::parse(name, text)?;
            let Some(ending) = &document.ending else { continue };
            let plan = Plan::from_document(&document)?;
            let scope = Scope::new(ending)?.with(&document)?;
            all.push(Shipped {
                name,
                ending: ending.to_string(),
                side: plan.side,
                plain: plan.plain_goals(&scope).is_ok(),
                has_start: plan.start.is_some(),
                goals: document.goals.iter().map(|goal| goal.label.clone()).collect(),
                text,
            });
        }
        all.sort_by_key(|shipped| (shipped.ending.len(), shipped.ending.clone(), !shipped.plain));
        Ok(all)
    }
}
