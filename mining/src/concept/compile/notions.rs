//! The steps that several built-ins share.

use endlore_solver::{Board, Colour, Square};

use super::{
    compiler::Compiler,
    quantifiers::Gated,
    term::{Placed, Term},
};
use crate::{
    Result,
    concept::graph::{
        Arithmetic::{self, Max, Min},
        Distance, Graph, Id, Input, Op, closure, margins,
    },
};

pub(super) fn oracle(compiler: &mut Compiler, input: Input) -> Result<Term> {
    compiler.oracle = true;
    Ok(Term::Condition(compiler.graph.add(Op::Input(input), (0, 1))))
}

pub(super) fn about_move(compiler: &mut Compiler) -> Result<()> {
    compiler.about_move = true;
    let message = "this speaks of a move, so it belongs in advice, in rules for `optimal`, or in rows of moves";
    if compiler.moves_allowed { Ok(()) } else { Err(compiler.error(compiler.call, message)) }
}

/// A condition that is searched for with no bound, which counts as reading the oracle.
pub(super) fn searched(compiler: &mut Compiler, condition: &Placed) -> Result<Id> {
    compiler.oracle = true;
    let id = compiler.condition(condition)?;
    if closure(&compiler.graph.nodes, [id]).iter().any(|&part| compiler.graph.nodes[part].op.earlier().is_some()) {
        return Err(compiler.error(condition.at, "expected a condition on a position, but this speaks of a move"));
    }
    Ok(id)
}

pub(super) fn apart(compiler: &mut Compiler, arguments: &[Placed], axis: usize) -> Result<Term> {
    compiler.oriented |= compiler.graph.ending.group().len() > 4;
    least_of_pairs(compiler, arguments, |graph, a, b| graph.differences(a, b)[axis])
}

pub(super) fn edge(board: Board, square: Square) -> usize {
    margins(board, square).0.min(margins(board, square).1)
}

pub(super) fn fixed(compiler: &Compiler, placed: &Placed) -> Result<i32> {
    compiler
        .graph
        .as_constant(compiler.number(placed)?)
        .ok_or_else(|| compiler.error(placed.at, "expected a fixed number"))
}

pub(super) fn fold(compiler: &mut Compiler, kind: Arithmetic, numbers: &[Placed]) -> Result<Term> {
    let numbers = numbers.iter().map(|number| compiler.number(number)).collect::<Result<Vec<Id>>>()?;
    Ok(Term::Number(compiler.graph.fold(kind, &numbers)))
}

pub(super) fn squares_where(compiler: &mut Compiler, test: fn(Board, Square) -> bool) -> Result<Term> {
    let board = compiler.graph.ending.board();
    Ok(Term::Squares(compiler.graph.fixed((0..board.squares()).filter(|&square| test(board, square)))))
}

/// The least value of a function over the first argument's squares.
pub(super) fn least(
    compiler: &mut Compiler,
    arguments: &[Placed],
    function: fn(Board, Square) -> usize,
) -> Result<Term> {
    let board = compiler.graph.ending.board();
    let squares = compiler.each_square(&arguments[0])?;
    let each: Vec<Id> =
        squares.into_iter().map(|square| compiler.graph.map(square, |square| function(board, square))).collect();
    Ok(Term::Number(compiler.graph.fold(Min, &each)))
}

/// A function of each square of the first argument with each other square of the second.
pub(super) fn pairs(
    compiler: &mut Compiler,
    arguments: &[Placed],
    function: impl Fn(&mut Graph, Id, Id) -> Id,
) -> Result<Vec<Id>> {
    let left = compiler.each_square(&arguments[0])?;
    let right = compiler.each_square(&arguments[1])?;
    let all = left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b)));
    let several = left.len() * right.len() > 1;
    Ok(all.filter(|(a, b)| !several || a != b).map(|(a, b)| function(&mut compiler.graph, a, b)).collect())
}

pub(super) fn least_of_pairs(
    compiler: &mut Compiler,
    arguments: &[Placed],
    function: impl Fn(&mut Graph, Id, Id) -> Id,
) -> Result<Term> {
    let values = pairs(compiler, arguments, function)?;
    Ok(Term::Number(compiler.graph.fold(Min, &values)))
}

pub(super) fn distance(compiler: &mut Compiler, arguments: &[Placed], kind: Distance) -> Result<Term> {
    let Term::Squares(set) = arguments[1].term else {
        return least_of_pairs(compiler, arguments, |graph, a, b| graph.distance(kind, a, b));
    };
    let mut values = Vec::new();
    for from in compiler.each_square(&arguments[0])? {
        if let Some(targets) = compiler.graph.as_fixed(set).map(<[Square]>::to_vec) {
            let value = compiler.graph.distance_to(kind, from, &targets);
            values.push(Gated { value, present: compiler.graph.constant(1) });
            continue;
        }
        for member in compiler.members(&arguments[1])? {
            let to = compiler.square(&Placed { term: member.value, at: arguments[1].at })?;
            values.push(Gated { value: compiler.graph.distance(kind, from, to), present: member.present });
        }
    }
    Ok(Term::Number(compiler.extreme(Min, &values)))
}

pub(super) fn any_man(
    compiler: &mut Compiler,
    arguments: &[Placed],
    test: fn(&mut Graph, usize) -> Id,
) -> Result<Term> {
    let each: Vec<Id> = compiler.men(&arguments[0])?.into_iter().map(|slot| test(&mut compiler.graph, slot)).collect();
    Ok(Term::Condition(compiler.graph.fold(Max, &each)))
}

/// The squares on some men's files, from each in the way that a pawn would go. `goes_as` gives that pawn's colour from
/// the man's.
pub(super) fn along_files(
    compiler: &mut Compiler,
    arguments: &[Placed],
    goes_as: fn(Colour) -> Colour,
) -> Result<Term> {
    compiler.oriented |= !compiler.graph.ending.has_pawns();
    let mut each = Vec::new();
    for slot in compiler.men(&arguments[0])? {
        let colour = goes_as(compiler.graph.colour(slot));
        each.push(compiler.graph.rest_of_file(slot, colour));
    }
    Ok(Term::Squares(compiler.graph.union(&each)))
}

pub(super) fn result_is(compiler: &mut Compiler, sign: i32) -> Result<Term> {
    compiler.oracle = true;
    let result = compiler.graph.add(Op::Input(Input::Result), (-1, 1));
    Ok(Term::Condition(compiler.graph.equals(result, sign)))
}

/// The most moves that `safe` may look ahead.
const LONGEST_GUARD: i32 = 100;

/// Whether a side is safe for so many moves.
pub(super) fn guard(compiler: &mut Compiler, side: Colour, moves: &Placed) -> Result<Term> {
    match fixed(compiler, moves)? {
        moves @ 0..=LONGEST_GUARD => {
            compiler.guard = compiler.guard.max(Some(moves as u32));
            Ok(Term::Condition(compiler.graph.add(Op::Input(Input::Safe(side, moves as u32)), (0, 1))))
        }
        _ => Err(compiler.error(moves.at, format!("`safe` looks 0 to {LONGEST_GUARD} moves ahead"))),
    }
}

/// The side whose men an argument names.
pub(super) fn whole_side(compiler: &Compiler, men: &Placed) -> Result<Colour> {
    let slots = compiler.men(men)?;
    let ending = &compiler.graph.ending;
    let is_named = |&side: &Colour| {
        (0..ending.men().len()).all(|slot| slots.contains(&slot) == (ending.men()[slot].colour == side))
    };
    Colour::BOTH.into_iter().find(is_named).ok_or_else(|| compiler.error(men.at, "a side is `white` or `black`"))
}
