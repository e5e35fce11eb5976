//! What is to be learned from what: the rows, the features and the labels.

use endlore_solver::{Colour, Move, Node, Position, Value};
use rayon::prelude::*;

use super::{Assessment, Labels, Learner, Limit, OPTIMAL, RuleSet, assess, learner::Data, model::Cost};
use crate::{
    Context, Document, Error, Feature, Formula, Result, Scope,
    concept::{Kind, Program},
    dataset::{Column, Dataset, MOVE_COLUMNS, MoveRows, NULL, Population, Samples},
    lore,
    moves::Oracle,
};

/// What each row stands for.
pub(super) enum Places {
    Classes(Samples),
    Moves(Vec<(Node, Move)>),
    Lines,
}

/// Columns and labels, ready to learn from.
pub struct Task {
    pub(super) columns: Vec<Column>,
    pub(super) labels: Labels,
    pub(super) turn: Option<Colour>,
    pub(super) places: Places,
    /// The condition that chose its rows.
    pub(super) condition: Option<String>,
    /// The names of the columns that are given definitions of their own.
    pub(super) invented: Vec<String>,
    /// The names that the rules may use, if they are about an ending.
    pub scope: Option<Scope>,
    /// What was left out, and why.
    pub notices: Vec<String>,
}

fn leak(name: &str, target: &str) -> String {
    format!("left out `{name}`, which gives `{target}` away")
}

impl Task {
    /// Every class of an ending for which a condition holds. The target is `result`, `depth`, `depth_band`, or any
    /// number or condition; or `optimal`, whose rows are the moves that neither capture nor promote.
    pub fn on_ending(
        context: &Context,
        target: &str,
        turn: Option<Colour>,
        condition: Option<&Formula>,
        mut features: Vec<Feature>,
    ) -> Result<Task> {
        let (scope, mut notices) = (context.scope(), Vec::new());
        let of_oracle = match target {
            "result" | OPTIMAL => Some(Labels::result as fn(&[Value]) -> Result<Labels>),
            "depth" => Some(Labels::depth as _),
            "depth_band" => Some(Labels::depth_band as _),
            _ => None,
        };
        let concept = of_oracle.is_none().then(|| scope.feature("--target", target)).transpose()?;
        let oracle_free = |feature: &Feature| scope.is_oracle_free(feature);
        let asks_oracle = !concept.as_ref().map_or(Ok(false), oracle_free)?;
        for feature in std::mem::take(&mut features) {
            let same = concept.as_ref().is_some_and(|concept| concept.usage.text() == feature.usage.text());
            if same || (asks_oracle && !oracle_free(&feature)?) {
                notices.push(leak(&feature.name, target));
            } else {
                features.push(feature);
            }
        }
        if turn.is_none() {
            features.push(Feature {
                meaning: "White has the move".into(),
                ..Feature::expression("a feature", "white_to_move")?
            });
        }
        // An expression that has a name of its own is written as a definition.
        let is_invented = |feature: &&Feature| {
            lore::identifier(&feature.name) == feature.name
                && feature.name != feature.usage.text()
                && scope.find(&feature.name, usize::MAX).is_none()
                && scope.size([&feature.usage]) > 1
        };
        let invented: Vec<Feature> =
            features.iter().filter(|_| target != OPTIMAL).filter(is_invented).cloned().collect();
        let defined: String = invented
            .iter()
            .map(|own| format!("define {} {} =\n    {}\n", own.name, lore::quoted(&own.meaning), own.definition))
            .collect();
        let population = Population::new(context, turn, condition)?;
        let (mut columns, labels, places) = if target == OPTIMAL {
            on_moves(context, &population, &features)?
        } else {
            features.extend(concept.clone());
            let mut samples = Samples::gather(context, population, &features)?;
            let (mut columns, values, _) = (
                std::mem::take(&mut samples.columns),
                std::mem::take(&mut samples.values),
                std::mem::take(&mut samples.weights),
            );
            let labels = match concept.and_then(|_| columns.pop()) {
                Some(answers) => concept_labels(target, &answers)?,
                None => of_oracle.unwrap_or(Labels::result)(&values)?,
            };
            (columns, labels, Places::Classes(samples))
        };
        let invented: Vec<String> = invented.into_iter().map(|feature| feature.name).collect();
        columns.retain(|column| column.ranges.len() > 1);
        columns
            .iter_mut()
            .filter(|column| invented.contains(&column.name))
            .for_each(|column| column.usage = column.name.clone());
        let scope = Some(scope.clone().with(&Document::parse("the invented features", &defined)?)?);
        Ok(Task {
            columns,
            labels,
            turn,
            places,
            condition: condition.map(|own| own.text().into()),
            invented,
            scope,
            notices,
        })
    }

