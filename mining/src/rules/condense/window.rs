//! The hard rows that a search looks at, each with a weight, and what a list makes of them.

use std::cell::Cell;

use endlore_solver::Bits;

use crate::rules::{bound::Bound, training::Training};

/// The most bins in all the columns on offer. A power of two, so that a bin's number needs no check.
pub(super) const MOST_BINS: usize = 1 << 13;
/// The work of counting a cell into a histogram, or of judging a cut, and that of a new set, where a word is 1.
const CELL: usize = 2;
const CUT: usize = 5;
const SET: usize = 40;

#[derive(Clone)]
pub(super) struct Rule {
    pub bounds: Vec<Bound>,
    pub class: usize,
}

/// Some of a window's rows, as bits.
pub(super) type Set = Vec<u64>;

pub(super) struct Window<'a> {
    training: Training<'a>,
    offered: &'a [usize],
    /// The bins of the columns on offer are numbered through. By column, the number of its first.
    first_bins: Vec<usize>,
    /// Each row's number in the task, and its weight.
    pub rows: Vec<usize>,
    pub weights: Vec<f32>,
    /// Row by row, the number of its bin in each column on offer.
    cells: Vec<u16>,
    /// By bin, the rows at or below it in its column.
    below: Vec<Set>,
    classes: Vec<Set>,
    all: Set,
    pub work: Cell<usize>,
}

/// What a rule is to do with some rows that reach it: admit those of its class, and shun the others.
pub(super) struct Stakes {
    pub rows: Set,
    pub class: usize,
}

pub(super) fn members(set: &Set) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(place, &word)| Bits([word]).squares().map(move |bit| 64 * place + bit))
}

impl<'a> Window<'a> {
    pub fn new(training: Training<'a>, offered: &'a [usize]) -> Self {
        let mut first_bins = vec![0; training.columns.len()];
        let mut bins = 0;
        for &column in offered {
            first_bins[column] = bins;
            bins += training.columns[column].ranges.len();
        }
        Window {
            training,
            offered,
            first_bins,
            rows: vec![],
            weights: vec![],
            cells: vec![],
            below: vec![vec![]; bins],
            classes: vec![vec![]; training.labels.class_count()],
            all: vec![],
            work: Cell::new(0),
        }
    }

    /// Takes in one of the task's rows.
    pub fn add(&mut self, row: usize) {
        let place = self.rows.len() / 64;
        let bit = 1 << (self.rows.len() % 64);
        if bit == 1 {
            for set in self.below.iter_mut().chain(&mut self.classes).chain([&mut self.all]) {
                set.push(0);
            }
        }
        for &offer in self.offered {
            let column = &self.training.columns[offer];
            let bin = self.first_bins[offer] + usize::from(column.bins[row]);
            self.cells.push(bin as u16);
            for set in &mut self.below[bin..self.first_bins[offer] + column.ranges.len()] {
                set[place] |= bit;
            }
        }
        self.classes[self.training.labels.class(row)][place] |= bit;
        self.all[place] |= bit;
        self.rows.push(row);
        self.weights.push(1.0);
        self.spend(CUT * self.below.len());
    }

    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn class(&self, member: usize) -> usize {
        self.training.labels.class(self.rows[member])
    }

    #[inline]
    pub fn passes(&self, member: usize, bound: Bound) -> bool {
        bound.admits(self.training.columns[bound.column].bins[self.rows[member]])
    }

    fn admitted(&self, rows: &Set, bounds: &[Bound]) -> Set {
        self.spend(SET + (bounds.len() + 2) * rows.len());
        let mut admitted = rows.clone();
        for bound in bounds {
            let flip = if bound.above { u64::MAX } else { 0 };
            let below = &self.below[self.first_bins[bound.column] + usize::from(bound.threshold)];
            for (word, below) in admitted.iter_mut().zip(below) {
                *word &= below ^ flip;
            }
        }
        admitted
    }

    /// The rows that some rules get wrong.
    pub fn wrong(&self, rules: &[Rule], otherwise: usize) -> Set {
        let mut wrong = self.all.iter().zip(&self.classes[otherwise]).map(|(all, right)| all & !right).collect();
        for rule in rules.iter().rev() {
            self.put_in_front(rule, &mut wrong);
        }
        wrong
    }

