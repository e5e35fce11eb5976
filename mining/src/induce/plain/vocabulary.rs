//! All that a plain goal can say, as one vector of small numbers.
//!
//! Each *axis* is a gauge of one man or of the pen, or a named condition, read forwards or backwards. A position in one
//! view has a *reading* on every axis, and a [`Sketch`] of a goal has a greatest reading for each. So every bound is an
//! upper one, and testing them all is a few vector instructions.

use endlore_solver::{BLACK_KING, Bits, Colour, MAX_MEN, Placement, Set, Space, Square, vector::pack, with_bits};

use super::axis::{Axis, Subject};
use crate::{
    Formula,
    concept::{Pens, Picture, Stencil, View, views},
    lore::Gauge,
    strategy::{MOST_BOUNDS, MOST_CONDITIONS, NamedCondition},
};

/// The most axes.
pub(super) const AXES: usize = 160;
/// The limit of an axis that is not bounded.
pub(super) const OPEN: u8 = u8::MAX;

/// A number for each axis.
pub(super) type Reading = [u8; AXES];

/// A stored position. Who has the move is known from its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Spot {
    pub cell: usize,
    pub lane: Square,
}

impl Spot {
    #[inline]
    pub fn is_in(self, set: &Set) -> bool {
        set.has(self.cell, self.lane)
    }

    pub fn insert_into(self, space: &Space, set: &mut Set) {
        set[self.cell * space.board().words() + self.lane / 64] |= 1 << (self.lane % 64);
    }

    /// The positions after a side's moves that neither capture nor promote, legal or not.
    pub fn successors(self, space: &Space, side: Colour) -> Vec<Spot> {
        space.successors(side, self.cell, self.lane).into_iter().map(|(cell, lane)| Spot { cell, lane }).collect()
    }
}

/// A goal's condition while it is being fitted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sketch {
    /// The slot that its zones slide with.
    pub anchor: usize,
    pub limits: Reading,
}

impl Sketch {
    pub fn blank(anchor: usize) -> Sketch {
        Sketch { anchor, limits: [OPEN; AXES] }
    }

    /// The axes that it bounds.
    #[inline(always)]
    pub fn bounded(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = [0; AXES.div_ceil(64)];
        pack(AXES, &self.limits, &mut bits, |limit| limit != OPEN);
        Bits(bits).squares()
    }

    /// The number of its bounds that a reading breaks.
    #[inline(always)]
    pub fn misses(&self, reading: &Reading) -> u8 {
        (0..AXES).map(|axis| u8::from(reading[axis] > self.limits[axis])).sum()
    }

    /// The number of its bounds and named conditions.
    pub fn len(&self) -> usize {
        self.limits.iter().filter(|&&limit| limit != OPEN).count()
    }
}

/// A named condition, and where it holds.
pub(super) struct Condition {
    pub formula: Formula,
    pub holds: Set,
}

pub(super) struct Vocabulary<'a> {
    pub space: &'a Space,
    pub axes: Vec<Axis>,
    /// For each axis, what a bound on it costs, in half bounds.
    pub halves: Reading,
    pub views: Vec<View>,
    /// The slots that may be anchors.
    pub anchors: Vec<usize>,
    conditions: Vec<Condition>,
    checks: Set,
    /// For each square, the readings of a man there on the axes that need no anchor.
    by_square: Vec<[u8; FIXED]>,
    /// Each square's file and rank.
    coordinates: Vec<[i32; 2]>,
}

/// The axes of one man that need no anchor. The pen has the same, but for the two of colour.
const FIXED: usize = 2 * Gauge::ABSOLUTE.len();

