//! A plan that is ready to play.

use std::sync::Arc;

use endlore_solver::{Colour, Metric, Move, Node, Ply, Position, Symmetry};

use super::{
    Plan, Player, Ranking, Tree,
    advice::{Action, Advice},
    forcing::Forcing,
    goals::ending_well,
    plan::typed,
    scores::{Scores, Shortest},
    search::Searcher,
    stages::Stages,
    tier::{Options, Rating, Rule, Tier},
};
use crate::{
    Context, Error, Result,
    concept::{Kind, Program},
    lore::{Clause, Wish},
    moves::Oracle,
};

/// A move, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub played: Move,
    /// The statement that chose it.
    pub rule: String,
    /// The moves that it looks ahead, this one included.
    pub moves: u32,
    /// Why, as a sentence that starts with a verb.
    pub why: String,
}

/// A chosen move. Its rating's rule is numbered within its tier.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub ply: Ply,
    pub tier: usize,
    pub rating: Rating,
}

/// Any strategy, ready to play any position of its ending.
pub struct Agent<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) plan: Plan,
    pub(super) tiers: Vec<Box<dyn Tier + 'a>>,
    pub(super) conversions: Oracle<'a>,
    /// If it is White's goals and nothing else, their ranks.
    pub(super) ranking: Option<Arc<Ranking>>,
    pub(super) horizon: u32,
    pub(super) guard: u32,
    pub(super) oracle_free: bool,
}

