//! How each two men stand to one another. The usual features have little of this, since it would swamp a dataset.

use super::feature::Feature;
use crate::{Formula, Scope};

/// The built-ins that relate two men.
const RELATIONS: [&str; 7] = ["in_line", "same_colour", "taxi", "offset", "knight_moves", "files_apart", "ranks_apart"];

impl Scope {
    /// Each relation between each two kinds of men, such as `same_colour(B, N)`.
    ///
    /// ```
    /// use endlore_mining::{Document, Scope};
    ///
    /// let ending = Document::parse("example", "ending KBBvK")?.ending.unwrap();
    /// let names: Vec<String> = Scope::new(&ending)?.relations().into_iter().map(|relation| relation.name).collect();
    /// assert!(names.contains(&"taxi(K, B)".into()) && !names.contains(&"taxi(B, B)".into()));
    /// # Ok::<(), endlore_mining::Error>(())
    /// ```
    pub fn relations(&self) -> Vec<Feature> {
        let men: Vec<Formula> =
            self.ending().men().iter().map(|man| Formula::name(&man.symbol().to_string())).collect();
        let mut relations = Vec::new();
        for (place, first) in men.iter().enumerate() {
            for second in men[place + 1..].iter().filter(|second| *second != first) {
                relations
                    .extend(RELATIONS.map(|name| Feature::of(Formula::call(name, [first.clone(), second.clone()]))));
            }
        }
        relations
    }
}
