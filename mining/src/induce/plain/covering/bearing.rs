//! A defence's last goal may be a measure alone, such as "keep the king central, or else make for the safe corner".
//!
//! That goal holds lost positions too. So it is judged by what Black would really do: he is stranded wherever one of
//! his best moves loses, and the diagrams in front of it need serve only those positions.

use endlore_solver::{BLACK_KING, Colour, Field, Set, Step};

use super::Work;
use crate::{
    Result,
    induce::plain::{chain::Link, orders::Orders, terms::Digit, tune::WIDEST_MEASURE, vocabulary::Sketch},
    strategy::{GoalSets, Ranking},
};

/// The ranks that are left for diagrams.
const SPARE_RANKS: usize = 1024;

/// A goal with a measure and no diagram.
pub(super) struct Bearing {
    pub link: Link,
    values: Option<Field<u16>>,
}

impl Bearing {
    pub fn new(work: &Work, digits: Vec<Digit>) -> Bearing {
        Bearing { values: work.terms.values(&digits), link: Link { sketch: Sketch::blank(BLACK_KING), digits } }
    }

    /// The best of so many measures to follow some diagrams, starting from one if it is given.
    pub fn search(
        work: &mut Work,
        horizon: u32,
        diagrams: &Set,
        from: Option<&Link>,
        tries: usize,
    ) -> Result<Option<Link>> {
        let Work { context, terms, .. } = *work;
        let widest = ((1 << 16) / horizon.next_power_of_two() as usize).saturating_sub(SPARE_RANKS).min(WIDEST_MEASURE);
        let faults = |digits: &[Digit]| {
            if terms.span(digits) > widest || work.budget.is_past(1.0) {
                return Ok(None);
            }
            context.report(&format!("searching for a strategy: trying measures at horizon {horizon}; {}", work.budget));
            let stranded = Bearing::new(work, digits.to_vec()).stranded(work, horizon, diagrams)?;
            Ok(Some(context.space().count(&stranded)))
        };
        let mut random = work.random.clone();
        let promising = Vec::from_iter(from.map(|link| link.digits.clone()));
        let best = Orders::search(terms, &promising, tries, &mut random, faults)?.best(1).concat();
        work.random = random;
        work.budget.charge(tries);
        let is_usable = !best.is_empty() && terms.span(&best) <= widest;
        Ok(is_usable.then(|| Link { sketch: Sketch::blank(BLACK_KING), digits: best }))
    }

    /// The positions that Black does not lose, and in which he might choose a move that does, or has none to choose.
    pub fn stranded(&self, work: &Work, horizon: u32, diagrams: &Set) -> Result<Set> {
        let Work { context, terms, .. } = *work;
        let space = context.space();
        let goals = [
            GoalSets { positions: diagrams, measure: None, holding: None },
            GoalSets { positions: &terms.safe, measure: self.values.as_ref(), holding: None },
        ];
        let mut ranks = Ranking::new(context, Colour::Black, horizon, &goals)?.ranks;
        let step = Step::new(space, Colour::Black);
        let mut goes_astray = step.back(&ranks);
        ranks.paint(&terms.lost, |rank, is_drawn| if is_drawn { 0 } else { rank });
        goes_astray.combine(&step.back(&ranks), |best, best_losing| u16::from(best == best_losing));
        let mut stranded = goes_astray.select(space, |goes_astray| goes_astray > 0);
        stranded.keep(&terms.won);
        stranded.remove(&context.finishes(Colour::Black)?.converting);
        Ok(stranded)
    }
}
