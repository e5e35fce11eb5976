//! A search for a strategy, as `induce` and `mine` set one up.

use crate::{
    Result,
    mining::{
        Context, Document, Feature,
        induce::{Guidance, Induction, Search, induce_plain, induce_with},
        strategy::{Role, Strategy},
    },
};

/// What a search makes its goals from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalForm {
    /// Tests of features, and weighted sums as measures.
    Formulas,
    /// Diagrams and plain measures.
    Plain {
        /// The most goals allowed, if not the usual number.
        most_goals: Option<usize>,
    },
}

/// What to look for, for how long, and from where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StrategySearch {
    /// Its horizon, size, budget and seed.
    pub limits: Search,
    /// What its goals are made from.
    pub form: GoalForm,
    /// A strategy to repair, to shorten, or to go on from.
    pub start: Option<Document>,
    /// Whether that strategy's goals are kept, and only narrowed and added to.
    pub keeps_goals: bool,
    /// The side to play, and the positions to play from.
    pub role: Role,
}

impl StrategySearch {
    /// A search that starts from nothing.
    pub fn new(limits: Search, form: GoalForm) -> StrategySearch {
        StrategySearch { limits, form, start: None, keeps_goals: false, role: Role::default() }
    }

    /// Searches. `keep` hears of each new best strategy.
    pub fn run(
        &self,
        context: &Context,
        features: &[Feature],
        keep: &dyn Fn(&Strategy) -> crate::mining::Result<()>,
    ) -> Result<Induction> {
        let start = self.start.as_ref().map(Strategy::from_document).transpose()?;
        let mut guidance = Guidance::default();
        guidance.start = start.as_ref();
        guidance.keep = Some(keep);
        guidance.keeps_goals = self.keeps_goals;
        guidance.role = self.role.clone();
        Ok(match self.form {
            GoalForm::Formulas => induce_with(context, features, &self.limits, &guidance)?,
            GoalForm::Plain { most_goals } => induce_plain(context, features, &self.limits, most_goals, &guidance)?,
        })
    }

    /// Whether it had something to look for, made no trial, and so has no goals.
    pub fn was_untried(&self, induction: &Induction) -> bool {
        let best = &induction.best().strategy;
        induction.steps == 0 && best.goals.is_empty() && best.horizon > self.limits.horizon.unwrap_or(1)
    }
}
