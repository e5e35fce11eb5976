//! Searches for a plain defence, or for a method from a start, or for one that keeps to a person's outline.
//!
//! Each is a list of diagrams that grows until nothing is left over, and is then shortened for as long as the budget
//! lasts. What is left over, and what a new diagram may hold, depends on the side.
//!
//! | Part | Job |
//! |---|---|
//! | `narrow` | the sound part of a goal that is given |
//! | `attack` | White's goals, each of which leads to a better one |
//! | `reach` | where play can lead, once Black heads for some goals |
//! | `bearing` | with up to four men and no start, a measure as Black's last goal |
//! | `cover` | Black's goals so far, and where they leave him stranded |
//! | `refuges`, `tighten` | one more diagram for Black, fitted to the moves that hold |
//! | `defence` | Black's goals, which hold only draws and lead back to one another |

mod attack;
mod bearing;
mod cover;
mod defence;
mod narrow;
mod reach;
mod refuges;
mod tighten;

use endlore_solver::Colour;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{MOST_GOALS, chain::Link, links, plain_parts, terms::Terms, usual_goals};
use crate::{
    Context, Error, Formula, Result,
    induce::{Found, Guidance, Induction, Search, budget::Budget, found::Lengths, state::LARGEST_QUICK},
    strategy::{Glossary, PlainGoal, Role, Strategy},
};
use attack::Attack;
use defence::Defence;

/// The horizon that is tried first, if none is asked for.
const FIRST_HORIZON: u32 = 3;

/// Goals that are sound at a horizon, and may be too few.
#[derive(Clone)]
struct Draft {
    horizon: u32,
    links: Vec<Link>,
    /// The positions in which the side can force none of them, among those that it must play.
    stranded: u64,
}

impl Draft {
    fn is_complete(&self) -> bool {
        self.stranded == 0
    }

    fn cost(&self, terms: &Terms) -> f32 {
        self.links.iter().map(|link| link.cost(terms)).sum()
    }

    /// Less is better.
    fn standing(&self, terms: &Terms) -> (u64, usize, f32) {
        (self.stranded, self.links.len(), self.cost(terms))
    }
}

/// One side's way of finding goals at one horizon.
trait Covering {
    /// Takes up the given goals, and adds to them until they are enough, or as many as are allowed.
    fn draft(&mut self, work: &mut Work) -> Result<Draft>;

    /// Another draft, which may be better or worse than the best so far.
    fn vary(&mut self, work: &mut Work, best: &Draft) -> Result<Draft>;
}

/// What every part of the search shares.
struct Work<'a> {
    context: &'a Context<'a>,
    terms: &'a Terms<'a>,
    /// The goals to begin with.
    given: Vec<Link>,
    /// The names of those that are to be kept, which come first in every draft.
    kept: Vec<Option<String>>,
    most_goals: usize,
    budget: Budget,
    random: ChaCha8Rng,
}

impl Work<'_> {
    fn report(&self, draft: &Draft) {
        let Draft { horizon, links, stranded } = draft;
        let standing = format!("{} goals at horizon {horizon} leave {stranded} positions", links.len());
        self.context.report(&format!("searching for a strategy: {standing}; {}", self.budget));
    }

    /// Whether a draft needs another goal, and may have one.
    fn goes_on(&self, draft: &Draft, most_goals: usize) -> bool {
        self.report(draft);
        !draft.is_complete() && draft.links.len() < most_goals && !self.budget.is_spent()
    }

    fn covering(&self, horizon: u32) -> Box<dyn Covering> {
        match self.terms.side {
            Colour::White => Box::new(Attack::new(horizon)),
            Colour::Black => Box::new(Defence::new(horizon)),
        }
    }

    /// The error for a goal that is to be kept and cannot be.
    fn unsound(&self, place: usize) -> Error {
        let fault = match self.terms.side {
            Colour::White => "leads on to a better one",
            Colour::Black => "is sure to be drawn",
        };
        Error::Input(format!("goal {} cannot be kept: no plain part of it was found that {fault}", place + 1))
    }

    fn strategy(&self, draft: &Draft) -> Result<Strategy> {
        let guard = self.terms.least_guard(self.context, &draft.links)?;
        let goal = |(place, link): (usize, &Link)| {
            let label = self.kept.get(place).cloned().flatten();
            PlainGoal { label, guard: Some(guard).filter(|&moves| moves > 0), ..link.plain(self.terms) }.goal()
        };
        Ok(Strategy { horizon: draft.horizon, goals: draft.links.iter().enumerate().map(goal).collect() })
    }
}

/// The complete drafts so far.
struct Results<'a> {
    guidance: &'a Guidance<'a>,
    glossary: Glossary,
    induction: Option<Induction>,
    wanted_horizon: Option<u32>,
}

