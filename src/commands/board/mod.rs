//! The requests of a live board. [`Job::call`](super::Job::call) takes them by name, but the shell has no use for them.

mod cost;
mod goal;
mod patterns;
mod replay;
mod round;
mod shelf;
mod start;
mod view;

pub use cost::AskCost;
pub use goal::{AskGoal, Guidance};
pub use patterns::AskPatterns;
pub use replay::AskReplay;
pub use round::{AskRound, Standing};
pub use shelf::{AskShelf, Shelf};
pub use start::{AskStart, Start};
pub use view::AskView;
