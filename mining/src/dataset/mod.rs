//! Positions as rows. A [`Population`] chooses them, [`Samples`] holds them in columns for learners and questions,
//! an [`Export`] writes them to a file, and a [`Dataset`] reads such a file back. A [`Split`] holds some out, a
//! [`Collection`] joins several endings, and [`planes`] makes the arrays that networks take.

mod checksum;
mod column;
mod conjunction;
mod description;
mod export;
mod families;
mod hypothesis;
mod images;
mod import;
mod move_rows;
mod notation;
mod omission;
pub mod planes;
mod population;
mod profile;
mod range_test;
mod runs;
mod samples;
mod sampling;
mod scan;
mod selection;
mod shuffle;
mod slices;
mod split;
mod statistics;

pub use arrow_array::RecordBatch;
pub use column::Column;
pub use conjunction::Conjunction;
pub use description::FORMAT_VERSION;
pub(crate) use export::MoveText;
pub use export::{
    BatchRows, Collection, ColumnNote, Counts, Export, Format, FurtherColumns, Heading, Layout, Occurrence,
    Occurrences, Recoloured, Shards, TARGET, Task, save_positions,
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
pub use selection::Selection;
pub use shuffle::Shuffle;
pub(crate) use slices::Slices;
pub use split::{Holdout, Levels, Part, Split};
