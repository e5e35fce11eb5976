//! Measures: among safe positions, drive down a weighted sum of features.
//!
//! A sum starts as a regression on depth, with its weights rounded to small whole numbers. Accuracy is
//! not winning, so it is then changed a term at a time, and each change is judged by the proof itself.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use endlore_solver::{Colour, Field, Set};
use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{Workshop, goal};
use crate::{Feature, Result, concept::MAX_GUARD, strategy::GoalSets};

const REGRESSION_ROWS: usize = 4000;
const MOST_TERMS: usize = 12;
/// The trials that a climb may go without gain, at the least effort.
const PATIENCE: usize = 40;

/// A guard, and a weight for each of some columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Measure {
    guard: usize,
    weights: BTreeMap<usize, i32>,
}

/// Positions proved, then size, longest game and total game length. Greater is better.
type Score = (u64, Reverse<(usize, u32, u64)>);

pub(super) struct Tuner {
    /// The positions of `safe(1)` and on, which are the first columns.
    guards: Vec<Set>,
    /// For each column that may be a term, its values less the least, and a bound on them and on the values themselves.
    fields: BTreeMap<usize, (Field<u16>, i32)>,
    /// Some lost positions' features, and their depths.
    records: Array2<f64>,
    depths: Array1<f64>,
    scores: HashMap<(u32, Measure), Score>,
    /// The best measure at the horizon last worked on.
    champion: Option<Measure>,
}

impl Tuner {
    pub fn new(shop: &Workshop, features: &[Feature]) -> Result<Tuner> {
        let (context, samples) = (shop.context, &shop.samples);
        let guards = features[..MAX_GUARD as usize]
            .iter()
            .map(|guard| context.select(Colour::Black, &guard.usage))
            .collect::<Result<_>>()?;
        let mut fields = BTreeMap::new();
        for (column, feature) in features.iter().enumerate().skip(MAX_GUARD as usize) {
            if samples.columns[column].ranges.len() > 1 {
                let (field, low) = context.measure(Colour::Black, &feature.usage)?;
                let program =
                    crate::concept::Program::compile(context.scope(), Colour::Black, [(&feature.usage, None)])?;
                fields.insert(column, (field, i32::from(low).abs() + i32::from(program.outputs[0].high).abs()));
            }
        }
        let lost: Vec<usize> = (0..samples.values.len()).filter(|&row| samples.values[row].is_loss()).collect();
        let rows: Vec<usize> = lost.iter().copied().step_by(lost.len() / REGRESSION_ROWS + 1).collect();
        let value = |(row, column): (usize, usize)| {
            samples.columns[column].ranges[usize::from(samples.columns[column].bins[rows[row]])].0 as f64
        };
        let records = Array2::from_shape_fn((rows.len(), features.len()), value);
        let depths = rows.iter().map(|&row| f64::from(samples.values[row].depth().unwrap_or(0))).collect();
        Ok(Tuner { guards, fields, records, depths, scores: HashMap::new(), champion: None })
    }

    /// Climbs at ever lower horizons until a climb fails, and then shortens the best.
    pub fn round(&mut self, shop: &mut Workshop, effort: usize) -> Result<()> {
        loop {
            let lowest = shop.results.horizon();
            let horizon = shop.results.wanted.unwrap_or((lowest - 1).max(1));
            self.attempt(shop, horizon, effort)?;
            if shop.results.horizon() == lowest || shop.results.wanted.is_some() {
                break;
            }
        }
        if shop.results.wanted.is_none() {
            let champion = self.champion.clone();
            self.attempt(shop, shop.results.horizon(), effort.div_ceil(2))?;
            self.champion = champion.or(self.champion.take());
        }
        Ok(())
    }

    fn attempt(&mut self, shop: &mut Workshop, horizon: u32, effort: usize) -> Result<()> {
        let mut starts = Vec::new();
        for _ in 0..6 * effort {
            let Some(start) = self.regression(shop) else { continue };
            starts.extend(self.score(shop, horizon, &start)?.map(|score| (score, start)));
        }
        let mut results = Vec::new();
        let fresh = starts.into_iter().max_by_key(|start| start.0).map(|start| start.1);
        for start in self.champion.take().into_iter().chain(fresh) {
            results.extend(self.climb(shop, horizon, start, PATIENCE * effort.min(4))?);
            if shop.results.wanted.is_none() && results.iter().any(|result| result.0.0 == shop.won) {
                break;
            }
        }
        self.champion = results.into_iter().max_by_key(|result| result.0).map(|result| result.1);
        Ok(())
    }

    fn climb(
        &mut self,
        shop: &mut Workshop,
        horizon: u32,
        start: Measure,
        patience: usize,
    ) -> Result<Option<(Score, Measure)>> {
        let Some(mut best) = self.score(shop, horizon, &start)?.map(|score| (score, start)) else { return Ok(None) };
        let mut idle = 0;
        while idle < patience {
            shop.report(&format!(
                "a measure proves {:.1}% at horizon {horizon}",
                100.0 * best.0.0 as f64 / shop.won as f64
            ));
            let changed = self.changed(shop, &best.1);
            let Some(score) = self.score(shop, horizon, &changed)? else { break };
            idle = if score > best.0 { 0 } else { idle + 1 };
            if score >= best.0 {
                best = (score, changed);
            }
        }
        Ok(Some(best))
    }

