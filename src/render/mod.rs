//! Words, diagrams, plots and pages, made from the values of [`analysis`](crate::analysis).

pub mod advice;
pub mod annotation;
pub mod chart;
pub mod comparison;
pub mod concepts;
pub mod course;
pub mod diagram;
pub mod exam;
pub mod findings;
pub mod landmarks;
pub mod learning;
pub mod lesson;
pub mod method;
mod own_comments;
pub mod pages;
pub(crate) mod plot;
pub mod probe;
pub mod proof;
pub mod reasons;
pub mod study;
pub mod subgoals;
pub mod survey;
pub mod tables;
mod templates;
pub mod uci;
pub mod words;
pub mod worksheet;
