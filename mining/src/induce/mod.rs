//! Searches for a short, oracle-free strategy that is proved on every won position.
//!
//! Search alone wins if it looks as far as the longest win, so there is always a proved strategy in hand.
//! Two families then take turns at lowering its horizon, with more effort in each round:
//! `cover` adds goals that are sound by construction, and `tune` adjusts a measure against the proof.
//! `polish` then shortens the best. The oracle guides the search, but what is found never reads it.

mod budget;
mod chain;
mod cover;
mod polish;
mod tune;

use std::time::Duration;

use endlore_solver::{Colour, Ending, Space};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    Context, Feature, Formula, Result,
    concept::MAX_GUARD,
    dataset::{Population, Samples},
    lore::Goal,
    strategy::{Distances, Glossary, GoalSets, Policy, Ranking, Strategy, accidents},
};
use budget::Budget;
use cover::Cover;
use tune::Tuner;

/// Measures are tuned only in endings whose sets take no more bytes, since each trial is a whole proof.
const LARGEST_TUNED: f64 = 4e6;

/// In endings whose sets take more bytes than this, covering has the first rounds to itself.
const LARGEST_TUNED_AT_ONCE: f64 = 1e5;
const COVERING_ROUNDS: usize = 4;

/// What to look for, and for how long.
#[derive(Clone, Debug)]
pub struct Search {
    /// A horizon to be content with. With none, the lower the better.
    pub horizon: Option<u32>,
    /// The greatest size allowed.
    pub max_size: usize,
    /// When to stop, if by the clock.
    pub time: Option<Duration>,
    /// When to stop, if by a count of trials. Stopped so, a search is reproducible from its seed.
    pub steps: Option<u64>,
    /// The seed of its random choices.
    pub seed: u64,
}

impl Search {
    /// A search of about 8 seconds for three men, a minute for four and four minutes for five.
    pub fn new(ending: &Ending) -> Search {
        let seconds = (8.0 * (Space::set_bytes(ending) / 5120.0).powf(0.48)).clamp(2.0, 240.0).round();
        Search { horizon: None, max_size: 100, time: Some(Duration::from_secs_f64(seconds)), steps: None, seed: 0 }
    }
}

/// Where a search starts, and who hears of its gains.
#[derive(Default)]
#[non_exhaustive]
pub struct Guidance<'a> {
    /// A strategy to repair, to shorten, or to go on from.
    pub start: Option<&'a Strategy>,
    /// Hears of each new best strategy.
    pub keep: Option<Keeper<'a>>,
}

/// Takes a strategy that is proved.
pub type Keeper<'a> = &'a dyn Fn(&Strategy) -> Result<()>;

/// A strategy that the search has shown to win everywhere.
#[derive(Clone, Debug)]
pub struct Found {
    /// The strategy.
    pub strategy: Strategy,
    /// Its size.
    pub size: usize,
    /// For each goal, its tests and then its measure's terms, in words.
    pub explanations: Vec<Explanation>,
    /// Its longest and total game length, where the search has measured them.
    lengths: (u32, u64),
}

/// A goal in words.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Explanation {
    /// What must hold.
    pub tests: Vec<String>,
    /// What is added up and driven down, each with its weight.
    pub terms: Vec<(i32, String)>,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Induction {
    /// The strategies that no other betters in both horizon and size, by descending horizon.
    pub frontier: Vec<Found>,
    /// The trials made.
    pub steps: u64,
    /// With a horizon asked for, the most positions that any trial proved at it.
    pub most_proved: u64,
    wanted: Option<u32>,
}

impl Induction {
    /// The smallest strategy within the horizon asked for, or else the one with the lowest horizon.
    pub fn best(&self) -> &Found {
        let within =
            self.frontier.iter().find(|found| self.wanted.is_some_and(|wanted| found.strategy.horizon <= wanted));
        within.unwrap_or(&self.frontier[self.frontier.len() - 1])
    }

    fn horizon(&self) -> u32 {
        self.best().strategy.horizon
    }

