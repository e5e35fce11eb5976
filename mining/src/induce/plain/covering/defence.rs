//! Black's goals. A defender needs no progress, so they form no chain.
//!
//! Every diagram holds only positions that White does not win. Heading for one therefore never loses, and the defence
//! holds for ever if Black can force some goal wherever play can lead. With no start, that is every position that he
//! does not lose. A [measure](super::bearing) may come last, and do the work of most of the diagrams.

use rand::Rng;
use rayon::prelude::*;

use super::{
    Covering, Draft, Work,
    bearing::Bearing,
    cover::Cover,
    narrow::sound_part,
    refuges::{Needs, Refuges},
};
use crate::{
    Result,
    induce::plain::{chain::Link, effort::Effort, hazards::Mistake, vocabulary::Sketch},
};

/// The measures that are tried for a first draft, and for a later one.
const FIRST_MEASURES: usize = 150;
const LATER_MEASURES: usize = 30;
/// The share of the variations that seek another measure, where there is one.
const REMEASURING: f64 = 0.15;
/// By what share a draft may strand more positions than the last, for the search to go on from it.
const LEEWAY: f64 = 0.1;

pub(super) struct Defence {
    horizon: u32,
    mistakes: Vec<Mistake>,
    /// A draft with a goal fewer than the best, which is being changed until it is complete.
    shorter: Option<Draft>,
}

impl Defence {
    pub fn new(horizon: u32) -> Defence {
        Defence { horizon, mistakes: Vec::new(), shorter: None }
    }

    /// The best goal that is found for a cover, if any gains. `hint` is one that has served in its place.
    fn next_goal(&mut self, work: &mut Work, cover: &Cover, hint: Option<&Sketch>) -> Result<Option<Link>> {
        if let Some(frame) = frame(work)
            && let Some(link) =
                self.best_fit(work, cover, hint.filter(|hint| hint.anchor == frame.anchor), Some(&frame))?
        {
            return Ok(Some(link));
        }
        self.best_fit(work, cover, hint, None)
    }

