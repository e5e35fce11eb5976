//! The search for one verdict's terms, with weights that are still real numbers.

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    propose::new_terms,
    quadratic::Quadratic,
    term::Term,
    window::{NARROW, WIDE, Window},
};
use crate::rules::training::Training;

/// The share of rows that are taken to defy any count. Without it, the few that are far on the wrong side would pull
/// the weights away from where most errors can be mended.
const DOUBT: f32 = 0.02;
/// The loss that each unit of size must save, so that chance does not fill the card.
const PRICE: f64 = 2.0;
/// The size allowed in the first step, and how much more in each one after it.
const FIRST_SIZE: usize = 4;
const GROWTH: usize = 3;
/// The terms that are taken in, at the cost of others, in each step; each is one of so many best.
const EXCHANGES: usize = 24;
const SHORTLIST: usize = 3;
/// The most that a weight changes at once. For a rare verdict the model would go much too far.
const LONGEST_STEP: f64 = 3.0;
/// New terms are weighed again at most so many times, until the loss falls by less than this share.
const MOST_REFITS: usize = 6;
const SETTLED: f64 = 0.005;
/// The search ends once so many steps, times the terms that it has, have come to nothing.
const PATIENCE: usize = 3;

/// Whether a row has one verdict.
pub(super) struct Question<'a> {
    pub training: Training<'a>,
    pub answers: Vec<bool>,
    /// How much each row counts: 1 on average, and 0 if it has no answer or an earlier rule decides it.
    pub weights: Vec<f32>,
    /// The columns that earlier rules use, whose definitions are paid for.
    earlier_uses: Vec<usize>,
}

/// A logistic regression.
pub(super) struct Fit {
    /// The first is 1 everywhere.
    pub terms: Vec<Term>,
    pub weights: Vec<f64>,
    /// How likely it takes each row to have the verdict.
    pub chances: Vec<f32>,
    /// Its loss, with the price of its size.
    cost: f64,
}

/// A chance, allowing for the rows that defy any count.
fn doubted(chance: f32) -> f32 {
    DOUBT + (1.0 - 2.0 * DOUBT) * chance
}

/// How one row's loss changes with its margin.
pub(super) struct Pull {
    pub slope: f32,
    pub curvature: f32,
}

impl Pull {
    pub fn of(answer: bool, chance: f32) -> Pull {
        let rate = (1.0 - 2.0 * DOUBT) * chance * (1.0 - chance);
        let chance = doubted(chance);
        let ratio = rate / (chance * (1.0 - chance));
        Pull { slope: (f32::from(answer) - chance) * ratio, curvature: rate * ratio }
    }
}

impl<'a> Question<'a> {
    pub fn new(
        training: Training<'a>,
        class: usize,
        is_open: impl Fn(usize) -> bool,
        earlier_uses: Vec<usize>,
    ) -> Self {
        let labels = training.labels;
        let mean_weight = labels.total_weight() as f32 / labels.rows().count() as f32;
        let mut answers = vec![false; labels.classes.len()];
        let mut weights = vec![0.0; labels.classes.len()];
        for row in labels.rows().filter(|&row| is_open(row)) {
            answers[row] = labels.class(row) == class;
            weights[row] = labels.weight(row) as f32 / mean_weight;
        }
        Question { training, answers, weights, earlier_uses }
    }

    /// A term's value in every row.
    pub fn amounts(&self, term: &Term) -> Vec<u8> {
        term.amounts(self.answers.len(), |column| &self.training.columns[column].bins)
    }

    /// The best fit of at most some size that so many steps find.
    pub fn search(&self, size: usize, steps: u64, random: &mut ChaCha8Rng, report: &dyn Fn(&str)) -> Fit {
        let mut best = self.constant_fit();
        let mut failures = 0;
        for step in 0..steps as usize {
            // A card that grows slowly takes the broad terms first. It is full by half way, however few the steps.
            let allowed =
                (FIRST_SIZE + GROWTH * step).max(size.saturating_mul(2 * step + 2) / steps as usize).min(size);
            let trial = self.changed(&best, allowed, random);
            failures += 1;
            if trial.cost < best.cost {
                failures = if trial.terms == best.terms { failures } else { 0 };
                best = trial;
            }
            report(&format!("step {step}, size {}, loss {:.0}", self.size(&best.terms), best.cost));
            if allowed == size && failures > PATIENCE * best.terms.len().max(FIRST_SIZE) {
                break;
            }
        }
        best
    }

    fn constant_fit(&self) -> Fit {
        let weigh = |answer: bool| {
            let rows = self.weights.iter().zip(&self.answers).filter(|&(_, &own)| own == answer);
            1.0 + rows.map(|(&weight, _)| f64::from(weight)).sum::<f64>()
        };
        self.fit(vec![Term::default()], vec![(weigh(true) / weigh(false)).ln()])
    }

