//! What an exam's options come to: where its games start, which side the candidate has, and who helps or opposes him.

use std::path::Path;

use super::Play;
use crate::{
    Error, Result,
    analysis::exam,
    commands::{
        Job, Player,
        options::{ForEnding, StrategySource},
    },
    mining::{
        Formula, Scope,
        strategy::{Agent, Plan},
    },
    solver::{Colour, Ending, Position},
};

pub(super) struct Sitting {
    pub starts: Vec<Position>,
    /// The candidate's.
    pub side: Colour,
    pub hints: Option<Player>,
    pub opponent: Option<Player>,
}

impl Sitting {
    pub fn new(play: &Play, job: &Job) -> Result<Sitting> {
        let method = play.method().map(|method| method.companion(job, &play.concepts, ForEnding::Own)).transpose()?;
        let ending = method.as_ref().map_or_else(|| job.ending(&play.start), |method| Ok(method.ending().clone()));
        if method.is_none() && (play.start.contains('/') || (play.start.contains(' ') && ending.is_err())) {
            return Sitting::at(play, job, Position::from_fen(job.variant(), &play.start)?);
        }
        let ending = ending?;
        let own_side = if play.defend { Colour::Black } else { Colour::White };
        let own_side = method.as_ref().map_or(own_side, |method| method.agent().plan().side);
        let hints = companion(play, job, play.hints.as_ref(), own_side, &ending)?;
        let own_side = hints.as_ref().map_or(own_side, |hints| hints.agent().plan().side);
        let opponent = companion(play, job, play.against.as_ref(), !own_side, &ending)?;

        let helper = method.as_ref().or(hints.as_ref()).map(Player::agent);
        let is_of_ending = |agent: &&Agent| [ending.clone(), ending.swapped()].contains(agent.context().ending());
        let is_special =
            |agent: &&Agent| method.is_some() || agent.plan().side == Colour::Black || agent.plan().start.is_some();
        let practised = helper.filter(is_of_ending).filter(is_special);
        if play.defend && practised.is_some_and(|agent| agent.plan().side == Colour::White) {
            return Err(Error::Input("--defend is for a defence, and this strategy plays to win".into()));
        }
        let faced = opponent.as_ref().map(Player::agent).filter(is_of_ending);
        let starts = match practised.or(faced) {
            Some(agent) => play.starts_of(job, agent, &ending)?,
            None => play.starts_in(job, &ending)?,
        };
        let side = if practised.is_none() && faced.is_some() { !starts[0].turn() } else { starts[0].turn() };
        Ok(Sitting { starts, side, hints: hints.or(method), opponent })
    }

    /// The candidate has the move. A strategy that plays any ending takes whichever side it is given.
    fn at(play: &Play, job: &Job, start: Position) -> Result<Sitting> {
        let ending = start.ending()?;
        let stronger = if ending.is_stored() { Colour::White } else { Colour::Black };
        let own_side = if start.turn() == stronger { Colour::White } else { Colour::Black };
        let hints = companion(play, job, play.hints.as_ref(), own_side, &ending)?;
        let opponent = companion(play, job, play.against.as_ref(), !own_side, &ending)?;
        Ok(Sitting { side: start.turn(), starts: vec![start; play.games], hints, opponent })
    }
}

/// `side` and `ending` are for a strategy that names none. It then has the stronger men as White.
fn companion(
    play: &Play,
    job: &Job,
    strategy: Option<&StrategySource>,
    side: Colour,
    ending: &Ending,
) -> Result<Option<Player>> {
    let name = if ending.is_stored() { ending.to_string() } else { ending.swapped().to_string() };
    strategy
        .map(|strategy| strategy.playing(side).companion(job, &play.concepts, ForEnding::Otherwise(&name)))
        .transpose()
}

impl Play {
    /// The strategy that is to be practised, if one stands in the ending's place.
    pub(super) fn method(&self) -> Option<StrategySource> {
        let is_lore = Path::new(&self.start).extension().is_some_and(|extension| extension == "lore");
        (is_lore || Plan::shipped(&self.start).is_some()).then(|| self.start.clone().into())
    }

    /// A strategy's starts, in the colours of an ending.
    fn starts_of(&self, job: &Job, agent: &Agent, ending: &Ending) -> Result<Vec<Position>> {
        let scope = agent.context().scope();
        let mut conditions = Vec::from_iter(self.filter.condition(job, scope)?.map(Formula::bracketed));
        conditions.extend(self.depth_and_phase(scope)?);
        let starts = exam::starts_of(agent, conditions, self.games, self.seed)?;
        Ok(if agent.context().ending() == ending { starts } else { starts.iter().map(Position::swapped).collect() })
    }

    fn starts_in(&self, job: &Job, ending: &Ending) -> Result<Vec<Position>> {
        // A defender's conditions are written for Black.
        let is_reversed = self.defend && !ending.is_stored();
        let context = self.concepts.context(job, &if is_reversed { ending.swapped() } else { ending.clone() })?;
        let given = self.filter.condition(job, context.scope())?.map(Formula::bracketed);
        let mut conditions = match self.defend {
            true => vec![Formula::name("draw"), given.unwrap_or_else(exam::lasting_draw)],
            false => vec![given.unwrap_or(Formula::name("win"))],
        };
        conditions.extend(self.depth_and_phase(context.scope())?);
        let condition = Formula::all(conditions).with_origin("the starts");
        let stronger = if context.ending().is_stored() { Colour::White } else { Colour::Black };
        let turn = if self.defend { !stronger } else { self.filter.turn().unwrap_or(stronger) };
        let starts = exam::starts(&context, turn, &condition, self.games, self.seed)?;
        Ok(if is_reversed { starts.iter().map(Position::swapped).collect() } else { starts })
    }

    fn depth_and_phase(&self, scope: &Scope) -> Result<Vec<Formula>> {
        if self.phase.is_some() && !has_phases(scope)? {
            return Err(Error::Input(format!("--phase needs a concept `phase`, and {} has none", scope.ending())));
        }
        let mut conditions = Vec::new();
        for (feature, wanted) in [("depth", self.depth), ("phase", self.phase.map(u16::from))] {
            conditions.extend(wanted.map(|wanted| Formula::name(feature).equals(Formula::number(wanted.into()))));
        }
        Ok(conditions)
    }
}

fn has_phases(scope: &Scope) -> Result<bool> {
    Ok([scope.features()?, scope.concepts()?].concat().iter().any(|feature| feature.name == "phase"))
}
