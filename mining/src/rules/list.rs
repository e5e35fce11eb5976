//! Learns an ordered list of rules, in which earlier rules are the exceptions to later ones.
//!
//! A first list covers the rows a rule at a time. It is then damaged and mended again and again: some rules are
//! dropped, merged, moved or made too general; new rules are put in front of the errors; and everything is minimised.
//! The change is kept unless the list has grown. Each new rule is found by beam search on a window of examples, and
//! checked on every row until it admits no wrong one.

use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    Examples, Labels,
    draft::{Draft, Judge},
    model::{Cost, Model},
    rows::{Rows, combined, count, sample},
    separate,
};
use crate::dataset::{Column, Conjunction};

/// The changes that are tried side by side. It does not follow the threads, so that results do not either.
const PROPOSALS: u64 = 2;
const WINDOW: usize = 1024;
const MOST_CHECKS: usize = 30;
/// About how many columns that are not yet in use a new rule chooses from.
const CHOICE: usize = 70;

pub(super) struct Lister<'a> {
    pub judge: Judge<'a>,
    /// The greatest size, if errors are allowed.
    pub limit: Option<usize>,
}

impl<'a> Lister<'a> {
    pub fn new(
        columns: &'a [Column],
        labels: &'a Labels,
        bodies: &'a [Cost],
        protected: Option<usize>,
        limit: Option<usize>,
    ) -> Self {
        Lister { judge: Judge::new(columns, labels, bodies, protected), limit }
    }

    /// `report` hears of each step's best errors and size.
    pub fn learn(&self, steps: u64, seed: u64, report: &dyn Fn(u64, u64, usize)) -> Model {
        let judge = &self.judge;
        let (mut current, mut best) = (None::<Draft>, None::<((u64, usize), Draft)>);
        for step in 0..steps.div_ceil(PROPOSALS).max(1) {
            let propose = |proposal: u64| {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                random.set_stream(step * PROPOSALS + proposal);
                let draft = self.changed(current.clone().filter(|_| step > steps / 50), &mut random);
                (judge.score(&draft), draft)
            };
            let (score, draft) = (0..PROPOSALS)
                .into_par_iter()
                .map(propose)
                .collect::<Vec<_>>()
                .into_iter()
                .min_by_key(|own| own.0)
                .expect("some");
            let record = best.as_ref().map_or(score, |best| best.0);
            if score <= record {
                best = Some((score, draft.clone()));
            }
            // A list a little worse than the best is a way out of a dead end, less so towards the end.
            let slack = (3 * (steps - step * PROPOSALS) / steps.max(1)) as usize;
            if score <= record || (step > steps / 50 && score.0 == record.0 && score.1 <= record.1 + slack) {
                current = Some(draft);
            }
            report(step * PROPOSALS, record.min(score).0, record.min(score).1);
            if record.min(score) <= (0, 2) {
                break;
            }
        }
        best.map(|best| best.1.model()).unwrap_or_default()
    }

    fn changed(&self, draft: Option<Draft>, random: &mut ChaCha8Rng) -> Draft {
        let judge = &self.judge;
        let mut draft = draft.unwrap_or_default();
        let rules = draft.rules.len();
        let [one, other] = [(); 2].map(|()| random.random_range(0..rules.max(1)));
        match random.random_range(0..12) {
            _ if rules == 0 => self.cover(&mut draft, random),
            0 => {
                draft.rules.truncate(one.max(other));
                self.cover(&mut draft, random);
            }
            1..=4 => {
                for _ in 0..random.random_range(1..=rules.min(3)) {
                    draft.rules.remove(random.random_range(0..draft.rules.len()));
                }
            }
            5..=7 => {
                let mut tests = draft.rules[one].tests.clone();
                tests.ranges.keys().copied().choose(random).and_then(|column| tests.ranges.remove(&column));
                let rule = judge.rule(tests, draft.rules.remove(one).class);
                draft.rules.insert(random.random_range(one..rules), rule);
            }
            8..=9 => {
                let class = draft.rules[one].class;
                let shared = |rule: &usize| {
                    draft.rules[*rule]
                        .tests
                        .ranges
                        .keys()
                        .filter(|column| draft.rules[one].tests.ranges.contains_key(column))
                        .count()
                };
                let alike = (0..rules)
                    .filter(|&rule| rule != one && draft.rules[rule].class == class)
                    .choose_multiple(random, 3);
                if let Some(other) = alike.into_iter().max_by_key(shared) {
                    let mut tests = draft.rules[one].tests.clone();
                    tests.ranges.retain(|column, range| {
                        draft.rules[other]
                            .tests
                            .ranges
                            .get(column)
                            .map(|own| *range = (range.0.min(own.0), range.1.max(own.1)))
                            .is_some()
                    });
                    draft.rules[one.max(other)] = judge.rule(tests, class);
                    draft.rules.remove(one.min(other));
                }
            }
            10 => {
                // Without one definition, whose body is then saved.
                let column = draft.uses().filter(|&column| judge.bodies[column].once > 0).choose(random);
                draft.rules.retain(|rule| column.is_none_or(|column| !rule.tests.ranges.contains_key(&column)));
            }
            _ => {
                let rule = draft.rules.remove(one);
                draft.rules.insert(other, rule);
            }
        }
        self.mend(&mut draft, random);
        judge.minimise(&mut draft, random);
        while self.limit.is_some_and(|limit| judge.size(&draft) > limit) && judge.shrink(&mut draft) {}
        draft
    }

