//! A slow, obvious solver that shares no code with the kernel or the verifier, and random cases for it.

mod random;
mod rules;
mod solver;

pub use random::{random_ending, random_state};
pub use rules::{Rules, State};
pub use solver::SlowSolver;
