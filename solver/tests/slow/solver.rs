//! Retrograde analysis by the textbook: the full board, no symmetry, and a count of each position's moves.
//!
//! A *slice* is the positions with given men and given squares for the pawns. Captures and pawn moves leave
//! it for good, so the slices that they reach are solved first, by recursion. The moves that stay can all be
//! played backwards. A position with an en passant right is in no slice: it is searched, one move deep.

use std::{collections::BTreeMap, sync::Arc};

use endlore_solver::{Colour, Metric, Scoring, Value, Variant};

use super::rules::{Action, Rules, State};

const RULE50_PLIES: u32 = 100;

/// Solves whatever it is asked about, and remembers it.
pub struct SlowSolver {
    rules: Rules,
    scoring: Scoring,
    /// Says what the 50-move rule draws, when the metric itself cannot.
    umpire: Option<Box<SlowSolver>>,
    slices: BTreeMap<u128, Vec<Value>>,
}

/// The worth of a move into a position of some value.
fn backed_up(value: Value, ends_count: bool) -> Value {
    let Some(plies) = value.plies() else { return value };
    let plies = if ends_count { 1 } else { plies + 1 };
    if value.is_win() { Value::loss(plies) } else { Value::win(plies) }
}

fn stays_in_slice(state: &State, action: Action) -> bool {
    action.victim.is_none() && !state.units()[action.unit].is_pawn()
}

impl SlowSolver {
    pub fn new(variant: &Arc<Variant>, scoring: Scoring) -> SlowSolver {
        let dtz = Scoring { metric: Metric::Dtz, ..scoring };
        let umpire = (scoring.rule50 && scoring != dtz).then(|| Box::new(SlowSolver::new(variant, dtz)));
        SlowSolver { rules: Rules::new(variant), scoring, umpire, slices: BTreeMap::new() }
    }

    /// The value of any state, legal or not, from a clock of zero.
    pub fn value(&mut self, state: &State) -> Value {
        if state.stepped.is_some() && self.rules.is_legal(state) {
            let best = self.rules.moves(state).into_iter().map(|action| self.worth(state, action)).max();
            let value = best.unwrap_or_else(|| self.without_moves(state));
            return if self.is_spoiled(state, value) { Value::DRAW } else { value };
        }
        let mut state = State::new(state.units().iter().copied(), state.turn);
        state.units_mut().sort_unstable();
        let name = state.units().iter().fold(0, |name, unit| {
            let square = if unit.is_pawn() { self.rules.square(unit.at) } else { 0 };
            name << 20 | (unit.colour.index() << 19 | usize::from(unit.letter) << 12 | square) as u128
        });
        if !self.slices.contains_key(&name) {
            let values = self.solve(&state);
            self.slices.insert(name, values);
        }
        self.slices[&name][self.index(&state)]
    }

    /// A move's value for the mover, or illegal.
    pub fn worth(&mut self, state: &State, action: Action) -> Value {
        let converts = action.victim.is_some() || action.promotion.is_some();
        let ends_count = match self.scoring.metric {
            Metric::Dtm => false,
            Metric::Dtc => converts,
            Metric::Dtz => converts || state.units()[action.unit].is_pawn(),
        };
        backed_up(self.value(&state.after(action)), ends_count)
    }

    fn without_moves(&self, state: &State) -> Value {
        if self.rules.in_check(state) { Value::loss(0) } else { Value::DRAW }
    }

    fn is_spoiled(&mut self, state: &State, value: Value) -> bool {
        match &mut self.umpire {
            Some(umpire) => umpire.value(state) == Value::DRAW,
            None => self.scoring.rule50 && value.plies() > Some(RULE50_PLIES),
        }
    }

    /// A state's place in its slice.
    fn index(&self, state: &State) -> usize {
        let (squares, pieces) = (self.rules.variant.board().squares(), state.units().iter().rev());
        let diagram =
            pieces.filter(|unit| !unit.is_pawn()).fold(0, |sum, unit| sum * squares + self.rules.square(unit.at));
        2 * diagram + state.turn.index()
    }

    /// The state at a place in the slice that `member` is in.
    fn state(&self, member: &State, index: usize) -> State {
        let (mut state, mut diagram, squares) = (*member, index / 2, self.rules.variant.board().squares());
        state.turn = Colour::BOTH[index % 2];
        for unit in state.units_mut().iter_mut().filter(|unit| !unit.is_pawn()) {
            unit.at = self.rules.point(diagram % squares);
            diagram /= squares;
        }
        state
    }

    /// The values of the slice that a state is in. A position is a draw until it is shown to be more or less.
    fn solve(&mut self, member: &State) -> Vec<Value> {
        let pieces = member.units().iter().filter(|unit| !unit.is_pawn()).count();
        let size = 2 * self.rules.variant.board().squares().pow(pieces as u32);
        let legal = |index| self.rules.is_legal(&self.state(member, index));
        let mut values: Vec<Value> =
            (0..size).map(|index| if legal(index) { Value::DRAW } else { Value::ILLEGAL }).collect();

        // For each position, the best of its moves whose worth is known, and the number of the others.
        let (mut best, mut unknown) = (vec![Value::ILLEGAL; size], vec![0u16; size]);
        // By plies, the positions that are decided at that depth unless they were before.
        let mut agenda: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        let mut exits = Vec::new();
        for index in (0..size).filter(|&index| values[index] != Value::ILLEGAL) {
            let state = self.state(member, index);
            self.rules.tries(&state, |action| {
                if !stays_in_slice(&state, action) {
                    exits.push(action);
                } else if values[self.index(&state.after(action))] != Value::ILLEGAL {
                    unknown[index] += 1;
                }
            });
            best[index] = exits.drain(..).map(|action| self.worth(&state, action)).fold(Value::ILLEGAL, Value::max);
            if unknown[index] == 0 && best[index] == Value::ILLEGAL {
                best[index] = self.without_moves(&state);
            }
            if let Some(plies) = best[index].plies().filter(|_| best[index].is_win() || unknown[index] == 0) {
                agenda.entry(plies).or_default().push(index);
            }
        }

        while let Some((_, mut due)) = agenda.pop_first() {
            due.sort_unstable();
            for index in due {
                let mut state = self.state(member, index);
                if values[index] != Value::DRAW || self.is_spoiled(&state, best[index]) {
                    continue;
                }
                values[index] = best[index];
                let worth = backed_up(values[index], false);
                state.turn = !state.turn;
                self.rules.tries(&state, |action| {
                    if !stays_in_slice(&state, action) {
                        return;
                    }
                    let mut before = state.after(action);
                    before.turn = state.turn;
                    let before = self.index(&before);
                    if values[before] != Value::DRAW {
                        return;
                    }
                    let wins_sooner = worth.is_win() && worth > best[before];
                    best[before] = best[before].max(worth);
                    unknown[before] -= 1;
                    if let Some(plies) = best[before].plies().filter(|_| wins_sooner || unknown[before] == 0) {
                        agenda.entry(plies).or_default().push(before);
                    }
                });
            }
        }
        values
    }
}
