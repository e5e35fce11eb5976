//! Patterns: some of an ending's men on squares, with the others anywhere.

use std::{fmt, ops::RangeInclusive};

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
    shifts: RangeInclusive<isize>,
    /// The men in each of its orientations and shifts.
    images: Vec<Vec<(Piece, Square)>>,
}

impl Pattern {
    /// `shifts` are the numbers of files by which all the men may stand further right.
    pub(super) fn new(
        board: Board,
        group: &[Symmetry],
        mut men: Vec<(Piece, Square)>,
        shifts: RangeInclusive<isize>,
    ) -> Pattern {
        men.sort_by_key(|(piece, _)| piece.colour.index());
        let mut images = Vec::new();
        for shift in shifts.clone() {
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

    /// The files, counted from 0, on which its first pawn may stand, if there is more than one.
    pub fn files(&self) -> Option<RangeInclusive<usize>> {
        let file = self.board.file(self.anchor()?.1);
        Some(file.saturating_add_signed(*self.shifts.start())..=file.saturating_add_signed(*self.shifts.end()))
    }

    /// The pawn that it slides with, if it slides.
    fn anchor(&self) -> Option<(Piece, Square)> {
        let slides = self.shifts.start() < self.shifts.end();
        self.men.iter().copied().find(|(piece, _)| slides && piece.is_pawn())
    }

    /// Whether a position shows it, whoever is to move.
    pub fn holds(&self, position: &Position) -> bool {
        self.images.iter().any(|image| image.iter().all(|man| position.men().contains(man)))
    }

    pub(super) fn images(&self) -> &[Vec<(Piece, Square)>] {
        &self.images
    }

    /// The same pattern as a diagram of the `.lore` language.
    pub fn diagram(&self) -> Diagram {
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
                    between(Gauge::File, file + *self.shifts.start() as i32, file + *self.shifts.end() as i32)
                }
            };
            let zone = Zone { bands: vec![across, exactly(Gauge::Rank, square)] };
            diagram.posts.push(Post { man: piece.symbol(), zone });
        }
        diagram
    }

    /// The diagram as a condition. [`Context::select`](crate::Context::select) gives the positions that it covers.
    pub fn formula(&self) -> Formula {
        Formula::diagram(self.diagram())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let man = |&(piece, square): &(Piece, Square)| format!("{}{}", piece.symbol(), self.board.name(square));
        f.write_str(&Vec::from_iter(self.men.iter().map(man)).join(" "))
    }
}
