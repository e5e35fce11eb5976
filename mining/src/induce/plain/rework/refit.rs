//! Fits one goal of a draft again, given all the others.
//!
//! The draft without the goal shows what only this goal does, which it must go on doing. Whatever fails even with it is
//! what it might take on. A review of the result then adds the lines that the sample missed, for another turn.

use endlore_solver::Set;
use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Workshop,
    draft::{Draft, Rung},
    needs::{Course, Need, Tracer},
};
use crate::{
    Result,
    induce::plain::{
        chain::Link,
        distances::sample,
        fit::{Fitter, Task},
        gateways::{Gateway, Gateways},
        hazards::{Hazards, Mistake},
        review::Room,
        vocabulary::Sketch,
    },
};

/// The most mistakes that are carried from one fit of a goal to the next.
const MISTAKES_CARRIED: usize = 256;
/// The lines that stand for what only this goal does.
const DUTIES: usize = 128;
/// The lines that each turn takes from the positions that still fail.
const NEEDS: usize = 32;
/// A line weighs this much if it stands for as many positions as one of those.
const USUAL_WEIGHT: f64 = 4.0;
const GREATEST_WEIGHT: f64 = 60.0;
/// The most turns of fitting and reviewing. A goal with a measure gets twice as many.
const TURNS: usize = 2;
/// The steps of local search in each turn.
const FITTING_STEPS: usize = 20;
/// How often a sketch that catches no more than the old one is reviewed all the same.
const SIDEWAYS: f64 = 0.3;

/// A line's gateway, and how much the line counts.
type WeightedLine = (Gateway, u16);

/// What is remembered of a goal from one fit to the next.
#[derive(Clone, Default)]
pub(super) struct Notes {
    /// Lines that only it caught, when that was last worked out.
    pub duties: Option<Vec<WeightedLine>>,
    /// The hazards that its fits have stumbled on.
    mistakes: Vec<Mistake>,
}

pub(super) struct Refit<'a, 'w> {
    pub workshop: &'w Workshop<'a>,
    pub current: &'w Draft<'a>,
    /// The goal's place in the current draft, unless it is new.
    pub old_place: Option<usize>,
    /// The current draft without the goal. With none, the goal stays in its place and its duties are as noted.
    pub bare: Option<&'w Draft<'a>>,
    /// Where the goal is to stand.
    pub place: usize,
    pub notes: &'w mut Notes,
    pub random: &'w mut ChaCha8Rng,
}