    /// Changes the rows that some rules get wrong, as one more is put in front of them.
    fn put_in_front(&self, rule: &Rule, wrong: &mut Set) {
        let taken = self.admitted(&self.all, &rule.bounds);
        for ((wrong, taken), right) in wrong.iter_mut().zip(taken).zip(&self.classes[rule.class]) {
            *wrong = (taken & !right) | (*wrong & !taken);
        }
    }

    /// Takes away the rows that a rule admits.
    fn go_past(&self, rule: &Rule, rows: &mut Set) {
        let taken = self.admitted(rows, &rule.bounds);
        for (word, taken) in rows.iter_mut().zip(taken) {
            *word &= !taken;
        }
    }

    pub fn loss(&self, rules: &[Rule], otherwise: usize) -> f32 {
        members(&self.wrong(rules, otherwise)).map(|member| self.weights[member]).sum()
    }

    /// The rows to which one more rule, at some place in a list, would make a difference.
    pub fn stakes(&self, rules: &[Rule], otherwise: usize, place: usize, class: usize) -> Stakes {
        let mut stakes = self.stakes_among(&self.all, &self.wrong(&rules[place..], otherwise), class);
        for rule in &rules[..place] {
            self.go_past(rule, &mut stakes.rows);
        }
        stakes
    }

    fn stakes_among(&self, reaching: &Set, wrong_later: &Set, class: usize) -> Stakes {
        let words = reaching.iter().zip(wrong_later).zip(&self.classes[class]);
        Stakes { rows: words.map(|((reaching, wrong), own)| reaching & !(wrong ^ own)).collect(), class }
    }

    /// The weight that some bounds put right, less the weight that they spoil.
    pub fn gain(&self, stakes: &Stakes, bounds: &[Bound]) -> f32 {
        let admitted = self.admitted(&stakes.rows, bounds);
        members(&admitted).map(|member| self.stake(member, stakes.class, 1.0)).sum()
    }

    #[inline]
    fn stake(&self, member: usize, class: usize, caution: f32) -> f32 {
        let is_own = self.classes[class][member / 64] >> (member % 64) & 1 == 1;
        self.weights[member] * if is_own { 1.0 } else { -caution }
    }

    /// The place of the rule that would be missed least.
    pub fn weakest(&self, rules: &[Rule], otherwise: usize) -> usize {
        let mut wrong_later = vec![self.wrong(&[], otherwise)];
        for rule in rules.iter().skip(1).rev() {
            let mut wrong = wrong_later[wrong_later.len() - 1].clone();
            self.put_in_front(rule, &mut wrong);
            wrong_later.push(wrong);
        }
        let mut reaching = self.all.clone();
        let mut gains = Vec::new();
        for (rule, wrong_later) in rules.iter().zip(wrong_later.iter().rev()) {
            gains.push(self.gain(&self.stakes_among(&reaching, wrong_later, rule.class), &rule.bounds));
            self.go_past(rule, &mut reaching);
        }
        (0..gains.len()).min_by(|&left, &right| gains[left].total_cmp(&gains[right])).unwrap_or(0)
    }

    /// The bound to add to some others that gains most for its column's price, unless none pays. Spoiling a row counts
    /// for `caution` of its weight. If a row is to be `kept`, the bound admits it.
    pub fn best_bound(
        &self,
        stakes: &Stakes,
        bounds: &[Bound],
        caution: f32,
        kept: Option<usize>,
        mut price: impl FnMut(usize) -> f32,
    ) -> Option<Bound> {
        let width = self.offered.len();
        let mut by_bin = [0f32; MOST_BINS];
        let mut total = 0.0;
        for member in members(&self.admitted(&stakes.rows, bounds)) {
            let stake = self.stake(member, stakes.class, caution);
            total += stake;
            for &bin in &self.cells[member * width..][..width] {
                by_bin[usize::from(bin) % MOST_BINS] += stake;
            }
            self.spend(CELL * width);
        }
        self.spend(CUT * self.below.len());

        let mut best = None;
        let mut best_gain = total;
        for &column in self.offered {
            let price = price(column);
            let cuts = usize::from(self.training.columns[column].last_bin());
            let mut below = 0.0;
            for (threshold, stake) in by_bin[self.first_bins[column]..][..cuts].iter().enumerate() {
                below += stake;
                for (above, gain) in [(false, below - price), (true, total - below - price)] {
                    let bound = Bound { column, threshold: threshold as u8, above };
                    if gain > best_gain && kept.is_none_or(|member| self.passes(member, bound)) {
                        best = Some(bound);
                        best_gain = gain;
                    }
                }
            }
        }
        best
    }
}
