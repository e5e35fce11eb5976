//! The definitions that an ending's formulas may use.

use std::{collections::HashMap, sync::Arc};

use endlore_solver::{Ending, Space, Symmetry};

use super::{Definition, Document, Formula, Source, Supplied, general::general_features};
use crate::{Error, Result};

/// The shipped concept files. Each applies to the ending and board that it names.
const LIBRARY: &[(&str, &str)] = shipped![
    "concepts": "kbbkn", "kbnk", "kbpk", "kpk", "kpkp", "kppkp", "kqkp", "kqkr", "kqpkq", "krbkr", "krk", "krkb", "krkn",
    "krkp", "krpkr", "krpkr-maxims"
];

/// The names in which targets and claims are stated. A file that changed their meaning could make anything true.
const RESERVED: [&str; 10] =
    ["win", "draw", "loss", "depth", "cursed", "only_move", "zugzwang", "lost_within", "won_within", "white_to_move"];

/// An ending and the files that define names for it: the general features, the shipped concepts, and
/// then the user's own. A file sees its own names and those before it; a later name hides an earlier.
///
/// ```
/// use endlore_mining::{Document, Formula, Scope};
///
/// let file = Document::parse("example", "ending KRvK\ndefine cornered = corner(k) <= 1")?;
/// let scope = Scope::new(file.ending.as_ref().unwrap())?.with(&file)?;
/// let goal = Formula::name("cornered");
/// assert_eq!(scope.definitions_for([&goal]), "define cornered = corner(k) <= 1\n");
/// assert_eq!(scope.size([&goal]), 2);
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scope {
    ending: Ending,
    files: Vec<Arc<File>>,
    supplied: Vec<Arc<Supplied>>,
    symmetric: bool,
}

#[derive(Debug)]
struct File {
    source: Arc<Source>,
    definitions: Vec<Definition>,
    /// Each name's place among the definitions.
    places: HashMap<String, usize>,
}

/// A definition's file and its place there.
pub(crate) type Address = (usize, usize);

impl Scope {
    /// The general features and the shipped concepts of an ending.
    pub fn new(ending: &Ending) -> Result<Scope> {
        let bare = Scope { ending: ending.clone(), files: vec![], supplied: vec![], symmetric: true };
        let mut scope = bare.with(&Document::parse("the general features", &general_features(ending))?)?;
        for (name, text) in LIBRARY {
            let document = Document::parse(&format!("{name}.lore"), text)?;
            let Some(intended) = &document.ending else { continue };
            if intended.men() == ending.men() && intended.board() == ending.board() {
                scope = scope.with(&document)?;
            }
        }
        Ok(scope)
    }

    /// Adds a file's definitions.
    pub fn with(mut self, document: &Document) -> Result<Scope> {
        if let Some(intended) = &document.ending
            && intended.men() != self.ending.men()
        {
            return Err(Error::Input(format!("{} is written for {intended}, not {}", document.name(), self.ending)));
        }
        for definition in &document.definitions {
            if self.is_reserved(definition) {
                let message = format!("`{}` belongs to the oracle, and cannot be defined again", definition.name);
                return Err(document.source.error(definition.span.start, message));
            }
        }
        self.symmetric &= document.symmetric;
        self.files.push(Arc::new(File::new(document)?));
        Ok(self)
    }

    /// Whether a definition would change one of the oracle's names. Learned files repeat `lost_within` as it is.
    fn is_reserved(&self, definition: &Definition) -> bool {
        let are_general_features = self.files.is_empty();
        let is_repeated = self.find(&definition.name, 1).is_some_and(|(_, general)| general == definition);
        RESERVED.contains(&definition.name.as_str()) && !are_general_features && !is_repeated
    }

    /// Whether no file declares `symmetry none`.
    pub(super) fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// Adds a name whose values a program supplies. A definition with that name hides it.
    pub fn supplied_with(mut self, feature: Supplied) -> Scope {
        self.supplied.push(Arc::new(feature));
        self
    }

    /// The names whose values are supplied, in the order that they were added.
    pub(crate) fn supplied(&self) -> &[Arc<Supplied>] {
        &self.supplied
    }

    /// The ending that the names are about.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The symmetries under which positions are taken to be alike: the ending's, unless a file declares none.
    pub fn group(&self) -> &'static [Symmetry] {
        if self.symmetric { self.ending.group() } else { Symmetry::NONE }
    }

    /// The version and the headings of a file that is written for it.
    pub(crate) fn heading(&self) -> String {
        self.heading_for([])
    }

    /// The same, with a version that can say some formulas too.
    pub(crate) fn heading_for<'a>(&self, formulas: impl IntoIterator<Item = &'a Formula>) -> String {
        let definitions = self.files.iter().flat_map(|file| &file.definitions);
        let defined = definitions.map(|definition| definition.body.expr.version());
        let version = defined.chain(formulas.into_iter().map(|formula| formula.expr.version())).max();
        super::print::heading_of_version(version.unwrap_or(super::VERSION), Some(&self.ending))
            + if self.symmetric { "" } else { "symmetry none\n" }
    }

    /// About how many bytes a set of its positions takes.
    pub(crate) fn set_bytes(&self) -> f64 {
        Space::set_bytes(&self.ending) * (self.ending.group().len() / self.group().len()) as f64
    }

    /// The same definitions for another ending, which has general features of its own.
    pub(crate) fn moved_to(&self, ending: &Ending) -> Result<Scope> {
        let mut scope = Scope::new(ending)?;
        scope.files.splice(1.., self.files[1..].iter().cloned());
        Ok(scope)
    }

    /// How many of the files a formula sees: up to its own, or all if it stands in none.
    pub(crate) fn view(&self, formula: &Formula) -> usize {
        let home = self.files.iter().position(|file| Arc::ptr_eq(&file.source, &formula.source));
        home.map_or(self.files.len(), |file| file + 1)
    }

    /// The definition that a name means to the first `view` files.
    pub(crate) fn find(&self, name: &str, view: usize) -> Option<(Address, &Definition)> {
        for (number, file) in self.files.iter().enumerate().take(view).rev() {
            if let Some(&place) = file.places.get(name) {
                return Some(((number, place), &file.definitions[place]));
            }
        }
        None
    }

    /// The definitions that are not hidden, in order.
    pub(crate) fn visible(&self) -> impl Iterator<Item = (Address, &Definition)> {
        let mut visible = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            let later_files = &self.files[number + 1..];
            for (place, definition) in file.definitions.iter().enumerate() {
                if !later_files.iter().any(|later| later.places.contains_key(&definition.name)) {
                    visible.push(((number, place), definition));
                }
            }
        }
        visible.into_iter()
    }

    pub(super) fn definition(&self, (file, place): Address) -> &Definition {
        &self.files[file].definitions[place]
    }
}

impl File {
    fn new(document: &Document) -> Result<File> {
        let mut places = HashMap::new();
        for (place, Definition { name, span, .. }) in document.definitions.iter().enumerate() {
            if places.insert(name.clone(), place).is_some() {
                return Err(document.source.error(span.start, format!("`{name}` is defined twice")));
            }
        }
        Ok(File { source: document.source.clone(), definitions: document.definitions.clone(), places })
    }
}
