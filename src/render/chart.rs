//! A depthchart, for the terminal and as SVG.

use endlore_solver::{Board, Colour, Square};
use serde::{Serialize, Serializer};

use super::diagram;
use crate::analysis::chart::{Chart, Frame, Reading, Subject};

/// The colour of a square with no number.
const UNSHADED: &str = "#f4f0e7";
/// The hues of White's wins and of other numbers, and of Black's wins.
const BLUE: u32 = 210;
const ORANGE: u32 = 22;

/// What one square shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cell {
    /// The square.
    pub square: Square,
    /// The text on it.
    pub text: String,
    /// The number that shades it, if it has one.
    pub number: Option<i32>,
    /// Whether that number is of another kind, as Black's wins are beside White's.
    pub contrary: bool,
}

impl Cell {
    fn new(board: Board, square: Square, reading: Reading) -> Cell {
        let (text, number) = match reading {
            Reading::Drawn => ("=".into(), None),
            Reading::Won { winner: Colour::White, depth: None } => ("+".into(), Some(0)),
            Reading::Won { winner: Colour::Black, depth: None } => ("-".into(), Some(0)),
            Reading::Won { winner: Colour::White, depth: Some(depth) } => (depth.to_string(), Some(depth as i32)),
            Reading::Won { winner: Colour::Black, depth: Some(depth) } => (format!("-{depth}"), Some(depth as i32)),
            Reading::Holds(true) => ("yes".into(), Some(0)),
            Reading::Holds(false) => ("no".into(), None),
            Reading::Number(number) => (number.to_string(), Some(number)),
            Reading::Square(square) => (board.name(square), None),
            Reading::NoMove => ("x".into(), None),
        };
        Cell { square, text, number, contrary: matches!(reading, Reading::Won { winner: Colour::Black, .. }) }
    }
}

/// A chart with its words, ready to be drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The men.
    pub frame: Frame,
    /// One for each of the frame's placings.
    pub cells: Vec<Cell>,
    /// What it shows.
    pub caption: String,
}

impl From<Chart> for Picture {
    fn from(chart: Chart) -> Picture {
        let board = chart.frame.position().board();
        let squares = chart.frame.placings().iter().map(|placing| placing.square);
        let mut cells: Vec<Cell> =
            squares.zip(&chart.readings).map(|(square, &reading)| Cell::new(board, square, reading)).collect();
        for cell in cells.iter_mut().filter(|cell| chart.uncertain.contains(&cell.square)) {
            cell.text.push('?');
        }
        Picture { cells, caption: caption(&chart), frame: chart.frame }
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            caption: &'a str,
            squares: Vec<Entry<'a>>,
        }
        #[derive(Serialize)]
        struct Entry<'a> {
            square: String,
            text: &'a str,
            number: Option<i32>,
            fen: String,
        }
        let squares = self.cells.iter().zip(self.frame.placings()).map(|(cell, placing)| Entry {
            square: placing.position.board().name(cell.square),
            text: &cell.text,
            number: cell.number,
            fen: placing.position.to_string(),
        });
        Whole { caption: &self.caption, squares: squares.collect() }.serialize(serializer)
    }
}

fn caption(chart: &Chart) -> String {
    let position = chart.frame.position();
    let man = chart.frame.man();
    let name = position.variant().man(man.letter).map_or("", |man| man.name());
    let subject = match &chart.subject {
        Subject::Depth(metric) => format!("depth by {metric}, negative if Black wins, = if drawn"),
        Subject::Result => "+ if White wins, - if Black does, = if drawn".into(),
        Subject::Concept(formula) => formula.text().into(),
        Subject::LookAhead => "the strategy's look-ahead, or x if it has no move".into(),
    };
    let doubt = if chart.uncertain.is_empty() { "" } else { ", ? if uncertain" };
    format!("{}'s {name} on each square, {} to move: {subject}{doubt}", man.colour, position.turn())
}

impl Picture {
    /// For a terminal. A dot is a square that the man cannot stand on.
    pub fn text(&self) -> String {
        let shown = |square: Square| {
            if let Some((piece, _)) = self.frame.fixed().iter().find(|&&(_, at)| at == square) {
                return format!("[{}]", piece.symbol());
            }
            self.cells.iter().find(|cell| cell.square == square).map_or(".".into(), |cell| cell.text.clone())
        };
        format!("{}\n{}", self.caption, diagram::grid(self.frame.position().board(), shown))
    }

    /// As SVG, which may stand in a page or a file. Greater numbers are darker.
    pub fn svg(&self) -> String {
        let numbers = self.cells.iter().filter_map(|cell| cell.number);
        let least = numbers.clone().min().unwrap_or(0);
        let range = numbers.max().unwrap_or(0) - least;
        let mut labels = Vec::new();
        for cell in &self.cells {
            let shade = cell.number.map(|number| shade(number - least, range));
            let hue = if cell.contrary { ORANGE } else { BLUE };
            let fill = shade.map_or(UNSHADED.into(), |shade| format!("hsl({hue},55%,{:.0}%)", 90.0 - 55.0 * shade));
            let is_dark = shade > Some(0.55);
            labels.push(diagram::Label { square: cell.square, text: &cell.text, fill, is_dark });
        }
        diagram::drawing(self.frame.position().board(), self.frame.fixed(), &self.caption, None, &labels)
    }
}

/// From 0 for the least number to 1 for the greatest. Where all are alike, it is a light one.
fn shade(above_least: i32, range: i32) -> f64 {
    if range == 0 { 0.3 } else { f64::from(above_least) / f64::from(range) }
}
