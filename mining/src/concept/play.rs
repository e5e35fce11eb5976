//! Attacks, legal moves and room, built from the graph's operations.

use endlore_solver::Colour;

use super::graph::{ALL_SLOTS, Arithmetic, Combination::*, Graph, Id, SetOp, Slots};

pub(super) fn mask(slots: &[usize]) -> Slots {
    slots.iter().fold(0, |mask, slot| mask | 1 << slot)
}

impl Graph {
    pub fn side(&self, colour: Colour) -> Vec<usize> {
        (0..self.ending.men().len()).filter(|&slot| self.colour(slot) == colour).collect()
    }

    pub fn colour(&self, slot: usize) -> Colour {
        self.ending.men()[slot].colour
    }

    /// The squares that some men stand on.
    pub fn occupied(&mut self, slots: &[usize]) -> Id {
        let squares: Vec<Id> = slots.iter().map(|&slot| self.man(slot)).collect();
        let singles: Vec<Id> = squares.into_iter().map(|square| self.set(SetOp::Single(square))).collect();
        self.union(&singles)
    }

    /// What some men attack, with the `absent` men off the board.
    pub fn attacks(&mut self, slots: &[usize], absent: Slots) -> Id {
        let attacks = |&slot: &usize| {
            let present = if self.ending.man(slot).rides().is_empty() { 0 } else { ALL_SLOTS & !absent & !(1 << slot) };
            self.set(SetOp::Attacks { slot, present })
        };
        let each: Vec<Id> = slots.iter().map(attacks).collect();
        self.union(&each)
    }

    /// Whether a man of a colour attacks the man in a slot.
    pub fn attacked_by(&mut self, slot: usize, colour: Colour) -> Id {
        let others: Vec<usize> = self.side(colour).into_iter().filter(|&other| other != slot).collect();
        let (square, attacks) = (self.man(slot), self.attacks(&others, 1 << slot));
        self.has(square, attacks)
    }

    /// The squares that the other side would attack if a man left its own.
    fn danger(&mut self, slot: usize) -> Id {
        self.attacks(&self.side(!self.colour(slot)), 1 << slot)
    }

    /// The squares that a man could legally move to if its side had the move, en passant aside.
    pub fn moves(&mut self, slot: usize) -> Id {
        let (piece, board) = (self.ending.men()[slot], self.ending.board());
        let (own, enemies) = (self.side(piece.colour), self.side(!piece.colour));
        // Each side's king comes first, and is never captured.
        let barred = self.occupied(&[&own[..], &enemies[..1]].concat());
        let mut targets = self.attacks(&[slot], 0);
        if piece.is_pawn() {
            let (prey, start) = (self.occupied(&enemies), self.occupied(&[slot]));
            let (taken, variant) = (self.combine(Union, barred, prey), self.ending.variant().clone());
            let fourth = |&square: &usize| variant.double_step() && variant.own_rank(piece.colour, square) == 3;
            let fourth_rank = self.fixed((0..board.squares()).filter(fourth));
            let mut step = |from| {
                let ahead = self.set(SetOp::Shift(from, (0, piece.colour.forward())));
                self.combine(Difference, ahead, taken)
            };
            let once = step(start);
            let twice = step(once);
            let parts =
                [self.combine(Intersection, targets, prey), once, self.combine(Intersection, twice, fourth_rank)];
            targets = self.union(&parts);
        }
        targets = self.combine(Difference, targets, barred);
        if piece.is_king() {
            let danger = self.danger(slot);
            return self.combine(Difference, targets, danger);
        }
        for &attacker in &enemies[1..] {
            let shield = self.set(SetOp::Shield { attacker, king: own[0], present: ALL_SLOTS & !(1 << slot) });
            targets = self.combine(Intersection, targets, shield);
        }
        targets
    }

    /// How many legal moves some men have; if `safely`, only to squares that no enemy attacks.
    pub fn mobility(&mut self, slots: &[usize], safely: bool) -> Id {
        let count = |&slot: &usize| {
            let mut moves = self.moves(slot);
            if safely && !self.ending.men()[slot].is_king() {
                let danger = self.danger(slot);
                moves = self.combine(Difference, moves, danger);
            }
            self.count(moves)
        };
        let counts: Vec<Id> = slots.iter().map(count).collect();
        self.fold(Arithmetic::Add, &counts)
    }

    /// Whether a man stands alone between its king and an enemy rider.
    pub fn pinned(&mut self, slot: usize) -> Id {
        let colour = self.colour(slot);
        let (king, mut ways) = (self.man(colour.index()), vec![self.constant(0)]);
        for attacker in self.side(!colour) {
            let [now, without] = [0, 1 << slot].map(|absent| {
                let attacks = self.attacks(&[attacker], absent | 1 << colour.index());
                self.has(king, attacks)
            });
            ways.push(self.arithmetic(Arithmetic::Less, now, without));
        }
        self.fold(Arithmetic::Max, &ways)
    }

    /// How many empty squares a king could walk to, its own included, if no other man moved.
    pub fn room(&mut self, king: usize) -> Id {
        let others: Vec<usize> = (0..self.ending.men().len()).filter(|&slot| slot != king).collect();
        let closed = [self.occupied(&others), self.danger(king)];
        let (board, closed) = (self.fixed(0..self.ending.board().squares()), self.union(&closed));
        let (start, open) = (self.man(king), self.combine(Difference, board, closed));
        let region = self.set(SetOp::Region(start, open));
        self.count(region)
    }
}
