//! Groups positions that differ by little.

use std::cmp::Reverse;

use endlore_solver::Position;
use linfa::traits::Transformer;
use linfa_clustering::Dbscan;
use linfa_nn::{LinearSearch, distance::Distance};
use ndarray::{Array2, ArrayView, Dimension};

use crate::{Error, Result};

/// The most positions that are grouped, since each is compared with every other.
const MOST_POSITIONS: usize = 5000;

/// Families of one ending's positions, largest first, as places in the list. Two are kin if, in some orientation,
/// they differ in at most `men` men's squares or the side to move, and a family is joined by kinship.
pub fn families(positions: &[Position], men: usize) -> Result<Vec<Vec<usize>>> {
    if positions.len() > MOST_POSITIONS {
        return Err(Error::Input(format!(
            "up to {MOST_POSITIONS} classes are grouped into families, not {}",
            positions.len()
        )));
    }
    let images = positions.iter().map(images).collect::<Result<Vec<_>>>()?;
    let kinship = Dbscan::params_with(2, Difference { images: &images }, LinearSearch).tolerance(men as f32 + 0.5);
    let records = Array2::from_shape_fn((positions.len(), 1), |(place, _)| place as f32);
    let clusters = kinship.transform(&records).map_err(|cause| Error::Input(cause.to_string()))?;

    let mut places = Vec::from_iter(0..positions.len());
    places.sort_by_key(|&place| clusters[place]);
    // A position that is in no cluster is a family by itself.
    let are_kin = |&left: &usize, &right: &usize| clusters[left].is_some() && clusters[left] == clusters[right];
    let mut families: Vec<Vec<usize>> = places.chunk_by(are_kin).map(Vec::from).collect();
    families.sort_by_key(|family| Reverse(family.len()));
    Ok(families)
}

/// A position in each orientation that keeps the rules.
fn images(position: &Position) -> Result<Vec<Position>> {
    Ok(position.ending()?.group().iter().map(|&symmetry| position.image(symmetry)).collect())
}

/// The fewest changes that turn one position into an image of another. A record is a position's place in the list.
#[derive(Clone)]
struct Difference<'a> {
    images: &'a [Vec<Position>],
}

impl Distance<f32> for Difference<'_> {
    fn distance<D: Dimension>(&self, left: ArrayView<f32, D>, right: ArrayView<f32, D>) -> f32 {
        let position = &self.images[left.sum() as usize][0];
        let images = &self.images[right.sum() as usize];
        images.iter().map(|image| changes(position, image)).min().unwrap_or(0) as f32
    }
}

fn changes(position: &Position, other: &Position) -> usize {
    let displaced = position.men().iter().filter(|man| !other.men().contains(man)).count();
    displaced + usize::from(position.turn() != other.turn())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kin_are_found_across_a_reflection() {
        let fens = ["7k/8/8/8/8/8/8/KR6 b", "k7/8/8/8/8/8/8/5R1K b", "8/8/3k4/8/8/3K4/8/R7 b"];
        let positions = fens.map(|fen| Position::from_fen(&Default::default(), fen).unwrap());
        assert_eq!(families(&positions, 1).unwrap(), [vec![0, 1], vec![2]]);
    }
}
