//! Moves as rows: each with what the oracle thinks of it, and with the values of formulas about it.

use endlore_solver::{Colour, Node, Ply, Value};

use crate::{Context, Formula, Result, concept::Listed, moves::Oracle};

/// Makes rows of positions' moves.
pub(crate) struct MoveRows<'a> {
    context: &'a Context<'a>,
    oracle: Oracle<'a>,
    /// By the side that moves.
    formulas: [Listed<'a>; 2],
}

/// The moves of some positions with one side to move, in the order of the positions.
pub(crate) struct Moves<'a> {
    pub(super) nodes: &'a [Node],
    pub(super) rows: Vec<MoveRow>,
}

pub(super) struct MoveRow {
    /// Its position's place among the nodes.
    pub owner: u32,
    pub ply: Ply,
    pub worth: Value,
    /// The worth of its position's best move.
    pub best: Value,
    pub is_optimal: bool,
}

/// What a dataset of moves says of each, besides whether it is optimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveColumn {
    Result,
    Depth,
    DepthLost,
}

impl MoveColumn {
    pub fn named(name: &str) -> Option<MoveColumn> {
        match name {
            "move_result" => Some(MoveColumn::Result),
            "move_depth" => Some(MoveColumn::Depth),
            "depth_lost" => Some(MoveColumn::DepthLost),
            _ => None,
        }
    }
}

impl<'a> MoveRows<'a> {
    pub fn new(context: &'a Context<'a>, oracle: Oracle<'a>, formulas: &[Formula]) -> Result<Self> {
        let compile = |mover| context.for_moves(mover, formulas.iter().map(|formula| (formula, None)));
        Ok(MoveRows { context, oracle, formulas: [compile(Colour::White)?, compile(Colour::Black)?] })
    }

    /// The legal moves of positions with one side to move.
    pub fn legal<'n>(&self, nodes: &'n [Node]) -> Result<Moves<'n>> {
        self.moves(nodes, |_| true)
    }

    /// Their optimal moves alone.
    pub fn optimal<'n>(&self, nodes: &'n [Node]) -> Result<Moves<'n>> {
        self.moves(nodes, |row| row.is_optimal)
    }

    /// Each formula's value for each move.
    pub fn features(&self, moves: &Moves) -> Vec<Vec<i16>> {
        let mover = moves.nodes.first().map_or(Colour::White, |node| node.turn);
        self.formulas[mover.index()].moves(moves.made())
    }

    fn moves<'n>(&self, nodes: &'n [Node], is_wanted: impl Fn(&MoveRow) -> bool) -> Result<Moves<'n>> {
        let mut rows = Vec::new();
        let mut plies = Vec::new();
        for (owner, &node) in (0..).zip(nodes) {
            plies.clear();
            self.context.web().plies(node, &mut plies);
            let worths = self.oracle.worths(node, &plies)?;
            let best = worths.iter().copied().max().unwrap_or(Value::DRAW);
            for (&ply, worth) in plies.iter().zip(worths) {
                let row = MoveRow { owner, ply, worth, best, is_optimal: self.oracle.is_optimal(worth, best) };
                if is_wanted(&row) {
                    rows.push(row);
                }
            }
        }
        Ok(Moves { nodes, rows })
    }
}

impl Moves<'_> {
    /// Keeps only the moves that stay in the ending.
    pub fn drop_conversions(&mut self) {
        self.rows.retain(|row| !row.ply.played.converts());
    }

    /// Each move, with the position that it is made in.
    pub fn made(&self) -> impl Iterator<Item = (Node, Ply)> {
        self.rows.iter().map(|row| (self.nodes[row.owner as usize], row.ply))
    }

    /// Each move's value in a column: 1, 0 or -1 for a result, and -1 for a depth that it does not have.
    pub fn values(&self, column: MoveColumn) -> Vec<i16> {
        let number = |depth: Option<u32>| depth.map_or(-1, |depth| depth as i16);
        let value = |row: &MoveRow| match column {
            MoveColumn::Result => i16::from(row.worth.is_win()) - i16::from(row.worth.is_loss()),
            MoveColumn::Depth => number(Oracle::depth_after(row.worth)),
            MoveColumn::DepthLost => number(Oracle::depth_lost(row.worth, row.best)),
        };
        self.rows.iter().map(value).collect()
    }

    pub fn are_optimal(&self) -> Vec<bool> {
        self.rows.iter().map(|row| row.is_optimal).collect()
    }
}
