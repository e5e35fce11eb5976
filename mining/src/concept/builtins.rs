//! The built-ins: general notions that mention no ending.

use endlore_solver::{BLACK_KING, Board, Colour, Square, WHITE_KING};

use super::{
    compile::{Compiler, Placed, Term},
    geometry::{Distance, corners, is_light, margins},
    graph::{Arithmetic::*, Graph, Id, Input, Op, SetOp},
    play::mask,
    program::closure,
};
use crate::Result;

/// The most moves that `safe` may look ahead.
const LONGEST_GUARD: i32 = 100;
const DEEPEST: i32 = endlore_solver::Value::MAX_PLIES as i32 / 2;

/// A name that every ending has.
pub struct Builtin {
    /// How it is written. A parameter in square brackets may be left out.
    pub signature: &'static str,
    /// What it stands for.
    pub meaning: &'static str,
    build: fn(&mut Compiler, &[Placed]) -> Result<Term>,
}

impl Builtin {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub(super) fn apply(&self, compiler: &mut Compiler, arguments: &[Placed], at: usize) -> Result<Term> {
        let listed = self.signature.matches(['(', ',']).count();
        let most = if self.signature.contains("...") { usize::MAX } else { listed };
        if !(listed - self.signature.matches('[').count()..=most).contains(&arguments.len()) {
            return Err(compiler.error(at, format!("`{}` is written `{}`", self.name(), self.signature)));
        }
        (self.build)(compiler, arguments)
    }
}

const fn builtin(
    signature: &'static str,
    meaning: &'static str,
    build: fn(&mut Compiler, &[Placed]) -> Result<Term>,
) -> Builtin {
    Builtin { signature, meaning, build }
}

