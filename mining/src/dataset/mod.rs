//! Positions as rows. A [`Population`] chooses them, [`Samples`] holds them in columns for learners and questions,
//! an [`Export`] writes them to a file, and a [`Dataset`] reads such a file back.

mod checksum;
mod column;
mod conjunction;
mod description;
mod export;
mod families;
mod hypothesis;
mod import;
mod move_rows;
mod notation;
mod omission;
mod population;
mod profile;
mod range_test;
mod samples;
mod sampling;
mod scan;
mod slices;
mod statistics;

pub use arrow_array::RecordBatch;
pub use column::Column;
pub use conjunction::Conjunction;
pub use description::FORMAT_VERSION;
pub(crate) use export::MoveText;
pub use export::{
    BatchRows, Export, Format, FurtherColumns, Heading, Layout, Occurrence, Occurrences, Recoloured, save_positions,
};
pub use families::families;
pub use hypothesis::{Group, Hypothesis};
pub(crate) use import::{Cells, Features};
pub use import::{Dataset, Dialect};
pub(crate) use move_rows::{MoveColumn, MoveRows};
pub(crate) use notation::{NULL, Notation, real_key};
pub use omission::Omission;
pub use population::Population;
pub use profile::{Level, Profile};
pub use samples::Samples;
pub(crate) use slices::Slices;
