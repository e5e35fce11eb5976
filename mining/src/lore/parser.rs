//! Reads statements and expressions. Each statement starts with a keyword, so line breaks mean nothing,
//! except that a heading (`ending`, `board`, `man`, `promotions`, `double_step`) takes the rest of its line.

use std::sync::Arc;

use endlore_solver::{Board, Colour, Ending, Variant, excerpt};

use super::{
    Definition, Document, Expr, Form, Formula, Operator, Quantifier, Source, VERSION,
    lexer::{self, Token},
    syntax::{Goal, RuleList},
};
use crate::{Error, Result, error::suggestion};

/// The deepest that brackets and prefixes may nest.
const MAX_NESTING: usize = 64;
const MAX_HORIZON: i64 = 4096;
const HEADINGS: [&str; 5] = ["ending", "board", "man", "promotions", "double_step"];
const STATEMENTS: [&str; 7] = ["define", "feature", "horizon", "goal", "rules", "when", "otherwise"];
const CONNECTIVES: [&str; 10] = ["and", "or", "not", "in", "if", "then", "else", "minimise", "minimize", "holding"];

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

struct Parser {
    source: Arc<Source>,
    token: Token,
    start: usize,
    end: usize,
    previous_end: usize,
    nesting: usize,
}

pub(super) fn formula(source: Arc<Source>) -> Result<Formula> {
    let mut parser = Parser::new(source)?;
    let formula = parser.formula()?;
    if parser.token == Token::End { Ok(formula) } else { Err(parser.expected("an operator such as `and`")) }
}

pub(super) fn document(source: Arc<Source>) -> Result<Document> {
    let mut parser = Parser::new(source.clone())?;
    if parser.take("lore")? {
        let at = parser.start;
        let version = parser.number("the language's version")?;
        if !(1..=VERSION).contains(&version) {
            return Err(source.error(at, format!("this is lore {version}, and this Endlore reads lore {VERSION}")));
        }
    }
    let mut document =
        Document { source, definitions: vec![], ending: None, horizon: None, goals: vec![], rule_lists: vec![] };
    let mut headings = Vec::new();
    while parser.token != Token::End {
        match HEADINGS.into_iter().find(|heading| parser.is(heading)) {
            Some(heading) => headings.push((heading, parser.start, parser.rest_of_line()?)),
            None => parser.statement(&mut document)?,
        }
    }
    document.ending = ending(&document.source, &headings)?;
    Ok(document)
}

/// Puts the headings together, whatever their order.
fn ending(source: &Source, headings: &[(&str, usize, String)]) -> Result<Option<Ending>> {
    let (mut variant, mut ending) = (Variant::default(), None);
    for wanted in ["board", "man", "promotions", "double_step", "ending"] {
        for (count, (_, at, value)) in headings.iter().filter(|heading| heading.0 == wanted).enumerate() {
            match (wanted, value.as_str()) {
                ("man", _) => variant.declare(value),
                _ if count > 0 => return Err(source.error(*at, format!("`{wanted}` is given twice"))),
                ("board", _) => value.parse::<Board>().map(|board| variant = Variant::new(board)),
                ("promotions", _) => variant.set_promotions(value),
                ("double_step", "true" | "false") => variant.set_double_step(value == "true"),
                ("double_step", _) => return Err(source.error(*at, "`double_step` is true or false")),
                _ => Ending::parse(&Arc::new(variant.clone()), value).map(|parsed| ending = Some(parsed)),
            }
            .map_err(|cause| source.error(*at, cause.to_string()))?;
        }
    }
    match headings.first() {
        Some((heading, at, _)) if ending.is_none() => {
            Err(source.error(*at, format!("`{heading}` needs an `ending` too")))
        }
        _ => Ok(ending),
    }
}

impl Parser {
    fn new(source: Arc<Source>) -> Result<Parser> {
        let (token, start, end) = lexer::next(&source, 0)?;
        Ok(Parser { source, token, start, end, previous_end: 0, nesting: 0 })
    }

