//! Reads the statements that pick a move, each from just after its keyword.

use endlore_solver::Metric;

use super::{lexer::Token, parser::Parser};
use crate::{
    Result,
    lore::{Clause, Expr, Extreme, Form, Formula, Goal, Wish},
};

/// The most moves that a strategy may look ahead.
pub(super) const MAX_HORIZON: u32 = 4096;
/// The deepest alpha-beta search.
const MAX_PLIES: u32 = 12;

impl Parser {
    /// A goal or a stage. Its measure and what it holds may come in either order.
    pub fn goal(&mut self) -> Result<Goal> {
        let mut goal = self.labelled_condition()?;
        loop {
            if goal.measure.is_none()
                && let Some(measure) = self.measure()?
            {
                goal.measure = Some(measure);
            } else if goal.holding.is_none() && self.take("holding")? {
                goal.holding = Some(self.formula()?);
            } else {
                return Ok(goal);
            }
        }
    }

    pub fn labelled_condition(&mut self) -> Result<Goal> {
        let label = self.quotation()?;
        Ok(Goal { label, ..Goal::new(self.formula()?) })
    }

    pub fn preference(&mut self) -> Result<Clause> {
        let wish = if self.take("mate")? {
            Wish::Mate
        } else if self.take("capture")? {
            Wish::Capture
        } else if self.take("promotion")? {
            Wish::Promotion
        } else if matches!(&self.next.token, Token::Word(name) if name.starts_with(['K', 'k'])) {
            Wish::Ending(self.formula()?)
        } else {
            return Err(self.expected("`mate`, `capture`, `promotion` or an ending such as KQvK"));
        };
        Ok(Clause::Prefer(wish, self.setting("within", 1..=MAX_HORIZON)?))
    }

    pub fn advice(&mut self) -> Result<Clause> {
        let label = self.quotation()?;
        let when = self.after("when", Parser::formula)?;
        let is_forced = self.take("force")?;
        if !is_forced && !self.take("play")? {
            return Err(self.expected("`play` or `force`"));
        }
        let mut goal = Goal { label, ..Goal::new(self.formula()?) };
        let mut within = None;
        if is_forced {
            self.expect("within")?;
            within = Some(self.number_in("a number of moves", 1..=MAX_HORIZON)?);
            goal.holding = self.after("holding", Parser::formula)?;
        } else {
            goal.measure = self.measure()?;
        }
        Ok(Clause::Advice { when, goal, within })
    }

    pub fn search(&mut self) -> Result<Clause> {
        let plies = self.number_in("a number of plies", 1..=MAX_PLIES)?;
        let evaluation = self.after("evaluate", Parser::formula)?;
        Ok(Clause::Search { plies, evaluation })
    }

    pub fn oracle(&mut self) -> Result<Clause> {
        let metric = self.metric()?;
        let skill = self.setting("skill", 0..=100)?.unwrap_or(100);
        let seed = self.setting("seed", 0..=u32::MAX)?.unwrap_or(0);
        Ok(Clause::Oracle { metric, skill, seed: seed.into() })
    }

    pub fn metric(&mut self) -> Result<Metric> {
        let at = self.next.start;
        let name = self.name("dtc, dtm or dtz")?;
        name.parse::<Metric>().map_err(|cause| self.source.error(at, cause.to_string()))
    }

    /// A number to minimise or features to seek, if either comes next.
    fn measure(&mut self) -> Result<Option<Formula>> {
        if self.take("minimise")? || self.take("minimize")? {
            return self.formula().map(Some);
        }
        self.after("seek", Parser::priorities)
    }

    fn priorities(&mut self) -> Result<Formula> {
        let start = self.next.start;
        let mut priorities = Vec::new();
        while priorities.is_empty() || self.take(",")? {
            let extreme = Extreme::BOTH.into_iter().find(|extreme| self.is(extreme.word()));
            let extreme = extreme.ok_or_else(|| self.expected("`least` or `greatest`"))?;
            self.advance()?;
            priorities.push((extreme, self.expression()?));
        }
        let expr = Expr::new(Form::Priorities(priorities), start..self.previous_end);
        Ok(Formula { expr, source: self.source.clone() })
    }
}
