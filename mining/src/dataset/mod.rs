//! Positions as rows: choosing them, asking questions of them, writing them to files, and holding them in columns
//! for learners.

mod cells;
mod column;
mod description;
mod export;
mod families;
mod foreign;
mod hypothesis;
mod import;
mod move_rows;
mod population;
mod profile;
mod samples;
mod scan;
mod sheet;
mod write;

pub(crate) use cells::{Cells, NULL};
pub use column::{Column, Conjunction};
pub use description::FORMAT_VERSION;
pub use export::{Export, Layout};
pub use families::families;
pub use foreign::save_positions;
pub use hypothesis::{Group, Hypothesis};
pub use import::Dataset;
pub(crate) use move_rows::{MOVE_COLUMNS, MoveRows};
pub use population::Population;
pub use profile::{Level, Profile};
pub use samples::Samples;
pub use write::Format;
