//! Fits one diagram: as many gateways as possible, and no hazard.
//!
//! This is a local search among sound sketches. A step loosens the sketch, by dropping a few bounds or by stretching it
//! to take in a gateway that it misses. It then shuts out the hazards that this let in, each time by the bound that
//! loses least for what it shuts out, and last widens every bound as far as it will go.

use endlore_solver::vector::vectorised;
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use super::{
    effort::Effort,
    examples::members,
    gateways::{Gateways, lower},
    hazards::Hazards,
    vocabulary::{AXES, OPEN, Reading, Sketch, Vocabulary},
};

/// The most hazards that the choice of one bound looks at.
const HAZARDS_SEEN: usize = 48;
/// The hazards, besides the nearest on each axis, that limits are tried against.
const LIMITS_TRIED: usize = 3;

/// Adds a weight to each axis on which a reading is at least a cut.
#[inline(always)]
fn count_cut(totals: &mut [u16; AXES], reading: &Reading, cuts: &Reading, weight: u16) {
    for axis in 0..AXES {
        totals[axis] = totals[axis].wrapping_add(if reading[axis] >= cuts[axis] { weight } else { 0 });
    }
}

/// What a diagram is fitted for.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// A new goal, which should catch the busiest lines with few bounds.
    Opening,
    /// A goal of a whole method, which must keep its lines and take on the few that are left.
    Mending,
}

impl Task {
    /// What the goal costs before it has any bound. The more that is, the more bounds it may spend on a few lines.
    #[inline(always)]
    fn goal_cost(self) -> f32 {
        match self {
            Task::Opening => 40.0,
            Task::Mending => 200.0,
        }
    }

    /// By what share a sketch may at first be worse, for the search to go on from it. It comes to about two bounds.
    #[inline(always)]
    fn heat(self) -> f32 {
        match self {
            Task::Opening => 0.06,
            Task::Mending => 0.012,
        }
    }
}

/// One local search.
pub(super) struct Fitter<'a, 'h> {
    pub vocabulary: &'a Vocabulary<'a>,
    pub gateways: &'a Gateways,
    pub hazards: &'a mut Hazards<'h>,
    pub random: &'a mut ChaCha8Rng,
    pub task: Task,
}

impl Fitter<'_, '_> {
    /// The lines that a sketch catches, for what it costs.
    #[inline(always)]
    fn worth(&self, sketch: &Sketch) -> f32 {
        self.gateways.caught(sketch) as f32 / (self.task.goal_cost() + self.vocabulary.cost(sketch))
    }

    /// The best sound sketch met in so many steps from a start, which need not be sound itself.
    pub fn climb(&mut self, start: &Sketch, steps: usize) -> Option<Sketch> {
        self.climb_within(start, &Sketch::blank(start.anchor), steps)
    }

    /// The same, among the sketches that keep to the bounds of a frame.
    pub fn climb_within(&mut self, start: &Sketch, frame: &Sketch, steps: usize) -> Option<Sketch> {
        if self.gateways.is_empty() {
            return None;
        }
        vectorised(
            #[inline(always)]
            || self.anneal(start, frame, steps),
        )
    }

    /// The sketches that catch most lines, of several climbs within any frame. With no origin, each starts from that
    /// frame or a blank.
    pub fn best_climbs(&mut self, origin: Option<&Sketch>, frame: Option<&Sketch>, effort: Effort) -> Vec<Sketch> {
        let mut sketches = Vec::new();
        for _ in 0..effort.climbs {
            let blank = Sketch::blank(*self.vocabulary.anchors.choose(self.random).expect("Black has a king"));
            let start = origin.or(frame).unwrap_or(&blank);
            sketches.extend(match frame {
                Some(frame) => self.climb_within(start, frame, effort.steps),
                None => self.climb(start, effort.steps),
            });
        }
        sketches.sort_by_cached_key(|sketch| std::cmp::Reverse(self.gateways.caught(sketch)));
        sketches.dedup();
        sketches.truncate(effort.judged);
        sketches
    }

