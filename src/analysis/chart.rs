//! Roycroft's depthchart: all the men but one stand still, and each square shows what holds with that one on it.

use endlore_mining::{Context, Formula, concept::Kind, strategy::Agent};
use endlore_solver::{Colour, Metric, Piece, Position, Square, excerpt};

use super::judge::{Finding, Judge};
use crate::{Error, Result};

/// The men that stand still, and the one that goes round.
#[derive(Clone, Debug)]
pub struct Frame {
    fixed: Vec<(Piece, Square)>,
    man: Piece,
    /// Never empty.
    placings: Vec<Placing>,
}

/// A square that the man can legally stand on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placing {
    /// The square.
    pub square: Square,
    /// The position with him on it.
    pub position: Position,
}

impl Frame {
    /// Sends one of a position's men round. He is named by his square, or by his FEN letter if no other man has it.
    pub fn varying(position: &Position, name: &str) -> Result<Frame> {
        let is_named = |&(piece, square): &(Piece, Square)| {
            position.board().square(name) == Some(square) || name.parse() == Ok(piece.symbol())
        };
        let (named, fixed): (Vec<_>, Vec<_>) = position.men().iter().copied().partition(is_named);
        match named[..] {
            [(man, _)] => Frame::new(position, fixed, man),
            _ => Err(not_one_man(name)),
        }
    }

    /// Sends round a man that the position lacks, named by his FEN letter.
    pub fn adding(position: &Position, name: &str) -> Result<Frame> {
        let symbol: char = name.parse().map_err(|_| not_one_man(name))?;
        let colour = if symbol.is_ascii_lowercase() { Colour::Black } else { Colour::White };
        let man = Piece { colour, letter: symbol.to_ascii_uppercase() };
        if man.is_king() || position.variant().man(man.letter).is_none() {
            return Err(not_one_man(name));
        }
        Frame::new(position, position.men().to_vec(), man)
    }

    fn new(position: &Position, fixed: Vec<(Piece, Square)>, man: Piece) -> Result<Frame> {
        let mut placings = Vec::new();
        for square in 0..position.board().squares() {
            let men = fixed.iter().copied().chain([(man, square)]);
            if let Ok(position) = Position::new(position.variant().clone(), men, position.turn()) {
                placings.push(Placing { square, position });
            }
        }
        if placings.is_empty() {
            return Err(Error::Input("the man has no legal square".into()));
        }
        Ok(Frame { fixed, man, placings })
    }

    /// The men that stand still.
    pub fn fixed(&self) -> &[(Piece, Square)] {
        &self.fixed
    }

    /// The man that goes round.
    pub fn man(&self) -> Piece {
        self.man
    }

    /// Each square that he can stand on.
    pub fn placings(&self) -> &[Placing] {
        &self.placings
    }

    /// One of its positions. All have the same ending and side to move.
    pub fn position(&self) -> &Position {
        &self.placings[0].position
    }
}

fn not_one_man(name: &str) -> Error {
    Error::Input(format!("`{}` is not one man: give his square, or his letter as in a FEN", excerpt(name)))
}

/// What a chart is of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// Depths, by a metric.
    Depth(Metric),
    /// Results alone.
    Result,
    /// A number, a condition or a square.
    Concept(Formula),
    /// The moves that a strategy must look ahead.
    LookAhead,
}

/// What holds with the man on one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Neither side wins.
    Drawn,
    /// One side wins.
    Won {
        /// That side.
        winner: Colour,
        /// The depth, if the chart is of depths.
        depth: Option<u32>,
    },
    /// Whether a condition holds.
    Holds(bool),
    /// A concept's number, or a look-ahead.
    Number(i32),
    /// A concept's square.
    Square(Square),
    /// The strategy has no move.
    NoMove,
}

/// A depthchart.
///
/// ```
/// use endlore::{
///     analysis::{chart::{Chart, Frame, Reading}, judge::Judge},
///     solver::{Position, Scoring, Tablebase},
/// };
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let frame = Frame::varying(&Position::from_fen(&Default::default(), "7k/8/8/8/8/8/8/R6K b")?, "k")?;
/// let chart = Chart::results(frame, Judge::new(&tables, Scoring::default(), None))?;
/// // From a2, b1 and b2, Black takes the rook.
/// assert_eq!(chart.readings.iter().filter(|&&reading| reading == Reading::Drawn).count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// The men.
    pub frame: Frame,
    /// What it shows.
    pub subject: Subject,
    /// One for each of the frame's placings.
    pub readings: Vec<Reading>,
    /// The squares whose readings Syzygy files leave unsettled.
    pub uncertain: Vec<Square>,
}

impl Chart {
    fn new(frame: Frame, subject: Subject, read: impl Fn(&Position) -> Result<Reading>) -> Result<Chart> {
        let readings = frame.placings.iter().map(|placing| read(&placing.position)).collect::<Result<_>>()?;
        Ok(Chart { frame, subject, readings, uncertain: Vec::new() })
    }

    /// Shows who wins, and in how many moves.
    pub fn depths(frame: Frame, judge: Judge) -> Result<Chart> {
        Chart::of_values(frame, Subject::Depth(judge.scoring.metric), judge)
    }

    /// Shows only who wins.
    pub fn results(frame: Frame, judge: Judge) -> Result<Chart> {
        Chart::of_values(frame, Subject::Result, judge)
    }

    fn of_values(frame: Frame, subject: Subject, judge: Judge) -> Result<Chart> {
        let shows_depth = matches!(subject, Subject::Depth(_));
        let mut readings = Vec::new();
        let mut uncertain = Vec::new();
        for Placing { square, position } in &frame.placings {
            let Finding { probe, doubts, .. } = judge.ask(position)?;
            let winner = if probe.value.is_win() { position.turn() } else { !position.turn() };
            readings.push(match probe.value.depth() {
                Some(depth) => Reading::Won { winner, depth: shows_depth.then_some(depth) },
                None => Reading::Drawn,
            });
            if doubts.position && (shows_depth || probe.cursed) {
                uncertain.push(*square);
            }
        }
        Ok(Chart { frame, subject, readings, uncertain })
    }

    /// Shows a concept. The context may have the colours reversed.
    pub fn concept(frame: Frame, context: &Context, formula: &Formula) -> Result<Chart> {
        let swapped = frame.position().ending()? != *context.ending();
        let coloured = |position: &Position| if swapped { position.swapped() } else { position.clone() };
        let compiled = context.for_positions(coloured(frame.position()).turn(), [(formula, None)])?;
        Chart::new(frame, Subject::Concept(formula.clone()), |position| {
            let value = compiled.positions(&[coloured(position)])?[0][0];
            Ok(match compiled.program.outputs[0].kind {
                Kind::Condition => Reading::Holds(value != 0),
                Kind::Number => Reading::Number(value.into()),
                Kind::Square => Reading::Square(value as Square),
            })
        })
    }

    /// Shows how far a strategy looks ahead.
    pub fn look_ahead(frame: Frame, agent: &Agent) -> Result<Chart> {
        Chart::new(frame, Subject::LookAhead, |position| {
            Ok(agent.decide(position)?.map_or(Reading::NoMove, |decision| Reading::Number(decision.moves as i32)))
        })
    }
}
