//! Which symmetry classes a dataset has.

use endlore_solver::{Bits, Colour, Node, Position, Set};

use crate::{Context, Formula, Result};

/// Some of an ending's positions, one for each symmetry class, in the order of their rows in a dataset.
///
/// ```
/// use endlore_mining::{Context, Scope, dataset::Population};
/// use endlore_solver::{Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let mut population = Population::new(&context, Some(Colour::Black), None)?;
/// assert_eq!(population.classes(), 28_056);
/// population.sample(100, 7);
/// assert_eq!(population.iter(&context).count(), 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Population {
    /// Each side to move that it has, with its canonical positions.
    pub(super) sides: Vec<(Colour, Set)>,
}

/// The members of a part of a set.
pub(super) fn count(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

impl Population {
    /// The classes with one side to move, or either, in which a condition holds.
    pub fn new(context: &Context, turn: Option<Colour>, condition: Option<&Formula>) -> Result<Population> {
        let side = |turn| {
            let mut set = match condition {
                Some(condition) => context.select(turn, condition)?,
                None => context.space().legal(turn).clone(),
            };
            set.keep(context.space().canonical());
            Ok((turn, set))
        };
        let turns = Colour::BOTH.into_iter().filter(|&side| turn.is_none_or(|turn| turn == side));
        Ok(Population { sides: turns.map(side).collect::<Result<_>>()? })
    }

    /// Those of its classes that have one side to move.
    pub fn with_turn(&self, turn: Colour) -> Population {
        Population { sides: self.sides.iter().filter(|(side, _)| *side == turn).cloned().collect() }
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.sides.iter().map(|(_, set)| count(set)).sum()
    }

    /// The number of positions that they stand for.
    pub fn positions(&self, context: &Context) -> u64 {
        self.sides.iter().map(|(_, set)| context.space().count(&context.space().symmetrised(set))).sum()
    }

    /// The canonical positions of one of its sides.
    pub(crate) fn set(&self, side: usize) -> &Set {
        &self.sides[side].1
    }

    /// The classes' canonical nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.sides
            .iter()
            .flat_map(|&(turn, ref set)| set.members().map(move |(cell, lane)| Node { ending: 0, cell, lane, turn }))
    }

    /// The classes' canonical positions.
    pub fn iter(&self, context: &Context) -> impl Iterator<Item = Result<Position>> {
        let space = context.space();
        self.sides
            .iter()
            .flat_map(move |(turn, set)| set.members().map(move |(cell, lane)| Ok(space.position(cell, lane, *turn)?)))
    }

    /// Keeps the classes with some ascending numbers.
    pub(super) fn keep(&mut self, numbers: impl Iterator<Item = usize>) {
        let mut numbers = numbers.peekable();
        let mut first = 0;
        for word in self.sides.iter_mut().flat_map(|(_, set)| set.iter_mut()) {
            let end = first + word.count_ones() as usize;
            let mut kept = 0;
            if numbers.peek().is_some_and(|&next| next < end) {
                for (number, bit) in (first..).zip(Bits([*word]).squares()) {
                    if numbers.next_if_eq(&number).is_some() {
                        kept |= 1 << bit;
                    }
                }
            }
            *word = kept;
            first = end;
        }
    }
}
