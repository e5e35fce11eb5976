//! A defence's goals so far, and the positions in which they leave Black stranded.

use endlore_solver::Set;

use super::{Draft, Work, bearing::Bearing, reach::Reach};
use crate::{
    Result,
    induce::plain::{chain::Link, distances::Ground},
};

/// What a goal costs before it has any bound, in bounds.
const GOAL_COST: f64 = 30.0;

pub(super) struct Cover<'a> {
    horizon: u32,
    diagrams: Vec<Link>,
    /// The goal that comes after those, if there is one.
    bearing: Option<Bearing>,
    /// The positions of all the diagrams.
    positions: Set,
    /// If there is a start, where play can lead from it.
    reach: Option<Reach<'a>>,
    /// The positions with Black to move that the goals do not serve.
    pub unserved: Set,
    /// Those of them that play can lead to.
    pub stranded: Set,
}

impl<'a> Cover<'a> {
    /// A last goal with a measure is the bearing. Every other must hold only draws.
    pub fn new(work: &Work<'a>, horizon: u32, mut links: Vec<Link>) -> Result<Self> {
        let Work { context, terms, .. } = *work;
        let nothing = Set::new(context.space());
        let mut reach = terms.starts.as_ref().map(|starts| Reach::new(context, terms, horizon, starts)).transpose()?;
        if let Some(reach) = &mut reach {
            reach.rank(&nothing)?;
        }
        let mut cover = Cover {
            horizon,
            diagrams: Vec::new(),
            bearing: links.pop_if(|link| link.has_measure()).map(|link| Bearing::new(work, link.digits)),
            positions: nothing.clone(),
            reach,
            unserved: nothing.clone(),
            stranded: nothing,
        };
        cover.add(work, links)?;
        Ok(cover)
    }

    /// Puts some diagrams after the others.
    pub fn add(&mut self, work: &Work, links: Vec<Link>) -> Result<()> {
        for link in links {
            self.positions.add(&link.positions(work.terms));
            self.diagrams.push(link);
            if let Some(reach) = &mut self.reach {
                reach.rank(&self.positions)?;
            }
        }
        self.unserved = self.unserved_by(work, &self.positions)?;
        self.stranded = match &mut self.reach {
            Some(reach) => reach.walk()?.clone(),
            None => self.unserved.clone(),
        };
        Ok(())
    }

    pub fn draft(&self, work: &Work) -> Draft {
        let mut links = self.diagrams.clone();
        links.extend(self.bearing.iter().map(|bearing| bearing.link.clone()));
        Draft { horizon: self.horizon, links, stranded: count(work, &self.stranded) }
    }

    /// The stranded positions that one more diagram would serve, for what it costs. To serve all is worth double.
    pub fn worth(&self, work: &Work, link: &Link) -> Result<f64> {
        let mut positions = link.positions(work.terms);
        positions.add(&self.positions);
        let mut left = self.unserved_by(work, &positions)?;
        if self.reach.is_some() {
            left.keep(&self.stranded);
        }
        let gain = count(work, &self.stranded).saturating_sub(count(work, &left));
        let bonus = if left.is_empty() { 2.0 } else { 1.0 };
        Ok(bonus * gain as f64 / (GOAL_COST + f64::from(link.cost(work.terms))))
    }

    fn unserved_by(&self, work: &Work, diagrams: &Set) -> Result<Set> {
        match &self.bearing {
            Some(bearing) => bearing.stranded(work, self.horizon, diagrams),
            None => Ok(work.terms.won.without(&Ground::new(work.context, work.terms, diagrams, self.horizon)?.won)),
        }
    }
}

/// A position with an en passant right has no weight in a space's count, and must be held all the same.
fn count(work: &Work, positions: &Set) -> u64 {
    work.context.space().count(positions).max((!positions.is_empty()).into())
}
