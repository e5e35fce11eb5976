//! Shortens a complete method, by dropping a goal and fitting the others again until they do its work.
//!
//! A chain is built with no thought for the goals that will follow, so its goals overlap, and its last ones serve a few
//! odd positions. Here each goal is fitted in the light of all the rest.
//!
//! | Part | Job |
//! |---|---|
//! | `draft` | a method that may fail, and where it does |
//! | `needs` | the lines that would mend it there |
//! | `refit` | one goal, fitted to those lines |

mod draft;
mod needs;
mod refit;

use endlore_solver::Set;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    State,
    chain::Link,
    distances::{Distances, sample},
    orders, polish,
    terms::Terms,
    tune::WIDEST_MEASURE,
    vocabulary::{OPEN, Sketch},
};
use crate::{Context, Error, Result, strategy::MOST_PRIORITIES};
use draft::{Draft, Rung};
use needs::{Course, Need, Tracer};
use refit::{Notes, Refit};

/// The changes, for each goal, that may fail to mend a draft before it is given another goal.
const PATIENCE: usize = 20;
/// The logarithm of the most by which chance may swell a goal's loss, so that a search that is stuck drops another.
const NOISE: f64 = 2.0;
/// The new goals that are fitted when one is to be added.
const NEW_GOALS: usize = 6;
/// The shares of the changes that go to the goal at fault, and to one that nearly serves. The rest go to any.
const AT_FAULT: f64 = 0.2;
const NEARLY_SERVING: f64 = 0.55;
/// How often a goal's duties are worked out afresh, which also lets it change its place.
const REFRESHING: f64 = 0.25;
/// How often a goal gets another measure; and otherwise, how often it starts from a blank diagram.
const NEW_MEASURE: f64 = 0.5;
const NEW_DIAGRAM: f64 = 0.1;
/// How often a goal that may change its place moves up to the fault; and otherwise, how often it moves down.
const EARLIER: f64 = 0.3;
const LATER: f64 = 0.4;

/// What all the fits of one search share.
struct Workshop<'a> {
    context: &'a Context<'a>,
    terms: &'a Terms<'a>,
    horizon: u32,
    to_the_end: Distances<'a>,
}

impl<'a> Workshop<'a> {
    fn draft(&self, rungs: Vec<Rung>) -> Result<Option<Draft<'a>>> {
        Draft::new(self.context, self.terms, self.horizon, rungs)
    }

    fn without(&self, draft: &Draft, place: usize) -> Result<Draft<'a>> {
        let mut rungs = draft.rungs.clone();
        rungs.remove(place);
        Ok(self.draft(rungs)?.expect("fewer goals take fewer ranks"))
    }
}

pub(super) struct Rework<'a> {
    workshop: Workshop<'a>,
    current: Draft<'a>,
    /// The latest goals that won everywhere.
    complete: Vec<Rung>,
    /// By id.
    notes: Vec<Notes>,
    random: ChaCha8Rng,
}

impl<'a> Rework<'a> {
    pub fn new(state: &mut State<'a>, horizon: u32, links: &[Link]) -> Result<Self> {
        let context = state.context;
        let terms = state.vocabulary;
        let workshop = Workshop {
            context,
            terms,
            horizon,
            to_the_end: Distances::new(context, terms, &Set::new(context.space()))?,
        };
        let rungs: Vec<Rung> = links.iter().enumerate().map(|(id, link)| Rung::new(terms, id, link.clone())).collect();
        let too_wide = || Error::Input("these goals' measures take too many values to be ranked".into());
        Ok(Rework {
            current: workshop.draft(rungs.clone())?.ok_or_else(too_wide)?,
            workshop,
            complete: rungs,
            notes: vec![Notes::default(); links.len()],
            random: ChaCha8Rng::seed_from_u64(state.random.random()),
        })
    }

    /// Goes on until the trials or a share of the time are spent, and offers each method that wins.
    pub fn run(&mut self, state: &mut State, until: f64) -> Result<()> {
        let mut idle = 0;
        while state.budget.lasts(until) && self.complete.len() > 1 {
            if self.current.defects.is_empty() {
                let noise = if self.current.rungs.len() < self.complete.len() { 0.0 } else { NOISE };
                self.complete = self.current.rungs.clone();
                polish::offer_if_proved(state, self.current.strategy(self.workshop.terms, self.workshop.horizon))?;
                self.drop_goal(noise)?;
                idle = 0;
                continue;
            }
            if idle > PATIENCE * self.complete.len() {
                if self.current.rungs.len() < self.complete.len() {
                    self.add_goal()?;
                } else {
                    self.current = self.workshop.draft(self.complete.clone())?.expect("it was ranked before");
                    self.drop_goal(NOISE)?;
                }
                idle = 0;
                continue;
            }
            state.report(&format!("reworking {} goals", self.current.rungs.len()));
            state.budget.charge(1);
            idle += 1;
            self.change()?;
        }
        Ok(())
    }

    /// Puts in the best of some new goals for what still fails.
    fn add_goal(&mut self) -> Result<()> {
        let terms = self.workshop.terms;
        let id = self.notes.len();
        self.notes.push(Notes::default());
        let mut drafts = Vec::new();
        for _ in 0..NEW_GOALS {
            let defect = sample(self.workshop.context.space(), &self.current.defects, 1, &mut self.random)[0];
            let anchor = *terms.vocabulary.anchors.choose(&mut self.random).expect("Black has a king");
            let mut refit = Refit {
                workshop: &self.workshop,
                current: &self.current,
                old_place: None,
                bare: Some(&self.current),
                place: self.current.place_of(self.current.review.best(defect)).unwrap_or(0),
                notes: &mut self.notes[id],
                random: &mut self.random,
            };
            drafts.extend(refit.run(Rung::new(terms, id, Link::unmeasured(Sketch::blank(anchor))))?);
        }
        self.current = match drafts.into_iter().min_by_key(|draft| draft.failures) {
            Some(draft) => draft,
            None => self.workshop.draft(self.complete.clone())?.expect("it was ranked before"),
        };
        Ok(())
    }