impl<'a> Vocabulary<'a> {
    /// Takes as many of the conditions as there are axes for. Goals are tested when `turn` is to move.
    pub fn new(space: &'a Space, turn: Colour, mut conditions: Vec<Condition>) -> Self {
        let board = space.board();
        let men = space.ending().men();
        let first_pawns = (2..men.len()).filter(|&slot| men[slot].is_pawn() && men[slot - 1] != men[slot]);
        let anchors: Vec<usize> =
            first_pawns.take(if men.len() < MAX_MEN { 2 } else { 0 }).chain([BLACK_KING]).collect();
        let mut axes = Vec::new();
        let mut add = |subject: Subject, least: i32, greatest: i32| {
            let top = (greatest - least) as u8;
            axes.push(Axis { subject, sign: 1, zero: least, top });
            axes.push(Axis { subject, sign: -1, zero: greatest, top });
        };
        let mut add_gauge = |subject: Subject, gauge: Gauge| {
            let ends = [0, board.squares() - 1];
            let values =
                || (0..board.squares()).flat_map(|square| ends.map(|anchor| gauge.read(board, square, anchor)));
            add(subject, values().min().unwrap_or(0), values().max().unwrap_or(0));
        };
        for slot in 0..men.len() {
            for gauge in Gauge::ABSOLUTE {
                add_gauge(Subject::Man { slot, gauge, anchor: None }, gauge);
            }
        }
        for &gauge in &Gauge::ABSOLUTE[1..] {
            add_gauge(Subject::Pen(gauge), gauge);
        }
        for &anchor in &anchors {
            for slot in (0..men.len()).filter(|&slot| slot != anchor) {
                for gauge in Gauge::RELATIVE {
                    add_gauge(Subject::Man { slot, gauge, anchor: Some(anchor) }, gauge);
                }
            }
        }
        add(Subject::Check, 0, 1);
        conditions.truncate((AXES - FIXED * (men.len() + 1) - 6 * anchors.len() * (men.len() - 1)) / 2);
        for place in 0..conditions.len() {
            add(Subject::Condition(place), 0, 1);
        }
        let fixed_readings = |square: Square| {
            std::array::from_fn(|axis| axes[axis].reading(Gauge::ABSOLUTE[axis / 2].read(board, square, square)))
        };
        let mut checks = space.legal(turn).clone();
        checks.update(|row, words| {
            for (word, quiet) in words.iter_mut().zip(space.legal(!turn).row(space.plain_row(row))) {
                *word &= !quiet;
            }
        });
        Vocabulary {
            space,
            by_square: (0..board.squares()).map(fixed_readings).collect(),
            coordinates: (0..board.squares()).map(|at| [board.file(at) as i32, board.rank(at) as i32]).collect(),
            halves: std::array::from_fn(|axis| axes.get(axis).map_or(0, Axis::halves)),
            axes,
            views: views(space),
            anchors,
            conditions,
            checks,
        }
    }

    /// Appends a position's readings in some views.
    pub fn read(&self, spot: Spot, views: &[View], readings: &mut Vec<Reading>) {
        let men = self.space.ending().men().len();
        let placement = self.space.diagram(spot.cell, spot.lane);
        let pen: Vec<Square> =
            with_bits!(self.space.board(), N => Pens::<N>::new(self.space).squares(&placement).collect());
        let first_relative = FIXED * (men + 1) - 2;
        let mut reading = [0; AXES];
        for (axis, number) in self.axes.iter().zip(&mut reading) {
            if let Some(set) = self.set_of(axis.subject) {
                *number = axis.reading(set.has(spot.cell, spot.lane).into());
            }
        }
        for view in views {
            let image = self.space.images(view.symmetry);
            let mut squares: Placement = [0; MAX_MEN];
            for slot in 0..men {
                squares[view.roles[slot]] = image[placement[slot]];
            }
            for slot in 0..men {
                reading[FIXED * slot..][..FIXED].copy_from_slice(&self.by_square[squares[slot]]);
            }
            let mut furthest = [0; FIXED];
            for &square in &pen {
                let own = &self.by_square[image[square]];
                furthest = std::array::from_fn(|axis| furthest[axis].max(own[axis]));
            }
            reading[FIXED * men..first_relative].copy_from_slice(&furthest[2..]);
            self.read_relative(&squares[..men], first_relative, &mut reading);
            readings.push(reading);
        }
    }

    fn read_relative(&self, squares: &[Square], mut axis: usize, reading: &mut Reading) {
        for &anchor in &self.anchors {
            let [anchor_file, anchor_rank] = self.coordinates[squares[anchor]];
            for slot in (0..squares.len()).filter(|&slot| slot != anchor) {
                let [file, rank] = self.coordinates[squares[slot]];
                let right = file - anchor_file;
                let up = rank - anchor_rank;
                let steps = right.abs().max(up.abs());
                for value in [right, right, up, up, steps, steps] {
                    reading[axis] = self.axes[axis].reading(value);
                    axis += 1;
                }
            }
        }
    }

    /// Where a subject that is true or false holds.
    fn set_of(&self, subject: Subject) -> Option<&Set> {
        match subject {
            Subject::Check => Some(&self.checks),
            Subject::Condition(place) => Some(&self.conditions[place].holds),
            _ => None,
        }
    }

    /// How hard a sketch is to remember, in bounds.
    #[inline(always)]
    pub fn cost(&self, sketch: &Sketch) -> f32 {
        (0..AXES).map(|axis| if sketch.limits[axis] == OPEN { 0 } else { u32::from(self.halves[axis]) }).sum::<u32>()
            as f32
            / 2.0
    }

    /// Whether a sketch may bound an axis, given those that it bounds already.
    pub fn open_axes(&self, sketch: &Sketch) -> [bool; AXES] {
        let is_condition = |axis: usize| matches!(self.axes[axis].subject, Subject::Condition(_));
        let conditions = sketch.bounded().filter(|&axis| is_condition(axis)).count();
        let bounds = sketch.len() - conditions;
        let mut open = [false; AXES];
        for (place, axis) in self.axes.iter().enumerate() {
            open[place] = match axis.subject {
                _ if sketch.limits[place] != OPEN => true,
                Subject::Man { anchor: Some(anchor), .. } if anchor != sketch.anchor => false,
                Subject::Condition(_) => conditions < MOST_CONDITIONS,
                _ => bounds < MOST_BOUNDS,
            };
        }
        open
    }

