//! Checks saved rules against the oracle, on every class.

use endlore_solver::{Colour, Move, Node, Outcome, Position};
use rayon::prelude::*;

use super::{
    sum::rounded,
    target::{Target, Verdict},
};
use crate::{
    Context, Document, Error, Formula, Result,
    concept::{Kind, Listed, Program},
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
    /// The condition that chose the positions, if not all were checked.
    pub start: Option<Formula>,
    /// Whether that condition reads the table.
    pub start_reads_oracle: bool,
    /// Whether the rows are moves.
    pub of_moves: bool,
    /// The first errors.
    pub misses: Vec<Miss>,
}

/// Checks each statement of a file on the context's board, listing up to so many errors.
pub fn check(context: &Context, document: &Document, listed: usize) -> Result<Vec<Checked>> {
    if document.rule_lists.is_empty() && document.estimates.is_empty() {
        return Err(Error::Input(format!("{} has no `rules` and no `estimate` to check", document.name())));
    }
    let lists = document.rule_lists.iter().map(|list| Statement::of_rules(list, document));
    let sums = document.estimates.iter().map(|estimate| Statement::of_sum(estimate, document));
    lists.chain(sums).map(|statement| statement.check(context, document, listed)).collect()
}

/// A `rules` or `estimate` statement, as numbers to evaluate and a way to read a verdict from them.
struct Statement<'a> {
    target: Target<'a>,
    turn: Option<Colour>,
    /// Whether it has a verdict for each move rather than for each position.
    of_moves: bool,
    formulas: Vec<Formula>,
    reading: Reading,
}

enum Reading {
    /// Each formula stands for a run of rules, and counts from 1 to the first of them that holds, or gives 0.
    Rules { verdicts: Vec<Verdict>, otherwise: Verdict },
    /// The one formula is divided and rounded.
    Sum { divisor: i64 },
}

impl<'a> Statement<'a> {
    fn of_rules(list: &'a RuleList, document: &Document) -> Self {
        let first_that_holds = |rules: &[(Formula, String)]| {
            Formula::first_that_holds(rules.iter().map(|(condition, _)| condition), &document.source)
        };
        let formulas = list.rules.chunks(RULES_AT_ONCE).map(first_that_holds).collect();
        let reading = Reading::Rules {
            verdicts: list.rules.iter().map(|(_, verdict)| Verdict::parse(verdict)).collect(),
            otherwise: Verdict::parse(list.otherwise.as_deref().unwrap_or("nothing")),
        };
        let target = Target::parse(&list.target);
        let of_moves = document.each_move || target == Target::Optimal;
        Statement { target, turn: list.turn, of_moves, formulas, reading }
    }

    fn of_sum(estimate: &'a Estimate, document: &Document) -> Self {
        Statement {
            target: Target::parse(&estimate.target),
            turn: estimate.turn,
            of_moves: document.each_move || estimate.target == super::OPTIMAL,
            formulas: vec![estimate.sum.clone()],
            reading: Reading::Sum { divisor: estimate.divisor },
        }
    }

    fn check(&self, context: &Context, document: &Document, listed: usize) -> Result<Checked> {
        let truth = self.truth(document)?;
        self.refuse_circle(context, document, &truth)?;
        let start = Program::compile(context.scope(), Colour::White, document.start.iter().map(|start| (start, None)))?;
        let mut checked = Checked {
            target: self.target.name().to_owned(),
            turn: self.turn,
            rows: 0,
            errors: 0,
            size: context.scope().size(&self.formulas),
            oracle_free: true,
            start: document.start.clone(),
            start_reads_oracle: !start.is_oracle_free(),
            of_moves: self.of_moves,
            misses: vec![],
        };
        let mut move_rows = None;
        if self.of_moves {
            move_rows = Some(MoveRows::new(context, Oracle::new(context, context.scoring())?, &[])?);
        }
        for turn in Colour::BOTH.into_iter().filter(|&side| self.turn.is_none_or(|turn| turn == side)) {
            context.report(&format!("checking {} with {turn} to move", checked.target));
            let side = Side {
                statement: self,
                formulas: self.compile(context, turn)?,
                truth: context.for_positions(turn, [(&truth, None)])?,
                move_rows: move_rows.as_ref(),
                listed,
            };
            checked.oracle_free &= side.formulas.iter().all(|formula| formula.program.is_oracle_free());

            let population = Population::new(context, Some(turn), document.start.as_ref())?;
            let check_row = |row| side.tally(&Vec::from_iter(context.nodes(population.set(0), row, turn)));
            let tallies = (0..context.space().diagram_rows()).into_par_iter().map(check_row);
            for tally in tallies.collect::<Result<Vec<Tally>>>()? {
                checked.add(tally, context, listed)?;
            }
        }
        Ok(checked)
    }

    /// Fails if the target is defined by these very rules, which would then be checked against themselves.
    fn refuse_circle(&self, context: &Context, document: &Document, truth: &Formula) -> Result<()> {
        for definition in context.scope().dependencies([truth]) {
            let is_own = document.definitions.contains(definition);
            let list = definition.rule_list.filter(|_| is_own).and_then(|place| document.rule_lists.get(place));
            if list.is_some_and(|list| list.target == self.target.name()) {
                let name = &definition.name;
                return Err(Error::Input(format!(
                    "the rules named `{name}` are their own target; give them another name"
                )));
            }
        }
        Ok(())
    }

