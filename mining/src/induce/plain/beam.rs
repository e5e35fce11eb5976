//! A beam over chains: the best few of each length, extended again and again.
//!
//! The first sweep is greedy. Later ones try other goals in each place, starting from those that have served near it,
//! and a better start then carries through to the longer chains. When sweeps stop gaining, the beam starts afresh.

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    State,
    chain::{Chain, Link, Yardstick},
    extend::Extension,
    hazards::Mistake,
    terms::Digit,
};
use crate::{Result, induce::found::Lengths};

/// The most goals that are offered to one extension as hints.
const HINTS: usize = 3;
/// The [yardstick's](Yardstick) first power, and the others that a fresh start may take.
const POWERS: [f64; 4] = [0.6, 0.4, 0.5, 0.75];
/// The sweeps in a row that may gain nothing before the beam starts afresh.
const MOST_IDLE_SWEEPS: usize = 6;
/// The share of the sweeps that start from the first goal.
const FROM_THE_FRONT: f64 = 0.4;

struct Entry {
    chain: Chain,
    /// How often it has been extended.
    visits: usize,
    /// How often a measure to complete it has been asked for.
    completions: u32,
}

impl Entry {
    fn new(chain: Chain) -> Entry {
        Entry { chain, visits: 0, completions: 0 }
    }
}

pub(super) struct Beam {
    pub yardstick: Yardstick,
    /// The chains by their number of goals, best first.
    levels: Vec<Vec<Entry>>,
    width: usize,
    /// No chain is made longer than this. It falls to the length of the shortest complete one.
    pub most_goals: usize,
    /// The best complete chain.
    pub complete: Option<Chain>,
    /// The sweeps since one bettered the chains that are nearest to beating that.
    idle_sweeps: usize,
    mistakes: Vec<Mistake>,
    /// The measures that have come nearest to completing a chain.
    measures: Vec<Vec<Digit>>,
}

impl Beam {
    pub fn new(state: &State, horizon: u32, most_goals: usize) -> Result<Beam> {
        let yardstick = Yardstick { horizon, power: POWERS[0] };
        let root = Entry::new(Chain::of(state.context, state.vocabulary, yardstick, Vec::new())?);
        let width = if state.proves_quickly() { 3 } else { 1 };
        Ok(Beam {
            yardstick,
            levels: vec![vec![root]],
            width,
            most_goals,
            complete: None,
            idle_sweeps: 0,
            mistakes: Vec::new(),
            measures: Vec::new(),
        })
    }

    /// Takes some goals in order, each narrowed if it is not sound, and left out if it gains nothing.
    pub fn adopt(&mut self, state: &mut State, links: &[Link]) -> Result<()> {
        let mut chain = self.levels[0][0].chain.clone();
        for (number, link) in (1..).zip(links) {
            if chain.is_complete() || chain.links.len() == self.most_goals {
                break;
            }
            state.report(&format!("taking up goal {number}"));
            let seed = state.random.random();
            let adopted =
                Extension::new(state.context, state.vocabulary, self.yardstick, &chain, &mut self.mistakes, seed)?
                    .adopt(link)?;
            if let Some(longer) = adopted {
                chain = longer.clone();
                self.insert(state, longer)?;
            }
        }
        Ok(())
    }

    /// Extends one chain of each length in turn, until the trials or a share of the time are spent. It goes on from the longest
    /// chain if that is unfinished.
    pub fn sweep(&mut self, state: &mut State, until: f64) -> Result<()> {
        if self.idle_sweeps >= MOST_IDLE_SWEEPS {
            self.restart(state)?;
        }
        let longest = self.levels.len() - 1;
        let first = match self.complete {
            None if longest < self.most_goals => longest,
            _ if state.random.random_bool(FROM_THE_FRONT) => 0,
            _ => state.random.random_range(0..=longest.min(self.most_goals.saturating_sub(2))),
        };
        let before = self.standing();
        self.extend_from(state, first, until)?;
        if !state.vocabulary.counts.is_empty() {
            self.shorten(state, until)?;
        }
        self.idle_sweeps = if self.standing() < before { 0 } else { self.idle_sweeps + 1 };
        Ok(())
    }

    /// The chain that has got furthest.
    pub fn leader(&self) -> &Chain {
        self.complete.as_ref().unwrap_or(&self.levels[self.levels.len() - 1][0].chain)
    }

    /// Less is better: the most goals allowed, and the backlog of the longest chain that would beat that.
    fn standing(&self) -> (usize, f64) {
        let rivals = self.levels.get(self.longest_rival());
        (self.most_goals, rivals.map_or(f64::INFINITY, |level| level[0].chain.backlog))
    }

    fn restart(&mut self, state: &mut State) -> Result<()> {
        self.yardstick.power = *POWERS.choose(&mut state.random).expect("not empty");
        self.levels = vec![vec![Entry::new(Chain::of(state.context, state.vocabulary, self.yardstick, Vec::new())?)]];
        self.idle_sweeps = 0;
        self.measures.clear();
        Ok(())
    }

