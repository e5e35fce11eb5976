//! Attacks, legal moves and room, built from the graph's operations.

use endlore_solver::Colour;

use super::{
    geometry::Distance,
    graph::{ALL_SLOTS, Arithmetic, Combination::*, Graph, Id, SetOp, Slots},
};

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
        self.screens(slot, self.colour(slot).index())
    }

    /// Whether one man alone keeps an enemy rider from another of its side.
    fn screens(&mut self, screen: usize, target: usize) -> Id {
        let (square, mut ways) = (self.man(target), vec![self.constant(0)]);
        for attacker in self.side(!self.colour(screen)) {
            let [now, without] = [0, 1 << screen].map(|absent| {
                let attacks = self.attacks(&[attacker], absent | 1 << target);
                self.has(square, attacks)
            });
            ways.push(self.arithmetic(Arithmetic::Less, now, without));
        }
        self.fold(Arithmetic::Max, &ways)
    }

    pub fn attacks_from(&mut self, slot: usize, from: Id) -> Id {
        let rides = !self.ending.man(slot).rides().is_empty();
        let others: Vec<usize> = (0..self.ending.men().len()).filter(|&other| rides && other != slot).collect();
        let occupied = self.occupied(&others);
        self.set(SetOp::AttacksFrom(slot, from, occupied))
    }

    pub fn forks(&mut self, slot: usize) -> Id {
        let (enemies, attacks) = (self.occupied(&self.side(!self.colour(slot))), self.attacks(&[slot], 0));
        let (victims, one) = (self.combine(Intersection, attacks, enemies), self.constant(1));
        let count = self.count(victims);
        self.arithmetic(Arithmetic::Less, one, count)
    }

    /// Whether a man stands alone behind its king on the line of an enemy rider.
    pub fn skewered(&mut self, slot: usize) -> Id {
        self.screens(self.colour(slot).index(), slot)
    }

    /// Whether the enemy king is no further from a pawn's promotion square than the pawn is, in moves.
    pub fn in_square(&mut self, slot: usize) -> Id {
        let (colour, variant) = (self.colour(slot), self.ending.variant().clone());
        let (board, pawn, king) = (variant.board(), self.man(slot), self.man((!colour).index()));
        let last = if colour == Colour::White { board.ranks() - 1 } else { 0 };
        let twice = |square| usize::from(variant.double_step() && variant.own_rank(colour, square) == 1);
        let steps = self.map(pawn, |square| variant.own_rank(!colour, square) - twice(square));
        let goal = self.map(pawn, |square| board.at(board.file(square), last));
        let (distance, tempo) = (self.distance(Distance::King, king, goal), self.has_move(!colour));
        let time = self.arithmetic(Arithmetic::Add, steps, tempo);
        let late = self.arithmetic(Arithmetic::Less, time, distance);
        self.not(late)
    }

    /// A man's worth in pawns, from its directions: 3/8 for a leap, 3/4 for a ride, 5/4 for one along a rank or file,
    /// and one more for twelve directions or for riding in eight.
    pub fn worth(&self, slot: usize) -> i32 {
        let (piece, man) = (self.ending.men()[slot], self.ending.man(slot));
        let (leaps, rides) = (man.leaps().len(), man.rides());
        let eighths = 3 * leaps + rides.iter().map(|ride| if ride.0 * ride.1 == 0 { 10 } else { 6 }).sum::<usize>();
        let bonus = rides.len() >= 8 || leaps + rides.len() >= 12;
        if piece.is_king() { 0 } else { (eighths as i32 / 8 + i32::from(bonus)).max(1) }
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