    /// A sound sketch that differs little from one that need not be.
    pub fn repair(&mut self, sketch: &Sketch) -> Option<Sketch> {
        self.climb(sketch, 1)
    }

    #[inline(always)]
    fn anneal(&mut self, start: &Sketch, frame: &Sketch, steps: usize) -> Option<Sketch> {
        let mut current = start.clone();
        let mut current_worth = 0.0;
        let mut best = None;
        let mut best_worth = 0.0;
        for step in 0..steps {
            let mut sketch = current.clone();
            let kept = match step {
                0 if start != frame || steps == 1 => [0; AXES],
                _ if sketch == *frame => self.reading_within(frame)?,
                _ => self.loosen(&mut sketch),
            };
            lower(&mut sketch.limits, &frame.limits);
            let temperature = self.task.heat() * (1.0 - step as f32 / steps as f32);
            let needed = current_worth * (1.0 + temperature * self.random.random::<f32>().ln());
            // A sketch is checked against every hazard only when it would be the best so far.
            while self.shut_out(&mut sketch, &kept, needed) {
                self.widen(&mut sketch, frame);
                let worth = self.worth(&sketch);
                if worth > best_worth {
                    if !self.hazards.check(&sketch, self.random) {
                        continue;
                    }
                    best = Some(sketch.clone());
                    best_worth = worth;
                }
                if worth >= needed {
                    current = sketch;
                    current_worth = worth;
                }
                break;
            }
        }
        best
    }

    /// A reading of a random gateway. It fits a frame if any of that gateway's does.
    #[inline(always)]
    fn reading_within(&mut self, frame: &Sketch) -> Option<Reading> {
        let readings = self.gateways.random_readings(self.random);
        let fitting = Vec::from_iter(readings.iter().filter(|reading| frame.misses(reading) == 0));
        fitting.choose(self.random).copied().or(readings.first()).copied()
    }

    /// Lets more into a sketch, and returns a reading that must go on fitting.
    #[inline(always)]
    fn loosen(&mut self, sketch: &mut Sketch) -> Reading {
        let mut kept = [0; AXES];
        if self.random.random_bool(0.6) {
            let mut fewest = u8::MAX;
            let looks = if let Task::Opening = self.task { 3 } else { 2 };
            for _ in 0..looks {
                let readings = match self.task {
                    Task::Opening => self.gateways.random_readings(self.random),
                    Task::Mending => self.gateways.missed_readings(sketch, self.random).unwrap_or_default(),
                };
                for reading in readings {
                    let missed = sketch.misses(reading);
                    if missed == 0 {
                        break;
                    } else if missed < fewest {
                        fewest = missed;
                        kept = *reading;
                    }
                }
            }
            for (limit, &number) in sketch.limits.iter_mut().zip(&kept) {
                *limit = number.max(*limit);
            }
        }
        let dropped = if kept == [0; AXES] { self.random.random_range(1..=4) } else { self.random.random_range(0..=2) };
        for _ in 0..dropped {
            if let Some(axis) = sketch.bounded().choose(self.random) {
                sketch.limits[axis] = OPEN;
            }
        }
        kept
    }

