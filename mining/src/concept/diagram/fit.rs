//! One position laid over a picture, for showing both to people.

use endlore_solver::{Board, Placement, Position, Space, Square, Symmetry, with_bits};

use super::{Pens, Picture, views};
use crate::lore::{Band, Gauge, Zone};

/// A way in which a position fits a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// Turns the position to the picture's orientation.
    pub symmetry: Symmetry,
    /// For each of the picture's zones, the square of the man who takes it, after the turn.
    pub squares: Vec<Square>,
}

/// The pen in a position of a space's ending: Black's king's square, and all that he could walk to if no other man moved.
pub fn pen(space: &Space, position: &Position) -> Vec<Square> {
    let mut placement = Placement::default();
    for (slot, square) in position.squares().into_iter().enumerate() {
        placement[slot] = square;
    }
    with_bits!(space.board(), N => Pens::<N>::new(space).squares(&placement).collect())
}

impl Picture {
    /// Every way in which a position of a space's ending fits.
    pub fn fits(&self, space: &Space, position: &Position) -> Vec<Fit> {
        if self.check.is_some_and(|check| check != position.in_check()) {
            return Vec::new();
        }
        let board = space.board();
        let men = position.squares();
        let pen = if self.pen.bounds() > 0 { pen(space, position) } else { Vec::new() };
        let mut fits = Vec::new();
        for view in views(space) {
            let turned = space.images(view.symmetry);
            let mut squares = vec![0; men.len()];
            for (slot, &square) in men.iter().enumerate() {
                squares[view.roles[slot]] = turned[square];
            }
            let anchor = squares[self.anchor];
            let men_fit = self.zones.iter().zip(&squares).all(|(zone, &square)| zone.holds(board, square, anchor));
            if men_fit && pen.iter().all(|&square| self.pen.holds(board, turned[square], anchor)) {
                fits.push(Fit { symmetry: view.symmetry, squares });
            }
        }
        fits
    }

    /// The same picture on a board that is turned or mirrored. The same positions fit it.
    pub fn image(&self, board: Board, symmetry: Symmetry) -> Picture {
        let turned = |zone: &Zone| Zone { bands: zone.bands.iter().map(|band| image(band, board, symmetry)).collect() };
        Picture { zones: self.zones.iter().map(turned).collect(), pen: turned(&self.pen), ..self.clone() }
    }
}

/// A symmetry takes each gauge to one of the gauges, shifted and perhaps reversed. This finds which by trying them.
fn image(band: &Band, board: Board, symmetry: Symmetry) -> Band {
    let anchor = symmetry.apply(board, 0);
    let kin: &[Gauge] = if band.gauge.is_relative() { &Gauge::RELATIVE } else { &Gauge::ABSOLUTE };
    for &gauge in [band.gauge].iter().chain(kin) {
        for sign in [1, -1] {
            let shift_at = |square| {
                gauge.read(board, symmetry.apply(board, square), anchor) - sign * band.gauge.read(board, square, 0)
            };
            let shift = shift_at(0);
            if (0..board.squares()).all(|square| shift_at(square) == shift) {
                let turned = |bound: i32| bound.saturating_mul(sign).saturating_add(shift);
                let least = if sign > 0 { band.least } else { band.greatest };
                let greatest = if sign > 0 { band.greatest } else { band.least };
                return Band { gauge, least: least.map(turned), greatest: greatest.map(turned) };
            }
        }
    }
    unreachable!("the gauges are closed under the board's symmetries")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turned_band_holds_the_turned_squares() {
        for board in [Board::new(5, 5).unwrap(), Board::new(4, 4).unwrap(), Board::new(4, 5).unwrap()] {
            for &symmetry in Symmetry::group(board, false) {
                for gauge in Gauge::ABSOLUTE.into_iter().chain(Gauge::RELATIVE) {
                    let band = Band { gauge, least: Some(1), greatest: Some(3) };
                    let zone = Zone { bands: vec![band] };
                    let turned = Zone { bands: vec![image(&band, board, symmetry)] };
                    let turn = |square| symmetry.apply(board, square);
                    for square in 0..board.squares() {
                        assert_eq!(zone.holds(board, square, 6), turned.holds(board, turn(square), turn(6)));
                    }
                }
            }
        }
    }
}
