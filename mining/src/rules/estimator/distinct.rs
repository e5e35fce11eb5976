//! Merges the rows that no rule could tell apart.
//!
//! A list is sought by drawing rows at random, and its rules shun every row of another class. On distinct rows in a
//! fixed order, it depends neither on how the rows came nor on whether one is repeated or weighted, and rows that
//! disagree go to the heavier side.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use crate::{
    Result,
    dataset::Column,
    rules::{Labels, weights::Weights},
};

pub(super) struct Distinct {
    pub columns: Vec<Column>,
    pub labels: Labels,
}

impl Distinct {
    /// With `keeps_disputes`, rows that disagree stay, one for each class, as a one-sided list needs.
    pub fn new(columns: &[Column], labels: &Labels, keeps_disputes: bool) -> Result<Distinct> {
        let bins = |row: usize| columns.iter().map(move |column| column.bins[row]);
        let mut order: Vec<usize> = labels.rows().collect();
        order.par_sort_unstable_by(|&left, &right| bins(left).cmp(bins(right)));

        let mut rows = Vec::new();
        let mut classes = Vec::new();
        let mut weights = Vec::new();
        for alike in order.chunk_by(|&left, &right| bins(left).eq(bins(right))) {
            let mut by_class = BTreeMap::new();
            for &row in alike {
                *by_class.entry(labels.classes[row]).or_insert(0) += labels.weight(row);
            }
            let mut claims = Vec::from_iter(by_class);
            claims.sort_by_key(|&(_, weight)| Reverse(weight));
            if let [(class, weight), (_, rival), ..] = claims[..]
                && !keeps_disputes
            {
                // What is lost by giving it another class.
                claims = vec![(class, (weight - rival).max(1))];
            }
            for (class, weight) in claims {
                rows.push(alike[0]);
                classes.push(class);
                weights.push(weight as f64);
            }
        }

        let of_rows = |column: &Column| {
            let mut distinct = Column::empty(&column.name, &column.usage, &column.meaning, false);
            distinct.ranges.clone_from(&column.ranges);
            distinct.bins = rows.iter().map(|&row| column.bins[row]).collect();
            distinct
        };
        let mut labels = labels.with_classes(classes);
        if weights.iter().any(|&weight| weight != weights[0]) {
            labels.weigh(Weights::new(&weights)?);
        }
        Ok(Distinct { columns: columns.iter().map(of_rows).collect(), labels })
    }
}
