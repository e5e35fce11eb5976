//! Lexical strategies: an ordered list of goals and a horizon. They play White.
//!
//! A strategy is turned into a *rank* for every position with Black to move, which says what White can
//! force from there within the horizon, and how soon. White plays the move to the highest rank. The
//! [`Player`] does that for one position, and the proof does it for all.

mod counterexample;
mod player;
mod policy;
mod proof;
mod ranking;
mod reach;

pub use counterexample::{Counterexample, Fault};
pub use player::{Aim, Choice, Player};
pub(crate) use policy::Policy;
pub use proof::Proof;
pub(crate) use ranking::{Ranking, Stage};
pub(crate) use reach::Reach;

use crate::{
    Context, Document, Error, Formula, Result, Scope,
    lore::{self, Goal},
};

/// The strategies that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] = &[
    ("krk-induced", include_str!("../../../data/strategies/krk-induced.lore")),
    ("kqk-induced", include_str!("../../../data/strategies/kqk-induced.lore")),
    ("kpk-induced", include_str!("../../../data/strategies/kpk-induced.lore")),
    ("kbbk-induced", include_str!("../../../data/strategies/kbbk-induced.lore")),
    ("kbnk-induced", include_str!("../../../data/strategies/kbnk-induced.lore")),
    ("kqkr-induced", include_str!("../../../data/strategies/kqkr-induced.lore")),
    ("krkb-induced", include_str!("../../../data/strategies/krkb-induced.lore")),
    ("krkn-induced", include_str!("../../../data/strategies/krkn-induced.lore")),
    ("kbbkn-induced", include_str!("../../../data/strategies/kbbkn-induced.lore")),
];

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

    fn formulas(&self) -> impl Iterator<Item = &Formula> {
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
        let parts =
            [remarks + &lore::heading(Some(scope.ending())), scope.definitions_for(self.formulas()), self.statements()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Works out what it would play everywhere. Unless a goal reads the oracle, this needs no table of the ending.
    pub fn player<'a>(&self, context: &'a Context<'a>) -> Result<Player<'a>> {
        Player::new(context, self)
    }
}
