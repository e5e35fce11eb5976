//! A strategy as a lesson: each statement with its tests, a model game and its exceptions.

use super::{method::Method, replay::Replay};
use crate::{
    Result,
    mining::{
        induce::Explanation,
        lore::Goal,
        strategy::{Agent, Glossary, Proof},
    },
    solver::{Colour, Move, Position},
};

/// One statement of a strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chapter {
    /// What the strategy calls it when it explains a move.
    pub name: String,
    /// Its tests and its measure.
    pub explanation: Explanation,
    /// The positions in which it chooses the move.
    pub decides: u64,
    /// All the positions that were looked at.
    pub out_of: u64,
    /// A model game, until the statement has done its work.
    pub game: Replay,
    /// Where it must not be trusted, if anywhere.
    pub exception: Option<Exception>,
}

/// The positions that fit a goal and yet are not won.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exception {
    /// How many there are.
    pub positions: u64,
    /// One of them, with Black to move.
    pub example: Position,
}

/// A chapter for each statement that ever chooses a move.
pub fn chapters(agent: &Agent, proof: &Proof) -> Result<Vec<Chapter>> {
    let style = agent.style(0)?;
    let uses =
        style.examples.iter().zip(&style.rules).map(|(start, &(_, decides))| Use { start: start.as_ref(), decides });
    chapters_from(agent, proof, uses, style.positions)
}

/// The same for a plain method, from its sample of play, which spares a look at every position.
pub fn method_chapters(agent: &Agent, proof: &Proof, method: &Method) -> Result<Vec<Chapter>> {
    let usages = [&method.finish].into_iter().chain(method.stages.iter().map(|stage| &stage.usage));
    let uses = usages.map(|usage| Use { start: usage.model.as_ref().map(|model| &model.start), decides: usage.moves });
    chapters_from(agent, proof, uses, method.moves)
}

/// The use that is made of one statement.
struct Use<'a> {
    start: Option<&'a Position>,
    decides: u64,
}

fn chapters_from<'a>(
    agent: &Agent,
    proof: &Proof,
    uses: impl Iterator<Item = Use<'a>>,
    out_of: u64,
) -> Result<Vec<Chapter>> {
    let glossary = Glossary::new(agent.context().scope())?;
    let mut chapters = Vec::new();
    for ((name, goal), Use { start, decides }) in agent.statements().into_iter().zip(uses) {
        let Some(start) = start else { continue };
        let mut chapter = Chapter {
            name,
            explanation: Explanation::default(),
            decides,
            out_of,
            game: Replay::explained(agent, start, &model_line(agent, proof, start)?)?,
            exception: None,
        };
        if let Some(goal) = &goal {
            chapter.explanation = glossary.explain(goal);
            chapter.exception = exception(agent, goal)?;
        }
        chapters.push(chapter);
    }
    Ok(chapters)
}

/// The strategy's longest game from a position, cut after the move that reaches its first aim.
fn model_line(agent: &Agent, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
    let game = agent.longest_game(proof, start)?;
    let mut line = Vec::from_iter(agent.decide(start)?.map(|decision| decision.played));
    let mut position = start.clone();
    for pair in game.chunks(2) {
        let aim_is_further = agent.decide(&position)?.is_some_and(|decision| decision.moves > 1);
        if !aim_is_further || pair.iter().any(|played| played.converts()) {
            break;
        }
        let Some(reply_and_answer) = game.get(line.len()..line.len() + 2) else { break };
        line.extend(reply_and_answer);
        position = pair.iter().fold(position, |position, &played| position.play(played));
    }
    Ok(line)
}

/// Only the subgoals that White heads for have exceptions. Advice about a single move has none.
fn exception(agent: &Agent, goal: &Goal) -> Result<Option<Exception>> {
    let plan = agent.plan();
    let is_subgoal = plan.subgoals().iter().any(|subgoal| subgoal.condition.text() == goal.condition.text());
    if !is_subgoal || plan.side != Colour::White {
        return Ok(None);
    }
    Ok(plan.exceptions(agent.context(), goal)?.map(|(positions, example)| Exception { positions, example }))
}
