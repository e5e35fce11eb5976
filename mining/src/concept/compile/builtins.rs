//! The built-ins: general notions that mention no ending.

use endlore_solver::{BLACK_KING, Colour, WHITE_KING};

use super::{
    compiler::{Compiler, DEEPEST},
    notions::{
        about_move, along_files, any_man, apart, distance, edge, fixed, fold, guard, least, least_of_pairs, oracle,
        pairs, result_is, searched, squares_where, whole_side,
    },
    term::{Placed, Term},
};
use crate::{
    Result,
    concept::graph::{Arithmetic::*, Distance, Graph, Id, Input, Op, SetOp, corners, is_light, margins, mask},
};

/// A name that every ending has.
pub struct Builtin {
    /// How it is written. A parameter in square brackets may be left out.
    pub signature: &'static str,
    /// What it stands for.
    pub meaning: &'static str,
    build: fn(&mut Compiler, &[Placed]) -> Result<Term>,
}

impl Builtin {
    /// The part of its signature before any parameters.
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// The one with a name. Of several, it is the first that takes so many arguments.
    pub(super) fn named(name: &str, arguments: usize) -> Option<&'static Builtin> {
        BUILTINS.iter().filter(|builtin| builtin.name() == name).min_by_key(|builtin| !builtin.takes(arguments))
    }

    fn takes(&self, arguments: usize) -> bool {
        let listed = self.signature.matches(['(', ',']).count();
        let most = if self.signature.contains("...") { usize::MAX } else { listed };
        (listed - self.signature.matches('[').count()..=most).contains(&arguments)
    }

    pub(super) fn apply(&self, compiler: &mut Compiler, arguments: &[Placed], at: usize) -> Result<Term> {
        if !self.takes(arguments.len()) {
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
    builtin("true", "always holds", |compiler, _| Ok(Term::Condition(compiler.graph.constant(1)))),
    builtin("false", "never holds", |compiler, _| Ok(Term::Condition(compiler.graph.constant(0)))),
    builtin("min(a, b, [...])", "the least of some numbers", |compiler, numbers| fold(compiler, Min, numbers)),
    builtin("max(a, b, [...])", "the greatest of some numbers", |compiler, numbers| fold(compiler, Max, numbers)),
    builtin("abs(a)", "a number without its sign", |compiler, args| {
        Ok(Term::Number(compiler.graph.abs(compiler.number(&args[0])?)))
    }),
    builtin("count(squares)", "the number of squares in a set", |compiler, args| {
        let set = compiler.squares(&args[0])?;
        Ok(Term::Number(compiler.graph.count(set)))
    }),
    builtin("symmetries", "the board's reflections and rotations that keep the rules", |_, _| Ok(Term::Symmetries)),
    builtin("board", "every square", |compiler, _| squares_where(compiler, |_, _| true)),
    builtin("corners", "the four corners", |compiler, _| {
        squares_where(compiler, |board, square| corners(board).contains(&square))
    }),
    builtin("edges", "the squares on an edge", |compiler, _| {
        squares_where(compiler, |board, square| edge(board, square) == 0)
    }),
    builtin("light", "the light squares; a1 is dark", |compiler, _| {
        compiler.oriented = true;
        squares_where(compiler, is_light)
    }),
    builtin("file(square)", "the file, from 1", |compiler, args| {
        compiler.oriented = true;
        least(compiler, args, |board, square| board.file(square) + 1)
    }),
    builtin("rank(square)", "the rank, from 1", |compiler, args| {
        compiler.oriented |= !compiler.graph.ending.has_pawns();
        least(compiler, args, |board, square| board.rank(square) + 1)
    }),
    builtin("edge(square)", "king's moves to the nearest edge", |compiler, args| least(compiler, args, edge)),
    builtin("corner(square)", "files plus ranks to the nearest corner", |compiler, args| {
        least(compiler, args, |board, square| margins(board, square).0 + margins(board, square).1)
    }),
    builtin(
        "own_corner(square, man)",
        "files plus ranks to the nearest corner of the man's square's colour",
        |compiler, args| least_of_pairs(compiler, args, Graph::own_corner),
    ),
    builtin("distance(square, squares)", "king's moves to the nearest, on an empty board", |compiler, args| {
        distance(compiler, args, Distance::King)
    }),
    builtin("taxi(square, squares)", "files plus ranks to the nearest", |compiler, args| {
        distance(compiler, args, Distance::Taxi)
    }),
    builtin("knight_moves(square, squares)", "knight's moves to the nearest, on an empty board", |compiler, args| {
        distance(compiler, args, Distance::Knight)
    }),
    builtin("offset(a, b)", "files or ranks apart, whichever is less: 0 on one rank or file", |compiler, args| {
        let offset = |graph: &mut Graph, a, b| {
            let differences = graph.differences(a, b);
            graph.fold(Min, &differences)
        };
        least_of_pairs(compiler, args, offset)
    }),
    builtin("files_apart(a, b)", "files from one to the other", |compiler, args| apart(compiler, args, 0)),
    builtin("ranks_apart(a, b)", "ranks from one to the other", |compiler, args| apart(compiler, args, 1)),
    builtin("in_line(a, b)", "on one rank, file or diagonal", |compiler, args| {
        pairs(compiler, args, Graph::in_line).map(|all| Term::Condition(compiler.graph.fold(Max, &all)))
    }),
    builtin("same_colour(a, [...])", "all stand on squares of one colour", |compiler, args| {
        let squares = args.iter().map(|part| compiler.each_square(part)).collect::<Result<Vec<_>>>()?.concat();
        let colours: Vec<Id> = squares.into_iter().map(|square| compiler.graph.light(square)).collect();
        let least = compiler.graph.fold(Min, &colours);
        let most = compiler.graph.fold(Max, &colours);
        Ok(Term::Condition(compiler.graph.arithmetic(Equal, least, most)))
    }),
    builtin("between(a, b)", "the squares strictly between two on a rank, file or diagonal", |compiler, args| {
        let from = compiler.square(&args[0])?;
        let to = compiler.square(&args[1])?;
        Ok(Term::Squares(compiler.graph.set(SetOp::Between(from, to))))
    }),
    builtin("shift(squares, files, ranks)", "a set moved right and up by fixed amounts", |compiler, args| {
        compiler.oriented = true;
        let set = compiler.squares(&args[0])?;
        let by = (fixed(compiler, &args[1])? as isize, fixed(compiler, &args[2])? as isize);
        Ok(Term::Squares(compiler.graph.set(SetOp::Shift(set, by))))
    }),
    builtin(
        "view(man, square)",
        "a square, with the board turned to bring a man, and then the kings, nearest a1",
        |compiler, args| {
            let anchor = compiler.square(&args[0])?;
            let square = compiler.square(&args[1])?;
            Ok(Term::Square(compiler.graph.view(anchor, square)))
        },
    ),
    builtin(
        "region(square, squares)",
        "the part of a set that king's steps from a square reach within it",
        |compiler, args| {
            let start = compiler.square(&args[0])?;
            let open = compiler.squares(&args[1])?;
            Ok(Term::Squares(compiler.graph.set(SetOp::Region(start, open))))
        },
    ),
    builtin(
        "quadrant(a, b)",
        "the area that a's file and rank cut off around b; a shared line cuts nothing",
        |compiler, args| least_of_pairs(compiler, args, Graph::quadrant),
    ),
    builtin("divides(square)", "its file or rank lies strictly between the kings'", |compiler, args| {
        let kings = [WHITE_KING, BLACK_KING].map(|slot| compiler.graph.man(slot));
        let each: Vec<Id> = compiler
            .each_square(&args[0])?
            .into_iter()
            .map(|middle| compiler.graph.divides(middle, kings[0], kings[1]))
            .collect();
        Ok(Term::Condition(compiler.graph.fold(Max, &each)))
    }),
    builtin("opposition", "the kings face each other across one square", |compiler, _| {
        let kings = [WHITE_KING, BLACK_KING].map(|slot| compiler.graph.man(slot));
        let distances = [Distance::King, Distance::Taxi].map(|kind| compiler.graph.distance(kind, kings[0], kings[1]));
        let both = distances.map(|distance| compiler.graph.equals(distance, 2));
        Ok(Term::Condition(compiler.graph.fold(Min, &both)))
    }),
    builtin(
        "attacks(men, [through])",
        "the squares that men attack or defend, seeing through any others named",
        |compiler, args| {
            let through = args.get(1).map(|men| compiler.men(men)).transpose()?.unwrap_or_default();
            Ok(Term::Squares(compiler.graph.attacks(&compiler.men(&args[0])?, mask(&through))))
        },
    ),
    builtin(
        "attacks_from(man, square)",
        "the squares that a man would attack if he stood on a square",
        |compiler, args| {
            let men = compiler.men(&args[0])?;
            let from = compiler.square(&args[1])?;
            let [slot] = men[..] else { return Err(compiler.mismatch(&args[0], "one man")) };
            Ok(Term::Squares(compiler.graph.attacks_from(slot, from)))
        },
    ),
    builtin("attacked(men)", "an enemy man attacks it", |compiler, args| {
        any_man(compiler, args, |graph, slot| graph.attacked_by(slot, !graph.colour(slot)))
    }),
    builtin("defended(men)", "a man of its own side defends it", |compiler, args| {
        any_man(compiler, args, |graph, slot| graph.attacked_by(slot, graph.colour(slot)))
    }),
    builtin("pinned(men)", "it alone shields its king from an enemy rider", |compiler, args| {
        any_man(compiler, args, Graph::pinned)
    }),
    builtin("forks(men)", "it attacks two or more enemy men", |compiler, args| any_man(compiler, args, Graph::forks)),
    builtin(
        "skewered(men)",
        "an enemy rider attacks its king, and would attack it if the king left",
        |compiler, args| any_man(compiler, args, Graph::skewered),
    ),
    builtin("check", "the side to move is in check", |compiler, _| {
        let each = Colour::BOTH.map(|side| compiler.graph.attacked_by(side.index(), !side));
        Ok(Term::Condition(compiler.graph.fold(Max, &each)))
    }),
    builtin("moves(men)", "the squares that men could legally move to if it were their turn", |compiler, args| {
        let each: Vec<Id> = compiler.men(&args[0])?.into_iter().map(|slot| compiler.graph.moves(slot)).collect();
        Ok(Term::Squares(compiler.graph.union(&each)))
    }),
    builtin(
        "mobility(men)",
        "the number of such moves; a promotion counts once, and en passant not at all",
        |compiler, args| Ok(Term::Number(compiler.graph.mobility(&compiler.men(&args[0])?, false))),
    ),
    builtin("safe_mobility(men)", "the number of such moves to squares that no enemy attacks", |compiler, args| {
        Ok(Term::Number(compiler.graph.mobility(&compiler.men(&args[0])?, true)))
    }),
    builtin(
        "room(king)",
        "the empty, unattacked squares that a king could walk to if no other man moved",
        |compiler, args| match compiler.men(&args[0])?[..] {
            [king @ (WHITE_KING | BLACK_KING)] => Ok(Term::Number(compiler.graph.room(king))),
            _ => Err(compiler.error(args[0].at, "expected a king: K or k")),
        },
    ),
    builtin("steps(men)", "the ranks that it has to go to its last rank", |compiler, args| {
        let variant = compiler.graph.ending.variant().clone();
        let mut each = vec![];
        for slot in compiler.men(&args[0])? {
            compiler.oriented |= !compiler.graph.ending.has_pawns();
            let colour = compiler.graph.colour(slot);
            let square = compiler.graph.man(slot);
            each.push(compiler.graph.map(square, |square| variant.own_rank(!colour, square)));
        }
        Ok(Term::Number(compiler.graph.fold(Min, &each)))
    }),
    builtin("queening_square(man)", "the last square of its file, on the enemy's side", |compiler, args| {
        let [slot] = compiler.men(&args[0])?[..] else { return Err(compiler.mismatch(&args[0], "one man")) };
        compiler.oriented |= !compiler.graph.ending.has_pawns();
        let colour = compiler.graph.colour(slot);
        Ok(Term::Square(compiler.graph.end_of_file(slot, colour)))
    }),
    builtin("ahead(men)", "the squares in front of men on their files, towards the enemy's side", |compiler, args| {
        along_files(compiler, args, |colour| colour)
    }),
    builtin("behind(men)", "the squares behind men on their files", |compiler, args| {
        along_files(compiler, args, |colour| !colour)
    }),
    builtin("passed(pawns)", "no enemy pawn is ahead of it on its own file or the next", |compiler, args| {
        any_man(compiler, args, Graph::passed)
    }),
    builtin(
        "in_square(pawns)",
        "the enemy king is in its square, counting the move and a double step",
        |compiler, args| {
            compiler.oriented |= !compiler.graph.ending.has_pawns();
            any_man(compiler, args, Graph::in_square)
        },
    ),
    builtin(
        "material(men)",
        "in pawns: 3 for a knight or bishop, 5 a rook, 9 a queen, and others by their moves",
        |compiler, args| {
            let worth = compiler.men(&args[0])?.into_iter().map(|slot| compiler.graph.worth(slot)).sum();
            Ok(Term::Number(compiler.graph.constant(worth)))
        },
    ),
    builtin("white_to_move", "White has the move", |compiler, _| {
        Ok(Term::Condition(compiler.graph.has_move(Colour::White)))
    }),
    builtin("before(a)", "of a move: anything, in the position that it is made from", |compiler, args| {
        about_move(compiler)?;
        Ok(match args[0].term {
            Term::Number(id) => Term::Number(compiler.graph.before(id)),
            Term::Condition(id) => Term::Condition(compiler.graph.before(id)),
            _ => match compiler.square(&args[0]) {
                Ok(square) => Term::Square(compiler.graph.before(square)),
                Err(_) => {
                    compiler.squares(&args[0]).map(|set| Term::Squares(compiler.graph.set(SetOp::Before(set))))?
                }
            },
        })
    }),
    builtin(
        "after(a)",
        "of a move: anything, in the position that it leads to, as if written bare",
        |compiler, args| about_move(compiler).map(|()| args[0].term.clone()),
    ),
    builtin("moved(men)", "of a move: it is made by one of them", |compiler, args| {
        about_move(compiler)?;
        any_man(compiler, args, |graph, slot| {
            let now = graph.man(slot);
            let earlier = graph.before(now);
            let stayed = graph.arithmetic(Equal, now, earlier);
            graph.not(stayed)
        })
    }),
    builtin(
        "safe(n)",
        "Black cannot within n of his moves force mate, stalemate or a conversion that White does not win",
        |compiler, args| guard(compiler, Colour::White, &args[0]),
    ),
    builtin(
        "safe(n, side)",
        "for `black`, White cannot within n of his moves force mate or a winning conversion; for `white`, `safe(n)`",
        |compiler, args| guard(compiler, whole_side(compiler, &args[1])?, &args[0]),
    ),
    builtin(
        "moves_to(condition)",
        "search: White's moves to force it after a move of his, before the game ends; or -1",
        |compiler, args| {
            let goal = searched(compiler, &args[0])?;
            Ok(Term::Number(compiler.graph.add(Op::Input(Input::MovesTo(goal)), (-1, DEEPEST))))
        },
    ),
    builtin(
        "fortress(condition)",
        "search: Black can make it hold after every move of his, until he is saved or for ever",
        |compiler, args| {
            let pattern = searched(compiler, &args[0])?;
            Ok(Term::Condition(compiler.graph.add(Op::Input(Input::Fortress(pattern)), (0, 1))))
        },
    ),
    builtin("win", "oracle: the side to move wins", |compiler, _| result_is(compiler, 1)),
    builtin("draw", "oracle: the position is drawn", |compiler, _| result_is(compiler, 0)),
    builtin("loss", "oracle: the side to move loses", |compiler, _| result_is(compiler, -1)),
    builtin("cursed", "oracle: drawn by the 50-move rule alone; never so without `--rule50`", |compiler, _| {
        oracle(compiler, Input::Cursed)
    }),
    builtin("only_move", "oracle: the side to move wins or draws, and just one move keeps that", |compiler, _| {
        oracle(compiler, Input::OnlyMove)
    }),
    builtin("zugzwang", "oracle: the side to move would get a better result by passing", |compiler, _| {
        oracle(compiler, Input::Zugzwang)
    }),
    builtin("depth", "oracle: the moves that the winner still has to make, or -1 if drawn", |compiler, _| {
        compiler.oracle = true;
        Ok(Term::Number(compiler.graph.add(Op::Input(Input::Depth), (-1, compiler.deepest))))
    }),
];
