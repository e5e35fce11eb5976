//! Statistics of weighted counts.

/// The first value by which a share of all the counts has been seen. The values ascend.
pub(super) fn quantile<T>(counts: impl Iterator<Item = (T, u64)> + Clone, share: f64) -> Option<T> {
    let all: u64 = counts.clone().map(|(_, count)| count).sum();
    let mut seen = 0;
    for (value, count) in counts {
        seen += count;
        if seen as f64 >= share * all as f64 {
            return Some(value);
        }
    }
    None
}

/// The rank correlation between the rows and the columns of a table of counts, with ties at their mean rank.
pub(super) fn spearman(table: &[&[u64]]) -> Option<f64> {
    let width = table.first()?.len();
    let rows = Ranks::of(table.iter().map(|row| row.iter().sum()));
    let columns = Ranks::of((0..width).map(|column| table.iter().map(|row| row[column]).sum()));
    let along = |row: &[u64]| row.iter().zip(&columns.centred).map(|(&count, rank)| count as f64 * rank).sum::<f64>();
    let covariance: f64 = table.iter().zip(&rows.centred).map(|(row, rank)| rank * along(row)).sum();
    let variances = rows.variance * columns.variance;
    (variances > 0.0).then(|| covariance / variances.sqrt())
}

/// The mean rank of each of some groups, less that of all their members.
struct Ranks {
    centred: Vec<f64>,
    /// Not divided by the number of members.
    variance: f64,
}

impl Ranks {
    fn of(sizes: impl Iterator<Item = u64>) -> Ranks {
        let sizes: Vec<f64> = sizes.map(|size| size as f64).collect();
        let mut ranks = Ranks { centred: vec![], variance: 0.0 };
        let mut end = -sizes.iter().sum::<f64>() / 2.0;
        for size in sizes {
            end += size;
            let rank = end - size / 2.0;
            ranks.centred.push(rank);
            ranks.variance += rank * rank * size;
        }
        ranks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_correlation_handles_ties() {
        assert_eq!(spearman(&[&[0, 2], &[2, 0]]), Some(-1.0));
        assert_eq!(spearman(&[&[3, 4]]), None);
        // The pairs (0,0) (0,1) (1,1) (1,2), whose ranks are (1.5,1) (1.5,2.5) (3.5,2.5) (3.5,4).
        assert!((spearman(&[&[1, 1, 0], &[0, 1, 1]]).unwrap() - 0.5f64.sqrt()).abs() < 1e-12);
    }
}
