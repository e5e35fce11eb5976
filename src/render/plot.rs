//! Plots, as SVG.

use std::collections::BTreeMap;

use endlore_mining::{dataset::Profile, induce::Induction};
use plotters::{coord::types::RangedCoordf64, prelude::*};

use crate::{Error, Result};

/// The colour of the oracle's figures.
pub const BLUE: RGBColor = RGBColor(0x2f, 0x62, 0x94);
/// The colour of a strategy's figures.
pub const ORANGE: RGBColor = RGBColor(0xc8, 0x62, 0x1d);
const INK: RGBColor = RGBColor(0x5c, 0x56, 0x4c);
const GRID: RGBColor = RGBColor(0xe6, 0xe1, 0xd7);

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A plot's size, axes and their titles.
pub struct Frame<'a> {
    pub size: (u32, u32),
    pub x: std::ops::Range<f64>,
    pub top: f64,
    pub titles: [&'a str; 2],
    /// The label of a whole number on the x axis.
    pub x_label: &'a dyn Fn(i64) -> String,
}

/// A number in few characters: `1.2M`.
fn brief(number: f64) -> String {
    let (unit, suffix) =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|unit| number >= unit.0).unwrap_or((1.0, ""));
    format!("{}{suffix}", (number / unit * 100.0).round() / 100.0)
}

impl Frame<'_> {
    pub fn draw(&self, series: impl FnOnce(&mut Chart) -> Drawn) -> Result<String> {
        let mut svg = String::new();
        let draw = |svg: &mut String| -> Drawn {
            let area = SVGBackend::with_string(svg, self.size).into_drawing_area();
            let room = |title: &str, bare: u32| bare + if title.is_empty() { 0 } else { 22 };
            let mut chart = ChartBuilder::on(&area)
                .margin(8)
                .x_label_area_size(room(self.titles[0], 20))
                .y_label_area_size(room(self.titles[1], 36))
                .build_cartesian_2d(self.x.clone(), 0.0..self.top.max(1.0) * 1.05)?;
            let whole =
                |&x: &f64| if (x - x.round()).abs() < 1e-6 { (self.x_label)(x.round() as i64) } else { String::new() };
            chart
                .configure_mesh()
                .disable_x_mesh()
                .light_line_style(TRANSPARENT)
                .bold_line_style(GRID)
                .axis_style(GRID)
                .label_style(("sans-serif", 15).into_font().color(&INK))
                .x_labels(self.size.0 as usize / 32)
                .y_labels(self.size.1 as usize / 36)
                .x_label_formatter(&whole)
                .y_label_formatter(&|&y| brief(y))
                .x_desc(self.titles[0])
                .y_desc(self.titles[1])
                .draw()?;
            series(&mut chart)?;
            area.present()
        };
        draw(&mut svg).map_err(|cause| Error::Drawing(cause.to_string()))?;
        Ok(svg)
    }
}

/// Histograms side by side.
pub fn histogram(title: &str, series: &[(&BTreeMap<u32, u64>, RGBColor)]) -> Result<String> {
    let all = || series.iter().flat_map(|series| series.0);
    let (last, top) = (all().map(|bar| *bar.0).max().unwrap_or(1), all().map(|bar| *bar.1).max().unwrap_or(1));
    let frame = Frame {
        size: (640, 280),
        x: 0.4..f64::from(last) + 0.6,
        top: top as f64,
        titles: [title, "positions"],
        x_label: &|x| x.to_string(),
    };
    frame.draw(|chart| {
        let width = 0.84 / series.len() as f64;
        for (place, (counts, colour)) in series.iter().enumerate() {
            let bar = |(&x, &count): (&u32, &u64)| {
                let left = f64::from(x) - 0.42 + width * place as f64;
                Rectangle::new([(left, 0.0), (left + width, count as f64)], colour.filled())
            };
            chart.draw_series(counts.iter().map(bar))?;
        }
        Ok(())
    })
}