    /// One step: a fit with some terms exchanged for new ones.
    fn changed(&self, fit: &Fit, size: usize, random: &mut ChaCha8Rng) -> Fit {
        let narrow = Window::draw(self, fit, NARROW, random);
        let offered = [fit.terms.clone(), new_terms(fit, &narrow, self.training.columns, random)].concat();
        let model = Window::draw(self, fit, WIDE, random).model(&offered, &fit.weights).choosing(fit.terms.len());
        let model = self.exchanged(model, &offered, size, random);
        let mut trial = self.stepped(&model, &offered, &fit.weights);

        // The model holds only near the old weights, so the new terms are weighed again.
        for _ in 0..MOST_REFITS {
            let refit = self.stepped(&self.model_of(&trial, random), &trial.terms, &trial.weights);
            let gain = trial.cost - refit.cost;
            if gain > 0.0 {
                trial = refit;
            }
            if gain < SETTLED * trial.cost {
                break;
            }
        }
        trial
    }

    /// The fit of a model's chosen terms, with their weights moved from the old ones as far as it can be trusted.
    fn stepped(&self, model: &Quadratic, terms: &[Term], old_weights: &[f64]) -> Fit {
        let old = |term: usize| old_weights.get(term).copied().unwrap_or(0.0);
        let change = |term: usize| model.weight(term) - old(term);
        let longest = model.terms(true).skip(1).map(|term| change(term).abs()).fold(LONGEST_STEP, f64::max);
        let weights = model.terms(true).map(|term| old(term) + change(term) * LONGEST_STEP / longest);
        self.fit(model.terms(true).map(|term| terms[term].clone()).collect(), weights.collect())
    }

    /// The loss near a fit, with all of its terms chosen.
    pub fn model_of(&self, fit: &Fit, random: &mut ChaCha8Rng) -> Quadratic {
        Window::draw(self, fit, WIDE, random).model(&fit.terms, &fit.weights).choosing(fit.terms.len())
    }

    /// The best choice within a size that is met while good terms are taken in and the worst are taken out.
    fn exchanged(&self, mut model: Quadratic, terms: &[Term], size: usize, random: &mut ChaCha8Rng) -> Quadratic {
        let size_without = |model: &Quadratic, left_out: Option<usize>, added: Option<usize>| {
            let chosen = model.terms(true).filter(|&term| Some(term) != left_out).chain(added);
            self.size(chosen.map(|term| &terms[term]))
        };
        let size_of = |model: &Quadratic| size_without(model, None, None);
        let cost = |model: &Quadratic| model.loss() + PRICE * size_of(model) as f64;
        let mut best = model.clone();
        for _ in 0..EXCHANGES {
            let own_size = size_of(&model);
            let gain = |&term: &usize| model.worth(term) / (size_without(&model, None, Some(term)) - own_size) as f64;
            let mut outsiders: Vec<(usize, f64)> = model.terms(false).map(|term| (term, gain(&term))).collect();
            outsiders.sort_by(|(_, left), (_, right)| right.total_cmp(left));
            outsiders.truncate(if random.random_bool(0.5) { 1 } else { SHORTLIST });
            let Some(&(newcomer, _)) = outsiders.choose(random) else { break };
            model.toggle(newcomer);
            loop {
                let own_size = size_of(&model);
                let price =
                    |term: usize| model.worth(term) / (own_size - size_without(&model, Some(term), None)) as f64;
                let insiders = model.terms(true).skip(1).map(|term| (term, price(term)));
                match insiders.min_by(|(_, left), (_, right)| left.total_cmp(right)) {
                    Some((term, price)) if own_size > size || price < PRICE => model.toggle(term),
                    _ => break,
                }
            }
            if cost(&model) < cost(&best) {
                best = model.clone();
            }
        }
        best
    }

    fn size<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> usize {
        let earlier = || self.earlier_uses.iter().copied();
        let sizes = self.training.sizes;
        sizes.rough(earlier().chain(terms.into_iter().flat_map(Term::uses))) - sizes.rough(earlier())
    }

    fn fit(&self, terms: Vec<Term>, weights: Vec<f64>) -> Fit {
        let mut margins = vec![0.0; self.answers.len()];
        for (term, &weight) in terms.iter().zip(&weights) {
            for (margin, amount) in margins.iter_mut().zip(self.amounts(term)) {
                *margin += weight as f32 * f32::from(amount);
            }
        }
        let chances: Vec<f32> = margins.iter().map(|margin| 1.0 / (1.0 + (-margin).exp())).collect();
        let mut cost = PRICE * self.size(&terms) as f64;
        for ((&chance, &answer), weight) in chances.iter().zip(&self.answers).zip(&self.weights) {
            let right = if answer { chance } else { 1.0 - chance };
            cost -= f64::from(weight * doubted(right).ln());
        }
        Fit { terms, weights, chances, cost }
    }
}
