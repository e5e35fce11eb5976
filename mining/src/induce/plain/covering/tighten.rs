//! Shrinks a defender's diagram round the positions that it was fitted for.
//!
//! Fitting makes a diagram as wide as the draws allow. From a start that does harm: Black may go anywhere in a goal, and
//! whatever White can then bring about needs goals too.

use rand_chacha::ChaCha8Rng;

use crate::induce::plain::{
    distances::sample,
    examples::{Examples, members},
    gateways::Gateways,
    terms::Terms,
    vocabulary::{OPEN, Sketch},
};

/// The positions of the diagram that stand for its size.
const POSITIONS: usize = 4000;
/// The most bounds that are added or moved.
const MOST_CHANGES: usize = 8;
/// The share of the lines that it may cease to catch.
const MOST_LOST: f64 = 0.03;
/// The share of its positions that a new bound must shut out, and one that is only moved.
const NEW_BOUND: f64 = 0.35;
const MOVED_BOUND: f64 = 0.05;

/// A part of a sketch that catches nearly all of its gateways.
pub(super) fn tighten(terms: &Terms, mut sketch: Sketch, gateways: &Gateways, random: &mut ChaCha8Rng) -> Sketch {
    let vocabulary = &terms.vocabulary;
    let least_caught = f64::from(gateways.caught(&sketch)) * (1.0 - MOST_LOST);
    let mut readings = Vec::new();
    for position in sample(vocabulary.space, &vocabulary.select(&sketch, &terms.lost), POSITIONS, random) {
        vocabulary.read(position, &vocabulary.views, &mut readings);
    }
    let examples = Examples::new(vocabulary, readings, 0);
    let size = |sketch: &Sketch| members(&examples.fitting(sketch)).count() as f64;
    for _ in 0..MOST_CHANGES {
        let open = vocabulary.open_axes(&sketch);
        let size_before = size(&sketch);
        let mut best = None;
        let mut best_margin = 0.0;
        for (place, axis) in vocabulary.axes.iter().enumerate().filter(|&(place, _)| open[place]) {
            let with_limit = |limit: u8| {
                let mut tighter = sketch.clone();
                tighter.limits[place] = limit;
                tighter
            };
            let mut tighter = (0..axis.top.min(sketch.limits[place])).map(with_limit);
            let Some(tightest) = tighter.find(|tighter| f64::from(gateways.caught(tighter)) >= least_caught) else {
                continue;
            };
            let price =
                if sketch.limits[place] == OPEN { NEW_BOUND * f64::from(axis.halves()) / 2.0 } else { MOVED_BOUND };
            let margin = 1.0 - size(&tightest) / size_before - price;
            if margin > best_margin {
                best_margin = margin;
                best = Some(tightest);
            }
        }
        let Some(tighter) = best else { break };
        sketch = tighter;
    }
    sketch
}