/// The mean depth of wins at each of a feature's values, between its quartiles.
pub fn profile(profile: &Profile, deepest: u32) -> Result<String> {
    let points: Vec<(f64, f64, [usize; 2])> = profile
        .levels
        .iter()
        .filter_map(|level| Some((level.value as f64, level.mean_depth?, level.quartiles?)))
        .collect();
    let (first, last) = points.first().zip(points.last()).map_or((0.0, 1.0), |(first, last)| (first.0, last.0));
    let label = |x: i64| if profile.is_condition { ["no", "yes"][usize::from(x != 0)].into() } else { x.to_string() };
    let frame =
        Frame { size: (290, 170), x: first - 0.5..last + 0.5, top: deepest.into(), titles: ["", ""], x_label: &label };
    frame.draw(|chart| {
        let band = |&(x, _, [low, high]): &(f64, f64, [usize; 2])| {
            Rectangle::new([(x - 0.42, low as f64), (x + 0.42, high as f64)], BLUE.mix(0.22).filled())
        };
        chart.draw_series(points.iter().map(band))?;
        chart.draw_series(
            LineSeries::new(points.iter().map(|point| (point.0, point.1)), BLUE.stroke_width(2)).point_size(1),
        )?;
        Ok(())
    })
}

/// The least size found for each horizon.
pub fn frontier(induction: &Induction) -> Result<String> {
    let points =
        Vec::from_iter(induction.frontier.iter().map(|found| (f64::from(found.strategy.horizon), found.size as f64)));
    let (longest, top) = (points[0].0, points[points.len() - 1].1);
    let frame = Frame {
        size: (640, 280),
        x: 0.0..longest + 0.6,
        top,
        titles: ["horizon, in moves", "size"],
        x_label: &|x| x.to_string(),
    };
    frame.draw(|chart| {
        chart.draw_series(LineSeries::new(points, ORANGE.filled().stroke_width(2)).point_size(4)).map(drop)
    })
}

/// A line's name, and its height at each label that it has one for.
pub type Line = (String, Vec<Option<f64>>);

/// Line plots over the same labels, one above another, as a whole SVG file with a legend.
pub fn panels(title: &str, labels: &[String], panels: &[(&str, Vec<Line>)]) -> Result<String> {
    const HEIGHT: usize = 230;
    let width = (labels.iter().map(|label| if label.len() > 2 { 52 } else { 12 }).sum::<usize>()).clamp(640, 4000);
    let colour = |line: usize| match line {
        0 => BLUE,
        _ => {
            let (red, green, blue) = HSLColor((0.58 + 0.382 * line as f64) % 1.0, 0.6, 0.38).rgb();
            RGBColor(red, green, blue)
        }
    };
    let text = |x: usize, y: usize, RGBColor(red, green, blue), words: &str| {
        let words = crate::diagram::escaped(words);
        format!(
            "<text x=\"{x}\" y=\"{y}\" font-family=\"sans-serif\" font-size=\"14\" fill=\"rgb({red},{green},{blue})\">{words}</text>\n"
        )
    };
    let mut body = text(66, 22, INK, title);
    for (place, (title, lines)) in panels.iter().enumerate() {
        let top = lines.iter().flat_map(|line| line.1.iter().flatten()).fold(0.0, |top: f64, &y| top.max(y));
        let label = |x: i64| labels.get(x as usize).cloned().unwrap_or_default();
        let frame = Frame {
            size: (width as u32, HEIGHT as u32),
            x: -0.5..labels.len() as f64 - 0.5,
            top,
            titles: ["", title],
            x_label: &label,
        };
        let panel = frame.draw(|chart| {
            lines.iter().enumerate().try_for_each(|(line, (_, heights))| {
                let points = heights.iter().enumerate().filter_map(|(x, y)| Some((x as f64, (*y)?)));
                chart
                    .draw_series(LineSeries::new(points, colour(line).filled().stroke_width(2)).point_size(3))
                    .map(drop)
            })
        })?;
        body += &format!("<g transform=\"translate(0 {})\">{panel}</g>\n", 30 + place * HEIGHT);
    }
    let names = panels.first().map_or(&[][..], |panel| &panel.1);
    body.extend(
        names
            .iter()
            .enumerate()
            .map(|(line, (name, _))| text(width + 10 + line / 38 * 90, 50 + line % 38 * 17, colour(line), name)),
    );
    let longest = names.iter().map(|name| 8 * name.0.chars().count()).max().unwrap_or(0).saturating_sub(90);
    let (width, height) = (width + 20 + longest + 90 * names.len().div_ceil(38), 40 + panels.len() * HEIGHT);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    ))
}
