//! White's goals for the wins of a start. They form a [chain](Chain), as in the search for a whole method.

use rand::Rng;

use super::{Covering, Draft, Work, narrow::sound_part};
use crate::{
    Result,
    induce::plain::{
        chain::{Chain, Link, Yardstick},
        distances::Ground,
        extend::Extension,
        hazards::Mistake,
    },
};

/// The [yardstick's](Yardstick) power.
const POWER: f64 = 0.6;
/// The most goals of an earlier draft that are offered to one extension.
const HINTS: usize = 2;

pub(super) struct Attack {
    yardstick: Yardstick,
    mistakes: Vec<Mistake>,
}

impl Attack {
    pub fn new(horizon: u32) -> Attack {
        Attack { yardstick: Yardstick { horizon, power: POWER }, mistakes: Vec::new() }
    }

    fn draft_of(&self, chain: &Chain) -> Draft {
        let horizon = self.yardstick.horizon;
        let stranded = chain.distances.within(u32::MAX) - chain.distances.within(horizon);
        Draft { horizon, links: chain.links.clone(), stranded }
    }

    /// Adds goals to some that are sound. `hints` are those that followed them before.
    fn extend(&mut self, work: &mut Work, links: Vec<Link>, hints: &[Link], most_goals: usize) -> Result<Draft> {
        let Work { context, terms, .. } = *work;
        let first = links.len();
        let mut chain = Chain::of(context, terms, self.yardstick, links)?;
        while work.goes_on(&self.draft_of(&chain), most_goals) {
            let hints = Vec::from_iter(hints.iter().skip(chain.links.len() - first).take(HINTS).cloned());
            let seed = work.random.random();
            let mut extension = Extension::new(context, terms, self.yardstick, &chain, &mut self.mistakes, seed)?;
            let longer = extension.search(&hints)?.into_iter().next();
            work.budget.charge(extension.trials);
            chain = longer.unwrap_or(chain);
        }
        let mut draft = self.draft_of(&chain);
        for place in (work.kept.len()..draft.links.len()).rev() {
            if draft.is_complete() && is_spare(work, &draft, place)? {
                draft.links.remove(place);
            }
        }
        Ok(draft)
    }
}

impl Covering for Attack {
    fn draft(&mut self, work: &mut Work) -> Result<Draft> {
        let Work { context, terms, .. } = *work;
        let mut chain = Chain::of(context, terms, self.yardstick, Vec::new())?;
        for (place, link) in work.given.clone().into_iter().enumerate() {
            work.report(&self.draft_of(&chain));
            if place < work.kept.len() {
                let ground = Ground::new(context, terms, &chain.positions, self.yardstick.horizon)?;
                let hazards = ground.hazards(context.space(), &terms.safe);
                let link = sound_part(work, &link, &hazards).ok_or_else(|| work.unsound(place))?;
                chain = chain.with(context, terms, self.yardstick, link)?;
            } else if !chain.is_complete() {
                let seed = work.random.random();
                let mut extension = Extension::new(context, terms, self.yardstick, &chain, &mut self.mistakes, seed)?;
                chain = extension.adopt(&link)?.unwrap_or(chain);
            }
        }
        self.extend(work, chain.links, &[], work.most_goals)
    }

    /// Covers anew from a random place on.
    fn vary(&mut self, work: &mut Work, best: &Draft) -> Result<Draft> {
        let (earlier, later) = best.links.split_at(work.random.random_range(work.kept.len()..best.links.len()));
        let most_goals = if best.is_complete() { best.links.len() } else { work.most_goals };
        self.extend(work, earlier.to_vec(), later, most_goals)
    }
}

/// Whether, without one of a draft's goals, each later one still leads to a better, and every start to some goal.
fn is_spare(work: &Work, draft: &Draft, spared: usize) -> Result<bool> {
    let Work { context, terms, .. } = *work;
    let mut earlier = terms.positions(&draft.links[..spared]);
    for link in &draft.links[spared + 1..] {
        let hazards = Ground::new(context, terms, &earlier, draft.horizon)?.hazards(context.space(), &terms.safe);
        if !terms.vocabulary.select(&link.sketch, &hazards).is_empty() {
            return Ok(false);
        }
        earlier.add(&link.positions(terms));
    }
    Ok(terms.duties().without(&Ground::new(context, terms, &earlier, draft.horizon)?.won).is_empty())
}
