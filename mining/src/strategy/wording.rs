//! Goals as separate tests, in words, and which of those a player would not name.

use serde::Serialize;

use crate::{
    Feature, Formula, Result, Scope,
    lore::{Form, Goal, Operator, Term, Test},
};

/// The conditions that a condition joins with `and`, each on one line and fit to be joined again.
pub(crate) fn tests(condition: &Formula) -> Vec<Formula> {
    let condition = condition.on_one_line();
    let is_looser_than_and = match &condition.expr.form {
        Form::Chain(_, rest) => rest.iter().any(|(operator, _)| *operator == Operator::Or),
        Form::If(_) => true,
        _ => false,
    };
    if is_looser_than_and && !condition.expr.is_bracketed() {
        vec![condition.bracketed()]
    } else {
        condition.conjuncts()
    }
}

/// Whether a lower bound on a feature is an accident: it keeps two men far apart, unless they are the kings, or it
/// names a large count of squares or moves. Players say "close" and "few", and seldom those.
pub(crate) fn is_accident(feature: &Formula, least: i64) -> bool {
    let Some((builtin, arguments)) = feature.as_use() else { return false };
    match builtin {
        "distance" | "taxi" | "offset" | "knight_moves" => least > 3 && arguments != ["K", "k"].map(Formula::name),
        "room" | "mobility" | "safe_mobility" | "quadrant" | "count" => least > 4,
        _ => false,
    }
}

/// Whether a test has such a bound.
pub(crate) fn is_accidental_test(test: &Formula) -> bool {
    let Some(Test { feature, range }) = test.as_test() else { return false };
    range.least.is_some_and(|least| is_accident(&feature, least))
}

/// The accidents among some goals' tests.
pub fn accidents(goals: &[Goal]) -> usize {
    goals.iter().flat_map(|goal| goal.condition.conjuncts()).filter(is_accidental_test).count()
}

/// A goal in words.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// What must hold.
    pub tests: Vec<String>,
    /// What is added up and driven down, each with its weight.
    pub terms: Vec<(i32, String)>,
}

/// What is needed to put an ending's formulas in words.
///
/// ```
/// use endlore_mining::{Document, Scope, strategy::Glossary};
///
/// let document = Document::parse("example", "ending KRvK\nhorizon 2\ngoal safe(1) and edge(k) == 0")?;
/// let glossary = Glossary::new(&Scope::new(document.ending.as_ref().unwrap())?)?;
/// assert_eq!(glossary.explain(&document.goals[0]).tests[0], "Black cannot force a draw or a win at once");
/// # Ok::<(), endlore_mining::Error>(())
/// ```
pub struct Glossary {
    features: Vec<Feature>,
}

impl Glossary {
    /// Knows the features, the concepts and the inventions.
    pub fn new(scope: &Scope) -> Result<Glossary> {
        Ok(Glossary {
            features: [Feature::guards(), scope.features()?, scope.concepts()?, scope.inventions()?].concat(),
        })
    }

    /// A goal's tests and the terms of its measure. What has no meaning in words stays as it is written.
    pub fn explain(&self, goal: &Goal) -> Explanation {
        let terms = goal.measure.iter().flat_map(|measure| measure.on_one_line().terms());
        Explanation {
            tests: tests(&goal.condition).iter().map(|test| self.test_in_words(test)).collect(),
            terms: terms.map(|Term { weight, feature }| (weight as i32, self.meaning(&feature))).collect(),
        }
    }

    fn test_in_words(&self, test: &Formula) -> String {
        // What is in brackets is one feature, whatever it holds.
        if test.expr.is_bracketed() {
            return self.meaning(test);
        }
        if let Some(denied) = test.as_negation() {
            return format!("not so: {}", self.meaning(&denied));
        }
        let Some(Test { feature, range }) = test.as_test() else { return self.meaning(test) };
        let meaning = self.meaning(&feature);
        match (range.least, range.most) {
            (Some(least), Some(most)) if least == most => format!("{meaning}: {least}"),
            (Some(least), Some(most)) => format!("{meaning}: {least} to {most}"),
            (Some(least), None) => format!("{meaning}: at least {least}"),
            (None, Some(most)) => format!("{meaning}: at most {most}"),
            (None, None) => meaning,
        }
    }

    fn meaning(&self, formula: &Formula) -> String {
        let known = self.features.iter().find(|feature| feature.usage == *formula || feature.name == formula.text());
        known.map_or_else(|| formula.to_string(), |feature| feature.meaning.clone())
    }
}