/// Every built-in. Where one takes a square and is given several men, it takes the least value, or
/// holds if it holds for any.
pub static BUILTINS: &[Builtin] = &[
    builtin("true", "always holds", |c, _| Ok(Term::Condition(c.graph.constant(1)))),
    builtin("false", "never holds", |c, _| Ok(Term::Condition(c.graph.constant(0)))),
    builtin("min(a, b, [...])", "the least of some numbers", |c, numbers| fold(c, Min, numbers)),
    builtin("max(a, b, [...])", "the greatest of some numbers", |c, numbers| fold(c, Max, numbers)),
    builtin("abs(a)", "a number without its sign", |c, a| Ok(Term::Number(c.graph.abs(c.number(&a[0])?)))),
    builtin("count(squares)", "the number of squares in a set", |c, a| {
        let set = c.squares(&a[0])?;
        Ok(Term::Number(c.graph.count(set)))
    }),
    builtin("symmetries", "the board's reflections and rotations that keep the rules", |_, _| Ok(Term::Symmetries)),
    builtin("board", "every square", |c, _| squares_where(c, |_, _| true)),
    builtin("corners", "the four corners", |c, _| squares_where(c, |board, square| corners(board).contains(&square))),
    builtin("edges", "the squares on an edge", |c, _| squares_where(c, |board, square| edge(board, square) == 0)),
    builtin("light", "the light squares; a1 is dark", |c, _| {
        c.oriented = true;
        squares_where(c, is_light)
    }),
    builtin("file(square)", "the file, from 1", |c, a| {
        c.oriented = true;
        least(c, a, |board, square| board.file(square) + 1)
    }),
    builtin("rank(square)", "the rank, from 1", |c, a| {
        c.oriented |= !c.graph.ending.has_pawns();
        least(c, a, |board, square| board.rank(square) + 1)
    }),
    builtin("edge(square)", "king's moves to the nearest edge", |c, a| least(c, a, edge)),
    builtin("corner(square)", "files plus ranks to the nearest corner", |c, a| {
        least(c, a, |board, square| margins(board, square).0 + margins(board, square).1)
    }),
    builtin(
        "own_corner(square, man)",
        "files plus ranks to the nearest corner of the man's square's colour",
        |c, a| pairs(c, a, Graph::own_corner).map(|all| Term::Number(c.graph.fold(Min, &all))),
    ),
    builtin("distance(square, squares)", "king's moves to the nearest, on an empty board", |c, a| {
        distance(c, a, Distance::King)
    }),
    builtin("taxi(square, squares)", "files plus ranks to the nearest", |c, a| distance(c, a, Distance::Taxi)),
    builtin("knight_moves(square, squares)", "knight's moves to the nearest, on an empty board", |c, a| {
        distance(c, a, Distance::Knight)
    }),
    builtin("offset(a, b)", "files or ranks apart, whichever is less: 0 on one rank or file", |c, a| {
        let offset = |graph: &mut Graph, a, b| {
            let differences = graph.differences(a, b);
            graph.fold(Min, &differences)
        };
        pairs(c, a, offset).map(|all| Term::Number(c.graph.fold(Min, &all)))
    }),
    builtin("files_apart(a, b)", "files from one to the other", |c, a| apart(c, a, 0)),
    builtin("ranks_apart(a, b)", "ranks from one to the other", |c, a| apart(c, a, 1)),
    builtin("in_line(a, b)", "on one rank, file or diagonal", |c, a| {
        pairs(c, a, Graph::in_line).map(|all| Term::Condition(c.graph.fold(Max, &all)))
    }),
    builtin("same_colour(a, [...])", "all stand on squares of one colour", |c, a| {
        let squares = a.iter().map(|part| c.each_square(part)).collect::<Result<Vec<_>>>()?.concat();
        let colours: Vec<Id> = squares.into_iter().map(|square| c.graph.light(square)).collect();
        let (least, most) = (c.graph.fold(Min, &colours), c.graph.fold(Max, &colours));
        Ok(Term::Condition(c.graph.arithmetic(Equal, least, most)))
    }),
    builtin("between(a, b)", "the squares strictly between two on a rank, file or diagonal", |c, a| {
        let ends = (c.square(&a[0])?, c.square(&a[1])?);
        Ok(Term::Squares(c.graph.set(SetOp::Between(ends.0, ends.1))))
    }),
    builtin("shift(squares, files, ranks)", "a set moved right and up by fixed amounts", |c, a| {
        c.oriented = true;
        let (set, by) = (c.squares(&a[0])?, (fixed(c, &a[1])? as isize, fixed(c, &a[2])? as isize));
        Ok(Term::Squares(c.graph.set(SetOp::Shift(set, by))))
    }),
    builtin(
        "view(man, square)",
        "a square, with the board turned to bring a man, and then the kings, nearest a1",
        |c, a| {
            let (anchor, square) = (c.square(&a[0])?, c.square(&a[1])?);
            Ok(Term::Square(c.graph.view(anchor, square)))
        },
    ),
    builtin("region(square, squares)", "the part of a set that king's steps from a square reach within it", |c, a| {
        let (start, open) = (c.square(&a[0])?, c.squares(&a[1])?);
        Ok(Term::Squares(c.graph.set(SetOp::Region(start, open))))
    }),
    builtin(
        "quadrant(a, b)",
        "the area that a's file and rank cut off around b; a shared line cuts nothing",
        |c, a| pairs(c, a, Graph::quadrant).map(|all| Term::Number(c.graph.fold(Min, &all))),
    ),
    builtin("divides(square)", "its file or rank lies strictly between the kings'", |c, a| {
        let kings = [WHITE_KING, BLACK_KING].map(|slot| c.graph.man(slot));
        let each: Vec<Id> =
            c.each_square(&a[0])?.into_iter().map(|middle| c.graph.divides(middle, kings[0], kings[1])).collect();
        Ok(Term::Condition(c.graph.fold(Max, &each)))
    }),
    builtin("opposition", "the kings face each other across one square", |c, _| {
        let kings = [WHITE_KING, BLACK_KING].map(|slot| c.graph.man(slot));
        let distances = [Distance::King, Distance::Taxi].map(|kind| c.graph.distance(kind, kings[0], kings[1]));
        let both = distances.map(|distance| c.graph.equals(distance, 2));
        Ok(Term::Condition(c.graph.fold(Min, &both)))
    }),
    builtin(
        "attacks(men, [through])",
        "the squares that men attack or defend, seeing through any others named",
        |c, a| {
            let through = a.get(1).map(|men| c.men(men)).transpose()?.unwrap_or_default();
            Ok(Term::Squares(c.graph.attacks(&c.men(&a[0])?, mask(&through))))
        },
    ),
    builtin("attacks_from(man, square)", "the squares that a man would attack if he stood on a square", |c, a| {
        let (&[slot], from) = (&c.men(&a[0])?[..], c.square(&a[1])?) else { return Err(c.mismatch(&a[0], "one man")) };
        Ok(Term::Squares(c.graph.attacks_from(slot, from)))
    }),
    builtin("attacked(men)", "an enemy man attacks it", |c, a| {
        any_man(c, a, |graph, slot| graph.attacked_by(slot, !graph.colour(slot)))
    }),
    builtin("defended(men)", "a man of its own side defends it", |c, a| {
        any_man(c, a, |graph, slot| graph.attacked_by(slot, graph.colour(slot)))
    }),
    builtin("pinned(men)", "it alone shields its king from an enemy rider", |c, a| any_man(c, a, Graph::pinned)),
    builtin("forks(men)", "it attacks two or more enemy men", |c, a| any_man(c, a, Graph::forks)),
    builtin("skewered(men)", "an enemy rider attacks its king, and would attack it if the king left", |c, a| {
        any_man(c, a, Graph::skewered)
    }),
    builtin("check", "the side to move is in check", |c, _| {
        let each = Colour::BOTH.map(|side| c.graph.attacked_by(side.index(), !side));
        Ok(Term::Condition(c.graph.fold(Max, &each)))
    }),
    builtin("moves(men)", "the squares that men could legally move to if it were their turn", |c, a| {
        let each: Vec<Id> = c.men(&a[0])?.into_iter().map(|slot| c.graph.moves(slot)).collect();
        Ok(Term::Squares(c.graph.union(&each)))
    }),
    builtin("mobility(men)", "the number of such moves; a promotion counts once, and en passant not at all", |c, a| {
        Ok(Term::Number(c.graph.mobility(&c.men(&a[0])?, false)))
    }),
    builtin("safe_mobility(men)", "the number of such moves to squares that no enemy attacks", |c, a| {
        Ok(Term::Number(c.graph.mobility(&c.men(&a[0])?, true)))
    }),
    builtin("room(king)", "the empty, unattacked squares that a king could walk to if no other man moved", |c, a| {
        match c.men(&a[0])?[..] {
            [king @ (WHITE_KING | BLACK_KING)] => Ok(Term::Number(c.graph.room(king))),
            _ => Err(c.error(a[0].1, "expected a king: K or k")),
        }
    }),
    builtin("steps(men)", "the ranks that it has to go to its last rank", |c, a| {
        let (variant, mut each) = (c.graph.ending.variant().clone(), vec![]);
        for slot in c.men(&a[0])? {
            c.oriented |= !c.graph.ending.has_pawns();
            let (colour, square) = (c.graph.colour(slot), c.graph.man(slot));
            each.push(c.graph.map(square, |square| variant.own_rank(!colour, square)));
        }
        Ok(Term::Number(c.graph.fold(Min, &each)))
    }),
    builtin("in_square(pawns)", "the enemy king is in its square, counting the move and a double step", |c, a| {
        c.oriented |= !c.graph.ending.has_pawns();
        any_man(c, a, Graph::in_square)
    }),
    builtin(
        "material(men)",
        "in pawns: 3 for a knight or bishop, 5 a rook, 9 a queen, and others by their moves",
        |c, a| {
            let worth = c.men(&a[0])?.into_iter().map(|slot| c.graph.worth(slot)).sum();
            Ok(Term::Number(c.graph.constant(worth)))
        },
    ),
    builtin("white_to_move", "White has the move", |c, _| Ok(Term::Condition(c.graph.has_move(Colour::White)))),
    builtin("before(a)", "of a move: anything, in the position that it is made from", |c, a| {
        about_move(c)?;
        Ok(match a[0].0 {
            Term::Number(id) => Term::Number(c.graph.before(id)),
            Term::Condition(id) => Term::Condition(c.graph.before(id)),
            _ => match c.square(&a[0]) {
                Ok(square) => Term::Square(c.graph.before(square)),
                Err(_) => c.squares(&a[0]).map(|set| Term::Squares(c.graph.set(SetOp::Before(set))))?,
            },
        })
    }),
    builtin("after(a)", "of a move: anything, in the position that it leads to, as if written bare", |c, a| {
        about_move(c).map(|()| a[0].0.clone())
    }),
    builtin("moved(men)", "of a move: it is made by one of them", |c, a| {
        about_move(c)?;
        any_man(c, a, |graph, slot| {
            let now = graph.man(slot);
            let earlier = graph.before(now);
            let stayed = graph.arithmetic(Equal, now, earlier);
            graph.not(stayed)
        })
    }),
    builtin(
        "safe(n)",
        "Black cannot within n of his moves force mate, stalemate or a conversion that White does not win",
        |c, a| match fixed(c, &a[0])? {
            moves @ 0..=LONGEST_GUARD => {
                c.guard = c.guard.max(Some(moves as u32));
                Ok(Term::Condition(c.graph.add(Op::Input(Input::Safe(moves as u32)), (0, 1))))
            }
            _ => Err(c.error(a[0].1, format!("`safe` looks 0 to {LONGEST_GUARD} moves ahead"))),
        },
    ),
    builtin(
        "moves_to(condition)",
        "search: White's moves to force it after a move of his, before the game ends; or -1",
        |c, a| {
            let goal = searched(c, &a[0])?;
            Ok(Term::Number(c.graph.add(Op::Input(Input::MovesTo(goal)), (-1, DEEPEST))))
        },
    ),
    builtin(
        "fortress(condition)",
        "search: Black can make it hold after every move of his, until he is saved or for ever",
        |c, a| {
            let pattern = searched(c, &a[0])?;
            Ok(Term::Condition(c.graph.add(Op::Input(Input::Fortress(pattern)), (0, 1))))
        },
    ),
    builtin("win", "oracle: the side to move wins", |c, _| result_is(c, 1)),
    builtin("draw", "oracle: the position is drawn", |c, _| result_is(c, 0)),
    builtin("loss", "oracle: the side to move loses", |c, _| result_is(c, -1)),
    builtin("cursed", "oracle: drawn by the 50-move rule alone; never so without `--rule50`", |c, _| {
        oracle(c, Input::Cursed)
    }),
    builtin("only_move", "oracle: the side to move wins or draws, and just one move keeps that", |c, _| {
        oracle(c, Input::OnlyMove)
    }),
    builtin("zugzwang", "oracle: the side to move would get a better result by passing", |c, _| {
        oracle(c, Input::Zugzwang)
    }),
    builtin("depth", "oracle: the moves that the winner still has to make, or -1 if drawn", |c, _| {
        c.oracle = true;
        Ok(Term::Number(c.graph.add(Op::Input(Input::Depth), (-1, DEEPEST))))
    }),
];

