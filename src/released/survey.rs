//! Runs one ending over many boards and men, and can be stopped and resumed.

pub use crate::{
    analysis::survey::{FILES, Finding, GENERALLY_WON, leapers},
    commands::survey::survey,
};
