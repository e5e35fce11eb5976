//! Solves chess endgames on any rectangular board, many positions to a machine word.
//!
//! Start at [`Tablebase`] to solve and probe. To compute over a whole ending, lay it out as a [`Space`]
//! and take a [`Set`] or a [`Field`] of values back a move at a time with [`Step`].

mod chess;
mod error;
mod files;
mod geometry;
mod kernel;
pub mod sets;
mod solve;
mod table;
mod value;
pub mod vector;
mod verify;

pub use chess::{BLACK_KING, Colour, Ending, MAX_MEN, Man, Move, Piece, Position, Reach, Variant, WHITE_KING};
pub use error::{Error, Result, excerpt, size};
pub use files::{AtomicFile, Destination, FileLock};
pub use geometry::{Bits, Board, Offset, Square, Symmetry};
pub use kernel::{Frontier, Movers, Retrograde, Step};
pub use sets::{Buffer, Field, Lane, Node, Placement, Ply, Set, Space, Web};
pub use solve::Seeds;
pub use table::{
    ANNOUNCEMENT, Building, Cached, Plan, Probe, ProbedMove, Progress, Reclaimable, Rows, SideStats, Stats, Table,
    TableId, Tablebase, Task, Zugzwang, duration, memory_limit, require_memory, share_memory_with,
};
pub use value::{Metric, Outcome, RULE50_PLIES, Scoring, Value};
pub use verify::{Fault, Verdict, verify};