    /// Tightens a sketch until no example of a hazard fits. It gives up once the sketch cannot be worth enough.
    #[inline(always)]
    fn shut_out(&mut self, sketch: &mut Sketch, kept: &Reading, needed: f32) -> bool {
        let mut bad = self.hazards.examples.fitting(sketch);
        let mut good = self.gateways.examples.fitting(sketch);
        let mut nearest = Vec::new();
        let mut inside = Vec::new();
        loop {
            inside.clear();
            inside.extend(members(&bad));
            if inside.is_empty() {
                return true;
            }
            self.gateways.nearest(&good, &mut nearest);
            let caught: f32 = nearest.iter().map(|gateway| f32::from(gateway.1)).sum();
            if caught == 0.0 || caught < needed * (self.task.goal_cost() + self.vocabulary.cost(sketch) - 2.0) {
                return false;
            }
            let seen = inside.partial_shuffle(self.random, HAZARDS_SEEN).0;
            let Some((axis, limit)) = self.best_bound(sketch, kept, seen, &nearest, caught) else { return false };
            sketch.limits[axis] = limit;
            self.hazards.examples.narrow(&mut bad, axis, limit);
            self.gateways.examples.narrow(&mut good, axis, limit);
        }
    }

    /// The axis and limit that lose least, in lines and in bounds, for the share of some hazards that they shut out.
    #[inline(always)]
    fn best_bound(
        &mut self,
        sketch: &Sketch,
        kept: &Reading,
        hazards: &[usize],
        nearest: &[(Reading, u16)],
        caught: f32,
    ) -> Option<(usize, u8)> {
        let readings = &self.hazards.examples.readings;
        let open = self.vocabulary.open_axes(sketch);
        let bound_cost = caught / (self.task.goal_cost() + self.vocabulary.cost(sketch));
        let mut least = [OPEN; AXES];
        for &hazard in hazards {
            lower(&mut least, &readings[hazard]);
        }
        let others = hazards.iter().take(if hazards.len() > 1 { LIMITS_TRIED } else { 0 });
        let mut noise: Reading = [0; AXES];
        self.random.fill(&mut noise[..]);
        let mut best = None;
        let mut best_price = f32::INFINITY;
        for cuts in others.map(|&hazard| &readings[hazard]).chain([&least]) {
            let mut shut = [0; AXES];
            for &hazard in hazards {
                count_cut(&mut shut, &readings[hazard], cuts, 1);
            }
            let mut lost = [0; AXES];
            for (reading, weight) in nearest {
                count_cut(&mut lost, reading, cuts, *weight);
            }
            let mut prices = [0.0; AXES];
            for axis in 0..AXES {
                let added = bound_cost
                    * if sketch.limits[axis] == OPEN { 0.5 * f32::from(self.vocabulary.halves[axis]) } else { 0.1 };
                let price = (f32::from(lost[axis]) + added) * (512.0 + f32::from(noise[axis])) / f32::from(shut[axis]);
                let is_allowed = open[axis] & (cuts[axis] > kept[axis]) & (f32::from(lost[axis]) < caught);
                prices[axis] = if is_allowed { price } else { f32::INFINITY };
            }
            for (axis, &price) in prices.iter().enumerate() {
                if price < best_price {
                    best_price = price;
                    best = Some((axis, cuts[axis] - 1));
                }
            }
        }
        best
    }

    /// Widens or drops each bound, in a random order, as far as no example of a hazard then fits, and a frame allows.
    #[inline(always)]
    fn widen(&mut self, sketch: &mut Sketch, frame: &Sketch) {
        let examples = &self.hazards.examples;
        let mut axes: Vec<usize> = sketch.bounded().collect();
        axes.shuffle(self.random);
        let mut passing_done = examples.passing(0, OPEN).to_vec();
        let mut held = Vec::new();
        for (place, &axis) in axes.iter().enumerate() {
            held.clone_from(&passing_done);
            for &later in &axes[place + 1..] {
                examples.narrow(&mut held, later, sketch.limits[later]);
            }
            let admits =
                |limit: u8| held.iter().zip(examples.passing(axis, limit)).fold(0, |all, (a, b)| all | a & b) != 0;
            let limit = &mut sketch.limits[axis];
            let widest = frame.limits[axis];
            if !admits(widest) {
                *limit = widest;
            }
            while *limit < widest && !admits(*limit + 1) {
                *limit += 1;
            }
            examples.narrow(&mut passing_done, axis, *limit);
        }
    }
}