fn oracle(c: &mut Compiler, input: Input) -> Result<Term> {
    c.oracle = true;
    Ok(Term::Condition(c.graph.add(Op::Input(input), (0, 1))))
}

fn about_move(c: &mut Compiler) -> Result<()> {
    c.about_move = true;
    let message = "this speaks of a move, so it belongs in advice, in rules for `optimal`, or in rows of moves";
    if c.moves_allowed { Ok(()) } else { Err(c.error(c.call, message)) }
}

/// A condition that is searched for with no bound, which counts as reading the oracle.
fn searched(c: &mut Compiler, condition: &Placed) -> Result<Id> {
    c.oracle = true;
    let id = c.condition(condition)?;
    if closure(&c.graph.nodes, [id]).iter().any(|&part| c.graph.nodes[part].op.earlier().is_some()) {
        return Err(c.error(condition.1, "expected a condition on a position, but this speaks of a move"));
    }
    Ok(id)
}

fn apart(c: &mut Compiler, arguments: &[Placed], axis: usize) -> Result<Term> {
    c.oriented |= c.graph.ending.group().len() > 4;
    pairs(c, arguments, |graph, a, b| graph.differences(a, b)[axis]).map(|all| Term::Number(c.graph.fold(Min, &all)))
}

fn edge(board: Board, square: Square) -> usize {
    margins(board, square).0.min(margins(board, square).1)
}

