//! HTML pages, each one file that needs nothing else. These modules gather what a page shows, and its template lays it out.

mod breakdown;
pub mod course;
pub mod landmarks;
pub mod lesson;
mod methods;
mod opening;
mod parts;
pub mod report;
mod rule_cards;
mod shipped_rules;
pub mod worksheet;
