//! A learned model with all that is said of it, and its file.

use endlore_solver::Position;

use super::{
    Assessment, Learner, RuleSet, Task,
    assess::{baseline, confusion},
    learner::Curve,
    model::Model,
};
use crate::{Context, Formula, Result, lore};

/// The most rules that are given an example and a near miss.
const ILLUSTRATED: usize = 200;
/// The rows, evenly spread, among which a near miss is sought.
const SEARCHED_ROWS: usize = 300_000;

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
}

impl Task {
    /// Learns a model on every row.
    pub fn fit(&self, learner: &Learner, report: &dyn Fn(&str)) -> Result<Learned> {
        self.with_data(learner, |data| {
            let ((model, curve), columns, labels) = (learner.models(data, true, report)?, data.columns, data.labels);
            report("measuring the rules");
            let assess = |model: &Model| Assessment::new(labels, &confusion(model, columns, labels));
            let assessment = Assessment { linfa: baseline(learner, columns, labels, labels), ..assess(&model) };
            let point = |model: &Model| (learner.size_of(model, data), assess(model).errors);
            let curve = match curve {
                Curve::Measured(curve) => curve,
                Curve::Models(models) => models.iter().chain([&model]).map(point).collect(),
            };
            let mut set = RuleSet::of(&model, columns, labels, self.turn);
            let sum = model.sum.as_ref().map(|sum| sum.text(columns));
            if sum.is_some() {
                (set.rules, set.errors) = (vec![], assessment.errors);
            }
            let rows = labels.spread(SEARCHED_ROWS);
            let near_miss = |(place, (tests, class)): (usize, &(crate::dataset::Conjunction, usize))| {
                rows.iter().filter(|&&row| usize::from(labels.classes[row]) != *class).find_map(|&row| {
                    let bin = |column: usize| columns[column].bins[row];
                    let mut misses = tests.misses(bin);
                    let missed = misses.next().filter(|_| {
                        misses.next().is_none() && (!model.branches.is_empty() || model.rule(bin) > place)
                    })?;
                    Some((row, tests.words(columns).swap_remove(tests.ranges.range(..missed).count())))
                })
            };
            let mut near_misses: Vec<_> = model.rules.iter().enumerate().take(ILLUSTRATED).map(near_miss).collect();
            let mut inventions: Vec<(String, usize, i64)> = Vec::new();
            for (rule, (tests, _)) in set.rules.iter().zip(&model.rules) {
                for column in tests.ranges.keys().map(|&column| &columns[column]) {
                    if self.invented.contains(&column.name) && inventions.iter().all(|known| known.0 != column.name) {
                        inventions.push((
                            column.name.clone(),
                            rule.example,
                            column.ranges[usize::from(column.bins[rule.example])].0,
                        ));
                    }
                }
            }
            let mut size = model.uses().count();
            if learner.nested && !model.rules.is_empty() {
                let leaves = Vec::from_iter(set.rules.drain(..model.rules.len()));
                let either = leaves.iter().map(|leaf| format!("({})", leaf.tests.join("; and ")));
                let whole = super::Rule {
                    condition: Some(format!("({})", model.condition(columns, 0, 1))),
                    tests: vec![Vec::from_iter(either).join(" or ")],
                    rows: leaves.iter().map(|leaf| leaf.rows).sum(),
                    errors: leaves.iter().map(|leaf| leaf.errors).sum(),
                    ..leaves[0].clone()
                };
                set.rules.insert(0, whole);
                (size, near_misses) = (model.splits().len(), vec![]);
            }
            let mut learned = Learned { set, sum, size, assessment, curve, near_misses, inventions };
            if let Some(scope) = &self.scope {
                learned.size = scope.size(&learned.formulas()?);
            }
            Ok(learned)
        })
    }

    /// The statements that define what a model uses.
    pub fn definitions(&self, learned: &Learned) -> String {
        self.scope
            .as_ref()
            .zip(learned.formulas().ok())
            .map_or(String::new(), |(scope, formulas)| scope.definitions_for(&formulas))
    }

    /// A row in words: its position and any move, or its number in a file.
    pub fn describe(&self, context: Option<&Context>, row: usize) -> Result<String> {
        Ok(match context.map(|context| self.place(context, row)).transpose()?.flatten() {
            Some((position, None)) => position.to_string(),
            Some((position, Some(played))) => {
                format!("{}{} in {position}", position.board().name(played.from), position.board().name(played.to))
            }
            None => format!("row {}", row + 1),
        })
    }

    /// A `.lore` file that stands alone. With a name, the rules are also a feature for later files. `draw` makes diagrams.
    pub fn write(
        &self,
        context: Option<&Context>,
        learned: &Learned,
        name: Option<&str>,
        remarks: &[String],
        draw: &dyn Fn(&Position) -> String,
    ) -> Result<String> {
        let mut text: String = remarks.iter().map(|remark| lore::comment(remark) + "\n").collect();
        text += &self.scope.as_ref().map_or_else(|| lore::heading(None), |scope| scope.heading());
        let start = self.condition.as_ref().map(|condition| Formula::parse("--where", condition)).transpose()?;
        text.extend(start.iter().map(|start| format!("start {}\n", start.text())));
        // Rules for an oracle's concept are checked against it, so the file has its definition too.
        let target = Formula::parse("the target", &learned.set.target).ok();
        let formulas = [learned.formulas()?, start.into_iter().chain(target).collect()].concat();
        for definition in self.scope.iter().flat_map(|scope| scope.dependencies(&formulas)) {
            let statement = format!("{}\n", definition.text());
            let invented = learned.inventions.iter().find(|own| statement.starts_with(&format!("define {} ", own.0)));
            if let Some(((name, row, value), context)) = invented.zip(context)
                && let Some((position, _)) = self.place(context, *row)?
            {
                text += &format!("\n# Here {name} is {value}:\n");
                text.extend(draw(&position).lines().map(|line| format!("# {line}\n")));
            }
            text += &statement;
        }
        let notes = |place: usize| -> Result<String> {
            let Some(near_miss) = learned.near_misses.get(place) else { return Ok(String::new()) };
            let rule = &learned.set.rules[place];
            let mut lines = vec![rule.words(), format!("Example: {}", self.describe(context, rule.example)?)];
            if let Some((row, test)) = near_miss {
                lines.push(format!("Near miss: {}, which fails only \"{test}\"", self.describe(context, *row)?));
            }
            Ok(lines.iter().map(|line| format!("        {}\n", lore::comment(line))).collect())
        };
        let notes = (0..learned.set.rules.len()).map(notes).collect::<Result<Vec<_>>>()?;
        Ok(text + "\n" + &learned.statement_with(name, &notes))
    }
}

impl Learned {
    fn formulas(&self) -> Result<Vec<Formula>> {
        match self.sum.as_ref().and_then(|sum| sum.rsplit_once(" over ")) {
            Some((sum, _)) => Ok(vec![Formula::parse("a sum", sum)?]),
            None => self.set.conditions(),
        }
    }

    /// Its `rules` or `estimate` statement.
    pub fn statement(&self) -> String {
        self.statement_with(None, &[])
    }

    fn statement_with(&self, name: Option<&str>, notes: &[String]) -> String {
        match &self.sum {
            Some(sum) => format!("estimate {} = {sum}\n", self.set.subject()),
            None => self.set.statement_with(name, notes),
        }
    }
}