    /// The rows of a file. With no features named, every column that can be one is.
    pub fn on_dataset(
        dataset: &Dataset,
        target: &str,
        turn: Option<Colour>,
        features: Option<&[&str]>,
    ) -> Result<Task> {
        let names: Vec<&str> = features.map_or_else(|| dataset.names().collect(), <[&str]>::to_vec);
        endlore_solver::require_memory(
            || "holding the dataset".into(),
            dataset.rows() as f64 * (names.len() + 40) as f64,
        )?;
        let Some(answers) = dataset.cells(target)? else {
            return Err(Error::Input(format!("the column `{target}` holds neither numbers, conditions nor text")));
        };
        let turns = turn.map(|_| dataset.cells("turn")).transpose()?.flatten();
        let wanted = turns
            .as_ref()
            .and_then(|cells| cells.words.as_ref()?.iter().position(|word| Some(&**word) == turn.map(Colour::name)));
        // A capture or a promotion has no features after it.
        let afterwards =
            dataset.names().find(|name| dataset.lore.is_some() && name.ends_with("_after") && names.contains(name));
        let known = afterwards.map(|name| dataset.cells(name)).transpose()?.flatten();
        let chosen = |row: usize| {
            (turn.is_none() || turns.as_ref().is_some_and(|cells| Some(cells.numbers[row] as usize) == wanted))
                && known.as_ref().is_none_or(|cells| cells.numbers[row] != NULL)
        };
        let name = |key: i64| match &answers.words {
            _ if key == NULL => if target.ends_with("depth") { "draw" } else { "null" }.into(),
            Some(words) => words[key as usize].clone(),
            None if answers.places > 0 => (key as f64 / 10f64.powi(answers.places as i32)).to_string(),
            None => key.to_string(),
        };
        let labels = Labels::new(target, answers.numbers.len(), |row| chosen(row).then(|| answers.numbers[row]), name)?;
        drop(answers);
        let is_oracle = |name: &str| {
            let of_moves = MOVE_COLUMNS[3..].iter().any(|column| column.0 == name);
            of_moves
                || ["result", "depth", "cursed", "optimal_moves"].contains(&name)
                || dataset.reads_oracle(name) == Some(true)
        };
        let is_plain = |name: &str| {
            features.is_some() || !["weight", "fen", "split", "move", "move_from", "move_to"].contains(&name)
        };
        let read = |name: &str| {
            if is_oracle(target) && is_oracle(name) {
                return Ok(Err(leak(name, target)));
            }
            let Some(cells) = dataset.cells(name)? else {
                return Ok(Err(format!("left out `{name}`, which holds neither numbers, conditions nor text")));
            };
            if features.is_none() && dataset.lore.is_none() && labels.follows_from(&cells.numbers) {
                return Ok(Err(leak(name, target) + "; --features keeps it"));
            }
            if let Some((row, word)) = cells.stray_word().filter(|_| features.is_none()) {
                let (row, word) = (row + 1, endlore_solver::excerpt(word));
                return Ok(Err(format!(
                    "left out `{name}`, which holds numbers but has `{word}` in row {row}; --features takes it as text"
                )));
            }
            let found = dataset.features(name, &cells, |row| labels.has(row));
            Ok(if found.is_empty() {
                Err(format!("left out `{name}`, which has gaps or over 100 different texts"))
            } else {
                Ok(found)
            })
        };
        let (mut columns, mut notices) = (Vec::new(), Vec::new());
        for found in names
            .into_par_iter()
            .filter(|&name| name != target && is_plain(name))
            .map(read)
            .collect::<Result<Vec<_>>>()?
        {
            match found {
                Ok(found) => columns.extend(found),
                Err(notice) => notices.push(notice),
            }
        }
        let scope = match dataset.lore.as_ref().and_then(|lore| Some((lore, lore.ending.as_ref()?))) {
            Some((lore, ending)) => Some(Scope::new(ending)?.with(lore)?),
            None => None,
        };
        Ok(Task { columns, labels, turn, places: Places::Lines, condition: None, invented: vec![], scope, notices })
    }

    /// Learns a decision tree.
    pub fn learn(&self, limit: Limit) -> Result<RuleSet> {
        if self.labels.names.is_empty() {
            return Err(Error::Input("there are no rows to learn from".into()));
        }
        Ok(RuleSet::learn(&self.columns, &self.labels, self.turn, limit))
    }

    /// The possible answers.
    pub fn verdicts(&self) -> &[String] {
        &self.labels.names
    }

    /// Calls a function with the data that a learner sees.
    pub(super) fn with_data<T>(&self, learner: &Learner, work: impl FnOnce(Data) -> Result<T>) -> Result<T> {
        let parsed = self.columns.iter().filter(|_| self.scope.is_some());
        let usages = parsed.map(|column| Formula::parse("a feature", &column.usage)).collect::<Result<Vec<_>>>()?;
        let size = |uses: &[usize]| {
            self.scope.as_ref().map_or(uses.len(), |scope| scope.size(uses.iter().map(|&column| &usages[column])))
        };
        let body = |column| {
            let (one, two) = (size(&[column]), size(&[column, column]));
            Cost { each: (two - one).max(1), once: 2 * one - two }
        };
        let bodies = Vec::from_iter((0..self.columns.len()).map(body));
        let numbered = learner
            .predicts_numbers()
            .then(|| self.labels.numbers_only())
            .transpose()?
            .filter(|own| !own.names.is_empty());
        work(Data {
            columns: &self.columns,
            bodies: &bodies,
            labels: numbered.as_ref().unwrap_or(&self.labels),
            size: &size,
        })
    }

