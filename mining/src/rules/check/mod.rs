//! Checks saved rules against the oracle, on every class.

mod side;
mod statement;

use endlore_solver::{Colour, Move, Position, Scoring};
use rayon::prelude::*;

use crate::{
    Context, Document, Error, Formula, Result, Scope,
    concept::{BUILTINS, Program},
    dataset::{MoveRows, Omission, Population},
    lore::{Definition, men_named},
    moves::Oracle,
};
use side::{Mistake, Side, Tally};
use statement::Statement;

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
    /// The weight of the rows. That of each is the number of positions in its class.
    pub weight: u64,
    /// The weight of those on which it is wrong.
    pub weighted_errors: u64,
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
    /// The metric and the rule of the table that it was checked against.
    pub scoring: Scoring,
    /// The rows that are not counted, besides those that fail the condition.
    pub omitted: Vec<Omission>,
    /// The names in its target that its own file defines otherwise than Endlore does.
    pub redefined: Vec<String>,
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
    lists.chain(sums).map(|statement| check_statement(&statement, context, document, listed)).collect()
}

fn check_statement(statement: &Statement, context: &Context, document: &Document, listed: usize) -> Result<Checked> {
    let truth = statement.truth(context.scope(), document)?;
    let asks_of_move = statement.asks_of_move(context.scope(), &truth)?;
    statement.refuse_circle(context, document, &truth)?;
    let start = Program::compile(context.scope(), Colour::White, document.start.iter().map(|start| (start, None)))?;
    let mut checked = Checked {
        target: statement.target.name().to_owned(),
        turn: statement.turn,
        rows: 0,
        errors: 0,
        weight: 0,
        weighted_errors: 0,
        size: context.scope().size(&statement.formulas),
        oracle_free: true,
        start: document.start.clone(),
        start_reads_oracle: !start.is_oracle_free(),
        of_moves: statement.of_moves,
        scoring: context.scoring(),
        omitted: statement.omissions(),
        redefined: redefined(context, document, &truth)?,
        misses: vec![],
    };
    let mut move_rows = None;
    if statement.of_moves {
        move_rows = Some(MoveRows::new(context, Oracle::new(context, context.scoring())?, &[])?);
    }
    for turn in Colour::BOTH.into_iter().filter(|&side| statement.turn.is_none_or(|turn| turn == side)) {
        context.report(&format!("checking {} with {turn} to move", checked.target));
        let side = Side {
            statement,
            formulas: statement.compile(context, turn)?,
            truth: match asks_of_move {
                true => context.for_moves(turn, [(&truth, None)])?,
                false => context.for_positions(turn, [(&truth, None)])?,
            },
            asks_of_move,
            space: context.space(),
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

/// The names in a target that have a meaning already, and get another from the file that is being checked.
fn redefined(context: &Context, document: &Document, truth: &Formula) -> Result<Vec<String>> {
    let usual = Scope::new(context.ending())?;
    let hides_another = |definition: &Definition| match usual.find(&definition.name, usize::MAX) {
        Some((_, shipped)) => shipped != definition,
        None => {
            BUILTINS.iter().any(|builtin| builtin.name() == definition.name)
                || men_named(context.ending(), &definition.name).is_some()
        }
    };
    let mut definitions = context.scope().dependencies([truth]);
    definitions.retain(|definition| document.definitions.contains(definition) && hides_another(definition));
    Ok(definitions.into_iter().map(|definition| definition.name.clone()).collect())
}

impl Checked {
    fn add(&mut self, tally: Tally, context: &Context, listed: usize) -> Result<()> {
        self.rows += tally.rows;
        self.errors += tally.errors;
        self.weight += tally.weight;
        self.weighted_errors += tally.weighted_errors;
        let room = listed - self.misses.len();
        for Mistake { node, played, said, truth } in tally.first_errors.into_iter().take(room) {
            let position = context.web().position(node)?;
            self.misses.push(Miss { position, played, said: said.to_string(), truth: truth.to_string() });
        }
        Ok(())
    }
}
