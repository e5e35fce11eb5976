//! How soon a side can force a goal: Huberman's forcing trees, for all positions at once.

use std::collections::HashSet;

use endlore_solver::{Colour, Ending, Move, Movers, Node, Ply, Position, Retrograde, Set, Value};

use crate::{Context, Result, lore::Wish, moves::Oracle};

/// The most positions that are counted in one tree.
pub(super) const LARGEST_TREE: usize = 100_000;

/// The conversions that count as the end.
#[derive(Clone, Copy)]
enum Ends {
    Any,
    Mate,
    Capture,
    Promotion,
    /// Those to one of the web's endings.
    Into(usize),
}

/// For each position with the other side to move, the further moves needed.
pub(super) struct Forcing {
    /// The bits of one more than that, or of 0 if it is too many.
    planes: Vec<Set>,
    ends: Ends,
}

/// A move, and the answer to each reply.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The move.
    pub played: Move,
    /// Each reply, with the tree that follows. There is none after a conversion, or where the tree is cut.
    pub replies: Vec<(Move, Option<Tree>)>,
}

impl Ends {
    fn accepts(self, ply: &Ply, conversions: &Oracle, own: bool) -> bool {
        (own && conversions.value(ply.next) == Value::loss(0))
            || match self {
                Ends::Any => true,
                Ends::Mate => false,
                Ends::Capture => ply.played.capture.is_some(),
                Ends::Promotion => ply.played.promotion.is_some(),
                Ends::Into(ending) => ply.next.ending == ending,
            }
    }
}

impl Forcing {
    /// Towards a goal or the game's end, through positions in which something holds.
    pub fn to_goal(
        context: &Context,
        side: Colour,
        goal: Option<Set>,
        holding: Option<&Set>,
        within: u32,
    ) -> Result<Forcing> {
        let finishes = context.finishes(side)?;
        let (mut reached, mut open) = (goal.unwrap_or_else(|| Set::new(context.space())), finishes.losable.clone());
        reached.add(&finishes.finished);
        holding.inspect(|holding| open.keep(holding));
        Ok(Forcing::grown(context, side, [reached, open], &finishes.converting, within, Ends::Any))
    }

    /// Towards one kind of end. Any other conversion, by either side, spoils it.
    pub fn to_wish(context: &Context, side: Colour, wish: &Wish, within: u32, conversions: &Oracle) -> Result<Forcing> {
        let ends = match wish {
            Wish::Any => return Forcing::to_goal(context, side, None, None, within),
            Wish::Mate => Ends::Mate,
            Wish::Capture => Ends::Capture,
            Wish::Promotion => Ends::Promotion,
            Wish::Ending(name) => {
                let (web, error) = (context.web(), |message: String| name.source.error(name.expr.at, message));
                let wanted =
                    Ending::parse(context.ending().variant(), name.text()).map_err(|cause| error(cause.to_string()))?;
                let mut next = Colour::BOTH.into_iter().flat_map(|side| web.conversions(side));
                let found = next.find(|&ending| *web.spaces()[ending].ending() == wanted);
                Ends::Into(found.ok_or_else(|| error(format!("no one move turns {} into {wanted}", context.ending())))?)
            }
        };
        let converts = |ply: &&Ply| ply.played.converts();
        let converting = context.select_by_moves(side, |_, plies| {
            Ok(plies
                .iter()
                .filter(converts)
                .any(|ply| conversions.succeeds(ply) && ends.accepts(ply, conversions, true)))
        })?;
        let mut open = context.select_by_moves(!side, |_, plies| {
            Ok(plies.iter().filter(converts).all(|ply| ends.accepts(ply, conversions, false)))
        })?;
        open.keep(&context.finishes(side)?.losable);
        let mut reached = context.finishes(side)?.finished.clone();
        reached.keep(&open);
        Ok(Forcing::grown(context, side, [reached, open], &converting, within, ends))
    }

    fn grown(
        context: &Context,
        side: Colour,
        [reached, open]: [Set; 2],
        converting: &Set,
        within: u32,
        ends: Ends,
    ) -> Forcing {
        let (space, mut planes) = (context.space(), Vec::new());
        let mut retrograde = Retrograde::new(space, side, Movers::All, reached, open);
        for moves in 1..=within {
            planes.resize_with(moves.ilog2() as usize + 1, || Set::new(space));
            planes
                .iter_mut()
                .enumerate()
                .filter(|(bit, _)| moves >> bit & 1 != 0)
                .for_each(|(_, plane)| retrograde.lost.toggle(plane));
            if moves == within || (moves > 1 && retrograde.lost.is_empty()) {
                break;
            }
            retrograde.advance(converting.words().take_while(|_| moves == 1));
            retrograde.advance([]);
        }
        Forcing { planes, ends }
    }

    /// The moves needed after reaching a position, plus one.
    pub fn moves_through(&self, node: Node) -> Option<u32> {
        let bits = self.planes.iter().enumerate().map(|(bit, plane)| u32::from(plane.has(node.cell, node.lane)) << bit);
        Some(bits.sum()).filter(|&moves| moves > 0)
    }

    /// The moves needed, starting with this one.
    pub fn moves(&self, ply: &Ply, conversions: &Oracle) -> Option<u32> {
        if ply.played.converts() {
            (conversions.succeeds(ply) && self.ends.accepts(ply, conversions, true)).then_some(1)
        } else {
            self.moves_through(ply.next)
        }
    }

    fn quickest(&self, context: &Context, node: Node, conversions: &Oracle) -> Option<(u32, Ply)> {
        let mut plies = Vec::new();
        context.web().plies(node, &mut plies);
        plies.into_iter().filter_map(|ply| Some((self.moves(&ply, conversions)?, ply))).min_by_key(|option| option.0)
    }

    /// The distinct positions in which the side must know a move, in the tree that starts with one.
    pub fn size(&self, context: &Context, first: Ply, conversions: &Oracle) -> usize {
        let (mut seen, mut waiting, mut replies) = (HashSet::new(), vec![first], Vec::new());
        while let Some(ply) = waiting.pop().filter(|_| seen.len() < LARGEST_TREE) {
            if self.moves(&ply, conversions) > Some(1) {
                replies.clear();
                context.web().plies(ply.next, &mut replies);
                let fresh = replies.iter().filter(|reply| !reply.played.converts() && seen.insert(reply.next));
                waiting.extend(fresh.filter_map(|reply| Some(self.quickest(context, reply.next, conversions)?.1)));
            }
        }
        (seen.len() + 1).min(LARGEST_TREE)
    }

    /// The tree that starts with a move, cut after so many of the side's own.
    pub fn tree(&self, context: &Context, position: &Position, played: Move, depth: u32, conversions: &Oracle) -> Tree {
        let (after, web) = (position.play(played), context.web());
        let goes_on = web.node(&after).is_some_and(|node| self.moves_through(node) > Some(1));
        let answer = |reply: Move| {
            let next = after.play(reply);
            let (_, ply) = self.quickest(context, web.node(&next).filter(|_| depth > 1)?, conversions)?;
            let played = ply.played.image(next.board(), next.orientation(context.space().group()).inverse());
            Some(self.tree(context, &next, played, depth - 1, conversions))
        };
        let replies = after.moves().into_iter().filter(|_| goes_on).map(|reply| (reply, answer(reply))).collect();
        Tree { played, replies }
    }
}
