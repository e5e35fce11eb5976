//! Reads a file's statements. Each starts with a keyword, so line breaks mean nothing, except that a heading
//! (`ending`, `board`, `man`, `promotions`, `double_step`) takes the rest of its line.

use std::sync::Arc;

use endlore_solver::{Board, Colour, Ending, Variant, excerpt};

use super::{
    Clause, Definition, Document, Estimate, Goal, RuleList, Source, VERSION, Wish,
    lexer::Token,
    parser::{CONNECTIVES, Parser, STATEMENTS},
};
use crate::{Result, error::suggestion};

const MAX_HORIZON: i64 = 4096;
/// The deepest alpha-beta search.
const MAX_PLIES: i64 = 12;
const HEADINGS: [&str; 5] = ["ending", "board", "man", "promotions", "double_step"];
/// The statements whose first words are free for use as names too.
const CLAUSES: [&str; 10] =
    ["symmetry", "side", "start", "prefer", "stage", "advice", "avoid", "search", "oracle", "estimate"];

pub(super) fn document(source: Arc<Source>) -> Result<Document> {
    let mut parser = Parser::new(source.clone())?;
    if parser.take("lore")? {
        let at = parser.start;
        let version = parser.number("the language's version")?;
        if !(1..=VERSION).contains(&version) {
            return Err(source.error(at, format!("this is lore {version}, and this Endlore reads lore {VERSION}")));
        }
    }
    let mut document = Document {
        source,
        definitions: vec![],
        ending: None,
        horizon: None,
        goals: vec![],
        rule_lists: vec![],
        estimates: vec![],
        symmetric: true,
        side: Colour::White,
        start: None,
        clauses: vec![],
    };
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
    fn statement(&mut self, document: &mut Document) -> Result<()> {
        let (at, keywords) = (self.start, STATEMENTS.into_iter().chain(CLAUSES));
        let Some(keyword) = keywords.clone().find(|keyword| self.is(keyword)) else {
            let hint = suggestion(&self.source.text[at..self.end], keywords.chain(HEADINGS).chain(CONNECTIVES));
            let found = excerpt(&self.source.text[at..self.end]);
            return Err(self.source.error(at, format!("expected a statement or an operator, not `{found}`{hint}")));
        };
        self.advance()?;
        match keyword {
            "define" | "feature" => document.definitions.push(self.definition(at, keyword == "feature")?),
            "symmetry" => document.symmetric = self.expect("none").map(|()| false)?,
            "side" => document.side = self.colour()?,
            "start" if document.start.is_some() => return Err(self.source.error(at, "a strategy has one `start`")),
            "start" => document.start = Some(self.formula()?),
            "horizon" => {
                let horizon = self.number("a number of moves")?;
                if !(1..=MAX_HORIZON).contains(&horizon) || document.horizon.replace(horizon as u32).is_some() {
                    return Err(self.source.error(at, format!("a strategy has one horizon, from 1 to {MAX_HORIZON}")));
                }
            }
            "goal" => {
                document.clauses.extend(document.goals.is_empty().then_some(Clause::Goals));
                document.goals.push(self.goal()?);
            }
            "stage" => match (self.goal()?, document.clauses.iter_mut().find(|own| matches!(own, Clause::Stages(_)))) {
                (stage, Some(Clause::Stages(stages))) => stages.push(stage),
                (stage, _) => document.clauses.push(Clause::Stages(vec![stage])),
            },
            "rules" => self.rules(at, document)?,
            "estimate" => {
                let (target, turn) = self.target()?;
                self.expect("=")?;
                let sum = self.formula()?;
                let divisor = self.option("over", 1..=i16::MAX.into())?.unwrap_or(1).into();
                document.estimates.push(Estimate { target, turn, sum, divisor });
            }
            "when" | "otherwise" => {
                return Err(self.source.error(at, format!("`{keyword}` belongs between `rules` and its `otherwise`")));
            }
            _ => document.clauses.push(self.clause(keyword)?),
        }
        Ok(())
    }

    fn clause(&mut self, keyword: &str) -> Result<Clause> {
        Ok(match keyword {
            "prefer" => {
                let wishes = [("mate", Wish::Mate), ("capture", Wish::Capture), ("promotion", Wish::Promotion)];
                let wish = match wishes.into_iter().find(|wish| self.is(wish.0)) {
                    Some((_, wish)) => self.advance().map(|_| wish)?,
                    None if matches!(&self.token, Token::Word(name) if name.starts_with(['K', 'k'])) => {
                        Wish::Ending(self.formula()?)
                    }
                    None => return Err(self.expected("`mate`, `capture`, `promotion` or an ending such as KQvK")),
                };
                Clause::Prefer(wish, self.option("within", 1..=MAX_HORIZON)?)
            }
            "advice" => self.advice()?,
            "avoid" => {
                let (label, condition) = (self.quotation()?, self.formula()?);
                Clause::Avoid(Goal { label, condition, measure: None, holding: None })
            }
            "search" => {
                let plies = self.bounded("a number of plies", 1..=MAX_PLIES)?;
                Clause::Search { plies, evaluation: self.take("evaluate")?.then(|| self.formula()).transpose()? }
            }
            _ => {
                let at = self.start;
                let metric = self.name("dtc, dtm or dtz")?.parse();
                Clause::Oracle {
                    metric: metric.map_err(|cause: endlore_solver::Error| self.source.error(at, cause.to_string()))?,
                    skill: self.option("skill", 0..=100)?.unwrap_or(100),
                    seed: self.option("seed", 0..=u32::MAX.into())?.unwrap_or(0).into(),
                }
            }
        })
    }

    fn advice(&mut self) -> Result<Clause> {
        let label = self.quotation()?;
        let when = self.take("when")?.then(|| self.formula()).transpose()?;
        let forced = self.take("force")?;
        if !forced && !self.take("play")? {
            return Err(self.expected("`play` or `force`"));
        }
        let mut goal = Goal { label, condition: self.formula()?, measure: None, holding: None };
        let within =
            forced.then(|| self.expect("within").and_then(|()| self.bounded("a number of moves", 1..=MAX_HORIZON)));
        if forced && self.take("holding")? {
            goal.holding = Some(self.formula()?);
        } else if !forced && (self.take("minimise")? || self.take("minimize")?) {
            goal.measure = Some(self.formula()?);
        }
        Ok(Clause::Advice { when, goal, within: within.transpose()? })
    }

    fn goal(&mut self) -> Result<Goal> {
        let (label, condition) = (self.quotation()?, self.formula()?);
        let mut goal = Goal { label, condition, measure: None, holding: None };
        loop {
            if goal.measure.is_none() && (self.take("minimise")? || self.take("minimize")?) {
                goal.measure = Some(self.formula()?);
            } else if goal.holding.is_none() && self.take("holding")? {
                goal.holding = Some(self.formula()?);
            } else {
                return Ok(goal);
            }
        }
    }

    /// A list of rules. With `as`, it is also a feature.
    fn rules(&mut self, at: usize, document: &mut Document) -> Result<()> {
        let (target, turn) = self.target()?;
        let name = self.take("as")?.then(|| self.name("a name")).transpose()?;
        let mut list = RuleList { target, turn, rules: vec![], otherwise: None };
        while list.otherwise.is_none() {
            if self.take("when")? {
                let condition = self.formula()?;
                self.expect("then")?;
                list.rules.push((condition, self.label("a verdict")?));
            } else if self.take("otherwise")? {
                list.otherwise = Some(self.label("a verdict")?);
            } else if self.is("define") || self.is("feature") {
                self.statement(document)?;
            } else {
                break;
            }
        }
        if let Some(name) = name {
            let span = at..self.previous_end;
            let body = list.cases(&self.source, span.clone(), |verdict| list.number(verdict));
            let meaning = Some(format!("what the learned rules say of {}", list.target));
            document.definitions.push(Definition { name, parameters: vec![], meaning, is_feature: true, body, span });
        }
        document.rule_lists.push(list);
        Ok(())
    }

    fn target(&mut self) -> Result<(String, Option<Colour>)> {
        Ok((self.label("what is predicted")?, self.take("for")?.then(|| self.colour()).transpose()?))
    }

    fn colour(&mut self) -> Result<Colour> {
        let colour = Colour::BOTH.into_iter().find(|colour| self.is(colour.name()));
        let colour = colour.ok_or_else(|| self.expected("`white` or `black`"))?;
        self.advance().map(|_| colour)
    }

    fn bounded(&mut self, what: &str, range: std::ops::RangeInclusive<i64>) -> Result<u32> {
        match (self.start, self.number(what)?) {
            (_, number) if range.contains(&number) => Ok(number as u32),
            (at, _) => Err(self.source.error(at, format!("expected {what} from {} to {}", range.start(), range.end()))),
        }
    }

    /// The number after a word, if that comes next.
    fn option(&mut self, word: &str, range: std::ops::RangeInclusive<i64>) -> Result<Option<u32>> {
        self.take(word)?.then(|| self.bounded("a number", range)).transpose()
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
}
