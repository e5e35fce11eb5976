//! What names stand for: variables, definitions, supplied features, men, squares and built-ins, in that order.

use std::mem::{replace, take};

use endlore_solver::{Square, Symmetry};

use super::{
    builtins::{BUILTINS, Builtin},
    compiler::{Address, Compiler, Frame, Unrolled},
    term::{Placed, Term},
};
use crate::{
    Error, Result,
    concept::graph::{Input, Op, SetOp},
    error::suggestion,
    lore::{Definition, Supplied, men_named},
};

impl Compiler<'_> {
    pub fn apply(&mut self, name: &str, arguments: Vec<Placed>, at: usize) -> Result<Term> {
        let scope = self.scope;
        let plain = if let Some(local) = self.frame.local(name) {
            match (local, &arguments[..]) {
                (&Term::Symmetry(symmetry), [argument]) => return self.image(symmetry, argument),
                _ => local.clone(),
            }
        } else if let Some((address, definition)) = scope.find(name, self.frame.view) {
            return self.use_definition(address, definition, arguments, at);
        } else if let Some(place) = scope.supplied().iter().position(|feature| feature.name == name) {
            self.supplied(place)
        } else if let Some(slots) = men_named(scope.ending(), name) {
            // One of two like men is told from the other by its square's number.
            self.oriented |= name.ends_with(|c: char| c.is_ascii_digit());
            Term::Men(slots)
        } else if let Some(square) = self.literal(name) {
            Term::Square(self.graph.constant(square as i32))
        } else if let Some(builtin) = Builtin::named(name, arguments.len()) {
            self.call = at;
            return builtin.apply(self, &arguments, at);
        } else {
            return Err(self.unknown(name, at));
        };
        if arguments.is_empty() { Ok(plain) } else { Err(self.error(at, format!("`{name}` takes no arguments"))) }
    }

    fn use_definition(
        &mut self,
        address: Address,
        definition: &Definition,
        arguments: Vec<Placed>,
        at: usize,
    ) -> Result<Term> {
        let name = &definition.name;
        let wanted = definition.parameters.len();
        if wanted != arguments.len() {
            return Err(self.error(at, format!("`{name}` takes {wanted} arguments, not {}", arguments.len())));
        }
        if self.unrolling.contains(&address) {
            return Err(self.error(at, format!("`{name}` is defined in terms of itself")));
        }
        if !arguments.is_empty() {
            return self.unroll(address, definition, arguments);
        }
        // With no parameters it is unrolled only once, and so has a limit on work of its own.
        if !self.unrolled.contains_key(&address) {
            let outer_work = take(&mut self.work);
            let outer_oriented = take(&mut self.oriented);
            let term = self.unroll(address, definition, arguments)?;
            self.unrolled.insert(address, Unrolled { term, oriented: self.oriented });
            self.work = outer_work;
            self.oriented = outer_oriented;
        }
        let unrolled = &self.unrolled[&address];
        self.oriented |= unrolled.oriented;
        Ok(unrolled.term.clone())
    }

    /// Compiles a definition's body, which sees its parameters, its own file and the files before that.
    fn unroll(&mut self, address: Address, definition: &Definition, arguments: Vec<Placed>) -> Result<Term> {
        let (file, _) = address;
        let values = arguments.into_iter().map(|argument| argument.term);
        let locals = definition.parameters.iter().cloned().zip(values).collect();
        let inner = Frame { source: definition.body.source.clone(), view: file + 1, locals };
        let outer = replace(&mut self.frame, inner);
        self.unrolling.push(address);
        let body = self.term(&definition.body.expr)?;
        self.unrolling.pop();
        self.frame = outer;
        Ok(body.term)
    }

    fn supplied(&mut self, place: usize) -> Term {
        self.oracle = true;
        let input = Op::Input(Input::Supplied(place));
        if self.scope.supplied()[place].is_condition {
            Term::Condition(self.graph.add(input, (0, 1)))
        } else {
            Term::Number(self.graph.add(input, (-1, Supplied::GREATEST as i32)))
        }
    }

    fn literal(&mut self, name: &str) -> Option<Square> {
        self.scope.ending().board().square(name).inspect(|_| self.oriented = true)
    }

    pub fn rectangle(&mut self, names: [&String; 2], at: usize) -> Result<Term> {
        let board = self.scope.ending().board();
        let [Some(a), Some(b)] = names.map(|name| self.literal(name)) else {
            return Err(
                self.error(at, format!("a rectangle runs between two squares of the {board} board, as in a1..c3"))
            );
        };
        let within = |value: usize, end: usize, far_end: usize| (end.min(far_end)..=end.max(far_end)).contains(&value);
        let inside = |&square: &Square| {
            within(board.file(square), board.file(a), board.file(b))
                && within(board.rank(square), board.rank(a), board.rank(b))
        };
        Ok(Term::Squares(self.graph.fixed((0..board.squares()).filter(inside))))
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
        let names = (self.frame.locals.iter().map(|(local, _)| local.as_str()))
            .chain(self.scope.visible().map(|(_, definition)| definition.name.as_str()))
            .chain(self.scope.supplied().iter().map(|feature| feature.name.as_str()))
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
}
