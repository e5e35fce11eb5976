//! Plain search with an evaluation: alpha-beta to a fixed depth, with conversions followed to a quiet position.

use endlore_solver::{Colour, Field, Metric, Node, Ply, Value, Web};

use super::tier::{Options, Rating, Rule, Tier};
use crate::{
    Context, Formula, Result,
    concept::{Kind, Program},
    moves::Oracle,
};

/// For White.
const MATERIAL_AND_MOBILITY: &str = "20 * (material(white) - material(black)) + mobility(white) - mobility(black)";
/// Above every evaluation.
const WON: i32 = 1 << 16;
const MATE: i32 = 1 << 17;

enum Evaluation {
    /// White's number, less its least.
    Formula(Field<u16>, i16),
    /// The ending lacks a man that the formula names, so its table tells.
    Table(std::sync::Arc<Field<u16>>),
}

pub(super) struct Searcher<'a> {
    web: &'a Web,
    plies: u32,
    /// By the web's ending and the side to move.
    evaluations: Vec<[Evaluation; 2]>,
}

impl<'a> Searcher<'a> {
    pub fn new(context: &'a Context<'a>, plies: u32, formula: Option<&Formula>) -> Result<Self> {
        let (web, usual) = (context.web(), Formula::parse("the evaluation", MATERIAL_AND_MOBILITY)?);
        let formula = formula.unwrap_or(&usual);
        let as_large = web.spaces().iter().filter(|space| space.ending().men().len() == context.ending().men().len());
        context.require_bytes("a search", 5.0 * as_large.count() as f64)?;
        let mut evaluations = Vec::new();
        for (ending, space) in web.spaces().iter().enumerate() {
            let other = Context::new(context.tables(), context.scope().moved_to(space.ending())?, context.scoring())?;
            let suits = Program::compile(other.scope(), Colour::White, [(formula, Some(Kind::Number))]).is_ok();
            let [white, black] = Colour::BOTH.map(|turn| match (ending, suits) {
                (0, _) => context.measure(turn, formula).map(|(values, low)| Evaluation::Formula(values, low)),
                (_, true) => other.measure(turn, formula).map(|(values, low)| Evaluation::Formula(values, low)),
                _ => context.values(ending, Metric::Dtc.into(), turn).map(Evaluation::Table),
            });
            evaluations.push([white?, black?]);
        }
        Ok(Searcher { web, plies, evaluations })
    }

    /// The most moves of its own in a line, if every conversion that is left follows the last ply.
    pub fn horizon(&self) -> u32 {
        let men = &self.web.spaces()[0].ending().men()[2..];
        (self.plies + (men.len() + men.iter().filter(|piece| piece.is_pawn()).count()) as u32).div_ceil(2)
    }

    /// The value for the side to move. `stack` holds the moves of the line so far.
    fn value(&self, node: Node, left: i32, (mut alpha, beta): (i32, i32), stack: &mut Vec<Ply>) -> i32 {
        let standing = match &self.evaluations[node.ending][node.turn.index()] {
            Evaluation::Formula(values, low) => {
                (i32::from(values[self.web.index(node)]) + i32::from(*low)) * node.turn.forward() as i32
            }
            Evaluation::Table(values) => {
                let value = Value(values[self.web.index(node)]);
                return (i32::from(value.is_win()) - i32::from(value.is_loss())) * WON;
            }
        };
        let start = stack.len();
        self.web.plies(node, stack);
        if stack.len() == start {
            return if self.web.in_check(node) { -MATE - left } else { 0 };
        } else if left <= 0 {
            alpha = alpha.max(standing);
        }
        for place in start..stack.len() {
            let ply = stack[place];
            if alpha < beta && (left > 0 || ply.played.converts()) {
                alpha = alpha.max(-self.value(ply.next, left - 1, (-beta, -alpha), stack));
            }
        }
        stack.truncate(start);
        alpha
    }
}

impl Tier for Searcher<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule { name: format!("a search of {} plies", self.plies), is_aim: false, goal: None }]
    }

    fn rate(&self, options: &Options, _: &Oracle) -> Result<Vec<Rating>> {
        let (mut ratings, mut stack) = (Vec::new(), Vec::new());
        for node in 0..options.nodes.len() {
            // A move that is no better than an earlier one may get that one's score, and then loses the tie.
            let mut alpha = -2 * MATE;
            for ply in &options.plies[options.span(node)] {
                alpha = alpha.max(-self.value(ply.next, self.plies as i32 - 1, (-2 * MATE, -alpha), &mut stack));
                ratings.push(Rating { moves: self.plies.div_ceil(2) as u16, ..Rating::of((alpha + 2 * MATE) as u32) });
            }
        }
        Ok(ratings)
    }
}
