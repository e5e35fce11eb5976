//! A diagram's images under the board's symmetries.

use endlore_solver::{Ending, Placement, Symmetry};

/// The image of a diagram, with like men in ascending order as a dataset has them.
pub(super) fn image(ending: &Ending, diagram: &Placement, symmetry: Symmetry) -> Placement {
    let mut image = Placement::default();
    let mut start = 0;
    for like_men in ending.men().chunk_by(|left, right| left == right) {
        let slots = start..start + like_men.len();
        start = slots.end;
        for slot in slots.clone() {
            image[slot] = symmetry.apply(ending.board(), diagram[slot]);
        }
        image[slots].sort_unstable();
    }
    image
}

/// The image in the canonical orientation.
pub(super) fn least_image(ending: &Ending, diagram: &Placement) -> Placement {
    ending.group().iter().map(|&symmetry| image(ending, diagram, symmetry)).min().unwrap_or(*diagram)
}
