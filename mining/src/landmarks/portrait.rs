//! Turns a crowd into a landmark: its typical position, its pattern, its line and its name.

use std::{cmp::Reverse, collections::BTreeSet};

use endlore_solver::{Move, Node, Piece, Ply, Position, Square};

use super::{Landmark, Pattern, best_play::BestPlay, crowds::Crowd, lines::Sample, names::Namer, shapes::Shapes};
use crate::Result;

/// The landmark, with the sample's traffic and as yet no ways on.
pub(super) fn landmark(play: &BestPlay, sample: &Sample, namer: &Namer, crowd: &Crowd) -> Result<Landmark> {
    let space = play.context.space();
    let shapes = Shapes::new(space);
    let sighting = |node| shapes.sighting(node, crowd.shape).expect("a crowd's positions show its shape");
    let visited: Vec<Node> = crowd.visits.iter().map(|&visit| sample.node(visit)).collect();

    let typical = sighting(crowd.typical);
    let shift = |&node: &Node| sighting(node).anchor_file as isize - typical.anchor_file as isize;
    let seen: BTreeSet<isize> = visited.iter().map(shift).collect();
    let position = play.context.web().position(crowd.typical)?.image(typical.symmetry);
    let mut failing = failing_shifts(play, &position);
    failing.retain(|shift| !seen.contains(shift));

    // A file between two that lines were seen on belongs to the pattern too, unless the win fails there.
    let mut shifts = Vec::from_iter(*seen.first().unwrap_or(&0)..=*seen.last().unwrap_or(&0));
    shifts.retain(|shift| !failing.contains(shift));
    let pattern = Pattern::new(space.board(), space.group(), typical.men, shifts);
    let pawn_file = pattern.pawn().map_or(0, |(_, square)| space.board().file(square));
    Ok(Landmark {
        fails_on: failing.iter().map(|&shift| pawn_file.saturating_add_signed(shift)).collect(),
        pattern,
        traffic: crowd.lines as f64 / sample.lines.len() as f64,
        depth: play.depth(crowd.typical),
        line: most_travelled_line(play, sample, &position),
        would_rather_pass: play.would_rather_pass(crowd.typical),
        name: namer.name(&visited, crowd.typical),
        leads_to: Vec::new(),
        position,
    })
}

/// The numbers of files by which a lost position with a pawn can be moved to the right, whole, and be lost no longer.
fn failing_shifts(play: &BestPlay, position: &Position) -> Vec<isize> {
    if !play.context.ending().has_pawns() {
        return Vec::new();
    }
    let files = position.board().files() as isize;
    let fails = |&shift: &isize| {
        let node = shifted(position, shift).and_then(|shifted| play.context.web().node(&shifted));
        node.is_some_and(|node| !play.is_loss(node))
    };
    (1 - files..files).filter(fails).collect()
}

/// A position some files further right, if all its men stay on the board.
fn shifted(position: &Position, shift: isize) -> Option<Position> {
    let step = |&(piece, square): &(Piece, Square)| Some((piece, position.board().step(square, (shift, 0))?));
    let men: Vec<_> = position.men().iter().map(step).collect::<Option<_>>()?;
    Position::new(position.variant().clone(), men, position.turn()).ok()
}

/// Of equal moves, takes the one to the position that most of the sample's lines reach, and the usual promotion.
fn most_travelled_line(play: &BestPlay, sample: &Sample, start: &Position) -> Vec<Move> {
    let travellers = |ply: &Ply| play.next(ply).map_or(0, |node| sample.travellers(play.canonical(node)));
    let promotions = start.variant().promotions();
    let underpromotion = |ply: &Ply| promotions.iter().position(|&letter| Some(letter) == ply.played.promotion);
    let merit = |ply: &Ply| (travellers(ply), Reverse(underpromotion(ply)));
    let mut line = Vec::new();
    let mut position = start.clone();
    while let Some(node) = play.context.web().node(&position)
        && let Some(ply) = play.plies(node).into_iter().max_by_key(merit)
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
