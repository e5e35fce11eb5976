//! A task on the rows of a file, which may be ours or another program's.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use endlore_solver::{Colour, require_memory};
use rayon::prelude::*;

use super::{Extras, Places, Task, differences::differences, leak};
use crate::{
    Error, Formula, Result, Scope,
    dataset::{Cells, Dataset, Features, NULL, Notation, Omission},
    lore::Premises,
    rules::{
        Labels, OPTIMAL,
        target::Verdict,
        training::{BYTES_A_COLUMN, Origin, Unbinned},
        weights::Weights,
    },
};

/// The columns of our datasets that only identify or weigh a row. They are features only if they are asked for.
const BOOKKEEPING: [&str; 6] = ["weight", "fen", "split", "move", "move_from", "move_to"];
/// The bytes a row that the labels and the columns in hand take while they are being read.
const WORKING_BYTES: usize = 40;

impl Task {
    /// The rows of a file. With no features named, every column that can be one is.
    pub fn on_dataset(
        dataset: &Dataset,
        target: &str,
        turn: Option<Colour>,
        features: Option<&[&str]>,
    ) -> Result<Task> {
        Task::on_dataset_with(dataset, target, turn, features, &Extras::default())
    }

    /// The same, with more features or with weights.
    pub fn on_dataset_with(
        dataset: &Dataset,
        target: &str,
        turn: Option<Colour>,
        features: Option<&[&str]>,
        extras: &Extras,
    ) -> Result<Task> {
        let target = dataset.column(target)?;
        let weight = extras.weight.as_ref().map(|name| dataset.column(name)).transpose()?;
        let mut names = feature_names(dataset, target, features)?;
        names.retain(|&name| features.is_some() || Some(name) != weight);
        require_room(dataset, names.len())?;
        let turn = if turn.is_some() { turn } else { only_turn(dataset)? };
        let mut notices = dataset.notices.clone();
        let mut omitted = dataset.omissions();
        let mut labels = labels(dataset, target, turn, &mut notices, &mut omitted)?;
        if let Some(name) = weight {
            labels.weigh(weights(dataset, name, &labels)?);
        }

        let usages = dataset.usages();
        let reader = Reader { dataset, labels: &labels, usages, are_named: features.is_some(), columns: 0.into() };
        let readings: Vec<Reading> = names.into_par_iter().map(|name| reader.read(name)).collect::<Result<_>>()?;
        let mut columns = Vec::new();
        let mut unbinned = Unbinned::new();
        for Reading { features, notices: more } in readings {
            unbinned.extend(features.numbers.map(|numbers| (columns.len(), numbers)));
            columns.extend(features.columns);
            notices.extend(more);
        }

        let mut origins = vec![Origin::Given; columns.len()];
        // Our own files have the features that their maker chose, in many units.
        if dataset.lore.is_none() && extras.allow_inventing(dataset.rows(), columns.len().min(16).pow(2)) {
            columns.extend(differences(&columns));
            origins.resize(columns.len(), Origin::Invented);
        }

        let mut scope = None;
        let mut premises = Premises::default();
        if let Some(lore) = &dataset.lore
            && let Some(ending) = &lore.ending
        {
            scope = Some(Scope::new(ending)?.with(lore)?);
            let each_move = dataset.has_moves() && target != OPTIMAL;
            premises = Premises { scoring: dataset.scoring(), each_move, start: lore.start.clone() };
        }
        let places = Places::Lines;
        Ok(Task { columns, unbinned, labels, places, turn, premises, omitted, origins, scope, notices })
    }
}

/// The columns to learn from. Ties go to the first, so another program's are sorted, and their order decides nothing.
fn feature_names<'a>(dataset: &'a Dataset, target: &str, named: Option<&[&str]>) -> Result<Vec<&'a str>> {
    let mut names: Vec<&str> = match named {
        Some(named) => named.iter().map(|name| dataset.column(name)).collect::<Result<_>>()?,
        None if dataset.is_ours() => dataset.names().filter(|name| !BOOKKEEPING.contains(name)).collect(),
        None => {
            let mut names: Vec<&str> = dataset.names().collect();
            names.sort_by_key(|name| (name.trim_end_matches(char::is_numeric), name.len(), *name));
            names
        }
    };
    names.retain(|&name| name != target);
    Ok(names)
}

/// Fails unless so many columns of features fit in memory beside a dataset.
fn require_room(dataset: &Dataset, columns: usize) -> Result<()> {
    let cells = dataset.rows() as f64 * (columns + WORKING_BYTES) as f64;
    let bytes = dataset.bytes() + cells + (columns * BYTES_A_COLUMN) as f64;
    Ok(require_memory(|| "holding the dataset".into(), bytes)?)
}

/// The side to move in a dataset of ours, if it is the same in every row.
fn only_turn(dataset: &Dataset) -> Result<Option<Colour>> {
    if dataset.lore.is_none() || dataset.column("turn").is_err() {
        return Ok(None);
    }
    let Some(turns) = dataset.cells(dataset.column("turn")?)? else { return Ok(None) };
    let sides: Vec<Colour> = Colour::BOTH.into_iter().filter(|side| turns.key_of(side.name()).is_some()).collect();
    Ok(if let [side] = sides[..] { Some(side) } else { None })
}

