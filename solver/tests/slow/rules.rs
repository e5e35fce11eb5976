//! The rules of the game, one position at a time, in files and ranks.

use std::sync::Arc;

use endlore_solver::{Colour, MAX_MEN, Move, Piece, Position, Square, Variant};

/// A man on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    pub colour: Colour,
    pub letter: u8,
    pub at: Point,
}

/// A file and a rank, or a step in them.
pub type Point = (i8, i8);

impl Unit {
    pub fn is_pawn(self) -> bool {
        self.letter == b'P'
    }
}

/// A diagram, a side to move, and the pawn that has just stepped twice, if any.
#[derive(Clone, Copy, Debug)]
pub struct State {
    units: [Unit; MAX_MEN],
    count: usize,
    pub turn: Colour,
    pub stepped: Option<Point>,
}

impl State {
    pub fn new(men: impl IntoIterator<Item = Unit>, turn: Colour) -> State {
        let units = [Unit { colour: turn, letter: 0, at: (0, 0) }; MAX_MEN];
        let mut state = State { units, count: 0, turn, stepped: None };
        for unit in men {
            state.units[state.count] = unit;
            state.count += 1;
        }
        state
    }

    pub fn units(&self) -> &[Unit] {
        &self.units[..self.count]
    }

    pub fn units_mut(&mut self) -> &mut [Unit] {
        &mut self.units[..self.count]
    }

    fn on(&self, point: Point) -> Option<usize> {
        self.units().iter().position(|unit| unit.at == point)
    }

    /// The state after a move.
    pub fn after(&self, action: Action) -> State {
        let mut next = State { turn: !self.turn, stepped: None, ..*self };
        let unit = &mut next.units[action.unit];
        if unit.is_pawn() && unit.at.1.abs_diff(action.to.1) == 2 {
            next.stepped = Some(action.to);
        }
        (unit.at, unit.letter) = (action.to, action.promotion.unwrap_or(unit.letter));
        if let Some(victim) = action.victim {
            next.count -= 1;
            next.units.swap(victim, next.count);
        }
        next
    }
}

/// A move, with its men named by their places in the state.
#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub unit: usize,
    pub to: Point,
    pub victim: Option<usize>,
    pub promotion: Option<u8>,
}

/// A variant's rules.
#[derive(Clone)]
pub struct Rules {
    pub variant: Arc<Variant>,
    pub files: i8,
    pub ranks: i8,
    /// By letter, each step and whether it repeats.
    steps: Vec<Vec<(Point, bool)>>,
}

impl Rules {
    pub fn new(variant: &Arc<Variant>) -> Rules {
        let steps = |letter: u8| {
            let Some(man) = variant.man(letter.into()) else { return Vec::new() };
            let (leaps, rides) = (man.leaps().into_iter(), man.rides().into_iter());
            let all = leaps.map(|step| (step, false)).chain(rides.map(|step| (step, true)));
            all.map(|((across, up), repeats)| ((across as i8, up as i8), repeats)).collect()
        };
        let (files, ranks) = (variant.board().files() as i8, variant.board().ranks() as i8);
        Rules { variant: variant.clone(), files, ranks, steps: (0..=b'Z').map(steps).collect() }
    }

    pub fn square(&self, (file, rank): Point) -> Square {
        rank as usize * self.files as usize + file as usize
    }

    pub fn point(&self, square: Square) -> Point {
        ((square as u32 % self.files as u32) as i8, (square as u32 / self.files as u32) as i8)
    }

    pub fn unit(&self, piece: Piece, square: Square) -> Unit {
        Unit { colour: piece.colour, letter: piece.letter as u8, at: self.point(square) }
    }

    fn holds(&self, (file, rank): Point) -> bool {
        (0..self.files).contains(&file) && (0..self.ranks).contains(&rank)
    }

    fn is_end_rank(&self, rank: i8) -> bool {
        rank == 0 || rank == self.ranks - 1
    }

