//! The loss as a quadratic in the terms' weights, on which taking a term in or out costs no pass over the rows.
//!
//! It is kept in the swept form of stepwise regression. The entries between chosen terms are minus the inverse of
//! their curvatures, those between the others are what is left of theirs, and the last column has the best weights of
//! the chosen and the slopes of the others.

/// The pull of each weight towards nothing, which keeps it finite where a term is never wrong.
const RIDGE: f64 = 0.5;

#[derive(Clone)]
pub(super) struct Quadratic {
    entries: Vec<Vec<f64>>,
    is_chosen: Vec<bool>,
}

impl Quadratic {
    /// From its slopes and curvatures at some weights, with no term chosen.
    pub fn around(weights: &[f64], slopes: &[f64], mut entries: Vec<Vec<f64>>) -> Quadratic {
        let mut last_row = Vec::new();
        for (term, row) in entries.iter_mut().enumerate() {
            let slope_at_nothing =
                slopes[term] + row.iter().zip(weights).map(|(curve, weight)| curve * weight).sum::<f64>();
            row[term] += RIDGE;
            row.push(slope_at_nothing);
            last_row.push(slope_at_nothing);
        }
        last_row.push(0.0);
        entries.push(last_row);
        Quadratic { entries, is_chosen: vec![false; slopes.len()] }
    }

    /// The same with the first so many terms chosen.
    pub fn choosing(mut self, terms: usize) -> Quadratic {
        (0..terms).for_each(|term| self.toggle(term));
        self
    }

    pub fn terms(&self, chosen: bool) -> impl Iterator<Item = usize> {
        (0..self.is_chosen.len()).filter(move |&term| self.is_chosen[term] == chosen)
    }

    /// The best weight of a chosen term.
    pub fn weight(&self, term: usize) -> f64 {
        self.entries[term][self.is_chosen.len()]
    }

    /// The least loss with the chosen terms, less that with none.
    pub fn loss(&self) -> f64 {
        self.weight(self.is_chosen.len()) / 2.0
    }

    /// How much less the loss is with a term than without it.
    pub fn worth(&self, term: usize) -> f64 {
        self.weight(term).powi(2) / self.entries[term][term].abs() / 2.0
    }

    /// How much a chosen term's weight may change for a given rise in the loss, squared.
    pub fn looseness(&self, term: usize) -> f64 {
        -self.entries[term][term]
    }

    /// Takes a term in, or out.
    pub fn toggle(&mut self, term: usize) {
        let swept = self.entries[term].clone();
        let pivot = swept[term];
        let sign = if self.is_chosen[term] { -1.0 } else { 1.0 };
        for (row, &across) in self.entries.iter_mut().zip(&swept) {
            let ratio = across / pivot;
            for (entry, down) in row.iter_mut().zip(&swept) {
                *entry -= ratio * down;
            }
            row[term] = sign * ratio;
        }
        self.entries[term] = swept.iter().map(|entry| sign * entry / pivot).collect();
        self.entries[term][term] = -1.0 / pivot;
        self.is_chosen[term] = !self.is_chosen[term];
    }

    /// Holds a chosen term at a weight, so that the others make up for it. After this only their weights mean anything.
    pub fn fix(&mut self, term: usize, weight: f64) {
        let last = self.is_chosen.len();
        self.entries[term][last] -= weight;
        self.entries[last][term] -= weight;
        self.toggle(term);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With the ridge, the loss is x² + xy + y² − 4x − 5y, which is least at (1, 2).
    fn bowl() -> Quadratic {
        Quadratic::around(&[], &[4.0, 5.0], vec![vec![2.0 - RIDGE, 1.0], vec![1.0, 2.0 - RIDGE]]).choosing(2)
    }

    fn is_near(left: f64, right: f64) -> bool {
        (left - right).abs() < 1e-9
    }

    #[test]
    fn dropping_a_term_costs_its_worth() {
        let mut bowl = bowl();
        assert!(is_near(bowl.weight(0), 1.0) && is_near(bowl.weight(1), 2.0) && is_near(bowl.loss(), -7.0));
        assert!(is_near(bowl.worth(1), 3.0));
        bowl.toggle(1);
        assert!(is_near(bowl.weight(0), 2.0) && is_near(bowl.loss(), -4.0) && is_near(bowl.worth(1), 3.0));
    }

    #[test]
    fn the_others_make_up_for_a_fixed_weight() {
        let mut bowl = bowl();
        bowl.fix(1, 3.0);
        assert!(is_near(bowl.weight(0), 0.5));
    }
}