impl<'a> Refit<'a, '_> {
    /// The best draft that some turns of fitting give, starting from a goal.
    pub fn run(&mut self, mut goal: Rung) -> Result<Option<Draft<'a>>> {
        let is_measured = goal.values.is_some();
        let mut drafts = Vec::new();
        if !self.is_unchanged(&goal) && (is_measured || self.bare.is_none()) {
            let Some(draft) = self.with(goal.clone())? else { return Ok(None) };
            drafts.push(draft);
        }
        let mut room = match self.bare.filter(|_| !is_measured) {
            Some(bare) => bare.review.room_before(self.place),
            None => drafts.last().unwrap_or(self.current).review.room(self.place, goal.values.as_deref()),
        };
        if let Some(bare) = self.bare {
            let duties = bare.defects.without(&self.current.defects);
            self.notes.duties = Some(self.lines(bare, &duties, &room, goal.id, DUTIES));
        }
        let mut lines = self.notes.duties.clone().unwrap_or_default();
        let turns = if is_measured { 2 * TURNS } else { TURNS };
        for turn in 0..turns {
            let latest = drafts.last().unwrap_or(self.current);
            // What a goal with a measure could hold depends on what else it holds.
            if turn > 0 && is_measured {
                room = latest.review.room(self.place, goal.values.as_deref());
            }
            let wanted = self.lines(latest, &latest.defects, &room, goal.id, NEEDS);
            lines.extend(wanted);
            let Some(sketch) = self.fit(&goal.link.sketch, &mut lines, &room) else { break };
            goal = goal.changed(self.workshop.terms, Link { sketch, digits: goal.link.digits.clone() });
            let Some(draft) = self.with(goal.clone())? else { break };
            let is_better = draft.failures <= self.current.failures;
            drafts.push(draft);
            if is_better {
                break;
            }
            // It has duties that were not noted.
            if self.bare.is_none() {
                self.notes.duties = None;
            }
        }
        Ok(drafts.into_iter().min_by_key(|draft| draft.failures))
    }

    fn is_unchanged(&self, goal: &Rung) -> bool {
        self.old_place == Some(self.place) && self.current.rungs[self.place].link == goal.link
    }

    fn with(&self, goal: Rung) -> Result<Option<Draft<'a>>> {
        let mut rungs = self.current.rungs.clone();
        rungs.retain(|rung| rung.id != goal.id);
        rungs.insert(self.place, goal);
        self.workshop.draft(rungs)
    }

    /// A sound sketch near an old one, if it promises enough to be worth a review.
    fn fit(&mut self, old: &Sketch, lines: &mut [WeightedLine], room: &Room) -> Option<Sketch> {
        let vocabulary = &self.workshop.terms.vocabulary;
        for (gateway, _) in &mut *lines {
            gateway.retain(|spot| !room.hazards.has(spot.cell, spot.lane));
        }
        let gateways = Gateways::near(vocabulary, lines.iter().cloned(), (old.len() > 0).then_some(old));
        let mistakes = &mut self.notes.mistakes;
        let mut hazards = Hazards::new(vocabulary, &room.hazards, mistakes, MISTAKES_CARRIED, self.random);
        let was_sound = hazards.check(old, self.random);
        let mut fitter =
            Fitter { vocabulary, gateways: &gateways, hazards: &mut hazards, random: self.random, task: Task::Mending };
        let fitted = fitter.climb(old, FITTING_STEPS);
        mistakes.extend(hazards.found);
        mistakes.drain(..mistakes.len().saturating_sub(4 * MISTAKES_CARRIED));
        let fitted = fitted.filter(|fitted| fitted != old)?;
        let gains = gateways.caught(&fitted) > gateways.caught(old);
        (gains || !was_sound || self.random.random_bool(SIDEWAYS)).then_some(fitted)
    }

    /// Lines from so many of a draft's failing positions. Each weighs by how those compare with the current draft's.
    fn lines(&mut self, failing: &Draft<'a>, defects: &Set, room: &Room, id: usize, count: usize) -> Vec<WeightedLine> {
        let Workshop { context, horizon, to_the_end, .. } = self.workshop;
        let tracer = Tracer { horizon: *horizon, failing, guide: self.current, to_the_end, proved: &room.proved };
        let share = defects.members().count() as f64 / self.current.failures.max(1) as f64;
        let weight = (USUAL_WEIGHT * share * NEEDS as f64 / count as f64).round().clamp(1.0, GREATEST_WEIGHT) as u16;
        let measured = self.old_place.filter(|&place| self.current.rungs[place].values.is_some());
        let mut lines = Vec::new();
        for defect in sample(context.space(), defects, count, self.random) {
            let need = Need::of(failing, defect, self.random);
            let Some(at_fault) = failing.place_of(need.floor) else { continue };
            // A goal cannot mend one that ranks above it, and it leads on from its own positions only by a measure.
            let own = failing.rungs.get(at_fault).filter(|rung| rung.id == id);
            let above = failing.rungs[..at_fault].iter().filter(|rung| rung.id != id).count();
            if above < self.place || own.is_some_and(|rung| rung.values.is_none()) {
                continue;
            }
            let course = match self.current.defects.has(defect.cell, defect.lane) {
                true => *[Course::Guided, Course::Onward, Course::Shortest].choose(self.random).expect("not empty"),
                false => Course::Guided,
            };
            let mut gateway = tracer.gateway(need, course, self.random);
            if let Some(values) = own.and_then(|rung| rung.values.as_ref()) {
                let floor = failing.review.ranking.explain(need.floor).measure;
                let squares = self.workshop.context.space().board().squares();
                gateway.retain(|spot| values[spot.cell * squares + spot.lane] < floor);
            }
            lines.push((gateway, weight));
            if let Some(place) = measured.filter(|_| self.random.random_bool(0.5)) {
                let sequel = tracer.sequel(need.start, place, horizon + 3, self.random);
                lines.extend(sequel.into_iter().map(|spot| (vec![spot], weight.div_ceil(2))));
            }
        }
        lines
    }
}
