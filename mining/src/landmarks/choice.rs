//! Chooses one pattern for each stretch of crowded play.
//!
//! The busiest patterns are mostly the steps of a few lines, each with and without some of its men. So the most telling
//! is taken first, and the whole stretch that its lines travel together is then spent: no later landmark may lie on it.

use std::collections::{HashMap, HashSet};

use endlore_solver::{Colour, Node};

use super::{
    best_play::BestPlay,
    crowds::Crowd,
    lines::{Sample, Visit},
    names::Namer,
    shapes::Shapes,
};

/// A position with fewer moves left is only the end of a line, unless all the lines are short.
const FEWEST_MOVES_LEFT: usize = 3;

/// What a pattern's traffic is multiplied by for each of White's men that it leaves out. So he is left out only if that
/// brings about a third more lines.
const WITHOUT_ATTACKER: f64 = 0.76;
/// The same for one of Black's. Books know a position by its defence, so this takes twice the lines.
const WITHOUT_DEFENDER: f64 = 0.5;
/// The same, once more, if only two men remain.
const WITH_TWO_MEN: f64 = 0.4;
/// The part of a step's merit that comes from the busiest of its patterns, so that the bottleneck is shown.
const BOTTLENECK: f64 = 1.0 / 3.0;
/// Books show the step at which Black would rather pass, and the one that has a name.
const RATHER_PASS: f64 = 1.1;
const NAMED: f64 = 1.2;

/// Two patterns are on one line if this share of the lines through either pass through both.
const SHARED_LINES: f64 = 0.6;
/// A stretch goes on past so many moves, less one, on which its lines part. It also takes in so many at each end.
const MARGIN: usize = 2;
/// A pattern with more of its visits on spent stretches belongs to an earlier landmark.
const MOST_SPENT: f64 = 0.4;

/// The crowds that become landmarks, the most telling first.
pub(super) fn choose<'a>(
    play: &BestPlay,
    sample: &Sample,
    namer: &Namer,
    crowds: &'a [Crowd],
    limit: usize,
) -> Vec<&'a Crowd> {
    let mut spent = HashSet::new();
    let mut chosen = Vec::new();
    for Step { crowd, .. } in steps(play, namer, crowds) {
        if chosen.len() == limit {
            break;
        }
        let spent_visits = crowd.visits.iter().filter(|visit| spent.contains(*visit)).count();
        if spent_visits as f64 <= MOST_SPENT * crowd.visits.len() as f64 {
            spent.extend(stretch(sample, crowds, crowd));
            chosen.push(crowd);
        }
    }
    chosen
}

/// A position that may be shown, by the best of the patterns that it is typical of.
struct Step<'a> {
    crowd: &'a Crowd,
    merit: f64,
}

/// The steps, the most telling first.
fn steps<'a>(play: &BestPlay, namer: &Namer, crowds: &'a [Crowd]) -> Vec<Step<'a>> {
    let longest = crowds.iter().map(|crowd| crowd.moves_left).max().unwrap_or(0);
    let fewest_moves_left = FEWEST_MOVES_LEFT.min(longest / 2);
    let mut by_position: HashMap<Node, Vec<&Crowd>> = HashMap::new();
    for crowd in crowds.iter().filter(|crowd| crowd.moves_left >= fewest_moves_left) {
        by_position.entry(crowd.typical).or_default().push(crowd);
    }

    let shapes = Shapes::new(play.context.space());
    let mut steps = Vec::new();
    for (node, rivals) in by_position {
        let best = rivals.iter().max_by(|a, b| worth(&shapes, a).total_cmp(&worth(&shapes, b)));
        let crowd = *best.expect("each position has a crowd");
        let busiest = rivals.iter().map(|rival| rival.lines).max().unwrap_or(0);
        let mut merit = (1.0 - BOTTLENECK) * worth(&shapes, crowd) + BOTTLENECK * busiest as f64;
        if play.would_rather_pass(node) {
            merit *= RATHER_PASS;
        }
        if namer.name(&[node], node).is_some() {
            merit *= NAMED;
        }
        steps.push(Step { crowd, merit });
    }
    // Of equal steps the first on the line is shown, since the others follow from it.
    steps.sort_by(|a, b| {
        let earlier_first = b.crowd.moves_left.cmp(&a.crowd.moves_left);
        b.merit.total_cmp(&a.merit).then(earlier_first).then(a.crowd.shape.cmp(&b.crowd.shape))
    });
    steps
}

/// A crowd's lines, less a discount for the men that it leaves out.
fn worth(shapes: &Shapes, crowd: &Crowd) -> f64 {
    let mut worth = crowd.lines as f64;
    for piece in shapes.left_out(crowd.shape) {
        worth *= if piece.colour == Colour::White { WITHOUT_ATTACKER } else { WITHOUT_DEFENDER };
    }
    if crowd.shape.men() == 2 {
        worth *= WITH_TWO_MEN;
    }
    worth
}

/// A crowd's visits, with those before and after them for as long as its lines keep together.
fn stretch(sample: &Sample, crowds: &[Crowd], crowd: &Crowd) -> Vec<Visit> {
    let together = on_the_same_lines(sample, crowds, crowd);
    let mut stretch = crowd.visits.clone();
    for &Visit { line, step } in &crowd.visits {
        let before = Vec::from_iter((0..step).rev());
        let after = Vec::from_iter(step + 1..sample.lines[line].len());
        for steps in [before, after] {
            let mut apart = 0;
            for visit in steps.into_iter().map(|step| Visit { line, step }) {
                stretch.push(visit);
                apart = if together.contains(&visit) { 0 } else { apart + 1 };
                if apart == MARGIN {
                    break;
                }
            }
        }
    }
    stretch
}

/// The visits of every crowd that has much the same lines as one.
fn on_the_same_lines(sample: &Sample, crowds: &[Crowd], crowd: &Crowd) -> HashSet<Visit> {
    let mut passes = vec![false; sample.lines.len()];
    for visit in &crowd.visits {
        passes[visit.line] = true;
    }
    let mut visits = HashSet::new();
    for other in crowds {
        let both = other.by_line().filter(|visits| passes[visits[0].line]).count();
        let either = crowd.lines + other.lines - both;
        if both as f64 >= SHARED_LINES * either as f64 {
            visits.extend(&other.visits);
        }
    }
    visits
}
