//! What a `.lore` file says, before any ending gives it meaning.

use std::{ops::Range, path::Path, sync::Arc};

use endlore_solver::{Colour, Ending, Metric};

use super::{Estimate, Formula, RuleList, Source, print, read};
use crate::{
    Result,
    text::{self, Encoding},
};

/// The most bytes in a `.lore` file.
const LARGEST_FILE: u64 = 16 << 20;

/// A whole `.lore` file. Two are equal if they make the same statements, whatever their layout and comments.
///
/// ```
/// use endlore_mining::Document;
///
/// let document = Document::parse("example", "horizon 3  goal (edge(k) = 0)  # drive him to the edge")?;
/// assert_eq!(document.horizon, Some(3));
/// assert_eq!(document.print(), "lore 1\nhorizon 3\ngoal edge(k) == 0\n");
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    /// The version of the language that it declares.
    pub(crate) version: i64,
    pub(crate) definitions: Vec<Definition>,
    /// The ending that it is written for, with its board and men.
    pub ending: Option<Ending>,
    /// Its strategy's horizon.
    pub horizon: Option<u32>,
    /// Its strategy's goals, best first.
    pub goals: Vec<Goal>,
    /// Its lists of rules.
    pub rule_lists: Vec<RuleList>,
    /// Its weighted sums.
    pub estimates: Vec<Estimate>,
    /// Whether mirror images are alike to it, as they are unless it says `symmetry none`.
    pub symmetric: bool,
    /// The side that its strategy plays.
    pub side: Colour,
    /// The positions that its strategy is to be proved from, or that its rules speak of, if not all.
    pub start: Option<Formula>,
    /// What its rules' depths count to, if it says.
    pub metric: Option<Metric>,
    /// Whether its rules are for results under the 50-move rule.
    pub rule50: bool,
    /// Whether its rules were learned from a row for each move, whatever their target.
    pub each_move: bool,
    /// The statements that pick a move, in their order.
    pub(crate) clauses: Vec<Clause>,
}

impl Document {
    /// Reads `.lore` text. `name` stands for it in errors.
    pub fn parse(name: &str, text: &str) -> Result<Document> {
        read::document(Source::shared(name, text))
    }

    /// Reads a `.lore` file.
    pub fn read(path: &Path) -> Result<Document> {
        Document::read_as(path, None, |_| {})
    }

    /// The same, in an encoding if the file is not UTF-8. So one option can serve old games and a strategy that this
    /// program wrote. If none is given and one has to be guessed, `guessed` is told which.
    pub fn read_as(path: &Path, encoding: Option<Encoding>, guessed: impl FnOnce(Encoding)) -> Result<Document> {
        let decoded = text::read_utf8_or(path, LARGEST_FILE, encoding)?;
        if let Some(guess) = decoded.guess {
            guessed(guess);
        }
        Document::parse(&path.display().to_string(), &text::composed(&decoded.text))
    }

    /// The name that stands for it in errors.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its statements as they now stand, with the usual layout, the fewest brackets and no comments.
    pub fn print(&self) -> String {
        print::document(self)
    }

    /// What a file says before its first statement is read.
    pub(super) fn empty(source: Arc<Source>) -> Document {
        Document {
            source,
            version: super::VERSION,
            definitions: vec![],
            ending: None,
            horizon: None,
            goals: vec![],
            rule_lists: vec![],
            estimates: vec![],
            symmetric: true,
            side: Colour::White,
            start: None,
            metric: None,
            rule50: false,
            each_move: false,
            clauses: vec![],
        }
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Document) -> bool {
        self.definitions == other.definitions
            && self.ending == other.ending
            && self.horizon == other.horizon
            && self.goals == other.goals
            && self.rule_lists == other.rule_lists
            && self.estimates == other.estimates
            && self.symmetric == other.symmetric
            && self.side == other.side
            && self.start == other.start
            && self.metric == other.metric
            && self.rule50 == other.rule50
            && self.each_move == other.each_move
            && self.clauses == other.clauses
    }
}

/// A name that `define`, `feature` or `rules ... as` gives to a formula.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub meaning: Option<String>,
    /// Whether it is one of the default columns of a dataset.
    pub is_feature: bool,
    pub body: Formula,
    /// If it names a list of rules, that list's place among the document's.
    pub rule_list: Option<usize>,
    /// The whole statement in its source.
    pub span: Range<usize>,
}

impl Definition {
    /// The whole statement as it was written.
    pub fn text(&self) -> &str {
        &self.body.source.text[self.span.clone()]
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        self.name == other.name
            && self.parameters == other.parameters
            && self.meaning == other.meaning
            && self.is_feature == other.is_feature
            && self.body == other.body
    }
}

/// A goal of a lexical strategy.
///
/// ```
/// use endlore_mining::lore::{Formula, Goal};
///
/// let mut goal = Goal::new(Formula::name("opposition"));
/// goal.measure = Some(Formula::call("room", [Formula::name("k")]));
/// assert_eq!(goal.statement(), "goal opposition\n    minimise room(k)\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Goal {
    /// Its name for people.
    pub label: Option<String>,
    /// The positions that reach it.
    pub condition: Formula,
    /// What to drive down among them.
    pub measure: Option<Formula>,
    /// What must hold on the way.
    pub holding: Option<Formula>,
}

impl Goal {
    /// A goal that is only a condition.
    pub fn new(condition: Formula) -> Goal {
        Goal { label: None, condition, measure: None, holding: None }
    }

    /// Its `goal` statement, with each formula as it was written.
    pub fn statement(&self) -> String {
        print::goal(self)
    }
}

/// The end of the game that a preference asks for. Mate will always do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wish {
    /// Any conversion that succeeds.
    Any,
    Mate,
    Capture,
    Promotion,
    /// A conversion into the ending of this name.
    Ending(Formula),
}

/// One of the statements that pick a move.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clause {
    /// A wish, and the most moves in which to force it.
    Prefer(Wish, Option<u32>),
    /// Where the first goal stands. The goals act together.
    Goals,
    /// The stages, best first.
    Stages(Vec<Goal>),
    /// With `within`, the goal is to be forced; without, it is a condition on the move.
    Advice { when: Option<Formula>, goal: Goal, within: Option<u32> },
    /// Moves to keep away from.
    Avoid(Goal),
    /// An alpha-beta search.
    Search { plies: u32, evaluation: Option<Formula> },
    /// The table's best move, in so many positions of a hundred.
    Oracle { metric: Metric, skill: u32, seed: u64 },
}
