//! The shipped concepts that may be reasons.

use endlore_solver::{Colour, Ending};

/// A line has the ending, the concept and the side that plays for it. Then come the words for a condition, or for a
/// distance the place and the man.
const AIMS: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/concepts/aims.tsv"));

/// What is known of one of them.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub owner: Colour,
    pub phrase: &'static str,
    pub mover: Option<&'static str>,
}

pub(super) fn aim(ending: &Ending, concept: &str) -> Option<Aim> {
    let start = format!("{ending}\t{concept}\t");
    let mut fields = AIMS.lines().find_map(|line| line.strip_prefix(&start))?.split('\t');
    let owner = if fields.next()? == "White" { Colour::White } else { Colour::Black };
    Some(Aim { owner, phrase: fields.next()?, mover: fields.next() })
}
