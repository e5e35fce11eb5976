//! A stored position as it looks in some orientation.

use endlore_solver::{Colour, Move, Node, Placement, Square, Symmetry, Value};

use crate::{Context, Result, dataset::images::image, moves::Oracle};

/// A position in some orientation.
pub(super) struct Scene {
    /// The squares, with like men ascending.
    pub diagram: Placement,
    pub turn: Colour,
    pub en_passant: Option<Square>,
    node: Node,
    /// Takes the stored position to this one.
    symmetry: Symmetry,
}

/// A legal move, with what it is worth to its maker.
#[derive(Clone, Copy)]
pub(super) struct Judged {
    pub played: Move,
    pub worth: Value,
}

impl Scene {
    pub fn new(context: &Context, node: Node, symmetry: Symmetry) -> Result<Scene> {
        let space = context.space();
        let mut en_passant = None;
        if node.cell >= space.diagram_rows() * space.cells() {
            en_passant = context.web().position(node)?.image(symmetry).en_passant();
        }
        let diagram = image(context.ending(), &space.diagram(node.cell, node.lane), symmetry);
        Ok(Scene { diagram, turn: node.turn, en_passant, node, symmetry })
    }

    /// Its moves, in the order that they have in the stored orientation.
    pub fn moves(&self, context: &Context, oracle: &Oracle) -> Result<Vec<Judged>> {
        let board = context.ending().board();
        let mut plies = Vec::with_capacity(32);
        context.web().plies(self.node, &mut plies);
        let worths = oracle.worths(self.node, &plies)?;
        let moves = plies.iter().map(|ply| ply.played.image(board, self.symmetry));
        Ok(moves.zip(worths).map(|(played, worth)| Judged { played, worth }).collect())
    }
}

/// The worth of the best of some moves.
pub(super) fn best(moves: &[Judged]) -> Value {
    moves.iter().map(|judged| judged.worth).max().unwrap_or(Value::DRAW)
}

/// A result as the item of an array: 1, 0 or -1.
pub(super) fn result_item(value: Value) -> [u8; 1] {
    (i8::from(value.is_win()) - i8::from(value.is_loss())).to_le_bytes()
}

/// A depth as the item of an array: -1 for a draw.
pub(super) fn depth_item(value: Value) -> [u8; 2] {
    value.depth().map_or(-1, |depth| depth as i16).to_le_bytes()
}