fn fixed(c: &Compiler, placed: &Placed) -> Result<i32> {
    c.graph.as_constant(c.number(placed)?).ok_or_else(|| c.error(placed.1, "expected a fixed number"))
}

fn fold(c: &mut Compiler, kind: super::graph::Arithmetic, numbers: &[Placed]) -> Result<Term> {
    let numbers = numbers.iter().map(|number| c.number(number)).collect::<Result<Vec<Id>>>()?;
    Ok(Term::Number(c.graph.fold(kind, &numbers)))
}

fn squares_where(c: &mut Compiler, test: fn(Board, Square) -> bool) -> Result<Term> {
    let board = c.graph.ending.board();
    Ok(Term::Squares(c.graph.fixed((0..board.squares()).filter(|&square| test(board, square)))))
}

/// The least value of a function over the first argument's squares.
fn least(c: &mut Compiler, arguments: &[Placed], function: fn(Board, Square) -> usize) -> Result<Term> {
    let board = c.graph.ending.board();
    let squares = c.each_square(&arguments[0])?;
    let each: Vec<Id> =
        squares.into_iter().map(|square| c.graph.map(square, |square| function(board, square))).collect();
    Ok(Term::Number(c.graph.fold(Min, &each)))
}

/// A function of each square of the first argument with each other square of the second.
fn pairs(c: &mut Compiler, arguments: &[Placed], function: impl Fn(&mut Graph, Id, Id) -> Id) -> Result<Vec<Id>> {
    let (left, right) = (c.each_square(&arguments[0])?, c.each_square(&arguments[1])?);
    let all = left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b)));
    let several = left.len() * right.len() > 1;
    Ok(all.filter(|(a, b)| !several || a != b).map(|(a, b)| function(&mut c.graph, a, b)).collect())
}

