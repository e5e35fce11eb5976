//! Patterns: some of an ending's men on squares, with the others anywhere.

use std::fmt;

use endlore_solver::{Board, Piece, Position, Square, Symmetry};

use crate::{
    Formula,
    lore::{Band, Diagram, Gauge, Post, Zone},
};

/// The men that matter in a landmark. It holds in every orientation that keeps the rules, and with a pawn it may slide
/// along the files. It is displayed as a list of men, such as `Kc6 Qa5 kb8 rb7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    board: Board,
    men: Vec<(Piece, Square)>,
    shifts: Vec<isize>,
    /// The men in each of its orientations and shifts.
    images: Vec<Vec<(Piece, Square)>>,
}

impl Pattern {
    /// `shifts` are the numbers of files by which all the men may stand further right, ascending.
    pub(super) fn new(board: Board, group: &[Symmetry], mut men: Vec<(Piece, Square)>, shifts: Vec<isize>) -> Pattern {
        men.sort_by_key(|(piece, _)| piece.colour.index());
        let mut images = Vec::new();
        for &shift in &shifts {
            for symmetry in group {
                let image = |&(piece, square): &(Piece, Square)| {
                    Some((piece, symmetry.apply(board, board.step(square, (shift, 0))?)))
                };
                images.extend(men.iter().map(image).collect::<Option<Vec<_>>>());
            }
        }
        Pattern { board, men, shifts, images }
    }

    /// Its men, White's first, as they stand in the landmark's typical position.
    pub fn men(&self) -> &[(Piece, Square)] {
        &self.men
    }

    /// The files, counted from 0, on which its first pawn may stand, mirror images aside. With no pawn there are none.
    pub fn files(&self) -> Vec<usize> {
        let Some((_, square)) = self.pawn() else { return Vec::new() };
        self.shifts.iter().map(|&shift| self.board.file(square).saturating_add_signed(shift)).collect()
    }

    /// Whether it has more than one such file.
    pub fn slides(&self) -> bool {
        self.shifts.len() > 1
    }

    /// Its first pawn, White's before Black's, as it stands in the typical position.
    pub fn pawn(&self) -> Option<(Piece, Square)> {
        self.men.iter().copied().find(|(piece, _)| piece.is_pawn())
    }

    /// The pawn that it slides with, if it slides.
    fn anchor(&self) -> Option<(Piece, Square)> {
        self.pawn().filter(|_| self.slides())
    }

    /// Whether a position shows it, whoever is to move.
    pub fn holds(&self, position: &Position) -> bool {
        self.images.iter().any(|image| image.iter().all(|man| position.men().contains(man)))
    }

    pub(super) fn images(&self) -> &[Vec<(Piece, Square)>] {
        &self.images
    }

    /// The diagram of the `.lore` language that slides from one shift to another.
    fn diagram(&self, first_shift: isize, last_shift: isize) -> Diagram {
        let between = |gauge, least, greatest| Band { gauge, least: Some(least), greatest: Some(greatest) };
        let mut diagram = Diagram::default();
        if let Some((pawn, _)) = self.anchor() {
            diagram.anchor = pawn.symbol();
        }
        for &(piece, square) in &self.men {
            let read = |gauge: Gauge, anchor| gauge.read(self.board, square, anchor);
            let exactly = |gauge, anchor| between(gauge, read(gauge, anchor), read(gauge, anchor));
            let across = match self.anchor() {
                Some((_, anchor)) if anchor != square => exactly(Gauge::Right, anchor),
                _ => {
                    let file = read(Gauge::File, square);
                    between(Gauge::File, file + first_shift as i32, file + last_shift as i32)
                }
            };
            let zone = Zone { bands: vec![across, exactly(Gauge::Rank, square)] };
            diagram.posts.push(Post { man: piece.symbol(), zone });
        }
        diagram
    }

    /// The pattern as a condition, with a diagram for each run of neighbouring files.
    /// [`Context::select`](crate::Context::select) gives the positions that it covers.
    pub fn formula(&self) -> Formula {
        let runs = self.shifts.chunk_by(|shift, next| shift + 1 == *next);
        Formula::any(runs.map(|run| Formula::diagram(self.diagram(run[0], run[run.len() - 1]))))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let man = |&(piece, square): &(Piece, Square)| format!("{}{}", piece.symbol(), self.board.name(square));
        f.write_str(&Vec::from_iter(self.men.iter().map(man)).join(" "))
    }
}
