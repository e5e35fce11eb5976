//! Groups positions that differ by little.

use std::cmp::Reverse;

use endlore_solver::{Position, Square};
use linfa::traits::Transformer;
use linfa_clustering::Dbscan;
use linfa_nn::{LinearSearch, distance::L1Dist};
use ndarray::Array2;

use crate::{Error, Result};

/// The most positions that are grouped, since each is compared with every other.
const MOST_POSITIONS: usize = 5000;

/// Families of one ending's positions, largest first, as places in the list. Two are kin if they differ in at most
/// `men` men's squares or the side to move, and a family is joined by kinship.
pub fn families(positions: &[Position], men: usize) -> Result<Vec<Vec<usize>>> {
    if positions.len() > MOST_POSITIONS {
        return Err(Error::Input(format!(
            "up to {MOST_POSITIONS} classes are grouped into families, not {}",
            positions.len()
        )));
    }
    // A displaced man changes two coordinates, and so does a change of turn.
    let kinship = Dbscan::params_with(2, L1Dist, LinearSearch).tolerance(2.0 * men as f32 + 0.5);
    let clusters = kinship.transform(&coordinates(positions)).map_err(|cause| Error::Input(cause.to_string()))?;

    let mut places = Vec::from_iter(0..positions.len());
    places.sort_by_key(|&place| clusters[place]);
    // A position that is in no cluster is a family by itself.
    let are_kin = |&left: &usize, &right: &usize| clusters[left].is_some() && clusters[left] == clusters[right];
    let mut families: Vec<Vec<usize>> = places.chunk_by(are_kin).map(Vec::from).collect();
    families.sort_by_key(|family| Reverse(family.len()));
    Ok(families)
}

/// Something that is so in a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Turn { side: usize },
    Man { symbol: char, square: Square },
}

fn facts(position: &Position) -> impl Iterator<Item = Fact> {
    let men = position.men().iter().map(|&(piece, square)| Fact::Man { symbol: piece.symbol(), square });
    men.chain([Fact::Turn { side: position.turn().index() }])
}

/// A row for each position and an axis for each fact, with 1 where the fact holds.
fn coordinates(positions: &[Position]) -> Array2<f32> {
    let mut axes: Vec<Fact> = positions.iter().flat_map(facts).collect();
    axes.sort_unstable();
    axes.dedup();
    let mut records = Array2::zeros((positions.len(), axes.len().max(1)));
    for (row, position) in positions.iter().enumerate() {
        for fact in facts(position) {
            records[(row, axes.partition_point(|&axis| axis < fact))] = 1.0;
        }
    }
    records
}
