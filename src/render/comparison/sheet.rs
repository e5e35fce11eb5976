//! A comparison on one sheet: plots of all the players, and then a section on where each strategy loses depth.

use std::collections::BTreeMap;

use plotters::style::Color;
use serde::Serialize;

use super::{are_defences, bargain, figures, section::Section};
use crate::{
    Result,
    analysis::comparison::Entry,
    render::{
        plot::{self, Point, Series, Titles},
        templates,
    },
};

#[derive(Serialize)]
struct Sheet<'a> {
    title: &'a str,
    defends: bool,
    legend: Vec<Key<'a>>,
    notes: Vec<String>,
    plots: Vec<String>,
    agreements: Vec<AgreementBar<'a>>,
    sections: Vec<Section<'a>>,
}

/// A line of the legend.
#[derive(Serialize)]
struct Key<'a> {
    name: &'a str,
    colour: String,
    bargain: String,
}

/// A player's agreement with real moves. Shares run from 0 to 1.
#[derive(Serialize)]
struct AgreementBar<'a> {
    name: &'a str,
    colour: String,
    agreement: f64,
    chance: f64,
    interval: Option<[f64; 2]>,
    words: String,
}

/// An SVG file of game length against effort, of where each strategy loses depth, and of its typical differences. The
/// first entry is the shortest path.
pub fn plots(title: &str, entries: &[Entry]) -> Result<String> {
    let mut legend = Vec::new();
    let mut agreements = Vec::new();
    let mut sections = Vec::new();
    for (player, entry) in entries.iter().enumerate() {
        let bargain = bargain::bargain(entry, &entries[0]).filter(|_| player > 0).unwrap_or_default();
        legend.push(Key { name: &entry.name, colour: css_colour(player), bargain });
        agreements.extend(AgreementBar::new(entry, css_colour(player)));
        sections.extend(Section::new(entry, css_colour(player)));
    }
    let defends = are_defences(entries);
    let notes = match defends {
        true => bargain::notes_on_defences(entries),
        false => entries.first().and_then(|shortest| shortest.effort.as_ref()).map(bargain::method).unwrap_or_default(),
    };
    let sheet = Sheet { title, defends, legend, notes, plots: overview(entries)?, agreements, sections };
    Ok(templates::render("comparison.svg", &sheet)? + "\n")
}

fn css_colour(player: usize) -> String {
    let (red, green, blue) = plot::colour(player).rgb();
    format!("rgb({red},{green},{blue})")
}

/// The plots that have something to show.
fn overview(entries: &[Entry]) -> Result<Vec<String>> {
    let series = |points: fn(&Entry) -> Vec<Point>| -> Vec<Series> {
        let all = entries.iter().enumerate().map(|(player, entry)| Series { player, points: points(entry) });
        all.filter(|series| !series.points.is_empty()).collect()
    };
    let mut plots = Vec::new();
    let look_aheads = series(|entry| percentages(&entry.look_ahead));
    let look_aheads = plot::curves(Titles { x: "look-ahead", y: "% of positions" }, &look_aheads)?;
    if are_defences(entries) {
        let bargains = series(share_against_effort);
        if !bargains.is_empty() {
            plots.push(plot::log_scatter(
                Titles { x: "effort: positions for each move", y: "% of draws held" },
                &bargains,
            )?);
        }
        plots.push(look_aheads);
        return Ok(plots);
    }
    let bargains = series(length_against_effort);
    if !bargains.is_empty() {
        plots.push(plot::log_scatter(Titles { x: "effort: positions for each move", y: "mean game" }, &bargains)?);
    }
    let costs = series(depth_lost_by_depth);
    if !costs.is_empty() {
        plots.push(plot::curves(Titles { x: "the position's depth", y: "depth lost a move" }, &costs)?);
    }
    let games = series(|entry| percentages(&entry.games));
    plots.push(plot::curves(Titles { x: "game length", y: "% of positions" }, &games)?);
    plots.push(look_aheads);
    Ok(plots)
}

fn length_against_effort(entry: &Entry) -> Vec<Point> {
    entry.effort.iter().map(|effort| Point { x: effort.size.mean, y: entry.mean_game }).collect()
}

fn share_against_effort(entry: &Entry) -> Vec<Point> {
    let held = 100.0 * entry.proved.unwrap_or(0) as f64 / entry.won.max(1) as f64;
    entry.effort.iter().map(|effort| Point { x: effort.size.mean, y: held }).collect()
}

fn depth_lost_by_depth(entry: &Entry) -> Vec<Point> {
    let costs = entry.costs.iter().flat_map(|costs| &costs.by_depth);
    costs.filter_map(|(&depth, cost)| Some(Point { x: depth.into(), y: cost.mean()? })).collect()
}

/// A histogram's share at each value from 1 to its greatest.
fn percentages(counts: &BTreeMap<u32, u64>) -> Vec<Point> {
    let total = counts.values().sum::<u64>() as f64;
    let greatest = counts.keys().last().copied().unwrap_or(0);
    let share = |value| 100.0 * counts.get(&value).copied().unwrap_or(0) as f64 / total;
    (1..=greatest).map(|value| Point { x: value.into(), y: share(value) }).collect()
}

impl<'a> AgreementBar<'a> {
    fn new(entry: &'a Entry, colour: String) -> Option<AgreementBar<'a>> {
        let all = &entry.played.as_ref()?.all;
        let agreement = all.agreement?;
        let chance = all.chance?;
        let words = format!("{}; chance {}", figures::share_within(agreement, all.interval), figures::share(chance));
        Some(AgreementBar { name: &entry.name, colour, agreement, chance, interval: all.interval, words })
    }
}
