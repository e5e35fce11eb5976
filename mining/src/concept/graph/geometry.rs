//! Distances and other notions of the empty board, built from the graph's operations.

use std::collections::VecDeque;

use endlore_solver::{BLACK_KING, Board, Square, WHITE_KING};

use super::{
    builder::Graph,
    ops::{Arithmetic::*, Id, Op},
};

/// Stands for the knight's moves between squares that no knight joins, as on the 3x3 board.
const UNREACHABLE: i16 = 99;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Distance {
    King,
    Taxi,
    Knight,
}

pub(crate) fn corners(board: Board) -> [Square; 4] {
    [0, board.files() - 1, board.squares() - board.files(), board.squares() - 1]
}

/// The files and the ranks between a square and the nearer edges.
pub(crate) fn margins(board: Board, square: Square) -> (usize, usize) {
    let file = board.file(square);
    let rank = board.rank(square);
    (file.min(board.files() - 1 - file), rank.min(board.ranks() - 1 - rank))
}

pub(crate) fn is_light(board: Board, square: Square) -> bool {
    (board.file(square) + board.rank(square)) % 2 == 1
}

fn knight_table(board: Board) -> Vec<i16> {
    let mut table = vec![UNREACHABLE; board.squares() * board.squares()];
    for (from, moves) in table.chunks_exact_mut(board.squares()).enumerate() {
        moves[from] = 0;
        let mut queue = VecDeque::from([from]);
        while let Some(square) = queue.pop_front() {
            for leap in [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)] {
                if let Some(next) = board.step(square, leap).filter(|&next| moves[next] == UNREACHABLE) {
                    moves[next] = moves[square] + 1;
                    queue.push_back(next);
                }
            }
        }
    }
    table
}

impl Graph {
    /// A square's file and rank, from 0.
    pub fn coordinates(&mut self, square: Id) -> [Id; 2] {
        let board = self.ending.board();
        [self.map(square, |square| board.file(square)), self.map(square, |square| board.rank(square))]
    }

    /// How many files, and how many ranks, two squares are apart.
    pub fn differences(&mut self, a: Id, b: Id) -> [Id; 2] {
        // Taken in one order, so that both ways round share their nodes.
        let first = self.coordinates(a.min(b));
        let second = self.coordinates(a.max(b));
        [0, 1].map(|axis| {
            let difference = self.arithmetic(Subtract, first[axis], second[axis]);
            self.abs(difference)
        })
    }

    fn knight_table(&mut self) -> std::sync::Arc<[i16]> {
        let board = self.ending.board();
        self.knight_moves.get_or_insert_with(|| knight_table(board).into()).clone()
    }

    pub fn distance(&mut self, kind: Distance, a: Id, b: Id) -> Id {
        if let Some(target) = self.as_constant(b) {
            return self.distance_to(kind, a, &[target as Square]);
        } else if kind == Distance::Knight {
            let most = self.knight_table().iter().copied().max().unwrap_or(0);
            return self.add(Op::KnightMoves(a, b), (0, most.into()));
        }
        let differences = self.differences(a, b);
        self.fold(if kind == Distance::King { Max } else { Add }, &differences)
    }

    /// The distance to the nearest of some fixed squares.
    pub fn distance_to(&mut self, kind: Distance, from: Id, targets: &[Square]) -> Id {
        let board = self.ending.board();
        let knight = (kind == Distance::Knight).then(|| self.knight_table());
        let between = |a: Square, b: Square| {
            let files = board.file(a).abs_diff(board.file(b));
            let ranks = board.rank(a).abs_diff(board.rank(b));
            match &knight {
                Some(table) => table[a * board.squares() + b] as usize,
                None if kind == Distance::King => files.max(ranks),
                None => files + ranks,
            }
        };
        self.map(from, |from| targets.iter().map(|&to| between(from, to)).min().unwrap_or(UNREACHABLE as usize))
    }

    /// A square's image under the symmetry that gives the least (anchor, White's king, Black's king, the square).
    pub fn view(&mut self, anchor: Id, square: Id) -> Id {
        let board = self.ending.board();
        let group = self.ending.group();
        let last = self.constant(board.squares() as i32 - 1);
        let mut running = vec![self.constant(1); group.len()];
        let mut least = last;
        for key in [anchor, self.man(WHITE_KING), self.man(BLACK_KING), square] {
            let images: Vec<Id> =
                group.iter().map(|symmetry| self.map(key, |square| symmetry.apply(board, square))).collect();
            let gated: Vec<Id> =
                images.iter().zip(&running).map(|(&image, &gate)| self.choose(gate, image, last)).collect();
            least = self.fold(Min, &gated);
            for (gate, image) in running.iter_mut().zip(images) {
                let tied = self.arithmetic(Equal, image, least);
                *gate = self.arithmetic(Min, *gate, tied);
            }
        }
        least
    }

    pub fn light(&mut self, square: Id) -> Id {
        let board = self.ending.board();
        self.map(square, |square| is_light(board, square).into())
    }

    /// Files plus ranks from a square to the nearest corner of another square's colour, or of any
    /// colour if the board has no such corner.
    pub fn own_corner(&mut self, from: Id, coloured: Id) -> Id {
        let board = self.ending.board();
        let [dark, light] = [false, true].map(|light| {
            let matching: Vec<Square> =
                corners(board).into_iter().filter(|&corner| is_light(board, corner) == light).collect();
            self.distance_to(Distance::Taxi, from, &if matching.is_empty() { corners(board).into() } else { matching })
        });
        let is_light = self.light(coloured);
        self.choose(is_light, light, dark)
    }

    pub fn in_line(&mut self, a: Id, b: Id) -> Id {
        let [files, ranks] = self.differences(a, b);
        let ways = [self.equals(files, 0), self.equals(ranks, 0), self.arithmetic(Equal, files, ranks)];
        self.fold(Max, &ways)
    }

    /// Whether one square's file or rank lies strictly between those of two others.
    pub fn divides(&mut self, middle: Id, a: Id, b: Id) -> Id {
        let [middle, a, b] = [middle, a, b].map(|square| self.coordinates(square));
        let ways = [0, 1].map(|axis| {
            let least = self.arithmetic(Min, a[axis], b[axis]);
            let most = self.arithmetic(Max, a[axis], b[axis]);
            let sides = [self.arithmetic(Less, least, middle[axis]), self.arithmetic(Less, middle[axis], most)];
            self.fold(Min, &sides)
        });
        self.fold(Max, &ways)
    }

    /// The area that one square's file and rank cut off around another. A line that they share cuts nothing off.
    pub fn quadrant(&mut self, cutter: Id, inside: Id) -> Id {
        let board = self.ending.board();
        let cutter = self.coordinates(cutter);
        let inside = self.coordinates(inside);
        let sides = [(0, board.files()), (1, board.ranks())].map(|(axis, length)| {
            let whole = self.constant(length as i32);
            let last = self.constant(length as i32 - 1);
            let below = self.arithmetic(Less, inside[axis], cutter[axis]);
            let beyond = self.arithmetic(Subtract, last, cutter[axis]);
            let shared = self.arithmetic(Equal, inside[axis], cutter[axis]);
            let side = self.choose(below, cutter[axis], beyond);
            self.choose(shared, whole, side)
        });
        self.fold(Multiply, &sides)
    }
}
