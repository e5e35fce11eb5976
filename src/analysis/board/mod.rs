//! What a live board needs to know, so that whatever draws one can do without the rules of chess.

mod cost;
mod goal;
mod patterns;
mod plies;
mod shelf;
mod starts;
mod view;

pub use cost::Cost;
pub use goal::{Arrival, PresentGoal};
pub use patterns::{Holding, Patterns};
pub use plies::{Ply, Record};
pub use shelf::Shipped;
pub use starts::start_towards;
pub use view::{End, Kind, View};
