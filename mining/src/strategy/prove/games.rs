//! All of a strategy's games against every reply: the positions that they pass through, and how they turn out.

use std::collections::BTreeSet;

use endlore_solver::{Colour, Field, Set, Space, Square};

use super::{
    duties::Duties,
    move_graph::MoveGraph,
    policy::Word,
    ranked_moves::{Gathering, RankedMoves},
    reach::{Arrivals, Reach},
};
use crate::{
    Result,
    strategy::play::{Agent, RuleId},
};

/// What can be wrong with a strategy's move in a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    /// It has none.
    Stuck,
    /// One of its statements gives the result away.
    Thrown(RuleId),
}

/// Its move in each position that its games pass through.
enum Moves<'a> {
    /// The quick way, for goals alone.
    Ranked(RankedMoves),
    /// The way for any strategy: it is asked for its move in each class.
    Listed(MoveGraph<'a>),
}

/// The games from a strategy's starts, or if it states none, from every position in which it can succeed.
pub(super) struct Games<'a> {
    space: &'a Space,
    side: Colour,
    moves: Moves<'a>,
    passage: Passage,
}

/// The positions that games pass through while the result is kept.
struct Passage {
    /// With the strategy to move.
    reached: Set,
    /// After its move, or some more than those.
    answered: Set,
}

/// How the games turn out.
pub(super) struct Outcomes {
    /// The positions reached from which it succeeds, whatever the other side does.
    pub proved: Set,
    /// The others.
    pub failing: Set,
    /// For White, the length of each proved position's longest game.
    pub lengths: Option<Field<u16>>,
}

/// The positions from which the other side can force some failure.
pub(super) struct Exposure {
    pub positions: Set,
    /// The cell and lane of the first of the starts that are nearest to it.
    pub nearest_start: Option<(usize, Square)>,
}

impl<'a> Games<'a> {
    pub fn new(agent: &Agent<'a>, duties: &Duties) -> Result<Self> {
        agent.context.report("proving the strategy: choosing every move");
        let passage;
        let moves = if let Some(ranking) = &agent.tiers.ranking {
            let mut gathering = Gathering::new(agent, ranking, &duties.secure)?;
            passage = Passage::follow(agent, duties, |positions, arrivals| {
                gathering.add(positions, arrivals);
                Ok(())
            })?;
            Moves::Ranked(gathering.finish())
        } else {
            let mut graph = MoveGraph::empty(agent)?;
            passage = Passage::follow(agent, duties, |positions, arrivals| {
                graph.add(agent, positions, &duties.secure, arrivals)
            })?;
            Moves::Listed(graph)
        };
        Ok(Games { space: agent.context.space(), side: agent.plan.side, moves, passage })
    }

    pub fn outcomes(&self, agent: &Agent) -> Result<Outcomes> {
        let reached = &self.passage.reached;
        if self.side == Colour::Black {
            let failing = self.forced_to(|_| true, |_| {});
            return Ok(Outcomes { proved: reached.without(&failing), failing, lengths: None });
        }
        let (proved, lengths) = self.play_to_the_end(agent)?;
        Ok(Outcomes { failing: reached.without(&proved), proved, lengths: Some(lengths) })
    }

    /// The positions that White wins by these moves, and the length of each one's longest game.
    fn play_to_the_end(&self, agent: &Agent) -> Result<(Set, Field<u16>)> {
        let context = agent.context;
        let finishes = context.finishes(Colour::White)?;
        let policy = match &self.moves {
            Moves::Ranked(ranked) => &ranked.policy,
            Moves::Listed(graph) => {
                let lengths = graph.clone().play_out(&finishes.losable);
                return Ok((lengths.select(self.space, |length| length > 0), lengths));
            }
        };
        let mut losable = self.passage.answered.clone();
        losable.keep(&finishes.losable);
        let mut converting = self.passage.reached.clone();
        converting.keep(&finishes.converting);
        let mut proved = Set::new(self.space);
        let mut lengths = Field::new(self.space);
        policy.play_out_among(context, losable, &converting, |length, won| {
            context.report(&format!("proving the strategy: games of {length} moves"));
            won.toggle(&mut proved);
            won.stamp(self.space, &mut lengths, length.min(u16::MAX.into()) as u16);
        })?;
        Ok((proved, lengths))
    }

    /// Each failure that some game meets.
    pub fn failures(&self) -> BTreeSet<Failure> {
        match &self.moves {
            Moves::Ranked(ranked) => ranked.failures.keys().copied().collect(),
            Moves::Listed(graph) => graph.edges().filter_map(|edge| edge.failure()).collect(),
        }
    }

    /// Where the other side can force one failure.
    pub fn exposure(&self, failure: Failure, starts: &Set) -> Exposure {
        let mut first = None;
        let note_first_start = |words: &[Word]| {
            let among_starts = words.iter().map(|&(word, bits)| (word, bits & starts[word]));
            let members = among_starts.filter(|&(_, bits)| bits != 0).map(|(word, bits)| (word, bits.trailing_zeros()));
            first = first.or_else(|| members.min());
        };
        let positions = self.forced_to(|other| other == failure, note_first_start);
        let words = self.space.board().words();
        let nearest_start = first.map(|(word, bit)| (word / words, word % words * 64 + bit as usize));
        Exposure { positions, nearest_start }
    }

    /// The positions from which the other side can force one of some failures. `visit` gets them nearest first.
    pub fn forced_to(&self, test: impl Fn(Failure) -> bool + Sync, mut visit: impl FnMut(&[Word])) -> Set {
        match &self.moves {
            Moves::Ranked(RankedMoves { policy, failures }) => {
                let failed = failures.iter().filter(|&(&failure, _)| test(failure)).flat_map(|(_, words)| words);
                policy.forced_to(self.space, self.side, failed.copied().collect(), visit)
            }
            Moves::Listed(graph) => graph
                .clone()
                .forced_to(|edge| edge.failure().is_some_and(&test), |set| visit(&Vec::from_iter(set.words()))),
        }
    }
}

impl Passage {
    /// Hands `choose` each position that games pass through, once. It may spoil the set, and notes where its moves lead.
    fn follow(
        agent: &Agent,
        duties: &Duties,
        mut choose: impl FnMut(&mut Set, Option<&Arrivals>) -> Result<()>,
    ) -> Result<Passage> {
        if agent.plan.start.is_none() {
            choose(&mut duties.attainable.clone(), None)?;
            return Ok(Passage { reached: duties.attainable.clone(), answered: duties.secure.clone() });
        }
        let mut reach = Reach::new(agent.context.space(), agent.plan.side, &duties.starts);
        for moves in 1.. {
            agent.context.report(&format!("proving the strategy: move {moves} from its start"));
            choose(&mut reach.fresh, Some(&reach.arrivals))?;
            if !reach.reply() {
                break;
            }
        }
        Ok(Passage { reached: reach.reached, answered: reach.answered })
    }
}