impl<'a> Agent<'a> {
    /// `ready` is the plan's goals, if they have been worked out already.
    pub(super) fn new(context: &'a Context<'a>, plan: &Plan, ready: Option<&Player<'a>>) -> Result<Self> {
        let program = Program::compile_for_moves(context.scope(), plan.side, plan.formulas())?;
        Program::compile(context.scope(), plan.side, plan.start.iter().map(|start| (start, Some(Kind::Condition))))?;
        let mut agent = Agent {
            context,
            plan: plan.clone(),
            tiers: vec![],
            conversions: Oracle::of_conversions(context, Metric::Dtc.into())?,
            ranking: None,
            horizon: 1,
            guard: program.guard.unwrap_or(0),
            oracle_free: program.is_oracle_free(),
        };
        // Whatever does not weigh the game's end itself takes it when it is there.
        let first =
            plan.clauses.iter().position(|clause| !matches!(clause, Clause::Prefer(..))).unwrap_or(plan.clauses.len());
        let mut clauses = plan.clauses.clone();
        if !matches!(clauses.get(first), Some(Clause::Goals | Clause::Search { .. } | Clause::Oracle { .. })) {
            clauses.insert(first, Clause::Prefer(Wish::Any, Some(1)));
        }
        for (place, clause) in clauses.iter().enumerate() {
            let alike = clauses[..place]
                .iter()
                .filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(clause));
            let tier = agent.tier(clause, alike.count(), ready)?;
            agent.tiers.push(tier);
        }
        for (target, cost) in &plan.learned {
            let action = match target == crate::rules::OPTIMAL {
                true => Action::Lessen(context.for_moves(plan.side, [(cost, Some(Kind::Number))])?),
                false => Action::Judge(context.measure(!plan.side, cost)?.0, context.web()),
            };
            let rule = Rule { name: format!("what was learned of {target}"), is_aim: false, goal: None };
            agent.tiers.push(Box::new(Advice { rule, when: None, action }));
        }
        if let Some(scores) = &plan.scores {
            agent.tiers.push(Box::new(Scores::new(context, plan.side, scores)?));
            // Nothing is known of what the model reads.
            agent.oracle_free = false;
        }
        agent.ranking.take_if(|_| agent.tiers.len() > 1 || plan.side != Colour::White);
        Ok(agent)
    }

    /// `place` counts the earlier statements of the same kind.
    fn tier(&mut self, clause: &Clause, place: usize, ready: Option<&Player<'a>>) -> Result<Box<dyn Tier + 'a>> {
        let (context, side, usual) = (self.context, self.plan.side, self.plan.lexical.horizon);
        let advice = |rule, when, action| Box::new(Advice { rule, when, action }) as Box<dyn Tier>;
        let (tier, horizon) = match clause {
            Clause::Goals => {
                let player = ready.cloned().map_or_else(|| Player::new(context, &self.plan.lexical, side), Ok)?;
                self.ranking = Some(player.ranking.clone());
                (Box::new(player) as Box<dyn Tier>, usual)
            }
            Clause::Stages(stages) => (Box::new(Stages::new(context, side, usual, stages)?) as _, usual),
            Clause::Prefer(wish, within) => {
                let within = within.unwrap_or(usual);
                let name = match wish {
                    Wish::Any => ending_well(side).name,
                    Wish::Mate => "mate".into(),
                    Wish::Capture => "a capture".into(),
                    Wish::Promotion => "a promotion".into(),
                    Wish::Ending(name) => name.text().into(),
                };
                let forcing = Forcing::to_wish(context, side, wish, within, &self.conversions)?;
                (advice(Rule { name, is_aim: true, goal: None }, None, Action::Force(forcing.into())), within)
            }
            Clause::Advice { when, goal, within } => {
                let when = when
                    .as_ref()
                    .map(|when| context.for_positions(side, [(when, Some(Kind::Condition))]))
                    .transpose()?;
                let action = match *within {
                    None => Action::Play(context.for_moves(side, typed(goal))?),
                    Some(within) => {
                        let holding =
                            goal.holding.as_ref().map(|holding| context.select(!side, holding)).transpose()?;
                        let reached = context.select(!side, &goal.condition)?;
                        Action::Force(Forcing::to_goal(context, side, Some(reached), holding.as_ref(), within)?.into())
                    }
                };
                (advice(Rule::numbered("advice", place, goal, within.is_some()), when, action), within.unwrap_or(1))
            }
            Clause::Avoid(goal) => {
                let forcing =
                    Forcing::to_goal(context, !side, Some(context.select(side, &goal.condition)?), None, usual)?;
                (
                    advice(
                        Rule::numbered("avoidance", place, goal, false),
                        None,
                        Action::Avoid(forcing, context.web(), usual),
                    ),
                    usual,
                )
            }
            Clause::Search { plies, evaluation } => {
                let searcher = Searcher::new(context, *plies, evaluation.as_ref())?;
                let horizon = searcher.horizon();
                (Box::new(searcher) as _, horizon)
            }
            &Clause::Oracle { metric, skill, seed } => {
                self.oracle_free = false;
                let longest = context
                    .values(0, metric.into(), side)?
                    .iter()
                    .filter_map(|&raw| endlore_solver::Value(raw).depth())
                    .max();
                (
                    Box::new(Shortest { oracle: Oracle::new(context, metric.into())?, metric, skill, seed }) as _,
                    longest.unwrap_or(1),
                )
            }
        };
        self.horizon = self.horizon.max(horizon);
        Ok(tier)
    }

    /// What it plays by.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Its ending.
    pub fn context(&self) -> &'a Context<'a> {
        self.context
    }

    /// Its move in each of some canonical positions. Ties go to the least.
    pub(super) fn pick(&self, nodes: &[Node]) -> Result<Vec<Option<Pick>>> {
        let (mut picks, mut options) = (vec![None; nodes.len()], Options { nodes: nodes.into(), ..Options::default() });
        for &node in nodes {
            self.context.web().plies(node, &mut options.plies);
            options.ends.push(options.plies.len());
        }
        let mut places: Vec<usize> = (0..nodes.len()).collect();
        for (tier, own) in self.tiers.iter().enumerate() {
            let (ratings, mut left, mut left_places) =
                (own.rate(&options, &self.conversions)?, Options::default(), Vec::new());
            for (node, &place) in places.iter().enumerate() {
                let best = options
                    .span(node)
                    .rev()
                    .max_by_key(|&ply| ratings[ply].score)
                    .filter(|&ply| ratings[ply].score > 0);
                let running =
                    options.span(node).filter(|&ply| best.is_none_or(|best| ratings[ply].score == ratings[best].score));
                // Of the tiers that only narrow, the credit goes to the first, or a later one that changes the move.
                if let Some(best) = best
                    && (!own.only_narrows() || picks[place].is_none() || best != options.span(node).start)
                {
                    picks[place] = Some(Pick { ply: options.plies[best], tier, rating: ratings[best] });
                }
                if (best.is_none() || own.only_narrows()) && tier + 1 < self.tiers.len() {
                    left.plies.extend(running.map(|ply| options.plies[ply]));
                    left.nodes.push(options.nodes[node]);
                    left.ends.push(left.plies.len());
                    left_places.push(place);
                }
            }
            (options, places) = (left, left_places);
        }
        Ok(picks)
    }

    /// Its statements in order, as [`Decision`]s name them, each with its goal or advice if it has one.
    pub fn statements(&self) -> Vec<(String, Option<crate::lore::Goal>)> {
        self.tiers.iter().flat_map(|tier| tier.rules()).map(|rule| (rule.name, rule.goal)).collect()
    }

    pub(super) fn rule(&self, tier: usize, rule: u16) -> Rule {
        self.tiers[tier].rules().swap_remove(rule.into())
    }

    /// A position's node, and the symmetries that take its moves back: to its orientation, and then to its colours.
    fn node(&self, position: &Position) -> Option<(Node, [Symmetry; 2])> {
        let own = if position.turn() == self.plan.side { position.clone() } else { position.swapped() };
        let flip = if position.turn() == self.plan.side { Symmetry::IDENTITY } else { Symmetry::FLIP_RANKS };
        Some((self.context.web().node(&own)?, [own.orientation(self.context.space().group()).inverse(), flip]))
    }

    /// Whether a position is of its ending with its side to move, or is so with the colours reversed.
    pub fn plays(&self, position: &Position) -> bool {
        self.node(position).is_some()
    }

    fn locate(&self, position: &Position) -> Result<(Node, [Symmetry; 2])> {
        let (ending, side) = (self.context.ending(), self.plan.side);
        self.node(position).ok_or_else(|| {
            Error::Input(format!(
                "the strategy plays {ending} with {side} to move, and this is not such a position: {position}"
            ))
        })
    }

    /// Its move in a position that it [plays](Agent::plays), if it has one.
    pub fn decide(&self, position: &Position) -> Result<Option<Decision>> {
        let (node, symmetries) = self.locate(position)?;
        Ok(self.pick(&[node])?[0].map(|Pick { ply, tier, rating }| {
            let (Rule { name, is_aim, .. }, moves) = (self.rule(tier, rating.rule), rating.moves.into());
            let aim = rating.measure.map_or(name.clone(), |measure| format!("{name} with its measure at {measure}"));
            let why = match moves {
                _ if !is_aim => format!("follows {aim}"),
                1 => format!("reaches {aim}"),
                _ => format!("forces {aim} within {moves} moves"),
            };
            let played = symmetries.into_iter().fold(ply.played, |played, by| played.image(position.board(), by));
            Decision { played, rule: name, moves, why }
        }))
    }

    /// The tree by which its move forces its aim, cut after `depth` of its own moves, with the number of distinct
    /// positions in the whole tree. There is none if it has no move, or its move forces nothing.
    pub fn tree(&self, position: &Position, depth: u32) -> Result<Option<(Tree, usize)>> {
        let (node, [back, flip]) = self.locate(position)?;
        let Some(Pick { ply, tier, rating }) = self.pick(&[node])?[0] else { return Ok(None) };
        let (board, own) =
            (position.board(), if flip == Symmetry::IDENTITY { position.clone() } else { position.swapped() });
        fn image(tree: Tree, map: &dyn Fn(Move) -> Move) -> Tree {
            let replies = tree.replies.into_iter().map(|(reply, next)| (map(reply), next.map(|next| image(next, map))));
            Tree { played: map(tree.played), replies: replies.collect() }
        }
        Ok(self.tiers[tier].target(node, rating)?.map(|forcing| {
            let tree = forcing.tree(self.context, &own, ply.played.image(board, back), depth, &self.conversions);
            (image(tree, &|played| played.image(board, flip)), forcing.size(self.context, ply, &self.conversions))
        }))
    }
}