    /// Drops the goal whose loss leaves least to mend, or with some `noise` one that leaves more.
    fn drop_goal(&mut self, noise: f64) -> Result<()> {
        let mut best: Option<(f64, Draft)> = None;
        for place in (0..self.current.rungs.len()).rev() {
            let bare = self.workshop.without(&self.current, place)?;
            let loss = bare.failures as f64 * (noise * self.random.random::<f64>()).exp();
            if best.as_ref().is_none_or(|(least, _)| loss < *least) {
                best = Some((loss, bare));
            }
            if loss == 0.0 {
                break;
            }
        }
        self.current = best.expect("it has a goal").1;
        for notes in &mut self.notes {
            notes.duties = None;
        }
        Ok(())
    }

    /// Fits one goal again for the sake of a failing position, and keeps the result if it is no worse.
    fn change(&mut self) -> Result<()> {
        let defect = sample(self.workshop.context.space(), &self.current.defects, 1, &mut self.random)[0];
        let need = Need::of(&self.current, defect, &mut self.random);
        let at_fault = self.current.place_of(need.floor).unwrap_or(0);
        let goals = self.current.rungs.len();
        let chosen = match self.random.random::<f64>() {
            draw if draw < AT_FAULT && at_fault < goals => at_fault,
            draw if draw < AT_FAULT + NEARLY_SERVING => self.nearest_goal(need),
            _ => self.random.random_range(0..goals),
        };
        let rung = self.current.rungs[chosen].clone();
        let is_due = self.notes[rung.id].duties.is_none() || self.random.random_bool(REFRESHING);
        let bare = is_due.then(|| self.workshop.without(&self.current, chosen)).transpose()?;
        let place = bare.as_ref().map_or(chosen, |bare| self.new_place(bare, chosen, at_fault));
        let rung = self.shaken(rung, is_due);
        let mut refit = Refit {
            workshop: &self.workshop,
            current: &self.current,
            old_place: Some(chosen),
            bare: bare.as_ref(),
            place,
            notes: &mut self.notes[rung.id],
            random: &mut self.random,
        };
        if let Some(draft) = refit.run(rung)?.filter(|draft| draft.failures <= self.current.failures) {
            self.current = draft;
        }
        Ok(())
    }

    /// A goal to start a fit from: as it is, with another measure and fewer bounds, or perhaps with no bounds at all.
    fn shaken(&mut self, rung: Rung, may_be_blank: bool) -> Rung {
        let terms = self.workshop.terms;
        let mut link = rung.link.clone();
        if self.random.random_bool(NEW_MEASURE) && !terms.counts.is_empty() {
            let features =
                *[0, 1, 1, 2, 2, MOST_PRIORITIES, MOST_PRIORITIES].choose(&mut self.random).expect("not empty");
            orders::change(terms, &mut link.digits, features, &mut self.random);
            let loosened = *[0.0, 0.2, 0.4].choose(&mut self.random).expect("not empty");
            for axis in link.sketch.bounded() {
                if self.random.random_bool(loosened) {
                    link.sketch.limits[axis] = OPEN;
                }
            }
        } else if self.random.random_bool(NEW_DIAGRAM) && may_be_blank {
            link.sketch = Sketch::blank(*terms.vocabulary.anchors.choose(&mut self.random).expect("Black has a king"));
        }
        if link == rung.link || terms.span(&link.digits) > WIDEST_MEASURE { rung } else { rung.changed(terms, link) }
    }

    /// A goal that comes near to holding a position which would serve a need.
    fn nearest_goal(&mut self, need: Need) -> usize {
        let Workshop { terms, horizon, to_the_end, .. } = &self.workshop;
        let current = &self.current;
        let tracer = Tracer { horizon: *horizon, failing: current, guide: current, to_the_end, proved: &terms.lost };
        let course = *[Course::Onward, Course::Shortest].choose(&mut self.random).expect("not empty");
        let mut misses = vec![u8::MAX; current.rungs.len()];
        for spot in tracer.gateway(need, course, &mut self.random) {
            let mut readings = Vec::new();
            terms.vocabulary.read(spot, &terms.vocabulary.views, &mut readings);
            let first = current.place_of(current.review.onward(spot)).map_or(0, |place| place + 1);
            let last = current.place_of(need.floor).unwrap_or(0);
            for place in first..(last + 1).min(misses.len()) {
                let sketch = &current.rungs[place].link.sketch;
                misses[place] = readings.iter().map(|reading| sketch.misses(reading)).fold(misses[place], u8::min);
            }
        }
        let mut noisy = |place: &usize| 100 * u32::from(misses[*place]) + self.random.random_range(0..300);
        (0..misses.len()).min_by_key(&mut noisy).expect("it has a goal")
    }

    /// Where a goal is to stand among the others. Later it could hold more, and earlier it could serve more.
    fn new_place(&mut self, bare: &Draft, old: usize, at_fault: usize) -> usize {
        if old > at_fault && self.random.random_bool(EARLIER) {
            return at_fault;
        }
        if !self.random.random_bool(LATER) {
            return old;
        }
        let served = bare.defects.without(&self.current.defects);
        let served = sample(self.workshop.context.space(), &served, 24, &mut self.random);
        let places = served.into_iter().filter_map(|defect| bare.place_of(bare.review.best(defect)));
        let latest = places.min().unwrap_or(bare.rungs.len()).max(old);
        if at_fault > old { latest.min(at_fault - 1) } else { latest }
    }
}
