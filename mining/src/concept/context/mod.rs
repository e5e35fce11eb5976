//! One ending with its tables, and all that can be asked of its positions.

mod ending;
mod lists;
mod oracle;
mod prepared;
mod results;
mod searched;
mod walk;

pub use ending::Context;
pub use lists::ListEvaluator;
pub use oracle::Oracle;
pub use prepared::Prepared;
