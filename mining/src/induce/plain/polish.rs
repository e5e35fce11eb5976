//! Simplifies a plain method for as long as it still passes [review](super::review) as a whole.

use std::rc::Rc;

use endlore_solver::{Colour, Set};

use super::{State, review::Review};
use crate::{
    Error, Result,
    induce::state::SearchState,
    lore::{Band, Zone},
    strategy::{Distances, EvaluatedGoal, GoalSets, PlainGoal, Strategy},
};

fn evaluate<V>(state: &SearchState<V>, strategy: &Strategy) -> Result<Vec<EvaluatedGoal>> {
    strategy.goals.iter().map(|goal| EvaluatedGoal::new(state.context, Colour::Black, goal)).collect()
}

/// Proves a strategy from every won position, and offers it if it passes.
pub(super) fn offer_if_proved<V>(state: &mut SearchState<V>, strategy: Strategy) -> Result<()> {
    let evaluated = evaluate(state, &strategy)?;
    let sets: Vec<GoalSets> = evaluated.iter().map(EvaluatedGoal::sets).collect();
    let trial = state.trial(strategy.horizon, &sets)?;
    if trial.proved == state.won { state.offer(strategy, trial.lengths) } else { Ok(()) }
}

/// Simplifies the best method so far: fewer goals first, then a shorter guard, and then fewer bounds. In a large ending
/// a review takes seconds, so only goals are dropped.
pub(super) fn polish(state: &mut State) -> Result<()> {
    let best = state.results.best().strategy.clone();
    let Ok(goals) = best.goals.iter().map(|goal| PlainGoal::of(state.context.scope(), goal)).collect() else {
        return Ok(());
    };
    let evaluated = evaluate(state, &best)?.into_iter().map(Rc::new).collect();
    let mut polisher = Polisher { state, horizon: best.horizon, goals, evaluated };
    polisher.drop_goals()?;
    if polisher.state.proves_quickly() {
        while polisher.goals.iter().any(|goal| goal.guard > Some(1)) && polisher.attempt(shorten_guards)? {}
        for place in (0..polisher.goals.len()).rev() {
            polisher.simplify(place)?;
        }
        polisher.drop_goals()?;
    }
    Ok(())
}

struct Polisher<'a, 's> {
    state: &'a mut State<'s>,
    horizon: u32,
    goals: Vec<PlainGoal>,
    /// The same goals as sets.
    evaluated: Vec<Rc<EvaluatedGoal>>,
}

impl Polisher<'_, '_> {
    /// Drops those that are not needed, and offers the result.
    fn drop_goals(&mut self) -> Result<()> {
        for place in (0..self.goals.len()).rev() {
            self.attempt(|goals| drop(goals.remove(place)))?;
        }
        let strategy = Strategy { horizon: self.horizon, goals: self.goals.iter().map(PlainGoal::goal).collect() };
        let is_new = strategy.goals != self.state.results.best().strategy.goals;
        if is_new { offer_if_proved(self.state, strategy) } else { Ok(()) }
    }

    fn simplify(&mut self, place: usize) -> Result<()> {
        let mut refused = 0;
        while let Some(simpler) = simplifications(&self.goals[place]).into_iter().nth(refused) {
            refused += usize::from(!self.attempt(|goals| goals[place] = simpler)?);
        }
        Ok(())
    }

    /// Makes a change if there is time for it and the method still passes, and says whether it did.
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<PlainGoal>)) -> Result<bool> {
        if self.state.budget.is_past(1.0) {
            return Ok(false);
        }
        self.state.report("simplifying");
        let mut goals = self.goals.clone();
        change(&mut goals);
        let mut evaluated = Vec::new();
        for goal in &goals {
            evaluated.push(match self.goals.iter().position(|known| known == goal) {
                Some(place) => self.evaluated[place].clone(),
                None => EvaluatedGoal::new(self.state.context, Colour::Black, &goal.goal())?.into(),
            });
        }
        let passes = self.passes(&Vec::from_iter(evaluated.iter().map(|goal| goal.sets())))?;
        if passes {
            self.goals = goals;
            self.evaluated = evaluated;
        }
        Ok(passes)
    }

    fn passes(&self, goals: &[GoalSets]) -> Result<bool> {
        let context = self.state.context;
        let terms = self.state.vocabulary;
        // Most changes that drop a goal leave some win out of reach, which bits show sooner than ranks do.
        let mut positions = Set::new(context.space());
        for goal in goals {
            positions.add(goal.positions);
        }
        let furthest =
            Distances::confined(context, Colour::White, Some(&positions), terms.confines(), |_, _, _| {})?.furthest();
        if furthest > self.horizon {
            return Ok(false);
        }
        match Review::new(context, terms, self.horizon, goals, 0) {
            Ok(review) => Ok(review.faults.is_empty()),
            // A wider goal may give its measure too many values to be ranked.
            Err(Error::Input(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

fn shorten_guards(goals: &mut Vec<PlainGoal>) {
    let longest = goals.iter().map(|goal| goal.guard).max().flatten();
    for goal in goals {
        goal.guard = goal.guard.min(longest.map(|moves| moves - 1));
    }
}

/// A goal without each of its conditions, features and bounds in turn.
fn simplifications(goal: &PlainGoal) -> Vec<PlainGoal> {
    let mut simpler = Vec::new();
    let mut add = |change: &dyn Fn(&mut PlainGoal)| {
        let mut changed = goal.clone();
        change(&mut changed);
        // Of like pawns the first is the anchor, so he stays listed.
        let has_like_anchors = goal.diagram.posts.iter().filter(|post| post.man == goal.diagram.anchor).count() > 1;
        changed
            .diagram
            .posts
            .retain(|post| post.zone.bounds() > 0 || (has_like_anchors && post.man == goal.diagram.anchor));
        simpler.push(changed);
    };
    for place in (0..goal.measure.len()).rev() {
        add(&|goal| drop(goal.measure.remove(place)));
    }
    for place in 0..goal.conditions.len() {
        add(&|goal| drop(goal.conditions.remove(place)));
    }
    if goal.diagram.check.is_some() {
        add(&|goal| goal.diagram.check = None);
    }
    for wider in wider_zones(&goal.diagram.pen) {
        add(&|goal| goal.diagram.pen = wider.clone());
    }
    for (place, post) in goal.diagram.posts.iter().enumerate() {
        for wider in wider_zones(&post.zone) {
            add(&|goal| goal.diagram.posts[place].zone = wider.clone());
        }
    }
    simpler
}

/// A zone without each of its bounds in turn.
fn wider_zones(zone: &Zone) -> Vec<Zone> {
    let mut wider = Vec::new();
    for (place, &band) in zone.bands.iter().enumerate() {
        for loose in [Band { least: None, ..band }, Band { greatest: None, ..band }] {
            if loose != band {
                let mut zone = zone.clone();
                zone.bands[place] = loose;
                zone.bands.retain(|band| band.least.is_some() || band.greatest.is_some());
                wider.push(zone);
            }
        }
    }
    wider
}
