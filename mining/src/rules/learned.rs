//! A learned model with all that is said of it.

use super::{
    Assessment, Family, Learner, Picked, Rule, RuleSet, Task,
    confusion::Confusion,
    implied::drop_implied_tests,
    learner::{Curve, Trained},
    model::Model,
    phrasing::{Phrased, in_words},
    tally::Tally,
    target::{Target, numbered},
    training::{Origin, Training},
};
use crate::{
    Error, Formula, Result,
    dataset::{Column, MoveColumn, Omission},
    lore,
};

/// The most rules that are given an example and a near miss.
const ILLUSTRATED: usize = 200;
/// The rows, evenly spread, among which a near miss is sought.
const SEARCHED_ROWS: usize = 300_000;
/// The deepest tree whose nested condition can be read again, with the brackets round it and its features' arguments.
const DEEPEST_NESTING: usize = 61;

/// What a learner made of a task.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// Its rules. A weighted sum has none.
    pub set: RuleSet,
    /// For a weighted sum, what follows `=` in its `estimate`.
    pub sum: Option<String>,
    /// Its size, with the definitions that it uses.
    pub size: usize,
    /// How it does on the rows that it learned from.
    pub assessment: Assessment,
    /// The sizes and errors of smaller models, and then its own.
    pub curve: Vec<(usize, u64)>,
    /// For each rule, a row with another answer that comes as far and fails just one test, with that test in words.
    pub near_misses: Vec<Option<(usize, String)>>,
    /// The invented features that it uses: each one's name, a row, and its value there.
    pub inventions: Vec<(String, usize, i64)>,
    /// The condition that its positions meet, if it does not speak of all.
    pub start: Option<Formula>,
    /// The other rows that its figures do not count.
    pub omitted: Vec<Omission>,
    /// What was chosen, if that was left to the learner.
    pub picked: Option<Picked>,
    /// Its target as its file puts it.
    pub(super) subject: String,
    /// Its conditions or its sum.
    pub(super) formulas: Vec<Formula>,
}

impl Learned {
    /// Its `rules` or `estimate` statement.
    pub fn statement(&self) -> String {
        self.statement_with(None, &[])
    }

    /// The same with a name to define, and lines to follow each rule.
    pub(super) fn statement_with(&self, name: Option<&str>, notes: &[String]) -> String {
        match &self.sum {
            Some(sum) => format!("estimate {} = {sum}\n", lore::subject(&self.set.target, self.set.turn)),
            None => self.set.statement_with(&self.subject, name, notes),
        }
    }

    /// Says that the rows with no number were not learned from. Unlike a sum, rules about depth are checked on drawn
    /// positions too, unless their condition excludes those. No condition can exclude moves, so there the target says it.
    fn omit_unnumbered(&mut self, family: Family, is_about_ending: bool) {
        if is_about_ending && family != Family::Sum && MoveColumn::named(&self.set.target).is_some() {
            self.subject = numbered(&self.set.target);
        }
        if !is_about_ending || Target::parse(&self.set.target) != Target::Depth {
            if !self.omitted.contains(&Omission::Unanswered) {
                self.omitted.push(Omission::Unanswered);
            }
        } else if family == Family::Sum {
            self.omitted.push(Omission::Draws);
        } else {
            self.start = Some(Formula::all(self.start.take().into_iter().chain([!Formula::name("draw")])));
        }
    }

    /// Shows a weighted sum in place of rules.
    fn show_sum(&mut self, model: &Model, columns: &[Column]) {
        let Some(sum) = &model.sum else { return };
        self.sum = Some(sum.text(columns));
        self.formulas = vec![sum.formula(columns)];
        self.set.rules.clear();
        self.set.errors = self.assessment.errors;
    }

    /// Replaces the rules for a tree's leaves by a single rule with a nested condition.
    fn nest(&mut self, model: &Model, columns: &[Column]) -> Result<()> {
        let leaves: Vec<Rule> = self.set.rules.drain(..model.rules.len()).collect();
        let Some(first) = leaves.first() else { return Ok(()) };
        if model.depth() > DEEPEST_NESTING {
            return Err(Error::Input(format!(
                "the tree is {} deep, and the limit for --nested is {DEEPEST_NESTING}; give --max-depth, or do not nest it",
                model.depth()
            )));
        }
        let alternatives: Vec<String> = leaves.iter().map(|leaf| format!("({})", leaf.tests.join("; and "))).collect();
        let condition = model.nested_text(columns);
        self.formulas = vec![Formula::parse("a rule", &condition)?];
        let nested = Rule {
            condition: Some(condition),
            tests: vec![alternatives.join(" or ")],
            verdict: first.verdict.clone(),
            rows: leaves.iter().map(|leaf| leaf.rows).sum(),
            errors: leaves.iter().map(|leaf| leaf.errors).sum(),
            example: first.example,
        };
        self.set.rules.insert(0, nested);
        self.size = model.splits().len();
        self.near_misses.clear();
        Ok(())
    }
}

