//! The size of formulas, and the definitions that they depend on. One walk finds both.

use std::collections::BTreeSet;

use super::{Definition, Expr, Form, Formula, Operator, Scope, men_named, scope::Address};

/// The built-ins that are only arithmetic or logic, and so add nothing to a size.
const FREE: [&str; 5] = ["min", "max", "abs", "true", "false"];

impl Scope {
    /// The size of some formulas together: one for each use of a feature, definition or parameter, each multiplier other
    /// than 1, each bound of a diagram, each listed square or rectangle, and each byte of a constant beyond the first.
    /// Each definition's body counts once.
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
    /// The parameters of the definition that it is in.
    parameters: &'a [String],
    /// The variables of the quantifiers around it.
    variables: Vec<String>,
    /// Whether it stands inside an `abs`.
    is_folded: bool,
    size: usize,
    bounds: usize,
    used: BTreeSet<Address>,
    /// The definitions in use whose bodies are yet to be counted.
    waiting: Vec<Address>,
}

impl<'a> Survey<'a> {
    fn of<'f>(scope: &'a Scope, formulas: impl IntoIterator<Item = &'f Formula>) -> Survey<'a> {
        let mut survey = Survey {
            scope,
            view: 0,
            parameters: &[],
            variables: vec![],
            is_folded: false,
            size: 0,
            bounds: 0,
            used: BTreeSet::new(),
            waiting: vec![],
        };
        for formula in formulas {
            survey.view = scope.view(formula);
            survey.visit(&formula.expr);
        }
        while let Some(address @ (file, _)) = survey.waiting.pop() {
            let definition = scope.definition(address);
            survey.view = file + 1;
            survey.parameters = &definition.parameters;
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
                self.variables.push(variable.clone());
                self.visit(body);
                self.variables.pop();
            }
            form => {
                self.size += multipliers(form);
                for part in form.parts() {
                    self.visit(part);
                }
            }
        }
    }

    fn visit_use(&mut self, name: &String, arguments: &[Expr]) {
        let counts = if self.variables.contains(name) {
            // With an argument it is a symmetry, which only turns what is counted.
            arguments.is_empty()
        } else if self.parameters.contains(name) {
            true
        } else if let Some((address, _)) = self.scope.find(name, self.view) {
            if self.used.insert(address) {
                self.waiting.push(address);
            }
            true
        } else {
            // Each `abs` folds a number's range over, so many of them could pick out any set of values.
            !FREE.contains(&name.as_str()) || (name == "abs" && self.is_folded)
        };
        self.size += usize::from(counts);

        let was_folded = self.is_folded;
        self.is_folded |= name == "abs";
        for argument in arguments {
            // What a feature is applied to is part of that one use.
            if !(counts && self.is_subject(argument)) {
                self.visit(argument);
            }
        }
        self.is_folded = was_folded;
    }

    /// Whether an argument only names some men, or a quantifier's variable.
    fn is_subject(&self, expr: &Expr) -> bool {
        let Form::Use(name, arguments) = &expr.form else { return false };
        let names_men = !self.parameters.contains(name)
            && self.scope.find(name, self.view).is_none()
            && men_named(self.scope.ending(), name).is_some();
        arguments.is_empty() && (names_men || self.variables.contains(name))
    }
}

/// How many of a product's factors are constants other than 1.
fn multipliers(form: &Form) -> usize {
    match form {
        Form::Chain(_, rest) if matches!(rest[..], [(Operator::Times, _), ..]) => {
            form.parts().into_iter().filter(|factor| is_constant(factor) && !is_one(factor)).count()
        }
        _ => 0,
    }
}

/// Whether it is made of numbers alone, as `2 + 1` is.
fn is_constant(expr: &Expr) -> bool {
    match &expr.form {
        Form::Use(name, _) if !FREE.contains(&name.as_str()) => false,
        Form::Rectangle(..) | Form::Diagram(_) => false,
        form => form.parts().into_iter().all(is_constant),
    }
}

/// Whether it is 1, with or without a sign.
fn is_one(expr: &Expr) -> bool {
    match &expr.form {
        Form::Negative(inner) => is_one(inner),
        form => *form == Form::Number(1),
    }
}
