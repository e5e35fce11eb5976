//! Strategies: anything that picks a move from the position alone.
//!
//! A [`Plan`] is what a file says, and an [`Agent`] plays, proves and measures it. Each statement becomes a *tier*
//! that rates moves, and the first tier that finds a move decides.
//!
//! The commonest plan is a lexical [`Strategy`]: goals and a horizon. It is turned into a *rank* for every position
//! with Black to move, which says what White can force from there, and how soon. Its proof picks the moves of a whole
//! cell at once, where other plans are asked class by class.
//!
//! Each part uses only those before it:
//!
//! | Part | Job |
//! |---|---|
//! | `lexical`, `plan`, `role`, `plain`, `shipped` | what a strategy says |
//! | `force/` | what a side can force, and how soon, in all positions at once |
//! | `kinds/` | one tier for each kind of statement |
//! | `play/` | the move in a position, and why |
//! | `prove/` | all games against all defences, with the faults that they show |
//! | `choices/` | its choice in each position, as columns and features |
//! | `wording` | goals in words |

mod choices;
mod force;
mod kinds;
mod lexical;
mod plain;
mod plan;
mod play;
mod prove;
mod role;
mod shipped;
mod wide_field;
pub(crate) mod wording;

pub use choices::{Choices, HoldsAgent};
pub(crate) use force::{Confines, Distances, EvaluatedGoal, GoalSets, Ranking};
pub use force::{LARGEST_EFFORT, Tree};
pub use lexical::Strategy;
pub use plain::{MOST_BOUNDS, MOST_CONDITIONS, MOST_PRIORITIES, NamedCondition, PlainGoal};
pub(crate) use plain::{is_book_condition, is_plain_feature};
pub use plan::Plan;
pub use play::{Agent, Aim, Choice, Decision, EffortMeter, MoveEffort, Player};
pub(crate) use prove::Policy;
pub use prove::{Bearing, Blame, Cost, Costs, Counterexample, DifferenceKind, Fault, Proof, Style, Subgoal};
pub use role::Role;
pub use shipped::{METHODS, PLAIN, SHIPPED};
pub use wording::{Explanation, Glossary, accidents};
