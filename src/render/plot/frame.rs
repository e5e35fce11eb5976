//! The axes and grid that every plot shares.

use std::{io, ops::Range};

use plotters::{coord::types::RangedCoordf64, prelude::*};

use super::INK;
use crate::{Error, Result};

const GRID: RGBColor = RGBColor(0xe6, 0xe1, 0xd7);

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<io::Error>>;

/// A plot's size, axes and their titles. The y axis starts at 0.
pub(super) struct Frame<'a> {
    pub width: u32,
    pub height: u32,
    pub x: Range<f64>,
    pub greatest_y: f64,
    pub x_title: &'a str,
    pub y_title: &'a str,
    /// The label of a whole number on the x axis.
    pub x_label: &'a dyn Fn(i64) -> String,
}

impl Frame<'_> {
    /// An SVG element with the axes, and whatever `series` draws on them.
    pub fn draw(&self, series: impl FnOnce(&mut Chart) -> Drawn) -> Result<String> {
        let mut svg = String::new();
        self.draw_into(&mut svg, series).map_err(|cause| Error::Drawing(cause.to_string()))?;
        Ok(svg)
    }

    fn draw_into(&self, svg: &mut String, series: impl FnOnce(&mut Chart) -> Drawn) -> Drawn {
        let area = SVGBackend::with_string(svg, (self.width, self.height)).into_drawing_area();
        let room_for = |title: &str| if title.is_empty() { 0 } else { 22 };
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(20 + room_for(self.x_title))
            .y_label_area_size(36 + room_for(self.y_title))
            .build_cartesian_2d(self.x.clone(), 0.0..self.greatest_y.max(1.0) * 1.05)?;
        let label_if_whole =
            |&x: &f64| if (x - x.round()).abs() < 1e-6 { (self.x_label)(x.round() as i64) } else { String::new() };
        chart
            .configure_mesh()
            .disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(("sans-serif", 15).into_font().color(&INK))
            .x_labels(self.width as usize / 32)
            .y_labels(self.height as usize / 36)
            .x_label_formatter(&label_if_whole)
            .y_label_formatter(&|&y| brief(y))
            .x_desc(self.x_title)
            .y_desc(self.y_title)
            .draw()?;
        series(&mut chart)?;
        area.present()
    }
}

/// A number in few characters: `1.2M`.
fn brief(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| number >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (number / unit * 100.0).round() / 100.0)
}
