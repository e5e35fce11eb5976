//! How well rules do: those just learned, and saved ones checked against a table.

use serde::Serialize;

use crate::{
    Result,
    games::notation::san,
    mining::{
        Feature, Scope,
        dataset::Omission,
        rules::{Assessment, Checked, Learned, Miss, Picked},
    },
    solver::{Colour, Scoring},
};

/// The features that invention adds: the oracle-free concepts of a position, and compositions of the built-ins.
pub fn inventions(scope: &Scope) -> Result<Vec<Feature>> {
    Ok([scope.concepts_of_positions()?, scope.inventions()?].concat())
}

/// The size and accuracy of a learned model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelFigures {
    /// The rows that it was learned from.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// The number of its rules.
    pub rules: usize,
    /// Its size, with the definitions that it uses.
    pub size: usize,
    /// The errors of always giving the commonest answer.
    pub baseline_errors: u64,
    /// How it does on those rows.
    pub fit: Assessment,
    /// How its learner does on rows that it has not seen.
    pub held_out: Option<Assessment>,
    /// Smaller models, and then this one.
    pub curve: Vec<CurvePoint>,
    /// The names of the invented features that it uses.
    pub invented: Vec<String>,
    /// The condition that chose its positions, if it does not speak of all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The other rows that its figures do not count.
    pub omitted: Vec<Omission>,
    /// What was chosen, if that was left to the learner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picked: Option<Picked>,
}

/// What a model of some size gets wrong.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The model's size.
    pub size: usize,
    /// The rows on which it is wrong.
    pub errors: u64,
}

impl ModelFigures {
    /// Gathers a model's figures.
    pub fn new(learned: &Learned, held_out: Option<&Assessment>) -> ModelFigures {
        ModelFigures {
            rows: learned.set.rows,
            errors: learned.set.errors,
            rules: learned.set.rules.len(),
            size: learned.size,
            baseline_errors: learned.set.baseline_errors,
            fit: learned.assessment.clone(),
            held_out: held_out.cloned(),
            curve: learned.curve.iter().map(|&(size, errors)| CurvePoint { size, errors }).collect(),
            invented: learned.inventions.iter().map(|(name, ..)| name.clone()).collect(),
            start: learned.start.as_ref().map(|start| start.print()),
            omitted: learned.omitted.clone(),
            picked: learned.picked.clone(),
        }
    }
}

/// How one saved `rules` or `estimate` statement fares against the table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedRules {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// The symmetry classes, or their moves.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// The same with each row counted by its weight, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighted: Option<WeightedErrors>,
    /// Its size.
    pub size: usize,
    /// Whether it reads nothing of the table.
    pub oracle_free: bool,
    /// The condition that chose the positions, if not all were checked.
    pub start: Option<String>,
    /// Whether that condition reads the table.
    pub start_reads_oracle: bool,
    /// The rows that are not counted, besides those that fail the condition.
    pub omitted: Vec<Omission>,
    /// The names in its target that its own file defines otherwise than Endlore does.
    pub redefined: Vec<String>,
    /// Whether the rows are moves.
    pub of_moves: bool,
    /// The table's metric and rule.
    #[serde(flatten)]
    pub scoring: Scoring,
    /// The first errors.
    pub misses: Vec<WrongAnswer>,
}

/// A check's figures in positions, rather than in classes.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct WeightedErrors {
    /// The weight of the rows.
    pub weight: u64,
    /// That of those on which the rules are wrong.
    pub errors: u64,
}

/// A position that rules get wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WrongAnswer {
    /// The position.
    pub fen: String,
    /// The move, if the rules are about moves.
    pub san: Option<String>,
    /// What the rules say.
    pub said: String,
    /// What is so.
    pub truth: String,
}

impl CheckedRules {
    /// The figures of a check, with those by weight.
    pub fn weighted(checked: &Checked) -> CheckedRules {
        let weighted = Some(WeightedErrors { weight: checked.weight, errors: checked.weighted_errors });
        CheckedRules { weighted, ..CheckedRules::new(checked) }
    }

    /// The figures of a check.
    pub fn new(checked: &Checked) -> CheckedRules {
        CheckedRules {
            target: checked.target.clone(),
            turn: checked.turn,
            rows: checked.rows,
            errors: checked.errors,
            weighted: None,
            size: checked.size,
            oracle_free: checked.oracle_free,
            start: checked.start.as_ref().map(|start| start.print()),
            start_reads_oracle: checked.start_reads_oracle,
            of_moves: checked.of_moves,
            omitted: checked.omitted.clone(),
            redefined: checked.redefined.clone(),
            scoring: checked.scoring,
            misses: checked.misses.iter().map(WrongAnswer::from).collect(),
        }
    }
}

impl From<&Miss> for WrongAnswer {
    fn from(miss: &Miss) -> WrongAnswer {
        WrongAnswer {
            fen: miss.position.to_string(),
            san: miss.played.map(|played| san(&miss.position, played)),
            said: miss.said.clone(),
            truth: miss.truth.clone(),
        }
    }
}
