//! How soon a side can force one goal, from each position.

use endlore_solver::{Colour, Ending, Movers, Node, Ply, Retrograde, Set, Value};

use crate::{Context, Formula, Result, lore::Wish, moves::Oracle};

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

impl Ends {
    /// Whether a conversion, by either side, is of this kind.
    fn includes(self, ply: &Ply) -> bool {
        match self {
            Ends::Any => true,
            Ends::Mate => false,
            Ends::Capture => ply.played.capture.is_some(),
            Ends::Promotion => ply.played.promotion.is_some(),
            Ends::Into(ending) => ply.next.ending == ending,
        }
    }

    /// Whether a conversion gets its maker what he wants. One that mates always does.
    fn is_met_by(self, ply: &Ply, conversions: &Oracle) -> bool {
        conversions.succeeds(ply) && (self.includes(ply) || conversions.value(ply.next) == Value::loss(0))
    }
}

/// For each position with the other side to move, the further moves needed.
pub(crate) struct Forcing {
    /// The bits of one more than that, or of 0 if it is too many.
    planes: Vec<Set>,
    ends: Ends,
}

/// Where a side wants to get to.
struct Target<'a> {
    /// The positions, with the other side to move, that are there already.
    reached: Set,
    /// Those that may be passed through.
    open: Set,
    /// The positions from which the side gets there by a conversion.
    converting: &'a Set,
    ends: Ends,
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
        let mut reached = goal.unwrap_or_else(|| Set::new(context.space()));
        reached.add(&finishes.finished);
        let mut open = finishes.losable.clone();
        if let Some(holding) = holding {
            open.keep(holding);
        }
        let target = Target { reached, open, converting: &finishes.converting, ends: Ends::Any };
        Ok(Forcing::to_target(context, side, target, within))
    }

    /// Towards one kind of end. Any other conversion, by either side, spoils it.
    pub fn to_wish(context: &Context, side: Colour, wish: &Wish, within: u32, conversions: &Oracle) -> Result<Forcing> {
        let ends = match wish {
            Wish::Any => return Forcing::to_goal(context, side, None, None, within),
            Wish::Mate => Ends::Mate,
            Wish::Capture => Ends::Capture,
            Wish::Promotion => Ends::Promotion,
            Wish::Ending(name) => Ends::Into(ending_named(context, name)?),
        };
        let finishes = context.finishes(side)?;
        let converting = context.select_by_moves(side, |_, plies| {
            Ok(plies.iter().any(|ply| ply.played.converts() && ends.is_met_by(ply, conversions)))
        })?;
        let mut open = context.select_by_moves(!side, |_, plies| {
            Ok(plies.iter().all(|ply| !ply.played.converts() || ends.includes(ply)))
        })?;
        open.keep(&finishes.losable);
        let mut reached = finishes.finished.clone();
        reached.keep(&open);
        Ok(Forcing::to_target(context, side, Target { reached, open, converting: &converting, ends }, within))
    }

    fn to_target(context: &Context, side: Colour, target: Target, within: u32) -> Forcing {
        let space = context.space();
        let mut planes = Vec::new();
        let mut retrograde = Retrograde::new(space, side, Movers::All, target.reached, target.open);
        for moves in 1..=within {
            planes.resize_with(moves.ilog2() as usize + 1, || Set::new(space));
            for (bit, plane) in planes.iter_mut().enumerate() {
                if moves >> bit & 1 != 0 {
                    retrograde.lost.toggle(plane);
                }
            }
            if moves == within || (moves > 1 && retrograde.lost.is_empty()) {
                break;
            }
            if moves == 1 {
                retrograde.advance(target.converting.words());
            } else {
                retrograde.advance([]);
            }
            retrograde.advance([]);
        }
        Forcing { planes, ends: target.ends }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.planes.iter().map(|plane| size_of_val(&plane[..])).sum()
    }

    /// The moves needed after reaching a position, plus one.
    pub fn moves_through(&self, node: Node) -> Option<u32> {
        let mut moves = 0;
        for (bit, plane) in self.planes.iter().enumerate() {
            moves |= u32::from(plane.has(node.cell, node.lane)) << bit;
        }
        (moves > 0).then_some(moves)
    }

    /// The moves needed, starting with this one.
    pub fn moves(&self, ply: &Ply, conversions: &Oracle) -> Option<u32> {
        if ply.played.converts() {
            self.ends.is_met_by(ply, conversions).then_some(1)
        } else {
            self.moves_through(ply.next)
        }
    }
}

/// The place in the web of an ending that one conversion leads to.
fn ending_named(context: &Context, name: &Formula) -> Result<usize> {
    let web = context.web();
    let error = |message: String| name.source.error(name.expr.at, message);
    let wanted = Ending::parse(context.ending().variant(), name.text()).map_err(|cause| error(cause.to_string()))?;
    let mut next_endings = Colour::BOTH.into_iter().flat_map(|side| web.conversions(side));
    let found = next_endings.find(|&ending| *web.spaces()[ending].ending() == wanted);
    found.ok_or_else(|| error(format!("no one move turns {} into {wanted}", context.ending())))
}
