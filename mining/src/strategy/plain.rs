//! Plain strategies: those whose every goal is a picture. Whether one is plain is decided from its syntax alone.

use endlore_solver::Colour;

use super::Plan;
use crate::{
    Formula, Result, Scope,
    concept::{MAX_GUARD, Picture, Program},
    lore::{Clause, Diagram, Extreme, Goal, Priority, men_named},
};

/// The most bounds in a plain goal's diagram.
pub const MOST_BOUNDS: usize = 16;
/// The most named conditions in a plain goal.
pub const MOST_CONDITIONS: usize = 2;
/// The most features in a plain measure.
pub const MOST_PRIORITIES: usize = 3;

/// The built-in conditions that books name.
const BOOK_CONDITIONS: [&str; 10] = [
    "opposition",
    "defended",
    "attacked",
    "pinned",
    "forks",
    "skewered",
    "in_square",
    "same_colour",
    "divides",
    "in_line",
];

/// The other built-ins that a plain measure may use: what a player can count at the board.
const COUNTS: [&str; 17] = [
    "check",
    "file",
    "rank",
    "edge",
    "corner",
    "own_corner",
    "distance",
    "taxi",
    "knight_moves",
    "offset",
    "files_apart",
    "ranks_apart",
    "quadrant",
    "mobility",
    "safe_mobility",
    "room",
    "steps",
];

/// A condition with a name, which must hold or must fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedCondition {
    /// One use of a built-in or of a shipped concept.
    pub formula: Formula,
    /// Whether it must hold.
    pub holds: bool,
}

/// A plain goal, taken apart.
///
/// ```
/// use endlore_mining::{Document, Scope, strategy::PlainGoal};
///
/// let file = Document::parse(
///     "example",
///     "ending KRvK
///      goal safe(2) and opposition and diagram { k: rank ..1; R: rank 2 } seek least corner(k)
///      goal corner(k) + edge(K) <= 2",
/// )?;
/// let scope = Scope::new(file.ending.as_ref().unwrap())?;
/// assert_eq!(PlainGoal::of(&scope, &file.goals[0]).unwrap().diagram.bounds(), 3);
/// assert!(PlainGoal::of(&scope, &file.goals[1]).is_err());
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlainGoal {
    /// Its name for people.
    pub label: Option<String>,
    /// The n of its `safe(n)`, if it has one.
    pub guard: Option<u32>,
    /// Whether that guard is a defender's, `safe(n, black)`.
    pub guards_black: bool,
    /// Its picture, which may have no bounds.
    pub diagram: Diagram,
    /// Its named conditions.
    pub conditions: Vec<NamedCondition>,
    /// Its measure's features, in order.
    pub measure: Vec<Priority>,
}

impl PlainGoal {
    /// A goal's parts, or else what keeps it from being plain, as the end of a sentence about it.
    pub fn of(scope: &Scope, goal: &Goal) -> std::result::Result<PlainGoal, String> {
        if goal.holding.is_some() {
            return Err("holds a condition on the way".into());
        }
        let mut plain = PlainGoal { label: goal.label.clone(), ..PlainGoal::default() };
        let mut diagrams = 0;
        let mut check = None;
        for conjunct in goal.condition.conjuncts() {
            let denied = conjunct.as_negation();
            let condition = NamedCondition { holds: denied.is_none(), formula: denied.unwrap_or(conjunct.clone()) };
            if let Some(diagram) = conjunct.as_diagram() {
                plain.diagram = diagram.clone();
                diagrams += 1;
            } else if let Some(guard) = guard_of(scope, &conjunct) {
                if plain.guard.is_some() && plain.guards_black != guard.is_blacks {
                    return Err("has a guard for each side".into());
                }
                plain.guard = plain.guard.max(Some(guard.moves));
                plain.guards_black = guard.is_blacks;
            } else if is_builtin_on_men(scope, &condition.formula, &["check"]) {
                check = Some(condition.holds);
            } else if is_book_condition(scope, &condition.formula) {
                plain.conditions.push(condition);
            } else if !is_builtin_on_men(scope, &conjunct, &["true"]) {
                return Err(format!("uses `{}`, which is no diagram, guard or book's condition", excerpt(&conjunct)));
            }
        }
        plain.diagram.check = plain.diagram.check.or(check);
        plain.measure = goal.measure.as_ref().map_or(vec![], priorities);
        if diagrams > 1 {
            return Err("has more than one diagram".into());
        }
        plain.check_limits(scope)?;
        Ok(plain)
    }

    /// What is left of any goal without the tests, the measure and the holding condition that are not plain.
    pub(crate) fn nearest(scope: &Scope, goal: &Goal) -> PlainGoal {
        let mut kept = Goal::new(Formula::truth(true));
        let mut changes: Vec<Goal> = goal.condition.conjuncts().into_iter().map(Goal::new).collect();
        changes.push(Goal { measure: goal.measure.clone(), ..kept.clone() });
        for Goal { condition, measure, .. } in changes {
            let wider = Goal { measure, ..Goal::new(Formula::all([kept.condition.clone(), condition])) };
            if PlainGoal::of(scope, &wider).is_ok() {
                kept = wider;
            }
        }
        PlainGoal::of(scope, &kept).unwrap_or_default()
    }

    fn check_limits(&self, scope: &Scope) -> std::result::Result<(), String> {
        if self.diagram.bounds() > MOST_BOUNDS {
            return Err(format!("has {} bounds, and the most is {MOST_BOUNDS}", self.diagram.bounds()));
        } else if self.conditions.len() > MOST_CONDITIONS {
            return Err(format!("has {} named conditions, and the most is {MOST_CONDITIONS}", self.conditions.len()));
        } else if self.measure.len() > MOST_PRIORITIES {
            return Err(format!("measures {} features, and the most is {MOST_PRIORITIES}", self.measure.len()));
        }
        match self.measure.iter().find(|priority| !is_plain_feature(scope, &priority.feature)) {
            Some(priority) => Err(format!("measures `{}`, which is not one feature", excerpt(&priority.feature))),
            None => Ok(()),
        }
    }