    fn offer(&mut self, found: Found) {
        let tidiness = |found: &Found| (accidents(&found.strategy.goals), found.lengths);
        let betters = |one: &Found, other: &Found| {
            let (own, others) = ((one.strategy.horizon, one.size), (other.strategy.horizon, other.size));
            own.0 <= others.0 && own.1 <= others.1 && (own != others || tidiness(one) <= tidiness(other))
        };
        if !self.frontier.iter().any(|known| betters(known, &found)) {
            self.frontier.retain(|known| !betters(&found, known));
            self.frontier.push(found);
            self.frontier.sort_by_key(|found| found.size);
        }
    }
}

/// What the two families share.
struct Workshop<'a> {
    context: &'a Context<'a>,
    /// Every class with Black to move, where goals are tested.
    samples: Samples,
    /// The size that using each column adds.
    costs: Vec<usize>,
    /// The columns of the general features and the concepts come before this, and inventions after.
    familiar: usize,
    /// The starting strategy's goals, each with the column of its condition.
    given: Vec<(Goal, usize)>,
    glossary: Glossary,
    keep: Option<Keeper<'a>>,
    won: u64,
    max_size: usize,
    budget: Budget,
    random: ChaCha8Rng,
    results: Induction,
}

impl Workshop<'_> {
    fn report(&self, doing: &str) {
        let best = self.results.best();
        let standing = format!("proved at horizon {}, size {}", best.strategy.horizon, best.size);
        self.context.report(&format!("searching for a strategy: {standing}; {doing}; {}", self.budget));
    }

    /// Records goals that win everywhere at a horizon.
    fn offer(&mut self, horizon: u32, goals: Vec<Goal>, lengths: (u32, u64)) -> Result<()> {
        let explanations = goals.iter().map(|goal| self.glossary.explain(goal)).collect();
        let (strategy, before) = (Strategy { horizon, goals }, self.results.best().strategy.statements());
        let size = strategy.size(self.context.scope());
        if size <= self.max_size {
            self.results.offer(Found { strategy, size, explanations, lengths });
        }
        let best = &self.results.best().strategy;
        self.keep.filter(|_| best.statements() != before).map_or(Ok(()), |keep| keep(best))
    }

    /// A whole proof: the positions proved, and the longest and total length of their games.
    fn trial(&mut self, horizon: u32, stages: &[GoalSets]) -> Result<(u64, (u32, u64))> {
        let (context, (mut proved, mut longest, mut total)) = (self.context, (0, 0, 0));
        let ranking = match Ranking::new(context, Colour::White, horizon, stages) {
            Err(crate::Error::Input(_)) => return Ok((0, (0, 0))),
            ranking => ranking?,
        };
        Policy::new(context, &ranking)?.play_out(context, |length, games| {
            let count = games.count(context.space());
            (proved, longest, total) = (proved + count, length, total + count * u64::from(length));
        })?;
        self.note(horizon, proved);
        Ok((proved, (longest, total)))
    }

    /// Whether a proof is quick enough to be one trial among many.
    fn proves_quickly(&self) -> bool {
        Space::set_bytes(self.context.ending()) <= LARGEST_TUNED
    }

    /// Notes how many positions a trial proved at a horizon.
    fn note(&mut self, horizon: u32, proved: u64) {
        if Some(horizon) == self.results.wanted {
            self.results.most_proved = self.results.most_proved.max(proved);
        }
    }
}

fn goal(condition: &str, measure: Option<&str>) -> Result<Goal> {
    let measure = measure.map(|measure| Formula::parse("a measure", measure)).transpose()?;
    Ok(Goal { label: None, condition: Formula::parse("a goal", condition)?, measure, holding: None })
}

/// `safe(n)` as a feature.
pub(crate) fn guard(moves: u32) -> Result<Feature> {
    let within = if moves == 1 { "at once".into() } else { format!("within {moves} moves") };
    Ok(Feature {
        meaning: format!("Black cannot force a draw or a win {within}"),
        ..Feature::expression("a guard", &format!("safe({moves})"))?
    })
}

/// Searches with those of the features that are oracle-free.
pub fn induce(context: &Context, features: &[Feature], search: &Search) -> Result<Induction> {
    induce_with(context, features, search, &Guidance::default())
}

