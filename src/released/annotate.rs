//! Annotation's values and its words, in one module.

pub use crate::{
    analysis::annotation::{Annotation, Annotator, Mark, Marks, Tally, Turning, read_only},
    render::annotation::{pgn, summary, table},
};
