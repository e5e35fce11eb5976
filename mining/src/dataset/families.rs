//! Groups positions that differ by little.

use endlore_solver::Position;
use linfa::traits::Transformer;
use linfa_clustering::Dbscan;
use linfa_nn::{LinearSearch, distance::L1Dist};
use ndarray::Array2;

use crate::{Error, Result};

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
    // A coordinate for each kind of man on each square, so that a displaced man is 2 away.
    let facts = |position: &Position| {
        let men = position.men().iter().map(|&(piece, square)| (piece.symbol(), square));
        men.chain([(' ', position.turn().index())]).collect::<Vec<_>>()
    };
    let mut axes: Vec<_> = positions.iter().flat_map(facts).collect();
    axes.sort_unstable();
    axes.dedup();
    let mut records = Array2::<f32>::zeros((positions.len(), axes.len().max(1)));
    for (row, position) in positions.iter().enumerate() {
        facts(position).into_iter().for_each(|fact| records[(row, axes.partition_point(|&axis| axis < fact))] = 1.0);
    }
    let clusters = Dbscan::params_with(2, L1Dist, LinearSearch).tolerance(2.0 * men as f32 + 0.5).transform(&records);
    let clusters = clusters.map_err(|cause| Error::Input(cause.to_string()))?;
    let mut places = Vec::from_iter(0..positions.len());
    places.sort_by_key(|&place| clusters[place]);
    let kin = |&one: &usize, &other: &usize| clusters[one].is_some() && clusters[one] == clusters[other];
    let mut families: Vec<Vec<usize>> = places.chunk_by(kin).map(Vec::from).collect();
    families.sort_by_key(|family| std::cmp::Reverse(family.len()));
    Ok(families)
}