impl Task {
    /// Learns a model on every row.
    pub fn fit(&self, learner: &Learner, report: &dyn Fn(&str)) -> Result<Learned> {
        self.with_training(learner, |training| {
            let trained = learner.train_with_curve(training, report)?;
            report("measuring the rules");
            self.measure(learner, trained, training)
        })
    }

    fn measure(
        &self,
        learner: &Learner,
        Trained { mut model, curve, picked }: Trained,
        training: Training,
    ) -> Result<Learned> {
        let Training { columns, labels, .. } = training;
        if !learner.nested {
            drop_implied_tests(&mut model, training);
        }
        let phrased = Phrased::rules(&model, columns);
        let tally = Tally::of(&model, columns, labels);
        let set = RuleSet::measure(&model, &phrased, &tally, labels, self.turn);
        let confusion = if model.sum.is_some() {
            Confusion::of(&model, training)
        } else {
            Confusion::of_tally(&model, &tally, labels)
        };
        let assessment = Assessment::on_training(learner, &confusion, training);
        let curve = match curve {
            Curve::Measured(points) => points,
            Curve::Models(mut smaller) => {
                for model in smaller.iter_mut().filter(|_| !learner.nested) {
                    drop_implied_tests(model, training);
                }
                let errors = |model: &Model| Confusion::of(model, training).errors();
                let points = smaller.iter().map(|model| (learner.size_of(model, training), errors(model)));
                points.chain([(learner.size_of(&model, training), assessment.errors)]).collect()
            }
        };
        let mut learned = Learned {
            near_misses: near_misses(&model, training),
            inventions: self.inventions_in(&model, &set),
            size: learner.size_of(&model, training).saturating_sub(joined_tests(&model, &phrased)),
            sum: None,
            start: self.premises.start.clone(),
            omitted: self.omitted.clone(),
            set,
            assessment,
            curve,
            picked,
            subject: labels.target.clone(),
            formulas: phrased.into_iter().map(|rule| rule.condition).collect(),
        };
        if labels.class_count() < self.verdicts().len() {
            learned.omit_unnumbered(learner.family, self.scope.is_some());
        }
        learned.show_sum(&model, columns);
        if learner.nested {
            learned.nest(&model, columns)?;
        }
        if let Some(scope) = &self.scope {
            learned.size = scope.size(&learned.formulas);
        }
        Ok(learned)
    }

    /// Each invented feature that a model uses, with the example of the first rule that does, and its value there.
    fn inventions_in(&self, model: &Model, set: &RuleSet) -> Vec<(String, usize, i64)> {
        let mut inventions: Vec<(String, usize, i64)> = Vec::new();
        for (case, rule) in model.rules.iter().zip(&set.rules) {
            for column in case.tests.columns().filter(|&column| self.origins[column] == Origin::Invented) {
                let column = &self.columns[column];
                if inventions.iter().all(|(name, ..)| *name != column.name) {
                    inventions.push((column.name.clone(), rule.example, column.value(rule.example)));
                }
            }
        }
        inventions
    }
}

/// How many fewer tests a model's rules have once those on the slices of one feature are joined.
fn joined_tests(model: &Model, phrased: &[Phrased]) -> usize {
    model
        .rules
        .iter()
        .zip(phrased)
        .map(|(rule, phrased)| rule.tests.ranges.len().saturating_sub(phrased.words.len()))
        .sum()
}

fn near_misses(model: &Model, training: Training) -> Vec<Option<(usize, String)>> {
    let rows = training.labels.spread(SEARCHED_ROWS);
    (0..model.rules.len().min(ILLUSTRATED)).map(|place| near_miss(model, place, training, &rows)).collect()
}

/// The first of some rows that has another answer, comes as far as a rule, and fails just one of its tests.
fn near_miss(model: &Model, place: usize, training: Training, rows: &[usize]) -> Option<(usize, String)> {
    let Training { columns, labels, .. } = training;
    let rule = &model.rules[place];
    for &row in rows.iter().filter(|&&row| labels.class(row) != rule.class) {
        let bin = |column: usize| columns[column].bins[row];
        let mut misses = rule.tests.misses(bin);
        // A tree's rules exclude one another, so no earlier one can stand in the way.
        if let Some(missed) = misses.next()
            && misses.next().is_none()
            && (model.is_tree() || model.outlet(bin) > place)
        {
            return Some((row, in_words(&columns[missed], rule.tests.ranges[&missed])));
        }
    }
    None
}
