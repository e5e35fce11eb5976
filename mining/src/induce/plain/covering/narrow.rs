//! Narrows a given goal until it is sound, and keeps every bound that it came with.

use endlore_solver::Set;

use super::Work;
use crate::induce::plain::{
    chain::Link,
    distances::sample,
    fit::{Fitter, Task},
    gateways::Gateways,
    hazards::{Hazards, MISTAKES_CARRIED},
};

/// The goal's sound positions that are sampled, to keep as many of them as possible.
const POSITIONS: usize = 1500;
/// The steps of local search.
const STEPS: usize = 200;

/// The largest part of a goal that is found to be plain and to hold none of some hazards.
pub(super) fn sound_part(work: &mut Work, link: &Link, hazards: &Set) -> Option<Link> {
    let vocabulary = &work.terms.vocabulary;
    let random = &mut work.random;
    if vocabulary.select(&link.sketch, hazards).is_empty() {
        return Some(link.clone());
    }
    let sound = sample(vocabulary.space, &link.positions(work.terms).without(hazards), POSITIONS, random);
    let gateways = Gateways::new(vocabulary, sound.into_iter().map(|position| vec![position]));
    let hazards = &mut Hazards::new(vocabulary, hazards, &[], MISTAKES_CARRIED, random);
    let mut fitter = Fitter { vocabulary, gateways: &gateways, hazards, random, task: Task::Opening };
    fitter.climb_within(&link.sketch, &link.sketch, STEPS).map(Link::unmeasured)
}
