//! The definitions that an ending's formulas may use.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use endlore_solver::{Ending, Space, Symmetry};

use super::{Definition, Document, Expr, Form, Formula, Source};
use crate::{Error, Result, concept::general_features};

/// The shipped concept files. Each applies to the ending and board that it names.
const LIBRARY: &[(&str, &str)] = shipped!["concepts": "kbbkn", "kbnk", "kpk", "kqkr", "krk", "krkb", "krkn"];

/// An ending and the files that define names for it: the general features, the shipped concepts, and
/// then the user's own. A file sees its own names and those before it; a later name hides an earlier.
#[derive(Clone, Debug)]
pub struct Scope {
    ending: Ending,
    files: Vec<Arc<File>>,
    symmetric: bool,
}

#[derive(Debug)]
struct File {
    source: Arc<Source>,
    definitions: Vec<Definition>,
    places: HashMap<String, usize>,
}

/// A definition's file and its place there.
pub(crate) type Address = (usize, usize);

impl Scope {
    /// The general features and the shipped concepts of an ending.
    pub fn new(ending: &Ending) -> Result<Scope> {
        let bare = Scope { ending: ending.clone(), files: vec![], symmetric: true };
        let mut scope = bare.with(&Document::parse("the general features", &general_features(ending))?)?;
        for (name, text) in LIBRARY {
            let document = Document::parse(&format!("{name}.lore"), text)?;
            if scope.suits(&document) && document.ending.as_ref().is_some_and(|own| own.board() == ending.board()) {
                scope = scope.with(&document)?;
            }
        }
        Ok(scope)
    }

    fn suits(&self, document: &Document) -> bool {
        document.ending.as_ref().is_none_or(|own| own.men() == self.ending.men())
    }

    /// Adds a file's definitions.
    pub fn with(mut self, document: &Document) -> Result<Scope> {
        if let Some(own) = document.ending.as_ref().filter(|_| !self.suits(document)) {
            return Err(Error::Input(format!("{} is written for {own}, not {}", document.name(), self.ending)));
        }
        self.symmetric &= document.symmetric;
        let mut places = HashMap::new();
        for (place, definition) in document.definitions.iter().enumerate() {
            if places.insert(definition.name.clone(), place).is_some() {
                return Err(document
                    .source
                    .error(definition.span.start, format!("`{}` is defined twice", definition.name)));
            }
        }
        self.files.push(Arc::new(File {
            source: document.source.clone(),
            definitions: document.definitions.clone(),
            places,
        }));
        Ok(self)
    }

