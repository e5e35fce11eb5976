//! The effort of an agent's moves: how much a player would have to calculate to find them sound.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use endlore_solver::{Node, Set};
use rayon::prelude::*;

use super::{Agent, Pick, RuleId};
use crate::{
    Result,
    strategy::force::{EffortCounter, Forcing, KnownOptions, Route},
};

/// The most bytes of searches that are kept for later moves.
const KEPT_BYTES: usize = 1 << 29;
/// The trees that are counted between reports of progress.
const REPORT_EVERY: usize = 64;

/// What moves that share a search have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct AimId {
    rule: RuleId,
    measure: Option<i16>,
}

impl AimId {
    fn of(pick: &Pick) -> AimId {
        AimId { rule: pick.rule(), measure: pick.rating.measure }
    }
}

/// The searches back from one agent's aims. Each takes a pass over the whole ending, so they are kept.
#[derive(Default)]
pub(crate) struct Searches(Mutex<HashMap<AimId, Arc<Forcing>>>);

impl Searches {
    fn towards(&self, agent: &Agent, node: Node, pick: &Pick) -> Result<Option<Arc<Forcing>>> {
        let tier = &agent.tiers.list[pick.tier];
        if !tier.aims_alike() {
            return tier.target(node, pick.rating);
        }
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept().get(&AimId::of(pick)) {
            return Ok(Some(known.clone()));
        }
        let Some(search) = tier.target(node, pick.rating)? else { return Ok(None) };
        let mut kept = kept();
        if kept.len() * search.bytes() > KEPT_BYTES {
            kept.clear();
        }
        kept.insert(AimId::of(pick), search.clone());
        Ok(Some(search))
    }
}

/// A move whose effort is wanted.
#[derive(Clone, Copy)]
struct Wanted {
    /// Its place in the list of answers.
    place: usize,
    node: Node,
    pick: Pick,
}

impl Agent<'_> {
    /// The effort of the move that was picked in each of some canonical positions.
    pub(crate) fn efforts_of(
        &self,
        nodes: &[Node],
        picks: &[Option<Pick>],
        searches: &Searches,
    ) -> Result<Vec<Option<u32>>> {
        let mut wanted = Vec::new();
        for (place, (&node, pick)) in nodes.iter().zip(picks).enumerate() {
            wanted.extend(pick.map(|pick| Wanted { place, node, pick }));
        }
        wanted.sort_by_key(|Wanted { pick, .. }| (AimId::of(pick), self.context.web().index(pick.ply.next)));

        let safe = self.guard_sets()?;
        let mut efforts = vec![None; nodes.len()];
        for alike in wanted.chunk_by(|left, right| AimId::of(&left.pick) == AimId::of(&right.pick)) {
            let is_shared = self.tiers.list[alike[0].pick.tier].aims_alike();
            // One aim and one position after the move make one tree.
            let trees: Vec<&[Wanted]> =
                alike.chunk_by(|left, right| is_shared && left.pick.ply.next == right.pick.ply.next).collect();
            // The search is made here, so that the threads below do not each make it.
            searches.towards(self, alike[0].node, &alike[0].pick)?;
            let known: Vec<Mutex<KnownOptions>> = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
            for trees in trees.chunks(REPORT_EVERY) {
                self.context.report("playing the strategy: counting its effort");
                let count = |tree: &&[Wanted]| {
                    let Some(counter) = self.counter(&tree[0], &safe, searches)? else { return Ok(None) };
                    let first = &tree[0].pick.ply;
                    if !is_shared {
                        return Ok(counter.count(first, &mut KnownOptions::default()));
                    }
                    let own = &known[rayon::current_thread_index().unwrap_or(0) % known.len()];
                    Ok(counter.count(first, &mut own.lock().unwrap_or_else(PoisonError::into_inner)))
                };
                let counted: Vec<Option<u32>> = trees.par_iter().map(count).collect::<Result<_>>()?;
                for (tree, effort) in trees.iter().zip(counted) {
                    for wanted in *tree {
                        efforts[wanted.place] = effort;
                    }
                }
            }
        }
        Ok(efforts)
    }

    /// There is none for a move with no aim.
    fn counter<'s>(
        &'s self,
        Wanted { node, pick, .. }: &Wanted,
        safe: &'s [Arc<Set>],
        searches: &Searches,
    ) -> Result<Option<EffortCounter<'s>>> {
        let route = if let Some(forcing) = searches.towards(self, *node, pick)? {
            Route::Forced(forcing)
        } else if let Some(table) = self.tiers.list[pick.tier].table(pick.rating) {
            Route::Table(table)
        } else if self.tiers.list[pick.tier].judges_at_sight() {
            Route::AtOnce
        } else {
            return Ok(None);
        };
        Ok(Some(EffortCounter { context: self.context, conversions: &self.conversions, route, safe }))
    }

    /// `safe(n)` after its own move, for each n up to the guard.
    fn guard_sets(&self) -> Result<Vec<Arc<Set>>> {
        if self.guard == 0 {
            return Ok(Vec::new());
        }
        (0..=self.guard).map(|moves| self.context.safe_for(self.plan.side, moves, !self.plan.side)).collect()
    }
}
