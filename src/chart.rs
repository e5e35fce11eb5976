//! Roycroft's depthchart: all the men but one stand still, and each square shows what holds with that one on it.

use endlore_mining::{Context, Formula, concept::Kind, strategy::Agent};
use endlore_solver::{Board, Colour, Piece, Position, Square};
use serde_json::{Value, json};

use crate::{Error, Result, diagram, judge::Judge};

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

/// A depthchart.
#[derive(Clone, Debug)]
pub struct Chart {
    board: Board,
    fixed: Vec<(Piece, Square)>,
    /// Each square that the man can legally stand on, with the position.
    positions: Vec<(Square, Position)>,
    /// The squares' contents.
    pub cells: Vec<Cell>,
    /// What it shows, in words.
    pub caption: String,
    subject: String,
}

impl Chart {
    /// An empty chart for the man on a square of a position, or the only one with a FEN letter. With `added`, the
    /// letter is of a man that the position lacks.
    pub fn new(position: &Position, man: &str, added: bool) -> Result<Chart> {
        let (board, turn, mut fixed) = (position.board(), position.turn(), position.men().to_vec());
        let named = Vec::from_iter(
            (0..fixed.len())
                .filter(|&slot| board.square(man) == Some(fixed[slot].1) || man.parse() == Ok(fixed[slot].0.symbol())),
        );
        let piece = match (&named[..], man.parse::<char>()) {
            (_, Ok(symbol))
                if added
                    && position.variant().man(symbol.to_ascii_uppercase()).is_some()
                    && !symbol.eq_ignore_ascii_case(&'k') =>
            {
                Piece {
                    colour: Colour::BOTH[usize::from(symbol.is_ascii_lowercase())],
                    letter: symbol.to_ascii_uppercase(),
                }
            }
            (&[slot], _) if !added => fixed.remove(slot).0,
            _ => {
                return Err(Error::Input(format!(
                    "`{}` is not one man: give his square, or his letter as in a FEN",
                    endlore_solver::excerpt(man)
                )));
            }
        };
        let place = |square| {
            Some((
                square,
                Position::new(position.variant().clone(), fixed.iter().copied().chain([(piece, square)]), turn).ok()?,
            ))
        };
        let positions = Vec::from_iter((0..board.squares()).filter_map(place));
        if positions.is_empty() {
            return Err(Error::Input("the man has no legal square".into()));
        }
        let subject = format!(
            "{}'s {} on each square, {turn} to move",
            piece.colour,
            position.variant().man(piece.letter).map_or("", |man| man.name())
        );
        Ok(Chart { board, fixed, positions, cells: vec![], caption: String::new(), subject })
    }

    /// One of its positions.
    pub fn position(&self) -> &Position {
        &self.positions[0].1
    }

    fn fill(self, what: &str, mut cell: impl FnMut(&Position) -> Result<(String, Option<i32>, bool)>) -> Result<Chart> {
        let each = |(square, position): &(Square, Position)| {
            cell(position).map(|(text, number, contrary)| Cell { square: *square, text, number, contrary })
        };
        Ok(Chart {
            cells: self.positions.iter().map(each).collect::<Result<_>>()?,
            caption: format!("{}: {what}", self.subject),
            ..self
        })
    }

    /// Shows depths, or only results.
    pub fn values(self, judge: Judge, depths: bool) -> Result<Chart> {
        let what = if depths {
            format!("depth by {}, negative if Black wins, = if drawn", judge.scoring.metric)
        } else {
            "+ if White wins, - if Black does, = if drawn".into()
        };
        self.fill(&what, |position| {
            let value = judge.probe(position)?.0.value;
            let Some(depth) = value.depth() else { return Ok(("=".into(), None, false)) };
            let contrary = value.is_win() != (position.turn() == Colour::White);
            let sign = if contrary {
                "-"
            } else if depths {
                ""
            } else {
                "+"
            };
            Ok(if depths {
                (format!("{sign}{depth}"), Some(depth as i32), contrary)
            } else {
                (sign.into(), Some(0), contrary)
            })
        })
    }

    /// Shows a concept. The context may have the colours reversed.
    pub fn concept(self, context: &Context, formula: &Formula) -> Result<Chart> {
        let swapped = self.position().ending()? != *context.ending();
        let (listed, board) = (
            context.for_positions(
                if swapped { !self.position().turn() } else { self.position().turn() },
                [(formula, None)],
            )?,
            self.board,
        );
        self.fill(formula.text(), |position| {
            let value = listed.positions(&[if swapped { position.swapped() } else { position.clone() }])?[0][0];
            Ok(match listed.program.outputs[0].kind {
                Kind::Condition => (if value == 0 { "no" } else { "yes" }.into(), (value != 0).then_some(0), false),
                Kind::Number => (value.to_string(), Some(value.into()), false),
                Kind::Square => (board.name(value as Square), None, false),
            })
        })
    }

    /// Shows how far a strategy looks ahead.
    pub fn look_ahead(self, agent: &Agent) -> Result<Chart> {
        self.fill("the strategy's look-ahead, or x if it has no move", |position| {
            Ok(agent.decide(position)?.map_or(("x".into(), None, false), |decision| {
                (decision.moves.to_string(), Some(decision.moves as i32), false)
            }))
        })
    }

    /// For a terminal. A dot is a square that the man cannot stand on.
    pub fn text(&self) -> String {
        let text = |square| match self.fixed.iter().find(|man| man.1 == square) {
            Some((piece, _)) => format!("[{}]", piece.symbol()),
            None => self.cells.iter().find(|cell| cell.square == square).map_or(".".into(), |cell| cell.text.clone()),
        };
        format!("{}\n{}", self.caption, diagram::grid(self.board, text))
    }

    /// As SVG, which may stand in a page or a file. Greater numbers are darker.
    pub fn svg(&self) -> String {
        let numbers = self.cells.iter().filter_map(|cell| cell.number);
        let (least, most) = (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0));
        let label = |cell: &Cell| {
            let depth = cell
                .number
                .map(|number| if least == most { 0.3 } else { f64::from(number - least) / f64::from(most - least) });
            let fill = depth.map_or("#f4f0e7".into(), |depth| {
                format!("hsl({},55%,{:.0}%)", if cell.contrary { 22 } else { 210 }, 90.0 - 55.0 * depth)
            });
            (cell.square, cell.text.clone(), fill, depth > Some(0.55))
        };
        diagram::drawing(self.board, &self.fixed, &self.caption, None, &Vec::from_iter(self.cells.iter().map(label)))
    }

    /// What `chart --json` prints.
    pub fn json(&self) -> Value {
        let cell = |(cell, (_, position)): (&Cell, &(Square, Position))| json!({"square": self.board.name(cell.square), "text": cell.text, "number": cell.number, "fen": position.to_string()});
        json!({"caption": self.caption, "squares": Vec::from_iter(self.cells.iter().zip(&self.positions).map(cell))})
    }
}
