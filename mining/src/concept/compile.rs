//! Turns expressions into graph nodes, checking their types on the way.

use std::{collections::HashMap, mem::take, sync::Arc};

use endlore_solver::{Square, Symmetry};

use super::{
    BUILTINS,
    graph::{Arithmetic, Combination, Graph, Id, SetOp},
};
use crate::{
    Error, Formula, Result, Scope,
    error::suggestion,
    lore::{Expr, Form, Operator, Quantifier, Source, men_named},
};

/// The deepest that expressions may nest, counting the definitions that they use.
const MAX_DEPTH: usize = 200;
/// The most expressions that unrolling one formula, or one definition with no parameters, may visit.
const MAX_WORK: usize = 200_000;
/// The most operations in one program.
const MAX_NODES: usize = 50_000;

/// What an expression stands for.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(Id),
    Condition(Id),
    Square(Id),
    Squares(Id),
    Men(Vec<usize>),
    Symmetry(Symmetry),
    Symmetries,
}

/// A term, and the byte of the source that an error about it should point at.
pub(super) type Placed = (Term, usize);

pub(super) struct Compiler<'a> {
    pub graph: Graph,
    /// Whether formulas may speak of a move, and whether one has.
    pub moves_allowed: bool,
    pub about_move: bool,
    /// Whether anything so far may differ between a position and its mirror images.
    pub oriented: bool,
    /// Whether anything so far reads the ending's own table.
    pub oracle: bool,
    pub guard: Option<u32>,
    /// Where the built-in being applied stands.
    pub call: usize,
    scope: &'a Scope,
    frame: Frame,
    /// The definitions being unrolled.
    open: Vec<(usize, usize)>,
    /// Those with no parameters that are done: what each stands for, and whether that is oriented.
    done: HashMap<(usize, usize), (Term, bool)>,
    depth: usize,
    work: usize,
}

/// Where the expression being compiled stands.
struct Frame {
    source: Arc<Source>,
    view: usize,
    locals: Vec<(String, Term)>,
}

impl<'a> Compiler<'a> {
    pub fn new(scope: &'a Scope, moves_allowed: bool) -> Self {
        let frame =
            Frame { source: Arc::new(Source { name: String::new(), text: String::new() }), view: 0, locals: vec![] };
        let graph = Graph::new(scope.ending());
        Compiler {
            graph,
            moves_allowed,
            about_move: false,
            oriented: false,
            oracle: false,
            guard: None,
            call: 0,
            scope,
            frame,
            open: vec![],
            done: HashMap::new(),
            depth: 0,
            work: 0,
        }
    }

    pub fn formula(&mut self, formula: &Formula) -> Result<Placed> {
        self.frame = Frame { source: formula.source.clone(), view: self.scope.view(formula), locals: vec![] };
        self.work = 0;
        self.done.clear();
        self.term(&formula.expr)
    }

    pub fn error(&self, at: usize, message: impl Into<String>) -> Error {
        self.frame.source.error(at, message)
    }

    pub fn mismatch(&self, (term, at): &Placed, wanted: &str) -> Error {
        let found = match term {
            Term::Number(_) => "a number",
            Term::Condition(_) => "a condition",
            Term::Square(_) => "a square",
            Term::Squares(_) => "a set of squares",
            Term::Men(slots) if slots.len() == 1 => "a man",
            Term::Men(_) => "several men",
            Term::Symmetry(_) => "a symmetry",
            Term::Symmetries => "the symmetries",
        };
        self.error(*at, format!("expected {wanted}, but this is {found}"))
    }

    /// A condition counts as 0 or 1.
    pub fn number(&self, placed: &Placed) -> Result<Id> {
        if let Term::Number(id) | Term::Condition(id) = placed.0 {
            Ok(id)
        } else {
            Err(self.mismatch(placed, "a number"))
        }
    }

    pub fn condition(&self, placed: &Placed) -> Result<Id> {
        if let Term::Condition(id) = placed.0 { Ok(id) } else { Err(self.mismatch(placed, "a condition")) }
    }

