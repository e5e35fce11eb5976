//! The depthchart, as one type that both reads and draws.

use endlore_mining::{Context, Formula, strategy::Agent};
use endlore_solver::Position;

pub use crate::render::chart::Cell;
use crate::{
    Result,
    analysis::{
        chart::{self, Frame},
        judge::Judge,
    },
    render::chart::Picture,
};

/// See [`chart::Chart`] and [`Picture`].
#[derive(Clone, Debug)]
pub struct Chart {
    frame: Frame,
    /// The squares' contents.
    pub cells: Vec<Cell>,
    /// What it shows, in words.
    pub caption: String,
}

fn filled(chart: chart::Chart) -> Chart {
    let Picture { frame, cells, caption } = chart.into();
    Chart { frame, cells, caption }
}

impl Chart {
    /// See [`Frame::varying`] and [`Frame::adding`].
    pub fn new(position: &Position, man: &str, added: bool) -> Result<Chart> {
        let frame = if added { Frame::adding(position, man)? } else { Frame::varying(position, man)? };
        Ok(Chart { frame, cells: Vec::new(), caption: String::new() })
    }

    /// One of its positions.
    pub fn position(&self) -> &Position {
        self.frame.position()
    }

    /// Shows depths, or only results.
    pub fn values(self, judge: Judge, depths: bool) -> Result<Chart> {
        let draw = if depths { chart::Chart::depths } else { chart::Chart::results };
        draw(self.frame, judge).map(filled)
    }

    /// Shows a concept.
    pub fn concept(self, context: &Context, formula: &Formula) -> Result<Chart> {
        chart::Chart::concept(self.frame, context, formula).map(filled)
    }

    /// Shows how far a strategy looks ahead.
    pub fn look_ahead(self, agent: &Agent) -> Result<Chart> {
        chart::Chart::look_ahead(self.frame, agent).map(filled)
    }

    fn picture(&self) -> Picture {
        Picture { frame: self.frame.clone(), cells: self.cells.clone(), caption: self.caption.clone() }
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        self.picture().text()
    }

    /// As SVG.
    pub fn svg(&self) -> String {
        self.picture().svg()
    }

    /// What `chart --json` prints.
    pub fn json(&self) -> serde_json::Value {
        serde_json::to_value(self.picture()).expect("only texts and numbers")
    }
}
