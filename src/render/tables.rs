//! Tables and their figures, in words.

use crate::{analysis::solved::Solved, solver::size};

/// One line that says where a table is.
pub fn solved(solved: &Solved) -> String {
    let how = if solved.cached { "was solved already".into() } else { format!("solved in {:.2} s", solved.seconds) };
    format!("{} {how}: {} ({})", solved.table, solved.path.display(), size(solved.bytes as f64))
}
