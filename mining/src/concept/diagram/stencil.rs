//! A picture as masks.
//!
//! For each man and each square that he may stand on, a table holds the squares that the anchor may then stand on.
//! With Black's king as the anchor those are the lanes of a cell, so a cell's matches are one AND for each man. Most
//! rows are ruled out by the men that pick the row, before any cell is looked at.

use endlore_solver::{BLACK_KING, Bits, Colour, MAX_MEN, Set, Space, Square, Symmetry, WHITE_KING, with_bits};

use super::{Pens, Picture};
use crate::lore::{Band, Gauge, Zone};

/// One way of laying a position over a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    /// How the position is turned.
    pub symmetry: Symmetry,
    /// For each of its men, the slot whose zone he takes.
    pub roles: [usize; MAX_MEN],
}

/// Every orientation, with every order of like men.
pub(crate) fn views(space: &Space) -> Vec<View> {
    let men = space.ending().men();
    let mut orders = vec![std::array::from_fn::<usize, MAX_MEN, _>(|slot| slot)];
    for slot in 0..men.len() {
        let known = orders.len();
        for twin in (0..slot).filter(|&twin| men[twin] == men[slot]) {
            for order in 0..known {
                let mut roles = orders[order];
                roles.swap(twin, slot);
                orders.push(roles);
            }
        }
    }
    let with_orders = |&symmetry: &Symmetry| orders.iter().map(move |&roles| View { symmetry, roles });
    space.group().iter().flat_map(with_orders).collect()
}

/// A picture's masks in each orientation.
pub(crate) struct Stencil<'a, const N: usize> {
    space: &'a Space,
    pens: Pens<'a, N>,
    anchor: usize,
    /// By symmetry, slot and square: where the anchor may stand. For Black's king when he is not the anchor, it is the
    /// other way round: by the anchor's square, where he may stand.
    masks: Vec<Bits<N>>,
    /// By symmetry, the pen's zone; none if it has no bounds.
    pen: Vec<Bits<N>>,
}

impl<'a, const N: usize> Stencil<'a, N> {
    /// The masks of all but the picture's `check`, which depends on the side to move.
    pub fn new(space: &'a Space, picture: &Picture) -> Self {
        let rulers = Rulers::<N>::new(space);
        let upright: Vec<Vec<Bits<N>>> = (0..picture.zones.len()).map(|slot| rulers.masks(picture, slot)).collect();
        let mut masks = Vec::with_capacity(space.group().len() * upright.len() * space.board().squares());
        for &symmetry in space.group() {
            for by_square in &upright {
                masks.extend(space.images(symmetry).iter().map(|&image| space.preimage(symmetry, by_square[image])));
            }
        }
        let mut pen = Vec::new();
        if picture.pen.bounds() > 0 {
            let zone = rulers.fixed_part(&picture.pen);
            pen.extend(space.group().iter().map(|&symmetry| space.preimage(symmetry, zone)));
        }
        Stencil { space, pens: Pens::new(space), anchor: picture.anchor, masks, pen }
    }

    #[inline(always)]
    fn table(&self, view: &View, slot: usize) -> &[Bits<N>] {
        let squares = self.space.board().squares();
        let men = self.space.ending().men().len();
        &self.masks[(view.symmetry.index() * men + view.roles[slot]) * squares..][..squares]
    }

    /// Visits the cells of a row in which some `candidates` fit in one view, with those lanes.
    #[inline(always)]
    pub fn matches(&self, view: &View, row: usize, candidates: &[u64], mut visit: impl FnMut(usize, Bits<N>)) {
        let space = self.space;
        let mut placement = space.placement(row);
        let mut anchors = self.table(view, WHITE_KING)[placement[WHITE_KING]];
        for &slot in space.outer() {
            anchors &= self.table(view, slot)[placement[slot]];
        }
        if !anchors.any() {
            return;
        }
        let inner = space.inner().map(|slot| (slot, self.table(view, slot)));
        let pawn = view.roles.iter().position(|&role| role == self.anchor).filter(|&slot| slot != BLACK_KING);
        for cell in 0..space.cells() {
            let mut lanes = anchors;
            if let Some((slot, table)) = inner {
                placement[slot] = cell;
                lanes &= table[cell];
            }
            if let Some(pawn) = pawn {
                let square = placement[pawn];
                lanes = if lanes.has(square) { self.table(view, BLACK_KING)[square] } else { Bits::EMPTY };
            }
            lanes &= Bits::load(candidates, space.board().words(), cell);
            if lanes.any() && !self.pen.is_empty() {
                lanes &= self.pens.held_in(self.pen[view.symmetry.index()], &placement);
            }
            if lanes.any() {
                visit(cell, lanes);
            }
        }
    }

