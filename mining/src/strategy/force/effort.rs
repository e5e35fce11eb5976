//! Counts the positions that a player must look at to see that a move reaches its aim.
//!
//! The tree has every reply, and one answer to each, until the aim is reached. From there it goes on for the moves of
//! the guard, to show that the position is safe. A position counts once, however many lines lead to it, and a mirror
//! image is another position. Finding the very least such tree is a set cover, so answers are picked greedily: among
//! the quickest, one that leads into the tree already, or else the one that leaves fewest replies.

use std::{collections::VecDeque, sync::Arc};

use endlore_solver::{Node, Ply, Set};
use rustc_hash::FxHashSet;

use super::{
    forcing::Forcing,
    options::{KnownOptions, Options, Purpose},
    spot::Spot,
};
use crate::{Context, moves::Oracle};

/// The most positions that are counted for one move. A larger tree is given this size.
pub const LARGEST_EFFORT: u32 = 2_000_000;
/// Room for the moves of most positions.
const USUAL_MOVES: usize = 48;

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
    /// For each n up to the guard, the positions with the other side to move that are `safe(n)`. It is empty with no guard.
    pub safe: &'a [Arc<Set>],
}

/// A tree that is being grown.
struct Growth<'a> {
    seen: FxHashSet<u128>,
    /// The positions after the player's moves from which the aim is yet to be forced.
    open: VecDeque<Spot>,
    /// For each n, those that are yet to be shown `safe(n)`.
    guarded: Vec<Vec<Spot>>,
    known: &'a mut KnownOptions,
}

impl Growth<'_> {
    fn has_room(&self) -> bool {
        self.seen.len() < LARGEST_EFFORT as usize
    }
}

impl EffortCounter<'_> {
    /// The positions in the tree of a move, from the one after it on. There is none if it does not force the aim.
    /// `known` must have been used for no other aim.
    pub fn count(&self, first: &Ply, known: &mut KnownOptions) -> Option<u32> {
        let moves = self.moves_to_aim(first)?;
        if first.played.converts() {
            return Some(1);
        }
        let guarded = vec![Vec::new(); self.safe.len()];
        let mut growth = Growth { seen: FxHashSet::default(), open: VecDeque::new(), guarded, known };
        let root = Spot::new(self.context.space(), first.next);
        growth.seen.insert(root.key());
        self.schedule(root, moves, &mut growth);

        // The hardest things are shown first, so a position that is met again has been shown to be good enough.
        let mut unanswered = Vec::new();
        while growth.has_room()
            && let Some(spot) = growth.open.pop_front()
        {
            self.add_replies(spot, &mut unanswered, &mut growth);
            for position in unanswered.drain(..) {
                let answers = self.options(position.node, Purpose::Aim, growth.known);
                if let Some(next) = self.add_answer(position, &answers.plies, &mut growth) {
                    self.schedule(next, answers.moves_to_aim, &mut growth);
                }
            }
        }
        for guard in (1..self.safe.len()).rev() {
            while growth.has_room()
                && let Some(spot) = growth.guarded[guard].pop()
            {
                self.add_replies(spot, &mut unanswered, &mut growth);
                for position in unanswered.drain(..) {
                    let answers = self.options(position.node, Purpose::Guard(guard - 1), growth.known);
                    let next = self.add_answer(position, &answers.plies, &mut growth);
                    growth.guarded[guard - 1].extend(next);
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
        if moves_to_aim > 1 || self.must_convert(spot.node, growth.known) {
            growth.open.push_back(spot);
        } else if let Some(guard) = self.safe.iter().rposition(|safe| safe.has(spot.node.cell, spot.node.lane)) {
            growth.guarded[guard].push(spot);
        }
    }

    /// Whether every reply ends the game, which is seen only by looking at them.
    fn must_convert(&self, node: Node, known: &mut KnownOptions) -> bool {
        self.options(node, Purpose::Replies, known).plies.iter().all(|reply| reply.played.converts())
    }

    /// Adds the position after each reply, and lists the new ones that need an answer.
    fn add_replies(&self, spot: Spot, unanswered: &mut Vec<Spot>, growth: &mut Growth) {
        let view = spot.view(self.context.space());
        let replies = self.options(spot.node, Purpose::Replies, growth.known);
        for reply in &replies.plies {
            let next = view.after(reply);
            if growth.seen.insert(next.key()) && !reply.played.converts() {
                unanswered.push(next);
            }
        }
    }

    /// Adds the position after the first of some answers, unless one of them leads into the tree. Gives it if the game
    /// goes on.
    fn add_answer(&self, spot: Spot, answers: &[Ply], growth: &mut Growth) -> Option<Spot> {
        let view = spot.view(self.context.space());
        let (cheapest, others) = answers.split_first()?;
        if others.iter().any(|answer| growth.seen.contains(&view.after(answer).key())) {
            return None;
        }
        let next = view.after(cheapest);
        (growth.seen.insert(next.key()) && !cheapest.played.converts()).then_some(next)
    }

    fn options(&self, node: Node, purpose: Purpose, known: &mut KnownOptions) -> Arc<Options> {
        if let Some(options) = known.get(node, purpose) {
            return options;
        }
        let mut plies = Vec::with_capacity(USUAL_MOVES);
        self.context.web().plies(node, &mut plies);
        let mut moves_to_aim = 0;
        match purpose {
            Purpose::Replies => {}
            Purpose::Aim => {
                moves_to_aim = plies.iter().filter_map(|ply| self.moves_to_aim(ply)).min().unwrap_or(0);
                plies.retain(|ply| self.moves_to_aim(ply) == Some(moves_to_aim));
            }
            Purpose::Guard(guard) => plies.retain(|ply| self.is_safe(ply, guard)),
        }
        if purpose != Purpose::Replies && plies.len() > 1 {
            let cheapest = (0..plies.len()).min_by_key(|&place| self.cost(&plies[place], purpose, known));
            plies.swap(0, cheapest.unwrap_or(0));
        }
        plies.shrink_to_fit();
        known.keep(node, purpose, Options { plies, moves_to_aim })
    }

    fn is_safe(&self, ply: &Ply, guard: usize) -> bool {
        if ply.played.converts() {
            self.conversions.succeeds(ply)
        } else {
            self.safe[guard].has(ply.next.cell, ply.next.lane)
        }
    }

    /// A guess at what an answer adds to a tree: the replies that it leaves, if those are looked at.
    fn cost(&self, answer: &Ply, purpose: Purpose, known: &mut KnownOptions) -> usize {
        if answer.played.converts() {
            0
        } else if purpose == Purpose::Guard(0) {
            1
        } else {
            self.options(answer.next, Purpose::Replies, known).plies.len()
        }
    }
}
