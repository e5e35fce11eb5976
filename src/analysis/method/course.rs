//! A plain method arranged for teaching: the busy goals in the order of a game, and the rare ones after.

use super::{Method, Orientation, Walkthrough};
use crate::{
    Result,
    analysis::{judge::Judge, reasons::Explainer},
    mining::{
        Document, Scope,
        strategy::{Agent, Proof},
    },
    solver::Metric,
};

/// All that the lesson of a plain method shows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Course {
    /// The method, with its pictures aligned.
    pub method: Method,
    /// What its concepts mean.
    pub scope: Scope,
    /// The busy goals in the order in which a game meets them, and then the finish.
    pub main: Vec<Unit>,
    /// The other goals, in the same order.
    pub appendix: Vec<Unit>,
}

/// What is taught of one goal, or of the finish.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// The goal's place, or none for the finish.
    pub goal: Option<usize>,
    /// Its model line, unless White never heads for it.
    pub walkthrough: Option<Walkthrough>,
}

impl Course {
    /// The course for an agent, or none unless it is plain, plays White and is proved. A user's concepts may be among
    /// its reasons.
    pub fn new(agent: &Agent, proof: &Proof, concepts: &[Document]) -> Result<Option<Course>> {
        let Some(method) = Method::new(agent, proof, Orientation::Aligned)? else { return Ok(None) };
        let busy = method.busy_goals();
        let explainer = Explainer::new(Judge::new(agent.context().tables(), Metric::Dtc.into(), None), concepts);
        let mut main = Vec::new();
        let mut appendix = Vec::new();
        for goal in (0..method.stages.len()).rev().map(Some).chain([None]) {
            agent.context().report("describing the method: model lines");
            let picture = goal.map(|place| &method.stages[place].picture);
            let model = method.usage(goal).model.as_ref();
            let walkthrough =
                model.map(|model| Walkthrough::new(agent, proof, &explainer, model, picture)).transpose()?;
            let part = if goal.is_none_or(|place| busy.contains(&place)) { &mut main } else { &mut appendix };
            part.push(Unit { goal, walkthrough });
        }
        Ok(Some(Course { method, scope: agent.context().scope().clone(), main, appendix }))
    }
}
