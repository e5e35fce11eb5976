//! Searches for a plain method: a short list of diagrams, some with a measure, that is proved on every won position.
//!
//! It works backwards from mate. Wherever White reaches a new goal he can go on to force an earlier one, so a *chain*
//! of goals is sound by construction, and is complete once every won position is within the horizon of some goal.
//!
//! | Part | Job |
//! |---|---|
//! | `axis`, `vocabulary`, `terms` | what a goal can say |
//! | `distances`, `lines` | what a chain proves, and where best play enters it |
//! | `examples`, `gateways`, `hazards`, `fit` | one diagram, fitted to those gateways and clear of what is not proved |
//! | `review`, `orders`, `tune` | with up to four men, a diagram and a measure fitted against White's real choices |
//! | `chain`, `effort`, `extend`, `beam` | the next goal, and the best chains of each length |
//! | `rework` | with three men, a long method shortened by fitting each goal again in the light of the rest |
//! | `polish` | the best method, simplified against the proof |
//! | `region`, `covering/` | a defence, a method from a start, or one that keeps to an outline |

mod axis;
mod beam;
mod chain;
mod covering;
mod distances;
mod effort;
mod examples;
mod extend;
mod fit;
mod gateways;
mod hazards;
mod lines;
mod orders;
mod polish;
mod region;
mod review;
mod rework;
mod terms;
mod tune;
mod vocabulary;

use endlore_solver::Ending;

use super::{Guidance, Induction, Search, state::SearchState};
use crate::{
    Context, Error, Feature, Formula, Result,
    strategy::{PlainGoal, Strategy},
};
use beam::Beam;
use chain::Link;
use rework::Rework;
use terms::Terms;

type State<'a> = SearchState<'a, &'a Terms<'a>>;

/// The share of the time that goes to chains. The rest goes to polishing, which counts no trials.
const COVERING: f64 = 0.85;
/// In a small ending, a method of more goals than this is reworked.
const LONG_METHOD: usize = 10;
/// The most goals at a horizon that is asked for, unless another limit is given.
const MOST_GOALS: usize = 200;

/// The most goals in a method whose horizon is left to the search: about what a book's chapter on so many men has.
pub fn usual_goals(ending: &Ending) -> usize {
    match ending.men().len() {
        ..=3 => 5,
        4 => 12,
        _ => 24,
    }
}

/// Searches for a plain method, with those of the features that a plain goal may use.
///
/// Given a horizon, it seeks the fewest goals. Given none, it seeks the lowest horizon within `most_goals`, or within
/// the [usual number](usual_goals).
///
/// For a defence, a start or goals that are to be kept, no strategy is in hand from the outset. If the budget ends too
/// soon, the result is the one that came nearest, and its proof will fail.
///
/// ```
/// use endlore_mining::{Context, Document, Scope, induce::{Guidance, Search, induce_plain}};
/// use endlore_solver::{Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = Document::parse("example", "ending KRvK\nboard 5x5")?.ending.unwrap();
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let search = Search { horizon: Some(3), time: None, steps: Some(300), ..Search::new(&ending) };
/// let found = induce_plain(&context, &context.scope().features()?, &search, None, &Guidance::default())?;
/// let proof = found.best().strategy.player(&context)?.prove()?;
/// assert!(proof.is_complete() && proof.not_plain.is_none() && proof.horizon == 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn induce_plain(
    context: &Context,
    features: &[Feature],
    search: &Search,
    most_goals: Option<usize>,
    guidance: &Guidance,
) -> Result<Induction> {
    if search.time.is_none() && search.steps.is_none() {
        return Err(Error::Input("a search needs a time or a number of steps to stop at".into()));
    }
    if most_goals == Some(0) {
        return Err(Error::Input("a plain method has at least one goal".into()));
    }
    context.require_bytes("a search for a plain method", 24.0)?;
    let mut features: Vec<Formula> = features.iter().map(|feature| feature.usage.clone()).collect();
    if !guidance.is_for_all_wins() {
        return covering::search(context, &features, search, most_goals, guidance);
    }
    let mut state = SearchState::new(context, search, guidance)?;
    state.counts_goals = true;
    if state.has_nothing_to_do(guidance) {
        return Ok(state.finish());
    }
    if let Some(start) = guidance.start.filter(|start| is_plain(context, start))
        && most_goals.is_none_or(|most| start.goals.len() <= most)
    {
        // A start that is proved is the one to beat.
        polish::offer_if_proved(&mut state, start.clone())?;
        if state.budget.is_spent() && !state.results.best().strategy.goals.is_empty() {
            return Ok(state.finish());
        }
    }
    let given = guidance.start.map_or(vec![], |start| plain_parts(context, start));
    let conditions: Vec<_> = given.iter().flat_map(|goal| goal.conditions.clone()).collect();
    features.extend(given.iter().flat_map(|goal| &goal.measure).map(|priority| priority.feature.clone()));
    let terms = Terms::new(context, &features, &conditions, state.proves_quickly(), &guidance.role)?;
    let mut state = state.with(&terms);
    let usual = if search.horizon.is_some() { MOST_GOALS } else { usual_goals(context.ending()) };
    let most_goals = most_goals.unwrap_or(usual.max(given.len()));

    let start = links(context, &terms, &given)?;
    let long_method = match search.horizon {
        Some(horizon) => cover_at(&mut state, horizon, most_goals, &start)?,
        None => descend(&mut state, most_goals, &start)?,
    };
    let Some(LongMethod { horizon, goals }) = long_method else {
        polish::polish(&mut state)?;
        return Ok(state.finish());
    };

    features.extend(context.scope().relations().into_iter().map(|relation| relation.usage));
    let terms = Terms::new(context, &features, &conditions, true, &guidance.role)?;
    let mut state = state.with(&terms);
    Rework::new(&mut state, horizon, &links(context, &terms, &goals)?)?.run(&mut state, COVERING)?;
    polish::polish(&mut state)?;
    Ok(state.finish())
}