    /// Appends the rule that takes most of some class for its size, until one class is left or the list is full.
    fn cover(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let judge = &self.judge;
        loop {
            let left = judge.reaching(draft, draft.rules.len());
            let sizes: Vec<u64> =
                judge.classes.iter().map(|class| count([&left, class], |[left, class]| left & class)).collect();
            let present: Vec<usize> = (0..sizes.len()).filter(|&class| sizes[class] > 0).collect();
            let allowed = (0..sizes.len()).filter(|&class| Some(class) != judge.protected || present == [class]);
            draft.otherwise = allowed.max_by_key(|&class| sizes[class]).unwrap_or(0);
            if present.len() < 2 || self.limit.is_some_and(|limit| 2 * judge.size(draft) >= limit) {
                return;
            }
            let mut options = Vec::new();
            for &class in present.choose_multiple(random, 4).collect::<Vec<_>>() {
                let [good, bad] = [0, u64::MAX]
                    .map(|flip| combined([&left, &judge.classes[class]], |[left, class]| left & (class ^ flip)));
                let Some((tests, cost)) = self.candidate(draft, class, &good, &bad, random) else { continue };
                let rule = judge.rule(tests, class);
                let taken = count([&good, &rule.rows], |[good, rows]| good & rows);
                options.push((taken as f64 / sizes[class] as f64 / (cost + 1) as f64, rule));
            }
            match options.into_iter().max_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((_, rule)) => draft.rules.push(rule),
                None => return,
            }
        }
    }

    /// Puts rules in front of errors, until there are none that can be mended or the list is full.
    fn mend(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let (judge, mut failures) = (&self.judge, 0);
        while failures < 4 && self.limit.is_none_or(|limit| judge.size(draft) <= limit + 2) {
            let (loss, wrong) = (judge.score(draft).0, judge.wrong(draft, 0));
            let mut options = Vec::new();
            for row in sample(&wrong, 2, random).into_iter().map(|row| row as usize) {
                let class = usize::from(judge.labels.classes[row]);
                let erring = draft.rules.iter().take_while(|rule| rule.rows[row / 64] >> (row % 64) & 1 == 0).count();
                let place = if random.random_bool(0.7) { erring } else { random.random_range(0..=erring) };
                let left = judge.reaching(draft, place);
                let good =
                    combined([&left, &judge.classes[class], &wrong], |[left, class, wrong]| left & class & wrong);
                let bad = combined([&left, &judge.classes[class]], |[left, class]| left & !class);
                let Some((tests, cost)) = self.candidate(draft, class, &good, &bad, random) else { continue };
                let mut mended = draft.clone();
                mended.rules.insert(place, judge.rule(tests, class));
                options.extend(
                    loss.checked_sub(judge.score(&mended).0)
                        .filter(|&gain| gain > 0)
                        .map(|gain| (gain as f64 / (cost + 1) as f64, mended)),
                );
            }
            match options.into_iter().max_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((_, mended)) => *draft = mended,
                None if loss == 0 => return,
                None => failures += 1,
            }
        }
    }

    /// Tests that admit many good rows and no bad one, or few if errors are allowed; and the size that they add.
    fn candidate(
        &self,
        draft: &Draft,
        class: usize,
        good: &Rows,
        bad: &Rows,
        random: &mut ChaCha8Rng,
    ) -> Option<(Conjunction, usize)> {
        let Judge { columns, bodies, thresholds, .. } = &self.judge;
        let offered = |cost: &Cost| {
            let chances = CHOICE * if cost.once == 0 { 3 } else { 1 };
            if random.random_range(0..columns.len()) < chances { cost.each + cost.once } else { 0 }
        };
        let mut costs: Vec<usize> = bodies.iter().map(offered).collect();
        draft.uses().for_each(|column| costs[column] = bodies[column].each);
        let (goods, caution) = (sample(good, WINDOW, random), random.random_range(0.1..0.7));
        let lenient = self.limit.is_some() && Some(class) != self.judge.protected && random.random_bool(0.8);
        let window = if lenient { WINDOW << random.random_range(0..5) >> 2 } else { WINDOW };
        let (wanted, mut unwanted) =
            (Examples::new(columns, &costs, &goods), Examples::new(columns, &costs, &sample(bad, window, random)));
        let priced =
            |tests: Conjunction| (tests.clone(), tests.ranges.keys().map(|&column| costs[column].max(1)).sum());
        for _ in 0..MOST_CHECKS {
            let Some(tests) = separate(columns, &costs, &wanted, &unwanted, caution, |_, _, _| false) else { break };
            let size = |rows: &Rows| count([&thresholds.admitted(rows, &tests)], |[word]| word);
            let mistakes = sample(&thresholds.admitted(bad, &tests), 128, random);
            if mistakes.is_empty() || (lenient && 4 * size(bad) < size(good)) {
                return Some(priced(tests));
            }
            unwanted.extend(columns, &costs, &mistakes);
        }
        // One row by all its values, less those that it can do without.
        let row = *goods.choose(random)? as usize;
        let mut tests = Conjunction {
            ranges: columns.iter().map(|column| (column.bins[row], column.bins[row])).enumerate().collect(),
        };
        let is_pure = |tests: &Conjunction| thresholds.admitted(bad, tests).iter().all(|&word| word == 0);
        (self.limit.is_none() && is_pure(&tests)).then_some(())?;
        for column in (0..columns.len()).rev() {
            let range = tests.ranges.remove(&column)?;
            tests.ranges.extend((!is_pure(&tests)).then_some((column, range)));
        }
        Some(priced(tests))
    }
}
