//! The positions that a strategy answers for.

use endlore_solver::{Colour, Metric, Set, Value};

use crate::{Result, moves::Oracle, strategy::play::Agent};

/// Both sets have the strategy's side to move.
pub(super) struct Duties {
    /// The positions in which the side can get what it wants: White a win, and Black at least a draw.
    pub attainable: Set,
    /// Those of them that it is to be proved from.
    pub starts: Set,
}

impl Agent<'_> {
    pub(super) fn duties(&self) -> Result<Duties> {
        let context = self.context;
        let space = context.space();
        let side = self.plan.side;
        let values = context.values(0, Metric::Dtc.into(), side)?;
        let least_wanted = Value::DRAW.0 + u16::from(side == Colour::White);
        let mut attainable = values.select(space, |value| value >= least_wanted);
        let mut starts = match side {
            Colour::White => attainable.clone(),
            Colour::Black => values.select(space, |value| value == Value::DRAW.0),
        };
        if let Some(condition) = &self.plan.start {
            starts.keep(&context.select(side, condition)?);
        }
        // No table has the positions with an en passant right, and games pass through them.
        if space.rows() > space.diagram_rows() {
            let oracle = Oracle::new(context, Metric::Dtc.into())?;
            for row in space.diagram_rows()..space.rows() {
                for node in context.nodes(space.legal(side), row, side) {
                    if oracle.value(node).0 >= least_wanted {
                        attainable[node.cell * space.board().words() + node.lane / 64] |= 1 << (node.lane % 64);
                    }
                }
            }
        }
        Ok(Duties { attainable, starts })
    }
}
