//! Copies the members' values out of a row of a space. Members mostly lie side by side, so they go a run at a time.

/// The values that are copied at once, however few of them are wanted. One copy of a fixed size costs less than a loop.
pub(super) const CHUNK: usize = 16;

/// Where a row's members are.
#[derive(Default)]
pub(super) struct Runs {
    runs: Vec<Run>,
    members: usize,
}

/// Up to a chunk of members that lie side by side.
struct Run {
    /// The first one's place in the row.
    place: u32,
    /// The members before it.
    earlier: u32,
}

impl Runs {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.members = 0;
    }

    /// Adds a word of members, whose lowest bit stands for some place.
    pub fn add(&mut self, first_place: usize, mut bits: u64) {
        while bits != 0 {
            let start = bits.trailing_zeros();
            let length = (bits >> start).trailing_ones().min(CHUNK as u32);
            self.runs.push(Run { place: first_place as u32 + start, earlier: self.members as u32 });
            self.members += length as usize;
            bits &= !(((1 << length) - 1) << start);
        }
    }

    /// Adds the members' values to a column, which should have room for a chunk more.
    pub fn copy<T: Copy + Default>(&self, row: &[T], column: &mut Vec<T>) {
        let start = column.len();
        column.resize(start + self.members + CHUNK, T::default());
        let added = &mut column[start..];
        for run in &self.runs {
            // What is copied beyond a run is overwritten by the next.
            let source = &row[run.place as usize..];
            let target = &mut added[run.earlier as usize..];
            match source.first_chunk::<CHUNK>() {
                Some(chunk) => target[..CHUNK].copy_from_slice(chunk),
                None => copy_end(source, target),
            }
        }
        column.truncate(start + self.members);
    }
}

/// This stands apart, or the compiler would make one call of any length from it and the copy of a whole chunk.
#[cold]
#[inline(never)]
fn copy_end<T: Copy>(source: &[T], target: &mut [T]) {
    target[..source.len()].copy_from_slice(source);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_the_members_are_copied() {
        let row: Vec<usize> = (0..100).collect();
        for words in [[0, 0], [u64::MAX, (1 << 36) - 1], [1 << 63, 1 << 35], [0xf0ff_ffe0_5555_0001, 0xb_0000_7fff]] {
            let mut runs = Runs::default();
            runs.add(0, words[0]);
            runs.add(64, words[1]);
            let mut column = vec![7];
            runs.copy(&row, &mut column);
            let members = (0..100).filter(|place| words[place / 64] >> (place % 64) & 1 == 1);
            assert_eq!(column, Vec::from_iter([7].into_iter().chain(members)));
        }
    }
}
