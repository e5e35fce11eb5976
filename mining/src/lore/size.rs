//! The size of formulas, and the definitions that they depend on. One walk finds both.

use std::collections::BTreeSet;

use super::{Definition, Expr, Form, Formula, Scope, men_named, scope::Address};

/// The built-ins that are only arithmetic or logic, and so add nothing to a size.
const FREE: [&str; 5] = ["min", "max", "abs", "true", "false"];

impl Scope {
    /// The size of some formulas together: one for each use of a feature or definition, each bound of a diagram,
    /// each listed square or rectangle, and each byte of a constant beyond the first. Each definition's body counts once.
    pub fn size<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> usize {
        Survey::of(self, formulas).size
    }

    /// The bounds of the diagrams in some formulas, and in the definitions that they use.
    pub fn bounds<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> usize {
        Survey::of(self, formulas).bounds
    }

    /// The statements that define what some formulas use, so that a file can stand alone.
    pub fn definitions_for<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> String {
        self.dependencies(formulas).into_iter().map(|definition| format!("{}\n", definition.text())).collect()
    }

    /// The definitions that some formulas use, directly or through others, in the order of their files.
    pub(crate) fn dependencies<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> Vec<&Definition> {
        Survey::of(self, formulas).used.into_iter().map(|address| self.definition(address)).collect()
    }
}

/// A walk through some formulas and then through each definition that they use.
struct Survey<'a> {
    scope: &'a Scope,
    /// How many files the expression in hand sees.
    view: usize,
    /// The parameters and variables that it sees.
    locals: Vec<String>,
    size: usize,
    bounds: usize,
    used: BTreeSet<Address>,
    /// The definitions in use whose bodies are yet to be counted.
    waiting: Vec<Address>,
}

impl<'a> Survey<'a> {
    fn of<'f>(scope: &'a Scope, formulas: impl IntoIterator<Item = &'f Formula>) -> Survey<'a> {
        let mut survey =
            Survey { scope, view: 0, locals: vec![], size: 0, bounds: 0, used: BTreeSet::new(), waiting: vec![] };
        for formula in formulas {
            survey.view = scope.view(formula);
            survey.visit(&formula.expr);
        }
        while let Some(address @ (file, _)) = survey.waiting.pop() {
            let definition = scope.definition(address);
            survey.view = file + 1;
            survey.locals = definition.parameters.clone();
            survey.visit(&definition.body.expr);
        }
        survey
    }

    fn visit(&mut self, expr: &Expr) {
        match &expr.form {
            Form::Number(number) => self.size += number.max(&1).ilog(256) as usize,
            Form::Rectangle(..) => self.size += 1,
            Form::Diagram(diagram) => {
                self.size += diagram.bounds();
                self.bounds += diagram.bounds();
            }
            Form::Use(name, arguments) => self.visit_use(name, arguments),
            Form::Over(_, variable, parts) => {
                let [domain, body] = &**parts;
                self.visit(domain);
                self.locals.push(variable.clone());
                self.visit(body);
                self.locals.pop();
            }
            form => {
                for part in form.parts() {
                    self.visit(part);
                }
            }
        }
    }

    fn visit_use(&mut self, name: &String, arguments: &[Expr]) {
        let counts = if self.locals.contains(name) {
            false
        } else if let Some((address, _)) = self.scope.find(name, self.view) {
            if self.used.insert(address) {
                self.waiting.push(address);
            }
            true
        } else {
            !FREE.contains(&name.as_str())
        };
        self.size += usize::from(counts);
        for argument in arguments {
            // Men that a feature is applied to are part of that one use.
            if !(counts && self.names_men(argument)) {
                self.visit(argument);
            }
        }
    }

    fn names_men(&self, expr: &Expr) -> bool {
        let Form::Use(name, arguments) = &expr.form else { return false };
        arguments.is_empty()
            && self.scope.find(name, self.view).is_none()
            && men_named(self.scope.ending(), name).is_some()
    }
}
