//! Small plots of several players, each in its own colour.

use plotters::prelude::*;

use super::{colour, frame::Frame};
use crate::{Result, render::words::grouped};

const WIDTH: u32 = 500;
const HEIGHT: u32 = 270;

/// A place on a plot.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// One player's points.
pub struct Series {
    /// Its place in the legend, which gives it its colour.
    pub player: usize,
    pub points: Vec<Point>,
}

/// What the axes measure.
pub struct Titles<'a> {
    pub x: &'a str,
    pub y: &'a str,
}

/// A line for each player, over whole numbers from 1.
pub fn curves(titles: Titles, series: &[Series]) -> Result<String> {
    let greatest = greatest(series);
    let frame = Frame {
        width: WIDTH,
        height: HEIGHT,
        x: 0.5..greatest.x + 0.5,
        greatest_y: greatest.y,
        x_title: titles.x,
        y_title: titles.y,
        x_label: &|x| x.to_string(),
    };
    frame.draw(|chart| {
        for Series { player, points } in series {
            let points = points.iter().map(|point| (point.x, point.y));
            chart.draw_series(LineSeries::new(points, colour(*player).filled().stroke_width(2)).point_size(2))?;
        }
        Ok(())
    })
}

/// A dot for each point, with a logarithmic x axis from 1.
pub fn log_scatter(titles: Titles, series: &[Series]) -> Result<String> {
    let greatest = greatest(series);
    let frame = Frame {
        width: WIDTH,
        height: HEIGHT,
        x: -0.1..greatest.x.log10().ceil() + 0.3,
        greatest_y: greatest.y * 1.05,
        x_title: titles.x,
        y_title: titles.y,
        x_label: &|power| grouped(10_u64.pow(power as u32)),
    };
    frame.draw(|chart| {
        for Series { player, points } in series {
            let dot = |point: &Point| Circle::new((point.x.log10(), point.y), 7, colour(*player).mix(0.85).filled());
            chart.draw_series(points.iter().map(dot))?;
        }
        Ok(())
    })
}

fn greatest(series: &[Series]) -> Point {
    let points = series.iter().flat_map(|series| &series.points);
    points.fold(Point { x: 1.0, y: 0.0 }, |most, point| Point { x: most.x.max(point.x), y: most.y.max(point.y) })
}
