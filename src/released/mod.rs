//! The paths and signatures of earlier releases, kept for the programs that use them. Nothing in this crate does.

pub mod annotate;
pub mod chart;
pub mod compare;
pub mod figures;
pub mod learning;
pub mod lesson;
pub mod mine;
pub mod report;
pub mod strategies;
pub mod study;
pub mod survey;

pub use crate::{
    analysis::judge,
    games::{engine, notation, syzygy},
    render::{diagram, words},
};
