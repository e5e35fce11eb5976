//! Strategies side by side with the shortest path.

pub use crate::{
    analysis::{
        comparison::{Difference, Entry},
        replay::shortest_line,
    },
    render::comparison::{plots, text},
};
