//! Board diagrams, for the terminal and as SVG.

use endlore_solver::{Colour, Move, Piece, Position};

/// A diagram in letters, White's as capitals, with the files and ranks named.
pub fn text(position: &Position) -> String {
    let board = position.board();
    let width = board.file_name(board.files() - 1).len() + 1;
    let rank = |rank: usize| {
        let square = |file| format!("{:>width$}", position.piece_at(board.at(file, rank)).map_or('.', Piece::symbol));
        format!("{:>2} {}\n", rank + 1, (0..board.files()).map(square).collect::<String>())
    };
    let files: String = (0..board.files()).map(|file| format!("{:>width$}", board.file_name(file))).collect();
    format!("{}   {files}\n", (0..board.ranks()).rev().map(rank).collect::<String>())
}

/// A diagram as inline SVG, with the last move's squares marked. A square is 10 units wide.
pub fn svg(position: &Position, last: Option<Move>) -> String {
    let board = position.board();
    let (width, height) = (10 * board.files(), 10 * board.ranks());
    let corner = |square| (10 * board.file(square), height - 10 - 10 * board.rank(square));
    let mut svg = format!(
        "<svg class=\"board\" viewBox=\"-5 0 {} {}\" role=\"img\" aria-label=\"{position}\" text-anchor=\"middle\">\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#eadfc8\"/>",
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
    svg += "<g font-size=\"3.4\" fill=\"#857c6d\">";
    svg.extend(
        (0..board.files())
            .map(|file| format!("<text x=\"{}\" y=\"{}\">{}</text>", 10 * file + 5, height + 4, board.file_name(file))),
    );
    svg.extend(
        (0..board.ranks()).map(|rank| format!("<text x=\"-2.6\" y=\"{}\">{}</text>", height - 4 - 10 * rank, rank + 1)),
    );
    svg += "</g>";
    for &(piece, square) in position.men() {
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
