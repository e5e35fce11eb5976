//! The verifier's own forward move generator.

use crate::{BLACK_KING, Colour, Ending, Offset, Piece, Placement, Square, WHITE_KING};

/// The square of a man who is not on the board.
pub(super) const OFF: Square = Square::MAX;

/// How a move changes the men, by their slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Change {
    pub captured: Option<usize>,
    /// The pawn, and the letter that it becomes.
    pub promoted: Option<(usize, char)>,
}

/// A move that may still leave the mover in check.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move<'r> {
    pub slot: usize,
    pub to: Square,
    /// The squares on the way, which have to be empty.
    pub passed: &'r [Square],
    pub change: Change,
}

impl Move<'_> {
    /// The squares after the move.
    #[inline(always)]
    pub fn applied(&self, mut diagram: Placement) -> Placement {
        for (slot, square) in diagram.iter_mut().enumerate() {
            let stays = if Some(slot) == self.change.captured { OFF } else { *square };
            *square = if slot == self.slot { self.to } else { stays };
        }
        diagram
    }
}

/// Squares in a line, nearest first. A leap is a ray of one.
type Ray = Vec<Square>;

/// A king's step in one direction, from every square at once.
pub(super) struct Stride {
    /// What it adds to a square's number.
    pub by: isize,
    /// By square, all ones if it stays on the board.
    pub stays: Vec<u16>,
}

/// How the men of one ending move. A diagram is a square for each slot, or [`OFF`].
pub(super) struct Rules {
    pub ending: Ending,
    /// By slot and square, the lines that a man attacks along.
    rays: Vec<Vec<Vec<Ray>>>,
    /// By colour and square, the line that a pawn advances along.
    advances: [Vec<Ray>; 2],
    /// By square, where a king steps to.
    neighbours: Vec<Vec<Square>>,
    pub king_strides: Vec<Stride>,
}

impl Rules {
    pub fn new(ending: &Ending) -> Rules {
        let (board, variant) = (ending.board(), ending.variant());
        let rays = |(slot, piece): (usize, &Piece)| {
            let (man, forward) = (ending.man(slot), piece.colour.forward());
            let leaps = if piece.is_pawn() { vec![(-1, forward), (1, forward)] } else { man.leaps() };
            let rides = man.rides().into_iter().map(|ride| (ride, usize::MAX));
            let lines: Vec<(Offset, usize)> = leaps.into_iter().map(|leap| (leap, 1)).chain(rides).collect();
            let from = |square| {
                let rays = lines.iter().map(|&(step, range)| board.ray(square, step).take(range).collect::<Ray>());
                rays.filter(|ray| !ray.is_empty()).collect()
            };
            (0..board.squares()).map(from).collect()
        };
        let advances = Colour::BOTH.map(|colour| {
            let range = |square| if variant.double_step() && variant.own_rank(colour, square) == 1 { 2 } else { 1 };
            let from = |square| board.ray(square, (0, colour.forward())).take(range(square)).collect();
            (0..board.squares()).map(from).collect()
        });
        let rays: Vec<Vec<Vec<Ray>>> = ending.men().iter().enumerate().map(rays).collect();
        let neighbours = rays[BLACK_KING].iter().map(|steps| steps.concat()).collect();
        let stride = |step: Offset| Stride {
            by: step.0 + step.1 * board.files() as isize,
            stays: (0..board.squares()).map(|from| board.step(from, step).map_or(0, |_| u16::MAX)).collect(),
        };
        let king_strides = ending.man(BLACK_KING).leaps().into_iter().map(stride).collect();
        Rules { ending: ending.clone(), rays, advances, neighbours, king_strides }
    }

    pub fn piece(&self, slot: usize) -> Piece {
        self.ending.men()[slot]
    }

    /// The slots of one side's men on the board.
    pub fn side(&self, diagram: Placement, colour: Colour) -> impl Iterator<Item = usize> {
        (0..self.rays.len()).filter(move |&slot| diagram[slot] != OFF && self.piece(slot).colour == colour)
    }