    fn best_fit(
        &mut self,
        work: &mut Work,
        cover: &Cover,
        hint: Option<&Sketch>,
        frame: Option<&Sketch>,
    ) -> Result<Option<Link>> {
        let Work { context, terms, .. } = *work;
        let effort = Effort::for_ending(context, terms);
        let origins = Vec::from_iter((0..effort.batches).map(|batch| hint.filter(|_| batch % 2 == 0)));
        let mistakes = &mut self.mistakes;
        let mut refuges = Refuges { terms, effort, horizon: self.horizon, frame, mistakes, random: &mut work.random };
        let sketches = refuges.fit(Needs { stranded: &cover.stranded, unserved: &cover.unserved }, &origins);
        work.budget.charge(effort.batches * effort.climbs);
        let links = Vec::from_iter(sketches.into_iter().map(Link::unmeasured));
        let worths: Vec<f64> = links.par_iter().map(|link| cover.worth(work, link)).collect::<Result<_>>()?;
        let best = links.into_iter().zip(worths).filter(|&(_, worth)| worth > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(best.map(|(link, _)| link))
    }

    /// Adds goals to some that hold only draws, and then drops any that the rest can do without.
    fn extend(&mut self, work: &mut Work, links: Vec<Link>, hint: Option<&Sketch>, most_goals: usize) -> Result<Draft> {
        let mut cover = Cover::new(work, self.horizon, links)?;
        while work.goes_on(&cover.draft(work), most_goals) {
            if let Some(link) = self.next_goal(work, &cover, hint)? {
                cover.add(work, vec![link])?;
            }
        }
        let mut draft = cover.draft(work);
        drop(cover);
        // The last diagram was needed when it came, after all the others.
        for place in (work.kept.len()..diagrams(&draft.links).len().saturating_sub(1)).rev() {
            if !draft.is_complete() || work.budget.is_past(1.0) {
                break;
            }
            let mut fewer = draft.links.clone();
            fewer.remove(place);
            let rival = Cover::new(work, self.horizon, fewer)?.draft(work);
            if rival.is_complete() {
                draft = rival;
            }
        }
        Ok(draft)
    }

    /// Seeks a better measure to follow the first few of a draft's diagrams, and covers the rest anew.
    fn remeasure(&mut self, work: &mut Work, best: &Draft) -> Result<Draft> {
        let mut links = best.links[..work.random.random_range(work.kept.len()..best.links.len())].to_vec();
        let positions = work.terms.positions(&links);
        links.extend(Bearing::search(work, self.horizon, &positions, best.links.last(), LATER_MEASURES)?);
        self.extend(work, links, None, if best.is_complete() { best.links.len() } else { work.most_goals })
    }
}

/// Some goals without their [bearing](Bearing).
fn diagrams(links: &[Link]) -> &[Link] {
    &links[..links.iter().take_while(|link| !link.has_measure()).count()]
}

impl Covering for Defence {
    fn draft(&mut self, work: &mut Work) -> Result<Draft> {
        let lost = work.terms.safe.without(&work.terms.lost);
        let mut links = Vec::new();
        let mut given = work.given.clone();
        let bearing = given.pop_if(|link| link.is_bare_measure());
        for (place, link) in given.into_iter().enumerate() {
            match sound_part(work, &link, &lost) {
                Some(link) => links.push(Link::unmeasured(link.sketch)),
                None if place < work.kept.len() => return Err(work.unsound(place)),
                None => {}
            }
        }
        if let Some(bearing) = bearing {
            links.push(bearing);
            return self.extend(work, links, None, work.most_goals);
        }
        // A measure saves goals in some endings, and costs goals in others.
        let unmeasured = self.extend(work, links.clone(), None, work.most_goals)?;
        if work.terms.counts.is_empty() || unmeasured.links.len() <= links.len() + 1 || work.budget.is_spent() {
            return Ok(unmeasured);
        }
        links.extend(Bearing::search(work, self.horizon, &work.terms.positions(&links), None, FIRST_MEASURES)?);
        let measured = self.extend(work, links, None, unmeasured.links.len())?;
        Ok(if measured.standing(work.terms) < unmeasured.standing(work.terms) { measured } else { unmeasured })
    }

    /// Takes a goal out and fits another to what that strands: in the best draft, or in one that has a goal fewer.
    fn vary(&mut self, work: &mut Work, best: &Draft) -> Result<Draft> {
        let kept = work.kept.len();
        let free = diagrams(&best.links).len() - kept;
        if free == 0 || (free < best.links.len() - kept && work.random.random_bool(REMEASURING)) {
            return self.remeasure(work, best);
        }
        let shortens = best.is_complete() && free > 1 && work.random.random_bool(0.75);
        let shorter = self.shorter.take().filter(|shorter| shorter.links.len() + 1 == best.links.len());
        let mut links = shorter.as_ref().filter(|_| shortens).unwrap_or(best).links.clone();
        if shortens && shorter.is_none() {
            links.remove(kept + free - 1);
        }
        let most_goals = if best.is_complete() { links.len() } else { work.most_goals };
        let dropped = links.remove(work.random.random_range(kept..diagrams(&links).len()));
        let rival = self.extend(work, links, Some(&dropped.sketch), most_goals)?;
        let is_near = |shorter: &Draft| rival.stranded as f64 <= shorter.stranded as f64 * (1.0 + LEEWAY);
        self.shorter = if shortens && shorter.as_ref().is_none_or(is_near) { Some(rival.clone()) } else { shorter };
        Ok(rival)
    }
}

/// The bounds that all the kept goals share. From a start, new goals keep to them where they can: a wider goal would
/// let Black wander off, and bring in positions that need further goals.
fn frame(work: &Work) -> Option<Sketch> {
    work.terms.starts.as_ref()?;
    let (first, others) = work.given[..work.kept.len()].split_first()?;
    let mut frame = first.sketch.clone();
    for other in others {
        frame.limits = std::array::from_fn(|axis| frame.limits[axis].max(other.sketch.limits[axis]));
    }
    (frame.len() > 0).then_some(frame)
}
