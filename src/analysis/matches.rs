//! The positions in which a condition holds.

use serde::{Serialize, Serializer};

use crate::{
    Result,
    mining::{
        Context,
        dataset::{Population, families},
    },
    solver::{Position, Scoring, Tablebase, require_memory},
};

/// About the memory that a listed position takes, with its text.
const BYTES_A_POSITION: f64 = 300.0;

/// How many positions match, and the first of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// The symmetry classes.
    pub classes: usize,
    /// The positions, over the full board.
    pub positions: u64,
    /// One position of each of the first classes.
    #[serde(rename = "fens", serialize_with = "as_fens")]
    pub listed: Vec<Position>,
    /// Groups of similar positions, by their places in the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub families: Option<Vec<Vec<usize>>>,
    /// The list as EPD, with each result and depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epds: Option<Vec<String>>,
}

fn as_fens<S: Serializer>(positions: &[Position], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(positions.iter().map(ToString::to_string))
}

impl Matches {
    /// Counts a population, and lists up to so many of its classes.
    pub fn new(context: &Context, population: &Population, limit: usize) -> Result<Matches> {
        let listed = limit.min(population.classes());
        require_memory(|| format!("listing {listed} positions"), BYTES_A_POSITION * listed as f64)?;
        Ok(Matches {
            classes: population.classes(),
            positions: population.positions(context),
            listed: population.iter(context).take(limit).collect::<crate::mining::Result<_>>()?,
            families: None,
            epds: None,
        })
    }

    /// Groups the list, so that each position of a family differs from another by at most so many men's squares.
    pub fn add_families(&mut self, men: usize) -> Result<()> {
        self.families = Some(families(&self.listed, men)?);
        Ok(())
    }

    /// Looks the listed positions up, and writes them as EPD.
    pub fn add_epds(&mut self, tables: &Tablebase, scoring: Scoring) -> Result<()> {
        let epds = self.listed.iter().map(|position| epd(position, tables, scoring));
        self.epds = Some(epds.collect::<Result<_>>()?);
        Ok(())
    }
}

fn epd(position: &Position, tables: &Tablebase, scoring: Scoring) -> Result<String> {
    let value = tables.value(position, scoring)?;
    let result = value.outcome().map_or("", |outcome| outcome.name());
    let mut epd = format!("{} c0 \"{result}\";", position.to_string().trim_end_matches(" 0 1"));
    if let Some(depth) = value.depth() {
        epd += &format!(" c1 \"{} {depth}\";", scoring.metric);
    }
    Ok(epd)
}
