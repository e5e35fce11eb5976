//! A man's moves from every square, worked out once for the bit-parallel code.

use super::{Piece, Variant};
use crate::{Bits, Offset, Square};

/// The squares that a rider covers in one direction, from each square.
#[derive(Debug)]
struct Beam {
    ascends: bool,
    squares: Vec<u64>,
}

/// Where one man can go, and what it attacks, on one board.
#[derive(Debug)]
pub struct Reach {
    words: usize,
    pub(crate) leap_offsets: Vec<Offset>,
    pub(crate) ride_offsets: Vec<Offset>,
    /// For each square, the squares reached in one leap.
    pub(crate) leaps: Vec<Vec<Square>>,
    /// For each square, the paths that a man can block, nearest square first. A pawn's stop short of promotion.
    pub(crate) paths: Vec<Vec<Vec<Square>>>,
    /// Every whole line that it rides along, listed against the direction of travel.
    pub(crate) lines: Vec<Vec<Square>>,
    /// For each square, those from which it arrives there without converting, on an empty board.
    pub(crate) origins: Vec<Vec<Square>>,
    leap_attacks: Vec<u64>,
    all_attacks: Vec<u64>,
    beams: Vec<Beam>,
}

impl Reach {
    /// The reach of a man that the variant knows.
    pub fn new(variant: &Variant, piece: Piece) -> Reach {
        let board = variant.board();
        let (squares, words) = (0..board.squares(), board.words());
        let man = variant.man(piece.letter).expect("a known man");
        let (leap_offsets, ride_offsets) = (man.leaps(), man.rides());
        let forward = piece.colour.forward();
        let table = |targets: &dyn Fn(Square) -> Vec<Square>| {
            let mut bits = vec![0; board.squares() * words];
            for from in squares.clone() {
                targets(from).into_iter().for_each(|to| bits[from * words + to / 64] |= 1 << (to % 64));
            }
            bits
        };
        let targets = |from, leaps: &[Offset]| leaps.iter().filter_map(|&leap| board.step(from, leap)).collect();
        let leaps: Vec<Vec<Square>> = squares.clone().map(|from| targets(from, &leap_offsets)).collect();
        let paths_from = |from| {
            let mut paths: Vec<Vec<Square>> =
                ride_offsets.iter().map(|&ride| board.ray(from, ride).collect()).collect();
            if piece.is_pawn() && variant.holds_pawn(from) {
                let twice = variant.double_step() && variant.own_rank(piece.colour, from) == 1;
                let ahead = board.ray(from, (0, forward)).take(1 + usize::from(twice));
                paths.push(ahead.filter(|&to| variant.holds_pawn(to)).collect());
            }
            paths.retain(|path| !path.is_empty());
            paths
        };
        let paths: Vec<Vec<Vec<Square>>> = squares.clone().map(paths_from).collect();
        let mut lines = Vec::new();
        for &(across, up) in &ride_offsets {
            let ends = squares.clone().filter(|&end| board.step(end, (across, up)).is_none());
            lines.extend(ends.map(|end| [end].into_iter().chain(board.ray(end, (-across, -up))).collect::<Vec<_>>()));
        }
        lines.retain(|line| line.len() > 1);
        let mut origins = vec![Vec::new(); board.squares()];
        for from in squares.clone() {
            leaps[from].iter().chain(paths[from].iter().flatten()).for_each(|&to| origins[to].push(from));
        }
        let captures = if piece.is_pawn() { vec![(-1, forward), (1, forward)] } else { leap_offsets.clone() };
        let leap_attacks = table(&|from| targets(from, &captures));
        let beam = |&ride: &Offset| Beam {
            ascends: (ride.1, ride.0) > (0, 0),
            squares: table(&|from| board.ray(from, ride).collect()),
        };
        let beams: Vec<Beam> = ride_offsets.iter().map(beam).collect();
        let all_attacks = (0..leap_attacks.len())
            .map(|word| beams.iter().fold(leap_attacks[word], |all, beam| all | beam.squares[word]))
            .collect();
        Reach { words, leap_offsets, ride_offsets, leaps, paths, lines, origins, leap_attacks, all_attacks, beams }
    }

    /// The squares attacked on an empty board.
    #[inline(always)]
    pub fn span<const N: usize>(&self, from: Square) -> Bits<N> {
        Bits::load(&self.all_attacks, self.words, from)
    }

    /// The squares attacked, up to and including the first occupied one on each line.
    #[inline(always)]
    pub fn attacks<const N: usize>(&self, from: Square, occupied: Bits<N>) -> Bits<N> {
        let span = self.span(from);
        if self.beams.is_empty() || !(span & occupied).any() {
            return span;
        }
        let mut attacks = Bits::load(&self.leap_attacks, self.words, from);
        for beam in &self.beams {
            let mut line = Bits::load(&beam.squares, self.words, from);
            let blockers = line & occupied;
            if let Some(blocker) = if beam.ascends { blockers.first() } else { blockers.last() } {
                line -= Bits::load(&beam.squares, self.words, blocker);
            }
            attacks |= line;
        }
        attacks
    }

    /// If the man attacks `to`, the squares on which one more man would block it.
    #[inline(always)]
    pub fn blockable<const N: usize>(&self, from: Square, to: Square, occupied: Bits<N>) -> Option<Bits<N>> {
        let has = |table: &[u64]| table[from * self.words + to / 64] >> (to % 64) & 1 != 0;
        if !has(&self.all_attacks) {
            return None;
        } else if has(&self.leap_attacks) {
            return Some(Bits::EMPTY);
        }
        let mut common: Option<Bits<N>> = None;
        for beam in self.beams.iter().filter(|beam| has(&beam.squares)) {
            let line = |square| Bits::<N>::load(&beam.squares, self.words, square);
            let between = line(from) - line(to) - Bits::one(to);
            if !(between & occupied).any() {
                common = Some(common.map_or(between, |common| common & between));
            }
        }
        common
    }
}
