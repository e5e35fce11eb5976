//! The named conditions and the features that a search may put in its goals.

use endlore_solver::{Colour, Field, Set, Space, Step, Value};

use super::vocabulary::{Condition, Vocabulary};
use crate::{
    Context, Formula, Result,
    concept::{Kind, MAX_GUARD, Program},
    lore::{Extreme, Priority},
    strategy::{Distances, NamedCondition, is_book_condition, is_plain_feature},
};

/// One feature of a measure: its place among the [`Terms::counts`], and which end is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Digit {
    pub count: usize,
    pub extreme: Extreme,
}

/// A feature that a measure may use.
pub(super) struct Count {
    formula: Formula,
    /// Its values with Black to move, less the least.
    values: Field<u16>,
    /// The number of values that it might take.
    base: u16,
    /// The end that goes with shorter wins.
    pub better: Extreme,
}

/// All that goals are made from.
pub(super) struct Terms<'a> {
    pub vocabulary: Vocabulary<'a>,
    /// Empty in an ending that is too large for measures.
    pub counts: Vec<Count>,
    /// The positions that pass the guard, with Black to move, less any that no play from a win can lead to.
    pub safe: Set,
    /// The positions that White wins with the move, and those that Black loses with it. They guide the search alone.
    pub won: Set,
    pub lost: Set,
}

impl<'a> Terms<'a> {
    /// Takes those of some features that are plain, the tactical conditions of every man, and a start's conditions.
    pub fn new(
        context: &'a Context,
        features: &[Formula],
        given: &[NamedCondition],
        has_measures: bool,
    ) -> Result<Self> {
        let scope = context.scope();
        let mut safe = context.select(Colour::Black, &Formula::call("safe", [Formula::number(MAX_GUARD.into())]))?;
        let mut formulas: Vec<Formula> = given.iter().map(|condition| condition.formula.clone()).collect();
        for piece in &context.ending().men()[2..] {
            let man = Formula::name(&piece.symbol().to_string());
            formulas.extend(["pinned", "forks", "skewered"].map(|name| Formula::call(name, [man.clone()])));
            formulas.extend(piece.is_pawn().then(|| Formula::call("in_square", [man])));
        }
        formulas.extend_from_slice(features);

        let mut won = Set::new(context.space());
        let mut lost = Set::new(context.space());
        Distances::visiting(context, Colour::White, None, u32::MAX, |turn, _, frontier| {
            frontier.toggle(if turn == Colour::White { &mut won } else { &mut lost });
        })?;

        // Only a large ending needs this. In a smaller one, reviews find what White never heads for.
        if !has_measures && !context.ending().men().iter().any(|man| man.is_pawn()) {
            safe.keep(&reachable(context.space(), &won));
        }

        let mut conditions: Vec<Condition> = Vec::new();
        let mut counts = Vec::new();
        for (place, formula) in formulas.iter().enumerate() {
            if formulas[..place].contains(formula) || !is_plain_feature(scope, formula) {
                continue;
            }
            let Ok(program) = Program::compile(scope, Colour::Black, [(formula, None)]) else { continue };
            let output = program.outputs[0];
            if output.kind == Kind::Condition && is_book_condition(scope, formula) {
                let mut holds = context.select(Colour::Black, formula)?;
                holds.keep(&safe);
                let is_new = conditions.iter().all(|known| known.holds != holds);
                if is_new && !holds.is_empty() && holds != safe {
                    conditions.push(Condition { formula: formula.clone(), holds });
                }
            }
            if output.kind != Kind::Square && output.low < output.high && has_measures {
                counts.extend(Count::new(context, formula, output.high.abs_diff(output.low) + 1, &safe)?);
            }
        }
        Ok(Terms { vocabulary: Vocabulary::new(context.space(), conditions), counts, safe, won, lost })
    }

    /// The number of values that a measure might take.
    pub fn span(&self, digits: &[Digit]) -> usize {
        digits.iter().map(|digit| usize::from(self.counts[digit.count].base)).product()
    }

    /// A measure's values, if it has any feature.
    pub fn values(&self, digits: &[Digit]) -> Option<Field<u16>> {
        let mut values = None;
        for digit in digits {
            let Count { values: feature, base, .. } = &self.counts[digit.count];
            let is_least = digit.extreme == Extreme::Least;
            values.get_or_insert_with(|| Field::new(self.vocabulary.space)).combine(feature, |number: u16, value| {
                number.wrapping_mul(*base).wrapping_add(if is_least { value } else { (base - 1).wrapping_sub(value) })
            });
        }
        values
    }

    pub fn priorities(&self, digits: &[Digit]) -> Vec<Priority> {
        let priority =
            |digit: &Digit| Priority { extreme: digit.extreme, feature: self.counts[digit.count].formula.clone() };
        digits.iter().map(priority).collect()
    }

    /// Those of a measure's features that it has.
    pub fn digits(&self, priorities: &[Priority]) -> Vec<Digit> {
        let digit = |priority: &Priority| {
            let count = self.counts.iter().position(|count| count.formula == priority.feature)?;
            Some(Digit { count, extreme: priority.extreme })
        };
        priorities.iter().filter_map(digit).collect()
    }
}

/// The positions with Black to move that play could lead to from some with White to move. A goal need not shut out the
/// others. There must be no pawn, since only pieces move the same way backwards.
fn reachable(space: &Space, starts: &Set) -> Set {
    let after = |side: Colour, positions: &Set| {
        let mut after = Step::new(space, side).back(positions);
        after.keep(space.legal(!side));
        after
    };
    let mut reached = after(Colour::White, starts);
    loop {
        let further = after(Colour::White, &after(Colour::Black, &reached)).without(&reached);
        if further.is_empty() {
            return reached;
        }
        reached.add(&further);
    }
}

impl Count {
    /// None if it is the same throughout a sample of the safe wins.
    fn new(context: &Context, formula: &Formula, base: u16, safe: &Set) -> Result<Option<Count>> {
        let (values, _) = context.measure(Colour::Black, formula)?;
        let table = context.values(0, endlore_solver::Metric::Dtc.into(), Colour::Black)?;
        let stride = 1 + context.scope().set_bytes() as usize / 20_000;
        let mut pairs = Vec::new();
        for (cell, lane) in safe.members().step_by(stride) {
            let index = cell * context.space().board().squares() + lane;
            if let Some(depth) = Value(table[index]).depth() {
                pairs.push([f64::from(values[index]), f64::from(depth)]);
            }
        }
        if pairs.iter().all(|pair| pair[0] == pairs[0][0]) {
            return Ok(None);
        }
        let mean_depth = pairs.iter().map(|[_, depth]| depth).sum::<f64>() / pairs.len() as f64;
        let covariance: f64 = pairs.iter().map(|[value, depth]| value * (depth - mean_depth)).sum();
        let better = if covariance > 0.0 { Extreme::Least } else { Extreme::Greatest };
        Ok(Some(Count { formula: formula.clone(), values, base, better }))
    }
}
