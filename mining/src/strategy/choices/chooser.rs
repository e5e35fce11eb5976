//! What a strategy chooses in some positions, what that costs, and how its games turn out.

use std::sync::OnceLock;

use endlore_solver::{Move, Node, Space, Symmetry};

use crate::{
    Result,
    lore::identifier,
    moves::Oracle,
    strategy::{
        play::{Agent, Pick, Searches},
        prove::{Fate, Fates, Fault},
    },
};

/// The positions that are rated together. More would not stay in the cache.
const BATCH: usize = 256;

/// An agent, or whatever owns one together with the tables that it borrows.
pub trait HoldsAgent: Send + Sync {
    /// The agent.
    fn agent(&self) -> &Agent<'_>;
}

impl HoldsAgent for Agent<'_> {
    fn agent(&self) -> &Agent<'_> {
        self
    }
}

/// One strategy's choice in every position. It gives a dataset [further columns](crate::dataset::FurtherColumns), and
/// formulas [further features](Choices::features). Nothing is worked out until one of those is used.
///
/// ```
/// use endlore_mining::{
///     Context, Document, Scope,
///     dataset::{Export, Layout, Population},
///     strategy::{Choices, Plan},
/// };
/// use endlore_solver::{Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let document = Document::parse("example", "ending KRvK\nboard 4x4\nhorizon 2")?;
/// let context = Context::new(&tables, Scope::new(document.ending.as_ref().unwrap())?, Scoring::default())?;
/// let choices = Choices::new(Plan::from_document(&document)?.agent(&context)?);
///
/// let export = Export::with_further(&context, &[], Layout::default(), vec![&choices])?;
/// assert!(export.columns().any(|name| name == "strategy_move"));
/// assert!(export.batches(&Population::new(&context, Some(Colour::White), None)?, Ok, |_| Ok(()))? > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Choices<'a> {
    holder: Box<dyn HoldsAgent + 'a>,
    /// What stands in front of each of its names.
    prefix: String,
    pub(super) with_effort: bool,
    fates: OnceLock<Fates>,
    pub(super) searches: Searches,
}

/// What is known of one position. All is none where the other side is to move.
#[derive(Clone, Default)]
pub(super) struct Choice {
    /// Where the strategy stores the position, and what takes its moves there to those of the row.
    pub seat: Option<(Node, Symmetry)>,
    pub chosen: Option<Chosen>,
    pub fate: Option<Fate>,
}

/// A strategy's move, in the row's orientation.
#[derive(Clone)]
pub(super) struct Chosen {
    pub played: Move,
    /// All that tie for best, the one played included.
    pub allowed: Vec<Move>,
    /// Its statement's place among [all of them](Agent::statements).
    pub goal: u16,
    pub look_ahead: u16,
    /// None if it gives the result away.
    pub depth_lost: Option<u32>,
}

impl<'a> Choices<'a> {
    /// The choices of an agent.
    pub fn new(holder: impl HoldsAgent + 'a) -> Choices<'a> {
        let searches = Searches::default();
        Choices {
            holder: Box::new(holder),
            prefix: String::new(),
            with_effort: false,
            fates: OnceLock::new(),
            searches,
        }
    }

    /// Puts a name in front of each column and feature, as in `krk_bratko_depth_lost`.
    pub fn named(self, name: &str) -> Choices<'a> {
        Choices { prefix: identifier(&format!("{name}_")), ..self }
    }

    /// Adds the columns of [effort](crate::strategy::EffortMeter), which cost far more than the others.
    pub fn with_effort(self) -> Choices<'a> {
        Choices { with_effort: true, ..self }
    }

    /// The agent that makes them.
    pub fn agent(&self) -> &Agent<'_> {
        self.holder.agent()
    }

    /// What one of its columns or features is called.
    pub fn name(&self, column: &str) -> String {
        format!("{}{column}", self.prefix)
    }

    /// Proves the strategy, and loads the tables that its moves are judged by.
    pub(super) fn fates(&self) -> Result<&Fates> {
        if let Some(fates) = self.fates.get() {
            return Ok(fates);
        }
        let agent = self.agent();
        let fates = agent.fates()?;
        Oracle::new(agent.context, agent.context.scoring())?;
        for tier in &agent.tiers.list {
            tier.prepare()?;
        }
        Ok(self.fates.get_or_init(|| fates))
    }

    /// Hands over the choice in each of some canonical positions in turn. They have one side to move.
    pub(super) fn each(&self, space: &Space, nodes: &[Node], mut take: impl FnMut(Choice)) -> Result<()> {
        let agent = self.agent();
        if nodes.first().is_none_or(|node| node.turn != agent.plan.side) {
            nodes.iter().for_each(|_| take(Choice::default()));
            return Ok(());
        }
        let fates = self.fates()?;
        let oracle = Oracle::new(agent.context, agent.context.scoring())?;
        let first_goals = agent.first_statements();
        for batch in nodes.chunks(BATCH) {
            let seats: Vec<(Node, Symmetry)> =
                batch.iter().map(|&node| self.seat(space, node)).collect::<Result<_>>()?;
            let stored: Vec<Node> = seats.iter().map(|&(node, _)| node).collect();
            for ((node, to_row), selection) in seats.into_iter().zip(agent.select(&stored)?) {
                let chosen = selection.map(|selection| {
                    let Pick { ply, tier, rating } = selection.pick;
                    Chosen {
                        played: ply.played,
                        allowed: selection.allowed,
                        goal: first_goals[tier] + rating.rule,
                        look_ahead: rating.moves,
                        depth_lost: Oracle::depth_lost(oracle.worth(&ply), oracle.value(node)),
                    }
                });
                let chosen = chosen.map(|chosen| chosen.image(space, to_row));
                take(Choice { seat: Some((node, to_row)), chosen, fate: fates.of(agent.context.space(), node) });
            }
        }
        Ok(())
    }

    /// Rows may tell apart the orientations that the strategy does not, when another strategy needs them to.
    pub(super) fn seat(&self, space: &Space, node: Node) -> Result<(Node, Symmetry)> {
        let agent = self.agent();
        if space.group() == agent.context.space().group() {
            return Ok((node, Symmetry::IDENTITY));
        }
        let located = agent.locate(&space.position(node.cell, node.lane, node.turn)?)?;
        Ok((located.node, located.to_orientation))
    }
}

impl Chosen {
    fn image(mut self, space: &Space, symmetry: Symmetry) -> Chosen {
        if symmetry != Symmetry::IDENTITY {
            self.played = self.played.image(space.board(), symmetry);
            for allowed in &mut self.allowed {
                *allowed = allowed.image(space.board(), symmetry);
            }
            self.allowed.sort_unstable();
        }
        self
    }
}

impl Choice {
    pub fn is_proved(&self) -> Option<bool> {
        self.fate.map(|fate| matches!(fate, Fate::Proved { .. }))
    }

    pub fn fails_by(&self, fault: Fault) -> bool {
        matches!(self.fate, Some(Fate::Fails(found)) if found == fault)
    }

    pub fn game_length(&self) -> Option<u32> {
        match self.fate? {
            Fate::Proved { length } => length,
            Fate::Fails(_) => None,
        }
    }
}
