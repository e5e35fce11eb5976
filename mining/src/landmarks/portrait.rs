//! Turns a crowd into a landmark: its typical position, its pattern, its line and its name.

use endlore_solver::{Move, Node, Ply, Position};

use super::{Landmark, Pattern, best_play::BestPlay, crowds::Crowd, lines::Sample, names::Namer, shapes::Shapes};
use crate::Result;

/// The landmark, with the sample's traffic and as yet no ways on.
pub(super) fn landmark(play: &BestPlay, sample: &Sample, namer: &Namer, crowd: &Crowd) -> Result<Landmark> {
    let space = play.context.space();
    let shapes = Shapes::new(space);
    let sighting = |node| shapes.sighting(node, crowd.shape).expect("a crowd's positions show its shape");
    let visited: Vec<Node> = crowd.visits.iter().map(|&visit| sample.node(visit)).collect();

    let typical = sighting(crowd.typical);
    let mut shifts = 0..=0;
    for &node in &visited {
        let shift = sighting(node).anchor_file as isize - typical.anchor_file as isize;
        shifts = shift.min(*shifts.start())..=shift.max(*shifts.end());
    }
    let position = play.context.web().position(crowd.typical)?.image(typical.symmetry);
    Ok(Landmark {
        pattern: Pattern::new(space.board(), space.group(), typical.men, shifts),
        traffic: crowd.lines as f64 / sample.lines.len() as f64,
        depth: play.depth(crowd.typical),
        line: most_travelled_line(play, sample, &position),
        would_rather_pass: play.would_rather_pass(crowd.typical),
        name: namer.name(&visited, crowd.typical),
        leads_to: Vec::new(),
        position,
    })
}

/// Of equal moves, takes the one to the position that most of the sample's lines reach.
fn most_travelled_line(play: &BestPlay, sample: &Sample, start: &Position) -> Vec<Move> {
    let travellers = |ply: &Ply| play.next(ply).map_or(0, |node| sample.travellers(play.canonical(node)));
    let mut line = Vec::new();
    let mut position = start.clone();
    while let Some(node) = play.context.web().node(&position)
        && let Some(ply) = play.plies(node).into_iter().max_by_key(travellers)
    {
        let to_stored = position.orientation(play.context.space().group());
        let played = ply.played.image(position.board(), to_stored.inverse());
        line.push(played);
        if play.next(&ply).is_none() {
            break;
        }
        position = position.play(played);
    }
    line
}