    /// Whether the men stand apart, no pawn is on an end rank, and the side to move cannot take the king.
    pub fn is_legal(&self, state: &State) -> bool {
        let misplaced = |(place, unit): (usize, &Unit)| {
            state.on(unit.at) != Some(place) || (unit.is_pawn() && self.is_end_rank(unit.at.1))
        };
        !state.units().iter().enumerate().any(misplaced) && !self.takes_king(state)
    }

    pub fn in_check(&self, state: &State) -> bool {
        self.takes_king(&State { turn: !state.turn, stepped: None, ..*state })
    }

    fn takes_king(&self, state: &State) -> bool {
        let mut found = false;
        self.tries(state, |action| found |= action.victim.is_some_and(|victim| state.units[victim].letter == b'K'));
        found
    }

    /// The legal moves. One that a man can make in two ways comes twice.
    pub fn moves(&self, state: &State) -> Vec<Action> {
        let mut moves = Vec::new();
        self.tries(state, |action| moves.push(action));
        moves.retain(|&action| !self.takes_king(&state.after(action)));
        moves
    }

    /// Every move, whether or not it leaves the king to be taken.
    pub fn tries(&self, state: &State, mut visit: impl FnMut(Action)) {
        for (place, unit) in state.units().iter().enumerate().filter(|(_, unit)| unit.colour == state.turn) {
            if unit.is_pawn() {
                self.pawn_tries(state, place, &mut visit);
            }
            for &((across, up), repeats) in &self.steps[usize::from(unit.letter)] {
                let mut to = (unit.at.0 + across, unit.at.1 + up);
                while self.holds(to) {
                    let victim = state.on(to);
                    if victim.is_none_or(|victim| state.units[victim].colour != unit.colour) {
                        visit(Action { unit: place, to, victim, promotion: None });
                    }
                    if victim.is_some() || !repeats {
                        break;
                    }
                    to = (to.0 + across, to.1 + up);
                }
            }
        }
    }

    fn pawn_tries(&self, state: &State, unit: usize, visit: &mut impl FnMut(Action)) {
        let (file, rank) = state.units[unit].at;
        let (up, home) = if state.turn == Colour::White { (1, 1) } else { (-1, self.ranks - 2) };
        let mut land = |to: Point, victim| {
            if self.is_end_rank(to.1) {
                for &letter in self.variant.promotions() {
                    visit(Action { unit, to, victim, promotion: Some(letter as u8) });
                }
            } else {
                visit(Action { unit, to, victim, promotion: None });
            }
        };
        if state.on((file, rank + up)).is_none() {
            land((file, rank + up), None);
            if self.variant.double_step() && rank == home && state.on((file, rank + 2 * up)).is_none() {
                land((file, rank + 2 * up), None);
            }
        }
        for side in [file - 1, file + 1] {
            let beside = state.stepped.filter(|&pawn| pawn == (side, rank));
            let victim = state.on(beside.unwrap_or((side, rank + up)));
            if victim.is_some_and(|victim| state.units[victim].colour != state.turn) {
                land((side, rank + up), victim);
            }
        }
    }

    /// The solver's form of a state.
    pub fn position(&self, state: &State) -> Position {
        let man = |unit: &Unit| (Piece { colour: unit.colour, letter: unit.letter.into() }, self.square(unit.at));
        let position = Position::new(self.variant.clone(), state.units().iter().map(man), state.turn).unwrap();
        match state.stepped {
            Some((file, rank)) => {
                position.with_en_passant(self.square((file, rank + state.turn.forward() as i8))).unwrap()
            }
            None => position,
        }
    }

    /// The solver's form of a move.
    pub fn played(&self, state: &State, action: Action) -> Move {
        Move {
            from: self.square(state.units[action.unit].at),
            to: self.square(action.to),
            promotion: action.promotion.map(char::from),
            capture: action.victim.map(|victim| self.square(state.units[victim].at)),
        }
    }
}