    /// The goal that says this.
    pub fn goal(&self) -> Goal {
        let mut conjuncts = Vec::new();
        if let Some(moves) = self.guard {
            let mut arguments = vec![Formula::number(moves.into())];
            arguments.extend(self.guards_black.then(|| Formula::name("black")));
            conjuncts.push(Formula::call("safe", arguments));
        }
        for NamedCondition { formula, holds } in &self.conditions {
            conjuncts.push(if *holds { formula.clone() } else { !formula.clone() });
        }
        if self.diagram.bounds() > 0 {
            conjuncts.push(Formula::diagram(self.diagram.clone()));
        }
        Goal {
            label: self.label.clone(),
            measure: (!self.measure.is_empty()).then(|| Formula::priorities(&self.measure)),
            ..Goal::new(Formula::all(conjuncts))
        }
    }

    /// Its diagram, with a zone for each of an ending's men.
    pub fn picture(&self, scope: &Scope) -> Result<Picture> {
        Picture::new(scope.ending(), &self.diagram).map_err(crate::Error::Input)
    }
}

fn excerpt(formula: &Formula) -> String {
    endlore_solver::excerpt(formula.on_one_line().text())
}

/// A measure as features in order. `minimise` of one feature, or of its negative, is such an order too.
fn priorities(measure: &Formula) -> Vec<Priority> {
    if let Some(priorities) = measure.as_priorities() {
        return priorities;
    }
    match &measure.terms()[..] {
        [term] if term.weight == -1 => vec![Priority { extreme: Extreme::Greatest, feature: term.feature.clone() }],
        _ => vec![Priority { extreme: Extreme::Least, feature: measure.clone() }],
    }
}

struct Guard {
    moves: u32,
    is_blacks: bool,
}

fn guard_of(scope: &Scope, formula: &Formula) -> Option<Guard> {
    let ("safe", arguments) = formula.as_use()? else { return None };
    let moves = u32::try_from(arguments.first()?.as_number()?).ok()?;
    let is_blacks = match arguments.get(1).map(Formula::text) {
        None | Some("white") => false,
        Some("black") => true,
        Some(_) => return None,
    };
    (moves <= MAX_GUARD && scope.dependencies([formula]).is_empty()).then_some(Guard { moves, is_blacks })
}

/// Whether a formula is one of some built-ins, applied to men alone, with no name in it defined anew.
fn is_builtin_on_men(scope: &Scope, formula: &Formula, builtins: &[&str]) -> bool {
    let names_men = |argument: &Formula| {
        argument.as_use().is_some_and(|(name, inner)| inner.is_empty() && men_named(scope.ending(), name).is_some())
    };
    let is_use = formula.as_use().is_some_and(|(name, men)| builtins.contains(&name) && men.iter().all(names_men));
    is_use && scope.dependencies([formula]).is_empty()
}

/// Whether a formula names an oracle-free concept that comes with the program, and means what it means there. A
/// definition of one's own could hide anything.
fn is_shipped_concept(scope: &Scope, formula: &Formula) -> bool {
    if !formula.as_use().is_some_and(|(_, arguments)| arguments.is_empty()) {
        return false;
    }
    let Ok(library) = Scope::new(scope.ending()) else { return false };
    let definitions = |scope: &Scope| -> std::collections::HashSet<_> {
        let used = scope.dependencies([formula]).into_iter();
        used.map(|definition| (definition.name.clone(), definition.parameters.clone(), definition.body.clone()))
            .collect()
    };
    let shipped = definitions(&library);
    let program = Program::compile(scope, Colour::Black, [(formula, None)]);
    !shipped.is_empty() && shipped == definitions(scope) && program.is_ok_and(|program| program.is_oracle_free())
}

/// Whether a formula may be one of a plain goal's named conditions.
pub(crate) fn is_book_condition(scope: &Scope, formula: &Formula) -> bool {
    is_builtin_on_men(scope, formula, &BOOK_CONDITIONS) || is_shipped_concept(scope, formula)
}

/// Whether a formula may be one of a plain measure's features.
pub(crate) fn is_plain_feature(scope: &Scope, formula: &Formula) -> bool {
    is_builtin_on_men(scope, formula, &COUNTS) || is_book_condition(scope, formula)
}

impl Plan {
    /// Its goals taken apart, best first; or else why it is not plain, as a clause.
    pub fn plain_goals(&self, scope: &Scope) -> std::result::Result<Vec<PlainGoal>, String> {
        if self.clauses != [Clause::Goals] || !self.learned.is_empty() || self.model.is_some() {
            return Err("it is not a list of goals alone".into());
        } else if self.lexical.goals.is_empty() {
            return Err("it has no goals".into());
        }
        let plain = |(number, goal)| PlainGoal::of(scope, goal).map_err(|fault| format!("goal {number} {fault}"));
        (1..).zip(&self.lexical.goals).map(plain).collect()
    }

    /// The bounds of the diagrams in its goals and other statements, with those in the definitions that they use.
    pub fn bounds(&self, scope: &Scope) -> usize {
        match self.plain_goals(scope) {
            Ok(goals) => goals.iter().map(|goal| goal.diagram.bounds()).sum(),
            Err(_) => scope.bounds(self.formulas().into_iter().map(|(formula, _)| formula)),
        }
    }
}
