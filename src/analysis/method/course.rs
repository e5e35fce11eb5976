//! A plain method arranged for teaching: the busy goals in the order of a game, and the rare ones after.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    Dilemma, Method, ModelLine, Orientation, Walkthrough,
    games::{Game, Run, Sample},
    walkthrough::Teacher,
};
use crate::{
    Result,
    analysis::{judge::Judge, reasons::Explainer},
    mining::{
        Document, Scope,
        strategy::{Agent, Proof},
    },
    solver::{Metric, Space, Symmetry},
};

/// The sample's games that are weighed as the model game.
const WEIGHED: usize = 200;

/// All that the lesson of a plain method shows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Course {
    /// The method, with its pictures aligned.
    pub method: Method,
    /// What its concepts mean.
    pub scope: Scope,
    /// Worked examples of choosing a move.
    pub dilemmas: Vec<Dilemma>,
    /// The busy goals in the order in which a game meets them, or for a defence best first; and then the finish.
    pub main: Vec<Unit>,
    /// The other goals, in the same order. Their lines have no best try or trap.
    pub appendix: Vec<Unit>,
    /// A whole game through the busy goals. An attack from anywhere has none unless there are several.
    pub game: Option<Walkthrough>,
}

/// What is taught of one goal, or of the finish.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// The goal's place, or none for the finish.
    pub goal: Option<usize>,
    /// The features of its measure in its typical position.
    pub reading: Vec<i32>,
    /// Its model line, unless the method never heads for it.
    pub walkthrough: Option<Walkthrough>,
}

impl Course {
    /// The course for an agent, or none unless it is plain and proved. A user's concepts may be among
    /// its reasons.
    pub fn new(agent: &Agent, proof: &Proof, concepts: &[Document]) -> Result<Option<Course>> {
        let Some((method, sample)) = Method::with_sample(agent, proof, Orientation::Aligned)? else { return Ok(None) };
        let context = agent.context();
        let busy = method.busy_goals();
        let explainer = Explainer::new(Judge::new(context.tables(), Metric::Dtc.into(), None), concepts);
        let teacher = Teacher::new(agent, proof, &method, explainer)?;
        let mut main = Vec::new();
        let mut appendix = Vec::new();
        let mut places = Vec::from_iter(0..method.stages.len());
        if !method.is_defence() {
            places.reverse();
        }
        for goal in places.into_iter().map(Some).chain([None]) {
            context.report("describing the method: model lines");
            let is_main = goal.is_none_or(|place| busy.contains(&place));
            let part = if is_main { &mut main } else { &mut appendix };
            part.push(teacher.unit(goal, is_main)?);
        }
        let has_game = busy.len() > 1 || method.is_defence() || proof.from_start;
        let game = model_game(&method, &sample, context.space()).filter(|_| has_game);
        Ok(Some(Course {
            scope: context.scope().clone(),
            // A method of one goal is all in its measure, and has room for a second example of that.
            dilemmas: teacher.dilemmas(&sample, if busy.len() == 1 { 2 } else { 1 })?,
            main,
            appendix,
            game: game.map(|game| teacher.outline(&game)).transpose()?,
            method: method.clone(),
        }))
    }
}

impl Teacher<'_> {
    fn unit(&self, goal: Option<usize>, is_main: bool) -> Result<Unit> {
        let mut reading = Vec::new();
        if let Some(place) = goal
            && let Some(example) = &self.method.stages[place].example
        {
            reading = self.scales.read(place, &example.position)?;
        }
        let explain = |model: &ModelLine| if is_main { self.walkthrough(model) } else { self.outline(model) };
        Ok(Unit { goal, reading, walkthrough: self.method.usage(goal).model.as_ref().map(explain).transpose()? })
    }
}

/// The game that reaches most of the busy goals as they are drawn. Of several, it is the one with fewest rare goals,
/// and then the one in which a defence is hardest pressed.
fn model_game(method: &Method, sample: &Sample, space: &Space) -> Option<ModelLine> {
    let busy = method.busy_goals();
    let pictures_met = |game: &Game, symmetry: Symmetry| {
        let mut met = BTreeSet::new();
        for turn in game.turns.iter().filter(|turn| turn.arrives()) {
            let fits = |&goal: &usize| {
                method.stages[goal].picture.fits(space, &turn.after).iter().any(|fit| fit.symmetry == symmetry)
            };
            met.extend(turn.choice.goal().filter(|goal| busy.contains(goal)).filter(fits));
        }
        met.len()
    };
    let detours = |game: &Game| {
        game.turns.iter().filter(|turn| turn.choice.goal().is_some_and(|goal| !busy.contains(&goal))).count()
    };
    let games = sample.games.iter().take(WEIGHED);
    let turned = games.flat_map(|game| space.group().iter().map(move |&symmetry| (game, symmetry)));
    let merit = |&(game, symmetry): &(&Game, Symmetry)| {
        (pictures_met(game, symmetry), Reverse(detours(game)), Run::whole(game).peril())
    };
    let (game, symmetry) = turned.max_by_key(merit)?;
    Some(ModelLine::new(&Run::whole(game), symmetry))
}
