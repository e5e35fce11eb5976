//! New terms to try: a fit's own with a bound moved or a part dropped, or with the part added that promises most.

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    search::Fit,
    term::{Ramp, Term},
    window::Window,
};
use crate::dataset::Column;

/// The most columns in a term, so that each can be read at a glance.
const MOST_PARTS: usize = 3;
/// The terms that are given one more part in each step, and the parts that each is tried with.
const PARENTS: usize = 14;
const CHILDREN: usize = 2;
/// The small changes to a fit's own terms that are tried in each step.
const NEIGHBOURS: usize = 20;
/// A column with more bins than this is tested on one side only.
const MOST_BINS_FOR_RANGES: usize = 16;

/// A term to build on, and the place of the fit's own that its children would replace.
struct Parent {
    term: Term,
    replaced: Option<usize>,
}

/// The slopes and curvatures of some rows, summed.
#[derive(Clone, Copy, Default)]
struct Sums {
    slope: f32,
    curvature: f32,
}

/// A term's new part.
#[derive(Clone, Copy)]
enum Part {
    Test { column: usize, first: u8, last: u8 },
    Ramp(Ramp),
}

struct Offer {
    part: Part,
    promise: f32,
}

/// Some terms that a fit does not have.
pub(super) fn new_terms(fit: &Fit, window: &Window, columns: &[Column], random: &mut ChaCha8Rng) -> Vec<Term> {
    let mut parents = vec![Parent { term: Term::default(), replaced: None }];
    parents.extend((1..PARENTS).filter_map(|_| parent(fit, random)));
    let children: Vec<Vec<Term>> = parents.par_iter().map(|parent| children(parent, fit, window, columns)).collect();
    let own_terms = &fit.terms[1..];
    let mut neighbours = Vec::new();
    for _ in 0..NEIGHBOURS {
        neighbours
            .extend(own_terms.choose(random).and_then(|term| neighbours_of(term, columns).choose(random).cloned()));
    }
    let mut terms = Vec::new();
    for term in children.into_iter().flatten().chain(neighbours) {
        if !fit.terms.contains(&term) && !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

fn parent(fit: &Fit, random: &mut ChaCha8Rng) -> Option<Parent> {
    let place = random.random_range(0..fit.terms.len());
    let own = &fit.terms[place];
    let keeps_all = own.uses().count() < MOST_PARTS && random.random_bool(0.4);
    let term = if keeps_all { own.clone() } else { own.parents().choose(random)?.clone() };
    Some(Parent { term, replaced: random.random_bool(0.5).then_some(place) })
}

/// The parent with each of its most promising new parts, and with their opposites.
fn children(parent: &Parent, fit: &Fit, window: &Window, columns: &[Column]) -> Vec<Term> {
    let mut slopes = window.slopes.clone();
    if let Some(place) = parent.replaced {
        let lost = window.amounts(&fit.terms[place]).into_iter().zip(&window.curvatures);
        for (slope, (amount, curvature)) in slopes.iter_mut().zip(lost) {
            *slope += curvature * f32::from(amount) * fit.weights[place] as f32;
        }
    }
    let mut rows = Vec::new();
    for (row, amount) in window.amounts(&parent.term).into_iter().enumerate().filter(|&(_, amount)| amount > 0) {
        let amount = f32::from(amount);
        rows.push((row, Sums { slope: slopes[row] * amount, curvature: window.curvatures[row] * amount * amount }));
    }

    let mut offers = Vec::new();
    for (place, column) in columns.iter().enumerate().filter(|&(place, _)| !parent.term.tests.uses(place)) {
        let mut histogram = vec![Sums::default(); column.ranges.len()];
        for &(row, sums) in &rows {
            histogram[usize::from(window.bins[place][row])].add(sums, 1.0);
        }
        let ramp_limit = if parent.term.ramp.is_none() { Ramp::limit(column) } else { 0 };
        offers.extend(best_part(place, &histogram, ramp_limit));
    }
    offers.sort_by(|left, right| right.promise.total_cmp(&left.promise));
    let parts = offers.iter().take(CHILDREN).flat_map(|offer| [Some(offer.part), offer.part.opposite(columns)]);
    parts.flatten().map(|part| part.added_to(&parent.term)).collect()
}

/// The test or ramp on one column that explains most of the slopes, beyond what the parent alone would.
fn best_part(column: usize, histogram: &[Sums], ramp_limit: u8) -> Option<Offer> {
    let mut all = Sums::default();
    histogram.iter().for_each(|&bin| all.add(bin, 1.0));
    let promise = |part: Sums, square: f32| {
        let share = part.curvature / all.curvature.max(f32::MIN_POSITIVE);
        (part.slope - share * all.slope).powi(2) / ((square - share * part.curvature).max(0.0) + 1.0)
    };
    let mut offers = Vec::new();
    let last_bin = histogram.len().checked_sub(1)?;
    let firsts = if histogram.len() <= MOST_BINS_FOR_RANGES { last_bin } else { 1 };
    for first in 0..firsts {
        let mut part = Sums::default();
        for (last, &bin) in histogram.iter().enumerate().take(last_bin).skip(first) {
            part.add(bin, 1.0);
            let test = Part::Test { column, first: first as u8, last: last as u8 };
            offers.push(Offer { part: test, promise: promise(part, part.curvature) });
        }
    }
    for high in 2..=ramp_limit {
        for low in 0..high - 1 {
            let ramp = Ramp { column, low, high, rises: true };
            let mut part = Sums::default();
            let mut square = 0.0;
            for (bin, &sums) in histogram.iter().enumerate() {
                let amount = f32::from(ramp.amount(bin as u8));
                part.add(sums, amount);
                square += sums.curvature * amount * amount;
            }
            offers.push(Offer { part: Part::Ramp(ramp), promise: promise(part, square) });
        }
    }
    offers.into_iter().max_by(|left, right| left.promise.total_cmp(&right.promise))
}

/// The terms that differ from one by a bound or a missing part.
fn neighbours_of(term: &Term, columns: &[Column]) -> Vec<Term> {
    let mut neighbours = term.parents();
    for (&column, &ends) in &term.tests.ranges {
        let last_bin = columns[column].last_bin();
        for (first, last) in moved(ends, last_bin).filter(|&(first, last)| first <= last && last - first < last_bin) {
            neighbours.push(Part::Test { column, first, last }.added_to(term));
        }
    }
    if let Some(ramp) = term.ramp {
        for (low, high) in moved((ramp.low, ramp.high), Ramp::limit(&columns[ramp.column])) {
            neighbours.extend((low + 1 < high).then(|| Part::Ramp(Ramp { low, high, ..ramp }).added_to(term)));
        }
    }
    neighbours
}

/// Two ends with one of them moved by a bin.
fn moved((low, high): (u8, u8), limit: u8) -> impl Iterator<Item = (u8, u8)> {
    let steps = move |bin: u8| [bin.checked_sub(1), (bin < limit).then(|| bin + 1)].into_iter().flatten();
    steps(low).map(move |low| (low, high)).chain(steps(high).map(move |high| (low, high)))
}

impl Sums {
    #[inline]
    fn add(&mut self, other: Sums, times: f32) {
        self.slope += other.slope * times;
        self.curvature += other.curvature * times;
    }
}

impl Part {
    fn added_to(self, parent: &Term) -> Term {
        let mut term = parent.clone();
        match self {
            Part::Test { column, first, last } => drop(term.tests.ranges.insert(column, (first, last))),
            Part::Ramp(ramp) => term.ramp = Some(ramp),
        }
        term
    }

    /// The part that is great where this one is small, if one test or ramp can say that.
    fn opposite(self, columns: &[Column]) -> Option<Part> {
        match self {
            Part::Test { column, first: 0, last } => {
                Some(Part::Test { column, first: last + 1, last: columns[column].last_bin() })
            }
            Part::Test { .. } => None,
            Part::Ramp(ramp) => Some(Part::Ramp(Ramp { rises: !ramp.rises, ..ramp })),
        }
    }
}
