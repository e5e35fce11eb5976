//! Which landmark leads to which.

use std::cmp::Reverse;

use super::{Landmark, crowds::Crowd};

/// A way is on the map if it has this share of the lines that leave a landmark,
const LEAVING_SHARE: f64 = 0.15;
/// or this share of those that reach the next, as well as a tenth as much of those that leave.
const ARRIVING_SHARE: f64 = 0.5;

/// A way on from a landmark.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// The place in the map's list of the landmark that it leads to.
    pub landmark: usize,
    /// The share of the sampled lines through the first landmark that reach this one next.
    pub share: f64,
}

/// Fills in where each landmark leads, given the crowd that each was made from.
pub(super) fn connect(landmarks: &mut [Landmark], crowds: &[&Crowd]) {
    let mut arrivals = Vec::new();
    for (place, crowd) in crowds.iter().enumerate() {
        for visits in crowd.by_line() {
            arrivals.push((visits[0], Reverse(landmarks[place].depth), place));
        }
    }
    arrivals.sort_unstable();
    let mut taken = vec![vec![0; crowds.len()]; crowds.len()];
    for pair in arrivals.windows(2) {
        let (earlier, _, from) = pair[0];
        let (later, _, to) = pair[1];
        if earlier.line == later.line && landmarks[to].depth < landmarks[from].depth {
            taken[from][to] += 1;
        }
    }
    for (from, landmark) in landmarks.iter_mut().enumerate() {
        for (to, &lines) in taken[from].iter().enumerate() {
            let share = f64::from(lines) / crowds[from].lines as f64;
            let is_main_way_in = f64::from(lines) >= ARRIVING_SHARE * crowds[to].lines as f64;
            if share >= LEAVING_SHARE || (is_main_way_in && 10.0 * share >= ARRIVING_SHARE) {
                landmark.leads_to.push(Way { landmark: to, share });
            }
        }
        landmark.leads_to.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
}