    /// A sketch's diagram.
    pub fn picture(&self, sketch: &Sketch) -> Picture {
        let mut picture = Picture::blank(self.space.ending());
        for place in sketch.bounded() {
            let axis = self.axes[place];
            let limit = sketch.limits[place];
            match axis.subject {
                Subject::Man { slot, gauge, anchor } => {
                    picture.anchor = anchor.unwrap_or(picture.anchor);
                    axis.bound(&mut picture.zones[slot], gauge, limit);
                }
                Subject::Pen(gauge) => axis.bound(&mut picture.pen, gauge, limit),
                Subject::Check => picture.check = Some(axis.sign < 0),
                Subject::Condition(_) => {}
            }
        }
        picture
    }

    /// A sketch's named conditions.
    pub fn conditions(&self, sketch: &Sketch) -> Vec<NamedCondition> {
        let named = |axis: &Axis| match axis.subject {
            Subject::Condition(place) => {
                Some(NamedCondition { formula: self.conditions[place].formula.clone(), holds: axis.sign < 0 })
            }
            _ => None,
        };
        sketch.bounded().filter_map(|place| named(&self.axes[place])).collect()
    }

    /// The sketch of a picture and some named conditions. Whatever it has no axis for is left out.
    pub fn sketch(&self, picture: &Picture, conditions: &[NamedCondition]) -> Sketch {
        let anchor = if self.anchors.contains(&picture.anchor) { picture.anchor } else { BLACK_KING };
        let mut sketch = Sketch::blank(anchor);
        for (axis, limit) in self.axes.iter().zip(&mut sketch.limits) {
            let truth = |wanted: Option<bool>| wanted.map(i32::from);
            let value = match axis.subject {
                Subject::Man { anchor: Some(other), .. } if other != picture.anchor => None,
                Subject::Man { slot, gauge, .. } => axis.end(&picture.zones[slot], gauge),
                Subject::Pen(gauge) => axis.end(&picture.pen, gauge),
                Subject::Check => truth(picture.check),
                Subject::Condition(place) => {
                    let formula = &self.conditions[place].formula;
                    truth(conditions.iter().find(|given| given.formula == *formula).map(|given| given.holds))
                }
            };
            let reading = value.map(|value| (value - axis.zero) * axis.sign);
            if let Some(reading) = reading.filter(|&reading| reading < axis.top.into()) {
                *limit = reading.max(0) as u8;
            }
        }
        sketch
    }

    /// The sets that a sketch's conditions and `check` test, each with a word to flip it by so that 1 passes.
    fn filters(&self, sketch: &Sketch) -> Vec<(&Set, u64)> {
        let filter = |axis: &Axis| Some((self.set_of(axis.subject)?, if axis.sign < 0 { 0 } else { u64::MAX }));
        sketch.bounded().filter_map(|place| filter(&self.axes[place])).collect()
    }

    /// The members of a set that fit a sketch.
    pub fn select(&self, sketch: &Sketch, candidates: &Set) -> Set {
        let picture = self.picture(sketch);
        let mut fitting =
            with_bits!(self.space.board(), N => Stencil::<N>::new(self.space, &picture).select(candidates));
        for (set, flip) in self.filters(sketch) {
            fitting.combine(set, |word, other| word & (other ^ flip));
        }
        fitting
    }

    /// Up to `most` members of a set that fit a sketch, from different ones of some rows, each with the view that fits.
    pub fn find(
        &self,
        sketch: &Sketch,
        set: &Set,
        rows: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<(Spot, View)> {
        with_bits!(self.space.board(), N => self.find_with::<N>(sketch, set, rows, most))
    }

    fn find_with<const N: usize>(
        &self,
        sketch: &Sketch,
        set: &Set,
        rows: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<(Spot, View)> {
        let space = self.space;
        let stencil = Stencil::<N>::new(space, &self.picture(sketch));
        let filters = self.filters(sketch);
        let mut found = Vec::new();
        for row in rows {
            let mut hit = None;
            for view in &self.views {
                stencil.matches(view, row, set.row(row), |cell, mut lanes| {
                    for &(filter, flip) in &filters {
                        lanes &= Bits::load(filter.row(row), space.board().words(), cell) ^ Bits([flip; N]);
                    }
                    // Which end is taken varies, so that the finds do not all lean towards a1.
                    let lane = if row % 2 == 0 { lanes.first() } else { lanes.last() };
                    if let Some(lane) = lane.filter(|_| hit.is_none() || (cell + row).is_multiple_of(3)) {
                        hit = Some((Spot { cell: row * space.cells() + cell, lane }, *view));
                    }
                });
            }
            found.extend(hit);
            if found.len() == most {
                break;
            }
        }
        found
    }
}
