//! Learned rules as a `.lore` file that stands alone.

use endlore_solver::{Position, Scoring};

use super::{Learned, RuleSet, Task, target::formula_after};
use crate::{
    Context, Document, Error, Formula, Result, Scope,
    concept::BUILTINS,
    lore::{self, Premises},
};

/// A `.lore` file that holds rule sets and the definitions that they use.
pub fn write(scope: Option<&Scope>, sets: &[RuleSet], remark: &str) -> Result<String> {
    write_for(Scoring::default(), scope, sets, remark)
}

/// The same, for rules about a table that has another metric or the 50-move rule.
pub fn write_for(scoring: Scoring, scope: Option<&Scope>, sets: &[RuleSet], remark: &str) -> Result<String> {
    let mut conditions = Vec::new();
    for set in sets {
        conditions.extend(set.conditions()?);
    }
    let premises = Premises { scoring, ..Premises::default() };
    let mut parts = vec![comments(&[remark.to_owned()]) + &premises.heading(scope, &conditions)];
    let definitions = scope.map_or(String::new(), |scope| scope.definitions_for(&conditions));
    if !definitions.is_empty() {
        parts.push(definitions);
    }
    parts.extend(sets.iter().map(RuleSet::statement));
    Ok(parts.join("\n"))
}

fn comments(remarks: &[String]) -> String {
    remarks.iter().map(|remark| lore::comment(remark) + "\n").collect()
}

/// Fails if some definitions cannot stand in one file, as when a user's own hides one that is in use too.
fn check_definitions(scope: &Scope, definitions: &str) -> Result<()> {
    let document = Document::parse("the rules' definitions", definitions)?;
    match Scope::new(scope.ending())?.with(&document) {
        Err(Error::Lore { message, .. }) => {
            Err(Error::Input(format!("the rules cannot be written, since {message}; give your concept another name")))
        }
        outcome => outcome.map(drop),
    }
}

impl Task {
    /// The statements that define what a model uses.
    pub fn definitions(&self, learned: &Learned) -> String {
        self.scope.as_ref().map_or(String::new(), |scope| scope.definitions_for(&learned.formulas))
    }

    /// Fails if rules cannot be given a name, since it would change what their own tests or target mean.
    pub fn check_name(&self, name: &str) -> Result<()> {
        let Some(scope) = &self.scope else { return Ok(()) };
        let name = lore::identifier(name);
        let is_taken = BUILTINS.iter().any(|builtin| builtin.name() == name)
            || scope.find(&name, usize::MAX).is_some()
            || lore::men_named(scope.ending(), &name).is_some()
            || scope.ending().board().square(&name).is_some();
        if is_taken {
            return Err(Error::Input(format!("`{name}` has a meaning already; give --as a new name")));
        }
        Ok(())
    }

    /// A `.lore` file that stands alone. With a name, the rules are also a feature for later files. `draw` makes
    /// the diagrams that show what invented features mean.
    pub fn write(
        &self,
        context: Option<&Context>,
        learned: &Learned,
        name: Option<&str>,
        remarks: &[String],
        draw: &dyn Fn(&Position) -> String,
    ) -> Result<String> {
        name.map(|name| self.check_name(name)).transpose()?;
        // Rules for a concept are checked against it, so the file has its definition too.
        let target = self.scope.as_ref().and_then(|scope| {
            let after = formula_after(&learned.set.target, scope).filter(|_| self.premises.each_move);
            Formula::parse("the target", after.unwrap_or(&learned.set.target)).ok()
        });
        let formulas = || learned.formulas.iter().chain(&learned.start).chain(&target);
        let premises = Premises { start: learned.start.clone(), ..self.premises.clone() };
        let mut text = comments(remarks) + &premises.heading(self.scope.as_ref(), formulas());
        if let Some(scope) = &self.scope {
            check_definitions(scope, &scope.definitions_for(formulas()))?;
            for definition in scope.dependencies(formulas()) {
                if let Some(context) = context {
                    text += &self.illustration(context, learned, &definition.name, draw)?;
                }
                text += &format!("{}\n", definition.text());
            }
        }
        let notes = self.notes(context, learned)?;
        Ok(text + "\n" + &learned.statement_with(name, &notes))
    }

    /// If a name is that of an invented feature, a comment with a diagram and the feature's value there.
    fn illustration(
        &self,
        context: &Context,
        learned: &Learned,
        name: &str,
        draw: &dyn Fn(&Position) -> String,
    ) -> Result<String> {
        let mut text = String::new();
        if let Some((_, row, value)) = learned.inventions.iter().find(|(invented, ..)| invented == name)
            && let Some((position, _)) = self.place(context, *row)?
        {
            text += &format!("\n# Here {name} is {value}:\n");
            for line in draw(&position).lines() {
                text += &format!("# {line}\n");
            }
        }
        Ok(text)
    }

    /// For each of the first rules, comments that put it in words and give an example and a near miss.
    fn notes(&self, context: Option<&Context>, learned: &Learned) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for (rule, near_miss) in learned.set.rules.iter().zip(&learned.near_misses) {
            let mut lines: Vec<String> = rule.words().lines().map(String::from).collect();
            lines.push(format!("Example: {}", self.describe(context, rule.example)?));
            if let Some((row, test)) = near_miss {
                lines.push(format!("Near miss: {}, which fails only \"{test}\"", self.describe(context, *row)?));
            }
            notes.push(lines.iter().map(|line| format!("        {}\n", lore::comment(line))).collect());
        }
        Ok(notes)
    }
}
