//! The commonest kind of strategy: a list of goals and a horizon.

use super::role::Role;
use crate::{
    Document, Error, Formula, Result, Scope,
    concept::Kind,
    lore::{self, Goal},
};

/// Goals, best first, and how far to look for them. Mate and winning conversions rank above them all.
///
/// ```
/// use endlore_mining::{Document, strategy::Strategy};
///
/// let document = Document::parse("example", "horizon 2\ngoal safe(2) minimise room(k)")?;
/// let strategy = Strategy::from_document(&document)?;
/// assert_eq!(strategy.statements(), "horizon 2\ngoal safe(2)\n    minimise room(k)\n");
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strategy {
    /// The most moves of its own that it looks ahead.
    pub horizon: u32,
    /// Its goals. With none it is search alone.
    pub goals: Vec<Goal>,
}

impl Strategy {
    /// The strategy in a `.lore` file.
    pub fn from_document(document: &Document) -> Result<Strategy> {
        let Some(horizon) = document.horizon else {
            let name = document.name();
            return Err(Error::Input(format!(
                "{name} gives no horizon, and a strategy needs a line such as `horizon 3`"
            )));
        };
        Ok(Strategy { horizon, goals: document.goals.clone() })
    }

    /// The strategy that looks for nothing but the end of the game.
    pub(crate) fn search_only(horizon: u32) -> Strategy {
        Strategy { horizon, goals: Vec::new() }
    }

    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.goals.iter().flat_map(typed_formulas).map(|(formula, _)| formula)
    }

    /// Its size, with the definitions that it uses.
    pub fn size(&self, scope: &Scope) -> usize {
        scope.size(self.formulas())
    }

    /// Its `horizon` and `goal` statements.
    pub fn statements(&self) -> String {
        let goals: String = self.goals.iter().map(Goal::statement).collect();
        format!("horizon {}\n{goals}", self.horizon)
    }

    /// A `.lore` file that stands alone.
    pub fn write(&self, scope: &Scope, remarks: &[String]) -> String {
        self.write_as(&Role::default(), scope, remarks)
    }

    /// The same, for a defence or a method with a start.
    pub fn write_as(&self, role: &Role, scope: &Scope, remarks: &[String]) -> String {
        let remarks: String = remarks.iter().map(|remark| lore::comment(remark) + "\n").collect();
        let formulas = || self.formulas().chain(&role.start);
        let mut parts = vec![
            remarks + &scope.heading_for(formulas()),
            scope.definitions_for(formulas()),
            role.statements() + &self.statements(),
        ];
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

/// A formula, with the kind that it must be.
pub(super) type Typed<'a> = (&'a Formula, Option<Kind>);

/// A goal's condition, and then its measure and what it holds, if it has them.
pub(super) fn typed_formulas(goal: &Goal) -> Vec<Typed<'_>> {
    let mut formulas = vec![(&goal.condition, Some(Kind::Condition))];
    if let Some(measure) = &goal.measure {
        formulas.push((measure, Some(Kind::Number)));
    }
    if let Some(holding) = &goal.holding {
        formulas.push((holding, Some(Kind::Condition)));
    }
    formulas
}
