//! How much work a learner may do in choosing for itself.

/// Nominal seconds of one processor. They are reckoned from counts of the work done, never read from a clock, so what
/// is learned is the same on any machine.
///
/// ```
/// use endlore_mining::rules::Budget;
///
/// assert_eq!(Budget::THOROUGH.for_rows(2_000), 2.0);
/// assert_eq!(Budget::THOROUGH.for_rows(2_000_000), 60.0);
/// assert_eq!(Budget::seconds(300.0).shared(2).for_rows(10), 150.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    most: f64,
    /// A small task gets less.
    a_thousand_rows: f64,
}

impl Budget {
    /// For a first look: a second for each 20,000 rows, up to one.
    pub const QUICK: Budget = Budget { most: 1.0, a_thousand_rows: 0.05 };
    /// A second for each thousand rows, up to a minute.
    pub const THOROUGH: Budget = Budget { most: 60.0, a_thousand_rows: 1.0 };

    /// So many seconds, whatever the task.
    pub fn seconds(seconds: f64) -> Budget {
        Budget { most: seconds, a_thousand_rows: f64::MAX }
    }

    /// The share of each of so many fits.
    pub fn shared(self, fits: usize) -> Budget {
        Budget { most: self.most / fits as f64, a_thousand_rows: self.a_thousand_rows / fits as f64 }
    }

    /// The seconds for a task of some size.
    pub fn for_rows(self, rows: usize) -> f64 {
        self.most.min(self.a_thousand_rows * rows as f64 / 1000.0)
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::THOROUGH
    }
}
