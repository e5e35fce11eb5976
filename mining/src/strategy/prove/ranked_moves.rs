//! The moves of a list of goals, chosen a cell at a time, and where they fail.

use std::collections::BTreeMap;

use endlore_solver::{Bits, Set, with_bits};
use rayon::prelude::*;

use super::{
    choice::{Edges, Ranks},
    games::Failure,
    policy::{Policy, Word},
    reach::Arrivals,
};
use crate::{
    Result,
    strategy::{
        force::Ranking,
        play::{Agent, RuleId},
    },
};

/// The moves that keep the result, and the positions in which there is none or it is given away.
pub(super) struct RankedMoves {
    pub policy: Policy,
    pub failures: BTreeMap<Failure, Vec<Word>>,
}

/// The same, while more positions are being added.
pub(super) struct Gathering<'a> {
    ranking: &'a Ranking,
    ranks: Ranks<'a>,
    secure: &'a Set,
    converting: &'a Set,
    /// The positions that have a move to some rank, and no conversion that is better.
    choosing: Set,
    parts: Vec<Edges>,
    failures: BTreeMap<Failure, Vec<Word>>,
}

impl<'a> Gathering<'a> {
    pub fn new(agent: &Agent<'a>, ranking: &'a Ranking, secure: &'a Set) -> Result<Self> {
        let space = agent.context.space();
        let ranks = Ranks::new(space, agent.plan.side, ranking);
        let converting = &agent.context.finishes(agent.plan.side)?.converting;
        let mut choosing = ranks.best.select(space, |rank| rank != 0);
        choosing.remove(converting);
        Ok(Gathering { ranking, ranks, secure, converting, choosing, parts: Vec::new(), failures: BTreeMap::new() })
    }

    /// Chooses the moves of some more positions. `arrivals` hears where those that keep the result lead.
    pub fn add(&mut self, positions: &mut Set, arrivals: Option<&Arrivals>) {
        positions.remove(self.converting);
        let stuck = positions.words().map(|(word, bits)| (word, bits & !self.choosing[word]));
        let stuck: Vec<Word> = stuck.filter(|&(_, bits)| bits != 0).collect();
        if !stuck.is_empty() {
            self.failures.entry(Failure::Stuck).or_default().extend(stuck);
        }
        positions.keep(&self.choosing);
        let mut parts = self.ranks.choose(positions);
        let sift = |part: &mut Edges| with_bits!(self.ranks.space.board(), N => self.sift::<N>(part, arrivals));
        let thrown: Vec<Vec<(RuleId, Word)>> = parts.par_iter_mut().map(sift).collect();
        for (rule, word) in thrown.into_iter().flatten() {
            self.failures.entry(Failure::Thrown(rule)).or_default().push(word);
        }
        self.parts.extend(parts);
    }

    /// Takes out the moves that give the result away, and gives their positions with the rule that each follows.
    fn sift<const N: usize>(&self, part: &mut Edges, arrivals: Option<&Arrivals>) -> Vec<(RuleId, Word)> {
        let space = self.ranks.space;
        let words = space.board().words();
        let mut thrown: Vec<(RuleId, Word)> = Vec::new();
        for (place, edge) in part.edges.iter().enumerate() {
            let from = edge.from as usize;
            let lanes = Bits::<N>::load(&part.lanes, words, place);
            let kept = lanes & edge.map.preimage(space, Bits::load(self.secure, words, edge.to as usize));
            kept.store(&mut part.lanes, words, place);
            if let Some(arrivals) = arrivals {
                arrivals.note(edge.to as usize, edge.map.image(space, kept));
            }
            for lane in (lanes - kept).squares() {
                let goal = self.ranking.explain(self.ranks.best[from * space.board().squares() + lane]).goal;
                let rule = RuleId { tier: 0, rule: goal.map_or(0, |goal| goal as u16 + 1) };
                let word = from * words + lane / 64;
                let bit = 1 << (lane % 64);
                match thrown.last_mut() {
                    Some((last_rule, (last_word, bits))) if *last_rule == rule && *last_word == word => *bits |= bit,
                    _ => thrown.push((rule, (word, bit))),
                }
            }
        }
        thrown
    }

    pub fn finish(self) -> RankedMoves {
        let space = self.ranks.space;
        drop(self.ranks);
        RankedMoves { policy: Policy::sorted(space, self.parts), failures: self.failures }
    }
}
