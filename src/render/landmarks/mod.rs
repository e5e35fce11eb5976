//! An ending's landmarks in words, and their map.

mod drawing;
mod layout;
mod wording;

pub use drawing::drawing;
pub(super) use wording::Caption;
pub use wording::text;
