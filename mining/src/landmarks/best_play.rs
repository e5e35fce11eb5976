//! The moves that best lines are made of.

use endlore_solver::{Colour, Metric, Node, Ply, Value};

use crate::{Context, Result, concept::Oracle};

/// An ending's table, asked only for its best moves. A line ends where the metric stops counting, or where it leaves
/// the ending.
pub(super) struct BestPlay<'a> {
    pub context: &'a Context<'a>,
    oracle: Oracle<'a>,
}

impl<'a> BestPlay<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self> {
        // These sets are built in parallel when first asked for, which must not be from many threads at once.
        context.space().canonical();
        context.space().legal(Colour::White);
        Ok(BestPlay { context, oracle: Oracle::new(context, context.scoring())? })
    }

    /// The moves that tie for best.
    pub fn plies(&self, node: Node) -> Vec<Ply> {
        let mut plies = Vec::with_capacity(64);
        self.context.web().plies(node, &mut plies);
        let best = self.oracle.value(node);
        plies.retain(|ply| self.oracle.is_optimal(self.oracle.worth(ply), best));
        plies
    }

    /// Where a move takes a line, unless it ends it.
    pub fn next(&self, ply: &Ply) -> Option<Node> {
        let is_pawn_move = self.context.ending().men()[ply.slot].is_pawn();
        let ends = ply.played.converts() || (is_pawn_move && self.context.scoring().metric == Metric::Dtz);
        (!ends).then_some(ply.next)
    }

    /// The one stored position that stands for all the images of a position.
    pub fn canonical(&self, node: Node) -> Node {
        if self.context.space().canonical().has(node.cell, node.lane) {
            return node;
        }
        let web = self.context.web();
        web.position(node).ok().and_then(|position| web.node(&position)).expect("a line's positions are legal")
    }

    /// Whether the side to move loses.
    pub fn is_loss(&self, node: Node) -> bool {
        self.oracle.value(node).is_loss()
    }

    /// The moves that White still has to make in a position that he wins.
    pub fn depth(&self, node: Node) -> u32 {
        self.oracle.value(node).depth().unwrap_or(0)
    }

    /// Whether Black, who is to move and loses, would last longer or be saved if he could pass.
    pub fn would_rather_pass(&self, node: Node) -> bool {
        let space = self.context.space();
        let cell = space.plain_row(node.cell / space.cells()) * space.cells() + node.cell % space.cells();
        let passed = self.oracle.value(Node { cell, turn: Colour::White, ..node });
        passed != Value::ILLEGAL && (!passed.is_win() || passed.depth() > Some(self.depth(node)))
    }
}
