//! The wins that best lines start from.

use endlore_solver::{Colour, Field, Node, Set, Space, Value};
use rayon::prelude::*;

use crate::{Context, Formula, Result};

/// The default starts hold at least one win in so many, so that a few freak positions do not speak for the ending.
const FEWEST_STARTS: u64 = 50;
/// Wins of a lesser depth are left out of that count. They are mostly a man that hangs or a pawn that runs, and in an
/// ending with a pawn they far outnumber the wins that take technique.
const LEAST_TECHNICAL_DEPTH: usize = 4;

/// Some of the positions that White, to move, wins.
pub(super) struct Starts {
    /// One diagram of each symmetry class.
    classes: Set,
    /// The positions that those stand for.
    pub positions: u64,
    /// All of White's wins, starts or not.
    pub wins: u64,
    /// The depth from which wins are starts, unless a condition chose them.
    pub least_depth: Option<u32>,
}

impl Starts {
    /// The wins in which a condition holds, or else the deep ones.
    pub fn new(context: &Context, condition: Option<&Formula>) -> Result<Starts> {
        let space = context.space();
        let chosen = condition.map(|condition| context.select(Colour::White, condition)).transpose()?;
        let values = context.values(0, context.scoring(), Colour::White)?;
        let mut classes = values.select(space, |value| Value(value).is_win());
        let wins = space.count(&classes);
        let mut least_depth = None;
        if let Some(chosen) = chosen {
            classes.keep(&chosen);
        } else if wins > 0 {
            let depth = deep(&wins_by_depth(space, &values));
            let shallowest = Value::win(2 * depth - 1).0;
            classes.keep(&values.select(space, |value| value <= shallowest));
            least_depth = Some(depth);
        }
        let positions = space.count(&classes);
        classes.keep(space.canonical());
        Ok(Starts { classes, positions, wins, least_depth })
    }

    pub fn class_count(&self) -> u64 {
        self.classes.words().map(|(_, word)| u64::from(word.count_ones())).sum()
    }

    /// Each class, with the number of positions that it stands for.
    pub fn weighted<'a>(&'a self, space: &'a Space) -> impl Iterator<Item = (Node, u64)> + 'a {
        self.classes.members().map(|(cell, lane)| {
            let node = Node { ending: 0, cell, lane, turn: Colour::White };
            (node, space.weight(&space.diagram(cell, lane)) as u64)
        })
    }
}

/// The number of wins at each depth, up to a common factor.
fn wins_by_depth(space: &Space, values: &Field<u16>) -> Vec<u64> {
    let add = |counts: &mut Vec<u64>, depth: usize, count: u64| {
        if counts.len() <= depth {
            counts.resize(depth + 1, 0);
        }
        counts[depth] += count;
    };
    let count_row = |mut counts: Vec<u64>, row: usize| {
        let weight = space.row_weight(row);
        for value in values.row(row).iter().map(|&value| Value(value)).filter(|value| value.is_win()) {
            add(&mut counts, value.depth().unwrap_or(0) as usize, weight);
        }
        counts
    };
    let merge = |mut counts: Vec<u64>, more: Vec<u64>| {
        for (depth, count) in more.into_iter().enumerate() {
            add(&mut counts, depth, count);
        }
        counts
    };
    (0..space.diagram_rows()).into_par_iter().fold(Vec::new, count_row).reduce(Vec::new, merge)
}

/// Two thirds of the longest win, or less if too few wins are that deep.
fn deep(wins_by_depth: &[u64]) -> u32 {
    let longest = wins_by_depth.len() - 1;
    let all: u64 = wins_by_depth.iter().skip(LEAST_TECHNICAL_DEPTH).sum();
    let mut depth = (2 * longest).div_ceil(3);
    while FEWEST_STARTS * wins_by_depth[depth..].iter().sum::<u64>() < all {
        depth -= 1;
    }
    depth as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deep_wins_are_widened_until_they_are_not_freaks() {
        assert_eq!(deep(&[0, 10, 10, 10, 10, 10, 10]), 4);
        assert_eq!(deep(&[0, 0, 0, 0, 900, 80, 16, 2, 1, 1, 1, 1, 1]), 6);
        assert_eq!(deep(&[0, 9000, 800, 160, 2, 1, 1]), 4);
        assert_eq!(deep(&[0, 5]), 1);
    }
}
