//! Plots, as SVG.

mod frame;
mod panels;
mod points;

use std::collections::BTreeMap;

use plotters::prelude::*;

use crate::{Result, analysis::frontier::FrontierPoint, mining::dataset::Profile};
use frame::Frame;
pub use panels::{Line, Panel, colour, panels};
pub use points::{Point, Series, Titles, curves, log_scatter};

/// The colour of the oracle's figures.
pub const BLUE: RGBColor = RGBColor(0x2f, 0x62, 0x94);
/// The colour of a strategy's figures.
pub const ORANGE: RGBColor = RGBColor(0xc8, 0x62, 0x1d);
const INK: RGBColor = RGBColor(0x5c, 0x56, 0x4c);
/// How far a bar reaches to each side of its whole number.
const HALF_BAR: f64 = 0.42;

/// Positions counted by a number of moves, and the colour of their bars.
pub struct Bars<'a> {
    pub counts: &'a BTreeMap<u32, u64>,
    pub colour: RGBColor,
}

/// Histograms side by side.
pub fn histogram(title: &str, series: &[Bars]) -> Result<String> {
    let last = series.iter().flat_map(|bars| bars.counts.keys()).max().unwrap_or(&1);
    let tallest = series.iter().flat_map(|bars| bars.counts.values()).max().unwrap_or(&1);
    let frame = Frame {
        width: 640,
        height: 280,
        x: 0.4..f64::from(*last) + 0.6,
        greatest_y: *tallest as f64,
        x_title: title,
        y_title: "positions",
        x_label: &|x| x.to_string(),
    };
    frame.draw(|chart| {
        let width = 2.0 * HALF_BAR / series.len() as f64;
        for (place, bars) in series.iter().enumerate() {
            chart.draw_series(bars.counts.iter().map(|(&moves, &count)| {
                let left = f64::from(moves) - HALF_BAR + width * place as f64;
                Rectangle::new([(left, 0.0), (left + width, count as f64)], bars.colour.filled())
            }))?;
        }
        Ok(())
    })
}

/// The depths of the wins in which a feature has one value.
struct Spread {
    value: f64,
    mean: f64,
    quartiles: [usize; 2],
}

/// The mean depth of wins at each of a feature's values, between its quartiles.
pub fn profile(profile: &Profile, deepest: u32) -> Result<String> {
    let mut spreads = Vec::new();
    for level in &profile.levels {
        if let Some((mean, quartiles)) = level.mean_depth.zip(level.quartiles) {
            spreads.push(Spread { value: level.value as f64, mean, quartiles });
        }
    }
    let first = spreads.first().map_or(0.0, |spread| spread.value);
    let last = spreads.last().map_or(1.0, |spread| spread.value);
    let label = |value: i64| match value {
        0 if profile.is_condition => "no".into(),
        _ if profile.is_condition => "yes".into(),
        _ => value.to_string(),
    };
    let frame = Frame {
        width: 290,
        height: 170,
        x: first - 0.5..last + 0.5,
        greatest_y: deepest.into(),
        x_title: "",
        y_title: "",
        x_label: &label,
    };
    frame.draw(|chart| {
        chart.draw_series(spreads.iter().map(|&Spread { value, quartiles: [low, high], .. }| {
            Rectangle::new([(value - HALF_BAR, low as f64), (value + HALF_BAR, high as f64)], BLUE.mix(0.22).filled())
        }))?;
        let means = spreads.iter().map(|spread| (spread.value, spread.mean));
        chart.draw_series(LineSeries::new(means, BLUE.stroke_width(2)).point_size(1))?;
        Ok(())
    })
}

/// The least size found for each horizon.
pub fn frontier(points: &[FrontierPoint]) -> Result<String> {
    let longest = points.iter().map(|point| point.horizon).max().unwrap_or(0);
    let largest = points.iter().map(|point| point.size).max().unwrap_or(0);
    let frame = Frame {
        width: 640,
        height: 280,
        x: 0.0..f64::from(longest) + 0.6,
        greatest_y: largest as f64,
        x_title: "horizon, in moves",
        y_title: "size",
        x_label: &|x| x.to_string(),
    };
    frame.draw(|chart| {
        let points = points.iter().map(|point| (f64::from(point.horizon), point.size as f64));
        chart.draw_series(LineSeries::new(points, ORANGE.filled().stroke_width(2)).point_size(4))?;
        Ok(())
    })
}
