//! Asks an agent's tiers in turn for its moves, in many canonical positions at a time.

use endlore_solver::{Move, Node, Ply, Set};
use rayon::prelude::*;

use super::agent::Agent;
use crate::{
    Result,
    strategy::kinds::{Candidates, Rating, Rule},
};

/// The positions that are rated together.
const BATCH: usize = 256;
/// How often progress is reported in one pass over an ending.
const REPORTS: usize = 50;

/// A chosen move.
#[derive(Clone, Copy)]
pub(crate) struct Pick {
    pub ply: Ply,
    /// The place of the tier that chose it.
    pub tier: usize,
    pub rating: Rating,
}

/// A chosen move, with all that tie with it for best.
pub(crate) struct Selection {
    pub pick: Pick,
    pub allowed: Vec<Move>,
}

/// One of an agent's statements.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RuleId {
    pub tier: u16,
    /// Its place among that tier's rules.
    pub rule: u16,
}

impl Pick {
    pub fn rule(&self) -> RuleId {
        RuleId { tier: self.tier as u16, rule: self.rating.rule }
    }
}

impl Agent<'_> {
    pub(crate) fn rule(&self, id: RuleId) -> Rule {
        self.tiers.list[usize::from(id.tier)].rules().swap_remove(id.rule.into())
    }

    /// For each tier, the place of its first rule among all the statements.
    pub(crate) fn first_statements(&self) -> Vec<u16> {
        let mut firsts = vec![0];
        for tier in &self.tiers.list {
            firsts.push(firsts[firsts.len() - 1] + tier.rules().len() as u16);
        }
        firsts
    }

    /// Its move in each of some canonical positions. Ties go to the least.
    pub(crate) fn pick(&self, nodes: &[Node]) -> Result<Vec<Option<Pick>>> {
        self.pick_among(self.legal_moves(nodes), |_, _, _| {})
    }

    /// The same, with the moves that are left when it comes to the tie-break.
    pub(crate) fn select(&self, nodes: &[Node]) -> Result<Vec<Option<Selection>>> {
        let mut allowed: Vec<Vec<Move>> = vec![Vec::new(); nodes.len()];
        let picks = self.pick_among(self.legal_moves(nodes), |place, played, is_first| {
            if is_first {
                allowed[place].clear();
            }
            allowed[place].push(played);
        })?;
        Ok(picks.into_iter().zip(allowed).map(|(pick, allowed)| Some(Selection { pick: pick?, allowed })).collect())
    }

    /// What it would make of each of some moves, if the position had no other.
    pub(crate) fn pick_given(&self, moves: &[(Node, Move)]) -> Result<Vec<Option<Pick>>> {
        let mut candidates = Candidates::default();
        let mut plies = Vec::new();
        for &(node, played) in moves {
            plies.clear();
            self.context.web().plies(node, &mut plies);
            candidates.plies.extend(plies.iter().find(|ply| ply.played == played));
            candidates.end_node(node);
        }
        self.pick_among(candidates, |_, _, _| {})
    }

    fn legal_moves(&self, nodes: &[Node]) -> Candidates {
        let mut candidates = Candidates::default();
        for &node in nodes {
            self.context.web().plies(node, &mut candidates.plies);
            candidates.end_node(node);
        }
        candidates
    }

    /// `tied` hears of each move that a tier likes best, with its position's place and whether it is that tier's first.
    fn pick_among(
        &self,
        mut candidates: Candidates,
        mut tied: impl FnMut(usize, Move, bool),
    ) -> Result<Vec<Option<Pick>>> {
        let mut picks = vec![None; candidates.nodes.len()];
        // For each node of the candidates, its place among the picks.
        let mut places: Vec<usize> = (0..picks.len()).collect();
        for (tier_place, tier) in self.tiers.list.iter().enumerate() {
            let ratings = tier.rate(&candidates, &self.conversions)?;
            let only_narrows = tier.only_narrows();
            let is_last = tier_place + 1 == self.tiers.list.len();
            let mut undecided = Candidates::default();
            let mut undecided_places = Vec::new();
            for (node, &place) in places.iter().enumerate() {
                let plies = &candidates.plies[candidates.span(node)];
                let ratings = &ratings[candidates.span(node)];
                let best_score = ratings.iter().map(|rating| rating.score).max().unwrap_or(0);
                let best = ratings.iter().position(|rating| best_score > 0 && rating.score == best_score);
                // Of the tiers that only narrow, the credit goes to the first, or a later one that changes the move.
                if let Some(best) = best
                    && (!only_narrows || picks[place].is_none() || best != 0)
                {
                    picks[place] = Some(Pick { ply: plies[best], tier: tier_place, rating: ratings[best] });
                }
                if let Some(best) = best {
                    for other in (best..plies.len()).filter(|&other| ratings[other].score == best_score) {
                        tied(place, plies[other].played, other == best);
                    }
                }
                if !is_last && (best.is_none() || only_narrows) {
                    let left = plies.iter().zip(ratings).filter(|(_, rating)| rating.score == best_score);
                    undecided.plies.extend(left.map(|(&ply, _)| ply));
                    undecided.end_node(candidates.nodes[node]);
                    undecided_places.push(place);
                }
            }
            candidates = undecided;
            places = undecided_places;
        }
        Ok(picks)
    }

    /// Makes something of each row's picks, for the classes of a set and all its members with an en passant right.
    pub(crate) fn map_picks<T: Send>(
        &self,
        set: &Set,
        make: impl Fn(&[Node], &[Option<Pick>]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let context = self.context;
        let space = context.space();
        for tier in &self.tiers.list {
            tier.prepare()?;
        }
        let mut classes = set.clone();
        classes.keep(space.canonical());
        let of_row = |row: usize| {
            if row.is_multiple_of(space.rows().div_ceil(REPORTS)) {
                context.report("playing the strategy: choosing every move");
            }
            let en_passant = row >= space.diagram_rows();
            let nodes: Vec<Node> =
                context.nodes(if en_passant { set } else { &classes }, row, self.plan.side).collect();
            let mut picks = Vec::with_capacity(nodes.len());
            for batch in nodes.chunks(BATCH) {
                picks.extend(if en_passant { self.pick(&self.canonical(batch)?)? } else { self.pick(batch)? });
            }
            Ok(make(&nodes, &picks))
        };
        (0..space.rows()).into_par_iter().map(of_row).collect()
    }

    /// Some positions, each in its canonical orientation.
    fn canonical(&self, nodes: &[Node]) -> Result<Vec<Node>> {
        let web = self.context.web();
        nodes.iter().map(|&node| Ok(web.node(&web.position(node)?).unwrap_or(node))).collect()
    }
}
