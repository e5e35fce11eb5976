//! What a file says about choosing moves.

use std::sync::Arc;

use endlore_solver::Colour;

use super::{Agent, METHODS, SHIPPED, Strategy};
use crate::{
    Context, Document, Error, Formula, Result, Scope,
    concept::Kind,
    lore::{Clause, Goal, RuleList},
    rules::OPTIMAL,
};

/// A draw, among depths that are driven down.
const NEVER: i64 = 9999;

/// Any strategy, before an ending gives it meaning.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The side that it plays: White to win, or Black not to lose.
    pub side: Colour,
    /// The positions that it is to be proved from, if not all.
    pub start: Option<Formula>,
    pub(super) lexical: Strategy,
    pub(super) clauses: Vec<Clause>,
    /// Learned numbers to drive down, each among the moves that those before it leave, with what they predict.
    pub(super) learned: Vec<(String, Formula)>,
    /// A model's score for each class with the other side to move.
    pub(super) scores: Option<Arc<[f64]>>,
}

/// A goal's formulas, each with the kind that it must be.
pub(super) fn typed(goal: &Goal) -> impl Iterator<Item = (&Formula, Option<Kind>)> {
    let all = [
        (Some(&goal.condition), Kind::Condition),
        (goal.measure.as_ref(), Kind::Number),
        (goal.holding.as_ref(), Kind::Condition),
    ];
    all.into_iter().filter_map(|(formula, kind)| Some((formula?, Some(kind))))
}

impl From<&Strategy> for Plan {
    fn from(strategy: &Strategy) -> Plan {
        Plan {
            side: Colour::White,
            start: None,
            lexical: strategy.clone(),
            clauses: vec![Clause::Goals],
            learned: vec![],
            scores: None,
        }
    }
}

impl Plan {
    /// The text of a strategy that comes with the program. Besides the files, these play any ending: `shortest`,
    /// `shortest-dtm` and the like; `fallible-90`, right in so many positions of a hundred; and `search-3`, in plies.
    pub fn shipped(name: &str) -> Option<String> {
        let file = SHIPPED.iter().chain(METHODS).chain(crate::rules::SHIPPED).find(|shipped| shipped.0 == name);
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        Some(match name.split_once('-').unwrap_or((name, "dtc")) {
            ("shortest", metric @ ("dtc" | "dtm" | "dtz")) => format!("oracle {metric}"),
            ("fallible", skill) if is_number(skill) => format!("oracle dtc skill {skill}"),
            ("search", plies) if is_number(plies) => format!("search {plies}"),
            _ => file?.1.to_owned(),
        })
    }

    /// The strategy in a file; or if it has none, the player that its learned rules make.
    pub fn from_document(document: &Document) -> Result<Plan> {
        let (side, mut clauses, mut learned) = (document.side, document.clauses.clone(), Vec::new());
        if clauses.is_empty() && document.horizon.is_none() {
            let applies = |list: &&RuleList| list.turn != Some(if list.target == OPTIMAL { !side } else { side });
            for list in document.rule_lists.iter().filter(applies) {
                // The defender wants the longest loss, and the attacker the shortest.
                let sign = if side == Colour::White { 1 } else { -1 };
                let cost = |verdict: &str| match (&*list.target, verdict) {
                    (OPTIMAL, _) | (_, "true" | "false") => -list.number(verdict),
                    ("result", _) => list.number(verdict),
                    (_, "draw") => sign * NEVER,
                    _ => sign * list.number(verdict),
                };
                learned.push((list.target.clone(), list.cases(&document.source, 0..0, cost)));
            }
            let sums = document.estimates.iter().filter(|sum| side == Colour::White && sum.turn != Some(side));
            learned.extend(sums.map(|estimate| (estimate.target.clone(), estimate.sum.clone())));
            if learned.is_empty() && !(document.rule_lists.is_empty() && document.estimates.is_empty()) {
                return Err(Error::Input(format!(
                    "rules play by judging the position after the move, and {} has none for {} to move",
                    document.name(),
                    !side
                )));
            }
        }
        if clauses.iter().all(|clause| matches!(clause, Clause::Prefer(..))) && learned.is_empty() {
            clauses.push(Clause::Goals);
        }
        let looks_ahead = |clause: &Clause| {
            matches!(clause, Clause::Goals | Clause::Stages(_) | Clause::Avoid(_) | Clause::Prefer(_, None))
        };
        let lexical = match clauses.iter().any(looks_ahead) {
            true => Strategy::from_document(document)?,
            false => Strategy { horizon: 1, goals: vec![] },
        };
        Ok(Plan { side, start: document.start.clone(), lexical, clauses, learned, scores: None })
    }

    /// The player that moves to the position with the highest score, unless it can end the game well at once.
    /// There is a score for each class with the other side to move, in the order of a dataset's rows.
    pub fn from_scores(side: Colour, scores: Vec<f64>) -> Plan {
        let lexical = Strategy { horizon: 1, goals: vec![] };
        Plan { side, start: None, lexical, clauses: vec![], learned: vec![], scores: Some(scores.into()) }
    }

    /// Its goals or stages, best first, and what it avoids.
    pub fn subgoals(&self) -> Vec<&Goal> {
        let own = self.clauses.iter().flat_map(|clause| match clause {
            Clause::Goals => &self.lexical.goals[..],
            Clause::Stages(stages) => stages,
            Clause::Avoid(goal) | Clause::Advice { goal, within: Some(_), .. } => std::slice::from_ref(goal),
            _ => &[],
        });
        own.collect()
    }

    /// Its formulas, each with the kind that it must be.
    pub(super) fn formulas(&self) -> Vec<(&Formula, Option<Kind>)> {
        let mut all: Vec<_> = self.subgoals().into_iter().flat_map(typed).collect();
        for clause in &self.clauses {
            if let Clause::Advice { when, goal, within } = clause {
                all.extend(when.iter().map(|when| (when, Some(Kind::Condition))));
                all.extend(typed(goal).filter(|_| within.is_none()));
            } else if let Clause::Search { evaluation: Some(evaluation), .. } = clause {
                all.push((evaluation, Some(Kind::Number)));
            }
        }
        all.extend(self.learned.iter().map(|learned| (&learned.1, Some(Kind::Number))));
        all
    }

    /// Its size, with the definitions that it uses.
    pub fn size(&self, scope: &Scope) -> usize {
        scope.size(self.formulas().into_iter().map(|formula| formula.0))
    }

    /// Whether it only searches for the end of the game.
    pub fn is_search_only(&self) -> bool {
        self.formulas().is_empty()
            && self.scores.is_none()
            && self.clauses.iter().all(|clause| matches!(clause, Clause::Goals | Clause::Prefer(..)))
    }

    /// Makes it ready to play. Unless it reads the oracle, this needs no table of the ending.
    pub fn agent<'a>(&self, context: &'a Context<'a>) -> Result<Agent<'a>> {
        Agent::new(context, self, None)
    }
}