/// The same, with guidance.
pub fn induce_with(context: &Context, features: &[Feature], search: &Search, guidance: &Guidance) -> Result<Induction> {
    let plain = Distances::to(context, None)?;
    let (longest, won) = (plain.furthest().max(1), plain.within(u32::MAX));
    let search_only = Found {
        strategy: Strategy { horizon: longest, goals: vec![] },
        size: 0,
        explanations: vec![],
        lengths: (0, 0),
    };
    let most_proved = plain.within(search.horizon.unwrap_or(0));
    let results = Induction { frontier: vec![search_only], steps: 0, most_proved, wanted: search.horizon };
    context.require_bytes("a search", 6.0 + 0.6 * features.len() as f64)?;
    guidance.keep.map_or(Ok(()), |keep| keep(&results.best().strategy))?;
    let budget = Budget::new(search);
    if longest <= search.horizon.unwrap_or(1) || (budget.is_spent() && guidance.start.is_none()) {
        return Ok(results);
    }
    let mut usable = (1..=MAX_GUARD).map(guard).collect::<Result<Vec<_>>>()?;
    usable.extend(context.scope().oracle_free(features)?);
    let is_defined = |feature: &&Feature| {
        context.scope().find(&feature.name, usize::MAX).is_some() || feature.name == feature.definition
    };
    let (familiar, tunable) = (usable.iter().take_while(is_defined).count(), usable.len());
    let mut given = Vec::new();
    if let Some(start) = guidance.start {
        if !crate::concept::Program::compile(context.scope(), Colour::Black, start.formulas().map(|own| (own, None)))?
            .is_oracle_free()
        {
            return Err(crate::Error::Input(
                "the starting strategy reads the oracle, and what is induced must not".into(),
            ));
        }
        for goal in &start.goals {
            given.push((goal.clone(), usable.len()));
            usable.push(Feature::expression(
                "a goal",
                &crate::strategy::wording::tests(goal.condition.text()).join(" and "),
            )?);
        }
    }
    let samples = Samples::gather(context, Population::new(context, Some(Colour::Black), None)?, &usable)?;
    let costs = usable.iter().map(|feature| context.scope().size([&feature.usage]).max(1)).collect();
    let random = ChaCha8Rng::seed_from_u64(search.seed);
    let (glossary, max_size, keep) = (Glossary::new(context.scope())?, search.max_size, guidance.keep);
    let mut shop =
        Workshop { context, samples, costs, familiar, given, glossary, keep, won, max_size, budget, random, results };
    let (bytes, mut cover, mut tuner) = (Space::set_bytes(context.ending()), Cover::default(), None);
    let usable = &usable[..if bytes <= LARGEST_TUNED_AT_ONCE { tunable } else { familiar }];
    let mut polished = String::new();
    if let Some(start) = guidance.start {
        let proof = start.player(context)?.prove()?;
        shop.note(start.horizon, proof.proved);
        if proof.is_complete() {
            shop.offer(
                start.horizon,
                start.goals.clone(),
                (proof.longest_game(), (proof.mean_game() * won as f64) as u64),
            )?;
            if shop.proves_quickly() && search.horizon.is_none_or(|wanted| start.horizon <= wanted) {
                polish::polish(&mut shop, start.horizon, &start.goals)?;
            }
        }
    }
    for round in 0usize.. {
        let (effort, before) = (1 << round.min(4), shop.budget.used());
        cover.round(&mut shop, effort)?;
        let tuned_rounds = round.checked_sub(if bytes <= LARGEST_TUNED_AT_ONCE { 0 } else { COVERING_ROUNDS });
        if let Some(rounds) = tuned_rounds.filter(|_| bytes <= LARGEST_TUNED && !shop.budget.is_spent()) {
            let mut own = tuner.map_or_else(|| Tuner::new(&shop, usable), Ok)?;
            own.round(&mut shop, 1 << rounds.min(4))?;
            tuner = Some(own);
        }
        let best = shop.results.best().strategy.clone();
        if shop.proves_quickly() && search.horizon.is_none() && round > 0 && best.statements() != polished {
            polish::polish(&mut shop, best.horizon, &best.goals)?;
            polished = shop.results.best().strategy.statements();
        }
        // At horizon 1 covering has nothing left to try.
        if shop.budget.is_spent() || shop.budget.used() == before {
            break;
        }
    }
    Ok(Induction { steps: shop.budget.used(), ..shop.results })
}