fn distance(c: &mut Compiler, arguments: &[Placed], kind: Distance) -> Result<Term> {
    let Term::Squares(set) = arguments[1].0 else {
        let all = pairs(c, arguments, |graph, a, b| graph.distance(kind, a, b))?;
        return Ok(Term::Number(c.graph.fold(Min, &all)));
    };
    let mut values = Vec::new();
    for from in c.each_square(&arguments[0])? {
        if let Some(targets) = c.graph.as_fixed(set).map(<[Square]>::to_vec) {
            values.push((c.graph.distance_to(kind, from, &targets), c.graph.constant(1)));
            continue;
        }
        for (member, there) in c.members(&arguments[1])? {
            let to = c.square(&(member, arguments[1].1))?;
            values.push((c.graph.distance(kind, from, to), there));
        }
    }
    Ok(Term::Number(c.extreme(Min, &values)))
}

fn any_man(c: &mut Compiler, arguments: &[Placed], test: fn(&mut Graph, usize) -> Id) -> Result<Term> {
    let each: Vec<Id> = c.men(&arguments[0])?.into_iter().map(|slot| test(&mut c.graph, slot)).collect();
    Ok(Term::Condition(c.graph.fold(Max, &each)))
}

fn result_is(c: &mut Compiler, sign: i32) -> Result<Term> {
    c.oracle = true;
    let result = c.graph.add(Op::Input(Input::Result), (-1, 1));
    Ok(Term::Condition(c.graph.equals(result, sign)))
}
