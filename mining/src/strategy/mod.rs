//! Strategies: anything that picks a move from the position alone.
//!
//! A [`Plan`] is what a file says, and an [`Agent`] plays, proves and measures it. Each statement becomes a *tier*
//! that rates moves, and the first tier that finds a move decides.
//!
//! The commonest plan is a lexical [`Strategy`]: goals and a horizon. It is turned into a *rank* for every position
//! with Black to move, which says what White can force from there, and how soon. Its proof picks the moves of a whole
//! cell at once, where other plans are asked class by class.

mod advice;
mod agent;
mod choices;
mod counterexample;
mod faults;
mod forcing;
mod goals;
mod plan;
mod player;
mod policy;
mod proof;
mod ranking;
mod reach;
mod scores;
mod search;
mod stages;
mod style;
mod subgoals;
mod tier;
pub(crate) mod wording;

pub use agent::{Agent, Decision};
pub use counterexample::{Counterexample, Fault};
pub use faults::Blame;
pub use forcing::Tree;
pub use plan::Plan;
pub use player::{Aim, Choice, Player};
pub(crate) use policy::Policy;
pub use proof::Proof;
pub(crate) use ranking::{Ranking, Stage};
pub(crate) use reach::Reach;
pub use style::Style;
pub use subgoals::Subgoal;
pub use wording::{Glossary, accidents};

use crate::{
    Context, Document, Error, Formula, Result, Scope,
    lore::{self, Goal},
};

/// The induced strategies that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] = shipped!["strategies": "krk-induced", "kqk-induced", "kpk-induced", "kbbk-induced", "kbnk-induced", "kqkr-induced", "krkb-induced", "krkn-induced", "kbbkn-induced"];

/// The methods from the literature that come with the program, by name.
pub const METHODS: &[(&str, &str)] = shipped!["strategies": "krk-torres", "krk-bratko", "krk-huberman", "krk-capablanca", "kqk-staged", "kbbk-staged", "kbnk-staged", "knnnk-staged", "kpk-promotion", "kbbkn-roycroft", "kpk-defence"];

/// Goals, best first, and how far to look for them. Mate and winning conversions rank above them all.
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
        match document.horizon {
            Some(horizon) => Ok(Strategy { horizon, goals: document.goals.clone() }),
            None => Err(Error::Input(format!(
                "{} gives no horizon, and a strategy needs a line such as `horizon 3`",
                document.name()
            ))),
        }
    }

    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.goals
            .iter()
            .flat_map(|goal| [Some(&goal.condition), goal.measure.as_ref(), goal.holding.as_ref()])
            .flatten()
    }

    /// Its size, with the definitions that it uses.
    pub fn size(&self, scope: &Scope) -> usize {
        scope.size(self.formulas())
    }

    /// Its `horizon` and `goal` statements.
    pub fn statements(&self) -> String {
        let mut text = format!("horizon {}\n", self.horizon);
        for Goal { label, condition, measure, holding } in &self.goals {
            text += &format!(
                "goal {}{}\n",
                label.as_ref().map_or(String::new(), |label| lore::quoted(label) + " "),
                condition.text()
            );
            text.extend(measure.iter().map(|measure| format!("    minimise {}\n", measure.text())));
            text.extend(holding.iter().map(|holding| format!("    holding {}\n", holding.text())));
        }
        text
    }

    /// A `.lore` file that stands alone.
    pub fn write(&self, scope: &Scope, remarks: &[String]) -> String {
        let remarks: String = remarks.iter().map(|remark| lore::comment(remark) + "\n").collect();
        let parts = [remarks + &scope.heading(), scope.definitions_for(self.formulas()), self.statements()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Works out what it would play everywhere. Unless a goal reads the oracle, this needs no table of the ending.
    pub fn player<'a>(&self, context: &'a Context<'a>) -> Result<Player<'a>> {
        Player::new(context, self, endlore_solver::Colour::White)
    }
}
