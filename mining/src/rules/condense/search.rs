//! The steps of a search: changing a rule's bounds, moving a rule, growing a new one, and checking on every row.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Goal,
    window::{Rule, Stakes, Window, members},
};
use crate::rules::{
    bound::Bound,
    model::{Case, Model},
    rows::{Rows, Thresholds},
    training::Training,
};

/// The nominal seconds of a unit of the window's work.
const WORK: f64 = 0.35e-9;
/// A rule may have so many bounds, or as many as most have in the first list.
const MOST_BOUNDS: usize = 6;
/// What a wrong row's weight gains at each step, and the share of what it has gained that every row keeps.
const PRESSURE: f32 = 0.2;
const MEMORY: f32 = 0.9999;
/// The steps from one forgetting to the next.
const FORGET_EVERY: i32 = 16;
/// Where no row is wrong and the tests are to be plainer, the share of its weight that each keeps.
const RELIEF: f32 = 0.9;
/// The weight that a plain test is worth, for each goal.
const PRICE_FOR_FEWER: f32 = 2.0;
const PRICE_FOR_PLAINER: f32 = 10.0;
/// Prices vary at random by up to this much, so that ties go either way.
const JITTER: f32 = 0.3;
/// How often a step grows a new rule, or moves one. The others change a rule's bounds.
const GROWING: f64 = 0.05;
const MOVING: f64 = 0.05;
/// How often those pick a rule that bears on a wrong row, and how often they change two bounds at once.
const FOCUS: f64 = 0.7;
const TWO_AT_ONCE: f64 = 0.4;
/// The rows that join the window for each rule and bound of the first list, and the fewest that do after a check.
const WITNESSES: usize = 2;
const NEW_ROWS: usize = 4;

pub(super) struct Search<'a> {
    training: Training<'a>,
    thresholds: Thresholds<'a>,
    answered: Rows,
    /// The rows of each class.
    classes: Vec<Rows>,
    window: Window<'a>,
    /// What each column costs a reader.
    prices: Vec<usize>,
    most_bounds: usize,
    otherwise: usize,
    goal: Goal,
    rules: Vec<Rule>,
    /// The best rules that are right on every row.
    pub best: Vec<Rule>,
    pub steps: u64,
    random: ChaCha8Rng,
}

