//! Reads expressions, by descent through the precedences.

use std::sync::Arc;

use super::{lexer::Token, parser::Parser};
use crate::{
    Result,
    lore::{Expr, Form, Formula, Operator, Quantifier, Source, syntax::Precedence},
};

/// The deepest that brackets and prefixes may nest.
const MAX_NESTING: usize = 64;

/// Reads a source that is one expression.
pub(in crate::lore) fn formula(source: Arc<Source>) -> Result<Formula> {
    let mut parser = Parser::new(source)?;
    let formula = parser.formula()?;
    if parser.is_at_end() { Ok(formula) } else { Err(parser.expected("an operator such as `and`")) }
}

impl Parser {
    pub fn formula(&mut self) -> Result<Formula> {
        Ok(Formula { expr: self.expression()?, source: self.source.clone() })
    }

    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(Precedence::Or)
    }

    /// Reads an expression inside another. The depth is limited, so that no text can exhaust the stack.
    fn nested(&mut self, level: Precedence) -> Result<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(self.source.error(self.next.start, format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let expr = self.level(level)?;
        self.nesting -= 1;
        Ok(expr)
    }

    /// Reads an expression that holds together at least as tightly as `level`.
    fn level(&mut self, level: Precedence) -> Result<Expr> {
        match level {
            Precedence::Not => self.negation(),
            Precedence::Primary => self.primary(),
            _ => self.chain(level),
        }
    }

    fn negation(&mut self) -> Result<Expr> {
        let start = self.next.start;
        if !self.take("not")? {
            return self.chain(Precedence::Comparison);
        }
        let inner = self.nested(Precedence::Not)?;
        Ok(Expr::new(Form::Not(inner.into()), start..self.previous_end))
    }

    /// Reads an operand, and any more that operators of one precedence join to it.
    fn chain(&mut self, level: Precedence) -> Result<Expr> {
        let start = self.next.start;
        let first = self.level(level.tighter())?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator(level) {
            self.advance()?;
            rest.push((operator, self.level(level.tighter())?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr::new(Form::joining(first, rest), start..self.previous_end))
    }

    /// The operator that comes next, if it has this precedence. A single `=` compares too.
    fn operator(&self, level: Precedence) -> Option<Operator> {
        if level == Precedence::Comparison && self.is("=") {
            return Some(Operator::Equal);
        }
        Operator::ALL.into_iter().find(|operator| operator.precedence() == level && self.is(operator.symbol()))
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.next.start;
        if self.take("(")? {
            let inner = self.expression_before(")")?;
            return Ok(Expr { span: start..self.previous_end, ..inner });
        }
        let form = if let Token::Number(number) = self.next.token {
            self.advance()?;
            Form::Number(number)
        } else if matches!(self.next.token, Token::Decimal | Token::Quotation(_)) {
            let text = self.spelling().to_owned();
            self.advance()?;
            Form::Datum(text)
        } else if self.take("-")? {
            Form::Negative(self.nested(Precedence::Primary)?.into())
        } else if self.take("{")? {
            Form::Set(self.list("}", Parser::expression)?)
        } else if self.take("if")? {
            let condition = self.expression_before("then")?;
            let value = self.expression_before("else")?;
            Form::If([condition, value, self.expression()?].into())
        } else {
            self.named()?
        };
        Ok(Expr::new(form, start..self.previous_end))
    }

    /// Reads what starts with a name: a diagram, a rectangle, a quantifier or a use.
    fn named(&mut self) -> Result<Form> {
        let name = self.name("a value")?;
        if name == "diagram" && self.take("{")? {
            return Ok(Form::Diagram(self.diagram()?.into()));
        }
        if self.take("..")? {
            return Ok(Form::Rectangle(name, self.name("a square")?));
        }
        if !self.take("(")? {
            return Ok(Form::Use(name, vec![]));
        }
        if let Some(quantifier) = Quantifier::named(&name)
            && let Some(variable) = self.variable()?
        {
            let domain = self.expression_before(":")?;
            let body = self.expression_before(")")?;
            return Ok(Form::Over(quantifier, variable, [domain, body].into()));
        }
        Ok(Form::Use(name, self.list(")", Parser::expression)?))
    }

    /// Reads a word and `in`, or nothing. That tells `min(x in men: ...)` from `min(x, y)`.
    fn variable(&mut self) -> Result<Option<String>> {
        let first = self.next.clone();
        let Token::Word(variable) = &first.token else { return Ok(None) };
        self.advance()?;
        if self.take("in")? {
            return Ok(Some(variable.clone()));
        }
        self.next = first;
        Ok(None)
    }

    /// Reads an expression, and the word or symbol that must close it.
    fn expression_before(&mut self, close: &str) -> Result<Expr> {
        let expr = self.expression()?;
        self.expect(close)?;
        Ok(expr)
    }
}