    /// The ending.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The symmetries under which positions are taken to be alike: the ending's, unless a file declares none.
    pub fn group(&self) -> &'static [Symmetry] {
        if self.symmetric { self.ending.group() } else { Symmetry::NONE }
    }

    /// The version and the headings of a file that is written for it.
    pub(crate) fn heading(&self) -> String {
        super::heading(Some(&self.ending)) + if self.symmetric { "" } else { "symmetry none\n" }
    }

    /// About how many bytes a set of its positions takes.
    pub(crate) fn set_bytes(&self) -> f64 {
        Space::set_bytes(&self.ending) * (self.ending.group().len() / self.group().len()) as f64
    }

    /// The same definitions for another ending.
    pub(crate) fn moved_to(&self, ending: &Ending) -> Result<Scope> {
        let mut scope = Scope::new(ending)?;
        scope.files.splice(1.., self.files[1..].iter().cloned());
        Ok(scope)
    }

    /// How many of the files a formula sees: up to its own, or all if it stands in none.
    pub(crate) fn view(&self, formula: &Formula) -> usize {
        let own = self.files.iter().position(|file| Arc::ptr_eq(&file.source, &formula.source));
        own.map_or(self.files.len(), |file| file + 1)
    }

    /// The definition that a name means to the first `view` files.
    pub(crate) fn find(&self, name: &str, view: usize) -> Option<(Address, &Definition)> {
        let mut files = self.files[..view.min(self.files.len())].iter().enumerate().rev();
        files.find_map(|(file, own)| own.places.get(name).map(|&place| ((file, place), &own.definitions[place])))
    }

    /// The definitions that are not hidden, in order.
    pub(crate) fn visible(&self) -> impl Iterator<Item = (Address, &Definition)> {
        let all = self.files.iter().enumerate().flat_map(|(file, own)| {
            own.definitions.iter().enumerate().map(move |(place, definition)| ((file, place), definition))
        });
        all.filter(|(address, definition)| {
            self.find(&definition.name, usize::MAX).is_some_and(|found| found.0 == *address)
        })
    }

    /// The size of some formulas together: one for each use of a feature or definition, each listed square
    /// or rectangle, and each byte of a constant beyond the first. Each definition's body counts once.
    pub fn size<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> usize {
        self.survey(formulas).0
    }

    /// The statements that define what some formulas use, so that a file can stand alone.
    pub fn definitions_for<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> String {
        self.statements_for(formulas).concat()
    }

    pub(crate) fn statements_for<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> Vec<String> {
        let statement = |(file, place): Address| {
            let file = &self.files[file];
            format!("{}\n", &file.source.text[file.definitions[place].span.clone()])
        };
        self.survey(formulas).1.into_iter().map(statement).collect()
    }

    fn survey<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> (usize, BTreeSet<Address>) {
        let mut survey = Survey { scope: self, view: 0, locals: vec![], used: BTreeSet::new(), waiting: vec![] };
        let mut size = 0;
        for formula in formulas {
            survey.view = self.view(formula);
            size += survey.size(&formula.expr);
        }
        while let Some((file, place)) = survey.waiting.pop() {
            let definition = &self.files[file].definitions[place];
            (survey.view, survey.locals) = (file + 1, definition.parameters.clone());
            size += survey.size(&definition.body.expr);
        }
        (size, survey.used)
    }
}

struct Survey<'a> {
    scope: &'a Scope,
    view: usize,
    locals: Vec<String>,
    used: BTreeSet<Address>,
    waiting: Vec<Address>,
}

impl Survey<'_> {
    fn size(&mut self, expr: &Expr) -> usize {
        match &expr.form {
            Form::Number(number) => number.max(&1).ilog(256) as usize,
            Form::Rectangle(..) => 1,
            Form::Not(inner) | Form::Negative(inner) => self.size(inner),
            Form::Set(parts) => parts.iter().map(|part| self.size(part)).sum(),
            Form::Cases(cases, ..) => cases.iter().map(|case| self.size(&case.0)).sum(),
            Form::If(parts) => parts.iter().map(|part| self.size(part)).sum(),
            Form::Chain(first, rest) | Form::Comparison(first, rest) => {
                self.size(first) + rest.iter().map(|(_, part)| self.size(part)).sum::<usize>()
            }
            Form::Over(_, variable, parts) => {
                let domain = self.size(&parts[0]);
                self.locals.push(variable.clone());
                let body = self.size(&parts[1]);
                self.locals.pop();
                domain + body
            }
            Form::Use(name, arguments) => {
                let local = self.locals.contains(name);
                let defined = self.scope.find(name, self.view).filter(|_| !local).map(|found| found.0);
                self.waiting.extend(defined.filter(|&address| self.used.insert(address)));
                let operator = defined.is_none() && ["min", "max", "abs", "true", "false"].contains(&name.as_str());
                let own = usize::from(!local && !operator);
                // Men that a feature is applied to are part of that one use.
                own + arguments
                    .iter()
                    .map(|part| if own == 1 && self.names_men(part) { 0 } else { self.size(part) })
                    .sum::<usize>()
            }
        }
    }

    fn names_men(&self, expr: &Expr) -> bool {
        matches!(&expr.form, Form::Use(name, arguments) if arguments.is_empty()
            && self.scope.find(name, self.view).is_none()
            && crate::concept::men_named(&self.scope.ending, name).is_some())
    }
}
