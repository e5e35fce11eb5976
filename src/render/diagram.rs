//! Board diagrams, for the terminal and as SVG.

use serde::Serialize;

use super::templates;
use crate::solver::{Board, Colour, Move, Piece, Position, Square};

/// The width of a square, in the units of `board.svg`.
const SQUARE: usize = 10;
/// The colours of arrows: the usual one, and those that set a move against its rivals.
const ARROW: &str = "#1d5c2e";
const CHOSEN: &str = "#c8421d";
const RIVAL: &str = "#2f6294";

/// A diagram in letters, White's as capitals, with the files and ranks named.
///
/// ```
/// use endlore::{render::diagram, solver::Position};
///
/// let position = Position::from_fen(&Default::default(), "7k/8/8/8/8/8/8/R6K w")?;
/// assert!(diagram::text(&position).contains(" 1  R . . . . . . K"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn text(position: &Position) -> String {
    grid(position.board(), |square| position.piece_at(square).map_or('.', Piece::symbol).into())
}

/// A text for each square, with the files and ranks named.
pub(crate) fn grid(board: Board, text: impl Fn(Square) -> String) -> String {
    let cells: Vec<String> = (0..board.squares()).map(text).collect();
    let files = file_names(board);
    let width = 1 + cells.iter().chain(&files).map(String::len).max().unwrap_or(0);
    let line = |cells: &[String]| cells.iter().map(|cell| format!("{cell:>width$}")).collect::<String>();
    let mut grid = String::new();
    for (rank, cells) in cells.chunks(board.files()).enumerate().rev() {
        grid += &format!("{:>2} {}\n", rank + 1, line(cells));
    }
    grid + &format!("   {}\n", line(&files))
}

fn file_names(board: Board) -> Vec<String> {
    (0..board.files()).map(|file| board.file_name(file)).collect()
}

/// A diagram as SVG, with the last move's squares marked. A square is 10 units wide.
pub fn svg(position: &Position, last: Option<Move>) -> String {
    drawing(position.board(), position.men(), &position.to_string(), last, &[])
}

/// A short text on a coloured square.
pub(crate) struct Label<'a> {
    pub square: Square,
    pub text: &'a str,
    /// A CSS colour.
    pub fill: String,
    /// Whether the fill needs white text.
    pub is_dark: bool,
}

/// Men and labels on a board.
pub(crate) fn drawing(
    board: Board,
    men: &[(Piece, Square)],
    title: &str,
    last: Option<Move>,
    labels: &[Label],
) -> String {
    let corner = |square| Corner::of(board, square);
    let view = BoardView {
        marks: last.iter().flat_map(|played| [played.from, played.to]).map(corner).collect(),
        labels: labels.iter().map(|label| LabelView::new(label, corner(label.square))).collect(),
        ..BoardView::new(board, men, title)
    };
    view.svg()
}

/// What is drawn over a position to explain it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    /// Squares to highlight.
    pub marks: Vec<Square>,
    /// Squares to dot, such as a pen's.
    pub dots: Vec<Square>,
    /// Moves to draw as arrows.
    pub arrows: Vec<Move>,
}

impl Overlay {
    /// Dots on a pen. One of over half the board is no pen to the eye, and gets none.
    pub fn pen(board: Board, pen: &[Square]) -> Overlay {
        Overlay { dots: if 2 * pen.len() <= board.squares() { pen.to_vec() } else { Vec::new() }, ..Overlay::default() }
    }
}

/// A position with marks, dots and arrows.
pub(crate) fn overlaid(position: &Position, overlay: &Overlay) -> String {
    let board = position.board();
    let corner = |&square: &Square| Corner::of(board, square);
    let title = position.to_string();
    let view = BoardView {
        marks: overlay.marks.iter().map(corner).collect(),
        dots: overlay.dots.iter().filter(|&&square| position.piece_at(square).is_none()).map(corner).collect(),
        arrows: overlay.arrows.iter().map(|played| ArrowView::new(board, *played)).collect(),
        ..BoardView::new(board, position.men(), &title)
    };
    view.svg()
}