    /// Learns on all but a share of the rows, chosen by the learner's seed, and measures on that share.
    pub fn hold_out(&self, learner: &Learner, share: f64, report: &dyn Fn(&str)) -> Result<Assessment> {
        self.with_data(learner, |data| assess::held_out(learner, data, share, 1, report))
    }

    /// Holds out each of so many equal shares in turn.
    pub fn cross_validate(&self, learner: &Learner, folds: usize, report: &dyn Fn(&str)) -> Result<Assessment> {
        self.with_data(learner, |data| assess::held_out(learner, data, 1.0 / folds as f64, folds, report))
    }

    /// A row's position, and its move if rows are moves. A file's rows have none.
    pub fn place(&self, context: &Context, row: usize) -> Result<Option<(Position, Option<Move>)>> {
        Ok(match &self.places {
            Places::Classes(samples) => samples.position(context, row)?.map(|position| (position, None)),
            Places::Moves(moves) => Some((context.web().position(moves[row].0)?, Some(moves[row].1))),
            Places::Lines => None,
        })
    }
}

fn concept_labels(target: &str, Column { bins, ranges, is_condition, .. }: &Column) -> Result<Labels> {
    if ranges.iter().any(|range| range.0 != range.1) {
        return Err(Error::Input(format!("`{target}` has more than 256 values, the limit for a concept as a target")));
    }
    let name = |value: i64| if *is_condition { (value != 0).to_string() } else { value.to_string() };
    Labels::new(target, bins.len(), |row| Some(ranges[usize::from(bins[row])].0), name)
}

/// A row for each move that stays in the ending, with each feature after it, its change, and which man moves.
fn on_moves(context: &Context, population: &Population, features: &[Feature]) -> Result<(Vec<Column>, Labels, Places)> {
    let (scope, mut all) = (context.scope(), Vec::new());
    let men = std::collections::BTreeSet::from_iter(context.ending().men().iter().map(|piece| piece.symbol()));
    for man in men {
        all.push(Feature {
            meaning: format!("the move is made by {man}"),
            ..Feature::expression("a feature", &format!("moved({man})"))?
        });
    }
    for feature in features {
        let (program, usage) =
            (Program::compile_for_moves(scope, Colour::White, [(&feature.usage, None)])?, feature.usage.text());
        let (text, meaning) = match program.outputs[0].kind {
            Kind::Condition => (format!("before({usage})"), format!("before the move, {}", feature.meaning)),
            _ => (format!("{usage} - before({usage})"), format!("the change in {}", feature.meaning)),
        };
        all.push(feature.clone());
        all.extend(
            (!program.about_move)
                .then(|| Feature::expression("a feature", &text))
                .transpose()?
                .map(|own| Feature { meaning, ..own }),
        );
    }
    endlore_solver::require_memory(
        || "holding every move".into(),
        (population.classes() * 20 * (3 * all.len() + 120)) as f64,
    )?;
    let formulas: Vec<Formula> = all.iter().map(|feature| feature.usage.clone()).collect();
    let (rows, nodes) = (
        MoveRows::new(context, Oracle::new(context, context.scoring())?, &formulas)?,
        Vec::from_iter(population.nodes()),
    );
    let part = |nodes: &[Node]| {
        let mut moves = rows.of(nodes, true)?;
        moves.drop_conversions();
        let places = Vec::from_iter(
            moves.owners.iter().zip(&moves.plies).map(|(&owner, ply)| (nodes[owner as usize], ply.played)),
        );
        Ok((rows.features(&moves), rows.are_optimal(&moves), places))
    };
    let runs: Vec<&[Node]> =
        nodes.chunk_by(|one, other| one.turn == other.turn).flat_map(|side| side.chunks(4096)).collect();
    let parts = runs.into_par_iter().map(part).collect::<Result<Vec<_>>>()?;
    let program = Program::compile_for_moves(scope, Colour::White, formulas.iter().map(|formula| (formula, None)))?;
    let column = |(place, feature): (usize, &Feature)| {
        let mut column = Column::empty(
            &feature.name,
            feature.usage.text(),
            &feature.meaning,
            program.outputs[place].kind == Kind::Condition,
        );
        column.fill(&Vec::from_iter(parts.iter().flat_map(|part| part.0[place].iter().copied())));
        column
    };
    let columns = all.par_iter().enumerate().map(column).collect();
    let optimal: Vec<bool> = parts.iter().flat_map(|part| part.1.iter().copied()).collect();
    let labels = Labels::new(OPTIMAL, optimal.len(), |row| Some(optimal[row].into()), |key| (key != 0).to_string())?;
    Ok((columns, labels, Places::Moves(parts.into_iter().flat_map(|part| part.2).collect())))
}
