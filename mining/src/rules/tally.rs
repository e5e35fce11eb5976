//! Where a model sends some rows. Its rules' figures, its confusion and its probabilities all follow from that.

use endlore_solver::{Bits, vector::pack};
use rayon::prelude::*;

use super::{
    Labels,
    model::{Branch, Model},
};
use crate::dataset::Column;

/// Rows go through a model a word at a time, since neighbours mostly go the same way.
const WORD: usize = 64;
/// So few rows of a word are quicker to test one by one.
const FEW_ROWS: u32 = 6;
/// The most parts that the rows are counted in, each with its own tally.
const PARTS: usize = 8;

/// The rows at each of a model's outlets: a tree's leaves, or a list's rules.
#[derive(Clone)]
pub(super) struct Tally {
    pub outlets: Vec<Outlet>,
    middle: usize,
}

#[derive(Clone, Default)]
pub(super) struct Outlet {
    /// One for each class that comes here.
    pub groups: Vec<Group>,
    /// Of the rows that it gets right, the nearest to the middle. That is more typical than the first, which has its
    /// men in a corner.
    pub example: Option<usize>,
}

/// Some rows of one class.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub class: usize,
    pub rows: u64,
    /// In the labels' units.
    pub weight: u64,
}

impl Tally {
    pub fn of(model: &Model, columns: &[Column], labels: &Labels) -> Tally {
        let rows = labels.classes.len();
        let empty = || Tally { outlets: vec![Outlet::default(); model.outlets()], middle: rows / 2 };
        let part = rows.div_ceil(PARTS).next_multiple_of(1 << 16).max(1);
        let count = |first: usize| {
            let mut tally = empty();
            let mut router = Router { model, columns, waiting: vec![] };
            for start in (first..rows.min(first + part)).step_by(WORD) {
                let all = u64::MAX >> (WORD - (rows - start).min(WORD));
                let answered = passing(&labels.classes, start, all, Labels::is_answer);
                router.route(start, answered, |outlet, rows| {
                    tally.add(outlet, model.class_of_outlet(outlet), labels, start, rows)
                });
            }
            tally
        };
        (0..rows).into_par_iter().step_by(part).map(count).reduce_with(Tally::merged).unwrap_or_else(empty)
    }

    /// The weight of the rows that the model gets wrong.
    pub fn loss(&self, model: &Model) -> u64 {
        self.groups(model).filter(|(said, group)| *said != group.class).map(|(_, group)| group.weight).sum()
    }

    /// The number of those rows.
    pub fn errors(&self, model: &Model) -> u64 {
        self.groups(model).filter(|(said, group)| *said != group.class).map(|(_, group)| group.rows).sum()
    }

    /// Every group, with the class that the model gives it.
    pub fn groups(&self, model: &Model) -> impl Iterator<Item = (usize, Group)> {
        let outlets = self.outlets.iter().enumerate();
        outlets.flat_map(move |(place, outlet)| {
            outlet.groups.iter().map(move |&group| (model.class_of_outlet(place), group))
        })
    }

    /// Of two rows, the one that makes the better example.
    pub fn more_typical(&self, left: Option<usize>, right: Option<usize>) -> Option<usize> {
        left.into_iter().chain(right).min_by_key(|&row| (row.abs_diff(self.middle), row))
    }

    /// Adds some rows of the word at `start` to an outlet that gives the class `said`.
    fn add(&mut self, outlet: usize, said: usize, labels: &Labels, start: usize, mut rows: u64) {
        while rows != 0 {
            let class = labels.classes[start + rows.trailing_zeros() as usize];
            let alike = passing(&labels.classes, start, rows, |other| other == class);
            rows &= !alike;
            let members = || Bits([alike]).squares().map(|bit| start + bit);
            let count = u64::from(alike.count_ones());
            let weight = if labels.weights.is_some() { members().map(|row| labels.weight(row)).sum() } else { count };
            self.outlets[outlet].add(Group { class: class.into(), rows: count, weight });
            if usize::from(class) == said {
                let nearest = self.nearest_to_middle(start, alike);
                self.outlets[outlet].example = self.more_typical(self.outlets[outlet].example, nearest);
            }
        }
    }

    fn nearest_to_middle(&self, start: usize, rows: u64) -> Option<usize> {
        if start >= self.middle {
            Some(start + rows.trailing_zeros() as usize)
        } else if start + WORD <= self.middle {
            Some(start + rows.ilog2() as usize)
        } else {
            Bits([rows]).squares().fold(None, |nearest, bit| self.more_typical(nearest, Some(start + bit)))
        }
    }

    fn merged(mut self, other: Tally) -> Tally {
        for (place, more) in other.outlets.into_iter().enumerate() {
            self.outlets[place].example = self.more_typical(self.outlets[place].example, more.example);
            for group in more.groups {
                self.outlets[place].add(group);
            }
        }
        self
    }
}

impl Outlet {
    pub fn rows(&self) -> u64 {
        self.groups.iter().map(|group| group.rows).sum()
    }

    pub fn weight(&self) -> u64 {
        self.groups.iter().map(|group| group.weight).sum()
    }

    fn add(&mut self, more: Group) {
        match self.groups.binary_search_by_key(&more.class, |group| group.class) {
            Ok(place) => {
                self.groups[place].rows += more.rows;
                self.groups[place].weight += more.weight;
            }
            Err(place) => self.groups.insert(place, more),
        }
    }
}

/// Sends words of rows through a model.
struct Router<'a> {
    model: &'a Model,
    columns: &'a [Column],
    /// The branches that some rows have yet to go down.
    waiting: Vec<(usize, u64)>,
}

impl Router<'_> {
    /// Calls `arrive` with each outlet that some rows of the word at `start` come to, and those rows.
    fn route(&mut self, start: usize, mut rows: u64, mut arrive: impl FnMut(usize, u64)) {
        let Router { model, columns, waiting } = self;
        if model.counts_points() {
            for bit in Bits([rows]).squares() {
                arrive(model.outlet(|column| columns[column].bins[start + bit]), 1 << bit);
            }
            return;
        }
        if !model.is_tree() {
            for (place, rule) in model.rules.iter().enumerate() {
                let mut taken = rows;
                for (&column, &(first, last)) in &rule.tests.ranges {
                    taken = passing(&columns[column].bins, start, taken, |bin| (first..=last).contains(&bin));
                }
                arrive(place, taken);
                rows &= !taken;
            }
            return arrive(model.rules.len(), rows);
        }
        waiting.push((0, rows));
        while let Some((place, rows)) = waiting.pop() {
            let Branch::Split { column, threshold, below } = model.branches[place] else {
                arrive(place, rows);
                continue;
            };
            let lower = passing(&columns[column].bins, start, rows, |bin| bin <= threshold);
            waiting.extend([(below, lower), (below + 1, rows & !lower)].into_iter().filter(|&(_, rows)| rows != 0));
        }
    }
}

/// Those of some rows of the word at `start` whose items pass a test.
#[inline]
fn passing<T: Copy>(items: &[T], start: usize, rows: u64, test: impl Fn(T) -> bool) -> u64 {
    if rows.count_ones() > FEW_ROWS
        && let Some(items) = items[start..].first_chunk::<WORD>()
    {
        let mut word = [0];
        pack(WORD, items, &mut word, test);
        return word[0] & rows;
    }
    Bits([rows]).squares().map(|bit| u64::from(test(items[start + bit])) << bit).sum()
}