/// A position with one move as an arrow, and its rivals as arrows of another colour.
pub(crate) fn contrasted(position: &Position, played: Move, rivals: &[Move]) -> String {
    let board = position.board();
    let title = position.to_string();
    let mut arrows: Vec<_> =
        rivals.iter().map(|&rival| ArrowView { colour: RIVAL, ..ArrowView::new(board, rival) }).collect();
    arrows.push(ArrowView { colour: CHOSEN, ..ArrowView::new(board, played) });
    BoardView { arrows, ..BoardView::new(board, position.men(), &title) }.svg()
}

/// A pale board with one zone shaded, and with no names for its files and ranks, since it is drawn small.
pub(crate) fn zone(board: Board, men: &[(Piece, Square)], title: &str, squares: &[Square]) -> String {
    let zone = Some(squares.iter().map(|&square| Corner::of(board, square)).collect());
    BoardView { zone, ..BoardView::new(board, men, title) }.svg()
}

#[derive(Default, Serialize)]
struct BoardView<'a> {
    title: &'a str,
    width: usize,
    height: usize,
    files: Vec<String>,
    ranks: usize,
    marks: Vec<Corner>,
    labels: Vec<LabelView<'a>>,
    men: Vec<ManView>,
    zone: Option<Vec<Corner>>,
    dots: Vec<Corner>,
    arrows: Vec<ArrowView>,
}

impl<'a> BoardView<'a> {
    fn new(board: Board, men: &[(Piece, Square)], title: &'a str) -> BoardView<'a> {
        BoardView {
            title,
            width: SQUARE * board.files(),
            height: SQUARE * board.ranks(),
            files: file_names(board),
            ranks: board.ranks(),
            men: men.iter().map(|&(piece, square)| ManView::new(piece, Corner::of(board, square))).collect(),
            ..BoardView::default()
        }
    }

    fn svg(&self) -> String {
        templates::render("board.svg", self).expect("the template reads only what the view has")
    }
}

/// An arrow is drawn along the x axis, and then moved and turned into place.
#[derive(Serialize)]
struct ArrowView {
    #[serde(flatten)]
    from: Corner,
    length: f64,
    degrees: f64,
    colour: &'static str,
}

impl ArrowView {
    fn new(board: Board, played: Move) -> ArrowView {
        let from = Corner::of(board, played.from);
        let to = Corner::of(board, played.to);
        let across = to.x as f64 - from.x as f64;
        let down = to.y as f64 - from.y as f64;
        ArrowView {
            from,
            length: across.hypot(down).round(),
            degrees: down.atan2(across).to_degrees().round(),
            colour: ARROW,
        }
    }
}

/// A square's top left corner.
#[derive(Serialize)]
struct Corner {
    x: usize,
    y: usize,
}

impl Corner {
    fn of(board: Board, square: Square) -> Corner {
        Corner { x: SQUARE * board.file(square), y: SQUARE * (board.ranks() - 1 - board.rank(square)) }
    }
}

#[derive(Serialize)]
struct LabelView<'a> {
    #[serde(flatten)]
    corner: Corner,
    text: &'a str,
    fill: &'a str,
    is_dark: bool,
}

impl<'a> LabelView<'a> {
    fn new(label: &'a Label, corner: Corner) -> LabelView<'a> {
        LabelView { corner, text: label.text, fill: &label.fill, is_dark: label.is_dark }
    }
}

#[derive(Serialize)]
struct ManView {
    #[serde(flatten)]
    corner: Corner,
    letter: char,
    glyph: Option<String>,
    is_white: bool,
}

impl ManView {
    fn new(piece: Piece, corner: Corner) -> ManView {
        let glyph = "KQRBNP".find(piece.letter).and_then(|place| "♚♛♜♝♞♟".chars().nth(place));
        ManView {
            corner,
            letter: piece.letter,
            // The selector asks for a glyph rather than an emoji.
            glyph: glyph.map(|glyph| format!("{glyph}\u{fe0e}")),
            is_white: piece.colour == Colour::White,
        }
    }
}
