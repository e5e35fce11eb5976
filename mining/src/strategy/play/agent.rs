//! A plan that is ready to play.

use crate::{
    Context, Result,
    concept::{Kind, Program},
    lore::Goal,
    moves::Oracle,
    strategy::{
        kinds::{RankedGoals, Tiers},
        plan::Plan,
    },
};

/// Any strategy, ready to play any position of its ending.
///
/// ```
/// use endlore_mining::{Context, Document, Scope, strategy::Plan};
/// use endlore_solver::{Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let document = Document::parse("example", "ending KRvK\nboard 5x5\noracle dtc")?;
/// let context = Context::new(&tables, Scope::new(document.ending.as_ref().unwrap())?, Scoring::default())?;
/// let agent = Plan::from_document(&document)?.agent(&context)?;
/// let style = agent.style(0)?;
/// assert_eq!(style.optimal, style.positions);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Agent<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) plan: Plan,
    pub(crate) tiers: Tiers<'a>,
    pub(crate) conversions: Oracle<'a>,
    pub(crate) guard: u32,
    pub(crate) oracle_free: bool,
}

impl Plan {
    /// Makes it ready to play. Unless it reads the oracle, this needs no table of the ending.
    pub fn agent<'a>(&self, context: &'a Context<'a>) -> Result<Agent<'a>> {
        Agent::new(context, self, None)
    }
}

impl<'a> Agent<'a> {
    /// `ranked` is the plan's goals, if they have been worked out already.
    pub(super) fn new(context: &'a Context<'a>, plan: &Plan, ranked: Option<&RankedGoals<'a>>) -> Result<Self> {
        let program = Program::compile_for_moves(context.scope(), plan.side, plan.formulas())?;
        // Only a proof reads the start, but a mistake in it is reported now.
        Program::compile(context.scope(), plan.side, plan.start.iter().map(|start| (start, Some(Kind::Condition))))?;
        let conversions = Oracle::of_conversions(context)?;
        let tiers = Tiers::new(context, plan, &conversions, ranked)?;
        let oracle_free = program.is_oracle_free() && !tiers.reads_oracle;
        Ok(Agent { context, plan: plan.clone(), tiers, conversions, guard: program.guard.unwrap_or(0), oracle_free })
    }

    /// What it plays by.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The ending that it plays, with its tables.
    pub fn context(&self) -> &'a Context<'a> {
        self.context
    }

    /// Its statements in order, as decisions name them, each with its goal or advice if it has one.
    pub fn statements(&self) -> Vec<(String, Option<Goal>)> {
        self.tiers.list.iter().flat_map(|tier| tier.rules()).map(|rule| (rule.name, rule.goal)).collect()
    }
}
