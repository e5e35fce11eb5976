//! Positions as rows: choosing them, writing them to files, and holding them in columns for learners.

mod column;
mod export;
mod import;
mod population;
mod profile;
mod samples;
mod scan;

pub use column::{Column, Conjunction};
pub use export::{Export, FORMAT_VERSION};
pub use import::Dataset;
pub(crate) use import::NULL;
pub use population::Population;
pub use profile::{Level, Profile};
pub use samples::Samples;
