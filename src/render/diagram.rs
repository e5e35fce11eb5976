//! Board diagrams, for the terminal and as SVG.

use endlore_solver::{Board, Colour, Move, Piece, Position, Square};

/// A diagram in letters, White's as capitals, with the files and ranks named.
pub fn text(position: &Position) -> String {
    grid(position.board(), |square| position.piece_at(square).map_or('.', Piece::symbol).into())
}

/// A text for each square, with the files and ranks named.
pub(crate) fn grid(board: Board, text: impl Fn(Square) -> String) -> String {
    let texts = Vec::from_iter((0..board.squares()).map(text));
    let width = texts.iter().map(String::len).fold(board.file_name(board.files() - 1).len(), usize::max) + 1;
    let line = |cells: &[String]| cells.iter().map(|cell| format!("{cell:>width$}")).collect::<String>();
    let ranks =
        texts.chunks(board.files()).enumerate().rev().map(|(rank, cells)| format!("{:>2} {}\n", rank + 1, line(cells)));
    format!(
        "{}   {}\n",
        String::from_iter(ranks),
        line(&Vec::from_iter((0..board.files()).map(|file| board.file_name(file))))
    )
}

/// Any text as the content of an XML element or attribute.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(char::is_control, " ")
}

/// A diagram as SVG, with the last move's squares marked. A square is 10 units wide.
pub fn svg(position: &Position, last: Option<Move>) -> String {
    drawing(position.board(), position.men(), &position.to_string(), last, &[])
}

/// Men on a board. Each label is a square, its text, its colour, and whether that is dark.
pub(crate) fn drawing(
    board: Board,
    men: &[(Piece, Square)],
    title: &str,
    last: Option<Move>,
    labels: &[(Square, String, String, bool)],
) -> String {
    let title = escaped(title);
    let (width, height) = (10 * board.files(), 10 * board.ranks());
    let corner = |square| (10 * board.file(square), height - 10 - 10 * board.rank(square));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"board\" viewBox=\"-5 0 {} {}\" role=\"img\" aria-label=\"{title}\" text-anchor=\"middle\">\
         <title>{title}</title>         <rect width=\"{width}\" height=\"{height}\" fill=\"#eadfc8\"/>",
        width + 5,
        height + 5
    );
    // Each rank's dark squares are one dashed line.
    let ranks: String =
        (0..board.ranks()).map(|rank| format!("M{} {}H{width}", 10 * (rank % 2), height - 5 - 10 * rank)).collect();
    svg += &format!("<path d=\"{ranks}\" stroke=\"#b39670\" stroke-width=\"10\" stroke-dasharray=\"10\"/>");
    for (x, y) in last.into_iter().flat_map(|played| [played.from, played.to]).map(corner) {
        svg += &format!("<rect x=\"{x}\" y=\"{y}\" width=\"10\" height=\"10\" fill=\"#d9c53a\" opacity=\".6\"/>");
    }
    for (square, text, fill, is_dark) in labels {
        let ((x, y), ink) = (corner(*square), if *is_dark { "#fff" } else { "#1c1a17" });
        svg += &format!(
            "<rect x=\"{x}.5\" y=\"{y}.5\" width=\"9\" height=\"9\" rx=\"1\" fill=\"{fill}\"/>\
             <text x=\"{}\" y=\"{}.6\" font-size=\"4.4\" font-family=\"sans-serif\" fill=\"{ink}\">{}</text>",
            x + 5,
            y + 6,
            escaped(text)
        );
    }
    svg += "<g font-size=\"3.4\" fill=\"#857c6d\">";
    svg.extend(
        (0..board.files())
            .map(|file| format!("<text x=\"{}\" y=\"{}\">{}</text>", 10 * file + 5, height + 4, board.file_name(file))),
    );
    svg.extend(
        (0..board.ranks()).map(|rank| format!("<text x=\"-2.6\" y=\"{}\">{}</text>", height - 4 - 10 * rank, rank + 1)),
    );
    svg += "</g>";
    for &(piece, square) in men {
        let ((x, y), (fill, contrast)) =
            (corner(square), if piece.colour == Colour::White { ("#fff", "#1c1a17") } else { ("#1c1a17", "#fff") });
        let (x, y) = (x + 5, y + 5);
        svg += &match "KQRBNP".find(piece.letter).and_then(|place| "♚♛♜♝♞♟".chars().nth(place)) {
            // The selector asks for a glyph rather than an emoji.
            Some(glyph) => format!(
                "<text x=\"{x}\" y=\"{y}\" dy=\"3.5\" font-size=\"10\" fill=\"{fill}\" stroke=\"#1c1a17\" stroke-width=\"{}\" \
                 paint-order=\"stroke\">{glyph}\u{fe0e}</text>",
                if piece.colour == Colour::White { 0.7 } else { 0.1 }
            ),
            None => format!(
                "<circle cx=\"{x}\" cy=\"{y}\" r=\"3.9\" fill=\"{fill}\" stroke=\"#1c1a17\" stroke-width=\".4\"/>\
                 <text x=\"{x}\" y=\"{y}\" dy=\"1.9\" font-size=\"5.4\" font-weight=\"bold\" fill=\"{contrast}\">{}</text>",
                piece.letter
            ),
        };
    }
    svg + "</svg>"
}