/// The target's answers, in the rows that have one, and have the side to move and all the features.
fn labels(
    dataset: &Dataset,
    target: &str,
    turn: Option<Colour>,
    notices: &mut Vec<String>,
    omitted: &mut Vec<Omission>,
) -> Result<Labels> {
    let Some(answers) = dataset.cells(target)? else {
        return Err(Error::Input(format!("the column `{target}` holds neither numbers, conditions nor text")));
    };
    notices.extend(answers.doubt.as_ref().map(|doubt| format!("`{target}` {doubt}")));
    let mut is_chosen = match turn {
        Some(turn) => rows_with_turn(dataset, turn)?,
        None => vec![true; answers.keys.len()],
    };
    // In our datasets of moves, a capture or a promotion has no features after it.
    if let Some(name) = dataset.feature_of_move()
        && let Some(afterwards) = dataset.cells(name)?
    {
        leave_out_gaps(&mut is_chosen, &afterwards);
        omitted.push(Omission::Conversions);
    }
    // In ours a gap is an answer: a drawn position has no depth.
    if !dataset.is_ours() {
        let unanswered = leave_out_gaps(&mut is_chosen, &answers);
        omitted.extend((unanswered > 0).then_some(Omission::Unanswered));
        match unanswered {
            0 => {}
            1 => notices.push(format!("left out 1 row, which has no `{target}`")),
            rows => notices.push(format!("left out {rows} rows, which have no `{target}`")),
        }
    }
    let key = |row: usize| is_chosen[row].then(|| answers.keys[row]);
    Labels::new(target, answers.keys.len(), key, |key| verdict(target, &answers, key))
}

/// The weights in a column. A row with no answer needs none.
fn weights(dataset: &Dataset, name: &str, labels: &Labels) -> Result<Weights> {
    let cells = dataset.cells(name)?.filter(|cells| cells.words.is_none() && cells.notation != Notation::Time);
    let cells =
        cells.ok_or_else(|| Error::Input(format!("the column `{name}` holds no numbers to weigh the rows by")))?;
    if let Some(row) = labels.rows().find(|&row| cells.keys[row] == NULL) {
        return Err(Error::Input(format!("row {} has no number in `{name}` to weigh it by", row + 1)));
    }
    let weight = |(row, &key): (usize, &i64)| if labels.has(row) { cells.notation.number(key) } else { 0.0 };
    Weights::new(&Vec::from_iter(cells.keys.iter().enumerate().map(weight)))
}

/// Drops the chosen rows in which a column has a gap, and counts them.
fn leave_out_gaps(is_chosen: &mut [bool], cells: &Cells) -> usize {
    let mut dropped = 0;
    for (is_chosen, &key) in is_chosen.iter_mut().zip(&cells.keys) {
        if *is_chosen && key == NULL {
            *is_chosen = false;
            dropped += 1;
        }
    }
    dropped
}

/// For each row, whether its `turn` names a side.
fn rows_with_turn(dataset: &Dataset, turn: Colour) -> Result<Vec<bool>> {
    if let Some(turns) = dataset.cells(dataset.column("turn")?)?
        && let Some(wanted) = turns.key_of(turn.name())
    {
        return Ok(turns.keys.iter().map(|&key| key == wanted).collect());
    }
    Ok(vec![false; dataset.rows()])
}

/// What a cell of the target's column says.
fn verdict(target: &str, answers: &Cells, key: i64) -> Verdict {
    match key {
        NULL if target.ends_with("depth") => Verdict::DRAW,
        NULL => Verdict::missing(),
        _ if answers.words.is_none() && answers.notation == Notation::Whole => Verdict::Number(key),
        _ => Verdict::parse(&answers.text(key)),
    }
}

/// What comes of one of a file's columns.
struct Reading {
    features: Features,
    /// What was assumed, or why it gives no features.
    notices: Vec<String>,
}

struct Reader<'a> {
    dataset: &'a Dataset,
    labels: &'a Labels,
    usages: HashMap<&'a str, Formula>,
    /// Whether the user named the features, which are then taken even if they look like mistakes.
    are_named: bool,
    /// The columns of features that have been made so far.
    columns: AtomicUsize,
}

impl Reader<'_> {
    fn read(&self, name: &str) -> Result<Reading> {
        let Reader { dataset, labels, are_named, .. } = *self;
        let target = &labels.target;
        let nothing = |notice: String| Ok(Reading { features: Features::default(), notices: vec![notice] });
        let left_out = |reason: &str| nothing(format!("left out `{name}`, which {reason}"));
        if dataset.reads_oracle(target) && dataset.reads_oracle(name) {
            return nothing(leak(name, target));
        }
        let Some(mut cells) = dataset.cells(name)? else {
            return left_out("holds neither numbers, conditions nor text");
        };
        if !are_named && dataset.is_index(name) && are_distinct(&cells.keys) {
            return left_out("only numbers or names the rows; --features keeps it");
        }
        if !are_named && dataset.lore.is_none() && labels.follows_from(&cells.keys) {
            return nothing(leak(name, target) + "; --features keeps it");
        }

        let doubt = cells.doubt.take();
        let is_text = cells.words.as_ref().is_some_and(|words| words.len() > 2);
        let class = |row| labels.has(row).then(|| labels.class(row));
        let features = dataset.features(name, &self.usages[name], cells, class);
        if features.columns.is_empty() {
            return left_out(if is_text { "has a different text in every row" } else { "has gaps" });
        }
        let made = features.columns.len();
        require_room(dataset, self.columns.fetch_add(made, Ordering::Relaxed) + made)?;
        let notices = doubt.iter().chain(&features.remark).map(|remark| format!("`{name}` {remark}")).collect();
        Ok(Reading { features, notices })
    }
}

fn are_distinct(keys: &[i64]) -> bool {
    let mut sorted = keys.to_vec();
    sorted.sort_unstable();
    sorted.is_sorted_by(|lesser, greater| lesser < greater)
}
