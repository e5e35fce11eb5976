//! The checking of studies and its words, in one module.

pub use crate::{
    analysis::study::{Alternatives, Deviation, Stipulation, Verdict, check},
    games::{SHIPPED, shipped},
};

impl Verdict {
    /// See [`render::study::text`](crate::render::study::text).
    #[doc(hidden)]
    pub fn text(&self) -> String {
        crate::render::study::text(self)
    }
}
