//! A task on the rows of a file, which may be ours or another program's.

use endlore_solver::{Colour, excerpt, require_memory};
use rayon::prelude::*;

use super::{Places, Task, leak};
use crate::{
    Error, Result, Scope,
    dataset::{Cells, Column, Dataset, NULL},
    rules::{Labels, target::Verdict},
};

/// The columns of our datasets that only identify or weigh a row. They are features only if they are asked for.
const BOOKKEEPING: [&str; 6] = ["weight", "fen", "split", "move", "move_from", "move_to"];

impl Task {
    /// The rows of a file. With no features named, every column that can be one is.
    pub fn on_dataset(
        dataset: &Dataset,
        target: &str,
        turn: Option<Colour>,
        features: Option<&[&str]>,
    ) -> Result<Task> {
        let mut names: Vec<&str> = features.map_or_else(|| dataset.names().collect(), <[&str]>::to_vec);
        require_memory(|| "holding the dataset".into(), dataset.rows() as f64 * (names.len() + 40) as f64)?;
        let labels = labels(dataset, target, turn, &names)?;

        let are_named = features.is_some();
        names.retain(|name| *name != target && (are_named || !BOOKKEEPING.contains(name)));
        let reader = Reader { dataset, labels: &labels, are_named };
        let readings: Vec<Reading> = names.into_par_iter().map(|name| reader.read(name)).collect::<Result<_>>()?;
        let mut columns = Vec::new();
        let mut notices = Vec::new();
        for reading in readings {
            match reading {
                Reading::Features(features) => columns.extend(features),
                Reading::LeftOut(notice) => notices.push(notice),
            }
        }

        let mut scope = None;
        if let Some(lore) = &dataset.lore
            && let Some(ending) = &lore.ending
        {
            scope = Some(Scope::new(ending)?.with(lore)?);
        }
        Ok(Task { columns, labels, places: Places::Lines, turn, condition: None, invented: vec![], scope, notices })
    }
}

/// The target's answers, in the rows that have the side to move and all the features.
fn labels(dataset: &Dataset, target: &str, turn: Option<Colour>, features: &[&str]) -> Result<Labels> {
    let Some(answers) = dataset.cells(target)? else {
        return Err(Error::Input(format!("the column `{target}` holds neither numbers, conditions nor text")));
    };
    let mut is_chosen = match turn {
        Some(turn) => rows_with_turn(dataset, turn)?,
        None => vec![true; answers.numbers.len()],
    };
    // In our datasets of moves, a capture or a promotion has no features after it.
    if dataset.lore.is_some()
        && let Some(name) = dataset.names().find(|name| name.ends_with("_after") && features.contains(name))
        && let Some(afterwards) = dataset.cells(name)?
    {
        for (is_chosen, &cell) in is_chosen.iter_mut().zip(&afterwards.numbers) {
            *is_chosen &= cell != NULL;
        }
    }
    let key = |row: usize| is_chosen[row].then(|| answers.numbers[row]);
    Labels::new(target, answers.numbers.len(), key, |cell| verdict(target, &answers, cell))
}

/// For each row, whether its `turn` names a side.
fn rows_with_turn(dataset: &Dataset, turn: Colour) -> Result<Vec<bool>> {
    if let Some(turns) = dataset.cells("turn")?
        && let Some(wanted) = turns.code_of(turn.name())
    {
        return Ok(turns.numbers.iter().map(|&code| code == wanted).collect());
    }
    Ok(vec![false; dataset.rows()])
}

/// What a cell of the target's column says.
fn verdict(target: &str, answers: &Cells, cell: i64) -> Verdict {
    match &answers.words {
        // A drawn position has no depth.
        _ if cell == NULL && target.ends_with("depth") => Verdict::DRAW,
        _ if cell == NULL => Verdict::Word("null".into()),
        Some(words) => Verdict::parse(&words[cell as usize]),
        None if answers.places > 0 => Verdict::parse(&(cell as f64 / 10f64.powi(answers.places as i32)).to_string()),
        None => Verdict::Number(cell),
    }
}

/// What comes of one of a file's columns.
enum Reading {
    Features(Vec<Column>),
    /// The notice that says why it gives none.
    LeftOut(String),
}

struct Reader<'a> {
    dataset: &'a Dataset,
    labels: &'a Labels,
    /// Whether the user named the features, which are then taken even if they look like mistakes.
    are_named: bool,
}

impl Reader<'_> {
    fn read(&self, name: &str) -> Result<Reading> {
        let Reader { dataset, labels, are_named } = *self;
        let target = &labels.target;
        let left_out = |reason: &str| Ok(Reading::LeftOut(format!("left out `{name}`, which {reason}")));
        if dataset.reads_oracle(target) && dataset.reads_oracle(name) {
            return Ok(Reading::LeftOut(leak(name, target)));
        }
        let Some(cells) = dataset.cells(name)? else { return left_out("holds neither numbers, conditions nor text") };
        if !are_named && dataset.lore.is_none() && labels.follows_from(&cells.numbers) {
            return Ok(Reading::LeftOut(leak(name, target) + "; --features keeps it"));
        }
        if !are_named && let Some((row, word)) = cells.stray_word() {
            let word = excerpt(word);
            return left_out(&format!(
                "holds numbers but has `{word}` in row {}; --features takes it as text",
                row + 1
            ));
        }
        let features = dataset.features(name, &cells, |row| labels.has(row));
        if features.is_empty() {
            return left_out("has gaps or over 100 different texts");
        }
        Ok(Reading::Features(features))
    }
}
