//! What is to be learned from what: the rows, the features and the labels.
//!
//! The rows are an ending's positions, or its moves, or the lines of a file, and each source has a file here.

mod dataset;
mod differences;
mod moves;
mod positions;
mod vocabulary;

use endlore_solver::{Colour, Move, Node, Position, require_memory};

use super::{
    Assessment, Budget, Labels, Learner, Limit, RuleSet,
    training::{Origin, Sizes, Training, Unbinned},
};
use crate::{
    Context, Error, Result, Scope,
    dataset::{Column, Omission, Samples},
    lore::Premises,
};

/// The nominal seconds of budget that inventing calls for: for each value, and at the least.
const INVENTING: f64 = 30e-9;
const LEAST_TO_INVENT: f64 = 1.0;

/// Columns and labels, ready to learn from.
///
/// ```
/// use endlore_mining::{Context, Scope, rules::{self, Family, Learner, Task}};
/// use endlore_solver::{Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let task = Task::on_ending(&context, "result", Some(Colour::Black), None, context.scope().features()?)?;
/// let learned = task.fit(&Learner::new(Family::Tree), &|_| {})?;
/// assert_eq!(learned.set.errors, 0);
///
/// // The file stands alone, and can be checked against the table.
/// let text = task.write(Some(&context), &learned, None, &[], &|position| position.to_string())?;
/// let checked = rules::check(&context, &endlore_mining::Document::parse("learned", &text)?, 0)?;
/// assert_eq!((checked[0].rows, checked[0].errors), (28_056, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Task {
    pub(super) columns: Vec<Column>,
    unbinned: Unbinned,
    labels: Labels,
    places: Places,
    pub(super) turn: Option<Colour>,
    /// The table that its rows are from, and the condition that chose them.
    pub(super) premises: Premises,
    /// The rows that it lacks besides.
    pub(super) omitted: Vec<Omission>,
    /// Where each column comes from.
    pub(super) origins: Vec<Origin>,
    /// The names that the rules may use, if they are about an ending.
    pub scope: Option<Scope>,
    /// What was left out, and why.
    pub notices: Vec<String>,
}

/// What a task has besides the features that it is given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extras {
    /// For an ending, each man's file and rank, which together tell any two positions apart.
    pub coordinates: bool,
    /// Invented features, if this budget and the memory allow for them.
    pub inventions: Option<Budget>,
    /// Invented features, whatever they cost.
    pub must_invent: bool,
    /// The column that says how much each row counts. An ending has `weight`: the positions in a row's class.
    pub weight: Option<String>,
    /// For an ending, the most classes to learn from. They are chosen uniformly, by the seed.
    pub sample: Option<usize>,
    /// The seed of the sample.
    pub seed: u64,
    /// Whether rules write out a feature that is one use of a built-in, which is smaller than defining its name.
    pub writes_out: bool,
}

impl Extras {
    /// Whether there is time and room to invent so many features for so many rows.
    fn allow_inventing(&self, rows: usize, features: usize) -> bool {
        let cells = rows as f64 * features as f64;
        let has_time = |budget: Budget| budget.for_rows(rows) >= LEAST_TO_INVENT.max(cells * INVENTING);
        // A list keeps about as much again.
        let has_room = || require_memory(|| "inventing features".into(), 3.0 * cells).is_ok();
        self.must_invent || (self.inventions.is_some_and(has_time) && has_room())
    }
}

/// What each row stands for.
enum Places {
    Classes(Samples),
    Moves(Vec<(Node, Move)>),
    Lines,
}

/// Rows that have been gathered from an ending.
struct Gathered {
    columns: Vec<Column>,
    labels: Labels,
    places: Places,
    /// Each row's weight, if that was asked for.
    weights: Option<Vec<f64>>,
}

/// The notice that a feature was left out since it would make the task trivial.
fn leak(name: &str, target: &str) -> String {
    format!("left out `{name}`, which gives `{target}` away")
}

impl Task {
    /// Learns a decision tree.
    pub fn learn(&self, limit: Limit) -> Result<RuleSet> {
        if self.labels.is_empty() {
            return Err(Error::Input("there are no rows to learn from".into()));
        }
        Ok(RuleSet::learn(&self.columns, &self.labels, self.turn, limit))
    }

    /// The possible answers.
    pub fn verdicts(&self) -> &[String] {
        &self.labels.names
    }

    /// Learns on all but a share of the rows, chosen by the learner's seed, and measures on that share.
    pub fn hold_out(&self, learner: &Learner, share: f64, report: &dyn Fn(&str)) -> Result<Assessment> {
        self.with_training(learner, |training| Assessment::held_out(learner, training, share, 1, report))
    }

    /// Holds out each of so many equal shares in turn.
    pub fn cross_validate(&self, learner: &Learner, folds: usize, report: &dyn Fn(&str)) -> Result<Assessment> {
        let share = 1.0 / folds as f64;
        self.with_training(learner, |training| Assessment::held_out(learner, training, share, folds, report))
    }

    /// A row's position, and its move if rows are moves. A file's rows have none.
    pub fn place(&self, context: &Context, row: usize) -> Result<Option<(Position, Option<Move>)>> {
        Ok(match &self.places {
            Places::Classes(samples) => samples.position(context, row)?.map(|position| (position, None)),
            Places::Moves(moves) => {
                let (node, played) = moves[row];
                Some((context.web().position(node)?, Some(played)))
            }
            Places::Lines => None,
        })
    }

    /// A row in words: its position and any move, or its number in a file.
    pub fn describe(&self, context: Option<&Context>, row: usize) -> Result<String> {
        let place = match context {
            Some(context) => self.place(context, row)?,
            None => None,
        };
        Ok(match place {
            Some((position, None)) => position.to_string(),
            Some((position, Some(played))) => {
                let board = position.board();
                format!("{}{} in {position}", board.name(played.from), board.name(played.to))
            }
            None => format!("row {}", row + 1),
        })
    }

    /// Calls a function with what a learner sees. One that predicts numbers sees only the rows that have one.
    pub(super) fn with_training<T>(&self, learner: &Learner, work: impl FnOnce(Training) -> Result<T>) -> Result<T> {
        let numbered = if learner.predicts_numbers() { Some(self.labels.numbers_only()?) } else { None };
        let labels = match &numbered {
            Some(numbered) if !numbered.is_empty() => numbered,
            _ => &self.labels,
        };
        let sizes = &Sizes::new(&self.columns, self.origins.clone(), self.scope.as_ref());
        work(Training { columns: &self.columns, labels, sizes, unbinned: &self.unbinned })
    }
}