impl Results<'_> {
    fn found(&self, work: &Work, draft: &Draft) -> Result<Found> {
        let strategy = work.strategy(draft)?;
        Ok(Found {
            size: strategy.size(work.context.scope()),
            explanations: strategy.goals.iter().map(|goal| self.glossary.explain(goal)).collect(),
            strategy,
            lengths: Lengths::UNMEASURED,
            counts_goals: true,
        })
    }

    fn offer(&mut self, work: &Work, draft: &Draft) -> Result<()> {
        if !draft.is_complete() {
            return Ok(());
        }
        let found = self.found(work, draft)?;
        let induction = self.induction.get_or_insert_with(|| Induction::new(found.clone(), self.wanted_horizon));
        induction.offer(found);
        self.guidance.keep.map_or(Ok(()), |keep| keep(&induction.best().strategy))
    }
}

/// If no draft is complete when the budget ends, the result holds the one that came nearest.
pub(super) fn search(
    context: &Context,
    features: &[Formula],
    search: &Search,
    most_goals: Option<usize>,
    guidance: &Guidance,
) -> Result<Induction> {
    let given = guidance.start.map_or(vec![], |start| plain_parts(context, start));
    let conditions: Vec<_> = given.iter().flat_map(|goal| goal.conditions.clone()).collect();
    let Role { side, start } = &guidance.role;
    let has_measures = *side == Colour::Black && start.is_none() && context.scope().set_bytes() <= LARGEST_QUICK;
    let mut features = features.to_vec();
    features.extend(given.iter().flat_map(|goal| &goal.measure).map(|priority| priority.feature.clone()));
    let terms = Terms::new(context, &features, &conditions, has_measures, &guidance.role)?;
    if terms.starts.as_ref().is_some_and(|starts| starts.is_empty()) {
        let result = if *side == Colour::White { "win" } else { "draw" };
        return Err(Error::Input(format!("the start holds no position that {side}, to move, can {result}")));
    }
    let outline = guidance.start.filter(|_| guidance.keeps_goals);
    let wanted_horizon = search.horizon.or(outline.map(|outline| outline.horizon));
    let usual = if wanted_horizon.is_some() { MOST_GOALS } else { usual_goals(context.ending()) };
    let mut work = Work {
        context,
        terms: &terms,
        given: links(context, &terms, &given)?,
        kept: outline.map_or(vec![], |outline| outline.goals.iter().map(|goal| goal.label.clone()).collect()),
        most_goals: most_goals.unwrap_or(usual).max(given.len()),
        budget: Budget::new(search),
        random: ChaCha8Rng::seed_from_u64(search.seed),
    };
    // New diagrams go in front of a last goal that is only a measure, so that one has no fixed place.
    if work.given.last().is_some_and(Link::is_bare_measure) {
        work.kept.pop();
    }
    let mut results = Results { guidance, glossary: Glossary::new(context.scope())?, induction: None, wanted_horizon };

    let given_horizon = guidance.start.map(|given| given.horizon);
    let mut best = match wanted_horizon {
        Some(horizon) => {
            // Goals that are given may be enough at their own horizon, and are then the ones to beat.
            if let Some(longer) = given_horizon.filter(|&given| given > horizon && outline.is_none()) {
                let given = work.covering(longer).draft(&mut work)?;
                results.offer(&work, &given)?;
            }
            work.covering(horizon).draft(&mut work)?
        }
        None => lowest_horizon(&mut work, &mut results, given_horizon.unwrap_or(FIRST_HORIZON))?,
    };
    results.offer(&work, &best)?;
    let mut covering = work.covering(best.horizon);
    while best.links.len() > work.kept.len() && work.budget.spend() {
        let rival = covering.vary(&mut work, &best)?;
        if rival.standing(&terms) < best.standing(&terms) {
            best = rival;
            results.offer(&work, &best)?;
        }
    }
    let induction = match results.induction {
        Some(induction) => induction,
        None => Induction::new(results.found(&work, &best)?, wanted_horizon),
    };
    Ok(Induction { steps: work.budget.used(), ..induction })
}

/// Raises the horizon until the goals allowed are enough, and then lowers it for as long as they still are.
fn lowest_horizon(work: &mut Work, results: &mut Results, first: u32) -> Result<Draft> {
    let mut best = work.covering(first).draft(work)?;
    let mut too_low = 0;
    while !best.is_complete() && work.budget.spend() {
        too_low = best.horizon;
        best = work.covering(too_low + too_low.div_ceil(2)).draft(work)?;
    }
    while best.horizon > too_low + 1 && work.budget.spend() {
        results.offer(work, &best)?;
        let lower = work.covering(best.horizon - 1).draft(work)?;
        if !lower.is_complete() {
            break;
        }
        best = lower;
    }
    Ok(best)
}
