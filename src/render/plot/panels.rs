//! Line plots over the same labels, one above another.

use plotters::prelude::*;
use serde::Serialize;

use super::{BLUE, INK, frame::Frame};
use crate::{Result, render::templates};

const PANEL_HEIGHT: usize = 230;
/// The legend has columns of so many names.
const LEGEND_ROWS: usize = 38;
const LEGEND_COLUMN_WIDTH: usize = 90;
/// About the width of a letter in the legend.
const LETTER_WIDTH: usize = 8;

/// One plot. Every panel of a file has the same lines, in the same order.
pub struct Panel<'a> {
    pub title: &'a str,
    pub lines: Vec<Line>,
}

/// One line of a panel.
pub struct Line {
    pub name: String,
    /// Its height at each label that it has one for.
    pub heights: Vec<Option<f64>>,
}

#[derive(Serialize)]
struct Sheet<'a> {
    width: usize,
    height: usize,
    title: Caption<'a>,
    panels: Vec<PlacedPanel>,
    legend: Vec<Caption<'a>>,
}

#[derive(Serialize)]
struct Caption<'a> {
    x: usize,
    y: usize,
    colour: (u8, u8, u8),
    words: &'a str,
}

#[derive(Serialize)]
struct PlacedPanel {
    y: usize,
    svg: String,
}

/// A whole SVG file, with a title and a legend.
pub fn panels(title: &str, labels: &[String], panels: &[Panel]) -> Result<String> {
    let label_width = |label: &String| if label.len() > 2 { 52 } else { 12 };
    let plot_width = labels.iter().map(label_width).sum::<usize>().clamp(640, 4000);
    let mut placed = Vec::new();
    for (place, panel) in panels.iter().enumerate() {
        placed.push(PlacedPanel { y: 30 + place * PANEL_HEIGHT, svg: draw(panel, labels, plot_width)? });
    }
    let legend = panels.first().map(|panel| legend(&panel.lines, plot_width + 10)).unwrap_or_default();
    let sheet = Sheet {
        width: plot_width + 20 + legend_width(&legend),
        height: 40 + panels.len() * PANEL_HEIGHT,
        title: Caption { x: 66, y: 22, colour: INK.rgb(), words: title },
        panels: placed,
        legend,
    };
    Ok(templates::render("panels.svg", &sheet)? + "\n")
}

fn draw(Panel { title, lines }: &Panel, labels: &[String], width: usize) -> Result<String> {
    let frame = Frame {
        width: width as u32,
        height: PANEL_HEIGHT as u32,
        x: -0.5..labels.len() as f64 - 0.5,
        greatest_y: lines.iter().flat_map(|line| &line.heights).flatten().copied().fold(0.0, f64::max),
        x_title: "",
        y_title: title,
        x_label: &|x| labels.get(x as usize).cloned().unwrap_or_default(),
    };
    frame.draw(|chart| {
        for (place, line) in lines.iter().enumerate() {
            let points = line.heights.iter().enumerate().filter_map(|(x, y)| y.map(|y| (x as f64, y)));
            chart.draw_series(LineSeries::new(points, colour(place).filled().stroke_width(2)).point_size(3))?;
        }
        Ok(())
    })
}

fn legend(lines: &[Line], left: usize) -> Vec<Caption<'_>> {
    let mut captions = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        let x = left + place / LEGEND_ROWS * LEGEND_COLUMN_WIDTH;
        let y = 50 + place % LEGEND_ROWS * 17;
        captions.push(Caption { x, y, colour: colour(place).rgb(), words: &line.name });
    }
    captions
}

fn legend_width(legend: &[Caption]) -> usize {
    let widest = legend.iter().map(|caption| LETTER_WIDTH * caption.words.chars().count()).max().unwrap_or(0);
    LEGEND_COLUMN_WIDTH * legend.len().div_ceil(LEGEND_ROWS) + widest.saturating_sub(LEGEND_COLUMN_WIDTH)
}

/// Hues step round by the golden angle, so that any number of lines stay apart.
pub fn colour(place: usize) -> RGBColor {
    if place == 0 {
        return BLUE;
    }
    let (red, green, blue) = HSLColor((0.58 + 0.382 * place as f64) % 1.0, 0.6, 0.38).rgb();
    RGBColor(red, green, blue)
}