    /// The members of a set that fit in any view.
    pub fn select(&self, candidates: &Set) -> Set {
        let words = self.space.board().words();
        let views = views(self.space);
        let mut fitting = Set::new(self.space);
        fitting.update(
            #[inline(always)]
            |row, out| {
                if !candidates.row_any(row) {
                    return;
                }
                for view in &views {
                    self.matches(view, row, candidates.row(row), |cell, lanes| {
                        (Bits::load(out, words, cell) | lanes).store(out, words, cell);
                    });
                }
            },
        );
        fitting
    }
}

impl Picture {
    /// The members of a set of legal positions that fit.
    pub(crate) fn select(&self, space: &Space, turn: Colour, candidates: &Set) -> Set {
        let mut fitting = with_bits!(space.board(), N => Stencil::<N>::new(space, self).select(candidates));
        if let Some(check) = self.check {
            // The side to move is in check just where the other side could not legally be the one to move.
            let quiet = space.legal(!turn);
            let flip = if check { u64::MAX } else { 0 };
            fitting.update(|row, words| {
                for (word, quiet) in words.iter_mut().zip(quiet.row(space.plain_row(row))) {
                    *word &= quiet ^ flip;
                }
            });
        }
        fitting
    }
}

/// Builds masks for the picture as it is drawn.
struct Rulers<'a, const N: usize> {
    space: &'a Space,
    /// For each n, the squares of the first n files; and of the first n ranks.
    files: Vec<Bits<N>>,
    ranks: Vec<Bits<N>>,
}

impl<'a, const N: usize> Rulers<'a, N> {
    fn new(space: &'a Space) -> Self {
        let board = space.board();
        let mut files = vec![Bits::EMPTY];
        for file in 0..board.files() {
            files.push(files[file] | (0..board.ranks()).map(|rank| board.at(file, rank)).collect());
        }
        let mut ranks = vec![Bits::EMPTY];
        for rank in 0..board.ranks() {
            ranks.push(ranks[rank] | (0..board.files()).map(|file| board.at(file, rank)).collect());
        }
        Rulers { space, files, ranks }
    }

    /// The squares that pass the bounds of a zone that do not slide.
    fn fixed_part(&self, zone: &Zone) -> Bits<N> {
        let board = self.space.board();
        let fixed = || zone.bands.iter().filter(|band| !band.gauge.is_relative());
        let passes = |&square: &Square| fixed().all(|band| band.allows(band.gauge.read(board, square, square)));
        (0..board.squares()).filter(passes).collect()
    }

    /// The squares whose files or ranks lie between two numbers, which may be off the board.
    fn strip(lines: &[Bits<N>], first: i32, last: i32) -> Bits<N> {
        let before = |line: i32| lines[line.clamp(0, lines.len() as i32 - 1) as usize];
        before(last + 1) - before(first)
    }

    /// The squares that lie in a sliding band, counted from a square. With `sign` −1, those from which that square does.
    fn around(&self, band: &Band, square: Square, sign: i32) -> Bits<N> {
        const FAR: i32 = 1000;
        let board = self.space.board();
        let file = board.file(square) as i32;
        let rank = board.rank(square) as i32;
        let least = band.least.unwrap_or(-FAR).clamp(-FAR, FAR);
        let greatest = band.greatest.unwrap_or(FAR).clamp(-FAR, FAR);
        let [first, last] = if sign > 0 { [least, greatest] } else { [-greatest, -least] };
        let within = |steps: i32| {
            Self::strip(&self.files, file - steps, file + steps) & Self::strip(&self.ranks, rank - steps, rank + steps)
        };
        match band.gauge {
            Gauge::Right => Self::strip(&self.files, file + first, file + last),
            Gauge::Up => Self::strip(&self.ranks, rank + first, rank + last),
            _ => within(greatest) - within(least - 1),
        }
    }

    /// One slot's masks, by square.
    fn masks(&self, picture: &Picture, slot: usize) -> Vec<Bits<N>> {
        let zone = &picture.zones[slot];
        let own = self.fixed_part(zone);
        let anchors = self.fixed_part(&picture.zones[picture.anchor]);
        let mask = |square: Square| {
            let (mut mask, sign) = match slot {
                BLACK_KING => (own, 1),
                _ if own.has(square) => (anchors, -1),
                _ => return Bits::EMPTY,
            };
            for band in zone.bands.iter().filter(|band| band.gauge.is_relative()) {
                mask &= self.around(band, square, sign);
            }
            mask
        };
        (0..self.space.board().squares()).map(mask).collect()
    }
}
