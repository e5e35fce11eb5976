//! Features invented for a user's file: the differences between columns that count in one unit.

use crate::{
    Formula,
    dataset::{Column, Notation},
};

/// With more such columns than this, their pairs would be too many to choose among.
const MOST_COLUMNS: usize = 16;
/// Their values span no more than this, so that a difference has a bin for each of its own.
const WIDEST: i64 = 127;

/// For each two columns of a few whole numbers with much the same range, their difference, and its size.
pub(super) fn differences(columns: &[Column]) -> Vec<Column> {
    let ends = |column: &Column| (column.least_in(0), column.greatest_in(column.last_bin()));
    let is_small = |column: &&Column| {
        let is_whole = !column.is_condition && column.notation() == Notation::Whole && !column.has_gaps();
        is_whole && column.ranges.len() > 2 && ends(column).1.abs_diff(ends(column).0) <= WIDEST as u64
    };
    let small: Vec<&Column> = columns.iter().filter(is_small).collect();
    let mut differences = Vec::new();
    for (place, first) in small.iter().enumerate().filter(|_| small.len() <= MOST_COLUMNS) {
        for second in &small[place + 1..] {
            let ((least, most), (other_least, other_most)) = (ends(first), ends(second));
            if most.min(other_most) <= least.max(other_least) {
                continue;
            }
            let values: Vec<i64> = (0..first.bins.len()).map(|row| first.value(row) - second.value(row)).collect();
            let difference = first.formula() - second.formula();
            let size = Formula::call("abs", [difference.clone()]);
            let mut signed = column(&difference, &format!("{}, less {}", first.meaning, second.meaning));
            signed.fill(&values);
            let mut unsigned = column(&size, &format!("the gap between {} and {}", first.meaning, second.meaning));
            unsigned.fill_by(&values, i64::abs);
            differences.extend([signed, unsigned]);
        }
    }
    differences
}

fn column(formula: &Formula, meaning: &str) -> Column {
    Column::empty(formula.text(), formula.text(), meaning, false)
}
