//! Finds a row's position by its number, with no list of all the positions.

use endlore_solver::{Bits, Node, Space};

use crate::dataset::{Population, Selection, population::count};

/// The words of a set between one running total and the next.
const STRIDE: usize = 32;

/// A selection's positions, in the order of its rows.
pub(super) enum Index {
    Classes(Counted),
    Listed(Vec<Node>),
}

/// A population, with how many classes come before each stride of each side's set.
pub(super) struct Counted {
    population: Population,
    before: Vec<usize>,
    classes: usize,
}

impl Index {
    pub fn new(selection: Selection) -> Index {
        match selection {
            Selection::Classes(population) => Index::Classes(Counted::new(population)),
            Selection::Listed(occurrences) => Index::Listed(occurrences.nodes().collect()),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Index::Classes(counted) => counted.classes,
            Index::Listed(nodes) => nodes.len(),
        }
    }

    /// The position in a row that there is.
    pub fn node(&self, space: &Space, row: usize) -> Node {
        match self {
            Index::Classes(counted) => counted.node(space, row),
            Index::Listed(nodes) => nodes[row],
        }
    }
}

impl Counted {
    fn new(population: Population) -> Counted {
        let mut before = Vec::new();
        let mut classes = 0;
        for stride in population.sides.iter().flat_map(|(_, set)| set.chunks(STRIDE)) {
            before.push(classes);
            classes += count(stride);
        }
        Counted { population, before, classes }
    }

    fn node(&self, space: &Space, row: usize) -> Node {
        let stride = self.before.partition_point(|&before| before <= row) - 1;
        let strides_a_side = self.before.len() / self.population.sides.len();
        let (turn, set) = &self.population.sides[stride / strides_a_side];
        let mut place = stride % strides_a_side * STRIDE;
        let mut left = row - self.before[stride];
        while left >= set[place].count_ones() as usize {
            left -= set[place].count_ones() as usize;
            place += 1;
        }
        let bit = Bits([set[place]]).squares().nth(left).expect("counted");
        let words = space.board().words();
        Node { ending: 0, cell: place / words, lane: place % words * 64 + bit, turn: *turn }
    }
}