    /// The formula whose value is a position's true answer.
    fn truth(&self, document: &Document) -> Result<Formula> {
        let origin = format!("the target of {}", document.name());
        Ok(match self.target {
            Target::Result | Target::Optimal => (Formula::name("win") - Formula::name("loss")).with_origin(&origin),
            Target::Depth | Target::DepthBand => Formula::name("depth").with_origin(&origin),
            Target::Concept(text) => Formula::parse(&origin, text)?,
        })
    }

    fn compile<'c>(&self, context: &'c Context, turn: Colour) -> Result<Vec<Listed<'c>>> {
        let compile = |formula| {
            let typed = [(formula, Some(Kind::Number))];
            if self.of_moves { context.for_moves(turn, typed) } else { context.for_positions(turn, typed) }
        };
        self.formulas.iter().map(compile).collect()
    }

    /// What it says of a row, given each formula's values.
    fn verdict(&self, values: &[Vec<i16>], row: usize) -> Verdict {
        match &self.reading {
            Reading::Sum { divisor } => Verdict::Number(rounded(values[0][row].into(), *divisor)),
            Reading::Rules { verdicts, otherwise } => match values.iter().position(|run| run[row] > 0) {
                Some(run) => verdicts[run * RULES_AT_ONCE + values[run][row] as usize - 1].clone(),
                None => otherwise.clone(),
            },
        }
    }

    /// Whether it says nothing of drawn positions, which have no band and no number to estimate.
    fn skips_draws(&self) -> bool {
        match self.reading {
            Reading::Rules { .. } => self.target == Target::DepthBand,
            Reading::Sum { .. } => self.target == Target::Depth,
        }
    }
}

/// A statement that is compiled for one side to move.
struct Side<'a> {
    statement: &'a Statement<'a>,
    formulas: Vec<Listed<'a>>,
    truth: Listed<'a>,
    /// What labels the moves, if the statement is about those.
    move_rows: Option<&'a MoveRows<'a>>,
    /// The most errors to list.
    listed: usize,
}

/// Some positions or moves, evaluated.
struct Evaluated {
    places: Vec<(Node, Option<Move>)>,
    truths: Vec<i16>,
    /// By formula.
    values: Vec<Vec<i16>>,
}

/// How a statement fares on some rows.
#[derive(Default)]
struct Tally {
    rows: u64,
    errors: u64,
    first_errors: Vec<Mistake>,
}

struct Mistake {
    node: Node,
    played: Option<Move>,
    said: Verdict,
    truth: Verdict,
}

impl Side<'_> {
    fn tally(&self, nodes: &[Node]) -> Result<Tally> {
        let Evaluated { places, truths, values } = self.evaluate(nodes)?;
        let mut tally = Tally::default();
        for (row, (&(node, played), &value)) in places.iter().zip(&truths).enumerate() {
            if value < 0 && self.statement.skips_draws() {
                continue;
            }
            let said = self.statement.verdict(&values, row);
            let truth = self.true_verdict(value);
            let is_right = match said {
                Verdict::Band { first, last } => (first..=last).contains(&value.into()),
                _ => said == truth,
            };
            tally.rows += 1;
            if !is_right {
                tally.errors += 1;
                if tally.first_errors.len() < self.listed {
                    tally.first_errors.push(Mistake { node, played, said, truth });
                }
            }
        }
        Ok(tally)
    }

    fn evaluate(&self, nodes: &[Node]) -> Result<Evaluated> {
        let Some(move_rows) = self.move_rows else {
            return Ok(Evaluated {
                places: nodes.iter().map(|&node| (node, None)).collect(),
                truths: self.truth.nodes(nodes).remove(0),
                values: self.formulas.iter().map(|formula| formula.nodes(nodes).remove(0)).collect(),
            });
        };
        let mut moves = move_rows.legal(nodes)?;
        moves.drop_conversions();
        let truths = match self.statement.target {
            Target::Optimal => moves.are_optimal().into_iter().map(i16::from).collect(),
            _ => self.truth.nodes(&Vec::from_iter(moves.made().map(|(node, _)| node))).remove(0),
        };
        Ok(Evaluated {
            places: moves.made().map(|(node, ply)| (node, Some(ply.played))).collect(),
            truths,
            values: self.formulas.iter().map(|formula| formula.moves(moves.made()).remove(0)).collect(),
        })
    }

    /// What a value of the target means.
    fn true_verdict(&self, value: i16) -> Verdict {
        match self.statement.target {
            Target::Result => Verdict::Outcome([Outcome::Loss, Outcome::Draw, Outcome::Win][(value + 1) as usize]),
            Target::Depth | Target::DepthBand if value < 0 => Verdict::DRAW,
            Target::Optimal => Verdict::Truth(value != 0),
            _ if self.truth.program.outputs[0].kind == Kind::Condition => Verdict::Truth(value != 0),
            _ => Verdict::Number(value.into()),
        }
    }
}

impl Checked {
    fn add(&mut self, tally: Tally, context: &Context, listed: usize) -> Result<()> {
        self.rows += tally.rows;
        self.errors += tally.errors;
        let room = listed - self.misses.len();
        for Mistake { node, played, said, truth } in tally.first_errors.into_iter().take(room) {
            let position = context.web().position(node)?;
            self.misses.push(Miss { position, played, said: said.to_string(), truth: truth.to_string() });
        }
        Ok(())
    }
}