    /// A square, or the square of each of some men.
    pub fn each_square(&mut self, placed: &Placed) -> Result<Vec<Id>> {
        match &placed.0 {
            Term::Square(id) => Ok(vec![*id]),
            Term::Men(slots) => Ok(slots.iter().map(|&slot| self.graph.man(slot)).collect()),
            _ => Err(self.mismatch(placed, "a square or men")),
        }
    }

    pub fn square(&mut self, placed: &Placed) -> Result<Id> {
        match self.each_square(placed).as_deref() {
            Ok(&[square]) => Ok(square),
            _ => Err(self.mismatch(placed, "one square or man")),
        }
    }

    pub fn squares(&mut self, placed: &Placed) -> Result<Id> {
        match &placed.0 {
            Term::Squares(id) => Ok(*id),
            Term::Square(id) => Ok(self.graph.set(SetOp::Single(*id))),
            Term::Men(slots) => Ok(self.graph.occupied(slots)),
            _ => Err(self.mismatch(placed, "squares")),
        }
    }

    pub fn men(&self, placed: &Placed) -> Result<Vec<usize>> {
        if let Term::Men(slots) = &placed.0 { Ok(slots.clone()) } else { Err(self.mismatch(placed, "men")) }
    }

    fn term(&mut self, expr: &Expr) -> Result<Placed> {
        self.work += 1;
        if self.work > MAX_WORK || self.graph.nodes.len() > MAX_NODES {
            return Err(self
                .error(expr.at, format!("this unrolls past the limit of {MAX_WORK} steps or {MAX_NODES} operations")));
        } else if self.depth == MAX_DEPTH {
            return Err(self.error(expr.at, format!("with its definitions, this is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let term = self.form(expr)?;
        self.depth -= 1;
        if self.graph.overflowed {
            return Err(self.error(expr.at, format!("this can exceed ±{}, the limit for numbers", i16::MAX)));
        }
        Ok((term, expr.at))
    }

    fn terms(&mut self, exprs: &[Expr]) -> Result<Vec<Placed>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn form(&mut self, expr: &Expr) -> Result<Term> {
        Ok(match &expr.form {
            Form::Number(number) => Term::Number(self.graph.constant((*number).min(i32::MAX.into()) as i32)),
            Form::Use(name, arguments) => {
                let oriented = self.oriented;
                let arguments = self.terms(arguments)?;
                // Every image of a fixed pattern comes in turn, so the pattern favours no orientation.
                let local = self.frame.locals.iter().rev().find(|local| local.0 == *name);
                let is_fixed = |placed: &Placed| matches!(placed.0, Term::Square(id) | Term::Squares(id) if self.graph.nodes[id].depends == 0);
                if matches!(local, Some((_, Term::Symmetry(_)))) && arguments.iter().all(is_fixed) {
                    self.oriented = oriented;
                }
                self.apply(name, arguments, expr.at)?
            }
            Form::Set(parts) => {
                let parts = self.terms(parts)?;
                let sets = parts.iter().map(|part| self.squares(part)).collect::<Result<Vec<Id>>>()?;
                Term::Squares(self.graph.union(&sets))
            }
            Form::Rectangle(one, other) => self.rectangle([one, other], expr.at)?,
            Form::Not(inner) => {
                let inner = self.term(inner)?;
                Term::Condition(self.graph.not(self.condition(&inner)?))
            }
            Form::Negative(inner) => {
                let inner = self.term(inner)?;
                Term::Number(self.graph.negative(self.number(&inner)?))
            }
            Form::Chain(first, rest) => {
                let mut left = self.term(first)?;
                for (operator, right) in rest {
                    let right = self.term(right)?;
                    left.0 = self.operate(*operator, &left, &right)?;
                }
                left.0
            }
            Form::Comparison(first, rest) => {
                let (mut left, mut all) = (self.term(first)?, vec![]);
                for (operator, right) in rest {
                    let right = self.term(right)?;
                    all.push(self.compare(*operator, &left, &right)?);
                    left = right;
                }
                Term::Condition(self.graph.fold(Arithmetic::Min, &all))
            }
            Form::If(parts) => {
                let parts = self.terms(&parts[..])?;
                self.choose(&parts[0], &parts[1], &parts[2])?
            }
            &Form::Cases(ref cases, last, truths) => {
                let mut value = self.graph.constant(last.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
                for (condition, number) in cases.iter().rev() {
                    let (holds, number) =
                        (self.term(condition)?, self.graph.constant((*number).min(i32::MAX.into()) as i32));
                    value = self.graph.choose(self.condition(&holds)?, number, value);
                }
                if truths && self.graph.range(value).0 >= 0 { Term::Condition(value) } else { Term::Number(value) }
            }
            Form::Over(quantifier, variable, parts) => self.quantify(*quantifier, variable, &parts[0], &parts[1])?,
        })
    }

    fn literal(&mut self, name: &str) -> Option<Square> {
        self.scope.ending().board().square(name).inspect(|_| self.oriented = true)
    }

    fn rectangle(&mut self, names: [&String; 2], at: usize) -> Result<Term> {
        let board = self.scope.ending().board();
        let [Some(a), Some(b)] = names.map(|name| self.literal(name)) else {
            return Err(
                self.error(at, format!("a rectangle runs between two squares of the {board} board, as in a1..c3"))
            );
        };
        let within = |value: usize, one: usize, other: usize| (one.min(other)..=one.max(other)).contains(&value);
        let inside = |&square: &Square| {
            within(board.file(square), board.file(a), board.file(b))
                && within(board.rank(square), board.rank(a), board.rank(b))
        };
        Ok(Term::Squares(self.graph.fixed((0..board.squares()).filter(inside))))
    }

    /// Looks a name up among the variables, the definitions, the men, the squares and the built-ins.
    fn apply(&mut self, name: &str, arguments: Vec<Placed>, at: usize) -> Result<Term> {
        let (scope, ending) = (self.scope, self.scope.ending());
        let local = self.frame.locals.iter().rev().find(|local| local.0 == name).map(|local| local.1.clone());
        let plain = if let Some(term) = local {
            match (&term, &arguments[..]) {
                (Term::Symmetry(symmetry), [argument]) => return self.image(*symmetry, argument),
                _ => term,
            }
        } else if let Some((address, definition)) = scope.find(name, self.frame.view) {
            if definition.parameters.len() != arguments.len() {
                let wanted = definition.parameters.len();
                return Err(self.error(at, format!("`{name}` takes {wanted} arguments, not {}", arguments.len())));
            } else if self.open.contains(&address) {
                return Err(self.error(at, format!("`{name}` is defined in terms of itself")));
            } else if let Some((term, oriented)) = self.done.get(&address) {
                self.oriented |= oriented;
                return Ok(term.clone());
            }
            let before = arguments.is_empty().then(|| (take(&mut self.work), take(&mut self.oriented)));
            let locals =
                definition.parameters.iter().cloned().zip(arguments.into_iter().map(|placed| placed.0)).collect();
            let inner = Frame { source: definition.body.source.clone(), view: address.0 + 1, locals };
            let outer = std::mem::replace(&mut self.frame, inner);
            self.open.push(address);
            let (term, _) = self.term(&definition.body.expr)?;
            self.open.pop();
            self.frame = outer;
            if let Some((work, oriented)) = before {
                self.done.insert(address, (term.clone(), self.oriented));
                (self.work, self.oriented) = (work, oriented || self.oriented);
            }
            return Ok(term);
        } else if let Some(slots) = men_named(ending, name) {
            // One of two like men is told from the other by its square's number.
            self.oriented |= name.ends_with(|c: char| c.is_ascii_digit());
            Term::Men(slots)
        } else if let Some(square) = self.literal(name) {
            Term::Square(self.graph.constant(square as i32))
        } else if let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name() == name) {
            self.call = at;
            return builtin.apply(self, &arguments, at);
        } else {
            return Err(self.unknown(name, at));
        };
        if arguments.is_empty() { Ok(plain) } else { Err(self.error(at, format!("`{name}` takes no arguments"))) }
    }

    fn unknown(&self, name: &str, at: usize) -> Error {
        let ending = self.scope.ending();
        let shown = endlore_solver::excerpt(name);
        let digits = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
        if name.len() == 1 {
            let men: Vec<String> = ending.men().iter().map(|piece| piece.symbol().to_string()).collect();
            return self.error(at, format!("{ending} has no man `{name}`; its men are {}", men.join(" ")));
        } else if name.len() == digits.len() + 1 && digits.parse::<usize>().is_ok() {
            return self.error(at, format!("the {} board has no square `{shown}`", ending.board()));
        }
        let slots: Vec<String> = (0..ending.men().len()).map(|slot| ending.slot_name(slot)).collect();
        let names = (self.frame.locals.iter().map(|local| local.0.as_str()))
            .chain(self.scope.visible().map(|(_, definition)| definition.name.as_str()))
            .chain(BUILTINS.iter().map(|builtin| builtin.name()))
            .chain(slots.iter().map(String::as_str))
            .chain(["white", "black", "men"]);
        self.error(at, format!("`{shown}` is not defined{}", suggestion(name, names)))
    }

    fn image(&mut self, symmetry: Symmetry, argument: &Placed) -> Result<Term> {
        let board = self.scope.ending().board();
        if let Ok(square) = self.square(argument) {
            return Ok(Term::Square(self.graph.map(square, |square| symmetry.apply(board, square))));
        }
        let set = self.squares(argument)?;
        Ok(Term::Squares(self.graph.set(SetOp::Image(set, symmetry))))
    }

    fn operate(&mut self, operator: Operator, left: &Placed, right: &Placed) -> Result<Term> {
        let numeric = matches!(left.0, Term::Number(_) | Term::Condition(_));
        let combination = match operator {
            Operator::Or | Operator::And => {
                let kind = if operator == Operator::Or { Arithmetic::Max } else { Arithmetic::Min };
                return Ok(Term::Condition(self.graph.arithmetic(kind, self.condition(left)?, self.condition(right)?)));
            }
            Operator::Union | Operator::Intersection if numeric => {
                return Err(self.error(left.1, "`|` and `&` join sets of squares; conditions take `or` and `and`"));
            }
            Operator::Union => Combination::Union,
            Operator::Intersection => Combination::Intersection,
            Operator::Minus if matches!((&left.0, &right.0), (Term::Square(_), Term::Square(_))) => {
                return Err(
                    self.error(left.1, "one square cannot be taken from another; a rectangle is written a1..c3")
                );
            }
            Operator::Minus if !numeric => Combination::Difference,
            _ => {
                let kind = match operator {
                    Operator::Plus => Arithmetic::Add,
                    Operator::Minus => Arithmetic::Subtract,
                    _ => Arithmetic::Multiply,
                };
                return Ok(Term::Number(self.graph.arithmetic(kind, self.number(left)?, self.number(right)?)));
            }
        };
        if let (Term::Men(a), Term::Men(b)) = (&left.0, &right.0) {
            let keep = |slot: &usize| match combination {
                Combination::Union => a.contains(slot) || b.contains(slot),
                _ => a.contains(slot) && b.contains(slot) == (combination == Combination::Intersection),
            };
            let slots: Vec<usize> = (0..self.scope.ending().men().len()).filter(keep).collect();
            if !slots.is_empty() {
                return Ok(Term::Men(slots));
            }
        }
        let (a, b) = (self.squares(left)?, self.squares(right)?);
        Ok(Term::Squares(self.graph.combine(combination, a, b)))
    }

    fn compare(&mut self, operator: Operator, left: &Placed, right: &Placed) -> Result<Id> {
        let numeric = matches!(left.0, Term::Number(_) | Term::Condition(_));
        let holds = match operator {
            Operator::In => {
                let (square, set) = (self.square(left)?, self.squares(right)?);
                self.graph.has(square, set)
            }
            Operator::Equal | Operator::Unequal if !numeric => match (self.square(left), self.square(right)) {
                (Ok(a), Ok(b)) => self.graph.arithmetic(Arithmetic::Equal, a, b),
                _ => {
                    let (a, b) = (self.squares(left)?, self.squares(right)?);
                    let halves = [(a, b), (b, a)].map(|(a, b)| self.graph.combine(Combination::Difference, a, b));
                    let differing = self.graph.union(&halves);
                    let count = self.graph.count(differing);
                    self.graph.equals(count, 0)
                }
            },
            _ => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                match operator {
                    Operator::Less | Operator::AtLeast => self.graph.arithmetic(Arithmetic::Less, a, b),
                    Operator::Greater | Operator::AtMost => self.graph.arithmetic(Arithmetic::Less, b, a),
                    _ => self.graph.arithmetic(Arithmetic::Equal, a, b),
                }
            }
        };
        let negated = matches!(operator, Operator::Unequal | Operator::AtLeast | Operator::AtMost);
        Ok(if negated { self.graph.not(holds) } else { holds })
    }

    fn choose(&mut self, condition: &Placed, yes: &Placed, no: &Placed) -> Result<Term> {
        let condition = self.condition(condition)?;
        if let (Term::Condition(yes), Term::Condition(no)) = (&yes.0, &no.0) {
            return Ok(Term::Condition(self.graph.choose(condition, *yes, *no)));
        } else if let Ok(yes) = self.number(yes) {
            return Ok(Term::Number(self.graph.choose(condition, yes, self.number(no)?)));
        } else if let (Ok(yes), Ok(no)) = (self.square(yes), self.square(no)) {
            return Ok(Term::Square(self.graph.choose(condition, yes, no)));
        }
        let parts = [(condition, self.squares(yes)?), (self.graph.not(condition), self.squares(no)?)];
        let parts = parts.map(|(gate, set)| self.graph.set(SetOp::Gate(gate, set)));
        Ok(Term::Squares(self.graph.union(&parts)))
    }

    /// The things that a variable ranges over, each with the condition under which it is there.
    pub fn members(&mut self, domain: &Placed) -> Result<Vec<(Term, Id)>> {
        let always = self.graph.constant(1);
        Ok(match &domain.0 {
            Term::Symmetries => {
                self.scope.ending().group().iter().map(|&symmetry| (Term::Symmetry(symmetry), always)).collect()
            }
            Term::Men(slots) => slots.iter().map(|&slot| (Term::Men(vec![slot]), always)).collect(),
            Term::Square(_) => vec![(domain.0.clone(), always)],
            &Term::Squares(set) => {
                let candidates = self.graph.candidates(set);
                let member = |square: Square| {
                    let square = self.graph.constant(square as i32);
                    (Term::Square(square), self.graph.has(square, set))
                };
                candidates.into_iter().map(member).collect()
            }
            _ => return Err(self.mismatch(domain, "men, squares or `symmetries`")),
        })
    }

    /// The least or greatest of the values that are there. With none it is 99 or -99, or more if a value can be.
    pub fn extreme(&mut self, kind: Arithmetic, values: &[(Id, Id)]) -> Id {
        let ranges = values.iter().map(|&(value, _)| self.graph.range(value));
        let none = match kind {
            Arithmetic::Min => ranges.fold(99, |most, range| most.max(range.1)),
            _ => ranges.fold(-99, |least, range| least.min(range.0)),
        };
        let mut all = vec![self.graph.constant(none)];
        for &(value, there) in values {
            all.push(self.graph.choose(there, value, all[0]));
        }
        self.graph.fold(kind, &all)
    }

    fn quantify(&mut self, quantifier: Quantifier, variable: &str, domain: &Expr, body: &Expr) -> Result<Term> {
        let domain = self.term(domain)?;
        let numeric = matches!(quantifier, Quantifier::Min | Quantifier::Max | Quantifier::Sum);
        let mut values = Vec::new();
        for (member, there) in self.members(&domain)? {
            self.frame.locals.push((variable.to_owned(), member));
            let value = self.term(body)?;
            self.frame.locals.pop();
            values.push((if numeric { self.number(&value)? } else { self.condition(&value)? }, there));
        }
        let (kind, neutral) = match quantifier {
            Quantifier::Min => return Ok(Term::Number(self.extreme(Arithmetic::Min, &values))),
            Quantifier::Max => return Ok(Term::Number(self.extreme(Arithmetic::Max, &values))),
            Quantifier::Sum | Quantifier::Count => (Arithmetic::Add, 0),
            Quantifier::Any => (Arithmetic::Max, 0),
            Quantifier::All => (Arithmetic::Min, 1),
        };
        let mut all = vec![self.graph.constant(neutral)];
        for (value, there) in values {
            all.push(self.graph.choose(there, value, all[0]));
        }
        let folded = self.graph.fold(kind, &all);
        Ok(if kind == Arithmetic::Add { Term::Number(folded) } else { Term::Condition(folded) })
    }
}
