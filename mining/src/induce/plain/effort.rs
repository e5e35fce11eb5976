//! How much work goes into one goal.

use super::terms::Terms;
use crate::{
    Context,
    induce::state::{LARGEST_QUICK, LARGEST_SMALL},
};

/// The sizes of one goal's searches.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Lines of play to take gateways from.
    pub lines: usize,
    /// Sets of gateways in the first round.
    pub batches: usize,
    /// Sets of gateways in each round of refitting.
    pub refits: usize,
    /// Local searches on each set of gateways.
    pub climbs: usize,
    /// The steps in each.
    pub steps: usize,
    /// The diagrams from one set that get a retrograde pass.
    pub judged: usize,
    /// Goals with measures to try in any place of a chain.
    pub measures: usize,
    /// Measures to try for its last place.
    pub last_measures: usize,
}

impl Effort {
    /// Where a retrograde pass is dear, more fitting goes into each diagram, fewer are judged, and less goes into measures.
    pub fn for_ending(context: &Context, terms: &Terms) -> Effort {
        let measures = if terms.counts.is_empty() { 0 } else { SMALL.measures };
        match context.scope().set_bytes() {
            ..=LARGEST_SMALL => Effort { measures, ..SMALL },
            ..=LARGEST_QUICK => QUICK,
            _ => LARGE,
        }
    }
}

const SMALL: Effort =
    Effort { lines: 300, batches: 2, refits: 2, climbs: 2, steps: 40, judged: 2, measures: 60, last_measures: 600 };
const QUICK: Effort =
    Effort { lines: 800, batches: 4, refits: 2, climbs: 3, steps: 80, judged: 2, measures: 0, last_measures: 90 };
const LARGE: Effort =
    Effort { lines: 1500, batches: 2, refits: 1, climbs: 4, steps: 150, judged: 2, measures: 0, last_measures: 0 };
