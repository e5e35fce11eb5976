//! Learned rules as a `.lore` file that stands alone.

use endlore_solver::Position;

use super::{Learned, RuleSet, Task};
use crate::{Context, Formula, Result, Scope, lore};

/// A `.lore` file that holds rule sets and the definitions that they use.
pub fn write(scope: Option<&Scope>, sets: &[RuleSet], remark: &str) -> Result<String> {
    let mut conditions = Vec::new();
    for set in sets {
        conditions.extend(set.conditions()?);
    }
    let mut parts = vec![opening(scope, &[remark.to_owned()])];
    let definitions = scope.map_or(String::new(), |scope| scope.definitions_for(&conditions));
    if !definitions.is_empty() {
        parts.push(definitions);
    }
    parts.extend(sets.iter().map(RuleSet::statement));
    Ok(parts.join("\n"))
}

/// A comment for each remark, and then the headings.
fn opening(scope: Option<&Scope>, remarks: &[String]) -> String {
    let comments: String = remarks.iter().map(|remark| lore::comment(remark) + "\n").collect();
    comments + &scope.map_or_else(|| lore::heading(None), Scope::heading)
}

impl Task {
    /// The statements that define what a model uses.
    pub fn definitions(&self, learned: &Learned) -> String {
        self.scope.as_ref().map_or(String::new(), |scope| scope.definitions_for(&learned.formulas))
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
        let mut text = opening(self.scope.as_ref(), remarks);
        if let Some(start) = &self.condition {
            text += &format!("start {start}\n");
        }
        if let Some(scope) = &self.scope {
            // Rules for a concept are checked against it, so the file has its definition too.
            let target = Formula::parse("the target", &learned.set.target).ok();
            for definition in scope.dependencies(learned.formulas.iter().chain(&self.condition).chain(&target)) {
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
            let mut lines = vec![rule.words(), format!("Example: {}", self.describe(context, rule.example)?)];
            if let Some((row, test)) = near_miss {
                lines.push(format!("Near miss: {}, which fails only \"{test}\"", self.describe(context, *row)?));
            }
            notes.push(lines.iter().map(|line| format!("        {}\n", lore::comment(line))).collect());
        }
        Ok(notes)
    }
}