/// A complete method that is long enough to be worth reworking.
struct LongMethod {
    horizon: u32,
    goals: Vec<PlainGoal>,
}

/// Some goals in the search's own terms.
fn links(context: &Context, terms: &Terms, goals: &[PlainGoal]) -> Result<Vec<Link>> {
    let link = |goal: &PlainGoal| {
        let sketch = terms.vocabulary.sketch(&goal.picture(context.scope())?, &goal.conditions);
        Ok(Link { sketch, digits: terms.digits(&goal.measure) })
    };
    goals.iter().map(link).collect()
}

fn is_plain(context: &Context, strategy: &Strategy) -> bool {
    strategy.goals.iter().all(|goal| PlainGoal::of(context.scope(), goal).is_ok())
}

/// What is plain in each of a strategy's goals.
fn plain_parts(context: &Context, strategy: &Strategy) -> Vec<PlainGoal> {
    strategy.goals.iter().map(|goal| PlainGoal::nearest(context.scope(), goal)).collect()
}

/// Seeks the fewest goals. It stops early with a method that reworking would shorten sooner than more sweeps.
fn cover_at(state: &mut State, horizon: u32, most_goals: usize, start: &[Link]) -> Result<Option<LongMethod>> {
    let mut beam = Beam::new(state, horizon, most_goals)?;
    beam.adopt(state, start)?;
    // Polishing can wait for as long as there is nothing at this horizon to polish.
    let until = |beam: &Beam| if beam.complete.is_some() { COVERING } else { 1.0 };
    while state.budget.lasts(until(&beam)) && beam.complete.as_ref().is_none_or(|chain| chain.cost > 0.0) {
        if let Some(chain) = beam.complete.as_ref().filter(|chain| chain.links.len() > LONG_METHOD && state.is_small())
        {
            let goals = chain.links.iter().map(|link| link.plain(state.vocabulary)).collect();
            return Ok(Some(LongMethod { horizon, goals }));
        }
        beam.sweep(state, until(&beam))?;
    }
    Ok(None)
}

/// Seeks the lowest horizon. A chain that falls short of one still wins at a longer one, which brackets the next try.
fn descend(state: &mut State, most_goals: usize, start: &[Link]) -> Result<Option<LongMethod>> {
    let lowest = state.results.horizon();
    if lowest == 1 {
        return cover_at(state, 1, most_goals, start);
    }
    let guess = (2 * lowest).div_ceil(most_goals as u32 + 2).max(lowest / 4);
    let first = if state.results.best().strategy.goals.is_empty() { guess } else { lowest };
    let mut beam = Beam::new(state, first.min(lowest - 1).max(1), most_goals)?;
    beam.adopt(state, start)?;
    while state.budget.lasts(COVERING) {
        beam.sweep(state, COVERING)?;
        let tried = beam.yardstick.horizon;
        let lowest = state.results.horizon();
        let next = match &beam.complete {
            // With goals to spare, the horizon can fall by more than one.
            Some(chain) => (tried * (chain.links.len() + most_goals) as u32 / (2 * most_goals) as u32).min(tried - 1),
            None => (tried + lowest) / 2,
        };
        let next = next.min(lowest - 1).max(1);
        if next != tried {
            // Goals that are sound at one horizon are sound at a longer one.
            let links = beam.leader().links.clone();
            beam = Beam::new(state, next, most_goals)?;
            if next > tried {
                beam.adopt(state, &links)?;
            }
        }
    }
    Ok(None)
}