    fn advance(&mut self) -> Result<Token> {
        let (token, start, end) = lexer::next(&self.source, self.end)?;
        (self.previous_end, self.start, self.end) = (self.end, start, end);
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn is(&self, text: &str) -> bool {
        match &self.token {
            Token::Word(word) => word == text,
            Token::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }

    fn take(&mut self, text: &str) -> Result<bool> {
        Ok(self.is(text) && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        if self.token == Token::End {
            return self.source.error(self.previous_end, format!("expected {what}, but the text ends"));
        }
        self.source
            .error(self.start, format!("expected {what}, not `{}`", excerpt(&self.source.text[self.start..self.end])))
    }

    fn rest_of_line(&mut self) -> Result<String> {
        let rest = &self.source.text[self.end..];
        let value = rest[..rest.find(['\n', '#']).unwrap_or(rest.len())].to_owned();
        self.end += value.len();
        self.advance()?;
        Ok(value.trim().to_owned())
    }

    fn name(&mut self, what: &str) -> Result<String> {
        match self.token.clone() {
            Token::Word(word) if !is_keyword(&word) => self.advance().map(|_| word),
            _ => Err(self.expected(what)),
        }
    }

    fn number(&mut self, what: &str) -> Result<i64> {
        if let Token::Number(number) = self.token { self.advance().map(|_| number) } else { Err(self.expected(what)) }
    }

    fn quotation(&mut self) -> Result<Option<String>> {
        if let Token::Text(text) = self.token.clone() { self.advance().map(|_| Some(text)) } else { Ok(None) }
    }

    /// A word, a number or a quotation.
    fn label(&mut self, what: &str) -> Result<String> {
        match self.token.clone() {
            Token::Number(number) => self.advance().map(|_| number.to_string()),
            Token::Text(text) => self.advance().map(|_| text),
            _ => self.name(what),
        }
    }

    fn statement(&mut self, document: &mut Document) -> Result<()> {
        let at = self.start;
        let Some(keyword) = STATEMENTS.into_iter().find(|keyword| self.is(keyword)) else {
            let hint =
                suggestion(&self.source.text[at..self.end], STATEMENTS.into_iter().chain(HEADINGS).chain(CONNECTIVES));
            let found = excerpt(&self.source.text[at..self.end]);
            return Err(self.source.error(at, format!("expected a statement or an operator, not `{found}`{hint}")));
        };
        self.advance()?;
        match keyword {
            "define" | "feature" => {
                let definition = self.definition(at, keyword == "feature")?;
                document.definitions.push(definition);
            }
            "horizon" => {
                let horizon = self.number("a number of moves")?;
                if !(1..=MAX_HORIZON).contains(&horizon) || document.horizon.replace(horizon as u32).is_some() {
                    return Err(self.source.error(at, format!("a strategy has one horizon, from 1 to {MAX_HORIZON}")));
                }
            }
            "goal" => {
                let (label, condition) = (self.quotation()?, self.formula()?);
                let mut goal = Goal { label, condition, measure: None, holding: None };
                loop {
                    if goal.measure.is_none() && (self.take("minimise")? || self.take("minimize")?) {
                        goal.measure = Some(self.formula()?);
                    } else if goal.holding.is_none() && self.take("holding")? {
                        goal.holding = Some(self.formula()?);
                    } else {
                        break document.goals.push(goal);
                    }
                }
            }
            "rules" => {
                let (target, mut turn) = (self.label("what the rules predict")?, None);
                if self.take("for")? {
                    turn = Colour::BOTH.into_iter().find(|colour| self.is(colour.name()));
                    turn.ok_or_else(|| self.expected("`white` or `black`"))?;
                    self.advance()?;
                }
                document.rule_lists.push(RuleList { target, turn, rules: vec![], otherwise: None });
            }
            _ => {
                let Some(list) = document.rule_lists.last_mut().filter(|list| list.otherwise.is_none()) else {
                    return Err(self
                        .source
                        .error(at, format!("`{keyword}` belongs between `rules` and its `otherwise`")));
                };
                if keyword == "when" {
                    let condition = self.formula()?;
                    self.expect("then")?;
                    list.rules.push((condition, self.label("a verdict")?));
                } else {
                    list.otherwise = Some(self.label("a verdict")?);
                }
            }
        }
        Ok(())
    }

    fn definition(&mut self, at: usize, is_feature: bool) -> Result<Definition> {
        let name = self.name("a name")?;
        let parameters =
            if !is_feature && self.take("(")? { self.list(")", |parser| parser.name("a parameter"))? } else { vec![] };
        let meaning = self.quotation()?;
        self.expect("=")?;
        let body = self.formula()?;
        Ok(Definition { name, parameters, meaning, is_feature, body, span: at..self.previous_end })
    }

    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Parser) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close)? {
            items.push(item(self)?);
            if !self.take(",")? && !self.is(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn formula(&mut self) -> Result<Formula> {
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
