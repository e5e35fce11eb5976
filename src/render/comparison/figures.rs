//! A comparison's numbers, as they are written.

use crate::{
    analysis::comparison::Estimate,
    render::words::{counted, grouped},
};

/// With one decimal if it is small, and with none if it is not.
pub(super) fn rounded(number: f64) -> String {
    if number < 10.0 { format!("{number:.1}") } else { grouped(number.round() as u64) }
}

/// A share as a percentage.
pub(super) fn share(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A share and its interval: `72.1% (69.0 to 75.2)`.
pub(super) fn share_within(mean: f64, interval: Option<[f64; 2]>) -> String {
    share(mean) + &bracketed(interval, |share| format!("{:.1}", 100.0 * share))
}

/// A difference of shares, in percentage points: `+3.1 (-0.2 to +6.0)`.
pub(super) fn points(difference: Estimate) -> String {
    let signed = |share: f64| format!("{:+.1}", 100.0 * share);
    signed(difference.mean) + &bracketed(difference.interval, signed)
}

/// An interval after a space, or nothing.
pub(super) fn bracketed(interval: Option<[f64; 2]>, written: impl Fn(f64) -> String) -> String {
    interval.map_or(String::new(), |[low, high]| format!(" ({} to {})", written(low), written(high)))
}

/// What a move does to the depth.
pub(super) fn cost(depth_lost: Option<u32>) -> String {
    depth_lost.map_or("gives the result away".into(), |moves| format!("costs {}", counted(moves, "move")))
}
