//! What the tables say of moves, for many positions at a time.

use std::sync::Arc;

use endlore_solver::{Colour, Field, Metric, Node, Ply, Scoring, Set, Value};

use super::{ending::Context, results::Results};
use crate::Result;

/// The tables of an ending and of those that it converts into, held in memory to judge moves quickly.
pub struct Oracle<'a> {
    context: &'a Context<'a>,
    scoring: Scoring,
    /// By the web's ending and the side to move.
    known: Vec<[Known; 2]>,
}

/// The positions, with one side to move, that each side wins.
pub(crate) struct Wins {
    pub white: Set,
    pub black: Set,
}

/// What is held of one table, for one side to move.
#[derive(Clone, Default)]
enum Known {
    #[default]
    Nothing,
    Results(Arc<Results>),
    Values(Arc<Field<u16>>),
}

impl<'a> Oracle<'a> {
    /// Knows every move of the context's ending.
    pub fn new(context: &'a Context<'a>, scoring: Scoring) -> Result<Self> {
        let mut oracle = if scoring == Metric::Dtc.into() {
            Oracle::of_conversions(context)?
        } else {
            Oracle::knowing(context, scoring, |ending, turn| Ok(Known::Values(context.values(ending, scoring, turn)?)))?
        };
        for turn in Colour::BOTH {
            oracle.known[0][turn.index()] = Known::Values(context.values(0, scoring, turn)?);
        }
        Ok(oracle)
    }

    /// Knows the conversions alone, and never opens the ending's own table. By `dtc` their results are all their worth.
    pub(crate) fn of_conversions(context: &'a Context<'a>) -> Result<Self> {
        Oracle::knowing(context, Metric::Dtc.into(), |ending, turn| Ok(Known::Results(context.results(ending, turn)?)))
    }

    /// Knows what `read` gives of each ending that one conversion leads to.
    fn knowing(
        context: &'a Context<'a>,
        scoring: Scoring,
        read: impl Fn(usize, Colour) -> Result<Known>,
    ) -> Result<Self> {
        let mut known: Vec<[Known; 2]> = vec![Default::default(); context.web().spaces().len()];
        for side in Colour::BOTH {
            for ending in context.web().conversions(side) {
                known[ending][(!side).index()] = read(ending, !side)?;
                context.web().spaces()[ending].legal(!side);
            }
        }
        Ok(Oracle { context, scoring, known })
    }

    /// The positions that White wins and those that Black wins, for each side to move, with or without an en passant
    /// right. No table is held in memory for this.
    pub(crate) fn wins(context: &'a Context<'a>) -> Result<[Wins; 2]> {
        let space = context.space();
        let mut oracle = Oracle::of_conversions(context)?;
        let mut own = Vec::new();
        for turn in Colour::BOTH {
            let results = Arc::new(Results::read(context, 0, turn)?);
            oracle.known[0][turn.index()] = Known::Results(results.clone());
            own.push(results);
        }
        Ok(Colour::BOTH.map(|turn| {
            let mut won = own[turn.index()].won.clone();
            let mut lost = own[turn.index()].lost.clone();
            // No table has the positions with an en passant right, and games pass through them.
            for row in space.diagram_rows()..space.rows() {
                for node in context.nodes(space.legal(turn), row, turn) {
                    let value = oracle.value(node);
                    let word = node.cell * space.board().words() + node.lane / 64;
                    won[word] |= u64::from(value.is_win()) << (node.lane % 64);
                    lost[word] |= u64::from(value.is_loss()) << (node.lane % 64);
                }
            }
            match turn {
                Colour::White => Wins { white: won, black: lost },
                Colour::Black => Wins { white: lost, black: won },
            }
        }))
    }

    /// A position's value, with the 50-move rule's clock at zero.
    pub(crate) fn value(&self, node: Node) -> Value {
        let web = self.context.web();
        let space = self.context.space();
        if node.ending == 0 && node.cell >= space.diagram_rows() * space.cells() {
            let mut plies = Vec::new();
            web.plies(node, &mut plies);
            let stuck = if web.in_check(node) { Value::loss(0) } else { Value::DRAW };
            return plies.iter().map(|ply| self.worth(ply)).max().unwrap_or(stuck);
        }
        match &self.known[node.ending][node.turn.index()] {
            Known::Nothing => Value::ILLEGAL,
            Known::Results(results) => results.value(node),
            Known::Values(values) => Value(values[web.index(node)]),
        }
    }

    /// What a move is worth to its maker, leaving the clock out.
    pub(crate) fn worth(&self, ply: &Ply) -> Value {
        let ends_count = match self.scoring.metric {
            Metric::Dtc => ply.played.converts(),
            Metric::Dtz => ply.played.converts() || self.context.ending().men()[ply.slot].is_pawn(),
            Metric::Dtm => false,
        };
        self.value(ply.next).before(ends_count)
    }

    /// Whether a move is as good as its side needs: a win for White, and no loss for Black.
    pub(crate) fn succeeds(&self, ply: &Ply) -> bool {
        let value = self.value(ply.next);
        if ply.next.turn == Colour::Black { value.is_loss() } else { !value.is_win() }
    }

    /// What each of a position's moves is worth to its maker.
    pub fn worths(&self, node: Node, plies: &[Ply]) -> Result<Vec<Value>> {
        if !self.scoring.rule50 {
            return Ok(plies.iter().map(|ply| self.worth(ply)).collect());
        }
        let mut moves = self.context.tables().probe(&self.context.web().position(node)?, self.scoring)?.moves;
        moves.sort_by_key(|probed| probed.played);
        Ok(moves.into_iter().map(|probed| probed.value).collect())
    }

    /// The depth of the position after a move of some worth.
    pub fn depth_after(worth: Value) -> Option<u32> {
        worth.plies().map(|plies| (plies - u32::from(worth.is_win())) / 2)
    }

    /// Whether a move is as good as the best: by depth, or by plies under `dtz`.
    pub fn is_optimal(&self, worth: Value, best: Value) -> bool {
        let alike = worth.outcome() == best.outcome() && Oracle::depth_after(worth) == Oracle::depth_after(best);
        if self.scoring.metric == Metric::Dtz { worth == best } else { alike }
    }

    /// The moves that a move adds to a win or takes from a loss, if it keeps the result.
    pub fn depth_lost(worth: Value, best: Value) -> Option<u32> {
        let depth = |value| Oracle::depth_after(value).unwrap_or(0);
        (worth.outcome() == best.outcome()).then(|| depth(worth).abs_diff(depth(best)))
    }
}
