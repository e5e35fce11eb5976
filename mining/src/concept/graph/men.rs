//! Attacks, legal moves and room, built from the graph's operations.

use endlore_solver::Colour;

use super::{
    builder::Graph,
    geometry::Distance,
    ops::{ALL_SLOTS, Arithmetic, Combination::*, Id, SetOp, Slots},
};

pub(crate) fn mask(slots: &[usize]) -> Slots {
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
        let square = self.man(slot);
        let attacks = self.attacks(&others, 1 << slot);
        self.has(square, attacks)
    }

    /// The squares that the other side would attack if a man left its own.
    fn danger(&mut self, slot: usize) -> Id {
        self.attacks(&self.side(!self.colour(slot)), 1 << slot)
    }

    /// The squares that a man could legally move to if its side had the move, en passant aside.
    pub fn moves(&mut self, slot: usize) -> Id {
        let piece = self.ending.men()[slot];
        let friends = self.side(piece.colour);
        let enemies = self.side(!piece.colour);
        // Each side's king comes first, and is never captured.
        let barred = self.occupied(&[&friends[..], &enemies[..1]].concat());
        let mut targets = self.attacks(&[slot], 0);
        if piece.is_pawn() {
            targets = self.pawn_targets(slot, targets, barred);
        }
        targets = self.combine(Difference, targets, barred);
        if piece.is_king() {
            let danger = self.danger(slot);
            return self.combine(Difference, targets, danger);
        }
        for &attacker in &enemies[1..] {
            let shield = self.set(SetOp::Shield { attacker, king: friends[0], present: ALL_SLOTS & !(1 << slot) });
            targets = self.combine(Intersection, targets, shield);
        }
        targets
    }

    /// A pawn's captures among its attacks, and its steps ahead.
    fn pawn_targets(&mut self, slot: usize, attacks: Id, barred: Id) -> Id {
        let colour = self.colour(slot);
        let variant = self.ending.variant().clone();
        let prey = self.occupied(&self.side(!colour));
        let start = self.occupied(&[slot]);
        let taken = self.combine(Union, barred, prey);
        let ends_double_step = |&square: &usize| variant.double_step() && variant.own_rank(colour, square) == 3;
        let fourth_rank = self.fixed((0..variant.board().squares()).filter(ends_double_step));
        let mut step = |from| {
            let ahead = self.set(SetOp::Shift(from, (0, colour.forward())));
            self.combine(Difference, ahead, taken)
        };
        let single_step = step(start);
        let two_ahead = step(single_step);
        let captures = self.combine(Intersection, attacks, prey);
        let double_step = self.combine(Intersection, two_ahead, fourth_rank);
        self.union(&[captures, single_step, double_step])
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
        let square = self.man(target);
        let mut ways = vec![self.constant(0)];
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
        let enemies = self.occupied(&self.side(!self.colour(slot)));
        let attacks = self.attacks(&[slot], 0);
        let victims = self.combine(Intersection, attacks, enemies);
        let one = self.constant(1);
        let count = self.count(victims);
        self.arithmetic(Arithmetic::Less, one, count)
    }

    /// Whether a man stands alone behind its king on the line of an enemy rider.
    pub fn skewered(&mut self, slot: usize) -> Id {
        self.screens(self.colour(slot).index(), slot)
    }

    /// Whether the enemy king is no further from a pawn's promotion square than the pawn is, in moves.
    pub fn in_square(&mut self, slot: usize) -> Id {
        let colour = self.colour(slot);
        let variant = self.ending.variant().clone();
        let pawn = self.man(slot);
        let king = self.man((!colour).index());
        let twice = |square| usize::from(variant.double_step() && variant.own_rank(colour, square) == 1);
        let steps = self.map(pawn, |square| variant.own_rank(!colour, square) - twice(square));
        let goal = self.end_of_file(slot, colour);
        let distance = self.distance(Distance::King, king, goal);
        let tempo = self.has_move(!colour);
        let time = self.arithmetic(Arithmetic::Add, steps, tempo);
        let late = self.arithmetic(Arithmetic::Less, time, distance);
        self.not(late)
    }

    /// The square of a man's file on which a pawn of some colour would queen.
    pub fn end_of_file(&mut self, slot: usize, colour: Colour) -> Id {
        let board = self.ending.board();
        let last = if colour == Colour::White { board.ranks() - 1 } else { 0 };
        let man = self.man(slot);
        self.map(man, |square| board.at(board.file(square), last))
    }

    /// The squares from a man to that one, without his own.
    pub fn rest_of_file(&mut self, slot: usize, colour: Colour) -> Id {
        let man = self.man(slot);
        let end = self.end_of_file(slot, colour);
        let parts = [SetOp::Between(man, end), SetOp::Single(end)].map(|op| self.set(op));
        let whole = self.union(&parts);
        let own = self.set(SetOp::Single(man));
        self.combine(Difference, whole, own)
    }

    /// Whether no enemy pawn is ahead of a man, on his file or the next.
    pub fn passed(&mut self, slot: usize) -> Id {
        let colour = self.colour(slot);
        let variant = self.ending.variant().clone();
        let man = self.man(slot);
        let progress = self.map(man, |square| variant.own_rank(colour, square));
        let mut is_free = vec![self.constant(1)];
        for enemy in self.side(!colour) {
            if self.ending.men()[enemy].is_pawn() {
                let enemy = self.man(enemy);
                let barrier = self.map(enemy, |square| variant.own_rank(colour, square));
                let [files, _] = self.differences(man, enemy);
                let two = self.constant(2);
                let tests = [(progress, barrier), (files, two)].map(|(a, b)| self.arithmetic(Arithmetic::Less, a, b));
                let is_barred = self.fold(Arithmetic::Min, &tests);
                is_free.push(self.not(is_barred));
            }
        }
        self.fold(Arithmetic::Min, &is_free)
    }

    /// A man's worth in pawns, from its directions: 3/8 for a leap, 3/4 for a ride, 5/4 for one along a rank or file,
    /// and one more for twelve directions or for riding in eight.
    pub fn worth(&self, slot: usize) -> i32 {
        let piece = self.ending.men()[slot];
        let man = self.ending.man(slot);
        let leaps = man.leaps().len();
        let rides = man.rides();
        let eighths = 3 * leaps + rides.iter().map(|ride| if ride.0 * ride.1 == 0 { 10 } else { 6 }).sum::<usize>();
        let bonus = rides.len() >= 8 || leaps + rides.len() >= 12;
        if piece.is_king() { 0 } else { (eighths as i32 / 8 + i32::from(bonus)).max(1) }
    }

    /// How many empty squares a king could walk to, its own included, if no other man moved.
    pub fn room(&mut self, king: usize) -> Id {
        let others: Vec<usize> = (0..self.ending.men().len()).filter(|&slot| slot != king).collect();
        let closed = [self.occupied(&others), self.danger(king)];
        let board = self.fixed(0..self.ending.board().squares());
        let closed = self.union(&closed);
        let start = self.man(king);
        let open = self.combine(Difference, board, closed);
        let region = self.set(SetOp::Region(start, open));
        self.count(region)
    }
}
