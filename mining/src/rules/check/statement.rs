//! A saved statement as something to evaluate.

use endlore_solver::Colour;

use crate::{
    Context, Document, Error, Formula, Result, Scope,
    concept::{Kind, Listed, Program},
    dataset::{MoveColumn, Omission},
    lore::{Estimate, RuleList},
    rules::{
        OPTIMAL,
        sum::rounded,
        target::{Target, Verdict, column_numbered, formula_after},
    },
};

/// The rules that are compiled together, so that a tree of any size stays within the language's limits.
const RULES_AT_ONCE: usize = 200;

/// A `rules` or `estimate` statement, as numbers to evaluate and a way to read a verdict from them.
pub(super) struct Statement<'a> {
    /// The column of a dataset of moves that is its target, if one is.
    pub move_column: Option<MoveColumn>,
    pub target: Target<'a>,
    pub turn: Option<Colour>,
    /// Whether it has a verdict for each move rather than for each position.
    pub of_moves: bool,
    pub formulas: Vec<Formula>,
    /// Whether it speaks only of the moves for which its column has a number.
    only_numbered: bool,
    reading: Reading,
}

enum Reading {
    /// Each formula stands for a run of rules, and counts from 1 to the first of them that holds, or gives 0.
    Rules { verdicts: Vec<Verdict>, otherwise: Verdict },
    /// The one formula is divided and rounded.
    Sum { divisor: i64 },
}

impl<'a> Statement<'a> {
    pub fn of_rules(list: &'a RuleList, document: &Document) -> Self {
        let first_that_holds = |rules: &[(Formula, String)]| {
            Formula::first_that_holds(rules.iter().map(|(condition, _)| condition), &document.source)
        };
        let formulas = list.rules.chunks(RULES_AT_ONCE).map(first_that_holds).collect();
        let reading = Reading::Rules {
            verdicts: list.rules.iter().map(|(_, verdict)| Verdict::parse(verdict)).collect(),
            otherwise: Verdict::parse(list.otherwise.as_deref().unwrap_or("nothing")),
        };
        let numbered =
            column_numbered(&list.target).filter(|&name| document.each_move && MoveColumn::named(name).is_some());
        let target = Target::parse(numbered.unwrap_or(&list.target));
        let of_moves = document.each_move || target == Target::Optimal;
        let move_column = MoveColumn::named(target.name()).filter(|_| document.each_move);
        Statement {
            move_column,
            target,
            turn: list.turn,
            of_moves,
            formulas,
            only_numbered: numbered.is_some(),
            reading,
        }
    }

    pub fn of_sum(estimate: &'a Estimate, document: &Document) -> Self {
        Statement {
            move_column: MoveColumn::named(&estimate.target).filter(|_| document.each_move),
            target: Target::parse(&estimate.target),
            turn: estimate.turn,
            of_moves: document.each_move || estimate.target == OPTIMAL,
            formulas: vec![estimate.sum.clone()],
            only_numbered: true,
            reading: Reading::Sum { divisor: estimate.divisor },
        }
    }

    /// Fails if the target is defined by these very rules, which would then be checked against themselves.
    pub fn refuse_circle(&self, context: &Context, document: &Document, truth: &Formula) -> Result<()> {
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
    pub fn truth(&self, scope: &Scope, document: &Document) -> Result<Formula> {
        let origin = format!("the target of {}", document.name());
        Ok(match self.target {
            // What is asked of a move is not worked out by a formula.
            _ if self.move_column.is_some() => Formula::truth(true),
            Target::Result | Target::Optimal => (Formula::name("win") - Formula::name("loss")).with_origin(&origin),
            Target::Depth | Target::DepthBand => Formula::name("depth").with_origin(&origin),
            Target::Concept(text) => Formula::parse(&origin, self.after(scope).unwrap_or(text))?,
        })
    }

    /// Whether the true answer is worked out for a move, rather than for the position that it is made in.
    pub fn asks_of_move(&self, scope: &Scope, truth: &Formula) -> Result<bool> {
        let is_about_move =
            || Program::compile_for_moves(scope, Colour::White, [(truth, None)]).map(|program| program.about_move);
        Ok(self.after(scope).is_some() || (self.of_moves && is_about_move()?))
    }

    fn after(&self, scope: &Scope) -> Option<&'a str> {
        formula_after(self.target.name(), scope).filter(|_| self.of_moves)
    }

    pub fn compile<'c>(&self, context: &'c Context, turn: Colour) -> Result<Vec<Listed<'c>>> {
        let compile = |formula| {
            let typed = [(formula, Some(Kind::Number))];
            if self.of_moves { context.for_moves(turn, typed) } else { context.for_positions(turn, typed) }
        };
        self.formulas.iter().map(compile).collect()
    }

    /// What it says of a row, given each formula's values.
    pub fn verdict(&self, values: &[Vec<i16>], row: usize) -> Verdict {
        match &self.reading {
            Reading::Sum { divisor } => Verdict::Number(rounded(values[0][row].into(), *divisor)),
            Reading::Rules { verdicts, otherwise } => match values.iter().position(|run| run[row] > 0) {
                Some(run) => verdicts[run * RULES_AT_ONCE + values[run][row] as usize - 1].clone(),
                None => otherwise.clone(),
            },
        }
    }

    /// The rows that it says nothing of, if any: those with no band, or no number to estimate.
    pub fn unnumbered(&self) -> Option<Omission> {
        match (&self.reading, self.target, self.move_column) {
            (Reading::Rules { .. }, Target::DepthBand, _) | (Reading::Sum { .. }, Target::Depth, _) => {
                Some(Omission::Draws)
            }
            (_, _, Some(MoveColumn::Depth | MoveColumn::DepthLost)) if self.only_numbered => Some(Omission::Unanswered),
            _ => None,
        }
    }

    /// All the rows that are not counted, besides those that fail its file's condition.
    pub fn omissions(&self) -> Vec<Omission> {
        self.of_moves.then_some(Omission::Conversions).into_iter().chain(self.unnumbered()).collect()
    }
}
