//! Checks saved rules against the oracle, on every class.

use endlore_solver::{Colour, Move, Node, Position};
use rayon::prelude::*;

use super::OPTIMAL;
use crate::{
    Context, Document, Error, Formula, Result,
    concept::{Kind, Listed},
    dataset::{MoveRows, Population},
    lore::{Estimate, RuleList},
    moves::Oracle,
};

/// The rules that are compiled together, so that a tree of any size stays within the language's limits.
const RULES_AT_ONCE: usize = 200;

/// A class that the rules get wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Miss {
    /// Its position.
    pub position: Position,
    /// The move, if the rules are about moves.
    pub played: Option<Move>,
    /// What the rules say.
    pub said: String,
    /// What is so.
    pub truth: String,
}

/// How one `rules` or `estimate` statement fares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// The classes, or their moves.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// Its size.
    pub size: usize,
    /// Whether it reads nothing of the table.
    pub oracle_free: bool,
    /// The first errors.
    pub misses: Vec<Miss>,
}

#[derive(Clone, Copy)]
enum Statement<'a> {
    Rules(&'a RuleList),
    Sum(&'a Estimate),
}

/// Checks each statement of a file on the context's board, listing up to so many errors.
pub fn check(context: &Context, document: &Document, listed: usize) -> Result<Vec<Checked>> {
    let statements: Vec<Statement> =
        document.rule_lists.iter().map(Statement::Rules).chain(document.estimates.iter().map(Statement::Sum)).collect();
    if statements.is_empty() {
        return Err(Error::Input(format!("{} has no `rules` and no `estimate` to check", document.name())));
    }
    statements.into_iter().map(|statement| check_one(context, document, statement, listed)).collect()
}

fn check_one(context: &Context, document: &Document, statement: Statement, listed: usize) -> Result<Checked> {
    let (target, turn, formulas) = match statement {
        Statement::Sum(estimate) => (&estimate.target, estimate.turn, vec![estimate.sum.clone()]),
        Statement::Rules(list) => {
            // Each part gives one more than the place in it of the first rule that holds, or 0.
            let part = |rules: &[(Formula, String)]| {
                let rules = rules
                    .iter()
                    .zip(1..)
                    .map(|(rule, place): (_, usize)| (rule.0.clone(), place.to_string()))
                    .collect();
                RuleList { target: String::new(), turn: None, rules, otherwise: None }.cases(
                    &document.source,
                    0..0,
                    |place| place.parse().unwrap_or(0),
                )
            };
            (&list.target, list.turn, list.rules.chunks(RULES_AT_ONCE).map(part).collect())
        }
    };
    let truth = match &**target {
        "result" | OPTIMAL => "win - loss",
        "depth_band" => "depth",
        other => other,
    };
    let truth = Formula::parse(&format!("the target of {}", document.name()), truth)?;
    let mut checked = Checked {
        target: target.clone(),
        turn,
        rows: 0,
        errors: 0,
        size: context.scope().size(&formulas),
        oracle_free: true,
        misses: vec![],
    };
    let labels = (target == OPTIMAL)
        .then(|| MoveRows::new(context, Oracle::new(context, context.scoring())?, &[]))
        .transpose()?;
    for turn in Colour::BOTH.into_iter().filter(|&side| turn.is_none_or(|turn| turn == side)) {
        context.report(&format!("checking {target} with {turn} to move"));
        let prepare = |formula| {
            if labels.is_some() {
                context.for_moves(turn, [(formula, Some(Kind::Number))])
            } else {
                context.for_positions(turn, [(formula, Some(Kind::Number))])
            }
        };
        let (parts, truths) = (
            formulas.iter().map(prepare).collect::<Result<Vec<Listed>>>()?,
            context.for_positions(turn, [(&truth, None)])?,
        );
        checked.oracle_free &= parts.iter().all(|part| part.program.is_oracle_free());
        let name = |value: i16| match &**target {
            "result" => ["loss", "draw", "win"][(value + 1) as usize].into(),
            "depth" | "depth_band" if value < 0 => "draw".into(),
            _ if labels.is_some() || truths.program.outputs[0].kind == Kind::Condition => (value != 0).to_string(),
            _ => value.to_string(),
        };
        let population = Population::new(context, Some(turn), document.start.as_ref())?;
        let row = |row: usize| {
            let nodes: Vec<Node> = context.nodes(population.set(0), row, turn).collect();
            let (places, truths, values): (Vec<_>, Vec<i16>, Vec<_>) = match &labels {
                None => (
                    nodes.iter().map(|&node| (node, None)).collect(),
                    truths.nodes(&nodes).remove(0),
                    parts.iter().map(|part| part.nodes(&nodes).remove(0)).collect(),
                ),
                Some(labels) => {
                    let mut moves = labels.of(&nodes, true)?;
                    moves.drop_conversions();
                    let made =
                        || moves.owners.iter().zip(&moves.plies).map(|(&owner, &ply)| (nodes[owner as usize], ply));
                    let truths = labels.are_optimal(&moves).into_iter().map(i16::from).collect();
                    (
                        made().map(|(node, ply)| (node, Some(ply.played))).collect(),
                        truths,
                        parts.iter().map(|part| part.moves(made()).remove(0)).collect(),
                    )
                }
            };
            let (mut rows, mut errors, mut misses) = (0, 0, Vec::new());
            for (place, (&(node, played), &truth)) in places.iter().zip(&truths).enumerate() {
                let said = match statement {
                    Statement::Sum(_) if truth < 0 && target == "depth" => continue,
                    Statement::Rules(_) if truth < 0 && target == "depth_band" => continue,
                    Statement::Sum(estimate) => {
                        (f64::from(values[0][place]) / estimate.divisor as f64 + 0.5).floor().to_string()
                    }
                    Statement::Rules(list) => {
                        let first = values
                            .iter()
                            .enumerate()
                            .find(|(_, own)| own[place] > 0)
                            .map(|(part, own)| part * RULES_AT_ONCE + own[place] as usize - 1);
                        first
                            .map(|rule| &list.rules[rule].1)
                            .or(list.otherwise.as_ref())
                            .map_or("nothing".into(), String::clone)
                    }
                };
                let band =
                    said.split_once(" to ").and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
                rows += 1;
                if !band
                    .map_or_else(|| said == name(truth), |band: std::ops::RangeInclusive<i16>| band.contains(&truth))
                {
                    errors += 1;
                    misses.extend((misses.len() < listed).then_some((node, played, said, truth)));
                }
            }
            Ok((rows, errors, misses))
        };
        for (rows, errors, misses) in
            (0..context.space().diagram_rows()).into_par_iter().map(row).collect::<Result<Vec<_>>>()?
        {
            (checked.rows, checked.errors) = (checked.rows + rows, checked.errors + errors);
            for (node, played, said, truth) in misses.into_iter().take(listed - checked.misses.len()) {
                checked.misses.push(Miss { position: context.web().position(node)?, played, said, truth: name(truth) });
            }
        }
    }
    Ok(checked)
}
