//! Sets of rows that soon grow few, such as those that a conjunction admits. Only the words that have any are kept.

use std::borrow::Cow;

use endlore_solver::Bits;

#[derive(Clone, Default)]
pub(super) struct Sparse {
    words: Vec<Word>,
    pub count: u32,
}

#[derive(Clone, Copy)]
struct Word {
    place: usize,
    bits: u64,
}

/// The rows that are in a set, or else those outside it.
pub(super) struct Filter<'a> {
    pub set: &'a [u64],
    pub outside: bool,
}

impl Word {
    #[inline(always)]
    fn passing(mut self, filters: &[Filter]) -> Option<Word> {
        // Asking whether any row is left costs as much as a few filters do.
        for filters in filters.chunks(3) {
            for filter in filters {
                self.bits &= filter.set[self.place] ^ if filter.outside { u64::MAX } else { 0 };
            }
            if self.bits == 0 {
                return None;
            }
        }
        Some(self)
    }
}

impl Sparse {
    /// The rows below some number.
    pub fn first(count: usize) -> Sparse {
        let word = |place: usize| Word { place, bits: u64::MAX >> (64 - (count - 64 * place).min(64)) };
        Sparse { words: (0..count.div_ceil(64)).map(word).collect(), count: count as u32 }
    }

    /// The rows of a set that has every word.
    pub fn of(set: &[u64]) -> Sparse {
        Sparse::first(64 * set.len()).narrowed(set, false)
    }

    /// The words that it keeps, which is the work of going through it.
    pub fn breadth(&self) -> usize {
        self.words.len()
    }

    /// About so many of its words, evenly spread. The stride is odd, so that it does not keep to one square.
    pub fn thinned(&self, most: usize) -> Cow<'_, Sparse> {
        if self.words.len() <= 2 * most {
            return Cow::Borrowed(self);
        }
        let words: Vec<Word> = self.words.iter().step_by((self.words.len() / most) | 1).copied().collect();
        Cow::Owned(Sparse { count: words.iter().map(|word| word.bits.count_ones()).sum(), words })
    }

    #[inline(always)]
    pub fn count_in(&self, set: &[u64]) -> u32 {
        self.words.iter().map(|word| (word.bits & set[word.place]).count_ones()).sum()
    }

    /// How many are in a set, or else outside it.
    #[inline(always)]
    pub fn count_by_side(&self, set: &[u64], outside: bool) -> u32 {
        if outside { self.count - self.count_in(set) } else { self.count_in(set) }
    }

    /// Those that are in a set, or else those outside it.
    #[inline(always)]
    pub fn narrowed(&self, set: &[u64], outside: bool) -> Sparse {
        let mut narrower = Sparse { words: vec![], count: 0 };
        for &Word { place, bits } in &self.words {
            let bits = if outside { bits & !set[place] } else { bits & set[place] };
            if bits != 0 {
                narrower.words.push(Word { place, bits });
                narrower.count += bits.count_ones();
            }
        }
        narrower
    }

    /// Those that pass some filters.
    pub fn passing(&self, filters: &[Filter]) -> Sparse {
        let words: Vec<Word> = self.words.iter().filter_map(|word| word.passing(filters)).collect();
        Sparse { count: words.iter().map(|word| word.bits.count_ones()).sum(), words }
    }

    /// How many words come before the first in which some row passes some filters.
    pub fn first_passing(&self, filters: &[Filter]) -> Option<usize> {
        self.words.iter().position(|word| word.passing(filters).is_some())
    }

    /// Takes its rows out of a set.
    pub fn remove_from(&self, set: &mut [u64]) {
        for word in &self.words {
            set[word.place] &= !word.bits;
        }
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.words.iter().flat_map(|word| Bits([word.bits]).squares().map(|bit| 64 * word.place + bit))
    }

    /// The member that has so many before it.
    pub fn member(&self, mut rank: u32) -> Option<usize> {
        for word in &self.words {
            match rank.checked_sub(word.bits.count_ones()) {
                Some(further) => rank = further,
                None => return Bits([word.bits]).squares().nth(rank as usize).map(|bit| 64 * word.place + bit),
            }
        }
        None
    }
}
