//! How much each row counts.

use crate::{Error, Result};

/// No row counts for more units than this.
const HEAVIEST: f64 = (1u64 << 31) as f64;
/// Nor do all together for more than this, so that floating-point sums of units are exact.
const GREATEST_TOTAL: f64 = (1u64 << 52) as f64;

/// Each row's weight as a whole number of units. Sums are then exact, and so the same at any thread count, and a row
/// of weight 3 is learned just as three rows would be.
pub(super) struct Weights {
    pub units: Vec<u32>,
    /// The weight of one unit.
    pub unit: f64,
}

impl Weights {
    /// Whole weights are kept. Others are rounded to about a billionth of the greatest, but never to nothing.
    pub fn new(weights: &[f64]) -> Result<Weights> {
        Weights::check(weights)?;
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        let most_units = HEAVIEST.min(GREATEST_TOTAL / weights.len() as f64);
        let are_whole = heaviest <= most_units && weights.iter().all(|weight| weight.fract() == 0.0);
        let unit = if are_whole { 1.0 } else { (heaviest / most_units).log2().ceil().exp2().max(f64::MIN_POSITIVE) };
        let units = |&weight: &f64| ((weight / unit).round() as u32).max(u32::from(weight > 0.0));
        Ok(Weights { units: weights.iter().map(units).collect(), unit })
    }

    /// Fails unless some numbers can be weights.
    pub fn check(weights: &[f64]) -> Result<()> {
        if let Some(row) = weights.iter().position(|weight| !(weight.is_finite() && *weight >= 0.0)) {
            let weight = weights[row];
            return Err(Error::Input(format!("row {} has the weight {weight}; a weight is 0 or more", row + 1)));
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::Input("every weight is zero, so there are no rows to learn from".into()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_of_any_scale_keep_their_ratios() {
        assert_eq!(Weights::new(&[3.0, 0.0, 8.0]).unwrap().units, [3, 0, 8]);
        for scale in [1e-200, 0.1, 1e200] {
            let Weights { units, unit } = Weights::new(&[scale, 3.0 * scale, 1e-30 * scale]).unwrap();
            assert!((f64::from(units[1]) * unit / scale - 3.0).abs() < 1e-8 && units[2] == 1);
        }
        assert!(Weights::new(&[1.0, -1.0]).is_err() && Weights::new(&[0.0]).is_err());
    }
}
