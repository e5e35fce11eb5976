//! Works out the values that one cell should hold: one placement, with Black's king on each square.
//!
//! The other men's moves are generated once, with Black's king off the board. Each counts wherever that
//! king does not stand in its way. A move is legal if the position after it is, and the tables' word is
//! taken for that, since every entry's own legality is worked out here from the rules.

use super::{
    rules::{Change, Move, OFF, Stride},
    worth::{Appraiser, entering},
};
use crate::{BLACK_KING, Colour, Placement, Result, Value, WHITE_KING};

/// One thread's working space. Each vector has an element for each square of Black's king.
pub(super) struct Cell<'a> {
    appraiser: Appraiser<'a>,
    turn: Colour,
    /// Whether White is in check, and whether Black is.
    checked: [Vec<bool>; 2],
    /// The worth of the move in hand.
    worth: Vec<u16>,
    best: Vec<u16>,
    moves: Vec<Move<'a>>,
}

impl<'a> Cell<'a> {
    pub fn new(appraiser: Appraiser<'a>, turn: Colour) -> Cell<'a> {
        let squares = appraiser.rules.ending.board().squares();
        let checked = [vec![false; squares], vec![false; squares]];
        Cell { appraiser, turn, checked, worth: vec![0; squares], best: vec![0; squares], moves: Vec::new() }
    }

    /// The raw value of each position by its best move, before the 50-move rule is applied to it.
    #[inline(always)]
    pub fn values(&mut self, mut diagram: Placement) -> Result<&[u16]> {
        let rules = self.appraiser.rules;
        let men = rules.ending.men().len();
        diagram[men..].fill(OFF);
        diagram[BLACK_KING] = OFF;
        self.best.fill(Value::ILLEGAL.0);
        if !rules.is_diagram(diagram) {
            return Ok(&self.best);
        }
        let mut moves = std::mem::take(&mut self.moves);
        rules.list_moves(diagram, self.turn, &mut moves);
        for &played in &moves {
            self.try_move(diagram, played)?;
        }
        self.moves = moves;
        if self.turn == Colour::Black {
            self.try_king_moves(diagram)?;
        }
        self.find_checks(diagram);
        let (own, other) = (&self.checked[self.turn.index()], &self.checked[(!self.turn).index()]);
        for ((best, &in_check), &gives_check) in self.best.iter_mut().zip(own).zip(other) {
            let without_moves = if in_check { Value::loss(0) } else { Value::DRAW };
            let value = if Value(*best) == Value::ILLEGAL { without_moves } else { Value(*best) };
            *best = if gives_check { Value::ILLEGAL.0 } else { value.0 };
        }
        diagram.iter().filter(|&&square| square != OFF).for_each(|&taken| self.best[taken] = Value::ILLEGAL.0);
        Ok(&self.best)
    }

    #[inline(always)]
    fn find_checks(&mut self, diagram: Placement) {
        let (rules, [white, black]) = (self.appraiser.rules, &mut self.checked);
        white.fill(false);
        black.fill(false);
        for slot in rules.side(diagram, Colour::White) {
            rules.attacks(diagram, slot).for_each(|(square, _)| black[square] = true);
        }
        rules.king_steps(diagram[WHITE_KING]).for_each(|square| white[square] = true);
        for slot in rules.side(diagram, Colour::Black) {
            for (_, passed) in rules.attacks(diagram, slot).filter(|attack| attack.0 == diagram[WHITE_KING]) {
                white.iter_mut().enumerate().for_each(|(king, checked)| *checked |= !passed.contains(&king));
            }
        }
    }

    /// Takes account of a move by any man but Black's king.
    #[inline(always)]
    fn try_move(&mut self, diagram: Placement, played: Move) -> Result<()> {
        let after = played.applied(diagram);
        if played.passed.is_empty() || self.appraiser.rules.en_passant(after, played).next().is_none() {
            self.look_up(after, played.change, self.appraiser.ends_count(played.slot, played.change))?;
        } else {
            for (king, worth) in self.worth.iter_mut().enumerate() {
                let mut position = diagram;
                position[BLACK_KING] = king;
                let open = !diagram.contains(&king) && !played.passed.contains(&king);
                *worth = if open { self.appraiser.worth(position, played)?.0 } else { Value::ILLEGAL.0 };
            }
        }
        played.passed.iter().chain([&played.to]).for_each(|&blocked| self.worth[blocked] = Value::ILLEGAL.0);
        self.best.iter_mut().zip(&self.worth).for_each(|(best, &worth)| *best = worth.max(*best));
        Ok(())
    }

    /// Takes account of Black's king's moves: what each is worth depends only on where it ends.
    #[inline(always)]
    fn try_king_moves(&mut self, diagram: Placement) -> Result<()> {
        let rules = self.appraiser.rules;
        self.look_up(diagram, Change::default(), false)?;
        diagram.iter().filter(|&&square| square != OFF).for_each(|&taken| self.worth[taken] = Value::ILLEGAL.0);
        for prey in rules.side(diagram, Colour::White).filter(|&slot| slot != WHITE_KING) {
            let change = Change { captured: Some(prey), promoted: None };
            let capture = Move { slot: BLACK_KING, to: diagram[prey], passed: &[], change };
            self.worth[capture.to] = self.appraiser.worth(diagram, capture)?.0;
        }
        for Stride { by, stays } in &rules.king_strides {
            let (from, to) = if *by > 0 { (0, by.unsigned_abs()) } else { (by.unsigned_abs(), 0) };
            for ((best, &stays), &worth) in self.best[from..].iter_mut().zip(&stays[from..]).zip(&self.worth[to..]) {
                *best = (worth & stays).max(*best);
            }
        }
        Ok(())
    }

    /// Sets `worth` to that of entering a diagram.
    #[inline(always)]
    fn look_up(&mut self, after: Placement, change: Change, ends_count: bool) -> Result<()> {
        let (values, lanes) = self.appraiser.successors.after(self.turn, change).cell(after)?;
        let entered = |value: u16| entering(Value(value), ends_count).0;
        match lanes {
            None => self.worth.iter_mut().zip(values).for_each(|(worth, &value)| *worth = entered(value)),
            Some(lanes) => {
                self.worth.iter_mut().zip(lanes).for_each(|(worth, &lane)| *worth = values[lane]);
                self.worth.iter_mut().for_each(|worth| *worth = entered(*worth));
            }
        }
        Ok(())
    }
}
