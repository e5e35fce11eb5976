//! Reads a file's statements. Each starts with a keyword, so line breaks mean nothing outside the headings.

use std::sync::Arc;

use endlore_solver::{Colour, excerpt};

use super::{
    clauses::MAX_HORIZON,
    headings::{self, HEADINGS},
    parser::{CONNECTIVES, Parser, STATEMENTS},
};
use crate::{
    Error, Result,
    error::suggestion,
    lore::{Clause, Definition, Document, Estimate, Goal, NEWEST_VERSION, RuleList, Source, VERSION},
};

/// The statements whose first words are free for use as names too.
const UNRESERVED: [&str; 13] = [
    "symmetry", "side", "start", "prefer", "stage", "advice", "avoid", "search", "oracle", "estimate", "metric",
    "rule50", "each",
];

/// Reads a source that is a whole file.
pub(in crate::lore) fn document(source: Arc<Source>) -> Result<Document> {
    let mut parser = Parser::new(source.clone())?;
    let version = parser.after("lore", Parser::version)?;

    let mut document = Document::empty(source);
    document.version = version.unwrap_or(VERSION);
    let mut headings = Vec::new();
    while !parser.is_at_end() {
        match parser.heading()? {
            Some(heading) => headings.push(heading),
            None => parser.statement(&mut document)?,
        }
    }
    document.ending = headings::ending(&document.source, &headings)?;
    Ok(document)
}

impl Parser {
    fn version(&mut self) -> Result<i64> {
        let at = self.next.start;
        let version = self.number("the language's version")?;
        if !(1..=NEWEST_VERSION).contains(&version) {
            return Err(self
                .source
                .error(at, format!("this is lore {version}, and this Endlore reads up to lore {NEWEST_VERSION}")));
        }
        Ok(version)
    }

    /// Reads one statement into a document.
    fn statement(&mut self, document: &mut Document) -> Result<()> {
        let at = self.next.start;
        let Some(keyword) = STATEMENTS.into_iter().chain(UNRESERVED).find(|keyword| self.is(keyword)) else {
            return Err(self.unknown_statement());
        };
        self.advance()?;
        match keyword {
            "define" | "feature" => document.definitions.push(self.definition(at, keyword == "feature")?),
            "symmetry" => {
                self.expect("none")?;
                document.symmetric = false;
            }
            "side" => document.side = self.colour()?,
            "start" if document.start.is_some() => return Err(self.source.error(at, "a strategy has one `start`")),
            "start" => document.start = Some(self.formula()?),
            "metric" => document.metric = Some(self.metric()?),
            "rule50" => document.rule50 = true,
            "each" => {
                self.expect("move")?;
                document.each_move = true;
            }
            "horizon" => self.horizon(at, document)?,
            "goal" => add_goal(document, self.goal()?),
            "stage" => add_stage(document, self.goal()?),
            "prefer" => document.clauses.push(self.preference()?),
            "advice" => document.clauses.push(self.advice()?),
            "avoid" => document.clauses.push(Clause::Avoid(self.labelled_condition()?)),
            "search" => document.clauses.push(self.search()?),
            "oracle" => document.clauses.push(self.oracle()?),
            "rules" => self.rules(at, document)?,
            "estimate" => document.estimates.push(self.estimate()?),
            _ => return Err(self.source.error(at, format!("`{keyword}` belongs between `rules` and its `otherwise`"))),
        }
        Ok(())
    }

    fn unknown_statement(&self) -> Error {
        let keywords = STATEMENTS.into_iter().chain(UNRESERVED).chain(HEADINGS).chain(CONNECTIVES);
        let hint = suggestion(self.spelling(), keywords);
        let found = excerpt(self.spelling());
        self.source.error(self.next.start, format!("expected a statement or an operator, not `{found}`{hint}"))
    }

    fn definition(&mut self, at: usize, is_feature: bool) -> Result<Definition> {
        let name = self.name("a name")?;
        let mut parameters = Vec::new();
        if !is_feature && self.take("(")? {
            parameters = self.list(")", |parser| parser.name("a parameter"))?;
        }
        let meaning = self.quotation()?;
        self.expect("=")?;
        let body = self.formula()?;
        Ok(Definition { name, parameters, meaning, is_feature, body, rule_list: None, span: at..self.previous_end })
    }

    fn horizon(&mut self, at: usize, document: &mut Document) -> Result<()> {
        let moves = self.number("a number of moves")?;
        if document.horizon.is_some() || !(1..=MAX_HORIZON.into()).contains(&moves) {
            return Err(self.source.error(at, format!("a strategy has one horizon, from 1 to {MAX_HORIZON}")));
        }
        document.horizon = Some(moves as u32);
        Ok(())
    }

    /// A list of rules, among which definitions may stand. With `as`, it is also a feature.
    fn rules(&mut self, at: usize, document: &mut Document) -> Result<()> {
        let target = self.label("what is predicted")?;
        let turn = self.after("for", Parser::colour)?;
        let name = self.after("as", |parser| parser.name("a name"))?;
        let mut list = RuleList { target, turn, rules: vec![], otherwise: None };
        loop {
            if self.take("when")? {
                let condition = self.formula()?;
                self.expect("then")?;
                list.rules.push((condition, self.label("a verdict")?));
            } else if self.is("define") || self.is("feature") {
                self.statement(document)?;
            } else {
                break;
            }
        }
        list.otherwise = self.after("otherwise", |parser| parser.label("a verdict"))?;

        if let Some(name) = name {
            let span = at..self.previous_end;
            document.definitions.push(Definition {
                name,
                parameters: vec![],
                meaning: Some(format!("what the learned rules say of {}", list.target)),
                is_feature: true,
                body: list.cases(&self.source, span.clone(), |verdict| list.number(verdict)),
                rule_list: Some(document.rule_lists.len()),
                span,
            });
        }
        document.rule_lists.push(list);
        Ok(())
    }

    fn estimate(&mut self) -> Result<Estimate> {
        let target = self.label("what is predicted")?;
        let turn = self.after("for", Parser::colour)?;
        self.expect("=")?;
        let sum = self.formula()?;
        let divisor = self.setting("over", 1..=u32::MAX)?.unwrap_or(1);
        Ok(Estimate { target, turn, sum, divisor: divisor.into() })
    }

    fn colour(&mut self) -> Result<Colour> {
        for colour in Colour::BOTH {
            if self.take(colour.name())? {
                return Ok(colour);
            }
        }
        Err(self.expected("`white` or `black`"))
    }
}

/// The goals act together, at the place of the first.
fn add_goal(document: &mut Document, goal: Goal) {
    if document.goals.is_empty() {
        document.clauses.push(Clause::Goals);
    }
    document.goals.push(goal);
}

/// The stages act together, at the place of the first.
fn add_stage(document: &mut Document, stage: Goal) {
    for clause in &mut document.clauses {
        if let Clause::Stages(stages) = clause {
            stages.push(stage);
            return;
        }
    }
    document.clauses.push(Clause::Stages(vec![stage]));
}
