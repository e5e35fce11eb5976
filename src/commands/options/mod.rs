//! Groups of options that several requests share. A request holds one with `#[command(flatten)]` and
//! `#[serde(flatten)]`, so that its fields are flags and JSON keys of the request itself.

mod choices;
mod concepts;
mod dialect;
mod endings;
mod features;
mod filter;
mod games;
mod input;
mod item;
mod learner;
mod own_positions;
mod positions;
mod range;
mod rows;
mod search;
mod split;
mod strategy;
mod syzygy;
mod typed;

pub use choices::{ChoicesOf, WithChoices};
pub use concepts::Concepts;
pub use dialect::DialectChoice;
pub use endings::Endings;
pub(crate) use endings::parse_boards;
pub use features::{FeatureChoice, FeatureList};
pub(crate) use filter::condition;
pub use filter::{Filter, Turn};
pub use games::Notation;
pub(crate) use games::Pgn;
pub use item::{Failure, Item};
pub use learner::LearnerChoice;
pub(crate) use own_positions::OwnPositions;
pub use positions::Positions;
pub(crate) use positions::words;
pub(crate) use range::blaming;
pub use range::within;
pub use rows::{Chosen, Opened, Rows, Strata};
pub use search::{SearchLimits, attacker_as_white};
pub use split::{HeldOut, PartName, SplitBy, SplitChoice};
pub use strategy::{ForEnding, StrategyChoice, StrategySource};
pub use syzygy::SyzygyFolder;
pub(crate) use syzygy::note_missing;
pub(crate) use typed::quoted;
pub use typed::typed;
