//! The named conditions and the features that a search may put in its goals.

use endlore_solver::{Colour, Field, Set, Space, Step, Value};

use super::{
    chain::Link,
    region::region,
    vocabulary::{Condition, Vocabulary},
};
use crate::{
    Context, Formula, Result,
    concept::{Kind, MAX_GUARD, Program},
    lore::{Extreme, Priority},
    strategy::{Confines, Distances, NamedCondition, PlainGoal, Role, is_book_condition, is_plain_feature},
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
    /// Its values with the other side to move, less the least.
    values: Field<u16>,
    /// The number of values that it might take.
    base: u16,
    /// The end that goes with shorter wins, or for a defender with draws.
    pub better: Extreme,
}

/// All that goals are made from.
pub(super) struct Terms<'a> {
    pub vocabulary: Vocabulary<'a>,
    /// Empty in an ending that is too large for measures.
    pub counts: Vec<Count>,
    /// The side that the goals are for.
    pub side: Colour,
    /// The positions that pass its guard, with the other side to move, less any that its play cannot lead to.
    pub safe: Set,
    /// The positions that the side wins with the move, and those that the other loses with it. For a defender a draw
    /// counts as a win. They guide the search alone.
    pub won: Set,
    pub lost: Set,
    /// Those of the wins that it starts from, if not all.
    pub starts: Option<Set>,
}

impl<'a> Terms<'a> {
    /// Takes those of some features that are plain, the tactical conditions of every man, and a start's conditions.
    pub fn new(
        context: &'a Context,
        features: &[Formula],
        given: &[NamedCondition],
        has_measures: bool,
        role: &Role,
    ) -> Result<Self> {
        let scope = context.scope();
        let side = role.side;
        let mut safe = Set::clone(&*context.safe_for(side, MAX_GUARD, !side)?);
        let mut starts = role.start.as_ref().map(|start| context.select(side, start)).transpose()?;
        let region = starts.as_ref().map(|starts| region(context.space(), starts));
        let [won, lost] = results(context, side, region.as_ref())?;
        if let Some((starts, region)) = starts.as_mut().zip(region) {
            starts.keep(&won);
            safe.keep(&region);
        }
        let mut formulas: Vec<Formula> = given.iter().map(|condition| condition.formula.clone()).collect();
        for piece in &context.ending().men()[2..] {
            let man = Formula::name(&piece.symbol().to_string());
            formulas.extend(["pinned", "forks", "skewered"].map(|name| Formula::call(name, [man.clone()])));
            formulas.extend(piece.is_pawn().then(|| Formula::call("in_square", [man])));
        }
        formulas.extend_from_slice(features);

        // Only a large ending needs this. In a smaller one, reviews find what White never heads for.
        if side == Colour::White && !has_measures && !context.ending().men().iter().any(|man| man.is_pawn()) {
            safe.keep(&reachable(context.space(), &won));
        }

        let mut conditions: Vec<Condition> = Vec::new();
        let mut counts = Vec::new();
        for (place, formula) in formulas.iter().enumerate() {
            if formulas[..place].contains(formula) || !is_plain_feature(scope, formula) {
                continue;
            }
            let Ok(program) = Program::compile(scope, !side, [(formula, None)]) else { continue };
            let output = program.outputs[0];
            if output.kind == Kind::Condition && is_book_condition(scope, formula) {
                let mut holds = context.select(!side, formula)?;
                holds.keep(&safe);
                let is_new = conditions.iter().all(|known| known.holds != holds);
                if is_new && !holds.is_empty() && holds != safe {
                    conditions.push(Condition { formula: formula.clone(), holds });
                }
            }
            if output.kind != Kind::Square && output.low < output.high && has_measures {
                counts.extend(Count::new(context, side, formula, output.high.abs_diff(output.low) + 1, &safe)?);
            }
        }
        let vocabulary = Vocabulary::new(context.space(), !side, conditions);
        Ok(Terms { vocabulary, counts, side, safe, won, lost, starts })
    }

    /// The positions that the goals must serve.
    pub fn duties(&self) -> &Set {
        self.starts.as_ref().unwrap_or(&self.won)
    }

    /// The ways that keep the win, however long, counted at the starts.
    pub fn confines(&self) -> Confines<'_> {
        Confines { allowed: Some(&self.won), limit: u32::MAX, starts: self.starts.as_ref() }
    }

    /// The positions of some goals together.
    pub fn positions(&self, links: &[Link]) -> Set {
        let mut positions = Set::new(self.vocabulary.space);
        for link in links {
            positions.add(&link.positions(self));
        }
        positions
    }

    /// The shortest guard that leaves some goals as they are, wherever play can lead.
    pub fn least_guard(&self, context: &Context, links: &[Link]) -> Result<u32> {
        let space = context.space();
        let guarded = context.safe_for(self.side, MAX_GUARD, !self.side)?;
        let mut unguarded = space.legal(!self.side).without(&guarded);
        if let Some(starts) = &self.starts {
            unguarded.keep(&region(space, starts));
        }
        let mut shut_out = Set::new(space);
        for link in links {
            let goal = PlainGoal { guard: None, ..link.plain(self) }.goal();
            shut_out.add(&context.select(!self.side, &goal.condition)?);
        }
        shut_out.keep(&unguarded);
        let mut moves = 0;
        while !shut_out.is_empty() {
            moves += 1;
            shut_out.keep(&*context.safe_for(self.side, moves, !self.side)?);
        }
        Ok(moves)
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

/// Within a region, the positions in which a side gets what it wants: with the move, and then without it.
fn results(context: &Context, side: Colour, region: Option<&Set>) -> Result<[Set; 2]> {
    let space = context.space();
    let mut whites = [Set::new(space), Set::new(space)];
    let confines = Confines { allowed: region, limit: u32::MAX, starts: None };
    Distances::confined(context, Colour::White, None, confines, |turn, _, frontier| {
        frontier.toggle(&mut whites[turn.index()]);
    })?;
    Ok([side, !side].map(|turn| {
        let mut wanted = match side {
            Colour::White => whites[turn.index()].clone(),
            Colour::Black => space.legal(turn).without(&whites[turn.index()]),
        };
        if let Some(region) = region {
            wanted.keep(region);
        }
        wanted
    }))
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
    fn new(context: &Context, side: Colour, formula: &Formula, base: u16, safe: &Set) -> Result<Option<Count>> {
        let (values, _) = context.measure(!side, formula)?;
        let table = context.values(0, endlore_solver::Metric::Dtc.into(), !side)?;
        let stride = 1 + context.scope().set_bytes() as usize / 20_000;
        let mut pairs = Vec::new();
        for (cell, lane) in safe.members().step_by(stride) {
            let index = cell * context.space().board().squares() + lane;
            let value = Value(table[index]);
            let trouble = if side == Colour::White { value.depth() } else { Some(value.is_win().into()) };
            if let Some(trouble) = trouble {
                pairs.push([f64::from(values[index]), f64::from(trouble)]);
            }
        }
        if pairs.iter().all(|pair| pair[0] == pairs[0][0]) {
            return Ok(None);
        }
        let mean = pairs.iter().map(|[_, trouble]| trouble).sum::<f64>() / pairs.len() as f64;
        let covariance: f64 = pairs.iter().map(|[value, trouble]| value * (trouble - mean)).sum();
        let better = if covariance > 0.0 { Extreme::Least } else { Extreme::Greatest };
        Ok(Some(Count { formula: formula.clone(), values, base, better }))
    }
}