    /// Fits depth with a few columns, each chosen from those that best explain what is left.
    fn regression(&self, shop: &mut Workshop) -> Option<Measure> {
        let (mut chosen, mut residuals) = (Vec::new(), &self.depths - self.depths.mean()?);
        let mut weights = Array1::zeros(0);
        for _ in 0..shop.random.random_range(2..=8) {
            let fit = |&column: &usize| {
                let values = self.records.column(column);
                (values.dot(&residuals).abs() / (values.std(0.0) + 1e-9) * shop.random.random_range(0.5..1.0), column)
            };
            let varied = |column: &&usize| !chosen.contains(*column) && self.records.column(**column).std(0.0) > 0.0;
            let Some((_, column)) =
                self.fields.keys().filter(varied).map(fit).max_by(|one, other| one.0.total_cmp(&other.0))
            else {
                break;
            };
            let records = self.records.select(Axis(1), &[&chosen[..], &[column]].concat());
            let Ok(model) = LinearRegression::new().fit(&Dataset::new(records.clone(), self.depths.clone())) else {
                break;
            };
            chosen.push(column);
            weights = model.params().clone();
            residuals = &self.depths - records.dot(&weights) - model.intercept();
        }
        let scale = f64::from(shop.random.random_range(2..=16))
            / weights.fold(1e-9, |most: f64, weight| most.max(weight.abs()));
        let weights =
            chosen.into_iter().zip(weights).map(|(column, weight)| (column, (weight * scale).round() as i32)).collect();
        Some(Measure { guard: MAX_GUARD as usize - 1, weights }.tidied())
    }

    /// A measure with one or two small changes.
    fn changed(&self, shop: &mut Workshop, measure: &Measure) -> Measure {
        let (random, mut changed) = (&mut shop.random, measure.clone());
        for _ in 0..*[1, 1, 2].choose(random).unwrap_or(&1) {
            let own = changed.weights.keys().copied().choose(random);
            let any = self.fields.keys().copied().choose(random);
            let greatest = changed.weights.values().fold(1, |most, weight| weight.abs().max(most));
            let step = random.random_range(1..=greatest / 4 + 1) * if random.random() { 1 } else { -1 };
            match (random.random_range(0..20), own, any) {
                (0, ..) => changed.guard = random.random_range(0..self.guards.len()),
                (1..=2, Some(own), Some(other)) if greatest < 16 => {
                    changed.weights.values_mut().for_each(|weight| *weight *= 2);
                    *changed.weights.entry(if random.random() { own } else { other }).or_default() += step.signum();
                }
                (3..=4, Some(own), _) => drop(changed.weights.remove(&own)),
                (5..=6, Some(own), Some(other)) => {
                    let weight = changed.weights.remove(&own).unwrap_or(1);
                    changed.weights.insert(other, weight * step.signum());
                }
                (7..=13, Some(own), _) | (_, _, Some(own)) => *changed.weights.entry(own).or_default() += step,
                _ => {}
            }
        }
        changed.tidied()
    }

    /// Proves a measure, and offers it if it wins everywhere. There is no score once the budget is spent.
    fn score(&mut self, shop: &mut Workshop, horizon: u32, measure: &Measure) -> Result<Option<Score>> {
        if !shop.budget.spend() {
            return Ok(None);
        } else if let Some(&score) = self.scores.get(&(horizon, measure.clone())) {
            return Ok(Some(score));
        }
        let space = shop.context.space();
        let size = 1 + measure.weights.keys().map(|&column| shop.costs[column]).sum::<usize>();
        let terms = || measure.weights.iter().map(|(column, &weight)| (&self.fields[column], weight));
        let failure = (0, Reverse((usize::MAX, 0, 0)));
        if measure.weights.len() > MOST_TERMS
            || size > shop.max_size
            || terms().map(|(field, weight)| field.1 * weight.abs()).sum::<i32>() > i16::MAX.into()
        {
            return Ok(Some(failure));
        }
        let mut sum = Field::new(space);
        sum.update(
            #[inline(always)]
            |row, lanes| {
                lanes.fill(1 << 15);
                for ((field, _), weight) in terms() {
                    lanes.iter_mut().zip(field.row(row)).for_each(|(sum, value): (&mut u16, _)| {
                        *sum = sum.wrapping_add(value.wrapping_mul(weight as u16))
                    });
                }
            },
        );
        let stage = GoalSets { positions: &self.guards[measure.guard], measure: Some(&sum), holding: None };
        let (proved, (longest, total)) = shop.trial(horizon, &[stage])?;
        if proved == shop.won {
            let found = goal(&shop.samples.columns[measure.guard].usage, measure.text(shop).as_deref())?;
            shop.offer(horizon, vec![found], (longest, total))?;
        }
        let score = (proved, Reverse((size, longest, total)));
        self.scores.insert((horizon, measure.clone()), score);
        Ok(Some(score))
    }
}

impl Measure {
    /// Without zero weights or a common factor.
    fn tidied(mut self) -> Measure {
        self.weights.retain(|_, weight| *weight != 0);
        let least = self.weights.values().map(|weight| weight.abs()).min().unwrap_or(1);
        let factor =
            (1..=least).rev().find(|factor| self.weights.values().all(|weight| weight % factor == 0)).unwrap_or(1);
        self.weights.values_mut().for_each(|weight| *weight /= factor);
        self
    }

    /// The terms by descending weight.
    fn ordered(&self) -> Vec<(usize, i32)> {
        let mut terms: Vec<(usize, i32)> = self.weights.clone().into_iter().collect();
        terms.sort_by_key(|term| Reverse(term.1));
        terms
    }

    fn text(&self, shop: &Workshop) -> Option<String> {
        let term = |(column, weight): (usize, i32)| {
            let factor = if weight.abs() == 1 { String::new() } else { format!("{} * ", weight.abs()) };
            format!(" {} {factor}{}", if weight < 0 { '-' } else { '+' }, shop.samples.columns[column].usage)
        };
        let text: String = self.ordered().into_iter().map(term).collect();
        (!text.is_empty()).then(|| text.trim_start_matches([' ', '+']).to_owned())
    }
}
