//! Huberman's forcing trees: a move, and the answer to every reply, until the goal is reached.

use std::collections::HashSet;

use endlore_solver::{Board, Move, Node, Ply, Position, Symmetry};

use super::forcing::Forcing;
use crate::{Context, moves::Oracle};

/// The most positions that are counted in one tree.
const LARGEST_TREE: usize = 100_000;

/// A move, and the answer to each reply.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The move.
    pub played: Move,
    /// Each reply, with the tree that follows. There is none after a conversion, or where the tree is cut.
    pub replies: Vec<(Move, Option<Tree>)>,
}

impl Tree {
    /// The same tree on a board that is turned or mirrored.
    pub(crate) fn image(self, board: Board, symmetry: Symmetry) -> Tree {
        let mut replies = Vec::new();
        for (reply, answer) in self.replies {
            replies.push((reply.image(board, symmetry), answer.map(|answer| answer.image(board, symmetry))));
        }
        Tree { played: self.played.image(board, symmetry), replies }
    }
}

impl Forcing {
    /// The distinct positions in which the side must know a move, in the tree that starts with one.
    pub fn tree_size(&self, context: &Context, first: Ply, conversions: &Oracle) -> usize {
        let mut seen = HashSet::new();
        let mut waiting = vec![first];
        let mut replies = Vec::new();
        while seen.len() < LARGEST_TREE
            && let Some(ply) = waiting.pop()
        {
            if self.moves(&ply, conversions) <= Some(1) {
                continue;
            }
            replies.clear();
            context.web().plies(ply.next, &mut replies);
            for reply in &replies {
                if !reply.played.converts() && seen.insert(reply.next) {
                    waiting.extend(self.quickest(context, reply.next, conversions));
                }
            }
        }
        (seen.len() + 1).min(LARGEST_TREE)
    }

    /// The tree that starts with a move, cut after so many of the side's own.
    pub fn tree(&self, context: &Context, position: &Position, played: Move, depth: u32, conversions: &Oracle) -> Tree {
        let after = position.play(played);
        let goes_on = context.web().node(&after).is_some_and(|node| self.moves_through(node) > Some(1));
        let mut replies = Vec::new();
        if goes_on {
            for reply in after.moves() {
                let answer = self.answer(context, &after.play(reply), depth.saturating_sub(1), conversions);
                replies.push((reply, answer));
            }
        }
        Tree { played, replies }
    }

    /// One branch of the tree that starts with a move: the first whose end is wanted, with the slowest replies tried
    /// first. Only so many positions are looked at.
    pub fn branch(
        &self,
        context: &Context,
        position: &Position,
        played: Move,
        conversions: &Oracle,
        is_wanted: &dyn Fn(&Position) -> bool,
    ) -> Option<Vec<Move>> {
        let mut seen = HashSet::new();
        let mut waiting = vec![(vec![played], position.play(played))];
        while seen.len() < LARGEST_TREE
            && let Some((line, after)) = waiting.pop()
        {
            let goes_on = context.web().node(&after).is_some_and(|node| self.moves_through(node) > Some(1));
            if !goes_on {
                if is_wanted(&after) {
                    return Some(line);
                }
                continue;
            }
            let mut answered = Vec::new();
            for reply in after.moves() {
                let next = after.play(reply);
                let Some(node) = context.web().node(&next).filter(|&node| seen.insert(node)) else { continue };
                let Some(ply) = self.quickest(context, node, conversions) else { continue };
                let answer = ply.played.image(next.board(), next.orientation(context.space().group()).inverse());
                answered.push((self.moves(&ply, conversions), [reply, answer], next.play(answer)));
            }
            answered.sort_by_key(|&(moves, ..)| moves);
            waiting.extend(answered.into_iter().map(|(_, pair, end)| ([&line[..], &pair].concat(), end)));
        }
        None
    }

    /// The tree that starts with the quickest move in a position.
    fn answer(&self, context: &Context, position: &Position, depth: u32, conversions: &Oracle) -> Option<Tree> {
        if depth == 0 {
            return None;
        }
        let ply = self.quickest(context, context.web().node(position)?, conversions)?;
        let from_canonical = position.orientation(context.space().group()).inverse();
        let played = ply.played.image(position.board(), from_canonical);
        Some(self.tree(context, position, played, depth, conversions))
    }

    fn quickest(&self, context: &Context, node: Node, conversions: &Oracle) -> Option<Ply> {
        let mut plies = Vec::new();
        context.web().plies(node, &mut plies);
        let timed = plies.into_iter().filter_map(|ply| Some((self.moves(&ply, conversions)?, ply)));
        timed.min_by_key(|&(moves, _)| moves).map(|(_, ply)| ply)
    }
}