/// A rule that is to be changed, and the bound that is to go, if that is settled.
#[derive(Clone, Copy)]
struct Suspect {
    place: usize,
    bound: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(training: Training<'a>, offered: &'a [usize], rules: Vec<Rule>, otherwise: usize, seed: u64) -> Self {
        let labels = training.labels;
        let rows_of = |wanted: usize| Rows::passing(&labels.classes, |class| usize::from(class) == wanted);
        let bounds: usize = rules.iter().map(|rule| rule.bounds.len()).sum();
        let mut search = Search {
            training,
            thresholds: Thresholds::new(training.columns),
            answered: Rows::answered(labels),
            classes: (0..labels.class_count()).map(rows_of).collect(),
            window: Window::new(training, offered),
            prices: training.reading_prices(),
            most_bounds: MOST_BOUNDS.max(bounds.div_ceil(rules.len().max(1))),
            otherwise,
            goal: Goal::FewerRules,
            best: rules.clone(),
            rules,
            steps: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        search.take_in_witnesses();
        search
    }

    pub fn effort(&self) -> f64 {
        WORK * self.window.work.get() as f64
    }

    pub fn model(&self, rules: &[Rule]) -> Model {
        let case =
            |rule: &Rule| Case { tests: Bound::joined(rule.bounds.clone(), self.training.columns), class: rule.class };
        // A rule that has lost all its bounds takes every row that is left.
        let stated = rules.iter().take_while(|rule| !rule.bounds.is_empty()).count();
        let otherwise = rules.get(stated).map_or(self.otherwise, |rule| rule.class);
        Model { rules: rules[..stated].iter().map(case).collect(), otherwise, ..Model::default() }
    }

    /// Goes back to the best list, to seek some goal from there.
    pub fn start(&mut self, goal: Goal) {
        self.goal = goal;
        self.rules.clone_from(&self.best);
    }

    /// Takes one step, and says whether it found a new best.
    pub fn step(&mut self) -> bool {
        self.steps += 1;
        let wrong = Vec::from_iter(members(&self.window.wrong(&self.rules, self.otherwise)));
        let is_better = (self.rules.len(), self.price(&self.rules)) < (self.best.len(), self.price(&self.best));
        if wrong.is_empty() && is_better {
            return self.check();
        }
        if wrong.is_empty() && self.goal == Goal::FewerRules {
            self.rules.remove(self.window.weakest(&self.rules, self.otherwise));
            return false;
        }
        self.reweigh(&wrong);
        let culprit = wrong.choose(&mut self.random).copied();
        let draw = self.random.random::<f64>();
        match culprit {
            _ if self.rules.is_empty() => {}
            Some(member) if draw < GROWING => self.grow_rule(member),
            _ if draw > 1.0 - MOVING => self.move_rule(),
            _ => self.change_rule(culprit),
        }
        false
    }

    /// What some rules' tests cost a reader.
    pub fn price(&self, rules: &[Rule]) -> usize {
        rules.iter().flat_map(|rule| &rule.bounds).map(|bound| self.prices[bound.column]).sum()
    }

    /// The weight that a plain test is worth.
    fn exchange_rate(&self) -> f32 {
        if self.goal == Goal::FewerRules { PRICE_FOR_FEWER } else { PRICE_FOR_PLAINER }
    }

    fn reweigh(&mut self, wrong: &[usize]) {
        for &member in wrong {
            self.window.weights[member] += PRESSURE;
        }
        if wrong.is_empty() {
            self.window.weights.iter_mut().for_each(|weight| *weight *= RELIEF);
        }
        if self.steps.is_multiple_of(FORGET_EVERY as u64) {
            let kept = MEMORY.powi(FORGET_EVERY);
            self.window.weights.iter_mut().for_each(|weight| *weight = 1.0 + (*weight - 1.0) * kept);
        }
    }

    /// Those of the task's rows, among some, that are within some bounds.
    fn admitted(&self, rows: &Rows, bounds: impl IntoIterator<Item = Bound>) -> Rows {
        let tests = Bound::joined(bounds, self.training.columns);
        self.window.spend(2 * (tests.ranges.len() + 3) * rows.words().len());
        self.thresholds.admitted(rows, &tests)
    }

    /// Takes in a few rows that show why each rule and each bound is there, so that the search starts by keeping them.
    fn take_in_witnesses(&mut self) {
        let mut witnesses = std::collections::BTreeSet::new();
        let mut reaching = self.answered.clone();
        for rule in &self.rules {
            let taken = self.admitted(&reaching, rule.bounds.clone());
            witnesses.extend(taken.sample(WITNESSES, &mut self.random));
            let others = reaching.without(&self.classes[rule.class]);
            for dropped in 0..rule.bounds.len() {
                let mut bounds = rule.bounds.clone();
                bounds.remove(dropped);
                witnesses.extend(self.admitted(&others, bounds).sample(WITNESSES, &mut self.random));
            }
            reaching = reaching.without(&taken);
        }
        for row in witnesses {
            self.window.add(row as usize);
        }
    }

    /// Tries the list on every row. It is the new best if it is right, and otherwise some of its errors join the window.
    fn check(&mut self) -> bool {
        let mut wrong = self.answered.without(&self.classes[self.otherwise]);
        for rule in self.rules.iter().rev() {
            let taken = self.admitted(&self.answered, rule.bounds.clone());
            let sets = [&taken, &self.classes[rule.class], &wrong];
            wrong = Rows::combined(sets, |[taken, right, later]| (taken & !right) | (later & !taken));
        }
        let errors = wrong.sample(NEW_ROWS.max(self.rules.len() / 4), &mut self.random);
        for &row in &errors {
            self.window.add(row as usize);
        }
        if errors.is_empty() {
            self.best.clone_from(&self.rules);
        }
        errors.is_empty()
    }

    fn add_bound(&mut self, rule: &mut Rule, stakes: &Stakes, caution: f32, kept: Option<usize>) {
        let rate = caution * self.exchange_rate();
        let price = |column: usize| rate * (self.prices[column] as f32 + JITTER * self.random.random::<f32>());
        rule.bounds.extend(self.window.best_bound(stakes, &rule.bounds, caution, kept, price));
    }

    fn cost(&self, rules: &[Rule]) -> f32 {
        self.window.loss(rules, self.otherwise) + self.exchange_rate() * self.price(rules) as f32
    }

    fn adopt_unless_worse(&mut self, rules: Vec<Rule>) {
        if self.cost(&rules) <= self.cost(&self.rules) {
            self.rules = rules;
        }
    }

    /// Grows a rule that puts a row right, more cautiously with each bound, in the place of the weakest.
    fn grow_rule(&mut self, member: usize) {
        let passes_by = |rule: &&Rule| !rule.bounds.iter().all(|&bound| self.window.passes(member, bound));
        let deciding = self.rules.iter().take_while(passes_by).count();
        let place = if self.random.random() { deciding } else { self.random.random_range(0..=deciding) };
        let mut rule = Rule { bounds: vec![], class: self.window.class(member) };
        let stakes = self.window.stakes(&self.rules, self.otherwise, place, rule.class);
        let mut caution: f32 = self.random.random_range(0.1..0.5);
        for _ in 0..self.most_bounds {
            let bounds = rule.bounds.len();
            self.add_bound(&mut rule, &stakes, caution, Some(member));
            if rule.bounds.len() == bounds && caution == 1.0 {
                break;
            }
            caution = (2.0 * caution).min(1.0);
        }
        let mut rules = self.rules.clone();
        rules.insert(place, rule);
        rules.remove(self.window.weakest(&rules, self.otherwise));
        self.adopt_unless_worse(rules);
    }

    fn move_rule(&mut self) {
        let mut rules = self.rules.clone();
        let moved = rules.remove(self.random.random_range(0..rules.len()));
        rules.insert(self.random.random_range(0..=rules.len()), moved);
        self.adopt_unless_worse(rules);
    }

    /// Takes up to two bounds from a rule, and gives it the best in their place.
    fn change_rule(&mut self, culprit: Option<usize>) {
        let suspects =
            culprit.filter(|_| self.random.random_bool(FOCUS)).map_or(vec![], |member| self.suspects(member));
        let anyone = Suspect { place: self.random.random_range(0..self.rules.len()), bound: None };
        let Suspect { place, bound } = suspects.choose(&mut self.random).copied().unwrap_or(anyone);
        let old = self.rules.remove(place);
        let stakes = self.window.stakes(&self.rules, self.otherwise, place, old.class);

        let mut new = old.clone();
        let has_room = new.bounds.len() < self.most_bounds;
        let dropped = bound.unwrap_or_else(|| self.random.random_range(0..new.bounds.len() + usize::from(has_room)));
        if dropped < new.bounds.len() {
            new.bounds.remove(dropped);
        }
        let is_double = !new.bounds.is_empty() && self.random.random_bool(TWO_AT_ONCE);
        if is_double {
            new.bounds.remove(self.random.random_range(0..new.bounds.len()));
            let caution = self.random.random_range(0.2..0.8);
            self.add_bound(&mut new, &stakes, caution, None);
        }
        self.add_bound(&mut new, &stakes, 1.0, None);

        let price = |rule: &Rule| self.exchange_rate() * self.price(std::slice::from_ref(rule)) as f32;
        let worth = |rule: &Rule| self.window.gain(&stakes, &rule.bounds) - price(rule);
        let is_worse = is_double && worth(&new) < worth(&old);
        self.rules.insert(place, if is_worse { old } else { new });
    }

    /// The rule that gets a row wrong, and each before it that would get it right but for one bound.
    fn suspects(&self, member: usize) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        for (place, rule) in self.rules.iter().enumerate() {
            let mut failed = (0..rule.bounds.len()).filter(|&bound| !self.window.passes(member, rule.bounds[bound]));
            let bound = failed.next();
            if bound.is_none() {
                suspects.extend([Suspect { place, bound }; 2]);
                break;
            }
            if failed.next().is_none() && rule.class == self.window.class(member) {
                suspects.push(Suspect { place, bound });
            }
        }
        suspects
    }
}
