//! Covers the rows of one class, always with the best rule in a pool that is added to and improved on the way.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    Cover,
    grow::{Grower, WORDS_A_CUT},
};
use crate::rules::{
    bound::Bound,
    model::Case,
    rows::{Rows, Thresholds},
    sparse::Sparse,
    training::Training,
};

/// The rules that are kept in the pool, and the best among them, which are grown again.
const POOL: usize = 300;
const LEADERS: usize = 30;
/// What a bound on a doubted column costs, where another costs 1.
const DOUBTED_PRICE: f64 = 3.0;

pub(super) struct Stage<'a> {
    grower: Grower<'a>,
    class: usize,
    /// The rows of the class, and those of any.
    own: Sparse,
    answered: Sparse,
    /// Those of the class that no rule admits yet.
    uncovered: Sparse,
    chosen: Vec<Vec<Bound>>,
    /// The best first.
    pool: Vec<Candidate>,
    random: ChaCha8Rng,
}

struct Candidate {
    bounds: Vec<Bound>,
    /// The rows of the class that it would newly cover.
    gained: Sparse,
    /// What each of those is worth.
    rate: f64,
}

impl Candidate {
    fn worth(&self) -> f64 {
        f64::from(self.gained.count) * self.rate
    }
}

impl<'a> Stage<'a> {
    /// For the class at some place in the order. Each has its own stream of random numbers.
    pub fn new(
        cover: &'a Cover,
        training: Training<'a>,
        thresholds: &'a Thresholds<'a>,
        answered: &Rows,
        place: usize,
        seed: u64,
    ) -> Self {
        let Training { columns, labels, .. } = training;
        let rows_of = |classes: &[usize]| {
            let is_wanted: Vec<bool> = (0..labels.class_count()).map(|class| classes.contains(&class)).collect();
            Sparse::of(Rows::passing(&labels.classes, |class| is_wanted.get(usize::from(class)) == Some(&true)).words())
        };
        let bad = rows_of(&cover.order[place + 1..]);
        let own = rows_of(&cover.order[place..=place]);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(place as u64);
        Stage {
            grower: Grower { cover, columns, thresholds, bad, work: 0.into() },
            class: cover.order[place],
            uncovered: own.clone(),
            own,
            chosen: vec![],
            answered: Sparse::of(answered.words()),
            pool: vec![],
            random,
        }
    }

    pub fn is_done(&self) -> bool {
        self.uncovered.count == 0
    }

    /// Adds rules for about so much work, and gives the work done. It fails if some row cannot be told from one of a
    /// later class.
    pub fn advance(&mut self, work: usize) -> Option<usize> {
        let mut is_open = vec![u64::MAX; self.grower.columns.first()?.bins.len().div_ceil(64)];
        while !self.is_done() && self.grower.work.get() < work {
            let uncovered = std::mem::take(&mut self.uncovered);
            self.add_candidates(&uncovered)?;
            self.improve_candidates(&uncovered)?;
            let best = self.pool.remove(0);
            best.gained.remove_from(&mut is_open);
            self.uncovered = uncovered.narrowed(&is_open, false);
            for candidate in &mut self.pool {
                self.grower.spend(2 * candidate.gained.breadth() + WORDS_A_CUT);
                if candidate.gained.count_in(&is_open) < candidate.gained.count {
                    candidate.gained = candidate.gained.narrowed(&is_open, false);
                }
            }
            self.pool.retain(|candidate| candidate.gained.count > 0);
            self.chosen.push(best.bounds);
        }
        Some(self.grower.work.take())
    }

    fn add_candidates(&mut self, uncovered: &Sparse) -> Option<()> {
        for _ in 0..self.grower.cover.tries {
            let row = uncovered.member(self.random.random_range(0..uncovered.count))?;
            let candidate = self.candidate(vec![], row, uncovered)?;
            self.pool.push(candidate);
        }
        self.rank();
        Some(())
    }

    /// Takes a bound or two from the best rule, or from another good one, and grows it again.
    fn improve_candidates(&mut self, uncovered: &Sparse) -> Option<()> {
        for attempt in 0..self.grower.cover.tries {
            let place = if attempt % 2 == 0 { 0 } else { self.random.random_range(0..self.pool.len().min(LEADERS)) };
            let Candidate { bounds, gained, .. } = &self.pool[place];
            let mut bounds = bounds.clone();
            for _ in 0..self.random.random_range(1..=2).min(bounds.len()) {
                bounds.remove(self.random.random_range(0..bounds.len()));
            }
            let row = gained.member(self.random.random_range(0..gained.count))?;
            let rival = self.candidate(bounds, row, uncovered)?;
            if rival.worth() >= self.pool[place].worth() {
                self.pool[place] = rival;
                self.rank();
            }
        }
        Some(())
    }

    fn rank(&mut self) {
        self.pool.sort_by(|left, right| right.worth().total_cmp(&left.worth()));
        self.pool.truncate(POOL);
    }

    /// A rule is worth more if it is short, and if many rows bear it out, those of earlier classes included.
    fn candidate(&mut self, start: Vec<Bound>, row: usize, uncovered: &Sparse) -> Option<Candidate> {
        let grower = &self.grower;
        let bounds = grower.grown(start, row, uncovered, &mut self.random)?;
        let price = |bound: &Bound| if grower.cover.doubted.contains(&bound.column) { DOUBTED_PRICE } else { 1.0 };
        let support = f64::from(grower.admitted(&self.answered, &bounds).count);
        let rate = support.sqrt() / (1.0 + bounds.iter().map(price).sum::<f64>());
        Some(Candidate { gained: grower.admitted(uncovered, &bounds), bounds, rate })
    }

    /// The rules, less those whose rows all have another.
    pub fn rules(&self) -> Vec<Case> {
        let chosen = &self.chosen;
        let admitted: Vec<Sparse> = chosen.iter().map(|bounds| self.grower.admitted(&self.own, bounds)).collect();
        let mut rules_by_row = rustc_hash::FxHashMap::<usize, u32>::default();
        for row in admitted.iter().flat_map(Sparse::members) {
            *rules_by_row.entry(row).or_default() += 1;
        }
        let mut rules = Vec::new();
        for (bounds, rows) in chosen.iter().zip(&admitted).rev() {
            if rows.members().any(|row| rules_by_row[&row] == 1) {
                rules.push(Case { tests: self.grower.tightest(bounds, rows), class: self.class });
                continue;
            }
            for row in rows.members() {
                *rules_by_row.entry(row).or_default() -= 1;
            }
        }
        rules.reverse();
        rules
    }
}