    fn extend(&mut self, state: &mut State, length: usize) -> Result<()> {
        let horizon = self.yardstick.horizon;
        let hints = self.hints(state, length);
        let level = &mut self.levels[length];
        let place = (0..level.len()).min_by_key(|&place| (level[place].visits + 1) * (2 * place + 1)).expect("a chain");
        level[place].visits += 1;
        let chain = &level[place].chain;
        let share = state.percentage(chain.distances.within(horizon));
        state.report(&format!("{length} goals cover {share:.2}% at horizon {horizon}"));
        let seed = state.random.random();
        let mut extension =
            Extension::new(state.context, state.vocabulary, self.yardstick, chain, &mut self.mistakes, seed)?;
        let chains = extension.search(&hints)?;
        state.budget.charge(extension.trials);
        for chain in chains.into_iter().take(self.width) {
            self.insert(state, chain)?;
        }
        Ok(())
    }

    fn extend_from(&mut self, state: &mut State, first: usize, until: f64) -> Result<()> {
        let mut length = first;
        while length < self.most_goals.min(self.levels.len()) && state.budget.lasts(until) {
            // The last place in a chain as long as the best gains only bounds, so it is not filled every time.
            let is_last = length + 1 == self.most_goals && self.complete.is_some();
            if is_last && state.random.random_bool(0.5) {
                break;
            }
            self.extend(state, length)?;
            length += 1;
        }
        Ok(())
    }

    /// The last diagrams of a chain only bring the men up from afar, which one measure may do alone. So this ends ever
    /// shorter chains with a measure. It then tries one earlier still, with diagrams after it for what that leaves.
    fn shorten(&mut self, state: &mut State, until: f64) -> Result<()> {
        while state.budget.lasts(until) && self.longest_rival() > 0 {
            let wanted = self.longest_rival();
            self.add_measure(state, wanted - 1)?;
            if self.longest_rival() == wanted {
                break;
            }
        }
        let wanted = self.longest_rival();
        if wanted >= 4 && state.budget.lasts(until) {
            let length = state.random.random_range(wanted / 2..wanted - 1);
            if self.add_measure(state, length)? {
                self.extend_from(state, length + 1, until)?;
            }
        }
        Ok(())
    }

    /// Extends the best chain of some length by a measure, and says whether that gave the best of the next length.
    fn add_measure(&mut self, state: &mut State, length: usize) -> Result<bool> {
        let Some(entry) = self.levels.get_mut(length).map(|level| &mut level[0]) else { return Ok(false) };
        entry.completions += 1;
        // A chain that has had its tries gets another ever more seldom.
        if !state.random.random_ratio(1, entry.completions) {
            return Ok(false);
        }
        state.report(&format!("seeking a measure to follow {length} goals"));
        let seed = state.random.random();
        let mut extension =
            Extension::new(state.context, state.vocabulary, self.yardstick, &entry.chain, &mut self.mistakes, seed)?;
        let longer = extension.complete(&mut self.measures)?;
        state.budget.charge(extension.trials);
        let Some(longer) = longer else { return Ok(false) };
        let leads = self.levels.get(length + 1).is_none_or(|level| longer.score() < level[0].chain.score());
        self.insert(state, longer)?;
        Ok(leads)
    }

    /// The most goals in a complete chain that would be better than what there is.
    fn longest_rival(&self) -> usize {
        self.most_goals - usize::from(self.complete.is_some())
    }

    /// Goals that stand in about this place in the longer chains.
    fn hints(&self, state: &mut State, length: usize) -> Vec<Link> {
        let longest = self.levels.last().map(|level| &level[0].chain);
        let mut hints = Vec::new();
        for chain in longest.into_iter().chain(self.complete.as_ref().filter(|_| self.levels.len() >= self.most_goals))
        {
            for link in chain.links.iter().skip(length).take(2 + length / 8) {
                if !hints.contains(link) {
                    hints.push(link.clone());
                }
            }
        }
        hints.shuffle(&mut state.random);
        hints.truncate(HINTS);
        hints
    }

    /// Offers a chain as a strategy, and keeps it if it is among the best of its length.
    fn insert(&mut self, state: &mut State, chain: Chain) -> Result<()> {
        let horizon = self.yardstick.horizon;
        let length = chain.links.len();
        state.results.note_proved(horizon, chain.distances.within(horizon));
        if chain.is_complete() {
            return self.finish(state, chain);
        }
        let strategy = chain.strategy(state.vocabulary, horizon);
        if state.is_small() || chain.has_measure() {
            // A tuned goal is sound at its own horizon only.
            super::polish::offer_if_proved(state, strategy)?;
        } else {
            // Other chains are sound at any longer horizon too, so they win at that of their furthest position.
            state.offer(strategy, Lengths::UNMEASURED)?;
        }
        if length > self.most_goals || length > self.levels.len() {
            return Ok(());
        }
        if length == self.levels.len() {
            self.levels.push(Vec::new());
        }
        let level = &mut self.levels[length];
        level.push(Entry::new(chain));
        level.sort_by(|a, b| a.chain.score().total_cmp(&b.chain.score()));
        level.dedup_by_key(|entry| entry.chain.backlog);
        level.truncate(self.width);
        Ok(())
    }

    fn finish(&mut self, state: &mut State, chain: Chain) -> Result<()> {
        let strategy = chain.strategy(state.vocabulary, self.yardstick.horizon);
        if state.proves_quickly() {
            super::polish::offer_if_proved(state, strategy)?;
        } else {
            state.offer(strategy, Lengths::UNMEASURED)?;
        }
        if self.complete.as_ref().is_none_or(|best| (chain.links.len(), chain.cost) < (best.links.len(), best.cost)) {
            self.most_goals = chain.links.len();
            self.levels.truncate(self.most_goals);
            self.complete = Some(chain);
        }
        Ok(())
    }
}
