//! The patterns that many of the sampled lines show.

use std::collections::HashMap;

use endlore_solver::Node;
use rayon::prelude::*;

use super::{
    best_play::BestPlay,
    lines::{Sample, Visit},
    shapes::{Shape, Shapes},
};

/// A pattern that fewer lines show than one in so many is no landmark.
const RAREST: usize = 500;
/// Men may be left out only if the depth hardly varies with them: on this share of the visits it must be near the
/// typical depth. That shuts out a few men who merely stand on the same squares at different stages of the game.
const STEADY_SHARE: f64 = 0.85;

/// A shape, and the lines that show it.
pub(super) struct Crowd {
    pub shape: Shape,
    /// Where they show it, in order.
    pub visits: Vec<Visit>,
    /// The number of lines. One may visit more than once.
    pub lines: usize,
    /// The position that is visited most.
    pub typical: Node,
    /// The moves that a line from there has left in this ending.
    pub moves_left: usize,
}

impl Crowd {
    /// The visits of each line that has any.
    pub fn by_line(&self) -> impl Iterator<Item = &[Visit]> {
        self.visits.chunk_by(|a, b| a.line == b.line)
    }
}

/// A position, and the visits to it.
struct Place {
    node: Node,
    visits: Vec<Visit>,
}

/// Every crowd whose left-out men do not matter.
pub(super) fn gather(play: &BestPlay, sample: &Sample) -> Vec<Crowd> {
    let shapes = Shapes::new(play.context.space());
    let places = places(sample);
    let shown = |(number, place): (usize, &Place)| shapes.of(place.node).into_iter().map(move |shape| (shape, number));
    let mut shown: Vec<(Shape, usize)> = places.par_iter().enumerate().flat_map_iter(shown).collect();
    shown.par_sort_unstable();

    let mut crowds = Vec::new();
    for group in shown.chunk_by(|a, b| a.0 == b.0) {
        let members: Vec<&Place> = group.iter().map(|&(_, number)| &places[number]).collect();
        let visits: usize = members.iter().map(|place| place.visits.len()).sum();
        if RAREST * visits < sample.lines.len() {
            continue;
        }
        let crowd = crowd(play, sample, group[0].0, &members);
        if shapes.left_out(crowd.shape).is_empty() || is_steady(play, &crowd, &members) {
            crowds.push(crowd);
        }
    }
    crowds
}

/// The positions of the sample, in the order in which it first reaches them.
fn places(sample: &Sample) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::new();
    let mut numbers = HashMap::new();
    for (line, nodes) in sample.lines.iter().enumerate() {
        for (step, &node) in nodes.iter().enumerate() {
            let number = *numbers.entry(node).or_insert(places.len());
            if number == places.len() {
                places.push(Place { node, visits: Vec::new() });
            }
            places[number].visits.push(Visit { line, step });
        }
    }
    places
}

fn crowd(play: &BestPlay, sample: &Sample, shape: Shape, members: &[&Place]) -> Crowd {
    let mut visits: Vec<Visit> = members.iter().flat_map(|place| &place.visits).copied().collect();
    visits.sort_unstable();
    let typical = members.iter().max_by_key(|place| place.visits.len()).expect("a group has a member");
    let Visit { line, step } = typical.visits[0];
    Crowd {
        shape,
        lines: visits.chunk_by(|a, b| a.line == b.line).count(),
        visits,
        typical: typical.node,
        moves_left: (sample.lines[line].len() - step).min(play.depth(typical.node) as usize),
    }
}

/// Whether most visits are within two moves of the typical depth, or a tenth of it if that is more.
fn is_steady(play: &BestPlay, crowd: &Crowd, members: &[&Place]) -> bool {
    let depth = play.depth(crowd.typical);
    let near = members.iter().filter(|place| play.depth(place.node).abs_diff(depth) <= (depth / 10).max(2));
    let near_visits: usize = near.map(|place| place.visits.len()).sum();
    near_visits as f64 >= STEADY_SHARE * crowd.visits.len() as f64
}
