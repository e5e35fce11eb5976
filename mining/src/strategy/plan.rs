//! What a file says about choosing moves.

use std::sync::Arc;

use endlore_solver::Colour;

use super::lexical::{Strategy, Typed, typed_formulas};
use crate::{
    Document, Error, Formula, Result, Scope,
    concept::Kind,
    lore::{Clause, Goal, RuleList, Wish},
    rules::OPTIMAL,
};

/// A draw, among depths that are driven down.
const NEVER: i64 = 9999;

/// Any strategy, before an ending gives it meaning.
///
/// ```
/// use endlore_mining::{Document, strategy::Plan};
///
/// let text = Plan::shipped("krk-huberman").expect("it comes with the program");
/// let plan = Plan::from_document(&Document::parse("krk-huberman", &text)?)?;
/// assert!(!plan.subgoals().is_empty());
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    /// The side that it plays: White to win, or Black not to lose.
    pub side: Colour,
    /// The positions that it is to be proved from, if not all.
    pub start: Option<Formula>,
    pub(super) lexical: Strategy,
    pub(super) clauses: Vec<Clause>,
    /// Each is driven down among the moves that those before it leave.
    pub(super) learned: Vec<LearnedCost>,
    pub(super) model: Option<ModelSays>,
}

/// What an outside model has said of every class, in the order of a dataset's rows.
#[derive(Clone, Debug)]
pub(super) enum ModelSays {
    /// A score for each with the other side to move.
    Scores(Arc<[f64]>),
    /// An action for each with its own side to move.
    Actions(Arc<[u32]>),
}

/// A learned prediction, as a number that is lower after a better move.
#[derive(Clone, Debug)]
pub(super) struct LearnedCost {
    /// What it predicts.
    pub target: String,
    pub cost: Formula,
}

impl From<&Strategy> for Plan {
    fn from(strategy: &Strategy) -> Plan {
        Plan { lexical: strategy.clone(), clauses: vec![Clause::Goals], ..Plan::empty(Colour::White) }
    }
}

impl Plan {
    fn empty(side: Colour) -> Plan {
        Plan { side, start: None, lexical: Strategy::search_only(1), clauses: vec![], learned: vec![], model: None }
    }

    /// The strategy in a file; or if it has none, the player that its learned rules make.
    pub fn from_document(document: &Document) -> Result<Plan> {
        let mut plan = Plan::empty(document.side);
        plan.start = document.start.clone();
        plan.clauses = document.clauses.clone();
        if plan.clauses.iter().all(|clause| matches!(clause, Clause::Prefer(..))) {
            plan.learned = learned_costs(document)?;
            if plan.learned.is_empty() {
                plan.clauses.push(Clause::Goals);
            } else if document.horizon.is_some_and(|horizon| horizon > 1) {
                // Rules judge one move, so a horizon can only be how far to look for the end of the game.
                plan.clauses.push(Clause::Prefer(Wish::Any, None));
            }
        }
        if plan.clauses.iter().any(needs_horizon) {
            plan.lexical = Strategy::from_document(document)?;
        }
        Ok(plan)
    }

    /// The player that moves to the position with the highest score, unless it can end the game well at once.
    /// There is a score for each class with the other side to move, in the order of a dataset's rows.
    pub fn from_scores(side: Colour, scores: Vec<f64>) -> Plan {
        Plan { model: Some(ModelSays::Scores(scores.into())), ..Plan::empty(side) }
    }

    /// The player that makes a given move in each class with its own side to move, in the order of a dataset's rows.
    /// Each is an action in the ending's own [`Encoding`](crate::dataset::planes::Encoding). It gets no help, even
    /// to find a mate in one.
    pub fn from_actions(side: Colour, actions: Vec<u32>) -> Plan {
        Plan { model: Some(ModelSays::Actions(actions.into())), ..Plan::empty(side) }
    }

    /// Its goals or stages, best first, and what it avoids.
    pub fn subgoals(&self) -> Vec<&Goal> {
        let mut subgoals = Vec::new();
        for clause in &self.clauses {
            match clause {
                Clause::Goals => subgoals.extend(&self.lexical.goals),
                Clause::Stages(stages) => subgoals.extend(stages),
                Clause::Avoid(goal) | Clause::Advice { goal, within: Some(_), .. } => subgoals.push(goal),
                _ => {}
            }
        }
        subgoals
    }

    pub(super) fn formulas(&self) -> Vec<Typed<'_>> {
        let mut formulas: Vec<Typed> = self.subgoals().into_iter().flat_map(typed_formulas).collect();
        for clause in &self.clauses {
            match clause {
                Clause::Advice { when, goal, within } => {
                    if let Some(when) = when {
                        formulas.push((when, Some(Kind::Condition)));
                    }
                    // Advice that is to be forced is among the subgoals.
                    if within.is_none() {
                        formulas.extend(typed_formulas(goal));
                    }
                }
                Clause::Search { evaluation: Some(evaluation), .. } => formulas.push((evaluation, Some(Kind::Number))),
                _ => {}
            }
        }
        formulas.extend(self.learned.iter().map(|learned| (&learned.cost, Some(Kind::Number))));
        formulas
    }

    /// Its size, with the definitions that it uses.
    pub fn size(&self, scope: &Scope) -> usize {
        scope.size(self.formulas().into_iter().map(|(formula, _)| formula))
    }

    /// Whether it only searches for the end of the game.
    pub fn is_search_only(&self) -> bool {
        self.formulas().is_empty()
            && self.model.is_none()
            && self.clauses.iter().all(|clause| matches!(clause, Clause::Goals | Clause::Prefer(..)))
    }
}

fn needs_horizon(clause: &Clause) -> bool {
    matches!(clause, Clause::Goals | Clause::Stages(_) | Clause::Avoid(_) | Clause::Prefer(_, None))
}

/// Those of a file's rule lists and sums that can judge its side's moves.
fn learned_costs(document: &Document) -> Result<Vec<LearnedCost>> {
    let side = document.side;
    let mut costs = Vec::new();
    for list in &document.rule_lists {
        // Rules about moves speak of the mover, and all others of the position after the move.
        let wrong_turn = if list.target == OPTIMAL { !side } else { side };
        if list.turn != Some(wrong_turn) {
            let cost = list.cases(&document.source, 0..0, |verdict| verdict_cost(list, verdict, side));
            costs.push(LearnedCost { target: list.target.clone(), cost });
        }
    }
    for estimate in &document.estimates {
        if side == Colour::White && estimate.turn != Some(side) {
            costs.push(LearnedCost { target: estimate.target.clone(), cost: estimate.sum.clone() });
        }
    }
    let has_learned = !document.rule_lists.is_empty() || !document.estimates.is_empty();
    if has_learned && costs.is_empty() {
        return Err(Error::Input(format!(
            "rules play by judging the position after the move, and {} has none for {} to move",
            document.name(),
            !side
        )));
    }
    Ok(costs)
}

fn verdict_cost(list: &RuleList, verdict: &str, side: Colour) -> i64 {
    // The defender wants the longest loss, and the attacker the shortest.
    let sign = if side == Colour::White { 1 } else { -1 };
    match (list.target.as_str(), verdict) {
        (OPTIMAL, _) | (_, "true" | "false") => -list.number(verdict),
        ("result", _) => list.number(verdict),
        (_, "draw") => sign * NEVER,
        _ => sign * list.number(verdict),
    }
}
