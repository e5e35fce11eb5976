//! Counts the positions that a player must look at to see that a move reaches its aim.
//!
//! The tree has every reply, and one answer to each, until the aim is reached. From there it goes on for the moves of
//! the guard, to show that the position is safe. A position counts once, however many lines lead to it, and a mirror
//! image is another position. Finding the very least such tree is a set cover, so answers are picked greedily: among
//! the quickest, one that leads into the tree already, or else the one that leaves fewest replies.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use endlore_solver::{Colour, Node, Ply, Set};

use super::{forcing::Forcing, spot::Spot};
use crate::{Context, moves::Oracle};

/// The most positions that are counted for one move. A larger tree is given this size.
pub const LARGEST_EFFORT: u32 = 2_000_000;

/// Tells how far each move is from an aim.
#[derive(Clone)]
pub(crate) enum Route<'a> {
    /// By a search back from a goal.
    Forced(Arc<Forcing>),
    /// By a table, whose aim is the end of its count.
    Table(&'a Oracle<'a>),
    /// The move itself is the aim.
    AtOnce,
}

/// All that the trees of one aim share.
pub(crate) struct EffortCounter<'a> {
    pub context: &'a Context<'a>,
    pub conversions: &'a Oracle<'a>,
    pub route: Route<'a>,
    /// For each n up to the guard, the positions with Black to move that are `safe(n)`. It is empty with no guard.
    pub safe: &'a [Arc<Set>],
}

/// A tree that is being grown.
struct Growth {
    seen: HashSet<u128>,
    /// The positions after the player's moves from which the aim is yet to be forced.
    open: VecDeque<Spot>,
    /// For each n, those that are yet to be shown `safe(n)`.
    guarded: Vec<Vec<Spot>>,
    /// Room for the moves of one position.
    scratch: Vec<Ply>,
}

impl EffortCounter<'_> {
    /// The positions in the tree of a move, from the one after it on. There is none if it does not force the aim.
    pub fn count(&self, first: &Ply) -> Option<u32> {
        let moves = self.moves_to_aim(first)?;
        if first.played.converts() {
            return Some(1);
        }
        let guarded = vec![Vec::new(); self.safe.len()];
        let mut growth = Growth { seen: HashSet::new(), open: VecDeque::new(), guarded, scratch: Vec::new() };
        let root = Spot::new(self.context.space(), first.next);
        growth.seen.insert(root.key());
        self.schedule(root, moves, &mut growth);

        // The hardest things are shown first, so a position that is met again has been shown to be good enough.
        let mut plies = Vec::new();
        while growth.seen.len() < LARGEST_EFFORT as usize
            && let Some(spot) = growth.open.pop_front()
        {
            for position in self.add_replies(spot, &mut growth) {
                self.answer_towards_aim(position, &mut plies, &mut growth);
            }
        }
        for guard in (1..self.safe.len()).rev() {
            while growth.seen.len() < LARGEST_EFFORT as usize
                && let Some(spot) = growth.guarded[guard].pop()
            {
                for position in self.add_replies(spot, &mut growth) {
                    self.answer_safely(position, guard - 1, &mut plies, &mut growth);
                }
            }
        }
        Some(growth.seen.len().min(LARGEST_EFFORT as usize) as u32)
    }

    /// The moves needed, starting with this one.
    fn moves_to_aim(&self, ply: &Ply) -> Option<u32> {
        match &self.route {
            Route::Forced(forcing) => forcing.moves(ply, self.conversions),
            Route::Table(oracle) => Some(oracle.worth(ply)).filter(|worth| worth.is_win())?.depth(),
            Route::AtOnce => Some(1),
        }
    }

    /// Notes what is left to show of a new position after the player's move.
    fn schedule(&self, spot: Spot, moves_to_aim: u32, growth: &mut Growth) {
        if moves_to_aim > 1 || self.must_convert(spot.node, &mut growth.scratch) {
            growth.open.push_back(spot);
        } else if let Some(guard) = self.safe.iter().rposition(|safe| safe.has(spot.node.cell, spot.node.lane)) {
            growth.guarded[guard].push(spot);
        }
    }

    /// Whether every reply ends the game, which is seen only by looking at them.
    fn must_convert(&self, node: Node, replies: &mut Vec<Ply>) -> bool {
        self.list_moves(node, replies);
        replies.iter().all(|reply| reply.played.converts())
    }

    /// Adds the position after each reply, and gives the new ones that need an answer.
    fn add_replies(&self, spot: Spot, growth: &mut Growth) -> Vec<Spot> {
        let view = spot.view(self.context.space());
        let mut unanswered = Vec::new();
        self.list_moves(spot.node, &mut growth.scratch);
        for reply in &growth.scratch {
            let next = view.after(reply);
            if growth.seen.insert(next.key()) && !reply.played.converts() {
                unanswered.push(next);
            }
        }
        unanswered
    }

    fn answer_towards_aim(&self, spot: Spot, plies: &mut Vec<Ply>, growth: &mut Growth) {
        self.list_moves(spot.node, plies);
        let Some(quickest) = plies.iter().filter_map(|ply| self.moves_to_aim(ply)).min() else { return };
        plies.retain(|ply| self.moves_to_aim(ply) == Some(quickest));
        if let Some(next) = self.add_answer(spot, plies, true, growth) {
            self.schedule(next, quickest, growth);
        }
    }

    fn answer_safely(&self, spot: Spot, guard: usize, plies: &mut Vec<Ply>, growth: &mut Growth) {
        debug_assert_eq!(spot.node.turn, Colour::White);
        self.list_moves(spot.node, plies);
        let safe = &self.safe[guard];
        plies.retain(|ply| {
            if ply.played.converts() { self.conversions.succeeds(ply) } else { safe.has(ply.next.cell, ply.next.lane) }
        });
        if let Some(next) = self.add_answer(spot, plies, guard > 0, growth) {
            growth.guarded[guard].push(next);
        }
    }

    /// Adds the position after the cheapest of some answers, and gives it if it is new and the game goes on.
    fn add_answer(&self, spot: Spot, answers: &[Ply], replies_count: bool, growth: &mut Growth) -> Option<Spot> {
        let view = spot.view(self.context.space());
        if answers.iter().any(|answer| growth.seen.contains(&view.after(answer).key())) {
            return None;
        }
        let cheapest = answers.iter().min_by_key(|answer| {
            if answer.played.converts() {
                return 0;
            }
            if !replies_count || answers.len() == 1 {
                return 1;
            }
            self.list_moves(answer.next, &mut growth.scratch);
            growth.scratch.len()
        })?;
        let next = view.after(cheapest);
        growth.seen.insert(next.key());
        (!cheapest.played.converts()).then_some(next)
    }

    fn list_moves(&self, node: Node, plies: &mut Vec<Ply>) {
        plies.clear();
        self.context.web().plies(node, plies);
    }
}
