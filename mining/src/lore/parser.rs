//! Reads tokens and expressions.

use std::sync::Arc;

use endlore_solver::excerpt;

use super::{
    Expr, Form, Formula, Operator, Quantifier, Source,
    lexer::{self, Token},
};
use crate::{Error, Result};

/// The deepest that brackets and prefixes may nest.
const MAX_NESTING: usize = 64;
/// The statements whose first words cannot be names.
pub(super) const STATEMENTS: [&str; 7] = ["define", "feature", "horizon", "goal", "rules", "when", "otherwise"];
pub(super) const CONNECTIVES: [&str; 10] =
    ["and", "or", "not", "in", "if", "then", "else", "minimise", "minimize", "holding"];

/// Binary operators, from the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 7] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("==", Operator::Equal),
        ("=", Operator::Equal),
        ("!=", Operator::Unequal),
        ("in", Operator::In),
    ],
    &[("|", Operator::Union)],
    &[("&", Operator::Intersection)],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
    &[("*", Operator::Times)],
];
const COMPARISONS: usize = 2;

const QUANTIFIERS: [(&str, Quantifier); 6] = [
    ("min", Quantifier::Min),
    ("max", Quantifier::Max),
    ("sum", Quantifier::Sum),
    ("count", Quantifier::Count),
    ("any", Quantifier::Any),
    ("all", Quantifier::All),
];

pub(super) fn is_keyword(word: &str) -> bool {
    STATEMENTS.contains(&word) || CONNECTIVES.contains(&word)
}

pub(super) struct Parser {
    pub source: Arc<Source>,
    pub token: Token,
    pub start: usize,
    pub end: usize,
    pub previous_end: usize,
    nesting: usize,
}

pub(super) fn formula(source: Arc<Source>) -> Result<Formula> {
    let mut parser = Parser::new(source)?;
    let formula = parser.formula()?;
    if parser.token == Token::End { Ok(formula) } else { Err(parser.expected("an operator such as `and`")) }
}

impl Parser {
    pub fn new(source: Arc<Source>) -> Result<Parser> {
        let (token, start, end) = lexer::next(&source, 0)?;
        Ok(Parser { source, token, start, end, previous_end: 0, nesting: 0 })
    }

    pub fn advance(&mut self) -> Result<Token> {
        let (token, start, end) = lexer::next(&self.source, self.end)?;
        (self.previous_end, self.start, self.end) = (self.end, start, end);
        Ok(std::mem::replace(&mut self.token, token))
    }

    pub fn is(&self, text: &str) -> bool {
        match &self.token {
            Token::Word(word) => word == text,
            Token::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }

    pub fn take(&mut self, text: &str) -> Result<bool> {
        Ok(self.is(text) && self.advance().map(|_| true)?)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Error {
        if self.token == Token::End {
            return self.source.error(self.previous_end, format!("expected {what}, but the text ends"));
        }
        self.source
            .error(self.start, format!("expected {what}, not `{}`", excerpt(&self.source.text[self.start..self.end])))
    }

    pub fn rest_of_line(&mut self) -> Result<String> {
        let rest = &self.source.text[self.end..];
        let value = rest[..rest.find(['\n', '#']).unwrap_or(rest.len())].to_owned();
        self.end += value.len();
        self.advance()?;
        Ok(value.trim().to_owned())
    }

    pub fn name(&mut self, what: &str) -> Result<String> {
        match self.token.clone() {
            Token::Word(word) if !is_keyword(&word) => self.advance().map(|_| word),
            _ => Err(self.expected(what)),
        }
    }

    pub fn number(&mut self, what: &str) -> Result<i64> {
        if let Token::Number(number) = self.token { self.advance().map(|_| number) } else { Err(self.expected(what)) }
    }

    pub fn quotation(&mut self) -> Result<Option<String>> {
        if let Token::Text(text) = self.token.clone() { self.advance().map(|_| Some(text)) } else { Ok(None) }
    }

    /// A word, a number or a quotation.
    pub fn label(&mut self, what: &str) -> Result<String> {
        match self.token.clone() {
            Token::Number(number) => self.advance().map(|_| number.to_string()),
            Token::Text(text) => self.advance().map(|_| text),
            _ => self.name(what),
        }
    }

    pub fn list<T>(&mut self, close: &str, item: impl Fn(&mut Parser) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close)? {
            items.push(item(self)?);
            if !self.take(",")? && !self.is(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub fn formula(&mut self) -> Result<Formula> {
        let start = self.start;
        let expr = self.expression()?;
        Ok(Formula { expr, source: self.source.clone(), span: start..self.previous_end })
    }

    fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.level(0))
    }

    fn nested(&mut self, read: impl FnOnce(&mut Parser) -> Result<Expr>) -> Result<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(self.source.error(self.start, format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        read(self).inspect(|_| self.nesting -= 1)
    }

    fn level(&mut self, level: usize) -> Result<Expr> {
        let at = self.start;
        if level == COMPARISONS && self.take("not")? {
            return Ok(Expr { at, form: Form::Not(self.nested(|parser| parser.level(level))?.into()) });
        }
        let Some(operators) = LEVELS.get(level) else { return self.primary() };
        let (first, mut rest) = (self.level(level + 1)?, Vec::new());
        while let Some(&(_, operator)) = operators.iter().find(|operator| self.is(operator.0)) {
            self.advance()?;
            rest.push((operator, self.level(level + 1)?));
        }
        Ok(match level {
            _ if rest.is_empty() => first,
            COMPARISONS => Expr { at, form: Form::Comparison(first.into(), rest) },
            _ => Expr { at, form: Form::Chain(first.into(), rest) },
        })
    }

    fn primary(&mut self) -> Result<Expr> {
        let at = self.start;
        let form = if let Token::Number(number) = self.token {
            self.advance()?;
            Form::Number(number)
        } else if self.take("-")? {
            Form::Negative(self.nested(Parser::primary)?.into())
        } else if self.take("(")? {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        } else if self.take("{")? {
            Form::Set(self.list("}", Parser::expression)?)
        } else if self.take("if")? {
            let mut part = |word| self.expression().and_then(|part| self.expect(word).map(|()| part));
            Form::If([part("then")?, part("else")?, self.expression()?].into())
        } else {
            let name = self.name("a value")?;
            if self.take("..")? {
                Form::Rectangle(name, self.name("a square")?)
            } else if self.take("(")? {
                self.call(name)?
            } else {
                Form::Use(name, vec![])
            }
        };
        Ok(Expr { at, form })
    }

    /// What follows a name and its opening bracket.
    fn call(&mut self, name: String) -> Result<Form> {
        let arguments_start = (self.token.clone(), self.start, self.end);
        let quantifier = QUANTIFIERS.iter().find(|quantifier| quantifier.0 == name);
        if let (Some(&(_, quantifier)), Token::Word(variable)) = (quantifier, self.token.clone()) {
            self.advance()?;
            if self.take("in")? {
                let domain = self.expression()?;
                self.expect(":")?;
                let body = self.expression()?;
                self.expect(")")?;
                return Ok(Form::Over(quantifier, variable, [domain, body].into()));
            }
            (self.token, self.start, self.end) = arguments_start;
        }
        Ok(Form::Use(name, self.list(")", Parser::expression)?))
    }
}