    /// Whether the men stand apart, with no pawn on an end rank.
    pub fn is_diagram(&self, diagram: Placement) -> bool {
        let board = self.ending.board();
        (0..self.rays.len()).filter(|&slot| diagram[slot] != OFF).all(|slot| {
            let stranded = self.piece(slot).is_pawn() && [0, board.ranks() - 1].contains(&board.rank(diagram[slot]));
            !stranded && !diagram[..slot].contains(&diagram[slot])
        })
    }

    /// The squares next to one, which a king on it steps to.
    pub fn king_steps(&self, from: Square) -> impl Iterator<Item = Square> {
        self.neighbours[from].iter().copied()
    }

    /// The squares that a man attacks, whoever stands on them, each with the squares on the way.
    pub fn attacks(&self, diagram: Placement, slot: usize) -> impl Iterator<Item = (Square, &[Square])> {
        self.rays[slot][diagram[slot]].iter().flat_map(move |ray| {
            let reach = ray.iter().position(|square| diagram.contains(square)).map_or(ray.len(), |man| man + 1);
            (0..reach).map(move |step| (ray[step], &ray[..step]))
        })
    }

    /// Whether a side's king is attacked.
    pub fn in_check(&self, diagram: Placement, colour: Colour) -> bool {
        let king = diagram[if colour == Colour::White { WHITE_KING } else { BLACK_KING }];
        self.side(diagram, !colour).any(|slot| self.attacks(diagram, slot).any(|(square, _)| square == king))
    }

    /// A side's moves, other than en passant.
    pub fn moves(&self, diagram: Placement, colour: Colour) -> Vec<Move<'_>> {
        let mut moves = Vec::new();
        self.list_moves(diagram, colour, &mut moves);
        moves
    }

    /// The same, in place of what a list holds.
    pub fn list_moves<'r>(&'r self, diagram: Placement, colour: Colour, moves: &mut Vec<Move<'r>>) {
        let variant = self.ending.variant();
        moves.clear();
        for slot in self.side(diagram, colour) {
            let pawn = self.piece(slot).is_pawn();
            let mut arrive = |to, passed, captured| {
                let with = |promoted| Move { slot, to, passed, change: Change { captured, promoted } };
                if pawn && variant.own_rank(!colour, to) == 0 {
                    moves.extend(variant.promotions().iter().map(|&letter| with(Some((slot, letter)))));
                } else {
                    moves.push(with(None));
                }
            };
            for ray in &self.rays[slot][diagram[slot]] {
                for (step, &to) in ray.iter().enumerate() {
                    let standing = diagram.iter().position(|&square| square == to);
                    let prey = |man| self.piece(man).colour != colour && !self.piece(man).is_king();
                    if standing.map_or(!pawn, prey) {
                        arrive(to, &ray[..step], standing);
                    }
                    if standing.is_some() {
                        break;
                    }
                }
            }
            if pawn {
                let ray = &self.advances[colour.index()][diagram[slot]];
                for step in (0..ray.len()).take_while(|&step| !diagram.contains(&ray[step])) {
                    arrive(ray[step], &ray[..step], None);
                }
            }
        }
    }

    /// The en passant captures that answer a move, given the diagram after it.
    pub fn en_passant(&self, after: Placement, played: Move) -> impl Iterator<Item = Move<'_>> {
        let (stepped, piece) = (played.slot, self.piece(played.slot));
        let passed = played.passed.first().copied().filter(|_| piece.is_pawn());
        passed.into_iter().flat_map(move |to| {
            let takes = move |&slot: &usize| {
                self.piece(slot).is_pawn() && self.attacks(after, slot).any(|(square, _)| square == to)
            };
            let change = Change { captured: Some(stepped), promoted: None };
            self.side(after, !piece.colour).filter(takes).map(move |slot| Move { slot, to, passed: &[], change })
        })
    }
}
