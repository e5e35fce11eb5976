//! Plain search with an evaluation: alpha-beta to a fixed depth, with conversions followed to a quiet position.

use std::sync::Arc;

use endlore_solver::{Colour, Field, Metric, Node, Ply, Value, Web};

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{
    Context, Formula, Result,
    concept::{Kind, Program},
    moves::Oracle,
};

/// The evaluation of a search that states none, for White.
const MATERIAL_AND_MOBILITY: &str = "20 * (material(white) - material(black)) + mobility(white) - mobility(black)";
/// Above every evaluation.
const WON: i32 = 1 << 16;
const MATE: i32 = 1 << 17;
/// Above every value, a quick mate's included.
const INFINITE: i32 = 2 * MATE;

enum Evaluation {
    /// White's number is the base plus the position's value.
    Formula { values: Field<u16>, base: i16 },
    /// The ending lacks a man that the formula names, so its table tells.
    Table(Arc<Field<u16>>),
}

impl Evaluation {
    /// For one of the web's endings.
    fn new(context: &Context, ending: usize, turn: Colour, formula: &Formula) -> Result<Evaluation> {
        let (values, base) = if ending == 0 {
            context.measure(turn, formula)?
        } else {
            let scope = context.scope().moved_to(context.web().spaces()[ending].ending())?;
            if Program::compile(&scope, Colour::White, [(formula, Some(Kind::Number))]).is_err() {
                return Ok(Evaluation::Table(context.values(ending, Metric::Dtc.into(), turn)?));
            }
            Context::new(context.tables(), scope, context.scoring())?.measure(turn, formula)?
        };
        Ok(Evaluation::Formula { values, base })
    }
}

pub(super) struct Searcher<'a> {
    web: &'a Web,
    plies: u32,
    /// By the web's ending and the side to move.
    evaluations: Vec<[Evaluation; 2]>,
}

impl<'a> Searcher<'a> {
    pub fn new(context: &'a Context<'a>, plies: u32, formula: Option<&Formula>) -> Result<Self> {
        let web = context.web();
        let usual = Formula::parse("the evaluation", MATERIAL_AND_MOBILITY)?;
        let formula = formula.unwrap_or(&usual);
        let as_large = web.spaces().iter().filter(|space| space.ending().men().len() == context.ending().men().len());
        context.require_bytes("a search", 5.0 * as_large.count() as f64)?;
        let mut evaluations = Vec::new();
        for ending in 0..web.spaces().len() {
            let white = Evaluation::new(context, ending, Colour::White, formula)?;
            let black = Evaluation::new(context, ending, Colour::Black, formula)?;
            evaluations.push([white, black]);
        }
        Ok(Searcher { web, plies, evaluations })
    }

    /// The most moves of its own in a line, if every conversion that is left follows the last ply.
    pub fn horizon(&self) -> u32 {
        let capturable = &self.web.spaces()[0].ending().men()[2..];
        let promotions = capturable.iter().filter(|piece| piece.is_pawn()).count();
        (self.plies + (capturable.len() + promotions) as u32).div_ceil(2)
    }

    /// The value for the side to move. `stack` holds the moves of the line so far.
    fn value(&self, node: Node, plies_left: i32, mut alpha: i32, beta: i32, stack: &mut Vec<Ply>) -> i32 {
        let index = self.web.index(node);
        let standing = match &self.evaluations[node.ending][node.turn.index()] {
            Evaluation::Formula { values, base } => {
                (i32::from(values[index]) + i32::from(*base)) * node.turn.forward() as i32
            }
            Evaluation::Table(values) => {
                let value = Value(values[index]);
                return (i32::from(value.is_win()) - i32::from(value.is_loss())) * WON;
            }
        };
        let start = stack.len();
        self.web.plies(node, stack);
        if stack.len() == start {
            return if self.web.in_check(node) { -MATE - plies_left } else { 0 };
        }
        if plies_left <= 0 {
            alpha = alpha.max(standing);
        }
        for place in start..stack.len() {
            let ply = stack[place];
            if alpha < beta && (plies_left > 0 || ply.played.converts()) {
                alpha = alpha.max(-self.value(ply.next, plies_left - 1, -beta, -alpha, stack));
            }
        }
        stack.truncate(start);
        alpha
    }
}

impl Tier for Searcher<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule::to_follow(format!("a search of {} plies", self.plies))]
    }

    fn rate(&self, candidates: &Candidates, _: &Oracle) -> Result<Vec<Rating>> {
        let mut ratings = Vec::new();
        let mut stack = Vec::new();
        for place in 0..candidates.nodes.len() {
            // A move that ties with the best so far gets its true score, and a worse one only some lower score.
            let mut best = -INFINITE + 1;
            for ply in &candidates.plies[candidates.span(place)] {
                let value = -self.value(ply.next, self.plies as i32 - 1, -INFINITE, 1 - best, &mut stack);
                best = best.max(value);
                ratings.push(Rating { moves: self.plies.div_ceil(2) as u16, ..Rating::of((value + INFINITE) as u32) });
            }
        }
        Ok(ratings)
    }

    fn judges_at_sight(&self) -> bool {
        false
    }
}
